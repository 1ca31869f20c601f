// Marks the products that must be rounded before they are added. A driver may fuse any other with an add.
//
// Fused, `a * b - b * a` is the rounding error of one product and not 0. And the last bit of a double
// decides a remainder, a rounding or an integer.
import { isOp, op } from '../../ir/build';
import { isFloat, type Expr, type Kernel, type Routine } from '../../ir/nodes';
import {
  rewriteExpressions,
  slotRead,
  someExpression,
  valuesBySlot,
  visitExpressions,
  type Slot,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { beforeRoundings, changeChosen, type Values } from './last-bits';

const isNegative = (expr: Expr): boolean =>
  isOp(expr, 'neg') ||
  (expr.kind === 'const' && expr.value < 0) ||
  (isOp(expr, 'mul') && isNegative(expr.args[0]) !== isNegative(expr.args[1]));

interface Products {
  all: Set<Expr>;
  /** One of them is written with a minus sign. */
  negated: boolean;
}

/** Finds the products that a value may be, through variables, choices and signs. */
function productFinder(values: Values): (expr: Expr) => Products {
  const known = new Map<Slot, Products>();
  function find(expr: Expr): Products {
    if (isOp(expr, 'mul')) return { all: new Set([expr]), negated: isNegative(expr) };
    if (isOp(expr, 'neg')) return { ...find(expr.args[0]), negated: true };
    if (isOp(expr, 'select')) return among(expr.args.slice(1));
    const slot = slotRead(expr);
    if (!slot || (slot.kind === 'array' && slot.space !== 'private')) return among([]);
    if (!known.has(slot)) known.set(slot, among([])).set(slot, among(values.get(slot) ?? []));
    return known.get(slot)!;
  }
  function among(choices: Expr[]): Products {
    const found = choices.map(find);
    return {
      all: new Set(found.flatMap(({ all }) => [...all])),
      negated: found.some(({ negated }) => negated),
    };
  }
  return find;
}

function inDifferences({ body, options }: Kernel, values: Values): Expr[] {
  const find = productFinder(values);
  const found: Expr[] = [];
  visitExpressions(body, (expr) => {
    if (!isFloat(expr.type) || !(isOp(expr, 'add') || isOp(expr, 'sub'))) return;
    if (expr.type === 'f32' && options.f32) return;
    const [a, b] = expr.args.map(find);
    if (a.all.size > 0 && b.all.size > 0 && (expr.op === 'sub' || a.negated || b.negated))
      found.push(...a.all, ...b.all);
  });
  return found;
}

export function markUnfused(kernel: Kernel): Kernel {
  const isProduct = (expr: Expr): boolean => isOp(expr, 'mul') && isFloat(expr.type);
  if (kernel.options.strict || !someExpression(kernel.body, isProduct)) return kernel;
  const values = valuesBySlot(kernel.body);
  const chosen = new Set([
    ...inDifferences(kernel, values),
    ...beforeRoundings(kernel.body, values).filter(
      (expr) => isProduct(expr) && expr.type === 'f64',
    ),
  ]);
  return changeChosen(kernel, chosen, { unfused: true });
}

const unfusedIn = new WeakMap<Routine, boolean>();

export const hasUnfused = (routine: Routine): boolean =>
  getOrInsert(unfusedIn, routine, ({ body }) =>
    someExpression(body, (expr) => expr.kind === 'op' && !!expr.unfused),
  );

function fuseOne(expr: Expr): Expr {
  if (!isFloat(expr.type) || !(isOp(expr, 'add') || isOp(expr, 'sub'))) return expr;
  const [a, b] = expr.args;
  const signed = (value: Expr): Expr => (expr.op === 'add' ? value : op('neg', [value]));
  if (isOp(a, 'mul') && !a.unfused) return op('fma', [...a.args, signed(b)]);
  return isOp(b, 'mul') && !b.unfused ? op('fma', [signed(b.args[0]), b.args[1], a]) : expr;
}

/** Fuses all that may be, for a driver that is told to keep every operation as it is. */
export const fuse = <Fused extends Routine>(routine: Fused): Fused => ({
  ...routine,
  body: rewriteExpressions(routine.body, fuseOne),
});
