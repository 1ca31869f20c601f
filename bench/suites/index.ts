import type { Run } from '../run';
import { builds } from './builds';
import { compileTime } from './compiler';
import { checkedKernels, onEveryCore, sequentialKernels, wasmKernels } from './cpu';
import { cudaKernels } from './cuda';
import { everyday } from './everyday';
import { graphs } from './graphs';
import { launchCost } from './launch-cost';
import { loopSizes, polybench } from './loops';
import { numbers } from './numbers';
import { plainKernels } from './plain';
import { openClKernels, webGpuKernels } from './portable';
import { particles } from './records';
import { firstLaunch } from './startup';
import { stdOnCuda } from './std-cuda';
import { stdElsewhere } from './std-portable';
import { transfers } from './transfers';
import { vulkanKernels } from './vulkan';

interface Suite {
  /** It runs on the best device of each, or on the one with that id. */
  backends: string[];
  run(run: Run): Promise<void>;
}

export const SUITES: Record<string, Suite> = {
  cuda: { backends: ['cuda'], run: cudaKernels },
  std: {
    backends: ['cuda', 'webgpu', 'vulkan', 'opencl', 'wasm', 'native'],
    run: (run) => (run.device.backend === 'cuda' ? stdOnCuda(run) : stdElsewhere(run)),
  },
  plain: { backends: ['cuda', 'vulkan', 'opencl', 'webgpu', 'wasm'], run: plainKernels },
  numbers: { backends: ['cuda', 'webgpu'], run: numbers },
  records: { backends: ['cuda'], run: particles },
  everyday: { backends: ['cuda', 'wasm'], run: everyday },
  launch: { backends: ['cuda'], run: launchCost },
  startup: { backends: ['cuda', 'vulkan', 'opencl'], run: firstLaunch },
  transfers: { backends: ['cuda'], run: transfers },
  vulkan: { backends: ['vulkan'], run: vulkanKernels },
  opencl: { backends: ['opencl'], run: openClKernels },
  webgpu: { backends: ['webgpu'], run: webGpuKernels },
  wasm: { backends: ['wasm'], run: wasmKernels },
  cores: { backends: ['wasm', 'native'], run: onEveryCore },
  polybench: { backends: ['cuda', 'wasm'], run: polybench },
  loops: { backends: ['cuda', 'wasm'], run: loopSizes },
  graphs: { backends: ['cuda', 'vulkan', 'webgpu', 'wasm'], run: graphs },
  native: { backends: ['native:sequential'], run: sequentialKernels },
  check: { backends: ['check'], run: checkedKernels },
  compiler: { backends: ['native'], run: compileTime },
  builds: { backends: ['native'], run: builds },
};
