// Arrays of records as a launch's arguments. A plain array gets a store for as long as launches use
// it, which keeps those in order.
import type { ArrayParam, Artifact, RecordLayout } from '../artifact';
import { asSuperstepError, SuperstepError } from '../errors';
import { tablesOf } from '../helpers';
import { Records } from '../memory/contents';
import { RecordStore } from '../memory/record-store';
import type { View } from '../memory/storage';
import { inTurn } from '../memory/turns';
import type { Snapshot } from '../tables';
import { changedIn, checkRecord, checkUnshared, checkWhole, type Lent } from './sharing';
import { checkTuples } from './tuples';

const lent = new WeakMap<unknown[], { store: RecordStore; launches: number }>();

/** The objects that launches in flight will change, by the argument that holds them. */
const changing = new Map<Lent, Set<object>>();

/** The tables that each of those sets is known to share nothing with. */
const apart = new WeakMap<Set<object>, Set<Snapshot>>();

function checkTable(table: Snapshot, changed: Set<object>, { name }: Artifact): void {
  if (apart.get(changed)?.has(table)) return;
  const [few, many] = [table.objects, changed].sort((a, b) => a.size - b.size);
  for (const object of few)
    if (many.has(object))
      checkRecord(object, changed, new Set(), `An object in a constant of ${name}`);
  apart.set(changed, (apart.get(changed) ?? new Set()).add(table));
}

/** Refuses a launch that reads, by another way, an object that it or an earlier one changes. */
export function checkObjects(artifact: Artifact, args: unknown[], own?: RecordArguments): void {
  if (artifact.tuples) checkTuples(artifact, args, own?.plain ?? []);
  if (changing.size === 0) return;
  const plain = own?.plain ?? [];
  const arrays = new Set<unknown>(plain.map(({ items }) => items));
  for (const [holder, changed] of changing) {
    // Launches on one array take turns.
    for (const one of plain.filter(({ items }) => items !== holder.items))
      checkUnshared(one, changed, false);
    if (!artifact.inputs && !artifact.assumed) continue;
    args.forEach((arg, i) =>
      checkRecord(
        arg,
        changed,
        arrays,
        `Argument ${i + 1} of ${artifact.name}, or an object in it,`,
      ),
    );
    for (const table of tablesOf(artifact)) checkTable(table, changed, artifact);
  }
}

/** The arrays of records of one launch. */
export class RecordArguments {
  readonly plain: Lent[] = [];
  private readonly layouts = new Map<RecordStore, RecordLayout>();

  /** Throws if the records do not fit the parameter. */
  take(param: ArrayParam, value: Records | unknown[], what: string): View {
    if (Array.isArray(value) && !lent.has(value))
      lent.set(value, { store: new RecordStore(value), launches: 0 });
    const records = Array.isArray(value) ? new Records(lent.get(value)!.store) : value;
    const { store } = records;
    if (Array.isArray(value)) {
      lent.get(value)!.launches++;
      const one = { param, items: value, what };
      this.plain.push(one);
      const changed = changedIn(one);
      if (changed.size > 0) checkUnshared(one, changed, true);
      if (changed.size > 0 && param.writes) changing.set(one, changed);
      if (value.length !== store.length)
        throw new SuperstepError(
          'invalid-argument',
          `${what} has changed its length while a launch is using it.`,
        );
    }
    if (param.replaces && !store.moved.has(param)) {
      checkWhole({ param, items: store.items, what });
      store.moved.add(param);
      store.replaced.push(...param.replaces.filter((path) => !store.replaced.includes(path)));
    }
    const earlier = this.layouts.get(store);
    store.bind(
      param.type as RecordLayout,
      what,
      Array.isArray(value) && !param.reads && !param.mutates,
    );
    if (earlier && earlier !== store.layout)
      throw new SuperstepError(
        'invalid-argument',
        `${what} is also passed as an array of another type.`,
      );
    this.layouts.set(store, store.layout);
    return records.view;
  }

  /** Brings the plain arrays up to date once the launch is done. Call it right after the launch. */
  copyBack(launched: Promise<void>): Promise<void> {
    if (this.plain.length === 0) return launched;
    const copies = this.plain
      .filter(({ param }) => param.writes)
      .map(({ items }) => {
        const { store } = lent.get(items)!;
        const view = store.view();
        return inTurn([view], () => launched.then(() => store.download(view, items)));
      });
    return Promise.allSettled([launched, ...copies]).then((outcomes) => {
      this.release();
      if (outcomes[0].status === 'rejected') throw outcomes[0].reason;
      for (const outcome of outcomes)
        if (outcome.status === 'rejected') throw asSuperstepError(outcome.reason);
    });
  }

  release(): void {
    for (const one of this.plain.splice(0)) {
      const { items } = one;
      changing.delete(one);
      const loan = lent.get(items)!;
      if (--loan.launches > 0) continue;
      lent.delete(items);
      loan.store.storage.release();
    }
  }
}
