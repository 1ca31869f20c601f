// Constructors that fold as they build. No operation on constants alone may reach a printer: WGSL
// refuses one that overflows or makes a NaN.
import { digest } from '@superstep/runtime';
import { bigConstant, foldBig } from './bigints';
import {
  isBig,
  isFloat,
  isInteger,
  isWord,
  type ArrayVariable,
  type Axis,
  type Block,
  type BuiltinName,
  type Const,
  type Expr,
  type Fail,
  type For,
  type Label,
  type Op,
  type Schedule,
  type Span,
  type Stmt,
  type Type,
  type Variable,
} from './nodes';
import { isComparison, NEGATED, OPS, type OpInfo, type OpName } from './ops';

function represent(value: number, type: Type): number {
  switch (type) {
    case 'bool':
      return value ? 1 : 0;
    case 'i32':
      return value | 0;
    case 'u32':
      return value >>> 0;
    case 'wide':
      return Number.isFinite(value) ? Math.trunc(value) + 0 : 0;
    default:
      return value;
  }
}

export const constant = (value: number, type: Type): Const =>
  isBig(type)
    ? bigConstant(BigInt(value), type)
    : { kind: 'const', type, value: represent(value, type) };
export const text = (value: string): Const => ({ ...constant(digest(value), 'any'), text: value });
/** What a variable holds while JavaScript's would not exist. It is a zero of any type. */
export const BLANK: Const = { kind: 'const', type: 'any', value: 0, neutral: true };
export const int = (value: number): Const => constant(value, 'i32');
export const bool = (value: boolean): Const => constant(Number(value), 'bool');
export const isConst = (expr: Expr, value: number): boolean =>
  expr.kind === 'const' && expr.value === value;
export const isOp = <Name extends OpName>(expr: Expr, name: Name): expr is Op & { op: Name } =>
  expr.kind === 'op' && expr.op === name;
export const isRead = (expr: Expr, source: Variable): boolean =>
  expr.kind === 'read' && expr.variable === source;

export const variable = (name: string, type: Type): Variable => ({ kind: 'variable', name, type });
export const read = (source: Variable, at?: Span): Expr => ({
  kind: 'read',
  type: source.type,
  variable: source,
  at,
});
export const builtin = (name: BuiltinName, axis: Axis, at?: Span): Expr => ({
  kind: 'builtin',
  type: 'i32',
  name,
  axis,
  at,
});
export const lengthOf = (array: ArrayVariable): Expr =>
  array.length ?? { kind: 'length', type: 'i32', array };
export const load = (array: ArrayVariable, index: Expr, guarded = false, at?: Span): Expr => ({
  kind: 'load',
  type: array.element,
  array,
  index,
  guarded,
  at,
});

export const declare = (target: Variable, value?: Expr, at?: Span): Stmt => ({
  kind: 'declare',
  variable: target,
  value,
  at,
});
export const assign = (target: Variable, value: Expr, at?: Span): Stmt => ({
  kind: 'assign',
  variable: target,
  value,
  at,
});
export const store = (array: ArrayVariable, index: Expr, value: Expr): Stmt => ({
  kind: 'store',
  array,
  index,
  value,
  guarded: false,
});
export const when = (test: Expr, then: Stmt[], otherwise: Stmt[] = [], at?: Span): Stmt => ({
  kind: 'if',
  test,
  then,
  otherwise,
  at,
});
export const block = (label: Label, body: Stmt[], at?: Span): Block => ({
  kind: 'block',
  label,
  body,
  at,
});
export const fail = (at: Span | undefined, args: Expr[], reason?: Fail['reason']): Fail => ({
  kind: 'fail',
  args,
  reason,
  at,
});
export const jump = (label: Label, at?: Span): Stmt => ({ kind: 'jump', label, at });

/** `for (counter = from; counter < to; counter += step) body`, for bounds that cannot overflow. */
export function countedLoop(
  counter: Variable,
  [from, to, step]: [Expr, Expr, Expr],
  body: Stmt[],
  schedule: Schedule = 'serial',
): For[] {
  const label = { name: counter.name };
  return [{ kind: 'for', label, counter, from, test: 'lt', to, step, plain: true, schedule, body }];
}

export const not = (test: Expr): Expr => op('not', [test]);
export const select = (test: Expr, a: Expr, b: Expr): Expr => op('select', [test, a, b], a.type);
export const convert = (value: Expr, type: Type): Expr => op('convert', [value], type, value.at);

/** Integer arithmetic that the caller knows to need no special case. */
export function plain(name: OpName, ...args: Expr[]): Expr {
  return simplify({ kind: 'op', op: name, type: args[0].type, args, plain: true });
}

export function op(name: OpName, args: Expr[], type?: Type, at?: Span): Expr {
  const info: OpInfo = OPS[name];
  return simplify({ kind: 'op', op: name, type: type ?? info.result ?? args[0].type, args, at });
}

export function simplify(expr: Op): Expr {
  return evaluate(expr) ?? applyRules(expr) ?? expr;
}

