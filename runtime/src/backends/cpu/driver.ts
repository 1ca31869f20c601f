// What `wasm` and `native:parallel` share.
import type { Artifact, LaunchValues } from '../../artifact';
import type { Dispatch, Driver, ProgramSpec } from '../../backend';
import type { Fail, Grid, Keeper, RunBox } from './boxes';
import type { HostBuffer } from './buffers';
import { PoolLaunch } from './launch';
import type { Arguments, Code } from './orders';
import { HostQueue } from './queue';

export interface CpuProgram extends Keeper {
  artifact: Artifact;
  number: number;
  /** Absent if the workers cannot run it. */
  code?: Code;
  /** How its last launch went. The units are the launch's own, whatever its schedule. */
  last?: { values: LaunchValues; msPerUnit: number };
}

export interface Started {
  run: RunBox;
  /** If its schedule has a grid of its own: that, and the program that workers run on it. */
  regridded?: { grid: Grid; program: Pick<CpuProgram, 'number' | 'code'> };
  share(workers: number): Arguments;
  /** No thread runs the launch any more. */
  end?(): void;
}

let programs = 0;

export const programOf = (artifact: Artifact, code?: Code): CpuProgram => ({
  artifact,
  code,
  number: programs++,
});

export abstract class PoolDriver<Own extends CpuProgram> implements Driver<HostBuffer, Own> {
  readonly copiesAlongside = true;

  abstract allocate(bytes: number): HostBuffer;
  abstract free(buffer: HostBuffer): void;
  abstract compile(spec: ProgramSpec): Promise<Own>;
  /** It is called when the queue's launches before this one have ended. */
  abstract start(program: Own, dispatch: Dispatch<HostBuffer>, fail: Fail): Started;

  /** For a driver whose buffers lie in one memory: an object for that, which only the app will hold. */
  bufferToLend?(): ArrayBufferLike;

  createQueue(): HostQueue<Own> {
    const queue: HostQueue<Own> = new HostQueue((program, dispatch) =>
      queue.run(new PoolLaunch(queue, program, dispatch, this).task),
    );
    return Object.assign(queue, {
      // Its time counts as work, so that a loop of such calls lets the event loop turn.
      uploadNow: ({ bytes }: HostBuffer, offset: number, data: Uint8Array) =>
        void queue.work(() => (bytes.set(data, offset), true)),
    });
  }
}
