import { MAX_BLOCK_THREADS, type Size3 } from '../../artifact';
import {
  FAULT_BYTES,
  type Adapter,
  type Dispatch,
  type Limits,
  type ProgramSpec,
} from '../../backend';
import { ClosureDriver } from './driver';
import { Stopped, type HostBuffer, type Runner } from './job';

export const CPU_FEATURES = ['f16', 'f64', 'i64', 'atomics64', 'strict', 'progress'] as const;

export const CPU_LIMITS: Limits = {
  blockThreads: MAX_BLOCK_THREADS,
  blockSize: Array(3).fill(MAX_BLOCK_THREADS) as Size3,
  gridSize: [Infinity, Infinity, Infinity],
  sharedBytes: 2 ** 26,
  arrayBytes: Infinity,
  arrays: Infinity,
};

const runnerFor = ({ artifact }: ProgramSpec, { faults, slot }: Dispatch<HostBuffer>): Runner => ({
  closure: artifact.js!,
  fail(index, length, site) {
    new Int32Array(faults.bytes.buffer, slot * FAULT_BYTES).set([site, index, length]);
    throw new Stopped();
  },
});

class InPlaceDriver extends ClosureDriver {
  adopt(bytes: Uint8Array, borrowed: boolean): HostBuffer {
    return { bytes, borrowed };
  }
}

export async function probe(): Promise<Adapter[]> {
  const device = {
    id: 'native:sequential',
    backend: 'native',
    name: 'JavaScript on the calling thread',
    kind: 'cpu',
    memory: 0,
    features: CPU_FEATURES,
  } as const;
  return [
    {
      device: device,
      target: 'js',
      limits: CPU_LIMITS,
      open: async () => new InPlaceDriver(runnerFor),
    },
  ];
}
