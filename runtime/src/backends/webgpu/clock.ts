import type { Mark } from '../../backend';
import { MAP_READ, USAGE } from './usage';

/** Device times, from the timestamp of an empty pass. */
export class Clock {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private origin?: bigint;

  constructor(private readonly device: GPUDevice) {
    this.querySet = device.createQuerySet({ type: 'timestamp', count: 1 });
    this.resolved = device.createBuffer({ size: 8, usage: USAGE.queryResolve | USAGE.copySource });
  }

  mark(): Mark {
    const { device, querySet, resolved } = this;
    const result = device.createBuffer({ size: 8, usage: USAGE.mapRead | USAGE.copyTarget });
    const encoder = device.createCommandEncoder();
    encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex: 0 } }).end();
    encoder.resolveQuerySet(querySet, 0, 1, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, result, 0, 8);
    device.queue.submit([encoder.finish()]);
    const time = async (): Promise<number> => {
      await result.mapAsync(MAP_READ);
      const [nanoseconds] = new BigUint64Array(result.getMappedRange());
      return Number(nanoseconds - (this.origin ??= nanoseconds)) / 1e6;
    };
    return { time, release: () => result.destroy() };
  }
}
