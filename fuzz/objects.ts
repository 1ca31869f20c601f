// Kernels that share, copy and change objects. Every number stays small, so plain JavaScript is the
// reference as it stands. The build may refuse one for its sharing; if not, it must agree.
import { dice } from './dice';
import { observe } from './statements';

const HELPERS = `
const same = (o) => o;
const either = (test, a, b) => { if (test) return a; return b; };
function nudge(v, by = 3) { v.x = (v.x + by) & 63; return v; }
const sum = ({ x, y }, b) => ({ x: (x + b.x) & 63, y: (y + b.y) & 63 });
function turn(v, n) { return n <= 0 ? v : turn({ x: v.y, y: (v.x + n) & 63 }, n - 1); }
/* @recursive depth=5 */
function spread(v, n, seen) {
  if (n <= 0) return { x: v.x, y: seen.y };
  seen.y = (seen.y + 1) & 63;
  const first = spread({ x: (v.x + 1) & 63, y: n }, n - 1, seen);
  return v.y & 1 ? sum(first, spread(v, n - 2, seen)) : sum(first, v);
}
function worth(u) { switch (u.kind) { case 'one': return u.n; case 'two': return u.n + u.at.x; } }
const TABLE = [{ x: 1, y: 2 }, { x: 3, y: 4 }, { x: 5, y: 6 }];`;

const TYPES = `
interface V { x: i32; y: i32 }
interface P { id: i32; pos: V; vel: V }
type U = { kind: 'one'; n: i32 } | { kind: 'two'; n: i32; at: V };`;

/** Each thread has this many elements of every buffer to itself. */
const OWN = 3;

function expressions({ pick, chance, weighted, below }, scope) {
  const named = (type, mutable = false) =>
    scope.names
      .filter((one) => one.type === type && (one.mutable || !mutable))
      .map(({ name }) => name);
  const index = (depth) =>
    chance(0.6) ? `base + ${below(OWN)}` : `base + ${int(depth - 1)} % ${OWN}`;

  /** What can be assigned an object of the type. */
  function place(type, depth) {
    const [variables, lists] = [named(type, true), named(`${type}[]`)];
    return weighted([
      [variables.length > 0 && 4, () => pick(variables)],
      [lists.length > 0 && 2, () => `${pick(lists)}[${int(depth - 1)} & 1]`],
      [type === 'V' && 2, () => `${holder('P', depth - 1)}.${pick(['pos', 'vel'])}`],
      [type === 'P' && 2, () => `${pick(['ps', 'ps', 'qs'])}[${index(depth)}]`],
      [type === 'U' && 2, () => `us[${index(depth)}]`],
      [type === 'T' && 0.01, () => 'pair'],
    ]);
  }

  const holder = (type, depth) =>
    named(type).length > 0 && chance(0.7) ? pick(named(type)) : place(type, depth);

  function literal(type, depth) {
    if (type === 'V') return `{ x: ${int(depth)}, y: ${int(depth - 1)} }`;
    if (type === 'T') return `[${int(depth)}, ${int(depth - 1)}]`;
    if (type === 'P')
      return `{ id: ${int(depth)}, pos: ${object('V', depth - 1)}, vel: ${literal('V', 0)} }`;
    return chance(0.5)
      ? `{ kind: 'one', n: ${int(depth)} }`
      : `{ kind: 'two', n: ${int(0)}, at: ${object('V', depth - 1)} }`;
  }

  function object(type, depth) {
    const sub = () => object(type, depth - 1);
    const vector = depth > 0 && type === 'V';
    return weighted([
      [4, () => holder(type, depth)],
      [4, () => `(${literal(type, depth - 1)})`],
      [depth > 0 && 1.5, () => `(${test(depth - 1)} ? ${sub()} : ${sub()})`],
      [depth > 0 && 0.7, () => `either(${test(depth - 1)}, ${sub()}, ${sub()})`],
      [depth > 0 && 0.7, () => `same(${sub()})`],
      [depth > 0 && 0.4, () => `(${place(type, depth)} = ${sub()})`],
      [vector && 1.5, () => `({ ...${sub()}, y: ${int(depth - 1)} })`],
      [vector && 1, () => `nudge(${sub()})`],
      [vector && 2, () => `sum(${sub()}, ${chance(0.2) ? `TABLE[${int(0)} % 3]` : sub()})`],
      [vector && 0.5, () => `turn(${sub()}, ${int(0)} & 3)`],
      [vector && 0.3, () => `spread(${sub()}, ${int(0)} & 3, ${sub()})`],
    ]);
  }

  const field = (depth) =>
    weighted([
      [5, () => `${holder('V', depth)}.${pick(['x', 'y'])}`],
      [2, () => `${holder('P', depth)}.id`],
      [1, () => `${holder('U', depth)}.n`],
      [1.5, () => `${holder('T', depth)}[${chance(0.6) ? below(2) : `${int(depth - 1)} & 1`}]`],
    ]);

  function int(depth) {
    if (depth < 0) return pick(['g', 'n', below(9), ...named('int')]);
    return weighted([
      [2, () => int(-1)],
      [4, () => field(depth - 1)],
      [
        depth > 0 && 2,
        () => `((${int(depth - 1)} ${pick(['+', '-', '*', '^'])} ${int(depth - 1)}) & 63)`,
      ],
      [depth > 0 && 1.5, () => `${object('V', depth - 1)}.${pick(['x', 'y'])}`],
      [depth > 0 && 1, () => `(worth(${object('U', depth - 1)}) & 63)`],
      [depth > 0 && 0.5, () => `(${field(0)} = ${int(depth - 1)})`],
      [depth > 0 && 0.7, () => `(${pick(['bytes', 'shorts'])}[${index(depth)}] & 63)`],
    ]);
  }

  const test = (depth) =>
    chance(0.2)
      ? `(${holder('U', depth)}.kind === 'one')`
      : `((${int(depth)} & ${pick([1, 2, 4])}) === 0)`;

  return { int, test, object, place, holder, field, index };
}

