// Passes over a kernel's functions.
import { effectsOf } from '../analysis/effects';
import { problem } from '../diagnostics/reporter';
import { assign, block, declare, read, variable } from '../ir/build';
import { sameExpression } from '../ir/compare';
import { duplicate, functionsIn, sizeOfCode } from '../ir/functions';
import {
  AXIS_NAMES,
  type Definition,
  type Expr,
  type Kernel,
  type Label,
  type Routine,
  type Stmt,
  type Variable,
} from '../ir/nodes';
import { rewriteExpressions, rewriteStatements, visitStatements, type Slot } from '../ir/walk';
import { LIMITS } from '../limits';

/** For each function, how many statements call it. */
function callCounts(body: Stmt[], counts = new Map<Label, number>()): Map<Label, number> {
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'invoke') counts.set(stmt.callee, (counts.get(stmt.callee) ?? 0) + 1);
  });
  return counts;
}

export function dropUncalled<Pruned extends Routine>(routine: Pruned): Pruned {
  if (functionsIn(routine.body).length === 0) return routine;
  const counts = new Map<Label, number>();
  // Callers come after what they call.
  const kept = routine.body.toReversed().filter((stmt) => {
    if (stmt.kind === 'function' && !counts.has(stmt.label)) return false;
    return callCounts([stmt], counts);
  });
  return { ...routine, body: kept.reverse() };
}

/**
 * Puts the body of each function that is `wanted` in the place of its calls. `wanted` sees a function
 * after the calls in it have been dealt with.
 *
 *   function f(a) -> (r) { r = mul(a, a) }        let a = x
 *   y = call f(x)                            =>   let r
 *                                                 f: block { r = mul(a, a) }
 *                                                 y = r
 */
export function inlineCalls(kernel: Kernel, wanted: (callee: Definition) => boolean): Kernel {
  if (functionsIn(kernel.body).length === 0) return kernel;
  const inlined = new Map<Label, Definition>();
  let growth = 0;
  function unfold(call: Stmt): Stmt | Stmt[] {
    if (call.kind !== 'invoke' || !inlined.has(call.callee)) return call;
    const [{ label, params, results, body }] = duplicate([
      inlined.get(call.callee)!,
    ]) as Definition[];
    if ((growth += sizeOfCode(body)) > LIMITS.nodes)
      throw problem('too-complex', kernel.at, `${LIMITS.nodes} syntax nodes, with helpers inlined`);
    return [
      ...params.map((param, i) => declare(param, call.args[i], call.at)),
      ...results.map((result) => declare(result)),
      block(label, body, call.at),
      ...call.results.map((target, i) => assign(target, read(results[i]), call.at)),
    ];
  }
  const body: Stmt[] = [];
  for (const stmt of kernel.body.flatMap((given) => (given.kind === 'function' ? [given] : []))) {
    const callee = { ...stmt, body: rewriteStatements(stmt.body, unfold) };
    if (wanted(callee)) inlined.set(callee.label, callee);
    else body.push(callee);
  }
  const rest = kernel.body.filter(({ kind }) => kind !== 'function');
  return { ...kernel, body: [...body, ...rewriteStatements(rest, unfold)] };
}

/** WGSL and SPIR-V allow a function 255 parameters, and targets add some of their own. */
const MAX_VALUES = 128;

/** Inlines where a call gains nothing, or could not be made. */
export function inlineUnprofitable(kernel: Kernel, keepsSingleCalls = false): Kernel {
  const counts = callCounts(kernel.body);
  const effects = effectsOf(kernel);
  return inlineCalls(kernel, ({ label, params, results }) => {
    const { inputs, arrays } = effects.get(label)!;
    return (
      (counts.get(label) === 1 && !keepsSingleCalls) ||
      params.length + results.length + inputs.size + 2 * arrays.size > MAX_VALUES
    );
  });
}

/**
 * Lambda lifting: what a function reads of the launch becomes its parameters. Arrays stay, since each
 * target reaches those in its own way.
 *
 *   function f(a) { y[a] = scale }   =>   function f(a, scale#2) { y[a] = scale#2 }
 *   call f(i)                             call f(i, scale)
 */
export function closeFunctions(kernel: Kernel): Kernel {
  if (functionsIn(kernel.body).length === 0) return kernel;
  const outer = new Set<Slot>(kernel.params);
  const added = new Map<Label, Expr[]>();
  const passOn = (stmt: Stmt): Stmt =>
    stmt.kind === 'invoke' ? { ...stmt, args: [...stmt.args, ...added.get(stmt.callee)!] } : stmt;
  function close(stmt: Definition): Definition {
    const [leaves, params]: [Expr[], Variable[]] = [[], []];
    const body = rewriteExpressions(stmt.body, (expr) => {
      const name =
        expr.kind === 'builtin'
          ? `${expr.name}${AXIS_NAMES[expr.axis]}`
          : expr.kind === 'length'
            ? `${expr.array.name}_length`
            : expr.kind === 'read' && outer.has(expr.variable) && expr.variable.name;
      if (!name) return expr;
      const position = leaves.findIndex((leaf) => sameExpression(leaf, expr));
      if (position >= 0) return read(params[position]);
      leaves.push(expr);
      params.push(variable(name, expr.type));
      return read(params.at(-1)!);
    });
    added.set(stmt.label, leaves);
    return { ...stmt, params: [...stmt.params, ...params], body };
  }
  const body = rewriteStatements(kernel.body, (stmt) =>
    stmt.kind === 'function' ? close(stmt) : passOn(stmt),
  );
  return { ...kernel, body };
}
