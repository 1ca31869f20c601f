// What the specialiser makes of small kernels.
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
    'let p_x = n; let p_y = 1; p_x = add(p_x, p_y); a[0]? = p_x',
  ],
  [
    'a branch that a constant rules out is dropped, with its errors',
    'a[0] = scaled(n)',
    'const scaled = (x, by?) => (by ? by.factor * Math.random() : x);',
    'a[0]? = n',
  ],
  [
    'a variable takes the shape of every object that it is given',
    'let p = { x: 1 }; if (n) p = { x: 2, y: 3 }; a[0] = p.y',
    '',
    'let x = 1; let p_x; let p_y; p_x = x; p_y = 0; if truthy(n) { let x#2 = 2; let y = 3; p_x = x#2; p_y = y }; a[0]? = p_y',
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
