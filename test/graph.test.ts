// Graphs through the command line, in a page, and in the example.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { open } from './support/browser';
import { app, devices, folderWith, node, root, testWith } from './support/machine';

const CLI = join(root, 'dist/cli.js');
const SPEC = `input x: f32[2]
param w: f32[2, 2] = [[1, -2], [3, 4]]
state total: f32[2] = 0
h = relu(matmul(x, w))
next total = add(total, h)
output y = add(total, h)
`;
const [TWICE, ANSWERS] = ['{"x":[1,1]}\n{"x":[1,1]}\n', '{"y":[4,2]}\n{"y":[8,4]}\n'];
/** Sources, and the binary that format 1 made of them. */
const STORED = JSON.parse(readFileSync(join(root, 'test/formats/graph-1.json'), 'utf8'));
const storedBinary = Buffer.from(STORED.binary, 'base64');
/** By hand: (1, 2) through the matrix is (255, 1), which the kernel swaps, and the state adds up. */
const [STORED_INPUT, STORED_ANSWERS] = [
  '{"x":[1,2]}\n{"x":[1,2]}\n',
  '{"y":[1,255]}\n{"y":[2,510]}\n',
];

function commands(files) {
  const { cwd } = app({ 'model.graph': SPEC, ...files });
  return {
    cwd,
    graph: (line, input, env) =>
      node([CLI, 'graph', ...line.split(' ')], { cwd, input, env: { ...process.env, ...env } }),
  };
}

test('a binary runs with no compiler, and answers each line before the next comes', async () => {
  const { cwd, graph } = commands({
    'loaded.cjs':
      "process.on('exit', () => console.error(Object.keys(require.cache).filter((name) => /compiler|babel/.test(name))));",
  });
  expect(graph('compile model.graph -o model.bin').status).toBe(0);
  const child = spawn(process.execPath, ['-r', './loaded.cjs', CLI, 'graph', 'run', 'model.bin'], {
    cwd,
  });
  for (const answer of ANSWERS.match(/.*\n/g)) {
    child.stdin.write('{"x":[1,1]}\n');
    expect(String(await once(child.stdout, 'data'))).toBe(answer);
  }
  child.stdin.end();
  expect(String(await once(child.stderr, 'data'))).toBe('[]\n');
});

test('inputs may come with a BOM, CRLF, tabs and blank lines', () => {
  const untidy = '\uFEFF{"x":\t[1, 1]}\r\n\r\n \t\r\n{ "x": [1.0, 1e0] }';
  const { graph } = commands({ 'inputs.jsonl': untidy });
  expect([
    graph('run model.graph', untidy).stdout,
    graph('run model.graph inputs.jsonl').stdout,
  ]).toEqual([ANSWERS, ANSWERS]);
});

test('outputs have their shapes, short digits, and names for what JSON lacks', () => {
  const { graph } = commands({ 'a.graph': 'input x: f32[2, 1]\noutput x\noutput all = max(x)' });
  expect(graph('run a.graph', '{"x":[0.1,"-Infinity"]}').stdout).toBe(
    '{"x":[[0.1],["-Infinity"]],"all":0.1}\n',
  );
});

test.each([
  ['{"x":[1]}', /line 4: x must be f32\[2]/],
  ['{"x":[1,1]', /line 4: Each line must be one JSON object/],
])('the line %s ends the run, after the lines before it', (line, message) =>
  expect(commands().graph('run model.graph', `${TWICE}\n${line}\n${TWICE}`)).toMatchObject({
    status: 1,
    stdout: ANSWERS,
    stderr: expect.stringMatching(message),
  }),
);

test.each([
  ['compile bad.graph -o out.bin', 1, /bad\.graph:4:10: .*cannot multiply[^]*\^/],
  ['compile model.graph -o model.graph', 2, /would be overwritten/],
  ['compile model.graph -o out.bin --tolerance 1', 2, /go together/],
  ['compile model.graph -o out.bin --outputs z', 1, /no output "z"/],
  ['run cut.bin', 1, /cut short/],
  ['run absent.bin', 2, /does not exist/],
  ['draw model.graph', 2, /compile, run, perf, show/],
])('graph %s is refused', (line, status, message) => {
  const { cwd, graph } = commands({
    'bad.graph': SPEC.replace('x: f32[2]', 'x: f32[3]'),
    'cut.bin': storedBinary.subarray(0, 99),
  });
  expect(graph(line, '')).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect([
    existsSync(join(cwd, 'out.bin')),
    readFileSync(join(cwd, 'model.graph'), 'utf8'),
  ]).toEqual([false, SPEC]);
});

