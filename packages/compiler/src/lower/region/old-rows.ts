// A variable that holds a row becomes its index, so it would lead to the new row once the loop has put one there.
//
//   old = m[i];  m[i] = [];  m[i][0] = old[0]
import { Refusal } from '../../diagnostics/refusal';
import { keyOf } from '../../ir/host';
import { makingIn } from '../../ir/host-rows';
import type { Op, Stmt } from '../../ir/nodes';
import { changedIn, inputsOf, slotsOf, statementsIn } from '../../ir/uses';
import { bodiesOf } from '../../ir/walk';
import { printExpression } from '../../output/expressions';
import { isElement, type Option, type References } from './references';

export function checkOldRows(body: Stmt[], references: References): void {
  const all = statementsIn(body);
  for (const [position, marker] of all.entries()) {
    if (marker.kind !== 'store' || !marker.array.source || !makingIn(marker.array.source)) continue;
    const array = references.withoutAliases((marker.array.source as Op).args[0]);
    const isRow = (option?: Option): boolean =>
      !!option && isElement(option) && keyOf(option.array) === keyOf(array);
    const set = changedIn(all.slice(0, position).filter((stmt) => bodiesOf(stmt).length === 0));
    for (const stmt of all.slice(position + 1)) {
      const old = inputsOf(stmt)
        .flatMap(slotsOf)
        .find((slot) => {
          const options =
            slot.kind === 'variable'
              ? [...(references.variables.get(slot)?.options.values() ?? [])]
              : [references.lists.get(slot)?.option];
          return set.has(slot) && options.some(isRow);
        });
      if (old)
        throw new Refusal(
          [
            `it puts a new row in \`${printExpression(array)}\`, and then uses the old one through \`${old.name}\``,
            'Fill the new row through a variable and store it last, or fill a new array.',
          ],
          stmt.at ?? marker.at!,
        );
    }
  }
}
