// The sizes and the data of one launch. The values are small and whole, so that sums are exact in any order.
import { isFloat, TYPES } from './draft';

const evaluate = (expr, sizes) =>
  new Function(...Object.keys(sizes), `return ${expr};`)(...Object.values(sizes));

function drawSizes(draft, roll, mostWork) {
  for (let tries = 0; ; tries++) {
    const sizes = {};
    for (const [name, values] of Object.entries(draft.sizes)) {
      const isEmpty =
        values.length > 1 &&
        !draft.divisors?.includes(name) &&
        !/^(bins|step$)/.test(name) &&
        roll.chance(0.02);
      sizes[name] = isEmpty ? 0 : tries > 200 ? values[0] : roll.pick(values);
    }
    for (const [name, expr] of Object.entries(draft.derived ?? {}))
      sizes[name] = evaluate(expr, sizes);
    const work = evaluate(draft.work, sizes);
    // Most launches should be large enough for a schedule's every part to run.
    if (tries > 200 || (work <= mostWork && (work > mostWork / 100 || roll.chance(0.25))))
      return sizes;
  }
}

function filled({ type, fill, below }, length, sizes, roll) {
  const data = new TYPES[type](length);
  if (below !== undefined) {
    const limit = evaluate(below, sizes);
    const crowded = fill !== 'rising' && roll.chance(0.2);
    for (let i = 0; i < length; i++)
      data[i] = roll.below(crowded && i % 8 ? 1 : limit + Number(fill === 'rising'));
    return fill === 'rising' ? data.sort() : data;
  }
  // Few values make ties, and one sign makes a zero the extreme.
  const ranges = [
    [-4, 4],
    [-4, 4],
    [-4, 4],
    [-3, 0],
    [0, 3],
    [0, 0],
  ];
  const [low, high] = fill === 'any' ? [0, 255] : type[0] === 'u' ? [0, 4] : roll.pick(ranges);
  for (let i = 0; i < length; i++) data[i] = low + roll.below(high - low + 1);
  if (fill !== 'odd' || !isFloat(type)) return data;
  const negative = roll.pick([0, 0.5, 1]);
  for (let i = 0; i < length; i++) if (data[i] === 0 && roll.chance(negative)) data[i] = -0;
  for (let left = roll.pick([0, 0, 1, 4]); left > 0; left--)
    data[roll.pick([0, roll.below(length), roll.below(length)])] = roll.pick([
      NaN,
      NaN,
      Infinity,
      -Infinity,
    ]);
  return data;
}

/** Lays the arrays in buffers, with elements around them that no launch may change. */
function laidOut(draft, arrays, roll) {
  const [isAligned, shares] = [roll.chance(0.6), roll.chance(0.2)];
  const buffers = [];
  const views = Object.entries(arrays).map(([name, data]) => {
    const { type, out, below } = draft.arrays[name];
    let buffer = shares && buffers.find((one) => one.type === type);
    if (!buffer) buffers.push((buffer = { type, length: 0, parts: [] }));
    const start = isAligned
      ? 4 * Math.ceil(buffer.length / 4) + roll.pick([0, 4])
      : buffer.length + roll.below(4);
    buffer.parts.push([data, start]);
    buffer.length = start + data.length;
    const isInput = !out && below === undefined;
    return { name, buffer: buffers.indexOf(buffer), start, length: data.length, type, isInput };
  });
  for (const view of views.filter(({ isInput }) => isInput && roll.chance(0.1))) {
    const twin = views.find(
      (one) => one.isInput && one.type === view.type && one.length >= view.length,
    );
    Object.assign(view, { buffer: twin.buffer, start: twin.start });
  }
  const contents = buffers.map(({ type, length, parts }) => {
    const whole = new TYPES[type](length + 5).fill(77);
    for (const [data, start] of parts) whole.set(data, start);
    return whole;
  });
  return { views, buffers: contents };
}

export function inputOf(draft, roll, mostWork) {
  const sizes = drawSizes(draft, roll, mostWork);
  const arrays = {};
  for (const [name, array] of Object.entries(draft.arrays))
    arrays[name] = filled(array, evaluate(array.length, sizes), sizes, roll);
  const indexes = Object.keys(arrays).filter(
    (name) => draft.arrays[name].below !== undefined && draft.arrays[name].fill !== 'rising',
  );
  const strays = indexes.length > 0 && roll.chance(0.15);
  if (strays) {
    const data = arrays[roll.pick(indexes)];
    data[roll.below(data.length)] = roll.pick([-50_000, 1_000_000]);
  }
  const threads = draft.threads.map((expr) => {
    const exact = evaluate(expr, sizes);
    return roll.weighted([
      [6, () => exact],
      [
        draft.slack === 'any' && 3,
        () => roll.pick([exact + 1, exact + 70, Math.ceil(exact / 256) * 256]),
      ],
      [draft.slack !== 'none' && 0.7, () => Math.max(exact - roll.pick([1, 3, 64]), 0)],
    ]);
  });
  return {
    sizes,
    threads,
    strays,
    scalars: draft.scalars.map((name) => sizes[name]),
    ...laidOut(draft, arrays, roll),
  };
}

/** `buffers` are typed arrays or `Vector`s. */
export const argumentsOf = ({ views, scalars }, buffers) => [
  ...views.map(({ buffer, start, length }) => buffers[buffer].subarray(start, start + length)),
  ...scalars,
];

export const describe = ({ sizes, threads, views }) =>
  `threads ${threads.join(' x ')}; ${Object.entries(sizes)
    .map(([name, size]) => `${name} = ${size}`)
    .join(', ')}; ` +
  views.map(({ name, buffer, start }) => `${name} at ${start} of buffer ${buffer}`).join(', ');
