// Runs a loop's program on a device. The arrays stay as they are until all of it has succeeded.
import { GEOMETRY_VALUES, type ArrayParam, type ElementType, type Size3 } from '../artifact';
import { FAULT_BYTES, type Dispatch } from '../backend';
import type { Call } from '../launch/call';
import { dispatchPaced } from '../launch/pacing';
import type { Plan } from '../launch/plan';
import { markUsed, planFor } from '../launch/programs';
import { volume } from '../launch/shape';
import { groupsOf, ORIGIN } from '../launch/submit';
import { sizeOf } from '../memory/elements';
import type { Block } from '../memory/pool';
import { announce, listeners } from '../profile/spans';
import { totals } from '../stats';
import { eagerly, valueOf, type Steps } from '../steps';
import { Copy, viewOf } from './copies';
import {
  STORE_MODES,
  type Host,
  type LoopSpec,
  type LoopVersion,
  type Reach,
  type Rounds,
} from './format';
import { decline, Guards } from './guards';
import { Mirrors } from './mirrors';
import { NO_FAULT, type Port } from './ports';
import { fold, tilesFor } from './totals';

class AllRounds implements Rounds {
  index = -1;

  constructor(private readonly count: number) {}

  next(): boolean {
    return ++this.index < this.count;
  }
}

export class Run extends Guards implements Host {
  /** The time that went into compiling. */
  startMs = 0;
  launches = 0;
  private readonly copies: Mirrors<Copy>;
  private readonly blocks = new Set<Block>();
  private readonly plans = new Set<Plan>();
  /** A driver may tell of a dispatch's failure only at the next fence. */
  private readonly launched: Dispatch<unknown>['launch'] = {};
  private faults?: Block;

  constructor(
    private readonly spec: LoopSpec,
    private readonly version: LoopVersion,
    private readonly port: Port,
  ) {
    super();
    this.copies = new Mirrors(
      spec,
      (array, type, name, position) =>
        new Copy(array, type, name, version.arrays[position][0], port),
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

  private *take(bytes: number): Steps<Block> {
    const block = yield* valueOf(this.port.take(bytes));
    this.blocks.add(block);
    return block;
  }

  private *read({ buffer }: Block, bytes: number): Steps<Uint8Array> {
    const data = new Uint8Array(bytes);
    yield this.port.download(buffer, 0, data);
    return data;
  }

  private *settle(): Steps {
    yield this.port.finish();
    if (this.launched.failure) throw this.launched.failure;
  }

  rounds(count: number): Rounds {
    return new AllRounds(count);
  }

  get(position: number, array: unknown, index: unknown): number {
    const copy: Copy = this.copyOf(position, array);
    copy.checkIndex(index);
    if (!copy.hasChanged(index)) return this.number(copy.array[index], copy.name);
    if (copy.view) return copy.view[index];
    return (eagerly(copy.fetch([index, index + 1])) as ArrayLike<number>)[0];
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
    scalars: (number | boolean)[],
  ): number[] | Promise<number[]> {
    return eagerly(this.launching(kernel, counts, arrays, scalars));
  }

  private *launching(
    kernel: number,
    counts: Size3,
    arrays: Reach[],
    scalars: (number | boolean)[],
  ): Steps<number[]> {
    const { port } = this;
    const { arrays: positions, totals: folds } = this.spec.kernels[kernel];
    const artifact = this.version.artifacts[kernel];
    const [threads, rounds] =
      folds.length > 0 ? tilesFor(counts, port.context.adapter.device.kind === 'cpu') : [counts];

    const copies = arrays.map(([array], i) => this.copyOf(positions[i], array));
    for (let i = 0; i < copies.length; i++) yield* copies[i].prepare(arrays[i]);
    const types = folds.map((_, i) => artifact.params[copies.length + i].type as ElementType);
    const partials: Block[] = [];
    for (const type of types) partials.push(yield* this.take(volume(threads) * sizeOf(type)));

    const values = [
      ...copies.map(({ array }) => array.length),
      ...partials.map(() => volume(threads)),
      ...copies
        .filter((_, i) => (artifact.params[i] as ArrayParam).writes)
        .map(({ type }) => STORE_MODES[type as 'f64']),
      ...(rounds ? [rounds] : []),
      ...scalars.map(Number),
      ...new Array<number>(GEOMETRY_VALUES).fill(0),
    ];
    const buffers = [...copies.map(({ block }) => block!), ...partials].map(({ buffer }) => buffer);
    yield* this.dispatch({ artifact, geometry: { threads }, values, operands: [] }, buffers);
    for (const copy of copies) copy.fresh = false;

    const results: number[] = [];
    for (const [i, block] of partials.entries()) {
      const bytes = yield* this.read(block, block.bytes);
      results.push(fold(folds[i], viewOf(types[i], bytes, volume(threads))));
      this.blocks.delete(block);
      port.context.pool.give(block);
    }
    return results;
  }

  private *dispatch(call: Call, buffers: unknown[]): Steps {
    const { port, plans } = this;
    const plan = planFor(call, port.context);
    if (!plans.has(plan)) plan.holds++;
    plans.add(plan);
    if (!plan.program) {
      const start = performance.now();
      yield port.compile(plan);
      this.startMs += performance.now() - start;
    }
    const mayFault = plan.variant.faults || plan.faults;
    this.faults ??= yield* this.take(FAULT_BYTES);
    if (mayFault) yield port.upload(this.faults.buffer, 0, NO_FAULT);
    totals.launches++;
    this.launches++;
    markUsed(plan);
    const start = performance.now();
    yield* dispatchPaced(port, call, plan, {
      values: call.values,
      buffers,
      offsets: buffers.map(() => 0),
      groups: groupsOf(call, plan),
      base: ORIGIN,
      row: 0,
      launch: this.launched,
      faults: this.faults.buffer,
      slot: 0,
    });
    if (listeners.size > 0) {
      yield port.finish();
      const name = `${this.spec.file}:${call.artifact.name.replace(/^loop/, '')}`;
      announce({
        kind: 'kernel',
        name,
        device: port.context.adapter.device.id,
        start,
        end: performance.now(),
      });
    }
    if (this.launched.failure) throw this.launched.failure;
    if (mayFault && (yield* this.read(this.faults, FAULT_BYTES)).some(Boolean))
      decline(
        `an index is outside its array${plan.faults ? ', or the driver cut a loop short' : ''}`,
      );
  }

  /** Gives the program's results. Without `keeps`, the arrays stay as they are, which serves to time it. */
  *execute(inputs: unknown[], keeps = true): Steps<unknown[]> {
    const { spec, copies, port } = this;
    try {
      const results = yield* valueOf(spec.program(this, inputs));
      yield* this.settle();
      copies.checkSeparate();
      const commits: (() => void)[] = [];
      for (const copy of copies.all.values()) {
        const isRead = [...copy.positions].some((position) => spec.arrays[position].reads);
        commits.push(yield* copy.collect(keeps && !isRead));
        if (!keeps && copy.view) copy.view.slice(...copy.changed);
      }
      if (keeps) for (const commit of commits) commit();
      return results;
    } catch (error) {
      try {
        // No kernel may still be using what is freed.
        yield port.finish();
      } catch {
        // The first failure is the cause.
      }
      throw error;
    } finally {
      for (const { block } of copies.all.values()) if (block) this.blocks.add(block);
      for (const block of this.blocks) port.context.pool.give(block);
      for (const plan of this.plans) plan.holds--;
    }
  }
}
