// WGSL has no goto, no labels and no lazy `?:`. These two passes do without them.
import {
  assign,
  block,
  bool,
  declare,
  isOp,
  jump,
  not,
  read,
  variable,
  when,
} from '../../ir/build';
import { asRoutine } from '../../ir/functions';
import type { Expr, Label, Loop, Routine, Stmt, Switch, Variable } from '../../ir/nodes';
import {
  contains,
  hasBarrier,
  jumpsTo,
  mapBodies,
  mapExpressions,
  mapOperands,
  rewriteStatements,
} from '../../ir/walk';
import { loopShape } from '../loop-shape';

const isLazy = (expr: Expr): boolean =>
  isOp(expr, 'select') &&
  expr.args.slice(1).some((arm) => contains(arm, ({ kind }) => kind === 'load' || kind === 'call'));

/** Turns each `select` that is `lazy` into an `if`: by default, those whose unused arm could fault or cost much. */
export function branchOnSelects<Branched extends Routine>(
  routine: Branched,
  lazy = isLazy,
): Branched {
  const isChained = (value: Expr): boolean => isOp(value, 'select') && lazy(value);

  function hoist(expr: Expr, out: Stmt[], outer?: Variable): Expr {
    const shortCircuits = (isOp(expr, 'and') || isOp(expr, 'or')) && contains(expr.args[1], lazy);
    if (expr.kind !== 'op' || !(lazy(expr) || shortCircuits)) {
      return mapOperands(expr, (operand) => hoist(operand, out));
    }
    const result = outer ?? variable('choice', expr.type);
    const arm = (value: Expr): Stmt[] => {
      const body: Stmt[] = [];
      // An arm that is another choice gives its value straight to the result, so a chain stays one.
      if (isChained(value)) hoist(value, body, result);
      else body.push(assign(result, hoist(value, body)));
      return body;
    };
    const first = hoist(expr.args[0], out);
    if (shortCircuits) {
      const goesOn = expr.op === 'and' ? read(result) : not(read(result));
      out.push(declare(result, first), when(goesOn, arm(expr.args[1])));
    } else {
      out.push(
        ...(outer ? [] : [declare(result)]),
        when(first, arm(expr.args[1]), arm(expr.args[2])),
      );
    }
    return read(result);
  }

  const body = rewriteStatements(routine.body, (stmt) => {
    const out: Stmt[] = [];
    const rest = mapExpressions(stmt, (expr) => hoist(expr, out));
    return [...out, rest];
  });
  return { ...routine, body };
}

/** WGSL takes threads that `continue` as lost to the loop's later barriers. */
export const mayContinue = (loop: Loop): boolean => !loop.rejoins && !hasBarrier(loop.body);

/** It then distrusts all that the loop assigns too, on which a barrier elsewhere may depend. */
export function rejoinRounds<Joined extends Routine>(routine: Joined): Joined {
  if (!hasBarrier(routine.body)) return routine;
  const body = rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'loop' ? { ...stmt, rejoins: true } : stmt,
  );
  return { ...routine, body };
}

/** A loop or block that `break` leaves. */
interface Breakable {
  label: Label;
  next?: Label;
  /** The labels further out that jumps from in here are on their way to. */
  passing: Set<Label>;
}

/** Leaves only jumps that `break`, `continue` and `return` can make. The others set a flag. */
export function flagFarJumps<Flagged extends Routine>(routine: Flagged): Flagged {
  const flags = new Map<Label, Variable>();
  // A `return` inside a construct keeps WGSL from seeing that threads meet again after it.
  const returnsFreely = !hasBarrier(routine.body);

  function leave(label: Label, inside: Breakable | undefined, flagged: boolean): Stmt[] {
    const direct = !inside || label === inside.label || label === inside.next;
    if (direct || (label === routine.exit && returnsFreely)) return [jump(label)];
    if (!flags.has(label)) flags.set(label, variable(`leaving_${label.name}`, 'bool'));
    inside.passing.add(label);
    return [...(flagged ? [] : [assign(flags.get(label)!, bool(true))]), jump(inside.label)];
  }

  function flagFor(label: Label): Stmt[] {
    const flag = flags.get(label);
    flags.delete(label);
    return flag ? [declare(flag, bool(false))] : [];
  }

  const onward = ({ passing }: Breakable, inside?: Breakable): Stmt[] =>
    [...passing].map((label) => when(read(flags.get(label)!), leave(label, inside, true)));

  /** A `break` in a case would leave only the `switch`, so a jump first goes to the end of its case. */
  function inSwitch(stmt: Switch, inside?: Breakable): Stmt[] {
    const construct: Breakable = { label: { name: 'case' }, passing: new Set() };
    const cases = mapBodies(stmt, (arm) => {
      const inner = run(arm, construct);
      return jumpsTo(inner, construct.label) ? [block(construct.label, inner)] : inner;
    });
    return [cases, ...onward(construct, inside)];
  }

  function run(body: Stmt[], inside?: Breakable): Stmt[] {
    return body.flatMap((stmt): Stmt[] => {
      if (stmt.kind === 'jump') return leave(stmt.label, inside, false);
      if (stmt.kind === 'function') return [{ ...stmt, body: flagFarJumps(asRoutine(stmt)).body }];
      if (stmt.kind === 'switch') return inSwitch(stmt, inside);
      if (stmt.kind !== 'loop' && stmt.kind !== 'block')
        return [mapBodies(stmt, (arm) => run(arm, inside))];
      if (stmt.label === inside?.next) {
        const inner = run(stmt.body, inside);
        return [{ ...stmt, body: [...flagFor(stmt.label), ...inner] }];
      }
      const next = stmt.kind === 'loop' ? loopShape(stmt, mayContinue(stmt)).next : undefined;
      const construct: Breakable = { label: stmt.label, next, passing: new Set() };
      const inner = run(stmt.body, construct);
      const rest = onward(construct, inside);
      return [...flagFor(stmt.label), { ...stmt, body: inner }, ...rest];
    });
  }

  const body = run(routine.body);
  return { ...routine, body: [...flagFor(routine.exit), ...body] };
}
