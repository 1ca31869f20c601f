// Rewrites a loop's statements for a kernel. values.ts does their expressions.
import { STORE_MODES, type LoopVersion } from '@superstep/runtime';
import { holdsBigints, MIXES } from '../../analysis/bigints';
import { guardsFor } from '../../analysis/dependence/index';
import type { Range } from '../../analysis/dependence/nest';
import { isExtreme, type Update } from '../../analysis/dependence/updates';
import { Refusal, withAllRefusals } from '../../diagnostics/refusal';
import { assign, BLANK, declare, jump, load, not, read, store, when } from '../../ir/build';
import { add, apply, eq, lt, select } from '../../ir/builder';
import { isAny, isDownward, literal, local, strideOf } from '../../ir/formulas';
import { isColumn } from '../../ir/host';
import {
  isBig,
  type ArrayVariable,
  type AtomicOp,
  type Expr,
  type For,
  type Load,
  type Loop,
  type Stmt,
  type Store,
  type Variable,
} from '../../ir/nodes';
import { storedIn } from '../../ir/uses';
import { mapBodies, type Slot } from '../../ir/walk';
import { nameOfArray } from '../../output/expressions';
import { addWithinRange, exactInteger, keepExtreme } from './bins';
import { carriedBy, type Carried } from './carried';
import type { PartialBigint, PartialResult } from './reductions';
import { scopesIn } from './scopes';
import { asWord, toInt32, type Values } from './values';

/** An array's type on the device, and the types that the host converts to that. */
export type TypesOf = (array: ArrayVariable) => LoopVersion['arrays'][number];

/** How a nest writes to the host's arrays and variables. A function that stays a call writes none. */
interface Writes {
  typesOf: TypesOf;
  modes: Map<ArrayVariable, Variable>;
  atomics: Map<Store, Update>;
  partials: (PartialResult | PartialBigint)[];
}

/** `for (counter = start; test; counter = next)`. */
export function counting(
  counter: Variable,
  [start, test, next]: Expr[],
  body: Stmt[],
  unroll?: Loop['unroll'],
): Stmt[] {
  const label = { name: 'loop' };
  const rounds = [when(not(test), [jump(label)]), ...body, assign(counter, next)];
  return [declare(counter, start), { kind: 'loop', label, counter, unroll, body: rounds }];
}

export class Statements {
  /** The stores that one after their loop stands for. */
  private readonly deferred = new Set<Store>();
  private readonly locals = new Map<Stmt[], Variable[]>();

  constructor(
    private readonly values: Values,
    private readonly writes?: Writes,
  ) {}

  /** A value as a variable or an array literal holds it. */
  valueFor(slot: Slot, value: Expr): Expr {
    return this.values.value(value, slot.kind === 'variable' ? read(slot) : load(slot, literal(0)));
  }

  /** A body, with the declarations of those variables that it assigns and `owns`. `results` are read after it. */
  withLocals(
    body: Stmt[],
    owns: (variable: Variable) => boolean,
    results: Variable[] = [],
  ): Stmt[] {
    for (const [scope, locals] of scopesIn(body, owns, results)) this.locals.set(scope, locals);
    return this.scope(body);
  }

  private scope(body: Stmt[]): Stmt[] {
    const locals = (this.locals.get(body) ?? []).map((one) => this.values.variable(one));
    return [...locals.map((variable) => declare(variable, BLANK)), ...this.list(body)];
  }

  /** What a store into an array of the type that `mode` names would keep of a number. */
  private asStored(x: Expr, mode: Expr): Expr {
    const { values } = this;
    const unless = (type: keyof typeof STORE_MODES, value: Expr, rest: () => Expr): Expr =>
      values.choose(eq(mode, STORE_MODES[type]), () => value, rest, 'stored');
    const wrapped = (): Expr => {
      const bits = values.keep(toInt32(x), 'bits');
      const [signed, unsigned] = (['sar', 'ushr'] as const).map((shift) =>
        apply(shift, apply('shl', bits, mode), mode),
      );
      return unless('u32', apply('ushr', bits, 0), () => select(lt(mode, 64), signed, unsigned));
    };
    return unless('f64', x, () =>
      unless('f32', apply('fround', x), () => unless('u8c', asWord('clampByte', x), wrapped)),
    );
  }

