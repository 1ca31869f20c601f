// The derivative of each operation on floats, by each of its operands.
import { constant, op, select } from '../../ir/build';
import type { Expr, Op } from '../../ir/nodes';
import { isRounding, type OpName } from '../../ir/ops';

type Term = Expr | number;

/** Whether it is flat, but for its jumps. */
export const isStepwise = ({ op: name }: Op): boolean =>
  isRounding(name) || name === 'sign' || name === 'roundEven' || name.startsWith('whole');

/** What `gradient`, that of the result, gives each operand. Undefined if the operation has no rule. */
export function shares(result: Op, gradient: Expr): Expr[] | undefined {
  const typed = (term: Term): Expr =>
    typeof term === 'number' ? constant(term, result.type) : term;
  const of =
    (name: OpName) =>
    (...terms: Term[]): Expr =>
      op(name, terms.map(typed));
  const [add, sub, mul, div, neg, sqrt] = (
    ['add', 'sub', 'mul', 'div', 'neg', 'sqrt'] as const
  ).map(of);
  const [a, b] = result.args;
  const times = (slope: Term): Expr => mul(gradient, slope);
  const over = (inverse: Term): Expr => div(gradient, inverse);
  const square = (x: Expr): Expr => mul(x, x);
  const unlessZero = (x: Expr, share: Expr): Expr => select(of('eq')(x, 0), typed(0), share);
  const either = (isFirst: Expr): Expr[] => [
    select(isFirst, gradient, typed(0)),
    select(isFirst, typed(0), gradient),
  ];
  const quotient = (): Expr[] => [over(b), neg(mul(over(b), result))];

  const rules: Partial<Record<OpName, () => Expr[]>> = {
    add: () => [gradient, gradient],
    sub: () => [gradient, neg(gradient)],
    mul: () => [times(b), times(a)],
    div: quotient,
    quotient,
    rem: () => [gradient, neg(times(of('trunc')(div(a, b))))],
    neg: () => [neg(gradient)],
    abs: () => [times(of('sign')(a))],
    min: () => either(of('le')(a, b)),
    max: () => either(of('ge')(a, b)),
    pow: () => [
      unlessZero(b, times(mul(b, of('pow')(a, sub(b, 1))))),
      unlessZero(a, times(mul(result, of('log')(a)))),
    ],
    atan2: () => [b, neg(a)].map((x) => times(div(x, add(square(a), square(b))))),
    hypot: () => [a, b].map((x) => unlessZero(result, times(div(x, result)))),
    fround: () => [gradient],
    f16round: () => [gradient],
    convert: () => [op('convert', [gradient], a.type)],
    sqrt: () => [over(mul(result, 2))],
    cbrt: () => [over(mul(square(result), 3))],
    exp: () => [times(result)],
    expm1: () => [times(of('exp')(a))],
    log: () => [over(a)],
    log1p: () => [over(add(a, 1))],
    log2: () => [over(mul(a, Math.LN2))],
    log10: () => [over(mul(a, Math.LN10))],
    sin: () => [times(of('cos')(a))],
    cos: () => [neg(times(of('sin')(a)))],
    tan: () => [times(add(square(result), 1))],
    asin: () => [over(sqrt(sub(1, square(a))))],
    acos: () => [neg(over(sqrt(sub(1, square(a)))))],
    atan: () => [over(add(square(a), 1))],
    sinh: () => [times(of('cosh')(a))],
    cosh: () => [times(of('sinh')(a))],
    tanh: () => [times(sub(1, square(result)))],
    asinh: () => [over(sqrt(add(square(a), 1)))],
    acosh: () => [over(sqrt(sub(square(a), 1)))],
    atanh: () => [over(sub(1, square(a)))],
  };
  return rules[result.op]?.();
}
