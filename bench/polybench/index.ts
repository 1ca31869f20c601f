// Each algorithm, with the arrays that it takes.
import * as products from './products';
import * as solvers from './solvers';
import * as statistics from './statistics';
import * as stencils from './stencils';

export interface Algorithm {
  run(n: number, ...arrays: never[]): void;
  /** The axes of each array. */
  axes: number[];
  /** A large n. */
  size: number;
  /** Its first matrix has a heavy diagonal, so that it can be factored. */
  dominant?: boolean;
  /** It has no parallel loop. */
  serial?: boolean;
}

export const ALGORITHMS: Record<string, Algorithm> = {
  gemm: { run: products.gemm, axes: [2, 2, 2], size: 1000 },
  '2mm': { run: products.twoProducts, axes: [2, 2, 2, 2, 2], size: 900 },
  '3mm': { run: products.threeProducts, axes: [2, 2, 2, 2, 2, 2, 2], size: 900 },
  syrk: { run: products.syrk, axes: [2, 2], size: 1100 },
  syr2k: { run: products.syr2k, axes: [2, 2, 2], size: 1100 },
  trmm: { run: products.trmm, axes: [2, 2], size: 1100 },
  symm: { run: products.symm, axes: [2, 2, 2], size: 1000 },
  doitgen: { run: products.doitgen, axes: [3, 2, 3], size: 150 },
  atax: { run: products.atax, axes: [2, 1, 1, 1], size: 2000 },
  mvt: { run: products.mvt, axes: [2, 1, 1, 1, 1], size: 2000 },
  covariance: { run: statistics.covariance, axes: [2, 2, 1], size: 1200 },
  correlation: { run: statistics.correlation, axes: [2, 2, 1, 1], size: 1200 },
  lu: { run: solvers.lu, axes: [2], size: 1500, dominant: true },
  cholesky: { run: solvers.cholesky, axes: [2], size: 1500, dominant: true },
  gramschmidt: { run: solvers.gramSchmidt, axes: [2, 2, 2], size: 1000, dominant: true },
  trisolv: { run: solvers.trisolv, axes: [2, 1, 1], size: 2000, dominant: true, serial: true },
  'floyd-warshall': { run: solvers.floydWarshall, axes: [2], size: 500, serial: true },
  'jacobi-1d': { run: stencils.jacobi1d, axes: [1, 1], size: 2_000_000 },
  'jacobi-2d': { run: stencils.jacobi2d, axes: [2, 2], size: 1300 },
  'heat-3d': { run: stencils.heat3d, axes: [3, 3], size: 120 },
  'fdtd-2d': { run: stencils.fdtd2d, axes: [2, 2, 2], size: 1100 },
  adi: { run: stencils.adi, axes: [2, 2, 2, 2], size: 1000 },
  'seidel-2d': { run: stencils.seidel2d, axes: [2], size: 1000, serial: true },
};

export function arraysFor(
  { axes, dominant }: Algorithm,
  n: number,
  random: () => number,
): Float64Array[] {
  const arrays = axes.map((count) => new Float64Array(n ** count).map(random));
  for (let i = 0; dominant && i < n; i++) arrays[0][i * n + i] += n;
  return arrays;
}
