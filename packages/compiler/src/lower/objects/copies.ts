// Where the build cannot tell which object a name means, it gives the name storage of its own, and
// copies each object in. analysis/sharing.ts refuses a kernel that could tell the difference.
//
//   let best = a;                    let best_x = a_x;
//   if (c) best = b;                 if (c) best_x = b_x;
import { problem } from '../../diagnostics/reporter';
import { assign, BLANK, declare, op, variable } from '../../ir/build';
import type { Annotation, Expr, Span, Variable } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import { LIMITS } from '../../limits';
import type { Lowering } from '../context';
import { isHostValue, orNothing, refuseCopy } from '../region/host-values';
import { asScalar, present } from '../scalars';
import { brandsOf, holdsNothing, joinShapes, withFlags, type Shape } from '../shapes';
import {
  ABSENCE,
  describe,
  isBox,
  isCarried,
  isHidden,
  isSame,
  isScalar,
  isView,
  VOID,
  type Cell,
  type ElementCell,
  type RecordValue,
  type Value,
} from '../values';
import { boxed, checkLifetime, storable } from './brands';
import { CONSTANT, refuseCarried, setCell, touch, valueIn } from './cells';
import { TABLES } from './collections';
import { asChoice } from './functions';
import { allowUndefined } from './lacking';
import { isDemoted } from './literals';
import { noteReplacing } from './marks';
import { noteKeys } from './order';
import { asValue, NO_KEY, requireObject, withoutKey } from './presence';
import { replaceRow } from './slices';
import { checkStored, isOwnRow, isRowOfNumbers, isSameElement, isValue, noteKept } from './stores';
import { cellOrFlag, lacks, requireMember } from './variants';

const NO_MEMBERS: Shape = { members: new Map(), partial: new Set() };

export function shapeOf(cx: Lowering, record: RecordValue, at: Span): Shape {
  const members: Shape['members'] = new Map();
  for (const [name, given] of record.members) {
    cx.spend(at);
    const cell = storable(cx, given);
    if (cell.kind === 'record') members.set(name, shapeOf(cx, cell, at));
    else if (isScalar(cell)) members.set(name, null);
  }
  const { tuple, partial, brands } = record;
  return withFlags({ tuple, members, partial: new Set(partial), brands });
}

/** Declares storage for an object. Its functions are those of `sample`, and can never change. */
export function declareStorage(
  cx: Lowering,
  key: string,
  name: string,
  given: Shape,
  at: Span,
  sample?: RecordValue,
): RecordValue {
  let count = 0;
  function make(key: string, name: string, given: Shape, sample?: Cell): RecordValue {
    const found = cx.decisions.shape(key);
    const shape = found ? joinShapes(given, found) : given;
    const known = sample?.kind === 'record' ? sample.members : new Map<string, Cell>();
    const members = new Map(
      [...known].filter(([, cell]) => cell.kind !== 'record' && !isScalar(cell)),
    );
    for (const [member, own] of shape.members) {
      const inner = own ?? cx.decisions.shape(`${key}.${member}`);
      if (++count > LIMITS.fields)
        throw problem('too-complex', at, `${LIMITS.fields} numbers in a record`);
      const cell = inner
        ? make(`${key}.${member}`, `${name}.${member}`, inner, known.get(member))
        : { ...variable(`${name}_${member}`.replaceAll('.', '_'), 'any'), at };
      if (cell.kind === 'variable') cx.emit(declare(cell, undefined, at));
      members.set(member, cell);
    }
    return {
      kind: 'record',
      key,
      tuple: shape.tuple,
      members,
      partial: shape.partial,
      brands: shape.brands,
      holder: { name, loopDepth: cx.loopDepth },
      replaceable: true,
    };
  }
  return make(key, name, given, sample);
}

/** Storage that starts with a copy of `value`. */
export function copyOf(
  cx: Lowering,
  key: string,
  name: string,
  value: Value,
  at: Span,
): RecordValue {
  const held = storable(cx, value);
  const sample = held.kind === 'record' ? held : undefined;
  const shape = sample ? shapeOf(cx, sample, at) : (cx.decisions.shape(key) ?? NO_MEMBERS);
  const storage = declareStorage(cx, key, name, shape, at, sample);
  copyInto(cx, storage, value, at, true);
  return storage;
}

const countOf = (tuple: RecordValue): number =>
  [...tuple.members.keys()].filter((name) => !isHidden(name, tuple)).length;

const mayBeNothing = (cell: Cell): boolean =>
  cell.kind === 'void' || (cell.kind === 'record' && cell.members.has(ABSENCE));

const recordsIn = ({ members }: RecordValue): RecordValue[] =>
  [...members.values()].flatMap((cell) =>
    cell.kind === 'record' && !cell.holder.many ? [cell, ...recordsIn(cell)] : [],
  );

class Copy {
  readonly moves: [Variable | ElementCell, Expr][] = [];
  readonly pairs: [Holder, Holder][] = [];
  /** The rows of an argument, which take the elements of other arrays. */
  readonly rows: [RecordValue, Value][] = [];
  /** Whether the source may be among the cells that are overwritten. */
  overlaps = false;

