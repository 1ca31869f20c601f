// How many operations a loop does, as an expression that the run time can work out.
import {
  arithmetic,
  distanceOf,
  isInclusive,
  literal,
  numberIn,
  raw,
  strideOf,
} from '../ir/formulas';
import { isHelperCall, replaced, replacedIn, type ResultOf } from '../ir/host';
import type { Expr, Routine, Stmt, Variable } from '../ir/nodes';
import { FLOAT_FUNCTIONS } from '../ir/ops';
import { changedIn, inputsOf } from '../ir/uses';
import { bodiesOf, operands } from '../ir/walk';
import { getOrInsert } from '../maps';

/** In about the time of one addition. */
const COSTS: Record<string, number> = {
  ...Object.fromEntries([...FLOAT_FUNCTIONS, 'atan2', 'hypot'].map((name) => [name, 50])),
  sqrt: 8,
  round: 4,
  pow: 50,
  div: 6,
  rem: 8,
  toNumber: 0,
  asInteger: 0,
  truthy: 0,
  member: 0,
  codeOf: 0,
  cellOf: 2,
  nothing: 0,
};

export interface Knowledge {
  knows(expr: Expr): boolean;
  /** The rounds of a loop whose count is not known. */
  usualRounds: number;
  /** What has no cost inside the loop. */
  isFree(expr: Expr): boolean;
}

const ofFunctions = new WeakMap<Routine, number>();

/** Each of a function's results bears its share. */
function costOfCall({ whole }: ResultOf, { usualRounds }: Knowledge): number {
  const blind = { usualRounds, knows: () => false, isFree: () => false };
  return (
    getOrInsert(ofFunctions, whole, () => numberIn(workOf(whole.body, blind))!) /
    whole.results.length
  );
}

function costOf(expr: Expr, knowledge: Knowledge): number {
  if (isHelperCall(expr)) return costOfCall(expr.routine, knowledge);
  if (knowledge.isFree(expr)) return 0;
  const own = expr.kind === 'op' ? (COSTS[expr.op] ?? 1) : Number(expr.kind === 'load');
  return operands(expr).reduce((sum, operand) => sum + costOf(operand, knowledge), own);
}

/** The loops with the values of the assignments before them put in, as the test at the first of them can work those out. */
export function fromTheStart(body: Stmt[], values = new Map<Variable, Expr>()): Stmt[] {
  return body.map((stmt) => {
    const valueOf = (variable: Variable): Expr | undefined => values.get(variable);
    if (stmt.kind === 'block') return { ...stmt, body: fromTheStart(stmt.body, values) };
    if (stmt.kind === 'assign') {
      values.set(stmt.variable, replaced(stmt.value, valueOf));
      return stmt;
    }
    const changed = changedIn([stmt]);
    const [own] = replacedIn([stmt], (one) => (changed.has(one) ? undefined : valueOf(one)));
    for (const slot of changed) values.delete(slot as Variable);
    return own;
  });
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
    if (numberIn(work) === undefined) varying = arithmetic('add', varying, work);
    else fixed += share * numberIn(work)!;
  };
  for (const stmt of body) {
    if (stmt.kind === 'for') {
      const [distance, step, start, bound] = [
        distanceOf(stmt),
        strideOf(stmt),
        stmt.from,
        stmt.to,
      ].map((expr) => replaced(expr, (counter) => middles.get(counter)));
      const isKnown = knowledge.knows(distance) && knowledge.knows(step);
      const steps = arithmetic(
        'add',
        arithmetic('div', distance, step),
        literal(Number(isInclusive(stmt))),
      );
      const inner = new Map(middles);
      if (isKnown) inner.set(stmt.counter, raw('div', arithmetic('add', start, bound), literal(2)));
      const round = arithmetic('add', workOf(stmt.body, knowledge, inner), literal(1));
      add(arithmetic('mul', isKnown ? steps : literal(knowledge.usualRounds), round));
      continue;
    }
    fixed += inputsOf(stmt).reduce(
      (sum, expr) => sum + costOf(expr, knowledge),
      Number(stmt.kind === 'store' || stmt.kind === 'if'),
    );
    if (stmt.kind === 'if')
      for (const branch of bodiesOf(stmt)) add(workOf(branch, knowledge, middles), 0.5);
    else if ('body' in stmt)
      add(
        arithmetic(
          'mul',
          literal(stmt.kind === 'loop' ? knowledge.usualRounds : 1),
          workOf(stmt.body, knowledge, middles),
        ),
      );
  }
  return arithmetic('add', varying, literal(fixed));
}