function statement({ seed, depth, body, other }, scope) {
  const roll = dice(seed);
  const { pick, chance, weighted } = roll;
  const { int, test, object, place, holder, field, index } = expressions(roll, scope);
  const type = pick(['V', 'V', 'V', 'P', 'P', 'U', 'T']);
  const declared = (kind, mutable = false, into = scope) => {
    into.names.push({ name: scope.fresh('o'), type: kind, mutable });
    return into.names.at(-1).name;
  };
  const declare = (keyword, kind, value) =>
    `${keyword} ${declared(kind, keyword === 'let')} = ${value};`;
  const inner = (nodes, head = () => '') => {
    const own = { ...scope, names: [...scope.names] };
    return `${head(own)} {\n${nodes.map((node) => statement(node, own)).join('\n')}\n}`;
  };
  if (body.length > 0) {
    const counting = (own) =>
      ((i) => `for (let ${i} = 0; ${i} < ${pick([2, 3, 'n % 3'])}; ${i}++)`)(
        declared('int', false, own),
      );
    const [first, second] = [object(type, depth), object(type, 0)];
    return weighted([
      [3, () => `if (${test(depth)}) ${inner(body)} else ${inner(other)}`],
      [3, () => inner(body, counting)],
      [
        1,
        () =>
          inner(
            body,
            (own) => `for (const ${declared(type, false, own)} of [${first}, ${second}])`,
          ),
      ],
      [1, () => `(${inner(body, (own) => `(${declared(type, chance(0.3), own)}) =>`)})(${first});`],
    ]);
  }
  const swap = (a, b) => `[${a}, ${b}] = [${b}, ${a}];`;
  const value = int(depth + 1);
  const maybe = scope.names.findLast((one) => one.type === 'V?')?.name ?? false;
  return weighted([
    [4, () => declare('const', type, object(type, depth))],
    [3, () => declare('let', type, object(type, depth))],
    [0.7, () => declare('const', `${type}[]`, `[${object(type, depth)}, ${object(type, 0)}]`)],
    [
      0.7,
      () =>
        ((from) => `const { pos: ${declared('V')}, id: ${declared('int')} } = ${from};`)(
          object('P', depth),
        ),
    ],
    [3, () => `${place(type, depth)} = ${object(type, depth)};`],
    [1, () => swap(place(type, 0), place(type, 0))],
    [3, () => `${field(depth)} ${pick(['=', '^='])} ${int(depth)};`],
    [3, () => observe({ sum: 'h' }, value)],
    [
      1,
      () =>
        ((u) => `if (${u}.kind === 'two') ${observe({ sum: 'h' }, `${u}.at.y`)}`)(
          scope.names.findLast((one) => one.type === 'U')?.name ?? 'us[base]',
        ),
    ],
    [0.5, () => `if (${test(depth)}) { out[g] = h + ${holder('V', 0)}.x; return; }`],
    [
      0.7,
      () =>
        `${pick(['bytes', 'shorts'])}[${index(depth)}] ${pick(['=', '+=', '-='])} ${value} * 1001;`,
    ],
    [1, () => declare('let', 'V?', pick(['null', 'undefined', object('V', depth)]))],
    [
      !!maybe && 2,
      () =>
        `${maybe} = ${pick([`${test(depth)} ? ${object('V', depth)} : null`, object('V', depth), 'undefined'])};`,
    ],
    [
      !!maybe && 2,
      () =>
        observe(
          { sum: 'h' },
          pick([
            `(${maybe}?.x ?? 7)`,
            `(${maybe} === null ? 1 : ${maybe} ? ${maybe}.y : 2)`,
            `(${maybe} ?? ${object('V', 0)}).x`,
          ]),
        ),
    ],
    [!!maybe && 1, () => `if (${maybe}) ${maybe}.y = ${int(0)};`],
    [0.5, () => `atomic.add(counts, ${value} & 3, ${int(0)});`],
  ]);
}

