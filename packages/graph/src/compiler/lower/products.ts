// Products of matrices, and convolutions. The gradient of each is of its own kind.
import type { Convolution } from '../operations';
import type { Arithmetic } from './arithmetic';
import { reshaped, type Value } from './prims';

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
    term: (left, right) => [
      `${left(isFlipped ? `k * ${rows} + row` : `row * ${length} + k`)} * ${right(`k * ${columns} + column`)}`,
    ],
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
      term: (inX, inW) => [
        `const at: i32 = column * ${stride} + (k % ${taps}) - ${padding};`,
        `${padding > 0 ? `at < 0 || at >= ${length} ? 0 : ` : ''}${inX(`(Math.floor(row / ${filters}) * ${channels} + Math.floor(k / ${taps})) * ${length} + at`)} * ${inW(`(row % ${filters}) * ${channels * taps} + k`)}`,
      ],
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
      term: (inY, inW) => [
        `const filter: i32 = Math.floor(k / ${taps});`,
        `const at: i32 = column + ${padding} - (k % ${taps});`,
        `at < 0 || at % ${stride} !== 0 || at > ${(places - 1) * stride} ? 0 : ${inY(`(Math.floor(row / ${channels}) * ${filters} + filter) * ${places} + Math.floor(at / ${stride})`)} * ${inW(`(filter * ${channels} + (row % ${channels})) * ${taps} + (k % ${taps})`)}`,
      ],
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
      term: (inX, inY) => [
        `const item: i32 = Math.floor(k / ${places});`,
        `const at: i32 = (k % ${places}) * ${stride} + column - ${padding};`,
        `at < 0 || at >= ${length} ? 0 : ${inX(`(item * ${channels} + (row % ${channels})) * ${length} + at`)} * ${inY(`(item * ${filters} + Math.floor(row / ${channels})) * ${places} + (k % ${places})`)}`,
      ],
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
