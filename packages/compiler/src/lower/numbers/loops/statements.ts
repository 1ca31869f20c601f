// Rewrites a loop's statements for a kernel. values.ts does their expressions.
import { STORE_MODES, type LoopVersion } from '@superstep/runtime';
import { holdsBigints } from '../../../analysis/bigints';
import type { Update } from '../../../analysis/dependence/updates';
import { Refusal } from '../../../diagnostics/refusal';
import { assign, BLANK, declare, jump, load, not, read, store, when } from '../../../ir/build';
import { abs, apply, eq, ge, lt, max, min, ne, select } from '../../../ir/builder';
import { isDownward, literal, raw, strideOf } from '../../../ir/formulas';
import { isColumn } from '../../../ir/host';
import {
  elementsOf,
  I32_MAX,
  type Annotation,
  type ArrayVariable,
  type AtomicOp,
  type Expr,
  type For,
  type Loop,
  type Stmt,
  type Store,
  type Variable,
} from '../../../ir/nodes';
import { statementsIn } from '../../../ir/uses';
import { mapBodies, type Slot } from '../../../ir/walk';
import { nameOfArray } from '../../../output/expressions';
import type { PartialBigint, PartialResult } from './reductions';
import { toFloat, toInt32, type Values } from './values';

/** An array's type on the device, and the types that the host converts to that. */
export type TypesOf = (array: ArrayVariable) => LoopVersion['arrays'][number];

/** How a nest writes to the host's arrays and variables. A function that stays a call writes none. */
interface Writes {
  typesOf: TypesOf;
  modes: Map<ArrayVariable, Variable>;
  atomics: Map<Store, Update>;
  partials: (PartialResult | PartialBigint)[];
}

