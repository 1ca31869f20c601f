import { compile } from '../src/index';

const HEAD = `import { atomic, barrier, blockIdx, globalIdx, gridDim, shared, threadIdx } from 'superstep';
function tryLock(at: Int32Array) { return atomic.compareExchange(at, 0, 0, 1) === 0; }
function root(parent: Int32Array, x: number) { for (let p; (p = atomic.load(parent, x)) !== x; ) x = p; return x; }`;
const errors = (body, before = '') => {
  const source = `${HEAD} ${before}
/* @kernel block=64 */
function k(a: Int32Array, b: Int32Array, f: Float32Array, n: number) { const i = globalIdx.x;
${body}
b[0] = 1; a[i] = 0; }`;
  return compile(source, { filename: 'k.ts', targets: ['js'] }).diagnostics.map(
    ({ code, line }) => `${code} ${line}`,
  );
};

test.each([
  'while (atomic.compareExchange(a, 0, 0, 1) === 1);',
  'while (atomic.compareExchange(a, i & 7, 0, i + 1) !== 0) {}',
  'while (Atomics.compareExchange(a, 0, 0, 1));',
  'while (atomic.exchange(a, 0, 1) !== 0);',
  'while (atomic.exchange(a, 0, i + 1) > 0);',
  'while (atomic.or(a, 0, 1 << (i & 31)) & (1 << (i & 31)));',
  'while (atomic.max(a, 0, 1) !== 0);',
  'while (atomic.min(a, 0, 0) === 0);',
  'for (let old = atomic.load(a, 0); ; ) { const free = old & ~1; old = atomic.compareExchange(a, 0, free, free | 1); if (old === free) break; }',
  'for (;;) { const free = atomic.load(a, 0) & ~1; if (atomic.compareExchange(a, 0, free, free | 1) === free) break; }',
  'while (!tryLock(a));',
  'for (let spins = 0; !tryLock(a); spins++) b[i] = spins;',
  'let wait = 1; while (!tryLock(a)) { for (let j = 0; j < wait; j++) f[i] += 1; wait = Math.min(2 * wait, 64); }',
  'let old; do old = atomic.compareExchange(a, 0, 0, 1); while (old !== 0);',
  'while (atomic.load(a, 0) === 1 || atomic.exchange(a, 0, 1) === 1);',
  'let done = false; while (!done) if (tryLock(a)) { b[1]++; atomic.store(a, 0, 0); done = true; }',
  'let done = false; while (!done) { done = tryLock(a); if (done) { b[1]++; atomic.exchange(a, 0, 0); } }',
  'while (true) { if (atomic.exchange(a, 0, 1) === 0) { a[1]++; atomic.exchange(a, 0, 0); return; } }',
  'const mine = i; while (atomic.load(a, 1) !== mine);',
  'let seen = atomic.load(a, 0); while (seen === 0) seen = atomic.load(a, 0);',
  'while (atomic.add(a, 0, 0) < n) atomic.add(a, 1, 1);',
  'while (atomic.sub(a, 0, 1) <= 0) atomic.add(a, 0, 1);',
  'for (;;) { const c = atomic.load(a, 0); if (c > 0 && atomic.compareExchange(a, 0, c, c - 1) === c) break; }',
  'while (atomic.load(a, 0) !== i) atomic.compareExchange(a, 0, -1, i);',
  'for (let all = false; !all; ) { all = true; for (let j = 0; j < n; j++) if (atomic.load(a, j) === 0) all = false; }',
  'for (let slot = i; ; ) { const key = atomic.load(a, slot); if (key === -1) continue; if (key === 0) break; slot++; }',
  'while (b[0] === 0);',
  'let spins = 0; while (true) { if (a[i - 1]) break; spins++; } f[i] = spins;',
  'const s = shared(Int32Array, 1); if (threadIdx.x === 0) while (!tryLock(s));',
  'if (threadIdx.x === 0) { atomic.add(a, 0, 1); while (atomic.load(a, 0) < gridDim.x); } barrier();',
  'barrier(); while (!tryLock(a));',
])('refuses %s', (body) => expect(errors(body)).toEqual(['spin-wait 6']));

