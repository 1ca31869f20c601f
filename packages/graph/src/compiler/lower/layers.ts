// The operations that take several steps.
import { ir } from '@superstep/compiler';
import { countOf, type Shape } from '../../tensors';
import { channelAxisOf, holdsClasses } from '../operations';
import type { Arithmetic } from './arithmetic';
import { reshaped, type Value } from './prims';

/** Exponents are taken from the greatest element, so that none overflows. Each use computes them again, which lets it fuse. */
function exponentsOf(
  cx: Arithmetic,
  x: Value,
  axis: number,
): { top: Value; total: Value; shares(): Value } {
  const top = cx.reduce('max', x, axis, axis + 1);
  const total = cx.reduce('sum', cx.exp(cx.sub(x, top)), axis, axis + 1);
  const shares = (): Value => {
    const y = cx.div(cx.exp(cx.sub(x, top)), total);
    return cx.withGradient(y, [x], (g) =>
      cx.mul(y, cx.sub(g, cx.reduce('sum', cx.mul(g, y), axis, axis + 1))),
    );
  };
  return { top, total, shares };
}

export const softmax = (cx: Arithmetic, x: Value, axis: number): Value =>
  exponentsOf(cx, x, axis).shares();

export function crossEntropy(cx: Arithmetic, logits: Value, labels: Value): Value {
  const axis = logits.shape.length - 1;
  const classes = logits.shape[axis];
  const items = countOf(logits.shape) / classes;
  const { top, total, shares } = exponentsOf(cx, logits, axis);
  const surprise = (): Value => cx.add(cx.sub(top, logits), cx.log(cx.copy(total, logits.shape)));
  const mean = (terms: Value): Value => cx.div(cx.reduce('sum', terms), items);
  const each = (g: Value): Value => cx.div(cx.copy(g, logits.shape), items);
  if (!holdsClasses(logits.shape, labels.shape)) {
    const toLogits = (): Value => cx.sub(cx.mul(shares(), cx.reduce('sum', labels, axis)), labels);
    const terms = cx.where(labels, 'ne', 0, cx.mul(labels, surprise()));
    return cx.withGradient(mean(terms), [logits, labels], (g, source) =>
      cx.mul(each(g), source === 0 ? toLogits() : surprise()),
    );
  }
  const label = reshaped(labels, top.shape);
  const ownClass = cx.make({
    kind: 'formula',
    shape: [classes],
    args: [],
    element: (index) => ir.cast(index, 'f32'),
  });
  // A label that is no class makes the loss NaN.
  const pick = (x: Value | number): Value =>
    cx.map(
      ([l, own, value]) => {
        const isClass = ir.and(ir.ge(l, 0), ir.lt(l, classes), ir.apply('isInteger', l));
        return ir.select(ir.eq(l, own), value, ir.select(isClass, 0, NaN));
      },
      [label, ownClass, x],
      [() => undefined, () => undefined, pick],
    );
  return cx.withGradient(mean(pick(surprise())), [logits], (g) =>
    cx.mul(each(g), cx.sub(shares(), pick(1))),
  );
}

export function squaredError(cx: Arithmetic, a: Value, b: Value): Value {
  const count = countOf(a.shape);
  const gap = cx.sub(a, b);
  const loss = cx.div(cx.reduce('sum', cx.mul(gap, gap)), count);
  return cx.withGradient(loss, [a, b], (g, source) =>
    cx.mul(cx.mul(cx.sub(a, b), source === 0 ? 2 / count : -2 / count), reshaped(g, [])),
  );
}

/** Without a mean and a variance, it takes those of the batch. */
export function batchnorm(cx: Arithmetic, [x, ...others]: Value[], epsilon: number): Value {
  const shape: Shape = x.shape.map((size, axis) => (axis === channelAxisOf(x.shape) ? size : 1));
  const [scale, shift, ...given] = others.map((one) => reshaped(one, shape));
  const meanOf = (all: Value): Value =>
    cx.div(cx.sumTo(all, shape), countOf(x.shape) / countOf(shape));
  const square = (one: Value): Value => cx.mul(one, one);
  const mean = given[0] ?? meanOf(x);
  const variance = given[1] ?? meanOf(square(cx.sub(x, mean)));
  const spread = cx.sqrt(cx.add(cx.copy(variance, x.shape), epsilon));
  return cx.add(cx.mul(cx.div(cx.sub(x, mean), spread), scale), shift);
}
