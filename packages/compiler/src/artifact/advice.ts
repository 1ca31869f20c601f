// Tells the user that a kernel computes in doubles, which most GPUs do slowly.
import type { Expr, Span, Stmt } from '../ir/nodes';
import { bodiesOf, expressionsOf, operands } from '../ir/walk';
import type { CompiledKernel } from '../pipeline';

/** Each part runs before the operation that takes it. */
function placeIn(expr: Expr, around?: Span): Span | undefined {
  const at = expr.at ?? around;
  const earlier = operands(expr).reduce<Span | undefined>(
    (found, part) => found ?? placeIn(part, at),
    undefined,
  );
  const computes =
    expr.kind === 'op' && expr.op !== 'select' && expr.op !== 'floatBits' && expr.op !== 'convert';
  return earlier ?? (computes && expr.args.some(({ type }) => type === 'f64') ? at : undefined);
}

function firstIn(body: Stmt[]): Span | undefined {
  for (const stmt of body) {
    const own = expressionsOf(stmt)
      .map((expr) => placeIn(expr, stmt.at))
      .find(Boolean);
    const found = own ?? firstIn(bodiesOf(stmt).flat());
    if (found) return found;
  }
  return undefined;
}

/** Where its usual launch first computes in doubles. */
export function firstDoubleOf({ variants }: CompiledKernel): Span | undefined {
  return firstIn((variants.find(({ role }) => role === 'proved') ?? variants[0]).kernel.body);
}

/** It goes after the kernel's name. `placeOf` gives a file and a line. */
export function adviceOn(
  compiled: CompiledKernel,
  placeOf: (at: Span) => string,
): string | undefined {
  const { kernel } = compiled;
  const at = !kernel.options.wraps && firstDoubleOf(compiled);
  if (!at) return undefined;
  const hint =
    kernel.options.f64 || kernel.options.f32
      ? ''
      : ', and @kernel f32 would be faster on most GPUs';
  return `computes in doubles from ${placeOf(at)}${hint}`;
}
