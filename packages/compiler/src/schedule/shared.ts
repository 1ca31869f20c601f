// Shared arrays live as long as their block, and start zeroed.
import { resolver } from '../analysis/usage';
import {
  builtin,
  constant,
  countedLoop,
  int,
  isConst,
  lengthOf,
  plain,
  read,
  store,
  variable,
} from '../ir/build';
import { sameExpression } from '../ir/compare';
import type { Allocate, ArrayVariable, Axis, Const, Expr, Kernel, Stmt } from '../ir/nodes';
import {
  contains,
  escapes,
  expressionsOf,
  rewriteStatements,
  someExpression,
  someStatement,
} from '../ir/walk';

import { lanesFor, packetsIn, widthOf } from './packets';

export function blockSize({ options }: Kernel, axis: Axis): Expr {
  return options.block ? int(options.block[axis]) : builtin('blockDim', axis);
}

/** A thread's number within its block, and how many threads a block has. */
export function threadNumbering(kernel: Kernel): { thread: Expr; count: Expr } {
  let [thread, count]: Expr[] = [int(0), int(1)];
  for (const axis of [0, 1, 2] as const) {
    const size = blockSize(kernel, axis);
    if (isConst(size, 1)) continue;
    thread = plain('add', thread, plain('mul', builtin('threadIdx', axis), count));
    count = plain('mul', count, size);
  }
  return { thread, count };
}

/** Whether the threads of a block write every element, one each, before anything reads the array. */
function overwrittenFirst(kernel: Kernel, array: ArrayVariable): boolean {
  const resolve = resolver(kernel.body);
  if (!sameExpression(lengthOf(array), blockSize(kernel, 0))) return false;
  const reads = (expr: Expr): boolean => expr.kind === 'load' && expr.array === array;
  const fills = (body: Stmt[]): boolean => {
    for (const stmt of body) {
      if (expressionsOf(stmt).some((expr) => contains(expr, reads))) return false;
      if (someStatement([stmt], (inner) => inner.kind === 'atomic' && inner.array === array))
        return false;
      if (stmt.kind === 'store' && sameExpression(resolve(stmt.index), builtin('threadIdx', 0))) {
        if (stmt.array === array) return true;
      }
      if (stmt.kind === 'if' && fills(stmt.then) && fills(stmt.otherwise)) return true;
      if (escapes([stmt]).size > 0 || someExpression([stmt], reads)) return false;
    }
    return false;
  };
  return fills(kernel.body);
}

/** Moves shared arrays to the top of the kernel, and drops the zeroing that nothing can see. */
export function hoistShared(kernel: Kernel): Kernel {
  const hoisted: Allocate[] = [];
  const body = rewriteStatements(kernel.body, (stmt) => {
    if (stmt.kind !== 'allocate' || stmt.array.space !== 'shared') return stmt;
    hoisted.push({ ...stmt, zeroed: !overwrittenFirst(kernel, stmt.array) });
    return [];
  });
  return { ...kernel, body: [...hoisted, ...body] };
}

/** For targets whose shared memory starts with garbage. */
export function clearShared(kernel: Kernel): Kernel {
  const isShared = (stmt: Stmt): stmt is Allocate =>
    stmt.kind === 'allocate' && stmt.array.space === 'shared';
  const arrays = kernel.body.filter(isShared);
  if (!arrays.some(({ zeroed }) => zeroed)) return kernel;
  const { thread, count } = threadNumbering(kernel);
  const packets = packetsIn(kernel.body);
  const clearing = arrays.flatMap(({ array, zeroed }): Stmt[] => {
    if (!zeroed) return [];
    const slot = variable('slot', 'i32');
    const length = lengthOf(array);
    const moved = packets.find((packet) => packet.array === array);
    const width = moved ? widthOf(moved.lanes) : 1;
    if (!moved || (length as Const).value % width !== 0)
      return countedLoop(
        slot,
        [thread, length, count],
        [store(array, read(slot), constant(0, array.element))],
      );
    const lanes = lanesFor(array, width);
    const [first, step] = [thread, count].map((threads) => plain('mul', threads, int(width)));
    return [
      { kind: 'allocate', array: lanes, zeroed: true },
      ...countedLoop(
        slot,
        [first, length, step],
        [{ kind: 'packet', direction: 'store', array, lanes, index: read(slot) }],
      ),
    ];
  });
  const rest = kernel.body.filter((stmt) => !isShared(stmt));
  return { ...kernel, body: [...arrays, ...clearing, { kind: 'barrier' }, ...rest] };
}
