import { MAX_BLOCK_THREADS, type Size3 } from '../../artifact';
import type { Limits } from '../../backend';
import { IN_NODE } from '../../platform';

export const CPU_FEATURES = ['f16', 'f64', 'i64', 'atomics64', 'strict'] as const;

export const CPU_LIMITS: Limits = {
  blockThreads: MAX_BLOCK_THREADS,
  blockSize: Array(3).fill(MAX_BLOCK_THREADS) as Size3,
  gridSize: [Infinity, Infinity, Infinity],
  sharedBytes: 2 ** 26,
  // Buffers are handled as bytes, and Node 20 has no longer Uint8Array.
  arrayBytes: IN_NODE && /^v20/.test(process.version) ? 2 ** 32 : Infinity,
  arrays: Infinity,
};
