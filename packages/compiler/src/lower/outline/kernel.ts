// Outlines a parallel nest as a kernel, for one choice of its arrays' types. Its numbers are still
// JavaScript's, and represent/ picks how they are held, as for any kernel.
//
//   for grid (i = 1; i < n; i += 1) {        kernel (a: f64[], b: f64[], b_mode: i32, k: number) {
//     b[i] = mul(a[sub(i, 1)], k)      =>      let i = add(1, globalIdx.x)
//   }                                          b[wrap(i)] = mul(a[wrap(sub(i, 1))], k)
//                                            }
import { MOST_ROUNDS, type ElementType } from '@superstep/runtime';
import { holdsBigints } from '../../analysis/bigints';
import { histogramOf } from '../../analysis/dependence/updates';
import { fitOneType } from '../../ir/bigints';
import { plainBoundary } from '../../ir/boundary';
import { builtin, declare, isConst, read, store, when } from '../../ir/build';
import { add, and, apply, lt, min, mul } from '../../ir/builder';
import { literal, local, raw } from '../../ir/formulas';
import { elementIn, isPath } from '../../ir/host';
import {
  I32_MAX,
  MARKED_OFF,
  type ArrayVariable,
  type Const,
  type Expr,
  type Kernel,
  type Parameter,
  type Stmt,
  type Variable,
} from '../../ir/nodes';
import { statementsIn, storedIn } from '../../ir/uses';
import { isLastValue } from '../../ir/host-slots';
import { printExpression } from '../../output/expressions';
import type { ParallelNest } from '../../schedule/loops/index';
import { Claims } from './claims';
import { Functions } from './functions';
import { PartialBigint, PartialResult } from './reductions';
import { counting, Statements, type TypesOf } from './statements';
import { asWord, Demands, Values } from './values';

const ANNOTATIONS = { integer: 'i32', boolean: 'boolean', bigint: 'u64', float: 'number' } as const;
const integer = (name: string): Variable => ({ ...local(name), annotation: 'i32' });

const FEW_ENOUGH = 'fewer than 2^31 iterations';

const [X, Y, Z] = ([0, 1, 2] as const).map((axis) => builtin('globalIdx', axis));
const [WIDTH, HEIGHT] = ([0, 1] as const).map((axis) => builtin('globalDim', axis));

class Outliner {
  readonly values: Values;
  readonly partials: (PartialResult | PartialBigint)[];
  /** The iterations that each thread of a reduction takes. */
  readonly rounds = integer('rounds');
  /** For each array that is written: how the host's own type converts. */
  readonly modes: Map<ArrayVariable, Variable>;
  readonly body: Stmt[];
  private readonly statements: Statements;

  constructor(
    private readonly parallel: ParallelNest,
    demands: Demands,
    typesOf: TypesOf,
  ) {
    const { nest, proof, reductions, arrays } = parallel;
    const typeOf = (array: ArrayVariable): ElementType =>
      array.source ? typesOf(array)[0] : (elementIn(array) as ElementType);
    const functions = new Functions();
    const values = (this.values = new Values(nest, demands, typeOf, functions));
    if (parallel.tested.length > 0) values.claims = new Claims(parallel.tested, values);
    const written = storedIn([nest.root]);
    this.modes = new Map(
      arrays
        .filter((array) => written.includes(array))
        .map((array) => [array, integer(`${array.name}_mode`)]),
    );
    const atomics = new Map(
      proof.histograms.flatMap((array) => [...(histogramOf(nest, array) ?? [])]),
    );
    this.partials = reductions.map((one) =>
      one.inLimbs ? new PartialBigint(one, values) : new PartialResult(one, values),
    );
    const { partials, modes } = this;
    this.statements = new Statements(values, { typesOf, modes, atomics, partials });
    const [threads] = values.aside(() => this.threads());
    this.body = [...functions.definitions, ...this.tables(), ...threads];
  }

  private tables(): Stmt[] {
    return [...this.values.arrays].flatMap(([table, array]): Stmt[] => {
      if (!table.values) return [];
      const values = table.values.map((value) => this.statements.valueFor(table, value));
      if (!holdsBigints(table) || fitOneType(table.values as Const[]))
        return [{ kind: 'allocate', array, zeroed: false, values }];
      // Only a thread's own array keeps the parts of its bigints.
      Object.assign(array, { space: 'private' });
      const stores = values.map((value, i) => store(array, literal(i), value));
      return [{ kind: 'allocate', array, zeroed: false }, ...stores];
    });
  }

  /** Gives each iteration a number of its own. */
  private number(positions: Expr[], iteration: Variable): void {
    const { values } = this;
    const counts = this.parallel.axes.map(({ count }) => count);
    const total = counts.reduce((a, b) => raw('mul', a, b));
    values.demands.require(raw('lt', total, literal(I32_MAX)), FEW_ENOUGH);
    const number = counts.reduceRight<Expr | undefined>(
      (rest, count, i) =>
        rest ? add(mul(rest, values.pass(count, 'integer')), positions[i]) : positions[i],
      undefined,
    );
    values.emit(declare(iteration, asWord('wrap', add(number!, 1))));
  }

