// What comes out of a function that stays a call: its result, and what it does to objects that its
// caller can see. A new object comes back as its numbers, and the caller builds it again.
import type { Expr, Span, Stmt } from '../../ir/nodes';
import type { Holder, ObjectEvent } from '../../ir/objects';
import { visitStatements } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import { touch, valueIn } from '../objects/cells';
import { arrayLiteral } from '../objects/collections';
import { addMember, newRecord } from '../objects/records';
import { isExpr, type Cell, type RecordValue, type Value } from '../values';
import { isEverywhere, type Inputs } from './inputs';

/** The function's value, with the position among its results in place of each number. */
export type Returned = number | Cell | { record: RecordValue; members: [string, Returned][] };

/** Undefined if the value cannot leave the function. Adds its numbers and objects to the lists. */
export function takeApart(
  cx: Lowering,
  cell: Cell,
  numbers: Expr[],
  objects: Holder[],
  at: Span,
): Returned | undefined {
  if (cell.kind === 'never' || isEverywhere(cell)) return cell;
  if (isExpr(cell) || cell.kind === 'variable') return numbers.push(valueIn(cell, at) as Expr) - 1;
  if (
    cell.kind !== 'record' ||
    cell.holder.outlives ||
    objects.includes(cell.holder) ||
    cell.brands?.some(({ isLocal }) => isLocal)
  )
    return undefined;
  objects.push(cell.holder);
  touch(cx, cell, 'read', at);
  const members: [string, Returned][] = [];
  for (const [name, inner] of cell.members) {
    const member = takeApart(cx, inner, numbers, objects, at);
    if (member === undefined) return undefined;
    members.push([name, member]);
  }
  return { record: cell, members };
}

export function putTogether(
  cx: Lowering,
  returned: Returned,
  numbers: Expr[],
  at: Span,
  path = '',
): Value {
  if (typeof returned === 'number') return numbers[returned];
  if (!('members' in returned) || 'kind' in returned) return returned as Value;
  const { tuple, literal, partial, brands } = returned.record;
  const values = returned.members.map(([name, member]) =>
    putTogether(cx, member, numbers, at, `${path}/${name}`),
  );
  if (literal && path === '') return arrayLiteral(cx, values, at);
  const record = { ...newRecord(cx, at, tuple), key: cx.keyOf(at) + path };
  returned.members.forEach(([name], i) => addMember(cx, record, name, values[i], at));
  return { ...record, brands, partial: new Set(partial) };
}

export type Access = ObjectEvent & { event: 'read' | 'write' };

/**
 * The reads and writes of objects that outlive the call, once each. Undefined if the function leaves
 * a copy behind, in one of those or in its result, which analysis/sharing.ts could not follow.
 */
export function accessesIn(body: Stmt[], returned: Holder[]): Access[] | undefined {
  const accesses = new Map<Holder, Map<string, Access>>();
  const pairs: [Holder, Holder][] = [];
  const spread: Holder[] = [];
  visitStatements(body, (stmt) => {
    if (stmt.kind !== 'object') return;
    if (stmt.event === 'spread') spread.push(stmt.from);
    if (stmt.event === 'copy') pairs.push(...stmt.pairs);
    if ((stmt.event !== 'read' && stmt.event !== 'write') || !stmt.holder.outlives) return;
    getOrInsert(accesses, stmt.holder, () => new Map()).set(`${stmt.event} ${stmt.member}`, stmt);
  });
  const isShared = (holder: Holder): boolean => {
    const linked = new Set([holder]);
    for (const one of linked)
      for (const pair of pairs) if (pair.includes(one)) pair.forEach((other) => linked.add(other));
    return [...linked].some(
      (other) => other !== holder && (other.outlives || returned.includes(other)),
    );
  };
  if (pairs.some(([, to]) => to.outlives) || returned.some(isShared)) return undefined;
  // Nor could objects/origins.ts follow a spread.
  if (spread.some((holder) => holder.outlives || isShared(holder))) return undefined;
  return [...accesses.values()].flatMap((own) => [...own.values()]);
}

/** Notes at a call what the function does. `own` are the holders that it has for the objects passed. */
export function replay(cx: Lowering, accesses: Access[], own: Holder[], inputs: Inputs): void {
  const writes = accesses.filter(({ event }) => event === 'write');
  // Their order is not kept, so any read may follow any write.
  for (const access of [...writes, ...accesses.filter(({ event }) => event === 'read')]) {
    const passed = inputs.objects.filter((_, i) => own[i] === access.holder);
    if (passed.length === 0) cx.emit({ ...access, reference: undefined });
    for (const { given } of passed) touch(cx, given, access.event, access.at, access.member);
  }
}
