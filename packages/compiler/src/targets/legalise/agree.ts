// A barrier may depend on a value in memory that no thread has written since the last barrier. But
// another block may write it, a thread may write it right after reading, and WGSL does not trust it
// at all. So the threads of a block agree on each such condition, and can never part at a barrier.
import { analyseUniformity, untrusted, type Source } from '../../analysis/uniformity';
import { declare, read, variable } from '../../ir/build';
import { asLoop } from '../../ir/expand';
import type { Kernel, Stmt } from '../../ir/nodes';
import { isCollective, mapBodies, someStatement } from '../../ir/walk';

function firstDoubtfulBranch(kernel: Kernel, source: Source): Stmt | undefined {
  for (const [stmt, first] of analyseUniformity(kernel, source).divergent) {
    if (!isCollective(stmt)) continue;
    let reason = first;
    while (!reason.branch) reason = reason.cause!;
    return reason.branch;
  }
  return undefined;
}

export function agreeOnBranches(given: Kernel): Kernel {
  if (!someStatement(given.body, isCollective)) return given;
  const source = untrusted(given);
  let kernel = given;
  for (let branch; (branch = firstDoubtfulBranch(kernel, source));) {
    const doubtful = branch;
    const agreed = variable('agreed', 'bool');
    const run = (body: Stmt[]): Stmt[] =>
      body.flatMap((stmt, i): Stmt[] => {
        // The next round finds the test of a `for`, once that is spelled out.
        if (stmt.kind === 'for' && asLoop(stmt)[1].body[0] === doubtful) return asLoop(stmt);
        if (stmt !== doubtful || stmt.kind !== 'if') return [mapBodies(stmt, run)];
        if (body[i - 1]?.kind === 'agree') throw new Error('threads still part after agreeing');
        const { test, at } = stmt;
        return [
          declare(agreed, test, at),
          { kind: 'agree', variable: agreed, at },
          { ...stmt, test: read(agreed) },
        ];
      });
    kernel = { ...kernel, body: run(kernel.body) };
  }
  return kernel;
}
