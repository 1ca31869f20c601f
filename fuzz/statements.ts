// Turns a tree of `{ seed, depth, body, other }` into statements that one thread runs by itself.
import { dice } from './dice';
import { expressions } from './expressions';

/** Folds a value into the thread's result, so that nothing it depends on can be optimised away. */
export const observe = ({ sum }, value) => `${sum} = (Math.imul(${sum}, 31) + ${value}) | 0;`;

/** A scope whose declarations end with it. */
export const nested = (scope, changes = {}) => ({
  ...scope,
  ints: [...scope.ints],
  floats: [...scope.floats],
  bools: [...scope.bools],
  mutable: [...scope.mutable],
  arrays: [...scope.arrays],
  ...changes,
});

export function statements(nodes, outer, changes = {}) {
  const scope = nested(outer, changes);
  return nodes.map((node) => statement(node, scope)).join('\n');
}

/** The start, test and update of a counter that usually ends. The reference discards the rest. */
export function counter({ pick, chance }, { int }, i, depth) {
  const up = chance(0.6);
  const step = chance(0.7) ? pick([1, 2, 3]) : int(0);
  const tested = chance(0.8) ? i : `${i} ${pick(['+', '*', '-'])} ${int(0)}`;
  const relation = pick(up ? ['<', '<', '<', '<=', '<=', '!=='] : ['>', '>', '>=', '>=', '!==']);
  const updates = up
    ? [
        `${i}++`,
        `${i}++`,
        `${i} += ${step}`,
        `${i} += ${step}`,
        `${i} = ${i} * 2 + 1`,
        `${i} <<= 1`,
      ]
    : [`${i}--`, `${i} -= ${step}`, `${i} += -${step}`, `${i} >>= 1`, `${i} = (${i} / 2) | 0`];
  const [low, high] = [chance(0.5) ? pick([0, 0, 1]) : int(depth - 1), int(depth - 1)];
  return [up ? low : high, `${tested} ${relation} ${up ? high : low}`, pick(updates)];
}

function loop({ depth, body }, scope, roll, make) {
  const [i, label] = [scope.fresh('i'), scope.fresh('loop')];
  const [start, test, update] = counter(roll, make, i, depth);
  const exits = ['break;', 'continue;', `break ${label};`, `continue ${label};`];
  const jumps = [...scope.jumps.filter((jump) => jump.includes(' ')), ...exits];
  const mutable = roll.chance(0.2) ? [...scope.mutable, i] : [...scope.mutable];
  const inner = statements(body, scope, { ints: [...scope.ints, i], jumps, mutable });
  const outlives = (text) => () => {
    scope.ints.push(i);
    return `let ${i} = ${start};\n${label}: ${text}`;
  };
  return roll.weighted([
    [6, () => `${label}: for (let ${i} = ${start}; ${test}; ${update}) {\n${inner}\n}`],
    [1, outlives(`for (; ${test}; ${update}) {\n${inner}\n}`)],
    [1, outlives(`while (${test}) {\n${update};\n${inner}\n}`)],
    [1, outlives(`do {\n${update};\n${inner}\n} while (${test});`)],
    [1, outlives(`while (true) {\n${update};\nif (!(${test})) break;\n${inner}\n}`)],
    [0.5, () => `${label}: for (let ${i} of ${roll.pick(scope.arrays)}) {\n${inner}\n}`],
  ]);
}

function switchOn({ depth, body, other }, scope, roll, make) {
  const jumps = [...scope.jumps.filter((jump) => jump !== 'break;'), 'break;'];
  const labels = ['case 0', 'case 1', 'case 2', 'case -1', 'default', `case ${make.name()}`];
  const arms = [...body, ...other].slice(0, labels.length).map((node) => {
    const [label] = labels.splice(roll.below(labels.length), 1);
    return `${label}: {\n${statements([node], scope, { jumps })}\n${roll.pick(['break;', ''])}\n}`;
  });
  return `switch (${make.int(depth)}) {\n${arms.join('\n')}\n}`;
}

