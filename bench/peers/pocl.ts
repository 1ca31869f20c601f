// The tiled product on PoCL. That reads its count of threads as it loads, so it gets a process of its own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { devices } from 'superstep';
import { Unavailable } from '../errors';
import type { Results } from '../results';
import type { Peer } from '../run';

export const POCL_MATRIX = 512;

export const poclOnOneThread: Peer = {
  name: 'PoCL, one thread',
  target: 1,
  async ask() {
    const pocl = (await devices()).find(
      ({ backend, name }) => backend === 'opencl' && /^(pthread|cpu)-/.test(name),
    );
    if (!pocl) throw new Unavailable('PoCL is not installed.');
    const out = mkdtempSync(join(tmpdir(), 'superstep-pocl-'));
    try {
      const args = [
        process.argv[1],
        'opencl',
        '--filter',
        'tiled',
        '--device',
        pocl.id,
        '--out',
        out,
      ];
      const env = { ...process.env, POCL_MAX_PTHREAD_COUNT: '1', POCL_CPU_MAX_CU_COUNT: '1' };
      execFileSync(process.execPath, args, { env, stdio: 'ignore' });
      const { rows }: Results = JSON.parse(readFileSync(join(out, 'results.json'), 'utf8'));
      return { seconds: rows[0].ours, versions: {} };
    } finally {
      rmSync(out, { recursive: true });
    }
  },
};
