// Runs a loop's program without running anything, to try its guards and to find what it would cost.
import type { Size3 } from '../artifact';
import {
  ABSENT,
  type Host,
  type LoopSpec,
  type LoopVersion,
  type Reach,
  type Rounds,
} from './format';
import { decline } from './guards';
import { lengthOf, Mirror, Mirrors } from './mirrors';
import { Records, type Member } from './records';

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

const weightOf = (rounds?: Rounds): number => (rounds as SampledRounds | undefined)?.weight ?? 1;

export class Trial extends Records implements Host {
  readonly launches: {
    kernel: number;
    times: number;
    threads: number;
    work: number;
    totals: boolean;
  }[] = [];
  /** The single elements that the host reads or writes. */
  elements = 0;
  readonly mirrors: Mirrors<Mirror>;
  private readonly uploaded = new Map<Mirror, number>();

  constructor(private readonly spec: LoopSpec) {
    super();
    this.mirrors = new Mirrors(spec, (array, type, name) => new Mirror(array, type, name));
  }

  private use(position: number, reach: Reach): void {
    const mirror = this.mirrors.of(position, reach[0]);
    let count = this.uploaded.get(mirror) ?? 0;
    for (const part of mirror.use(reach)) count += lengthOf(part);
    this.uploaded.set(mirror, count);
  }

  /** It has only a length. To allocate would prompt a collection, which takes long among many objects. */
  protected override gather({ array }: Member): Float64Array {
    return Object.defineProperty(new Float64Array(0), 'length', { value: array.length });
  }

  rounds(count: number, outer?: Rounds): Rounds {
    return new SampledRounds(count, weightOf(outer));
  }

  get(position: number, array: unknown, index: unknown, rounds?: Rounds): number | bigint {
    this.elements += weightOf(rounds);
    const element = this.mirrors.of(position, array).array[index as number] ?? 0;
    const [member, coded] = this.columns.get(array) ?? [];
    const value = member ? this.numberFor(member.at(index as number), coded!) : element;
    return value === ABSENT ? 0 : value;
  }

  set(position: number, array: unknown, _: unknown, __: unknown, rounds?: Rounds): void {
    this.elements += weightOf(rounds);
    this.use(position, [array, 0, -1, 0, Infinity, false]);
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
    const mirrors = [...this.mirrors.all.values()];
    const fits = ({ arrays }: LoopVersion, { positions, type }: Mirror): boolean =>
      [...positions].every(
        (at, _, [first]) => arrays[at][1].includes(type) && arrays[at][0] === arrays[first][0],
      );
    return (
      versions.find((version) => mirrors.every((mirror) => fits(version, mirror))) ??
      decline(
        `it was not compiled for ${mirrors.map(({ name, array }) => `${name}: ${array.constructor.name}`).join(', ')}`,
      )
    );
  }

  /** The members of records that the host would read or write. */
  get visits(): number {
    const written = [...this.mirrors.all.values()].filter(({ array }) => this.columns.has(array));
    return (
      this.members.reduce((sum, { array }) => sum + array.length, 0) +
      written.reduce((sum, { changed }) => sum + WRITING * lengthOf(changed), 0)
    );
  }

  /** In elements. */
  copiesOf(mirror: Mirror): [up: number, down: number] {
    return [this.uploaded.get(mirror) ?? 0, lengthOf(mirror.changed)];
  }
}
