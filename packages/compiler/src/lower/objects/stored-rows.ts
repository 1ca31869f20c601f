// An array that is stored as a row of an argument is copied into the old row, where JavaScript would share it.
// While both are plainly one array, a store to either goes to the other too:
//
//   m[i] = row;                  for (...) pool[start + k] = row[k];
//   row[j] = x;                  row[j] = x; pool[start + j] = row[j];
//
// Every other access becomes a note for analysis/sharing.ts, which refuses a kernel that could tell.
import { block, declare, isConst, isOp, load, op, read, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { local } from '../../ir/formulas';
import type { ArrayVariable, Expr, Label, Span, Stmt, Store, Variable } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import {
  assignedIn,
  bodiesOf,
  expressionsOf,
  isLoop,
  mapBodies,
  mentionedIn,
  rewriteStatements,
  someStatement,
  visit,
  visitStatements,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import { START, type Backing, type Columns, type RecordValue, type Value } from '../values';
import { CONSTANT } from './cells';
import { indexable, optionsOf, sizeOf, startOf, storeOf, type Indexable } from './elements';
import { plus } from './rooms';
import { rowBrand } from './slices';

/** What holds elements: arrays, the count of one that grows, or the holder of an argument's rows. */
type Part = ArrayVariable | Variable | Holder;

/** The arrays that the round under way has made, so that no earlier round can have stored them. */
type Made = Set<Holder>;

interface Replacement {
  row: Indexable;
  /** All that the new row may be. */
  sources: Indexable[];
  at: Span;
}

/** By the label of the block that copies the elements. */
const replacements = new WeakMap<Label, Replacement>();

/** Emits what `copy` does, which is to give a row the elements of `source`. */
export function storeRow(
  cx: Lowering,
  row: RecordValue,
  source: Value,
  at: Span,
  copy: () => unknown,
): void {
  // Only the kernel sees all that happens to both arrays.
  cx.decisions.concernsCaller = true;
  const label = { name: 'row' };
  const isTuple = source.kind === 'record' && source.tuple;
  const sources = isTuple ? [source] : optionsOf(indexable(cx, source, at));
  replacements.set(label, { row: indexable(cx, row, at), sources, at });
  cx.emit(block(label, cx.aside(copy)[0], at));
}

/** Emits what `exchange` does, which is to swap the elements of two rows. Neither is then the array that it was given. */
export function swapRows(cx: Lowering, row: RecordValue, at: Span, exchange: () => unknown): void {
  cx.decisions.concernsCaller = true;
  const label = { name: 'rows' };
  replacements.set(label, { row: indexable(cx, row, at), sources: [], at });
  cx.emit(block(label, cx.aside(exchange)[0], at));
}

const replacementIn = (stmt: Stmt): Replacement | undefined =>
  stmt.kind === 'block' ? replacements.get(stmt.label) : undefined;

const columnsIn = ({ members }: Columns): ArrayVariable[] =>
  [...members.values()].flatMap((member) =>
    member.kind === 'columns' ? columnsIn(member) : member.kind === 'array' ? [member] : [],
  );

const partsOf = (store: Backing): Part[] =>
  store.kind === 'array'
    ? [store.viewOf ?? store]
    : [store.columns.holder, ...columnsIn(store.columns)];

class StoredRows {
  private readonly holders = new Map<Part, Holder>();
  /** For a pool's holder: that of its newest array alone, which no earlier round can have stored. */
  private readonly newest = new Map<Holder, Holder>();
  /** The variable that stands for the search for a pool's free slot, and the pool's holder. */
  private readonly searches = new Map<Variable, Holder>();
  /** How many replacements store each array. */
  private readonly uses = new Map<Holder, number>();
  /** The stores that reach both a row and its source. */
  private readonly mirrored = new Set<Stmt>();

  constructor(
    private readonly cx: Lowering,
    all: Replacement[],
    /** What recursive functions assign. After an inner call, their arrays are no longer the newest. */
    stacked: Set<Variable>,
  ) {
    for (const { row, sources } of all) {
      this.holderOf(row);
      for (const holder of sources.map((source) => this.holderOf(source)))
        this.uses.set(holder, (this.uses.get(holder) ?? 0) + 1);
    }
    for (const { store, counts, taken } of cx.made.pools) {
      const holder = this.holders.get(partsOf(store)[0]);
      if (!holder) continue;
      if (counts) this.holders.set(counts, holder);
      holder.many = true;
      if (stacked.has(taken)) continue;
      this.searches.set(taken, holder);
      this.newest.set(holder, { name: holder.name, isArray: true });
    }
  }

  private holderOf(list: Indexable): Holder {
    if (list.kind === 'record') {
      list.holder.outlives ||= list.frozen === CONSTANT;
      return list.holder;
    }
    const store = storeOf(list) as Backing;
    const inner = list.kind === 'slice' ? (list.inner ?? []) : [];
    const parts: Part[] =
      inner.length > 0 ? [rowBrand(this.cx, store, inner.slice(1)).holder!] : partsOf(store);
    const outlives =
      store.kind === 'array' ? store.space !== 'private' : store.columns.holder.outlives;
    const name = (store.kind === 'array' ? store.name : store.columns.holder.name).split('[')[0];
    const holder = getOrInsert(this.holders, parts[0], () => ({
      name: name || 'a stored array',
      isArray: true,
      many: outlives,
      outlives,
    }));
    const count = list.kind === 'slice' && list.growable?.count;
    if (count && count.kind === 'variable') parts.push(count);
    for (const part of parts) this.holders.set(part, holder);
    return holder;
  }

  /** Whether a position counts from the start of the slot that this round took in a pool. */
  private isInNewest(position: Expr): boolean {
    if (position.kind === 'op')
      return /^(add|div|bitOr)$/.test(position.op) && this.isInNewest(position.args[0]);
    if (position.kind !== 'read') return false;
    const definition = this.cx.fixed.get(position.variable);
    return this.searches.has(position.variable) || (!!definition && this.isInNewest(definition));
  }

  private reachedBy(holder: Holder | undefined, position?: Expr): Holder[] {
    const newest = holder && this.newest.get(holder);
    if (!newest) return holder ? [holder] : [];
    return position && this.isInNewest(position) ? [newest] : [newest, holder];
  }

  private note(event: 'read' | 'write', part: Part, at: Span, position?: Expr): Stmt[] {
    const holder = this.holders.get(('viewOf' in part && part.viewOf) || part);
    return this.reachedBy(holder, position).map((one) => ({
      kind: 'object',
      event,
      holder: one,
      at,
    }));
  }

  private link({ row, sources, at }: Replacement): Stmt {
    const pairs = sources
      .flatMap((source) => this.reachedBy(this.holderOf(source), startOf(source)))
      .map((from): [Holder, Holder] => [from, this.holderOf(row)]);
    return { kind: 'object', event: 'copy', pairs, at };
  }

  private reads(stmt: Stmt, at: Span): Stmt[] {
    const notes: Stmt[] = [];
    for (const expr of expressionsOf(stmt))
      visit(expr, (part) => {
        if (part.kind === 'load') notes.push(...this.note('read', part.array, at, part.index));
      });
    return notes;
  }

  /** The notes for a statement, without those in its bodies. Copying a row changes no array that had been there. */
  private notesOn(stmt: Stmt, at: Span, isCopying: boolean): Stmt[] {
    const notes = this.reads(stmt, at);
    if (stmt.kind === 'object' && 'member' in stmt && stmt.member === START) {
      if (stmt.event === 'read' || !isCopying)
        notes.push(...this.note(stmt.event, stmt.holder, at));
    } else if (stmt.kind === 'allocate') {
      const holder = !stmt.array.viewOf && this.holders.get(stmt.array);
      if (holder) notes.push({ kind: 'object', event: 'create', holder, at });
    } else if (stmt.kind === 'assign') {
      const older = this.searches.get(stmt.variable);
      const holder = older && this.newest.get(older);
      if (!holder) return [...notes, ...this.note('write', stmt.variable, at)];
      notes.push(
        { kind: 'object', event: 'read', holder, at },
        { kind: 'object', event: 'copy', pairs: [[holder, older]], at },
        { kind: 'object', event: 'create', holder, at },
      );
    } else if (stmt.kind === 'invoke') {
      const callees = this.cx.setting.functions!.calledBy([stmt]);
      visitStatements(callees, (inner) => {
        if (inner.kind !== 'invoke') notes.push(...this.notesOn(inner, at, false));
      });
    } else if ('array' in stmt && !isCopying) {
      const position = 'index' in stmt ? stmt.index : undefined;
      if (stmt.kind !== 'store') notes.push(...this.note('read', stmt.array, at, position));
      notes.push(...this.note('write', stmt.array, at, position));
    }
    return notes;
  }

  /** The private array of numbers that a replacement stores, if no other row can hold it. */
  private soleSource({ row, sources }: Replacement, made: Made): ArrayVariable | undefined {
    const [store, ...others] = sources.map(storeOf);
    if (store?.kind !== 'array' || others.length > 0 || storeOf(row).kind !== 'array')
      return undefined;
    const holder = this.holderOf(sources[0]);
    const [own, ...older] = this.reachedBy(holder, startOf(sources[0]));
    const isSole = made.has(own) && older.length === 0 && this.uses.get(holder) === 1;
    return isSole && store.space === 'private' && !store.viewOf ? store : undefined;
  }

  /** Repeats a store to a row in the array that it was given, or the other way. */
  private mirror(replacement: Replacement, stmt: Store): Stmt | Stmt[] {
    const { row, sources } = replacement;
    const isToRow = stmt.array === storeOf(row);
    const [from, to] = isToRow ? [row, sources[0]] : [sources[0], row];
    const position = isToRow ? startOf(to) : stmt.index;
    const [holder, ...older] = this.reachedBy(this.holderOf(sources[0]), position);
    if (stmt.array !== storeOf(from) || older.length > 0) return stmt;
    const at = stmt.at ?? replacement.at;
    const [index, offset] = [local('index'), local('offset')];
    const first: Store = { ...stmt, index: read(index, at) };
    const second: Store = {
      ...stmt,
      array: storeOf(to) as ArrayVariable,
      index: plus(startOf(to), read(offset, at)),
      value: load(stmt.array, first.index, true, at),
      guarded: true,
    };
    this.mirrored.add(second);
    if (!isToRow) this.mirrored.add(first);
    // Other arrays that are stored in the same argument still miss a write to the row.
    const renewed: Stmt[] = isToRow
      ? [{ kind: 'object', event: 'create', holder, at }, this.link(replacement)]
      : [];
    return [
      declare(index, stmt.index, at),
      declare(offset, offsetOf(stmt.index, startOf(from), at), at),
      first,
      ...renewed,
      when(op('within', [read(offset, at), sizeOf(row)], 'bool', at), [second], [], at),
    ];
  }

  /** Keeps a row and its source the same in the statements after a replacement, until another row may take the place of either. */
  private keptSame(replacement: Replacement, after: Stmt[], made: Made): Stmt[] {
    const source = this.soleSource(replacement, made);
    if (!source) return after;
    const store = storeOf(replacement.row);
    const ends = (stmt: Stmt): boolean => {
      const other = replacementIn(stmt);
      return other
        ? [other.row, ...other.sources].some((list) => storeOf(list) === store)
        : /^(invoke|recurse|atomic|barrier)$/.test(stmt.kind);
    };
    const end = after.findIndex((stmt) => someStatement([stmt], ends));
    const shared = end < 0 ? after : after.slice(0, end);
    if (!mentionedIn(shared).has(source)) return after;
    const mirror = (stmt: Stmt): Stmt | Stmt[] =>
      stmt.kind === 'store' && !this.mirrored.has(stmt) ? this.mirror(replacement, stmt) : stmt;
    return [...rewriteStatements(shared, mirror), ...after.slice(shared.length)];
  }

  run(given: Stmt[], outer: Span, made: Made, isCopying = false): Stmt[] {
    const noted: Stmt[] = [];
    for (let [body, i] = [given, 0]; i < body.length; i++) {
      const stmt = body[i];
      const at = stmt.at ?? outer;
      const notes = this.mirrored.has(stmt)
        ? this.reads(stmt, at)
        : this.notesOn(stmt, at, isCopying);
      for (const note of notes)
        if (note.kind === 'object' && note.event === 'create') made.add(note.holder);
      noted.push(...notes);
      const replacement = replacementIn(stmt);
      if (replacement) {
        noted.push(...this.run(bodiesOf(stmt)[0], at, made, true), this.link(replacement));
        [body, i] = [this.keptSame(replacement, body.slice(i + 1), made), -1];
      } else {
        const own = isLoop(stmt) ? new Set<Holder>() : made;
        noted.push(mapBodies(stmt, (inner) => this.run(inner, at, own, isCopying)));
      }
    }
    return noted;
  }
}

/** How far a position is from a start. */
function offsetOf(position: Expr, start: Expr, at: Span): Expr {
  if (isConst(start, 0)) return position;
  return isOp(position, 'add') && sameExpression(position.args[0], start)
    ? position.args[1]
    : op('sub', [position, start], 'any', at);
}

/** Keeps each stored array and its row the same, and notes where it cannot. */
export function followStoredRows(cx: Lowering, body: Stmt[], at: Span): Stmt[] {
  const all: Replacement[] = [];
  const recursions: Stmt[] = [];
  visitStatements(body, (stmt) => {
    const replacement = replacementIn(stmt);
    if (replacement) all.push(replacement);
    if (stmt.kind === 'loop' && stmt.recursion) recursions.push(stmt);
  });
  return all.length === 0
    ? body
    : new StoredRows(cx, all, assignedIn(recursions)).run(body, at, new Set());
}
