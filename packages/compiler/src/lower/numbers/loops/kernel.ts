// Outlines a parallel nest as a kernel, for one choice of its arrays' types. A value is an `i32` where the
// host's guards show that it fits, and otherwise a float.
//
//   for grid (i = 1; i < n; i += 1) {        kernel (a: f64[], b: f64[], b_mode: i32, k: f64) {
//     b[i] = mul(a[sub(i, 1)], k)      =>      let i: i32 = add(1, globalIdx.x)
//   }                                          b[i] = mul(f64(a[sub(i, 1)]), k)
//                                            }
import { STORE_MODES, type ElementType, type LoopVersion } from '@superstep/runtime';
import { holdsBigints } from '../../../analysis/bigints';
import { histogramOf, type Update } from '../../../analysis/dependence/updates';
import { plainBoundary } from '../../../ir/boundary';
import {
  assign,
  BLANK,
  builtin,
  declare,
  isConst,
  jump,
  load,
  not,
  read,
  store,
  when,
} from '../../../ir/build';
import { add, and, apply, eq, lt, max, min, mul, ne, select } from '../../../ir/builder';
import { isDownward, literal, local, raw, strideOf } from '../../../ir/formulas';
import { elementIn, isPath } from '../../../ir/host';
import {
  elementsOf,
  I32_MAX,
  type Annotation,
  type ArrayVariable,
  type AtomicOp,
  type Const,
  type Expr,
  type FloatType,
  type For,
  type Kernel,
  type Loop,
  type Parameter,
  type Stmt,
  type Store,
  type Variable,
} from '../../../ir/nodes';
import { statementsIn, storedIn } from '../../../ir/uses';
import { mapBodies, type Slot } from '../../../ir/walk';
import { printExpression } from '../../../output/expressions';
import type { ParallelNest } from '../../../schedule/loops/index';
import { partsOfConstant } from './bigints';
import { isSingleType } from './magnitudes';
import { PartialBigint, PartialResult } from './reductions';
import { annotated, Demands, toFloat, toInt32, Values, type Precision } from './values';

/** An array's type on the device, and the types that the host converts to that. */
export type TypesOf = (array: ArrayVariable) => LoopVersion['arrays'][number];

const [X, Y, Z] = ([0, 1, 2] as const).map((axis) => builtin('globalIdx', axis));
const [WIDTH, HEIGHT] = ([0, 1] as const).map((axis) => builtin('globalDim', axis));

/** `for (counter = start; test; counter = next)`, whose kind of number the later passes may not know yet. */
function counting(
  counter: Variable,
  [start, test, next]: Expr[],
  body: Stmt[],
  unroll?: Loop['unroll'],
): Stmt[] {
  const label = { name: 'loop' };
  const rounds = [when(not(test), [jump(label)]), ...body, assign(counter, next)];
  return [declare(counter, start), { kind: 'loop', label, counter, unroll, body: rounds }];
}

class Outliner {
  readonly values: Values;
  readonly partials: (PartialResult | PartialBigint)[];
  /** The iterations that each thread of a reduction takes. */
  readonly rounds = annotated('rounds', 'i32');
  /** For each array that is written: how the host's own type converts. */
  readonly modes: Map<ArrayVariable, Variable>;
  readonly body: Stmt[];
  private readonly atomics: Map<Store, Update>;

