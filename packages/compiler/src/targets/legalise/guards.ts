// Spells out what happens at an index that may be out of range.
import { analyseUniformity } from '../../analysis/uniformity';
import { canFault } from '../../analysis/usage';
import { declare, int, jump, lengthOf, op, read, variable, when } from '../../ir/build';
import { countOf, exitsOf } from '../../ir/expand';
import type {
  ArrayVariable,
  Atomic,
  CallChain,
  Expr,
  Fail,
  Kernel,
  Span,
  Stmt,
  Store,
} from '../../ir/nodes';
import {
  contains,
  isLoop,
  mapBodies,
  mayFault,
  rewriteExpressions,
  rewriteStatements,
  someStatement,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { tidy } from '../../optimise/tidy';

export interface Site {
  at: Span;
  reason?: Fail['reason'];
}

/** The places that can reject a launch. A fault names one by its number, counted from 1. */
export class Sites {
  readonly all: Site[] = [];
  private readonly numbers = new Map<CallChain | undefined, Map<string, number>>();

  numberOf(at: Span, reason?: Fail['reason']): Expr {
    const key = `${at.filename} ${at.start.index} ${at.end.index} ${reason}`;
    const numbers = getOrInsert(this.numbers, at.call, () => new Map<string, number>());
    return int(getOrInsert(numbers, key, () => this.all.push({ at, reason })));
  }
}

/** A constant index keeps its guard, or its lack of one: WGSL refuses one that is out of range. */
function withGuards(kernel: Kernel, guarded: boolean): Kernel {
  if (!kernel.options.unchecked) return kernel;
  const set = <Node extends Expr | Stmt>(node: Node): Node =>
    (node.kind === 'load' || node.kind === 'store' || node.kind === 'atomic') &&
    node.index.kind !== 'const'
      ? { ...node, guarded }
      : node;
  return { ...kernel, body: rewriteStatements(rewriteExpressions(kernel.body, set), set) };
}

/** For a launch whose arguments do not show that its accesses are in range. */
export function guardProvable(kernel: Kernel): Kernel {
  const guard = <Node extends Expr | Stmt>(node: Node): Node =>
    'provable' in node && node.provable ? { ...node, guarded: true } : node;
  return { ...kernel, body: rewriteStatements(rewriteExpressions(kernel.body, guard), guard) };
}

/** For one whose arguments do. */
export function dropProvable(kernel: Kernel): Kernel {
  const isProvable = (stmt: Stmt): boolean => stmt.kind === 'fail' && stmt.guard === 'provable';
  if (!someStatement(kernel.body, isProvable)) return kernel;
  return tidy({
    ...kernel,
    body: rewriteStatements(kernel.body, (stmt) => (isProvable(stmt) ? [] : stmt)),
  });
}

/** For `unchecked` kernels. */
export const dropGuards = (kernel: Kernel): Kernel => withGuards(kernel, false);
export const restoreGuards = (kernel: Kernel): Kernel => withGuards(kernel, true);

/** Runs a write only if its index is in range, and otherwise what `outside` gives. */
export function guardWrite(
  stmt: Store | Atomic,
  outside: (index: Expr) => Stmt[] = () => [],
): Stmt[] {
  const before: Stmt[] = [];
  const named = (name: string, value: Expr): Expr => {
    const holder = variable(name, value.type);
    before.push(declare(holder, value, stmt.at));
    return read(holder);
  };
  const isSimple =
    stmt.index.kind === 'read' || stmt.index.kind === 'const' || stmt.index.kind === 'builtin';
  const index = isSimple ? stmt.index : named('index', stmt.index);
  // A read that faults does so even if the write is dropped.
  const value = stmt.kind === 'store' &&
    contains(stmt.value, mayFault) && { value: named('value', stmt.value) };
  const inside = op('within', [index, lengthOf(stmt.array)]);
  if (inside.kind === 'const' && !inside.value) return [...before, ...outside(index)];
  return [
    ...before,
    when(inside, [{ ...stmt, index, ...value, guarded: false }], outside(index), stmt.at),
  ];
}

/** Spells out each way to reject the launch with a `check`. */
export function checkAccesses(kernel: Kernel, sites: Sites): Kernel {
  const check = (index: Expr, length: Expr, at = kernel.at, reason?: Fail['reason']): Expr =>
    op('check', [index, length, sites.numberOf(at, reason)]);
  const loaded = rewriteExpressions(kernel.body, (expr) =>
    expr.kind === 'load' && expr.guarded
      ? { ...expr, guarded: false, index: check(expr.index, lengthOf(expr.array), expr.at) }
      : expr,
  );
  const body = rewriteStatements(loaded, (stmt) => {
    const { at } = stmt;
    if (stmt.kind === 'fail')
      return {
        ...stmt,
        args: [check(stmt.args[0] ?? int(0), stmt.args[1] ?? int(0), at, stmt.reason)],
      };
    // JavaScript would throw, or grow an array, which a kernel cannot.
    const faults = stmt.kind === 'atomic' || (stmt.kind === 'store' && stmt.array.growthVisible);
    if (!faults || !stmt.guarded) return stmt;
    return guardWrite(stmt, (index) => [
      { kind: 'evaluate', args: [check(index, lengthOf(stmt.array), at)], at },
    ]);
  });
  return { ...kernel, body };
}

/** Puts each guarded write to the chosen arrays inside an `if`. */
export function guardWrites(
  kernel: Kernel,
  needs: (array: ArrayVariable) => boolean = () => true,
): Kernel {
  const body = rewriteStatements(kernel.body, (stmt) =>
    stmt.kind === 'store' && stmt.guarded && needs(stmt.array) ? guardWrite(stmt) : stmt,
  );
  return { ...kernel, body };
}

/** It rejects a single or an integer that has left its range. */
const testsRange = (stmt: Stmt): boolean =>
  stmt.kind === 'fail' && (stmt.reason === 'range' || stmt.reason === 'wrap');

/**
 * A GPU thread runs on after a fault, with a wrong value. So that it still ends, every loop whose
 * end depends on memory also ends on a fault. After a `fail`, any value may be wrong. If that
 * only tests a range, a loop that counts by a constant is spared, since it ends anyway.
 */
export function endLoopsOnFault(kernel: Kernel): Kernel {
  if (!canFault(kernel)) return kernel;
  const { divergent } = analyseUniformity(kernel, (expr) =>
    expr.kind === 'load' ? 'read' : undefined,
  );
  const fails = someStatement(
    kernel.body,
    (stmt) => stmt.kind === 'fail' && !!stmt.reason && !testsRange(stmt),
  );
  const hasRangeTest = someStatement(kernel.body, testsRange);
  let isRangeTested = false;
  const run = (body: Stmt[]): Stmt[] =>
    body.map((stmt) => {
      // A later round follows all of a loop's body, and a call may follow anything.
      isRangeTested ||=
        hasRangeTest &&
        (stmt.kind === 'function' ||
          (isLoop(stmt) ? someStatement(stmt.body, testsRange) : testsRange(stmt)));
      const inner = mapBodies(stmt, run);
      if (!isLoop(stmt) || !isLoop(inner) || (stmt.kind === 'for' && countOf(stmt))) return inner;
      const dependsOnMemory = [...exitsOf(stmt)].some((exit) => divergent.has(exit));
      const mayNotEnd = isRangeTested && (stmt.kind === 'loop' || stmt.step.kind !== 'const');
      if (!fails && !dependsOnMemory && !mayNotEnd) return inner;
      const leave = when(op('faulted', [], 'bool'), [jump(stmt.label)]);
      const afterTest = inner.kind === 'loop' && inner.body[0]?.kind === 'if' ? 1 : 0;
      return { ...inner, body: inner.body.toSpliced(afterTest, 0, leave) };
    });
  return { ...kernel, body: run(kernel.body) };
}
