import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as runtime from 'superstep';
import { compile, emit, formatPlan } from '../src/index';
import { emitIr } from '../src/listing';

const all = (plans) => plans.flatMap((plan) => [plan, ...all(plan.inner)]);
const inFunction = (body) =>
  `function f(a: Float64Array, b: Float64Array, k: Int32Array, n: number, s: number, rows, first) {\n${body}\nreturn s;\n}`;
const compiled = (source, offload = 'auto') =>
  compile(source, { filename: 'f.ts', offload, dumpGpuPlan: true, targets: ['js'], verify: true });

test.each([
  ['for (let i = 1; i < n; i++) a[i] = a[i - 1];', /writes `a\[i]`.*reads .*`a\[i - 1]`/],
  ['for (let i = 0; i < n; i++) a[i] = a[n - 1 - i];', /`a\[i]`.*`a\[n - 1 - i]`/],
  ['for (let i = 0; i < n; i++) a[i >> 1] = b[i];', /`a\[i >> 1]`/],
  ['for (let i = 0; i < n; i++) a[k[i]] = a[k[i + 1]];', /`a\[k\[i]]`/],
  ['for (let i = 0; i < n; i++) a[k[0]] = b[i];', /`a\[k\[0]]`/],
  ['for (let i = 0; i < n; i++) s += a[i];', /`s`.*another order would round/],
  ['for (let i = 0; i < n; i++) { a[i] = s; s = b[i]; }', /`s`/],
  ['for (let i = 0; i < n; i++) { if (a[i]) break; a[i] = 1; }', /break/],
  ['for (let i = 0; i < n; i++) { if (a[i]) return 1; a[i] = 1; }', /return/],
  ['for (let i = 0; i < n; i++) a[i] = Math.random();', /Math\.random/],
  ['for (let i = 0; i < n; i++) console.log(a[i]);', /console\.log/],
  ['for (let i = 0; i < n; i++) if (b[i]) a[i++] = 1;', /`i`/],
  ['for (let i = 0; i < n; i++) { a[i] = 1; superstep: { b[i] = 2; } }', /threads of a kernel/],
  ['for (let i = 0; i < n; i++) a[i] = exports.gain;', /`exports`/],
  ['for (let i = 0; i < n; i++) a[i] = { x: 1 }.valueOf ? 1 : 2;', /`valueOf`.*inherits/],
  ['for (let i = 0; i < n; i++) a[i] = ++Object.freeze({ x: i }).x;', /freezes/],
  [
    'const all: string[] = rows; for (let i = 0; i < n; i++) a[i] = +(all[i] < "b");',
    /orders the string/,
  ],
  [
    'const all: string[] = rows; for (let i = 0; i < n; i++) a[i] = all[i].length;',
    /`length` of the string/,
  ],
  ['for (let i = 0; i < n; i++) a[i] = b[i] > 0 ? "1" : 2;', /may be a string/],
  ['for (let i = 0; i < n; i++) { let t; if (b[i]) t = 1; a[i] = t; }', /`t`/],
  ['for (let i = 0; i < n; i++) s = a[i] > 0 < s ? a[i] > 0 : s;', /`s` may end as a boolean/],
  ['for (let i = 0; i < n; i++) a[i] = Number(BigInt(i) + i);', /a number where a bigint is/],
  ['for (let i = 0; i < n; i++) a[i] = BigInt(i);', /a bigint where a number is needed/],
  ['for (let i = 0; i < n; i++) a[i] = +BigInt(i);', /a bigint where a number is needed/],
  ['for (let i = 0; i < n; i++) a[i] = b[i] ** 2n;', /a number where a bigint is/],
  ['for (let i = 0; i < n; i++) a[i] = Number(3n ** BigInt(i));', /to a power/],
  ['for (let i = 0n; i < n; i++) a[Number(i)] = 1;', /counter is a bigint/],
  ['for (let i = 0; i < n; i++) s *= BigInt(k[i]);', /`s` is a bigint, which only/],
  ['const add = (x) => (s += x); for (let i = 0; i < n; i++) a[i] = add(b[i]);', /assigns `s`/],
  [
    'for (let i = 1; i < n; i++) rows[i][s] = rows[i - 1][s];',
    /`rows\[i - 1]\[s]`[^]*copy of `rows`/,
  ],
  ['for (let i = 1; i < n; i++) { rows[i] = []; rows[i][0] = rows[i - 1][0]; }', /its other rows/],
  [
    'for (let i = 0; i < n; i++) { const old = rows[i]; rows[i] = [0]; rows[i][0] = old[0]; }',
    /uses the old one through `old`/,
  ],
  [
    'for (let i = 0; i < n; i++) { rows[i] = [rows[i][0]]; a[i] = rows[i][0]; }',
    /both before and after/,
  ],
  [
    'for (let i = 0; i < n; i++) { rows[i][0] = 1; rows[i] = [i]; }',
    /changes the rows that those replace/,
  ],
  [
    'const all: { n: bigint }[] = rows; for (const p of all) p.n++;',
    /bigint in an array of objects/,
  ],
  [
    'class A { k = 2; g = (x) => x * this.k; } for (let i = 0; i < n; i++) a[i] = first.g(i);',
    /`g`, an arrow function[^]*as a method/,
  ],
  [
    'class A { constructor(x) { if (x) return; this.x = x; } } for (let i = 0; i < n; i++) rows.push(new A(i));',
    /may lack `x`/,
  ],
  ['for (let i = 0; i < n; i++) if (a[i]) rows.push([]);', /not one in each iteration/],
  ['for (let i = 0; i < n; i++) { const r = []; r[1] = i; r.push(i); rows[i] = r; }', /grows/],
  ['for (let i = 0; i < n; i++) a[i] = rows[i].concat(1)[0];', /`concat` on an array from/],
  ['for (let i = 0; i < n; i++) a[i] = first.at(i);', /method `at`[^]*record a profile/],
  [
    'const m = new Map(), o = { get: (i) => i }; for (let i = 0; i < n; i++) a[i] = m.get(i);',
    /of a Map/,
  ],
  [
    'class A { #x = 1; at() { return this.#x; } } for (let i = 0; i < n; i++) a[i] = first.at(i);',
    /`#x` is private/,
  ],
  [
    'const make = (x) => ({ at: (i) => x[i] }); for (let i = 0; i < n; i++) a[i] = first.at(i);',
    /uses `x` from around it/,
  ],
  [
    'for (let i = 0; i < n; i++) rows[i] = { x: rows[i + 1].x };',
    /stores objects in `rows`, and also/,
  ],
  [
    'for (let i = 0; i < n; i++) { rows[i] = { x: rows[i].y }; a[i] = rows[i].x; }',
    /reads `rows` after it has stored/,
  ],
  [
    'for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) rows[i][j] = { x: rows[i][j].x };',
    /stores objects in `rows\[]`, and also/,
  ],
  ['for (let i = 0; i < n; i++) first.at = { x: a[i] };', /new object in `first.at`, which all/],
  ['for (let i = 0; i < n; i++) { const p = { x: i }; rows.push(p); p.x++; }', /changes an object/],
  ['for (let i = 0; i < n; i++) { const p = { x: i }; rows.push(p, p); }', /changes an object/],
  ['for (const r of rows) { const p = { x: 1 }; r.at = p; r.at.x = 2; r.y = p.x; }', /changes an/],
  ['for (let i = 0; i < n; i++) rows.push(i & 1 ? { x: i } : { y: i });', /may lack `x`/],
  [
    'class A { #x = 1; } for (let i = 0; i < n; i++) rows.push(new A());',
    /`#x` only its constructor/,
  ],
  ['for (let i = 0; i < n; i++) a[i] = b[i - 1] + 1;', /`b\[i - 1]` is outside its array/],
  ['for (let i = 0; i < b.length; i++) a[i] = b[i + 1] + 1;', /`b\[i \+ 1]` is outside its/],
  [
    'for (let i = 1; i < n; i++) { console.log(i); a[i] = a[i - 1] + Date.now(); }',
    /`Date`.*`console\.log`.*`a\[i - 1]`/,
  ],
  [
    'for (let i = 0; i < n; i++) { const p = a[i] ? first.low : first.high; a[i] = p.x; }',
    /`p\.x` is a member of one of several objects/,
  ],
  ['for (let i = 0; i < n; i++) if (rows[i].x) rows[i] = rows[0];', /replaces an element/],
  ['for (let i = 0; i < n; i++) a[i] = rows[i].x + rows[i];', /takes it for a number/],
  ['for (let i = 0; i < n; i++) rows.total += a[i];', /`rows.total` .* is a sum of floats/],
  [
    'for (let i = 0; i < n; i++) { first.to = rows; a[i] = first.to[i]; }',
    /assigns `first.to`, and/,
  ],
  ['for (let i = 0; i < n; i++) a[i] = (i ? rows[i] : i).x;', /a value that is none/],
  ['for (let i = 0; i < n; i++) a[i] = (i ? rows[i] : { x: 1 }).x;', /Name the members/],
  ['for (let i = 0; i < n; i++) a[i] = { ...rows[i] }.x;', /whose members the build cannot/],
  ['for (const p of rows) if (p.to.x) p.to = null;', /assigns `rows\[].to`, and also uses/],
  ['for (let i = 0; i < k[0]; i++) a[i] = 1;', /variable before the loop/],
  ['for (let i = 0; i < n; i++) a[i] = [rows[i], first][k[i]].x;', /array of its own/],
  ['for (let i = 0; i < n; i++) { s = rows[i]; a[i] = s.x; }', /Keep the index/],
  [
    'for (const row of rows) { let p = row; while (p.next) p = p.next; p.next = null; }',
    /assigns `.*\.next`, and also uses/,
  ],
  ['for (let i = 0; i < n; i++) rows[i].x = rows[i].x * 2 > 1;', /holds booleans/],
  ['for (let i = 0; i < n; i++) rows[i].x += 1n;', /bigint in an array of objects/],
  ['for (let i = 0; i < n; i++) a[i] = i ? b[i] : null;', /undefined or null/],
  ['for (let i = 1; i < n; i++) rows[i].x = rows[i - 1].x;', /`rows\[i]\.x`.*`rows\[i - 1]\.x`/],
])('%s is left as it is, and the plan says why', (loop, reason) => {
  const source = inFunction(loop);
  const { code, diagnostics, plan } = compiled(source);
  expect({ code, diagnostics, plan }).toMatchObject({
    code: source,
    diagnostics: [],
    plan: [{ file: 'f.ts', line: 2, offloaded: false, fixes: expect.any(Array) }],
  });
  expect(formatPlan(plan)).toMatch(reason);
});

