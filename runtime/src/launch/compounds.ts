// Each array of a Vector of one object is on the device by itself. So what a kernel changes there must be nowhere else in the object.
import type { ArrayParam, Artifact } from '../artifact';
import { SuperstepError } from '../errors';
import { linked } from '../helpers';
import type { Compound } from '../memory/compound';
import { isObject } from '../memory/records';
import { compoundOf, label, opened } from './versions';

/** All that is in an object, but for one array. */
function contentsOf(root: unknown, except?: unknown): Set<unknown> {
  const all = new Set([root]);
  for (const one of all)
    for (const inner of ArrayBuffer.isView(one) ? [] : Object.values(one as object))
      if (isObject(inner) && inner !== except) all.add(inner);
  return all;
}

const checked = new WeakMap<Compound, WeakSet<ArrayParam>>();

export function checkCompounds(artifact: Artifact, args: unknown[]): void {
  artifact.params.forEach((param, position) => {
    const compound = compoundOf(args[param.argument ?? -1]);
    if (!compound?.repeats || !param.array || !param.writes || checked.get(compound)?.has(param))
      return;
    const array = artifact.inputs!(opened(args), linked)[position];
    if (!Array.isArray(array)) return;
    const [inside, outside] = [contentsOf(array), contentsOf(compound.object, array)];
    const mayChange = (one: object): boolean =>
      param.assigns?.some(([, name]) => name in one) || (!!param.pool && 'length' in one);
    if ([...inside].some((one) => outside.has(one) && mayChange(one as object)))
      throw new SuperstepError(
        'aliased-arguments',
        `${label(artifact, position)} is changed, and holds an object that is elsewhere in the Vector's object too, where the change would not show. Keep an index there.`,
      );
    checked.set(compound, (checked.get(compound) ?? new WeakSet()).add(param));
  });
}
