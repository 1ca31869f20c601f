// A recording on the CPU's workers. The launches of a wave that cannot fill the cores alone are handed over together.
import type { RecordedDispatch, Recording } from '../../backend';
import type { HostBuffer } from './buffers';
import type { PoolDriver, CpuProgram } from './driver';
import { gridOf } from './job';
import { PoolLaunch } from './launch';
import { threadCount, wakeWorkers } from './pool';
import type { HostQueue } from './queue';

/** A shorter launch is not worth a message to each worker. */
const LEAST_MS = 0.1;
/** Less than this in all is done sooner on the calling thread. */
const LEAST_TOGETHER_MS = 0.6;

type OnPool = RecordedDispatch<HostBuffer, CpuProgram>;

const msOf = ({ program: { artifact, code, last }, dispatch: { values } }: OnPool): number =>
  code && last ? last.msPerUnit * gridOf(artifact, values).units : 0;

function runWave(
  driver: PoolDriver<CpuProgram>,
  queue: HostQueue<CpuProgram>,
  wave: OnPool[],
): void {
  const long =
    wave.length > 1 && threadCount() > 1 ? wave.filter((one) => msOf(one) > LEAST_MS) : [];
  const gains =
    long.length > 1 &&
    long.reduce((ms, one) => ms + msOf(one), 0) > LEAST_TOGETHER_MS &&
    wakeWorkers(threadCount());
  const together = gains ? new Set(long) : undefined;
  for (const one of wave) if (!together?.has(one)) queue.dispatch(one.program, one.dispatch);
  if (!gains) return;
  const launches = long.map(
    ({ program, dispatch }) => new PoolLaunch(queue, program, dispatch, driver, true),
  );
  queue.enqueue((deadline) => launches.filter(({ task }) => !task(deadline)).length === 0);
}

export function recordWaves(driver: PoolDriver<CpuProgram>, dispatches: OnPool[]): Recording {
  const waves: OnPool[][] = [];
  for (const one of dispatches) (waves[one.wave] ??= []).push(one);
  return {
    run(queue, times): void {
      while (times-- > 0)
        for (const wave of waves) runWave(driver, queue as HostQueue<CpuProgram>, wave);
    },
    release(): void {},
  };
}
