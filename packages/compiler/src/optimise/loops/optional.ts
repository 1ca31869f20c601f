// The host works out all that a kernel takes, and tests it, whichever branches run. So what the loops use only under
// a condition that they do not change gets a harmless stand-in while that is false.
//
//   for serial (i …) {                           weights = select(mask, mask, an empty array)
//     if mask { a[i] *= mask[i] }         =>     for serial (i …) { if mask { a[i] *= weights[i] } }
//   }
import { holdsBigints, isBigint } from '../../analysis/bigints';
import { assign, read } from '../../ir/build';
import { isAny, literal, raw } from '../../ir/formulas';
import { distinct, hostArray, isGathered, isPath, keyOf, standInFor } from '../../ir/host';
import type { ArrayVariable, Expr, Op, Stmt, Variable } from '../../ir/nodes';
import { changedIn, isOpaque, mentions, partsIn } from '../../ir/uses';
import { mapBodies, mapExpressions } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { printExpression } from '../../output/expressions';

/** A value's path, or an array. */
type Input = Expr | ArrayVariable;
/** Gives the variable that takes the place of an input, which is used only if all of `conditions` hold. */
type Visitor = (input: Input, conditions: Expr[]) => Variable | undefined;

const keyFor = (input: Input): string | ArrayVariable =>
  input.kind === 'array' ? input : keyOf(input);

function mapInputs(body: Stmt[], visit: Visitor): Stmt[] {
  const changed = changedIn(body);
  const isFixed = (expr: Expr): boolean => !isOpaque(expr) && !mentions(expr, changed);
  const knownIf = (test: Expr, holds: boolean): Expr[] => {
    if (isFixed(test)) return [holds ? test : raw('not', test)];
    if (isAny(test, 'not')) return knownIf(test.args[0], !holds);
    return isAny(test, holds ? 'and' : 'or')
      ? test.args.flatMap((part) => knownIf(part, holds))
      : [];
  };
  /** What is gathered from a stand-in is empty. */
  const gathered = (path: Expr, conditions: Expr[]): Expr => {
    const [owner, step] = (path as Op).args;
    return raw(
      'member',
      isGathered(owner) ? gathered(owner, conditions) : expression(owner, conditions),
      step,
    );
  };
  const array = (given: ArrayVariable, conditions: Expr[]): ArrayVariable => {
    if (given.source && isGathered(given.source))
      return hostArray(gathered(given.source, conditions));
    const isPlain = given.source && isFixed(given.source) && !holdsBigints(given);
    const variable = isPlain && visit(given, conditions);
    return variable ? hostArray(read(variable)) : given;
  };
  function expression(expr: Expr, conditions: Expr[]): Expr {
    if (expr.kind === 'load')
      return {
        ...expr,
        array: array(expr.array, conditions),
        index: expression(expr.index, conditions),
      };
    if (isGathered(expr)) return gathered(expr, conditions);
    if (isPath(expr)) {
      const variable = isFixed(expr) && !isBigint(expr) && visit(expr, conditions);
      return variable ? read(variable) : expr;
    }
    if (expr.kind !== 'op') return expr;
    // The host skips what a fixed expression skips.
    const skips = isAny(expr, 'and', 'or', 'select') && !isFixed(expr);
    if (!skips && isAny(expr, 'and', 'or', 'select')) return expr;
    const args = expr.args.map((arg, i) =>
      expression(
        arg,
        skips && i > 0
          ? [...conditions, ...knownIf(expr.args[0], i === 1 && expr.op !== 'or')]
          : conditions,
      ),
    );
    return { ...expr, args };
  }
  const list = (statements: Stmt[], conditions: Expr[]): Stmt[] =>
    statements.map((given) => {
      const stmt = mapExpressions(given, (expr) => expression(expr, conditions));
      if (stmt.kind === 'store') return { ...stmt, array: array(stmt.array, conditions) };
      if (stmt.kind === 'for') for (const watched of stmt.watched ?? []) visit(watched, []);
      if (stmt.kind !== 'if' || given.kind !== 'if')
        return mapBodies(stmt, (inner) => list(inner, conditions));
      return {
        ...stmt,
        then: list(stmt.then, [...conditions, ...knownIf(given.test, true)]),
        otherwise: list(stmt.otherwise, [...conditions, ...knownIf(given.test, false)]),
      };
    });
  return list(body, []);
}

export function withOptionalInputs(body: Stmt[]): Stmt[] {
  // A function's own uses are not seen here.
  if (partsIn(body).some(({ kind }) => kind === 'call')) return body;
  const uses = new Map<unknown, { input: Input; cases: Expr[][] }>();
  mapInputs(body, (input, conditions) => {
    getOrInsert(uses, keyFor(input), () => ({ input, cases: [] })).cases.push(conditions);
    return undefined;
  });
  const standIns = new Map<unknown, Variable>();
  const before: Stmt[] = [];
  for (const [key, { input, cases }] of uses) {
    if (cases.some((conditions) => conditions.length === 0)) continue;
    const isUsed = distinct(cases.map((all) => all.reduce((a, b) => raw('and', a, b)))).reduce(
      (a, b) => raw('or', a, b),
    );
    const [value, spare] =
      input.kind === 'array'
        ? [input.source!, raw('scratchFor', literal(0), literal(0))]
        : [input, literal(1)];
    const variable = standInFor(value, printExpression(value));
    standIns.set(key, variable);
    before.push(assign(variable, raw('select', isUsed, value, spare), body[0].at));
  }
  return before.length === 0
    ? body
    : [...before, ...mapInputs(body, (input) => standIns.get(keyFor(input)))];
}
