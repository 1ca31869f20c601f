// A temporary is bound to its value's whole tree, since the rules for numbers look at trees such as
// `Math.floor(a / b)`. It gets a variable only if it is used after an effect that could change it.
//
//   %0 = a[i]; %1 = g(x); out[i] = %0 + %1        out[i] = a[i] + x * x
//   %0 = a[i]; %1 = bump(a); out[i] = %0 + %1     const value = a[i]; a[0]++; out[i] = value + 1
import type * as js from '../../ir/dynamic';
import { isAny } from '../../ir/formulas';
import type { Expr, Stmt } from '../../ir/nodes';
import { contains, declaredIn, someStatement } from '../../ir/walk';
import type { Held, Lowering } from '../context';
import { mayChange } from '../region/host-values';
import { isExpr, type Place, type Value } from '../values';

/** The declarations that were put in afterwards. Later ones go after them, to keep their order. */
const inserted = new WeakSet<Stmt>();

export function hold(cx: Lowering, temp: js.Temp, value: Held['value']): void {
  const { statements } = cx;
  cx.frame.temporaries.set(temp, { value, statements, after: statements.at(-1) });
}

function hasEffects(statements: Stmt[]): boolean {
  const own = declaredIn(statements);
  return someStatement(
    statements,
    (stmt) =>
      stmt.kind === 'barrier' ||
      stmt.kind === 'recurse' ||
      stmt.kind === 'invoke' ||
      stmt.kind === 'atomic' ||
      (stmt.kind === 'store' && !own.has(stmt.array)) ||
      (stmt.kind === 'assign' && !own.has(stmt.variable)),
  );
}

/** The expression as it was when the temporary was set. */
function asItWas(cx: Lowering, expr: Expr, { statements, after }: Held): Expr {
  const depth = cx.open.lastIndexOf(statements);
  // It was set in code that cannot run.
  if (depth < 0) return expr;
  let position = after ? statements.lastIndexOf(after) + 1 : 0;
  const since = statements.slice(position).concat(...cx.open.slice(depth + 1));
  const varies = (part: Expr): boolean =>
    part.kind === 'load' || isAny(part, 'member') || (part.kind === 'read' && !cx.isAtom(part));
  if (since.length === 0 || !contains(expr, varies) || !hasEffects(since)) return expr;
  if (cx.setting.region && !mayChange(since, expr)) return expr;
  const [[declaration], kept] = cx.aside(() => cx.keep(expr));
  while (inserted.has(statements[position])) position++;
  statements.splice(position, 0, declaration);
  inserted.add(declaration);
  return kept;
}

export function heldBy(cx: Lowering, temp: js.Temp): Value | Place {
  const held = cx.frame.temporaries.get(temp)!;
  const { value } = held;
  if (value.kind === 'broken') throw value.problem;
  if (value.kind !== 'place')
    return isExpr(value) ? (held.value = asItWas(cx, value, held)) : value;
  return 'index' in value
    ? (held.value = { ...value, index: asItWas(cx, value.index, held) })
    : value;
}
