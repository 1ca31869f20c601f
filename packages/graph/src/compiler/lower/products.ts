// Products of matrices, and convolutions. The gradient of each is of its own kind.
import { ir } from '@superstep/compiler';
import type { Convolution } from '../operations';
import type { Arithmetic } from './arithmetic';
import { reshaped, type Contraction, type Value } from './prims';

const { add, floorDiv, ge, lt, mul, or, rem, select, sub } = ir;

type MatrixLoad = (row: ir.Operand, column: ir.Operand) => ir.Expr;

/** Reads the two factors of a product. With `isFlipped`, the first is stored as its transpose. */
export function matrixLoads(
  a: ir.View,
  b: ir.View,
  { rows, columns, length }: Pick<Contraction, 'rows' | 'columns' | 'length'>,
  isFlipped: boolean,
): [MatrixLoad, MatrixLoad] {
  return [
    (row, k) =>
      isFlipped ? a.reshape([length, rows]).load(k, row) : a.reshape([rows, length]).load(row, k),
    (k, column) => b.reshape([length, columns]).load(k, column),
  ];
}

/** With `isFlipped`, it multiplies the transpose of `a`. */
function multiply(cx: Arithmetic, a: Value, b: Value, isFlipped = false): Value {
  const [rows, [length, columns]] = [a.shape[Number(isFlipped)], b.shape];
  const back = (g: Value, source: number): Value => {
    if (source === 1) return multiply(cx, a, g, !isFlipped);
    return isFlipped ? multiply(cx, b, cx.transpose(g)) : multiply(cx, g, cx.transpose(b));
  };
  return cx.make({
    kind: 'contract',
    shape: [rows, columns],
    args: [a, b],
    rows,
    columns,
    length,
    term(inA, inB, { row, column, k }) {
      const [left, right] = matrixLoads(inA, inB, { rows, columns, length }, isFlipped);
      return mul(left(row, k), right(k, column));
    },
    matrices: { isFlipped },
    back,
  });
}

/** The three ways to contract two of x, the weights and the result. */
export class Convolver {
  constructor(
    private readonly cx: Arithmetic,
    private readonly sizes: Convolution,
  ) {}

  forward(x: Value, w: Value): Value {
    const { batch, channels, length, filters, taps, stride, padding, places } = this.sizes;
    return this.cx.make({
      kind: 'contract',
      shape: [batch, filters, places],
      args: [x, w],
      rows: batch * filters,
      columns: places,
      length: channels * taps,
      term(inX, inW, { row, column, k }, kernel) {
        const at = kernel.value('at', sub(add(mul(column, stride), rem(k, taps)), padding), 'i32');
        const product = mul(
          inX
            .reshape([batch, channels, length])
            .load(floorDiv(row, filters), floorDiv(k, taps), at),
          inW.reshape([filters, channels * taps]).load(rem(row, filters), k),
        );
        return select(padding > 0 && or(lt(at, 0), ge(at, length)), 0, product);
      },
      back: (g, source) => (source === 0 ? this.toInput(g, w) : this.toWeights(x, g)),
    });
  }

  private toInput(y: Value, w: Value): Value {
    const { batch, channels, length, filters, taps, stride, padding, places } = this.sizes;
    return this.cx.make({
      kind: 'contract',
      shape: [batch, channels, length],
      args: [y, w],
      rows: batch * channels,
      columns: length,
      length: filters * taps,
      term(inY, inW, { row, column, k }, kernel) {
        const filter = kernel.value('filter', floorDiv(k, taps), 'i32');
        const at = kernel.value('at', sub(add(column, padding), rem(k, taps)), 'i32');
        const product = mul(
          inY
            .reshape([batch, filters, places])
            .load(floorDiv(row, channels), filter, floorDiv(at, stride)),
          inW.reshape([filters, channels, taps]).load(filter, rem(row, channels), rem(k, taps)),
        );
        const last = (places - 1) * stride;
        return select(or(lt(at, 0), ir.ne(rem(at, stride), 0), ir.gt(at, last)), 0, product);
      },
      back: (g, source) => (source === 0 ? this.forward(g, w) : this.toWeights(g, y)),
    });
  }

  private toWeights(x: Value, y: Value): Value {
    const { batch, channels, length, filters, taps, stride, padding, places } = this.sizes;
    return this.cx.make({
      kind: 'contract',
      shape: [filters, channels, taps],
      args: [x, y],
      rows: filters * channels,
      columns: taps,
      length: batch * places,
      term(inX, inY, { row, column, k }, kernel) {
        const item = kernel.value('item', floorDiv(k, places), 'i32');
        const at = kernel.value(
          'at',
          sub(add(mul(rem(k, places), stride), column), padding),
          'i32',
        );
        const product = mul(
          inX.reshape([batch, channels, length]).load(item, rem(row, channels), at),
          inY.reshape([batch, filters, places]).load(item, floorDiv(row, channels), rem(k, places)),
        );
        return select(or(lt(at, 0), ge(at, length)), 0, product);
      },
      back: (g, source) => (source === 0 ? this.toInput(y, g) : this.forward(x, g)),
    });
  }
}

/** The levels and scales of an 8-bit param. */
export interface Narrow {
  levels: Value;
  scales: Value;
}

/** A scale that belongs to a row or a column of the result is applied once, after the sum. */
export function scaledProduct(
  cx: Arithmetic,
  a: Value,
  b: Value,
  left?: Narrow,
  right?: Narrow,
): Value {
  let product = multiply(
    cx,
    left ? reshaped(left.levels, a.shape) : a,
    right ? reshaped(right.levels, b.shape) : b,
  );
  if (left) product = cx.mul(product, reshaped(left.scales, [a.shape[0], 1]));
  return right ? cx.mul(product, reshaped(right.scales, [b.shape[1]])) : product;
}
