// Runs a loop's program without running anything, to try its guards and to find what it would cost.
import type { Size3 } from '../artifact';
import { messageOf } from '../errors';
import { classNameOf, MAX_LENGTH } from '../memory/elements';
import type { Steps } from '../steps';
import {
  ABSENT,
  type ArrayType,
  type Host,
  type LoopSpec,
  type LoopVersion,
  type Reach,
  type Rounds,
} from './format';
import { decline, Declined, elementAt, Gathered, type Elements, type Numbers } from './guards';
import { Mirror, Mirrors } from './mirrors';
import { lengthOf } from './stretches';
import { withLength, type Member } from './records';
import { SHORT, type Rows } from './rows';
import { Temporaries } from './temporaries';

/** Takes the first, middle and last round, with Simpson's weights. A loop of unknown length gets one. */
class SampledRounds implements Rounds {
  index = 0;
  weight = 0;
  private readonly samples: [index: number, weight: number][];

  constructor(count: number, outer: number) {
    const all = Array.from({ length: count > 3 ? 1 : count }, (_, i): [number, number] => [
      i,
      outer,
    ]);
    const share = (outer * count) / 6;
    this.samples =
      count > 3 && count < Infinity
        ? [
            [0, share],
            [Math.floor(count / 2), 4 * share],
            [count - 1, share],
          ]
        : all;
  }

  next(): boolean {
    if (this.samples.length === 0) return false;
    [this.index, this.weight] = this.samples.shift()!;
    return true;
  }
}

/** Writing a member, with its tests, takes this many times as long as reading one. */
const WRITING = 2;

/** Making room for an element of an ordinary array takes as long as moving this many. */
const ALLOCATING = 3;

/** Copying typed rows is so many times as quick as copying ordinary ones. */
const TYPED_ROWS = 4;

/** An array may grow by so many elements for each of the loop's operations. */
const MOST_SPARSE = 4;

const weightOf = (rounds?: Rounds): number => (rounds as SampledRounds | undefined)?.weight ?? 1;

/** Thrown when rows have got more room, which moves all their elements. */
class Widened {}

export class Trial extends Temporaries implements Host {
  readonly launches: {
    kernel: number;
    times: number;
    threads: number;
    work: number;
    totals: boolean;
  }[] = [];
  /** The single elements that the host reads or writes. */
  elements = 0;
  /** The elements of an ordinary array that the real run makes first. */
  allocated = 0;
  readonly mirrors: Mirrors<Mirror>;
  private readonly samples = new Map<string, Numbers>();
  private readonly uploaded = new Map<Mirror, number>();
  /** The tests of ordinary arrays' ranges, which wait until it is known how far those grow. */
  private readonly postponed: (() => void)[] = [];

  static *of(spec: LoopSpec, inputs: unknown[]): Steps<Trial> {
    for (const rooms = new Map<string, number>(); ;) {
      const trial = new Trial(spec, rooms);
      try {
        yield spec.program(trial, inputs);
        return trial;
      } catch (error) {
        // Such as a bigint in a sum, of which the original will complain.
        if (!(error instanceof Widened))
          throw error instanceof Declined ? error : new Declined(messageOf(error));
      }
    }
  }

  private constructor(
    private readonly spec: LoopSpec,
    rooms: Map<string, number>,
  ) {
    super(rooms, spec.readers);
    this.mirrors = new Mirrors(spec, (array, type, name) => new Mirror(array, type, name));
  }

  private use(position: number, reach: Reach): void {
    const mirror = this.mirrors.of(position, reach[0]);
    const [array, , lastRead, firstWritten, lastWritten] = reach;
    const grows =
      Array.isArray(array) &&
      firstWritten <= lastWritten &&
      lastWritten < MAX_LENGTH &&
      lastRead < mirror.length &&
      !this.isMeasured(array);
    if (grows) mirror.length = Math.max(mirror.length, lastWritten + 1);
    let count = this.uploaded.get(mirror) ?? 0;
    for (const part of mirror.use(reach)) count += lengthOf(part);
    this.uploaded.set(mirror, count);
  }

  /** It has only a length. To allocate would prompt a collection, which takes long among many objects. */
  protected override gather({ length }: Member): Float64Array {
    return this.emptySlots(length);
  }

  /** Only their lengths count, so equal ones are one. */
  protected override newRow(type: ArrayType, length: number): Numbers {
    const key = `${type} ${length}`;
    if (!this.samples.has(key)) this.samples.set(key, super.newRow(type, length, undefined));
    return this.samples.get(key)!;
  }

