import { CATALOGUE } from '../src/diagnostics/catalogue';
import { compile, formatDiagnostics } from '../src/index';

const IMPORTS =
  "import { atomic, barrier, warp, blockDim, blockIdx, cooperativeMatrix, globalIdx, shared, superstep, threadIdx, type i32 } from 'superstep';";
const kernel = (body, before = '') =>
  `${IMPORTS}\n${before}\n/* @kernel */\nfunction k(x: Float32Array, o: Int32Array, n: number) {\n${body}\n}`;
const readModule = (specifier) =>
  specifier.endsWith('plain')
    ? {
        filename: specifier === 'plain' ? 'node_modules/plain/index.ts' : 'plain.ts',
        source: 'export const f = (a) => a;',
      }
    : undefined;
const records = (body, before = '') =>
  kernel(
    body,
    `interface P { x: number; id: i32 }; const all: P[] = [], more: P[] = []; ${before}`,
  );
const rows = (body) =>
  kernel(body).replace('n: number', 'n: number, m: number[][], more: number[][]');
const named = (body) => kernel(body).replace('n: number', 'all: { x: number; name: string }[]');
const grad = (...args) => kernel(...args).replace('@kernel', '@kernel grad');
const errors = (source) =>
  compile(source, { filename: 'k.ts', readModule, verify: true }).diagnostics;

