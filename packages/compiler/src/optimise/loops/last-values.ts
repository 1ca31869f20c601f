// A promoted member that each iteration sets before it reads it is scratch space, and so private. Its object must still
// end as the loop would leave it, so the last value goes to a slot, from which the host assigns the member.
//
//   for serial (i = 0; i < n; i += 1) {          slots = slotsFor(t.x, 1)
//     t.x = a[i]                          =>     for serial (i = 0; i < n; i += 1) {
//     b[i] = mul(t.x, t.x)                         t.x = a[i];  b[i] = mul(t.x, t.x)
//   }                                              if eq(i, sub(n, 1)) { slots[0] = t.x }
//                                                }
//
// If only some iterations set it, each has a slot, and the host takes the last that is filled.
import { readFirstIn } from '../../analysis/liveness';
import { assign, BLANK, read, when } from '../../ir/build';
import {
  arithmetic,
  counterAfter,
  literal,
  local,
  numberIn,
  raw,
  tripCount,
} from '../../ir/formulas';
import { newSlots } from '../../ir/host-slots';
import type { ArrayVariable, Expr, For, Stmt, Variable } from '../../ir/nodes';
import { changedIn, isOpaque, mentions, statementsIn, usesOf } from '../../ir/uses';
import { escapes, isLoop, mapBodies, rewriteStatements, valuesBySlot } from '../../ir/walk';
import { Families } from '../../lower/outline/families';
import type { Promoted } from '../../lower/region/members';
import { byOnes } from './simplify';

/** A loop in whose iterations a variable is private. */
interface Scope {
  loop: For;
  /** The loops directly inside it that hold all the uses. With none, its own body gives the value. */
  inner: Scope[];
  /** Its last iteration sets the variable if any does. */
  isUniform: boolean;
}

const uses = (stmt: Stmt, variable: Variable): boolean =>
  changedIn([stmt]).has(variable) ||
  statementsIn([stmt]).some((one) => usesOf(one).includes(variable));

function scopeOf(stmt: Stmt, variable: Variable, root: Stmt): Scope | undefined {
  if (stmt.kind !== 'for' || escapes(stmt.body).size > 0) return undefined;
  const { body } = stmt;
  const isFixed = (bound: Expr): boolean => !isOpaque(bound) && !mentions(bound, changedIn([root]));
  if (![stmt.from, tripCount(stmt)].every(isFixed) || readFirstIn(body).has(variable))
    return undefined;
  // As the position of a maximum does, which schedule/loops/positions.ts finds.
  const changed = changedIn(body);
  const carried = new Set([...readFirstIn(body)].filter((slot) => changed.has(slot)));
  const followsTotal = (one: Stmt): boolean =>
    one.kind === 'if' && mentions(one.test, carried) && changedIn([one]).has(variable);
  if (statementsIn(body).some(followsTotal)) return undefined;
  const inner = body
    .filter((one) => uses(one, variable))
    .map((one) => scopeOf(one, variable, root));
  if (inner.every((one) => !!one)) {
    const isUniform = inner.every((one) => one.isUniform);
    // Slots for the rounds of a loop that stays inside a thread would be too many.
    const mayBeParallel = ({ loop }: Scope): boolean =>
      !!loop.marker || body.length === 1 || body.every((one) => one.kind !== 'store');
    if (isUniform || inner.every(mayBeParallel)) return { loop: stmt, inner, isUniform };
  }
  const isUniform = !readFirstIn([...body, assign(local('last'), read(variable))]).has(variable);
  return { loop: stmt, inner: [], isUniform };
}

const sum = (counts: Expr[]): Expr => counts.reduce((a, b) => arithmetic('add', a, b), literal(0));

const perRound = ({ inner }: Scope): Expr =>
  inner.length > 0 ? sum(inner.map(sizeOf)) : literal(1);

const sizeOf = (scope: Scope): Expr =>
  scope.isUniform ? perRound(scope) : arithmetic('mul', perRound(scope), tripCount(scope.loop));