test.each([
  ['each(a, (x) => x * this.k)', /`g`.*line 2.*`this`/],
  ['let g; g = (x) => x * k; each(a, g)', /`g`.*line 2.*`k`/],
  ['each(a, (x) => (k = x))', /assigns `k`, which is out of scope/],
])('a closure that the loop cannot call is named: %s', (call, reason) => {
  const source = `function each(a, g) { /* @gpu */ for (let i = 0; i < a.length; i++) a[i] = g(a[i]); }
    export function gain(a, k) { ${call}; }`;
  expect(compiled(source).diagnostics[0].message).toMatch(reason);
});

test('a view of a module that other code can read is no bit cast', () => {
  const source = `const f = new Float32Array(1), u = new Uint32Array(f.buffer);
    export const last = () => u[0];
    export function bits(a) { /* @gpu */ for (let i = 0; i < a.length; i++) { f[0] = a[i]; a[i] = u[0]; } }`;
  expect(compiled(source).diagnostics[0].code).toBe('loop-dependence');
});

test('a marked loop with a dependence is an error that shows both accesses', () => {
  const source = inFunction(
    '/* @gpu */ for (let i = 1; i < n; i++) {\nconst t = a[i - 1];\na[i] = t; }',
  );
  const [{ code, line, notes }] = compiled(source, 'marked').diagnostics;
  expect([code, [line, notes[0].line].sort()]).toEqual(['loop-dependence', [3, 4]]);
});

