import { float, XY, XYZ, XYZW, type Axes, type Numbers } from './axes';
import { vec2, vec3, vec4, type Vec2, type Vec3, type Vec4 } from './vectors';

/** A 2×2 matrix, as its columns. */
export interface Mat2 {
  x: Vec2;
  y: Vec2;
}

/** A 3×3 matrix, as its columns. */
export interface Mat3 {
  x: Vec3;
  y: Vec3;
  z: Vec3;
}

/** A 4×4 matrix, as its columns. */
export interface Mat4 {
  x: Vec4;
  y: Vec4;
  z: Vec4;
  w: Vec4;
}

interface MatrixFunctions<Mat, Vec> {
  identity(): Mat;
  add(a: Mat, b: Mat): Mat;
  sub(a: Mat, b: Mat): Mat;
  /** Every element times `factor`. */
  scale(m: Mat, factor: number): Mat;
  /** The matrix product, which transforms by `b` and then by `a`. */
  mul(a: Mat, b: Mat): Mat;
  /** The product of `m` and the column `v`. */
  transform(m: Mat, v: Vec): Vec;
  transpose(m: Mat): Mat;
  determinant(m: Mat): number;
  /** It has no meaning if the determinant is 0. */
  inverse(m: Mat): Mat;
  /** Reads from an array of packed column-major matrices. `index` counts matrices. */
  load(array: Readonly<Numbers>, index: number): Mat;
  /** Writes to an array of packed column-major matrices. `index` counts matrices. */
  store(array: Numbers, index: number, m: Mat): void;
}

type Column<Name extends string> = Record<Name, number>;
type Square<Name extends string> = Record<Name, Column<Name>>;

function matrixFunctions<Name extends string>(
  { size, build, sum }: Axes<Name>,
  vec: {
    load(array: Readonly<Numbers>, index: number): Column<Name>;
    store(array: Numbers, index: number, v: Column<Name>): void;
  },
  cofactors: (m: Square<Name>) => Square<Name>,
): MatrixFunctions<Square<Name>, Column<Name>> {
  type Mat = Square<Name>;
  const fill = (element: (column: Name, row: Name) => number): Mat =>
    build((column) => build((row) => element(column, row)));
  const transform = (m: Mat, v: Column<Name>): Column<Name> =>
    build((row) => sum((column) => m[column][row] * v[column]));
  const first = 'x' as Name;
  const expand = (m: Mat, signed: Mat): number => sum((row) => m[first][row] * signed[first][row]);
  return {
    identity: () => fill((column, row) => float(column === row ? 1 : 0)),
    add: (a, b) => fill((column, row) => a[column][row] + b[column][row]),
    sub: (a, b) => fill((column, row) => a[column][row] - b[column][row]),
    scale: (m, factor) => fill((column, row) => m[column][row] * factor),
    mul: (a, b) => build((column) => transform(a, b[column])),
    transform,
    transpose: (m) => fill((column, row) => m[row][column]),
    determinant: (m) => expand(m, cofactors(m)),
    inverse(m) {
      const signed = cofactors(m);
      const factor = 1 / expand(m, signed);
      return fill((column, row) => signed[row][column] * factor);
    },
    load: (array, index) => build((_, position) => vec.load(array, index * size + position)),
    store(array, index, m) {
      build((column, position) => vec.store(array, index * size + position, m[column]));
    },
  };
}

const cofactors2 = ({ x, y }: Mat2): Mat2 => ({ x: vec2.of(y.y, -y.x), y: vec2.of(-x.y, x.x) });

const cofactors3 = ({ x, y, z }: Mat3): Mat3 => ({
  x: vec3.cross(y, z),
  y: vec3.cross(z, x),
  z: vec3.cross(x, y),
});

/** The cross product in four dimensions. Its dot product with `v` is the determinant of v, a, b, c. */
function cross4(a: Vec4, b: Vec4, c: Vec4): Vec4 {
  type Axis = keyof Vec4;
  const area = (i: Axis, j: Axis): number => b[i] * c[j] - b[j] * c[i];
  const volume = (i: Axis, j: Axis, k: Axis): number =>
    a[i] * area(j, k) - a[j] * area(i, k) + a[k] * area(i, j);
  return {
    x: volume('y', 'z', 'w'),
    y: -volume('x', 'z', 'w'),
    z: volume('x', 'y', 'w'),
    w: -volume('x', 'y', 'z'),
  };
}