function evaluate(expr: Op): Expr | undefined {
  const info: OpInfo = OPS[expr.op];
  if (expr.op === 'select' || !expr.args.every((arg) => arg.kind === 'const')) return undefined;
  if (isBig(expr.type) || expr.op === 'bigOf' || expr.args.some((arg) => arg.big !== undefined)) {
    return foldBig(expr, expr.args);
  }
  const strings = expr.args.filter((arg) => arg.text !== undefined).length;
  if (strings > 0 && expr.op === 'toNumber') return expr.args[0];
  // Typing reports any other use of a string.
  const compares = strings === 2 && (expr.op === 'eq' || expr.op === 'ne');
  if (!info.evaluate || (strings > 0 && !compares)) return undefined;
  // `isFinite` and `Number.isFinite` disagree on a boolean.
  if (/^is[A-Z]/.test(expr.op) && expr.args[0].type === 'bool') return undefined;
  const values = expr.args.map((arg) => arg.value);
  if (expr.op === 'eq' || expr.op === 'ne') {
    // `true === 1` is false in JavaScript: typing reports it.
    if (expr.args[0].type !== expr.args[1].type) return undefined;
  }
  const wraps = expr.op === 'mul' && (expr.type === 'i32' || expr.type === 'u32');
  const value = wraps ? Math.imul(values[0], values[1]) : Number(info.evaluate(...values));

  if (expr.type !== 'any') return constant(value, expr.type);
  // Before typing, a constant that the user declared as a float passes that on.
  const declared = (['f64', 'f32'] as const).find((type) => expr.args.some((a) => a.type === type));
  return constant(value, declared && info.domain !== 'word' ? declared : 'any');
}

const sameRead = (a: Expr, b: Expr): boolean => b.kind === 'read' && isRead(a, b.variable);

/** Gives a simpler form of an operation, or false if it does not apply. */
type Rule = (args: Expr[], type: Type) => Expr | false;

/** Only for integers, since -0 + 0 is not -0. */
const neutral =
  (position: 0 | 1, value: number): Rule =>
  (args, type) =>
    isInteger(type) && isConst(args[position], value) && args[1 - position];

/** A word shifts by its count's last five bits. Targets print a constant count as it is. */
const maskedCount =
  (name: OpName): Rule =>
  ([value, count], type) =>
    isWord(type) &&
    count.kind === 'const' &&
    count.value !== (count.value & 31) &&
    op(name, [value, constant(count.value & 31, count.type)], type);

/** Whether converting to `middle` first changes nothing. */
function passesThrough(from: Type, middle: Type, to: Type): boolean {
  if (middle === 'f64') return from !== 'any' && !isBig(from);
  if (!isInteger(from) || !isInteger(middle)) return false;
  return middle === 'wide' || !(isFloat(to) || isBig(to) || to === 'wide');
}

/** An integer that was made a double is the same integer again. */
const unwidened: Rule = ([a]) =>
  isOp(a, 'convert') && a.type === 'f64' && isWord(a.args[0].type) && convert(a.args[0], 'i32');

// prettier-ignore
const RULES: Partial<Record<OpName, Rule[]>> = {
  not: [
    ([a]) => isOp(a, 'not') && a.args[0],
    ([a]) => a.kind === 'op' && isComparison(a.op) && a.args.every(({ type }) => isInteger(type)) && { ...a, op: NEGATED[a.op] },
  ],
  and: [
    ([a, b]) => a.kind === 'const' && (a.value ? b : a),
    ([a, b]) => isConst(b, 1) && a,
  ],
  or: [
    ([a, b]) => a.kind === 'const' && (a.value ? a : b),
    ([a, b]) => isConst(b, 0) && a,
  ],
  select: [
    ([a, b, c]) => a.kind === 'const' && (a.value ? b : c),
    ([a, b, c], type) => type === 'bool' && (isConst(c, 0) || sameRead(a, c)) && op('and', [a, b]),
    ([a, b, c], type) => type === 'bool' && (isConst(b, 1) || sameRead(a, b)) && op('or', [a, c]),
  ],
  convert: [
    ([a], type) => a.type === type && type !== 'any' && a,
    ([a], type) => isOp(a, 'convert') && passesThrough(a.args[0].type, a.type, type) && convert(a.args[0], type),
  ],
  toIndex: [unwidened],
  wrap: [unwidened],
  fit: [
    ([a], type) => isOp(a, 'convert') && a.args[0].type === type && a.args[0],
    ([a], type) => a.kind === 'const' && constant(a.value, type).value === a.value && constant(a.value, type),
  ],
  halfBits: [([a]) => isOp(a, 'halfValue') && a.args[0]],
  within: [([a]) => a.kind === 'const' && a.value < 0 && bool(false)],
  add: [neutral(0, 0), neutral(1, 0)],
  sub: [neutral(1, 0)],
  mul: [neutral(0, 1), neutral(1, 1)],
  divTrunc: [neutral(1, 1)],
  divFloor: [neutral(1, 1)],
  divCeil: [neutral(1, 1)],
  bitOr: [neutral(1, 0)],
  bitXor: [neutral(1, 0)],
  shl: [neutral(1, 0), maskedCount('shl')],
  shr: [neutral(1, 0), maskedCount('shr')],
};

function applyRules({ op: name, args, type }: Op): Expr | undefined {
  for (const rule of RULES[name] ?? []) {
    const simpler = rule(args, type);
    if (simpler) return simpler;
  }
  return undefined;
}
