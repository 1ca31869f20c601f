// The fixtures and generated kernels on the CPU, in Chromium.
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { open } from './support/browser';
import { node, root, testWith, THOROUGH } from './support/machine';

const test = testWith('chromium');
const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const FILES = THOROUGH ? '' : '^(launch|runtime|blocks|control|threads)/';

beforeAll(() => {
  expect(
    node(['scripts/bundle.mjs', '--page', '--files', FILES], { timeout: 200_000 }),
  ).toMatchObject({
    status: 0,
    stderr: '',
  });
}, 200_000);

/** Runs one of the programs on both devices, and gives what it printed and how many workers it started. */
async function run(program, query, headers) {
  const server = createServer(({ url }, response) => {
    const isScript = url === '/program.js';
    response.writeHead(200, {
      ...headers,
      'Content-Type': `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`,
    });
    if (isScript) createReadStream(join(root, `.bundle/page-${program}.js`)).pipe(response);
    else response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    const { page } = await open(
      `http://127.0.0.1:${server.address().port}/?wasm&native:parallel&${query}`,
    );
    const lines = [];
    let workers = 0;
    page.on('worker', () => workers++);
    const ended = new Promise((resolve, reject) => {
      page.on('pageerror', reject);
      page.on('console', (message) => {
        if (message.type() === 'log') lines.push(message.text());
        if (/^native:parallel.*: \d+ /.test(message.text())) resolve();
      });
    });
    await Promise.all([ended, page.addScriptTag({ url: '/program.js' })]);
    return { output: lines.join('\n'), workers };
  } finally {
    server.close();
  }
}

describe.each([
  ['with', ISOLATED],
  ['without', {}],
])('%s cross-origin isolation', (_, headers) => {
  test('the fixtures pass', async () => {
    const { output, workers } = await run('fixtures', '', headers);
    expect(output).toMatch(
      /^wasm .*: \d{3} passed, 0 failed\nnative:parallel .*: \d{3} passed, 0 failed$/,
    );
    expect(workers > 0).toBe(headers === ISOLATED);
  }, 200_000);

  if (!THOROUGH && headers !== ISOLATED) return;
  test('generated kernels agree with JavaScript', async () => {
    const { output } = await run(
      'fuzz',
      `runs=${THOROUGH ? 40 : 20}&seed=${headers === ISOLATED ? 1000 : 2000}`,
      headers,
    );
    expect(output.match(/: \d\d programs agreed, 0 mismatches/g)).toHaveLength(2);
  });
});

test.each([
  ['workers', "script-src 'self' 'wasm-unsafe-eval'"],
  ['eval', "script-src 'self' 'wasm-unsafe-eval'; worker-src blob:"],
])('under a policy that forbids %s, the calling thread does the work', async (_, policy) => {
  const { output } = await run('fixtures', 'filter=runtime/cores', {
    ...ISOLATED,
    'Content-Security-Policy': policy,
  });
  expect(output.match(/: 4 passed, 0 failed/g)).toHaveLength(2);
});
