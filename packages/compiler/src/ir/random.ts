// `Math.random()`, until lower/random gives it a generator. It is the one expression that differs each time, so it
// stands only as the whole value of a variable.
import type { Call, Expr, Routine, Span, Stmt } from './nodes';
import { someExpression } from './walk';

const RANDOM: Routine = {
  name: 'Math.random',
  params: [],
  results: [],
  body: [],
  exit: { name: 'exit' },
};

export const draw = (at: Span): Call => ({
  kind: 'call',
  type: 'f32',
  routine: RANDOM,
  args: [],
  at,
});

export const isDraw = (expr?: Expr): boolean => expr?.kind === 'call' && expr.routine === RANDOM;

export const hasDraw = (body: Stmt[]): boolean => someExpression(body, isDraw);
