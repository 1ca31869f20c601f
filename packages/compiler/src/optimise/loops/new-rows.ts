// Has the host make, before a loop, the rows that its iterations make: see frontend/region/new-rows.ts. They are in
// an array of their own until the run has succeeded.
//
//   for serial (i = 0; i < n; i += 1) {             rows = newRows(c, 0, n, m, …)
//     c.[made][i] = m                        =>     for serial (i = 0; i < n; i += 1) {
//     c[][][cellOf(i, j)] = x                         rows[][][cellOf(i, j)] = x
//   }                                               }
import { COUNT_FIX } from '../../analysis/counting';
import { Nest } from '../../analysis/dependence/nest';
import { Poly } from '../../analysis/ranges/polynomial';
import { Refusal } from '../../diagnostics/refusal';
import { assign, bool, read, text } from '../../ir/build';
import { isAny, isDownward, local, numberIn, raw, tripCount } from '../../ir/formulas';
import { EACH, hostArray, keyOf, member } from '../../ir/host';
import { isCells, makingIn, measuredBy, NEW, rowPushes, subscriptsOf } from '../../ir/host-rows';
import type { ArrayVariable, Const, Expr, For, Op, Stmt, Store, Variable } from '../../ir/nodes';
import { partsIn, partsOf, statementsIn } from '../../ir/uses';
import { escapes, isLoop, mapBodies, mapExpressions, rewriteStatements } from '../../ir/walk';
import { printExpression } from '../../output/expressions';

const isMarker = (stmt: Stmt): stmt is Store & { isMarker: true } =>
  stmt.kind === 'store' && !!stmt.array.source && !!makingIn(stmt.array.source);

export const makesRows = (body: Stmt[]): boolean => statementsIn(body).some(isMarker);

/** Whether every round comes to a statement. */
function isSure(stmt: Stmt, body: Stmt[]): boolean {
  const position = body.findIndex((one) => statementsIn([one]).includes(stmt));
  const holder = body[position];
  return (
    escapes(body.slice(0, position)).size === 0 &&
    (holder === stmt || (holder.kind === 'block' && isSure(stmt, holder.body)))
  );
}

function withPaths(loop: For, by: (path: Expr) => Expr | undefined): Stmt[] {
  const array = (given: ArrayVariable): ArrayVariable =>
    given.source ? hostArray(expression(given.source)) : given;
  function expression(expr: Expr): Expr {
    if (expr.kind === 'load')
      return { ...expr, array: array(expr.array), index: expression(expr.index) };
    return by(expr) ?? (expr.kind === 'op' ? { ...expr, args: expr.args.map(expression) } : expr);
  }
  return rewriteStatements([loop], (given) => {
    const stmt = mapExpressions(given, expression);
    if (stmt.kind === 'for') return { ...stmt, watched: stmt.watched?.map(array) };
    return stmt.kind === 'store' ? { ...stmt, array: array(stmt.array) } : stmt;
  });
}