test.each([
  ['a[i] = a[Math.max(i - 1, 0)] + 1;', 'loop-dependence'],
  ['{ const left = (i + n - 1) % n; a[i] = a[left]; }', 'loop-dependence'],
  ['a[i >> 1] = 2 * a[i >> 1] + b[i];', 'loop-dependence'],
  ['a[i] = a[n + k[i]];', undefined],
  ['a[(i + 3) % n] = b[i];', undefined],
])('under a marker, %s gives %s', (body, code) =>
  expect(
    compiled(inFunction(`/* @gpu */ for (let i = 0; i < n; i++) ${body}`)).diagnostics[0]?.code,
  ).toBe(code),
);

test('a loop that awaits cannot assign what other calls share', () => {
  const loop = '/* @gpu await */ for (let i = 0; i < a.length; i++) total += a[i];';
  expect(compiled(`let total = 0; async function f(a) { ${loop} }`).diagnostics[0].message).toMatch(
    /`total`, which other code could change/,
  );
  expect(
    compiled(`async function f(a) { let total = 0; ${loop} return () => total; }`).diagnostics,
  ).toEqual([]);
});

test.each([
  ['function g(x) { return x; } if (o) { function g(x) { return -x; } } LOOP return o[4];', -4],
  ['function g(x) { return x; } LOOP return eval("i");', 20],
  ['function g(x) { return x; } LOOP return arguments[1];', 20],
  ['var g = Math.abs; with ({ g: (x) => 7 }) { LOOP } return o[4];', 7],
  ['if (!o) { var g = (x) => x; } try { LOOP } catch { return "threw"; }', 'threw'],
  ['try { LOOP } catch { return "threw"; } const g = (x) => x;', 'threw'],
])('a script keeps its meaning: %s', (body, expected) => {
  const source = `function f(o, i) { ${body.replace('LOOP', 'for (i = 0; i < o.length; i++) o[i] = g(i);')} }`;
  const { code } = compile(source, { filename: 'f.cjs', offload: 'auto', targets: ['js'] });
  runtime.configure({ loops: 'always', device: 'native:sequential' });
  expect(new Function('require', `${code}\nreturn f;`)(() => runtime)(new Int32Array(20), 0)).toBe(
    expected,
  );
});

