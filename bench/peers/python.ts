import type { Peer } from '../run';
import script from './python.py?text';
import { Worker } from './worker';

/** The first import of PyTorch from a cold disk is slow. */
const python = new Worker('python3', ['-c', script], 90);

/** `task` is a function of python.py, less its library's prefix. */
export const pythonPeer = (
  name: 'PyTorch' | 'CuPy' | 'Numba',
  task: string,
  args: unknown[],
  target?: number,
): Peer => ({ name, target, ask: () => python.ask({ peer: name, task, args }) });
