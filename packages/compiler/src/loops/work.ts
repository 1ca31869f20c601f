// How many operations a loop does, as an expression that the run time can work out.
import { FLOAT_FUNCTIONS } from '../ir/ops';
import {
  arithmetic,
  distanceOf,
  literal,
  numberIn,
  op,
  type Expr,
  type Stmt,
  type Variable,
} from './tree';
import { expressionsOf, operandsOf, replaced } from './walk';

/** In about the time of one addition. */
const COSTS: Record<string, number> = {
  ...Object.fromEntries([...FLOAT_FUNCTIONS, 'atan2', 'hypot'].map((name) => [`Math.${name}`, 50])),
  'Math.sqrt': 8,
  'Math.round': 4,
  '**': 50,
  '/': 6,
  '%': 8,
  number: 0,
  whole: 0,
};

export interface Knowledge {
  knows(expr: Expr): boolean;
  /** The rounds of a loop whose count is not known. */
  usualRounds: number;
  /** What has no cost inside the loop. */
  isFree(expr: Expr): boolean;
}

function costOf(expr: Expr, knowledge: Knowledge): number {
  if (knowledge.isFree(expr)) return 0;
  const isSquare = expr.kind === 'op' && expr.op === '**' && numberIn(expr.args[1]) === 2;
  const own =
    expr.kind === 'load'
      ? 1
      : expr.kind === 'op' && !isSquare
        ? (COSTS[expr.op] ?? 1)
        : Number(isSquare);
  return operandsOf(expr).reduce((sum, operand) => sum + costOf(operand, knowledge), own);
}

/** An inner loop is counted at the middle of the outer ones. Each branch runs half the time, unless it holds loops. */
export function workOf(
  body: Stmt[],
  knowledge: Knowledge,
  middles = new Map<Variable, Expr>(),
): Expr {
  let fixed = 0;
  let varying = literal(0);
  const add = (work: Expr, share = 1): void => {
    if (numberIn(work) === undefined) varying = arithmetic('+', varying, work);
    else fixed += share * numberIn(work)!;
  };
  for (const stmt of body) {
    if (stmt.kind === 'for') {
      const [distance, step, start, bound] = [
        distanceOf(stmt),
        stmt.step,
        stmt.start,
        stmt.bound,
      ].map((expr) => replaced(expr, middles));
      const isKnown = knowledge.knows(distance) && knowledge.knows(step);
      const steps = arithmetic('+', arithmetic('/', distance, step), literal(stmt.test.length - 1));
      const inner = new Map(middles);
      if (isKnown) inner.set(stmt.counter, op('/', arithmetic('+', start, bound), literal(2)));
      const round = arithmetic('+', workOf(stmt.body, knowledge, inner), literal(1));
      add(arithmetic('*', isKnown ? steps : literal(knowledge.usualRounds), round));
      continue;
    }
    fixed += expressionsOf(stmt).reduce(
      (sum, expr) => sum + costOf(expr, knowledge),
      Number(stmt.kind === 'store' || stmt.kind === 'if'),
    );
    if (stmt.kind === 'if')
      for (const branch of [stmt.body, stmt.otherwise])
        add(workOf(branch, knowledge, middles), 0.5);
    else if ('body' in stmt)
      add(
        arithmetic(
          '*',
          literal(stmt.kind === 'repeat' ? knowledge.usualRounds : 1),
          workOf(stmt.body, knowledge, middles),
        ),
      );
  }
  return arithmetic('+', varying, literal(fixed));
}
