// The code that an offloaded run of loops adds to its module. The original loops stay, behind a test.
import { LOOP_FORMAT, type LoopSpec } from '@superstep/runtime';
import { storedIn } from '../ir/uses';
import { nameOfArray, printExpression } from '../output/expressions';
import { javaScriptOf, Raw } from '../output/values';
import { HostPrinter } from './program';
import type { Region } from './region';
import { foldsOf } from './totals';

/** `before`, the statement of the source at these offsets, and `after` make one statement, which takes its place. */
export interface WrappedStatement {
  start: number;
  end: number;
  before: string;
  after: string;
}

/** The argument of `defineLoop`. `artifacts` are by kernel, then by version, and each may have its fallback. `folders` are by key. */
export function specOf(
  region: Region,
  artifacts: string[][][],
  folders: Map<string, string>,
  about: Pick<LoopSpec, 'file' | 'origin' | 'recorded'>,
): string {
  const { statements, arrays, kernels, versions, force, awaits } = region;
  const compiled = versions.map((types, i) => ({
    arrays: types,
    artifacts: artifacts.map((all) => new Raw(all[i][0])),
    fallbacks: artifacts.some((all) => all[i][1])
      ? artifacts.map((all) => (all[i][1] ? new Raw(all[i][1]) : null))
      : undefined,
  }));
  const members = [...folders].map(([key, artifact]) => `${javaScriptOf(key)}: ${artifact}`);
  return javaScriptOf({
    format: LOOP_FORMAT,
    ...about,
    line: statements[0].node.loc!.start.line,
    force: force || undefined,
    awaits: awaits || undefined,
    arrays: arrays.map(({ array, reads }) => ({ name: nameOfArray(array), reads })),
    kernels: kernels.map(({ parallel }) => ({
      arrays: parallel.arrays.map((array) => arrays.findIndex((one) => one.array === array)),
      writes: parallel.arrays.map((array) => storedIn(parallel.grid).includes(array)),
      tested:
        parallel.tested.length > 0
          ? parallel.tested.map((array) => parallel.arrays.indexOf(array))
          : undefined,
      totals: foldsOf(parallel.reductions),
    })),
    program: new Raw(new HostPrinter(region).text),
    versions: new Raw(`() => ${javaScriptOf(compiled)}`),
    folders: folders.size > 0 ? new Raw(`() => ({ ${members.join(', ')} })`) : undefined,
  });
}

/**
 * It makes no closure, which would slow the original's variables. Whatever the test throws, such as on a variable that is not
 * set yet, is for the original to find.
 */
export function wrappersOf(
  { statements, inputs, outputs, work, awaits }: Region,
  loop: string,
): WrappedStatement[] {
  const [outcome, amount] = [`${loop}_outcome`, `${loop}_work`];
  const call = `${awaits ? 'await ' : ''}${loop}.run(${amount}, [${inputs.map(({ name }) => name).join(', ')}])`;
  const ask = `var ${outcome} = null; try { const ${amount} = ${printExpression(work)}; if (${amount} > ${loop}.least) ${outcome} = ${call}; } catch {}`;
  const results = outputs.map(({ name }, i) => `${name} = ${outcome}.results[${i}]; `).join('');
  const offloaded = `${outcome} && ${outcome}.results`;
  return statements.map(({ node }, i) => ({
    start: node.start!,
    end: node.end!,
    before:
      i === 0 ? `{ ${ask} if (${offloaded}) { ${results}} else { ` : `{ if (!(${offloaded})) { `,
    after: i === statements.length - 1 ? ` } if (${outcome}) ${outcome}.ran(); }` : ' } }',
  }));
}
