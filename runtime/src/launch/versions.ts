// Takes a launch's inputs, and picks the specialisation of the kernel that they fit.
import type { Artifact, Linked, Param } from '../artifact';
import { messageOf, show, SuperstepError } from '../errors';
import { extras, loaded } from './extras';
import type { KernelVersions } from '../kernel';
import { Records } from '../memory/contents';
import { classNameOf, elementOf } from '../memory/elements';
import { fits } from '../memory/records';
import { encode, expectedBy } from '../memory/scalars';
import { contentsOf } from '../memory/vector';

export function label({ name, params }: Artifact, position: number): string {
  const { name: param, argument } = params[position];
  return argument === undefined
    ? `The variable ${param}, which ${name} captures,`
    : `Argument ${argument + 1} (${param}) of ${name}`;
}

function expected(param: Param): string {
  if (!param.array) return expectedBy(param);
  if (typeof param.type !== 'string') return 'an array of records';
  return `${param.type[0] === 'i' && param.type !== 'i64' ? 'an' : 'a'} ${classNameOf(param.type)}`;
}

/** Says that none of these versions takes a value. */
export function wrongType(
  versions: KernelVersions,
  position: number,
  value: unknown,
): SuperstepError {
  const artifact = versions.at(-1)!;
  const param = artifact.params[position];
  const options = [...new Set(versions.map(({ params }) => expected(params[position])))];
  const wanted = (options.includes('a number') ? ['a number'] : options).join(' or ');
  let hint = '';
  if (!param.array && typeof value !== 'number' && param.argument === undefined)
    hint = ' If it is no number, annotate its declaration.';
  if (!param.array && typeof value === 'number' && param.inferred)
    hint = ' The kernel uses it as an integer. Declare it as u32, f32 or f64 if it is not an i32.';
  return new SuperstepError(
    'invalid-argument',
    `${label(artifact, position)} must be ${wanted}${param.array ? ' or a Vector of one' : ''}, but is ${show(value)}.${hint}`,
  );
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
    return artifact.inputs?.(args, loaded?.linked as Linked) ?? args;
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
function takes(param: Param, value: unknown): boolean {
  if (param.optional && value === undefined) return true;
  if (!param.array) return encode(param, value) !== undefined;
  const contents = contentsOf(value);
  if (typeof param.type === 'string')
    return (contents ? contents.view.type : elementOf(value)) === param.type;
  const items = contents instanceof Records ? contents.store.items : value;
  return Array.isArray(items) && (items[0] === undefined || fits(param.type, items[0]));
}

export function chooseVersion(kernel: KernelVersions, args: unknown[]): Artifact {
  const misfits: { position: number; value: unknown }[] = [];
  for (const artifact of kernel) {
    const inputs = inputsOf(artifact, args);
    const position = inputs.findIndex((value, i) => !takes(artifact.params[i], value));
    if (position < 0) return artifact;
    misfits.push({ position, value: inputs[position] });
  }
  // The versions that got furthest are the ones that were meant.
  const { position, value } = misfits.reduce((a, b) => (b.position > a.position ? b : a));
  const nearest = kernel.filter((_, i) => misfits[i].position === position);
  // With one left, the usual checks say more, and know which outputs to poison.
  if (nearest.length === 1) return nearest[0];
  throw wrongType(nearest, position, value);
}
