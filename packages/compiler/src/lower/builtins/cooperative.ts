// `cooperativeMatrix(rows, columns)`: sums that a block holds between its threads. Every target
// spreads them as tensor cores do, so only the multiplication differs between targets.
import { problem, type Problem } from '../../diagnostics/reporter';
import { builtin, constant, lengthOf, load, op, when } from '../../ir/build';
import type { ArrayVariable, Axis, Expr, Span, Tiling } from '../../ir/nodes';
import { LIMITS } from '../../limits';
import { asArray, elementOf } from '../arrays';
import type { Lowering } from '../context';
import { repeat } from '../loops';
import { addMember, newRecord } from '../objects/records';
import { asScalar } from '../scalars';
import { describe, VOID, type Signature, type Value } from '../values';
import { onTargets } from './escapes';

const WARP = 32;
/** The side of the squares that a warp multiplies. */
const SIDE = 16;
/** A row of halves must start on 16 bytes. */
const ROW_ALIGNMENT = 8;

const whole = (value: number): Expr => constant(value, 'any');
const apply = (name: 'add' | 'mul' | 'rem' | 'sar' | 'bitAnd', ...args: (Expr | number)[]): Expr =>
  args
    .map((arg) => (typeof arg === 'number' ? whole(arg) : arg))
    .reduce((a, b) => op(name, [a, b], 'any'));

const refuse = (at: Span, reason: string): Problem => problem('matrix-shape', at, reason);

function sizeOf(cx: Lowering, value: Value, what: string, at: Span): number {
  const size = asScalar(cx, value, at);
  if (size.kind === 'const' && size.big === undefined && size.value > 0 && size.value % SIDE === 0)
    return size.value;
  throw refuse(at, `its ${what} must be a constant, and a positive multiple of ${SIDE}`);
}

/** Gives each warp a part that is as square as can be, since that takes the fewest reads. */
function tile(rows: number, columns: number, threads: number, at: Span): Tiling {
  const warps = threads / WARP;
  if (!Number.isInteger(warps))
    throw refuse(at, `the kernel's marker must give a block of a multiple of ${WARP} threads`);
  if ((rows * columns) / threads > LIMITS.sums)
    throw refuse(at, `a thread would hold more than ${LIMITS.sums} of its elements`);
  // Hopper's fastest instruction gives each of four warps a strip.
  if (rows === SIDE * warps && warps % 4 === 0)
    return { across: 1, warps, height: SIDE, width: columns };
  const [best] = Array.from({ length: warps }, (_, i) => i + 1)
    .filter((across) => warps % across === 0)
    .map((across) => ({ across, warps, height: (rows * across) / warps, width: columns / across }))
    .filter(({ height, width }) => height % SIDE === 0 && width % SIDE === 0)
    .sort((a, b) => a.height + a.width - b.height - b.width);
  if (best) return best;
  throw refuse(
    at,
    `${rows} by ${columns} does not divide into ${warps} equal parts, one for each ${WARP} threads, with sides that are multiples of ${SIDE}`,
  );
}

interface Operand {
  array: ArrayVariable;
  start: Expr;
  stride: Expr;
}

class Matrix {
  private readonly sums: ArrayVariable;
  private readonly tiling: Tiling;
  private readonly thread: Expr;
  private readonly top: Expr;
  private readonly left: Expr;

  constructor(
    cx: Lowering,
    private readonly rows: number,
    private readonly columns: number,
    at: Span,
  ) {
    const [x, y, z] = cx.options.block ?? [NaN, NaN, NaN];
    const { height, width, across } = (this.tiling = tile(rows, columns, x * y * z, at));
    cx.wholeBlocks = true;
    const length = whole((height * width) / WARP);
    this.sums = { kind: 'array', name: 'sums', space: 'private', element: 'f32', length, at };
    cx.emit({ kind: 'allocate', array: this.sums, zeroed: true, at });

    const along = (axis: Axis, stride: number): Expr =>
      apply('mul', builtin('threadIdx', axis, at), stride);
    const number = apply('add', along(0, 1), along(1, x), along(2, x * y));
    this.thread = cx.keep(op('convert', [number], 'i32'), 'thread');
    const warp = apply('sar', this.thread, 5);
    const down = op('floor', [op('div', [warp, whole(across)], 'any')], 'any');
    const lane = apply('bitAnd', this.thread, WARP - 1);
    this.top = cx.keep(apply('add', apply('mul', down, height), apply('sar', lane, 2)), 'top');
    const first = apply('mul', apply('rem', warp, across), width);
    const pair = apply('mul', apply('bitAnd', lane, 3), 2);
    this.left = cx.keep(apply('add', first, pair), 'left');
  }