  constructor(
    private readonly parallel: ParallelNest,
    demands: Demands,
    private readonly typesOf: TypesOf,
    precision: Precision,
  ) {
    const { nest, proof, reductions, arrays, grid } = parallel;
    const typeOf = (array: ArrayVariable): ElementType =>
      array.source ? typesOf(array)[0] : (elementIn(array) as ElementType);
    const values = (this.values = new Values(nest, demands, typeOf, precision));
    const written = storedIn([nest.root]);
    this.modes = new Map(
      arrays
        .filter((array) => written.includes(array))
        .map((array) => [array, annotated(`${array.name}_mode`, 'i32')]),
    );
    this.atomics = new Map(
      proof.histograms.flatMap((array) => [...(histogramOf(nest, array) ?? [])]),
    );
    this.partials = reductions.map((one) =>
      one.inLimbs
        ? new PartialBigint(one, values)
        : new PartialResult(one, grid.at(-1)!.body, values),
    );
    const [threads] = values.aside(() => this.threads());
    this.body = [...this.tables(), ...threads];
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
          table.values.map((value) => this.valueFor(table, value)),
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

  private index(expr: Expr): Expr {
    return this.values.magnitudes.within(true, () => this.values.int(expr));
  }

  /** A boolean or a string needs none. */
  private annotationOf(variable: Variable): Annotation | undefined {
    const { magnitudes, precision } = this.values;
    if (magnitudes.isBoolean(read(variable)) || magnitudes.isText(read(variable))) return undefined;
    return magnitudes.sizeOfLocal(variable) ? 'i32' : precision.float;
  }

  private typed(variable: Variable): Variable {
    return Object.assign(this.values.variable(variable), {
      annotation: this.annotationOf(variable),
    });
  }

  /** A value as a variable or an array literal holds it. */
  private valueFor(slot: Slot, value: Expr): Expr {
    const { values } = this;
    const { magnitudes } = values;
    const content = slot.kind === 'variable' ? read(slot) : load(slot, literal(0));
    return magnitudes.forLocal(slot, () => {
      if (magnitudes.isBoolean(content)) return values.condition(value);
      if (magnitudes.isText(content)) return values.text(value);
      return magnitudes.sizeOfLocal(slot) ? values.int(value) : values.float(value);
    });
  }

  /** One iteration of the grid's loops, at these positions along their axes. */
  private iteration(positions: Expr[]): Stmt[] {
    const { values, parallel } = this;
    const { axes, grid, proof } = parallel;
    const { body } = grid.at(-1)!;
    return values.aside(() => {
      axes.forEach(({ loop: { counter }, first, step }, i) => {
        this.index(read(counter));
        const stride = this.index(step);
        const moved = isConst(stride, 1) ? positions[i] : apply('imul', positions[i], stride);
        const own = Object.assign(values.variable(counter), { annotation: 'i32' });
        values.emit(declare(own, add(this.index(first), moved)));
      });
      const assigned = statementsIn(body).flatMap((stmt) =>
        stmt.kind === 'assign' ? [stmt.variable] : [],
      );
      const locals = [...new Set(assigned)].filter((variable) => !proof.totals.has(variable));
      const inside = axes.flatMap(({ loop, within = [] }) =>
        within.map((end, i) =>
          apply(i ? 'le' : 'ge', read(values.variable(loop.counter)), toInt32(this.index(end))),
        ),
      );
      const own = [
        ...locals
          .flatMap((variable) =>
            holdsBigints(variable) ? values.bigints.slotsOf(variable) : this.typed(variable),
          )
          .map((variable) => declare(variable, BLANK)),
        ...this.list(body),
      ];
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

  private clamped(x: Expr): Expr {
    const cell: ArrayVariable = {
      kind: 'array',
      name: 'cell',
      space: 'private',
      ...elementsOf('u8c'),
      length: literal(1),
    };
    this.values.emit({ kind: 'allocate', array: cell, zeroed: true }, store(cell, literal(0), x));
    return load(cell, literal(0));
  }

  /** What a store into an array of the type that `mode` names would keep of a double. */
  private asStored(x: Expr, mode: Expr): Expr {
    const { values } = this;
    const unless = (type: keyof typeof STORE_MODES, value: () => Expr, rest: () => Expr): Expr =>
      values.choose(eq(mode, STORE_MODES[type]), () => toFloat(value(), 'f64'), rest, 'stored');
    const wrapped = (): Expr => {
      const bits = values.keep(toInt32(x), 'bits');
      const [signed, unsigned] = (['sar', 'ushr'] as const).map((shift) =>
        toFloat(apply(shift, apply('shl', bits, mode), mode), 'f64'),
      );
      return unless(
        'u32',
        () => apply('ushr', bits, 0),
        () => select(lt(mode, 64), signed, unsigned),
      );
    };
    return unless(
      'f64',
      () => x,
      () =>
        unless(
          'f32',
          () => apply('fround', x),
          () => unless('u8c', () => this.clamped(x), wrapped),
        ),
    );
  }

  private stored({ array, value }: Store): Expr {
    const { values } = this;
    if (array.literal) return this.valueFor(array, value);
    const held = values.typeOf(array);
    const accepted = array.source ? this.typesOf(array)[1] : [];
    const isSmall = values.magnitudes.isSmall(value);
    const unrounded = (): Expr => (isSmall ? values.int(value) : values.exactly(value));
    if (held === 'f64' && accepted.some((type) => type !== held))
      return this.asStored(
        values.keep(values.float(value), 'x', 'f64'),
        read(this.modes.get(array)!),
      );
    if (held === 'u8' && accepted.includes('u8c')) {
      const x = values.keep(unrounded(), 'x');
      const wraps = ne(read(this.modes.get(array)!), STORE_MODES.u8c);
      const clamp = (): Expr => (isSmall ? min(max(x, 0), 255) : toInt32(this.clamped(x)));
      return values.choose(wraps, () => toInt32(x), clamp, 'byte');
    }
    if (held === 'u8c') return unrounded();
    return held[0] === 'f' ? values.float(value) : values.bits(value);
  }

  private term(array: ArrayVariable, { fold, value }: Update): Expr {
    const { values } = this;
    if (values.typeOf(array)[0] === 'f') return values.float(value);
    return fold === 'add' ? values.termBits(value) : values.bits(value);
  }

  private store(stmt: Store): void {
    const { values } = this;
    const { array: target } = stmt;
    if (target.literal && holdsBigints(target)) return values.bigints.storeInLiteral(stmt);
    const update = this.atomics.get(stmt);
    const value = holdsBigints(target)
      ? values.bigints.stored(target, (update ?? stmt).value)
      : update
        ? this.term(target, update)
        : this.stored(stmt);
    values.access(stmt, (array, index) => {
      values.emit(
        update
          ? {
              kind: 'atomic',
              op: update.fold as AtomicOp,
              array,
              index,
              args: [value],
              guarded: false,
            }
          : store(array, index, value),
      );
      return BLANK;
    });
  }

  /** The counter's start, its test and its next value. */
  private header(loop: For): Expr[] {
    const { values } = this;
    const { nest } = this.parallel;
    const range = nest.ranges.get(loop.counter);
    const own = this.typed(loop.counter);
    const down = isDownward(loop);
    const stepped = (start: Expr, test: For['test'], end: Expr, step: Expr): Expr[] => [
      start,
      apply(test, read(own), end),
      apply(down ? 'sub' : 'add', read(own), step),
    ];
    if (!range) {
      const [start, end, step] = [loop.from, loop.to, strideOf(loop)].map((part) =>
        this.valueFor(loop.counter, part),
      );
      const size = values.magnitudes.sizeOfLocal(loop.counter);
      if (size) values.limit(size, I32_MAX);
      else values.lostDigits ||= !values.precision.lenient;
      return stepped(start, loop.test, size ? toInt32(end) : end, step);
    }
    own.annotation = 'i32';
    const ends = down ? [range.high, range.low.minus(1)] : [range.low, range.high.plus(1)];
    const [start, end, step] = [...ends, range.step].map((poly) =>
      this.index(nest.symbols.exprOf(poly)),
    );
    this.index(raw('add', read(loop.counter), nest.symbols.exprOf(range.step)));
    return stepped(start, down ? 'gt' : 'lt', toInt32(end), step);
  }

  private statement(stmt: Stmt): void {
    const { values } = this;
    values.at = stmt.at ?? values.at;
    const partial = this.partials.find(({ reduction }) => reduction.updates.has(stmt));
    if (partial) return partial.reduction.updates.get(stmt)!.forEach((one) => partial.update(one));
    switch (stmt.kind) {
      case 'assign':
        if (holdsBigints(stmt.variable)) return values.bigints.assign(stmt.variable, stmt.value);
        return values.emit(
          assign(values.variable(stmt.variable), this.valueFor(stmt.variable, stmt.value)),
        );
      case 'store':
        return this.store(stmt);
      case 'allocate': {
        const inParts = stmt.array.literal && holdsBigints(stmt.array);
        const arrays = inParts ? values.bigints.slotsOf(stmt.array) : [values.array(stmt.array)];
        return values.emit(...arrays.map((array) => ({ ...stmt, array })));
      }
      case 'fail':
        return values.emit(stmt, jump(values.exit));
      case 'if':
        return values.emit(
          when(values.condition(stmt.test), this.list(stmt.then), this.list(stmt.otherwise)),
        );
      case 'for':
        return values.emit(
          ...counting(
            values.variable(stmt.counter),
            this.header(stmt),
            this.list(stmt.body),
            stmt.unroll,
          ),
        );
      case 'loop':
        return values.emit({
          kind: 'loop',
          label: stmt.label,
          body: this.list(stmt.body),
          at: stmt.at,
        });
      default:
        return values.emit(mapBodies(stmt, (body) => this.list(body)));
    }
  }

  private list(body: Stmt[]): Stmt[] {
    return this.values.aside(() => body.forEach((stmt) => this.statement(stmt)))[0];
  }
}

/** A path, such as `this.image.data`, as one name. */
const hintFor = (path: string): string => path.match(/[a-z][a-z\d]*/gi)?.join('_') ?? 'value';

function kernelOf(
  { values, partials, modes, rounds, body }: Outliner,
  { arrays, grid }: ParallelNest,
): Kernel {
  const { float } = values.precision;
  // A version of integers alone has no use for the floats that another takes.
  const annotations = {
    integer: 'i32',
    boolean: 'boolean',
    bigint: 'u64',
    float: values.usesFloats ? float : 'f32',
  } as const;
  const params: Parameter[] = [
    ...arrays.map((array) => values.array(array)),
    ...partials.flatMap(({ buffers }) => buffers),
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
  const isDouble = values.usesFloats && float === 'f64';
  const at = grid[0].at!;
  return {
    name: `loop${at.start.line}`,
    params,
    results: [],
    body,
    exit: values.exit,
    boundary: plainBoundary(params),
    options: { unchecked: true, f64: isDouble, strict: isDouble, fastmath: false },
    wholeBlocks: false,
    at,
  };
}

/** The kernel of each version, with the parameters that runtime/src/loops/format.ts lists. */
export function outlineNest(
  parallel: ParallelNest,
  versions: TypesOf[],
  lenient: boolean,
): { kernels: Kernel[]; demands: Demands } {
  const demands = new Demands();
  const own = statementsIn([parallel.nest.root]).flatMap((stmt) =>
    stmt.kind === 'allocate' && stmt.array.element === 'f64' ? ['f64'] : [],
  );
  const outlined = versions.map((typesOf) => {
    const held = [...parallel.arrays.map((array) => typesOf(array)[0]), ...own];
    const make = (float: FloatType): Outliner =>
      new Outliner(parallel, demands, typesOf, { float, lenient });
    const single =
      parallel.marked && held.some(isSingleType) && !held.includes('f64') && make('f32');
    return single && !single.values.lostDigits ? single : make('f64');
  });
  // Every version takes the scalars of all.
  return { kernels: outlined.map((one) => kernelOf(one, parallel)), demands };
}
