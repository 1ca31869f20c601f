// The operations that can take a single out of its range.
import type { Const, Expr, Op, Stmt } from '../../../ir/nodes';
import { isLoop, someStatement, visitExpressions, visitStatements } from '../../../ir/walk';
import { Chains, PRODUCTS, written } from '../chains';
import { Rounds } from '../rounds';
import { signFinder } from './signs';

export interface Source {
  /** Counted from 1. */
  number: number;
  expr: Op;
  mayVanish: boolean;
  mayOverflow: boolean;
  /** In a running product: which operand is the product so far. */
  link?: number;
}

/** A product of so few factors is no different from one that is written out. */
const FEW_FACTORS = 4;
/** Constant factors that move a product by no more powers of two than this leave it in range. */
const HARMLESS_DOUBLINGS = 40;

type Found = Omit<Source, 'number'>;

function functionsIn(body: Stmt[]): Found[] {
  const calls: Op[] = [];
  visitExpressions(body, (expr) => {
    if (expr.kind !== 'op' || expr.type !== 'f32') return;
    if (/^(exp|expm1|sinh|cosh|pow)$/.test(expr.op) || (expr.op === 'mul' && expr.power))
      calls.push(expr);
  });
  if (calls.length === 0) return [];
  const signOf = signFinder(body);
  return calls.flatMap((expr) => {
    const [x, y] = expr.args;
    // A speed that dies away has a square that vanishes, and its root is as good as 0.
    if (expr.op === 'mul') return { expr, mayVanish: expr.power! > 2, mayOverflow: true };
    if (expr.op === 'pow')
      return y.kind === 'const' && Math.abs(y.value) <= 1
        ? []
        : { expr, mayVanish: true, mayOverflow: true };
    const sign = expr.op.startsWith('exp') ? signOf(x) : 1;
    return { expr, mayVanish: expr.op === 'exp' && sign <= 0, mayOverflow: sign >= 0 };
  });
}

function productsIn(body: Stmt[]): Found[] {
  if (!someStatement(body, isLoop)) return [];
  const chains = new Chains(body, PRODUCTS);
  if (chains.bySlot.size === 0) return [];
  const { totals } = new Rounds(body, chains);
  const found: Found[] = [];
  visitStatements(body, (stmt) => {
    const { slot, value } = written(stmt) ?? {};
    const chain = slot && chains.bySlot.get(slot);
    const factors = (chain && totals.get(chain)) ?? 0;
    if (!chain || factors <= FEW_FACTORS) return;
    for (const expr of chains.stepsIn(value!, chain) as Op[]) {
      const link = chains.linkOf(expr, chain)!;
      // It is NaN unless the factor is a constant.
      const size = Math.log2(Math.abs((expr.args[1 - link] as Const).value));
      const doublings = expr.op === 'mul' ? size : -size;
      if (size === 0 || size === -Infinity || Math.abs(size) * factors <= HARMLESS_DOUBLINGS)
        continue;
      found.push({ expr, link, mayVanish: !(doublings > 0), mayOverflow: !(doublings < 0) });
    }
  });
  return found;
}

export const sourcesIn = (body: Stmt[]): Map<Expr, Source> =>
  new Map(
    [...functionsIn(body), ...productsIn(body)].map((one, i) => [
      one.expr,
      { ...one, number: i + 1 },
    ]),
  );
