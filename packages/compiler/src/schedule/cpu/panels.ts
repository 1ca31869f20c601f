// Copies what a nest of loops loads for every row into a panel, in the order of its rounds. The first rows fill it.
//
//   for (k = 0; k < n; k += 1) {                  if not(filled) {
//     s += a[row * n + k] * b[k * n + x]   =>       for (k = 0; k < n; k += 1) { panel[k] = b[k * n + x] }
//   }                                               filled = true
//                                                 }
//                                                 for (k = 0; k < n; k += 1) { s += a[row * n + k] * panel[k] }
//
// The lanes' copies of a private element lie side by side. So the later rows read consecutive vectors from the cache,
// however far apart the elements were.
import type { Algebra } from '../../analysis/algebra';
import { isAlwaysEvaluated, isCostly } from '../../analysis/cost';
import {
  assign,
  bool,
  constant,
  convert,
  declare,
  int,
  isConst,
  load,
  not,
  op,
  read,
  store,
  variable,
  when,
} from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { duplicate } from '../../ir/functions';
import { I32_MAX, type Expr, type For, type Load, type Stmt, type Variable } from '../../ir/nodes';
import {
  assignedIn,
  bodiesOf,
  contains,
  declaredIn,
  escapes,
  isLoop,
  mapBodies,
  mapExpressions,
  mapOperands,
  mayFault,
  someExpression,
  someStatement,
  type Slot,
} from '../../ir/walk';
import { perThread } from '../spill';
import { roundsOf } from '../threads/rounds';
import { countOfAll, sizeOfAll, type Dimension } from '../threads/space';
import type { Varying } from './varying';

/** With a vector for each round, longer panels would not stay in a core's cache. */
const MAX_PANEL = 2 ** 16;

/** A loop's rounds, counted from 0, if the launch alone decides them. */
export function dimensionOf(loop: For, algebra: Algebra): Dimension | undefined {
  const count = isConst(loop.step, 1) ? roundsOf(loop)?.count : undefined;
  const extent = count && algebra.isUniform(count) && algebra.expand(count);
  // A division may be safe only where it stands.
  if (!extent || contains(extent, isCostly)) return undefined;
  const capped = op('min', [extent, constant(I32_MAX, 'u32')]);
  return { index: loop.counter, extent: convert(capped, 'i32') };
}

/** A load may be in range only because an earlier test has passed, which the filling would skip. */
const mayRunAhead = (nest: Stmt): boolean =>
  escapes([nest]).size === 0 &&
  !someExpression([nest], mayFault) &&
  !someStatement([nest], (stmt) => /^(fail|invoke|atomic)$/.test(stmt.kind));

export class Panels {
  /** The thread, reading from the panels. */
  readonly body: Stmt[];
  /** What must stand before its first row. */
  readonly setup: Stmt[] = [];
  /** The loads that the panels hold. */
  readonly loads = new Set<Expr>();
  /** Each panel's length, as a double. */
  private readonly lengths: Expr[] = [];
  readonly arrays = new Set<Slot>();

  constructor(
    thread: Stmt[],
    private readonly algebra: Algebra,
    private readonly byRow: Varying,
    private readonly byLane: Varying,
  ) {
    this.body = this.outsideLoops(thread);
  }

  /** What a launch must test. */
  get needs(): Expr[] {
    const total = this.lengths.reduce((a, b) => op('add', [a, b]), constant(0, 'f64') as Expr);
    return [op('le', [total, constant(MAX_PANEL, 'f64')])];
  }

  private outsideLoops(body: Stmt[]): Stmt[] {
    return body.flatMap((stmt) => {
      if (this.byRow.isApart(stmt)) return stmt;
      if (!isLoop(stmt)) return mapBodies(stmt, (inner) => this.outsideLoops(inner));
      return mayRunAhead(stmt) ? this.nest(stmt) : stmt;
    });
  }

  private nest(nest: Stmt): Stmt[] {
    const earlier = this.loads.size;
    const { reading, filling } = this.split([nest], []);
    if (this.loads.size === earlier) return [nest];
    // The filling steps its own copies of the variables that the nest carries.
    const own = declaredIn(filling);
    const carried = [...assignedIn(filling)].filter((one) => !own.has(one));
    const copies = new Map<Slot, Variable>(carried.map((one) => [one, { ...one }]));
    const filled = variable('filled', 'bool');
    this.setup.push(declare(filled, bool(false)));
    const fill = [
      ...carried.map((one) => declare(copies.get(one)!, read(one))),
      ...duplicate(filling, copies),
      assign(filled, bool(true)),
    ];
    return [when(not(read(filled)), fill), ...reading];
  }

  /** `loops` are those around `body`. It is absent inside one whose rounds the launch cannot count. */
  private split(body: Stmt[], loops?: For[]): { reading: Stmt[]; filling: Stmt[] } {
    const [reading, filling]: Stmt[][] = [[], []];
    for (const given of body) {
      const stmt = loops?.length ? this.fromPanels(given, loops, filling) : given;
      if (this.byRow.isApart(given)) {
        reading.push(stmt);
        continue;
      }
      const isCounted = given.kind === 'for' && loops && dimensionOf(given, this.algebra);
      const around = isCounted ? [...loops, given] : isLoop(given) ? undefined : loops;
      const parts = new Map(bodiesOf(given).map((inner) => [inner, this.split(inner, around)]));
      reading.push(mapBodies(stmt, (inner) => parts.get(inner)!.reading));
      filling.push(mapBodies(given, (inner) => parts.get(inner)!.filling));
    }
    return { reading, filling };
  }

  /** A panel with an element for each round of the loops that the load depends on. */
  private panelFor(expr: Load, around: For[], filling: Stmt[]): Expr | undefined {
    const { algebra } = this;
    const loops = around.filter(
      ({ counter }) => !algebra.isStable(expr) || algebra.dependsOn(expr, counter),
    );
    const dimensions = loops.map((loop) => dimensionOf(loop, algebra)!);
    const length = sizeOfAll(dimensions);
    if (length.kind === 'const' && length.value > MAX_PANEL) return undefined;
    const position = loops.reduce<Expr>((outer, { counter, from }, i) => {
      const round = op('sub', [read(counter), from]);
      return i > 0 ? op('add', [op('mul', [outer, dimensions[i].extent]), round]) : round;
    }, int(0));
    const panel = perThread(`${expr.array.name}_panel`, expr.type, countOfAll(dimensions));
    this.arrays.add(panel);
    this.lengths.push(length);
    this.setup.push({ kind: 'allocate', array: panel, zeroed: false });
    filling.push(store(panel, position, expr));
    return load(panel, position);
  }

  private fromPanels(stmt: Stmt, loops: For[], filling: Stmt[]): Stmt {
    const held: [given: Expr, copy: Expr][] = [];
    const replace = (expr: Expr): Expr => {
      if (expr.kind !== 'load' || this.byRow.has(expr) || !this.byLane.has(expr))
        return mapOperands(expr, (operand, i) =>
          isAlwaysEvaluated(expr, i) ? replace(operand) : operand,
        );
      const known = held.find(([given]) => sameExpression(given, expr));
      const copy = known?.[1] ?? this.panelFor(expr, loops, filling);
      if (!copy) return expr;
      held.push([expr, copy]);
      this.loads.add(expr);
      return copy;
    };
    return stmt.kind === 'for' ? stmt : mapExpressions(stmt, replace);
  }
}
