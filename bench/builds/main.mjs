// What Superstep costs an app: the size of the runtime, the time to import it, and the time that each
// plugin adds to a build with no kernel. It is a worker (see ../peers/worker.ts) for ../suites/builds.ts.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import install from '../../test/support/install.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const cwd = here('../../.cache/tools/app');
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const node = (...args) =>
  execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A module of about 60 lines, which imports two others. */
function moduleOf(k, files) {
  const children = [2 * k + 1, 2 * k + 2].filter((child) => child < files);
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

function writeApp(files) {
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(join(cwd, 'src'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(cwd, 'tsconfig.json'), '{}');
  for (let k = 0; k < files; k++) writeFileSync(join(cwd, `src/m${k}.ts`), moduleOf(k, files));
  writeFileSync(
    join(cwd, 'src/main.ts'),
    "import { run } from './m0.ts';\nconsole.log(run([{ name: '', price: 2 }]));",
  );
  cpSync(here('tools.mjs'), join(cwd, 'tools.mjs'));
}

/** Installs the tools in .cache/tools, and writes an app there. */
function prepare(files) {
  try {
    install(join(cwd, '..'));
  } catch (error) {
    const reason = String(error.stderr ?? error.message)
      .trim()
      .split('\n')[0];
    return { unavailable: `The build tools could not be installed (${reason}).` };
  }
  writeApp(files);
  return { answer: null };
}

/** In kB. */
function bundleSize(names) {
  const { outputFiles } = buildSync({
    stdin: { contents: `export { ${names} } from 'superstep';`, resolveDir: cwd },
    ...{ bundle: true, platform: 'browser', minify: true, format: 'esm', write: false },
  });
  return { answer: gzipSync(outputFiles[0].contents).length / 1000 };
}

function loadTime(how, rounds) {
  const [file, load] =
    how === 'import' ? ['import.mjs', 'await import'] : ['require.cjs', 'require'];
  const timed = `const start = performance.now(); ${load}('superstep'); const end = performance.now();`;
  writeFileSync(join(cwd, file), `${timed} console.log(end - start);`);
  return { answer: median(Array.from({ length: rounds }, () => Number(node(file)))) / 1000 };
}

/** The seconds of a whole process, whose output must work. */
function timeBuild(name, hasPlugin, files) {
  rmSync(join(cwd, 'out'), { recursive: true, force: true });
  const start = performance.now();
  node(
    '--input-type=module',
    '-e',
    `await (await import('./tools.mjs')).TOOLS['${name}'](${hasPlugin})`,
  );
  const seconds = (performance.now() - start) / 1000;
  const printed = Number(node('out/main.js'));
  if (printed !== files * 2 * 15) throw new Error(`The build by ${name} printed ${printed}.`);
  return seconds;
}

/** Without the plugin and with it, in turns. The first of several rounds only warms the caches. */
function buildTimes(name, files, count) {
  const rounds = Array.from({ length: count > 1 ? count + 1 : 1 }, () =>
    [false, true].map((hasPlugin) => timeBuild(name, hasPlugin, files)),
  ).slice(-count);
  return { answer: [0, 1].map((i) => median(rounds.map((round) => round[i]))) };
}

const TASKS = { prepare, bundleSize, loadTime, buildTimes };

function replyTo({ task, args }) {
  try {
    return TASKS[task](...args);
  } catch (error) {
    return { error: error.message };
  }
}

for await (const line of createInterface(process.stdin))
  console.log(`reply ${JSON.stringify(replyTo(JSON.parse(line)))}`);