test.each([
  [
    'undeclared counters',
    'for (y = 0; y < 9; y++) for (x = 0; x < n; x++) o[y * n + x] = x; const last = [x, y]; delete globalThis.x; delete globalThis.y; return [o, last];',
  ],
  [
    'a function with no name',
    'function map(g) { for (let i = 0; i < n; i++) o[i] = g(o[i], i); } map((v, i) => i * n); map(function (v) { return -v; }); return o;',
  ],
  ['a countdown', 'let i = n; while (i--) o[i] = i * i; return [o, i];'],
])('a script runs on a device with %s', (_, body) => {
  const source = `function f(o, n) { ${body} }`;
  const { code } = compile(source, { filename: 'f.cjs', offload: 'auto', targets: ['js'] });
  runtime.configure({ loops: 'always', device: 'native:sequential' });
  const resultOf = (text) =>
    new Function('require', `${text}\nreturn f;`)(() => runtime)(new Array(20).fill(1), 20);
  const { launches } = runtime.stats();
  expect(resultOf(code)).toEqual(resultOf(source));
  expect(runtime.stats().launches - launches).toBeGreaterThanOrEqual(body.includes('map') ? 2 : 1);
});

test('a loop over rows is not cut where its second part feeds its first', () => {
  const { plan } = compiled(
    inFunction(`for (let i = 0; i < n; i++) {
      for (let j = 0; j < i; j++) rows[i][j] *= rows[i][j >> 1] + rows[i][j >> 2];
      for (let j = i; j < n; j++) rows[j][i] += 1;
    }`),
  );
  expect(plan[0].reason).toMatch(/`rows\[j]\[i]`/);
  expect(plan[0].reason).not.toContain('cut into parts');
});

test('rows of equal length get the tiles that a flat index gets', () => {
  const tiles = (type, at) => {
    const source = `function f(a: ${type}, b: ${type}, c: ${type}, n: number) {
      /* @gpu f32 */ for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) {
        let s = 0;
        for (let k = 0; k < n; k++) s += a${at('i', 'k')} * b${at('k', 'j')};
        c${at('i', 'j')} = s;
      } }`;
    return compile(source, { filename: 'f.ts' }).plan[0].schedules!.join().replaceAll('_cells', '');
  };
  const flat = tiles('Float32Array', (y, x) => `[${y} * n + ${x}]`);
  expect(flat).toContain('in shared tiles');
  expect(tiles('Float32Array[]', (y, x) => `[${y}][${x}]`)).toBe(flat);
});

