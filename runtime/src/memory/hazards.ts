// The commands in flight on one storage. One on another queue waits for those that it conflicts with.
import type { Executor } from '../executor';
import type { Extent } from './elements';
import { shareWords } from './turns';

interface Use extends Extent {
  executor: Executor;
  writes: boolean;
  /** The number of the completion that ends it. */
  completion: number;
}

/** Past this many, a new use widens an earlier one. That can only add waits. */
const MAX_USES = 64;

const isPending = ({ executor, completion }: Use): boolean => completion > executor.settledUpTo;

export class Hazards {
  private uses: Use[] = [];

  /** Makes a queue's next command wait where it must. */
  order(executor: Executor, extent: Extent, writes: boolean): void {
    const { uses } = this;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (use.executor === executor || !(writes || use.writes)) continue;
      if (isPending(use) && shareWords(use, extent)) executor.follow(use.executor, use.completion);
    }
  }

  /** Notes a command, which the next completion that the queue tracks will end. */
  note(executor: Executor, { begin, end }: Extent, writes: boolean): void {
    const completion = executor.tracked + 1;
    const { uses } = this;
    const crowded = uses.length >= MAX_USES;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (use.executor !== executor || use.writes !== writes) continue;
      if (use.begin !== begin || use.end !== end) {
        if (!crowded || !isPending(use)) continue;
        use.begin = Math.min(use.begin, begin);
        use.end = Math.max(use.end, end);
      }
      use.completion = completion;
      return;
    }
    this.uses = [...this.uses.filter(isPending), { executor, begin, end, writes, completion }];
  }

  /** The queues with pending uses of an extent, or only with pending writes. */
  busy(extent: Extent, writing = false): Executor[] {
    return this.uses
      .filter((use) => (use.writes || !writing) && isPending(use) && shareWords(use, extent))
      .map(({ executor }) => executor);
  }
}

/** Undefined if there is nothing to wait for. */
export const drainAll = (executors: Executor[]): Promise<unknown> | undefined =>
  executors.length > 0 ? Promise.all(executors.map((executor) => executor.drain())) : undefined;
