// Where the objects come from that a kernel stores in its arguments. A device holds no class where the type names
// none, so the launch needs this to know which class each comes back with.
//
//   out[0] = c ? all[0] : { x: 1 };        `out` both moves and makes objects
import type { Reporter } from '../../diagnostics/reporter';
import type { Stmt } from '../../ir/nodes';
import type { Boundary, Input } from '../../ir/boundary';
import type { Holder, ObjectEvent } from '../../ir/objects';
import { visitStatements } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { checkCompared } from './identity';

type Spread = ObjectEvent & { event: 'spread' };

/** An object from outside may have members that its type lacks. A store would have to copy those, and in a spread they would override. */
function noteUnknownMembers(
  boundary: Boundary,
  records: NonNullable<Input['record']>[],
  sources: Map<Holder, Holder[]>,
  spreads: Spread[],
): void {
  /** All that the objects of some holders may be made of, and whether a mark always tells that. */
  function madeOf(holders: Holder[]): Map<Holder, boolean> {
    const found = new Map<Holder, boolean>();
    const waiting = holders.map((holder): [Holder, boolean] => [holder, true]);
    for (const [holder, isMarked] of waiting) {
      if (found.get(holder) === false || found.get(holder) === isMarked) continue;
      found.set(holder, isMarked);
      for (const from of sources.get(holder) ?? []) waiting.push([from, isMarked]);
      for (const one of into.get(holder) ?? []) waiting.push([one.from, isMarked && one.isMarked]);
    }
    return found;
  }
  /** With `forbids` it is spread, and with `isMarked` it may reach an argument. */
  function note(holder: Holder, forbids?: string[], isMarked?: boolean): void {
    if (holder.access && holder.names) {
      const known = getOrInsert((boundary.spread ??= new Map()), holder, () => ({
        forbids: new Set(),
      }));
      known.isPassed ||= isMarked !== undefined;
      known.isSpread ||= !!forbids;
      for (const name of forbids ?? []) if (!holder.names.includes(name)) known.forbids.add(name);
    }
    for (const record of records) {
      const path = record.holders?.get(holder);
      if (path === undefined) continue;
      if (isMarked !== undefined) (record.passes ??= new Map()).set(path, isMarked);
      if (forbids) (record.spreads ??= new Set()).add(path);
      for (const name of forbids ?? [])
        (record.forbids ??= new Map()).set(`${path}.${name}`, [path, name]);
    }
  }
  const into = new Map<Holder, Spread[]>();
  for (const spread of spreads) getOrInsert(into, spread.to, () => []).push(spread);
  const stored = records.flatMap(({ targets }) =>
    [...targets.keys()].flatMap((one) => sources.get(one) ?? []),
  );
  for (const [holder, isMarked] of madeOf(stored)) note(holder, undefined, isMarked);
  for (const { from, overrides } of spreads)
    for (const holder of madeOf([from]).keys()) note(holder, overrides);
}

export function noteOrigins(body: Stmt[], boundary: Boundary, reporter: Reporter): void {
  const records = [...boundary.inputs.values()].flatMap(({ record }) => record ?? []);
  const sources = new Map<Holder, Holder[]>();
  const spreads: Spread[] = [];
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'object' && stmt.event === 'spread') spreads.push(stmt);
    if (stmt.kind === 'object' && stmt.event === 'copy')
      for (const [from, to] of stmt.pairs) getOrInsert(sources, to, () => []).push(from);
  });
  checkCompared(boundary, sources, reporter);
  noteUnknownMembers(boundary, records, sources, spreads);
  for (const record of records)
    for (const [target, { path, hasClass, isTuple }] of record.targets) {
      if (isTuple) continue;
      const { moves, makes } = record;
      const origins = new Set(sources.get(target));
      for (const origin of origins) {
        const { name, many, outlives, access, isNothing } = origin;
        for (const earlier of sources.get(origin) ?? []) origins.add(earlier);
        if (access)
          (boundary.stored ??= new Map()).set(`${hasClass} ${access}`, { name, access, hasClass });
        if (hasClass || isNothing) continue;
        // A parameter of a function that stays a call may be of either kind.
        if (outlives && !access) moves.add(path);
        if (!(many && outlives) && !sources.has(origin)) makes.add(path);
      }
    }
}