test.each([
  [
    'at(i){return(this.d[i]+1)*2}',
    'at(index) { /* renamed */ return (this.d[index] + 1.0) * 2; }',
    1,
  ],
  ['at(i){return(this.d[i]+1)*2}', 'at(i){return this.d[i]+1*2}', 0],
  ['at(i,j=1){return i-j}', 'at(j,i=1){return i-j}', 0],
  ['at(i){const{d}=this;return d[i]}', 'at(i){const{e}=this;return e[i]}', 0],
  ['at(i){return i}', 'async at(i){return i}', 0],
])('where the source has %s, an object with %s makes %i launches', (written, given, count) => {
  const source = `class A { ${written} }
    function f(img, o) { for (let i = 0; i < o.length; i++) o[i] = img.at(i); return o; }`;
  const { code } = compile(source, { filename: 'f.cjs', offload: 'auto', targets: ['js'] });
  runtime.configure({ loops: 'always', device: 'native:sequential' });
  const call = `return f({ d: [1, 2, 3], e: [4, 5, 6], ${given} }, new Float64Array(3));`;
  const resultOf = (text) => new Function('require', `${text}\n${call}`)(() => runtime);
  const { launches } = runtime.stats();
  expect(resultOf(code)).toEqual(resultOf(source));
  expect(runtime.stats().launches - launches).toBe(count);
});

test('the plan lists what is copied, and the guards', () => {
  const { plan } = compiled(inFunction('for (let i = 2; i < n; i++) b[i] = a[i - 2] + s;'));
  expect(plan[0].copies).toEqual([
    'a: to the device (reads 0 to n - 3)',
    'b: from the device (writes 2 to n - 1)',
  ]);
  expect(plan[0].guards).toEqual(
    expect.arrayContaining(['a is of type Float64Array', 'a and b do not overlap']),
  );
});

test.each([
  ['b[i]', 1],
  ['b[n - 1 - i]', 2],
])('two loops, of which the second reads %s, make %i kernels', (read, count) => {
  const source = inFunction(
    `for (let i = 0; i < n; i++) b[i] = i;\nfor (let i = 0; i < n; i++) a[i] = ${read};`,
  );
  expect(emit(source, 'cuda', { offload: 'auto' }).kernels).toHaveLength(count);
  expect(/fused/.test(formatPlan(compiled(source).plan))).toBe(count === 1);
});

const irAfter = (after, body) =>
  emitIr(inFunction(body), { offload: 'auto', after })
    .code.split('\n')
    .slice(2, -2)
    .map((line) => line.trim())
    .join(' ');

test.each([
  [
    'objects and helpers go, and a moving index follows the counter',
    'substitute',
    'const at = (p) => p.x; let to = 2; for (let i = 0; i < n; i++) a[to++] = at({ x: b[i] });',
    'to#2 = asInteger(to) for serial (i = 0; i < n; i += 1) carries p_x { p_x = b[i]? a[toNumber(add(to#2, i))]? = p_x } to = add(to#2, asInteger(max(ceil(n), 0)))',
  ],
  [
    'a serial loop moves inside a parallel one',
    'parallelise',
    'for (let t = 0; t < s; t++) for (let i = 0; i < n; i++) a[i] += b[t];',
    'for grid (i = 0; i < n; i += 1) { for serial (t = 0; t < s; t += 1) { a[i]? = add(a[i]?, b[t]?) } }',
  ],
  [
    'a sum keeps its own variable past a side effect',
    'parallelise',
    'for (let i = 0; i < n; i++) { let j = i; s += k[j++]; }',
    'for grid (i = 0; i < n; i += 1) carries s { s = add(s, k[toNumber(i)]?) }',
  ],
  [
    'a nest becomes a kernel, whose indexes the host has tested',
    'specialise',
    'for (let i = 1; i < n; i++) a[i] = k[i - 1] * s;',
    'let i = add(1, globalIdx.x) a[wrap(i)] = mul(k[wrap(sub(i, 1))], s)',
  ],
])('%s', (_, pass, loop, expected) => expect(irAfter(pass, loop)).toBe(expected));

test('a hash that is cut to 64 bits needs no test for overflow', () => {
  const faults = (product) => {
    const source = `const MASK = 2n ** 64n - 1n;
      function f(x: BigUint64Array) { for (let i = 0; i < x.length; i++) x[i] = ${product} >> 7n; }`;
    return /\bfail\b/.test(emitIr(source, { offload: 'auto', after: 'share-subexpressions' }).code);
  };
  const products = ['((x[i] * x[i]) & MASK)', 'BigInt.asUintN(64, x[i] * x[i])', '(x[i] * x[i])'];
  expect(products.map(faults)).toEqual([false, false, true]);
});

const LOOP = 'for (let i = 0; i < x.length; i++) x[i] = i;';

