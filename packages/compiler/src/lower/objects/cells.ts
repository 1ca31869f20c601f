// Objects to scalars. Each number in an object has a cell: a variable, or an element of an array.
//
//   const p = { x: a, y: 1 };        let p_x = a; let p_y = 1;
//   p.x += p.y;                      p_x = p_x + p_y;
import { problem } from '../../diagnostics/reporter';
import { assign, load, read } from '../../ir/build';
import type { Expr, Span, Variable } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import type { Lowering } from '../context';
import { truthy } from '../scalars';
import {
  isCarried,
  isView,
  type Cell,
  type ElementCell,
  type RecordValue,
  type Value,
} from '../values';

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

const holdersIn = (cell: Cell): Holder[] =>
  cell.kind === 'record' && cell.holder.many && !isView(cell)
    ? [cell.holder, ...[...cell.members.values()].flatMap(holdersIn)]
    : [];

/** Notes that the elements of an array start or cease to change places. `sample` gives one of them. */
export function noteShuffle(cx: Lowering, sample: () => Value, isDone: boolean, at: Span): void {
  const holders = cx.setting.interprets ? [] : holdersIn(cx.aside(sample)[1]);
  if (holders.length > 0) cx.emit({ kind: 'object', event: 'shuffle', holders, isDone, at });
}

export function refuseCarried(cell: Cell | undefined, at: Span): void {
  if (!cell || !isCarried(cell)) return;
  const fix =
    "A kernel can only pass such a member on, in a literal such as `{ id: one.id }`. To use it, declare it as a union such as 'a' | 'b'.";
  throw problem('unsupported-type', at, 'string', fix);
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
