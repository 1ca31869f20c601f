// Where the build cannot tell which object a name means, it gives the name cells of its own, a home,
// and copies each object in. analysis/sharing.ts refuses a kernel that could tell the difference.
import { problem } from '../diagnostics/reporter';
import { assign, BLANK, declare, read, variable } from '../ir/build';
import { sameExpression } from '../ir/compare';
import type { Annotation, Expr, Span, Stmt, Variable } from '../ir/nodes';
import type { Holder } from '../ir/objects';
import { contains, declaredIn } from '../ir/walk';
import { LIMITS } from '../limits';
import type { Lowering } from './context';
import { asScalar } from './expressions';
import { widen, type Shape } from './findings';
import { asRecord, requireObject } from './presence';
import { present, setCell, touch, valueIn } from './records';
import {
  ABSENCE,
  describe,
  isExpr,
  isSame,
  isScalar,
  NEVER,
  VOID,
  type Cell,
  type Columns,
  type ElementCell,
  type RecordValue,
  type Value,
} from './values';

const NO_MEMBERS: Shape = { members: new Map(), partial: new Set() };

/** An array literal that became a real array cannot be copied, so the next pass makes it a tuple. */
export function isDemoted(cx: Lowering, value: Cell): boolean {
  const key =
    value.kind === 'array'
      ? cx.keys.get(value)
      : value.kind === 'collection' && value.literal
        ? value.key
        : undefined;
  if (key !== undefined) cx.findings.holdLiteral(key, 'tuple');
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
  return { tuple: record.tuple, members, partial: new Set(record.partial) };
}