test.each([
  ['auto', `function f(x) { /* @never_gpu */ ${LOOP} }`, [false]],
  ['auto', `/* @never_gpu */ function f(x) { ${LOOP} }\nfunction g(x) { ${LOOP} }`, [false, true]],
  ['auto', `/** @never_gpu */ export const f = (x) => { ${LOOP} };`, [false]],
  ['auto', `class A {\n// @never_gpu\nf(x) { ${LOOP} } g(x) { ${LOOP} } }`, [false, true]],
  ['auto', `// @never_gpu\n\nfunction f(x) { ${LOOP} }\nfunction g(x) { ${LOOP} }`, [false, false]],
  [
    'auto',
    `\uFEFF// @never_gpu\r\n\r\nfunction f(x) { ${LOOP} }\r\nfunction g(x) { ${LOOP} }`,
    [false, false],
  ],
  ['marked', `function f(x) { ${LOOP} }\nfunction g(x) { /*@gpu*/ ${LOOP} }`, [false, true]],
  ['marked', `function f(x) { const text = '/* @gpu */'; ${LOOP} }`, [false]],
  ['off', `function f(x) { /* @force_gpu */ ${LOOP} }`, [false]],
])('under %s, %j', (offload, source, expected) => {
  const { plan, diagnostics } = compiled(source, offload);
  expect([diagnostics, plan.map(({ offloaded }) => offloaded)]).toEqual([[], expected]);
});

test('a second build leaves the output alone', () => {
  const { code } = compiled(`export function f(x) { /* @gpu */ ${LOOP} }`);
  expect(code).toContain('defineLoop');
  expect(compiled(code).code).toBe(code);
});

test("of PolyBench's loops, 90% of the parallel ones are found, and no serial one", () => {
  const loops = ['products', 'solvers', 'statistics', 'stencils'].flatMap((name) => {
    const source = readFileSync(join(__dirname, `../../../bench/polybench/${name}.ts`), 'utf8');
    const lines = source.split('\n');
    return all(compiled(source).plan).map((plan) => ({
      ...plan,
      label: /\/\/ (parallel|serial)/.exec(lines.slice(plan.line - 1).join('\n'))[1],
    }));
  });
  const labelled = (label) => loops.filter((loop) => loop.label === label);
  const found = labelled('parallel').filter(({ offloaded }) => offloaded);
  expect(found.length / labelled('parallel').length).toBeGreaterThanOrEqual(0.9);
  expect(labelled('serial').length).toBeGreaterThan(20);
  expect(labelled('serial').filter(({ offloaded, parallel }) => offloaded || parallel)).toEqual([]);
});

