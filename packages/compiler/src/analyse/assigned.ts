// Refuses a read of a variable that may still be undefined, which JavaScript would turn into NaN.
import { problem, type Reporter } from '../diagnostics/reporter';
import type { Kernel, Label, Stmt, Variable } from '../ir/nodes';
import { expressionsOf, visit } from '../ir/walk';

/** The variables that may have no value. Undefined where no thread can be. */
type Unset = ReadonlySet<Variable> | undefined;

const merge = (a: Unset, b: Unset): Unset => (a && b && a !== b ? new Set([...a, ...b]) : (a ?? b));

export function checkAssigned(kernel: Kernel, reporter: Reporter): void {
  const atLabel = new Map<Label, Unset>();

  function step(stmt: Stmt, unset: ReadonlySet<Variable>): Unset {
    for (const root of unset.size > 0 ? expressionsOf(stmt) : []) {
      visit(root, (expr) => {
        if (expr.kind !== 'read' || !unset.has(expr.variable)) return;
        const at = expr.at ?? stmt.at ?? kernel.at;
        reporter.report(problem('maybe-undefined', at, `\`${expr.variable.name}\``));
      });
    }
    switch (stmt.kind) {
      case 'declare':
        return stmt.value ? unset : new Set([...unset, stmt.variable]);
      case 'assign':
        if (!unset.has(stmt.variable)) return unset;
        return new Set([...unset].filter((variable) => variable !== stmt.variable));
      case 'if':
        if (stmt.test.kind === 'const')
          return run(stmt.test.value ? stmt.then : stmt.otherwise, unset);
        return merge(run(stmt.then, unset), run(stmt.otherwise, unset));
      case 'jump':
        atLabel.set(stmt.label, merge(atLabel.get(stmt.label), unset));
        return undefined;
      case 'loop':
        // Later rounds only have more variables set than the first.
        run(stmt.body, unset);
        return atLabel.get(stmt.label);
      case 'block':
        return merge(run(stmt.body, unset), atLabel.get(stmt.label));
      default:
        return unset;
    }
  }

  const run = (body: Stmt[], start: Unset): Unset =>
    body.reduce<Unset>((unset, stmt) => unset && step(stmt, unset), start);
  run(kernel.body, new Set());
}
