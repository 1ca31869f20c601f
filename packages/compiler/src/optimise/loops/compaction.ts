// Stores at an index that moves on with each of them are pushes in all but name. They get slots as those do, and the
// host puts what the slots hold into the array, from where the index started. The index becomes a plain count.
//
//   for serial (i = 0; i < n; i += 1) {          slots = compactionFor(out, n, k, 0)
//     if c { out[k] = a[i]; k = add(k, 1) }  =>  for serial (i = 0; i < n; i += 1) {
//   }                                              if c { slots[i] = a[i]; k = add(k, 1) }
//                                                }
import { holdsBigints } from '../../analysis/bigints';
import { orRefusal } from '../../analysis/dependence/parallel';
import { readFirstIn } from '../../analysis/liveness';
import { Refusal } from '../../diagnostics/refusal';
import { fail, isRead, read, when } from '../../ir/build';
import { arithmetic, isAny, literal, numberIn, raw } from '../../ir/formulas';
import { isGathered } from '../../ir/host';
import type { ArrayVariable, Expr, For, Label, Stmt, Variable } from '../../ir/nodes';
import { changedIn, inputsOf, loadedIn, partsOf, statementsIn, storedIn } from '../../ir/uses';
import { escapes, isLoop, mapBodies } from '../../ir/walk';
import { isSlots } from '../../ir/host-slots';
import { withSlots } from './pushes';

/** How far each variable is ahead of the count of the stores so far. Null where no path leads. */
type Leads = ReadonlyMap<Variable, number> | null;

const joined = (a: Leads, b: Leads): Leads =>
  a && b ? new Map([...a].filter(([variable, lead]) => b.get(variable) === lead)) : (a ?? b);

function leadOf(expr: Expr, leads: NonNullable<Leads>): number | undefined {
  if (expr.kind === 'read') return leads.get(expr.variable);
  if (isAny(expr, 'toNumber')) return leadOf(expr.args[0], leads);
  if (!isAny(expr, 'add', 'sub') || expr.args[1].type === 'bool') return undefined;
  const [lead, step] = [leadOf(expr.args[0], leads), numberIn(expr.args[1])];
  if (lead === undefined || !Number.isInteger(step) || Math.abs(step!) > 2 ** 16) return undefined;
  return expr.op === 'add' ? lead + step! : lead - step!;
}

/** If the stores go to consecutive elements: how far the first is from the first value of `index`. */
function offsetOfStores(root: For, array: ArrayVariable, index: Variable): number | undefined {
  const offsets = new Set<number | undefined>();
  const atJumps = new Map<Label, Leads>();

  function after(leads: Leads, stmt: Stmt): Leads {
    if (!leads || stmt.kind === 'fail') return null;
    if (stmt.kind === 'jump') {
      atJumps.set(stmt.label, joined(atJumps.get(stmt.label) ?? null, leads));
      return null;
    }
    if (stmt.kind === 'if')
      return joined(stmt.then.reduce(after, leads), stmt.otherwise.reduce(after, leads));
    if (stmt.kind === 'block')
      return joined(stmt.body.reduce(after, leads), atJumps.get(stmt.label) ?? null);
    if (stmt.kind === 'store' && stmt.array === array) {
      offsets.add(leadOf(stmt.index, leads));
      return new Map([...leads].map(([variable, lead]) => [variable, lead - 1]));
    }
    const [changed, stores] = [changedIn([stmt]), storedIn([stmt]).includes(array)];
    const kept = new Map([...leads].filter(([variable]) => !stores && !changed.has(variable)));
    const lead = stmt.kind === 'assign' ? leadOf(stmt.value, leads) : undefined;
    if (stmt.kind === 'assign' && lead !== undefined) kept.set(stmt.variable, lead);
    if (!isLoop(stmt)) return kept;
    // Each round must leave the index as far ahead as it found it.
    if (leads.has(index)) kept.set(index, leads.get(index)!);
    const end = stmt.body.reduce<Leads>(after, kept);
    if (end && end.get(index) !== kept.get(index)) offsets.add(undefined);
    return kept;
  }

  after(new Map([[index, 0]]), root);
  return offsets.size === 1 ? [...offsets][0] : undefined;
}

