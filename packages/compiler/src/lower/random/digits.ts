// Which draws need more digits than a single has. In `Math.floor(10 + 6 * Math.random())` a sum of singles may
// round up to 16, and 24 bits would reach only some of the integers in `Math.floor(1e9 * Math.random())`.
import { BIT_OPS, isAny, numberIn } from '../../ir/formulas';
import { isWord, type Expr, type Stmt } from '../../ir/nodes';
import { ROUNDINGS } from '../../ir/ops';
import { isDraw } from '../../ir/random';
import {
  operands,
  slotRead,
  valuesBySlot,
  visitExpressions,
  visitStatements,
  type Slot,
} from '../../ir/walk';

/** Up to so many integers, 24 bits favour none by more than 1 in 4,096. */
const FEW = 2 ** 12;

/** The values that are cut to whole numbers. */
function cutValuesIn(body: Stmt[]): Expr[] {
  const cut: Expr[] = [];
  visitExpressions(body, (expr) => {
    if (isAny(expr, ...ROUNDINGS, ...BIT_OPS) || (isAny(expr, 'convert') && isWord(expr.type)))
      cut.push(...operands(expr));
  });
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'store' && isWord(stmt.array.element) && stmt.array.narrow !== 'f16')
      cut.push(stmt.value);
  });
  return cut;
}

/** Those that become a whole number through plain arithmetic, in which no other single takes part. */
export function drawsInDoubles(body: Stmt[]): Set<Expr> {
  const values = valuesBySlot(body);
  const origin = (expr: Expr, seen = new Set<Expr>()): Expr => {
    const [only, other] = (expr.kind === 'read' && values.get(expr.variable)) || [];
    return only && !other && !seen.has(only) ? origin(only, seen.add(only)) : expr;
  };
  const isAmongFew = (expr: Expr): boolean => {
    const factors = isAny(expr, 'mul') ? expr.args.map((arg) => origin(arg)) : [];
    return factors.some(isDraw) && factors.some((one) => Math.abs(numberIn(one)!) <= FEW);
  };

  const found = new Set<Expr>();
  for (const cut of cutValuesIn(body).filter((one) => !isAmongFew(origin(one)))) {
    const [parts, seen] = [[cut], new Set<Slot>()];
    let hasSingle = false;
    for (const part of parts) {
      const slot = slotRead(part);
      if (isDraw(part) || seen.has(slot!)) continue;
      if (slot) {
        seen.add(slot);
        hasSingle ||= isSingleSlot(slot);
        if (slot.kind === 'variable' || slot.literal) parts.push(...(values.get(slot) ?? []));
      } else if (isAny(part, 'add', 'sub', 'mul', 'div', 'neg', 'min', 'max', 'toNumber'))
        parts.push(...part.args);
      else if (isAny(part, 'select')) parts.push(...part.args.slice(1));
      else hasSingle ||= part.type === 'f32';
    }
    if (!hasSingle) for (const part of parts.filter(isDraw)) found.add(part);
  }
  return found;
}

const isSingleSlot = (slot: Slot): boolean =>
  slot.annotation === 'f32' ||
  (slot.kind === 'array' && (slot.element === 'f32' || slot.narrow === 'f16'));
