// Runs a loop's program on a device. The arrays stay as they are until all of it has succeeded.
import { volume, type ArrayParam, type ElementType, type Size3 } from '../artifact';
import type { CommandQueue } from '../executor';
import type { Call } from '../launch/call';
import { finish } from '../launch/command-list';
import { sizeOf } from '../memory/elements';
import type { Block } from '../memory/pool';
import { eagerly, valueOf, type Steps } from '../steps';
import { callFor } from './call';
import { LoopCommands } from './commands';
import { Copy } from './copies';
import {
  ABSENT,
  STORE_MODES,
  type Host,
  type LoopSpec,
  type LoopVersion,
  type Reach,
  type Rounds,
  type Scalars,
} from './format';
import { decline, elementAt, Gathered, type Elements } from './guards';
import { Landing } from './landing';
import { Mirrors } from './mirrors';
import { lengthOf } from './stretches';
import { OrdinaryCopy } from './ordinary';
import type { Job } from './places';
import { RowsCopy } from './row-copies';
import { Temporaries } from './temporaries';
import { tilesFor, totalsOf, type Partials } from './totals';

const NONE: number[] = [];

class AllRounds implements Rounds {
  index = -1;

  constructor(private readonly count: number) {}

  next(): boolean {
    return ++this.index < this.count;
  }
}

export class Run extends Temporaries implements Host {
  readonly commands: LoopCommands;
  /** The operations of the kernels that it has launched. */
  work = 0;
  private readonly copies: Mirrors<Copy>;
  private readonly spec: LoopSpec;
  private readonly version: LoopVersion;

  constructor(
    private readonly job: Job,
    queue: CommandQueue,
  ) {
    super(job.trial.rooms, job.spec.readers);
    const { spec, version } = job;
    [this.spec, this.version] = [spec, version];
    this.commands = new LoopCommands(queue);
    this.copies = new Mirrors<Copy>(spec, (array, type, name, position) => {
      const [held] = version.arrays[position];
      if (type !== 'array')
        return new (array instanceof Gathered ? RowsCopy : Copy)(
          array,
          type,
          name,
          held,
          this.commands,
        );
      const copy = new OrdinaryCopy(array, type, name, held, this.commands);
      copy.length = this.lengthOf(array);
      copy.holdsBooleans = !!spec.arrays[position].booleans;
      return copy;
    });
  }

  protected override lengthOf(array: Elements): number {
    return this.job.trial.lengthOf(array);
  }

  /** The trial may not have met this array. */
  private copyOf(position: number, array: unknown): Copy {
    const copy = this.copies.of(position, array);
    const [held, accepted] = this.version.arrays[position];
    const isMixed =
      copy instanceof OrdinaryCopy && copy.holdsBooleans !== !!this.spec.arrays[position].booleans;
    if (held !== copy.held || !copy.isOneOf(accepted) || isMixed)
      decline(`it was not compiled for this type of ${copy.name}`);
    return copy;
  }

  room(): void {}

  rounds(count: number): Rounds {
    return new AllRounds(count);
  }

  get(position: number, array: unknown, index: unknown): number | bigint {
    const copy: Copy = this.copyOf(position, array);
    copy.checkIndex(index);
    if (copy.type === 'array' && !copy.hasChanged(index))
      return this.number(elementAt(copy.array, index), copy.name);
    const value = copy.hasChanged(index)
      ? (copy.view?.[index] ?? (eagerly(copy.load(index)) as number))
      : (elementAt(copy.array, index) as number);
    return value === ABSENT ? decline(`element ${index} has no usable ${copy.name}`) : value;
  }

  set(position: number, array: unknown, index: unknown, value: unknown): void {
    const copy: Copy = this.copyOf(position, array);
    copy.checkIndex(index);
    if (copy.view && copy.hasChanged(index)) copy.view[index] = copy.converted(value)[0];
    else eagerly(copy.store(index, value));
  }

  launch(
    kernel: number,
    counts: Size3,
    work: number,
    arrays: Reach[],
    scalars: Scalars,
  ): number[] | Promise<number[]> {
    this.work += work;
    return eagerly(this.launching(kernel, counts, arrays, scalars));
  }