/** Declares a home. Its functions and arrays are those of `sample`, and can never change. */
function declareHome(
  cx: Lowering,
  key: string,
  name: string,
  given: Shape,
  at: Span,
  sample?: RecordValue,
): RecordValue {
  let count = 0;
  function make(key: string, name: string, given: Shape, sample?: Cell): RecordValue {
    const found = cx.findings.shapes.get(key);
    const shape = found ? widen(given, found) : given;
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

/** A home that starts with a copy of `value`. */
export function homeFor(
  cx: Lowering,
  key: string,
  name: string,
  value: Value,
  at: Span,
): RecordValue {
  const sample =
    value.kind === 'record' ? value : value.kind === 'void' ? asRecord(value) : undefined;
  const shape = sample ? shapeOf(cx, sample, at) : (cx.findings.shapes.get(key) ?? NO_MEMBERS);
  const home = declareHome(cx, key, name, shape, at, sample);
  copyInto(cx, home, value, at, true);
  return home;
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
    (expr.kind === 'read' && (cx.assignedAt.get(expr.variable) ?? 0) > Math.min(p.tick, q.tick));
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

  /** A buffer's records have the shape of their type. Any other home grows to fit. */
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
    const missing = [...target.members.keys()].find(lacks);
    if (target.element?.columns.buffer) {
      if (missing !== undefined && !source.members.has(missing))
        throw problem('unknown-member', at, missing);
      return;
    }
    const extra = [...source.members].filter(([name]) => !target.members.has(name));
    for (const [, cell] of extra) this.refuseStatic(cell);
    if (missing !== undefined || extra.length > 0)
      cx.findings.grow(target.key, shapeOf(cx, source, at));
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
      if (!onlyNothing) throw problem('type-mismatch', at, describe(target), describe(source));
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
      const from = source.members.get(name);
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

/** Assigns a variable, which may turn out to need a home. */
export function setVariable(
  cx: Lowering,
  target: Variable | RecordValue,
  value: Value,
  at: Span,
): void {
  if (target.kind === 'record') return copyInto(cx, target, value, at);
  const key = cx.keys.get(target);
  if (key !== undefined && value.kind === 'record')
    return cx.findings.grow(key, shapeOf(cx, value, at));
  return isDemoted(cx, value) ? undefined : cx.emit(assign(target, asScalar(cx, value, at), at));
}

/** Declares a variable that can be assigned numbers, or else objects. */
export function declareVariable(
  cx: Lowering,
  key: string,
  name: string,
  at: Span,
  value?: Value,
  annotation?: Annotation,
): Variable | RecordValue {
  const shape = cx.findings.shapes.get(key);
  if (
    value &&
    (shape ||
      value.kind === 'record' ||
      (value.kind === 'void' && !value.absent) ||
      isDemoted(cx, value))
  )
    return homeFor(cx, key, name, value, at);
  if (shape?.members.has(ABSENCE)) return homeFor(cx, key, name, VOID, at);
  if (shape) return { ...declareHome(cx, key, name, shape, at), unset: true };
  const declared = { ...variable(name, 'any'), annotation, at };
  cx.keys.set(declared, key);
  cx.emit(declare(declared, value && asScalar(cx, value, at), at));
  return declared;
}

/** One of the ways that a value can come. Statements that deliver it are added to its own. */
export interface Arm {
  statements: Stmt[];
  value: Value;
  at: Span;
}

/** Whether a value would be out of scope after these statements. */
function isMadeIn(cx: Lowering, value: Value, scope: Stmt[]): boolean {
  if (value.kind === 'function') return !!value.frame?.path && !cx.calls.includes(value.frame);
  const local = declaredIn(scope);
  const isLocal = (cell: Cell | Columns): boolean => {
    if (cell.kind === 'record' || cell.kind === 'columns')
      return [...cell.members.values()].some(isLocal);
    if (cell.kind === 'element')
      return (
        local.has(cell.array) || (cell.index.kind === 'read' && local.has(cell.index.variable))
      );
    if (cell.kind === 'collection') return isLocal(cell.columns);
    return (cell.kind === 'variable' || cell.kind === 'array') && local.has(cell);
  };
  return isLocal(value);
}

/** Declares what holds the value of whichever arm runs, and gives that. An arm may give none. */
export function meet(
  cx: Lowering,
  arms: Arm[],
  name: string,
  at: Span,
  annotation?: Annotation,
): Value {
  for (const arm of arms) {
    const [statements, value] = cx.aside(() => present(cx, arm.value));
    arm.statements.push(...statements);
    arm.value = value;
  }
  for (const arm of arms.some(({ value }) => value.kind === 'record' && !value.tuple) ? arms : []) {
    if (arm.value.kind === 'void') arm.value = asRecord(arm.value);
  }
  const giving = arms.filter(({ value }) => value.kind !== 'void' && value.kind !== 'never');
  if (giving.length === 0) return arms.every(({ value }) => value.kind === 'never') ? NEVER : VOID;
  const [{ value: first }] = giving;
  const agree =
    !isScalar(first) && arms.every(({ value }) => value.kind === 'never' || isSame(value, first));
  if (
    agree &&
    !isMadeIn(
      cx,
      first,
      arms.flatMap(({ statements }) => statements),
    )
  )
    return first;

  const records = giving.flatMap(({ value }) => (value.kind === 'record' ? [value] : []));
  const shapes = records.map((record) => shapeOf(cx, record, at));
  const result =
    records.length > 0
      ? declareHome(
          cx,
          `${cx.keyOf(at)}?`,
          name,
          shapes.reduce(widen),
          at,
          records.find(({ frozen }) => !frozen) ?? records[0],
        )
      : { ...variable(name, 'any'), annotation, at };
  if (result.kind === 'variable') cx.emit(declare(result, undefined, at));
  for (const { statements, value, at: from } of giving) {
    const deliver = (): void =>
      result.kind === 'record'
        ? copyInto(cx, result, value, from, true)
        : setVariable(cx, result, value, from);
    statements.push(...cx.aside(deliver)[0]);
  }
  if (result.kind === 'record') {
    if (!name.endsWith(')')) result.holder.name = 'a value that is chosen at run time';
    return { ...result, replaceable: false };
  }
  cx.fixed.set(result, undefined);
  return read(result, at);
}

/** Evaluates a value now, so that later statements cannot change it. */
export const settled = (cx: Lowering, value: Value, name?: string): Value =>
  isExpr(value) ? cx.keep(value, name) : value;
