import type { Adapter } from '../../backend';
import { failInSlot, type HostBuffer } from '../cpu/buffers';
import { CPU_FEATURES, CPU_LIMITS } from '../cpu/limits';
import { ParallelDriver } from './parallel';
import { ClosureDriver } from './sequential';
import { atOnce, opening } from '../work';

class InPlaceDriver extends ClosureDriver {
  adopt(bytes: Uint8Array, borrowed: boolean): HostBuffer {
    return { bytes, borrowed };
  }
}

export function probeNow(): Adapter[] {
  const device = { backend: 'native', kind: 'cpu', memory: 0 } as const;
  const common = { target: 'js', limits: CPU_LIMITS } as const;
  return [
    {
      ...common,
      device: {
        id: 'native:parallel',
        ...device,
        name: 'JavaScript on every core',
        features: CPU_FEATURES,
      },
      ...opening(() => atOnce(() => new ParallelDriver())),
    },
    {
      ...common,
      device: {
        id: 'native:sequential',
        ...device,
        name: 'JavaScript on the calling thread',
        features: [...CPU_FEATURES, 'progress'],
      },
      ...opening(() =>
        atOnce(
          () =>
            new InPlaceDriver(({ artifact }, dispatch) => ({
              closure: artifact.js!,
              fail: failInSlot(dispatch),
            })),
        ),
      ),
    },
  ];
}

export const probe = async (): Promise<Adapter[]> => probeNow();
