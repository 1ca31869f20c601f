// Gives a store the layout of a kernel's parameter. A kernel with another layout has the objects packed again.
import type { RecordLayout } from '../artifact';
import { asSuperstepError, SuperstepError } from '../errors';
import { eagerly } from '../steps';
import { separate } from './copies';
import { classOf, type Extent } from './elements';
import { pack, unpackPool, type Packing } from './pack';
import { NO_LAYOUT, type Held, type RecordStore } from './record-store';
import { unpack, type Updating } from './records';
import { makeView, Storage } from './storage';
import { inTurn } from './turns';

const interned = new Map<string, RecordLayout>();
const canonicals = new WeakMap<RecordLayout, RecordLayout>();

/** One object for all layouts that are alike. */
function canonical(layout: RecordLayout): RecordLayout {
  if (!canonicals.has(layout)) {
    const key = JSON.stringify(layout);
    if (!interned.has(key)) interned.set(key, layout);
    canonicals.set(layout, interned.get(key)!);
  }
  return canonicals.get(layout)!;
}

/** The old object keeps its array, and the pool's elements go into the new one. Pools come after the records that hold their rows. */
function rowRenewer(pools: Held[]): Updating['renewRow'] {
  const positions: Map<number, number>[] = [];
  return (number, start, length) => {
    const { rows, type, view } = pools[number + 1];
    if (length === 0) return typeof type === 'string' ? new (classOf(type))(0) : [];
    let end = 0;
    positions[number] ??= new Map(rows.map((row, i) => [(end += row.length) - row.length, i]));
    const position = positions[number].get(start)!;
    return view.storage.changes > 0 ? (rows[position] = rows[position].slice()) : rows[position];
  };
}

/** Brings the arrays up to date, or changes nothing. Call it in a turn on the buffers. It rejects with their poison. */
export async function refresh(
  pools: Held[],
  readMarks?: () => Promise<Map<Held, Partial<Updating>>>,
): Promise<void> {
  for (const { view } of pools) {
    await view.storage.settle(view);
    const cause = view.storage.poison.causeIn(view);
    if (cause) throw cause;
  }
  const changed = pools.filter(({ view }) => view.storage.changes > 0);
  const all = changed.map(
    ({ view, bytes }) => bytes?.subarray(0, view.end) ?? new Uint8Array(view.end),
  );
  await Promise.all(changed.map(({ view }, i) => view.storage.read(0, all[i])));
  const own = await readMarks?.();
  changed.forEach((pool, i) => {
    const renewRow = rowRenewer(pool.all);
    unpackPool({ ...pool, ...own?.get(pool), renewRow }, all[i]);
  });
}

const CODEC = { pack, unpack, separate, refresh };

/** Later calls see this layout. Throws, and changes nothing, if the objects do not fit it. Gives whether it is the first. */
export function bindStore(store: RecordStore, given: RecordLayout, options: Packing): boolean {
  const { prototypes } = store;
  const carried = new Map<number, unknown[]>();
  const packing = { ...options, prototypes, carried };
  const { what, classTag } = packing;
  const layout = canonical(given);
  if (layout === store.layout) return false;
  if (store.storage.shared)
    throw new SuperstepError(
      'invalid-argument',
      `${what} shares its GPUBuffer with the app, so it cannot take this kernel's other layout of records.`,
    );
  if (store.repeats) separate(layout, store.items);
  const packed = pack(layout, store.items, packing);
  const [old, before, pools] = [store.storage, store.layout, store.pools];
  const isCurrent = before === NO_LAYOUT && old.turns.isEmpty && old.poison.isEmpty;
  const all: Held[] = [];
  const made = packed.map(({ type, rows, length, bytes }) => {
    const view = makeView(
      new Storage(bytes.length, isCurrent ? bytes : undefined),
      type,
      0,
      length,
    );
    return {
      type,
      rows,
      view,
      all,
      bytes: options.keepsBytes && isCurrent ? bytes : undefined,
      prototypes,
      carried,
      replaced: [],
      moved: [],
    };
  });
  all.push(...made);
  store.pools = all;
  const { storage } = all[0].view;
  [store.storage, store.layout, store.classTag] = [storage, layout, classTag];
  store.codec = CODEC;
  if (isCurrent) return true;
  old.poison.successor = storage.whole;
  if (pools.length > 1 || packed.length > 1) {
    moveNested(store, old, pools, packing);
    return false;
  }
  void inTurn([old.whole, storage.whole], async () => {
    try {
      await old.settle(old.whole);
      const bytes = new Uint8Array(store.length * before.size);
      await old.read(0, bytes);
      const spoiled = (i: number): boolean =>
        !!old.poison.spoiled.find({ begin: i * before.size, end: (i + 1) * before.size });
      const current = !old.poison.spoiled.isEmpty
        ? store.items.map((item, i) => (spoiled(i) ? undefined : item))
        : store.items;
      if (before !== NO_LAYOUT) unpack(before, bytes, current, pools[0]);
      const kept = current.map((item, i) => (spoiled(i) ? undefined : (store.items[i] = item)));
      await eagerly(storage.write(0, pack(layout, kept, { ...packing, gaps: [true] })[0].bytes));
      const moved = ({ begin, end }: Extent): Extent => ({
        begin: (begin / before.size) * layout.size,
        end: (end / before.size) * layout.size,
      });
      for (const part of old.poison.spoiled.pieces)
        storage.poison.spoiled.set(moved(part), part.value);
      for (const part of old.poison.refused.pieces)
        storage.poison.refused.set(moved(part), part.value);
    } catch (error) {
      storage.poison.spoiled.set({ begin: 0, end: storage.byteLength }, asSuperstepError(error));
    }
  });
  old.release();
  return false;
}

/** No part of a nested array is of use without the rest, so poison anywhere spoils all of it. */
function moveNested(store: RecordStore, old: Storage, before: Held[], packing: Packing): void {
  const { pools, layout, items } = store;
  const storages = [old, ...before.slice(1).map(({ view }) => view.storage)];
  const regions = [...storages, ...pools.map(({ view }) => view.storage)].map(({ whole }) => whole);
  void inTurn(regions, async () => {
    try {
      await refresh(before);
      for (const [i, { bytes, rows }] of pack(layout, items, packing).entries()) {
        pools[i].rows = rows;
        await eagerly(pools[i].view.storage.write(0, bytes));
      }
    } catch (error) {
      for (const {
        view: { storage },
      } of pools)
        storage.poison.spoiled.set({ begin: 0, end: storage.byteLength }, asSuperstepError(error));
    }
  });
  for (const storage of storages) storage.release();
}
