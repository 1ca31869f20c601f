// What a routine wants of its whole numbers.
import { isOp, read } from '../../ir/build';
import { isWord, type Expr, type Stmt } from '../../ir/nodes';
import { isComparison, isDivision, type OpName } from '../../ir/ops';
import { expressionsOf, operands, slotRead, visitStatements, type Slot } from '../../ir/walk';
import { MODULAR } from '../numbers';

const PASSING = new Set<OpName>([
  ...MODULAR,
  ...(['abs', 'min', 'max', 'select', 'shl', 'shr', 'convert', 'wrap', 'trunc'] as const),
]);
const DEMANDING = new Set<OpName>(['within', 'rem', 'toIndex', 'fit', 'isWord']);

/** Whether an operand of an expression is wanted, given whether it is. */
type Rule = (expr: Expr, wanted: boolean, position: number) => boolean;

/**
 * Which are worth a launch-time condition that they fit 32 bits: those that reach an index, a comparison
 * or a division. A hash is meant to wrap, and asking that it does not would fail.
 */
export const operandsMatter = (expr: Expr, matters: boolean): boolean => {
  if (expr.kind !== 'op') return expr.kind === 'load';
  if (DEMANDING.has(expr.op) || isComparison(expr.op) || isDivision(expr.op)) return true;
  return matters && PASSING.has(expr.op);
};

/** The variables and literal arrays whose values get to a wanted place. */
export function slotsReached(
  body: Stmt[],
  values: Map<Slot, Expr[]>,
  rule: Rule,
  isWanted: (stmt: Stmt, expr: Expr) => boolean,
): Set<Slot> {
  const found = new Set<Slot>();
  const pending: Expr[] = [];
  const scan = (expr: Expr, wanted: boolean): void => {
    const slot = wanted && slotRead(expr);
    if (slot && !found.has(slot) && (slot.kind === 'variable' || slot.literal)) {
      found.add(slot);
      for (const value of values.get(slot) ?? []) pending.push(value);
    }
    operands(expr).forEach((operand, i) => scan(operand, rule(expr, wanted, i)));
  };
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'for') scan(read(stmt.counter), true);
    for (const expr of expressionsOf(stmt)) scan(expr, isWanted(stmt, expr));
  });
  while (pending.length > 0) scan(pending.pop()!, true);
  return found;
}

export const slotsThatMatter = (body: Stmt[], values: Map<Slot, Expr[]>): Set<Slot> =>
  slotsReached(
    body,
    values,
    operandsMatter,
    (stmt, expr) =>
      stmt.kind === 'switch' ||
      (stmt.kind === 'for' && expr === stmt.to) ||
      ('index' in stmt && expr === stmt.index),
  );

/** The slots of which more than the low 32 bits is used. */
export function slotsUsedWhole(
  body: Stmt[],
  values: Map<Slot, Expr[]>,
  isFraction: (expr: Expr) => boolean,
): Set<Slot> {
  const rule: Rule = (expr, wanted) => {
    if (expr.kind !== 'op') return true;
    if (isOp(expr, 'fit') || (isOp(expr, 'convert') && isOp(expr.args[0], 'fit'))) return wanted;
    if (expr.op === 'wrap' || (expr.op === 'convert' && isWord(expr.type))) return false;
    return wanted || isFraction(expr) || !(MODULAR.has(expr.op) || expr.op === 'select');
  };
  const passesOn = (stmt: Stmt): boolean =>
    stmt.kind === 'declare' ||
    stmt.kind === 'assign' ||
    stmt.kind === 'invoke' ||
    (stmt.kind === 'store' && !!stmt.array.literal);
  return slotsReached(body, values, rule, (stmt) => !passesOn(stmt));
}
