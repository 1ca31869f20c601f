import type {
  Agree,
  Allocate,
  ArrayVariable,
  Atomic,
  Barrier,
  Call,
  Expr,
  KernelOptions,
  Multiply,
  Op,
  Packet,
  Routine,
  Store,
  Type,
  WarpOp,
} from '../../ir/nodes';
import { call, conditional, infix, prefix, type Code } from './code';
import type { Printer } from './printer';
import { eachOf, type RuleSet, type RulesOf } from '../rules';

export type Rule = (args: Code[], expr: Op) => Code;

export type Rules = RulesOf<Rule>;

export interface Dialect extends RuleSet<Rule> {
  /** As an intrinsic names it. */
  target: string;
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
  /** Absent where there are no tensor cores. */
  multiply?(printer: Printer, stmt: Multiply): string;
  /** Goes before an expression whose value is not used. */
  discard?: string;
  unrollHint?: string;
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
export const each: (
  names: readonly string[],
  suffix: string,
  rule: (name: string) => Rule | null,
) => Rules = eachOf;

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
