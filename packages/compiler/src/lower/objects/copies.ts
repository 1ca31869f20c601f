// Where the build cannot tell which object a name means, it gives the name storage of its own, and
// copies each object in. analysis/sharing.ts refuses a kernel that could tell the difference.
//
//   let best = a;                    let best_x = a_x;
//   if (c) best = b;                 if (c) best_x = b_x;
import { problem } from '../../diagnostics/reporter';
import { assign, BLANK, declare, variable } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import type { Annotation, Expr, Span, Variable } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import { contains } from '../../ir/walk';
import { LIMITS } from '../../limits';
import type { Lowering } from '../context';
import { isHostValue, orNothing, refuseCopy } from '../region/host-values';
import { asScalar, present } from '../scalars';
import { joinShapes, withFlags, type Shape } from '../shapes';
import {
  ABSENCE,
  describe,
  isHidden,
  isSame,
  isScalar,
  VOID,
  type Cell,
  type ElementCell,
  type RecordValue,
  type Value,
} from '../values';
import { setCell, touch, valueIn } from './cells';
import { asRecord, requireObject } from './presence';
import { cellOrFlag, requireMember } from './variants';

const NO_MEMBERS: Shape = { members: new Map(), partial: new Set() };

/** An array literal that became a real array cannot be copied, so the next attempt makes it a tuple. */
export function isDemoted(cx: Lowering, value: Cell): boolean {
  const key =
    value.kind === 'array'
      ? cx.keys.get(value)
      : value.kind === 'collection' && value.literal
        ? value.key
        : undefined;
  if (key !== undefined) cx.decisions.holdLiteral(key, 'tuple');
  return key !== undefined;
}

export function shapeOf(cx: Lowering, record: RecordValue, at: Span): Shape {
  const members: Shape['members'] = new Map();
  for (const [name, cell] of record.members) {
    cx.spend(at);
    if (cell.kind === 'record') members.set(name, shapeOf(cx, cell, at));
    else if (isScalar(cell)) members.set(name, null);
    else isDemoted(cx, cell);
  }
  return withFlags({ tuple: record.tuple, members, partial: new Set(record.partial) });
}

/** Declares storage for an object. Its functions and arrays are those of `sample`, and can never change. */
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
    for (const [member, inner] of shape.members) {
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
      holder: { name },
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
  const sample =
    value.kind === 'record' ? value : value.kind === 'void' ? asRecord(value) : undefined;
  const shape = sample ? shapeOf(cx, sample, at) : (cx.decisions.shape(key) ?? NO_MEMBERS);
  const storage = declareStorage(cx, key, name, shape, at, sample);
  copyInto(cx, storage, value, at, true);
  return storage;
}

/** Whether two records are certainly one element of an array. */
function isSameElement(
  cx: Lowering,
  { element: a }: RecordValue,
  { element: b }: RecordValue,
): boolean {
  if (!a || !b || a.columns !== b.columns) return false;
  const [p, q] = [a.position, b.position];
  if (sameExpression(p.kept, q.kept)) return true;
  const changes = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    (expr.kind === 'read' && cx.assigned.includes(expr.variable, Math.min(p.tick, q.tick)));
  return (
    p.loopDepth === q.loopDepth && sameExpression(p.given, q.given) && !contains(p.given, changes)
  );
}

