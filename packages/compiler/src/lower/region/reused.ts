// A record has one fresh object for each place that replaces its member: see new-objects.ts. A second round of that place
// overwrites the object, which is right unless a variable or another member may still hold it. Only then is a second round a fault.
import { replacingIn } from '@superstep/runtime';
import { prune } from '../../analysis/liveness';
import { block, jump } from '../../ir/build';
import { columnIn } from '../../ir/host';
import type { ArrayVariable, Jump, Stmt } from '../../ir/nodes';
import { changedIn, loadedIn, statementsIn } from '../../ir/uses';
import { mapBodies, rewriteStatements } from '../../ir/walk';
import type { KnownForm } from './new-objects';
import { isElement, type Reference } from './references';

const formIn = (step: string | undefined, role: string): number | undefined => {
  const [own, , form] = replacingIn(step ?? '') ?? [];
  return own === role ? form : undefined;
};

const namesOf = ({ source }: ArrayVariable): string[] => (source && columnIn(source)?.names) ?? [];

/** The form whose flag a statement tests or sets. */
function flagIn(stmt: Stmt): number | undefined {
  const [array] =
    stmt.kind === 'store'
      ? [stmt.array]
      : stmt.kind === 'if'
        ? loadedIn([mapBodies(stmt, () => [])])
        : [];
  return array && formIn(namesOf(array).at(-1), 'used');
}

/** Whether a column holds a fresh object, or one inside that, and no number. */
function isNewObject(names: string[], forms: KnownForm[]): boolean {
  const last = names.reduce((position: number | undefined, step) => {
    const form = position === undefined ? undefined : forms[position].form;
    const inner = form && 'parts' in form ? form.parts[form.names.indexOf(step)] : undefined;
    return formIn(step, 'fresh') ?? inner;
  }, undefined);
  return last !== undefined && 'parts' in forms[last].form;
}

export function dropNeedlessFlags(
  body: Stmt[],
  references: Reference[],
  forms: KnownForm[],
): Stmt[] {
  const probes = new Map<Jump, number>();
  // Liveness is known at each jump.
  const probed = rewriteStatements(body, (stmt) => {
    const form = stmt.kind === 'store' ? flagIn(stmt) : undefined;
    if (form === undefined) return stmt;
    const label = { name: 'probe' };
    const probe = jump(label) as Jump;
    probes.set(probe, form);
    return block(label, [probe]);
  });
  if (probes.size === 0) return body;
  const outer = [...changedIn(body)].filter((slot) => slot.kind === 'variable' && slot.outer);
  const { after } = prune(probed, new Set(outer));
  const formsIn = (names: string[]): number[] =>
    names.flatMap((step) => formIn(step, 'fresh') ?? []);
  const copies = statementsIn(body).filter(({ kind }) => kind === 'assign' || kind === 'store');
  const needed = new Set(
    loadedIn(copies)
      .map(namesOf)
      .filter((names) => isNewObject(names, forms))
      .flatMap(formsIn),
  );
  for (const [probe, form] of probes)
    for (const { options, index, choice } of references) {
      const mayHold = [...options.values()].some(
        (option) => isElement(option) && formsIn(option.names).includes(form),
      );
      if (mayHold && [index, choice].some((one) => after.get(probe)?.has(one) ?? true))
        needed.add(form);
    }
  return rewriteStatements(body, (stmt) => {
    const form = flagIn(stmt);
    return form === undefined || needed.has(form) ? stmt : [];
  });
}
