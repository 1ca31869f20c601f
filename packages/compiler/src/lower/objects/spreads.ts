// `{ ...source }`, and the rest of a pattern.
import { isPrivate } from '../../frontend/classes';
import { bool, constant, isConst, op } from '../../ir/build';
import { raw } from '../../ir/formulas';
import type { Expr, Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { truthy } from '../scalars';
import { ABSENCE, flagOf, MARK, type RecordValue, type Value } from '../values';
import { valueIn } from './cells';
import { namesIn } from './elements';
import { chooseValue } from './joins';
import { NO_KEY } from './presence';
import { addMember, membersOf } from './records';
import { lacks } from './variants';

/** The objects that a spread has gone into. */
const filled = new WeakSet<RecordValue>();

/** Whether an object lacks the key of a member, which has this value. */
function lacksKey(record: RecordValue, name: string, value: Value, at: Span): Expr {
  const flag = record.partial?.has(name) ? lacks(record, name, at) : bool(false);
  const absence = value.kind === 'record' && !value.isRead && value.members.get(ABSENCE);
  if (!absence) return flag;
  return op('or', [flag, op('eq', [valueIn(absence, at) as Expr, NO_KEY], 'bool', at)], 'bool', at);
}

/** An object from outside may have members that its type lacks. The launch copies those of the first, by its mark. */
function noteSpread(
  cx: Lowering,
  record: RecordValue,
  source: RecordValue,
  isWhole: boolean,
  at: Span,
): void {
  const isMarked = isWhole && !filled.has(record);
  const overrides = namesIn(record).filter((name) => !source.members.has(name));
  filled.add(record);
  cx.emit({
    kind: 'object',
    event: 'spread',
    from: source.holder,
    to: record.holder,
    overrides,
    isMarked,
    at,
  });
  const mark = isMarked && source.members.get(MARK);
  if (mark)
    addMember(
      cx,
      record,
      MARK,
      raw('sub', constant(0, 'any'), raw('abs', valueIn(mark, at) as Expr)),
      at,
    );
}

export function addMembers(
  cx: Lowering,
  record: RecordValue,
  source: RecordValue,
  at: Span,
  except?: string[],
): void {
  // A spread of `undefined` gives nothing, where a pattern throws.
  const absence = !except && source.members.get(ABSENCE);
  const isGone = absence ? truthy(valueIn(absence, at) as Expr) : bool(false);
  const there = new Map([...source.members].filter(([name]) => name !== ABSENCE));
  const members = membersOf(cx, absence ? { ...source, members: there } : source, at);
  if (!record.frozen && !cx.setting.region) noteSpread(cx, record, source, !except, at);
  members.forEach(([name, given], i) => {
    if (except?.includes(name) || (source.brands && isPrivate(name))) return;
    const earlier = record.members.get(name);
    const test = lacksKey(source, name, given, at);
    const isLacking = cx.keep(absence ? op('or', [isGone, test], 'bool', at) : test, 'lacks');
    const isPartial = earlier
      ? record.partial!.has(name) && !isConst(isLacking, 0)
      : absence || source.partial?.has(name);
    const areLacking =
      earlier && isPartial
        ? cx.keep(op('and', [isLacking, lacks(record, name, at)], 'bool', at), 'lacks')
        : isLacking;
    cx.apart(i, () => {
      const value = earlier
        ? chooseValue(
            cx,
            isLacking,
            () => valueIn(earlier, at),
            () => given,
            at,
          )
        : given;
      addMember(cx, record, name, value, at);
    });
    if (!isPartial) return;
    record.partial!.add(name);
    const flag = op('select', [areLacking, constant(1, 'any'), constant(0, 'any')], 'any', at);
    addMember(cx, record, flagOf(name), flag, at);
  });
}
