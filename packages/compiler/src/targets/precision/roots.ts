// A graphics driver's square root may miss that of a square by a bit. This makes it exact where that can show:
// where it is stored or compared as it is, or reaches a rounding. A length that only divides stays quick.
import { usageOf } from '../../analysis/usage';
import { isOp } from '../../ir/build';
import type { Kernel } from '../../ir/nodes';
import { isComparison } from '../../ir/ops';
import { partsIn, statementsIn } from '../../ir/uses';
import { valuesBySlot } from '../../ir/walk';
import { beforeRoundings, changeChosen, inputsOf } from './last-bits';

export function exactRoots(kernel: Kernel): Kernel {
  const { body, options } = kernel;
  if (options.f32 || options.strict || !usageOf(kernel).operations.has('sqrt')) return kernel;
  const values = valuesBySlot(body);
  const shown = [
    ...statementsIn(body).flatMap((stmt) => (stmt.kind === 'store' ? stmt.value : [])),
    ...partsIn(body).flatMap((part) =>
      part.kind === 'op' && isComparison(part.op) ? part.args : [],
    ),
  ];
  const roots = [
    ...inputsOf(shown, values, ({ op }) => /^(select|min|max|neg|abs|convert)$/.test(op)),
    ...beforeRoundings(body, values),
  ].filter((expr) => isOp(expr, 'sqrt') && expr.type === 'f32');
  return changeChosen(kernel, new Set(roots), { op: 'exactRoot' });
}
