// Code between barriers, which only some of a block's threads run.
//
//   let base = mul(row, n)                 var base = 0
//   if lt(base, 0) { leave kernel }   =>   if active { base = mul(row, n); if lt(base, 0) { active = false } }
import { assign, block, bool, constant, declare, jump, read, when } from '../../ir/build';
import type { Label, Stmt, Variable } from '../../ir/nodes';
import { jumpsTo, rewriteStatements } from '../../ir/walk';

/** Its variables outlive the test, and a return only ends the thread's part. */
export function whileActive(body: Stmt[], active: Variable, exit: Label): Stmt[] {
  const [hoisted, label] = [[] as Stmt[], { name: 'stretch' }];
  const inner = body.flatMap((stmt): Stmt[] => {
    if (stmt.kind !== 'declare' && stmt.kind !== 'allocate') return [stmt];
    hoisted.push(
      stmt.kind === 'allocate' ? stmt : declare(stmt.variable, constant(0, stmt.variable.type)),
    );
    return stmt.kind === 'declare' && stmt.value ? [assign(stmt.variable, stmt.value)] : [];
  });
  const own = rewriteStatements(inner, (stmt) =>
    stmt.kind === 'jump' && stmt.label === exit ? [assign(active, bool(false)), jump(label)] : stmt,
  );
  return [...hoisted, when(read(active), jumpsTo(own, label) ? [block(label, own)] : own)];
}
