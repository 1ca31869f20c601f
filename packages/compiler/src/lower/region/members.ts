// Promotes to a variable each member that the loops assign in an object from outside. The host reads it before the
// loops, assigns it once they have succeeded, and tests that nothing else has led to it.
//
//   this = stats
//   this["sum"] = add(this.sum, x)      =>      stats.sum = add(stats.sum, x)
import { replacingIn } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { assign, BLANK, read } from '../../ir/build';
import { isAny, local } from '../../ir/formulas';
import { distinct, isColumn, isPath, keyOf, member, replaced } from '../../ir/host';
import type { Const, Expr, Load, Stmt, Store, Variable } from '../../ir/nodes';
import { changedIn, mentions, partsIn, partsOf, statementsIn } from '../../ir/uses';
import { mapExpressions, rewriteStatements, valuesBySlot } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { printExpression } from '../../output/expressions';

export interface Promoted {
  /** A path that the loops do not change. */
  object: Expr;
  name: string;
  variable: Variable;
  /** Holds what `Host.hold` gives. */
  handle: Variable;
}

const nameIn = ({ array, index }: Load | Store): string | undefined =>
  array.source && !isColumn(array) && index.kind === 'const' ? index.text : undefined;

export function promoteMembers(body: Stmt[]): [Stmt[], Promoted[]] {
  const stores = statementsIn(body).filter(
    (stmt): stmt is Store => stmt.kind === 'store' && nameIn(stmt) !== undefined,
  );
  if (stores.length === 0) return [body, []];
  const [given, changed] = [valuesBySlot(body), changedIn(body)];
  const resolved = (path: Expr, seen: Variable[] = []): Expr =>
    replaced(path, (variable) => {
      const values = (given.get(variable) ?? []).filter((value) => value !== BLANK);
      if (variable.outer || seen.includes(variable) || !values.every(isPath)) return undefined;
      const [only, ...others] = distinct(values.map((one) => resolved(one, [...seen, variable])));
      return only && others.length === 0 && !mentions(only, changed) ? only : undefined;
    });

  const promoted = new Map<string, Promoted>();
  for (const store of stores) {
    const [object, name] = [resolved(store.array.source!), nameIn(store)!];
    const [, target] = replacingIn(name) ?? [];
    if (target)
      throw new Refusal(
        [
          `it stores a new object in \`${printExpression(member(object, target))}\`, which all its iterations share`,
          'Assign the members of that one by one.',
        ],
        store.at!,
      );
    if (mentions(object, changed))
      throw new Refusal(
        [
          `it assigns \`${name}\` of an object that it chooses, and that is in no array`,
          'Keep the objects in an array and pick one by its index, or make them inside the loop.',
        ],
        store.at!,
      );
    const path = member(object, name);
    getOrInsert(promoted, keyOf(path), () => ({
      object,
      name,
      variable: {
        ...local(printExpression(path)),
        outer: { counts: false, elementAt: () => undefined },
      },
      handle: local(printExpression(path)),
    }));
  }
  const find = (object: Expr, name?: string): Variable | undefined =>
    name !== undefined && isPath(object)
      ? promoted.get(keyOf(member(resolved(object), name)))?.variable
      : undefined;

  // Earlier steps have taken each path for fixed.
  for (const stmt of statementsIn(body)) {
    const owners = [stmt, ...partsIn([stmt])].flatMap((part) =>
      'array' in part
        ? (part.array.source ?? [])
        : 'op' in part && part.op === 'member'
          ? part.args[0]
          : [],
    );
    const link = owners
      .flatMap((owner) => partsOf(resolved(owner)))
      .map((part) => promoted.get(keyOf(part)))
      .find(Boolean);
    if (link)
      throw new Refusal(
        [
          `it assigns \`${link.variable.name}\`, and also uses the members or elements of what that holds`,
          'Keep that in a variable, and assign the member after the loop.',
        ],
        stmt.at!,
      );
  }

  function value(expr: Expr): Expr {
    const variable =
      expr.kind === 'load'
        ? expr.array.source && find(expr.array.source, nameIn(expr))
        : isAny(expr, 'member') && find(expr.args[0], (expr.args[1] as Const).text);
    if (variable) return read(variable, expr.at);
    if (expr.kind === 'load') return { ...expr, index: value(expr.index) };
    return 'args' in expr && expr.args.length > 0 ? { ...expr, args: expr.args.map(value) } : expr;
  }
  const rewritten = rewriteStatements(body, (own) => {
    const stmt = mapExpressions(own, value);
    return stmt.kind === 'store' && nameIn(stmt) !== undefined
      ? assign(find(stmt.array.source!, nameIn(stmt))!, stmt.value, stmt.at)
      : stmt;
  });
  return [rewritten, [...promoted.values()]];
}
