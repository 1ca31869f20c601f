// Kernels that read a thread's neighbours, change the bytes of pixels, or turn an array.
import { FEW, isFloat, LONG, SIDE } from './draft';

const signed = (by) =>
  by === 0 ? '' : typeof by === 'string' || by > 0 ? ` + ${by}` : ` - ${-by}`;

/** The ways to bring a position back inside. */
const EDGES = {
  clamp: (p, size) => `Math.min(Math.max(${p}, 0), ${size} - 1)`,
  clampHighFirst: (p, size) => `Math.max(0, Math.min(${size} - 1, ${p}))`,
  choose: (p, size) => `(${p} < 0 ? 0 : ${p} >= ${size} ? ${size} - 1 : ${p})`,
  wrap: (p, size) => `((${p} + 4 * ${size}) % ${size})`,
  wrapOnce: (p, size) => `((${p} + ${size}) % ${size})`,
  wrapTwice: (p, size) => `((((${p}) % ${size}) + ${size}) % ${size})`,
  mirror: (p, size) => `Math.min(Math.abs(${p}), ${size} - 1)`,
  reflect: (p, size) => `reflect(${p}, ${size})`,
  helper: (p, size) => `clamp(${p}, 0, ${size} - 1)`,
};

function placePixels(draft, rank) {
  const axes = [
    ['x', draft.size('w', rank === 1 ? LONG : SIDE)],
    ['y', rank > 1 && draft.size('h', SIDE.slice(0, 11))],
    ['z', rank > 2 && draft.size('d', [...FEW, 9])],
  ].slice(0, rank);
  const end = draft.place(...axes);
  const indexOf = (positions) =>
    positions.reduceRight((rest, own, axis) => `(${rest}) * ${axes[axis][1]} + ${own}`);
  return { axes, end, indexOf, count: axes.map(([, size]) => size).join(' * ') };
}

