// From JavaScript objects to the bytes of a buffer of records, and of its pools. A pool holds the elements of
// inner arrays one after another, or the objects of a linked structure in the order in which they are met.
import {
  MISSING,
  OWN,
  type Artifact,
  type ElementType,
  type FieldLayout,
  type ObjectLayout,
  type RecordLayout,
} from '../artifact';
import { show, SuperstepError } from '../errors';
import { anArrayOf, bytesOf, elementOf, MAX_LENGTH, sizeOf, type TypedArray } from './elements';
import { readMember } from './privates';
import {
  absenceOf,
  HOLE,
  isField,
  isObject,
  membersOf,
  numberOf,
  unpack,
  viewsOf,
  type Prototypes,
  type Updating,
} from './records';
import { encode, expectedBy } from './scalars';

type Row = unknown[] | TypedArray;

export interface Packed {
  type: ElementType | RecordLayout;
  /** The arrays whose elements it holds. The objects of a linked structure are put into one. */
  rows: Row[];
  length: number;
  bytes: Uint8Array;
}

export interface Packing {
  /** Names the array. */
  what: string;
  /** Whether an element may be missing: in the array itself, and then in each pool. */
  gaps?: boolean[];
  classTag?: Artifact['classTag'];
  /** The results will soon come back, into the same bytes. */
  keepsBytes?: boolean;
  /** It gets the values that stay on the host. */
  carried?: Updating['carried'];
  /** It learns the class of each instance. */
  prototypes?: Prototypes;
  /** For the array itself, and then for each pool. */
  copiers?: Artifact['copiers'];
}

/** What does not fit, and the path to it. */
class Misfit {
  path = '';
  constructor(readonly reason: string) {}

  in(step: string): this {
    this.path = step + this.path;
    return this;
  }
}

const mustBe = (wanted: string, value: unknown): Misfit =>
  new Misfit(`must be ${wanted}, but is ${show(value)}`);

/** The most that a buffer can take. */
const MAX_BYTES = 2 ** 32;

/** How an object is reached from an array. It serves only a message. */
function pathTo(root: unknown, target: unknown): string {
  const paths = new Map([[root, '']]);
  for (const [outer, path] of paths) {
    if (outer === target) return path;
    for (const [name, inner] of Object.entries(outer as object))
      if (isObject(inner) && !paths.has(inner) && (inner === target || !ArrayBuffer.isView(inner)))
        paths.set(inner, `${path.slice(-200)}${Array.isArray(outer) ? `[${name}]` : `.${name}`}`);
  }
  return '';
}

/** How many lists of carried values there have been. */
let lists = 0;

class Packer {
  /** The array itself, and then its pools. */
  readonly pools: Packed[];
  private readonly carried: unknown[] = [];
  private list = 0;
  private readonly linked: Map<object, number>[] = [];
  private memory = new DataView<ArrayBufferLike>(new ArrayBuffer(0));
  private views!: [Float32Array, Float64Array, Int32Array];

  constructor(
    layout: RecordLayout,
    private readonly items: readonly unknown[],
    private readonly packing: Packing,
  ) {
    this.pools = [layout, ...(layout.pools ?? [])].map((type) => ({
      type,
      rows: [],
      length: 0,
      bytes: new Uint8Array(0),
    }));
    this.pools[0].rows.push(items as unknown[]);
    this.pools[0].length = items.length;
  }

  private number(field: FieldLayout, given: unknown, at: number): Misfit | undefined {
    const value = encode(field, given);
    if (value === undefined) return mustBe(expectedBy(field, given), given);
    const { memory } = this;
    const place = at + field.offset;
    if (field.type === 'f64') memory.setFloat64(place, value as number, true);
    else if (field.type === 'f32') memory.setFloat32(place, value as number, true);
    else if (typeof value === 'bigint') memory.setBigInt64(place, value, true);
    else memory.setInt32(place, value, true);
    return undefined;
  }

