import type { Size3 } from '../../artifact';
import type { Adapter } from '../../backend';
import { fromCString, offThread, outWord } from '../ffi';
import { ATTRIBUTES, check, cuda, produce } from './bindings';
import { CudaDriver } from './driver';
import { Nvrtc } from './nvrtc';

const ASKING = 'asking about a device';

function adapterFor(ordinal: number, nvrtc: Nvrtc): Adapter[] {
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
  if (architecture < nvrtc.architectures()[0]) return [];
  return [
    {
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
      async open() {
        const context = outWord();
        check(await offThread(api.cuDevicePrimaryCtxRetain, context, handle), 'creating a context');
        const hasPools = attribute(ATTRIBUTES.memoryPoolsSupported) === 1;
        return new CudaDriver({ context: Number(context[0]), architecture, hasPools, nvrtc });
      },
    },
  ];
}

export async function probe(): Promise<Adapter[]> {
  const api = cuda();
  check(await offThread(api.cuInit, 0), 'starting');
  const nvrtc = new Nvrtc(Math.floor(produce(api.cuDriverGetVersion, ASKING) / 1000));
  const count = produce(api.cuDeviceGetCount, ASKING);
  const adapters = Array.from({ length: count }, (_, ordinal) => adapterFor(ordinal, nvrtc)).flat();
  if (adapters.length > 0) return adapters;
  throw new Error(
    'The installed NVRTC supports no GPU of this machine. Install an older CUDA Toolkit.',
  );
}
