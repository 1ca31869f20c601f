// A recording on the CPU's workers. The launches of a wave that cannot fill the cores alone are handed over together.
import {
  gridOf,
  threadCount,
  wakeWorkers,
  type Command,
  type HostBuffer,
  type HostQueue,
  type PoolDriver,
  type HostProgram,
  type Queue,
  type Recording,
} from 'superstep/internal';

/** A shorter launch is not worth a message to each worker. */
const LEAST_MS = 0.1;
/** Less than this in all is done sooner on the calling thread. */
const LEAST_TOGETHER_MS = 0.6;

type OnPool = Command<HostBuffer, HostProgram>;

const msOf = ({ program: { artifact, code, last }, dispatch: { values } }: OnPool): number =>
  code && last ? last.msPerUnit * gridOf(artifact, values).units : 0;

class PoolRecording implements Recording {
  private readonly waves: OnPool[][] = [];

  constructor(
    private readonly driver: PoolDriver<HostProgram>,
    commands: OnPool[],
  ) {
    for (const command of commands) (this.waves[command.wave] ??= []).push(command);
  }

  private together(queue: HostQueue<HostProgram>, commands: OnPool[]): void {
    const launches = commands.map(({ program, dispatch }) =>
      Object.assign(this.driver.launchOf(queue, program, dispatch), { spreads: true }),
    );
    queue.enqueue((deadline) => launches.filter(({ task }) => !task(deadline)).length === 0);
  }

  private runWave(queue: HostQueue<HostProgram>, wave: OnPool[]): void {
    const workers = threadCount();
    const long =
      wave.length > 1 && workers > 1 ? wave.filter((command) => msOf(command) > LEAST_MS) : [];
    const gains =
      long.length > 1 &&
      long.reduce((ms, command) => ms + msOf(command), 0) > LEAST_TOGETHER_MS &&
      wakeWorkers(workers);
    const together = new Set(gains ? long : []);
    for (const command of wave)
      if (!together.has(command)) queue.dispatch(command.program, command.dispatch);
    if (gains) this.together(queue, long);
  }

  run(queue: Queue, times: number): void {
    while (times-- > 0)
      for (const wave of this.waves) this.runWave(queue as HostQueue<HostProgram>, wave);
  }

  release(): void {}
}

export const recordOnPool = (driver: PoolDriver<HostProgram>, commands: OnPool[]): Recording =>
  new PoolRecording(driver, commands);
