// The arrays that a loop's program makes for one run: a copy of a scratch array for each iteration, new rows, and the slots
// of what is pushed. It also tests that nothing else sees an ordinary array change.
import { classOf } from '../memory/elements';
import { Compaction } from './compaction';
import { ABSENT, replacingIn, rowStepsIn, type ArrayType, type FormUse } from './format';
import { decline, shareMemory, typeOfArray, type Numbers } from './guards';
import { Grid } from './grids';
import { HeldMember } from './held';
import type { Mirror } from './mirrors';
import { hullOf, lengthOf } from './stretches';
import { checkOverlaps, type Use } from './overlaps';
import { Records, withLength } from './records';
import { Rows } from './rows';

const scratches = /* @__PURE__ */ new WeakSet<object>();

/** It exists only on the device, and is never copied. */
export const isScratch = (array: object): boolean => scratches.has(array);

export class Temporaries extends Records {
  /** By the array that they are for. */
  protected readonly pushed = new Map<
    unknown[],
    { slots: Float64Array; text: string; use?: FormUse }
  >();
  private readonly grids: { grid: Grid; slots: Float64Array; text: string }[] = [];
  protected readonly compactions: Compaction[] = [];
  protected readonly held: HeldMember[] = [];
  /** A loop on the host asks for the same one in each round. */
  private readonly scratches = new Map<unknown, Map<number, unknown>>();

  /** By the array that they are for. */
  private readonly made = new Map<unknown[], { rows: unknown[]; first: number; text: string }>();

  override member(object: unknown, step: string): unknown {
    const steps = rowStepsIn(step);
    return steps ? new Grid(object, steps) : super.member(object, step);
  }

  newRows(
    text: string,
    array: unknown,
    given: unknown,
    count: number,
    length: unknown,
    type: ArrayType,
    isPushed: boolean,
    fill?: number | boolean,
  ): unknown[] {
    const first = this.whole(given, `the first row of ${text}`);
    if (!Array.isArray(array) || !Object.isExtensible(array))
      decline(`${text} is not an ordinary array that can grow`);
    if (
      isPushed
        ? this.member(array, 'push') !== [].push || array.length !== first
        : first < 0 || first > array.length + count
    )
      decline(`the first new row of ${text} is number ${first}, and its length is ${array.length}`);
    if (this.made.has(array)) decline(`${text} gets rows under two names`);
    const rows = new Array<unknown>(first + count);
    for (let i = first; i < rows.length; i++) {
      const size = length instanceof Rows ? length.lengthOf(i) : length;
      if (!(this.whole(size, `the length of a row of ${text}`) >= 0))
        decline(`a row of ${text} has a negative length`);
      rows[i] = this.newRow(type, size as number, fill);
    }
    this.made.set(array, { rows, first, text });
    return rows;
  }

  protected newRow(type: ArrayType, length: number, fill: unknown): Numbers {
    const row = (type === 'array' ? new Array(length) : new (classOf(type))(length)) as number[];
    return fill === undefined ? row : row.fill(fill as number);
  }

  scratch(like: unknown, length: number, text: string): unknown {
    if (length <= 0) return new Float64Array(0);
    const known = this.scratches.get(like) ?? new Map<number, unknown>();
    if (!known.has(length)) {
      const type = typeOfArray(like, text);
      const made = withLength(new (classOf(type === 'array' ? 'f64' : type))(0), length);
      scratches.add(made);
      this.scratches.set(like, known.set(length, made));
    }
    return known.get(length);
  }

  hold(object: unknown, name: string, coded: boolean, text: string): HeldMember {
    if (this.held.some((one) => one.object === object && one.name === name))
      decline(`${text} is assigned under two names`);
    this.held.push(new HeldMember(object, name, (slot) => this.valueFor(slot, coded), text));
    return this.held.at(-1)!;
  }

  slots(array: unknown, length: number, text: string, use?: FormUse): Float64Array {
    if (array instanceof HeldMember) {
      array.slots.push(this.emptySlots(length));
      return array.slots.at(-1)!;
    }
    if (array instanceof Grid) {
      array.open(text);
      this.grids.push({ grid: array, slots: this.emptySlots(length), text });
      return this.grids.at(-1)!.slots;
    }
    const isPlain =
      Array.isArray(array) && this.member(array, 'push') === [].push && Object.isExtensible(array);
    if (!isPlain) decline(`${text} is not an ordinary array that can grow`);
    if (this.pushed.has(array)) decline(`${text} is pushed to under two names`);
    const slots = this.emptySlots(length);
    this.pushed.set(array, { slots, text, use });
    return slots;
  }

  compaction(
    array: unknown,
    length: number,
    start: number,
    inPlace: number,
    text: string,
  ): Float64Array {
    const slots = this.emptySlots(length);
    this.compactions.push(new Compaction(array as Numbers, slots, start, !!inPlace, text));
    return slots;
  }

  protected emptySlots(length: number): Float64Array {
    return new Float64Array(length).fill(ABSENT);
  }

