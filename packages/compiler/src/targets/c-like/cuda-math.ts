// NVRTC inlines each use of a function such as `sinf`, with its slow path, and takes seconds over a few
// hundred. A kernel that has so many calls one copy of each.
import { variable } from '../../ir/build';
import type { Expr, Kernel, Op, Routine } from '../../ir/nodes';
import { FLOAT_FUNCTIONS } from '../../ir/ops';
import { rewriteExpressions, visitExpressions } from '../../ir/walk';

const MAX_INLINED_USES = 64;

const NAMES: readonly string[] = FLOAT_FUNCTIONS.filter((name) => name !== 'sqrt');
const TYPES = { f32: ['float', 'f'], f64: ['double', ''] };

export const MATH_PRELUDE = Object.fromEntries(
  NAMES.flatMap((name) =>
    Object.entries(TYPES).map(([type, [spelled, suffix]]) => [
      `ss_call_${name}_${type}`,
      `static __device__ __noinline__ ${spelled} ss_call_${name}_${type}(${spelled} x) { return ${name}${suffix}(x); }`,
    ]),
  ),
);

const routines = new Map<string, Routine>();

function routineOf({ op, type }: Op): Routine {
  const name = `ss_call_${op}_${type}`;
  if (!routines.has(name)) {
    const [params, result] = [[variable('x', type)], variable('result', type)];
    routines.set(name, {
      name,
      params,
      result,
      exit: { name },
      body: [],
      sources: { cuda: `${name}(x)` },
    });
  }
  return routines.get(name)!;
}

export function callMath(kernel: Kernel): Kernel {
  const isMath = (expr: Expr): expr is Op => expr.kind === 'op' && NAMES.includes(expr.op);
  let uses = 0;
  visitExpressions(kernel.body, (expr) => (uses += Number(isMath(expr))));
  if (uses <= MAX_INLINED_USES || kernel.options.fastmath) return kernel;
  const body = rewriteExpressions(kernel.body, (expr) =>
    isMath(expr)
      ? { kind: 'call', type: expr.type, routine: routineOf(expr), args: expr.args }
      : expr,
  );
  return { ...kernel, body };
}
