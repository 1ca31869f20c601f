// Objects and tuples. A name for one is resolved at build time, so sharing an object between names
// and helpers costs nothing and behaves as in JavaScript.
import { Refusal } from '../../diagnostics/refusal';
import { problem } from '../../diagnostics/reporter';
import { isPrivate } from '../../frontend/classes';
import type { Declared } from '../../frontend/declared';
import { BLANK, constant, declare, fail, variable } from '../../ir/build';
import type { Span, Variable } from '../../ir/nodes';
import type { Lowering } from '../context';
import { asScalar, present } from '../scalars';
import { holdsNothing, MAYBE_NUMBER, withFlags } from '../shapes';
import { changeConstant } from '../specialise/interpret';
import {
  describe,
  flagOf,
  isBox,
  isExpr,
  isHidden,
  isSame,
  isScalar,
  isView,
  PLAIN,
  VOID,
  type Brand,
  type Cell,
  type ElementCell,
  type RecordValue,
  type Value,
} from '../values';
import { branded, storable } from './brands';
import { CONSTANT, refuseCarried, setCell, touch, valueIn } from './cells';
import { copyInto, copyOf, declareStorage, shapeOf } from './copies';
import { sizeOf } from './elements';
import { asChoice } from './functions';
import { unlessLacking } from './lacking';
import { isDemoted } from './literals';
import { asRead, requireObject } from './presence';
import { replaceRow } from './slices';

/** The object that a replaceable record holds now. */
export function refer(cx: Lowering, record: RecordValue, at: Span, member = ''): RecordValue {
  if (!record.replaceable || record.reference || record.frozen) return record;
  const key = `${cx.keyOf(at)}&${member}`;
  const isSnapshot = cx.decisions.is('snapshot', key);
  if (isSnapshot && isView(record) && record.holder.outlives) {
    const fix = 'Copy the old row first, with `slice`.';
    throw problem(
      'unsupported-syntax',
      at,
      'A row of an argument that is used after a row was replaced',
      fix,
    );
  }
  if (isSnapshot) return { ...copyOf(cx, key, record.holder.name, record, at), replaceable: false };
  const reference = { holder: record.holder, key };
  cx.emit({ kind: 'object', event: 'refer', reference, at });
  return { ...record, reference };
}

/** An object with no declared type has only the members of the variants that the kernel makes. */
const mayBeVariant = ({ tuple, element, frozen }: RecordValue): boolean =>
  !tuple && !element?.columns.buffer && (!frozen || frozen === CONSTANT);

/** A member that the object lacks is a zero here. */
function heldMember(cx: Lowering, record: RecordValue, name: string, at: Span): Value {
  const cell = record.members.get(name);
  requireObject(cx, record, at);
  if (!cell && cx.setting.region && name !== 'length' && name in (record.tuple ? [] : {}))
    throw new Refusal(
      [`it uses \`${name}\`, which its object inherits`, 'Give the object a member of that name.'],
      at,
    );
  if (!cell && record.tuple) return name === 'length' ? sizeOf(record) : VOID;
  if (!cell) return mayBeVariant(record) ? { kind: 'void', absent: at } : VOID;
  touch(cx, record, 'read', at, name);
  const value = valueIn(cell, at);
  return value.kind === 'record' ? refer(cx, value, at, name) : value;
}

export function getMember(cx: Lowering, record: RecordValue, name: string, at: Span): Value {
  refuseCarried(record.members.get(name), at);
  return takeMember(cx, record, name, at);
}

/** The same for a member that only moves, which a string of the host can. */
export const takeMember = (cx: Lowering, record: RecordValue, name: string, at: Span): Value =>
  asRead(unlessLacking(cx, record, name, heldMember(cx, record, name, at), at));

