// Arrays of records as a launch's arguments. A plain array gets a store for as long as launches use
// it, which keeps those in order.
import type { ArrayParam, ObjectLayout, RecordLayout } from '../artifact';
import { SuperstepError } from '../errors';
import { Records } from '../memory/contents';
import { RecordStore } from '../memory/record-store';
import { isObject } from '../memory/records';
import { inTurn, type View } from '../memory/storage';

const lent = new WeakMap<unknown[], { store: RecordStore; launches: number }>();

/** Calls `visit` with the object at a path in each record that has one. */
function eachAt(
  items: readonly unknown[],
  path: string,
  visit: (item: Record<string, unknown>, index: number) => void,
): void {
  const names = path.split('.').slice(1);
  items.forEach((record, index) => {
    const item = names.reduce((outer, name) => (isObject(outer) ? outer[name] : undefined), record);
    if (isObject(item)) visit(item, index);
  });
}

function pathsOf({ members }: ObjectLayout, path = ''): [string, ObjectLayout['members']][] {
  return [
    [path, members],
    ...members.flatMap(([name, member]) =>
      'members' in member ? pathsOf(member, `${path}.${name}`) : [],
    ),
  ];
}

/** A device moves only the members that it knows. */
function checkWhole({ type, replaces = [] }: ArrayParam, items: unknown[], what: string): void {
  for (const [path, members] of pathsOf(type as RecordLayout)) {
    if (!replaces.some((replaced) => `${path}.`.startsWith(`${replaced}.`))) continue;
    const known = new Set(members.map(([name]) => name));
    eachAt(items, path, (item, index) => {
      const extra = Object.keys(item).find((name) => !known.has(name));
      if (extra === undefined) return;
      throw new SuperstepError(
        'invalid-argument',
        `${what} has the member [${index}]${path}.${extra}, which its type lacks. The kernel replaces such objects, and would leave that behind.`,
      );
    });
  }
}

interface Lent {
  param: ArrayParam;
  items: unknown[];
  what: string;
}

/** The arrays of records of one launch. */
export class RecordArguments {
  private readonly plain: Lent[] = [];
  private readonly layouts = new Map<RecordStore, RecordLayout>();

  /** Throws if the records do not fit the parameter. */
  take(param: ArrayParam, value: Records | unknown[], what: string): View {
    if (Array.isArray(value) && !lent.has(value))
      lent.set(value, { store: new RecordStore(value), launches: 0 });
    const records = Array.isArray(value) ? new Records(lent.get(value)!.store) : value;
    const { store } = records;
    if (Array.isArray(value)) {
      lent.get(value)!.launches++;
      this.plain.push({ param, items: value, what });
      if (value.length !== store.length)
        throw new SuperstepError(
          'invalid-argument',
          `${what} has changed its length while a launch is using it.`,
        );
      store.replaced.push(
        ...(param.replaces ?? []).filter((path) => !store.replaced.includes(path)),
      );
    }
    if (param.replaces && !store.moved.has(param)) checkWhole(param, store.items, what);
    store.moved.add(param);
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

  /** In JavaScript, a change to an object shows in every place that holds it. */
  checkDistinct(): void {
    const changed = new Set<object>();
    const arrays = [
      ...new Map(
        this.plain
          .toSorted((a, b) => Number(!!a.param.mutates) - Number(!!b.param.mutates))
          .map((one) => [one.items, one]),
      ).values(),
    ];
    for (const mutated of [true, false]) {
      for (const { param, items, what } of mutated || changed.size > 0 ? arrays : []) {
        for (const [path] of pathsOf(param.type as RecordLayout).filter(
          ([path]) => !!param.mutates?.includes(path) === mutated,
        )) {
          eachAt(items, path, (item, index) => {
            if (!changed.has(item)) return void (mutated && changed.add(item));
            throw new SuperstepError(
              'aliased-arguments',
              `${what} holds an object at [${index}]${path} that is in another place too, and the kernel changes it. Give each place its own copy.`,
            );
          });
        }
      }
    }
  }

  /** Brings the plain arrays up to date once the launch is done. Call it right after the launch. */
  copyBack(launched: Promise<void>): Promise<void> {
    const copies = this.plain
      .filter(({ param }) => param.writes)
      .map(({ items }) => {
        const { store } = lent.get(items)!;
        const view = store.view();
        return inTurn([view.storage], () => launched.then(() => store.download(view, items)));
      });
    return Promise.allSettled([launched, ...copies]).then((outcomes) => {
      this.release();
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    });
  }

  release(): void {
    for (const { items } of this.plain.splice(0)) {
      const loan = lent.get(items)!;
      if (--loan.launches > 0) continue;
      lent.delete(items);
      const { storage } = loan.store;
      void inTurn([storage], async () => storage.release());
    }
  }
}