/** `for (counter = start; test; counter = next)`, whose kind of number the later passes may not know yet. */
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
  constructor(
    private readonly values: Values,
    private readonly writes?: Writes,
  ) {}

  index(expr: Expr): Expr {
    return this.values.magnitudes.within(true, () => this.values.int(expr));
  }

  /** A boolean or a string needs none. */
  private annotationOf(variable: Variable): Annotation | undefined {
    const { magnitudes, precision } = this.values;
    if (magnitudes.isBoolean(read(variable)) || magnitudes.isText(read(variable))) return undefined;
    return magnitudes.sizeOfLocal(variable) ? 'i32' : precision;
  }

  typed(variable: Variable): Variable {
    return Object.assign(this.values.variable(variable), {
      annotation: this.annotationOf(variable),
    });
  }

  /** A value as a variable or an array literal holds it. */
  valueFor(slot: Slot, value: Expr): Expr {
    const { values } = this;
    const { magnitudes } = values;
    const content = slot.kind === 'variable' ? read(slot) : load(slot, literal(0));
    return magnitudes.forLocal(slot, () => {
      if (magnitudes.isBoolean(content)) return values.condition(value);
      if (magnitudes.isText(content)) return values.text(value);
      return magnitudes.sizeOfLocal(slot) ? values.int(value) : values.float(value);
    });
  }

  /** A body, after the declarations of those variables that it assigns and `owns`. */
  withLocals(body: Stmt[], owns: (variable: Variable) => boolean): Stmt[] {
    const { values } = this;
    const assigned = statementsIn(body).flatMap((stmt) =>
      stmt.kind === 'assign' ? [stmt.variable] : [],
    );
    const locals = [...new Set(assigned)]
      .filter(owns)
      .flatMap((variable) =>
        holdsBigints(variable) ? values.bigints.slotsOf(variable) : this.typed(variable),
      );
    return [...locals.map((variable) => declare(variable, BLANK)), ...this.list(body)];
  }

  private clamped(x: Expr): Expr {
    const cell: ArrayVariable = {
      kind: 'array',
      name: 'cell',
      space: 'private',
      ...elementsOf('u8c'),
      length: literal(1),
    };
    this.values.emit({ kind: 'allocate', array: cell, zeroed: true }, store(cell, literal(0), x));
    return load(cell, literal(0));
  }

  /** What a store into an array of the type that `mode` names would keep of a double. */
  private asStored(x: Expr, mode: Expr): Expr {
    const { values } = this;
    const unless = (type: keyof typeof STORE_MODES, value: () => Expr, rest: () => Expr): Expr =>
      values.choose(eq(mode, STORE_MODES[type]), () => toFloat(value(), 'f64'), rest, 'stored');
    const wrapped = (): Expr => {
      const bits = values.keep(toInt32(x), 'bits');
      const [signed, unsigned] = (['sar', 'ushr'] as const).map((shift) =>
        toFloat(apply(shift, apply('shl', bits, mode), mode), 'f64'),
      );
      return unless(
        'u32',
        () => apply('ushr', bits, 0),
        () => select(lt(mode, 64), signed, unsigned),
      );
    };
    return unless(
      'f64',
      () => x,
      () =>
        unless(
          'f32',
          () => apply('fround', x),
          () => unless('u8c', () => this.clamped(x), wrapped),
        ),
    );
  }

  private stored({ array, value }: Store): Expr {
    const { values } = this;
    if (array.literal) return this.valueFor(array, value);
    if (isColumn(array) && values.magnitudes.isBoolean(value, false))
      throw new Refusal(
        `\`${nameOfArray(array)}\` holds booleans, and is used as a number`,
        values.at,
      );
    const held = values.typeOf(array);
    const accepted = array.source ? this.writes!.typesOf(array)[1] : [];
    const isSmall = values.magnitudes.isSmall(value);
    const unrounded = (): Expr => (isSmall ? values.int(value) : values.exactly(value));
    if (held === 'f64' && accepted.some((type) => type !== held))
      return this.asStored(
        values.keep(values.float(value), 'x', 'f64'),
        read(this.writes!.modes.get(array)!),
      );
    if (held === 'u8' && accepted.includes('u8c')) {
      const x = values.keep(unrounded(), 'x');
      const wraps = ne(read(this.writes!.modes.get(array)!), STORE_MODES.u8c);
      const clamp = (): Expr => (isSmall ? min(max(x, 0), 255) : toInt32(this.clamped(x)));
      return values.choose(wraps, () => toInt32(x), clamp, 'byte');
    }
    if (held === 'u8c') return unrounded();
    return held[0] === 'f' ? values.float(value) : values.bits(value);
  }

  private term(array: ArrayVariable, { fold, value }: Update): Expr {
    const { values } = this;
    if (values.typeOf(array)[0] === 'f') return values.float(value);
    return fold === 'add' ? values.termBits(value) : values.bits(value);
  }

  private store(stmt: Store): void {
    const { values } = this;
    const { array: target } = stmt;
    if (target.literal && holdsBigints(target)) return values.bigints.storeInLiteral(stmt);
    const update = this.writes?.atomics.get(stmt);
    const value = holdsBigints(target)
      ? values.bigints.stored(target, (update ?? stmt).value)
      : update
        ? this.term(target, update)
        : this.stored(stmt);
    values.access(stmt, (array, index) => {
      if (update) values.present(target, load(array, index));
      values.emit(
        update
          ? {
              kind: 'atomic',
              op: update.fold as AtomicOp,
              array,
              index,
              args: [value],
              guarded: false,
            }
          : store(array, index, value),
      );
      return BLANK;
    });
  }

  /** The counter's start, its test and its next value. */
  private header(loop: For): Expr[] {
    const { values } = this;
    const { nest } = values;
    const range = nest.ranges.get(loop.counter);
    const own = this.typed(loop.counter);
    const down = isDownward(loop);
    const stepped = (start: Expr, test: For['test'], end: Expr, step: Expr): Expr[] => [
      start,
      apply(test, read(own), end),
      apply(down ? 'sub' : 'add', read(own), step),
    ];
    if (!range) {
      const [start, end, step] = [loop.from, loop.to, strideOf(loop)].map((part) =>
        this.valueFor(loop.counter, part),
      );
      const size = values.magnitudes.sizeOfLocal(loop.counter);
      if (size) values.limit(size, I32_MAX);
      else values.lostDigits ||= !values.magnitudes.isSingle(read(loop.counter));
      return stepped(start, loop.test, size ? toInt32(end) : end, step);
    }
    own.annotation = 'i32';
    const ends = down ? [range.high, range.low.minus(1)] : [range.low, range.high.plus(1)];
    const [start, end, step] = [...ends, range.step].map((poly) =>
      this.index(nest.symbols.exprOf(poly)),
    );
    this.index(raw('add', read(loop.counter), nest.symbols.exprOf(range.step)));
    return stepped(start, down ? 'gt' : 'lt', toInt32(end), step);
  }

  private assign(variable: Variable, value: Expr): void {
    const { values } = this;
    const own = values.variable(variable);
    values.emit(assign(own, this.valueFor(variable, value)));
    // An `f32` counts no further than this.
    if (this.annotationOf(variable) === 'f32' && values.magnitudes.isCounter(variable))
      values.choose(ge(abs(read(own)), 2 ** 24), values.fault, () => BLANK);
  }

  private statement(stmt: Stmt): void {
    const { values } = this;
    values.at = stmt.at ?? values.at;
    if (stmt.kind !== 'assign') values.lastCall = undefined;
    const partial = this.writes?.partials.find(({ reduction }) => reduction.updates.has(stmt));
    if (partial) return partial.reduction.updates.get(stmt)!.forEach((one) => partial.update(one));
    switch (stmt.kind) {
      case 'assign':
        if (holdsBigints(stmt.variable)) return values.bigints.assign(stmt.variable, stmt.value);
        return this.assign(stmt.variable, stmt.value);
      case 'store':
        return this.store(stmt);
      case 'allocate': {
        const inParts = stmt.array.literal && holdsBigints(stmt.array);
        const arrays = inParts ? values.bigints.slotsOf(stmt.array) : [values.array(stmt.array)];
        return values.emit(...arrays.map((array) => ({ ...stmt, array })));
      }
      case 'fail':
        return values.emit(stmt, jump(values.exit));
      case 'if':
        return values.emit(
          when(values.condition(stmt.test), this.list(stmt.then), this.list(stmt.otherwise)),
        );
      case 'for':
        return values.emit(
          ...counting(
            values.variable(stmt.counter),
            this.header(stmt),
            this.list(stmt.body),
            stmt.unroll,
          ),
        );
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
    return values.aside(() => {
      for (const stmt of body) {
        this.statement(stmt);
        if (stmt.kind !== 'assign' || stmt.value.kind !== 'call') values.lastCall = undefined;
      }
      values.lastCall = undefined;
    })[0];
  }
}
