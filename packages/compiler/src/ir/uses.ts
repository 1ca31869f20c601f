// What statements use and change. In a run of loops, a use of a host's array is one of its path too.
import { not, read } from './build';
import { isAny } from './formulas';
import type { ArrayVariable, Expr, Load, Read, Stmt, Variable } from './nodes';
import {
  contains,
  expressionsOf,
  operands,
  resultsOf,
  rewriteExpressions,
  rewriteStatements,
  visitStatements,
  type Slot,
} from './walk';

/** Each before those inside it. */
export function statementsIn(body: Stmt[]): Stmt[] {
  const all: Stmt[] = [];
  visitStatements(body, (stmt) => all.push(stmt));
  return all;
}

export function inputsOf(stmt: Stmt): Expr[] {
  const arrays = stmt.kind === 'store' ? [stmt.array] : (stmt.kind === 'for' && stmt.watched) || [];
  return [...arrays.flatMap(({ source }) => source ?? []), ...expressionsOf(stmt)];
}

export function partsOf(expr: Expr, parts: Expr[] = []): Expr[] {
  parts.push(expr);
  if (expr.kind === 'load' && expr.array.source) partsOf(expr.array.source, parts);
  for (const operand of operands(expr)) partsOf(operand, parts);
  return parts;
}

export const partsIn = (body: Stmt[]): Expr[] =>
  statementsIn(body)
    .flatMap(inputsOf)
    .flatMap((expr) => partsOf(expr));

/** The host has no code for these. */
const isFloatToBits = (expr: Expr): boolean =>
  expr.kind === 'op' &&
  (expr.op === 'halfPattern' || expr.op === 'singleBits' || expr.op === 'doubleBits');

/** Whether only running it tells its value: it reads memory, or calls a function. */
export const isOpaque = (expr: Expr): boolean =>
  contains(expr, (part) => part.kind === 'load' || part.kind === 'call' || isFloatToBits(part));

/** Its variables and private arrays. */
export const slotsOf = (expr: Expr): Slot[] =>
  partsOf(expr).flatMap((part): Slot | Slot[] => {
    if (part.kind === 'read') return part.variable;
    return part.kind === 'load' && part.array.space === 'private' ? part.array : [];
  });

/** Those of the statements that give a variable a new value. */
export const settersOf = (statements: Stmt[], variable: Variable): Stmt[] =>
  statements.filter((stmt) =>
    stmt.kind === 'assign' ? stmt.variable === variable : resultsOf(stmt).includes(variable),
  );

/** A store keeps the rest of its array, and so uses it. */
export const usesOf = (stmt: Stmt): Slot[] => [
  ...inputsOf(stmt).flatMap(slotsOf),
  ...(stmt.kind === 'store' && !stmt.array.source ? [stmt.array] : []),
];

export function mentions(expr: Expr, slots: ReadonlySet<Slot>): boolean {
  if (expr.kind === 'read') return slots.has(expr.variable);
  if (expr.kind === 'load') {
    const { array } = expr;
    if (array.source ? mentions(array.source, slots) : slots.has(array)) return true;
  }
  return operands(expr).some((operand) => mentions(operand, slots));
}

/** Variables, counters and arrays, but for the host's. */
export function changedIn(body: Stmt[]): Set<Slot> {
  const changed = new Set<Slot>();
  visitStatements(body, (stmt) => {
    if ('variable' in stmt) changed.add(stmt.variable);
    else if (stmt.kind === 'for') changed.add(stmt.counter);
    else if ('array' in stmt && !stmt.array.source) changed.add(stmt.array);
    if ('args' in stmt) for (const result of resultsOf(stmt)) changed.add(result);
  });
  return changed;
}

/** The host's array of each store. */
export const storedIn = (body: Stmt[]): ArrayVariable[] =>
  statementsIn(body).flatMap((stmt) =>
    stmt.kind === 'store' && stmt.array.source ? [stmt.array] : [],
  );

/** The host's array of each load. */
export const loadedIn = (body: Stmt[]): ArrayVariable[] =>
  partsIn(body).flatMap((part) => (part.kind === 'load' && part.array.source ? [part.array] : []));

/** Each load and read in an expression, in order, with what must hold for it to run. */
export function loadsWithConditions(expr: Expr, conditions: Expr[] = []): [Load | Read, Expr[]][] {
  const [test] = operands(expr);
  const inner = operands(expr).flatMap((operand, i) => {
    if (i === 0 || !isAny(expr, 'and', 'or', 'select'))
      return loadsWithConditions(operand, conditions);
    return loadsWithConditions(operand, [
      ...conditions,
      expr.op === 'or' || i === 2 ? not(test) : test,
    ]);
  });
  return expr.kind === 'load' || expr.kind === 'read' ? [...inner, [expr, conditions]] : inner;
}

/** With another variable in each read and assignment of one. */
export const renamed = (body: Stmt[], old: Variable, next: Variable): Stmt[] =>
  rewriteStatements(
    rewriteExpressions(body, (expr) =>
      expr.kind === 'read' && expr.variable === old ? read(next, expr.at) : expr,
    ),
    (stmt) =>
      stmt.kind === 'assign' && stmt.variable === old ? { ...stmt, variable: next } : stmt,
  );
