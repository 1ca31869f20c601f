import { compile } from '../../packages/compiler/src/index';
import source from '../kernels.ts?text';
import { race } from '../measure';
import { once, type Run } from '../run';

const KERNEL = /^\/\* @kernel.*?^}/gms;

const PREAMBLE =
  "import { barrier, globalIdx, threadIdx, type i32 } from 'superstep'; const add = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });";

/** One step of a kernel, which is repeated to make it long. A usual kernel has about four. */
const STEPS: Record<string, (k: number) => string> = {
  arithmetic: (k) =>
    `const a${k} = x[i + ${k}] * s, b${k} = Math.max(a${k}, ${k}); if (b${k} > s) s += b${k} / 2; else x[i * n + ${k}] = s;`,
  loops: (k) => `for (let j = ${k}; j < n; j++) { if (j === i) continue; s += x[j * n + ${k}]; }`,
  records: (k) =>
    `const p${k} = all[i + ${k}]; v = p${k}.x > s ? add(v, p${k}) : { x: s, y: v.x }; p${k}.y += v.y; v.x *= 2;`,
  barriers: (k) =>
    `const t${k} = x[threadIdx.x + ${k}]; barrier(); if (i < n) x[i] = t${k} + s; s += t${k}; barrier();`,
};

const kernelOf = (step: (k: number) => string, count: number): string => `${PREAMBLE}
/* @kernel */ function long(x: Float32Array, all: { x: number; y: number }[], n: i32) {
const i = globalIdx.x; let s = 0.5, v = { x: 0, y: 0 };
${Array.from({ length: count }, (_, k) => step(k)).join('\n')}
x[i] = s + v.x; }`;

/** Source to code and source map, for every target. */
export async function compileTime(run: Run): Promise<void> {
  const repeated =
    (text: string) =>
    (repeats: number): void => {
      for (let i = 0; i < repeats; i++) {
        const { code, diagnostics } = compile(text, { filename: 'kernels.ts' });
        if (diagnostics.length > 0 || !code) throw new Error(diagnostics[0].message);
      }
    };
  const files = source
    .match(KERNEL)!
    .map((kept) => source.replace(KERNEL, (kernel) => (kernel === kept ? kernel : '')));
  const times = once(() =>
    race(files.map(repeated), { repeats: run.small ? 1 : 5, rounds: 15 }, run.small),
  );
  await run.benchmark('compiling a kernel, mean', async (trial) => {
    const total = (await times()).reduce((sum, time) => sum + time);
    trial.report({ ours: total / files.length, target: { atMost: 0.02 } });
  });
  await run.benchmark('compiling a kernel, slowest', async (trial) =>
    trial.report({ ours: Math.max(...(await times())) }),
  );

  for (const [name, step] of Object.entries(STEPS)) {
    await run.benchmark(`compiling ten times the ${name}`, async (trial) => {
      const [ours, theirs] = await race(
        (run.small ? [10, 1] : [40, 4]).map((count) => repeated(kernelOf(step, count))),
        { repeats: run.small ? 1 : 2, rounds: 7 },
        run.small,
      );
      trial.report({ ours, peer: 'the usual size', theirs, target: { speed: 0.1 } });
    });
  }

  const unmarked = source.replaceAll('@kernel', 'kernel').repeat(100);
  const search = (repeats: number): void => {
    // A changing start keeps the engine from hoisting the search out of the loop.
    for (let i = 0; i < repeats; i++)
      if (unmarked.includes('@kernel', i & 1)) throw new Error('marked');
  };
  await run.benchmark(`a ${Math.round(unmarked.length / 1000)} kB file with no marker`, (trial) =>
    trial.compare({
      ours: repeated(unmarked),
      peers: [{ name: 'string search', prepare: () => search }],
    }),
  );
}
