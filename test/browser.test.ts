// A Vite app and a Next app, in Chromium.
import { eventually, project, shaded } from './support/apps';
import { open } from './support/browser';
import { recipes } from './support/docs';
import { missing, testWith, THOROUGH } from './support/machine';

const test = testWith('chromium');
const shows = (page, selector, text) =>
  eventually(async () =>
    expect(await page.textContent(selector, { timeout: 200 })).toContain(text),
  );

describe('the built Vite app, under a policy that forbids eval', () => {
  let app;
  beforeAll(() => (app = project({}, 'page')).sh('vite build'));
  const serve = () => app.serve('vite preview --host 127.0.0.1');

  test.each([
    ['webgpu', true],
    ['native', false],
  ])('runs on %s, in the page and in a worker', async (backend, webgpu) => {
    // A software adapter is used only by name.
    const { page, errors } = await open(`${await serve()}#${webgpu ? 'webgpu' : ''}`, { webgpu });
    await shows(page, 'body', shaded());
    expect(await page.evaluate('report()')).toEqual({
      backend,
      result: shaded(),
      aliased: (5 * 5 * 3) % 1000,
    });
    expect(await page.evaluate('inWorker()')).toEqual({ onGpu: webgpu, result: shaded() });
    expect(errors).toEqual([]);
  });

  test("shares the app's device and buffers", async () => {
    const { page, errors } = await open(await serve(), { webgpu: true });
    await shows(page, 'body', shaded());
    expect(await page.evaluate('share()')).toEqual({
      // The points move to -0.75 and 0.25, the middles of the first and third of four pixels.
      drawn: [255, 0, 255, 0],
      same: true,
      afterDispose: [10, 20, 30, 40, 50],
      moved: expect.stringMatching(/^invalid-argument: .* cannot move to "native:parallel"/),
      unreadable: expect.stringMatching(/^invalid-argument: .*COPY_SRC/),
      unbindable: expect.stringMatching(/^invalid-argument: .*STORAGE/),
    });
    expect(errors).toEqual([]);
  });
});

test("Vite's dev server follows a helper, and shows an error until it is mended", async () => {
  const app = project({}, 'page');
  const { page } = await open(await app.serve('vite --host 127.0.0.1'));
  await shows(page, 'body', shaded());
  app.edit('src/curve.ts', '= 3', '= 5');
  await shows(page, 'body', shaded(5));
  app.edit('src/curve.ts', '% 1000', '% Math.chance()');
  await shows(page, 'vite-error-overlay .message-body', 'curve.ts:7:');
  app.edit('src/curve.ts', /= 5([^]*)Math.chance\(\)/, '= 7$11000');
  await shows(page, 'body', shaded(7));
  await eventually(async () => expect(await page.locator('vite-error-overlay').count()).toBe(0));
  // An error that comes while the page reloads may go to the old page.
  await page.waitForLoadState('networkidle');
  app.edit('src/kernels.ts', './curve', './later');
  await shows(page, 'vite-error-overlay .message-body', 'unresolved-import');
  app.sh('sed "s/= 7/= 9/" src/curve.ts > src/later.ts');
  await shows(page, 'body', shaded(9));
});

test("Vite's dev server reloads a kernel and not the page", async () => {
  const app = project({}, 'page');
  const { page } = await open(await app.serve('vite --host 127.0.0.1'));
  await shows(page, 'body', shaded());
  await page.evaluate('window.kept = true');
  app.edit('src/kernels.ts', 'curve(x[i])', 'curve(x[i] * 2)');
  await shows(page, 'body', shaded(3 * 2 * 2));
  expect(await page.evaluate('window.kept')).toBe(true);
});

test.each([
  ['loader', 'next build'],
  ...(THOROUGH
    ? [
        ['swcPlugins', 'next build'],
        ['swcPlugins', 'next build --webpack'],
      ]
    : []),
])(
  'a Next app with %s runs on the server and in the page, after `%s`',
  async (adapter, command) => {
    const recipe = recipes.find(
      ({ file, code }) => file === 'next.config.js' && code.includes(adapter),
    );
    const app = project({ 'recipe.js': recipe.code }, 'next');
    for (const file of ['src/run.ts', 'src/kernels.ts']) app.edit(file, '.js', '');
    const env = { DEVICE: 'opencl' in missing ? 'native' : 'opencl' };
    app.sh(command, env);
    const { page } = await open(await app.serve('next start -H 127.0.0.1 -p 0', env));
    await shows(page, '#server', shaded());
    await shows(page, '#client', shaded());
  },
  300_000,
);

test("the standard library runs under Vite's dev server, and a page remembers a tuning", async () => {
  const url = await project({}, 'page').serve('vite --host 127.0.0.1');
  const { page } = await open(new URL('std.html#webgpu', url).href, { webgpu: true });
  await shows(page, 'body', 'sorted true, summed true, 1 runs');
  await page.reload();
  await shows(page, 'body', 'sorted true, summed true, 0 runs');
});
