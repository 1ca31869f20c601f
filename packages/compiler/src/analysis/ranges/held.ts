// The whole numbers in the slots that no path tells of: arrays' elements, and functions' parameters. Each
// starts with a small range. A value that does not fit widens it, and the routine is walked again.
import type { Const } from '../../ir/nodes';
import type { Slot } from '../../ir/walk';
import { ANY, EXACT, I32, SMALL, U32, type Amount, type Domain, type Known } from './domain';
import type { Interval } from './polynomial';
import type { Path } from './prover';

const FLOORS = [0, SMALL.lo, I32.lo, EXACT.lo];
const CEILINGS = [2 ** 8, SMALL.hi, I32.hi, U32.hi, EXACT.hi];

export class Held {
  private readonly used = new Set<Slot>();
  private isStale = false;
  private readonly ranges = new Map<Slot, Interval>();

  constructor(private readonly isWhole: (slot: Slot) => boolean) {}

  private rangeOf(slot: Slot): Interval {
    if (!this.ranges.has(slot)) {
      const table = slot.kind === 'array' && slot.values?.map((value) => (value as Const).value);
      this.ranges.set(
        slot,
        table
          ? {
              lo: table.reduce((a, b) => Math.min(a, b)),
              hi: table.reduce((a, b) => Math.max(a, b)),
            }
          : { lo: FLOORS[0], hi: slot.kind === 'array' ? 0 : CEILINGS[0] },
      );
    }
    return this.ranges.get(slot)!;
  }

  /** Ends a walk. Whether it relied on a range that has grown since. */
  restart(): boolean {
    const { isStale } = this;
    this.used.clear();
    this.isStale = false;
    return isStale;
  }

  get(slot: Slot, domain: Domain): Known {
    if (!this.isWhole(slot)) return undefined;
    this.used.add(slot);
    const range = this.rangeOf(slot);
    return Number.isFinite(range.hi - range.lo) ? domain.fresh(range) : domain.unsettled(ANY);
  }

  put(slot: Slot, value: Known, domain: Domain, path: Path, matters: boolean): void {
    if (!this.isWhole(slot)) return;
    const before = this.rangeOf(slot);
    if (before === ANY) return;
    const amount = value as Amount | undefined;
    // Only a 32-bit bound is worth a condition on the launch.
    const fits = (range: Interval, end: number): boolean =>
      domain.fits(amount!, range, path, matters && Math.abs(end) >= I32.hi ? 'likely' : 'nothing');
    const isNumber = amount && !amount.nan;
    // A literal such as `[-1, 0, 1]` keeps its own range, which a test of an index can use.
    const exact = isNumber && slot.kind === 'array' ? amount.poly.constant : undefined;
    const [floors, ceilings] =
      exact !== undefined && Math.abs(exact) <= CEILINGS[0]
        ? [[Math.min(before.lo, exact)], [Math.max(before.hi, exact)]]
        : [FLOORS, CEILINGS];
    const lo = isNumber && floors.find((end) => end <= before.lo && fits({ ...ANY, lo: end }, end));
    const hi =
      isNumber && ceilings.find((end) => end >= before.hi && fits({ ...ANY, hi: end }, end));
    if (lo === before.lo && hi === before.hi) return;
    this.ranges.set(slot, typeof lo === 'number' && typeof hi === 'number' ? { lo, hi } : ANY);
    this.isStale ||= this.used.has(slot);
  }
}
