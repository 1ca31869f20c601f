// `strict` singles, for a driver that may reorder, fuse or flush its own. Each operation is done in doubles
// and then rounded, which gives the bits of `Math.fround`.
import { constant, convert, isOp } from '../../ir/build';
import { isFloat, type Expr, type KernelOptions, type Routine } from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { pass, type Pass } from '../../ir/pass';
import { rewriteExpressions } from '../../ir/walk';
import { emulate } from './emulate';

/** They only move bits, are exact on any device, or take an estimate. */
const KEPT = new Set<OpName>([
  ...(['select', 'opaque', 'floatBits', 'bitsFloat', 'halfBits', 'halfValue'] as const),
  ...(['isNaN', 'isFinite', 'nearIndex', 'sharpened'] as const),
]);

function asDouble(value: Expr): Expr {
  if (value.type !== 'f32') return value;
  return value.kind === 'const' ? constant(Math.fround(value.value), 'f64') : convert(value, 'f64');
}

function inDoubles(expr: Expr): Expr {
  if (expr.kind !== 'op' || KEPT.has(expr.op)) return expr;
  const { op, args, type } = expr;
  if (type !== 'f32' && args.every((arg) => arg.type !== 'f32')) return expr;
  if (op === 'fround') return args[0];
  if (op === 'convert') {
    const double = convert(asDouble(args[0]), 'f64');
    return type === 'f64' ? double : { ...expr, args: [double] };
  }
  const done: Expr = { ...expr, args: args.map(asDouble), type: type === 'f32' ? 'f64' : type };
  return convert(done, type);
}

const singlesInDoubles = <Legal extends Routine>(routine: Legal): Legal => ({
  ...routine,
  body: rewriteExpressions(routine.body, inDoubles),
});

/** A driver may flush the single of such a conversion. */
const changesPrecision = (expr: Expr): boolean =>
  isOp(expr, 'fround') ||
  (isOp(expr, 'convert') && isFloat(expr.type) && isFloat(expr.args[0].type));

/** What a driver with doubles may still round loosely, or flush. */
const isLoose = (expr: Expr): boolean =>
  changesPrecision(expr) || (expr.kind === 'op' && /^(div|quotient|sqrt)$/.test(expr.op));

/** The passes that leave a driver only what it does exactly. With `inSoftware`, that is nothing in 64 bits. */
export function exactness<Legal extends Routine>(
  inSoftware: boolean,
  options?: KernelOptions,
): Pass<Legal>[] {
  const passes = options?.strict ? [pass<Legal>('singles-in-doubles', singlesInDoubles)] : [];
  if (inSoftware) return [...passes, pass('emulate', emulate)];
  const wanted = options?.strict ? isLoose : options?.f64 && changesPrecision;
  return wanted ? [...passes, pass('emulate', (routine) => emulate(routine, wanted))] : [];
}
