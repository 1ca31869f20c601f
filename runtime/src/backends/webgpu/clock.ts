import type { Mark } from '../../backend';
import { MAP_READ, USAGE } from './usage';
import type { Waits } from './waits';

/** Device times, from the timestamp of a pass that does nothing. */
export class Clock {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  /** Metal writes no timestamp for a pass without a dispatch. */
  private idle?: GPUComputePipeline;
  private origin?: bigint;

  constructor(
    private readonly device: GPUDevice,
    private readonly waits: Waits,
  ) {
    this.querySet = device.createQuerySet({ type: 'timestamp', count: 1 });
    this.resolved = device.createBuffer({ size: 8, usage: USAGE.queryResolve | USAGE.copySource });
  }

  mark(): Mark {
    const { device, querySet, resolved } = this;
    const result = device.createBuffer({ size: 8, usage: USAGE.mapRead | USAGE.copyTarget });
    const encoder = device.createCommandEncoder();
    this.idle ??= device.createComputePipeline({
      layout: 'auto',
      compute: {
        module: device.createShaderModule({ code: '@compute @workgroup_size(1) fn idle() {}' }),
      },
    });
    const pass = encoder.beginComputePass({
      timestampWrites: { querySet, endOfPassWriteIndex: 0 },
    });
    pass.setPipeline(this.idle);
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.resolveQuerySet(querySet, 0, 1, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, result, 0, 8);
    device.queue.submit([encoder.finish()]);
    const time = async (): Promise<number> => {
      await this.waits.for(result.mapAsync(MAP_READ));
      const [nanoseconds] = new BigUint64Array(result.getMappedRange());
      return Number(nanoseconds - (this.origin ??= nanoseconds)) / 1e6;
    };
    return { time, release: () => result.destroy() };
  }
}
