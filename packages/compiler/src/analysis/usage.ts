// What a kernel does with its buffers and built-ins.
import type { ArrayVariable, Axis, Expr, Kernel, Stmt, Type, Variable } from '../ir/nodes';
import type { OpName } from '../ir/ops';
import {
  assignedIn,
  expressionsOf,
  jumpsTo,
  mayFault,
  visit,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { getOrInsert } from '../maps';
import type { Access } from './ranges/expressions';

export interface Usage {
  read: Set<ArrayVariable>;
  written: Set<ArrayVariable>;
  /** The axes along which the kernel can tell threads or blocks apart. */
  axes: Set<Axis>;
  shared: ArrayVariable[];
  /** The arrays that have atomic operations. */
  atomic: Set<ArrayVariable>;
  warps: boolean;
  /** Of its parameters and of all that it computes. */
  types: Set<Type>;
  /** The kinds of its statements, and its operations. A pass can skip a kernel that has nothing for it. */
  statements: Set<Stmt['kind']>;
  operations: Set<OpName>;
  faults: boolean;
}

const known = new WeakMap<Kernel, Usage>();

/** A field of a record counts for its buffer too. */
export const usageOf = (kernel: Kernel): Usage => getOrInsert(known, kernel, findUsage);

function findUsage({ body, params }: Kernel): Usage {
  const usage: Usage = {
    read: new Set(),
    written: new Set(),
    axes: new Set(),
    shared: [],
    atomic: new Set(),
    warps: false,
    types: new Set(),
    statements: new Set(),
    operations: new Set(),
    faults: false,
  };
  const note = (set: Set<ArrayVariable>, array: ArrayVariable): unknown =>
    set.add(array).add(array.owner ?? array);
  for (const slot of params.flatMap(
    (param): Slot[] => (param.kind === 'array' && param.fields) || [param],
  )) {
    usage.types.add(slot.kind === 'array' ? slot.element : slot.type);
  }
  const noteExpression = (expr: Expr): void => {
    const { kind } = expr;
    usage.types.add(expr.type);
    if (kind === 'op') usage.operations.add(expr.op);
    else if (kind === 'load') note(usage.read, expr.array);
    else if (kind === 'builtin' && expr.name.endsWith('Idx')) usage.axes.add(expr.axis);
    else if (kind === 'builtin' && expr.name.startsWith('warp')) usage.warps = true;
    if (kind === 'op' || kind === 'load') usage.faults ||= mayFault(expr);
  };
  visitStatements(body, (stmt) => {
    const { kind } = stmt;
    usage.statements.add(kind);
    for (const expr of expressionsOf(stmt)) visit(expr, noteExpression);
    if (kind === 'store') note(usage.written, stmt.array);
    if (kind === 'packet') note(stmt.direction === 'load' ? usage.read : usage.written, stmt.array);
    if (kind === 'allocate' && stmt.array.space === 'shared') usage.shared.push(stmt.array);
    if (kind === 'warp') usage.warps = true;
    if (kind !== 'atomic') return;
    usage.types.add(stmt.array.element);
    for (const set of [usage.atomic, usage.written, ...(stmt.op === 'store' ? [] : [usage.read])])
      note(set, stmt.array);
  });
  return usage;
}

export const hasWideAtomics = ({ atomic }: Usage): boolean =>
  [...atomic].some(({ element, space }) => space !== 'private' && element.endsWith('64'));

export const canFault = (kernel: Kernel): boolean => usageOf(kernel).faults;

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
  for (const param of kernel.params) {
    if (param.kind === 'array' && param.fields?.every((field) => filled.has(field)))
      filled.add(param);
  }
  return filled;
}

/**
 * Whether two buffers may be the same view. They may if a thread touches both only where it writes
 * one of them: those elements are its own, or the kernel would race with any arguments.
 */
export function sameViewTest(accesses: Access[]): (a: ArrayVariable, b: ArrayVariable) => boolean {
  const indexes = new Map<ArrayVariable, { all: Set<string>; written: Set<string> }>();
  for (const { array: accessed, index, writes } of accesses) {
    const array = accessed.owner ?? accessed;
    if (array.space !== 'buffer') continue;
    getOrInsert(indexes, array, () => ({
      all: new Set<string>(),
      written: new Set<string>(),
    })).all.add(index.key);
    if (writes) indexes.get(array)!.written.add(index.key);
  }
  return (a, b) => {
    const [x, y] = [indexes.get(a), indexes.get(b)];
    if (!x || !y) return true;
    const touched = [...x.all, ...y.all];
    return [x, y].some(({ written }) => touched.every((index) => written.has(index)));
  };
}