test('a wait in a helper is reported there', () => {
  const helper = 'function lock(at: Int32Array) { while (!tryLock(at)); }';
  expect(errors('lock(a);', helper)).toEqual(['spin-wait 3']);
  const recursive = 'function lock(at: Int32Array): void { if (!tryLock(at)) lock(at); }';
  expect(errors('lock(a);', recursive)).toEqual([expect.stringMatching(/^spin-wait/)]);
});

test.each([
  'let old; do old = atomic.load(a, 0); while (atomic.compareExchange(a, 0, old, old * 3) !== old);',
  'for (let seen = 0, old; (old = atomic.compareExchange(a, 0, seen, seen + 1)) !== seen; ) seen = old;',
  'let old = f[0]; while (old < i) old = atomic.compareExchange(f, 0, old, i);',
  'while (true) { const old = a[0]; if (old >= i || atomic.compareExchange(a, 0, old | 0, i) === old) break; }',
  'for (let done = false; !done; ) { const old = atomic.load(a, 0); done = atomic.compareExchange(a, 0, old, old + 1) === old; }',
  'for (let item; (item = atomic.add(a, 0, 1)) < n; ) f[item] = 1;',
  'while (atomic.sub(a, 0, i + 1) > 0) f[i]++;',
  'for (let tries = 0; tries < 100; tries++) if (tryLock(a)) break;',
  'let tries = 0; while (atomic.load(a, 0) === 0 && ++tries < n);',
  'let tries = 0; while (!tryLock(a)) if (tries++ > 1000) throw new Error("busy");',
  'for (let slot = i; ; slot = (slot + 1) & 255) { const old = atomic.compareExchange(a, slot, 0, i); if (old === 0 || old === i) break; }',
  'for (let slot = i; ; ) { const key = atomic.load(a, slot); if (key === i) break; if (key !== 0) slot++; else if (atomic.compareExchange(a, slot, 0, i) === 0) break; }',
  'for (let entry = i; entry !== 0; ) entry = atomic.exchange(a, entry & 255, entry);',
  'for (;;) { const x = root(a, i), y = root(a, n); if (x === y || atomic.compareExchange(a, x, x, y) === x) break; }',
  'for (;;) { const bit = 1 << Math.clz32(~atomic.load(a, 0)); if (!(atomic.or(a, 0, bit) & bit)) break; }',
  'for (let at = 1; ; ) { const key = atomic.load(a, at); if (key === i) break; else if (key < i) at *= 2; else if (key > i) at = 2 * at + 1; }',
  'while (atomic.exchange(a, i, 0) !== 0) f[i]++;',
  'while (atomic.compareExchange(a, i, 1, 0) === 1) f[i]++;',
  'while (atomic.load(a, i) < n) atomic.add(a, i, 1);',
  'while (atomic.min(a, i, n) > n) f[i]++;',
  'for (let slot = 0, key = i; key !== 0; slot++) key = Math.max(key, atomic.min(a, slot, key));',
  'for (;;) { const old = atomic.load(a, 0); if (old & 1) break; if (atomic.compareExchange(a, 0, old & ~1, old | 1) === (old & ~1)) break; }',
  'while (a[i] > 1) a[i] >>= 1;',
  'while (a[i] !== a[a[i]]) a[i] = a[a[i]];',
  'for (let pc = 0; pc < n; ) switch (a[pc]) { case 0: pc++; break; case 1: pc += 2; }',
  'const s = shared(Int32Array, 1); do { barrier(); s[0] = 0; barrier(); if (a[i] > 0) { a[i]--; s[0] = 1; } barrier(); } while (s[0]);',
  'while (f[0] === 0) a[i]++;',
  'if (threadIdx.x === 0 && blockIdx.x > 0) while (atomic.load(a, blockIdx.x - 1) === 0);',
  'if (threadIdx.x === 0) { const ticket = atomic.add(a, 0, 1); while (atomic.load(a, 1) !== ticket); }',
  'if (threadIdx.x === 0) while (!tryLock(a));',
])('accepts %s', (body) => expect(errors(body)).toEqual([]));