  /** Keeps room in a pool, and notes where that is. */
  private refer(
    { holds, members, pool: number }: ObjectLayout,
    item: unknown,
    at: number,
  ): Misfit | undefined {
    const pool = this.pools[number! + 1];
    const note = (member: number, value: number): void =>
      this.memory.setInt32(at + (members[member][1] as FieldLayout).offset, value, true);
    if (holds === 'carried') {
      if (!this.list)
        this.packing.carried?.set((this.list = (lists++ % 0x7fffffff) + 1), this.carried);
      note(0, this.list);
      return void note(1, this.carried.push(item) - 1);
    }
    if (holds === 'link') {
      if (!isObject(item)) return mustBe('an object', item);
      const indexes = (this.linked[number!] ??= new Map());
      if (!indexes.has(item)) {
        indexes.set(item, pool.length++);
        ((pool.rows[0] ??= []) as unknown[]).push(item);
      }
      return void note(0, indexes.get(item)!);
    }
    const { type } = pool;
    if (typeof type === 'string' ? elementOf(item) !== type : !Array.isArray(item))
      return mustBe(typeof type === 'string' ? anArrayOf(type) : 'an array', item);
    note(0, pool.length);
    note(1, (item as Row).length);
    pool.rows.push(item as Row);
    pool.length += (item as Row).length;
    return undefined;
  }

  put(layout: ObjectLayout, item: unknown, at: number, hasKey = true): Misfit | undefined {
    const absence = (item === undefined || item === null) && absenceOf(layout);
    if (absence)
      return this.number(
        absence,
        MISSING[item === null ? 'null' : hasKey ? 'undefined' : 'key'],
        at,
      );
    if (layout.holds === 'number')
      return this.number(layout.members[0][1] as FieldLayout, item, at);
    if (layout.holds) return this.refer(layout, item, at);
    if (!isObject(item) || !!layout.tuple !== Array.isArray(item))
      return mustBe(layout.tuple ? 'an array' : 'an object', item);
    const { tag: name, variants } = layout;
    const tag = name === OWN.kind ? this.packing.classTag!(item) : name && item[name];
    if (variants && !variants.some(([value]) => value === tag)) {
      const wanted = expectedBy({
        type: 'i32',
        strings: variants.map(([value]) => value as string),
      });
      return name === OWN.kind ? mustBe(wanted, item) : mustBe(wanted, tag).in(`.${name}`);
    }
    const { prototypes } = this.packing;
    if (name === OWN.kind && prototypes && !prototypes.has(tag)) {
      const prototype = Object.getPrototypeOf(item);
      prototypes.set(tag, () => prototype);
    }
    const members = membersOf(layout, tag);
    for (let i = 0; i < members.length; i++) {
      const [own, member] = members[i];
      if (own === OWN.absence) continue;
      const value = own === name ? tag : readMember(item, own);
      const found = isField(member)
        ? this.number(member, value, at)
        : this.put(member, value, at, value !== undefined || own in item);
      if (found) return found.in(`.${own}`);
    }
    return undefined;
  }

  private fill(
    layout: RecordLayout,
    row: unknown[],
    from: number,
    to: number,
    start: number,
    number: number,
  ): void {
    const { size } = layout;
    const field = numberOf(layout);
    const [hasGaps, copy] = [this.packing.gaps?.[number], this.packing.copiers?.[number]];
    const [singles, doubles, words] = this.views;
    const { classTag } = this.packing;

    for (let i = from; i < to; i++) {
      // The first shows the classes that the rest may have.
      if (
        copy &&
        start + i > 0 &&
        (i = copy(row, i, to, start, singles, doubles, words, classTag)) === to
      )
        break;
      const item = row[i];
      if (hasGaps && item === undefined && !absenceOf(layout)) {
        if (field) this.memory.setInt32((start + i + 1) * size - 4, HOLE, true);
      } else {
        const found = this.put(layout, item, (start + i) * size, item !== undefined || i in row);
        if (found) this.refuse(found, row, i);
      }
    }
  }

  private refuse({ path, reason }: Misfit, row: unknown[], i: number): never {
    const { items, packing } = this;
    const place =
      row === items
        ? `[${i}]`
        : pathTo(items, row)
          ? `${pathTo(items, row)}[${i}]`
          : pathTo(items, row[i]);
    throw new SuperstepError(
      'invalid-argument',
      `${packing.what} does not match its type: ${place}${path} ${reason}.`,
    );
  }

