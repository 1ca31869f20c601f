// Computes each single in doubles too, and shows the probe both at every store. The singles still decide
// each branch and index, and what is read back from a buffer or a shared array starts afresh.
//
//   let d = sub(a[i], mean)          let d_full = sub(f64(a[i]), mean_full);  let d = sub(a[i], mean)
//   out[i] = d                 =>    digits(f64(d), d_full);  out[i] = d
import { usageOf } from '../../analysis/usage';
import { assign, constant, convert, declare, isOp, op, read, variable } from '../../ir/build';
import { functionsByLabel } from '../../ir/functions';
import { isEffect, type Expr, type Kernel, type Stmt, type Variable } from '../../ir/nodes';
import { isRounding, type OpName } from '../../ir/ops';
import { declaredIn, mapOperands, rewriteStatements, type Slot } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { tidy } from '../../optimise/tidy';
import type { Sites } from '../legalise/guards';
import { tell } from './probes';

/** JavaScript rounds these as a device does. */
const ROUNDED = new Set<OpName>(['fround', 'f16round', 'halfValue', 'bitsFloat']);

/** The single that is stored, or that a store cuts to an integer. One that is rounded first may be off by one. */
function singleIn(stored: Expr): Expr | undefined {
  if (stored.type === 'f32') return stored;
  if (!isOp(stored, 'convert') || stored.args[0].type === 'f64') return undefined;
  const value = singleIn(stored.args[0]);
  return value?.kind === 'op' && isRounding(value.op) ? value.args[0] : value;
}

export function watchDigits(kernel: Kernel, sites: Sites): Kernel {
  if (kernel.options.wraps || !usageOf(kernel).types.has('f32')) return kernel;
  const functions = functionsByLabel(kernel.body);
  const own = new Set<Slot>([
    ...declaredIn(kernel.body),
    ...[...functions.values()].flatMap(({ params, results }) => [...params, ...results]),
  ]);
  const twins = new Map<Slot, Slot>();
  /** None unless it holds singles, for one thread. */
  function twinsOf<Of extends Slot>(slot: Of): Of[] {
    const isSingle =
      slot.kind === 'array'
        ? slot.element === 'f32' && slot.space === 'private'
        : slot.type === 'f32';
    if (!isSingle || !own.has(slot)) return [];
    const name = `${slot.name}_full`;
    const make = (): Slot =>
      slot.kind === 'array' ? { ...slot, name, element: 'f64' } : variable(name, 'f64');
    return [getOrInsert(twins, slot, make) as Of];
  }

  function full(expr: Expr): Expr {
    if (expr.type !== 'f32') return expr;
    if (expr.kind === 'const') return constant(expr.value, 'f64');
    const [twin] =
      expr.kind === 'read'
        ? twinsOf(expr.variable)
        : expr.kind === 'load'
          ? twinsOf(expr.array)
          : [];
    if (twin?.kind === 'variable') return read(twin);
    if (twin && expr.kind === 'load') return { ...expr, type: 'f64', array: twin };
    if (expr.kind !== 'op' || ROUNDED.has(expr.op)) return convert(expr, 'f64');
    return op(expr.op, expr.args.map(full), 'f64');
  }

  const withTwins = (slots: Variable[]): Variable[] =>
    slots.flatMap((slot) => [slot, ...twinsOf(slot)]);

  function statement(stmt: Stmt): Stmt[] {
    switch (stmt.kind) {
      case 'declare':
      case 'assign': {
        const [twin] = twinsOf(stmt.variable);
        if (!twin || !stmt.value) return twin ? [declare(twin), stmt] : [stmt];
        if (stmt.kind === 'declare') return [declare(twin, full(stmt.value), stmt.at), stmt];
        // The double goes first, since a test or an index in it may read the single that is about to change.
        return [assign(twin, full(stmt.value), stmt.at), stmt];
      }
      case 'allocate':
        return [stmt, ...twinsOf(stmt.array).map((array) => ({ ...stmt, array }))];
      case 'store': {
        const [twin] = twinsOf(stmt.array);
        if (twin) return [{ ...stmt, array: twin, value: full(stmt.value) }, stmt];
        const single = singleIn(stmt.value);
        if (!single || single.kind === 'load') return [stmt];
        const value = variable('stored', 'f32');
        const seen = [
          convert(read(value), 'f64'),
          full(single),
          sites.numberOf(stmt.at ?? kernel.at),
        ];
        const named = (expr: Expr): Expr =>
          expr === single ? read(value) : mapOperands(expr, named);
        return [
          declare(value, single, stmt.at),
          tell('digits', seen, stmt.at),
          { ...stmt, value: named(stmt.value) },
        ];
      }
      case 'function':
        return [{ ...stmt, params: withTwins(stmt.params), results: withTwins(stmt.results) }];
      case 'invoke': {
        const args = stmt.args.flatMap((arg) => (arg.type === 'f32' ? [arg, full(arg)] : [arg]));
        return [{ ...stmt, args, results: withTwins(stmt.results) }];
      }
      default: {
        const result = isEffect(stmt) && stmt.result;
        const [twin] = result ? twinsOf(result) : [];
        return result && twin ? [stmt, assign(twin, convert(read(result), 'f64'))] : [stmt];
      }
    }
  }

  return tidy({ ...kernel, body: rewriteStatements(kernel.body, statement) });
}
