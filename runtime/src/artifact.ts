// The one thing that the compiler and the runtime share. Built code embeds it, so a change that an
// older artifact would not meet needs a new format number and a migration.

export const ARTIFACT_FORMAT = 1;

export type ScalarType = 'bool' | 'i32' | 'u32' | 'f32' | 'f64';
export type ElementType = Exclude<ScalarType, 'bool'>;
export type Size3 = [number, number, number];
export type Feature = 'f64' | 'strict';

export interface ScalarParam {
  name: string;
  type: ScalarType;
  array?: undefined;
  /** Declared as `number`, and made an integer by how the kernel uses it. */
  inferred?: boolean;
}

export interface ArrayParam {
  name: string;
  type: ElementType;
  array: true;
  reads: boolean;
  writes: boolean;
  /** Every thread writes the element at `globalIdx.x`. */
  fills?: boolean;
  /** The positions of the parameters that may be the same view as this one. */
  sameViewAs?: number[];
}

export type Param = ScalarParam | ArrayParam;

/**
 * A launch's numbers: one for each parameter (a scalar's value or an array's length), then the x, y
 * and z of `globalDim`, of `gridDim` and of `blockDim`.
 */
export type LaunchValues = readonly number[];
export const GEOMETRY_VALUES = 9;

/** One entry point of the GPU sources. All take the same arguments. */
export interface Variant {
  entry: string;
  /** It may read out of range, and then fills in a fault record. */
  faults: boolean;
  /** Each thread handles this many consecutive values of `globalIdx.x`. */
  lanes?: number;
  /** The positions of the arrays that must start on a multiple of `lanes` elements. */
  aligned?: number[];
}

/** A read that may be out of range. Faults number the sites from 1. */
export interface Site {
  line: number;
  column: number;
  text: string;
}

/**
 * Runs the threads, or the blocks, in a box of the grid. If the kernel ignores y, the box must be one
 * row. `fail` reports a fault, and throws.
 */
export type Closure = (
  values: LaunchValues,
  arrays: readonly (ArrayLike<number> | undefined)[],
  fail: (index: number, length: number, site: number) => never,
  x0: number,
  x1: number,
  y0: number,
  y1: number,
  z: number,
) => void;

export interface SharedArray {
  name: string;
  type: ElementType;
  /** A computed length reaches the GPU sources as the constant `SS_SHARED_<position>`. */
  length: number | ((values: LaunchValues) => number);
}

export interface Artifact {
  format: number;
  name: string;
  file: string;
  line: number;
  /** The arguments, then the captures. */
  params: Param[];
  arity: number;
  block?: Size3;
  wholeBlocks: boolean;
  /** Whether the kernel can tell threads apart along x, y and z. */
  axes: [boolean, boolean, boolean];
  features: Feature[];
  shared: SharedArray[];
  sites: Site[];
  variants: { general: Variant; proved?: Variant; packed?: Variant };
  /** Whether these values allow `proved` and `packed`. Absent if all do. */
  proof?: (values: LaunchValues) => boolean;
  /** A target is absent if the build left it out, or it lacks a feature. */
  cuda?: string;
  opencl?: string;
  wgsl?: string;
  /** For each parameter, the name of its WGSL binding, or '' if it has none. */
  wgslBindings?: string[];
  js?: Closure;
}
