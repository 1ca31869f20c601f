// Kernels with classes, array methods, nested arrays, chosen functions and scratch space. Arrays are shared between
// names, and kept across rounds. Numbers stay small and no array is empty, so plain JavaScript is the reference.
import { dice } from './dice';
import { observe } from './statements';

const HELPERS = `
class Shape {
  #turns = 0;
  constructor(size) { this.size = size; }
  get area() { return (this.size * this.size + this.#turns) & 63; }
  turn(by = 1) { this.#turns = (this.#turns + by) & 7; return this; }
  grown(by) { return new Shape((this.size + by) & 63); }
  static unit() { return new Shape(1); }
}
class Ring extends Shape {
  constructor(size, hole) { super(size); this.hole = hole; }
  get area() { return (super.area + this.hole) & 63; }
  grown(by) { return new Ring(this.size, (this.hole + by) & 63); }
}
class Path extends Shape {
  constructor(steps) { super(steps.length); this.steps = steps; }
  get area() { return this.steps.reduce((a, b) => a + b) & 63; }
}
const spare = { low: 0, high: 0 }, line = new Int32Array(3);
function split(v) { spare.low = v & 7; spare.high = v >> 3; return spare; }
function mixed(v, k) { for (let i = 0; i < 3; i++) line[i] = v + i * k; return (line[v % 3] + line[0]) & 63; }
const adding = (k) => (v) => (v + k) & 63;
const halve = (v) => v >> 1;
const hash = (list) => list.reduce((sum, v) => (sum * 5 + v) & 1023, list.length);`;

/** What makes an array longer first tests for this length, so that it stays within its capacity. */
const LONGEST = 6;

