// New objects reach an array only when the run has ended: see new-objects.ts. So a loop that also reads the array must
// read each element before it replaces that. The objects for a grid's rows go into one stream for the whole grid:
//
//   row = next[y];  row.[built][0] = x      =>      next.[rows].[built][0] = y;  next.[rows].[built][0] = x
import { rowsStep } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { fail, when } from '../../ir/build';
import { isAny, raw } from '../../ir/formulas';
import { BUILT, EACH, hostArray, keyOf, member, stepOf } from '../../ir/host';
import { NEW } from '../../ir/host-rows';
import { elementIndexes, pushes } from '../../ir/host-slots';
import type { Expr, Op, Stmt, Store } from '../../ir/nodes';
import { inputsOf, partsOf } from '../../ir/uses';
import { bodiesOf, isLoop } from '../../ir/walk';
import { printExpression } from '../../output/expressions';
import { isWithin } from './edges';
import { isElement, NOWHERE, type Element, type References } from './references';

/** The array that a store to a stream is for, and the steps from there. */
function streamIn(path: Expr, steps: string[] = []): [Expr, string[]] | undefined {
  if (!isAny(path, 'member')) return undefined;
  const [owner, all] = [(path as Op).args[0], [stepOf(path)!, ...steps]];
  return all[0] === BUILT ? [owner, all] : streamIn(owner, all);
}

export const isInStream = (stmt: Stmt): boolean => !!streamOf(stmt);

const streamOf = (stmt: Stmt): ReturnType<typeof streamIn> =>
  stmt.kind === 'store' && stmt.array.source ? streamIn(stmt.array.source) : undefined;

export function checkReadsComeFirst(body: Stmt[], references: References): void {
  const keyFor = (array: Expr): string => keyOf(references.withoutAliases(array));
  function check(list: Stmt[], before: string[], isInLoop: boolean): string[] {
    return list.reduce((replaced, stmt) => {
      for (const part of inputsOf(stmt).flatMap((expr) => partsOf(expr))) {
        const array = part.kind === 'load' && part.array.source;
        if (array && replaced.includes(keyFor(array)))
          throw new Refusal(
            [
              `it reads \`${printExpression(array)}\` after it has stored an object there`,
              'Keep the new object in a variable and store it last, or fill a new array.',
            ],
            part.at ?? stmt.at!,
          );
      }
      const [owner] = streamOf(stmt) ?? [];
      if (owner && references.holdsRecords(owner))
        return [...new Set([...replaced, keyFor(owner)])];
      const within = (known: string[]): string[] => [
        ...new Set([
          ...known,
          ...bodiesOf(stmt).flatMap((inner) => check(inner, known, isInLoop || isLoop(stmt))),
        ]),
      ];
      const once = within(replaced);
      // pushes.ts sees to it that the rounds of an outermost loop keep to their own elements.
      return isInLoop && isLoop(stmt) && once.length > replaced.length ? within(once) : once;
    }, before);
  }
  check(body, [], false);
}

/** Undefined unless it is a row of one array that the loops have not made. */
function rowOf(owner: Expr, references: References): Element | undefined {
  const row = references.choiceOf(owner);
  const isOne = !('test' in row) && isElement(row) && row.index !== NOWHERE;
  return isOne && !row.names.includes(EACH) && stepOf(row.array) !== NEW ? row : undefined;
}

/** Undefined unless it stores a part of a new object in a row. `indexOf` gives a row's index as a number. */
export function inRowStream(
  stmt: Store,
  references: References,
  indexOf: (row: Element) => Expr,
): Stmt[] | undefined {
  const [owner, steps] = streamOf(stmt) ?? [];
  const row =
    owner && !pushes.has(stmt.at!) && references.isLoaded(owner) && rowOf(owner, references);
  if (!row) return undefined;
  const array = hostArray([rowsStep(row.names), ...steps!].reduce(member, row.array));
  if (!elementIndexes.has(stmt.at!)) return [{ ...stmt, array }];
  const [at, index] = [{ ...stmt.at! }, indexOf(row)];
  return [
    when(raw('not', isWithin(index, row.array)), [fail(at, [], 'throw')], [], at),
    { ...stmt, array, value: index, at },
    { ...stmt, array, at },
  ];
}
