// NVRTC inlines each use of a function such as `sinf`, with its slow path, and takes seconds over a few
// hundred. A kernel that has so many calls one copy of each.
import { variable } from '../../ir/build';
import type { Expr, Kernel, Op, Routine } from '../../ir/nodes';
import { FLOAT_FUNCTIONS, OFTEN_WHOLE, OPS, type OpName } from '../../ir/ops';
import { rewriteExpressions, visitExpressions } from '../../ir/walk';

const MAX_INLINED_USES = 64;

const spelled = (type: string): string =>
  type === 'f32' ? 'float' : type === 'i32' ? 'int' : 'double';

/** By operation, operand type and result type: CUDA's function, and its arity. */
const LONG = new Map<string, [string, number]>([
  ...['f32', 'f64'].flatMap((type) =>
    [
      ...FLOAT_FUNCTIONS.filter(
        (name) => name !== 'sqrt' && !(type === 'f64' && OFTEN_WHOLE.includes(name)),
      ),
      'atan2',
      'rem',
    ].map((name): [string, [string, number]] => [
      `${name}_${type}_${type}`,
      [`${name === 'rem' ? 'fmod' : name}${type === 'f32' ? 'f' : ''}`, OPS[name as OpName].arity],
    ]),
  ),
]);

const keyOf = ({ op, args, type }: Op): string => `${op}_${args[0]?.type}_${type}`;
const namesOf = (arity: number): string[] => ['x', 'y'].slice(0, arity);

export const MATH_PRELUDE = Object.fromEntries(
  [...LONG].map(([key, [name, arity]]) => {
    const [, from, to] = key.split('_').map(spelled);
    const params = namesOf(arity)
      .map((param) => `${from} ${param}`)
      .join(', ');
    return [
      `ss_call_${key}`,
      `static __device__ __noinline__ ${to} ss_call_${key}(${params}) { return ${name}(${namesOf(arity).join(', ')}); }`,
    ];
  }),
);

export function callMath(kernel: Kernel): Kernel {
  const isLong = (expr: Expr): expr is Op => expr.kind === 'op' && LONG.has(keyOf(expr));
  let uses = 0;
  visitExpressions(kernel.body, (expr) => (uses += Number(isLong(expr))));
  if (uses <= MAX_INLINED_USES || kernel.options.fastmath) return kernel;
  const body = rewriteExpressions(kernel.body, (expr) => {
    if (!isLong(expr)) return expr;
    const { type, args } = expr;
    const [name, params] = [`ss_call_${keyOf(expr)}`, namesOf(args.length)];
    const routine: Routine = {
      name,
      params: params.map((param) => variable(param, args[0].type)),
      results: [variable('result', type)],
      exit: { name },
      body: [],
      sources: { cuda: `${name}(${params.join(', ')})` },
    };
    return { kind: 'call', type, routine, args };
  });
  return { ...kernel, body };
}
