// Typing makes every product and every sum with a u32 wide. Wherever only the low 32 bits of the
// result are used, this pass does the arithmetic, and keeps the variables, in 32 bits.
import { convert, int, isOp, load, op, read, select } from '../ir/build';
import { isInteger, type Expr, type Routine, type Stmt } from '../ir/nodes';
import type { OpName } from '../ir/ops';
import {
  declaredIn,
  expressionsOf,
  mapExpressions,
  mapOperands,
  operands,
  resultsOf,
  rewriteExpressions,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  visitStatements,
  type Slot,
} from '../ir/walk';

/** The low bits of these results depend only on the low bits of the operands. */
export const MODULAR = new Set<OpName>(['add', 'sub', 'mul', 'neg', 'select']);

const isWide = (slot: Slot): boolean =>
  (slot.kind === 'array' ? slot.element : slot.type) === 'wide';
const truncates = (expr: Expr): boolean =>
  isOp(expr, 'convert') && isInteger(expr.type) && expr.args[0].type === 'wide';

/** The wide slots of which no more than the low bits is ever used. */
export function narrowable(body: Stmt[]): Set<Slot> {
  const slots = new Set([...declaredIn(body)].filter(isWide));
  if (slots.size === 0) return slots;
  const values = valuesBySlot(body);
  const pending: [Expr, lowOnly: boolean][] = [];
  visitStatements(body, (stmt) => resultsOf(stmt).forEach((result) => slots.delete(result)));
  visitStatements(body, (stmt) => {
    const target = 'variable' in stmt ? stmt.variable : 'array' in stmt ? stmt.array : undefined;
    for (const expr of expressionsOf(stmt)) pending.push([expr, !!target && slots.has(target)]);
  });
  while (pending.length > 0) {
    const [expr, lowOnly] = pending.pop()!;
    const slot = slotRead(expr);
    if (slot && !lowOnly && slots.delete(slot)) {
      for (const value of values.get(slot) ?? []) pending.push([value, false]);
    }
    const passes = lowOnly && expr.type === 'wide' && expr.kind === 'op' && MODULAR.has(expr.op);
    for (const operand of operands(expr)) pending.push([operand, passes || truncates(expr)]);
  }
  return slots;
}

export function narrow<Narrowed extends Routine>(routine: Narrowed): Narrowed {
  const replacements = new Map<Slot, Slot>();
  for (const slot of narrowable(routine.body)) {
    replacements.set(
      slot,
      slot.kind === 'array' ? { ...slot, element: 'i32' } : { ...slot, type: 'i32' },
    );
  }
  const narrowed = <Kept extends Slot>(slot: Kept): Kept | undefined =>
    replacements.get(slot) as Kept | undefined;

  function lowBits(expr: Expr): Expr {
    if (expr.kind === 'const') return int(expr.value);
    if (expr.kind === 'read') return convert(read(narrowed(expr.variable) ?? expr.variable), 'i32');
    if (expr.kind === 'load') {
      return convert(
        load(narrowed(expr.array) ?? expr.array, exact(expr.index), expr.guarded, expr.at),
        'i32',
      );
    }
    if (expr.kind !== 'op' || !MODULAR.has(expr.op)) return convert(exact(expr), 'i32');
    if (expr.op !== 'select') return op(expr.op, expr.args.map(lowBits), 'i32', expr.at);
    return select(exact(expr.args[0]), lowBits(expr.args[1]), lowBits(expr.args[2]));
  }

  function exact(expr: Expr): Expr {
    return truncates(expr)
      ? convert(lowBits(operands(expr)[0]), expr.type)
      : mapOperands(expr, exact);
  }

  const body = rewriteStatements(routine.body, (stmt): Stmt => {
    if (stmt.kind === 'loop')
      return { ...stmt, counter: stmt.counter && (narrowed(stmt.counter) ?? stmt.counter) };
    const variable = 'variable' in stmt && narrowed(stmt.variable);
    const array = 'array' in stmt && narrowed(stmt.array);
    if (!variable && !array) return mapExpressions(stmt, exact);
    const cut = mapExpressions(stmt, (expr) =>
      expr.type === 'wide' ? lowBits(expr) : exact(expr),
    );
    return { ...cut, ...(variable ? { variable } : { array }) } as Stmt;
  });
  return { ...routine, body };
}

/** Removes the marks that only the `check` device needs. */
export const dropCuts = <Cut extends Routine>(routine: Cut): Cut => ({
  ...routine,
  body: rewriteExpressions(routine.body, (expr) => (isOp(expr, 'cut') ? expr.args[0] : expr)),
});