  /** Makes room for all that a pool is known to hold. A linked one may need more later. */
  private reserve(pool: Packed): void {
    // A read out of range falls back on the first element, so there is always one.
    const needed = Math.max(pool.length, 1) * sizeOf(pool.type);
    if (pool.length > MAX_LENGTH || needed > MAX_BYTES)
      throw new SuperstepError(
        'invalid-argument',
        `${this.packing.what} has ${pool.length} elements at one level, which take ${needed} bytes. The most is ${MAX_LENGTH} elements, and 4 GiB.`,
      );
    if (needed > pool.bytes.length) {
      const bytes = new Uint8Array(
        8 * Math.ceil(Math.min(Math.max(needed, 2 * pool.bytes.length), MAX_BYTES) / 8),
      );
      bytes.set(pool.bytes);
      pool.bytes = bytes;
    }
    const { buffer } = pool.bytes;
    if (this.memory.buffer === buffer) return;
    this.memory = new DataView(buffer);
    this.views = viewsOf(buffer);
  }

  run(): Packed[] {
    const { pools } = this;
    // For each: the elements that are done, the row with the next one, and where that row starts.
    const cursors = pools.map(() => ({ done: 0, row: 0, start: 0 }));
    for (
      let number = 0;
      number >= 0;
      number = cursors.findIndex(({ done }, i) => done < pools[i].length)
    ) {
      const [pool, cursor] = [pools[number], cursors[number]];
      const { type, length, rows } = pool;
      this.reserve(pool);
      while (cursor.done < length) {
        const row = rows[cursor.row];
        const to = Math.min(row.length, length - cursor.start);
        if (typeof type === 'string')
          pool.bytes.set(bytesOf(row as TypedArray), cursor.start * sizeOf(type));
        else
          this.fill(type, row as unknown[], cursor.done - cursor.start, to, cursor.start, number);
        cursor.done = cursor.start + to;
        if (cursor.done < length) [cursor.row, cursor.start] = [cursor.row + 1, cursor.done];
      }
    }
    for (const pool of pools) {
      this.reserve(pool);
      pool.bytes = pool.bytes.subarray(0, Math.max(pool.length, 1) * sizeOf(pool.type));
    }
    return pools;
  }

  /** It looks into no inner array. */
  fits(): boolean {
    this.reserve(this.pools[0]);
    return !this.put(this.pools[0].type as RecordLayout, this.items[0], 0);
  }
}

/** Gives the array's own buffer, and then its pools. */
export const pack = (layout: RecordLayout, items: readonly unknown[], packing: Packing): Packed[] =>
  new Packer(layout, items, packing).run();

export const fits = (layout: RecordLayout, item: unknown, classTag: Packing['classTag']): boolean =>
  new Packer(layout, [item], { what: '', classTag }).fits();

/** Brings the arrays of a pool up to date with its bytes. */
export function unpackPool(
  pool: Pick<Packed, 'type' | 'rows'> & Updating,
  bytes: Uint8Array,
): void {
  const { type, rows } = pool;
  let start = 0;
  for (const row of rows) {
    const own = bytes.subarray(start, (start += row.length * sizeOf(type)));
    if (typeof type === 'string') bytesOf(row as TypedArray).set(own);
    else unpack(type, own, row as unknown[], pool);
  }
}

/** An array may hold itself. */
const MOST_AXES = 16;

/** The lengths along the axes of nested arrays, as far as all the rows at each level agree. */
export function shapeOf(items: readonly unknown[], most = Infinity): number[] {
  const shape = [items.length];
  for (
    let level = [items];
    shape.length < Math.min(most, MOST_AXES);
    level = level.flat(1) as unknown[][]
  ) {
    const length = (level[0]?.[0] as Row | undefined)?.length ?? 0;
    const isRow = (row: unknown): boolean =>
      (Array.isArray(row) || !!elementOf(row)) && (row as Row).length === length;
    const isEmpty = shape.includes(0);
    if (
      isEmpty
        ? most === Infinity
        : !level.every((rows) => Array.isArray(rows) && rows.findIndex((row) => !isRow(row)) < 0)
    )
      break;
    shape.push(length);
    if (shape.length === most) break;
  }
  return shape;
}
