// Runs kernels' closures on the pool. Each buffer is a SharedArrayBuffer.
import type { Dispatch, ProgramSpec } from '../../backend';
import { closureBoxes, type Fail } from '../cpu/boxes';
import { arraysOf, type HostBuffer } from '../cpu/buffers';
import { PoolDriver, programOf, type CpuProgram, type Started } from '../cpu/driver';
import { CAN_SHARE, retireWorkers } from '../cpu/pool';

/** An idle worker collects no garbage, so it would keep every buffer that it has seen. */
const MOST_FREED_BYTES = 2 ** 28;

/** V8 does not count shared memory towards a collection. An untouched ordinary buffer counts, and takes no pages. */
const ballast = new WeakMap<object, ArrayBuffer>();

export class ParallelDriver extends PoolDriver<CpuProgram> {
  private freed = 0;

  allocate(bytes: number): HostBuffer {
    return {
      bytes: new Uint8Array(CAN_SHARE ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes)),
    };
  }

  free({ bytes }: HostBuffer): void {
    ballast.set(bytes, new ArrayBuffer(bytes.length));
    if ((this.freed += bytes.length) < MOST_FREED_BYTES) return;
    this.freed = 0;
    retireWorkers();
  }

  async compile(spec: ProgramSpec): Promise<CpuProgram> {
    return this.compileNow(spec);
  }

  compileNow({ artifact }: ProgramSpec): CpuProgram {
    return programOf(artifact, artifact.jsSource);
  }

  start(program: CpuProgram, dispatch: Dispatch<HostBuffer>, fail: Fail): Started {
    const args = { values: dispatch.values, arrays: arraysOf(program.artifact, dispatch) };
    return { run: closureBoxes(program.artifact.js!, program, args, fail), share: () => args };
  }
}
