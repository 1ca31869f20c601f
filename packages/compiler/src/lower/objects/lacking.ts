// To read a member that an object lacks rejects the launch, which keeps the usual read a plain number. Once the kernel
// turns out to expect `undefined` of a read, that one gives a value that may be missing.
//
//   const r = c ? { x } : { x, k };
//   r.k ?? 0                          r_?k ? 0 : r_k
import { constant, op } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { ABSENCE, flagOf, isExpr, type RecordValue, type Value } from '../values';
import { boxed } from './brands';
import { valueIn } from './cells';
import { codeOf } from './presence';
import { lacks, requireMember } from './variants';

/** The key of the read that gave each value. */
const reads = new WeakMap<object, string>();

function orUndefined(cx: Lowering, value: Expr | RecordValue, isLacking: Expr, at: Span): Value {
  const held = isExpr(value) ? boxed(cx.keep(value)) : value;
  const own = held.members.get(ABSENCE);
  const rest = own ? (valueIn(own, at) as Expr) : constant(0, 'any');
  const code = op('select', [isLacking, codeOf({ kind: 'void' }), rest], 'any', at);
  return {
    ...held,
    members: new Map([...held.members, [ABSENCE, cx.keep(code, 'absent')]]),
    partial: new Set([...(held.partial ?? []), ABSENCE]),
  };
}

/** What a read gives, where `value` is in the member's cells. */
export function unlessLacking(
  cx: Lowering,
  record: RecordValue,
  name: string,
  value: Value,
  at: Span,
): Value {
  const hasFlag = record.members.has(flagOf(name)) && !cx.setting.region;
  if (hasFlag && (isExpr(value) || value.kind === 'record')) {
    const key = `${cx.keyOf(at)}.${name}`;
    const mayBeNothing = value.kind === 'record' && value.members.has(ABSENCE);
    if (mayBeNothing || cx.decisions.is('optional', key))
      return orUndefined(cx, value, lacks(record, name, at), at);
    reads.set(isExpr(value) ? value : value.members, key);
  }
  requireMember(cx, record, name, at);
  return value;
}

/** Another read that rejects the launch if there is nothing, until the kernel turns out to expect that. */
export function readOrMiss(
  cx: Lowering,
  key: string,
  strict: () => Value,
  lenient: () => Value,
): Value {
  if (cx.setting.region || cx.setting.interprets) return strict();
  if (cx.decisions.is('optional', key)) return lenient();
  const value = strict();
  if (value.kind === 'record') return { ...value, readKey: key };
  if (!isExpr(value)) return value;
  const own = { ...value };
  reads.set(own, key);
  return own;
}

/** Call it where `undefined` would be a fine value. */
export function allowUndefined(cx: Lowering, value: Value): void {
  if (value.kind === 'record' && value.readKey) cx.decisions.set('optional', value.readKey);
  const key = reads.get(value.kind === 'record' ? value.members : value);
  if (key !== undefined) return void cx.decisions.set('optional', key);
  const first =
    value.kind === 'read' && (cx.fixed.get(value.variable) ?? cx.firstValues.get(value.variable));
  if (first) allowUndefined(cx, first);
}
