// Moves a thread's largest private arrays into a buffer of the runtime's. NVIDIA's drivers set a thread's private
// memory aside for every thread that the card can hold, however few a launch has, and its Vulkan refuses 33,600 bytes.
//
//   const own = new Int32Array(5000);        for (slot of 0..5000) own[slot * threads + thread] = 0;
//   own[k] = 1;                         =>   own[k * threads + thread] = 1;
//
// The threads of a dispatch take turns element by element, so that neighbours' accesses coalesce.
import { convert, int, op, plain, read, variable } from '../../ir/build';
import { bytesIn, bytesOf, privateArraysOf, totalBytesOf } from '../../ir/layout';
import type { ArrayVariable, Expr, Kernel } from '../../ir/nodes';
import { relocate, type Element } from '../../ir/relocate';
import { rewriteExpressions, rewriteStatements } from '../../ir/walk';
import type { CompiledKernel } from '../../pipeline';

const MOST_PRIVATE_BYTES = 8192;

/** The target gives these: the thread's number in its dispatch, and the count of threads there. */
export const SPILL = {
  thread: variable('spill_thread', 'i32'),
  threads: variable('spill_threads', 'i32'),
};

interface Spilled {
  /** Where each starts among a thread's bytes, on a multiple of 8. */
  starts: Map<ArrayVariable, number>;
  threadBytes: number;
}

/** The largest go first, until the rest fit in `room` bytes. */
export function spilledArrays(kernel: Kernel, room = MOST_PRIVATE_BYTES): Spilled {
  const arrays = privateArraysOf(kernel).sort((a, b) => bytesIn(b) - bytesIn(a));
  const starts = new Map<ArrayVariable, number>();
  let [excess, threadBytes] = [totalBytesOf(arrays) - room, 0];
  for (const array of arrays.filter(({ packet }) => !packet)) {
    if (excess <= 0) break;
    starts.set(array, threadBytes);
    excess -= bytesIn(array);
    threadBytes += 8 * Math.ceil(bytesIn(array) / 8);
  }
  return { starts, threadBytes };
}

/** What the buffer must have for each thread, whichever variant runs. */
export const spilledBytesOf = ({ variants }: CompiledKernel): number =>
  Math.max(...variants.map(({ kernel }) => spilledArrays(kernel).threadBytes));

/** The kernel gains parameters: those of `SPILL`, and arrays that all stand for the one buffer. */
export function spillPrivateArrays(kernel: Kernel): Kernel {
  const { starts } = spilledArrays(kernel);
  if (starts.size === 0) return kernel;
  const homes = new Map(
    [...starts.keys()].map((array): [ArrayVariable, ArrayVariable] => {
      const element = array.element === 'bool' ? 'i32' : array.element;
      return [array, { kind: 'array', name: array.name, space: 'buffer', element }];
    }),
  );
  function place(array: ArrayVariable, index: Expr): Element {
    const own = plain(
      'add',
      convert(index, 'i32'),
      int(starts.get(array)! / bytesOf(array.element)),
    );
    const row = plain('mul', own, read(SPILL.threads));
    return { array: homes.get(array)!, index: plain('add', row, read(SPILL.thread)) };
  }
  // A buffer holds a boolean as a word.
  const buffers = new Set(homes.values());
  const loaded = rewriteExpressions(relocate(kernel.body, homes, place), (expr) =>
    expr.kind === 'load' && expr.type === 'bool' && buffers.has(expr.array)
      ? op('ne', [{ ...expr, type: 'i32' }, int(0)])
      : expr,
  );
  const body = rewriteStatements(loaded, (stmt) =>
    stmt.kind === 'store' && stmt.value.type === 'bool' && buffers.has(stmt.array)
      ? { ...stmt, value: convert(stmt.value, 'i32') }
      : stmt,
  );
  return {
    ...kernel,
    params: [...kernel.params, ...Object.values(SPILL), ...homes.values()],
    body,
  };
}
