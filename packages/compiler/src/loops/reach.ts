// The part of each array that a kernel uses, as expressions for the host.
import type { Access, Hull } from '../analysis/dependence/nest';
import type { Poly } from '../analysis/ranges/polynomial';
import { bool } from '../ir/build';
import { arithmetic, literal, raw } from '../ir/formulas';
import type { ArrayVariable, Expr } from '../ir/nodes';
import type { ParallelNest } from '../schedule/loops/index';

export type Ends = [first: Expr, last: Expr];

const ALL: Ends = [literal(0), literal(Infinity)];

export interface Reach {
  array: ArrayVariable;
  /** Absent if it is not read, or not written. */
  read?: Ends;
  written?: Ends;
  /** Whether all between the first and last written element is written. */
  fills: Expr;
  /** What must lie within the array, since the kernel does not test it. */
  tested: Ends[];
  needs: Poly[];
}

/** The least or greatest of some polynomials, without those that differ from a better one by a constant. */
function extremeOf({ nest }: ParallelNest, polys: Poly[], direction: 1 | -1): Expr {
  const best = new Map<string, Poly>();
  for (const poly of polys) {
    const key = poly.minus(poly.offset).key;
    if (!best.has(key) || direction * (poly.offset - best.get(key)!.offset) > 0)
      best.set(key, poly);
  }
  const ends = [...best.values()].map((poly) => nest.symbols.exprOf(poly));
  return ends.reduce((a, b) => raw(direction > 0 ? 'max' : 'min', a, b));
}

/** Whether its own iteration has written the element by then. `earlier` are the uses of its array before it. */
const followsStore = ({ index, loops }: Access, earlier: Access[]): boolean =>
  earlier.some(
    (use) =>
      use.node.kind === 'store' &&
      use.sure &&
      !!index &&
      use.index?.key === index.key &&
      use.loops.every((loop, depth) => loop === loops[depth]),
  );

export function reachOf(kernel: ParallelNest, array: ArrayVariable): Reach {
  const { nest, grid, proof, axes } = kernel;
  const uses = nest.accesses.filter(({ node }) => node.array === array);
  const hulls = new Map<Access, Hull>(
    uses.flatMap((use) => (use.index ? [[use, nest.hullOf(use.index, use.loops)]] : [])),
  );
  const endsOf = (some: Access[]): Ends | undefined => {
    if (some.length === 0) return undefined;
    if (some.some(({ index }) => !index)) return ALL;
    return [
      extremeOf(
        kernel,
        some.map((use) => hulls.get(use)!.low),
        -1,
      ),
      extremeOf(
        kernel,
        some.map((use) => hulls.get(use)!.high),
        1,
      ),
    ];
  };
  const firstUses = uses.filter((use, i) => !followsStore(use, uses.slice(0, i)));
  const stores = firstUses.filter(({ node }) => node.kind === 'store');
  const written = endsOf(stores);
  // The iterations are known to write different elements, so it is enough to count them.
  const isRegular =
    written &&
    !axes.some(({ within }) => within) &&
    !proof.histograms.includes(array) &&
    stores.every(
      ({ sure, index, loops }) =>
        sure &&
        loops.length === grid.length &&
        index?.minus(stores[0].index!).constant !== undefined,
    );
  const each = literal(new Set(stores.map(({ index }) => index?.offset)).size);
  const sure = uses.filter((use) => use.sure && use.index);
  return {
    array,
    read: nest.cells.tables.includes(array)
      ? ALL
      : endsOf(firstUses.filter(({ node }) => node.kind === 'load')),
    written,
    fills: isRegular
      ? raw(
          'gt',
          axes.reduce((count, axis) => arithmetic('mul', count, axis.count), each),
          arithmetic('sub', written[1], written[0]),
        )
      : bool(false),
    // An access in a loop with no rounds has a meaningless range, which must not widen the others.
    tested: [...new Set(sure.map(({ loops }) => loops.at(-1)))].map((loop) =>
      endsOf(sure.filter(({ loops }) => loops.at(-1) === loop))!,
    ),
    needs: [...hulls.values()].flatMap(({ needs }) => needs),
  };
}
