import type { Expr } from './nodes';

/** Whether two expressions have the same value wherever both are evaluated together. */
export function sameExpression(a: Expr, b: Expr): boolean {
  if (a === b) return true;
  if (a.type !== b.type) return false;
  const sameArgs = (x: Expr[], y: Expr[]): boolean =>
    x.every((arg, i) => sameExpression(arg, y[i]));
  switch (a.kind) {
    case 'const':
      return (
        b.kind === 'const' && Object.is(a.value, b.value) && a.big === b.big && a.text === b.text
      );
    case 'read':
      return b.kind === 'read' && a.variable === b.variable;
    case 'builtin':
      return b.kind === 'builtin' && a.name === b.name && a.axis === b.axis;
    case 'length':
      return b.kind === 'length' && a.array === b.array;
    case 'load':
      return b.kind === 'load' && a.array === b.array && sameExpression(a.index, b.index);
    case 'op':
      return b.kind === 'op' && a.op === b.op && sameArgs(a.args, b.args);
    case 'call':
      return b.kind === 'call' && a.routine === b.routine && sameArgs(a.args, b.args);
  }
}
