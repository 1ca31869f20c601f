// An object from outside may have members that its type lacks. A store would have to copy those, and in a spread they
// would override. This notes the objects that the launch must look at for that: see runtime/src/launch/members.ts.
import type { Boundary, Input } from '../../ir/boundary';
import type { Holder, ObjectEvent } from '../../ir/objects';
import { getOrInsert } from '../../maps';

export type Spread = ObjectEvent & { event: 'spread' };

/** `sources` has what is copied into each holder. */
export function noteUnknownMembers(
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
