// The members that an object may lack. Their cells hold zeros then, where JavaScript gives `undefined`,
// so a read is tested. A union from outside has its tag for that. Any other object has a flag.
//
//   const s = c ? { r } : { w };       let s_r, s_w, s_?r, s_?w; ...
//   use(s.r);                          if (s_?r) fail; use(s_r);
import { bool, constant, fail, op, text, when } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { truthy } from '../scalars';
import { brandsOf } from '../shapes';
import { ABSENCE, flagOf, isOfBrand, KIND, type Cell, type RecordValue } from '../values';
import { tagFor } from './brands';
import { valueIn } from './cells';

const constantOf = (value: string | number | boolean): Expr =>
  typeof value === 'string'
    ? text(value)
    : typeof value === 'number'
      ? constant(value, 'any')
      : bool(value);

export function lacks({ members, union }: RecordValue, name: string, at: Span): Expr {
  if (!members.has(name)) return bool(true);
  const flag = members.get(flagOf(name));
  if (flag) return truthy(valueIn(flag, at) as Expr);
  const others = union?.variants?.filter(([, own]) => !own.includes(name)) ?? [];
  if (others.length === 0) return bool(false);
  const tag = valueIn(members.get(union!.tag!)!, at) as Expr;
  return others
    .map(([value]) => op('eq', [tag, constantOf(value)], 'bool', at))
    .reduce((a, b) => op('or', [a, b], 'bool', at));
}

/** What the flag of a member is to hold in a copy of this object. */
export function flagFor(record: RecordValue, name: string, at: Span): Expr {
  const test = lacks(record, name, at);
  return test.kind === 'const'
    ? constant(test.value, 'any')
    : op('select', [test, constant(1, 'any'), constant(0, 'any')], 'any', at);
}

/** The cell that a copy takes a member from. The object need not have the flags that the copy has. */
export const cellOrFlag = (record: RecordValue, name: string, at: Span): Cell | undefined =>
  record.members.get(name) ??
  (name === KIND ? brandsOf(record).map(tagFor)[0] : undefined) ??
  (name !== ABSENCE && !isOfBrand(name) && name.startsWith(ABSENCE)
    ? flagFor(record, name.slice(1), at)
    : undefined);

/** Rejects the launch if the object lacks this member. */
export function requireMember(cx: Lowering, record: RecordValue, name: string, at: Span): void {
  if (record.partial?.has(name) && !cx.setting.options.unchecked)
    cx.emit(when(lacks(record, name, at), [fail(at, [], 'absent')], [], at));
}