describe('the plan', () => {
  const reasonFor = (marker, body, options = {}) =>
    compile(
      `function f(x: Float32Array, k: Int32Array) {\n${marker} for (let i = 0; i < k.length; i++) {\nk[i] ^= 1;\n${body} } }`,
      { offload: 'auto', targets: ['js'], ...options },
    ).plan[0].reason;

  test('says where doubles start, and what avoids them', () => {
    for (const marker of ['', '/* @gpu */'])
      expect(reasonFor(marker, 'x[i] *= 0.3;')).toMatch(
        /doubles from line 4, and @gpu f32 would be faster/,
      );
    expect(reasonFor('/* @gpu */', 'k[i] = (k[i] * k[i]) % 1000;')).toMatch(/doubles from line 4$/);
  });

  test('finds no doubles in a loop that is marked f32, or built so', () => {
    const options = { precision: 'f32' };
    expect(reasonFor('/* @gpu f32 */', 'x[i] *= 0.3;')).not.toMatch(/doubles/);
    expect(reasonFor('/* @gpu */', 'x[i] *= 0.3;', options)).not.toMatch(/doubles/);
    for (const marker of ['', '/* @gpu f64 */'])
      expect(reasonFor(marker, 'x[i] *= 0.3;', options)).toMatch(/doubles/);
  });

  const planOf = (loop, params = 'x, y') =>
    compiled(`async function f(${params}) { let s = 0;\n${loop}\nreturn s; }`).plan[0];

  test('says that a sum is offloaded only for integers, unless the types say so or it is marked', () => {
    const sum = 'for (let i = 0; i < x.length; i++) s += x[i] * y[i];';
    expect(formatPlan([planOf(sum)])).toMatch(/offloaded only for integers.*unless x, y hold/);
    expect(planOf(sum, 'x: Int32Array, y: number[]').integers).toEqual(['y']);
    expect(planOf(`/* @gpu */ ${sum}`).integers).toBeUndefined();
  });

  test('does not let such a sum confine the loop before it', () => {
    const { plan } = compiled(`function f(x) { let s = 0;
      for (let i = 0; i < x.length; i++) x[i] /= 2;
      for (let i = 0; i < x.length; i++) s += x[i];
      return s; }`);
    expect(plan.map(({ integers }) => integers)).toEqual([undefined, ['x']]);
  });

  test('says on which devices a loop can run', () => {
    const loop = 'for (let i = 0; i < x.length; i++) y[x[i]] += i / 3;';
    const devicesOf = (marker, type) => planOf(marker + loop, `x: Int32Array, y: ${type}`).devices;
    expect(devicesOf('/* @gpu */', 'Float32Array')).toMatch(/WebGPU only if .*await`$/);
    expect(devicesOf('/* @gpu await */', 'Float32Array')).toMatch(/OpenCL, WebGPU and the CPU$/);
    expect(devicesOf('/* @gpu await */', 'number[]')).toMatch(/atomics64, which WebGPU lacks/);
  });

  test.each([
    ['{ x[i] = x[i - 1]; s = 2 * s + i; if (s > 9) break; }', [/`break`/, /`s`/, /`x\[i - 1]`/]],
    ['{ x[i] = Date.now(); y[i] = missing(i); }', [/`Date`/, /`missing`/]],
  ])('gives every reason against %s', (body, reasons) => {
    const loop = `for (let i = 1; i < x.length; i++) ${body}`;
    for (const reason of reasons) expect(planOf(loop).reason).toMatch(reason);
    const { diagnostics } = compiled(`function f(x, y, s) { /* @gpu */ ${loop} }`);
    expect(diagnostics).toHaveLength(reasons.length);
  });

  test('names the arrays that the device tests', () => {
    expect(reasonFor('', 'x[k[i]] = i;')).toMatch(/tests that no two iterations meet in x/);
    expect(reasonFor('', 'x[k[i]] = 1;')).toMatch(/^its iterations are independent/);
  });
});

describe('what stays on the device', () => {
  const cudaOf = (body) =>
    compile(inFunction(body), {
      filename: 'f.ts',
      offload: 'auto',
      targets: ['cuda'],
      verify: true,
    });

  test('a serial sum between kernels runs in one thread, unless the host needs it', () => {
    const reasonFor = (use) =>
      cudaOf(`for (let t = 0; t < n; t++) {
        let sum = 0;
        for (let i = 0; i < n; i++) sum += a[i * n + t];
        b[t] = sum;
        for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) a[i * n + j] /= ${use};
      }`).plan[0].inner[0].reason;
    expect(reasonFor('b[t]')).toMatch(/in order inside one thread of the device/);
    expect(reasonFor('sum')).toMatch(/in order on the host/);
  });

  test('an array is not uploaded for reads of what the same iteration wrote', () => {
    const { plan } = cudaOf(`for (let i = 0; i < n; i++) {
      a[i] = 0;
      for (let j = 0; j < n; j++) a[i] += b[i * n + j];
    }`);
    expect(plan[0].copies).toContain('a: from the device (writes 0 to n - 1)');
  });

  test.each([
    ['for (let j = 1; j < n; j++) a[i * n + j] += a[i * n + j - 1];', true],
    ['for (let j = 1; j < n; j++) a[i * n] += a[i * n + j];', true],
    ['for (let j = 0; j < n; j++) a[i * n] += a[i * n + j];', false],
    ['for (let j = 1; j < n; j++) if (b[j]) a[i * n + j] += a[i * n + j - 1];', false],
  ])('in `%s`, an element is kept in a variable: %s', (inner, isKept) => {
    const { code } = cudaOf(`for (let i = 0; i < n; i++) ${inner}`);
    expect([code.includes('defineLoop'), code.includes('a_held')]).toEqual([true, isKept]);
  });
});

test('a marker may turn schedules off', () => {
  const hasSchedules = (marker) =>
    compile(
      inFunction(`${marker} for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) {
        let sum = 0;
        for (let m = 0; m < n; m++) sum += b[i * n + m] * b[m * n + j];
        a[i * n + j] = sum;
      }`),
      { filename: 'f.ts', targets: ['cuda'] },
    ).code.includes('schedules:');
  expect(['/* @gpu */', '/* @gpu schedule=off */'].map(hasSchedules)).toEqual([true, false]);
});