export function statement(node, scope) {
  const { seed, depth, body, other } = node;
  const roll = dice(seed);
  const { pick, chance, weighted } = roll;
  const make = expressions(roll, scope);
  const { int, float, bool } = make;
  const { floats, effects, large, reads, lanes } = scope.profile;
  const declare = (keyword, letter, value, ...lists) => {
    const name = scope.fresh(letter);
    for (const list of lists) list.push(name);
    return `${keyword} ${name} = ${value};`;
  };

  if (body.length > 0) {
    const branch = () => `if (${bool(depth)}) {\n${statements(body, scope)}\n}`;
    const labelled = (label) =>
      `${label}: {\n${statements(body, scope, { jumps: [...scope.jumps, `break ${label};`] })}\n}`;
    return weighted([
      [3, branch],
      [2, () => `${branch()} else {\n${statements(other, scope)}\n}`],
      [!lanes && 5, () => loop(node, scope, roll, make)],
      [effects ? 3 : 0.5, () => switchOn(node, scope, roll, make)],
      [effects ? 1 : 0.3, () => labelled(scope.fresh('block'))],
    ]);
  }

  const array = pick(scope.arrays);
  const privates = scope.arrays.filter((name) => name.startsWith('p'));
  const flags = scope.bools.filter((name) => name.startsWith('s'));
  const reals = scope.floats.filter((name) => /^f\d|\.f$/.test(name));
  const records = scope.ints.filter((name) => name.endsWith('.v')).map((name) => name.slice(0, -2));
  const declareRecord = (value) => {
    const name = scope.fresh('r');
    for (const list of [scope.ints, scope.mutable]) list.push(`${name}.v`);
    scope.floats.push(`${name}.f`);
    return `const ${name} = ${value};`;
  };
  const changes = scope.mutable.length > 0;
  const guardedRead = () => {
    const index = int(depth);
    return `if ${make.bounds(index, array)} ${observe(scope, `${array}[${index}]`)}`;
  };
  return weighted([
    [reads, () => observe(scope, `${array}[${int(depth)}]`)],
    [reads / 2, guardedRead],
    [3, () => observe(scope, `(${int(depth + 1)} | 0)`)],
    [1, () => observe(scope, `(${bool(depth)} ? 1 : 2)`)],
    // Every thread writes the same value, so their order does not show.
    [lanes && 2, () => observe(scope, `${array}[g]`)],
    [lanes && 3, () => `${pick(['out', 'marks'])}[g] = ${int(depth)};`],
    [lanes && 2, () => `if (g >= ${int(depth)}) ${scope.leave()}`],
    // With no store after it, the reads before it would be unused.
    [lanes && 2, () => `out[g] = ${scope.sum};\nif (g >= ${int(depth)}) return;`],
    [scope.marks && !lanes && 1, () => `marks[${int(depth)}] = 1;`],
    [
      scope.marks && (floats || large > 0.1) && 2,
      () =>
        `reals[${scope.own}] = ${floats && chance(0.5) ? float(depth) : int(depth)}${pick(['', ' * 0.5'])};`,
    ],
    [2, () => declare('const', 'c', int(depth), scope.ints)],
    [2, () => declare('let', 'v', int(depth), scope.ints, scope.mutable)],
    [8 * large, () => declare('let', 'w', `${int(depth)} * ${int(0)}`, scope.ints, scope.mutable)],
    [1.5, () => declareRecord(`{ v: ${int(depth)}, f: ${floats ? float(depth) : 0.5} }`)],
    [
      records.length > 0 && 1,
      () =>
        declareRecord(chance(0.5) ? pick(records) : `{ ...${pick(records)}, v: ${int(depth)} }`),
    ],
    [0.7, () => declare('const', 't', bool(depth), scope.bools)],
    [floats && 2, () => declare('let', 'f', float(depth), scope.floats)],
    [0.5, () => declare('let', 's', bool(depth), scope.bools)],
    [flags.length > 0 && 3, () => `${pick(flags)} ${pick(['=', '&&=', '||='])} ${bool(depth)};`],
    [floats && reals.length > 0 && 2, () => `${pick(reals)} ${pick(['=', '+='])} ${float(depth)};`],
    [
      changes && 0.7,
      () => `[${pick(scope.mutable)}, ${pick(scope.mutable)}] = [${int(depth)}, ${int(0)}];`,
    ],
    [
      changes && 0.7,
      () => `${pick(scope.mutable)} ${pick(['&&=', '||=', '<<=', '|='])} ${int(depth)};`,
    ],
    [
      changes && 4,
      () =>
        `${pick(scope.mutable)} ${pick(['=', '=', '+=', '-=', '*=', '>>=', '&='])} ${int(depth)};`,
    ],
    [changes && 1, () => `if (${bool(depth)}) ${pick(scope.mutable)} = ${int(depth - 1)};`],
    [
      scope.jumps.length > 0 && 3,
      () => `${chance(0.95) ? `if (${bool(depth)})` : ''} ${pick(scope.jumps)}`,
    ],
    [scope.leave && 1.5, () => `if (${bool(depth)}) ${scope.leave(make, depth)}`],
    [effects && 1, () => declare('const', 'p', `new Int32Array(${pick([4, 5])})`, scope.arrays)],
    [
      effects && 1,
      () => declare('const', 'q', `[${int(depth)}, ${int(1)}, ${int(0)}]`, scope.arrays),
    ],
    [privates.length > 0 && 3, () => `${pick(privates)}[${int(depth)}] = ${int(depth)};`],
    [
      privates.length > 0 && 2,
      () => `${pick(privates)}[${int(depth)} & 3] ${pick(['+=', '^='])} ${int(depth)};`,
    ],
  ]);
}
