import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Unavailable } from '../errors';
import { median } from '../measure';
import { once, type Run } from '../run';

const ROUNDS = 3;
const PREBUILT = 'first-launch-prebuilt.cjs';
/** The drivers' own caches would hide the compilation. */
const NO_DRIVER_CACHES = { CUDA_CACHE_DISABLE: '1', __GL_SHADER_DISK_CACHE: '0' };

const WHICH = ["a process's first launch", "the next kernel's first launch"];

const inNewProcess = (file: string, id: string, variables: object): number[] =>
  JSON.parse(
    execFileSync(process.execPath, [join(__dirname, file), id], {
      env: { ...process.env, ...NO_DRIVER_CACHES, ...variables },
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 60_000,
    }),
  );

function oneRound(id: string, prebuilt: boolean): number[][] {
  const folder = mkdtempSync(join(tmpdir(), 'superstep-'));
  const run = (): number[] => inNewProcess('first-launch.cjs', id, { SUPERSTEP_CACHE_DIR: folder });
  const hidden = { SUPERSTEP_NVRTC: join(__dirname, 'absent'), SUPERSTEP_CACHE_DIR: 'false' };
  try {
    const [cold, warm] = [run(), run()];
    return [cold, warm, prebuilt ? inNewProcess(PREBUILT, id, hidden) : []];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function firstLaunch(run: Run): Promise<void> {
  const { id, backend } = run.device;
  const prebuilt = backend === 'cuda' && existsSync(join(__dirname, PREBUILT));
  const rounds = once(() =>
    Array.from({ length: run.small ? 1 : ROUNDS }, () => oneRound(id, prebuilt)),
  );
  const peer = 'a cold cache';
  for (const [i, which] of WHICH.entries()) {
    const medians = (): number[] =>
      [0, 1, 2].map((way) => median(rounds().map((all) => all[way][i])));
    await run.benchmark(`${which}, warm disk cache`, async (trial) => {
      const [theirs, ours] = medians();
      trial.report({ ours, peer, theirs, target: { speed: 10 } });
    });
    if (backend !== 'cuda') continue;
    await run.benchmark(`${which}, cubin`, async (trial) => {
      if (!prebuilt) throw new Unavailable('Bundle with `--cuda-arch` first.');
      const [theirs, , ours] = medians();
      trial.report({ ours, peer, theirs, target: { atMost: 0.02 } });
    });
  }
}
