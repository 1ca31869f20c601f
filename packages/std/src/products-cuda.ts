// The matrix products that suit only CUDA.
import { cooperativeMatrix, shared, superstep, type i32 } from 'superstep';
import { multiplyInThreads } from './thread-tiles';
import {
  cornerOf,
  eachOwn,
  readTiles,
  type Elements,
  type Matrices,
  type Product,
  type Tile,
} from './tiles';

type Singles = Product<Float32Array, Float32Array>;
type Sums = Float16Array | Float32Array;

/** The halves in 16 bytes. */
const RUN = 8;

/** The next tiles are copied to one pair of shared arrays while the tensor cores read the other. */
function multiplyOnTensorCores(product: Matrices, tile: Tile): void {
  const { c, m, n, k } = product;
  const { rows, columns, depth } = tile;
  const corner = cornerOf(product, tile);
  const sums = cooperativeMatrix(rows, columns);
  const [evenA, oddA] = [shared(Float16Array, rows * depth), shared(Float16Array, rows * depth)];
  const [evenB, oddB] = [
    shared(Float16Array, depth * columns),
    shared(Float16Array, depth * columns),
  ];

  const copy = (at: i32, toA: Elements, toB: Elements): void =>
    readTiles(product, corner, tile, at, (inA, inB, isWhole) => {
      const fill = (to: Elements, height: number, width: number, elementAt: typeof inA): void =>
        eachOwn(height, width / RUN, isWhole, (row, run) => {
          for (let i = 0; i < RUN; i++)
            to[row * width + RUN * run + i] = elementAt(row, (RUN * run + i) | 0);
        });
      fill(toA, rows, depth, inA);
      fill(toB, depth, columns, inB);
    });
  const step = (a: Elements, b: Elements, next: i32, nextA: Elements, nextB: Elements): void =>
    superstep(() => {
      copy(next, nextA, nextB);
      sums.multiplyAdd(a, 0, depth, b, 0, columns, depth);
    });

  superstep(() => copy(0, evenA, evenB));
  for (let at = 0; k - at > 0; at += 2 * depth) {
    step(evenA, evenB, at + depth, oddA, oddB);
    if (k - at <= depth) break;
    step(oddA, oddB, (at + 2 * depth) | 0, evenA, evenB);
  }
  const store = (isWhole: boolean): void =>
    sums.forEach((value, row, column) => {
      const [y, x] = [corner.top + row, corner.left + column];
      if (isWhole || (y < m && x < n)) c[y * n + x] = value;
    });
  if (m - corner.top >= rows && n - corner.left >= columns) store(true);
  else store(false);
}

const SQUARE = { rows: 128, columns: 128, depth: 8, down: 8, across: 8, stages: 2 };
const TALL = { rows: 256, columns: 128, depth: 16, down: 16, across: 8, stages: 2 };
const SQUARE_HALVES = { rows: 128, columns: 128, depth: 64 };
const WIDE_HALVES = { rows: 128, columns: 256, depth: 128 };

/* @kernel block=256 occupancy=2 targets=cuda unchecked f32 wraps */
function squareSingles(product: Singles): void {
  multiplyInThreads(product, Float32Array, SQUARE);
}

/* @kernel block=256 targets=cuda unchecked f32 wraps */
function tallSingles(product: Singles): void {
  multiplyInThreads(product, Float32Array, TALL);
}

/* @kernel block=256 targets=cuda unchecked wraps */
function squareDoubles(product: Product<Float64Array, Float64Array>): void {
  multiplyInThreads(product, Float64Array, SQUARE);
}

/* @kernel block=128 targets=cuda unchecked f32 wraps */
function squareHalves<Output extends Sums>(product: Product<Float16Array, Output>): void {
  multiplyOnTensorCores(product, SQUARE_HALVES);
}

/* @kernel block=256 occupancy=2 targets=cuda unchecked f32 wraps */
function stripedHalves<Output extends Sums>(product: Product<Float16Array, Output>): void {
  multiplyOnTensorCores(product, SQUARE_HALVES);
}

/* @kernel block=256 targets=cuda unchecked f32 wraps */
function wideHalves<Output extends Sums>(product: Product<Float16Array, Output>): void {
  multiplyOnTensorCores(product, WIDE_HALVES);
}

export const ON_CUDA = {
  f16: {
    squareHalves: { kernel: squareHalves, tile: SQUARE_HALVES },
    stripedHalves: { kernel: stripedHalves, tile: SQUARE_HALVES },
    wideHalves: { kernel: wideHalves, tile: WIDE_HALVES },
  },
  f32: {
    squareSingles: { kernel: squareSingles, tile: SQUARE },
    tallSingles: { kernel: tallSingles, tile: TALL },
  },
  f64: { squareDoubles: { kernel: squareDoubles, tile: SQUARE } },
};