  /** A thread has two neighbours in each 8 by 8 square of its warp's part. */
  private each(
    cx: Lowering,
    at: Span,
    action: (index: Expr, row: Expr, column: Expr) => void,
  ): void {
    const [down, across] = [this.tiling.height / 8, this.tiling.width / 8];
    const word = (value: Expr, name: string): Expr => cx.keep(op('convert', [value], 'i32'), name);
    repeat(cx, whole(down), at, true, (i) => {
      const row = word(apply('add', this.top, apply('mul', i, 8)), 'row');
      repeat(cx, whole(across), at, true, (j) =>
        repeat(cx, whole(2), at, true, (k) => {
          const square = apply('add', apply('mul', i, across), j);
          const column = word(apply('add', this.left, apply('mul', j, 8), k), 'column');
          action(apply('add', apply('mul', square, 2), k), row, column);
        }),
      );
    });
  }

  forEach(cx: Lowering, [callee]: Value[], at: Span): Value {
    if (callee.kind !== 'function')
      throw problem('type-mismatch', at, 'a function', describe(callee));
    this.each(cx, at, (index, row, column) => {
      const value = cx.keep(load(this.sums, index, false, at));
      cx.call({ callee, args: [value, row, column], at });
    });
    return VOID;
  }

  /** Whether an operand's rows are aligned, and all inside its array. */
  private suits({ array, start, stride }: Operand, rows: number, columns: number): Expr[] {
    const aligned = (value: Expr): Expr[] => [
      op('eq', [apply('rem', value, ROW_ALIGNMENT), whole(0)]),
      op('ge', [value, whole(0)]),
      op('le', [value, lengthOf(array)]),
    ];
    const end = apply('add', start, apply('mul', stride, rows - 1), columns);
    return [...aligned(start), ...aligned(stride), op('le', [end, lengthOf(array)])];
  }

  multiplyAdd(cx: Lowering, args: Value[], at: Span): Value {
    const [a, b] = [0, 3].map((i): Operand => ({
      array: asArray(args[i], at),
      start: cx.keep(asScalar(cx, args[i + 1], at), 'start'),
      stride: cx.keep(asScalar(cx, args[i + 2], at), 'stride'),
    }));
    const depth = sizeOf(cx, args[6], 'depth', at);
    const { sums, tiling } = this;
    const element = ({ array, start, stride }: Operand, row: Expr, column: Expr): Expr =>
      elementOf(array, apply('add', start, apply('mul', row, stride), column), at);
    const [byThreads] = cx.aside(() =>
      repeat(cx, whole(depth), at, false, (k) =>
        this.each(cx, at, (index, row, column) => {
          const product = apply('mul', element(a, row, k), element(b, k, column));
          const value = apply('add', load(sums, index, false, at), product);
          cx.emit({ kind: 'store', array: sums, index, value, guarded: false, at });
        }),
      ),
    );
    const isTile = ({ array }: Operand): boolean =>
      array.space === 'shared' && array.narrow === 'f16' && array.length!.kind === 'const';
    if (!isTile(a) || !isTile(b) || cx.options.strict) {
      cx.emit(...byThreads);
      return VOID;
    }

    const test = [...this.suits(a, this.rows, depth), ...this.suits(b, depth, this.columns)].reduce(
      (all, next) => op('and', [all, next]),
      onTargets(['cuda']),
    );
    const operands = [a, b].flatMap(({ array, start, stride }) => [load(array, start), stride]);
    const all = [load(sums, whole(0)), ...operands, this.thread];
    // Threads must agree on a test that depends on memory, and the build then cannot tell that it fails elsewhere.
    const byCores = when(onTargets(['cuda']), [{ kind: 'multiply', args: all, tiling, depth, at }]);
    cx.emit(when(test, [byCores], byThreads, at));
    return VOID;
  }
}

export const COOPERATIVE_MATRIX: Signature = {
  arity: 2,
  lower(cx, [rows, columns], at) {
    const matrix = new Matrix(
      cx,
      sizeOf(cx, rows, 'rows', at),
      sizeOf(cx, columns, 'columns', at),
      at,
    );
    const record = newRecord(cx, at);
    for (const [name, arity] of [
      ['multiplyAdd', 7],
      ['forEach', 1],
    ] as const) {
      const signature: Signature = { arity, lower: (...given) => matrix[name](...given) };
      addMember(cx, record, name, { kind: 'intrinsic', name, signature }, at);
    }
    return record;
  },
};