  /** A number that may be used twice. A quotient stays one, since its rounding may need no fraction. */
  private kept(value: Expr): Expr {
    const { values } = this;
    const x = values.number(value);
    return isAny(x, 'div')
      ? { ...x, args: x.args.map((arg) => values.keep(arg, 'x')) }
      : values.keep(x, 'x');
  }

  private stored({ array, value }: Store): Expr {
    const { values } = this;
    if (array.literal) return this.valueFor(array, value);
    if (isColumn(array) && values.families.mayBeBoolean(value))
      throw new Refusal(
        [
          `\`${nameOfArray(array)}\` holds booleans, and is used as a number`,
          'Turn it into a number, as in `x ? 1 : 0`.',
        ],
        values.at,
      );
    const held = values.typeOf(array);
    const accepted = array.source ? this.writes!.typesOf(array)[1] : [];
    const mode = (): Expr => read(this.writes!.modes.get(array)!);
    if (held === 'f64' && accepted.some((type) => type !== held && type !== 'array'))
      return this.asStored(values.keep(values.number(value), 'x'), mode());
    if (array.source && this.holdsOrdinaryIntegers(array))
      return exactInteger(values, values.number(value));
    if (held === 'u8' && accepted.includes('u8c')) {
      const x = this.kept(value);
      return select(eq(mode(), STORE_MODES.u8c), asWord('clampByte', x), toInt32(x));
    }
    return held[0] === 'f' || held === 'u8c' ? values.number(value) : values.bits(value);
  }

  private term(array: ArrayVariable, { fold, value }: Update): Expr {
    const { values } = this;
    if (values.typeOf(array)[0] === 'f') return values.number(value);
    if (fold !== 'add') return values.bits(value);
    if (!this.holdsOrdinaryIntegers(array)) return values.term(value);
    return exactInteger(values, add(values.number(value), 0));
  }

  private holdsOrdinaryIntegers(array: ArrayVariable): boolean {
    const [held, accepted] = this.writes!.typesOf(array);
    return held === 'i32' && accepted.includes('array');
  }

  private extreme(stmt: Store, update: Update): void {
    const { values } = this;
    const [held, accepted] = this.writes!.typesOf(stmt.array);
    const x = values.keep(values.number(update.value), 'x');
    const isWider = held === 'f64' && accepted.some((type) => type !== held && type !== 'array');
    const mode = isWider ? read(this.writes!.modes.get(stmt.array)!) : undefined;
    const stored = mode ? this.asStored(x, mode) : held === 'f32' ? apply('fround', x) : x;
    values.access(stmt, (array, index) => {
      keepExtreme(values, update, held, [array, index, stmt.array], [x, stored, mode]);
      return BLANK;
    });
  }

  private store(stmt: Store): void {
    const { values } = this;
    const { array: target } = stmt;
    const update = this.writes?.atomics.get(stmt);
    if (update && isExtreme(update.fold)) return this.extreme(stmt, update);
    if (holdsBigints(target) && !target.literal && !isBig(values.typeOf(target)))
      throw new Refusal(MIXES, values.at);
    let value = holdsBigints(target)
      ? values.bigints.value((update ?? stmt).value)
      : update
        ? this.term(target, update)
        : this.stored(stmt);
    const held = values.held.get(stmt);
    if (held) {
      values.emit(assign(held, values.typeOf(target) === 'f32' ? apply('fround', value) : value));
      if (this.deferred.delete(stmt)) return;
      value = read(held);
    }
    values.access(stmt, (array, index) => {
      if (!update) values.emit(store(array, index, value));
      else if (update.fold === 'add' && this.holdsOrdinaryIntegers(target))
        addWithinRange(values, array, index, value);
      else if (isColumn(target))
        values.present(target, values.exchange(update.fold as AtomicOp, array, index, value));
      else {
        const op = update.fold as AtomicOp;
        values.emit({ kind: 'atomic', op, array, index, args: [value], guarded: false });
      }
      return BLANK;
    });
  }

  /** Only the kernel's own ranges have guards on the host. */
  private rangeOf({ counter }: For): Range | undefined {
    return this.values.kernel ? undefined : this.values.nest.ranges.get(counter);
  }

