// The sign of a float, where its form shows it.
import { resolver } from '../../../analysis/usage';
import { isOp } from '../../../ir/build';
import { sameExpression } from '../../../ir/compare';
import type { Expr, Stmt } from '../../../ir/nodes';

/** 1 for a value that is never negative, -1 for one that is never positive, and 0 for any other. */
export type Sign = number;

const MAX_DEPTH = 12;
const NEVER_NEGATIVE = /^(abs|sqrt|exp|cosh|hypot)$/;

export function signFinder(body: Stmt[]): (expr: Expr) => Sign {
  const resolve = resolver(body);
  /** Factors that occur twice drop out. */
  function ofProduct(expr: Expr, depth: number): Sign {
    const unpaired: Expr[] = [];
    let sign = 1;
    const collect = (factor: Expr): void => {
      if (isOp(factor, 'neg')) sign = -sign;
      if (isOp(factor, 'neg') || isOp(factor, 'mul')) return factor.args.forEach(collect);
      const twin = unpaired.findIndex((other) => sameExpression(other, factor));
      if (twin < 0) unpaired.push(factor);
      else unpaired.splice(twin, 1);
    };
    collect(expr);
    return unpaired.reduce((all, factor) => all && all * signOf(factor, depth), sign);
  }
  function signOf(given: Expr, outer = 0): Sign {
    const [expr, depth] = [resolve(given), outer + 1];
    if (expr.kind === 'const') return expr.value < 0 ? -1 : 1;
    if (expr.kind !== 'op' || depth > MAX_DEPTH) return 0;
    if (NEVER_NEGATIVE.test(expr.op)) return 1;
    if (expr.op === 'neg' || expr.op === 'mul')
      return expr.type === 'i32' || expr.type === 'u32' ? 0 : ofProduct(expr, depth);
    if (!/^(add|sub|div|quotient|min|max|convert)$/.test(expr.op) || expr.type[0] !== 'f') return 0;
    const [a, b = a] = expr.args.map((arg) => signOf(arg, depth));
    if (expr.op === 'div' || expr.op === 'quotient') return a * b;
    if (expr.op === 'min') return a < 0 || b < 0 ? -1 : a * b;
    if (expr.op === 'max') return a > 0 || b > 0 ? 1 : -(a * b);
    return a === (expr.op === 'sub' ? -b : b) ? a : 0;
  }
  return (expr) => signOf(expr);
}