/**
 * In `x[k++] = x[i]`, no store is ahead of the reads if `k` starts no later than `i`. It holds for one store in each round,
 * after all reads.
 */
function readsAhead(root: For, array: ArrayVariable): boolean {
  const all = statementsIn(root.body);
  const [store, ...more] = all.filter((stmt) => stmt.kind === 'store' && stmt.array === array);
  const loadsOf = (stmt: Stmt): Expr[] =>
    inputsOf(stmt)
      .flatMap((expr) => partsOf(expr))
      .flatMap((part) => (part.kind === 'load' && part.array === array ? part.index : []));
  return (
    numberIn(root.step) === 1 &&
    more.length === 0 &&
    !root.watched?.includes(array) &&
    !storedIn(all.filter(isLoop)).includes(array) &&
    all.every((stmt, i) =>
      loadsOf(stmt).every((index) => isRead(index, root.counter) && i <= all.indexOf(store)),
    )
  );
}

/** Undefined unless the loop compacts into this array. */
function compacted(root: For, array: ArrayVariable): Stmt[] | undefined {
  const isInPlace = loadedIn([root]).includes(array);
  if (isInPlace && !readsAhead(root, array)) return undefined;
  const carried = readFirstIn(root.body);
  for (const index of changedIn(root.body)) {
    if (index.kind === 'array' || !carried.has(index)) continue;
    const offset = offsetOfStores(root, array, index);
    if (offset === undefined) continue;
    const start = arithmetic('add', raw('asInteger', read(index)), literal(offset));
    const make = (count: Expr): Expr =>
      raw('compactionFor', array.source!, count, start, literal(+isInPlace));
    const name = `${isInPlace ? 'the new ' : ''}${array.name}`;
    const placed = orRefusal(() => withSlots(root, array, name, make));
    if (placed instanceof Refusal) return undefined;
    const isAhead = when(raw('gt', start, root.from), [fail(root.at!, [], 'throw')], [], root.at);
    return isInPlace ? [isAhead, ...placed] : placed;
  }
  return undefined;
}

/** A loop that may end early, or whose work is in the loops inside it, is better left to the host. */
function candidatesIn(root: For): ArrayVariable[] {
  const arrays = [...new Set(storedIn(root.body))];
  const inner = storedIn(statementsIn(root.body).filter(isLoop));
  const isFit = (array: ArrayVariable): boolean =>
    !isGathered(array.source!) && !isSlots(array) && !holdsBigints(array);
  const found = escapes(root.body).size === 0 ? arrays.filter(isFit) : [];
  const fillsOthers = inner.some((array) => !isSlots(array) && !compacted(root, array));
  return fillsOthers && !root.marker ? [] : found;
}

/** Gives the same list if no loop compacts. */
export function numberCompactions(body: Stmt[]): Stmt[] {
  let isChanged = false;
  function inLoop(root: For): Stmt[] {
    const inside = new Set(statementsIn([root]));
    const others = statementsIn(body)
      .filter((stmt) => !inside.has(stmt))
      .map((stmt) => mapBodies(stmt, () => []));
    let done: Stmt[] = [root];
    for (const array of candidatesIn(root)) {
      const placed = compacted(done.at(-1) as For, array);
      if (!placed) continue;
      // Until the run has ended, the array stays as it was. Loops that are refused together are offloaded apart.
      if ([...loadedIn(others), ...storedIn(others)].includes(array))
        throw new Refusal(
          [
            `it fills \`${array.name}\` in order, and uses it outside that loop`,
            'Do that in a statement of its own.',
          ],
          root.at!,
        );
      done = [...done.slice(0, -1), ...placed];
      isChanged = true;
    }
    return done;
  }
  const visit = (list: Stmt[]): Stmt[] =>
    list.flatMap((stmt) =>
      stmt.kind === 'for' ? inLoop(stmt) : isLoop(stmt) ? stmt : mapBodies(stmt, visit),
    );
  const numbered = visit(body);
  return isChanged ? numbered : body;
}
