// Holds a short private array in variables, if every index into it is a constant. A GPU's compiler does so by
// itself, and the engines of JavaScript and WebAssembly do not.
import { assign, constant, declare, read, variable } from '../ir/build';
import type { ArrayVariable, Const, Expr, Kernel, Stmt, Variable } from '../ir/nodes';
import {
  rewriteExpressions,
  rewriteStatements,
  visitExpressions,
  visitStatements,
} from '../ir/walk';

const MAX_LENGTH = 64;

export function arraysAsVariables(
  kernel: Kernel,
  may: (array: ArrayVariable) => boolean = () => true,
): Kernel {
  const elements = new Map<ArrayVariable, Variable[]>();
  const note = (node: Expr | Stmt): void => {
    if (node.kind === 'allocate') {
      const { space, length, name, element } = node.array;
      if (
        space === 'private' &&
        length!.kind === 'const' &&
        length!.value <= MAX_LENGTH &&
        may(node.array)
      )
        elements.set(
          node.array,
          Array.from({ length: length!.value }, () => variable(name, element)),
        );
    } else if ('index' in node) {
      const isKnown = node.index.kind === 'const' && elements.get(node.array)?.[node.index.value];
      if (!isKnown || node.kind === 'atomic') elements.delete(node.array);
    }
  };
  visitStatements(kernel.body, note);
  if (elements.size > 0) visitExpressions(kernel.body, note);
  if (elements.size === 0) return kernel;

  const at = (array: ArrayVariable, index: Expr): Variable =>
    elements.get(array)![(index as Const).value];
  const loaded = rewriteExpressions(kernel.body, (expr) =>
    expr.kind === 'load' && elements.has(expr.array) ? read(at(expr.array, expr.index)) : expr,
  );
  const body = rewriteStatements(loaded, (stmt) => {
    if (!('array' in stmt) || !elements.has(stmt.array)) return stmt;
    if (stmt.kind === 'store') return assign(at(stmt.array, stmt.index), stmt.value, stmt.at);
    return elements.get(stmt.array)!.map((one) => declare(one, constant(0, one.type), stmt.at));
  });
  return { ...kernel, body };
}
