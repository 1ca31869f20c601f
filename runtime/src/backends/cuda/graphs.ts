// A recording as a CUDA Graph, whose independent nodes the driver runs side by side.
import type { RecordedDispatch, Recording } from '../../backend';
import { ArgumentBlock } from '../scalars';
import { check, enter, produce } from './bindings';
import type { CudaDriver } from './driver';
import type { CudaProgram } from './programs';
import { writeArguments, type CudaQueue } from './queue';

const DOING = 'building a graph';
/** The words of `CUDA_KERNEL_NODE_PARAMS_v1`, which is what the function without a suffix takes. */
const NODE = { function: 0, grid: 2, block: 5, sharedBytes: 8, arguments: 10, words: 14 };

/** The driver copies it, and the arguments, when the node is added. */
function describe({ program, dispatch }: RecordedDispatch<number, CudaProgram>): Int32Array {
  const node = new ArgumentBlock(NODE.words);
  writeArguments(program, dispatch);
  node.address(NODE.function, program.function);
  node.words.set(dispatch.groups, NODE.grid);
  node.words.set(program.spec.block, NODE.block);
  node.words[NODE.sharedBytes] = program.sharedBytes;
  node.address(NODE.arguments, program.table);
  return node.words;
}

export function recordGraph(
  { context, teardown }: CudaDriver,
  commands: RecordedDispatch<number, CudaProgram>[],
): Recording {
  const api = enter(context);
  const graph = produce(api.cuGraphCreate, DOING, 0);
  let executable: number;
  try {
    const nodes: bigint[] = [];
    for (const command of commands) {
      const earlier = BigUint64Array.from(command.after, (position) => nodes[position]);
      const args = [graph, earlier.length > 0 ? earlier : null, earlier.length, describe(command)];
      nodes.push(BigInt(produce(api.cuGraphAddKernelNode, DOING, ...args)));
    }
    executable = produce(api.cuGraphInstantiateWithFlags, DOING, graph, 0);
    teardown.add(api.cuGraphExecDestroy, executable);
  } finally {
    api.cuGraphDestroy(graph);
  }
  return {
    run(queue, times): void {
      const { handle } = queue as CudaQueue;
      while (times-- > 0)
        check(enter(context).cuGraphLaunch(executable, handle), 'launching a graph');
    },
    release: () => void teardown.run(enter(context).cuGraphExecDestroy, executable),
  };
}