// The columns are paired so that a driver finds each area twice, and computes it once.
const cofactors4 = ({ x, y, z, w }: Mat4): Mat4 => ({
  x: cross4(y, z, w),
  y: vec4.negate(cross4(x, z, w)),
  z: cross4(w, x, y),
  w: vec4.negate(cross4(z, x, y)),
});

const extend = ({ x, y, z }: Vec3, w: number): Vec4 => vec4.of(x, y, z, w);

const affine = ({ x, y, z }: Mat3, offset: Vec3): Mat4 => ({
  x: extend(x, 0),
  y: extend(y, 0),
  z: extend(z, 0),
  w: extend(offset, 1),
});

/**
 * Functions of `Mat2`s.
 * @device
 */
export const mat2 = {
  ...(matrixFunctions(XY, vec2, cofactors2) as MatrixFunctions<Mat2, Vec2>),
  /** The matrix with copies of these columns. */
  of: (x: Vec2, y: Vec2): Mat2 => ({ x: { ...x }, y: { ...y } }),
  /** Turns by `angle` radians, from x towards y. */
  rotation(angle: number): Mat2 {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return { x: vec2.of(cos, sin), y: vec2.of(-sin, cos) };
  },
  /** Stretches each axis by its factor. */
  scaling: ({ x, y }: Vec2): Mat2 => ({ x: vec2.of(x, 0), y: vec2.of(0, y) }),
};

/**
 * Functions of `Mat3`s.
 * @device
 */
export const mat3 = {
  ...(matrixFunctions(XYZ, vec3, cofactors3) as MatrixFunctions<Mat3, Vec3>),
  /** The matrix with copies of these columns. */
  of: (x: Vec3, y: Vec3, z: Vec3): Mat3 => ({ x: { ...x }, y: { ...y }, z: { ...z } }),
  /** Turns by `angle` radians about `axis`, by the right-hand rule. The axis has any length but 0. */
  rotation(axis: Vec3, angle: number): Mat3 {
    const { x, y, z } = vec3.normalize(axis);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const along = (part: number): Vec3 => vec3.scale({ x, y, z }, part * (1 - cos));
    return {
      x: vec3.add(along(x), vec3.of(cos, z * sin, -y * sin)),
      y: vec3.add(along(y), vec3.of(-z * sin, cos, x * sin)),
      z: vec3.add(along(z), vec3.of(y * sin, -x * sin, cos)),
    };
  },
  /** Stretches each axis by its factor. */
  scaling: ({ x, y, z }: Vec3): Mat3 => ({
    x: vec3.of(x, 0, 0),
    y: vec3.of(0, y, 0),
    z: vec3.of(0, 0, z),
  }),
};

/**
 * Functions of `Mat4`s.
 * @device
 */
export const mat4 = {
  ...(matrixFunctions(XYZW, vec4, cofactors4) as MatrixFunctions<Mat4, Vec4>),
  /** The matrix with copies of these columns. */
  of: (x: Vec4, y: Vec4, z: Vec4, w: Vec4): Mat4 => ({
    x: { ...x },
    y: { ...y },
    z: { ...z },
    w: { ...w },
  }),
  /** Turns by `angle` radians about `axis`, by the right-hand rule. The axis has any length but 0. */
  rotation: (axis: Vec3, angle: number): Mat4 => affine(mat3.rotation(axis, angle), vec3.splat(0)),
  /** Stretches each axis by its factor. */
  scaling: (factors: Vec3): Mat4 => affine(mat3.scaling(factors), vec3.splat(0)),
  /** Moves points by `offset`. */
  translation: (offset: Vec3): Mat4 => affine(mat3.identity(), offset),
  /** Transforms a point, whose w is 1, and divides by the new w. */
  transformPoint(m: Mat4, point: Vec3): Vec3 {
    const moved = mat4.transform(m, extend(point, 1));
    return vec3.div(moved, vec3.splat(moved.w));
  },
  /** Transforms a direction, which no translation changes. */
  transformDirection: (m: Mat4, direction: Vec3): Vec3 => mat3.transform(m, direction),
};
