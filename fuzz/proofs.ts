// Kernels with a single unguarded read, under loops and conditions on the few names in its index.
// One read that cannot be proved hides every wrong proof beside it, so these have no other.
import { dice } from './dice';
import { counter, observe } from './statements';

/** Only the operations that the range analysis reasons about. */
function arithmetic({ pick, chance, below, weighted }, names) {
  const small = () => pick([1, 1, 2, 2, 3, 4]);
  const leaf = () => (chance(0.2) ? small() : pick(chance(0.5) ? names.slice(-2) : names));
  function int(depth) {
    if (depth <= 0) return leaf();
    const sub = () => int(depth - 1 - below(2));
    const by = () => (chance(0.6) ? small() : sub());
    return weighted([
      [2, leaf],
      [4, () => `(${sub()} ${pick(['+', '-'])} ${small()})`],
      [5, () => `(${sub()} ${pick(['+', '-'])} ${sub()})`],
      [3, () => `(${sub()} * ${by()})`],
      [2, () => `(${sub()} % ${by()})`],
      [2, () => `Math.${pick(['floor', 'floor', 'trunc', 'ceil'])}(${sub()} / ${by()})`],
      [3, () => `(${sub()} ${pick(['>>', '>>', '<<', '>>>', '&', '|', '^'])} ${by()})`],
      [2, () => `Math.${pick(['min', 'max'])}(${sub()}, ${sub()})`],
      [1, () => `Math.abs(${sub()})`],
      [1, () => `(${bool(depth - 1)} ? ${sub()} : ${sub()})`],
    ]);
  }
  function bool(depth) {
    const relation = pick(['<', '<', '<=', '>', '>=', '===', '!==']);
    const test = `${int(depth)} ${relation} ${chance(0.3) ? 0 : int(depth - 1)}`;
    return chance(0.2)
      ? `${pick(['', '!'])}(${test} ${pick(['&&', '||'])} ${bool(0)})`
      : `(${test})`;
  }
  return { int, bool };
}

/** Each node wraps, or goes ahead of, all that follow it. */
export function oneRead([node, ...rest], scope, names) {
  const roll = dice(node.seed);
  const make = arithmetic(roll, names);
  const { int, bool } = make;
  const { depth } = node;
  const part = () => `a.subarray(${int(depth)}, ${int(depth)})`;
  if (rest.length === 0)
    return observe(scope, `${roll.chance(0.15) ? part() : 'a'}[${int(depth + 1)}]`);
  const inner = (...more) => oneRead(rest, scope, [...names, ...more]);
  const v = scope.fresh('v');
  const loop = () => counter(roll, make, v, depth);
  const rounds = () => `for (let i = 0; i < ${int(0)}; i++)`;
  const change = () =>
    `${v} ${roll.pick(['=', '+=', '-='])} ${arithmetic(roll, [...names, v]).int(depth)};`;
  const [near, reach] = [int(0), int(0)];
  const window = () =>
    `for (let ${v} = Math.max(0, ${near} - ${reach}); ${v} < Math.min(${int(0)}, ${near} + ${reach} + 1); ${v}++)`;
  const unusual = () =>
    roll.pick([
      `${int(depth)}; ${v}-- > ${int(0)}; `,
      `${int(depth)}; --${v} >= ${int(0)}; `,
      `Math.abs(${int(0)}); ${v}--; `,
      `${near}; ${v} !== ${near} + Math.abs(${reach}); ${v}++`,
      `0; ${v} !== ${int(0)}; ${v}++`,
    ]);
  return roll.weighted([
    [1.5, () => `${window()} {\n${inner(v)}\n}`],
    [1.5, () => `for (let ${v} = ${unusual()}) {\n${inner(v)}\n}`],
    [1, () => `let ${v}n = 0;\n${rounds()} {\n${window()} {\n${v}n++;\n}\n}\n${inner(`${v}n`)}`],
    [0.7, () => `const ${v} = ${near} - Math.floor(${near} / ${reach}) * ${reach};\n${inner(v)}`],
    [0.7, () => `const ${v} = ${part()}.length;\n${inner(v)}`],
    [3, () => `if (${bool(depth)}) {\n${inner()}\n}`],
    [2, () => `if (${bool(depth)}) ${scope.leave()}\n${inner()}`],
    [3, () => `const ${v} = ${int(depth + 1)};\n${inner(v)}`],
    [2, () => `let ${v} = ${int(depth)};\nif (${bool(depth)}) ${change()}\n${inner(v)}`],
    [4, () => `for (let ${v} = ${loop().join('; ')}) {\n${inner(v)}\n}`],
    [1, () => `let ${v};\nfor (${v} = ${loop().join('; ')}) {}\n${inner(v)}`],
    [1, () => `let ${v} = ${int(depth)};\n${rounds()} {\n${inner(v)}\n${change()}\n}`],
    [
      1,
      () => `let ${v} = ${int(depth)};\n${rounds()} {\nif (${bool(0)}) ${change()}\n}\n${inner(v)}`,
    ],
  ]);
}
