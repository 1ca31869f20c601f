// Asks a backend to record dispatches.
import type { Driver, ProgramSpec, RecordedDispatch, Recording } from '../backend';
import { PoolDriver } from './cpu/driver';
import { recordWaves } from './cpu/recording';
import { WebGpuDriver } from './webgpu/driver';
import type { WebGpuProgram } from './webgpu/program';
import { recordPass } from './webgpu/recording';

const unrecorded = (dispatches: RecordedDispatch[]): Recording => ({
  run(queue, times): void {
    while (times-- > 0)
      for (const { program, dispatch } of dispatches) queue.dispatch(program, dispatch);
  },
  release(): void {},
});

/** A page's drivers record through functions, which a bundle without graphs drops. It would keep a method. */
export function record(driver: Driver, dispatches: RecordedDispatch[]): Recording {
  if (dispatches.length === 0) return unrecorded(dispatches);
  if (driver instanceof WebGpuDriver)
    // One pass cannot hold the copies to and from a pool.
    return dispatches.some(({ program }) => (program as WebGpuProgram).dispatch)
      ? unrecorded(dispatches)
      : recordPass(driver, dispatches as never);
  if (driver instanceof PoolDriver) return recordWaves(driver, dispatches as never);
  // The buffer for private arrays is a queue's.
  const spills = dispatches.some(
    ({ program }) => (program as { spec?: ProgramSpec }).spec?.artifact.spilledBytes,
  );
  return (!spills && driver.record?.(dispatches)) || unrecorded(dispatches);
}