  constructor(
    private readonly cx: Lowering,
    private readonly at: Span,
  ) {}

  private clear(cell: Cell): void {
    if (cell.kind === 'variable' || cell.kind === 'element') this.moves.push([cell, BLANK]);
    else if (cell.kind === 'record') for (const inner of cell.members.values()) this.clear(inner);
  }

  /** A buffer's records have the shape of their type. Any other storage grows to fit. */
  private fit(target: RecordValue, source: RecordValue): void {
    const { cx, at } = this;
    const mayLack = (name: string): boolean =>
      !target.partial?.has(name) && (!source.members.has(name) || !!source.partial?.has(name));
    const isSettled = !holdsNothing(target) && !holdsNothing(source);
    if (isSettled && describe(target) !== describe(source))
      throw problem('type-mismatch', at, describe(target), describe(source));
    const isOtherArray =
      !target.tuple !== !source.tuple || (target.tuple && countOf(target) !== countOf(source));
    if (isSettled && isOtherArray && cx.literals.hasConstants) cx.outside.wanted.add(TABLES);
    if (isSettled && isOtherArray) cx.literals.wantArrays((target.tuple ? target : source).holder);
    if (isSettled && !target.tuple !== !source.tuple)
      throw problem(
        'unsupported-syntax',
        at,
        'A choice between an array literal and another kind of array',
        'Make both typed arrays, as with Float64Array.of(1, 2).',
      );
    if (isSettled && target.tuple && countOf(target) !== countOf(source))
      throw problem(
        'type-mismatch',
        at,
        `an array of ${countOf(target)}`,
        `one of ${countOf(source)}`,
      );
    const missing = [...target.members.keys()].filter(
      (name) => mayLack(name) && (name === ABSENCE || !isHidden(name, target)),
    );
    if (target.element?.columns.buffer) {
      if (!holdsNothing(source)) checkStored(cx, target, source, at);
      for (const name of holdsNothing(source) ? [] : missing) {
        const cell = target.members.get(name)!;
        if (cell.kind === 'broken') throw cell.problem;
        if (name === ABSENCE || mayBeNothing(cell)) continue;
        if (!source.members.has(name)) throw problem('unknown-member', at, name);
        requireMember(cx, source, name, at);
      }
      return;
    }
    const isKnown = brandsOf(source).every((brand) => brandsOf(target).includes(brand));
    const extra = [...source.members].filter(([name]) => !target.members.has(name));
    for (const [, cell] of extra) this.refuseStatic(cell);
    const needsBox = ([name, cell]: [string, Cell]): boolean =>
      mayBeNothing(cell) && isScalar(target.members.get(name) ?? cell);
    if (missing.length > 0 || extra.length > 0 || !isKnown || [...source.members].some(needsBox))
      cx.decisions.grow(target.key, shapeOf(cx, source, at));
  }

  /** A buffer has no flags. It holds a member that the source may lack as one that may be undefined. */
  private planOptional(cell: RecordValue, value: Value, isLacking: Expr): void {
    const first = this.moves.length;
    this.plan(cell, value);
    const absence = cell.members.get(ABSENCE);
    const move = this.moves.slice(first).find(([to]) => to === absence);
    if (move) move[1] = op('select', [isLacking, NO_KEY, move[1]], 'any', this.at);
  }

  private refuseStatic(cell: Cell): void {
    if (cell.kind === 'broken') throw cell.problem;
    if (isScalar(cell) || cell.kind === 'void' || isDemoted(this.cx, cell)) return;
    if (storable(this.cx, cell).kind === 'record') return;
    const fix = 'Give the objects a class with a method, or choose the function by itself.';
    throw problem(
      'unsupported-syntax',
      this.at,
      'A choice between objects that hold different functions',
      fix,
    );
  }

  /** A member that is assigned to itself only gains its key. */
  private keep(target: RecordValue, { isRead }: RecordValue): void {
    const absence = target.members.get(ABSENCE);
    if (isRead && (absence?.kind === 'element' || absence?.kind === 'variable'))
      this.moves.push([absence, asValue(valueIn(absence, this.at) as Expr)]);
    noteKept(target);
  }