test('a spec imports a kernel, and its rewrites are measured', () => {
  const { graph } = commands({ ...STORED.sources, 'samples.jsonl': STORED_INPUT });
  expect(graph('compile stored.graph --samples samples.jsonl --tolerance 0.001').stdout).toMatch(
    /^applied: quantise w; the loss has changed by 0\n/,
  );
  expect(graph('run stored.bin', STORED_INPUT).stdout).toBe(STORED_ANSWERS);
});

test.each(devices.map(({ id }) => id).filter((id) => id !== 'check'))(
  'a binary of format 1 still runs on %s',
  (id) =>
    expect(
      commands({ 'stored.bin': storedBinary }).graph(`run stored.bin --device ${id}`, STORED_INPUT)
        .stdout,
    ).toBe(STORED_ANSWERS),
);

testWith('vulkan')('a binary whose kernels have schedules of format 3 still runs', () => {
  const { binary } = JSON.parse(
    readFileSync(join(root, 'test/formats/graph-kernels-3.json'), 'utf8'),
  );
  const x = Array.from({ length: 80_000 }, (_, i) => (i < 40_000 ? i % 2 : 3));
  const { stdout, stderr } = commands({ 'stored.bin': Buffer.from(binary, 'base64') }).graph(
    'run stored.bin --device vulkan',
    `${JSON.stringify({ x })}\n`,
    { SUPERSTEP_SCHEDULE: 'always', SUPERSTEP_DEBUG: '1' },
  );
  expect(stderr).toContain('_schedule1');
  expect(stdout).toBe('{"y":[20000,120000]}\n');
});

test('the disk cache has the graph, and under it each kernel', () => {
  const { graph } = commands({
    'other.graph': SPEC.replace('-2', '7'),
    'third.graph': `${SPEC}output z = exp(x)`,
  });
  const env = { SUPERSTEP_CACHE_DIR: folderWith({}), SUPERSTEP_DEBUG: '1' };
  const found = (name) => [
    ...new Set(
      graph(`compile ${name}.graph`, '', env).stderr.match(/(?<=found a compiled ).*(?= in)/g),
    ),
  ];
  expect(['model', 'other', 'third'].map(found)).toEqual([[], ['graph'], ['graph kernel']]);
  expect(graph('run other.bin', '{"x":[1,1]}').stdout).toBe('{"y":[4,11]}\n');
});

test('perf times each kernel, and show draws them', () => {
  const { cwd, graph } = commands();
  const { nodes, arenaBytes, regions } = JSON.parse(graph('perf model.graph --json').stdout);
  expect(nodes[0]).toEqual({ label: 'y = matmul, relu, add', ms: expect.any(Number) });
  expect(arenaBytes).toBe(Object.values(regions).reduce((a, b) => a + b));
  expect(graph('perf model.graph').stdout).toMatch(/µs +y = matmul[^]*the whole arena/);
  graph('show model.graph');
  const picture = readFileSync(join(cwd, 'model.svg'), 'utf8');
  expect(picture).toMatch(/^<svg [^]*wave 1[^]*w: f32\[2, 2][^]*y = matmul[^]*Arena[^]*<\/svg>\n$/);
  expect(picture).not.toMatch(/NaN|undefined|Infinity/);
});

