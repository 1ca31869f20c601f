// Outlines a parallel nest as a kernel, for one choice of its arrays' types. A value is an `i32` where the
// host's guards show that it fits, and otherwise a float.
//
//   for grid (i = 1; i < n; i += 1) {        kernel (a: f64[], b: f64[], b_mode: i32, k: f64) {
//     b[i] = mul(a[sub(i, 1)], k)      =>      let i: i32 = add(1, globalIdx.x)
//   }                                          b[i] = mul(f64(a[sub(i, 1)]), k)
//                                            }
import type { ElementType } from '@superstep/runtime';
import { holdsBigints } from '../../../analysis/bigints';
import { histogramOf } from '../../../analysis/dependence/updates';
import { plainBoundary } from '../../../ir/boundary';
import { builtin, declare, isConst, read, when } from '../../../ir/build';
import { add, and, apply, lt, mul } from '../../../ir/builder';
import { literal, local, raw } from '../../../ir/formulas';
import { elementIn, isPath } from '../../../ir/host';
import {
  I32_MAX,
  type ArrayVariable,
  type Const,
  type Expr,
  type FloatType,
  type Kernel,
  type Parameter,
  type Span,
  type Stmt,
  type Variable,
} from '../../../ir/nodes';
import { statementsIn, storedIn } from '../../../ir/uses';
import { printExpression } from '../../../output/expressions';
import type { ParallelNest } from '../../../schedule/loops/index';
import { partsOfConstant } from './bigints';
import { Claims } from './claims';
import { Functions } from './functions';
import { isSingleType } from './magnitudes';
import { PartialBigint, PartialResult } from './reductions';
import { counting, Statements, type TypesOf } from './statements';
import { annotated, Demands, toInt32, Values } from './values';

const [X, Y, Z] = ([0, 1, 2] as const).map((axis) => builtin('globalIdx', axis));
const [WIDTH, HEIGHT] = ([0, 1] as const).map((axis) => builtin('globalDim', axis));

class Outliner {
  readonly values: Values;
  readonly partials: (PartialResult | PartialBigint)[];
  /** The iterations that each thread of a reduction takes. */
  readonly rounds = annotated('rounds', 'i32');
  /** For each array that is written: how the host's own type converts. */
  readonly modes: Map<ArrayVariable, Variable>;
  readonly body: Stmt[];
  private readonly statements: Statements;

  constructor(
    private readonly parallel: ParallelNest,
    demands: Demands,
    typesOf: TypesOf,
    precision: FloatType,
  ) {
    const { nest, proof, reductions, arrays, grid } = parallel;
    const typeOf = (array: ArrayVariable): ElementType =>
      array.source ? typesOf(array)[0] : (elementIn(array) as ElementType);
    const functions = new Functions();
    const values = (this.values = new Values(nest, demands, typeOf, precision, functions));
    if (parallel.tested.length > 0) values.claims = new Claims(parallel.tested, values);
    const written = storedIn([nest.root]);
    this.modes = new Map(
      arrays
        .filter((array) => written.includes(array))
        .map((array) => [array, annotated(`${array.name}_mode`, 'i32')]),
    );
    const atomics = new Map(
      proof.histograms.flatMap((array) => [...(histogramOf(nest, array) ?? [])]),
    );
    this.partials = reductions.map((one) =>
      one.inLimbs
        ? new PartialBigint(one, values)
        : new PartialResult(one, grid.at(-1)!.body, values),
    );
    const { partials, modes } = this;
    this.statements = new Statements(values, { typesOf, modes, atomics, partials });
    const [threads] = values.aside(() => this.threads());
    this.body = [...functions.definitions, ...this.tables(), ...threads];
  }

  private tables(): Stmt[] {
    const allocate = (array: ArrayVariable, values: Expr[]): Stmt => ({
      kind: 'allocate',
      array,
      zeroed: false,
      values,
    });
    return [...this.values.arrays].flatMap(([table, array]) => {
      if (!table.values) return [];
      if (!holdsBigints(table))
        return allocate(
          array,
          table.values.map((value) => this.statements.valueFor(table, value)),
        );
      const rows = (table.values as Const[]).map(partsOfConstant);
      return this.values.bigints.slotsOf(table).map((part, i) =>
        allocate(
          part,
          rows.map((row) => row[i]),
        ),
      );
    });
  }

  /** Gives each iteration a number of its own. */
  private number(positions: Expr[], iteration: Variable): void {
    const { values } = this;
    const counts = this.parallel.axes.map(({ count }) => count);
    const total = counts.reduce((a, b) => raw('mul', a, b));
    values.demands.require(raw('lt', total, literal(I32_MAX)), true);
    const number = counts.reduceRight<Expr | undefined>(
      (rest, count, i) =>
        rest ? add(apply('imul', rest, values.pass(count, 'integer')), positions[i]) : positions[i],
      undefined,
    );
    values.emit(declare(iteration, toInt32(add(number!, 1))));
  }

  /** One iteration of the grid's loops, at these positions along their axes. */
  private iteration(positions: Expr[]): Stmt[] {
    const { values, parallel } = this;
    const { axes, grid, proof } = parallel;
    const { body } = grid.at(-1)!;
    return values.aside(() => {
      if (values.claims) this.number(positions, values.claims.iteration);
      axes.forEach(({ loop: { counter }, first, step }, i) => {
        this.statements.index(read(counter));
        const stride = this.statements.index(step);
        const moved = isConst(stride, 1) ? positions[i] : apply('imul', positions[i], stride);
        const own = Object.assign(values.variable(counter), { annotation: 'i32' });
        values.emit(declare(own, add(this.statements.index(first), moved)));
      });
      const inside = axes.flatMap(({ loop, within = [] }) =>
        within.map((end, i) =>
          apply(
            i ? 'le' : 'ge',
            read(values.variable(loop.counter)),
            toInt32(this.statements.index(end)),
          ),
        ),
      );
      const own = this.statements.withLocals(body, (variable) => !proof.totals.has(variable));
      values.emit(...(inside.length > 0 ? [when(and(true, ...inside), own)] : own));
    })[0];
  }

