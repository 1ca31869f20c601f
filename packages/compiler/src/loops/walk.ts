// Questions about a loop's tree, and ways to rebuild it.
import type { Expr, Label, Stmt, Variable } from './tree';

export function operandsOf(expr: Expr): Expr[] {
  if (expr.kind === 'op') return expr.args;
  if (expr.kind === 'load') return [expr.array, expr.index];
  return expr.kind === 'member' ? [expr.object] : [];
}

export function expressionsOf(stmt: Stmt): Expr[] {
  switch (stmt.kind) {
    case 'assign':
      return [stmt.value];
    case 'store':
      return [stmt.array, stmt.index, stmt.value];
    case 'for':
      return [stmt.start, stmt.bound, stmt.step, ...stmt.watched];
    case 'if':
      return [stmt.test];
    default:
      return [];
  }
}

export const bodiesOf = (stmt: Stmt): Stmt[][] =>
  stmt.kind === 'if' ? [stmt.body, stmt.otherwise] : 'body' in stmt ? [stmt.body] : [];

/** Each before those inside it. */
export const statementsIn = (body: Stmt[]): Stmt[] =>
  body.flatMap((stmt) => [stmt, ...bodiesOf(stmt).flatMap(statementsIn)]);

export const partsOf = (expr: Expr): Expr[] => [expr, ...operandsOf(expr).flatMap(partsOf)];

export const partsIn = (body: Stmt[]): Expr[] =>
  statementsIn(body).flatMap(expressionsOf).flatMap(partsOf);

export const variablesOf = (expr: Expr): Variable[] =>
  partsOf(expr).flatMap((part) => (part.kind === 'variable' ? [part.variable] : []));

export const hasLoad = (expr: Expr): boolean =>
  expr.kind === 'load' || operandsOf(expr).some(hasLoad);

export const mentions = (expr: Expr, variables: { has(variable: Variable): boolean }): boolean =>
  expr.kind === 'variable'
    ? variables.has(expr.variable)
    : operandsOf(expr).some((operand) => mentions(operand, variables));

export const isLoop = (stmt: Stmt): stmt is Stmt & { kind: 'for' | 'repeat' } =>
  stmt.kind === 'for' || stmt.kind === 'repeat';

/** Counters too. */
export const assignedIn = (body: Stmt[]): Set<Variable> =>
  new Set(
    statementsIn(body).flatMap((stmt) =>
      stmt.kind === 'assign' ? [stmt.variable] : stmt.kind === 'for' ? [stmt.counter] : [],
    ),
  );

export const storedIn = (body: Stmt[]): Expr[] =>
  statementsIn(body).flatMap((stmt) => (stmt.kind === 'store' ? [stmt.array] : []));

export const loadedIn = (body: Stmt[]): Expr[] =>
  partsIn(body).flatMap((part) => (part.kind === 'load' ? [part.array] : []));

/** The jumps that leave these statements. */
export function exitsOf(body: Stmt[]): (Stmt & { kind: 'jump' })[] {
  const all = statementsIn(body);
  const own = new Set<Label>(all.flatMap((stmt) => (stmt.kind === 'block' ? [stmt.label] : [])));
  return all.filter(
    (stmt): stmt is Stmt & { kind: 'jump' } => stmt.kind === 'jump' && !own.has(stmt.label),
  );
}

const keys = new WeakMap<Expr, string>();

/** Equal for equal expressions. */
export function keyOf(expr: Expr): string {
  if (expr.kind === 'variable') return `$${expr.variable.id}`;
  if (expr.kind === 'literal')
    return Object.is(expr.value, -0)
      ? '-0'
      : `${typeof expr.value}:${JSON.stringify(String(expr.value))}`;
  if (!keys.has(expr)) {
    const head =
      expr.kind === 'op'
        ? expr.op
        : expr.kind === 'member'
          ? `.${JSON.stringify(expr.name)}`
          : '[]';
    keys.set(expr, `${head}(${operandsOf(expr).map(keyOf).join()})`);
  }
  return keys.get(expr)!;
}

export const isSame = (a: Expr, b: Expr): boolean => keyOf(a) === keyOf(b);

export const distinct = (exprs: Expr[]): Expr[] => [
  ...new Map(exprs.map((expr) => [keyOf(expr), expr])).values(),
];

export function replaced(expr: Expr, values: ReadonlyMap<Variable, Expr>): Expr {
  const inner = (operand: Expr): Expr => replaced(operand, values);
  switch (expr.kind) {
    case 'variable':
      return values.get(expr.variable) ?? expr;
    case 'member':
      return { ...expr, object: inner(expr.object) };
    case 'load':
      return { ...expr, array: inner(expr.array), index: inner(expr.index) };
    case 'op':
      return { ...expr, args: expr.args.map(inner) };
    default:
      return expr;
  }
}

export function withExpressions<One extends Stmt>(stmt: One, change: (expr: Expr) => Expr): One {
  const changed: Record<string, unknown> = { ...(stmt as Stmt) };
  for (const key of ['array', 'index', 'value', 'start', 'bound', 'step', 'test'])
    if (typeof changed[key] === 'object') changed[key] = change(changed[key] as Expr);
  if (stmt.kind === 'for') changed.watched = stmt.watched.map(change);
  return changed as One;
}

export function withBodies<One extends Stmt>(stmt: One, change: (body: Stmt[]) => Stmt[]): One {
  if (stmt.kind === 'if')
    return { ...stmt, body: change(stmt.body), otherwise: change(stmt.otherwise) };
  return 'body' in stmt ? { ...stmt, body: change(stmt.body) } : stmt;
}

export const replacedIn = (body: Stmt[], values: ReadonlyMap<Variable, Expr>): Stmt[] =>
  body.map((stmt) =>
    withBodies(
      withExpressions(stmt, (expr) => replaced(expr, values)),
      (inner) => replacedIn(inner, values),
    ),
  );
