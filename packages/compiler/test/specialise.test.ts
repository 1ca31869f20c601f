// What the specialiser makes of small kernels.
import { compile } from '../src/index';
import { emitIr } from '../src/listing';

function listing(body, before, after, options = {}) {
  const source = `import { barrier, globalIdx, shared } from 'superstep'; ${before}
    /* @kernel */ function k(a: Float32Array, n: number) { ${body} }`;
  const { code, diagnostics } = emitIr(source, { after, verify: true, ...options });
  expect(diagnostics).toEqual([]);
  return code;
}

/** The kernel's statements, on one line. */
const ir = (body, before = '', options = {}) =>
  listing(body, before, 'specialise', options)
    .split('\n}\n')[0]
    .split('\n')
    .slice(2)
    .map((line) => line.trim())
    .join('; ')
    .replace(/\{; /g, '{ ')
    .replace(/; \}/g, ' }');

test.each([
  [
    "a helper's result stays a tree",
    'a[0] = Math.floor(half(n))',
    'const half = (x) => x / 2;',
    'a[0]? = floor(div(n, 2))',
  ],
  [
    'an operand waits for a call that changes nothing',
    'a[0] = a[1] + twice(n)',
    'const twice = (x) => 2 * x;',
    'a[0]? = add(a[1]?, mul(2, n))',
  ],
  [
    'an operand gets a variable before a call that could change it',
    'a[0] = a[1] + reset(a)',
    'function reset(x) { x[1] = 0; return 1; }',
    'let value = a[1]?; a[1]? = 0; a[0]? = add(value, 1)',
  ],
  [
    'an object becomes variables, which a helper changes in place',
    'const p = { x: n, y: 1 }; move(p); a[0] = p.x',
    'function move(q) { q.x += q.y; }',
    'var p_x = n; let p_y = 1; p_x = add(p_x, p_y); a[0]? = p_x',
  ],
  [
    'a branch that a constant rules out is dropped, with its errors',
    'a[0] = scaled(n)',
    'const scaled = (x, by?) => (by ? by.factor * Math.chance() : x);',
    'a[0]? = n',
  ],
  [
    'a variable takes the shape of every object that it is given',
    'let p = { x: 1 }; if (n) p = { x: 2, y: 3 }; a[0] = p.y',
    '',
    'let x = 1; var p_x; var p_y; var p_?y; p_x = x; p_y = 0; p_?y = 1; if truthy(n) { let x#2 = 2; let y = 3; p_x = x#2; p_y = y; p_?y = 0 }; if truthy(p_?y) { fail absent() }; a[0]? = p_y',
  ],
  [
    "a helper's array literal becomes an array if the caller varies its index",
    'a[0] = pair(n)[globalIdx.x]',
    'const pair = (x) => [x, 1];',
    'private values: any[2]; values[0] = n; values[1] = 1; a[0]? = values[globalIdx.x]?',
  ],
  [
    'a `switch` over constants stays one',
    'switch (globalIdx.x) { case ONE: case 2: a[0] = 1; }',
    'const ONE = 1;',
    'switch: block { switch globalIdx.x; case 1, 2 { a[0]? = 1 }; default { } }',
  ],
])('%s', (_, body, before, expected) => expect(ir(body, before)).toBe(expected));

test('a long `switch` over variables is flat', () => {
  const cases = Array.from({ length: 40 }, (_, i) => `case n + ${i}: a[0] = ${i}; break;`);
  const lines = listing(`switch (a[1]) { ${cases.join('')} }`, '', 'specialise').split('\n');
  expect(Math.max(...lines.map((line) => line.search(/\S/)))).toBe(8);
});

test('a function expression may call itself by its own name', () => {
  const helper = 'const gcd = function own(x, y) { return y ? own(y, x % y) : x; };';
  expect(ir('a[0] = gcd(a[1], a[2])', helper)).toMatch(/own: loop .* leave again/);
});

test('each function is listed once after it is translated', () => {
  const code = listing('a[0] = f(1) + f(n)', 'const f = (x) => x + 1;', 'translate');
  expect(code.match(/^function \w+/gm)).toEqual(['function k', 'function f']);
});

