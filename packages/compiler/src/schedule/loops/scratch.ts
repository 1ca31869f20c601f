// Array expansion. An array that each iteration fills before it reads it gets a row for each iteration, on the device
// only. The last row is what the array holds afterwards.
//
//   for (y = 0; y < h; y++) {                    for grid (y …) {
//     for (x = 0; x < w; x++) line[x] = …   =>     for (x …) rows[y * w + x] = …
//     … line[w - 1 - x] …                          … rows[y * w + w - 1 - x] …
//   }                                            }
//                                                for grid (x …) line[x] = rows[(h - 1) * w + x]
import { holdsBigints } from '../../analysis/bigints';
import { guardsFor } from '../../analysis/dependence/index';
import { Nest, type Access } from '../../analysis/dependence/nest';
import { orRefusal } from '../../analysis/dependence/parallel';
import type { Live } from '../../analysis/liveness';
import { Poly } from '../../analysis/ranges/polynomial';
import { Refusal } from '../../diagnostics/refusal';
import { assign, load, read } from '../../ir/build';
import { arithmetic, literal, local, raw } from '../../ir/formulas';
import { elementIn, hostArray, isGathered, standIn } from '../../ir/host';
import type { ArrayVariable, Expr, For, Load, Stmt, Store } from '../../ir/nodes';
import { changedIn, mentions, storedIn } from '../../ir/uses';
import { mapBodies, mapExpressions, operands } from '../../ir/walk';
import { Families } from '../../lower/outline/families';
import type { Restatement } from './restatement';

type Interval = [low: Poly, high: Poly];

interface Scratch {
  array: ArrayVariable;
  /** The loops that share it, from the outermost. */
  owners: For[];
  /** What each of their iterations fills. */
  filled: Interval;
  /** The accesses that the device must test, with what is filled by then. */
  tested: Map<Load | Store, Interval>;
  needs: Poly[];
}

interface Filling {
  /** Several, if each round of their loop fills a few neighbours, such as a pixel's channels. */
  stores: Access[];
  interval: Interval;
}

/** What a store, with the later ones of its loop, surely fills in each iteration of the loops down to this depth. */
function fillingBy(nest: Nest, [first, ...later]: Access[], depth: number): Filling | undefined {
  const { index, loops } = first;
  const isSure = (use: Access): boolean =>
    use.node.kind === 'store' && use.sure && !!use.index && use.loops.at(-1) === loops.at(-1);
  if (!index || !isSure(first) || loops.length > depth + 1) return undefined;
  const range = loops[depth] && nest.ranges.get(loops[depth].counter)!;
  const stride = range
    ? Math.abs(index.coefficientOf(range.unknown).times(range.step).constant ?? 0)
    : 1;
  const offsetOf = (use: Access): number => use.index!.minus(index).constant ?? NaN;
  const stores = [
    first,
    ...later.filter((use) => range && isSure(use) && Math.abs(offsetOf(use)) < stride),
  ];
  const offsets = new Set(stores.map(offsetOf));
  const [least, most] = [Math.min(...offsets), Math.max(...offsets)];
  const { low, high } = nest.hullOf(index, loops.slice(depth));
  const isDense = offsets.size === stride && most - least === stride - 1;
  return isDense && [low, high].every((end) => nest.countersOf(end).length === 0)
    ? { stores, interval: [low.plus(least), high.plus(most)] }
    : undefined;
}

/** Undefined unless the two are known to touch. */
function union([low, high]: Interval, [from, to]: Interval): Interval | undefined {
  if (from.minus(high).constant === 1) return [low, to];
  return low.minus(to).constant === 1 ? [from, high] : undefined;
}

function scratchAt(nest: Nest, uses: Access[], depth: number): Scratch | undefined {
  const owners = uses[0].loops.slice(0, depth);
  const ranges = owners.map(({ counter }) => nest.ranges.get(counter));
  const isBox = ranges.every(
    (range) =>
      range?.step.constant === 1 &&
      [range.low, range.high].every((end) => nest.countersOf(end).length === 0),
  );
  const moves = ({ index }: Access): boolean =>
    ranges.some((range) => index && index.coefficientOf(range!.unknown).constant !== 0);
  if (!isBox || uses.some(moves)) return undefined;
  const [tested, needs] = [new Map<Load | Store, Interval>(), [] as Poly[]];
  // Each has the interval that is filled once it has ended.
  const fillings: Filling[] = [];
  for (const [position, use] of uses.entries()) {
    if (fillings.some(({ stores }) => stores.includes(use))) continue;
    const own = fillingBy(nest, uses.slice(position), depth);
    const grown =
      own &&
      (fillings.length === 0 ? own.interval : union(fillings.at(-1)!.interval, own.interval));
    if (grown) {
      fillings.push({ stores: own.stores, interval: grown });
      needs.push(own.interval[1].minus(own.interval[0]));
      continue;
    }
    // What a loop fills counts only once that has ended, but for the elements of the same round.
    const open = fillings.findIndex(
      ({ stores: [{ loops }] }) => loops[depth] && loops[depth] === use.loops[depth],
    );
    const isJustFilled = (store: Access): boolean =>
      uses.indexOf(store) < position && store.index!.key === use.index?.key;
    if (fillings[open]?.stores.some(isJustFilled)) continue;
    const filled = fillings[(open < 0 ? fillings.length : open) - 1]?.interval;
    // An irregular store most likely adds to what is filled, as a stack's does.
    if (!filled || (use.node.kind === 'store' && !use.index)) return undefined;
    if (!use.index || !use.sure) {
      tested.set(use.node, filled);
      continue;
    }
    const hull = nest.hullOf(use.index, use.loops);
    needs.push(...hull.needs, hull.low.minus(filled[0]), filled[1].minus(hull.high));
  }
  if (needs.some((need) => nest.sample(need) < 0)) return undefined;
  return { array: uses[0].node.array, owners, filled: fillings.at(-1)!.interval, tested, needs };
}

