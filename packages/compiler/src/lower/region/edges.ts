// Lets a loop test an element that may lie outside its array. Without this, a guard would ask for the whole range, which
// no array has at its edges.
//
//   left = a[sub(i, 1)]                          has = within(sub(i, 1), a.length)
//   if truthy(left) { b[i] = left }      =>      if has { left = a[sub(i, 1)] }
//                                                if and(has, truthy(left)) { b[i] = left }
//
// Any other use of such a variable faults while it has no element.
import { assign, BLANK, fail, read, when } from '../../ir/build';
import { isAny, literal, local, numberIn, raw } from '../../ir/formulas';
import { member } from '../../ir/host';
import type { Expr, Load, Stmt, Variable } from '../../ir/nodes';
import { loadsWithConditions, partsIn } from '../../ir/uses';
import { expressionsOf, mapExpressions, rewriteStatements, valuesBySlot } from '../../ir/walk';

/** The operand of `isNothing` that asks for null alone. */
const NULL = 2;

const and = (a: Expr, b: Expr): Expr => raw('and', a, b);

const isInside = ({ array, index }: Load): Expr =>
  [
    raw('ge', index, literal(0)),
    raw('lt', index, member(array.source!, 'length')),
    raw('isInteger', index),
  ].reduce(and);

/** The value that it tests, if it is a test. */
const testedBy = (expr: Expr): Expr | undefined =>
  isAny(expr, 'truthy', 'not', 'isNothing') ? expr.args[0] : undefined;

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
  const mayMiss = (expr: Expr, test: Expr): expr is Load & { mayMiss: true } =>
    expr.kind === 'load' &&
    !!expr.array.source &&
    expr.guarded &&
    (expr.index.kind !== 'const' || numberIn(expr.index) !== undefined) &&
    (isAny(test, 'isNothing') || isNeighbour(expr.index));

  const flags = new Map<Variable, Variable>();
  const parts = partsIn(body);
  for (const test of parts) {
    const copies: Variable[] = [];
    let value = testedBy(test);
    for (; value?.kind === 'read' && !copies.includes(value.variable); value = onlyValueOf(value))
      copies.push(value.variable);
    if (value && mayMiss(value, test))
      for (const one of copies) flags.set(one, flags.get(one) ?? local(`has_${one.name}`));
  }
  const flagOf = (expr: Expr): Expr | undefined =>
    expr.kind === 'read' && flags.has(expr.variable) ? read(flags.get(expr.variable)!) : undefined;
  const presenceFor = (test: Expr): Expr | undefined => {
    const value = testedBy(test);
    return value && (mayMiss(value, test) ? isInside(value) : flagOf(value));
  };
  if (!parts.some(presenceFor)) return body;

  const tested = new Set<Expr>();
  function rewritten(expr: Expr): Expr {
    if (expr.kind === 'load') return { ...expr, index: rewritten(expr.index) };
    if (!('args' in expr) || expr.args.length === 0) return expr;
    const [isThere, own] = [presenceFor(expr), { ...expr, args: expr.args.map(rewritten) }];
    if (!isThere) return own;
    tested.add((own.args[0] = { ...own.args[0] }));
    const ifMissing =
      isAny(own, 'not') || (isAny(own, 'isNothing') && numberIn(own.args[1]) !== NULL);
    return ifMissing ? raw('or', raw('not', isThere), own) : and(isThere, own);
  }
  return rewriteStatements(body, (original) => {
    const stmt = mapExpressions(original, rewritten);
    const { at } = stmt;
    const flag = stmt.kind === 'assign' && flags.get(stmt.variable);
    const copied = flag && flagOf(stmt.value);
    const checks = (copied ? [] : expressionsOf(stmt))
      .flatMap((root) => loadsWithConditions(root))
      .flatMap(([use, conditions]) => {
        const isThere = !tested.has(use) && flagOf(use);
        const isMissed = isThere && [...conditions, raw('not', isThere)].reduce(and);
        return isMissed ? when(isMissed, [fail(at!, [], 'throw')], [], at) : [];
      });
    if (!flag) return [...checks, stmt];
    return [
      ...checks,
      assign(flag, copied || isInside(stmt.value as Load), at),
      assign(stmt.variable, BLANK, at),
      when(read(flag), [stmt], [], at),
    ];
  });
}