// The error must be reported where the source has a ▸.
const REFUSED = [
  ['syntax-error', kernel('o[0] = ▸;')],
  ['spin-wait', kernel('▸while (atomic.exchange(o, 0, 1) === 1);')],
  ['not-differentiable', grad('x[n] = Math.sin(▸x[n]);')],
  ['not-differentiable', grad('o[0] = 1; x[▸o[0]] += 1;')],
  ['not-differentiable', grad('x[0] = 1; ▸barrier();')],
  ['not-differentiable', grad('▸atomic.max(x, 0, 1);')],
  ['not-differentiable', grad('const at = ▸atomic.add(o, 0, 1); x[at] = 1;')],
  [
    'not-differentiable',
    grad(
      'const a = new Float32Array(200); a[0] = w[0]; ▸for (let k = 0; k < n; k++) a[k] *= a[0]; x[0] = a[n];',
      'const w = new Float32Array(1);',
    ),
  ],
  ['not-differentiable', grad('x[0] = ▸all[0].x;', 'const all: { x: number }[] = [];')],
  ['misplaced-marker', '▸/* @kernel */ const a = 1;'],
  ['misplaced-loop-marker', '▸/* @gpu */ function f() {}'],
  ['misplaced-loop-marker', kernel('▸/* @gpu */ for (let i = 0; i < n; i++) o[i] = 1;')],
  ['invalid-option', 'function f(o, n) { ▸/* @gpu fast */ for (let i = 0; i < n; i++) o[i] = 1; }'],
  [
    'invalid-option',
    'function f(o, n) { ▸/* @gpu await */ for (let i = 0; i < n; i++) o[i] = 1; }',
  ],
  [
    'loop-dependence',
    'function f(o, n) { /* @gpu */ for (let i = 1; i < n; i++) ▸o[i] = o[i - 1]; }',
  ],
  [
    'loop-unsupported',
    'function f(o, n) { /* @gpu */ for (let i = 0; i < n; i++) o[i] = ▸Math.chance(); }',
  ],
  ['misplaced-marker', 'class A { ▸/* @kernel */ method() {} }'],
  ['invalid-option', '▸/* @kernel fast */ function k() {}'],
  ['invalid-option', '▸// @kernel block=0\nfunction k() {}'],
  ['invalid-option', '▸/** Adds.\n * @kernel block=64x64\n */ function k() {}'],
  ['missing-type', '/* @kernel */ function k(▸a) {}'],
  ['missing-type', kernel('o[0] = ▸data[0];', 'const data = load();')],
  ['unsupported-type', '/* @kernel */ function k(▸a: string) {}'],

  ['type-mismatch', kernel("o[0] = ▸'a';")],
  ['type-mismatch', kernel("const s = n ? 'a' : 'b'; o[0] = ▸s + 1;")],
  ['type-mismatch', kernel('const b = BigInt(o[0]); if (b + ▸1 > 0n) o[0] = 1;')],
  ['type-mismatch', kernel('if (▸BigInt(x[0])) o[0] = 1;')],
  ['type-mismatch', kernel('▸atomic.or(x, 0, 1);')],
  ['unsupported-syntax', kernel('▸try {} finally {}')],
  ['unsupported-syntax', kernel('const a = x[0]; if (▸a === undefined) o[0] = 1;')],
  ['bigint-range', kernel('if (BigInt(o[0]) % ▸18446744073709551616n) o[0] = 1;')],
  ['unknown-member', kernel('const p = { x: 1 }; o[0] = ▸p.y;')],
  ['unknown-member', records('▸all[0] = { x: 1 };')],

  ['unsupported-type', '/* @kernel */ function k<T>(▸a: T) {}'],
  ['fractional-integer', records('all[0].id = ▸x[0];')],
  ['read-only', kernel('const t = TABLE; ▸t[1] = 1;', 'export const TABLE = [1, 2];')],
  ['read-only', '/* @kernel */ function k(p: { x: number }) { ▸p.x = 1; }'],
  ['shared-object', records('let p = all[0]; if (n) p = all[1]; ▸p.x = 1;')],
  ['shared-object', records('more[0] = all[0]; ▸more[0].x = 1;')],
  ['shared-object', records('all[0] = all[1]; all.reverse(); ▸all[0].x = 1;')],
  ['unsupported-syntax', records('const p = all[0]; all.reverse(); if (▸all[n] === p) o[0] = 1;')],
  ['unsupported-syntax', records('const p = n ? all[0] : more[0]; if (▸all[n] === p) o[0] = 1;')],
  ['unsupported-syntax', records('const p = n ? all[0] : all[1]; o[0] = ▸Object.keys(p).length;')],
  [
    'unsupported-syntax',
    kernel('const p = n ? { a: 1, b: 2 } : { b: 2, a: 1 }; o[0] = ▸Object.values(p)[0];'),
  ],
  [
    'unsupported-syntax',
    kernel('let list = null; while (n-- > 0) list = { next: list }; o[0] = list ? 1 : 0;').replace(
      'function k',
      '▸function k',
    ),
  ],
  [
    'unsupported-type',
    kernel('all[0] = n > 0 && n;').replace('n: number', 'n: number, ▸all: (number | boolean)[]'),
  ],
  ['shared-object', records('const p = { x: 0, id: 0 }; all[0] = p; ▸p.x = 1;')],
  ['shared-object', kernel('const p = { x: 0 }, q = n ? p : { x: 1 }; ▸q.x = 2; o[0] = p.x;')],
  [
    'shared-object',
    kernel('const p = { x: 0 }; let q = { x: 1 }; for (;;) { o[0] = q.x; q = p; ▸p.x++; }'),
  ],
  ['shared-object', rows('m[0] = more[0]; ▸more[0][0] = 9;')],
  ['shared-object', rows('m[0] = more[0]; ▸m[0][0] = 9;')],
  ['shared-object', rows('const r = [0, 0]; for (let i = 0; i < n; i++) { m[i] = r; ▸r[1] = i; }')],
  ['shared-object', rows('const r = [0, 0]; m[0] = r; m[n] = [1, 1]; ▸r[1] = 5;')],
  ['shared-object', rows('const r = [0, 0]; m[0] = r; more[0] = m[0]; ▸r[1] = 5;')],
  ['unsupported-syntax', rows('const r = ▸m[0]; [m[0], m[1]] = [m[1], m[0]]; x[0] = r[0];')],
  ['unsupported-syntax', rows('const r = ▸m[1]; [m[0], m[1]] = [m[1], m[0]]; x[0] = r[0];')],
  ['shared-object', rows('const r = [0, 0]; m[0] = r; [m[0], m[1]] = [m[1], m[0]]; ▸r[1] = 5;')],
  ['shared-object', rows('let r = m[0]; if (n) r = m[1]; ▸m[0] = [1, 2]; x[0] = r[0];')],
  ['unsupported-syntax', records('▸all[0] = new Q();', 'class Q { x = 0; id = 0 }')],
  [
    'unsupported-syntax',
    records(
      'all[0].x = +(▸new Q() instanceof Q);',
      'class Q { static [Symbol.hasInstance]() { return false; } }',
    ),
  ],
  [
    'unsupported-syntax',
    '/* @kernel */ function k(all: Q[]) { ▸all[0] = new Q(); } class Q { x = 0; #f() {} }',
  ],
  [
    'unsupported-syntax',
    '/* @kernel */ function k(all: Q[]) { ▸all[0] = new Q(); } class Q { x = 0; #y = 1; }',
  ],
  ['unsupported-type', named('if (▸all[0].name) o[0] = 1;')],
  ['unsupported-type', named('const copy = { ...all[0] }; if (▸copy.name) o[0] = 1;')],
  ['unsupported-type', named("▸all[0] = { x: 1, name: 'a' };")],
  ['unsupported-syntax', kernel('o[0] = 1 + f();', 'function f() { ▸try { return 1; } catch {} }')],
  ['unsupported-syntax', kernel('let y; ▸try { y = 1; } catch {} o[0] = y;')],
  ['matrix-shape', kernel('▸cooperativeMatrix(16, 16);')],
  ['type-mismatch', kernel('o[0] = ▸warp.match(o[1], n);')],
  ['type-mismatch', kernel('o[0] = ▸warp.match(o[1], 33);')],
  ['argument-count', kernel('const a = ▸new Array(4).fill(0, 1);')],
  ['unresolved-import', kernel('o[0] = ▸f(1);', "import { f } from './f';")],
  ['unresolved-import', kernel('o[0] = ▸g(1);', "import { g } from './plain';")],
  ['unmarked-helper', kernel('o[0] = ▸f(1);', "import { f } from 'plain';")],
  ['invalid-option', kernel('▸/* @unroll lots */ for (;;) {}')],
  [
    'invalid-option',
    kernel('o[0] = f(3);', '▸/* @recursive */ const f = (a) => (a ? 1 + f(a - 1) : 0);'),
  ],
  [
    'recursion',
    kernel('▸f(3);', '/* @recursive depth=4 */ function f(a) { if (a) f(a - 1); barrier(); }'),
  ],
  ['divergent-barrier', kernel('if (threadIdx.x < 4) o[0] = ▸warp.sum(1);')],
  ['divergent-barrier', kernel('if (warp.lane === 0) ▸barrier();')],
  ['divergent-barrier', kernel('if (atomic.add(o, 0, 1)) ▸barrier();')],
  ['type-mismatch', kernel('for (const key in ▸x) o[0] = 1;')],
  [
    'unsupported-syntax',
    '/* @kernel */ function k(p: { x: number }, o: Int32Array) { o[0] = ▸Object.keys(p).length; }',
  ],
  [
    'unsupported-syntax',
    kernel('let v = n; if (n) v = true; o[0] = ▸typeof v === "number" ? 1 : 2;'),
  ],
  [
    'unsupported-syntax',
    kernel('let t = 0; const f = ▸n ? Math.abs : (v) => v + t++; o[0] = f(1);'),
  ],

  ['unsupported-call', kernel('o[0] = ▸settings.size();', 'const settings = load();')],

  ['unsupported-syntax', '/* @kernel */ ▸async function k() {}'],
  ['unsupported-syntax', kernel('o[0] = ▸Op.Add;', 'enum Op { Add = f() }')],
  ['unsupported-type', kernel('o[0] = ▸v[0];', 'const v = new Vector(Int32Array, 1);')],
  ['unknown-name', kernel('o[0] = ▸Date.now();')],
  ['unknown-name', kernel('o[0] = ▸globalIdx.w;')],

  ['unsupported-call', kernel('o[0] = ▸f(1);', 'function f() { return 1; } f = null;')],
  ['argument-count', kernel('o[0] = ▸f();', 'const f = (a) => a;')],
  ['argument-count', kernel('x[0] = ▸Math.sin(1, 2);')],
  [
    'recursion',
    kernel(
      'o[0] = new A(3).n;',
      'class A { constructor(n) { this.n = n ? ▸new A(n - 1).n : 0; } }',
    ),
  ],
  ['read-only', kernel('▸A.count = 1;', 'class A { static count = 0; }')],
  [
    'private-memory',
    kernel('const m = Array.from({ length: 300 }, () => ▸new Float32Array(300)); o[0] = m[n][n];'),
  ],
  ['unknown-name', kernel('const m = new ▸Map(); o[0] = m.size;')],
  ['type-mismatch', kernel('o[0] = ▸x;')],
  ['type-mismatch', kernel('o[0] = ▸f();', 'function f() {}')],
  ['type-mismatch', kernel('o[0] = ▸n[0];')],
  ['kernel-returns-value', kernel('if (n) ▸return 1; o[0] = 1;')],
  ['maybe-undefined', kernel('let a; if (n) a = 1; o[0] = ▸a;')],
  ['maybe-undefined', kernel('o[0] = ▸a; const a = 1;')],

  [
    'maybe-undefined',
    kernel('if (▸f(n) == null) o[0] = 1;', 'function f(a) { if (a > 1) return 2; }'),
  ],

  ['maybe-undefined', kernel('o[0] = ▸f(n);', 'function f(a) { if (a > 1) return 2; }')],
  ['shared-scratch', kernel('▸total += 1;', 'let total = 0;')],
  [
    'shared-scratch',
    kernel(
      'best.at = n; o[0] = best.at;',
      'const best = { at: 0 }; const result = () => ▸best.at;',
    ),
  ],
  [
    'shared-scratch',
    kernel('best.at = n; o[0] = best.at;', 'const best = { at: 0 }; console.log(▸best);'),
  ],
  [
    'shared-scratch',
    kernel(
      'best.at = n; o[0] = best.at;',
      'const best = { at: 0 }; async function main() { ▸best.at = 0; await go(); return best.at; }',
    ),
  ],
  [
    'unsupported-syntax',
    kernel('o[0] = new A().f();', 'function A() {} ▸A.prototype = Object.create(B.prototype);'),
  ],
  [
    'shared-object',
    kernel('let p = O; if (n) p = { x: 1 }; ▸p.x = 5; o[0] = O.x;', 'const O = { x: 0 };'),
  ],
  ['unknown-member', kernel('o[0] = ▸new A().lenght();', 'class A { length() { return 1; } }')],
  ['read-only', kernel('▸last = n;', 'let last = 0;')],
  ['read-only', kernel('▸globalIdx.x = 1;')],
  [
    'shadowed-capture',
    'let g = 1; g++; const f = () => ▸g; (g) => /* @kernel */ (o: Float32Array) => { o[0] = f(); };',
  ],

  ['array-length', kernel('const a = ▸shared(Float32Array, threadIdx.x); a[0] = 1;')],
  ['shared-in-loop', kernel('for (;;) ▸shared(Float32Array, 4);')],

  ['fractional-integer', kernel('const i: i32 = ▸x[0]; o[0] = i;')],
  ['mixed-equality', kernel('const a = x[0] > 0 && 2; if (▸a === 0) o[0] = 1;')],
  ['divergent-barrier', kernel('if (threadIdx.x < 4) ▸barrier();')],
  ['divergent-barrier', kernel('if (globalIdx.x >= x.length) return; ▸superstep(() => {});')],
  [
    'divergent-barrier',
    kernel('const t = threadIdx.x; let u = 0; u = t; while (u-- > 0) ▸barrier();'),
  ],
  [
    'divergent-barrier',
    kernel('let flag = false; if (threadIdx.x) flag = true; if (flag) ▸barrier();'),
  ],
  [
    'divergent-barrier',
    kernel('for (let i = 0; i < 4; i++) { ▸barrier(); if (x[globalIdx.x] > i) break; }'),
  ],
  [
    'divergent-barrier',
    kernel('for (let i = 0; i < 4; i++) { if (i === threadIdx.x) continue; ▸barrier(); }'),
  ],
  ['divergent-barrier', kernel('let i = 0; while (i < threadIdx.x) i++; if (i > 2) ▸barrier();')],
  ['divergent-barrier', kernel('const a = [0, 0]; a[threadIdx.x & 1] = 1; if (a[0]) ▸barrier();')],
  [
    'divergent-barrier',
    kernel('if (own() > 1) wait();', 'const own = () => threadIdx.x, wait = () => ▸barrier();'),
  ],
  ['divergent-barrier', kernel('threadIdx.x > 1 && wait();', 'const wait = () => ▸barrier();')],
  ['divergent-barrier', kernel('switch (threadIdx.x) { case 0: break; default: ▸barrier(); }')],
  [
    'divergent-barrier',
    kernel('const s = shared(Int32Array, 1); s[0] = threadIdx.x; if (s[0]) ▸barrier();'),
  ],
  ['divergent-barrier', kernel('▸superstep: { if (threadIdx.x) return; }')],
  [
    'divergent-barrier',
    kernel('let a = 0, b = 0; for (;;) { if (a > 9) break; ▸barrier(); a = b; b = threadIdx.x; }'),
  ],
];