  /** A loop on the host may launch thousands of short kernels, so this makes few arrays. */
  private callOf(kernel: number, counts: Size3, copies: Copy[], scalars: Scalars): Call {
    const { writes, tested = NONE, totals } = this.spec.kernels[kernel];
    const { artifacts, fallbacks } = this.version;
    const { adapter } = this.commands.target.context;
    const tiles = totals.length > 0 && tilesFor(counts, adapter.device.kind === 'cpu');
    const threads = tiles ? tiles[0] : counts;
    const args: unknown[] = [...copies];
    for (let i = 0; i < totals.length; i++) args.push({ length: volume(threads) });
    for (const i of tested) args.push(copies[i]);
    for (let i = 0; i < copies.length; i++)
      if (writes?.[i] ?? (artifacts[kernel].params[i] as ArrayParam).writes)
        args.push(STORE_MODES[copies[i].type as 'f64'] ?? 0);
    if (tiles) args.push(tiles[1]);
    for (const scalar of scalars) args.push(scalar);
    const fallback = fallbacks?.[kernel];
    return (
      callFor(artifacts[kernel], threads, args, adapter) ??
      (fallback && callFor(fallback, threads, args, adapter)) ??
      decline('it is given a whole number that a single would round')
    );
  }

  private *launching(
    kernel: number,
    counts: Size3,
    arrays: Reach[],
    scalars: Scalars,
  ): Steps<number[]> {
    const { commands, spec } = this;
    const { arrays: positions, tested = NONE, totals: folds } = spec.kernels[kernel];
    const copies = arrays.map((reach, i) => this.copyOf(positions[i], reach[0]));
    const call = this.callOf(kernel, counts, copies, scalars);
    const count = volume(call.geometry.threads);

    const buffers: unknown[] = [];
    for (let i = 0; i < copies.length; i++) {
      const uploading = copies[i].prepare(arrays[i]);
      if (uploading) yield* uploading;
      buffers.push(copies[i].block!.buffer);
    }
    const partials: Partials[] = [];
    for (const fold of folds) {
      const type = call.artifact.params[buffers.length].type as ElementType;
      const block = yield* commands.take(count * sizeOf(type));
      partials.push({ fold, type, block });
      buffers.push(block.buffer);
    }
    const claims: Block[] = [];
    for (const i of tested) {
      claims.push(yield* commands.takeZeroed(4 * copies[i].length));
      buffers.push(claims.at(-1)!.buffer);
    }
    yield* commands.launch(call, buffers, spec.file);
    for (const copy of copies) copy.fresh = false;
    // A kernel that can fault has ended by now.
    for (const block of claims) commands.give(block);

    if (folds.length === 0) return [];
    const totals = yield* totalsOf(spec, commands, partials, count);
    for (const { block } of partials) commands.give(block);
    return totals;
  }

  /** Brings the changes back. Without `keeps`, they are only fetched. */
  private *writeBack(keeps: boolean): Steps {
    const { spec, copies, columns } = this;
    const changed = [...copies.all.values()].filter((copy) => lengthOf(copy.changed) > 0);
    const isExpendable = ({ array, positions }: Copy): boolean =>
      columns.has(array) ||
      (keeps && ![...positions].some((position) => spec.arrays[position].reads));
    const sizes = changed.map((copy) => copy.bytesToLand(isExpendable(copy)));
    const landing = new Landing(this.commands.target.context, sizes);
    const commits: (() => void)[] = [];
    const rankOf = ({ positions }: Copy): number | undefined =>
      positions.size === 1 ? spec.arrays[[...positions][0]].rank : undefined;
    // Columns go first, since they may still decline, and no other array may have changed by then.
    const ofRecords = changed
      .filter(({ array }) => columns.has(array))
      .sort(
        (a, b) =>
          +this.replaces(a.array) - +this.replaces(b.array) || (rankOf(a) ?? 0) - (rankOf(b) ?? 0),
      );
    for (const copy of ofRecords) {
      (yield* copy.collect(true, landing))();
      commits.push(this.scatter(copy, [...copies.all.keys()], rankOf(copy) !== undefined));
    }
    for (const copy of changed.filter(({ array }) => !columns.has(array))) {
      commits.push(yield* copy.collect(isExpendable(copy), landing));
      if (!keeps && copy.view) copy.view.slice(...copy.changed);
    }
    if (keeps) for (const commit of [...commits, () => this.pushAll()]) commit();
    landing.release();
  }

  /** Gives the program's results. Without `keeps`, the arrays stay as they are, which serves to time it. */
  *execute(inputs: unknown[], keeps = true): Steps<unknown[]> {
    const { spec, copies, commands } = this;
    try {
      const results = yield* valueOf(spec.program(this, inputs));
      yield* finish(commands);
      copies.checkSeparate();
      this.checkUnseen(copies.all);
      this.checkRows(copies.all);
      yield* this.writeBack(keeps);
      return results;
    } catch (error) {
      try {
        // No kernel may still be using what is freed.
        yield commands.target.fence();
      } catch {
        // The first failure is the cause.
      }
      throw error;
    } finally {
      commands.release();
    }
  }
}
