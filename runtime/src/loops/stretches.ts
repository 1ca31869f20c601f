// A range of an array's elements.

/** Elements from `begin` up to, but without, `end`. */
export type Stretch = readonly [begin: number, end: number];

export const NOTHING: Stretch = [0, 0];

export const lengthOf = ([begin, end]: Stretch): number => Math.max(end - begin, 0);

export function hullOf(a: Stretch, b: Stretch): Stretch {
  if (lengthOf(a) === 0 || lengthOf(b) === 0) return lengthOf(a) ? a : b;
  return [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}
