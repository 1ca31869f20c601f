// Hides the values that a graphics driver would take shortcuts with.
import { resolver } from '../../analysis/usage';
import { constant, convert, int, isConst, isOp, op, store } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { isFloat, type Const, type Expr, type Kernel, type Stmt } from '../../ir/nodes';
import {
  mapExpressions,
  mapOperands,
  rewriteExpressions,
  rewriteStatements,
  operands,
  slotRead,
  valuesBySlot,
  visitExpressions,
  type Slot,
} from '../../ir/walk';
import { hasUnfused } from '../precision/fusing';
import { MOST_INLINE_ELEMENTS } from './long-arrays';

const isAddition = (expr: Expr): boolean => isOp(expr, 'add') || isOp(expr, 'sub');

/** A loop's store converts its value by the array's type, in a choice between such zeros. */
const mayFoldToZero = (expr: Expr): boolean =>
  isOp(expr, 'convert')
    ? mayFoldToZero(expr.args[0])
    : isOp(expr, 'select')
      ? mayFoldToZero(expr.args[1])
      : isConst(expr, 0);

const hidden = (value: Expr): Expr => op('opaque', [value]);

/** A driver folds `x * 0`, `0 / x`, `x - x` and `x / x`, though each is NaN for some `x`. */
export function hideIdentities(kernel: Kernel): Kernel {
  if (kernel.options.f32) return kernel;
  const resolve = resolver(kernel.body);
  const isZero = (expr: Expr): boolean => expr.kind === 'const' && expr.value === 0;
  const body = rewriteExpressions(kernel.body, (expr) => {
    if (expr.kind !== 'op' || !isFloat(expr.type)) return expr;
    const [a, b] = expr.args;
    const divides = expr.op === 'div' || expr.op === 'quotient';
    if ((divides || expr.op === 'mul' || isAddition(expr)) && expr.args.some(isZero))
      return { ...expr, args: expr.args.map((arg) => (isZero(arg) ? hidden(arg) : arg)) };
    const cancels = (divides || expr.op === 'sub') && sameExpression(resolve(a), resolve(b));
    return cancels ? { ...expr, args: [a, hidden(b)] } : expr;
  });
  return { ...kernel, body: hideChoices(hideFirstZeros(body)) };
}

/** A driver folds `0 + x`, which is 0 for an `x` of -0. It finds that 0 in an unrolled sum too, and in what was just stored. */
function hideFirstZeros(body: Stmt[]): Stmt[] {
  const values = valuesBySlot(body);
  const terms = new Set<Slot | undefined>();
  visitExpressions(body, (expr) => {
    if (isAddition(expr))
      for (const arg of operands(expr))
        terms.add(slotRead(isOp(arg, 'convert') ? arg.args[0] : arg));
  });
  return rewriteStatements(body, (stmt) => {
    if (stmt.kind === 'allocate' && stmt.zeroed && terms.has(stmt.array)) {
      const { array } = stmt;
      const count =
        array.space === 'private' && isFloat(array.element) ? (array.length as Const).value : 0;
      // A longer one stays in memory, where a driver does not follow its values.
      const indexes = Array.from({ length: count <= MOST_INLINE_ELEMENTS ? count : 0 }, (_, i) =>
        int(i),
      );
      return [
        stmt,
        ...indexes.map((index) => store(array, index, hidden(constant(0, array.element)))),
      ];
    }
    if (stmt.kind !== 'declare' && stmt.kind !== 'assign' && stmt.kind !== 'store') return stmt;
    if (!stmt.value || !isFloat(stmt.value.type) || !mayFoldToZero(stmt.value)) return stmt;
    const slot = stmt.kind === 'store' ? stmt.array : stmt.variable;
    const isSum = (stmt.kind === 'store' && terms.has(slot)) || values.get(slot)!.some(isAddition);
    return isSum ? { ...stmt, value: hidden(stmt.value) } : stmt;
  });
}

/** A driver makes a maximum of `if (x > best) best = x`, which prefers 0 to a -0 that came first. */
const hideChoices = (body: Stmt[]): Stmt[] =>
  rewriteStatements(body, (stmt) => {
    if (stmt.kind !== 'if' || stmt.then.length !== 1 || stmt.otherwise.length > 0) return stmt;
    const [{ test }, [set]] = [stmt, stmt.then];
    const isChoice =
      (set.kind === 'assign' || (set.kind === 'store' && set.array.space === 'private')) &&
      set.value.type === 'f32' &&
      test.kind === 'op' &&
      /^[lg][te]$/.test(test.op) &&
      !test.args.some(({ kind }) => kind === 'const') &&
      test.args.some((arg) => sameExpression(arg, set.value));
    return isChoice ? { ...stmt, then: [{ ...set, value: hidden(set.value) }] } : stmt;
  });

/** Mesa counts the rounds of `t += 0.1` by a product, which rounds otherwise than the sums do. */
export function hideDoubleSteps(kernel: Kernel): Kernel {
  const body = rewriteStatements(kernel.body, (stmt) => {
    if (stmt.kind !== 'assign' || stmt.value.type !== 'f64') return stmt;
    return mapExpressions(stmt, (value) =>
      mapOperands(value, (arg) => (arg.kind === 'const' && arg.type === 'f64' ? hidden(arg) : arg)),
    );
  });
  return { ...kernel, body };
}

/**
 * Lavapipe 22 may step a counter before a private array has used it as an index, as in a swap of `w[j]` and
 * `w[j - 1]`. A minimum makes the index a value of its own, and folds away where a loop is unrolled.
 */
export function copyPrivateIndexes(kernel: Kernel): Kernel {
  function copied<Node extends Expr | Stmt>(node: Node): Node {
    if (node.kind !== 'load' && node.kind !== 'store') return node;
    const { space, packet, length } = node.array;
    if (space !== 'private' || packet || node.index.kind === 'const') return node;
    const bounds = [node.index, op('sub', [length!, int(1)])].map((one) => convert(one, 'u32'));
    return { ...node, index: convert(op('min', bounds), 'i32') };
  }
  return { ...kernel, body: rewriteStatements(rewriteExpressions(kernel.body, copied), copied) };
}

/** For WGSL, which has no other way to keep a product from being fused. */
export function hideUnfused(kernel: Kernel): Kernel {
  if (!hasUnfused(kernel)) return kernel;
  const body = rewriteExpressions(kernel.body, (expr) =>
    expr.kind === 'op' && expr.unfused && expr.type === 'f32' ? hidden(expr) : expr,
  );
  return { ...kernel, body };
}
