// NVIDIA's assembler (ptxas 13.0) miscounts the rounds of a loop that it unrolls, if the loop's bound
// is a negation or its counter is a float. Such loops are told to stay rolled.
import { isOp, isRead } from '../../ir/build';
import { asLoop } from '../../ir/expand';
import { isFloat, type Expr, type For, type Kernel, type Loop } from '../../ir/nodes';
import {
  contains,
  escapes,
  isLoop,
  rewriteStatements,
  someStatement,
  valuesBySlot,
  type Slot,
} from '../../ir/walk';

const isNegative = (expr: Expr): boolean => expr.kind === 'const' && expr.value < 0;

function negates(expr: Expr): boolean {
  if (expr.kind !== 'op' || !/^[iu](32|64)$/.test(expr.type)) return false;
  const [first] = expr.args;
  if (expr.op === 'sub') return first.kind === 'const' && first.value === 0;
  return expr.op === 'neg' || (/^(mul|div)/.test(expr.op) && expr.args.some(isNegative));
}

export function keepRolled(kernel: Kernel): Kernel {
  if (!someStatement(kernel.body, isLoop)) return kernel;
  const values = valuesBySlot(kernel.body);
  const negated = new Set<Slot>();
  const isNegated = (expr: Expr): boolean =>
    contains(expr, (part) => negates(part) || (part.kind === 'read' && negated.has(part.variable)));
  for (let known = -1; known !== negated.size;) {
    known = negated.size;
    for (const [slot, given] of values) if (given.some(isNegated)) negated.add(slot);
  }

  const countsInFloats = (part: Expr): boolean =>
    part.kind === 'read' &&
    isFloat(part.type) &&
    !!values
      .get(part.variable)
      ?.some(
        (value) =>
          (isOp(value, 'add') || isOp(value, 'sub')) &&
          value.args.some((arg) => isRead(arg, part.variable)) &&
          value.args.some((arg) => arg.kind === 'const'),
      );
  const isDoubtful = (test: Expr): boolean => isNegated(test) || contains(test, countsInFloats);
  const mayBeMiscounted = (loop: Loop | For): boolean =>
    someStatement(
      (loop.kind === 'for' ? asLoop(loop)[1] : loop).body,
      (stmt) => stmt.kind === 'if' && isDoubtful(stmt.test) && escapes([stmt]).size > 0,
    );
  const body = rewriteStatements(kernel.body, (stmt) =>
    (stmt.kind === 'loop' || (stmt.kind === 'for' && stmt.schedule !== 'unrolled')) &&
    mayBeMiscounted(stmt)
      ? { ...stmt, unroll: 1 }
      : stmt,
  );
  return { ...kernel, body };
}
