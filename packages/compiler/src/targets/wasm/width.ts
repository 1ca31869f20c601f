// How many threads run at once. Two vectors for each value give a core a second chain of work while it waits for the first.
import { isOverLanes, Lanes } from '../../analysis/lanes';
import type { Loop, Routine, Stmt, Type } from '../../ir/nodes';
import {
  declaredIn,
  isLoop,
  mentionedIn,
  someExpression,
  someStatement,
  visitExpressions,
} from '../../ir/walk';
import type { CompiledKernel } from '../../pipeline';

/** Past this many nodes, the second vector would cost more in size than it gains. */
const MAX_DOUBLED_NODES = 600;
/** x86-64 has 16 vector registers, and a round needs some for its own values. */
const MAX_DOUBLED_VALUES = 5;

const LONG_TYPES: Type[] = ['f64', 'i64', 'u64'];

/** A loop that lanes leave one by one waits for its own test, and gains even if it spills. */
function wouldSpill({ label, body }: Loop, lanes: Lanes): boolean {
  if (lanes.masked.has(label)) return false;
  const own = declaredIn(body);
  const held = [...mentionedIn(body)].filter(
    (slot) => slot.kind === 'variable' && !own.has(slot) && Number.isNaN(lanes.ofVariable(slot)),
  );
  return held.length > MAX_DOUBLED_VALUES;
}

export function widthFor({ kernel }: CompiledKernel, routine: Routine): number {
  let nodes = 0;
  visitExpressions(kernel.body, () => nodes++);
  const isLong = someExpression(routine.body, ({ type }) => LONG_TYPES.includes(type));
  const across = (kernel.wholeBlocks && kernel.options.block?.[0]) || 8;
  if (nodes > MAX_DOUBLED_NODES || across % 8 !== 0 || isLong) return 4;
  let lanes: Lanes | undefined;
  const spills = (stmt: Stmt): boolean =>
    stmt.kind === 'loop' &&
    !isOverLanes(stmt) &&
    !someStatement(stmt.body, isLoop) &&
    wouldSpill(stmt, (lanes ??= new Lanes(routine, false)));
  return someStatement(routine.body, spills) ? 4 : 8;
}
