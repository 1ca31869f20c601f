// A device keeps the low 64 bits of a bigint. A store into a typed array, a cast or a mask needs no more.
// What needs the whole value gets its sign too, and rejects the launch if bits were lost on the way to it.
//
//   let h = mul(x, y)              let h = mul(x, y);  let h_negative = ...;  let h_overflowed = ...
//   out[i] = shr(h, 8un)    =>     if h_overflowed { fail bigint }
//                                  out[i] = ...
import { partsOfValue, Spreading } from '../../analysis/numbers';
import { slotsReached } from '../../analysis/ranges/demand';
import { usageOf } from '../../analysis/usage';
import type { Parts } from '../../ir/bigints';
import {
  assign,
  bool,
  constant,
  convert,
  declare,
  fail,
  int,
  isOp,
  load,
  not,
  op,
  read,
  variable,
  when,
} from '../../ir/build';
import { functionsByLabel } from '../../ir/functions';
import {
  isBig,
  type Expr,
  type Fail,
  type Kernel,
  type Op,
  type Routine,
  type Span,
  type Stmt,
  type Variable,
} from '../../ir/nodes';
import { isComparison, type OpName } from '../../ir/ops';
import {
  mapBodies,
  mapExpressions,
  mapOperands,
  rewriteExpressions,
  valuesBySlot,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { exceeds, isBelowZero, isTooLarge, partsOf, PartsArithmetic } from './parts';

const GROWING = new Set<OpName>(['add', 'sub', 'mul', 'neg', 'shl']);
const BITWISE = new Set<OpName>(['bitAnd', 'bitOr', 'bitXor', 'bitNot']);

const retypes = (expr: Expr): boolean =>
  isOp(expr, 'convert') && isBig(expr.type) && isBig(expr.args[0].type);
const isNatural = (expr: Expr): boolean => expr.kind === 'const' && expr.value >= 0;
const isMasked = (expr: Expr): boolean => isOp(expr, 'bitAnd') && expr.args.some(isNatural);
/** The low bits of its result depend only on the low bits of its operands, but for a shift's count. */
const isModular = (expr: Expr): boolean =>
  expr.kind === 'op' &&
  isBig(expr.type) &&
  (GROWING.has(expr.op) || BITWISE.has(expr.op) || expr.op === 'select' || retypes(expr));
/** The least `i64`, divided by -1, is none. */
const mayFlip = (expr: Expr): boolean =>
  isOp(expr, 'divTrunc') &&
  expr.type === 'i64' &&
  !(expr.args[1].kind === 'const' && expr.args[1].value > 0);
/** A negative count shifts the other way. */
const mayShiftLeft = (expr: Expr): boolean =>
  isOp(expr, 'shr') && expr.type === 'i64' && !isNatural(expr.args[1]);
/** They need all of their operands, and keep a sign that their type may not have. */
const shrinks = (expr: Expr): boolean =>
  isBig(expr.type) && (isOp(expr, 'divTrunc') || isOp(expr, 'rem') || isOp(expr, 'shr'));
const keepsLowBits = (stmt: Stmt): boolean =>
  (stmt.kind === 'store' || stmt.kind === 'atomic') && !stmt.array.owner;

const withoutCuts = (expr: Expr): Expr =>
  (isOp(expr, 'wrap') && isBig(expr.type)) || isOp(expr, 'fromParts')
    ? convert(expr.args[0], expr.type)
    : expr;

class Watcher {
  private out: Stmt[] = [];
  private at?: Span;
  /** What may not be the value that its type says. */
  private readonly grown: Spreading;
  private readonly needed: Set<Slot>;
  private readonly flags = new Map<Slot, Slot[]>();
  private readonly keep = (value: Expr, name: string): Expr => {
    // A variable is copied, since it may change before its last use here.
    if (value.kind === 'const') return value;
    const held = variable(name, value.type);
    this.out.push(declare(held, value, this.at));
    return read(held);
  };
  private readonly arithmetic = new PartsArithmetic(this.keep);
  private readonly functions;

  constructor({ body }: Kernel) {
    const values = valuesBySlot(body);
    const held = [...values].filter(([slot]) =>
      slot.kind === 'array' ? slot.literal && isBig(slot.element) : isBig(slot.type),
    );
    const open = new Map(held);
    visitStatements(
      body,
      (stmt) => stmt.kind === 'warp' && stmt.result && open.delete(stmt.result),
    );
    this.functions = functionsByLabel(body);
    this.grown = new Spreading(open, (expr, has) => {
      if (mayFlip(expr) || mayShiftLeft(expr) || isOp(expr, 'fromParts')) return true;
      if (shrinks(expr)) return (expr as Op).args.slice(0, isOp(expr, 'shr') ? 1 : 2).some(has);
      if (expr.kind !== 'op' || !isModular(expr) || isMasked(expr)) return false;
      const flips = expr.op === 'bitNot' && expr.type === 'u64';
      return GROWING.has(expr.op) || retypes(expr) || flips || partsOfValue(expr).some(has);
    });
    this.needed = slotsReached(
      body,
      values,
      (expr, wanted, position) =>
        isOp(expr, 'shl') && position === 1
          ? true
          : !isMasked(expr) && !isOp(expr, 'wrap') && (wanted || !isModular(expr)),
      (stmt) => !keepsLowBits(stmt) && !('variable' in stmt) && stmt.kind !== 'invoke',
    );
    // A call's results come with flags if its function's do.
    visitStatements(body, (stmt) => {
      if (stmt.kind !== 'invoke') return;
      const { results } = this.functions.get(stmt.callee)!;
      stmt.results.forEach((result, i) => this.needed.has(results[i]) && this.needed.add(result));
    });
  }

  /** The slots for whether a slot's value is negative, and whether it has overflowed. None if nothing asks. */
  private flagsOf<Of extends Slot>(slot: Of): Of[] {
    if (!this.grown.isIn(slot) || !this.needed.has(slot)) return [];
    return getOrInsert(this.flags, slot, () =>
      ['negative', 'overflowed'].map((flag): Slot => {
        const name = `${slot.name}_${flag}`;
        return slot.kind === 'array' ? { ...slot, name, element: 'bool' } : variable(name, 'bool');
      }),
    ) as Of[];
  }

  private reject(test: Expr, at: Span | undefined, reason: Fail['reason'] = 'bigint'): void {
    this.out.push(when(test, [fail(at ?? this.at, [], reason)], [], at));
  }

  private aside<Result>(action: () => Result): [Stmt[], Result] {
    const outer = this.out;
    const own = (this.out = []);
    const result = action();
    this.out = outer;
    return [own, result];
  }

  /** The values of the arm that a test chooses. The other arm's statements must not run. */
  private choose(test: Expr, then: () => Expr[], otherwise: () => Expr[]): Expr[] {
    const [[first, a], [second, b]] = [this.aside(then), this.aside(otherwise)];
    if (first.length + second.length === 0 && a.length === 1)
      return [op('select', [test, a[0], b[0]], a[0].type)];
    const results = a.map(({ type }) => variable('chosen', type));
    const giving = (values: Expr[]): Stmt[] => values.map((value, i) => assign(results[i], value));
    this.out.push(
      ...results.map((result) => declare(result, constant(0, result.type))),
      when(test, [...first, ...giving(a)], [...second, ...giving(b)], this.at),
    );
    return results.map((result) => read(result));
  }

  /** Of a bigint, only the low bits are sure to be right. */
  private bits(expr: Expr): Expr {
    if (expr.kind !== 'op') return mapOperands(expr, (operand) => this.exact(operand));
    const { op: name, args, type, at } = expr;
    const [a, b, c] = args;
    const arm = (value: Expr) => (): Expr[] => [this.bits(value)];
    if (name === 'select') return this.choose(this.bits(a), arm(b), arm(c))[0];
    if (name === 'and') return this.choose(this.bits(a), arm(b), arm(bool(false)))[0];
    if (name === 'or') return this.choose(this.bits(a), arm(bool(true)), arm(b))[0];
    if (name === 'wrap' || isModular(expr))
      return mapOperands(expr, (arg, i) =>
        name === 'shl' && i ? this.exact(arg) : this.bits(arg),
      );
    if (name === 'fromParts') return a;
    if (this.grown.has(expr)) return convert(this.parts(expr)[0], type);
    if (!isBig(type))
      return args.some(this.grown.has)
        ? this.ofParts(expr)
        : mapOperands(expr, (arg) => this.bits(arg));
    const given = args.map((arg) => this.keep(this.exact(arg, at), 'operand'));
    const [x, y] = given;
    if (name === 'rem' || name === 'divTrunc')
      this.reject(op('eq', [y, constant(0, type)]), at, 'zero');
    if (name === 'convert' && x.type === 'f64') {
      const isNear = op('lt', [op('abs', [x]), constant(2 ** 63, 'f64')]);
      this.reject(not(op('and', [op('isInteger', [x]), isNear])), at);
    }
    return mapOperands(expr, (_, i) => given[i]);
  }

  private exact(expr: Expr, at = expr.at): Expr {
    if (!this.grown.has(expr)) return this.bits(expr);
    const parts = this.parts(expr);
    this.reject(exceeds(parts, expr.type), at);
    return convert(parts[0], expr.type);
  }

  /** It has not overflowed. */
  private whole(expr: Expr, at?: Span): Parts {
    const parts = this.parts(expr);
    this.reject(isTooLarge(parts), at);
    return [parts[0], parts[1], bool(false)];
  }

  /** An operation that takes bigints and gives none. */
  private ofParts(expr: Op): Expr {
    const { op: name, args, type, at } = expr;
    const { arithmetic } = this;
    if (name !== 'convert' && name !== 'signedOrder' && !isComparison(name))
      return mapOperands(expr, (arg) => this.exact(arg, at));
    const [a, b] = args.map((arg) => this.whole(arg, at));
    if (isComparison(name)) return arithmetic.compared(name, a, b);
    if (name === 'convert') return type === 'f64' ? arithmetic.toDouble(a) : convert(a[0], type);
    const differs = convert(arithmetic.compared('ne', a, b), 'i32');
    return op('select', [arithmetic.compared('lt', a, b), int(-1), differs], 'i32');
  }

  /** Each is a constant or a variable. */
  private parts(expr: Expr): Parts {
    const kept = (parts: Expr[]): Parts => parts.map((part) => this.keep(part, 'part')) as Parts;
    if (!this.grown.has(expr)) return kept(partsOf(this.keep(this.bits(expr), 'value')));
    if (expr.kind === 'read')
      return kept([convert(expr, 'u64'), ...this.flagsOf(expr.variable).map((flag) => read(flag))]);
    if (expr.kind === 'load') {
      const index = this.keep(this.exact(expr.index), 'index');
      const flags = this.flagsOf(expr.array).map((flag) =>
        load(flag, index, expr.guarded, expr.at),
      );
      return kept([convert({ ...expr, index }, 'u64'), ...flags]);
    }
    const { op: name, args, at } = expr as Op;
    const [a, b, c] = args;
    if (name === 'convert') return this.parts(a);
    if (name === 'fromParts') return kept(args);
    if (name === 'divTrunc' || name === 'rem') {
      const [x, y] = args.map((arg) => this.whole(arg, at));
      this.reject(op('eq', [y[0], constant(0, 'u64')]), at, 'zero');
      return kept(this.arithmetic.divided(name, x, y));
    }
    if (name === 'shr') {
      const [value, by] = [this.whole(a, at), this.keep(this.exact(b), 'count')];
      const right = (): Expr[] => kept(this.arithmetic.shiftedRight(value, by));
      const left = (): Expr[] => kept(this.arithmetic.shifted(value, op('neg', [by])));
      return (mayShiftLeft(expr) ? this.choose(isBelowZero(by), left, right) : right()) as Parts;
    }
    if (name === 'select')
      return this.choose(
        this.bits(a),
        () => this.parts(b),
        () => this.parts(c),
      ) as Parts;
    if (name === 'shl')
      return kept(this.arithmetic.shifted(this.parts(a), this.keep(this.exact(b), 'count')));
    return kept(
      this.arithmetic.apply(
        name,
        args.map((arg) => this.parts(arg)),
      ),
    );
  }

  /** A value for a slot, and then those for its flags. */
  private given(slot: Slot, value: Expr): Expr[] {
    if (this.flagsOf(slot).length === 0) return [this.bits(value)];
    const [low, ...flags] = this.parts(value);
    return [convert(low, value.type), ...flags];
  }

  private statement(stmt: Stmt): Stmt[] {
    const withFlags = (slots: Variable[]): Variable[] =>
      slots.flatMap((slot) => [slot, ...this.flagsOf(slot)]);
    switch (stmt.kind) {
      case 'declare':
      case 'assign': {
        const values = stmt.value ? this.given(stmt.variable, stmt.value) : [];
        return withFlags([stmt.variable]).map((own, i) => ({
          ...stmt,
          variable: own,
          value: values[i],
        }));
      }
      case 'allocate':
        return [stmt.array, ...this.flagsOf(stmt.array)].map((array) => ({ ...stmt, array }));
      case 'store': {
        const arrays = [stmt.array, ...this.flagsOf(stmt.array)];
        const given = this.exact(stmt.index);
        const index = arrays.length > 1 ? this.keep(given, 'index') : given;
        const values = stmt.array.owner
          ? [this.exact(stmt.value)]
          : this.given(stmt.array, stmt.value);
        return arrays.map((array, i) => ({ ...stmt, array, index, value: values[i] }));
      }
      case 'function':
        return [
          {
            ...stmt,
            params: withFlags(stmt.params),
            results: withFlags(stmt.results),
            body: this.body(stmt.body),
          },
        ];
      case 'invoke': {
        const { params } = this.functions.get(stmt.callee)!;
        const args = stmt.args.flatMap((arg, i) => this.given(params[i], arg));
        return [{ ...stmt, args, results: withFlags(stmt.results) }];
      }
      default: {
        const own = mapExpressions(stmt, (expr) =>
          keepsLowBits(stmt) ? this.bits(expr) : this.exact(expr),
        );
        return [mapBodies(own, (body) => this.body(body))];
      }
    }
  }

  body(body: Stmt[]): Stmt[] {
    return this.aside(() => {
      for (const stmt of body) {
        this.at = stmt.at ?? this.at;
        const rewritten = this.statement(stmt);
        this.out.push(...rewritten);
      }
    })[0];
  }
}

export function watchBigints(kernel: Kernel): Kernel {
  const { types } = usageOf(kernel);
  if (!types.has('i64') && !types.has('u64')) return kernel;
  const { unchecked, wraps } = kernel.options;
  return dropCuts(
    unchecked || wraps ? kernel : { ...kernel, body: new Watcher(kernel).body(kernel.body) },
  );
}

/** Removes the marks of where JavaScript itself cuts a bigint to 64 bits. */
export const dropCuts = <Cut extends Routine>(routine: Cut): Cut => ({
  ...routine,
  body: rewriteExpressions(routine.body, withoutCuts),
});
