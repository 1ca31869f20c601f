// Writes a task's kernel, with its sizes as constants.
import type { Flavour } from '../../format/plan';
import { countOf } from '../../tensors';
import { isAtOwnIndex, type Task } from '../fuse';
import { foldKernel } from './folds';
import { CPU_ROWS, productOnCpu, productOnGpu } from './matrices';
import { Position, runsOf } from './position';
import { elementGrid, LEAST_WIDTH, Writer, type Generated } from './source';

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

function mapKernel(writer: Writer): Generated {
  const count = countOf(writer.task.root.shape);
  const width = widthOf(writer.task) ?? count;
  const [place, threads] = elementGrid(count / width, width);
  return {
    source: writer.source('map', [
      ...place,
      ...writer.finish(new Position('i', count, ['row', 'column', width])),
    ]),
    threads,
  };
}

export function generate(task: Task, flavour: Flavour): Generated {
  const [writer, { anchor }] = [new Writer(task), task];
  if (!anchor) return mapKernel(writer);
  if (
    anchor.kind === 'reduce' ||
    !anchor.matrices ||
    anchor.columns < LEAST_WIDTH ||
    anchor.rows < CPU_ROWS ||
    anchor.length > LONGEST_PRODUCT
  )
    return foldKernel(writer, anchor, flavour);
  return flavour === 'cpu' ? productOnCpu(writer, anchor) : productOnGpu(writer, anchor);
}

/** It has a thread for each element. */
export const copyKernel = (type: string): string =>
  `import { globalIdx } from 'superstep';
/* @kernel unchecked */
export function copy(out: ${type}, from: ${type}) { out[globalIdx.x] = from[globalIdx.x]; }`;