export function stencil(draft) {
  const { roll } = draft;
  const type = roll.pick(['f32', 'f32', 'f32', 'i32', 'u8', 'u8', 'u8c', 'f64']);
  const rank = roll.pick([1, 2, 2, 2, 2, 3]);
  const { axes, end, indexOf, count } = placePixels(draft, rank);
  const channels = /8/.test(type) ? roll.pick([1, 1, 3, 4, 4]) : 1;
  draft.work = `${count} * ${channels} * 12`;
  draft.array('a', type, `${count} * ${channels}`, { fill: /8/.test(type) ? 'any' : 'small' });
  draft.array('b', roll.chance(0.85) ? type : 'f32', `${count} * ${channels}`, { out: true });
  const edge = roll.chance(0.5)
    ? roll.pick(Object.keys(EDGES))
    : roll.pick(['test', 'test', 'fallback', 'border']);
  if (edge === 'helper')
    draft.helpers.push('function clamp(v, lo, hi) { return v < lo ? lo : v > hi ? hi : v; }');
  if (edge === 'reflect')
    draft.helpers.push(
      'function reflect(v, n) { if (v < 0) return -v; if (v >= n) return 2 * n - 2 - v; return v; }',
    );
  const element = (array, index) =>
    channels > 1 ? `${array}[(${index}) * ${channels} + c]` : `${array}[${index}]`;
  const own = indexOf(axes.map(([at]) => at));
  const isLoop = roll.chance(0.55);
  const reach =
    isLoop && roll.chance(0.3) ? draft.size('reach', [0, 1, 2, 3]) : roll.pick([1, 1, 2]);
  if (edge === 'border') {
    const tests = axes.flatMap(([at, size]) =>
      reach === 1 && roll.chance(0.5)
        ? [`${at} === 0`, `${at} === ${size} - 1`]
        : [`${at} < ${reach}`, `${at} >= ${size} - ${reach}`],
    );
    const copies = channels === 1 && roll.chance(0.5);
    draft.add(`if (${tests.join(' || ')}) {`, copies && `b[${own}] = a[${own}];`, 'return;', '}');
  }
  const moved = (offsets) => axes.map(([at], axis) => at + signed(offsets[axis] ?? 0));
  const inside = (offsets) =>
    moved(offsets)
      .flatMap((p, axis) => (offsets[axis] ? [`${p} >= 0`, `${p} < ${axes[axis][1]}`] : []))
      .join(' && ') || 'true';
  const neighbour = (offsets) => {
    const positions = moved(offsets).map(
      (p, axis) => (offsets[axis] && EDGES[edge]?.(p, axes[axis][1])) || p,
    );
    const value = element('a', indexOf(positions));
    return edge === 'fallback' ? `(${value} ?? 1)` : value;
  };
  const written = channels === 4 ? roll.pick([3, 4]) : channels;
  draft.add(channels > 1 && `for (let c = 0; c < ${written}; c++) {`, 'let s = 0;');
  const take = roll.pick([
    (v) => `s += ${v};`,
    (v) => `s += ${v};`,
    (v) => `s = Math.max(s, ${v});`,
  ]);
  if (isLoop) {
    const offsets = axes.map(([at]) =>
      (rank < 3 || at !== 'y') && (at === 'x' || roll.chance(0.85)) ? `d${at}` : 0,
    );
    const counters = offsets.filter(Boolean).reverse();
    const step = roll.chance(0.1) ? ' += 2' : '++';
    const head = (by) => `for (let ${by} = -${reach}; ${by} <= ${reach}; ${by}${step}) {`;
    // The counter may be the neighbour's position itself.
    const placed = ([, at]) => [
      `for (let n${at} = ${at} - ${reach}; n${at} <= ${at} + ${reach}; n${at}${step}) {`,
      `const d${at} = n${at} - ${at};`,
    ];
    const clamped = ([, at]) => {
      const [, size] = axes.find(([own]) => own === at);
      const [from, to] = [
        `Math.max(${at} - ${reach}, 0)`,
        `Math.min(${size} - 1, ${at} + ${reach})`,
      ];
      return [
        `for (let n${at} = ${from}; n${at} <= ${to}; n${at}${step}) {`,
        `const d${at} = n${at} - ${at};`,
      ];
    };
    const listed = (by) => `for (const ${by} of ${roll.pick(['[-1, 0, 1]', '[2, -1]'])}) {`;
    draft.add(...counters.flatMap(roll.pick([head, head, head, placed, clamped, listed])));
    const weight = roll.pick([
      '',
      '',
      ' * (dx + 2)',
      ` * ${draft.array('taps', isFloat(type) ? type : 'i32', 7)}[dx + 3]`,
    ]);
    if (roll.chance(0.15))
      draft.add(`if (${counters.map((by) => `${by} === 0`).join(' && ')}) continue;`);
    const skips = edge === 'test' && roll.chance(0.5);
    draft.add(skips && `if (!(${inside(offsets)})) continue;`);
    draft.add(
      (edge === 'test' && !skips ? `if (${inside(offsets)}) ` : '') +
        take(neighbour(offsets) + weight),
    );
    draft.add(...counters.map(() => '}'));
  } else
    for (let i = 2 + roll.below(4); i > 0; i--) {
      const offsets = axes.map(() => roll.below(2 * reach + 1) - reach);
      draft.add(
        take(
          edge === 'test' ? `(${inside(offsets)} ? ${neighbour(offsets)} : 2)` : neighbour(offsets),
        ),
      );
    }
  if (roll.chance(0.15))
    draft.add(
      `if (${roll.pick(['x === 5', 'x < 40', 'x > w - 9', '2 * x < w', 'x !== w - 1', `x > ${axes.at(-1)[0]}`])}) s += 1;`,
    );
  const target = element('b', own);
  draft.add(
    roll.pick([
      `${target} = s;`,
      `${target} = s / 4;`,
      `${target} += s;`,
      `if (s > 2) ${target} = s;`,
    ]),
    channels > 1 && '}',
  );
  if (written < channels && roll.chance(0.5)) draft.add(`b[(${own}) * 4 + 3] = 255;`);
  draft.add(...end);
}

