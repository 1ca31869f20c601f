// The playground in Chromium. Its screenshots go to .cache/screenshots.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { open } from './support/browser';
import { folderWith, node, root, testWith, THOROUGH } from './support/machine';

const test = testWith('chromium');
let [server, url] = [];

beforeAll(async () => {
  server = spawn(process.execPath, ['playground/main.mjs', '--port', '0'], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  url = /http\S+/.exec(await once(server.stdout, 'data'))[0];
});
afterAll(() => server.kill());

async function visit(sample, options) {
  const { page, errors } = await open(`${url}#${sample}`, options);
  page.setDefaultTimeout(60_000);
  const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  return {
    page,
    errors,
    shows,
    async type(text) {
      await page.click('#editor .cm-content');
      await page.keyboard.press('Control+a');
      await page.keyboard.insertText(text);
    },
    shoot: (name) => page.screenshot({ path: join(root, `.cache/screenshots/${name}.png`) }),
    pixel: (x, y) =>
      page.$eval(
        'canvas',
        (canvas, at) => [...canvas.getContext('2d').getImageData(...at, 1, 1).data],
        [x, y],
      ),
  };
}

const program = (body) => `import { globalIdx, launch } from 'superstep';
/* @kernel */
function paint(pixels: Uint32Array) {
  const { x, y } = globalIdx;
  ${body}
}
export default (pixels, width, height) => launch(paint, [width, height], pixels);
`;

test("each sample draws JavaScript's picture", async () => {
  const { page, errors, shows, shoot } = await visit('mistakes');
  await shows('#problems', /divergent-barrier/);
  await shoot('mistakes');
  for (const [name, baseline] of Object.entries({
    mandelbrot: 'Plain loop',
    blur: 'one thread',
    ...(THOROUGH && { loop: 'Plain loop', spheres: 'Plain loop' }),
    answer: 'Plain loop',
  })) {
    await page.selectOption('#sample', name);
    await page.waitForSelector('#status[data-state=running]');
    await page.waitForSelector('#status:not([data-state=running])');
    expect(await page.innerText('#result')).toMatch(
      new RegExp(`On wasm.*\n[\\d.]+ ms\n.*${baseline}\n[\\d.]+ ms\n`),
    );
    expect(await page.getAttribute('#status', 'data-state')).toBe('same');
    await shoot(name);
  }
  expect(await page.textContent('#status')).toMatch(/^Every pixel/);
  expect(errors).toEqual([]);
});

test('an edit shows its errors in place, then its code, and runs on WebGPU', async () => {
  const { page, errors, shows, type, pixel } = await visit('mistakes', { webgpu: true });
  await type(program('pixels[x > 3] = 1;'));
  await shows('#editor .cm-lintRange-error', /^x > 3$/);
  await shows('#problems', /^5:10 type-mismatch/);

  await type(program('pixels[y * 1024 + x] = 0xff000000 | (y << 8) % 65536 | (x * 12345) % 256;'));
  for (const [tab, text] of Object.entries({
    cuda: '__global__',
    opencl: '__kernel',
    wgsl: '@compute',
  })) {
    await page.click(`[name=${tab}]`);
    await shows('#listing', new RegExp(`${text}[^]*12345`));
  }
  expect(await page.locator('#problems li, .cm-lintRange').count()).toBe(0);
  await page.selectOption('#device', 'webgpu');
  await shows('#result', /On webgpu[^]*Every pixel/);
  expect(await pixel(700, 300)).toEqual([(700 * 12345) % 256, 300 % 256, 0, 255]);

  await page.selectOption('#sample', 'loop');
  await page.click('[name=plan]');
  await shows('#listing', /not offloaded: one iteration writes[^]*offloaded: it is marked/);
  await shows('#times', /On webgpu/);
  expect(errors).toEqual([]);
});

test('a program that fails, prints or never ends leaves the page working, and a draft is kept', async () => {
  const { page, shows, type } = await visit('mistakes');
  const run = async (source) => (await type(source), page.keyboard.press('Control+Enter'));
  await run(program('pixels[x] = pixels[-1 - x];'));
  await shows('#status', /\[out-of-range\].*draw\.ts:5/);
  await run("console.log('said', { a: 1 });");
  await shows('#result', /needs `export default function[^]*said {"a":1}/);
  await run('export default function draw( {');
  await shows('#problems', /syntax-error/);
  await run("import fs from 'node:fs'; export default () => fs;");
  await shows('#status', /not "node:fs"/);
  await run('export default () => {};');
  await shows('#status', /Nothing ran on wasm/);

  await run('export default () => { for (;;); };');
  await page.click('#run:text("Stop")');
  await shows('#status', /Stopped/);
  await page.reload();
  await shows('#status', /your draft/);
  await shows('#editor', /for \(;;\)/);
  await page.click('#reset');
  await shows('#problems', /divergent-barrier/);
});

it('is written to a folder, and refuses a wrong port', () => {
  const folder = folderWith({});
  expect(node(['playground/main.mjs', '--out-dir', folder]).status).toBe(0);
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(['index.html', 'page.js']));
  expect(node(['playground/main.mjs', '--port', 'x'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--port takes/),
  });
});
