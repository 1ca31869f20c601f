import type { Artifact, Size3 } from '../../artifact';
import type { Adapter } from '../../backend';
import { messageOf } from '../../errors';
import { doubleSlowdowns } from '../cards';
import { fromCString, hex, offThread, outWord } from '../ffi';
import { MOST_SPILLED_BYTES } from '../parts';
import { binariesFor } from './binaries';
import { ATTRIBUTES, check, cuda, produce } from './bindings';
import { CudaDriver } from './driver';
import { Nvrtc } from './nvrtc';
import { entryFor, type CudaDevice } from './programs';
import { Teardown } from '../teardown';
import { awaiting, blocking, opening, type Work } from '../work';

const ASKING = 'asking about a device';

/** By the newest major version that will do. NVRTC is slow to load, and kernels that are prebuilt or cached do without it. */
const loaded = new Map<number, Nvrtc | string>();

/** The compiler, or why there is none. */
function compilerFor(architecture: number, driverVersion: number): Nvrtc | string {
  // NVRTC 13 starts at Turing.
  const major = Math.min(Math.floor(driverVersion / 1000), architecture < 75 ? 12 : Infinity);
  try {
    if (!loaded.has(major)) loaded.set(major, new Nvrtc(major));
  } catch (error) {
    loaded.set(major, messageOf(error));
  }
  const found = loaded.get(major)!;
  if (typeof found === 'string')
    return architecture < 75 ? `This GPU needs CUDA 12. ${found}` : found;
  return architecture >= found.architectures()[0]
    ? found
    : 'The installed NVRTC does not support this GPU. Install an older CUDA Toolkit.';
}

const hasCompiler = (): boolean => [...loaded.values()].some((found) => found instanceof Nvrtc);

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
  const compiler = (): Nvrtc | string => compilerFor(architecture, version);
  const uuid = new Uint8Array(16);
  check(api.cuDeviceGetUuid(uuid, handle), ASKING);
  const version = produce(api.cuDriverGetVersion, ASKING);
  const watchdog = attribute(ATTRIBUTES.kernelExecTimeout) !== 0;
  const doubleSlowdown = attribute(ATTRIBUTES.singleToDoubleRatio);
  doubleSlowdowns.set(hex(uuid), doubleSlowdown);
  const described: CudaDevice = {
    name: fromCString(name),
    version,
    architecture,
    watchdog,
    memory,
    compiler,
  };
  const stored = new WeakSet<Artifact>();
  return {
    card: hex(uuid),
    device: {
      id: `cuda:${ordinal}`,
      backend: 'cuda',
      name: described.name,
      kind: attribute(ATTRIBUTES.integrated) ? 'integrated' : 'discrete',
      memory,
      features: ['f16', 'f64', 'i64', 'atomics64', 'subgroups', 'strict', 'progress'],
    },
    target: 'cuda',
    limits: {
      blockThreads: attribute(ATTRIBUTES.maxThreadsPerBlock),
      blockSize: triple(ATTRIBUTES.maxBlockDimX),
      gridSize: triple(ATTRIBUTES.maxGridDimX),
      sharedBytes: attribute(ATTRIBUTES.maxSharedMemoryPerBlock),
      dynamicSharedBytes: attribute(ATTRIBUTES.maxSharedMemoryPerBlockOptIn),
      arrayBytes: memory,
      privateBytes: MOST_SPILLED_BYTES,
      arrays: Infinity,
    },
    doubleSlowdown,
    watchdog,
    hasBinary: (artifact) => binariesFor(artifact, architecture).length > 0,
    whyNoCompiler(wanted) {
      if (
        wanted &&
        (stored.has(wanted.artifact) || (!hasCompiler() && entryFor(described, wanted).exists()))
      )
        return void stored.add(wanted.artifact);
      return [compiler()].find((found) => typeof found === 'string');
    },
    ...opening(function* () {
      const context = outWord();
      check(yield* offThread(api.cuDevicePrimaryCtxRetain, context, handle), 'creating a context');
      // All threads share the context, so each thing in it must be freed by itself.
      const teardown = new Teardown();
      teardown.prepare(api.cuCtxSetCurrent, context[0]);
      teardown.add(api.cuDevicePrimaryCtxRelease_v2, handle);
      const hasPools = attribute(ATTRIBUTES.memoryPoolsSupported) === 1;
      return new CudaDriver(described, Number(context[0]), hasPools, teardown);
    }),
  };
}

function* search(): Work<Adapter[]> {
  const api = cuda();
  check(yield* offThread(api.cuInit, 0), 'starting');
  const count = produce(api.cuDeviceGetCount, ASKING);
  if (count === 0) throw new Error('The NVIDIA driver found no GPU.');
  return Array.from({ length: count }, (_, ordinal) => adapterFor(ordinal));
}

export const probe = (): Promise<Adapter[]> => awaiting(search());
export const probeNow = (): Adapter[] => blocking(search());
