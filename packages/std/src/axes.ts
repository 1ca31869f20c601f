// What lets one function serve two, three and four dimensions. The build resolves it all, so a
// kernel holds only the arithmetic.
import type { f32 } from 'superstep';

/**
 * `Name` is any string, and not one of the four, because the build reads `Record<Name, number>`
 * by the constraint. It would expect a `w` of every vector that a kernel captures.
 */
export interface Axes<Name extends string> {
  size: number;
  build<Member>(member: (axis: Name, position: number) => Member): Record<Name, Member>;
  sum(term: (axis: Name) => number): number;
}

/** An array that a kernel can take: typed, shared or private. */
export type Numbers = { [index: number]: number };

/**
 * Products of integers would be kept exact, which is slow on a GPU, and their sums would wrap.
 * @device
 */
export const float = (value: f32): f32 => value;

/* @device */
export const XY: Axes<'x' | 'y'> = {
  size: 2,
  build: (member) => ({ x: member('x', 0), y: member('y', 1) }),
  sum: (term) => term('x') + term('y'),
};

/* @device */
export const XYZ: Axes<'x' | 'y' | 'z'> = {
  size: 3,
  build: (member) => ({ ...XY.build(member), z: member('z', 2) }),
  sum: (term) => XY.sum(term) + term('z'),
};

/* @device */
export const XYZW: Axes<'x' | 'y' | 'z' | 'w'> = {
  size: 4,
  build: (member) => ({ ...XYZ.build(member), w: member('w', 3) }),
  sum: (term) => XYZ.sum(term) + term('w'),
};
