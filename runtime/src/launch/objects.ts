// Arrays of records as a launch's arguments. A plain array gets a store for as long as launches use
// it, which keeps those in order.
import type { ArrayParam, Artifact, RecordLayout } from '../artifact';
import { asSuperstepError, SuperstepError } from '../errors';
import { linked, tablesOf } from '../helpers';
import { Compound } from '../memory/compound';
import { Records } from '../memory/contents';
import type { TypedArray } from '../memory/elements';
import { claim, isClaimed } from '../memory/host';
import { bindStore, refresh } from '../memory/layouts';
import { RecordStore, type Held } from '../memory/record-store';
import { isObject, prototypeFor, type Updating } from '../memory/records';
import type { Storage, View } from '../memory/storage';
import { inTurn } from '../memory/turns';
import type { Snapshot } from '../tables';
import type { Operand } from './call';
import type { Changed } from './changed';
import { checkClasses, checkPlain } from './classes';
import { checkCompounds } from './compounds';
import { Marks } from './marks';
import {
  checkAssignable,
  checkDense,
  checkSpreads,
  checkKept,
  checkPlainMembers,
  checkSingles,
  checkWhole,
} from './members';
import {
  aliased,
  changedIn,
  checkRecord,
  checkTypedRows,
  checkUnshared,
  type Lent,
} from './sharing';
import { checkTuples } from './tuples';
import { label, opened } from './versions';

const lent = new WeakMap<unknown[], { store: RecordStore; launches: number }>();

/** The objects that launches in flight will change, by the argument that holds them. */
const changing = new Map<Lent, Changed>();

/** The tables that each of those sets is known to share nothing with. */
const apart = new WeakMap<Changed, Set<Snapshot>>();

function checkTable(table: Snapshot, changed: Changed, { name }: Artifact): void {
  if (apart.get(changed)?.has(table)) return;
  const { objects } = table;
  const [few, many] = objects.size < changed.size ? [objects, changed] : [changed.all, objects];
  for (const object of few)
    if (many.has(object))
      checkRecord(object, changed, new Set(), `An object in a constant of ${name}`);
  apart.set(changed, (apart.get(changed) ?? new Set()).add(table));
}

