import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { race, type Report, type Timed } from '../measure';

const inNewProcess =
  (path: string, env?: object): Timed =>
  () =>
    Number(
      // The driver's cache of what it has compiled would hide the compilation.
      execFileSync(process.execPath, [path], {
        env: { ...process.env, CUDA_CACHE_DISABLE: '1', ...env },
      }),
    );

export async function firstLaunch(report: Report): Promise<void> {
  const prebuilt = join(__dirname, 'first-launch-prebuilt.cjs');
  if (!existsSync(prebuilt))
    return console.error('Skipped the suite startup: bundle with `--cuda-arch` first.');
  const [ours, theirs] = await race(
    [
      inNewProcess(prebuilt, { SUPERSTEP_NVRTC: join(__dirname, 'absent') }),
      inNewProcess(join(__dirname, 'first-launch.cjs')),
    ],
    { repeats: 1, rounds: 7 },
  );
  report({ benchmark: 'first launch of a cubin', peer: 'NVRTC', ours, theirs, target: '20 ms' });
}
