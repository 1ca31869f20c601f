// Kernels whose threads update a few cells, or the bins of a table.
import { isFloat, LONG, SIDE } from './draft';

/** The largest are more than shared memory holds. */
const BINS = [1, 2, 7, 32, 100, 256, 257, 1025, 2049, 4096, 4099, 6007, 9001];

/** `line` is a row or a column, with the count of those. */
function update(draft, at, line) {
  const { roll } = draft;
  const type = roll.pick(['f32', 'f32', 'f32', 'i32', 'i32', 'i32', 'u32', 'u32', 'f64', 'u8']);
  const isCell = roll.chance(0.5);
  const length = line?.[1] ?? (isCell ? 3 : draft.size(draft.fresh('bins'), BINS));
  const name = draft.array(draft.fresh('total'), type, length, { out: true });
  const key = () => `${draft.array(draft.fresh('keys'), 'i32', 'count', { below: length })}[${at}]`;
  const index = () =>
    line?.[0] ??
    roll.weighted(
      isCell
        ? [
            [5, () => roll.pick(['0', '2'])],
            [1, () => draft.size('cell', [0, 1, 2, 2, 3], { mayBeConstant: false })],
            [1, () => 'v > 0 ? 1 : 0'],
          ]
        : [
            [5, key],
            [1, () => `${at} % ${length}`],
            [1, () => `Math.min(Math.max(Math.floor(v * 9), 0), ${length} - 1)`],
            [1, () => `(${key()} + 1) % ${length}`],
          ],
    );
  const names = [
    'add',
    'add',
    'add',
    'sub',
    'min',
    'max',
    ...(isFloat(type) ? [] : ['and', 'or', 'xor']),
  ];
  const first = roll.pick(names);
  const own = index();
  return Array.from({ length: roll.pick([1, 1, 1, 2]) }, (_, i) => {
    const operation = i > 0 && /add|sub/.test(first) ? roll.pick(['add', 'sub']) : first;
    const values = { and: ['~(1 << (v & 7))'], or: ['1 << (v & 7)'], xor: [`v << (${at} & 15)`] };
    const value = roll.pick(values[operation] ?? ['v', 'v', '1', 'v * v', '-v', `(${at} & 7) - 3`]);
    const test = roll.pick(['', '', '', 'if (v > 1) ', `if (${at} % 1000 === 999) `]);
    return `${test}atomic.${operation}(${name}, ${i > 0 && roll.chance(0.5) ? index() : own}, ${value});`;
  });
}

export function atomics(draft) {
  const { roll } = draft;
  if (roll.chance(0.06)) draft.markers.push('strict');
  const isPlane = roll.chance(0.45);
  const end = isPlane
    ? draft.place(['x', draft.size('w', SIDE)], ['y', draft.size('h', SIDE)])
    : draft.place(['i', draft.size('n', [...LONG, 2048, 2049, 16385, 40009])]);
  if (isPlane) draft.add('const i = y * w + x;');
  const each = roll.chance(0.25) && draft.size('each', [1, 3, 20]);
  draft.derived = { count: `${isPlane ? 'w * h' : 'n'} * ${each || 1}` };
  draft.work = 'count * 4';
  const type = roll.pick(['f32', 'f32', 'i32', 'u8']);
  draft.array('a', type, 'count', { fill: isFloat(type) && roll.chance(0.3) ? 'odd' : 'small' });
  if (each) draft.add(draft.loop('k', 0, each), 'const at = i * each + k;');
  const at = each ? 'at' : 'i';
  if (roll.chance(0.15)) draft.rewrite(`a[${at}]`);
  draft.add(`const v = a[${at}];`);
  const line =
    isPlane && roll.chance(0.5)
      ? roll.pick([
          ['x', 'w'],
          ['y', 'h'],
        ])
      : undefined;
  for (let i = roll.pick([1, 1, 2, 3]); i > 0; i--) {
    if (roll.chance(0.15)) draft.add(`if (v === ${roll.below(3)}) return;`);
    draft.add(...update(draft, at, line));
  }
  if (roll.chance(0.2))
    draft.add(`${draft.array(roll.pick(['b', 'a']), type, 'count')}[${at}] = v + 1;`);
  for (const name of ['a', 'b'])
    if (draft.lines.at(-1).startsWith(`${name}[`)) draft.arrays[name].out = true;
  draft.add(each && '}', ...end);
}