test.each(REFUSED)('%s: %#', (code, marked) => {
  const before = marked.slice(0, marked.indexOf('▸')).split('\n');
  const place = { line: before.length, column: before.at(-1).length + 1 };
  expect(errors(marked.replace('▸', ''))).toMatchObject([
    { code, file: 'k.ts', ...place, fix: expect.stringMatching(/\w/) },
  ]);
});

test('every code in the catalogue has a case', () => {
  const testedElsewhere = ['too-complex', 'internal-error', 'artifact-damaged', 'artifact-version'];
  const covered = new Set([...REFUSED.map(([code]) => code), ...testedElsewhere]);
  expect(covered).toEqual(new Set(Object.keys(CATALOGUE)));
});

test.each([
  'if (blockIdx.x > n) return; barrier();',
  'for (let i = 0; i < x[blockIdx.x]; i++) barrier();',
  'if (threadIdx.x) o[0] = 1; barrier(); if (threadIdx.x) return; o[1] = 1;',
  'for (let i = 0; i < threadIdx.x; i++) if (x[i]) break; barrier();',
  'superstep(() => { if (threadIdx.x) return; o[0] = 1; }); if (o[0]) barrier();',
])('a barrier that every thread reaches: %s', (body) => expect(errors(kernel(body))).toEqual([]));

