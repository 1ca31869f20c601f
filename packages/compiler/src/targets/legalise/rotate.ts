// Tests each loop at its end. V8 moves invariant work into a loop, and out again only if it has this form.
//
//   each: loop {                      each: block {
//     if done { leave each }    =>      if done { leave each }
//     ...                               loop { ...; if done { leave each } }
//   }                                 }
import { isOverLanes } from '../../analysis/lanes';
import { block } from '../../ir/build';
import type { Loop, Routine } from '../../ir/nodes';
import { rewriteStatements } from '../../ir/walk';
import { loopShape } from '../loop-shape';

export function rotateLoops<Rotated extends Routine>(routine: Rotated): Rotated {
  const body = rewriteStatements(routine.body, (stmt) => {
    if (stmt.kind !== 'loop' || isOverLanes(stmt) || !loopShape(stmt).test) return stmt;
    const [test, ...rest] = (stmt as Loop).body;
    const { label, at } = stmt as Loop;
    return block(
      label,
      [test, { ...(stmt as Loop), label: { name: 'rounds' }, body: [...rest, test] }],
      at,
    );
  });
  return { ...routine, body };
}
