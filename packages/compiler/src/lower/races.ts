// Makes an update that threads share atomic, where that keeps its meaning. A launch is refused for any
// other race that the build can see.
//
//   bins[key[i]] = add(bins[key[i]], 1)      =>      atomic.add(bins[key[i]], 1)
import { findRaces } from '../analysis/races/index';
import { sameExpression } from '../ir/compare';
import { BIT_OPS, isAny, numberIn } from '../ir/formulas';
import {
  isBig,
  isFloat,
  type AtomicOp,
  type Expr,
  type Kernel,
  type Load,
  type Store,
} from '../ir/nodes';
import type { OpName } from '../ir/ops';
import {
  operands,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { toNumber } from './scalars';

const ATOMICS: Partial<Record<OpName, AtomicOp>> = {
  add: 'add',
  sub: 'sub',
  bitAnd: 'and',
  bitOr: 'or',
  bitXor: 'xor',
};

interface Update {
  op: AtomicOp;
  old: Load;
  operand: Expr;
}

/** Whether a value is a sum of 32-bit integers, so that to wrap it before it is added changes nothing. */
function isWhole(expr: Expr, given: Map<Slot, Expr[]>, seen = new Set<Slot>()): boolean {
  const whole = (part: Expr): boolean => isWhole(part, given, seen);
  if (expr.type === 'bool' || expr.kind === 'builtin' || expr.kind === 'length') return true;
  if (expr.kind === 'const') return (numberIn(expr)! | 0) === numberIn(expr);
  if (isAny(expr, ...BIT_OPS)) return true;
  if (isAny(expr, 'convert')) return /^[iu]32$/.test(expr.type);
  if (isAny(expr, 'select', 'add', 'sub', 'neg', 'abs', 'min', 'max', 'toNumber'))
    return operands(expr)
      .slice(isAny(expr, 'select') ? 1 : 0)
      .every(whole);
  const slot = slotRead(expr);
  if (!slot) return false;
  if (slot.kind === 'array' && !slot.literal)
    return /^[iu]32$/.test(slot.element) && slot.narrow !== 'f16';
  if (!given.has(slot)) return /^([iu]32|boolean)$/.test(slot.annotation ?? '');
  return seen.has(slot) || (!!seen.add(slot) && given.get(slot)!.every(whole));
}

function updateIn({ array, index, value }: Store): Update | undefined {
  const op = value.kind === 'op' && ATOMICS[value.op];
  if (!op) return undefined;
  const args = operands(value);
  const at = args.findIndex(
    (arg) => arg.kind === 'load' && arg.array === array && sameExpression(arg.index, index),
  );
  if (at < 0 || (at > 0 && op === 'sub')) return undefined;
  return { op, old: args[at] as Load, operand: args[1 - at] };
}

/** Whether an `f32` holds it. */
const isSingle = (expr: Expr): boolean =>
  expr.kind === 'load'
    ? expr.array.element === 'f32'
    : Math.fround(numberIn(expr)!) === numberIn(expr);

function updatesIn(kernel: Kernel, inDoubles: boolean): Map<Store, Update> {
  const updates = new Map<Store, Update>();
  let given: Map<Slot, Expr[]> | undefined;
  visitStatements(kernel.body, (stmt) => {
    const update = stmt.kind === 'store' && updateIn(stmt);
    if (!update) return;
    const { element, narrow, owner, space } = stmt.array;
    if (space === 'private' || owner) return;
    if (narrow === 'u8c' || narrow === 'f16') return;
    const adds = update.op === 'add' || update.op === 'sub';
    const mayRound = !inDoubles && !kernel.options.strict;
    const keepsMeaning = isFloat(element)
      ? adds && (element === 'f64' || mayRound || isSingle(update.operand))
      : !adds || isBig(element) || isWhole(update.operand, (given ??= valuesBySlot(kernel.body)));
    if (keepsMeaning) updates.set(stmt, update);
  });
  return updates;
}

export function settleRaces(kernel: Kernel, inDoubles: boolean): Kernel {
  const updates = updatesIn(kernel, inDoubles);
  const loads = new Map([...updates].map(([stmt, { old }]) => [stmt, old]));
  const { contended, races } = findRaces(kernel, loads);
  const body = rewriteStatements(kernel.body, (stmt) => {
    if (stmt.kind !== 'store' || !contended.has(stmt)) return stmt;
    const { op, operand } = updates.get(stmt)!;
    const { array, index, at } = stmt;
    return {
      kind: 'atomic',
      op,
      array,
      index,
      args: [operand.type === 'bool' ? toNumber(operand) : operand],
      guarded: true,
      at,
    };
  });
  return { ...kernel, body, boundary: { ...kernel.boundary, races } };
}
