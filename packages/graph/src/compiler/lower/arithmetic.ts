// Maps and reductions, each with its gradient.
import { ir } from '@superstep/compiler';
import { countOf, type Shape } from '../../tensors';
import { broadcast } from '../operations';
import { Maker, reshaped, type Edge, type Mapping, type Value } from './prims';

type Term = Value | number;
/** For one argument, in the shape of the result. */
type Slope = (gradient: Value, result: Value) => Value | undefined;

/** The normal distribution, by formula 7.1.26 of Abramowitz and Stegun, whose error is under 10^-7. */
const normal: Mapping['element'] = ([given], _, kernel) => {
  const { add, mul } = ir;
  const x = kernel.value('x', given, 'f32');
  const t = kernel.value('t', ir.div(1, add(1, mul(0.3275911 / Math.SQRT2, ir.abs(x)))));
  const tail = [0.127414796, -0.142248368, 0.7107068705, -0.7265760135].reduceRight(
    (rest, coefficient) => mul(t, add(coefficient, rest)),
    mul(t, 0.5307027145),
  );
  const below = kernel.value('below', mul(ir.exp(mul(-0.5, x, x)), tail));
  return ir.select(ir.lt(x, 0), below, ir.sub(1, below));
};

export class Arithmetic extends Maker {
  constant(value: number, shape: Shape = []): Value {
    return this.make({ kind: 'formula', shape, args: [], element: () => ir.cast(value, 'f32') });
  }

  /** Without `slopes`, it cannot be differentiated. */
  map(element: Mapping['element'], terms: Term[], slopes?: Slope[], given?: Shape): Value {
    const args = terms.map((term) => (typeof term === 'number' ? this.constant(term) : term));
    const shape = given ?? broadcast(args.map((arg) => arg.shape));
    const back = (gradient: Value, i: number): Value | undefined => {
      const whole = slopes![i](gradient, result);
      return whole && this.sumTo(whole, args[i].shape);
    };
    const result: Value = this.make({ kind: 'map', shape, args, element, back: slopes && back });
    return result;
  }

  /** A new prim with the same elements, stretched to a shape. */
  copy(x: Value, shape = x.shape): Value {
    return this.map(([a]) => a, [x], [(g) => g], shape);
  }

  /** Replaces the gradient that its parts would give. */
  withGradient(
    y: Value,
    sources: Value[],
    back: (gradient: Value, source: number) => Value | undefined,
  ): Value {
    Object.assign(y.prim, { sources, back });
    return y;
  }

  gather(from: Value, shape: Shape, index: Edge['index']): Value {
    return this.map(([a]) => a, [{ ...from, index } as Edge], undefined, shape);
  }

  transpose(x: Value): Value {
    const [rows, columns] = x.shape;
    const y = this.gather(x, [columns, rows], (at) =>
      ir.add(ir.mul(at.coordinate(1, rows), columns), at.coordinate(rows, columns)),
    );
    return this.withGradient(y, [x], (g) => this.transpose(g));
  }

  add(a: Term, b: Term): Value {
    return this.map(([x, y]) => ir.add(x, y), [a, b], [(g) => g, (g) => g]);
  }

  sub(a: Term, b: Term): Value {
    return this.map(([x, y]) => ir.sub(x, y), [a, b], [(g) => g, (g) => this.neg(g)]);
  }

  mul(a: Term, b: Term): Value {
    return this.map(
      ([x, y]) => ir.mul(x, y),
      [a, b],
      [(g) => this.mul(g, b), (g) => this.mul(g, a)],
    );
  }

  div(a: Term, b: Term): Value {
    return this.map(
      ([x, y]) => ir.div(x, y),
      [a, b],
      [(g) => this.div(g, b), (g, y) => this.neg(this.mul(this.div(g, b), y))],
    );
  }

