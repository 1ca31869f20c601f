import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { devices } from 'superstep';
import { median, type Report } from '../measure';

const ROUNDS = 5;
const PREBUILT = 'first-launch-prebuilt.cjs';
/** The drivers' own caches would hide the compilation. */
const NO_DRIVER_CACHES = { CUDA_CACHE_DISABLE: '1', __GL_SHADER_DISK_CACHE: '0' };

const WHICH = ["a process's first launch", "the next kernel's first launch"];

const inNewProcess = (file: string, id: string, variables: object): number[] =>
  JSON.parse(
    execFileSync(process.execPath, [join(__dirname, file), id], {
      env: { ...process.env, ...NO_DRIVER_CACHES, ...variables },
      encoding: 'utf8',
    }),
  );

function oneRound(id: string, prebuilt: boolean): number[][] {
  const folder = mkdtempSync(join(tmpdir(), 'superstep-'));
  const run = (): number[] => inNewProcess('first-launch.cjs', id, { SUPERSTEP_CACHE_DIR: folder });
  const [cold, warm] = [run(), run()];
  rmSync(folder, { recursive: true });
  const hidden = { SUPERSTEP_NVRTC: join(__dirname, 'absent'), SUPERSTEP_CACHE_DIR: 'false' };
  return [cold, warm, prebuilt ? inNewProcess(PREBUILT, id, hidden) : []];
}

export async function firstLaunch(report: Report): Promise<void> {
  const hasCubin = existsSync(join(__dirname, PREBUILT));
  if (!hasCubin) console.error('Skipped the prebuilt cubin: bundle with `--cuda-arch` first.');
  for (const { id, backend, kind } of await devices()) {
    if (kind !== 'discrete' || backend === 'webgpu') continue;
    const prebuilt = hasCubin && backend === 'cuda';
    const rounds = Array.from({ length: ROUNDS }, () => oneRound(id, prebuilt));
    WHICH.forEach((which, i) => {
      const [theirs, warm, cubin] = [0, 1, 2].map((way) =>
        median(rounds.map((all) => all[way][i])),
      );
      const peer = 'a cold cache';
      report({
        benchmark: `${which}, warm disk cache, ${id}`,
        peer,
        ours: warm,
        theirs,
        target: '10',
      });
      if (prebuilt)
        report({ benchmark: `${which}, cubin`, peer, ours: cubin, theirs, target: '20 ms' });
    });
  }
}
