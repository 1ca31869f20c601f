// Builds a task's kernel, with its sizes as constants.
import { ir } from '@superstep/compiler';
import type { Flavour } from '../../format/plan';
import { countOf } from '../../tensors';
import { isAtOwnIndex, type Task } from '../fuse';
import { foldKernel } from './folds';
import { CPU_ROWS, productOnCpu } from './matrices';
import { elementGrid, LEAST_WIDTH, runsOf } from './position';
import { TaskBuilder, type Generated } from './task';

/** Past this, one running `f32` sum loses too many digits. */
const LONGEST_PRODUCT = 2 ** 16;

/** The length of the rows along which its first broadcast runs. */
function widthOf({ after }: Task): number | undefined {
  for (const map of after) {
    for (const edge of map.args.filter((one) => !isAtOwnIndex(one, map))) {
      const [run] = edge.index
        ? [{ divisor: 1, size: map.shape.at(-1) ?? 1 }]
        : runsOf(edge.shape, map.shape);
      const width = run && (run.divisor > 1 ? run.divisor : run.size);
      if (width >= LEAST_WIDTH) return width;
    }
  }
  return undefined;
}

function mapKernel(kernel: TaskBuilder): Generated {
  const count = countOf(kernel.task.root.shape);
  const width = widthOf(kernel.task) ?? count;
  const [at, threads] = elementGrid(kernel, count / width, width);
  kernel.storeResult(at);
  return kernel.generated('map', threads);
}

export function generate(task: Task, flavour: Flavour): Generated {
  const [kernel, { anchor }] = [new TaskBuilder(task), task];
  if (!anchor) return mapKernel(kernel);
  if (
    flavour === 'gpu' ||
    anchor.kind === 'reduce' ||
    !anchor.matrices ||
    anchor.columns < LEAST_WIDTH ||
    anchor.rows < CPU_ROWS ||
    anchor.length > LONGEST_PRODUCT
  )
    return foldKernel(kernel, anchor, flavour);
  return productOnCpu(kernel, anchor);
}

/** It has a thread for each element. */
export function copyKernel(type: 'f32' | 'i8'): Generated {
  const kernel = new ir.KernelBuilder();
  const [out, from] = [kernel.buffer('out', type), kernel.buffer('from', type)];
  out.store([ir.globalIdx.x], from.load(ir.globalIdx.x));
  return { kernel: kernel.finish('copy', { unchecked: true }), threads: [1, 1, 1] };
}
