/** The compiler checks and converts these values. */
const asItIs = (_array: unknown, value: number): number => value;

/**
 * The intrinsics of the standard library's `@device` helpers. They are not for hand-written code. A built
 * kernel holds a digest of those helpers' source, so this name cannot change.
 */
export const forStd = { identity: asItIs, sharedValue: asItIs };
