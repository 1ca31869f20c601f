// Refuses loops that wait for another thread. The lanes of a SIMD group, the threads of a block and
// blocks that have not started may all stand still until the waiting thread has ended.
import { problem, type Reporter } from '../diagnostics/reporter';
import { expandLoops, expandSwitches } from '../ir/expand';
import type { Expr, Kernel, Loop, Span, Stmt } from '../ir/nodes';
import {
  bodiesOf,
  escapes,
  slotRead,
  someStatement,
  valuesBySlot,
  visit,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { ExitSlice, isAtomic, stallingReads, writes, type Element } from './stalls';
import { resolver } from './usage';

/** The built-ins that some values come from, with `ticket` for the result of an `atomic.add`. */
function sourcesOf({ body }: Kernel, values: Expr[], slots: Set<Slot>): Set<string> {
  const [found, definitions] = [new Set<string>(), valuesBySlot(body)];
  const reached = new Set(slots);
  const follow = (expr: Expr): void =>
    visit(expr, (part) => {
      if (part.kind === 'builtin') found.add(part.name);
      const slot = slotRead(part);
      if (slot && (slot.kind === 'variable' || slot.space !== 'buffer')) reached.add(slot);
    });
  values.forEach(follow);
  for (const slot of reached) definitions.get(slot)?.forEach(follow);
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'atomic' && stmt.op === 'add' && reached.has(stmt.result!))
      found.add('ticket');
  });
  return found;
}

/** Whether a wait is of the kind that the feature `progress` allows. `tests` are those of the branches around it. */
function isBetweenBlocks(
  kernel: Kernel,
  slice: ExitSlice,
  reads: Element[],
  tests: Expr[],
): boolean {
  const atomics = reads.filter(isAtomic);
  if (!kernel.wholeBlocks || atomics.length === 0) return false;
  if (atomics.some(({ array }) => array.space !== 'buffer')) return false;
  const resolve = resolver(kernel.body);
  const isThreadIndex = (given: Expr): boolean => {
    const expr = resolve(given);
    if (expr.kind === 'op' && expr.op === 'convert') return isThreadIndex(expr.args[0]);
    return expr.kind === 'builtin' && expr.name === 'threadIdx';
  };
  const picksOneThread = (test: Expr): boolean =>
    test.kind === 'op' && test.op === 'eq' && test.args.some(isThreadIndex);
  // Whoever holds a lock has started, and is in another block if only one thread of each takes it.
  if (atomics.some(({ op }) => op === 'compareExchange' || op === 'exchange'))
    return tests.map(resolve).some(picksOneThread);
  // It must tell earlier blocks from later ones, and not wait for them all.
  const sources = sourcesOf(kernel, [...tests, ...atomics.map(({ index }) => index)], slice.slots);
  return (sources.has('blockIdx') || sources.has('ticket')) && !sources.has('gridDim');
}

/** Reports each wait that may hang on every device. Gives the place of one that needs `progress`. */
export function checkWaits(kernel: Kernel, reporter: Reporter): Span | undefined {
  let allowed: Span | undefined;
  // If the kernel never writes it, no thread is waited for: the loop is only endless.
  const isWritten = (read: Element): boolean =>
    someStatement(kernel.body, (stmt) => writes(stmt, read));

  function check(loop: Loop, tests: Expr[]): void {
    const slice = new ExitSlice(loop);
    if (![...slice.polled].some(isWritten) || escapes(loop.body).size === 0) return;
    const reads = stallingReads(slice).filter(isWritten);
    if (reads.length === 0) return;
    const at = loop.at ?? kernel.at;
    const { array } = reads[0];
    if (isBetweenBlocks(kernel, slice, reads, tests)) allowed ??= at;
    else reporter.report(problem('spin-wait', at, (array.owner ?? array).name));
  }

  function search(body: Stmt[], tests: Expr[]): void {
    for (const stmt of body) {
      if (stmt.kind === 'loop') check(stmt, tests);
      if (stmt.kind === 'if' && stmt.test.kind === 'const')
        search(stmt.test.value ? stmt.then : stmt.otherwise, tests);
      else
        for (const inner of bodiesOf(stmt))
          search(inner, stmt.kind === 'if' ? [...tests, stmt.test] : tests);
    }
  }
  // Paths are followed through `if` and `loop` alone.
  search(expandLoops(expandSwitches(kernel)).body, []);
  return allowed;
}
