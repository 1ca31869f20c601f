// The kernel that folds a reduction's partial results on a GPU. Each block leaves one value. Its order depends only
// on the sizes, so every run gives the same bits.
import { FOLDER_THREADS, IDENTITIES, type ElementType, type Fold } from '@superstep/runtime';
import { builtin } from '../../ir/build';
import {
  add,
  apply,
  blockIdx,
  eq,
  globalIdx,
  gt,
  KernelBuilder,
  lt,
  select,
  threadIdx,
} from '../../ir/builder';
import type { Expr, Kernel } from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { BIT_FOLDS } from './reductions';
import { toInt32 } from './values';

function folded(fold: Fold, total: Expr, next: Expr): Expr {
  const onBits = BIT_FOLDS[fold];
  if (onBits) return toInt32(apply(onBits, total, toInt32(next)));
  if (fold === 'least' || fold === 'greatest')
    return select((fold === 'least' ? lt : gt)(next, total), next, total);
  return apply(fold === 'multiply' ? 'mul' : (fold as OpName), total, next);
}

/** It has the parameters that runtime/src/loops/format.ts lists. */
export function folderOf(fold: Fold, type: ElementType): Kernel {
  const k = new KernelBuilder();
  const held = BIT_FOLDS[fold] ? 'i32' : 'f64';
  const [partials, results] = [k.buffer('partials', type), k.buffer('results', held)];
  const [count, rounds, first] = ['count', 'rounds', 'first'].map((name) => k.scalar(name, 'i32'));
  const totals = k.sharedArray('totals', held, [FOLDER_THREADS]);
  const total = k.variable('total', IDENTITIES[fold]);
  k.for({ name: 'round', to: rounds }, (round) => {
    const at = k.value(
      'at',
      toInt32(add(apply('imul', round, builtin('globalDim', 0)), globalIdx.x)),
    );
    k.if(lt(at, count), () =>
      total.set(folded(fold, total.value, k.value('next', partials.load(at)))),
    );
  });
  totals.store([threadIdx.x], total.value);
  k.for({ name: 'level', to: Math.log2(FOLDER_THREADS) }, (level) => {
    const half = k.value('half', apply('sar', FOLDER_THREADS / 2, level));
    k.barrier();
    k.if(lt(threadIdx.x, half), () => {
      const [own, other] = [threadIdx.x, add(threadIdx.x, half)].map((at) =>
        k.value('part', totals.load(at)),
      );
      totals.store([threadIdx.x], folded(fold, own, other));
    });
  });
  k.if(eq(threadIdx.x, 0), () => results.store([toInt32(add(first, blockIdx.x))], totals.load(0)));
  return k.finish(`fold_${fold}_${type}`, {
    block: [FOLDER_THREADS, 1, 1],
    targets: ['cuda', 'opencl', 'spirv', 'wgsl'],
    f64: true,
    strict: true,
    unchecked: true,
    wraps: false,
  });
}
