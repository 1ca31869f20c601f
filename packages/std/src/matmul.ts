import { Call, type CallOptions } from './call';
import { FLOATS, type Data, type Floats, type Like } from './operands';
import { chooseProduct, issueProduct, type Float, type Variant } from './products';

/** `a` is m by k, `b` is k by n, and `c` is m by n. */
export interface MatmulOptions extends CallOptions {
  m: number;
  n: number;
  k: number;
}

/** Puts the product of two row-major matrices in `c`. Halves are added up as `f32`s, and `c` can hold either. */
export async function matmul<Type extends Floats>(
  a: Data<Type>,
  b: Like<Type>,
  c: Like<Type> | (Type extends Float32Array | Float64Array ? never : Data<Float32Array>),
  options: MatmulOptions,
): Promise<void> {
  const call = new Call('matmul', options, ['m', 'n', 'k']);
  const left = call.array('a', a, 'reads', FLOATS);
  const right = call.array('b', b, 'reads', left);
  const output = call.array('c', c, 'replaces', left.type === 'f16' ? ['f16', 'f32'] : left);
  const [m, n, k] = [call.size('m'), call.size('n'), call.size('k')];
  call.checkLength(left, m * k, 'm × k');
  call.checkLength(right, k * n, 'k × n');
  call.checkLength(output, m * n, 'm × n');
  call.computesWith(left);
  return call.run(
    (batch, variant: Variant) =>
      issueProduct(batch, variant, { a: left.vector, b: right.vector, c: output.vector, m, n, k }),
    { choose: (device) => chooseProduct(device, left.type as Float, output.type, { m, n, k }) },
  );
}
