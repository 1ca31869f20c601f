import { SuperstepError } from 'superstep';
import { show } from 'superstep/internal';

export const invalidArgument = (message: string): SuperstepError =>
  new SuperstepError('invalid-argument', message);

export const invalidGraph = (message: string): SuperstepError =>
  new SuperstepError('invalid-graph', message);

/** Throws unless it is an object with no other keys than these. */
export function checkKeys(options: unknown, keys: string[], of: string): void {
  if (typeof options !== 'object' || !options || Array.isArray(options))
    throw invalidArgument(`The options of ${of} must be an object, but got ${show(options)}.`);
  const unknown = Object.keys(options).find((key) => !keys.includes(key));
  if (unknown !== undefined)
    throw invalidArgument(
      `${of} has no option "${unknown}". ${keys.length > 0 ? `Its options are ${keys.join(', ')}.` : 'It takes none.'}`,
    );
}

export function checkCount(value: unknown, name: string, least: number): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  throw invalidArgument(`${name} must be a whole number from ${least} up, but is ${show(value)}.`);
}
