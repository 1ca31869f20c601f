// Kernels in which a row of threads shares some loads and a column others: products, distances and layers.
import { FEW, isFloat, SIDE, SOME } from './draft';

const DEPTH = [1, 7, 8, 9, 15, 16, 17, 24, 33, 50, 67];

function elementType({ roll, markers }) {
  if (roll.chance(0.12)) markers.push('strict');
  return roll.pick(['f32', 'f32', 'f32', 'f32', 'i32', 'i32', 'f64', 'u8', 'i16']);
}

/** What a round does with `p` and `q`. Each has a first value, a step, and what is stored. */
function foldsOf(draft, type, [p, q], counter) {
  const { roll } = draft;
  const FOLDS = [
    (s) => [`0`, `${s} += ${p} * ${q};`],
    (s) => [`0`, `${s} = ${p} * ${q} + ${s};`],
    (s) => [`1`, `${s} -= ${p} * ${q};`],
    (s) => [`0`, `${s} += (${p} - ${q}) * (${p} - ${q});`],
    (s) => [`0`, `${s} += Math.abs(${p} - ${q});`],
    (s) => [`0`, `if (${p} > 0) ${s} += ${q};`],
    (s) => [`0`, `if (${p} !== 0 && ${q} < 3) ${s} += ${p} * ${q};`],
    (s) => [`0`, `${s} += ${p} > ${q} ? ${p} : 1;`],
    (s) => [`0`, `if (${p} === ${q}) ${s}++;`],
    (s) => [`0`, `${s} += ${p};`],
    (s) => [`0`, `${s} = Math.max(0, ${s} + ${p} * ${q});`],
    (s) => [`0`, `if (${counter} % 3 !== 1) ${s} += ${p} * ${q};`],
    (s) => [isFloat(type) ? 'Infinity' : '1000', `${s} = Math.min(${s}, ${p} + ${q});`],
    (s) => [`-1000`, `if (${p} * ${q} > ${s}) ${s} = ${p} * ${q};`],
    (s) => [`-1`, `if (${p} + ${q} === 2) ${s} = ${counter};`],
    (s) => [`0`, `${s} = (Math.imul(${s}, 31) + (${p} ^ ${q})) | 0;`],
  ];
  return Array.from({ length: roll.pick([1, 1, 1, 2, 3]) }, () => {
    const name = draft.fresh('s');
    const [first, step] = (roll.chance(0.35) ? FOLDS[0] : roll.pick(FOLDS))(name);
    return { name, first, step };
  });
}

export function product(draft) {
  const { roll } = draft;
  const type = elementType(draft);
  const [m, n, depth] = [draft.size('m', SIDE), draft.size('n', SIDE), draft.size('d', DEPTH)];
  const batch = roll.chance(0.25) && draft.size('count', FEW);
  const end = draft.place(['j', n], ['i', m], ...(batch ? [['z', batch]] : []));
  const all = batch || 1;
  draft.work = `m * n * d * ${all}`;
  draft.array('a', type, `m * d * ${all}`);
  draft.array('b', roll.chance(0.8) ? type : 'f32', `n * d * ${all}`);
  draft.array('c', isFloat(type) ? type : roll.pick(['i32', 'f32']), `m * n * ${all}`, {
    out: true,
  });
  const layer = (size) => (batch ? `z * ${size} + ` : '');
  const row = roll.chance(0.12) ? `${draft.array('rows', 'i32', 'm', { below: 'm' })}[i]` : 'i';
  let p = `a[${layer('m * d')}${roll.pick([`${row} * d + k`, `${row} * d + k`, `k * m + ${row}`])}]`;
  let q = `b[${roll.chance(0.7) ? layer('n * d') : ''}${roll.pick(['k * n + j', 'k * n + j', 'j * d + k', '(d - 1 - k) * n + j'])}]`;
  if (roll.chance(0.1)) q = `b[${draft.array('picks', 'i32', 'd', { below: 'd' })}[k] * n + j]`;
  if (roll.chance(0.1)) p = `(a[i * d + k + 3] ?? 2)`;
  if (roll.chance(0.1)) p = `(${p} * ${draft.array('scale', type, 'd')}[k])`;
  const result = `c[${layer('m * n')}${roll.pick(['i * n + j', 'i * n + j', 'j * m + i'])}]`;
  if (roll.chance(0.3)) {
    const test = roll.pick(['j > i', 'i % 3 === 1', '(i + j) & 1', 'j === 0', `${result} < 0`]);
    const other = `${result} ${roll.pick(['=', '+='])} 7;`;
    const style = roll.below(4);
    if (style < 2) draft.add(`if (${test}) ${style ? `{ ${other} return; }` : 'return;'}`);
    else draft.add(style === 2 ? `if (${test}) ${other} else {` : `if (${test}) {`);
    if (style >= 2) end.unshift(style === 2 ? '}' : `} else ${other}`);
  }
  const head = roll.weighted([
    [8, () => draft.loop('k', 0, depth)],
    [1, () => draft.loop('k', 2, depth)],
    [1, () => `for (let k = 1; k < d; k += ${roll.pick([2, 3])}) {`],
    [0.4, () => 'for (let k = d - 1; k >= 0; k--) {'],
    [
      1,
      () => draft.loop('k', roll.pick([0, 'j', 'i + 1']), roll.pick(['Math.min(i + 1, d)', 'd'])),
    ],
    [0.5, () => draft.loop('k', 'Math.max(0, 5 - i)', 'Math.min(d, n + 9 - j)')],
  ]);
  if (roll.chance(0.15)) {
    draft.add(
      roll.pick([`${result} = 0;`, `${result} *= 2;`, '']),
      head,
      `${result} += ${p} * ${q};`,
      '}',
      ...end,
    );
    return;
  }
  const isNamed = roll.chance(0.5);
  const folds = foldsOf(draft, type, isNamed ? ['p', 'q'] : [p, q], 'k');
  const firsts = [result, 'i - j', `${draft.array('bias', type, 'n')}[j]`];
  for (const { name, first } of folds)
    draft.add(`let ${name} = ${first === '0' && roll.chance(0.25) ? roll.pick(firsts) : first};`);
  draft.add(head, isNamed && `const p = ${p};`);
  if (roll.chance(0.1)) draft.add(`if (${isNamed ? 'p' : p} === 0) continue;`);
  draft.add(isNamed && `const q = ${q};`, ...folds.map(({ step }) => step), '}');
  const [{ name }, ...others] = folds;
  if (roll.chance(0.1)) draft.add(`if (${name} < 0) return;`);
  draft.add(
    roll.pick([
      `${result} = ${name};`,
      `${result} = ${name};`,
      `${result} += ${name} & 255;`,
      `${result} = Math.max(${name}, bias[j]);`,
      `if (${name} > 3) ${result} = ${name};`,
    ]),
  );
  for (const other of others)
    draft.add(
      result.replace(
        'c',
        draft.array(draft.fresh('e'), draft.arrays.c.type, `m * n * ${all}`, { out: true }),
      ) + ` = ${other.name};`,
    );
  draft.add(...end);
}