function expressions({ pick, chance, weighted, below }, scope) {
  const named = (type) => scope.names.filter((one) => one.type === type).map(({ name }) => name);
  const element = (list, depth) => `${list}[${int(depth - 1)} % ${list}.length]`;
  const inner = (action, type) => {
    const name = scope.fresh('v');
    return `(${name}) => ${action(expressions({ pick, chance, weighted, below }, within(scope, name, type)), name)}`;
  };
  const lengthOf = (depth) => (chance(0.5) ? 1 + below(5) : `1 + ${int(depth - 1)} % 4`);
  const made = (type, depth) =>
    `${type === 'T' ? 'Int32Array' : 'Array'}.from({ length: ${lengthOf(depth)} }, (_, ${scope.fresh('k')}) => ${
      type === 'T' || type === 'L' ? int(depth - 1) : value({ M: 'L', A: 'S' }[type], depth - 1)
    })`;

  function int(depth) {
    const [lists, deep] = [[...named('L'), ...named('T')], depth > 0];
    const any = () => value(pick(['L', 'L', 'T']), depth - 1);
    return weighted([
      [2, () => `${below(9)}`],
      [3, () => pick(['g', 'n', ...named('int')])],
      [deep && 2, () => `((${int(depth - 1)} ${pick(['+', '*', '^'])} ${int(depth - 1)}) & 63)`],
      [deep && lists.length > 0 && 4, () => element(pick(lists), depth)],
      [deep && 2, () => `(hash(${any()}) & 63)`],
      [deep && 1, () => `(${any()}.${pick(['indexOf', 'lastIndexOf'])}(${int(0)}) + 1)`],
      [
        deep && 1,
        () =>
          `(${any()}.${pick(['find', 'findLast'])}(${inner((own, v) => `${v} > ${own.int(0)}`)}) ?? 9)`,
      ],
      [deep && 0.5, () => `Math.max(...${any()})`],
      [deep && 2, () => `${value('S', depth - 1)}.${pick(['area', 'size'])}`],
      [deep && 0.5, () => `(${value('S', depth - 1)} instanceof Ring ? 1 : 2)`],
      [deep && 1, () => `${value('F', depth - 1)}(${int(depth - 1)})`],
      [deep && 0.4, () => `split(${int(depth - 1)}).${pick(['low', 'high'])}`],
      [deep && 0.4, () => `mixed(${int(depth - 1)}, g)`],
    ]);
  }

  const test = (depth) => `${int(depth - 1)} ${pick(['<', '>=', '!=='])} ${int(depth - 1)}`;

  function derived(type, depth) {
    const from = () => value(type, depth - 1);
    const change = type === 'M' ? 'L' : type === 'A' ? 'S' : undefined;
    return weighted([
      [
        2,
        () =>
          `${from()}.map(${change ? inner((own) => own.value(change, depth - 1), change) : inner((own) => own.int(depth - 1))})`,
      ],
      [!change && 1, () => `${from()}.map(${pick(['halve', `adding(${int(0)})`])})`],
      [
        1,
        () =>
          `${from()}.${pick(['slice()', `slice(0, 1 + ${int(0)} % 3)`, 'slice(-2)', 'toReversed()'])}`,
      ],
      [!change && 1, () => `${from()}.filter((v, k) => k === 0 || v > ${int(0)})`],
      [!change && 0.5, () => `${from()}.toSorted((a, b) => (a & 3) - (b & 3))`],
      [type === 'T' && 1, () => `${from()}.subarray(${pick(['-1', '-2', '0, 2'])})`],
      [type === 'L' && 0.7, () => `${from()}.slice(0, 2).concat(${value('L', 0)}.slice(-2))`],
      [type === 'L' && 0.5, () => `[...${value('T', depth - 1)}]`],
    ]);
  }

  function fresh(type, depth) {
    const items = (one) => Array.from({ length: 1 + below(3) }, one).join(', ');
    switch (type) {
      case 'S':
        return weighted([
          [2, () => `new Shape(${int(depth - 1)})`],
          [2, () => `new Ring(${int(depth - 1)}, ${int(0)})`],
          [depth > 0 && 1, () => `new Path(${value('L', depth - 1)})`],
          [depth > 0 && 2, () => `${value('S', depth - 1)}.grown(${int(0)})`],
          [0.5, () => 'Shape.unit()'],
        ]);
      case 'F':
        return pick(['halve', 'Math.sign', `adding(${int(0)})`]);
      case 'T':
        return pick([
          `Int32Array.of(${items(() => int(depth - 1))})`,
          `new Int32Array(${lengthOf(depth)})`,
          made(type, depth),
        ]);
      case 'L':
        return pick([
          `[${items(() => int(depth - 1))}]`,
          `new Array(${lengthOf(depth)}).fill(${int(0)})`,
          made(type, depth),
        ]);
      default:
        return chance(0.5)
          ? `[${items(() => value(type === 'M' ? 'L' : 'S', depth - 1))}]`
          : made(type, depth);
    }
  }

  function value(type, depth) {
    const [own, holders] = [named(type), named({ L: 'M', S: 'A' }[type])];
    return weighted([
      [own.length > 0 && 5, () => pick(own)],
      [holders.length > 0 && 3, () => element(pick(holders), depth)],
      [2, () => fresh(type, depth)],
      [depth > 0 && 'LTMA'.includes(type) && 2, () => derived(type, depth)],
      [
        depth > 0 && 1,
        () => `(${test(depth)} ? ${value(type, depth - 1)} : ${value(type, depth - 1)})`,
      ],
      [type === 'L' && 0.5, () => `rows[${int(0)} % rows.length].slice()`],
    ]);
  }

  return { int, test, value, named, element };
}

const within = (scope, name, type = 'int') => ({
  ...scope,
  names: [...scope.names, ...(name ? [{ name, type }] : [])],
});

const SUMMARIES = {
  L: (name) => `hash(${name})`,
  T: (name) => `hash(${name})`,
  M: (name) => `hash(${name}.map(hash))`,
  S: (name) => `${name}.area`,
  A: (name) => `hash(${name}.map((one) => one.area))`,
  F: (name) => `${name}(5)`,
};

