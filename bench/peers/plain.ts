// PyTorch for the suite `plain`. torch.compile takes seconds a task, so several processes share them.
import { availableParallelism } from 'node:os';
import script from './plain.py?text';
import { pythonWorker } from './python';
import type { Timing, Worker } from './worker';

const MOST_PROCESSES = 15;

interface Task {
  task: string;
  sizes: number[];
}

type Answer = Timing & { notCompiled: string | null };

export class PlainPyTorch {
  /** By task. The process that compiled a task also times it, and so need not trace it again. */
  private readonly owners = new Map<string, { worker: Worker; request: Task }>();

  constructor(private readonly tasks: Task[]) {}

  /** The first call compiles every task, and waits for that, so that no timing is disturbed. */
  async time(task: string): Promise<Timing> {
    if (this.owners.size === 0) await this.compileAll();
    const { worker, request } = this.owners.get(task)!;
    const { notCompiled, ...timing } = await worker.ask<Answer>({ ...request, step: 'time' });
    if (notCompiled) console.error(`Only eager PyTorch counts for ${task}: ${notCompiled}`);
    return timing;
  }

  stop(): void {
    for (const { worker } of this.owners.values()) worker.stop();
  }

  private async compileAll(): Promise<void> {
    const waiting = [...this.tasks];
    const compileSome = async (): Promise<void> => {
      const worker = pythonWorker(script);
      for (let request; (request = waiting.shift());) {
        this.owners.set(request.task, { worker, request });
        // Whatever goes wrong here is met again, and reported, when the task is timed.
        await worker.ask({ ...request, step: 'compile' }).catch(() => {});
      }
    };
    const length = Math.min(availableParallelism(), MOST_PROCESSES);
    await Promise.all(Array.from({ length }, compileSome));
  }
}
