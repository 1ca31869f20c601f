// The callback of a `reduce` takes a copy of the total, and returns the next. This has it update the total in place,
// which is the form in which the analysis knows a reduction.
//
//   s = total
//   if c { result = s } else { result = add(s, v) }      =>      if not(c) { total = add(total, v) }
//   total = result
import { assign, fail, isRead, read, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { isAny, raw } from '../../ir/formulas';
import { replacedIn } from '../../ir/host';
import type { Assign, Expr, For, Label, Span, Stmt, Variable } from '../../ir/nodes';
import {
  changedIn,
  mentions,
  partsIn,
  settersOf,
  statementsIn,
  storedIn,
  usesOf,
} from '../../ir/uses';
import { mapBodies, rewriteStatements } from '../../ir/walk';

/** For `total > value` and the like: the comparison that holds where it fails, unless a side is NaN. */
const OPPOSITES = { lt: 'ge', le: 'gt', gt: 'le', ge: 'lt' } as const;

const notNaN = (value: Expr, at: Span): Stmt =>
  when(raw('ne', value, value), [fail(at, [], 'throw')], [], at);

class Accumulation {
  /** It has turned a comparison around, so the first total must not be NaN. */
  compares = false;

  constructor(
    private readonly total: Variable,
    private readonly at: Span,
  ) {}

  /** An `if` with only an `else` is turned around. */
  private branch(test: Expr, then: Stmt[], otherwise: Stmt[]): Stmt[] {
    const { total, at } = this;
    if (then.length > 0 || otherwise.length === 0) return [when(test, then, otherwise, at)];
    const [only, ...more] = otherwise;
    const value = only.kind === 'assign' && only.variable === total && only.value;
    const isExtreme =
      value &&
      more.length === 0 &&
      !mentions(value, new Set([total])) &&
      isAny(test, 'lt', 'le', 'gt', 'ge') &&
      test.args.some((side) => isRead(side, total)) &&
      test.args.some((side) => sameExpression(side, value));
    if (!isExtreme) return [when(raw('not', test), otherwise, [], at)];
    this.compares = true;
    const opposite = raw(OPPOSITES[test.op as keyof typeof OPPOSITES], ...test.args);
    return [notNaN(value, at), when(opposite, otherwise, [], at)];
  }

  private update(value: Expr): Stmt[] {
    const { total, at } = this;
    if (isRead(value, total)) return [];
    if (!isAny(value, 'select') || !mentions(value, new Set([total])))
      return [assign(total, value, at)];
    return this.branch(value.args[0], this.update(value.args[1]), this.update(value.args[2]));
  }

  private beforeJumps(body: Stmt[], label: Label, value: Expr): Stmt[] {
    const inner = body.map((stmt) =>
      mapBodies(stmt, (list) => this.beforeJumps(list, label, value)),
    );
    const end = inner.findIndex((stmt) => stmt.kind === 'jump' && stmt.label === label);
    return end < 0 ? inner : [...this.ending(inner.slice(0, end), value), inner[end]];
  }

  /** The statements, and then `total = value`, which moves up to where the value is made. */
  ending(body: Stmt[], value: Expr): Stmt[] {
    const [rest, last] = [body.slice(0, -1), body.at(-1)];
    if (last?.kind === 'fail' || last?.kind === 'jump') return body;
    if (!last || value.kind !== 'read' || value.variable.outer)
      return [...body, ...this.update(value)];
    if (last.kind === 'assign' && last.variable === value.variable)
      return this.ending(rest, last.value);
    if (last.kind === 'if') {
      const [then, otherwise] = [last.then, last.otherwise].map((arm) => this.ending(arm, value));
      return [...rest, ...this.branch(last.test, then, otherwise)];
    }
    if (last.kind !== 'block') return [...body, ...this.update(value)];
    return [
      ...rest,
      { ...last, body: this.ending(this.beforeJumps(last.body, last.label, value), value) },
    ];
  }
}

const withValue = (body: Stmt[], variable: Variable, value: Expr): Stmt[] =>
  replacedIn(body, (one) => (one === variable ? value : undefined));

/** The assignments that give a variable of the callback its only value. */
function definitionsIn(body: Stmt[]): Assign[] {
  const all = statementsIn(body);
  return all
    .filter((stmt) => stmt.kind === 'assign')
    .filter(({ variable }) => !variable.outer && settersOf(all, variable).length === 1);
}

/** The total keeps its value until the last statement, so it can stand for each copy that does too. */
function withoutCopies(body: Stmt[], total: Variable): Stmt[] {
  const copy = definitionsIn(body).find(({ value }) => isRead(value, total));
  if (!copy) return body;
  const rest = rewriteStatements(body, (stmt) =>
    stmt.kind === 'assign' && stmt.variable === copy.variable ? [] : stmt,
  );
  return withoutCopies(withValue(rest, copy.variable, read(total)), total);
}

/** For a callback that assigns its parameter, as in `s += v`. The total takes its place, if nothing else reads that. */
function withoutParameter(body: Stmt[], total: Variable): Stmt[] {
  const [first, ...rest] = body;
  if (first?.kind !== 'assign' || !isRead(first.value, total) || first.variable.outer) return body;
  if (statementsIn(rest).some((stmt) => usesOf(stmt).includes(total))) return body;
  return rewriteStatements(withValue(rest, first.variable, read(total)), (stmt) =>
    stmt.kind === 'assign' && stmt.variable === first.variable
      ? { ...stmt, variable: total }
      : stmt,
  );
}

/** The position of an extreme is known by `x[i] > x[total]`, where a callback has `v > x[total]`. */
function withElementNamed({ counter }: For, body: Stmt[], total: Variable): Stmt[] {
  const isIndex = partsIn(body).some((part) => part.kind === 'load' && isRead(part.index, total));
  const element = definitionsIn(body).find(
    ({ value }) => value.kind === 'load' && !!value.array.source && isRead(value.index, counter),
  );
  const isFixed =
    element && !mentions(element.value, changedIn(body)) && storedIn(body).length === 0;
  return isIndex && isFixed
    ? withValue(
        body.filter((stmt) => stmt !== element),
        element.variable,
        element.value,
      )
    : body;
}

function inPlace(loop: For, total: Variable): Stmt[] {
  const body = withElementNamed(
    loop,
    withoutParameter(withoutCopies(loop.body, total), total),
    total,
  );
  const last = body.at(-1);
  const [setter] = settersOf(statementsIn(loop.body), total);
  if (setter !== loop.body.at(-1) || last?.kind !== 'assign') return [loop];
  const accumulation = new Accumulation(total, loop.at!);
  const changed = { ...loop, body: accumulation.ending(body.slice(0, -1), last.value) };
  return accumulation.compares ? [notNaN(read(total), loop.at!), changed] : [changed];
}

export const accumulateInPlace = (body: Stmt[], total: Variable): Stmt[] =>
  body.flatMap((stmt) =>
    stmt.kind === 'for'
      ? inPlace(stmt, total)
      : mapBodies(stmt, (inner) => accumulateInPlace(inner, total)),
  );