export function pixels(draft) {
  const { roll } = draft;
  const type = roll.pick(['u8', 'u8c', 'u8c', 'i8']);
  const { axes, end, indexOf, count } = placePixels(draft, roll.pick([1, 2]));
  const [ins, outs] = roll.pick([
    [4, 4],
    [4, 4],
    [4, 4],
    [4, 1],
    [1, 4],
    [3, 4],
    [3, 1],
    [1, 1],
    [2, 2],
    [8, 4],
  ]);
  draft.work = `${count} * 8`;
  const target = ins === outs && roll.chance(0.5) ? 'a' : 'b';
  draft.array('a', type, `${count} * ${ins} + ${roll.pick([0, 0, 1])}`, {
    fill: 'any',
    out: target === 'a',
  });
  draft.array(target, type, `${count} * ${outs} + ${roll.pick([0, 0, 2])}`, {
    fill: 'any',
    out: true,
  });
  draft.add(`const p = ${indexOf(axes.map(([at]) => at))};`);
  const source = target === 'b' && roll.chance(0.2) ? `(${count} - 1 - p)` : 'p';
  const channel = (c = roll.below(ins)) => `a[${source} * ${ins} + ${c}]`;
  const value = () =>
    roll.pick([
      channel(),
      `255 - ${channel()}`,
      `${channel()} * 2 - 70`,
      `(${channel()} + ${channel()}) / 2`,
      `${channel()} > 99 ? 255 : 0`,
    ]);
  if (roll.chance(0.15)) draft.add(`if (${channel()} < 60) return;`);
  if (roll.chance(0.35) && outs > 1) {
    const [from, step] = roll.pick([
      [0, 1],
      [0, 1],
      [1, 1],
      [0, 2],
    ]);
    draft.add(`for (let c = ${from}; c < ${outs - roll.below(2)}; c += ${step}) {`);
    draft.add(roll.pick(['', '', 'if (c === 1) continue;', `if (${channel()} > 200) break;`]));
    draft.add(`${target}[p * ${outs} + c] = ${ins >= outs ? channel('c') : channel()} + 9;`, '}');
  } else
    for (let i = 1 + roll.below(outs + 1); i > 0; i--) {
      const element = () => `${target}[p * ${outs} + ${roll.below(outs)}]`;
      const test = `if (${channel()} & 1)`;
      draft.add(
        roll.weighted([
          [5, () => `${element()} = ${value()};`],
          [1, () => `${element()} += ${value()};`],
          [1, () => `${test} ${element()} = ${value()};`],
          [1, () => `${test} ${element()} = ${value()}; else ${element()} = 7;`],
        ]),
      );
    }
  draft.add(...end);
}

export function transpose(draft) {
  const { roll } = draft;
  const type = roll.pick(['f32', 'f32', 'i32', 'f64', 'u8', 'i16']);
  const { axes, end, indexOf, count } = placePixels(draft, roll.pick([2, 2, 3]));
  draft.work = `${count} * 4`;
  draft.array('a', type, count, { fill: isFloat(type) ? 'odd' : 'any' });
  draft.array('b', type, count, { out: true });
  const straight = indexOf(axes.map(([at]) => at));
  const turned = roll.pick(
    axes.length === 2
      ? ['x * h + y', 'x * h + y', 'x * h + h - 1 - y', '(w - 1 - x) * h + y']
      : ['(z * w + x) * h + y', '(y * w + x) * d + z', '(x * h + y) * d + z'],
  );
  const [from, to] = roll.chance(0.5) ? [straight, turned] : [turned, straight];
  const other = () =>
    `${draft.array('c', roll.pick([type, 'f32']), count)}[${roll.pick([from, to])}]`;
  if (roll.chance(0.15))
    draft.add(`if (${roll.pick(['x > y', `a[${from}] > 2`, 'y === 1'])}) return;`);
  const rewrites = roll.chance(0.15);
  if (rewrites) draft.rewrite(`a[${from}]`);
  draft.add(
    roll.weighted([
      [4, () => `b[${to}] = a[${from}];`],
      [1, () => `b[${to}] += a[${from}];`],
      [2, () => `b[${to}] = a[${from}] * 2 + ${other()};`],
      [!rewrites && 1, () => `b[${to}] = a[${from}] + a[${to}];`],
      [1, () => `if (a[${from}] > 0) b[${to}] = ${other()};`],
    ]),
    ...end,
  );
}
