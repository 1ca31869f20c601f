// The copy on a device of an ordinary array, or of rows that are such. Its elements may be missing or no numbers, and a store may make it longer.
// The device holds `ABSENT` in such a gap, which no kernel may read, and which is not written back.
import type { Steps } from '../steps';
import { Copy, make, type Typed } from './copies';
import { ABSENT, type Reach } from './format';
import { decline, eachRun } from './guards';
import type { Landing } from './landing';
import { hullOf, lengthOf, NOTHING, type Stretch } from './stretches';
import { sizeOf } from '../memory/elements';

/** How far before its start any array may be read, however short it is. */
const NEAR = 4096;

export class OrdinaryCopy extends Copy {
  /** The loop stores only booleans in it, and takes what it reads for such. */
  holdsBooleans = false;
  /** All gaps lie within this. */
  private gaps = NOTHING;
  /** It has no member at a negative index from this on. */
  private checkedFrom = 0;

  protected override part([begin, end]: Stretch): Typed {
    const { array, held, name, holdsBooleans } = this;
    const part = make(held, end - begin);
    let [first, last] = [end, -1];
    eachRun(array, [begin, end], (run, from, to, start) => {
      for (let i = from, at = start + from - begin; i < to; i++, at++) {
        const value = run[i];
        if (held === 'i32' && !(typeof value === 'number' && Object.is(value | 0, value)))
          decline(`${name}[${i}] is not a 32-bit integer`);
        if (
          holdsBooleans ? typeof value === 'boolean' : typeof value === 'number' && value !== ABSENT
        )
          part[at] = +value;
        else {
          part[at] = ABSENT;
          first = Math.min(first, start + i);
          last = start + i;
        }
      }
    });
    this.gaps = hullOf(this.gaps, [first, last + 1]);
    return part;
  }

  /** `a[i - 2] ?? 0` would see a member -2. An index from the data is taken to be -1 at least, which is what `indexOf` gives. */
  private checkBeforeStart(first: number): void {
    const { array, name, length } = this;
    if (first < -length - NEAR) decline(`it reads ${name} far before its start`);
    for (; this.checkedFrom > first; this.checkedFrom--)
      if (this.checkedFrom - 1 in array) decline(`${name} has a member ${this.checkedFrom - 1}`);
  }

  override *prepare(reach: Reach): Steps {
    yield* super.prepare(reach) ?? [];
    const [, firstRead, lastRead, firstWritten, lastWritten, fills] = reach;
    if (firstRead <= lastRead) this.checkBeforeStart(Math.min(firstRead, -1));
    const [begin, end] = this.gaps;
    if (Math.max(firstRead, begin) <= Math.min(lastRead, end - 1))
      decline(`${this.name} has an element that is not a number, where the loop may read it`);
    if (fills && firstWritten <= begin && end - 1 <= lastWritten) this.gaps = NOTHING;
  }

  override converted(value: unknown): Typed {
    const cell = make(this.held, 1);
    if (typeof value !== 'number' || this.holdsBooleans || !Object.is((cell[0] = value), cell[0]))
      decline(`${this.name} is given a value of another kind than it holds`);
    return cell;
  }

  override *store(index: number, value: unknown): Steps {
    yield* this.prepare([this.array, 0, -1, index, index, true]);
    yield* this.write(index, this.converted(value));
  }

  override bytesToLand(): number {
    return this.view ? 0 : lengthOf(this.changed) * sizeOf(this.held);
  }

  override *collect(_: boolean, landing: Landing): Steps<() => void> {
    const { changed, view, holdsBooleans } = this;
    const values = yield* this.changes(landing);
    const hasGaps = lengthOf(this.gaps) > 0;
    return () => {
      const finish = view && this.measureDownload(values.length);
      eachRun(this.array, changed, (run, from, to, start) => {
        const array: unknown[] = run as number[];
        for (let at = from, i = start + from - changed[0]; at < to; i++, at++) {
          const value = values[i];
          if (!hasGaps || value !== ABSENT) array[at] = holdsBooleans ? value !== 0 : value;
        }
      });
      finish?.();
    };
  }
}
