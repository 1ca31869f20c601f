// Which values of a run of loops are bigints. JavaScript throws if arithmetic mixes one with a number, so
// whatever meets a bigint is taken for one too. For a value from outside, a guard tests that.
//
//   h = bitXor(keys[i], seed)          the literal makes bigints of h and of the elements of out,
//   out[i] = mul(h, 31n)               and h does so of seed and of the elements of keys
import { Refusal, type Why } from '../diagnostics/refusal';
import { load, read } from '../ir/build';
import { isAny, literal } from '../ir/formulas';
import { functionsByLabel } from '../ir/functions';
import { EACH, elementIn, hostArray, isPath, member, statesBigint } from '../ir/host';
import {
  isBig,
  type Const,
  type Definition,
  type Expr,
  type Label,
  type Span,
  type Stmt,
} from '../ir/nodes';
import type { OpName } from '../ir/ops';
import { inputsOf, partsOf, statementsIn } from '../ir/uses';
import { slotRead, valuesBySlot, type Slot } from '../ir/walk';

export const MIXES: Why = [
  'it has a bigint where a number is needed, or a number where a bigint is',
  'Convert with `BigInt(x)` or `Number(x)`.',
];

/** They give a bigint for bigints. `toNumber` does so only as a part of `x++`. */
const ARITHMETIC: OpName[] = [
  ...(['add', 'sub', 'mul', 'div', 'rem', 'pow', 'neg', 'toNumber'] as const),
  ...(['bitAnd', 'bitOr', 'bitXor', 'bitNot', 'shl', 'sar'] as const),
];

const ORDERS: OpName[] = ['lt', 'le', 'gt', 'ge'];

/** The operands that are bigints if the result is. */
function sourcesOf(expr: Expr): Expr[] {
  if (isAny(expr, 'select')) return expr.args.slice(1);
  return isAny(expr, ...ARITHMETIC) ? expr.args : [];
}

/** What bears the annotation. An array of the host shares that of its variable, which may be swapped with another. */
function holderOf(expr: Expr): Slot | undefined {
  if (expr.kind === 'load' && expr.array.source) {
    const { text } = expr.index as Const;
    return holderOf(text === undefined ? expr.array.source : member(expr.array.source, text));
  }
  return slotRead(expr) ?? (isPath(expr) ? hostArray(expr) : undefined);
}

/** It relies on `inferBigints`. */
export function isBigint(expr: Expr): boolean {
  if (expr.kind === 'const') return expr.big !== undefined;
  if (isBig(expr.type) || isAny(expr, 'bigOf')) return true;
  const annotation = holderOf(expr)?.annotation ?? '';
  return annotation === 'bigint' || isBig(annotation) || sourcesOf(expr).some(isBigint);
}

const contentOf = (slot: Slot): Expr =>
  slot.kind === 'array' ? load(slot, literal(0)) : read(slot);

export const holdsBigints = (slot: Slot): boolean => isBigint(contentOf(slot));

const isUntypedElement = (expr: Expr): boolean => expr.kind === 'load' && !elementIn(expr.array);

/** The path whose type a value has, through the variables that are given one value. */
function typedPathOf(expr: Expr, given: Map<Slot, Expr[]>, seen: Slot[] = []): Expr {
  if (isAny(expr, 'member'))
    return member(typedPathOf(expr.args[0], given, seen), (expr.args[1] as Const).text!);
  if (expr.kind === 'load' && expr.array.source)
    return member(typedPathOf(expr.array.source, given, seen), (expr.index as Const).text ?? EACH);
  if (expr.kind !== 'read' || expr.variable.outer || seen.includes(expr.variable)) return expr;
  const [only, ...others] = given.get(expr.variable) ?? [];
  return only && others.length === 0 ? typedPathOf(only, given, [...seen, expr.variable]) : expr;
}

/** The lists of values in a statement of which all are bigints if one is. */
function groupsIn(stmt: Stmt, functions: Map<Label, Definition>): Expr[][] {
  const groups: Expr[][] = [];
  if ('variable' in stmt && 'value' in stmt && stmt.value)
    groups.push([read(stmt.variable), stmt.value]);
  if (stmt.kind === 'store') groups.push([load(stmt.array, stmt.index), stmt.value]);
  if (stmt.kind === 'allocate') groups.push([contentOf(stmt.array), ...(stmt.values ?? [])]);
  if (stmt.kind === 'invoke') {
    const { params, results } = functions.get(stmt.callee)!;
    stmt.args.forEach((arg, i) => groups.push([read(params[i]), arg]));
    stmt.results.forEach((result, i) => groups.push([read(result), read(results[i])]));
  }
  if (stmt.kind === 'switch')
    groups.push([stmt.subject, ...stmt.cases.flatMap(({ values }) => values)]);
  for (const part of inputsOf(stmt).flatMap((expr) => partsOf(expr))) {
    if (part.kind !== 'op') continue;
    if (isAny(part, 'convert') && isBig(part.type)) groups.push([part, ...part.args]);
    else if (isAny(part, 'eq', 'ne')) groups.push(part.args);
    // These may mix the two, so only the type of an array is guessed from them.
    else if (isAny(part, ...ORDERS, 'looseEq'))
      groups.push(part.args.filter((arg) => isUntypedElement(arg) || isBigint(arg)));
    else groups.push(sourcesOf(part));
  }
  return groups;
}

/** Annotates the variables and arrays that hold bigints. It refuses code that surely mixes them with numbers. */
export function inferBigints(body: Stmt[], around: Span): void {
  const statements = statementsIn(body);
  const functions = functionsByLabel(body);
  let hasGrown = true;

  /** An operation's own operands follow in their group. */
  function require(expr: Expr, at: Span): void {
    if (isBigint(expr) || (expr.kind === 'const' && expr.neutral)) return;
    const holder = holderOf(expr);
    if (holder) {
      holder.annotation = 'bigint';
      hasGrown = true;
    } else if (sourcesOf(expr).length > 0) sourcesOf(expr).forEach((part) => require(part, at));
    else throw new Refusal(MIXES, expr.at ?? at);
  }

  const used = statements.flatMap((stmt) => [
    stmt,
    ...inputsOf(stmt).flatMap((expr) => partsOf(expr)),
  ]);
  for (const array of new Set(used.flatMap((one) => ('array' in one ? [one.array] : []))))
    if (isBig(elementIn(array) ?? '')) require(contentOf(array), around);
  // `x++`, `x < y` and `Number(x)` suit both kinds, so only the source can say which it is.
  const given = valuesBySlot(body);
  for (const part of used)
    if ('op' in part && part.kind === 'op' && isAny(part, ...ARITHMETIC, ...ORDERS, 'numberOf'))
      for (const arg of part.args) if (statesBigint(typedPathOf(arg, given))) require(arg, around);
  while (hasGrown) {
    hasGrown = false;
    for (const stmt of statements)
      for (const group of groupsIn(stmt, functions))
        if (group.some(isBigint)) for (const expr of group) require(expr, stmt.at ?? around);
  }
}
