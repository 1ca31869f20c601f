import type { Peer } from '../run';
import common from './common.py?text';
import script from './python.py?text';
import { Worker } from './worker';

/** The first import of PyTorch from a cold disk is slow. */
export const pythonWorker = (source: string): Worker =>
  new Worker('python3', ['-c', `${common}\n${source}`], 90);

const python = pythonWorker(script);

/** `task` is a function of python.py, less its library's prefix. */
export const pythonPeer = (
  name: 'PyTorch' | 'CuPy' | 'Numba',
  task: string,
  args: unknown[],
  target?: number,
): Peer => ({ name, target, ask: () => python.ask({ peer: name, task, args }) });
