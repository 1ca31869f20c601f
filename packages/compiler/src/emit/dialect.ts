import type {
  Agree,
  Allocate,
  ArrayVariable,
  Atomic,
  Barrier,
  Call,
  Expr,
  KernelOptions,
  Op,
  Packet,
  Routine,
  Store,
  Type,
  WarpOp,
} from '../ir/nodes';
import { isBig, isFloat, isInteger } from '../ir/nodes';
import { call, conditional, infix, prefix, type Code } from './code';
import type { Printer } from './printer';

export type Rule = (args: Code[], expr: Op) => Code;

/**
 * How a target spells each operation. The keys tried for `rem` on `i32` are `rem.plain` (if it is),
 * `rem.i32`, `rem.int` and `rem`; a conversion's are like `convert.i32.float`. With no rule, or
 * null, the support library stands in.
 */
export type Rules = Record<string, Rule | null>;

export interface Dialect {
  /** As an intrinsic names it. */
  target: string;
  rules: Rules;
  /** What a marker option changes. */
  optionRules?: Partial<Record<keyof KernelOptions, Rules>>;
  /** Definitions that are printed if their name is used, each after those that it uses. */
  prelude: Record<string, string>;
  /** Absent where names are to be alike on all GPU targets. */
  isReserved?(name: string): boolean;
  /** How it leaves a construct that is not the innermost loop. */
  jumps: 'goto' | 'label' | 'flag';
  /** Rewrites what the target cannot say. It runs last. */
  legalise?<Legal extends Routine>(routine: Legal): Legal;
  literal(value: number, type: Type, options?: KernelOptions): Code;
  /** Absent where there are no 64-bit integers. */
  bigLiteral?(value: bigint, type: Type): Code;
  /** The definition of a constant table, outside any function. */
  table(name: string, array: ArrayVariable, values: string[]): string;
  /** A declaration, without its semicolon. */
  variable(name: string, type: Type, value: string | undefined, mutable: boolean): string;
  /** The first line of a library routine. */
  routine(name: string, params: [name: string, type: Type][], result: Type): string;
  /** Absent where an element is `name[index]`. */
  element?(printer: Printer, array: ArrayVariable, index: Expr, loads: boolean): Code | undefined;
  /** Absent where a call is printed as one. */
  call?(expr: Call, args: Code[]): Code | undefined;
  /** Absent where a store is an assignment to the element. */
  store?(printer: Printer, stmt: Store): string | undefined;
  statement(
    printer: Printer,
    stmt: Allocate | Barrier | Agree | Packet | Atomic | WarpOp,
  ): string[];
  /** Goes before an expression whose value is not used. */
  discard?: string;
  unrollHint?: string;
}

const familyOf = (type: Type): string[] => [
  type,
  ...(isFloat(type)
    ? ['float']
    : isBig(type)
      ? ['big']
      : isInteger(type) && type !== 'wide'
        ? ['int']
        : []),
];

export function findRule(rules: Rules, { op, args, type, plain }: Op): Rule | undefined {
  const operand = op === 'select' || args.length === 0 ? type : args[0].type;
  const keys = familyOf(operand).flatMap((from) =>
    op === 'convert' ? familyOf(type).map((to) => `${op}.${from}.${to}`) : [`${op}.${from}`],
  );
  if (plain && operand !== 'wide') keys.unshift(`${op}.plain`);
  // A wide value is two words on most targets, so no general rule fits it.
  if (operand !== 'wide' || op === 'select') keys.push(op);
  const key = keys.find((candidate) => Object.hasOwn(rules, candidate));
  return (key && rules[key]) || undefined;
}

export const fn =
  (name: string): Rule =>
  (args) =>
    call(name, ...args);
export const operator =
  (symbol: string): Rule =>
  ([a, b]) =>
    infix(a, symbol, b);
export const before =
  (symbol: string): Rule =>
  ([a]) =>
    prefix(symbol, a);
export const same: Rule = ([a]) => a;

/** One rule for each name, with its key given a suffix such as `.float`. */
export function each(
  names: readonly string[],
  suffix: string,
  rule: (name: string) => Rule | null,
): Rules {
  return Object.fromEntries(names.map((name) => [name + suffix, rule(name)]));
}

const SYMBOLS: Record<string, string> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  divTrunc: '/',
  rem: '%',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
  eq: '==',
  ne: '!=',
  and: '&&',
  or: '||',
  bitAnd: '&',
  bitOr: '|',
  bitXor: '^',
};
export const symbolic = (name: string): Rule => operator(SYMBOLS[name]);

/** What all four languages spell alike. */
export const COMMON_RULES: Rules = {
  ...each(['add', 'sub', 'mul', 'div', 'and', 'or', 'bitAnd', 'bitOr', 'bitXor'], '', symbolic),
  ...each(['lt', 'le', 'gt', 'ge', 'eq', 'ne'], '', symbolic),
  ...each(['add', 'sub', 'mul', 'divTrunc', 'rem'], '.plain', symbolic),
  neg: before('-'),
  'neg.plain': before('-'),
  not: before('!'),
  bitNot: before('~'),
  select: ([test, a, b]) => conditional(test, a, b),
};