export function renderObjects(program) {
  let count = 0;
  const scope = {
    names: [{ name: 'pair', type: 'T', mutable: true }],
    fresh: (letter) => `${letter}${count++}`,
  };
  const lines = [...program.helper, ...program.body].map((node) => statement(node, scope));
  const reads = {
    V: (v) => `${v}.x * 64 + ${v}.y`,
    P: (p) => `${p}.id + ${p}.pos.x`,
    U: (u) => `worth(${u})`,
    T: (t) => `${t}[0]`,
  };
  const roll = dice(program.seed);
  const last = scope.names
    .filter(({ type }) => reads[type] && roll.chance(0.5))
    .map(({ name, type }) => observe({ sum: 'h' }, reads[type](name)));
  const code = (params) => `${HELPERS}
/* @kernel */
function kernel(${params}) {
const g = globalIdx.x, base = ${OWN} * g;
let h = 1, pair = [g, n];
${[...lines, ...last].join('\n')}
out[g] = h;
}`;
  const params =
    'ps: P[], qs: P[], us: U[], bytes: Uint8ClampedArray, shorts: Int16Array, counts: Uint32Array, out: Int32Array, n: i32';
  return { source: TYPES + code(params), plain: code(params.replace(/: [^,]+/g, '')) };
}

export function objectInputs({ below, chance }) {
  const threads = 1 + below(5);
  const several = (make) => Array.from({ length: OWN * threads }, make);
  const vector = () => ({ x: below(64), y: below(64) });
  const particle = () => ({ id: below(64), pos: vector(), vel: vector() });
  const variant = () =>
    chance(0.5) ? { kind: 'one', n: below(64) } : { kind: 'two', n: below(64), at: vector() };
  const numbers = () => several(() => below(256));
  return {
    shape: { threads },
    args: [
      several(particle),
      several(particle),
      several(variant),
      Uint8ClampedArray.from(numbers()),
      Int16Array.from(numbers()),
      new Uint32Array(4),
      new Int32Array(threads),
      below(9),
    ],
  };
}