  plan(target: RecordValue, given: Value): void {
    const { cx, at } = this;
    const buffer = target.element?.columns.buffer;
    const takesNothing = !buffer || target.members.has(ABSENCE);
    if (target.members.has(ABSENCE)) allowUndefined(cx, given);
    const isNothing = given.kind === 'void' || (given.kind === 'record' && given.holder.isNothing);
    let source = given.kind === 'void' && !takesNothing ? given : (storable(cx, given) as Value);
    if (present(cx, source).kind === 'never' || isDemoted(cx, source)) return this.clear(target);
    if (!isCarried(source) && !isNothing) refuseCarried(target, at);
    if (isHostValue(cx, source) && !isBox(target)) {
      if (!holdsNothing(target)) refuseCopy(at);
      // A second such value in the same attempt must not make the variable a number.
      if (cx.decisions.set('host', target.key) || cx.decisions.isStale) return undefined;
    }
    if (isScalar(source) && (isBox(target) || holdsNothing(target)))
      source = boxed(asScalar(cx, source, at));
    source = asChoice(cx, source, at);
    if (source.kind !== 'record')
      throw problem('type-mismatch', at, describe(target), describe(source));
    touch(cx, source, 'read', at);
    checkLifetime(cx, source, target, at);
    if (!takesNothing) requireObject(cx, source, at);
    if (isSame(target, source) || isSameElement(cx, target, source))
      return this.keep(target, source);
    cx.literals.link(target, source);
    this.fit(target, source);
    noteKeys(cx, target, source);
    this.overlaps ||= !!source.replaceable;
    // A change to the copy would have been one to the module's object.
    if (source.frozen === CONSTANT) source.holder.outlives = true;
    // `null` links nothing that an earlier round put here to what a loop stores now.
    if (source.frozen && holdsNothing(source))
      for (const { holder } of [source, ...(cx.setting.region ? recordsIn(target) : [])])
        cx.emit({ kind: 'object', event: 'create', holder, at });
    // A number or a link is a value, which no change through another name can reach. A row can be replaced.
    if (!isValue(target) || isView(target)) this.pairs.push([source.holder, target.holder]);
    else this.pairs.push([{ name: source.holder.name }, target.holder]);
    for (const [name, cell] of target.members) {
      cx.spend(at);
      const from = cellOrFlag(source, name, at);
      // What the type leaves out of the one, it leaves out of the other.
      if (cell.kind === 'broken' && from?.kind === 'broken' && !buffer) continue;
      if (cell.kind === 'broken') throw cell.problem;
      if (!from && buffer && mayBeNothing(cell)) this.plan(cell as RecordValue, withoutKey());
      else if (!from) this.clear(cell);
      else if (buffer && mayBeNothing(cell) && source.partial?.has(name))
        this.planOptional(cell as RecordValue, valueIn(from, at), lacks(source, name, at));
      else if (buffer && isRowOfNumbers(cell) && !isOwnRow(cx, cell, from))
        this.rows.push([cell, valueIn(from, at)]);
      else if (cell.kind === 'record') this.plan(cell, valueIn(from, at));
      else if (cell.kind === 'variable' || cell.kind === 'element') {
        const value = asScalar(cx, valueIn(from, at), at);
        this.moves.push([cell, name === ABSENCE && source.isRead ? asValue(value) : value]);
      } else if (!isSame(cell, from)) this.refuseStatic(cell);
    }
    return undefined;
  }
}

/** Puts an object in the place of another. A `fresh` target has held none. */
export function copyInto(
  cx: Lowering,
  target: RecordValue,
  source: Value,
  at: Span,
  fresh = false,
): void {
  const copy = new Copy(cx, at);
  copy.plan(target, source);
  const keeps = copy.overlaps && !fresh;
  const values = copy.moves.map(([cell, value]) =>
    keeps ? cx.keep(value, `new_${cell.kind === 'variable' ? cell.name : cell.array.name}`) : value,
  );
  copy.rows.forEach(([row, value], i) => cx.apart(i, () => replaceRow(cx, row, value, at)));
  if (copy.pairs.length > 0) noteReplacing(cx, target, at);
  copy.moves.forEach(([cell], i) => setCell(cx, cell, values[i], at));
  if (copy.pairs.length > 0) cx.emit({ kind: 'object', event: 'copy', pairs: copy.pairs, at });
}

/** Assigns a variable, which may turn out to hold objects. */
export function setVariable(
  cx: Lowering,
  target: Variable | RecordValue,
  value: Value,
  at: Span,
): void {
  if (target.kind === 'record') return copyInto(cx, target, value, at);
  const key = cx.keys.get(target);
  const held =
    value.kind === 'void' && cx.setting.region ? value : storable(cx, asChoice(cx, value, at));
  if (key !== undefined && held.kind === 'record' && !(isBox(held) && target.annotation))
    return cx.decisions.grow(key, shapeOf(cx, held, at));
  if (!isDemoted(cx, value)) cx.emit(assign(target, asScalar(cx, orNothing(cx, value), at), at));
}

/** Declares a variable that can be assigned numbers, or else objects. */
export function declareVariable(
  cx: Lowering,
  key: string,
  name: string,
  at: Span,
  given?: Value,
  annotation?: Annotation,
): Variable | RecordValue {
  const value =
    given && (cx.decisions.is('host', key) ? orNothing(cx, given) : asChoice(cx, given, at));
  const shape = cx.decisions.shape(key);
  if (
    value &&
    (shape ||
      (storable(cx, value).kind === 'record' && !(isBox(value) && annotation)) ||
      isDemoted(cx, value))
  )
    return copyOf(cx, key, name, value, at);
  if (shape?.members.has(ABSENCE)) return copyOf(cx, key, name, VOID, at);
  if (shape) return { ...declareStorage(cx, key, name, shape, at), unset: true };
  const declared = { ...variable(name, 'any'), annotation, at };
  cx.keys.set(declared, key);
  const first = value && asScalar(cx, value, at);
  if (first) cx.firstValues.set(declared, first);
  else cx.unset.add(declared);
  cx.emit(declare(declared, first, at));
  return declared;
}
