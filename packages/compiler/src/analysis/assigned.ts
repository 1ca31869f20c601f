// Refuses a read of a variable that may still be undefined, which JavaScript would turn into NaN.
// If that takes a `switch` in which no case matches, the launch is rejected there instead: a switch
// over all the variants of a union needs no default.
import { problem, type Reporter } from '../diagnostics/reporter';
import type { Label, Stmt, Variable } from '../ir/nodes';
import { expressionsOf, rewriteStatements, visit } from '../ir/walk';
import { runFlow, type Body } from './flow';

/** The variables that may have no value, each with the unmatched switches that are the only cause. */
type Unset = ReadonlyMap<Variable, Stmt[]>;

function merge(a: Unset, b: Unset): Unset {
  const merged = new Map(a);
  for (const [variable, causes] of b) {
    const own = a.get(variable);
    merged.set(
      variable,
      !own ? causes : own.length > 0 && causes.length > 0 ? [...new Set([...own, ...causes])] : [],
    );
  }
  return merged;
}

const isUnmatched = (stmt: Stmt): boolean => stmt.kind === 'fail' && stmt.reason === 'unmatched';

export function checkAssigned({ body, exit, at }: Body, reporter: Reporter): Stmt[] {
  const needed = new Set<Stmt>();
  const results = new Map<Label, Variable[]>();
  const without = (unset: Unset, set: Variable[]): Unset =>
    set.some((variable) => unset.has(variable))
      ? new Map([...unset].filter(([variable]) => !set.includes(variable)))
      : unset;

  function step(stmt: Stmt, unset: Unset): Unset {
    for (const root of unset.size > 0 ? expressionsOf(stmt) : []) {
      visit(root, (expr) => {
        const causes = expr.kind === 'read' && unset.get(expr.variable);
        if (!causes) return;
        for (const cause of causes) needed.add(cause);
        if (causes.length === 0)
          reporter.report(
            problem('maybe-undefined', expr.at ?? stmt.at ?? at, `\`${expr.variable.name}\``),
          );
      });
    }
    switch (stmt.kind) {
      case 'declare':
        return stmt.value ? unset : new Map(unset).set(stmt.variable, []);
      case 'assign':
        return without(unset, [stmt.variable]);
      case 'loop':
        if (stmt.recursion) results.set(stmt.label, stmt.recursion.results);
        return unset;
      case 'recurse':
        return without(unset, results.get(stmt.label) ?? []);
      case 'fail':
        return new Map(
          isUnmatched(stmt) ? [...unset.keys()].map((variable) => [variable, [stmt]]) : [],
        );
      default:
        return unset;
    }
  }

  runFlow<Unset>(body, exit, new Map(), { step, merge, singleRound: true });
  return rewriteStatements(body, (stmt) => (isUnmatched(stmt) && !needed.has(stmt) ? [] : stmt));
}