test('all errors of a file come together, once each and in order', () => {
  const source = `const bad = () => Math.chance();
    /* @kernel */ function a(o: Float32Array) { const s = /x/; o[0] = s + s; o[1] = bad(); }
    /* @kernel */ function b(o: Float32Array, p) { o[0] = bad() + p + nowhere; }`;
  expect(errors(source).map(({ code }) => code)).toEqual([
    'unsupported-call',
    'unsupported-syntax',

    'missing-type',
    'unknown-name',
  ]);
  expect(compile(source).code).toBe(source);
});

test('a divergent barrier says why its condition varies', () => {
  expect(
    formatDiagnostics(errors(kernel('const t = threadIdx.x;\nif (t < n) {\n\tbarrier();\n}'))),
  ).toBe(
    `k.ts:7:2: error [divergent-barrier] Some threads of a block may not reach this barrier.
  6 | if (t < n) {
> 7 | \tbarrier();
    | \t^^^^^^^^^
  8 | }
  k.ts:6:5: this condition varies
  k.ts:5:7: \`t\` is computed from a value that varies
  k.ts:5:11: threadIdx.x differs from thread to thread
  Fix: Let every thread reach it: move the condition inside the superstep, or the barrier out of the condition.`,
  );
});

test.each([
  ['nesting', kernel(`x[0] = ${'x[0] + '.repeat(3000)}1;`)],
  [
    'inlining',
    kernel(
      'x[0] = f40(x[0]);',
      Array.from({ length: 40 }, (_, i) => `const f${i + 1} = (a) => f${i}(a) + f${i}(a);`).join(
        '',
      ) + 'const f0 = (a) => (barrier(), a);',
    ),
  ],
  ['growth of a record', kernel('let p = {}; for (;;) p = { a: p, b: p, x: 1 };')],
  [
    'sharing within a record',
    kernel(
      `const r0 = { x: 1 }; ${Array.from({ length: 40 }, (_, i) => `const r${i + 1} = { a: r${i}, b: r${i} };`).join('')} let r = r40; r = r40;`,
    ),
  ],
  [
    'specialisation',
    `type T = Int8Array | Int32Array; /* @kernel */ function k<${[...'ABCDEFG'].map((name) => `${name} extends T`)}>(${[...'ABCDEFG'].map((name) => `a${name}: ${name}`)}) {}`,
  ],
])('too much %s is refused', (_, source) =>
  expect(errors(source)).toMatchObject([{ code: 'too-complex' }]),
);
