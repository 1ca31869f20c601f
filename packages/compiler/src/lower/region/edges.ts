// Lets a loop test an element that may lie outside its array. Without this, a guard would ask for the whole range, which
// no array has at its edges.
//
//   left = a[sub(i, 1)]                          has = within(sub(i, 1), a.length)
//   if truthy(left) { b[i] = left }      =>      if has { left = a[sub(i, 1)] }
//                                                if and(has, truthy(left)) { b[i] = left }
//
// Any other use of such a variable faults while it has no element.
import { assign, BLANK, fail, read, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { isAny, literal, local, numberIn, raw } from '../../ir/formulas';
import { member } from '../../ir/host';
import type { Expr, Load, Op, Stmt, Store, Variable } from '../../ir/nodes';
import { loadsWithConditions, partsIn } from '../../ir/uses';
import { expressionsOf, mapExpressions, rewriteStatements, valuesBySlot } from '../../ir/walk';
import { optionalReads } from './host-values';

/** The operand of `isNothing` that asks for null alone. */
const NULL = 2;
const UNDEFINED = raw('nothing', literal(1));

const and = (a: Expr, b: Expr): Op => raw('and', a, b);

export const isWithin = (index: Expr, array: Expr): Expr =>
  [
    raw('ge', index, literal(0)),
    raw('lt', index, member(array, 'length')),
    raw('isInteger', index),
  ].reduce(and);

export const isInside = ({ array, index }: Load): Expr => isWithin(index, array.source!);

/** The value that it tests, if it is a test. */
const testedBy = (expr: Expr): Expr | undefined =>
  isAny(expr, 'truthy', 'not', 'isNothing') ? expr.args[0] : undefined;

export const isElement = (expr: Expr): expr is Load & { isElement: true } =>
  expr.kind === 'load' &&
  !!expr.array.source &&
  expr.guarded &&
  (expr.index.kind !== 'const' || numberIn(expr.index) !== undefined);

/** The `a` of `a?.b` and of `a?.[i]`. */
function optionalOwnerOf(expr: Expr): Expr | undefined {
  if (!optionalReads.has(expr.at!)) return undefined;
  return expr.kind === 'load'
    ? expr.array.source
    : isAny(expr, 'member')
      ? expr.args[0]
      : undefined;
}

const rootOf = (path: Expr): Expr => (isAny(path, 'member') ? rootOf(path.args[0]) : path);

const implies = (test: Expr, flag: Expr): boolean =>
  isAny(test, 'and') ? test.args.some((one) => implies(one, flag)) : sameExpression(test, flag);

export function allowEdges(body: Stmt[]): Stmt[] {
  const given = valuesBySlot(body);
  const onlyValueOf = (expr: Expr): Expr | undefined => {
    const values = expr.kind === 'read' && !expr.variable.outer && given.get(expr.variable);
    return values && values.length === 1 && values[0] !== expr ? values[0] : undefined;
  };
  /** `mask[y * width + x]` is better left to the guard, which spares each thread its test. */
  const isNeighbour = (index: Expr, depth = 0): boolean => {
    const definition = depth < 8 && onlyValueOf(index);
    if (definition) return isNeighbour(definition, depth + 1);
    if (!isAny(index, 'add', 'sub', 'mul')) return false;
    const isShift =
      index.op === 'sub' ||
      (index.op === 'add' && !index.args.some((term) => isAny(onlyValueOf(term) ?? term, 'mul')));
    return isShift || index.args.some((term) => isNeighbour(term, depth + 1));
  };
  const flags = new Map<Variable, Variable>();
  /** Whether a value may be missing. With `isSure`, the source expects that, whatever the index. */
  function mayMiss(expr: Expr, isSure: boolean, seen: Variable[] = []): boolean {
    if (expr.kind === 'read') {
      const { variable } = expr;
      const value = !seen.includes(variable) && onlyValueOf(expr);
      if (value && !flags.has(variable) && mayMiss(value, isSure, [...seen, variable]))
        flags.set(variable, local(`has_${variable.name}`));
      return flags.has(variable);
    }
    const owner = optionalOwnerOf(expr);
    const isChained = !!owner && mayMiss(owner, true, seen);
    return isChained || (isElement(expr) && (isSure || isNeighbour(expr.index)));
  }
  const flagOf = (expr: Expr): Expr | undefined =>
    expr.kind === 'read' && flags.has(expr.variable) ? read(flags.get(expr.variable)!) : undefined;
  const isDoubted = (test: Expr): boolean =>
    !!testedBy(test) && mayMiss(testedBy(test)!, isAny(test, 'isNothing'));
  const tests = new Set(partsIn(body).filter(isDoubted));
  if (tests.size === 0) return body;

  function presenceOf(expr: Expr): Expr | undefined {
    const owner = optionalOwnerOf(expr);
    const all = [flagOf(expr), owner && presenceOf(owner), isElement(expr) && isInside(expr)];
    return all.some(Boolean) ? all.filter((one) => !!one).reduce(and) : undefined;
  }

  /** A fault for each use of a variable that has no value, unless a test of that guards it. */
  function checksFor(stmt: Stmt): Stmt[] {
    const uses = expressionsOf(stmt).flatMap((root) => loadsWithConditions(root));
    return [...uses, ...(stmt.kind === 'store' ? [[stmt, []] as [Store, Expr[]]] : [])].flatMap(
      ([use, conditions]) => {
        const value = use.kind === 'read' ? use : use.array.source && rootOf(use.array.source);
        const isThere = value && flagOf(value);
        if (!isThere || conditions.some((one) => implies(one, isThere))) return [];
        const isMissed = [...conditions, raw('not', isThere)].reduce(and);
        return when(isMissed, [fail(stmt.at!, [], 'throw')], [], stmt.at);
      },
    );
  }

  function rewritten(expr: Expr): Expr {
    if (expr.kind === 'load') return { ...expr, index: rewritten(expr.index) };
    if (!('args' in expr) || expr.args.length === 0) return expr;
    const own = { ...expr, args: expr.args.map(rewritten) };
    const isThere = tests.has(expr) && presenceOf(own.args[0]);
    if (!isThere) return own;
    const ifMissing =
      isAny(own, 'not') || (isAny(own, 'isNothing') && numberIn(own.args[1]) !== NULL);
    return ifMissing ? raw('or', raw('not', isThere), own) : and(isThere, own);
  }
  return rewriteStatements(body, (original) => {
    const stmt = mapExpressions(original, rewritten);
    const flag = stmt.kind === 'assign' && flags.get(stmt.variable);
    if (!flag) return [...checksFor(stmt), stmt];
    const { at } = stmt;
    const testing = assign(flag, presenceOf(stmt.value)!, at);
    const taking = when(read(flag), [...checksFor(stmt), stmt], [], at);
    return [...checksFor(testing), testing, assign(stmt.variable, BLANK, at), taking];
  });
}

/** A variable that chooses between records has room for undefined, so it needs no flag, however often it is assigned. */
export function allowMissingRecords(
  body: Stmt[],
  holdsRecord: (variable: Variable) => boolean,
): Stmt[] {
  const given = valuesBySlot(body);
  const tested = new Set(
    partsIn(body).flatMap((part) => {
      const value = testedBy(part);
      const asksForNull = isAny(part, 'isNothing') && numberIn(part.args[1]) === NULL;
      return value?.kind === 'read' && !asksForNull ? [value.variable] : [];
    }),
  );
  const orUndefined = (expr: Expr): Expr => {
    if (isElement(expr)) return raw('select', isInside(expr), expr, UNDEFINED);
    return isAny(expr, 'select')
      ? raw('select', expr.args[0], ...expr.args.slice(1).map(orUndefined))
      : expr;
  };
  const mayMiss = (variable: Variable): boolean =>
    tested.has(variable) &&
    holdsRecord(variable) &&
    given.get(variable)!.filter((value) => value !== BLANK).length > 1;
  return rewriteStatements(body, (stmt) =>
    stmt.kind === 'assign' && mayMiss(stmt.variable)
      ? { ...stmt, value: orUndefined(stmt.value) }
      : stmt,
  );
}
