// Rejects a launch in which a thread reads a variable or an element that it has not written.
//
//   s[i] = x; use(s[j]);      =>      s[i] = x; written[i] = 1; if (!written[j]) fail; use(s[j]);
import { ELEMENTS, type ElementType } from '@superstep/runtime';
import { assign, declare, fail, load, op, read, store, variable, when } from '../ir/build';
import { add, and, eq, mul, or } from '../ir/builder';
import { literal, local } from '../ir/formulas';
import type { ArrayVariable, Const, Expr, Load, Read, Stmt, Variable } from '../ir/nodes';
import { loadsWithConditions } from '../ir/uses';
import { expressionsOf, rewriteStatements } from '../ir/walk';

const bytesOf = ({ narrow, element, literal: isPlain }: ArrayVariable): number =>
  isPlain ? 1 : ELEMENTS[narrow ?? (element as ElementType)][1];

const isInside = (array: ArrayVariable, index: Expr): Expr =>
  op('within', [index, array.length!], 'bool');

/** Gives the declarations of what notes the writes, and the body with its tests. */
export function requireWritten(
  body: Stmt[],
  variables: Variable[],
  arrays: ArrayVariable[],
): [Stmt[], Stmt[]] {
  const flags = new Map(variables.map((one) => [one, variable(`${one.name}_is_set`, 'any')]));
  const wholes = arrays.filter(({ viewOf }) => !viewOf);
  /** Views of one buffer share their marks, of which there is one for each of their smallest elements. */
  const marks = new Map(
    wholes.map((whole) => {
      const unit = Math.min(...arrays.filter((one) => (one.viewOf ?? one) === whole).map(bytesOf));
      const length = literal(((whole.length as Const).value * bytesOf(whole)) / unit);
      const array: ArrayVariable = {
        kind: 'array',
        name: 'written',
        space: 'private',
        element: 'i32',
        length,
      };
      return [whole, { unit, array }];
    }),
  );
  const marksOf = (array: ArrayVariable, index: Expr): [ArrayVariable, Expr][] => {
    const found = marks.get(array.viewOf ?? array);
    const count = found ? Math.ceil(bytesOf(array) / found.unit) : 0;
    return Array.from({ length: count }, (_, i) => [found!.array, add(mul(index, count), i)]);
  };
  function isUnset(expr: Load | Read): Expr | undefined {
    if (expr.kind === 'read')
      return flags.has(expr.variable) ? eq(read(flags.get(expr.variable)!), 0) : undefined;
    const missing = marksOf(expr.array, expr.index).map((mark) => eq(load(...mark), 0));
    return missing.length > 0
      ? and(isInside(expr.array, expr.index), or(false, ...missing))
      : undefined;
  }
  function test(expr: Load | Read, conditions: Expr[]): Stmt[] {
    const [unset, { at }] = [isUnset(expr), expr];
    return unset ? [when(and(true, ...conditions, unset), [fail(at, [], 'unset')], [], at)] : [];
  }
  const tested = rewriteStatements(body, (stmt) => {
    const tests = expressionsOf(stmt).flatMap((root) =>
      loadsWithConditions(root).flatMap((one) => test(...one)),
    );
    const flag = stmt.kind === 'assign' && flags.get(stmt.variable);
    if (flag) return [...tests, stmt, assign(flag, literal(1))];
    if (stmt.kind !== 'store' || !marks.has(stmt.array.viewOf ?? stmt.array))
      return [...tests, stmt];
    const index = local('index');
    const marking = marksOf(stmt.array, read(index)).map(([array, place]) =>
      store(array, place, literal(1)),
    );
    return [
      ...tests,
      declare(index, stmt.index, stmt.at),
      { ...stmt, index: { ...read(index), at: stmt.index.at } },
      when(isInside(stmt.array, read(index)), marking),
    ];
  });
  const allocations = [...marks.values()].map(({ array }): Stmt => ({
    kind: 'allocate',
    array,
    zeroed: true,
  }));
  return [
    [...allocations, ...[...flags.values()].map((flag) => declare(flag, literal(0)))],
    tested,
  ];
}