class Copy {
  readonly moves: [Variable | ElementCell, Expr][] = [];
  readonly pairs: [Holder, Holder][] = [];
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
    const lacks = (name: string): boolean =>
      !target.partial?.has(name) && (!source.members.has(name) || !!source.partial?.has(name));
    if (target.tuple !== source.tuple && (target.tuple || source.tuple))
      throw problem('type-mismatch', at, describe(target), describe(source));
    if (target.tuple && target.members.size !== source.members.size) {
      throw problem(
        'type-mismatch',
        at,
        `an array of ${target.members.size}`,
        `one of ${source.members.size}`,
      );
    }
    const missing = [...target.members.keys()].filter(
      (name) => lacks(name) && (name === ABSENCE || !isHidden(name, target)),
    );
    if (target.element?.columns.buffer) {
      for (const name of missing) {
        if (!source.members.has(name)) throw problem('unknown-member', at, name);
        requireMember(cx, source, name, at);
      }
      return;
    }
    const extra = [...source.members].filter(([name]) => !target.members.has(name));
    for (const [, cell] of extra) this.refuseStatic(cell);
    if (missing.length > 0 || extra.length > 0)
      cx.decisions.grow(target.key, shapeOf(cx, source, at));
  }

  private refuseStatic(cell: Cell): void {
    if (cell.kind === 'broken') throw cell.problem;
    if (
      cell.kind === 'record' ||
      isScalar(cell) ||
      cell.kind === 'void' ||
      isDemoted(this.cx, cell)
    )
      return;
    const fix =
      'Only numbers and records of them can be chosen at run time. Keep the rest in a `const`.';
    throw problem(
      'unsupported-syntax',
      this.at,
      'A choice between objects that hold different arrays or functions',
      fix,
    );
  }

  plan(target: RecordValue, given: Value): void {
    const { cx, at } = this;
    const buffer = target.element?.columns.buffer;
    const source = given.kind === 'void' && !given.absent && !buffer ? asRecord(given) : given;
    if (present(cx, source).kind === 'never' || isDemoted(cx, source)) return this.clear(target);
    if (source.kind !== 'record') {
      const onlyNothing = target.members.size === 1 && target.members.has(ABSENCE);
      if (!onlyNothing && isHostValue(cx, source)) refuseCopy(at);
      if (!onlyNothing) throw problem('type-mismatch', at, describe(target), describe(source));
      if (isHostValue(cx, source) && cx.decisions.set('host', target.key)) return undefined;
      throw problem(
        'unsupported-syntax',
        at,
        'A variable that may be undefined or null, and is no object,',
        'Start it with a number, such as -1 or NaN.',
      );
    }
    touch(cx, source, 'read', at);
    if (buffer) requireObject(cx, source, at);
    if (isSame(target, source) || isSameElement(cx, target, source)) return undefined;
    this.fit(target, source);
    this.overlaps ||= !!source.replaceable;
    this.pairs.push([source.holder, target.holder]);
    for (const [name, cell] of target.members) {
      cx.spend(at);
      const from = cellOrFlag(source, name, at);
      if (cell.kind === 'broken') throw cell.problem;
      if (!from) this.clear(cell);
      else if (cell.kind === 'record') this.plan(cell, valueIn(from, at));
      else if (cell.kind === 'variable' || cell.kind === 'element')
        this.moves.push([cell, asScalar(cx, valueIn(from, at), at)]);
      else if (!isSame(cell, from)) this.refuseStatic(cell);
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
  copy.moves.forEach(([cell], i) => setCell(cx, cell, values[i], at));
  if (copy.pairs.length === 0) return;
  cx.emit({ kind: 'object', event: 'copy', pairs: copy.pairs, at });
  const buffer = target.element?.columns.buffer;
  buffer?.record.replaces.add(buffer.path);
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
  if (key !== undefined && value.kind === 'record')
    return cx.decisions.grow(key, shapeOf(cx, value, at));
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
  const value = given && cx.decisions.is('host', key) ? orNothing(cx, given) : given;
  const shape = cx.decisions.shape(key);
  if (
    value &&
    (shape ||
      value.kind === 'record' ||
      (value.kind === 'void' && !value.absent) ||
      isDemoted(cx, value))
  )
    return copyOf(cx, key, name, value, at);
  if (shape?.members.has(ABSENCE)) return copyOf(cx, key, name, VOID, at);
  if (shape) return { ...declareStorage(cx, key, name, shape, at), unset: true };
  const declared = { ...variable(name, 'any'), annotation, at };
  cx.keys.set(declared, key);
  cx.emit(declare(declared, value && asScalar(cx, value, at), at));
  return declared;
}
