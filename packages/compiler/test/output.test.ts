import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { compile, emit } from '../src/index';

const SOURCE = `import { globalIdx } from 'superstep';
const before = 1;
/* @kernel */
export function twice(x: Float32Array) {
  const i = globalIdx.x;
  x[i] = 2 * x[i];
}
const after = 2;
`;

test('a file with no marker is not even parsed', () => {
  expect(compile('not ( JavaScript')).toMatchObject({
    code: 'not ( JavaScript',
    map: null,
    diagnostics: [],
  });
});

test('a mention of the marker is no marker', () => {
  const source =
    "/** For the @kernel below. */ // The @kernel marker goes first.\nfunction f() { return '/* @kernel */'; } // me@kernel.org";
  expect(compile(source)).toMatchObject({ code: source, diagnostics: [] });
});

test.each([
  ['LF', SOURCE],
  ['CRLF', SOURCE.replaceAll('\n', '\r\n')],
])('the source map leads back to the source, with %s', (_, source) => {
  const { code, map } = compile(source, { filename: 'twice.ts' });
  // The closure's copy as text, for workers, has no mapping.
  const lines = code.replace(/jsSource: ".*"/, '').split(/\r?\n/);
  const origin = (text) => {
    const line = lines.findLastIndex((candidate) => candidate.includes(text));
    const { line: from, column } = originalPositionFor(new TraceMap(map), {
      line: line + 1,
      column: lines[line].lastIndexOf(text),
    });
    return [from, column];
  };
  expect(['before', 'after', 'const i =', 'x[i] = ', 'x[i] ??'].map(origin)).toEqual([
    [2, 6],
    [8, 6],
    [5, 8],
    [6, 2],
    [6, 13],
  ]);
});

test('compiled code compiles to itself', () => {
  const { code } = compile(SOURCE);
  expect(compile(code)).toMatchObject({ code, diagnostics: [] });
});

test('JSDoc gives types', () => {
  const source = `/**
   * @kernel
   * @param {Float32Array} x
   * @param {import('superstep').u32} seed
   */
  function k(x, seed, /** @type {boolean} */ on) { if (on) x[0] = seed; }`;
  expect(emit(source, 'cuda', { filename: 'k.js' }).code).toMatch(
    /float\* SS_RESTRICT x, int x_length,\s+unsigned seed,\s+int on,/,
  );
});

test('only the targets asked for are built', () => {
  const { code } = compile(SOURCE, { targets: ['wgsl'] });
  expect([/@compute/, /__global/, /js:/].map((pattern) => pattern.test(code))).toEqual([
    true,
    false,
    false,
  ]);
  expect(() => compile(SOURCE, { targets: ['metal'] })).toThrow(/"metal" is unknown/);
  expect(() => compile(SOURCE, { target: 'cuda' })).toThrow(/"target" is unknown/);
});

test('a strict kernel forbids OpenCL to fuse in its functions too', () => {
  const source = `const f = (x) => x * 0.3 + 1;
    /* @kernel strict */ function k(a: Float64Array) { a[0] = f(a[1]); }`;
  const [{ artifacts }] = compile(source, { filename: 'k.ts', forceCalls: true }).kernels;
  expect(artifacts[0].opencl).toMatch(/ss_fn_f\(.*\{\s+#pragma OPENCL FP_CONTRACT OFF/);
});
