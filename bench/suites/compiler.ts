import { compile } from '../../packages/compiler/src/index';
import source from '../kernels.ts?text';
import { race, type Report } from '../measure';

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
