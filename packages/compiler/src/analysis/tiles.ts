// How CUDA holds the shared arrays that tensor cores read.
import type { ArrayVariable, Const, Expr, Load, Multiply, Routine } from '../ir/nodes';
import { visitStatements } from '../ir/walk';

/** The halves in 128 bytes, which span the banks of shared memory. */
export const PANEL = 64;

export interface TileOperand {
  array: ArrayVariable;
  start: Expr;
  stride: Expr;
}

export const tilesOf = ({ args }: Multiply): TileOperand[] =>
  [1, 3].map((i) => ({
    array: (args[i] as Load).array,
    start: (args[i] as Load).index,
    stride: args[i + 1],
  }));

const known = new WeakMap<Routine, Map<ArrayVariable, number>>();

/**
 * The arrays that are always multiplied with one stride, of whole panels, each with that stride. They are stored
 * panel by panel, with each row's runs of 16 bytes shuffled, so that eight rows lie in all banks.
 */
export function swizzledIn(routine: Routine): Map<ArrayVariable, number> {
  if (known.has(routine)) return known.get(routine)!;
  const strides = new Map<ArrayVariable, number>();
  visitStatements(routine.body, (stmt) => {
    for (const { array, stride } of stmt.kind === 'multiply' ? tilesOf(stmt) : []) {
      const value = stride.kind === 'const' ? stride.value : NaN;
      strides.set(array, (strides.get(array) ?? value) === value ? value : NaN);
    }
  });
  const suiting = [...strides].filter(
    ([{ length }, stride]) => stride % PANEL === 0 && (length as Const).value % (8 * stride) === 0,
  );
  return known.set(routine, new Map(suiting)).get(routine)!;
}

/** Whether Hopper's instruction for four warps can do it. */
export function suitsWarpGroups(routine: Routine, stmt: Multiply): boolean {
  const { height, width, across, warps } = stmt.tiling;
  const strides = swizzledIn(routine);
  const fits = ({ array, start }: TileOperand, columns: number): boolean =>
    strides.get(array)! >= columns &&
    start.kind === 'const' &&
    start.value % (8 * strides.get(array)!) === 0;
  const [a, b] = tilesOf(stmt);
  const isStrip = height === 16 && across === 1 && warps % 4 === 0;
  return isStrip && width % PANEL === 0 && width <= 256 && fits(a, stmt.depth) && fits(b, width);
}
