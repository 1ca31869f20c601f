// Runs real packages as they are, and with every loop offloaded that `auto` can prove. The results must be the same.
// labels.json has the lines of parallel loops in some packages' main files, which are model-labelled: the outermost of
// each nest that grows with the input, and that the use reaches. It counts those whose own kernel ran.
//   npm run setup && node fuzz/packages/main.js [NAME...]
const { execSync } = require('node:child_process');
const { cpSync, mkdirSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { basename, join } = require('node:path');
const { addHook } = require('pirates');
const { compile, formatPlan } = require('../../dist/compiler.js');
const { configure, defineLoop, stats } = require('../../dist/index.js');
const labels = require('./labels.json');
const uses = require('./uses.js');

const folder = join(__dirname, '../../.cache/packages');
/** `Math`'s functions may differ in their last digits. */
const TOLERANCE = 1e-12;

const all = (plans) => plans.flatMap((plan) => [plan, ...all(plan.inner)]);

/** Each kernel of the runs that a device has finished, as `file:line`. */
const finished = new Set();

globalThis.watchedRuntime = {
  defineLoop(spec) {
    const loop = defineLoop(spec);
    const run = loop.run.bind(loop);
    loop.run = (...args) => {
      const outcome = run(...args);
      for (const { name } of outcome.results ? spec.versions()[0].artifacts : [])
        finished.add(`${spec.file}:${name.replace('loop', '')}`);
      return outcome;
    };
    return loop;
  },
};

function readModule(specifier, importer) {
  if (!specifier.startsWith('.')) return undefined;
  let filename;
  try {
    filename = createRequire(importer).resolve(specifier);
  } catch {
    // A bundle's comments may name files that it does not ship.
    return undefined;
  }
  return filename.endsWith('js') ? { filename, source: readFileSync(filename, 'utf8') } : undefined;
}

async function resultsOf(name, counts) {
  const load = createRequire(join(folder, 'index.js'));
  for (const path of Object.keys(load.cache)) if (path.startsWith(folder)) delete load.cache[path];
  const transform = (source, filename) => {
    const { code, plan, diagnostics } = compile(source, {
      filename,
      offload: 'auto',
      commonJs: true,
      readModule,
    });
    const bugs = all(plan).filter(({ reason }) => reason.includes('bug in Superstep'));
    if (diagnostics.length + bugs.length > 0)
      throw new Error(diagnostics[0]?.message ?? formatPlan(bugs));
    counts.loops += all(plan).length;
    counts.offloaded += all(plan).filter(({ offloaded }) => offloaded).length;
    return code.replace("require('superstep')", 'globalThis.watchedRuntime');
  };
  const matcher = (path) => !!counts && path.startsWith(folder);
  const revert = addHook(transform, { exts: ['.js', '.cjs'], matcher, ignoreNodeModules: false });
  try {
    return await uses[name](load(name), load);
  } finally {
    revert();
  }
}

async function main(names) {
  mkdirSync(folder, { recursive: true });
  cpSync(join(__dirname, 'package.json'), join(folder, 'package.json'));
  execSync('npm install --ignore-scripts --no-audit --no-fund --silent', { cwd: folder });
  configure({ loops: 'always' });
  let [labelled, ran] = [0, 0];
  for (const name of names) {
    const counts = { loops: 0, offloaded: 0 };
    const { launches } = stats();
    finished.clear();
    const [expected, actual] = [await resultsOf(name), await resultsOf(name, counts)];
    const agrees = expected.every(
      (list, i) =>
        list.length > 0 &&
        list.length === actual[i].length &&
        [...list].every(
          (value, k) =>
            Object.is(value, actual[i][k]) || Math.abs(value - actual[i][k]) < TOLERANCE,
        ),
    );
    console.log(
      `${name}: ${counts.offloaded} of ${counts.loops} loops offloaded, ${stats().launches - launches} launches, ${agrees ? 'the same results' : 'OTHER RESULTS'}`,
    );
    if (!agrees) process.exitCode = 1;
    if (!labels[name]) continue;
    const file = basename(require.resolve(name, { paths: [folder] }));
    const missed = labels[name].filter((line) => !agrees || !finished.has(`${file}:${line}`));
    if (missed.length > 0)
      console.log(`  parallel, and not run on a device: line ${missed.join(', ')}`);
    labelled += labels[name].length;
    ran += labels[name].length - missed.length;
  }
  console.log(`${ran} of ${labelled} labelled loops ran on a device`);
}

main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(uses));
