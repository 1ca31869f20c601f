import { float, XY, XYZ, XYZW, type Axes, type Numbers } from './axes';

/** A vector of two floats. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A vector of three floats. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A vector of four floats. */
export interface Vec4 {
  x: number;
  y: number;
  z: number;
  w: number;
}

interface VectorFunctions<Vec> {
  /** The vector whose components are all `value`. */
  splat(value: number): Vec;
  add(a: Vec, b: Vec): Vec;
  sub(a: Vec, b: Vec): Vec;
  /** The product of each pair of components. */
  mul(a: Vec, b: Vec): Vec;
  /** The quotient of each pair of components. */
  div(a: Vec, b: Vec): Vec;
  scale(v: Vec, factor: number): Vec;
  negate(v: Vec): Vec;
  dot(a: Vec, b: Vec): number;
  length(v: Vec): number;
  distance(a: Vec, b: Vec): number;
  /** The vector of length 1 in the direction of `v`. A zero vector stays zero. */
  normalize(v: Vec): Vec;
  /** The point that is `a` when `t` is 0, and `b` when it is 1. */
  mix(a: Vec, b: Vec, t: number): Vec;
  min(a: Vec, b: Vec): Vec;
  max(a: Vec, b: Vec): Vec;
  /** Each component, kept between those of `low` and `high`. */
  clamp(v: Vec, low: Vec, high: Vec): Vec;
  /** The direction of `v` after it bounces off a surface. `normal` must have length 1. */
  reflect(v: Vec, normal: Vec): Vec;
  /** Reads from an array of packed vectors. `index` counts vectors. */
  load(array: Readonly<Numbers>, index: number): Vec;
  /** Writes to an array of packed vectors. `index` counts vectors. */
  store(array: Numbers, index: number, v: Vec): void;
}

function vectorFunctions<Name extends string>({
  size,
  build,
  sum,
}: Axes<Name>): VectorFunctions<Record<Name, number>> {
  type Vec = Record<Name, number>;
  const sub = (a: Vec, b: Vec): Vec => build((axis) => a[axis] - b[axis]);
  const scale = (v: Vec, factor: number): Vec => build((axis) => v[axis] * factor);
  const dot = (a: Vec, b: Vec): number => sum((axis) => a[axis] * b[axis]);
  const length = (v: Vec): number => Math.sqrt(dot(v, v));
  return {
    splat: (value) => build(() => float(value)),
    add: (a, b) => build((axis) => a[axis] + b[axis]),
    sub,
    mul: (a, b) => build((axis) => a[axis] * b[axis]),
    div: (a, b) => build((axis) => a[axis] / b[axis]),
    scale,
    negate: (v) => build((axis) => -v[axis]),
    dot,
    length,
    distance: (a, b) => length(sub(a, b)),
    normalize(v) {
      const norm = length(v);
      return scale(v, norm === 0 ? 0 : 1 / norm);
    },
    mix: (a, b, t) => build((axis) => a[axis] * (1 - t) + b[axis] * t),
    min: (a, b) => build((axis) => Math.min(a[axis], b[axis])),
    max: (a, b) => build((axis) => Math.max(a[axis], b[axis])),
    clamp: (v, low, high) => build((axis) => Math.min(Math.max(v[axis], low[axis]), high[axis])),
    reflect: (v, normal) => sub(v, scale(normal, 2 * dot(v, normal))),
    load: (array, index) => build((_, position) => float(array[index * size + position])),
    store(array, index, v) {
      build((axis, position) => (array[index * size + position] = v[axis]));
    },
  };
}

/**
 * Functions of `Vec2`s.
 * @device
 */
export const vec2 = {
  ...(vectorFunctions(XY) as VectorFunctions<Vec2>),
  of: (x: number, y: number): Vec2 => ({ x: float(x), y: float(y) }),
  /** The signed area that `a` and `b` span: the z of their cross product. */
  cross: (a: Vec2, b: Vec2): number => a.x * b.y - a.y * b.x,
};

/**
 * Functions of `Vec3`s.
 * @device
 */
export const vec3 = {
  ...(vectorFunctions(XYZ) as VectorFunctions<Vec3>),
  of: (x: number, y: number, z: number): Vec3 => ({ ...vec2.of(x, y), z: float(z) }),
  cross: (a: Vec3, b: Vec3): Vec3 => ({
    x: a.y * b.z - a.z * b.y,
    y: a.z * b.x - a.x * b.z,
    z: vec2.cross(a, b),
  }),
};

/**
 * Functions of `Vec4`s.
 * @device
 */
export const vec4 = {
  ...(vectorFunctions(XYZW) as VectorFunctions<Vec4>),
  of: (x: number, y: number, z: number, w: number): Vec4 => ({ ...vec3.of(x, y, z), w: float(w) }),
};
