// Runs a loop's program on a device. The arrays stay as they are until all of it has succeeded.
import type { ArrayParam, ElementType, Size3 } from '../artifact';
import type { CommandQueue } from '../executor';
import { finish } from '../launch/command-list';
import { volume } from '../launch/shape';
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
import { decline } from './guards';
import { lengthOf, Mirrors } from './mirrors';
import { Records } from './records';
import { tilesFor, totalsOf, type Partials } from './totals';

class AllRounds implements Rounds {
  index = -1;

  constructor(private readonly count: number) {}

  next(): boolean {
    return ++this.index < this.count;
  }
}

export class Run extends Records implements Host {
  readonly commands: LoopCommands;
  private readonly copies: Mirrors<Copy>;

  constructor(
    private readonly spec: LoopSpec,
    private readonly version: LoopVersion,
    queue: CommandQueue,
  ) {
    super();
    this.commands = new LoopCommands(queue);
    this.copies = new Mirrors(
      spec,
      (array, type, name, position) =>
        new Copy(array, type, name, version.arrays[position][0], this.commands),
    );
  }

  /** The trial may not have met this array. */
  private copyOf(position: number, array: unknown): Copy {
    const copy = this.copies.of(position, array);
    const [held, accepted] = this.version.arrays[position];
    if (held !== copy.held || !accepted.includes(copy.type))
      decline(`it was not compiled for this type of ${copy.name}`);
    return copy;
  }

  rounds(count: number): Rounds {
    return new AllRounds(count);
  }

  get(position: number, array: unknown, index: unknown): number | bigint {
    const copy: Copy = this.copyOf(position, array);
    copy.checkIndex(index);
    if (copy.type === 'array') return this.number(copy.array[index], copy.name);
    const value = copy.hasChanged(index)
      ? (copy.view?.[index] ?? (eagerly(copy.fetch([index, index + 1])) as ArrayLike<number>)[0])
      : copy.array[index];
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
    _: number,
    arrays: Reach[],
    scalars: Scalars,
  ): number[] | Promise<number[]> {
    return eagerly(this.launching(kernel, counts, arrays, scalars));
  }

  private *launching(
    kernel: number,
    counts: Size3,
    arrays: Reach[],
    scalars: Scalars,
  ): Steps<number[]> {
    const { commands } = this;
    const { arrays: positions, writes, tested = [], totals: folds } = this.spec.kernels[kernel];
    const { artifacts, fallbacks } = this.version;
    const [threads, rounds] =
      folds.length > 0
        ? tilesFor(counts, commands.target.context.adapter.device.kind === 'cpu')
        : [counts];

    const copies = arrays.map(([array], i) => this.copyOf(positions[i], array));
    const lengths = tested.map((i) => copies[i].array.length);
    const { params } = artifacts[kernel];
    const call = callFor([artifacts[kernel], fallbacks?.[kernel]], threads, [
      ...copies.map(({ array }) => array),
      ...[...folds.map(() => volume(threads)), ...lengths].map((length) => ({ length })),
      ...copies
        .filter((_, i) => writes?.[i] ?? (params[i] as ArrayParam).writes)
        .map(({ type }) => STORE_MODES[type as 'f64'] ?? 0),
      ...(rounds ? [rounds] : []),
      ...scalars,
    ]);

    for (let i = 0; i < copies.length; i++) yield* copies[i].prepare(arrays[i]);
    const partials: Partials[] = [];
    for (const [i, fold] of folds.entries()) {
      const type = call.artifact.params[copies.length + i].type as ElementType;
      partials.push({ fold, type, block: yield* commands.take(volume(threads) * sizeOf(type)) });
    }
    const claims: Block[] = [];
    for (const length of lengths) claims.push(yield* commands.takeZeroed(4 * length));
    const buffers = [...[...copies, ...partials].map(({ block }) => block!), ...claims].map(
      ({ buffer }) => buffer,
    );
    yield* commands.launch(call, buffers, this.spec.file);
    for (const copy of copies) copy.fresh = false;
    // A kernel that can fault has ended by now.
    for (const block of claims) commands.give(block);

    if (folds.length === 0) return [];
    const results = yield* totalsOf(this.spec, commands, partials, volume(threads));
    for (const { block } of partials) commands.give(block);
    return results;
  }

  /** Gives the program's results. Without `keeps`, the arrays stay as they are, which serves to time it. */
  *execute(inputs: unknown[], keeps = true): Steps<unknown[]> {
    const { spec, copies, commands } = this;
    try {
      const results = yield* valueOf(spec.program(this, inputs));
      yield* finish(commands);
      copies.checkSeparate();
      const commits: (() => void)[] = [];
      const changed = [...copies.all.values()].filter((copy) => lengthOf(copy.changed) > 0);
      // Columns go first, since they may still decline, and no other array may have changed by then.
      for (const copy of changed.filter(({ array }) => this.columns.has(array))) {
        (yield* copy.collect(true))();
        commits.push(this.scatter(copy, [...copies.all.keys()]));
      }
      for (const copy of changed.filter(({ array }) => !this.columns.has(array))) {
        const isRead = [...copy.positions].some((position) => spec.arrays[position].reads);
        commits.push(yield* copy.collect(keeps && !isRead));
        if (!keeps && copy.view) copy.view.slice(...copy.changed);
      }
      if (keeps) for (const commit of commits) commit();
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
