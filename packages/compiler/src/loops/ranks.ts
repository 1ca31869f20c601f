// An object lists its members in the order in which it got them. The host can add several only if it knows that order.
import { read } from '../ir/build';
import { isColumn, keyOf } from '../ir/host';
import type { ArrayVariable, Stmt, Store } from '../ir/nodes';
import { statementsIn } from '../ir/uses';
import { isLoop } from '../ir/walk';

const storesIn = (body: Stmt[]): Store[] =>
  statementsIn(body).filter((stmt): stmt is Store => stmt.kind === 'store' && isColumn(stmt.array));

/** Empty unless one round of one loop assigns all the members of an element, each with one statement. */
export function ranksOf(body: Stmt[]): Map<ArrayVariable, number> {
  const stores = storesIn(body);
  const holders = statementsIn(body).filter((one) => isLoop(one) && storesIn([one]).length > 0);
  const [loop] = holders;
  const isOrdered =
    holders.length === 1 &&
    loop.kind === 'for' &&
    storesIn([loop]).length === stores.length &&
    stores.every(({ index }) => keyOf(index) === keyOf(read(loop.counter)));
  const ranks = new Map(stores.map(({ array }, i) => [array, i]));
  return isOrdered && ranks.size === stores.length && ranks.size > 1 ? ranks : new Map();
}