export function layer(draft) {
  const { roll } = draft;
  const type = elementType(draft);
  const isFlat = roll.chance(0.3);
  const [w, h] = [draft.size('w', SOME), isFlat ? 1 : draft.size('h', [1, 2, 5, 8, 9, 11])];
  const [outs, ins] = [draft.size('outs', [1, 3, 8, 17, 65]), draft.size('ins', [1, 2, 3, 8, 17])];
  const side = draft.size('side', [1, 2, 3, 3, 5]);
  const batch = roll.chance(0.3) && draft.size('count', FEW);
  const [stride, tall] = [roll.pick([1, 1, 2]), isFlat ? 1 : side];
  const edge = roll.pick(['valid', 'if', 'continue', 'clamp', 'select', 'outer', 'bounds']);
  const [wide, high] = [
    [w, side],
    [h, tall],
  ].map(([size, taps]) =>
    edge === 'valid' ? `(${size} * ${stride} + ${taps})` : `(${size} * ${stride})`,
  );
  const end = draft.place(
    ['x', w],
    ...(isFlat ? [] : [['y', h]]),
    ['o', outs],
    ...(batch ? [['z', batch]] : []),
  );
  if (isFlat) draft.add('const y = 0;');
  if (!batch) draft.add('const z = 0;');
  const all = batch || 1;
  draft.work = `w * ${h} * outs * ins * side * ${tall} * ${all}`;
  draft.array('a', type, `${wide} * ${high} * ins * ${all}`);
  draft.array('taps', type, `outs * ins * side * ${tall}`);
  draft.array('c', isFloat(type) ? type : 'i32', `w * ${h} * outs * ${all}`, { out: true });
  const shift = edge === 'valid' ? '' : ' - 1';
  const [v, u] = [
    ['y', 'dy', high],
    ['x', 'dx', wide],
  ].map(([at, by, size]) => {
    const moved = `${at} * ${stride} + ${by}${shift}`;
    return edge === 'clamp' ? `Math.min(Math.max(${moved}, 0), ${size} - 1)` : moved;
  });
  const inside = [`v >= 0 && v < ${high}`, `u >= 0 && u < ${wide}`];
  const pixel = roll.chance(0.7)
    ? `a[((z * ins + ch) * ${high} + v) * ${wide} + u]`
    : `a[((z * ${high} + v) * ${wide} + u) * ins + ch]`;
  const tap = `taps[((o * ins + ch) * ${tall} + dy) * side + dx]`;
  const [{ name, first, step }] = foldsOf(
    draft,
    type,
    [edge === 'select' ? `(${inside.join(' && ')} ? ${pixel} : 0)` : pixel, tap],
    'ch',
  );
  draft.add(
    `let ${name} = ${roll.chance(0.3) ? `${draft.array('bias', type, 'outs')}[o]` : first};`,
  );
  const isChannelLast = roll.chance(0.3);
  const taps = (by, at, count, size) =>
    edge === 'bounds'
      ? draft.loop(
          by,
          `Math.max(0, 1 - ${at} * ${stride})`,
          `Math.min(${count}, ${size} + 1 - ${at} * ${stride})`,
        )
      : draft.loop(by, 0, count);
  draft.add(
    !isChannelLast && draft.loop('ch', 0, ins),
    taps('dy', 'y', tall, high),
    `const v = ${v};`,
  );
  if (edge === 'outer') draft.add(`if (!(${inside[0]})) continue;`);
  draft.add(taps('dx', 'x', side, wide), `const u = ${u};`);
  if (edge === 'continue')
    draft.add(`if (v < 0 || u < 0 || v >= ${high} || u >= ${wide}) continue;`);
  const test = { if: inside.join(' && '), outer: inside[1] }[edge];
  draft.add(
    test && `if (${test}) {`,
    isChannelLast && draft.loop('ch', 0, ins),
    step,
    '}',
    '}',
    '}',
    test && '}',
  );
  draft.add(
    `c[((z * outs + o) * ${h} + y) * w + x] = ${roll.pick([name, `Math.max(${name}, 0)`])};`,
    ...end,
  );
}
