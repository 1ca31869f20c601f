// The matrix products that suit only CUDA.
import { multiplyOnTensorCores, multiplyWhileCopying, type Product } from './tiles';

type Singles = Product<Float32Array, Float32Array>;
type Sums = Float16Array | Float32Array;

const SQUARE = { rows: 128, columns: 128, depth: 16, down: 8, across: 8 };
const WIDE = { rows: 128, columns: 256, depth: 16, down: 8, across: 16 };
const SQUARE_HALVES = { rows: 128, columns: 128, depth: 64 };
const WIDE_HALVES = { rows: 128, columns: 256, depth: 64 };

/* @kernel block=256 occupancy=2 targets=cuda unchecked */
function squareSingles(product: Singles): void {
  multiplyWhileCopying(product, SQUARE);
}

/* @kernel block=256 targets=cuda unchecked */
function wideSingles(product: Singles): void {
  multiplyWhileCopying(product, WIDE);
}

/* @kernel block=128 targets=cuda unchecked */
function squareHalves<Output extends Sums>(product: Product<Float16Array, Output>): void {
  multiplyOnTensorCores(product, SQUARE_HALVES);
}

/* @kernel block=256 targets=cuda unchecked */
function wideHalves<Output extends Sums>(product: Product<Float16Array, Output>): void {
  multiplyOnTensorCores(product, WIDE_HALVES);
}

export const ON_CUDA = {
  f16: {
    squareHalves: { kernel: squareHalves, tile: SQUARE_HALVES },
    wideHalves: { kernel: wideHalves, tile: WIDE_HALVES },
  },
  f32: {
    squareSingles: { kernel: squareSingles, tile: SQUARE },
    wideSingles: { kernel: wideSingles, tile: WIDE },
  },
  f64: {},
};
