import { mulHigh } from './bits';
import { philoxIn, type Four, type WordArithmetic } from './philox';

/** The compiler checks and converts these values. */
const asItIs = (_array: unknown, value: number): number => value;

const ON_HOST: WordArithmetic<number> = {
  add: (a, b) => (a + b) >>> 0,
  xor: (a, b, c) => (a ^ b ^ c) >>> 0,
  productLow: (a, b) => Math.imul(a, b) >>> 0,
  productHigh: mulHigh,
};

const philox = (...counterAndKey: number[]): Four<number> => philoxIn(ON_HOST, counterAndKey);

/**
 * The intrinsics of the standard library's `@device` helpers. They are not for hand-written code. A built
 * kernel holds a digest of those helpers' source, so this name cannot change.
 */
export const forStd = { identity: asItIs, sharedValue: asItIs, philox };
