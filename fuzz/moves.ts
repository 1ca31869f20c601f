// Kernels that move, change and replace the objects of plain arrays. Each object that the arguments had
// must end with JavaScript's values, and in JavaScript's place.
import { dice } from './dice';

function statement(node) {
  const { pick, below, weighted, chance } = dice(node.seed);
  const list = () => pick(['a', 'a', 'a', 'b', 'rows[0]']);
  const index = () => pick([`${below(4)}`, `(n + ${below(4)}) & 3`]);
  const item = (from = list()) => `${from}[${index()}]`;
  const point = () => `${item()}.${pick(['at', 'at', 'to'])}`;
  const int = () => pick([`${below(9)}`, 'n', `${item()}.key`, `${point()}.x`]);
  const newPoint = () => pick([`{ x: ${int()} }`, `{ ...${point()} }`]);
  const note = () => pick(['', `, note: ${pick([int(), 'undefined', `${item()}.note`])}`]);
  const newItem = () =>
    chance(0.5)
      ? `{ key: ${int()}, at: ${newPoint()}, to: ${pick([newPoint, point])()}${note()} }`
      : `{ ...${item()}, key: ${int()}${note()} }`;
  const swap = (one, other) => `[${one}, ${other}] = [${other}, ${one}];`;
  const own = list();
  const text = weighted([
    [3, () => `${pick([`${item()}.key`, `${point()}.x`])} ${pick(['=', '^='])} ${int()};`],
    [1, () => `${item()}.note = ${pick([int(), 'undefined', `${item()}.note`])};`],
    [2, () => `${item()} = ${pick([newItem, newItem, item])()};`],
    [2, () => `${point()} = ${pick([newPoint, newPoint, point])()};`],
    [2, () => swap(item(own), item(own))],
    [1, () => pick([swap(item(), item()), swap(point(), point())])],
    [2, () => `${own}.${pick(['reverse()', 'sort((p, q) => p.key - q.key)'])};`],
    [1, () => `{ const held = ${item()}; ${item()} = ${item()}; ${item()} = held; }`],
    [0.5, () => `for (const one of ${own}) one.at.x ^= one.key;`],
  ]);
  const inner = node.body.map(statement).join('\n');
  return inner ? `${text}\nif (${int()} & 1) {\n${inner}\n}` : text;
}

function draw({ below, pick }) {
  const point = () => ({ x: below(3) });
  const note = () => pick([{}, { note: undefined }, { note: below(3) }]);
  const items = () =>
    Array.from({ length: 4 }, () => ({ key: below(3), at: point(), to: point(), ...note() }));
  return { shape: { threads: 1 }, args: [items(), items(), [items()], below(4)] };
}

export function renderMoves({ body }) {
  const code = (params) => `/* @kernel */
function kernel(${params}) {
${body.map(statement).join('\n')}
}`;
  const type = '{ key: i32; at: { x: i32 }; to: { x: i32 }; note?: i32 }[]';
  const source = code(`a: ${type}, b: ${type}, rows: ${type}[], n: i32`);
  return { source, plain: code('a, b, rows, n'), draw };
}

export function objectsIn(value, found = []) {
  if (typeof value !== 'object' || ArrayBuffer.isView(value)) return found;
  if (!Array.isArray(value)) found.push(value);
  for (const key of Object.keys(value).sort()) objectsIn(value[key], found);
  return found;
}

/** Each has its `args`, and in `held` the objects that those had at the start. A launch copies an object that JavaScript has in two places. */
export function misplaced(actual, expected) {
  const [now, wanted] = [actual, expected].map(({ args }) => objectsIn(args));
  const isShared = (one) => wanted.indexOf(one) !== wanted.lastIndexOf(one);
  if (new Set(now).size < now.length) return 'an object is in two places';
  const at = wanted.findIndex(
    (one, i) => !isShared(one) && expected.held.indexOf(one) !== actual.held.indexOf(now[i]),
  );
  return at < 0 ? undefined : `place ${at} has another object than in JavaScript`;
}
