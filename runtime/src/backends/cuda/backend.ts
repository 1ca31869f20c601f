import type { Size3 } from '../../artifact';
import type { Adapter } from '../../backend';
import { messageOf } from '../../errors';
import { fromCString, offThread, outWord } from '../ffi';
import { binariesFor } from './binaries';
import { ATTRIBUTES, check, cuda, produce } from './bindings';
import { CudaDriver } from './driver';
import { Nvrtc } from './nvrtc';

const ASKING = 'asking about a device';

/** NVRTC is slow to load, and prebuilt kernels do without it. */
let loaded: Nvrtc | string | undefined;

/** The compiler, or why there is none. */
function compilerFor(architecture: number): Nvrtc | string {
  try {
    loaded ??= new Nvrtc(Math.floor(produce(cuda().cuDriverGetVersion, ASKING) / 1000));
  } catch (error) {
    loaded = messageOf(error);
  }
  return typeof loaded === 'string' || architecture >= loaded.architectures()[0]
    ? loaded
    : 'The installed NVRTC does not support this GPU. Install an older CUDA Toolkit.';
}

function adapterFor(ordinal: number): Adapter {
  const api = cuda();
  const handle = produce(api.cuDeviceGet, ASKING, ordinal);
  const attribute = (id: number): number => produce(api.cuDeviceGetAttribute, ASKING, id, handle);
  const triple = (first: number): Size3 => [
    attribute(first),
    attribute(first + 1),
    attribute(first + 2),
  ];
  const name = new Uint8Array(256);
  check(api.cuDeviceGetName(name, name.length, handle), ASKING);
  const memory = produce(api.cuDeviceTotalMem_v2, ASKING, handle);
  const architecture =
    10 * attribute(ATTRIBUTES.computeCapabilityMajor) +
    attribute(ATTRIBUTES.computeCapabilityMinor);
  const compiler = (): Nvrtc | string => compilerFor(architecture);
  return {
    device: Object.freeze({
      id: `cuda:${ordinal}`,
      backend: 'cuda',
      name: fromCString(name),
      kind: attribute(ATTRIBUTES.integrated) ? 'integrated' : 'discrete',
      memory,
      features: ['f16', 'f64', 'i64', 'atomics64', 'subgroups', 'strict'] as const,
    }),
    target: 'cuda',
    limits: {
      blockThreads: attribute(ATTRIBUTES.maxThreadsPerBlock),
      blockSize: triple(ATTRIBUTES.maxBlockDimX),
      gridSize: triple(ATTRIBUTES.maxGridDimX),
      sharedBytes: attribute(ATTRIBUTES.maxSharedMemoryPerBlock),
      arrayBytes: memory,
      arrays: Infinity,
    },
    hasBinary: (artifact) => binariesFor(artifact, architecture).length > 0,
    whyNoCompiler: () => [compiler()].find((found) => typeof found === 'string'),
    async open() {
      const context = outWord();
      check(await offThread(api.cuDevicePrimaryCtxRetain, context, handle), 'creating a context');
      const hasPools = attribute(ATTRIBUTES.memoryPoolsSupported) === 1;
      return new CudaDriver({ context: Number(context[0]), architecture, hasPools, compiler });
    },
  };
}

export async function probe(): Promise<Adapter[]> {
  const api = cuda();
  check(await offThread(api.cuInit, 0), 'starting');
  const count = produce(api.cuDeviceGetCount, ASKING);
  if (count === 0) throw new Error('The NVIDIA driver found no GPU.');
  return Array.from({ length: count }, (_, ordinal) => adapterFor(ordinal));
}
