// Objects and tuples. Each number in one is a variable, and a name for one is resolved at build time,
// so sharing an object between names and helpers costs nothing and behaves as in JavaScript.
import type { NodePath } from '@babel/traverse';
import { problem } from '../diagnostics/reporter';
import { assign, BLANK, constant, declare, fail, load, read, variable } from '../ir/build';
import type { Expr, Span, Variable } from '../ir/nodes';
import type { Declared } from '../frontend/declared';
import { functionName, type FunctionPath } from '../frontend/markers';
import { spanOf } from '../frontend/parse';
import { child, children, type Lowering } from './context';
import { copyInto, homeFor, shapeOf } from './copies';
import { asScalar, lowerValue } from './expressions';
import { keyName } from './members';
import { truthy } from './operators';
import { asRecord, requireObject } from './presence';
import { unsupported } from './unsupported';
import {
  ABSENCE,
  describe,
  isExpr,
  isSame,
  isScalar,
  NEVER,
  VOID,
  type Cell,
  type ElementCell,
  type RecordValue,
  type Value,
} from './values';

export const CONSTANT = 'it is part of a constant, which the build has folded in';

export function touch(
  cx: Lowering,
  record: RecordValue,
  event: 'read' | 'write',
  at: Span,
  member?: string,
): void {
  const { holder, reference, frozen } = record;
  if (!frozen) cx.emit({ kind: 'object', event, holder, reference, member, at });
}

/** The object that a replaceable record holds now. */
export function refer(cx: Lowering, record: RecordValue, at: Span, member = ''): RecordValue {
  if (!record.replaceable || record.reference || record.frozen) return record;
  const key = `${cx.keyOf(at)}&${member}`;
  if (cx.findings.snapshots.has(key))
    return { ...homeFor(cx, key, record.holder.name, record, at), replaceable: false };
  const reference = { holder: record.holder, key };
  cx.emit({ kind: 'object', event: 'refer', reference, at });
  return { ...record, reference };
}

/** What is in a cell. An object in it is given as it stands, with no reference taken. */
export function valueIn(cell: Cell, at: Span): Value {
  if (cell.kind === 'broken') throw cell.problem;
  if (cell.kind === 'variable') return read(cell, at);
  if (cell.kind !== 'element') return cell;
  const element = load(cell.array, cell.index, true, at);
  return cell.array.annotation === 'boolean' ? truthy(element) : element;
}

export function setCell(cx: Lowering, cell: Variable | ElementCell, value: Expr, at: Span): void {
  if (cell.kind === 'variable') cx.emit(assign(cell, value, at));
  else cx.emit({ kind: 'store', array: cell.array, index: cell.index, value, guarded: true, at });
}

/** An object with no declared type has only the members of the variants that the kernel makes. */
const mayBeVariant = ({ tuple, element, frozen }: RecordValue): boolean =>
  !tuple && !element?.columns.buffer && (!frozen || frozen === CONSTANT);

/** Code for a variant that never comes is fine. Should it run after all, the launch is rejected. */
export function present(cx: Lowering, value: Value): Value {
  if (value.kind !== 'void' || !value.absent) return value;
  cx.emit(fail(value.absent, [], 'absent'));
  return NEVER;
}

export function getMember(cx: Lowering, record: RecordValue, name: string, at: Span): Value {
  const cell = record.members.get(name);
  requireObject(cx, record, at);
  if (!cell && record.tuple) return name === 'length' ? constant(record.members.size, 'any') : VOID;
  if (!cell) return mayBeVariant(record) ? { kind: 'void', absent: at } : VOID;
  touch(cx, record, 'read', at, name);
  const value = valueIn(cell, at);
  return value.kind === 'record' ? refer(cx, value, at, name) : value;
}

/** The members, in order, as a spread or a rest element takes them. */
export function membersOf(cx: Lowering, record: RecordValue, at: Span): [string, Value][] {
  return [...record.members.keys()]
    .filter((name) => name !== ABSENCE)
    .map((name) => {
      cx.spend(at);
      return [name, getMember(cx, record, name, at)];
    });
}