/** Refuses a launch that reads, by another way, an object that it or an earlier one changes. */
export function checkObjects(
  artifact: Artifact,
  args: unknown[],
  own?: RecordArguments,
  operands: Operand[] = [],
): void {
  if (own && Compound.exists) checkCompounds(artifact, args);
  own?.prepareMoves(artifact, opened(args));
  if (artifact.spread) checkSingles(artifact, opened(args), !!own?.fillsPlain);
  if (own)
    checkTypedRows(
      own.plain.filter(({ param }) => typeof param.type === 'string'),
      operands,
    );
  if (artifact.tuples) checkTuples(artifact, args, own?.plain ?? []);
  if (changing.size === 0) return;
  const plain = own?.plain ?? [];
  for (const [holder, changed] of changing) {
    const arrays = new Set<unknown>(
      plain.flatMap(({ root, param }) => (param.axes === 0 ? root : [root])),
    );
    // Launches on one array take turns.
    const isOther = ({ root, param }: Lent): boolean =>
      root !== holder.root ||
      (plain.includes(holder) && !!(param.pool ?? holder.param.pool) && param !== holder.param);
    for (const one of plain.filter(isOther)) checkUnshared(one, changed, false);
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
  /** Each plain array, and each of its pools. */
  readonly plain: Lent[] = [];
  /** The same, with those of Vectors. */
  private readonly taken: Lent[] = [];
  /** Buffers that only this launch uses. */
  readonly tables: Storage[] = [];
  private readonly loans: unknown[][] = [];
  private readonly claims: ReturnType<typeof claim>[] = [];
  private readonly layouts = new Map<RecordStore, RecordLayout>();
  private readonly stores = new Map<number, RecordStore>();
  private readonly lengths = new Map<number, number>();
  private marks?: Marks;
  /** How to bring the buffers of plain arrays up to date. */
  private readonly updatings = new Map<Held, Partial<Updating>>();
  /** The stores in which this launch replaces objects. */
  private readonly replacing = new Set<RecordStore>();

  /** Throws if the records do not fit the parameter at that position. */
  take(artifact: Artifact, position: number, value: Records | unknown[]): View {
    const what = label(artifact, position);
    const params = [artifact.params[position] as ArrayParam];
    for (const other of artifact.params)
      if (other.array && other.pool?.[0] === position && !other.marks)
        params[other.pool[1] + 1] = other;
    const isPlain = Array.isArray(value);
    const records = isPlain ? new Records(this.borrow(value, what)) : value;
    const { store } = records;
    const earlier = this.layouts.get(store);
    const gaps = params.map(
      (param, i) => isPlain && !param.reads && !param.mutates && (i > 0 || params.length === 1),
    );
    const isNew = bindStore(store, params[0].type as RecordLayout, {
      what,
      gaps,
      keepsBytes: isPlain && params.some(({ writes }) => writes),
      classTag: artifact.classTag,
      copiers: params.map((param) => artifact.copiers?.[artifact.params.indexOf(param)]),
    });
    if (earlier && earlier !== store.layout)
      throw new SuperstepError(
        'invalid-argument',
        `${what} is also passed as an array of another type.`,
      );
    params.forEach((param, i) => {
      const { rows, replaced, moved } = store.pools[i];
      const holdsObjects = typeof param.type !== 'string' && !param.type.holds;
      const needsItems =
        holdsObjects && (isPlain || param.replaces || param.passes || !store.checked.has(param));
      const items = i === 0 ? store.items : needsItems ? (rows as unknown[][]).flat(1) : [];
      const hasMarks = isPlain && !!param.marked;
      const one = { param, items, what, root: store.items, rows, hasMarks };
      const updater = artifact.updaters?.[artifact.params.indexOf(param)];
      this.taken.push(one);
      if (isPlain) this.use(one, isNew);
      if (hasMarks) this.updatings.set(store.pools[i], {});
      const { replaces = [], moves = replaces } = param;
      if (!store.checked.has(param)) {
        checkSpreads(one);
        checkPlainMembers(one, params);
        if (!hasMarks) checkWhole(one, replaces);
        store.checked.add(param);
      }
      if (!param.writes) return;
      if (hasMarks) checkKept(one);
      if (replaces.length > 0) this.replacing.add(store);
      const own = { replaced: replaces, moved: moves, updater, isFresh: true };
      if (isPlain) return void this.updatings.set(store.pools[i], own);
      replaced.push(...replaces.filter((path) => !replaced.includes(path)));
      moved.push(...moves.filter((path) => !moved.includes(path)));
      // It knows only of the objects that its own kernel replaces.
      const suits = replaced.length === replaces.length && !param.marked;
      store.pools[i].updater = suits ? updater : undefined;
    });
    this.lengths.set(position, records.length);
    this.layouts.set(store, store.layout);
    this.stores.set(position, store);
    return records.view;
  }

  /** Whether the kernel stores objects in a plain array. */
  get fillsPlain(): boolean {
    return this.plain.some(({ param, hasMarks }) => hasMarks && param.replaces);
  }

  /** An object that the kernel stores may have the class and the strings of one in any argument. */
  prepareMoves({ params, prototypes, stored, classTag }: Artifact, args: unknown[]): void {
    if (!params.some((param) => param.array && param.replaces)) return;
    checkClasses(this.taken);
    for (const one of this.fillsPlain ? this.taken : []) {
      const { passes } = one.param;
      const { checked } = this.stores.get(one.param.pool?.[0] ?? params.indexOf(one.param))!;
      if (!passes || checked.has(passes)) continue;
      checkWhole(
        one,
        passes.flatMap(([path, isMarked]) => (isMarked && one.hasMarks ? [] : path)),
      );
      checked.add(passes);
    }
    const stores = [...this.stores.values()];
    const known = [...stores.flatMap((store) => [...store.prototypes]), ...(prototypes?.() ?? [])];
    for (const [name, item, hasClass] of stored?.(args, linked, classTag) ?? []) {
      if (!isObject(item)) continue;
      const prototype = Object.getPrototypeOf(item);
      if (hasClass) known.push([classTag!(item), () => prototype]);
      else checkPlain(name, item);
    }
    // Once results come back, it is too late to refuse.
    for (const { param } of this.taken)
      for (const tag of param.constructs ?? []) prototypeFor(tag, { prototypes: new Map(known) });
    const lists = stores.flatMap(({ pools }) => [...pools[0].carried]);
    for (const store of this.replacing) {
      for (const [tag, find] of known) store.prototypes.set(tag, find);
      for (const [number, list] of lists) store.pools[0].carried.set(number, list);
    }
  }

  poolOf(root: number, pool: number): View {
    return this.stores.get(root)!.pools[pool + 1].view;
  }

  marksOf({ params }: Artifact, param: ArrayParam): View {
    const [root, number] = param.pool!;
    const pool = this.stores.get(root)!.pools[number + 1];
    const length = number < 0 ? this.lengths.get(root)! : pool.view.length;
    this.marks ??= new Marks(params as ArrayParam[]);
    const updating = this.updatings.get(pool);
    const view = this.marks.add(param, length, updating && pool, updating?.replaced);
    this.tables.push(view.storage);
    return view;
  }

  private borrow(items: unknown[], what: string): RecordStore {
    if (!lent.has(items)) lent.set(items, { store: new RecordStore(items), launches: 0 });
    const loan = lent.get(items)!;
    loan.launches++;
    this.loans.push(items);
    if (items.length !== loan.store.length)
      throw new SuperstepError(
        'invalid-argument',
        `${what} has changed its length while a launch is using it.`,
      );
    return loan.store;
  }

  /** `isNew` says that its bytes have just been taken from the host. */
  private use(one: Lent, isNew: boolean): void {
    const { param, what } = one;
    this.plain.push(one);
    const changed = changedIn(one);
    checkAssignable(one);
    checkDense(one);
    if (changed.size > 0) checkUnshared(one, changed, true);
    if (changed.size > 0 && param.writes) changing.set(one, changed);
    const typed = typeof param.type === 'string' ? (one.rows as TypedArray[]) : [];
    if (isNew && typed.some(isClaimed)) throw aliased(`${what} holds a typed array that`);
  }

  /** Brings the plain arrays up to date once the launch is done. Call it right after the launch. */
  copyBack(launched: Promise<void>): Promise<void> {
    if (this.loans.length + this.tables.length === 0) return launched;
    const written = this.plain.filter(({ param }) => param.writes);
    for (const { param, rows } of written)
      if (typeof param.type === 'string')
        for (const row of rows) this.claims.push(claim(row as TypedArray));
    // They come back together, since an object may move from one array to another.
    const roots = new Set(written.map(({ root }) => root));
    const pools = [...roots].flatMap((items) => lent.get(items)!.store.pools);
    const copied =
      pools.length > 0 &&
      inTurn(
        pools.map(({ view }) => view),
        () => launched.then(() => refresh(pools, () => this.readMarks())),
      );
    return Promise.allSettled([launched, copied]).then((outcomes) => {
      const failed = outcomes.find((outcome) => outcome.status === 'rejected');
      this.release(failed && asSuperstepError(failed.reason));
      if (failed) throw failed === outcomes[0] ? failed.reason : asSuperstepError(failed.reason);
    });
  }

  private async readMarks(): Promise<Map<Held, Partial<Updating>>> {
    for (const [pool, found] of (await this.marks?.read()) ?? [])
      Object.assign(this.updatings.get(pool)!, found);
    return this.updatings;
  }

  release(failure?: SuperstepError): void {
    for (const one of this.plain.splice(0)) changing.delete(one);
    for (const table of this.tables.splice(0)) table.release();
    for (const release of this.claims.splice(0)) release(failure);
    for (const items of this.loans.splice(0)) {
      const loan = lent.get(items)!;
      if (--loan.launches > 0) continue;
      lent.delete(items);
      loan.store.storage.release();
      loan.store.releasePools();
    }
  }
}
