// What each pass does to a small program. The fixtures check that results stay the same.
import { compile } from '../src/index';
import { emitIr } from '../src/listing';

const source = (body, marker = '') =>
  `import { barrier, globalIdx, type f32, type i32 } from 'superstep';
  /* @kernel ${marker} */
  function k(x: Float32Array, y: Float32Array, n: i32, r: f32) { const i = globalIdx.x; ${body} }`;

/** The kernel's statements after the last run of a pass, one to a line, with no indentation. */
function after(pass, body, { target, marker } = {}) {
  const { code, diagnostics } = emitIr(source(body, marker), { after: pass, target, verify: true });
  expect(diagnostics).toEqual([]);
  const lines = code.trim().split('\n\n').at(-1).split('\n');
  return lines
    .slice(2, -1)
    .map((line) => line.trim())
    .join('\n');
}
const count = (text, part) => text.split(part).length - 1;

describe('represent', () => {
  test.each([
    ['y[i] = i * i + x[0];', 'y[i] = f32(add(mul(f64(i), f64(i)), f64(x[0])))'],
    ['y[i] = (i & 255) * 3 + x[0];', 'y[i] = add(f32(mul!(bitAnd(i, 255), 3)), x[0])'],
    ['y[i] = x[0] * 0.1;', 'y[i] = mul(x[0], 0.1f)'],
    ['y[i] = x[0] * (1 - 1e-12);', 'y[i] = f32(mul(f64(x[0]), 0.999999999999d))'],
  ])('holds %s as cheaply as it may', (body, expected) =>
    expect(after('represent', body)).toContain(expected),
  );

  test('keeps a switch over integers, without its repeated cases', () =>
    expect(
      after('represent', 'switch (i) { case 1: y[0] = 1; break; case 2: case 1: y[0] = 2; }'),
    ).toMatch(/switch i\ncase 1 \{[^]*case 2 \{/));

  test('turns a switch around a barrier into branches', () =>
    expect(after('represent', 'switch (n) { case 1: barrier(); }')).toMatch(
      /if eq\(\S+, 1\) \{\nbarrier/,
    ));
});

describe('mark-unfused', () => {
  const marked = (body, marker) =>
    count(after('mark-unfused', body, { target: 'cuda', marker }), 'mul!(x');

  test('marks both sides of a difference of products, and no other product', () => {
    expect(marked('y[0] = x[0] * r - x[1] * r;')).toBe(2);
    expect(marked('y[0] = x[0] * r + x[1] * r; y[1] = x[0] * r - r;')).toBe(0);
  });

  test('leaves a kernel marked f32 alone', () =>
    expect(marked('y[0] = x[0] * r - x[1] * r;', 'f32')).toBe(0));
});

describe('split-long-sums', () => {
  const split = (bound, marker) =>
    after('split-long-sums', `let s = 0; for (let k = 0; k < ${bound}; k++) s += x[k]; y[i] = s;`, {
      target: 'wasm',
      marker,
    });

  test('adds nothing to the rounds of a long sum', () =>
    expect(split('n')).toMatch(
      /for serial \(k = start.*\ns = add\(s, x\[k\]\??\)\n\}[^]*add\(s_high, s\)/,
    ));

  test.each([['4096'], ['Math.min(n, 100)'], ['n', 'f32'], ['n', 'strict']])(
    'leaves a sum of %s terms plain (%s)',
    (...given) => expect(split(...given)).not.toContain('s_high'),
  );
});

describe('test-ranges', () => {
  const tests = (body, marker) =>
    count(
      after('test-ranges', `const a = x[i]; ${body}`, { target: 'wasm', marker }),
      'fail range',
    );

  test.each([
    'y[i] = Math.exp(a);',
    'y[i] = 1 / (1 + Math.exp(-a));',
    'y[i] = 2 * Math.exp(-a * a) + r;',
    'y[i] = Math.log(1 + Math.exp(-Math.abs(a)));',
    'y[i] = a ** 0.4 * r;',
    'let p = 1; for (let k = 0; k < 8; k++) { y[k] = a / p; p *= 0.5; }',
  ])('%s needs no test', (body) => expect(tests(body)).toBe(0));

  test('a marker drops the test', () => {
    const body = 'y[i] = Math.log(1 + Math.exp(a));';
    expect(['', 'f32', 'fastmath', 'unchecked'].map((marker) => tests(body, marker))).toEqual([
      1, 0, 0, 0,
    ]);
  });
});

describe('ssa', () => {
  test('names each value of straight code', () =>
    expect(after('ssa', 'let a = x[0]; a = a * a; y[i] = a;')).toMatch(
      /let a: f64 = f64\(x\[0\]\?\)\nlet a#2: f64 = mul\(a, a\)\n.* = f32\(a#2\)/,
    ));

  test('assigns a variable only where its value merges', () =>
    expect(after('ssa', 'let a = r; if (n) { a += 1; a *= 3; } y[i] = a;')).toContain(
      'let a#2: f64 = add(a, 1d)\na = mul(a#2, 3d)\n}\ny[toIndex(i)]? = f32(a)',
    ));

  test('keeps an assignment that a jump takes with it', () =>
    expect(after('ssa', 'let a = r; b: { a = 1; if (n) break b; a = 2; } y[i] = a;')).toMatch(
      /\na = 1d\n[^]*\na = 2d/,
    ));
});

describe('count-loops', () => {
  test.each([
    ['for (let j = 0; j < n; j++) s += r;', 'for serial (j = 0; j < n; j +=! 1) carries s {'],
    ['for (let j = n; j >= 0; j -= 2) s += r;', 'for serial (j = n; j >= 0; j +=! -2) carries s {'],
    ['let j = 0; while (n > j) { s += r; j++; }', 'for serial (j = 0; j < n; j +=! 1) carries s {'],
  ])('finds %s', (loop, head) =>
    expect(after('count-loops', `let s = 0; ${loop} y[i] = s;`)).toContain(head),
  );

  test.each([
    'for (let j = 0; j < n; j++) if (x[j] > 0) j++; else y[0] = 1;',
    'for (let j = 0; j < (x[0] | 0); j++) x[j] = 0;',
    'let j = 0; for (; j < n; j++) y[j] = 0; y[0] = j;',
  ])('leaves %s', (loop) => expect(after('count-loops', loop)).not.toContain('for serial'));
});

test('ranges drops the guards that the launch can stand in for', () => {
  expect(after('represent', 'y[i] = x[i + 1] + x[x[0] | 0];')).toMatch(
    /y\[i\] = add\(x\[add!\(i, 1\)\], x\[i32\(x\[0\]\)\]\?\)/,
  );
});

describe('share-subexpressions', () => {
  const roots = (body) => count(after('share-subexpressions', body), 'sqrt(');

  test.each([
    ['y[i] = Math.sqrt(x[i]) + Math.sqrt(x[i]);', 1],
    ['const a = r + 1, b = r + 1, c = Math.sqrt(a); if (n) y[i] = c * Math.sqrt(b);', 1],
    ['y[i] = Math.sqrt(x[0]); y[0] = Math.sqrt(x[0]);', 2],
    ['let a = r; y[i] = Math.sqrt(a); if (n) a++; y[0] = Math.sqrt(a);', 2],
    ['if (n) y[i] = Math.sqrt(r); y[0] = Math.sqrt(r);', 2],
    ['y[i] = (n > 0 ? Math.sqrt(x[n]) : 0) + Math.sqrt(x[n]);', 2],
    ['let a = r; y[0] = Math.sqrt(a); for (let j = 0; j < n; j++) a = Math.sqrt(a); y[i] = a;', 2],
  ])('%s takes %d', (body, expected) => expect(roots(body)).toBe(expected));
});

describe('hoist-invariants', () => {
  const isHoisted = (body, options) =>
    /exp\([^]*\nfor (serial|lane)/.test(after('hoist-invariants', body, options));

  test.each([
    ['const rate = -r; y[j] *= Math.exp(rate);', true],
    ['y[j] *= Math.exp(r * j);', false],
    ['y[j] *= Math.exp(x[0]);', false],
    ['if (x[j] > 0) y[j] = Math.exp(r);', false],
  ])('%s: %s', (round, expected) =>
    expect(isHoisted(`for (let j = 0; j < n; j++) { ${round} }`)).toBe(expected),
  );

  test('on the CPU, what all threads have in common is done once', () =>
    expect(isHoisted('y[i] = x[i] * Math.exp(r);', { target: 'wasm' })).toBe(true));
});

describe('vectorise', () => {
  const vectorised = (body) => after('vectorise', body, { target: 'wasm' });

  test('an index stays a scalar, and gives consecutive elements', () =>
    expect(vectorised('y[i] = x[i] * r;')).toContain(
      'y[ramp(i, 1)] = mul(x[ramp(i, 1)], broadcast(r)) where running',
    ));

  test('a branch becomes a mask', () =>
    expect(vectorised('if (x[i] > 0) y[i] = 1;')).toMatch(
      /if any\(taking\) \{\ny\[ramp\(i, 1\)\] = broadcast\(1f\) where taking/,
    ));

  test('a branch that all lanes take alike needs none', () =>
    expect(vectorised('if (n > 0) y[i] = 1;')).not.toContain('taking'));
});

test('unroll writes out a short loop for JavaScript', () =>
  expect(after('unroll', 'for (let j = 0; j < 2; j++) y[j] = r;', { target: 'js' })).toBe(
    'y[0]? = r\ny[1]? = r',
  ));

test('expand-switches finds one of many cases by bisection', () => {
  const cases = Array.from({ length: 16 }, (_, c) => `case ${c}: y[i] = ${c}; break;`).join('');
  expect(after('expand-switches', `switch (n) { ${cases} }`, { target: 'wasm' })).toMatch(
    /if lt\(n, 8\) \{\nif lt\(n, 4\) \{/,
  );
});

test('the reverse of a loop that only its test ends needs no flag', () => {
  const reverse = after(
    'reverse',
    'let s = 0; for (let j = 0; j < n; j++) s += x[j] * x[j]; y[i] = s;',
    { marker: 'grad' },
  );
  expect(reverse).toContain('atomic.add(d_x[');
  expect(reverse).not.toContain('leaving');
});

describe('code grows no faster than its source', () => {
  const each = (length, make) => Array.from({ length }, (_, c) => make(c)).join('\n');
  const sizeOf = (body) => {
    const { code, diagnostics } = compile(source(body), { filename: 'k.ts', targets: ['wgsl'] });
    expect(diagnostics).toEqual([]);
    expect(code).not.toContain('levels of nesting');
    return code.length;
  };

  test.each([
    [
      'a switch',
      (length) =>
        `switch (i % ${length}) { ${each(length, (c) => `case ${c}: y[i] = x[i] * ${c}; break;`)} }`,
    ],
    [
      'else if',
      (length) =>
        `const c = i % ${length}; ${each(length, (c) => `if (c === ${c}) y[i] = x[i] * ${c}; else`)};`,
    ],
  ])('%s', (_, make) => expect(sizeOf(make(150))).toBeLessThan(3.3 * sizeOf(make(50))));
});
