// Expressions that have a value for each lane.
import { int } from './build';
import type { Expr, Type } from './nodes';
import type { OpName } from './ops';
import { operands } from './walk';

export function isVector(expr: Expr): boolean {
  if (expr.kind === 'read') return !!expr.variable.lanes;
  if (expr.kind === 'op' && (expr.op === 'any' || expr.op === 'laneBits')) return false;
  return (
    (expr.kind === 'op' && (expr.op === 'broadcast' || expr.op === 'ramp')) ||
    operands(expr).some(isVector)
  );
}

/** It folds nothing, since the rules for scalars may skip an operand. */
export const lanewise = (op: OpName, type: Type, ...args: Expr[]): Expr => ({
  kind: 'op',
  op,
  type,
  args,
});

export const broadcast = (value: Expr): Expr => lanewise('broadcast', value.type, value);
export const ramp = (first: Expr, stride: number): Expr =>
  lanewise('ramp', first.type, first, int(stride));
export const anyLane = (mask: Expr): Expr => lanewise('any', 'bool', mask);
export const blend = (mask: Expr, value: Expr, old: Expr): Expr =>
  lanewise('select', old.type, mask, value, old);