/** The members, in order, as a spread or a rest element takes them. */
export function membersOf(cx: Lowering, record: RecordValue, at: Span): [string, Value][] {
  return [...record.members.keys()]
    .filter((name) => !isHidden(name, record))
    .map((name) => {
      cx.spend(at);
      if (record.tuple) refuseCarried(record.members.get(name), at);
      return [name, heldMember(cx, record, name, at)];
    });
}

export function setMember(
  cx: Lowering,
  record: RecordValue,
  name: string,
  value: Value,
  at: Span,
): void {
  if (cx.setting.interprets) return changeConstant(cx, record, name, value, at);
  const cell = record.members.get(name);
  const isBeingMade = !record.tuple && cx.isStraightFrom(record.born);
  if (isBeingMade && (!cell || record.frozen)) {
    cx.undo.push(() => (cell ? record.members.set(name, cell) : record.members.delete(name)));
    return addMember(cx, record, name, value, at);
  }
  if (record.frozen) throw problem('read-only', at, cx.reporter.text(at), record.frozen);
  requireObject(cx, record, at);
  if (!cell && record.born && !record.tuple && present(cx, value).kind !== 'never')
    return makeRoom(cx, record, name, value, at);
  if (!cell && mayBeVariant(record)) return cx.emit(fail(at, [], 'absent'));
  if (!cell) throw problem('unknown-member', at, name);
  if (cell.kind === 'broken') throw cell.problem;
  refuseCarried(cell, at);
  if (present(cx, value).kind === 'never') return undefined;
  const held = storable(cx, value);
  const mayGrow = held.kind === 'record' && !record.element?.columns.buffer;
  if (mayGrow && isScalar(cell) && (isBox(held) || holdsNothing(held)) && !cx.setting.region) {
    cx.decisions.grow(`${record.key}.${name}`, MAYBE_NUMBER);
  } else if (isView(cell) && record.element?.columns.buffer) {
    return replaceRow(cx, cell, value, at);
  } else if (cell.kind === 'variable' || cell.kind === 'element') {
    setCell(cx, cell, asScalar(cx, value, at), at);
  } else if (cell.kind === 'record' && cell.replaceable && !cell.reference) {
    copyInto(cx, cell, value, at);
  } else if (storable(cx, cell).kind === 'record' && held.kind === 'record') {
    cx.decisions.grow(`${record.key}.${name}`, shapeOf(cx, held, at));
  } else if ((cell.kind === 'void' || isBox(cell)) && isScalar(value)) {
    cx.decisions.grow(`${record.key}.${name}`, MAYBE_NUMBER);
  } else if (!isSame(cell, value) && ![cell, value].some((one) => isDemoted(cx, one))) {
    if (cell.kind === 'record') throw problem('type-mismatch', at, describe(cell), describe(value));
    throw problem(
      'read-only',
      at,
      cx.reporter.text(at),
      `it holds ${describe(cell)}, which must be known at build time`,
    );
  }
  const flag = record.partial?.has(name) && record.members.get(flagOf(name));
  if (flag) setCell(cx, flag as Variable | ElementCell, constant(0, 'any'), at);
  touch(cx, record, 'write', at, name);
  const buffer = record.element?.columns.buffer;
  if (!buffer) return undefined;
  buffer.record.mutates.add(buffer.path);
  return void (buffer.record.assigns ??= new Map()).set(`${buffer.path}.${name}`, [
    buffer.path,
    name,
  ]);
}

/** A member that an object may get later has room from the start, and a flag that says that it is not there yet. */
function makeRoom(cx: Lowering, record: RecordValue, name: string, value: Value, at: Span): void {
  const held = storable(cx, asChoice(cx, value, at));
  const members = new Map([[name, held.kind === 'record' ? shapeOf(cx, held, at) : null]]);
  cx.decisions.grow(`${record.key}+`, withFlags({ members, partial: new Set([name]) }));
}

