// Picks how each of JavaScript's numbers is held. Before this pass all are doubles, with the ranges of the
// whole ones known. After it each is an integer where that gives the same, and a single where the data is.
//
//   let mean: f64 = divFloor(add(f64(a[i]), f64(b[i])), 2d)   =>   let mean: i32 = divTrunc(add(a[i], b[i]), 2)
import { applyRanges, type Ranged } from '../analysis/ranges/index';
import { Survey } from '../analysis/ranges/survey';
import { assign, variable } from '../ir/build';
import { functionsByLabel } from '../ir/functions';
import {
  prefersSingles,
  type Assign,
  type Expr,
  type Kernel,
  type KernelOptions,
  type Routine,
  type Stmt,
} from '../ir/nodes';
import { mapBodies, mapExpressions, visitStatements } from '../ir/walk';
import type { LaunchValues } from './launch';
import { fitted, withBoundTested } from './overflow';
import { Values } from './values';

export function represent<Represented extends Routine>(
  ranged: Ranged<Represented>,
  options: KernelOptions,
  launch?: LaunchValues,
): Represented {
  const { routine } = ranged;
  const functions = functionsByLabel(routine.body);
  let before: Stmt[] = [];
  const values: Values = new Values(
    ranged,
    { ...options, f32: prefersSingles(options) },
    (fit) => fitted(values, fit, before),
    launch,
  );
  const { slots, indexes } = values;
  const typed = (expr: Expr): Expr => values.typed(expr);

  function statement(stmt: Stmt): Stmt | Stmt[] {
    switch (stmt.kind) {
      case 'declare':
      case 'assign': {
        const { variable: target } = stmt;
        const own = mapExpressions(stmt, (value) => values.given(target, value));
        const companions = stmt.value ? indexes.companionsOf(target, stmt.value) : [];
        return [{ ...own, variable: values.replaced(target) } as Stmt, ...companions];
      }
      case 'allocate':
        return { ...stmt, array: values.replaced(stmt.array) };
      case 'store': {
        const { array, index, value } = stmt;
        return {
          ...stmt,
          array: values.replaced(array),
          index: typed(index),
          value: values.given(array, value),
        };
      }
      case 'function': {
        const [params, results] = [stmt.params, stmt.results].map((own) =>
          own.map((one) => values.replaced(one)),
        );
        return { ...stmt, params, results, body: rewrite(stmt.body) };
      }
      case 'invoke': {
        const { params } = functions.get(stmt.callee)!;
        const args = stmt.args.map((arg, i) => values.given(params[i], arg));
        return { ...stmt, args, results: stmt.results.map((result) => values.replaced(result)) };
      }
      case 'warp': {
        const { args, result } = stmt;
        if (stmt.op !== 'shuffle' || !result) return mapExpressions(stmt, typed);
        return {
          ...stmt,
          args: [values.given(result, args[0]), typed(args[1])],
          result: values.replaced(result),
        };
      }
      case 'loop':
        return (
          withBoundTested(values, stmt, rewrite) ?? {
            ...stmt,
            counter: stmt.counter && values.replaced(stmt.counter),
            body: rewrite(stmt.body),
          }
        );
      default:
        return mapBodies(mapExpressions(stmt, typed), rewrite);
    }
  }

  function rewrite(body: Stmt[]): Stmt[] {
    const outer = before;
    const rewritten: Stmt[] = (before = []);
    for (const stmt of body) for (const one of [statement(stmt)].flat()) rewritten.push(one);
    before = outer;
    return rewritten;
  }

  // To rewrite a read is to learn what it wants. That may change how its slot is held, and so what the
  // slot wants of its own values.
  for (;;) {
    const body = rewrite(routine.body);
    if (slots.pending.size === 0)
      return { ...routine, body, params: launch?.params ?? routine.params };
    for (const slot of slots.pending) {
      slots.pending.delete(slot);
      for (const value of slots.values.get(slot)!) {
        values.given(slot, value);
        if (slot.kind === 'variable') indexes.companionsOf(slot, value);
      }
    }
  }
}

/** For a routine that Superstep wrote itself, of which no launch knows. */
export function representAlone<Represented extends Routine>(
  routine: Represented,
  options: KernelOptions,
): Represented {
  const survey = new Survey(routine, { wraps: true, assumed: [], gainsIfSmall: () => false });
  return represent(applyRanges(survey, false), { ...options, wraps: true });
}

/** No pass visits the length of a shared array, so it becomes an `i32` at once. */
export function representLengths({ body, params, options, exit }: Kernel): void {
  visitStatements(body, (stmt) => {
    if (stmt.kind !== 'allocate' || stmt.array.length!.kind === 'const') return;
    const result = variable('length', 'i32');
    const own = [assign(result, stmt.array.length!)];
    const routine = { name: 'length', params, results: [result], exit, body: own };
    stmt.array.length = (representAlone(routine, options).body[0] as Assign).value;
  });
}
