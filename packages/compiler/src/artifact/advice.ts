// Tells the user that a kernel computes in doubles, which most GPUs do slowly.
import { fractionsIn, openSlots } from '../analysis/numbers';
import type { Expr, Kernel, Op, Span, Stmt } from '../ir/nodes';
import { bodiesOf, expressionsOf, operands, someExpression } from '../ir/walk';
import type { CompiledKernel } from '../pipeline';

const computesInDoubles = (expr: Expr): expr is Op =>
  expr.kind === 'op' &&
  !/^(select|floatBits|convert)$/.test(expr.op) &&
  expr.args.some(({ type }) => type === 'f64');

/** Each part runs before the operation that takes it. */
function placeIn(expr: Expr, around?: Span): Span | undefined {
  const at = expr.at ?? around;
  const earlier = operands(expr).reduce<Span | undefined>(
    (found, part) => found ?? placeIn(part, at),
    undefined,
  );
  return earlier ?? (computesInDoubles(expr) ? at : undefined);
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

const usualOf = ({ variants }: CompiledKernel): Kernel =>
  (variants.find(({ role }) => role === 'proved') ?? variants[0]).kernel;

/** Where its usual launch first computes in doubles. */
export const firstDoubleOf = (compiled: CompiledKernel): Span | undefined =>
  firstIn(usualOf(compiled).body);

/** The marker that would spare it doubles. None helps with whole numbers, which stay exact. */
export function markerFor(compiled: CompiledKernel): string | undefined {
  const { options, singlesMarker = options.f64 ? undefined : '@kernel f32' } = compiled.kernel;
  const usual = usualOf(compiled);
  const { has } = fractionsIn(openSlots(usual));
  const hasFractions = someExpression(
    usual.body,
    (expr) =>
      computesInDoubles(expr) &&
      [expr, ...expr.args].some((part) => part.type === 'f64' && has(part)),
  );
  return !options.f32 && hasFractions ? singlesMarker : undefined;
}

export const hintFor = (marker?: string): string =>
  marker ? `, and ${marker} would be faster on most GPUs` : '';

/** It goes after the kernel's name. `placeOf` gives a file and a line. */
export function adviceOn(
  compiled: CompiledKernel,
  placeOf: (at: Span) => string,
): string | undefined {
  const at = !compiled.kernel.options.wraps && firstDoubleOf(compiled);
  return at ? `computes in doubles from ${placeOf(at)}${hintFor(markerFor(compiled))}` : undefined;
}