/** An object with no members yet. */
export function newRecord(cx: Lowering, at: Span, tuple = false, brand?: Brand): RecordValue {
  const holder = { name: tuple ? 'an array literal' : 'an object literal' };
  const frozen = cx.setting.constant ? CONSTANT : undefined;
  if (!frozen) cx.emit({ kind: 'object', event: 'create', holder, at });
  const key = cx.keyOf(at);
  const later = !tuple && !frozen && cx.decisions.shape(`${key}+`);
  const room = later ? declareStorage(cx, key, 'later', later, at) : undefined;
  if (room) copyInto(cx, room, { ...branded(PLAIN), brands: undefined }, at, true);
  const [members, partial] = [new Map(room?.members), new Set(room?.partial)];
  const brands = brand && [brand];
  if (brand) (cx.outside.boundary.constructed ??= new Set()).add(brand.tag);
  return {
    kind: 'record',
    key,
    tuple,
    members,
    partial,
    brands,
    holder,
    frozen,
    born: cx.statements,
  };
}

function cellFor(cx: Lowering, record: RecordValue, name: string, value: Value, at: Span): Cell {
  const key = `${record.key}.${name}`;
  if (value.kind !== 'function' && cx.decisions.shape(key)) return copyOf(cx, key, name, value, at);
  // A number that may be undefined is copied, as any other is.
  if (isBox(value) && !record.frozen) return copyOf(cx, key, name, value, at);
  if (!isScalar(value)) return value;
  const scalar = asScalar(cx, value, at);
  if (record.frozen && scalar.kind === 'const') return scalar;
  const cell = { ...variable(record.tuple ? `item_${name}` : name, 'any'), at };
  cx.emit(declare(cell, scalar, at));
  cx.firstValues.set(cell, scalar);
  return cell;
}

/** Gives a member to a new object, which is made `at` that place. */
export function addMember(
  cx: Lowering,
  record: RecordValue,
  name: string,
  given: Value,
  at: Span,
): void {
  const value = present(cx, given);
  if (value.kind === 'never' && !record.tuple) return;
  record.members.set(name, cellFor(cx, record, name, value.kind === 'never' ? BLANK : value, at));
  if (record.partial!.delete(name)) record.members.delete(flagOf(name));
}

export function tupleOf(cx: Lowering, values: Value[], at: Span): RecordValue {
  const tuple = newRecord(cx, at, true);
  values.forEach((value, i) => addMember(cx, tuple, String(i), value, at));
  return tuple;
}

export const itemsOf = (cx: Lowering, tuple: RecordValue, at: Span): Value[] =>
  membersOf(cx, tuple, at).map(([, member]) => member);

/** Names a new record's variables after it, and widens those that its type declares as wider. */
export function adopt(record: RecordValue, name: string, type?: Declared): void {
  if (record.frozen || record.element) return;
  const fresh = record.holder.name.endsWith(' literal');
  if (fresh && name) record.holder.name = name;
  for (const [member, cell] of record.members) {
    const declared = type?.kind === 'record' ? type.members.get(member) : undefined;
    if (cell.kind === 'record' && (declared || fresh))
      adopt(cell, name && `${name}.${member}`, declared);
    if (cell.kind !== 'variable') continue;
    if (fresh && name) cell.name = `${name}_${member}`.replaceAll('.', '_');
    if (declared?.kind === 'scalar' && declared.annotation === 'f64') cell.annotation = 'f64';
  }
}

/** A constant as JavaScript holds it, without the functions in it. Undefined if it is no constant. */
export function plainValue(cx: Lowering, value: Cell, at: Span): unknown {
  cx.spend(at);
  if (isExpr(value) && value.kind === 'const')
    return value.text ?? value.big ?? (value.type === 'bool' ? value.value === 1 : value.value);
  if (value.kind !== 'record' || value.frozen !== CONSTANT) return undefined;
  const members = [...value.members]
    .filter(([name]) => !(value.brands && isPrivate(name)))
    .map(([name, cell]) => [name, plainValue(cx, cell, at)]);
  return value.tuple ? members.map(([, member]) => member) : Object.fromEntries(members);
}
