import { compile } from '../../packages/compiler/src/index';
import source from '../kernels.ts?text';
import { race, type Report } from '../measure';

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
export async function compileTime(report: Report): Promise<void> {
  const [head, ...parts] = source.split(/(?=\/\* @kernel)/);
  const repeated =
    (text: string) =>
    (repeats: number): void => {
      for (let i = 0; i < repeats; i++) {
        const { code, diagnostics } = compile(text, { filename: 'kernels.ts' });
        if (diagnostics.length > 0 || !code) throw new Error(diagnostics[0].message);
      }
    };
  const files = parts.map(
    (part) => `${head}${part.includes('const TILE') ? '' : 'const TILE = 16;\n'}${part}`,
  );
  const times = await race(files.map(repeated), { repeats: 5, rounds: 15 });
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  report({ benchmark: 'compiling a kernel, mean', peer: '', ours: mean, target: '20 ms' });
  report({ benchmark: 'compiling a kernel, slowest', peer: '', ours: Math.max(...times) });

  for (const [name, step] of Object.entries(STEPS)) {
    const [ours, theirs] = await race(
      [40, 4].map((count) => repeated(kernelOf(step, count))),
      { repeats: 2, rounds: 7 },
    );
    report({
      benchmark: `compiling ten times the ${name}`,
      peer: 'the usual size',
      ours,
      theirs,
      target: 'about 0.1',
    });
  }

  const unmarked = source.replaceAll('@kernel', 'kernel').repeat(100);
  const search = (repeats: number): void => {
    // A changing start keeps the engine from hoisting the search out of the loop.
    for (let i = 0; i < repeats; i++)
      if (unmarked.includes('@kernel', i & 1)) throw new Error('marked');
  };
  const [ours, theirs] = await race([repeated(unmarked), search]);
  report({
    benchmark: `a ${Math.round(unmarked.length / 1000)} kB file with no marker`,
    peer: 'string search',
    ours,
    theirs,
  });
}