export function setMember(
  cx: Lowering,
  record: RecordValue,
  name: string,
  value: Value,
  at: Span,
): void {
  const cell = record.members.get(name);
  if (record.frozen) throw problem('read-only', at, cx.reporter.text(at), record.frozen);
  requireObject(cx, record, at);
  if (!cell && mayBeVariant(record)) return cx.emit(fail(at, [], 'absent'));
  if (!cell) throw problem('unknown-member', at, name);
  if (cell.kind === 'broken') throw cell.problem;
  if (present(cx, value).kind === 'never') return undefined;
  if (cell.kind === 'variable' || cell.kind === 'element') {
    setCell(cx, cell, asScalar(cx, value, at), at);
  } else if (cell.kind === 'record' && cell.replaceable && !cell.reference) {
    copyInto(cx, cell, value, at);
  } else if ([cell, value].every(({ kind }) => kind === 'record' || kind === 'void')) {
    cx.findings.grow(
      `${record.key}.${name}`,
      shapeOf(cx, value.kind === 'void' ? asRecord(value) : (value as RecordValue), at),
    );
  } else if (!isSame(cell, value)) {
    if (cell.kind === 'record') throw problem('type-mismatch', at, describe(cell), describe(value));
    throw problem(
      'read-only',
      at,
      cx.reporter.text(at),
      `it holds ${describe(cell)}, which must be known at build time`,
    );
  }
  touch(cx, record, 'write', at, name);
  const buffer = record.element?.columns.buffer;
  return void buffer?.record.mutates.add(buffer.path);
}

/** Builds a new object, one member at a time. */
export class RecordBuilder {
  readonly record: RecordValue;
  private readonly partial = new Set<string>();

  constructor(
    private readonly cx: Lowering,
    private readonly at: Span,
    tuple: boolean,
  ) {
    const holder = { name: tuple ? 'an array literal' : 'an object literal' };
    const frozen = cx.setting.constant ? CONSTANT : undefined;
    this.record = {
      kind: 'record',
      key: cx.keyOf(at),
      tuple,
      members: new Map(),
      partial: this.partial,
      holder,
      frozen,
    };
    if (!frozen) cx.emit({ kind: 'object', event: 'create', holder, at });
  }

  private cellFor(name: string, value: Value): Cell {
    const { cx, at, record } = this;
    const key = `${record.key}.${name}`;
    if ((value.kind === 'record' || value.kind === 'void') && cx.findings.shapes.has(key))
      return homeFor(cx, key, name, value, at);
    if (!isScalar(value)) return value;
    const scalar = asScalar(cx, value, at);
    if (record.frozen && scalar.kind === 'const') return scalar;
    const cell = { ...variable(record.tuple ? `item_${name}` : name, 'any'), at };
    cx.emit(declare(cell, scalar, at));
    return cell;
  }

  set(name: string, given: Value): void {
    const value = present(this.cx, given);
    if (value.kind === 'never' && !this.record.tuple) return;
    this.record.members.set(name, this.cellFor(name, value.kind === 'never' ? BLANK : value));
    this.partial.delete(name);
  }

  spread(source: RecordValue, at: Span, except: ReadonlySet<string> = new Set()): void {
    for (const [name, value] of membersOf(this.cx, source, at)) {
      if (except.has(name)) continue;
      const partial = source.partial?.has(name) && !source.members.has(ABSENCE);
      if (partial && this.record.members.has(name)) throw maybeAbsent(name, at);
      this.set(name, value);
      if (partial) this.partial.add(name);
    }
  }
}

/** A device holds a zero for a member that a variant lacks, and cannot tell that from a real one. */
export const maybeAbsent = (name: string, at: Span): ReturnType<typeof problem> =>
  problem(
    'unsupported-syntax',
    at,
    `A fallback for \`${name}\`, which only some variants have,`,
    'Test the member that tells the variants apart.',
  );

export function tupleOf(cx: Lowering, values: Value[], at: Span): RecordValue {
  const builder = new RecordBuilder(cx, at, true);
  values.forEach((value, i) => builder.set(String(i), value));
  return builder.record;
}

export function lowerObject(cx: Lowering, path: NodePath): RecordValue {
  const builder = new RecordBuilder(cx, spanOf(path.node), false);
  for (const property of children(path, 'properties')) {
    const at = spanOf(property.node);
    if (property.isSpreadElement()) {
      const source = lowerValue(cx, child(property, 'argument'));
      if (source.kind !== 'record')
        throw problem('type-mismatch', at, 'an object', describe(source));
      builder.spread(source, at);
    } else if (property.isObjectProperty()) {
      builder.set(keyName(cx, property), lowerValue(cx, child(property, 'value')));
    } else if (property.isObjectMethod({ kind: 'method' })) {
      const method = property as NodePath as FunctionPath;
      builder.set(keyName(cx, property), {
        kind: 'function',
        name: functionName(method),
        path: method,
        frame: cx.frame,
        via: cx.frame.via,
      });
    } else {
      throw unsupported(property.node, 'A getter or a setter', 'Use a plain member or a function.');
    }
  }
  return builder.record;
}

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
  const members = [...value.members].map(([name, cell]) => [name, plainValue(cx, cell, at)]);
  return value.tuple ? members.map(([, member]) => member) : Object.fromEntries(members);
}
