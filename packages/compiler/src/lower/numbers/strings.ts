// A device holds a string as its digest. All of a kernel's strings are known at build time.
import { digest } from '@superstep/runtime';
import { problem, type Reporter } from '../../diagnostics/reporter';
import type { Declared } from '../../frontend/declared';
import type { Expr, Kernel } from '../../ir/nodes';
import { visitExpressions, visitStatements } from '../../ir/walk';

const declaredIn = (type?: Declared): string[] => {
  if (type?.kind === 'record') return [...type.members.values()].flatMap(declaredIn);
  return type?.kind === 'scalar' && type.annotation === 'text' ? (type.literals as string[]) : [];
};

/** Lists them, and refuses two that a device could not tell apart. */
export function stringsOf(kernel: Kernel, reporter: Reporter): string[] {
  const all = new Set(
    [...kernel.boundary.inputs.values()].flatMap(
      ({ strings, record }) => strings ?? declaredIn(record?.type),
    ),
  );
  const note = (expr: Expr): unknown =>
    expr.kind === 'const' && expr.text !== undefined && all.add(expr.text);
  visitExpressions(kernel.body, note);
  visitStatements(
    kernel.body,
    (stmt) => stmt.kind === 'switch' && stmt.cases.forEach(({ values }) => values.forEach(note)),
  );
  visitStatements(kernel.body, (stmt) => stmt.kind === 'allocate' && stmt.values?.forEach(note));
  const byDigest = new Map<number, string>();
  for (const text of all) {
    const other = byDigest.get(digest(text));
    if (other !== undefined)
      reporter.report(
        problem(
          'unsupported-syntax',
          kernel.at,
          `Both '${other}' and '${text}', which have the same hash,`,
          'Rename one of them.',
        ),
      );
    byDigest.set(digest(text), text);
  }
  return [...all];
}