  /** One iteration of the grid's loops, at these positions along their axes. */
  private iteration(positions: Expr[]): Stmt[] {
    const { values, parallel } = this;
    const { axes, grid, proof } = parallel;
    const { body } = grid.at(-1)!;
    return values.aside(() => {
      if (values.claims) this.number(positions, values.claims.iteration);
      axes.forEach(({ loop: { counter }, first, step }, i) => {
        const stride = values.number(step);
        const moved = isConst(stride, 1) ? positions[i] : mul(positions[i], stride);
        values.emit(declare(values.variable(counter), add(values.number(first), moved)));
      });
      const inside = axes.flatMap(({ loop, within = [] }) =>
        within.map((end, i) =>
          apply(i ? 'le' : 'ge', read(values.variable(loop.counter)), values.number(end)),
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
    const [round, position] = [local('round'), local('position')];
    const iteration = this.iteration([read(position), Z]);
    const [{ count }] = this.parallel.axes;
    values.demands.require(raw('lt', count, literal(I32_MAX - 2 ** 20)), FEW_ENOUGH);
    const row = add(mul(Y, read(rounds)), read(round));
    const body = [
      declare(position, asWord('wrap', add(mul(row, WIDTH), X))),
      when(apply('within', read(position), values.pass(count, 'integer')), iteration),
    ];
    const thread = add(mul(add(mul(Z, HEIGHT), Y), WIDTH), X);
    return values.emit(
      ...partials.flatMap((partial) => partial.start()),
      ...counting(
        round,
        [literal(0), lt(read(round), min(read(rounds), MOST_ROUNDS)), add(read(round), 1)],
        body,
      ),
      ...partials.flatMap((partial) => partial.finish(asWord('wrap', thread))),
    );
  }
}

/** A path, such as `this.image.data`, as one name. */
const hintFor = (path: string): string => path.match(/[a-z][a-z\d]*/gi)?.join('_') ?? 'value';

function kernelOf(
  { values, partials, modes, rounds, body }: Outliner,
  { arrays, grid }: ParallelNest,
  f32: boolean,
): Kernel {
  const params: Parameter[] = [
    ...arrays.map((array) => values.array(array)),
    ...partials.flatMap(({ buffers }) => buffers),
    ...(values.claims?.buffers.values() ?? []),
    ...modes.values(),
    ...(partials.length > 0 ? [rounds] : []),
    ...[...values.demands.scalars].map(([key, { kind, value }]) =>
      Object.assign(values.variable(key), {
        name: isPath(value) ? printExpression(value) : kind,
        annotation: ANNOTATIONS[kind],
      }),
    ),
  ];
  for (const param of params) param.name = hintFor(param.name);
  const at = grid[0].at!;
  const isOff = grid.some(({ marker }) => marker?.words.includes('schedule=off'));
  const isFold =
    partials.length > 0 &&
    statementsIn(body).filter(({ kind }) => /^(for|loop|atomic)$/.test(kind)).length === 1;
  const unscheduled = isOff ? MARKED_OFF : isFold ? 'a plain reduction needs none' : undefined;
  return {
    name: `loop${at.start.line}`,
    params,
    results: [],
    body,
    exit: values.exit,
    boundary: plainBoundary(params),
    options: {
      f32,
      f64: !f32,
      strict: !f32,
      groupsSums: true,
      unchecked: false,
      fastmath: false,
      unscheduled,
    },
    wholeBlocks: false,
    at,
  };
}

export interface Outlined {
  /** One for each version. */
  versions: Kernel[];
  demands: Demands;
}

/** The kernel of each version, with the parameters that runtime/src/loops/format.ts lists. */
export function outlineNest(
  parallel: ParallelNest,
  versions: TypesOf[],
  precision?: 'f32',
): Outlined {
  const [{ marker }] = parallel.grid;
  const own = statementsIn([parallel.nest.root]).flatMap((stmt) =>
    stmt.kind === 'allocate' && stmt.array.element === 'f64' ? ['f64'] : [],
  );
  const data = parallel.arrays.filter((array) => !isLastValue(array));
  const holds = (typesOf: TypesOf, ...types: string[]): boolean =>
    [...data.map((array) => typesOf(array)[0]), ...own].some((held) => types.includes(held));
  const allowsSingles = (typesOf: TypesOf): boolean =>
    !marker?.words.includes('f64') && !holds(typesOf, 'f64');
  const wantsSingles = (typesOf: TypesOf): boolean =>
    !!marker &&
    (marker.words.includes('f32') || (precision === 'f32' && holds(typesOf, 'f32', 'f16')));
  const demands = new Demands();
  const outliners = versions.map((typesOf) => new Outliner(parallel, demands, typesOf));
  // Every version takes the scalars of all.
  const kernels = versions.map((typesOf, i) => ({
    ...kernelOf(outliners[i], parallel, allowsSingles(typesOf) && wantsSingles(typesOf)),
    singlesMarker: allowsSingles(typesOf) ? `@${marker?.kind ?? 'gpu'} f32` : undefined,
  }));
  return { versions: kernels, demands };
}
