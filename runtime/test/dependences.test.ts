import { generator } from '../../fixtures/harness/case';
import { dependencesOf } from '../src/replay/dependences';

const part = (begin, end, writes) => ({ memory: 0, begin: 4 * begin, end: 4 * end, writes });
const conflict = (a, b) =>
  a.memory === b.memory && (a.writes || b.writes) && a.begin < b.end && b.begin < a.end;

test.each([4, 300])('each launch follows all that it conflicts with, in %i words', (words) => {
  const next = generator(words);
  const below = (count) => Math.floor(next() * count);
  const access = () => {
    const begin = below(words);
    const length = below(30) === 0 ? words : 1 + below(2);
    return { ...part(begin, begin + length, below(words === 4 ? 150 : 3) === 0), memory: below(2) };
  };
  const launches = Array.from({ length: 600 }, () => [access(), access()]);
  const found = dependencesOf(launches);
  const ancestors = [];
  const unordered = found.flatMap(({ after, wave }, i) => {
    ancestors[i] = after.reduce((bits, one) => bits | ancestors[one] | (1n << BigInt(one)), 0n);
    const follows = (j) => (ancestors[i] >> BigInt(j)) & 1n && found[j].wave < wave;
    return launches
      .slice(0, i)
      .filter(
        (other, j) => other.some((a) => launches[i].some((b) => conflict(a, b))) && !follows(j),
      );
  });
  expect(unordered).toEqual([]);
});

test('independent launches share a wave', () => {
  const launches = Array.from({ length: 500 }, (_, i) => [
    part(0, 9, false),
    part(9 + i, 10 + i, true),
  ]);
  expect(dependencesOf(launches)).toEqual(launches.map(() => ({ after: [], wave: 0 })));
});

test('n readers of what n others wrote have about n dependences, and few waves', () => {
  const n = 2000;
  const parts = Array.from({ length: n }, (_, i) => [part(i, i + 1, true)]);
  const found = dependencesOf([...parts, ...parts.map(() => [part(0, n, false)]), ...parts]);
  expect(found.flatMap(({ after }) => after).length).toBeLessThanOrEqual(4 * n);
  expect(found.at(-1).wave).toBeLessThanOrEqual(4);
});