testWith('chromium').each(['wasm', 'webgpu'])(
  'a page that forbids eval runs a binary on %s',
  async (device) => {
    const { cwd } = app({
      'main.js': `import { openGraph } from 'superstep/graph';
      const graph = await openGraph(await (await fetch('/binary')).arrayBuffer(), { device: '${device}' });
      document.body.innerHTML = '<p>' + (await graph.tick({ x: [1, 2] })).y;`,
    });
    const [{ text }] = buildSync({
      absWorkingDir: cwd,
      entryPoints: ['main.js'],
      bundle: true,
      format: 'esm',
      write: false,
    }).outputFiles;
    expect(text).not.toMatch(/@babel|koffi/);
    const files = {
      '/': ['text/html', '<body><script type="module" src="/main"></script>'],
      '/main': ['text/javascript', text],
    };
    const server = createServer(({ url }, response) => {
      const [type, body] = files[url] ?? ['application/octet-stream', storedBinary];
      response
        .writeHead(200, {
          'Content-Type': type,
          'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'",
        })
        .end(body);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    try {
      const { page } = await open(`http://127.0.0.1:${server.address().port}/`, {
        webgpu: device === 'webgpu',
      });
      expect(await page.textContent('p')).toBe('1,255');
    } finally {
      server.close();
    }
  },
);

describe('the Fashion-MNIST example', () => {
  const train = (...args) => node([CLI, 'run', 'examples/fashion/train.ts', ...args]);

  testWith('fashion')('trains, shrinks and serves a model', async () => {
    const out = folderWith({});
    const { stdout, stderr } = train('--out', out);
    const [whole, small] = [...stdout.matchAll(/(\d+) bytes, test accuracy ([\d.]+)%/g)].map(
      (match) => match.slice(1).map(Number),
    );
    expect(stderr).toMatch(/\[#+] epoch 3 of 3/);
    expect(whole[1]).toBeGreaterThanOrEqual(86);
    expect(Math.abs(whole[1] - small[1])).toBeLessThanOrEqual(0.5);
    // The weights shrink to a quarter, and the kernels stay.
    expect(small[0] / whole[0]).toBeLessThan(1 / 3);
    expect(readdirSync(out)).toContain('weights.safetensors');

    const server = spawn(
      process.execPath,
      [CLI, 'run', 'examples/fashion/serve.ts', join(out, 'small.bin'), '0'],
      { cwd: root },
    );
    try {
      const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
      const pictures = gunzipSync(
        readFileSync('/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz'),
      ).subarray(16);
      const post = (body) => fetch(address, { method: 'POST', body });
      const answers = await Promise.all(
        [0, 2].map(async (i) => (await post(pictures.subarray(784 * i, 784 * (i + 1)))).json()),
      );
      // The data set's own labels.
      expect(answers.map(({ label }) => label)).toEqual([9, 1]);
      expect((await post('short')).status).toBe(400);
    } finally {
      server.kill();
    }
  });

  test('says what a folder lacks', () =>
    expect(train('--data', folderWith({}))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('has no train-images-idx3-ubyte.gz'),
    }));
});

testWith('webgpu')(
  "under WebGPU's default limits, a kernel with many arrays still runs there",
  () => {
    const { cwd } = app({
      'main.mts': `import { adoptGpuDevice, globalIdx, launch, Vector } from 'superstep';
      import { capture, openGraph } from 'superstep/graph';
      import { buildGraph, compileGraph } from 'superstep/graph/compiler';
      import { createRequire } from 'node:module';
      type F = Float32Array;
      /* @kernel */
      function twice(x: F) { x[globalIdx.x] *= 2; }
      /* @kernel */
      function seven(a: F, b: F, c: F, d: F, e: F, f: F, g: F, out: F) {
        out[globalIdx.x] = a[0] + b[0] + c[0] + d[0] + e[0] + f[0] + g[0];
      }
      const gpu = (globalThis.kept = createRequire(${JSON.stringify(CLI)})('webgpu').create([]));
      await adoptGpuDevice(await (await gpu.requestAdapter()).requestDevice());
      const params = (g, count) => Array.from({ length: count }, (_, i) => g.param('w' + i, [1], i));
      for (const build of [
        (g) => params(g, 20).reduce((a, b) => g.add(a, b)),
        (g) => g.kernel(seven, params(g, 7)),
      ]) {
        const model = buildGraph((g) => g.output('y', build(g)));
        const graph = await openGraph(await compileGraph(model, { targets: ['wgsl', 'wasm'] }));
        console.log(graph.device.id, (await graph.tick()).y.join());
      }
      const [x, out] = [3, 0].map((value) => Vector.from(Float32Array.of(value)));
      const both = await capture(() => {
        launch(twice, 1, x);
        launch(seven, 1, x, x, x, x, x, x, x, out);
      });
      await both.run();
      console.log(out.device.id, (await out.read()).join());`,
    });
    const env = { ...process.env, SUPERSTEP_DISABLE: 'cuda,vulkan,opencl' };
    expect(node([CLI, 'run', 'main.mts'], { cwd, env }).stdout).toBe(
      'webgpu 190\nwebgpu 21\nwebgpu 42\n',
    );
  },
);
