// What the front end makes of small functions.
import { Reporter } from '../src/diagnostics/reporter';
import { findKernels } from '../src/frontend/markers';
import { parseFile } from '../src/frontend/parse';
import { functionOf } from '../src/frontend/syntax/index';
import { printFunction } from '../src/ir/print-dynamic';

function translate(body) {
  const source = `let a, b, f, i, p; /* @kernel */ function k() { ${body} }`;
  const [{ path }] = findKernels(parseFile(source, 'k.ts'), new Reporter('k.ts', source));
  return functionOf(path);
}

/** The body's statements, on one line. */
const ir = (body) =>
  printFunction(translate(`${body}; () => (i = 0);`))
    .split('\n')
    .slice(1, -2)
    .map((line) => line.trim())
    .join('; ')
    .replace(/\{; /g, '{ ')
    .replace(/; \}/g, ' }');

test.each([
  ['an expression with no effect stays whole', 'a[i] = b[i] * 2', 'a[i] := mul(b[i], 2)'],
  [
    'a place and an operand are fixed before a later call',
    'a[i] = b[i] + f()',
    '%0 = locate a[i]; %1 = b[i]; %2 = f(); %0 := add(%1, %2)',
  ],
  [
    'a compound assignment finds its place once',
    'a[i++] += 2',
    '%0 = toNumber(i); i := add(%0, 1); %1 = locate a[%0]; %1 := add(%1, 2)',
  ],
  [
    'a pattern is a read for each leaf',
    'const { x, y: [u] = b, ...more } = p',
    '%0 = p; bind x = %0.x; %1 = %0.y default b; %2 = %1; bind u = item(%2, 0); bind more = members(%0, -x, -y)',
  ],
  ['a swap needs no array', '[a, b] = [b, a]', '%0 = b; %1 = a; a := %0; b := %1'],
  [
    'an object is filled in order',
    'p = { x: f(), ...b }',
    '%0 = {}; %1 = f(); init %0.x = %1; extend %0, b; p := %0',
  ],
  [
    'a skipped operand keeps its effects',
    'a = b[i] ?? p?.x ?? f()',
    '%0 = b[i] ?? { %1 = p?.x ?? { %2 = f(); %2 }; %1 }; a := %0',
  ],
  ['a choice for its effect is a branch', 'a || f()', 'if not(truth(a)) { %0 = f() }'],
  [
    'a `var` in a block is hoisted',
    'if (a) { var x = 1 } b = x',
    'bind x; if truth(a) { bind x = 1 }; b := x',
  ],
  [
    '`continue` leaves a block',
    'for (let n = 0; n < 4; n++) if (a) continue',
    'bind n = 0; loop: loop { if not(truth(lt(n, 4))) { leave loop }; loop_next: block { if truth(a) { leave loop_next } }; n := add(n, 1) }',
  ],
  [
    'a returned call is a tail call',
    'if (a) return b ? f() : 1 + f()',
    'if truth(a) { %0 = truth(b) ? { %1 = tail f(); %1 } : { %2 = f(); add(1, %2) }; return %0 }',
  ],
  [
    'syntax that kernels lack waits to be reached',
    'if (a) b = /x/',
    'if truth(a) { b := refused(unsupported-syntax) }',
  ],
])('%s', (_, source, expected) => expect(ir(source)).toBe(expected));

test('a function is translated once', () => {
  const source = translate('a = 1');
  expect(source.code()).toBe(source.code());
});

test('a long chain of `else if` is flat', () => {
  const links = Array.from({ length: 500 }, (_, n) => `if (i === ${n}) a = ${n};`);
  const [chain] = translate(links.join(' else ')).code().body;
  const link = { kind: 'if', then: [{ kind: 'assign' }, { kind: 'jump' }], otherwise: [] };
  expect(chain).toMatchObject({ kind: 'block', body: links.map(() => link) });
});