describe('calls', () => {
  const kept = (body, before) => ir(body, before, { forceCalls: true });
  const heads = (code) => code.match(/function [^{]*(?= \{)/g) ?? [];

  test('an object goes in as its numbers, and those that change come back', () =>
    expect(
      kept(
        'const p = { x: n, y: 1, z: 2 }; move(p); a[0] = p.x',
        'function move(q) { q.x += q.y; }',
      ),
    ).toBe(
      'function move(q_x, q_y) -> (q_x#2) { var q_x#3 = q_x; let q_y#2 = q_y; q_x#3 = add(q_x#3, q_y#2); q_x#2 = q_x#3 }; ' +
        'var p_x = n; let p_y = 1; let p_z = 2; var q_x#4 = 0; q_x#4 = call move(p_x, p_y); p_x = q_x#4; a[0]? = p_x',
    ));

  test('one object passed twice has a function of its own', () => {
    const body = 'const p = { x: n }, q = { x: 1 }; add(p, q); add(q, p); add(p, p); a[0] = p.x';
    expect(heads(kept(body, 'function add(u, v) { u.x += v.x; }'))).toEqual([
      'function add(u_x, v_x) -> (u_x#2)',
      'function add#2(u_x#4) -> (u_x#5)',
    ]);
  });

  test('constants become arguments after a few instances', () => {
    const body = `a[0] = ${[1, 2, 3, 4, 5, 6, 1].map((k) => `f(n, ${k})`).join(' + ')}`;
    const functions = heads(kept(body, 'const f = (x, k) => x * k;'));
    expect(functions.map((head) => /\((.*?)\)/.exec(head)![1].split(',').length)).toEqual([
      1, 1, 1, 2,
    ]);
  });

  test.each([
    ['a barrier', 'f()', 'const f = () => barrier();'],
    ['a private array', 'a[0] = f(new Float32Array(2))', 'const f = (x) => x[0];'],
    ['a shared array', 'a[0] = f(shared(Float32Array, 2))', 'const f = (x) => x[0];'],
    ['an argument as its result', 'a[0] = f({ x: n }).x', 'const f = (p) => p;'],
    ['a closure as its result', 'a[0] = f(n) ? 1 : 0', 'const f = (x) => () => x;'],
    ['a varying index into a literal', 'a[0] = f([n, 1])', 'const f = (x) => x[globalIdx.x];'],
  ])('a function is inlined for %s', (_, body, before) =>
    expect(heads(kept(body, before))).toEqual([]),
  );

  const doubling = (levels, call = (name) => `${name}(x) + ${name}(x + 1)`) =>
    Array.from({ length: levels }, (_, i) => `const f${i + 1} = (x, s?) => ${call(`f${i}`)};`).join(
      '',
    ) + 'const f0 = (x, s = 2) => Math.sin(x) * s;';

  test('a small kernel inlines everything', () =>
    expect(heads(ir('a[0] = f4(n)', doubling(4)))).toEqual([]));

  test('helpers that each call the last twice stay small', () => {
    const { code, diagnostics } = compile(
      `${doubling(20)} /* @kernel */ function k(a: Float32Array) { a[0] = f20(a[1]); }`,
    );
    expect(diagnostics).toEqual([]);
    expect(code.length).toBeLessThan(100_000);
  });

  test('so do those that end in a long loop', () => {
    const helpers = doubling(20).replace(
      'Math.sin(x) * s;',
      '{ while (x > s) x /= 2; return x; };',
    );
    const { code, diagnostics } = compile(
      `${helpers} /* @kernel */ function k(a: Float32Array) { a[0] = f20(a[1]); }`,
    );
    expect(diagnostics).toEqual([]);
    expect(code.length).toBeLessThan(300_000);
  });

  test('so does a loop that calls them', () => {
    const { code, diagnostics } = compile(
      `${doubling(20)} function f(a: Float32Array) { /* @gpu */ for (let i = 0; i < a.length; i++) a[i] = f20(a[i]); }`,
    );
    expect(diagnostics).toEqual([]);
    expect(code.length).toBeLessThan(200_000);
  });

  test('so does their reverse', () => {
    const { code, diagnostics } = compile(
      `${doubling(20)} /* @kernel grad */ function k(a: Float32Array, b: Float32Array) { b[0] = f20(a[1]); }`,
    );
    expect(diagnostics).toEqual([]);
    expect(code.length).toBeLessThan(400_000);
  });

  test('so do those whose constants all differ', () => {
    const helpers = doubling(20, (name) => `${name}(x, 2 * s) + ${name}(x, 2 * s + 1)`);
    expect(heads(ir('a[0] = f20(n, 1)', helpers)).length).toBeLessThan(4 * 20);
  });

  test('an error in a large kernel is the one that inlining gives', () => {
    const source = `${doubling(9)} const bad = (x) => f9(x) + Math.chance();
      /* @kernel */ function k(a: Float32Array) { a[0] = bad(a[1]); }`;
    expect(compile(source).diagnostics).toMatchObject([{ code: 'unsupported-call', line: 1 }]);
  });
});
