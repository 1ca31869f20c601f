// Gives a kernel that calls `Math.random` the key of its generator.
import type { Call } from './call';

export const freshSeed = (): number => Math.floor(Math.random() * 2 ** 53);

/** Whether each run of the launch needs a seed of its own. */
export const isUnseeded = ({ artifact, geometry }: Call): boolean =>
  artifact.seed !== undefined && geometry.seed === undefined;

/** A copy, since launches that are under way share their call's values. */
export function seeded({ artifact, geometry }: Call, values: readonly number[]): number[] {
  const { seed = freshSeed() } = geometry;
  const own = [...values];
  own[artifact.seed!] = seed >>> 0;
  own[artifact.seed! + 1] = Math.floor(seed / 2 ** 32) >>> 0;
  return own;
}
