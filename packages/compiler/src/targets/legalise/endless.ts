// WGSL refuses a loop with no exit, even where it cannot run, and other compilers may assume that every
// loop ends. So such a loop gets an exit that no launch takes.
import { builtin, int, jump, op, when } from '../../ir/build';
import type { Kernel } from '../../ir/nodes';
import { escapes, rewriteStatements } from '../../ir/walk';

export const giveLoopsExits = (kernel: Kernel): Kernel => ({
  ...kernel,
  body: rewriteStatements(kernel.body, (stmt) => {
    if (stmt.kind !== 'loop' || escapes(stmt.body).size > 0) return stmt;
    const isEmpty = op('eq', [builtin('globalDim', 0), int(0)]);
    return { ...stmt, body: [when(isEmpty, [jump(stmt.label)]), ...stmt.body] };
  }),
});
