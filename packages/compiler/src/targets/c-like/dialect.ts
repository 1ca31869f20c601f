import type { Effects } from '../../analysis/effects';
import { expandLoops } from '../../ir/expand';
import type {
  Agree,
  Allocate,
  ArrayVariable,
  Atomic,
  Barrier,
  Call,
  Definition,
  Expr,
  Invoke,
  KernelOptions,
  Multiply,
  Op,
  Packet,
  Routine,
  Store,
  Type,
  WarpOp,
} from '../../ir/nodes';
import { pass, type Pass } from '../../ir/pass';
import { exactness } from '../legalise/strict';
import { eachOf, link, rulesFor, type RuleSet, type RulesOf } from '../rules';
import { atom, call, conditional, infix, prefix, type Code } from './code';
import type { Printer } from './printer';

export type Rule = (args: Code[], expr: Op) => Code;

export type Rules = RulesOf<Rule>;

/** How a dialect spells a kernel's functions. The first result is returned, and the others are outputs. */
export interface Functions {
  /** Absent where a function stands inside the entry point, and so sees its arrays. */
  atTopLevel?: boolean;
  head(printer: Printer, name: string, callee: Definition, effects: Effects): string;
  /** The lines that its body starts with. */
  preamble?(routine: Routine, options?: KernelOptions): string[];
  /** The place that a function assigns an output to. */
  output(position: number): string;
  call(printer: Printer, name: string, stmt: Invoke, effects: Effects): string[];
}

export interface Dialect extends RuleSet<Rule> {
  /** As an intrinsic names it. */
  target: string;
  /** Definitions that are printed if their name is used, each after those that it uses. */
  prelude: Record<string, string>;
  /** Absent where names are to be alike on all GPU targets. */
  isReserved?(name: string): boolean;
  /** How it leaves a construct that is not the innermost loop. */
  jumps: 'goto' | 'label' | 'flag';
  /** It holds a double or a 64-bit integer as two words. */
  emulates?: boolean;
  /** The last passes, which the library's routines go through too. The default only spells out loops. */
  legalise?<Legal extends Routine>(): Pass<Legal>[];
  functions: Functions;
  literal(value: number, type: Type, options?: KernelOptions): Code;
  bigLiteral(value: bigint, type: Type): Code;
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
  opaque: same,
  neg: before('-'),
  'neg.plain': before('-'),
  not: before('!'),
  bitNot: before('~'),
  select: ([test, a, b]) => conditional(test, a, b),
};

/** The passes after which a routine can be printed. */
export const finishing = <Legal extends Routine>(
  dialect: Dialect,
  options?: KernelOptions,
): Pass<Legal>[] => [
  ...(dialect.emulates ? exactness<Legal>(true, options) : []),
  link(rulesFor(dialect, options)),
  ...(dialect.legalise?.<Legal>() ?? [pass<Legal>('expand-loops', expandLoops)]),
];

/** A call where outputs are pointers. `context` is what the callee takes besides. */
export function callWithPointers(
  printer: Printer,
  name: string,
  { args, results }: Invoke,
  context: string[],
): string[] {
  const [first, ...rest] = results.map((result) => printer.name(result));
  const all = [
    ...args.map((arg) => printer.expression(arg)),
    ...[...rest.map((result) => `&${result}`), ...context].map(atom),
  ];
  return [`${first ? `${first} = ` : ''}${call(name, ...all).text};`];
}

export const buffersOf = ({ arrays }: Effects): ArrayVariable[] =>
  [...arrays].filter(({ space }) => space === 'buffer');
