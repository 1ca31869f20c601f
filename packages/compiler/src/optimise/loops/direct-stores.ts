// An assignment that is the body of an arrow function keeps its value, which would hide an update from the analysis.
//
//   value = add(bins[k], x); bins[k] = value        =>        bins[k] = add(bins[k], x)
import type { Live } from '../../analysis/liveness';
import { isRead } from '../../ir/build';
import type { Stmt, Variable } from '../../ir/nodes';
import { partsIn } from '../../ir/uses';
import { contains, mapBodies } from '../../ir/walk';

export function storeDirectly(whole: Stmt[], outputs: Live): Stmt[] {
  const reads = new Map<Variable, number>();
  for (const part of partsIn(whole))
    if (part.kind === 'read') reads.set(part.variable, (reads.get(part.variable) ?? 0) + 1);
  const feeds = (stmt?: Stmt, next?: Stmt): stmt is Stmt & { kind: 'assign' } =>
    stmt?.kind === 'assign' &&
    next?.kind === 'store' &&
    isRead(next.value, stmt.variable) &&
    reads.get(stmt.variable) === 1 &&
    !outputs.has(stmt.variable) &&
    contains(stmt.value, (part) => part.kind === 'load' && part.array === next.array);
  const list = (body: Stmt[]): Stmt[] =>
    body.flatMap((stmt, i) => {
      const before = body[i - 1];
      if (feeds(before, stmt)) return { ...stmt, value: before.value } as Stmt;
      return feeds(stmt, body[i + 1]) ? [] : mapBodies(stmt, list);
    });
  return list(whole);
}
