// A linked Superstep lies outside the app's node_modules, so its parts must find each other by themselves.
import { linked, project } from '../support/apps';
import { THOROUGH } from '../support/machine';

const MAIN = `import { globalIdx, launch, Vector } from 'superstep';
  import { capture } from 'superstep/graph';
  import { max, philox } from 'superstep/std';
  declare const console: { log(...values: unknown[]): void };
  /* @kernel */
  function draw(x: Uint32Array) { x[globalIdx.x] = philox([0, 0, 0, 0], [0, 0])[0]; }
  const x = new Vector(Uint32Array, 1);
  void launch(draw, 1, x).then(async () => console.log((await max(x)).toString(16), typeof capture));`;
/** The first word of Random123's known answer for zeros. */
const PRINTED = '6627e8d5 function\n';

const app = (files) => linked(project({ 'src/main.ts': MAIN, ...files }));
const settings = (browser) => ({
  SETTINGS: JSON.stringify({ browser, checkTypes: false, minify: false }),
});

test.each([
  ['rollup -c', true],
  ['node esbuild.config.js', true],
  ['node esbuild.config.js', false],
  ...(THOROUGH
    ? [
        ['rspack build', true],
        ['vite build', true],
        ['vite build', false],
        ['webpack', true],
        ['webpack', false],
        ['rspack build', false],
      ]
    : []),
])('%s, for a browser: %s', (command, browser) => {
  const { sh } = app();
  sh(command, settings(browser));
  expect(sh('node out/main.*js')).toBe(PRINTED);
});

test("Vite's dev server runs it on the server", () => {
  const { sh, edit } = app({
    'ssr.js': `import { createServer } from 'vite';
      const server = await createServer({ server: { middlewareMode: true, ws: false }, logLevel: 'warn' });
      await server.ssrLoadModule('/src/main.ts');
      await server.close();`,
  });
  edit('vite.config.js', 'ssr: { noExternal: true },', '');
  expect(sh('node ssr.js')).toBe(PRINTED);
});
