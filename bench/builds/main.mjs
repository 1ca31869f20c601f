// What Superstep costs an app: the size of the runtime, the time to import it, and the time that each
// plugin adds to a build with no kernel. It installs the tools in .cache/tools, and runs those named, or all.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import install from '../../test/support/install.js';
import { TOOLS } from './tools.mjs';

const FILES = 1000;
const ROUNDS = Number(process.env.ROUNDS ?? 9);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const cwd = here('../../.cache/tools/app');
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const node = (...args) =>
  execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });

/** A module of about 60 lines, which imports two others. */
function moduleOf(k) {
  const children = [2 * k + 1, 2 * k + 2].filter((child) => child < FILES);
  const functions = Array.from(
    { length: 5 },
    (_, i) => `
/** The total of the items that cost more than a limit. */
export function total${i}(items: Item[], limit: number = ${Math.random().toFixed(3)}): number {
  let sum = 0;
  for (const { name, price } of items) {
    if (price > limit && !name.startsWith('${Math.random().toString(36)}')) {
      sum += price * ${i + 1};
    }
  }
  return sum;
}`,
  );
  return `${children.map((child) => `import { run as run${child} } from './m${child}.ts';`).join('\n')}
interface Item { name: string; price: number }
${functions.join('\n')}
export const run = (items: Item[]): number =>
  ${[...functions.map((_, i) => `total${i}(items)`), ...children.map((child) => `run${child}(items)`)].join(' + ')};
`;
}

function writeApp() {
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(join(cwd, 'src'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(cwd, 'tsconfig.json'), '{}');
  for (let k = 0; k < FILES; k++) writeFileSync(join(cwd, `src/m${k}.ts`), moduleOf(k));
  writeFileSync(
    join(cwd, 'src/main.ts'),
    "import { run } from './m0.ts';\nconsole.log(run([{ name: '', price: 2 }]));",
  );
  cpSync(here('tools.mjs'), join(cwd, 'tools.mjs'));
}

function reportRuntime() {
  for (const names of ['launch, Vector, definePlainKernel', 'launch, Vector, defineKernel']) {
    const { outputFiles } = buildSync({
      stdin: { contents: `export { ${names} } from 'superstep';`, resolveDir: cwd },
      ...{ bundle: true, platform: 'browser', minify: true, format: 'esm', write: false },
    });
    const size = gzipSync(outputFiles[0].contents).length / 1000;
    console.log(`A browser bundle of ${names}: ${size.toFixed(1)} kB gzipped`);
  }
  for (const [file, load] of [
    ['import.mjs', 'await import'],
    ['require.cjs', 'require'],
  ]) {
    const timed = `const start = performance.now(); ${load}('superstep'); const end = performance.now();`;
    writeFileSync(join(cwd, file), `${timed} console.log(end - start);`);
    const time = median(Array.from({ length: 21 }, () => Number(node(file))));
    console.log(`${load}('superstep'): ${time.toFixed(1)} ms`);
  }
}

/** The milliseconds of a whole process, whose output must work. */
function timeBuild(name, hasPlugin) {
  rmSync(join(cwd, 'out'), { recursive: true, force: true });
  const start = performance.now();
  node(
    '--input-type=module',
    '-e',
    `await (await import('./tools.mjs')).TOOLS['${name}'](${hasPlugin})`,
  );
  const time = performance.now() - start;
  const printed = Number(node('out/main.js'));
  if (printed !== FILES * 2 * 15) throw new Error(`The build by ${name} printed ${printed}.`);
  return time;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TOOLS);
const unknown = names.find((name) => !Object.hasOwn(TOOLS, name));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(TOOLS).join(', ')}.`);
install(join(cwd, '..'));
writeApp();
reportRuntime();
console.log('\n| tool | alone | with Superstep | slower by |\n|---|---|---|---|');
for (const name of names) {
  const [, ...rounds] = Array.from({ length: ROUNDS + 1 }, () =>
    [false, true].map((hasPlugin) => timeBuild(name, hasPlugin)),
  );
  const [alone, ours] = [0, 1].map((i) => median(rounds.map((round) => round[i])).toFixed(0));
  const slower = 100 * (median(rounds.map(([a, b]) => b / a)) - 1);
  console.log(`| ${name} | ${alone} ms | ${ours} ms | ${slower.toFixed(1)}% |`);
}