  /** `x` where `a` and `b` compare so, and 0 elsewhere. */
  where(a: Term, comparison: 'lt' | 'gt' | 'ge' | 'eq' | 'ne', b: Term, x: Term): Value {
    const none = (): undefined => undefined;
    return this.map(
      ([p, q, r]) => ir.select(ir.apply(comparison, p, q), r, 0),
      [a, b, x],
      [none, none, (g) => this.where(a, comparison, b, g)],
    );
  }

  maximum(a: Term, b: Term): Value {
    return this.map(
      ([x, y]) => ir.max(x, y),
      [a, b],
      [(g) => this.where(a, 'ge', b, g), (g) => this.where(a, 'lt', b, g)],
    );
  }

  neg(x: Term): Value {
    return this.map(([a]) => ir.neg(a), [x], [(g) => this.neg(g)]);
  }

  exp(x: Term): Value {
    return this.map(([a]) => ir.exp(a), [x], [(g, y) => this.mul(g, y)]);
  }

  log(x: Term): Value {
    return this.map(([a]) => ir.apply('log', a), [x], [(g) => this.div(g, x)]);
  }

  sqrt(x: Term): Value {
    return this.map(([a]) => ir.apply('sqrt', a), [x], [(g, y) => this.div(g, this.mul(y, 2))]);
  }

  // These three take their slope from the result, so that a tick need not keep the argument.
  relu(x: Term): Value {
    return this.map(([a]) => ir.max(a, 0), [x], [(g, y) => this.where(y, 'gt', 0, g)]);
  }

  sigmoid(x: Term): Value {
    // WebGPU may lose an infinity.
    return this.map(
      ([a]) => ir.select(ir.lt(a, -87), 0, ir.div(1, ir.add(1, ir.exp(ir.min(ir.neg(a), 87))))),
      [x],
      [(g, y) => this.mul(g, this.mul(y, this.sub(1, y)))],
    );
  }

  tanh(x: Term): Value {
    return this.map(
      ([a]) => ir.apply('tanh', a),
      [x],
      [(g, y) => this.mul(g, this.sub(1, this.mul(y, y)))],
    );
  }

  private density(x: Term): Value {
    return this.mul(this.exp(this.mul(this.mul(x, x), -0.5)), 1 / Math.sqrt(2 * Math.PI));
  }

  private normal(x: Term): Value {
    return this.map(normal, [x], [(g) => this.mul(g, this.density(x))]);
  }

  gelu(x: Value): Value {
    const slope = (): Value => this.add(this.normal(x), this.mul(x, this.density(x)));
    return this.withGradient(this.mul(x, this.normal(x)), [x], (g) => this.mul(g, slope()));
  }

  /** Folds the axes from `first` up to `end`, each of which leaves a size of 1. */
  reduce(fold: 'sum' | 'max', x: Value, first = 0, end = x.shape.length): Value {
    const [length, inner] = [countOf(x.shape.slice(first, end)), countOf(x.shape.slice(end))];
    const shape = x.shape.map((size, axis) => (axis >= first && axis < end ? 1 : size));
    const back = (g: Value): Value => {
      if (fold === 'sum') return this.copy(g, x.shape);
      // Equal greatest elements share it.
      return this.where(
        x,
        'eq',
        y,
        this.div(g, this.reduce('sum', this.where(x, 'eq', y, 1), first, end)),
      );
    };
    const y: Value = this.make({
      kind: 'reduce',
      fold,
      shape,
      args: [x],
      length,
      inner,
      parts: 1,
      back,
    });
    return y;
  }

  /** Undoes a broadcast. */
  sumTo(x: Value, shape: Shape): Value {
    const isExtra = (axis: number): boolean =>
      (shape[axis - x.shape.length + shape.length] ?? 1) === 1;
    let total = x;
    for (let end = x.shape.length; end > 0; end--) {
      let first = end;
      while (first > 0 && isExtra(first - 1)) first--;
      if (countOf(x.shape.slice(first, end)) > 1) total = this.reduce('sum', total, first, end);
      end = Math.min(end, first + 1);
    }
    return reshaped(total, shape);
  }
}