  /** With reductions, x is a lane, y a tile of lanes and rounds, and z the second axis. */
  private threads(): void {
    const { values, partials, rounds } = this;
    if (partials.length === 0) return values.emit(...this.iteration([X, Y, Z]));
    const [round, position] = [local('round'), annotated('position', 'i32')];
    const iteration = this.iteration([read(position), Z]);
    const [{ count }] = this.parallel.axes;
    values.demands.require(raw('lt', count, literal(I32_MAX - 2 ** 20)), true);
    const row = add(apply('imul', Y, read(rounds)), read(round));
    const body = [
      declare(position, add(apply('imul', row, WIDTH), X)),
      when(lt(read(position), values.pass(count, 'integer')), iteration),
    ];
    const thread = add(mul(add(mul(Z, HEIGHT), Y), WIDTH), X);
    return values.emit(
      ...partials.flatMap((partial) => partial.start()),
      ...counting(round, [literal(0), lt(read(round), read(rounds)), add(read(round), 1)], body),
      ...partials.flatMap((partial) => partial.finish(thread)),
    );
  }
}

/** A path, such as `this.image.data`, as one name. */
const hintFor = (path: string): string => path.match(/[a-z][a-z\d]*/gi)?.join('_') ?? 'value';

function kernelOf(
  { values, partials, modes, rounds, body }: Outliner,
  { arrays, grid }: ParallelNest,
): Kernel {
  const { precision, firstFloat } = values;
  // A version of integers alone has no use for the floats that another takes.
  const annotations = {
    integer: 'i32',
    boolean: 'boolean',
    bigint: 'u64',
    float: firstFloat ? precision : 'f32',
  } as const;
  const params: Parameter[] = [
    ...arrays.map((array) => values.array(array)),
    ...partials.flatMap(({ buffers }) => buffers),
    ...(values.claims?.buffers.values() ?? []),
    ...modes.values(),
    ...(partials.length > 0 ? [rounds] : []),
    ...[...values.demands.scalars].map(([key, { kind, value }]) =>
      Object.assign(values.variable(key), {
        name: isPath(value) ? printExpression(value) : kind,
        annotation: annotations[kind],
      }),
    ),
  ];
  for (const param of params) param.name = hintFor(param.name);
  const isDouble = !!firstFloat && precision === 'f64';
  const at = grid[0].at!;
  return {
    name: `loop${at.start.line}`,
    params,
    results: [],
    body,
    exit: values.exit,
    boundary: plainBoundary(params),
    options: {
      wraps: true,
      unchecked: true,
      f32: precision === 'f32',
      f64: isDouble,
      strict: isDouble,
      fastmath: false,
    },
    wholeBlocks: false,
    at,
  };
}

/** A loop computes in doubles, unless its marker or the build's option says otherwise. */
function wantsSingles(
  { grid: [{ marker }] }: ParallelNest,
  held: string[],
  precision?: 'f32',
): boolean {
  if (!marker || marker.words.includes('f64') || held.includes('f64')) return false;
  return marker.words.includes('f32') || (precision === 'f32' && held.some(isSingleType));
}

export interface Outlined {
  /** One for each version. */
  versions: Kernel[];
  demands: Demands;
  /** If every version computes in doubles: from where, and whether the marker `f32` would change that. */
  doubles?: { at: Span; avoidable(): boolean };
}

/** The kernel of each version, with the parameters that runtime/src/loops/format.ts lists. */
export function outlineNest(
  parallel: ParallelNest,
  versions: TypesOf[],
  precision?: 'f32',
): Outlined {
  const demands = new Demands();
  const own = statementsIn([parallel.nest.root]).flatMap((stmt) =>
    stmt.kind === 'allocate' && stmt.array.element === 'f64' ? ['f64'] : [],
  );
  const heldBy = (typesOf: TypesOf): string[] => [
    ...parallel.arrays.map((array) => typesOf(array)[0]),
    ...own,
  ];
  function inSingles(typesOf: TypesOf, asked: Demands): Outliner | undefined {
    const outliner = new Outliner(parallel, asked, typesOf, 'f32');
    return outliner.values.lostDigits ? undefined : outliner;
  }
  const outlined = versions.map(
    (typesOf) =>
      (wantsSingles(parallel, heldBy(typesOf), precision) && inSingles(typesOf, demands)) ||
      new Outliner(parallel, demands, typesOf, 'f64'),
  );
  // Every version takes the scalars of all.
  const kernels = outlined.map((one) => kernelOf(one, parallel));
  const avoidable = (): boolean =>
    !parallel.grid[0].marker?.words.includes('f64') &&
    versions.some(
      (typesOf) => !heldBy(typesOf).includes('f64') && inSingles(typesOf, new Demands()),
    );
  const inDoubles = kernels.every(({ options }) => options.f64);
  return {
    versions: kernels,
    demands,
    doubles: inDoubles ? { at: outlined[0].values.firstFloat!, avoidable } : undefined,
  };
}
