// Runs real packages as they are, and with every loop offloaded that `auto` can prove. The results must be the same.
//   npm run setup && node fuzz/packages/main.js [NAME...]
const { execSync } = require('node:child_process');
const { cpSync, mkdirSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { addHook } = require('pirates');
const { compile, formatPlan } = require('../../dist/compiler.js');
const { configure, stats } = require('../../dist/index.js');
const uses = require('./uses.js');

const folder = join(__dirname, '../../.cache/packages');
const RUNTIME = JSON.stringify(require.resolve('../../dist/index.js'));
/** `Math`'s functions may differ in their last digits. */
const TOLERANCE = 1e-12;

const all = (plans) => plans.flatMap((plan) => [plan, ...all(plan.inner)]);

async function resultsOf(name, counts) {
  const load = createRequire(join(folder, 'index.js'));
  for (const path of Object.keys(load.cache)) if (path.startsWith(folder)) delete load.cache[path];
  const transform = (source, filename) => {
    const { code, plan, diagnostics } = compile(source, {
      filename,
      offload: 'auto',
      commonJs: true,
    });
    const bugs = all(plan).filter(({ reason }) => reason.includes('bug in Superstep'));
    if (diagnostics.length + bugs.length > 0)
      throw new Error(diagnostics[0]?.message ?? formatPlan(bugs));
    counts.loops += all(plan).length;
    counts.offloaded += all(plan).filter(({ offloaded }) => offloaded).length;
    return code.replace("require('superstep')", `require(${RUNTIME})`);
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
  for (const name of names) {
    const counts = { loops: 0, offloaded: 0 };
    const { launches } = stats();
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
  }
}

main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(uses));
