// What drivers check of a hand-written kernel.
import type { Artifact, Param } from '../artifact';
import type { Dispatch } from '../backend';
import { SuperstepError } from '../errors';

export const sizeOfArgument = ({ array, type }: Param): number =>
  array || type.endsWith('64') ? 8 : 4;

/** `count` is how many parameters the source has, and `misfit` the first of the wrong type, or -1. */
export function checkSignature({ name, params }: Artifact, count: number, misfit = -1): void {
  if (count === params.length && misfit < 0) return;
  const reason =
    count === params.length
      ? `its parameter ${misfit + 1} has another type`
      : `it has ${count} parameters, not ${params.length}`;
  throw new SuperstepError(
    'invalid-argument',
    `The source of ${name} does not match its declared params: ${reason}.`,
  );
}

/** Only CUDA can point into a buffer at any offset. */
export function refuseOffsets({ name, params }: Artifact, { offsets }: Dispatch<unknown>): void {
  const position = params.findIndex((param, i) => param.array && offsets[i] !== 0);
  if (position < 0) return;
  throw new SuperstepError(
    'feature-unsupported',
    `Argument ${position + 1} of ${name} starts inside a Vector. On this device, an external kernel needs one from its start.`,
  );
}
