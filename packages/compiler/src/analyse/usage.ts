// What a kernel does with its buffers and built-ins.
import type { ArrayVariable, Axis, Expr, Kernel, Stmt, Variable } from '../ir/nodes';
import {
  assignedIn,
  jumpsTo,
  mayFault,
  someExpression,
  visitExpressions,
  visitStatements,
} from '../ir/walk';
import type { Access } from './ranges/expressions';

export interface Usage {
  read: Set<ArrayVariable>;
  written: Set<ArrayVariable>;
  /** The axes along which the kernel can tell threads or blocks apart. */
  axes: Set<Axis>;
  shared: ArrayVariable[];
  doubles: boolean;
}

export function usageOf({ body, params }: Kernel): Usage {
  const usage: Usage = {
    read: new Set(),
    written: new Set(),
    axes: new Set(),
    shared: [],
    doubles: false,
  };
  usage.doubles = params.some(
    (param) => (param.kind === 'array' ? param.element : param.type) === 'f64',
  );
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'store') usage.written.add(stmt.array);
    if (stmt.kind === 'packet')
      (stmt.direction === 'load' ? usage.read : usage.written).add(stmt.array);
    if (stmt.kind === 'allocate' && stmt.array.space === 'shared') usage.shared.push(stmt.array);
  });
  visitExpressions(body, (expr) => {
    if (expr.kind === 'load') usage.read.add(expr.array);
    if (expr.kind === 'builtin' && expr.name.endsWith('Idx')) usage.axes.add(expr.axis);
    if (expr.type === 'f64') usage.doubles = true;
  });
  return usage;
}

export const canFault = ({ body }: Kernel): boolean => someExpression(body, mayFault);

/** Looks through variables that are set once, to the expression that they stand for. */
export function resolver(body: Stmt[]): (expr: Expr) => Expr {
  const mutable = assignedIn(body);
  const definitions = new Map<Variable, Expr>();
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'declare' && stmt.value && !mutable.has(stmt.variable)) {
      definitions.set(stmt.variable, stmt.value);
    }
  });
  const resolve = (expr: Expr): Expr => {
    const definition = expr.kind === 'read' && definitions.get(expr.variable);
    const changes = definition && definition.kind === 'read' && mutable.has(definition.variable);
    return definition && !changes ? resolve(definition) : expr;
  };
  return resolve;
}

export const isGlobalX = (expr: Expr): boolean =>
  expr.kind === 'builtin' && expr.name === 'globalIdx' && expr.axis === 0;

/** The buffers in which every thread writes the element at `globalIdx.x`. */
export function filledBuffers(kernel: Kernel): Set<ArrayVariable> {
  const resolve = resolver(kernel.body);
  const filled = new Set<ArrayVariable>();
  for (const stmt of kernel.body) {
    if (jumpsTo([stmt], kernel.exit)) break;
    if (stmt.kind === 'store' && isGlobalX(resolve(stmt.index))) filled.add(stmt.array);
  }
  return filled;
}

/**
 * Whether two buffers may be the same view. They may if a thread touches both only where it writes
 * one of them: those elements are its own, or the kernel would race with any arguments.
 */
export function sameViewTest(accesses: Access[]): (a: ArrayVariable, b: ArrayVariable) => boolean {
  const indexes = new Map<ArrayVariable, { all: Set<string>; written: Set<string> }>();
  for (const { array, index, writes } of accesses) {
    if (array.space !== 'buffer') continue;
    if (!indexes.has(array)) indexes.set(array, { all: new Set(), written: new Set() });
    indexes.get(array)!.all.add(index.key);
    if (writes) indexes.get(array)!.written.add(index.key);
  }
  return (a, b) => {
    const [x, y] = [indexes.get(a), indexes.get(b)];
    if (!x || !y) return true;
    const touched = [...x.all, ...y.all];
    return [x, y].some(({ written }) => touched.every((index) => written.has(index)));
  };
}
