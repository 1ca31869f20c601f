import { isOp } from '../src/ir/build';
import type { Routine } from '../src/ir/nodes';
import { verify } from '../src/ir/verify';
import { visitExpressions } from '../src/ir/walk';
import { libraryRoutine } from '../src/library/load';
import { SOFT_DOUBLES } from '../src/library/soft/doubles';
import { SOFT_INTEGERS } from '../src/library/soft/integers';
import { emulate, hasTwoWords } from '../src/targets/legalise/emulate';
import { artifactOf } from './artifacts';

const NAMES = [...(SOFT_INTEGERS + SOFT_DOUBLES).matchAll(/^function (soft_\w+)/gm)].map(
  ([, name]) => name,
);

/** What a routine and its callees compute in more than 32 bits, other than by moving words. */
function wideWork(routine: Routine, callers: Routine[] = []): string[] {
  if (callers.includes(routine)) return [`${routine.name} calls itself`];
  const legal = emulate(routine);
  verify(legal);
  const found: string[] = [];
  visitExpressions(legal.body, (expr) => {
    if (expr.kind === 'call') {
      const isOwn = expr.routine.name.startsWith('soft_');
      found.push(...(isOwn ? wideWork(expr.routine, [...callers, routine]) : [expr.routine.name]));
    }
    const isNarrow = /^(bool|[iuf]32)$/.test(expr.type);
    if (!isNarrow && !hasTwoWords(expr.type)) found.push(`${expr.type} in ${routine.name}`);
  });
  return found;
}

test.each(NAMES)('%s computes in 32 bits', (name) => {
  expect(wideWork(libraryRoutine(name)!)).toEqual([]);
});

// A routine that strays into doubles still gives the right answer, but many times more slowly.
test.each(NAMES)('%s only moves doubles', (name) => {
  const operations = new Set<string>();
  visitExpressions(libraryRoutine(name)!.body, (expr) => {
    if (expr.kind === 'op' && [expr, ...expr.args].some(({ type }) => type === 'f64'))
      operations.add(expr.op);
  });
  expect(['high', 'low', 'select']).toEqual(expect.arrayContaining([...operations]));
});

// A sum that is not cut to 32 bits would be widened, unseen but for the speed.
test.each(NAMES.filter((name) => !/sqrt/.test(name)))('%s widens no word', (name) => {
  const widened: string[] = [];
  visitExpressions(libraryRoutine(name)!.body, (expr) => {
    if (isOp(expr, 'convert') && expr.type === 'i64' && !hasTwoWords(expr.args[0].type))
      widened.push(expr.args[0].type);
  });
  expect(widened).toEqual([]);
});

const shareIn = (body: string): number | undefined =>
  artifactOf(`function k(x: Float64Array, bits: Int32Array) { const i = bits[0]; ${body} }`)
    .variants.general.doubles;

test('an artifact says what share of its work is in doubles', () => {
  const mixing =
    'let h = i; for (let k = 0; k < i; k++) h = Math.imul(h, 31) ^ bits[k]; bits[1] = h;';
  expect(shareIn('x[i] = x[0];')).toBe(0);
  expect(shareIn(`${mixing} x[i] *= 2;`)).toBeLessThan(0.02);
  expect(
    shareIn('let y = x[0]; for (let k = 0; k < i; k++) y = y * y + 0.25; x[1] = y;'),
  ).toBeGreaterThan(0.4);
});
