// `superstep` with nothing compiled: a launch is a loop that calls the function once for each thread.
// What such a loop cannot do, such as a barrier, throws.
import * as superstep from 'superstep';

const globalIdx = { x: 0, y: 0, z: 0 };
const globalDim = { x: 0, y: 0, z: 0 };

function launch(
  kernel: (...args: unknown[]) => void,
  shape: superstep.Shape,
  ...args: unknown[]
): Promise<void> {
  const { threads = shape } = shape as { threads?: superstep.Size };
  const [width, height = 1, depth = 1] = [threads].flat() as number[];
  if (typeof width !== 'number' || args.some((arg) => arg instanceof superstep.Vector))
    throw new Error('A plain loop has no blocks and no Vectors.');
  Object.assign(globalDim, { x: width, y: height, z: depth });
  for (globalIdx.z = 0; globalIdx.z < depth; globalIdx.z++)
    for (globalIdx.y = 0; globalIdx.y < height; globalIdx.y++)
      for (globalIdx.x = 0; globalIdx.x < width; globalIdx.x++) kernel(...args);
  return Promise.resolve();
}

export const plainSuperstep = { ...superstep, globalIdx, globalDim, launch };