function hoisted(loop: For, marker: Store, whole: Stmt[]): Stmt[] {
  const array = (marker.array.source as Op).args[0];
  const { type, fill, isPushed } = makingIn(marker.array.source!)!;
  const name = printExpression(array);
  const refuse = (
    reason: string,
    fix = `Make the rows of \`${name}\` in a loop of their own, before this one.`,
  ): never => {
    throw new Refusal([`it makes rows for \`${name}\`, ${reason}`, fix], marker.at!);
  };
  const nest = new Nest(loop, []);
  const [range, row] = [nest.ranges.get(loop.counter), nest.polyOf(marker.index)];
  const offset = range && row?.minus(Poly.of(range.unknown));
  const isRegular = offset && nest.countersOf(offset).length === 0 && range.step.constant === 1;
  if (
    !isRegular ||
    !isSure(marker, loop.body) ||
    escapes(loop.body).size > 0 ||
    (isPushed && isDownward(loop)) ||
    !nest.isInvariant(array)
  )
    return refuse('but not one in each iteration of the outermost loop');

  const [own, fresh] = [array, member(array, NEW)].map(keyOf);
  const startsAt = (path: Expr, key: string): boolean =>
    partsOf(path).some((part) => keyOf(part) === key);
  const position = nest.accesses.findIndex(({ node }) => node === marker);
  const uses = nest.accesses.filter(
    ({ node }) => node !== marker && startsAt(node.array.source!, own),
  );
  const isOfItsRow = uses.every(
    ({ node }) => nest.polyOf(subscriptsOf(node.index)[0])?.key === row!.key,
  );
  const isUse = (part: Expr): boolean => isAny(part, 'member') && keyOf(part.args[0]) === own;
  const others = rewriteStatements(whole, (stmt) =>
    stmt.kind === 'for' && stmt.counter === loop.counter ? [] : stmt,
  );
  const isFirstRow = (part: Expr): boolean =>
    isUse(part) && /^\d/.test(((part as Op).args[1] as Const).text!);
  if (
    !isOfItsRow ||
    partsIn([loop]).some(isFirstRow) ||
    partsIn(others).some((part) => keyOf(part) === own) ||
    uses.some(({ node }) => makingIn(node.array.source!))
  )
    return refuse('and also uses its other rows');
  // `m[i]` is the old row before the marker, and the new one after it.
  const inPlace = uses.filter(({ node }) => !startsAt(node.array.source!, fresh));
  const ofOld = inPlace.filter((use) => nest.accesses.indexOf(use) < position);
  if (ofOld.some(({ node }) => node.kind === 'store'))
    return refuse('and changes the rows that those replace', 'Store only in the new row.');
  if (ofOld.length > 0 && isPushed) return refuse('and also uses its other rows');
  if (ofOld.length > 0 && ofOld.length < inPlace.length)
    return refuse(
      `and uses an element of \`${name}\` both before and after it puts a row there`,
      'Fill the new row through a variable and store it last, or fill a new array.',
    );
  const ofNew = uses.filter((use) => !ofOld.includes(use));
  const stores = ofNew.flatMap(({ node }) => (node.kind === 'store' ? node : []));
  if (
    stores.length === 0 ||
    stores.some((store) => !isCells(store.array) || subscriptsOf(store.index).length !== 2)
  )
    return refuse('and stores no numbers in them', 'Fill each row in the loop that makes it.');
  const pushes = stores.filter(({ at }) => rowPushes.has(at!));
  const isMeasured = ofNew.some(({ node }) => !isCells(node.array));
  if (
    (pushes.length > 0 && pushes.length < stores.length) ||
    (numberIn(marker.value) === 0 && isMeasured)
  )
    return refuse(
      'and uses the length of one that grows',
      'Give each row its length, as in `new Array(n)`, and store by index.',
    );

  const copies = new Set([marker.value]);
  for (const one of copies) {
    const values = one.kind === 'read' ? nest.valuesOf(one.variable) : [];
    if (values.length === 1) copies.add(values[0]);
  }
  const given = [...copies].at(-1)!;
  const like =
    given.kind === 'load' && nest.polyOf(given.index)?.key === row!.key && measuredBy(given);
  const length = nest.isInvariant(marker.value) ? marker.value : like;
  if (!length || !nest.isInvariant(length)) return refuse('whose length changes');

  const variable: Variable = { ...local(name), outer: { counts: false, elementAt: () => type } };
  const first = nest.symbols.exprOf(range.low.plus(offset));
  const made = raw(
    'newRows',
    array,
    first,
    tripCount(loop),
    length,
    text(type),
    bool(isPushed),
    text(fill ?? 'void 0'),
  );
  const bare = rewriteStatements([loop], (stmt) =>
    isMarker(stmt) && stmt.array === marker.array ? [] : stmt,
  );
  const moved = withPaths(bare[0] as For, (path) => {
    if (keyOf(path) === fresh) return read(variable);
    const isRows = isUse(path) && ((path as Op).args[1] as Const).text === EACH;
    return isRows && ofOld.length === 0 ? member(read(variable), EACH) : undefined;
  });
  return [assign(variable, made, loop.at), ...moved];
}

export function hoistNewRows(whole: Stmt[]): Stmt[] {
  const list = (body: Stmt[]): Stmt[] =>
    body.flatMap((stmt) => {
      const marker = isLoop(stmt) && statementsIn([stmt]).find(isMarker);
      if (!marker) return isLoop(stmt) ? stmt : mapBodies(stmt, list);
      if (stmt.kind === 'loop') throw new Refusal([stmt.uncounted!, COUNT_FIX], stmt.at!);
      return list(hoisted(stmt as For, marker, whole));
    });
  return list(whole);
}
