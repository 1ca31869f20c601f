// What Superstep costs an app's build and bundle. ../builds/main.mjs does the work.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Unavailable } from '../errors';
import { Worker } from '../peers/worker';
import { once, type Run } from '../run';

const ROOT = join(__dirname, '..');
const SCRIPT = 'bench/builds/main.mjs';
const TOOLS = ['vite', 'rollup', 'webpack', 'rspack', 'esbuild', 'babel', 'swc', 'swc/transform'];

export async function builds(run: Run): Promise<void> {
  const lacking = [SCRIPT, 'dist/index.js', 'node_modules/esbuild'].find(
    (path) => !existsSync(join(ROOT, path)),
  );
  if (lacking) throw new Unavailable(`It runs only in a built clone, and there is no ${lacking}.`);
  const [files, rounds] = run.small ? [20, 1] : [1000, Number(process.env.ROUNDS ?? 9)];
  const worker = new Worker(process.execPath, [join(ROOT, SCRIPT)], 1800);
  const ready = once(() => worker.ask({ task: 'prepare', args: [files] }));
  const ask = async <Answer>(task: string, ...args: unknown[]): Promise<Answer> => {
    await ready();
    return worker.ask({ task, args });
  };

  for (const define of ['definePlainKernel', 'defineKernel']) {
    await run.benchmark(`gzipped browser bundle, with ${define}`, async (trial) =>
      trial.report({ ours: await ask('bundleSize', `launch, Vector, ${define}`), unit: 'kB' }),
    );
  }
  for (const how of ['import', 'require']) {
    await run.benchmark(`loading the runtime with ${how}`, async (trial) =>
      trial.report({ ours: await ask('loadTime', how, run.small ? 3 : 21) }),
    );
  }
  for (const tool of TOOLS) {
    await run.benchmark(`${tool}, ${files} files with no kernel`, async (trial) => {
      const [theirs, ours] = await ask<number[]>('buildTimes', tool, files, rounds);
      trial.report({ ours, peer: 'without the plugin', theirs });
    });
  }
}
