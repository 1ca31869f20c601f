// The copy on a device of rows that are typed arrays. ordinary.ts serves other rows.
import type { ElementType } from '../artifact';
import { sizeOf } from '../memory/elements';
import type { Steps } from '../steps';
import { Copy, make, type Typed } from './copies';
import { eachRun } from './guards';
import type { Landing } from './landing';
import { lengthOf, type Stretch } from './stretches';

/** A view of fewer elements costs more than a loop over them. */
const LEAST_FOR_VIEW = 64;

function copyRun(to: Typed, at: number, from: Typed, begin: number, end: number): void {
  if (end - begin >= LEAST_FOR_VIEW) to.set(from.subarray(begin, end), at);
  else for (let i = begin; i < end; i++) to[at++] = from[i];
}

export class RowsCopy extends Copy {
  protected override part(stretch: Stretch): Typed {
    const part = make(this.type as ElementType, lengthOf(stretch));
    eachRun(this.array, stretch, (row, from, to, start) =>
      copyRun(part, start + from - stretch[0], row as Typed, from, to),
    );
    return part;
  }

  override bytesToLand(): number {
    return this.view ? 0 : lengthOf(this.changed) * sizeOf(this.held);
  }

  override *collect(_: boolean, landing: Landing): Steps<() => void> {
    const { changed, view } = this;
    const values = yield* this.changes(landing);
    return () => {
      const finish = view && this.measureDownload(values.length);
      eachRun(this.array, changed, (row, from, to, start) => {
        const first = start + from - changed[0];
        copyRun(row as Typed, from, values, first, first + to - from);
      });
      finish?.();
    };
  }
}
