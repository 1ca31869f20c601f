// One app, built by every tool.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { eventually, project, shaded } from '../support/apps';
import { LOOPS, loopSums } from '../support/loops';
import { missing, testThoroughly, THOROUGH } from '../support/machine';
import { PROJECTS } from '../support/tsconfigs';

const BUNDLERS = {
  vite: 'vite build',
  rollup: 'rollup -c',
  esbuild: 'node esbuild.config.js',
  webpack: 'webpack',
  ...(THOROUGH && { 'the loader': 'webpack -c loader.config.js' }),
  rspack: 'rspack build',
  "rspack with SWC's plugin": 'rspack build -c rspack-swc.config.js',
};
const OLDEST_SWC = 'node swc.build.js swc-oldest';
const TOOLS = {
  ...BUNDLERS,
  babel: 'babel src -d out -x .ts -s --config-file ./babel.build.js',
  swc: 'node swc.build.js @swc/core',
  'swc with the pre-pass': 'node swc.build.js superstep/swc/transform',
  ...(THOROUGH && { 'swc 1.15': OLDEST_SWC }),
};

const asking = (settings) => ({ SETTINGS: JSON.stringify(settings) });
/** Checking types and minifying are most of a webpack build. The tests of whole apps do both. */
const QUICK = { checkTypes: false, minify: false };
const mainOf = (app) =>
  existsSync(join(app.cwd, 'out/main.cjs')) ? 'out/main.cjs' : 'out/main.js';
const scriptsOf = (app) =>
  readdirSync(join(app.cwd, 'out'), { recursive: true })
    .filter((name) => /js$/.test(name))
    .map((name) => `out/${name}`);
const codeOf = (app) => scriptsOf(app).map(app.read).join('\n');

describe.each(Object.entries(TOOLS))('%s', (tool, command) => {
  /** The other tools share that code with one of these. */
  const testOn = (...tools) => (tools.includes(tool) ? test : testThoroughly);

  // recipes.test.ts builds an app with each of the others.
  testOn(
    'vite',
    'esbuild',
    'rspack',
    "rspack with SWC's plugin",
    'swc with the pre-pass',
  )('builds an app that runs, with no warning', () => {
    const app = project();
    expect(app.sh(command)).not.toMatch(/warn|\(!\)|error/i);
    for (const device of ['native', ...(THOROUGH && !('opencl' in missing) ? ['opencl'] : [])])
      expect(app.sh(`node ${mainOf(app)}`, { SUPERSTEP_DEVICE: device })).toBe(`${shaded()}\n`);
    expect(codeOf(app)).toContain('shade_general(');
  });

  testOn(
    'vite',
    'rspack',
    'babel',
    'swc',
  )('takes options, offloads loops by a profile, and maps a closure to its source', () => {
    const app = project({
      'src/loops.ts': LOOPS['loops.ts'],
      'profile.json': LOOPS['profile.json'],
    });
    app.edit(
      'src/main.ts',
      /void run.*/,
      "import { sums } from './loops.js';\nvoid sums().then(console.log);\n$&",
    );
    const options = {
      targets: ['wasm', 'js'],
      offload: 'auto',
      dumpGpuPlan: true,
      profile: 'profile.json',
    };
    const plan = app.sh(command, asking({ ...QUICK, options }));
    expect(plan).toMatch(/loops\.ts:3: offloaded[^]*loops\.ts:5: not offloaded: .*`y\[i - 1]`/);
    const output = app.sh(`node ${mainOf(app)}`, {
      SUPERSTEP_DEBUG: '1',
      SUPERSTEP_DEVICE: 'wasm',
    });
    expect(output).toContain(`${loopSums()}\n`);
    expect(output).toContain('loops.ts:3 runs on wasm: the profile says so');
    expect(output).toContain('loops.ts:12 runs on wasm: it is forced');

    expect(codeOf(app)).not.toContain('shade_general(');
    const script = scriptsOf(app).find((name) => app.read(name).includes('54321'));
    const lines = app.read(script).split('54321')[0].split('\n');
    const place = originalPositionFor(new TraceMap(app.read(`${script}.map`)), {
      line: lines.length,
      column: lines.at(-1).length,
    });
    expect(place).toMatchObject({ source: expect.stringMatching(/kernels\.ts$/), line: 7 });
  });

  testOn(
    'vite',
    'esbuild',
    'rspack',
    'babel',
    'swc',
  )('reports an error in a kernel', () => {
    const app = project();
    app.edit('src/kernels.ts', '54321', 'Math.chance()');
    expect(app.run(command, asking(QUICK))).toEqual({
      status: 1,
      output: expect.stringMatching(/kernels\.ts:7:24: error \[[a-z-]+\][^]*> 7 \|[^]*Fix: /),
    });
  });

  testOn(
    'esbuild',
    'babel',
    'swc',
  )('refuses an unknown option', () => {
    const { status, output } = project().run(
      command,
      asking({ ...QUICK, options: { target: 'js' } }),
    );
    expect(output).toContain('"target" is unknown');
    expect(status).not.toBe(0);
  });
});

