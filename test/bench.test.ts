import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, node, THOROUGH } from './support/machine';

function bench(...args) {
  const out = folderWith({});
  const env = { ...process.env, SUPERSTEP_DISABLE: 'cuda,vulkan,opencl,webgpu' };
  const result = node(['.bundle/bench.cjs', '--out', out, ...args], { env });
  return { ...result, read: (name) => readFileSync(join(out, name), 'utf8') };
}

test('it shows progress and a table, and writes JSON and a chart', () => {
  const { status, stdout, stderr, read } = bench(
    'native',
    'cuda',
    '--small',
    '--filter',
    'stencil',
  );
  expect(status).toBe(0);
  expect(stderr).toMatch(/suite 1 of 2.*stencil/);
  expect(stdout).toMatch(/^\| native +\| 2-D stencil.*plain loop/m);
  expect(JSON.parse(read('results.json'))).toMatchObject({
    format: 1,
    machine: { node: process.version },
    rows: [
      {
        suite: 'native',
        benchmark: expect.stringContaining('stencil'),
        device: 'native:sequential',
        unit: 's',
        ours: expect.any(Number),
        peer: 'plain loop',
        theirs: expect.any(Number),
        speed: expect.any(Number),
        target: { speed: 0.9 },
        met: expect.any(Boolean),
      },
    ],
    skipped: [{ suite: 'cuda', reason: 'There is no cuda device.' }],
    failures: [],
  });
  const chart = read('chart.svg');
  expect(chart).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"[^]*stencil[^]*<\/svg>\n$/);
  expect(chart).not.toMatch(/NaN|undefined|Infinity/);
});

const QUICK_SUITES = ['wasm', 'cores', 'loops', 'native'];
const SLOW_SUITES = ['polybench', 'check', 'compiler', 'std', 'graphs'];

test.each([...QUICK_SUITES, ...(THOROUGH ? SLOW_SUITES : [])])(
  'the suite %s gets right results',
  (suite) => {
    const { rows, failures } = JSON.parse(bench(suite, '--small').read('results.json'));
    expect(failures).toEqual([]);
    expect(rows).not.toEqual([]);
  },
);

test('the suite plain gets right results, and has the library for a peer', () => {
  const { status, read } = bench('plain', '--small');
  const { rows } = JSON.parse(read('results.json'));
  expect(status).toBe(0);
  expect(new Set(rows.map(({ benchmark }) => benchmark)).size).toBeGreaterThanOrEqual(30);
  expect(rows.filter(({ peer }) => peer === 'superstep/std')).toHaveLength(2);
});

test('--no-peers times Superstep alone', () => {
  const { read } = bench('native', '--small', '--filter', 'saxpy', '--no-peers');
  expect(JSON.parse(read('results.json')).rows.map(({ peer }) => peer)).toEqual([undefined]);
});

test.each([
  [['nativ'], /"nativ" is not a suite[^]*Suites: .*native/],
  [['--fast'], /"--fast" is not an option/],
  [['--filter', '('], /Invalid regular expression/],
  [['--device', 'abacus'], /"abacus" is not a device/],
])('it refuses %j', (args, message) => {
  expect(bench(...args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
