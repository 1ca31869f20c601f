// Kernels in which a thread, or a team of them, folds a series of terms into each element.
import type { Size3 } from 'superstep/internal';
import type { Flavour } from '../../format/plan';
import { countOf } from '../../tensors';
import type { Contraction, Reduction } from '../lower/prims';
import { Position } from './position';
import { elementGrid, LEAST_WIDTH, splitting, type Generated, type Writer } from './source';

const FOLDS = {
  sum: { start: '0', join: (a: string, b: string): string => `${a} + (${b})` },
  max: { start: '-Infinity', join: (a: string, b: string): string => `Math.max(${a}, ${b})` },
};

const LANES = 8;
/** With so many results, a GPU is busy with one thread for each. */
const PLENTY = 8192;
/** Their threads must have 32-bit indexes. */
const MOST_TEAMS = 2 ** 22;

/** A longer sum is carried over in stretches, since a large total would round its terms away. */
const STRETCH = 4096;

interface Series {
  fold: keyof typeof FOLDS;
  rows: number;
  columns: number;
  length: number;
  /** Given a way to fold a value in: the statements for one `k`. */
  round(take: (value: string) => string): string[];
}

function ofReduction(
  writer: Writer,
  { fold, shape, args: [arg], length, inner, parts }: Reduction,
): Series {
  const rows = countOf(shape) / inner;
  const stretch = parts > 1 ? 256 * Math.ceil(length / parts / 256) : length;
  const position = new Position(
    'at',
    countOf(arg.shape),
    inner > 1 ? ['line', 'column', inner] : ['outer', 'j', length],
  );
  const [statements, value] = writer.compute(writer.task.before, arg.prim, position);
  return {
    fold,
    rows,
    columns: inner,
    length: stretch,
    round: (take) => [
      parts > 1
        ? `const outer: i32 = Math.floor(row / ${parts}), j: i32 = (row % ${parts}) * ${stretch} + k;`
        : 'const outer = row, j = k;',
      `const line: i32 = outer * ${length} + j, at: i32 = line * ${inner} + column;`,
      `if (${parts * stretch > length ? `j < ${length}` : true}) {`,
      ...statements,
      take(value),
      '}',
    ],
  };
}

function ofContraction(writer: Writer, { args, rows, columns, length, term }: Contraction): Series {
  const lines = term(writer.loader(args[0].prim), writer.loader(args[1].prim));
  return {
    fold: 'sum',
    rows,
    columns,
    length,
    round: (take) => [...lines.slice(0, -1), take(lines.at(-1)!)],
  };
}

/** How many threads share one result. */
function teamFor({ rows, columns, length }: Series, flavour: Flavour): number {
  if (length < 64 || rows * columns > MOST_TEAMS) return 1;
  if (flavour === 'cpu') return columns < LEAST_WIDTH ? LANES : 1;
  if (columns > 1 && rows * columns >= PLENTY) return 1;
  return length >= 1024 ? 256 : 32;
}

/** The loop that leaves a thread's share in `total`. */
function foldOf({ fold, length, round }: Series, team: number): string[] {
  const { start, join } = FOLDS[fold];
  const isLong = fold === 'sum' && length > STRETCH * team;
  return [
    `let total: f32 = ${start};`,
    ...(isLong ? ['let carried: f32 = 0;'] : []),
    `for (let first = 0; first < ${length}; first += ${team}) {`,
    `const k = ${team > 1 ? 'first + own' : 'first'};`,
    ...(isLong
      ? [`if ((first & ${STRETCH * team - 1}) === 0) { carried += total; total = 0; }`]
      : []),
    `if (${length % team > 0 ? `k < ${length}` : true}) {`,
    ...round((value) => `total = ${join('total', value)};`),
    '}}',
    ...(isLong ? ['total += carried;'] : []),
  ];
}

export function foldKernel(
  writer: Writer,
  anchor: Reduction | Contraction,
  flavour: Flavour,
): Generated {
  const series =
    anchor.kind === 'reduce' ? ofReduction(writer, anchor) : ofContraction(writer, anchor);
  const { rows, columns } = series;
  const { join } = FOLDS[series.fold];
  const name = anchor.kind === 'reduce' ? 'reduce' : 'contract';
  const team = teamFor(series, flavour);
  const loop = foldOf(series, team);
  const finish = writer.finish(
    new Position('i', rows * columns, ['row', 'column', columns]),
    'total',
  );
  if (team === 1) {
    const [place, threads] = elementGrid(rows, columns);
    return {
      source: writer.source(name, [...place, ...loop, ...finish]),
      threads,
    };
  }
  const block: Size3 = [team, 1, 1];
  const body = [
    'const i = blockIdx.x, own = threadIdx.x;',
    splitting(rows, columns),
    `const totals = shared(Float32Array, ${team});`,
    ...loop,
    'totals[own] = total;',
    'barrier();',
    `for (let step = ${team / 2}; step > 0; step >>= 1) {`,
    `if (own < step) totals[own] = ${join('totals[own]', 'totals[own + step]')};`,
    'barrier();',
    '}',
    'if (own === 0) {',
    'total = totals[0];',
    ...finish,
    '}',
  ];
  return {
    source: writer.source(name, body, block),
    threads: [rows * columns * team, 1, 1],
    block,
  };
}
