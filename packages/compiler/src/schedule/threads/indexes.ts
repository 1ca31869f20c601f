// Spells a thread's indexes and tests so that an analysis can look through them.
import { Algebra } from '../../analysis/algebra';
import { declare, isConst, isOp, read, select } from '../../ir/build';
import type { ArrayVariable, Expr, For, Routine, Stmt, Variable } from '../../ir/nodes';
import { renamed } from '../../ir/uses';
import {
  assignedIn,
  contains,
  isLazy,
  mapBodies,
  rewriteExpressions,
  visitStatements,
  someExpression,
  type Slot,
} from '../../ir/walk';
import { tidy } from '../../optimise/tidy';
import { unrollWhere } from '../../optimise/unroll';

/** What a variable holds after statements that only choose its value. */
function valueAfter(body: Stmt[], target: Variable, before?: Expr): Expr | undefined {
  const [stmt] = body;
  if (body.length !== 1) return stmt ? undefined : before;
  if (stmt.kind === 'assign') return stmt.variable === target ? stmt.value : undefined;
  if (stmt.kind !== 'if') return undefined;
  const [yes, no] = [stmt.then, stmt.otherwise].map((arm) => valueAfter(arm, target, before));
  return yes && no && select(stmt.test, yes, no);
}

/**
 * Gives each value of a clamped index, or of a test in several parts, a name.
 *
 *   var x = i                     let x = i
 *   if lt(x, 0) { x = 0 }   =>    let x#2 = select(lt(x, 0), 0, x)
 */
export function choicesAsValues(body: Stmt[]): Stmt[] {
  const declared = new Map<Variable, Expr | undefined>();
  let rest = body;
  const done: Stmt[] = [];
  while (rest.length > 0) {
    const [stmt, ...later] = rest;
    const [target] = stmt.kind === 'if' ? assignedIn([stmt]) : [];
    const isIndexOrTest = declared.has(target) && /^(i32|bool)$/.test(target.type);
    const value = isIndexOrTest && valueAfter([stmt], target, declared.get(target));
    if (stmt.kind === 'declare') declared.set(stmt.variable, stmt.value && read(stmt.variable));
    if (!value) {
      for (const set of assignedIn([stmt])) if (declared.has(set)) declared.set(set, read(set));
      done.push(mapBodies(stmt, choicesAsValues));
      rest = later;
      continue;
    }
    const next = { ...target };
    rest = [declare(next, value), ...renamed(later, target, next)];
  }
  return done;
}

/** `(y + 1) * n - y * n` is `n`, and so the same for all threads. */
export function withoutCancelling(body: Stmt[], params: Slot[]): Stmt[] {
  const algebra = new Algebra(body, params);
  return rewriteExpressions(body, (expr) => {
    if (!isOp(expr, 'sub') || expr.type !== 'i32' || !algebra.isStable(expr)) return expr;
    const simpler = algebra.build(algebra.poly(expr));
    const isFreer = algebra.sourcesOf(simpler).size < algebra.sourcesOf(expr).size;
    return isFreer && !contains(simpler, isLazy) ? simpler : expr;
  });
}

/** The private arrays that are given a constant for each element as they are made, and nothing later. */
function literalsIn(body: Stmt[]): Map<ArrayVariable, Expr[]> {
  const literals = new Map<ArrayVariable, Expr[]>();
  const filling = new Set<Stmt>();
  for (const stmt of body) {
    if (stmt.kind === 'allocate' && stmt.array.space === 'private') literals.set(stmt.array, []);
    if (stmt.kind !== 'store' || stmt.value.kind !== 'const') continue;
    const elements = literals.get(stmt.array);
    const isRead = (expr: Expr): boolean => expr.kind === 'load' && expr.array === stmt.array;
    if (
      !elements ||
      !isConst(stmt.index, elements.length) ||
      someExpression(body.slice(0, body.indexOf(stmt)), isRead)
    )
      continue;
    elements.push(stmt.value);
    filling.add(stmt);
  }
  visitStatements(body, (stmt) => {
    if ('array' in stmt && stmt.kind !== 'allocate' && !filling.has(stmt))
      literals.delete(stmt.array);
  });
  return literals;
}

/** As many as a box of 3 x 3 x 3 has. */
const MOST_OFFSETS = 27;

/** Unrolls a loop over a table of offsets, as in `for (const [dx, dy] of NEIGHBOURS)`, so that each is a constant. */
export function withOffsetsKnown<Thread extends Routine>(thread: Thread): Thread {
  const literals = literalsIn(thread.body);
  const algebra = new Algebra(thread.body, thread.params, [...literals.keys()]);
  const elementsOf = (array: ArrayVariable): Expr[] | undefined =>
    array.values ?? literals.get(array);
  const takesOffsets = ({ body, counter }: For): boolean => {
    const isOffset = (part: Expr): boolean =>
      part.kind === 'load' &&
      !!elementsOf(part.array) &&
      part.type === 'i32' &&
      algebra.dependsOn(part.index, counter);
    return someExpression(
      body,
      (expr) =>
        expr.kind === 'load' && contains(algebra.expand(expr.index) ?? expr.index, isOffset),
    );
  };
  let isUnrolled = false;
  const unrolled = unrollWhere(thread, (loop, count) => {
    const isWanted = count <= MOST_OFFSETS && !loop.unroll && takesOffsets(loop);
    isUnrolled ||= isWanted;
    return isWanted;
  });
  if (!isUnrolled) return thread;
  const body = rewriteExpressions(tidy(unrolled).body, (expr) =>
    expr.kind === 'load' && expr.index.kind === 'const'
      ? (elementsOf(expr.array)?.[expr.index.value] ?? expr)
      : expr,
  );
  return tidy({ ...thread, body });
}