function statement(node, scope) {
  const roll = dice(node.seed);
  const { pick, weighted } = roll;
  const { int, test, value, named, element } = expressions(roll, scope);
  const { depth } = node;
  const block = (nodes, own) => `{\n${nodes.map((one) => statement(one, own)).join('\n')}\n}`;
  if (node.body.length > 0) {
    const counter = scope.fresh('i');
    return roll.chance(0.7)
      ? `for (let ${counter} = 0; ${counter} < ${pick(['2', '5', 'n'])}; ${counter}++) ${block(node.body, within(scope, counter))}`
      : `if (${test(depth)}) ${block(node.body, within(scope))} else ${block(node.other, within(scope))}`;
  }
  const held = scope.names.filter(({ type }) => type !== 'int');
  const one = pick(held) ?? {};
  const [plain, numbers, lists] = [
    named('L'),
    [...named('L'), ...named('T')],
    [...named('M'), ...named('A')],
  ];
  const itemOf = (list) => value(named('M').includes(list) ? 'L' : 'S', depth);
  const some = (names, weight, make) => [names.length > 0 && weight, () => make(pick(names))];
  return weighted([
    [
      3,
      () => {
        const [type, name] = [pick([...'LLTTMMSAF']), scope.fresh('a')];
        const line = `let ${name} = ${value(type, depth)};`;
        scope.names.push({ name, type });
        return line;
      },
    ],
    [!!one.name && 6, () => `${one.name} = ${value(one.type, depth)};`],
    [!!one.name && 2, () => observe({ sum: 'h' }, SUMMARIES[one.type](one.name))],
    some(numbers, 4, (list) => `${element(list, 1)} = ${int(depth)};`),
    some(
      numbers,
      1,
      (list) =>
        `${list}.${pick(['reverse()', `fill(${int(0)}, 1)`, 'sort((a, b) => b - a)', 'copyWithin(1, 0)'])};`,
    ),
    some(
      plain,
      2,
      (list) =>
        `if (${list}.length < ${LONGEST}) ${list}.${pick(['push(', 'unshift(', 'splice(1, 0, '])}${int(0)});`,
    ),
    some(
      plain,
      1,
      (list) => `if (${list}.length > 1) ${list}.${pick(['pop()', 'shift()', 'splice(1, 2)'])};`,
    ),
    some(lists, 2, (list) => `${element(list, 1)} = ${itemOf(list)};`),
    some(lists, 1, (list) => `if (${list}.length < ${LONGEST}) ${list}.push(${itemOf(list)});`),
    some(lists, 0.5, (list) => `${list}.reverse();`),
    some(named('M'), 2, (list) => `${element(list, 1)}[0] = ${int(depth)};`),
    some(named('S'), 0.5, (shape) => `${shape}.turn(${int(0)});`),
    [1, () => `grid[g][${int(0)} % grid[g].length] += ${int(depth)};`],
  ]);
}

function draw({ below }) {
  const threads = 1 + below(4);
  const ragged = (length) =>
    Array.from({ length }, () => Array.from({ length: 1 + below(4) }, () => below(64)));
  return {
    shape: { threads },
    args: [ragged(1 + below(4)), ragged(threads), new Int32Array(threads), below(6)],
  };
}

export function renderCollections(program) {
  let count = 0;
  const scope = { names: [], fresh: (letter) => `${letter}${count++}` };
  const roll = dice(program.seed);
  const first = [0, 1].map(() => {
    const [type, name] = [roll.pick([...'LLTMMSA']), scope.fresh('a')];
    const line = `let ${name} = ${expressions(roll, scope).value(type, 1)};`;
    scope.names.push({ name, type });
    return line;
  });
  const lines = [...program.helper, ...program.body].map((node) => statement(node, scope));
  const last = scope.names.map(({ name, type }) => observe({ sum: 'h' }, SUMMARIES[type](name)));
  const code = (params) => `${HELPERS}
/* @kernel */
function kernel(${params}) {
const g = globalIdx.x;
let h = 1;
${[...first, ...lines, ...last].join('\n')}
out[g] = h;
}`;
  const params = 'rows: number[][], grid: number[][], out: Int32Array, n: i32';
  return { source: code(params), plain: code(params.replace(/: [^,]+/g, '')), draw };
}