  /** The counter's start, its end and its step. */
  private bounds(loop: For): Expr[] {
    const range = this.rangeOf(loop);
    const ends =
      range &&
      (isDownward(loop) ? [range.high, range.low.minus(1)] : [range.low, range.high.plus(1)]);
    const parts = ends
      ? [...ends, range.step].map((poly) => this.values.nest.symbols.exprOf(poly))
      : [loop.from, loop.to, strideOf(loop)];
    return parts.map((part) => this.valueFor(loop.counter, part));
  }

  /** Only floats, of which a variable can hold just what a store would keep. */
  private carriedIn(loop: For): Carried[] {
    const { values, writes } = this;
    const isPlain = (array: ArrayVariable): boolean =>
      !!writes?.modes.has(array) &&
      /^f(32|64)$/.test(values.typeOf(array)) &&
      !isColumn(array) &&
      !values.claims?.buffers.has(array);
    return [...new Set(storedIn(loop.body))]
      .filter(isPlain)
      .flatMap((array) => carriedBy(values.nest, loop, array) ?? [])
      .filter(({ store }) => !writes!.atomics.has(store));
  }

  private loop(loop: For): void {
    const { values } = this;
    const { nest } = values;
    const [start, end, step] = this.bounds(loop);
    const counter = values.variable(loop.counter);
    const down = isDownward(loop);
    const test = !this.rangeOf(loop) ? loop.test : down ? 'gt' : 'lt';
    const [before, after, nodes]: [Stmt[], Stmt[], (Load | Store)[]] = [[], [], []];
    for (const { store: write, loads, first, staysPut, needs } of this.carriedIn(loop)) {
      for (const guard of guardsFor(nest, needs)) values.demands.require(guard.test);
      const [array, held] = [values.array(write.array), local(`${write.array.name}_held`)];
      const index = asWord('wrap', values.number(nest.symbols.exprOf(first)));
      values.emit(declare(held, literal(0)));
      before.push(assign(held, load(array, index)));
      if (staysPut) {
        after.push(store(array, index, read(held)));
        this.deferred.add(write);
      }
      nodes.push(write, ...loads);
      for (const node of [write, ...loads]) values.held.set(node, held);
    }
    const ifAnyRound = (body: Stmt[]): Stmt[] =>
      body.length > 0 ? [when(apply(test, start, end), body)] : [];
    const header = [
      start,
      apply(test, read(counter), end),
      apply(down ? 'sub' : 'add', read(counter), step),
    ];
    const rounds = counting(counter, header, this.scope(loop.body), loop.unroll);
    values.emit(...ifAnyRound(before), ...rounds, ...ifAnyRound(after));
    for (const node of nodes) values.held.delete(node);
  }

  private statement(stmt: Stmt): void {
    const { values } = this;
    values.at = stmt.at ?? values.at;
    if (stmt.kind !== 'assign') values.lastCall = undefined;
    const partial = this.writes?.partials.find(({ reduction }) => reduction.updates.has(stmt));
    if (partial) return partial.reduction.updates.get(stmt)!.forEach((one) => partial.update(one));
    switch (stmt.kind) {
      case 'assign':
        return values.emit(
          assign(values.variable(stmt.variable), this.valueFor(stmt.variable, stmt.value)),
        );
      case 'store':
        return this.store(stmt);
      case 'allocate':
        return values.emit({ ...stmt, array: values.array(stmt.array) });
      case 'fail':
        return values.emit(stmt, jump(values.exit));
      case 'if':
        if (this.writes?.atomics.get(stmt.then[0] as Store)?.isTested)
          return this.store(stmt.then[0] as Store);
        return values.emit(
          when(values.condition(stmt.test), this.list(stmt.then), this.list(stmt.otherwise)),
        );
      case 'for':
        return this.loop(stmt);
      case 'loop':
        return values.emit({
          kind: 'loop',
          label: stmt.label,
          body: this.list(stmt.body),
          at: stmt.at,
        });
      default:
        return values.emit(mapBodies(stmt, (body) => this.list(body)));
    }
  }

  private list(body: Stmt[]): Stmt[] {
    const { values } = this;
    return withAllRefusals(
      (attempt) =>
        values.aside(() => {
          for (const stmt of body) {
            attempt(() => this.statement(stmt), undefined);
            if (stmt.kind !== 'assign' || stmt.value.kind !== 'call') values.lastCall = undefined;
          }
          values.lastCall = undefined;
        })[0],
    );
  }
}