  /** The step that cannot fail, which follows the slots' way back from the device. */
  protected pushAll(): void {
    for (const member of this.held) member.commit();
    for (const compaction of this.compactions) compaction.store();
    for (const [array, { rows, first }] of this.made)
      for (let i = first; i < rows.length; i++) array[i] = rows[i];
    for (const { grid, slots } of this.grids) this.built!.fill(grid.rows, slots, true);
    for (const [array, { slots, use }] of this.pushed) {
      if (use) this.built!.fill(array, slots);
      else for (let i = 0; i < slots.length; i++) if (slots[i] !== ABSENT) array.push(slots[i]);
    }
  }

  private usesOf({ array, name, changed, valid }: Mirror): Use[] {
    const isWritten = lengthOf(changed) > 0;
    if (!(array instanceof Rows)) return [{ name, arrays: [array], isWritten }];
    const [written, used]: unknown[][] = [[], []];
    array.eachRun(hullOf(valid, array.seen), (row, from, to, start) =>
      (isWritten && start + from < changed[1] && start + to > changed[0] ? written : used).push(
        row,
      ),
    );
    return [
      { name: array.name, arrays: written, isWritten: true },
      { name: array.name, arrays: used, isWritten: false },
    ];
  }

  /** Nothing else may see a change to a row, and no change to another array may show in one. */
  protected checkRows(mirrors: Map<unknown, Mirror>): void {
    const readers = this.members.filter(({ readsElements }) => readsElements);
    const all = [...mirrors.values()];
    if (readers.length === 0 && !all.some(({ array }) => array instanceof Rows)) return;
    const grows = all.some(({ array }) => array instanceof Rows && array.room > 0);
    const measurers = this.members.filter(({ name }) => grows && name === 'length');
    const gathered = [
      [...this.roots.keys(), ...((grows && this.read.get('length')) || [])],
      ...[...readers, ...measurers].map(({ owner }) => owner!.values),
    ];
    checkOverlaps([
      ...all.flatMap((mirror) => this.usesOf(mirror)),
      ...this.compactions.map(({ text, array }) => ({
        name: text,
        arrays: [array],
        isWritten: true,
      })),
      ...gathered.map((arrays) => ({ name: 'what the host reads', arrays, isWritten: false })),
    ]);
  }

  /** The rows were found before the loop, and get their objects after it. */
  private checkGrids(mirrors: Map<unknown, Mirror>): void {
    if (this.grids.length === 0) return;
    const changed = new Set<unknown>([
      ...mirrors.keys(),
      ...this.pushed.keys(),
      ...this.made.keys(),
      ...this.compactions.map(({ array }) => array),
    ]);
    const seen = new Set([...changed, ...this.roots.keys()]);
    for (const objects of [
      ...this.read.values(),
      ...this.members.map(({ owner }) => owner!.values),
    ])
      for (const object of objects) seen.add(object);
    for (const { grid, text } of this.grids) {
      const isAssigned = (step: string): boolean =>
        this.held.some(({ name }) => name === step) ||
        this.members.some(({ name }) => (replacingIn(name)?.[1] ?? name) === step);
      if (
        changed.has(grid.array) ||
        grid.steps.some(isAssigned) ||
        grid.rows.some((row) => seen.has(row))
      )
        decline(`${text} get objects, and are also used in another way`);
      for (const row of grid.rows) seen.add(row);
    }
  }

  /** The host reads lengths and gathers columns from the arrays as they were before the loop. */
  protected checkUnseen(mirrors: Map<unknown, Mirror>): void {
    this.checkGrids(mirrors);
    for (const { object, name, text } of this.held)
      if (this.isRead(object, name))
        decline(`${text} is assigned, and also used under another name`);
    for (const [array, { text, use }] of this.pushed)
      if (
        mirrors.has(array) ||
        (use === 'elements'
          ? !this.isGatheredOnlyAs(array, text)
          : this.isMeasured(array) || this.isGathered(array))
      )
        decline(`${text} is pushed to, and also used in another way`);
    for (const one of this.compactions) {
      const { array, text } = one;
      const isSeen =
        [...mirrors.values()].some((mirror) => one.isSeenBy(mirror)) ||
        this.compactions.some((other) => other !== one && shareMemory(array, other.array)) ||
        this.pushed.has(array as unknown[]) ||
        this.made.has(array as unknown[]) ||
        (one.mayGrow && this.isMeasured(array)) ||
        this.isGathered(array);
      if (isSeen) decline(`${text} is filled in order, and also used in another way`);
    }
    for (const [array, { rows, text }] of this.made) {
      const isRead = [...this.read].some(
        ([name, owners]) =>
          owners.has(array) && (name === 'length' ? rows.length > array.length : name !== 'push'),
      );
      const isSeen = isRead || mirrors.has(array) || !this.isGatheredOnlyAs(array, text);
      if (isSeen || this.pushed.has(array))
        decline(`${text} gets new rows, and is also used in another way`);
    }
    for (const { array, name, length, changed } of mirrors.values()) {
      if (!Array.isArray(array) || changed[0] >= changed[1]) continue;
      if (length > array.length && this.isMeasured(array))
        decline(`${name} may grow, and the loop reads its length`);
      if (this.isGathered(array, length > array.length))
        decline(`${name} is written, and also used as a record`);
    }
  }
}
