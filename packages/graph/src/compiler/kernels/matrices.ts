// Products of matrices that are large enough for a thread to keep several sums.
import type { Size3 } from 'superstep/internal';
import type { Contraction } from '../lower/prims';
import { Position } from './position';
import type { Generated, Writer } from './source';

const SIDE = 16;
/** A CPU's lane keeps this many rows, so that it loads each element of b once for all of them. */
export const CPU_ROWS = 4;

function operands(
  writer: Writer,
  { args, rows, columns, length, matrices }: Contraction,
): ((i: string, j: string) => string)[] {
  const [a, b] = args.map(({ prim }) => writer.loader(prim));
  return [
    (row, k) => a(matrices!.isFlipped ? `${k} * ${rows} + ${row}` : `${row} * ${length} + ${k}`),
    (k, column) => b(`${k} * ${columns} + ${column}`),
  ];
}

/** Stores `total` at `row` and `column`, if those are inside. */
function store(writer: Writer, { rows, columns }: Contraction): string[] {
  const position = new Position('i', rows * columns, ['row', 'column', columns]);
  return [
    `if (row < ${rows} && column < ${columns}) {`,
    `const i: i32 = row * ${columns} + column;`,
    ...writer.finish(position, 'total'),
    '}',
  ];
}

const each = (name: string, count: number, body: string[]): string[] => [
  `/* @unroll */ for (let ${name} = 0; ${name} < ${count}; ${name}++) {`,
  ...body,
  '}',
];

export function productOnCpu(writer: Writer, product: Contraction): Generated {
  const { rows, columns, length } = product;
  const [a, b] = operands(writer, product);
  const body = [
    `const column = globalIdx.x, top: i32 = globalIdx.y * ${CPU_ROWS};`,
    `const sums = new Array<number>(${CPU_ROWS}).fill(0);`,
    `for (let k = 0; k < ${length}; k++) {`,
    `const right: f32 = ${b('k', 'column')};`,
    ...each('r', CPU_ROWS, [
      `sums[r] += ${a(rows % CPU_ROWS > 0 ? `Math.min(top + r, ${rows - 1})` : '(top + r)', 'k')} * right;`,
    ]),
    '}',
    ...each('r', CPU_ROWS, [
      'const row: i32 = top + r, total: f32 = sums[r];',
      ...store(writer, product),
    ]),
  ];
  return {
    source: writer.source('multiply', body),
    threads: [columns, Math.ceil(rows / CPU_ROWS), 1],
  };
}

/** A block goes through tiles in shared memory. A small product gets small tiles, so that there are enough to fill the device. */
export function productOnGpu(writer: Writer, product: Contraction): Generated {
  const { rows, columns, length, matrices } = product;
  const [a, b] = operands(writer, product);
  const share = rows * columns >= 2 ** 19 ? 4 : rows * columns >= 2 ** 17 ? 2 : 1;
  const tile = SIDE * share;
  // Consecutive threads read consecutive elements.
  const [along, deep] = matrices!.isFlipped ? ['x', 'y'] : ['y', 'x'];
  const block: Size3 = [SIDE, SIDE, 1];
  const body = [
    `const x = threadIdx.x, y = threadIdx.y, top: i32 = blockIdx.y * ${tile}, left: i32 = blockIdx.x * ${tile};`,
    `const heldA = shared(Float32Array, ${SIDE * (tile + 1)}), heldB = shared(Float32Array, ${SIDE * tile});`,
    `const sums = new Array<number>(${share * share}).fill(0);`,
    `for (let first = 0; first < ${length}; first += ${SIDE}) {`,
    ...each('r', share, [
      `const row: i32 = top + ${along} + ${SIDE} * r, column: i32 = left + x + ${SIDE} * r;`,
      `heldA[${deep} * ${tile + 1} + ${along} + ${SIDE} * r] = row < ${rows} && first + ${deep} < ${length} ? ${a('row', `(first + ${deep})`)} : 0;`,
      `heldB[y * ${tile} + x + ${SIDE} * r] = column < ${columns} && first + y < ${length} ? ${b('(first + y)', 'column')} : 0;`,
    ]),
    'barrier();',
    ...each(
      'k',
      SIDE,
      each(
        'r',
        share,
        each('c', share, [
          `sums[r * ${share} + c] += heldA[k * ${tile + 1} + y + ${SIDE} * r] * heldB[k * ${tile} + x + ${SIDE} * c];`,
        ]),
      ),
    ),
    'barrier();',
    '}',
    ...each(
      'r',
      share,
      each('c', share, [
        `const row: i32 = top + y + ${SIDE} * r, column: i32 = left + x + ${SIDE} * c, total: f32 = sums[r * ${share} + c];`,
        ...store(writer, product),
      ]),
    ),
  ];
  const threads: Size3 = [SIDE * Math.ceil(columns / tile), SIDE * Math.ceil(rows / tile), 1];
  return { source: writer.source('multiply', body, block), threads, block };
}
