// How a launch is split for a watchdog. The clock follows a model of a GPU, so that nothing here is timed.
import { needsPacing, partsOf } from '../src/launch/pacing';

const BLOCK = 256;
const adapter = {
  device: { kind: 'discrete' },
  target: 'wgsl',
  limits: { gridSize: [65535, 65535, 65535] },
};
const artifact = { unbounded: true, params: [{}] };

afterEach(() => jest.restoreAllMocks());

/** `msOf` is the time of some blocks. It gives the times of the parts. */
function pace(plan, groups, argument, msOf) {
  const threads = [groups[0] * BLOCK, groups[1], groups[2]];
  const call = { artifact, values: [argument], geometry: { threads } };
  if (!needsPacing(call, plan, adapter)) return 'whole';
  let [now, next] = [0, 0];
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  const times = [];
  for (const { base, groups: size } of partsOf({ call, plan, groups }, adapter)) {
    const [x, y, z] = base;
    const count = size[0] * size[1] * size[2];
    // The parts are boxes that follow each other, so each block runs once.
    expect((z * groups[1] + y) * groups[0] + x).toBe(next);
    expect(size.every((n, axis) => n <= 65535 && n + [x, y, z][axis] <= groups[axis])).toBe(true);
    expect(size[1] * size[2] === 1 || size[0] === groups[0]).toBe(true);
    expect(size[2] === 1 || size[1] === groups[1]).toBe(true);
    now += times[times.push(0.1 + msOf(next, count)) - 1];
    next += count;
  }
  expect(next).toBe(groups[0] * groups[1] * groups[2]);
  return times;
}

test.each([[[200_000, 1, 1]], [[700, 300, 1]], [[30, 70, 90]], [[1, 1, 150_000]]])(
  'a launch of half a minute over %j goes in parts of about a quarter of a second',
  (groups) => {
    const times = pace({ artifact }, groups, 1, (_, count) => 0.15 * count);
    expect(Math.max(...times)).toBeLessThan(300);
    expect(times.length).toBeLessThan(400);
  },
);

test('cheap blocks at the start do not let the rest go at once', () => {
  const plan = { artifact };
  const msOf = (first, count) => 0.1 * Math.max(0, Math.min(count, first + count - 50_000));
  for (let again = 0; again < 2; again++)
    expect(Math.max(...pace(plan, [150_000, 1, 1], 1, msOf))).toBeLessThan(2000);
});

test('slow threads still get to fill a wide device', () => {
  const plan = { artifact };
  const msOf = (_, count) => 400 * Math.ceil(count / 1024);
  const [first, second] = [1, 2].map(() => pace(plan, [16_384, 1, 1], 1, msOf));
  expect(Math.max(...first, ...second)).toBeLessThan(2000);
  expect(first.length).toBeLessThan(16 + 12);
});

test('a quick launch then goes whole, until an argument is far from those that were timed', () => {
  const plan = { artifact };
  const wentWhole = [100, 100, 150, 1000, 500, 10, 100].map(
    (rounds) => pace(plan, [4096, 1, 1], rounds, (_, count) => count / 1000) === 'whole',
  );
  expect(wentWhole).toEqual([false, true, true, false, true, false, true]);
});

test('a device without a watchdog, and a small launch, need no parts', () => {
  const call = (threads) => ({ artifact, values: [1], geometry: { threads: [threads, 1, 1] } });
  expect([
    needsPacing(call(1e6), {}, adapter),
    needsPacing(call(1e6), {}, { ...adapter, watchdog: false }),
    needsPacing(call(1e4), {}, adapter),
  ]).toEqual([true, false, false]);
});