test('the oldest SWC builds an app that runs', () => {
  expect(project().sh(`${OLDEST_SWC} && node out/main.js`)).toBe(`${shaded()}\n`);
});

test.each(
  Object.entries(BUNDLERS).filter(([name]) => THOROUGH || /^(vite|esbuild|rspack)$/.test(name)),
)('%s builds for a browser, with nothing unused', (name, command) => {
  const app = project();
  expect(app.sh(command, asking({ browser: true, checkTypes: false }))).not.toMatch(
    /warn|\(!\)|error/i,
  );
  expect(app.sh(`node ${mainOf(app)}`)).toBe(`${shaded()}\n`);
  expect(codeOf(app)).not.toMatch(/koffi|["'`]node:|98765|\beval\(/);
  // Rollup and SWC do not say what a build is for.
  if (!/rollup|SWC/.test(name)) expect(codeOf(app)).not.toMatch(/__global|has a data race on/);
});

test.each([
  ['rspack', 'rspack build --watch'],
  ...(THOROUGH
    ? [
        ['rollup', 'rollup -c -w'],
        ['webpack', 'webpack --watch'],
      ]
    : []),
])('%s, when it watches, follows a helper and a new marker', async (_, command) => {
  const app = project();
  app.edit('src/kernels.ts', /@kernel/g, 'kernel');
  app.start(command, asking({ minify: false }));
  const prints = (text) =>
    eventually(() => expect(app.run(`node ${mainOf(app)}`).output).toContain(text));
  await prints('not-a-kernel');
  app.edit('src/kernels.ts', /\* kernel/g, '* @kernel');
  await prints(shaded());
  app.edit('src/curve.ts', '= 3', '= 5');
  await prints(shaded(5));
});

test.each([
  [
    'esbuild',
    'esbuild.config.js',
    'bundle: true,',
    "bundle: true, alias: { curves: './src/curve.ts' },",
  ],
  [
    'webpack',
    'webpack-like.js',
    'resolve: {',
    'resolve: { alias: { curves: `${process.cwd()}/src/curve.ts` },',
  ],
])("a kernel imports through %s's alias", (tool, config, from, to) => {
  const app = project();
  app.edit(config, from, to);
  app.edit('src/kernels.ts', './curve.js', 'curves');
  app.sh(BUNDLERS[tool], asking(QUICK));
  expect(app.sh(`node ${mainOf(app)}`)).toBe(`${shaded()}\n`);
});

test("Rollup's adapter follows the tsconfig in a file whose types it strips", () => {
  const app = project();
  app.edit('tsconfig.json', '"target": "es2022"', '"target": "es2021"');
  app.write('src/main.ts', `${PROJECTS.assigned[1]['main.ts']}\nconsole.log(result);`);
  app.sh(BUNDLERS.rollup, asking(QUICK));
  expect(app.sh('node out/main.js')).toBe(`${PROJECTS.assigned[0]}\n`);
});
