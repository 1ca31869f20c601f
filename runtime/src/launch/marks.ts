// Which object of a plain array is where, after a kernel that replaces some. Each place has a word, its mark, which moves
// with its object and is 0 for one that the kernel has made, or minus the mark of one that is spread into that. An object that is stored in a second place is copied there.
import { isWithin, type ArrayParam, type ObjectLayout, type RecordLayout } from '../artifact';
import type { Held } from '../memory/record-store';
import { isObject, MADE, shallowCopy, unpack, type Updating } from '../memory/records';
import { makeView, Storage, type View } from '../memory/storage';
import { reach } from './sharing';

/** The places at one path of one buffer. */
interface Slot {
  pool: Held;
  names: string[];
  /** For each of its objects: 1 more than the number of the slot that has it now, or else 0. Absent if none can leave. */
  homes?: Int32Array;
}

interface Table {
  param: ArrayParam;
  pool: Held;
  view: View;
  /** Objects may leave its places. Otherwise they are only copied. */
  isLive: boolean;
}

/** The path of the object around the one at a path. A record itself has none. */
const outerOf = (path: string): string => (path ? path.slice(0, path.lastIndexOf('.')) : 'none');

const wordsOf = (bytes: Uint8Array): Int32Array =>
  new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

/** The marks of each of a table's slots. */
function columnsOf({ param, view }: Table, bytes: Uint8Array): Int32Array[] {
  const [words, stride] = [wordsOf(bytes), (param.type as RecordLayout).size / 4];
  if (stride === 1) return [words.subarray(0, view.length)];
  return param.marks!.slots.map((_, column) => {
    const marks = new Int32Array(view.length);
    for (let i = 0; i < marks.length; i++) marks[i] = words[i * stride + column];
    return marks;
  });
}

async function download({ view }: Table): Promise<Uint8Array> {
  const bytes = new Uint8Array(view.end);
  await view.storage.settle(view);
  await view.storage.read(0, bytes);
  return bytes;
}

/** The marks of one launch. */
export class Marks {
  private readonly tables: Table[] = [];
  private readonly slots: Slot[] = [];
  private readonly records = new Map<Held, unknown[]>();
  private readonly count: number;

  constructor(params: ArrayParam[]) {
    const numbers = params.flatMap(({ marks }) => marks?.slots.map(([, number]) => number) ?? []);
    this.count = Math.max(...numbers) + 1;
  }

  /** The caller releases its storage. A Vector gives no `pool`: it has its own objects, so no one can tell which is where. */
  add(param: ArrayParam, length: number, pool?: Held, replaced: string[] = []): View {
    const [layout, { slots, saves }] = [param.type as RecordLayout, param.marks!];
    const size = layout.size * Math.max(length, 1);
    const bytes = pool && !saves ? new Uint8Array(size) : undefined;
    const [words, { count }] = [bytes && wordsOf(bytes), this];
    for (const [column, [, number]] of words ? slots.entries() : [])
      for (let i = 0; i < length; i++) words![i * slots.length + column] = i * count + number + 1;
    const view = makeView(new Storage(size, bytes), layout, 0, length);
    const isLive = slots.some(([path]) => replaced.some((outer) => isWithin(path, outer)));
    if (pool) this.tables.push({ param, pool, view, isLive });
    return view;
  }

  /** The object that had a mark at the start. Call it before any is changed. */
  private objectOf(mark: number): unknown {
    const slot = this.slots[(mark - 1) % this.count];
    if (!slot) return undefined;
    const { pool, names } = slot;
    if (!this.records.has(pool))
      this.records.set(
        pool,
        pool.rows.length === 1 ? (pool.rows[0] as unknown[]) : pool.rows.flatMap((row) => [...row]),
      );
    return reach(this.records.get(pool)![Math.floor((mark - 1) / this.count)], names);
  }

  /** Gives an object that has left its place to the first that asks. */
  private claim(mark: number, home: number): boolean {
    const { homes } = this.slots[(mark - 1) % this.count] ?? {};
    const index = Math.floor((mark - 1) / this.count);
    return homes?.[index] === 0 && !!(homes[index] = home + 1);
  }

