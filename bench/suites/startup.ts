import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { devices } from 'superstep';
import { median, type Report } from '../measure';

const ROUNDS = 3;
/** The drivers' own caches would hide the compilation. */
const NO_DRIVER_CACHES = { CUDA_CACHE_DISABLE: '1', __GL_SHADER_DISK_CACHE: '0' };

const inNewProcess = (file: string, id: string, variables: object): number =>
  Number(
    execFileSync(process.execPath, [join(__dirname, file), id], {
      env: { ...process.env, ...NO_DRIVER_CACHES, ...variables },
    }),
  );

function coldAndWarm(id: string): number[] {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const folder = mkdtempSync(join(tmpdir(), 'superstep-'));
    const both = [0, 1].map(() =>
      inNewProcess('first-launch.cjs', id, { SUPERSTEP_CACHE_DIR: folder }),
    );
    rmSync(folder, { recursive: true });
    return both;
  });
  return [0, 1].map((which) => median(rounds.map((both) => both[which])));
}

export async function firstLaunch(report: Report): Promise<void> {
  for (const { id, backend, kind } of await devices()) {
    if (kind !== 'discrete' || backend === 'webgpu') continue;
    const [theirs, warm] = coldAndWarm(id);
    const benchmark = `first launch with a warm disk cache, ${id}`;
    report({ benchmark, peer: 'a cold cache', ours: warm, theirs, target: '10' });
    if (backend !== 'cuda') continue;
    const prebuilt = 'first-launch-prebuilt.cjs';
    if (!existsSync(join(__dirname, prebuilt))) {
      console.error('Skipped the prebuilt cubin: bundle with `--cuda-arch` first.');
      continue;
    }
    const hidden = { SUPERSTEP_NVRTC: join(__dirname, 'absent'), SUPERSTEP_CACHE_DIR: 'false' };
    const ours = median(Array.from({ length: ROUNDS }, () => inNewProcess(prebuilt, id, hidden)));
    report({ benchmark: 'first launch of a cubin', peer: 'NVRTC', ours, theirs, target: '20 ms' });
  }
}