  protected override emptySlots(length: number): Float64Array {
    return withLength(new Float64Array(0), length);
  }

  override lengthOf(array: Elements): number {
    return (this.mirrors.all.get(array) ?? array).length;
  }

  override within(array: unknown, first: number, last: number, text: string): void {
    if (Array.isArray(array)) this.postponed.push(() => super.within(array, first, last, text));
    else super.within(array, first, last, text);
  }

  room(rows: Rows, last: number, isSure: boolean): void {
    const { name, longest, room } = rows;
    // A store under a condition may never come to its last column.
    if (!(last >= Math.max(longest, room)) || rows.type !== 'array' || (!isSure && longest > room))
      return;
    this.rooms.set(name, last + 1);
    throw new Widened();
  }

  rounds(count: number, outer?: Rounds): Rounds {
    return new SampledRounds(count, weightOf(outer));
  }

  get(position: number, array: unknown, index: unknown, rounds?: Rounds): number | bigint {
    this.elements += weightOf(rounds);
    const element = elementAt(this.mirrors.of(position, array).array, index as number) ?? 0;
    const [member, coded] = this.columns.get(array) ?? [];
    const value = member ? this.numberFor(member.at(index as number), coded!) : element;
    return value === ABSENT ? 0 : (value as number);
  }

  set(position: number, array: unknown, index: unknown, _: unknown, rounds?: Rounds): void {
    this.elements += weightOf(rounds);
    const last = Array.isArray(array) && Number.isInteger(index) ? (index as number) : Infinity;
    this.use(position, [array, 0, -1, 0, last, false]);
  }

  launch(
    kernel: number,
    [x, y, z]: Size3,
    work: number,
    arrays: Reach[],
    _: unknown,
    rounds?: Rounds,
  ): undefined {
    const { arrays: positions, totals } = this.spec.kernels[kernel];
    arrays.forEach((reach, i) => this.use(positions[i], reach));
    const times = weightOf(rounds);
    this.launches.push({ kernel, times, threads: x * y * z, work, totals: totals.length > 0 });
    return undefined;
  }

  /** The first that takes these arrays. */
  choose(versions: LoopVersion[]): LoopVersion {
    this.mirrors.checkSeparate();
    for (const { rows } of this.members)
      if (rows && rows.room * rows.all.length > Math.max(MOST_SPARSE * this.work, SHORT))
        decline(`${rows.name} would be mostly holes`);
    const mirrors = [...this.mirrors.all.values()];
    for (const test of this.postponed) test();
    for (const { array, length, name } of mirrors)
      if (length - array.length > MOST_SPARSE * this.work) decline(`${name} would be mostly holes`);
    const fits = ({ arrays }: LoopVersion, mirror: Mirror): boolean =>
      [...mirror.positions].every(
        (at, _, [first]) => mirror.isOneOf(arrays[at][1]) && arrays[at][0] === arrays[first][0],
      );
    return (
      versions.find((version) => mirrors.every((mirror) => fits(version, mirror))) ??
      decline(
        `it was not compiled for ${mirrors.map(({ name, type }) => `${name}: ${type === 'array' ? 'Array' : classNameOf(type)}`).join(', ')}`,
      )
    );
  }

  /** In operations. */
  get work(): number {
    return this.launches.reduce((sum, { times, work }) => sum + times * work, this.elements);
  }

  /** The elements that the host would take from ordinary arrays or put into them, one by one. */
  get conversions(): number {
    let count = ALLOCATING * this.allocated;
    for (const mirror of this.mirrors.all.values())
      if (mirror.type === 'array') count += this.copiesOf(mirror).reduce((a, b) => a + b);
    for (const { slots } of [...this.pushed.values(), ...this.compactions]) count += slots.length;
    for (const slots of this.held.flatMap((one) => one.slots)) count += slots.length;
    for (const { array, type } of this.mirrors.all.values())
      if (array instanceof Gathered && type !== 'array') count += array.length / TYPED_ROWS;
    return count;
  }

  /** The members of records that the host would read or write. */
  get visits(): number {
    const written = [...this.mirrors.all.values()].filter(({ array }) => this.columns.has(array));
    return (
      this.members.reduce((sum, { owner }) => sum + owner!.length, 0) +
      written.reduce((sum, { changed }) => sum + WRITING * lengthOf(changed), 0)
    );
  }

  /** In elements. */
  copiesOf(mirror: Mirror): [up: number, down: number] {
    return [this.uploaded.get(mirror) ?? 0, lengthOf(mirror.changed)];
  }
}
