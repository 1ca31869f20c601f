// A recording on the CPU's workers. The launches of a wave that cannot fill the cores alone are handed over together.
import { forGraph, SuperstepError } from 'superstep';
import { WASM_SLOT_BYTES } from '../../../../runtime/src/artifact';
import type { Command, Recording } from '../../../../runtime/src/backend';
import type { HostBuffer } from '../../../../runtime/src/backends/cpu/buffers';
import type { PoolDriver, Program } from '../../../../runtime/src/backends/cpu/driver';
import type { Job } from '../../../../runtime/src/backends/cpu/job';
import { BROKEN, STATE, type Arguments } from '../../../../runtime/src/backends/cpu/orders';
import type { Spread } from '../../../../runtime/src/backends/cpu/spread';

/** A shorter launch is not worth a message to each worker. */
const LEAST_MS = 0.1;
/** Less than this in all is done sooner on the calling thread. */
const LEAST_TOGETHER_MS = 0.6;

type OnPool = Command<HostBuffer, Program>;

class PoolRecording implements Recording {
  private readonly waves: OnPool[][] = [];
  /** WebAssembly's driver has one place for arguments and scratch memory, so these launches get their own. */
  private readonly memory = new Map<OnPool, HostBuffer>();

  constructor(
    private readonly driver: PoolDriver<Program>,
    commands: OnPool[],
  ) {
    for (const command of commands) (this.waves[command.wave] ??= []).push(command);
  }

  private jobOf({ program, dispatch }: OnPool): [Job, share: (workers: number) => Arguments] {
    const { run, share } = this.driver.start(program, dispatch, forGraph.failInSlot(dispatch));
    return [new forGraph.Job(program.artifact, dispatch.values, run), share];
  }

  private apart(command: OnPool, given: Arguments, workers: number): Arguments {
    if ('arrays' in given) return given;
    const head = command.dispatch.values.length * WASM_SLOT_BYTES;
    const held = this.memory.get(command);
    if (!held || held.bytes.length < head + workers * given.room) {
      this.memory.set(command, this.driver.allocate(head + workers * given.room));
      if (held) this.driver.free(held);
    }
    const { bytes } = this.memory.get(command)!;
    bytes.set(new Uint8Array(bytes.buffer, given.values, head));
    return { ...given, values: bytes.byteOffset, scratch: bytes.byteOffset + head };
  }

  /** What the workers left undone, the calling thread does. */
  private conclude(command: OnPool, job: Job, { state, problem }: Spread): void {
    const { program, dispatch } = command;
    const [site, index, length] = state.subarray(STATE.site);
    if (state[STATE.unable]) program.code = undefined;
    if (site === BROKEN)
      dispatch.launch.failure = new SuperstepError(
        'device-error',
        `${program.artifact.name} failed. ${problem}`,
      );
    else if (site) {
      const { bytes } = dispatch.faults;
      new Int32Array(bytes.buffer, bytes.byteOffset).set([site, index, length], 4 * dispatch.slot);
    } else if (job.done < job.units)
      Object.assign(this.jobOf(command)[0], { done: job.done }).runUntil(Infinity);
    else program.last = { values: dispatch.values, msPerUnit: job.msPerUnit };
  }

  private together(commands: OnPool[]): void {
    const { driver } = this;
    let running: [Job, Spread][] | undefined;
    driver.enqueue(() => {
      if (running) {
        running.forEach(([job, spread], i) => this.conclude(commands[i], job, spread));
        return true;
      }
      const workers = forGraph.threadCount();
      forGraph.wakeWorkers(workers);
      const prepared = commands.map((command) => {
        const [job, share] = this.jobOf(command);
        const { number, code } = command.program;
        return {
          job,
          order: { number, code: code!, args: this.apart(command, share(workers), workers) },
        };
      });
      const open = new Set<Spread>();
      running = prepared.map(({ job, order }) => {
        const spread: Spread = new forGraph.Spread(job, order, workers, () => {
          open.delete(spread);
          if (open.size > 0) return;
          driver.outwait = undefined;
          driver.resume();
        });
        open.add(spread);
        return [job, spread];
      });
      driver.outwait = (): void => {
        for (const spread of open) spread.block();
        driver.outwait = undefined;
      };
      return false;
    });
  }

  private runWave(wave: OnPool[]): void {
    const msOf = ({ program: { artifact, code, last }, dispatch: { values } }: OnPool): number =>
      code && last ? last.msPerUnit * new forGraph.Job(artifact, values, () => {}).units : 0;
    const workers = forGraph.threadCount();
    const long =
      wave.length > 1 && workers > 1 ? wave.filter((command) => msOf(command) > LEAST_MS) : [];
    const gains =
      long.length > 1 &&
      long.reduce((ms, command) => ms + msOf(command), 0) > LEAST_TOGETHER_MS &&
      forGraph.wakeWorkers(workers);
    for (const command of wave)
      if (!gains || !long.includes(command))
        this.driver.dispatch(command.program, command.dispatch);
    if (gains) this.together(long);
  }

  run(_: unknown, times: number): void {
    while (times-- > 0) this.waves.forEach((wave) => this.runWave(wave));
  }

  release(): void {
    for (const buffer of this.memory.values()) this.driver.free(buffer);
  }
}

export const recordOnPool = (driver: PoolDriver<Program>, commands: OnPool[]): Recording =>
  new PoolRecording(driver, commands);
