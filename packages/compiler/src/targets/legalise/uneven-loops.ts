// PoCL 3 keeps one copy for all threads of a variable that starts and changes alike in each, even if
// its loop ends at a different round in each. Such a variable is made to depend visibly on the thread.
import { analyseUniformity } from '../../analysis/uniformity';
import { assign, builtin, convert, not, read, select, variable } from '../../ir/build';
import type { Expr, Kernel, Stmt, Variable } from '../../ir/nodes';
import { assignedIn, declaredIn, escapes, hasBarrier, mapBodies } from '../../ir/walk';

/** False, but PoCL's optimiser cannot tell. Other drivers' can. */
const NEVER: Expr = {
  kind: 'call',
  type: 'bool',
  args: [],
  routine: {
    name: 'never',
    params: [],
    results: [variable('result', 'bool')],
    body: [],
    exit: { name: 'never' },
    sources: {
      opencl: `#ifdef POCL_DEVICE_ADDRESS_BITS
return get_local_id(0) >= get_local_size(0);
#else
return false;
#endif`,
    },
  },
};

function tieToThread(target: Variable): Stmt {
  const other =
    target.type === 'bool' ? not(read(target)) : convert(builtin('threadIdx', 0), target.type);
  return assign(target, select(NEVER, other, read(target)));
}

export function exposeUnevenLoops(kernel: Kernel): Kernel {
  if (!hasBarrier(kernel.body)) return kernel;
  const { divergent } = analyseUniformity(kernel);

  const run = (body: Stmt[]): Stmt[] =>
    body.flatMap((stmt) => {
      const done = mapBodies(stmt, run);
      if (stmt.kind !== 'loop' || hasBarrier(stmt.body)) return [done];
      if (![...escapes(stmt.body)].some((exit) => divergent.has(exit))) return [done];
      const own = declaredIn(stmt.body);
      const carried = [...assignedIn(stmt.body)].filter((target) => !own.has(target));
      return [...carried.map(tieToThread), done];
    });
  return { ...kernel, body: run(kernel.body) };
}