interface Saving {
  variable: Variable;
  value: Expr;
  slots: ArrayVariable;
}

/** `tests` hold in the rounds of the loops around it that save. */
function saved(scope: Scope, saving: Saving, start: Expr, tests: Expr[]): For {
  const { loop: given, inner, isUniform } = scope;
  const { variable, value, slots } = saving;
  const isPlain = isUniform || (numberIn(given.from) === 0 && numberIn(given.step) === 1);
  const loop = isPlain ? given : byOnes(given);
  const { at, counter } = loop;
  const last = counterAfter(loop, arithmetic('sub', tripCount(loop), literal(1)));
  const own = isUniform ? [...tests, raw('eq', read(counter), last)] : tests;
  const index = isUniform
    ? start
    : arithmetic('add', start, arithmetic('mul', read(counter), perRound(scope)));
  const saveIf = (all: Expr[]): Stmt =>
    when(
      all.reduce((a, b) => raw('and', a, b)),
      [{ kind: 'store', array: slots, index, value, guarded: true, at }],
      [],
      at,
    );
  const withBody = (body: Stmt[]): For => ({
    ...loop,
    expanded: [...(loop.expanded ?? []), slots],
    body,
  });
  if (inner.length > 0)
    return withBody(
      loop.body.map((stmt) => {
        const position = inner.findIndex((one) => one.loop === stmt);
        const first = sum([index, ...inner.slice(0, position).map(sizeOf)]);
        return position < 0 ? stmt : saved(inner[position], saving, first, own);
      }),
    );
  if (isUniform) return withBody([...loop.body, saveIf(own)]);
  const isSet = local('isSet');
  return withBody([
    assign(isSet, literal(0), at),
    assign(variable, BLANK, at),
    ...rewriteStatements(loop.body, (stmt) =>
      stmt.kind === 'assign' && stmt.variable === variable
        ? [stmt, assign(isSet, literal(1), at)]
        : stmt,
    ),
    saveIf([...own, raw('ne', read(isSet), literal(0))]),
  ]);
}

/** Undefined unless the member is scratch space. Also gives whether the slots hold codes. */
export function withLastValue(
  body: Stmt[],
  { variable, handle }: Promoted,
): [Stmt[], isCoded: boolean] | undefined {
  const [changed, given] = [changedIn(body), valuesBySlot(body)];
  const isInvariant = (expr: Expr): boolean => !isOpaque(expr) && !mentions(expr, changed);
  const values = given.get(variable) ?? [];
  // The host can work out such a value, which may be of any type.
  if (values.every((one) => isInvariant(one) && one.kind !== 'const')) return undefined;
  const families = new Families({
    isInvariant,
    valuesOf: (slot) => (slot.kind === 'array' && slot.values) || (given.get(slot) ?? []),
  });
  const [first, ...others] = families.alternativesOf(read(variable)) ?? [];
  if (!first && families.mayBeBoolean(read(variable))) return undefined;
  const value = others.reduce(
    (rest, one) => raw('select', raw('eq', read(variable), one), raw('codeOf', one), rest),
    first ? raw('codeOf', first) : read(variable),
  );
  let isScratch = true;
  const list = (statements: Stmt[]): Stmt[] =>
    statements.flatMap((stmt) => {
      if (!uses(stmt, variable)) return stmt;
      const scope = scopeOf(stmt, variable, stmt);
      if (!scope) {
        isScratch &&=
          !isLoop(stmt) &&
          !uses(
            mapBodies(stmt, () => []),
            variable,
          );
        return mapBodies(stmt, list);
      }
      const [made, slots] = newSlots(variable.name, 'member');
      return [
        assign(made, raw('slotsFor', read(handle), sizeOf(scope)), stmt.at),
        saved(scope, { variable, value, slots }, literal(0), []),
      ];
    });
  const result = list(body);
  return isScratch ? [result, !!first] : undefined;
}