  /** Turns marks into what `Updating` has. Unless `isLive`, they are those of saved objects. */
  private resolve({ param }: Table, columns: Int32Array[], isLive: boolean): Partial<Updating> {
    const { count } = this;
    const [marks, arrived] = [new Map<string, Int32Array>(), [] as object[]];
    const copies = new Set<unknown>();
    param.marks!.slots.forEach(([path, number], column) => {
      const [given, own] = [columns[column], new Int32Array(columns[column].length)];
      const outer = marks.get(outerOf(path));
      const settle = (i: number): void => {
        const mark = given[i];
        const object = mark === 0 ? undefined : this.objectOf(Math.abs(mark));
        if (!isObject(object)) return void (own[i] = MADE);
        const isItself = mark > 0 && (!isLive || this.claim(mark, number));
        const one = isItself ? object : mark < 0 ? { ...object } : shallowCopy(object);
        if (!isItself && hasInner) copies.add(one);
        own[i] = arrived.push(one);
      };
      const hasInner = param.marks!.slots.some(([other]) => outerOf(other) === path);
      // An object that was there before keeps its members, so a new one comes second.
      const later: number[] = [];
      for (let i = 0; i < given.length; i++) {
        // One that stays is found through the one around it, unless that has gone.
        if (isLive && given[i] === i * count + number + 1 && !outer?.[i]) continue;
        if (given[i] === 0) own[i] = MADE;
        else if (outer?.[i] && (outer[i] === MADE || copies.has(arrived[outer[i] - 1])))
          later.push(i);
        else settle(i);
      }
      later.forEach(settle);
      marks.set(path, own);
    });
    return { marks, arrived };
  }

  /** Gives what brings the objects up to date that were changed and then left their slot. */
  private async savedIn(table: Table): Promise<(() => void) | undefined> {
    const { param, pool } = table;
    const [[path, number]] = param.marks!.slots;
    const homes = this.slots[number].homes!;
    if (homes.every((home) => home === number + 1)) return undefined;
    const bytes = await download(table);
    const columns = columnsOf(table, bytes);
    for (let i = 0; i < homes.length; i++)
      if (homes[i] === number + 1) for (const marks of columns) marks[i] = 0;
    const updating = { ...pool, ...this.resolve(table, columns, false), updater: undefined };
    const { size, members } = param.type as RecordLayout;
    const layout = { ...(members.at(-1)![1] as ObjectLayout), size };
    const isSaved = (i: number): boolean => updating.marks!.get(path)![i] !== MADE;
    return () => unpack(layout, bytes, new Array(homes.length), updating, { path, only: isSaved });
  }

  /** Call it once the launch is done. It changes the objects that are in no place any more, and says how to bring the others up to date. */
  async read(): Promise<Map<Held, Partial<Updating>>> {
    const { count, slots } = this;
    const saved = this.tables.filter(({ param, isLive }) => isLive && param.marks!.saves);
    const all = this.tables.filter(({ param }) => !param.marks!.saves);
    for (const { param, pool } of all)
      for (const [path, number] of param.marks!.slots)
        slots[number] = { pool, names: path.split('.').slice(1) };
    const live = all.filter(({ isLive }) => isLive);
    const columns = await Promise.all(live.map(async (one) => columnsOf(one, await download(one))));
    live.forEach(({ param }, table) =>
      param.marks!.slots.forEach(([path, number], column, own) => {
        const marks = columns[table][column];
        const [, around = -1] = own.find(([other]) => other === outerOf(path)) ?? [];
        const outer = slots[around]?.homes;
        const homes = new Int32Array(marks.length);
        for (let i = 0; i < marks.length; i++)
          if (marks[i] === i * count + number + 1 && outer?.[i] !== 0) homes[i] = number + 1;
        slots[number].homes = homes;
      }),
    );
    const updatings = live.map(
      (one, i) => [one.pool, this.resolve(one, columns[i], true)] as const,
    );
    for (const update of await Promise.all(saved.map((one) => this.savedIn(one)))) update?.();
    return new Map(updatings);
  }
}
