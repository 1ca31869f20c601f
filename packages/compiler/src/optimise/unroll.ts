// Unrolls loops for targets that have no hint for it.
import { assign, int } from '../ir/build';
import { countOf, loopShape } from '../ir/loop-shape';
import type { Kernel, Label, Loop, Routine, Stmt } from '../ir/nodes';
import {
  declaredIn,
  mapBodies,
  rewriteExpressions,
  rewriteStatements,
  visitStatements,
  type Slot,
} from '../ir/walk';

/** The members by which a node names a variable, an array or a label. */
const NAMING = ['variable', 'array', 'lanes', 'label', 'counter', 'result'];

/** A copy with variables, arrays and labels of its own, so that it can stand beside the original. */
function duplicate(body: Stmt[]): Stmt[] {
  const copies = new Map<Slot | Label, Slot | Label>(
    [...declaredIn(body)].map((slot) => [slot, { ...slot }]),
  );
  visitStatements(
    body,
    (stmt) =>
      (stmt.kind === 'block' || stmt.kind === 'loop') && copies.set(stmt.label, { ...stmt.label }),
  );
  const renamed = <Node extends object>(node: Node): Node => {
    let copy = node as Record<string, Slot | Label>;
    for (const key of NAMING)
      if (copies.has(copy[key])) copy = { ...copy, [key]: copies.get(copy[key])! };
    return copy as Node;
  };
  return rewriteStatements(rewriteExpressions(body, renamed), renamed);
}

function rounds(loop: Loop, first = 0): Stmt[] {
  const { body } = loopShape(loop, false);
  return Array.from({ length: loop.rounds! }, (_, round) =>
    rewriteExpressions(duplicate(body), (expr) =>
      expr.kind === 'read' && expr.variable === loop.counter ? int(first + round) : expr,
    ),
  ).flat();
}

function unrollWhere<Unrolled extends Routine>(
  routine: Unrolled,
  wanted: (loop: Loop, count: number, body: Stmt[]) => boolean,
): Unrolled {
  const run = (body: Stmt[]): Stmt[] =>
    body.flatMap((given, i) => {
      const stmt = mapBodies(given, run);
      const counted = stmt.kind === 'loop' && countOf(body[i - 1], stmt);
      if (!counted || !wanted(given as Loop, counted.count, loopShape(stmt, false).body))
        return [stmt];
      const { first, count } = counted;
      return [
        ...rounds({ ...stmt, rounds: count }, first),
        assign(stmt.counter!, int(first + count)),
      ];
    });
  return { ...routine, body: run(routine.body) };
}

const SHORT = { rounds: 16, statements: 4 };
/** How many statements a hint may turn one loop into. An engine does not optimise a very long function. */
const MAX_HINTED = { wgsl: 1024, wasm: 256, js: 128 };

function isHinted({ unroll, cold }: Loop, count: number, body: Stmt[], most: number): boolean {
  let statements = 1;
  visitStatements(body, () => statements++);
  return !cold && (unroll === 'all' || count <= (unroll ?? 0)) && count * statements <= most;
}

/** Unrolls short inner loops, as GPU compilers do and the engines of JavaScript and WebAssembly do not. */
const unrollShort = <Unrolled extends Routine>(routine: Unrolled, mostHinted: number): Unrolled =>
  unrollWhere(routine, (loop, count, body) => {
    if (loop.unroll) return isHinted(loop, count, body, mostHinted);
    const isPlain = ({ kind }: Stmt): boolean =>
      kind === 'declare' || kind === 'store' || kind === 'assign';
    return count <= SHORT.rounds && body.length <= SHORT.statements && body.every(isPlain);
  });

export const unrollShortLoops = (kernel: Kernel): Kernel => unrollShort(kernel, MAX_HINTED.js);
export const unrollForLanes = (kernel: Kernel): Kernel => unrollShort(kernel, MAX_HINTED.wasm);

/** Unrolls the loops that an earlier pass has marked. */
export const unrollMarked = <Unrolled extends Routine>(routine: Unrolled): Unrolled => ({
  ...routine,
  body: rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'loop' && stmt.rounds ? rounds(stmt) : stmt,
  ),
});

/** Unrolls those, and the ones with a hint. */
export const unroll = <Unrolled extends Routine>(routine: Unrolled): Unrolled =>
  unrollWhere(unrollMarked(routine), (...loop) => isHinted(...loop, MAX_HINTED.wgsl));

export const coldLoops = (body: Stmt[]): Stmt[] =>
  rewriteStatements(body, (stmt) => (stmt.kind === 'loop' ? { ...stmt, cold: true } : stmt));
