// Puts a cheap test before each test of range in a loop, so that the usual round works out no cause.
//
//   let cause = max(select(big, select(isInfinite(sum), 1, 0), 0),       if or(isInfinite(sum), isNaN(y)) {
//                   select(isNaN(y), 2, 0))                         =>     (the same)
//   if ne(cause, 0) { fail }                                             }
//
// Of the conditions that one cause needs, it takes one that the loop does not change, or else the first.
import { isConst, isOp, op, when } from '../../../ir/build';
import { sameExpression } from '../../../ir/compare';
import type { Expr, If, Stmt, Variable } from '../../../ir/nodes';
import { changedIn, mentions } from '../../../ir/uses';
import {
  contains,
  isLazy,
  isLoop,
  mentionedIn,
  rewriteStatements,
  someExpression,
} from '../../../ir/walk';

const MOST_TESTS = 6;

const rejects = (body: Stmt[]): boolean =>
  body.every((stmt) =>
    stmt.kind === 'if'
      ? rejects([...stmt.then, ...stmt.otherwise])
      : stmt.kind === 'fail' && stmt.reason === 'range',
  );

/** Moves into a branch the causes just before it that nothing else reads. A driver would leave them where they are. */
function sunk(body: Stmt[], position: number): Stmt[] {
  const branch = body[position] as If;
  const [kept, inside] = [[] as Stmt[], [...branch.then]];
  const needed = mentionedIn([{ ...branch, then: [] }, ...body.slice(position + 1)]);
  let start = position;
  for (let stmt; (stmt = body[start - 1])?.kind === 'declare'; start--) {
    const moves =
      stmt.variable.type === 'i32' && !needed.has(stmt.variable) && !someExpression([stmt], isLazy);
    (moves ? inside : kept).unshift(stmt);
    if (!moves) for (const slot of mentionedIn([stmt])) needed.add(slot);
  }
  return [
    ...body.slice(0, start),
    ...kept,
    { ...branch, then: inside },
    ...body.slice(position + 1),
  ];
}

function screened(body: Stmt[]): Stmt[] {
  const changing = changedIn(body);
  const causes = new Map<Variable, Expr>();
  /** For each way in which a cause may be other than 0, the conditions that all hold then. */
  const ways = (cause: Expr): Expr[][] => {
    if (isConst(cause, 0)) return [];
    if (cause.kind === 'read' && causes.has(cause.variable))
      return ways(causes.get(cause.variable)!);
    if (isOp(cause, 'max')) return cause.args.flatMap(ways);
    if (!isOp(cause, 'select') || !isConst(cause.args[2], 0)) return [[]];
    return ways(cause.args[1]).map((way) => [cause.args[0], ...way]);
  };
  const wrapped = body.map((stmt) => {
    if (stmt.kind === 'declare' && stmt.value) causes.set(stmt.variable, stmt.value);
    else if (stmt.kind !== 'if' || !rejects([stmt])) causes.clear();
    if (stmt.kind !== 'if' || !rejects([stmt]) || !(isOp(stmt.test, 'ne') || isOp(stmt.test, 'eq')))
      return stmt;
    const [cause, compared] = stmt.test.args;
    if (
      cause.type !== 'i32' ||
      compared.kind !== 'const' ||
      (compared.value === 0) !== (stmt.test.op === 'ne')
    )
      return stmt;
    const chosen = ways(cause).map(
      (way) => way.find((test) => !mentions(test, changing)) ?? way[0],
    );
    const tests = chosen.filter(
      (test, i) => !test || chosen.findIndex((one) => one && sameExpression(one, test)) === i,
    );
    if (
      tests.length === 0 ||
      tests.length > MOST_TESTS ||
      tests.some((test) => !test || contains(test, isLazy))
    )
      return stmt;
    return when(
      tests.reduce((a, b) => op('or', [a, b])),
      [stmt],
    );
  });
  return wrapped.reduceRight(
    (done, stmt, i) => (stmt === body[i] ? done : sunk(done, done.indexOf(stmt))),
    wrapped,
  );
}

export const screenTests = (body: Stmt[]): Stmt[] =>
  rewriteStatements(body, (stmt) => (isLoop(stmt) ? { ...stmt, body: screened(stmt.body) } : stmt));
