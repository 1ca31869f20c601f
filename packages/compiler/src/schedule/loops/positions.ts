// A loop that keeps where a maximum or a minimum is. One kernel finds the value, another the first iteration that has
// it, and the host runs that iteration.
//
//   for (i = 0; i < n; i++)                  for grid (i …) if (a[i] > best) peak = max(peak, a[i])
//     if (a[i] > best) {              =>     for grid (i …) if (a[i] > best && a[i] === peak) first = min(first, i)
//       best = a[i]; at = i                  if (first < n) { i = first; if (a[i] > best) { best = a[i]; at = i } }
//     }
import { isBigint } from '../../analysis/bigints';
import { readFirstIn, type Live } from '../../analysis/liveness';
import { assign, fail, read, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { counterAfter, isAny, literal, local, raw } from '../../ir/formulas';
import { replaced } from '../../ir/host';
import type { Expr, For, If, Stmt, Variable } from '../../ir/nodes';
import { changedIn, loadedIn, mentions, statementsIn, storedIn, usesOf } from '../../ir/uses';
import { bodiesOf, escapes, mapBodies, type Slot } from '../../ir/walk';
import { numbered, suitsHost, unlisted, type Restatement } from './restatement';

/** An `if` that notes a new extreme. */
interface Extreme {
  branch: If;
  value: Expr;
  fold: 'min' | 'max';
  /** Of equal values, the last wins. */
  takesTies: boolean;
  /** What it assigns that outlives the iteration. */
  notes: Set<Slot>;
  peak: Variable;
}

const conjunctsOf = (test: Expr): Expr[] =>
  isAny(test, 'and') ? test.args.flatMap(conjunctsOf) : [test];

/** The side of its test that holds the extreme so far must equal the other side afterwards, as `best` or `a[at]` does. */
function extremeIn(branch: Stmt, lasting: Set<Slot>): Extreme | undefined {
  if (branch.kind !== 'if' || branch.otherwise.length > 0) return undefined;
  const after = new Map<Slot, Expr>();
  for (const stmt of branch.then) {
    if (stmt.kind !== 'assign') return undefined;
    after.set(
      stmt.variable,
      replaced(stmt.value, (variable) => after.get(variable)),
    );
  }
  const notes = new Set([...after.keys()].filter((slot) => lasting.has(slot)));
  const [test, ...more] = conjunctsOf(branch.test).filter((part) => mentions(part, notes));
  if (!test || more.length > 0 || !isAny(test, 'lt', 'le', 'gt', 'ge')) return undefined;
  const side = test.args.findIndex((one) => !mentions(one, notes));
  if (side < 0 || [...after.values()].some((one) => mentions(one, notes))) return undefined;
  const [value, held] = [test.args[side], test.args[1 - side]];
  const isPlainReduction = notes.size === 1 && held.kind === 'read';
  if (isPlainReduction || isBigint(value) || mentions(value, new Set(after.keys())))
    return undefined;
  if (
    !sameExpression(
      replaced(held, (variable) => after.get(variable)),
      value,
    )
  )
    return undefined;
  const fold = (test.op[0] === 'g') === (side === 0) ? 'max' : 'min';
  return { branch, value, fold, takesTies: test.op[1] === 'e', notes, peak: local('peak') };
}

const withBranches = (body: Stmt[], arms: Map<Stmt, Stmt[]>): Stmt[] =>
  body.map((stmt) =>
    arms.has(stmt)
      ? { ...(stmt as If), then: arms.get(stmt)! }
      : mapBodies(stmt, (inner) => withBranches(inner, arms)),
  );

/** The branch, with only what leads to it. */
function sliceFor(body: Stmt[], branch: If): Stmt[] {
  const needed = new Set<Slot>();
  const kept = (list: Stmt[]): Stmt[] =>
    list.flatMap((stmt) => {
      if (stmt === branch || stmt.kind === 'jump') return stmt;
      if (bodiesOf(stmt).length === 0)
        return [...changedIn([stmt])].some((slot) => needed.has(slot)) ? stmt : [];
      const rest = mapBodies(stmt, kept);
      return bodiesOf(rest).flat().length > 0 ? rest : [];
    });
  for (;;) {
    const [slice, { size }] = [kept(body), needed];
    for (const slot of statementsIn(slice).flatMap(usesOf)) needed.add(slot);
    if (needed.size === size) return slice;
  }
}

/** Whether the branch alone uses its notes, and running the slice again gives the same values. */
function isRepeatable(
  loop: For,
  { branch, value, notes }: Extreme,
  slice: Stmt[],
  lasting: Set<Slot>,
): boolean {
  const own = new Set(statementsIn([branch]));
  const written = storedIn(loop.body);
  const others = statementsIn(loop.body).filter((stmt) => !own.has(stmt));
  const [held] = conjunctsOf(branch.test).flatMap((part) =>
    mentions(part, notes) && part.kind === 'op' ? part.args.filter((side) => side !== value) : [],
  );
  const varying = new Set([...changedIn([loop])].filter((slot) => !notes.has(slot)));
  return (
    suitsHost(slice) &&
    !mentions(held, varying) &&
    !loadedIn(slice).some((array) => written.includes(array)) &&
    ![...changedIn(slice)].some((slot) => lasting.has(slot) && !notes.has(slot)) &&
    !others.some((stmt) =>
      [...usesOf(stmt), ...(stmt.kind === 'assign' ? [stmt.variable] : [])].some((slot) =>
        notes.has(slot),
      ),
    )
  );
}

export function withPositions(loop: For, live: Live): Restatement | undefined {
  if (escapes(loop.body).size > 0) return undefined;
  const carried = readFirstIn(loop.body);
  const lasting = new Set(
    [...changedIn(loop.body)].filter((slot) => carried.has(slot) || live.has(slot)),
  );
  const extremes = statementsIn(loop.body).flatMap((stmt) => extremeIn(stmt, lasting) ?? []);
  const slices = extremes.map(({ branch }) => sliceFor(loop.body, branch));
  if (
    extremes.length === 0 ||
    !extremes.every((one, i) => isRepeatable(loop, one, slices[i], lasting))
  )
    return undefined;

  const { at } = loop;
  const identityOf = (fold: Extreme['fold']): Expr =>
    literal(fold === 'min' ? Infinity : -Infinity);
  const folding = extremes.map(({ branch, value, fold, peak }): [Stmt, Stmt[]] => [
    branch,
    [assign(peak, raw(fold, read(peak), value), branch.at)],
  ]);
  const values = { ...loop, body: withBranches(loop.body, new Map(folding)) };
  const parallel: Restatement['parallel'] = new Map([
    [values, new Set([...live, ...extremes.map(({ peak }) => peak)])],
  ]);
  const finding = extremes.flatMap(({ branch, value, fold, takesTies, peak }, i) => {
    const [winner, pick] = [local('winner'), takesTies ? 'max' : 'min'] as const;
    const noting = (round: Expr): Stmt[] => [
      when(
        raw('eq', raw('toNumber', value), read(peak)),
        [assign(winner, raw(pick, read(winner), round), at)],
        [],
        at,
      ),
    ];
    const [probe] = unlisted([
      numbered(loop, (round) => withBranches(slices[i], new Map([[branch, noting(round)]]))),
    ]);
    parallel.set(probe as For, new Set([winner]));
    const replay = [
      assign(loop.counter, counterAfter(loop, read(winner)), at),
      ...unlisted(slices[i]),
    ];
    // In singles, two kernels may round one value differently.
    const missed = when(raw('ne', read(peak), identityOf(fold)), [fail(at, [], 'throw')], [], at);
    return [
      assign(winner, identityOf(pick), at),
      probe,
      when(raw('ne', read(winner), identityOf(pick)), replay, [missed], at),
    ];
  });
  const names = extremes.flatMap(({ notes }) => [...notes].map(({ name }) => name));
  return {
    how: `it keeps the position of an extreme in ${names.join(', ')}: the device finds the iteration, and the host runs that one`,
    body: [
      ...extremes.map(({ peak, fold }) => assign(peak, identityOf(fold), at)),
      values,
      ...finding,
    ],
    parallel,
  };
}