function scratchIn(nest: Nest, array: ArrayVariable): Scratch | undefined {
  const uses = nest.accesses.filter(({ node }) => node.array === array);
  const families = new Families(nest);
  const isPlain = uses.every(
    ({ node }) => node.kind === 'load' || !families.mayBeBoolean(node.value),
  );
  if (
    !isPlain ||
    isGathered(array.source!) ||
    holdsBigints(array) ||
    uses.every(({ node }) => node.kind === 'store')
  )
    return undefined;
  const shared = uses[0].loops.filter((loop, i) => uses.every(({ loops }) => loops[i] === loop));
  return shared.map((_, i) => scratchAt(nest, uses, shared.length - i)).find((found) => !!found);
}

/** `target` gives the array and the index that an access has from now on. */
function redirected(
  body: Stmt[],
  target: (node: Load | Store, index: Expr) => Pick<Load, 'array' | 'index'> | undefined,
  edit: (loop: For) => Partial<For>,
): Stmt[] {
  const within = (expr: Expr): Expr => {
    if (expr.kind !== 'load')
      return operands(expr).length > 0
        ? ({ ...expr, args: operands(expr).map(within) } as Expr)
        : expr;
    const index = within(expr.index);
    return { ...expr, index, ...target(expr, index) };
  };
  return body.map((given) => {
    const stmt = mapBodies(mapExpressions(given, within), (inner) =>
      redirected(inner, target, edit),
    );
    if (given.kind === 'for') return { ...(stmt as For), ...edit(given) };
    return given.kind === 'store'
      ? { ...(stmt as Store), ...target(given, (stmt as Store).index) }
      : stmt;
  });
}

export function withOwnScratch(loop: For, live: Live, around: For[]): Restatement | undefined {
  const nest = orRefusal(() => new Nest(loop, around));
  if (nest instanceof Refusal) return undefined;
  const found = [...new Set(storedIn([loop]))].flatMap((array) => scratchIn(nest, array) ?? []);
  if (found.length === 0) return undefined;

  const { at } = loop;
  const exprOf = (poly: Poly): Expr => nest.symbols.exprOf(poly);
  const needs = found.flatMap((one) => one.needs);
  const layouts = found.map((scratch) => {
    const {
      array,
      owners,
      filled: [low, high],
    } = scratch;
    const width = high.minus(low).plus(1);
    let [size, start] = [width, low.times(-1)];
    for (const { counter } of owners.toReversed()) {
      const range = nest.ranges.get(counter)!;
      start = start.plus(Poly.of(range.unknown).minus(range.low).times(size));
      size = size.times(range.high.minus(range.low).plus(1));
      needs.push(range.high.minus(range.low));
    }
    const element = elementIn(array);
    const variable = standIn(array.name, element === 'array' ? 'f64' : element);
    return { ...scratch, variable, rows: hostArray(read(variable)), start, size, width };
  });
  // Each size would take memory of its own.
  if (layouts.some(({ size }) => mentions(exprOf(size), changedIn(around)))) return undefined;

  const [expanded] = redirected(
    [loop],
    (node, index) => {
      const layout = layouts.find(({ array }) => array === node.array);
      if (!layout) return undefined;
      const moved = arithmetic('add', exprOf(layout.start), index);
      const [low, high] = layout.tested.get(node)?.map(exprOf) ?? [];
      // An index outside the array faults.
      const isFilled = low && raw('and', raw('ge', index, low), raw('le', index, high));
      return {
        array: layout.rows,
        index: low ? raw('select', isFilled, moved, literal(-1)) : moved,
      };
    },
    (one) => ({
      expanded: [
        ...(one.expanded ?? []),
        ...layouts.filter(({ owners }) => owners.includes(one)).map(({ rows }) => rows),
      ],
    }),
  ) as For[];
  const keeping = layouts.map(({ array, rows, filled: [low, high], size, width }): For => {
    const counter = local('i');
    const last = load(
      rows,
      arithmetic('add', exprOf(size.minus(width).minus(low)), read(counter)),
      false,
      at,
    );
    return {
      kind: 'for',
      label: { name: 'keep' },
      counter,
      from: exprOf(low),
      test: 'le',
      to: exprOf(high),
      step: literal(1),
      schedule: 'serial',
      marker: loop.marker,
      body: [{ kind: 'store', array, index: read(counter), value: last, guarded: false, at }],
      at: { ...at! },
    };
  });
  const making = layouts.map(({ array, variable, size }) =>
    assign(variable, raw('scratchFor', array.source!, exprOf(size)), at),
  );
  return {
    how: `its iterations are independent once each has its own ${found.map(({ array }) => array.name).join(', ')}`,
    body: [...making, expanded, ...keeping],
    parallel: new Map([[expanded, live], ...keeping.map((one): [For, Live] => [one, new Set()])]),
    assumes: { nest, guards: guardsFor(nest, needs) },
  };
}
