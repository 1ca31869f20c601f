// PoCL takes every exit from a construct that holds a barrier as the same for all threads. So a jump
// that only some threads make out of one sets a flag, and is made after they have all met again.
import { analyseUniformity } from '../../analysis/uniformity';
import { assign, bool, declare, jump, read, variable, when } from '../../ir/build';
import type { Kernel, Label, Stmt, Variable } from '../../ir/nodes';
import { escapes, hasBarrier, mapBodies, rewriteStatements } from '../../ir/walk';

export function meetBeforeLeaving(kernel: Kernel): Kernel {
  if (!hasBarrier(kernel.body)) return kernel;
  const partial = new Set<Stmt>(analyseUniformity(kernel).divergent.keys());

  function meetAfter(stmt: Stmt): Stmt[] {
    const flags = new Map<Label, Variable>();
    let endsApart = false;
    const rejoined = mapBodies(stmt, (given) => {
      const body = run(given);
      // Such a jump can only follow the last barrier.
      const tail = body.splice(body.findLastIndex((inner) => hasBarrier([inner])) + 1);
      const own = 'label' in stmt ? stmt.label : undefined;
      endsApart ||=
        stmt.kind === 'block' &&
        [...escapes(tail)].some((exit) => partial.has(exit) && exit.label === own);
      const leaving = new Set<Stmt>(
        [...escapes(tail)].filter((exit) => partial.has(exit) && exit.label !== own),
      );
      if (leaving.size === 0) return [...body, ...tail];
      const rest = stmt.kind === 'loop' ? stmt.label : { name: 'rest' };
      const flagged = rewriteStatements(tail, (inner) => {
        if (inner.kind !== 'jump' || !leaving.has(inner)) return inner;
        if (!flags.has(inner.label))
          flags.set(inner.label, variable(`leaving_${inner.label.name}`, 'bool'));
        return [assign(flags.get(inner.label)!, bool(true)), jump(rest)];
      });
      return [
        ...body,
        ...(stmt.kind === 'loop'
          ? flagged
          : [{ kind: 'block', label: rest, body: flagged } as const]),
      ];
    });
    if (flags.size === 0 && !endsApart) return [rejoined];
    const onward = [...flags].map(([label, flag]) => {
      const exit = jump(label);
      partial.add(exit);
      return when(read(flag), [exit]);
    });
    return [
      ...[...flags.values()].map((flag) => declare(flag, bool(false))),
      rejoined,
      { kind: 'barrier' },
      ...onward,
    ];
  }

  const run = (body: Stmt[]): Stmt[] =>
    body.flatMap((stmt) => (hasBarrier([stmt]) ? meetAfter(stmt) : [stmt]));
  return { ...kernel, body: run(kernel.body) };
}
