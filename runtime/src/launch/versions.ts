// Takes a launch's inputs, and picks the specialisation of the kernel that they fit.
import type { Artifact, Linked, Param } from '../artifact';
import { messageOf, show, SuperstepError } from '../errors';
import type { KernelVersions } from '../kernel';
import { Compound } from '../memory/compound';
import { Elements, Records } from '../memory/contents';
import { anArrayOf, elementOf, MAX_LENGTH } from '../memory/elements';

import { encode, expectedBy } from '../memory/scalars';
import { contentsOf, disposedError } from '../memory/vector';
import { extras, loaded } from './extras';
import { readShape } from './shape';

export function label({ name, params }: Artifact, position: number): string {
  const { name: param, argument } = params[position];
  return argument === undefined
    ? `The variable ${param}, which ${name} captures,`
    : `Argument ${argument + 1} (${param}) of ${name}`;
}

function expected(param: Param, value: unknown): string {
  if (!param.array) return expectedBy(param, value);
  if (typeof param.type === 'string') return anArrayOf(param.type);
  return param.type.holds ? 'an array' : 'an array of records';
}

/** Says that none of these versions takes a value. */
export function wrongType(
  versions: KernelVersions,
  position: number,
  value: unknown,
): SuperstepError {
  const artifact = versions.at(-1)!;
  const param = artifact.params[position];
  const options = [...new Set(versions.map(({ params }) => expected(params[position], value)))];
  const wanted = (options.includes('a number') ? ['a number'] : options).join(' or ');
  const isUntyped = !param.array && typeof value !== 'number' && param.argument === undefined;
  const hint = isUntyped ? ' If it is no number, annotate its declaration.' : '';
  return new SuperstepError(
    'invalid-argument',
    `${label(artifact, position)} must be ${wanted}${param.array ? ' or a Vector of one' : ''}, but is ${show(value)}.${hint}`,
  );
}

export function compoundOf(arg: unknown): Compound | undefined {
  const contents = contentsOf(arg);
  return contents instanceof Compound ? contents : undefined;
}

/** The arguments as the build's code reads them. A Vector of one object gives its copy. */
export const opened = (args: unknown[]): unknown[] =>
  Compound.exists ? args.map((arg) => compoundOf(arg)?.object ?? arg) : args;

function withParts(artifact: Artifact, args: unknown[], inputs: unknown[]): unknown[] {
  return inputs.map((input, position) => {
    const compound = compoundOf(args[artifact.params[position].argument ?? -1]);
    if (compound?.view.storage.disposed) throw disposedError(label(artifact, position));
    return compound ? compound.partFor(artifact.params, position, input) : input;
  });
}

/** One value for each parameter. */
export function inputsOf(artifact: Artifact, args: unknown[]): unknown[] {
  const { name, arguments: names, required } = artifact;
  if (args.length < required || args.length > names.length) {
    const count = required < names.length ? `${required} to ${names.length}` : required;
    throw new SuperstepError(
      'invalid-argument',
      `${name}(${names.join(', ')}) takes ${count} argument${count === 1 ? '' : 's'} after the launch's shape, but got ${args.length}.`,
    );
  }
  if (!artifact.inputs && !artifact.assumed) return args;
  try {
    if (artifact.assumed) extras().checkAssumptions(artifact);
    // Only a kernel with assumptions reads through a helper.
    const inputs = artifact.inputs?.(opened(args), loaded?.linked as Linked) ?? args;
    return Compound.exists ? withParts(artifact, args, inputs) : inputs;
  } catch (cause) {
    if (cause instanceof SuperstepError) throw cause;
    throw new SuperstepError(
      'invalid-argument',
      `${name} captures a variable that cannot be read yet. ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** An array of records is judged by its first. */
function takes({ params, classTag }: Artifact, position: number, value: unknown): boolean {
  const param = params[position];
  if (param.optional && value === undefined) return true;
  if (!param.array) return encode(param, value) !== undefined;
  if (param.lacksMarks && Array.isArray(value)) return false;
  if (param.pool) return true;
  const contents = contentsOf(value);
  if (param.axes && !extras().hasAxes(param, value)) return false;
  if (param.axes && contents instanceof Elements) return true;
  if (typeof param.type === 'string')
    return (contents ? contents.view.type : elementOf(value)) === param.type;
  const items = contents instanceof Records ? contents.store.items : value;
  return (
    Array.isArray(items) &&
    (items[0] === undefined || extras().fits(param.type, items[0], classTag))
  );
}

/** Whether it is only for some launches, and the next version for the rest. */
export const assumes = (artifact?: Artifact): boolean => !!(artifact?.suits ?? artifact?.fits);

export function isFor(artifact: Artifact, inputs: unknown[], shape: unknown): boolean {
  const { params, suits, fits } = artifact;
  if (suits && !suits(inputs, suits.length > 1 ? readShape(artifact, shape).threads : undefined))
    return false;
  if (!fits) return true;
  const values = params.map((param, i) =>
    // How long a pool is shows only when it is filled.
    param.array
      ? param.pool
        ? MAX_LENGTH
        : ((inputs[i] as unknown[] | undefined)?.length ?? 0)
      : Number(encode(param, inputs[i]) ?? 0),
  );
  // Only a kernel that works in blocks can tell their size, and its launch gives that.
  const { threads, block = [1, 1, 1] } = readShape(artifact, shape);
  return fits([
    ...values,
    ...threads,
    ...threads.map((size, axis) => Math.ceil(size / block[axis])),
    ...block,
  ]);
}

export function chooseVersion(kernel: KernelVersions, shape: unknown, args: unknown[]): Artifact {
  const misfits: { artifact: Artifact; position: number; value: unknown }[] = [];
  for (const artifact of kernel) {
    const inputs = inputsOf(artifact, args);
    const position = inputs.findIndex((value, i) => !takes(artifact, i, value));
    if (position < 0 && isFor(artifact, inputs, shape)) return artifact;
    const isSpecial = artifact.params.some(
      (param) => param.array && (param.isRectangular || param.lacksMarks),
    );
    if (!assumes(artifact) && !isSpecial)
      misfits.push({ artifact, position, value: inputs[position] });
  }
  // The versions that got furthest are the ones that were meant.
  const { position, value } = misfits.reduce((a, b) => (b.position > a.position ? b : a));
  const nearest = misfits.flatMap((one) => (one.position === position ? [one.artifact] : []));
  // With one left, the usual checks say more, and know which outputs to poison.
  if (nearest.length === 1) return nearest[0];
  throw wrongType(nearest, position, value);
}
