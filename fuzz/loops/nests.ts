// Generates functions of ordinary loops. Most nests are nearly parallel, so that a slip in the analysis shows.
import { dice } from '../dice';

export const TYPES = [
  'Float64',
  'Float32',
  'Int32',
  'Uint32',
  'Uint8',
  'Uint8Clamped',
  'Int16',
  'Int8',
  'Uint16',
];
export const ARRAYS = ['a', 'b', 'c', 'd'];

const HELPERS = `
const clamp = (x, low, high) => (x < low ? low : x > high ? high : x);
function fold(x, by = 3) { if (x < 0) return -x; let y = x; while (y > 40 && y < 1e4) y -= by + 20; return y; }
function at(array, k) { return array[k]; }
const point = (x, y) => ({ x, y });
const moved = ({ x, y }, by = 1) => (y > x ? { x: x + by, y } : point(y, x));
function bump(target, by) { target.x += by; return target.y; }
const halvings = (x, count) => (x > 1 && count < 40 ? halvings(x / 2, count + 1) : count);
const isNear = (x, y) => Math.abs(fold(x) - y) < 8;
function either(isFirst, x) { const pair = [x, Math.imul(x, 3)]; if (x === 77) throw new Error('77'); return pair[isFirst ? 0 : 1]; }
const stirred = (x) => ({ bits: Math.imul(x ^ (x >>> 3), 77) >> 4, side: x < 0 ? 'low' : 'high', back: -(x & 1) });
function mixed(x) { const { bits, side, back } = stirred(x); return side === 'low' ? stirred(bits).bits * back : bits + 1; }
function first({ data, gain }, x) { return x > data.length ? data[0] * gain : at(data, 1) + x; }
const STEPS = [[1, 0.5], [-2, 7], [0, -0], [65537, 3]];
`;

class Writer {
  counters = [];
  locals = [];
  /** Expressions that give a member or an element of what the loop has made. */
  cells = [];
  names = 0;

  constructor(roll) {
    Object.assign(this, roll);
    this.written = roll.pick(['c', 'd']);
  }

  /** Each iteration of the open loops has its own. */
  own() {
    const [x, y, z] = this.counters;
    return z
      ? `(${x} * m + ${y}) * 12 + ${z}`
      : y
        ? this.pick([`${x} * m + ${y}`, `${x} * m + ${y}`, `${y} * n + ${x}`])
        : x;
  }

  index(writes) {
    const counter = () => this.pick(this.counters);
    const own = this.own();
    return this.weighted([
      [writes ? 40 : 12, () => own],
      [3, counter],
      [3, () => `${own} ${this.pick(['+ 1', '- 1', '+ 2', '+ m', '- m', '+ n', '+ p', '- p'])}`],
      [2, () => `${this.pick([2, 3, 4, 'p'])} * (${own}) + ${this.below(4)}`],
      [1, () => `((${own}) << ${this.below(3)})`],
      [1, () => `n - 1 - ${counter()}`],
      [1, () => `${counter()} * m + ${this.pick([counter(), 'm - 1', 0, `m - 1 - ${counter()}`])}`],
      [1, () => `${counter()} + ${counter()}`],
      [1, () => `(${own} + p) % n`],
      [
        1,
        () =>
          this.pick([
            `${own} >> 1`,
            `Math.floor((${own}) / 2)`,
            `(${own}) / 2`,
            `${counter()} * ${counter()}`,
          ]),
      ],
      [
        writes ? 2 : 1,
        () => this.pick([`a[${own}]`, `a[${own}] & 7`, `clamp(${this.value(1)}, 0, 9)`]),
      ],
      [1, () => this.pick(['0', 'p', 'k++', 'k++'])],
    ]);
  }

  leaf() {
    const element = (array) => `${array}[${this.index()}]`;
    return this.weighted([
      [8, () => element(this.pick(['a', 'b']))],
      [2, () => `${this.written}[${this.chance(0.7) ? this.own() : this.index()}]`],
      [0.5, () => element(this.pick(['c', 'd', 'o.data']))],
      [0.5, () => this.pick([`(${element('b')} ?? 7)`, `at(a, ${this.index()})`])],
      [4, () => this.pick(this.counters)],
      [this.locals.length > 0 && 6, () => this.pick(this.locals)],
      [this.cells.length > 0 && 6, () => this.pick(this.cells)()],
      [3, () => this.pick(['n', 'm', 'p', 'q', 'o.gain', 'a.length'])],
      [
        4,
        () =>
          this.pick([0, 1, 2, 3, 7, 255, '(-1)', 0.5, 0.1, 65537, 1103515245, 2147483647, '(-0)']),
      ],
      [0.2, () => this.pick(['s', 't'])],
    ]);
  }

  test(depth) {
    const compare = (x, y) => `${x} ${this.pick(['<', '<=', '>', '>=', '===', '!=='])} ${y}`;
    return this.weighted([
      [5, () => compare(this.value(depth), this.value(0))],
      [
        4,
        () => compare(this.pick(this.counters), this.pick([0, 1, 'p', 'n - 1', ...this.counters])),
      ],
      [1, () => this.value(depth)],
      [
        0.5,
        () =>
          this.pick([
            'flag',
            '!flag',
            `Number.isNaN(${this.leaf()})`,
            `Number.isInteger(${this.leaf()})`,
          ]),
      ],
      [
        depth > 0 && 2,
        () => `(${this.test(depth - 1)} ${this.pick(['&&', '||'])} ${this.test(depth - 1)})`,
      ],
    ]);
  }

  value(depth) {
    const inner = () => this.value(depth - 1);
    if (depth === 0) return this.leaf();
    return this.weighted([
      [3, () => this.leaf()],
      [8, () => `(${inner()} ${this.pick(['+', '-', '*'])} ${inner()})`],
      [2, () => `(${inner()} ${this.pick(['/', '%'])} ${inner()})`],
      [3, () => `(${inner()} ${this.pick(['&', '|', '^', '<<', '>>', '>>>'])} ${inner()})`],
      [1, () => `(${this.pick(['-', '~', '+'])}${inner()})`],
      [
        2,
        () =>
          `Math.${this.pick(['abs', 'floor', 'ceil', 'trunc', 'round', 'sqrt', 'sign', 'fround', 'clz32'])}(${inner()})`,
      ],
      [
        1,
        () =>
          `Math.${this.pick(['floor', 'trunc', 'ceil'])}(${inner()} / ${this.pick([2, 3, 'n', 'p'])})`,
      ],
      [1.5, () => `Math.${this.pick(['min', 'max', 'imul'])}(${inner()}, ${inner()})`],
      [1.5, () => `(${this.test(depth - 1)} ? ${inner()} : ${inner()})`],
      [
        0.7,
        () =>
          this.pick([
            `(${inner()} || ${inner()})`,
            `(${inner()} && ${inner()})`,
            `(${this.test(0)})`,
          ]),
      ],
      [1, () => this.pick([`clamp(${inner()}, 0, ${inner()})`, `fold(${inner()})`])],
      [
        0.5,
        () =>
          this.pick([
            `gained(${inner()})`,
            `either(isNear(${inner()}, 3), ${inner()})`,
            `mixed(${inner()})`,
            `first(o, ${inner()})`,
          ]),
      ],
      [
        0.8,
        () =>
          this.pick([
            `moved(point(${inner()}, ${this.leaf()})).x`,
            `halvings(${inner()}, 0)`,
            `STEPS[${inner()} & 3][${this.below(2)}]`,
            `((${this.test(0)} ? 'on' : 'off') === 'on' ? ${inner()} : 1)`,
          ]),
      ],
    ]);
  }

  /** Declares an object, a private array or a closure. */
  aggregate() {
    const name = `w${this.names++}`;
    const [x, y] = [this.value(1), this.value(0)];
    const member = () => `${name}.${this.pick(['x', 'y'])}`;
    const position = () =>
      this.pick([0, 1, `${this.pick(this.counters)} & 1`, `${this.pick(this.counters)} % 3`]);
    const element = () => `${name}[${position()}]`;
    const [line, cell] = this.pick([
      [`const ${name} = { x: ${x}, y: ${y} };`, member],
      [
        `let ${name} = point(${x}, 2); if (${this.test(0)}) ${name} = moved(${name}, ${y});`,
        member,
      ],
      [`const ${name} = point(${x}, 0); ${name}.y = bump(${name}, ${y}) - ${name}.x;`, member],
      [`const ${name} = [${x}, ${y}];`, element],
      [`const ${name} = new Array(3).fill(${x});`, element],
      [`const ${name} = new ${this.pick(TYPES)}Array(3); ${element()} = ${x};`, element],
      [`let ${name} = ${x}; { const add = (by) => (${name} += by); add(add(${y})); }`, () => name],
    ]);
    this.cells.push(cell);
    return line;
  }

  total() {
    const [name, value] = [this.pick(['s', 't']), this.value(1)];
    this.styles ??= {};
    const style = (this.styles[name] = this.chance(0.9)
      ? (this.styles[name] ?? this.below(12))
      : this.below(12));
    return [
      `${name} += ${value};`,
      `${name} = ${name} - ${value};`,
      `if (${this.test(1)}) ${name}++;`,
      `${name} = Math.max(${name}, ${value});`,
      `${name} = Math.min(${value}, ${name});`,
      `if (${value} > ${name}) ${name} = ${value};`,
      `${name} = ${value} <= ${name} ? ${value} : ${name};`,
      `${name} ${this.pick(['^', '|', '&'])}= ${value};`,
      `${name} = (${name} + ${value}) ${this.pick(['|', '>>>'])} 0;`,
      `if (${this.test(1)}) ${name} = p;`,
      `${name} = ${this.pick([value, this.own()])};`,
      `${name} *= ${value};`,
    ][style];
  }

  statement(depth) {
    const store = () =>
      `${this.chance(0.9) ? this.written : this.pick(ARRAYS)}[${this.index(true)}]`;
    return this.weighted([
      [
        10,
        () => `${store()} ${this.pick(['=', '=', '=', '+=', '-=', '*=', '^='])} ${this.value(2)};`,
      ],
      [
        0.7,
        () =>
          `${this.written}[a[${this.own()}] & 7]${this.pick(['++', ' += b[0]', ' -= 2', ` |= ${this.counters[0]}`])};`,
      ],
      [
        3,
        () => {
          const line = `let v${this.names} = ${this.chance(0.3) ? this.index() : this.value(2)};`;
          this.locals.push(`v${this.names++}`);
          return line;
        },
      ],
      [
        this.locals.length > 0 && 2,
        () => `${this.pick(this.locals)} ${this.pick(['=', '+=', '*=', '|='])} ${this.value(1)};`,
      ],
      [2, () => this.aggregate()],
      [
        this.cells.length > 0 && 2,
        () => `${this.pick(this.cells)()} ${this.pick(['=', '+=', '|='])} ${this.value(1)};`,
      ],
      [0.2, () => `if (${this.value(0)} === 7) throw 7;`],
      [2, () => this.total()],
      [
        depth > 0 && this.counters.length < 3 && 0.7,
        () => `${this.pick(['s', 't'])} = 7;\n${this.loop(depth - 1)}`,
      ],
      [
        depth > 0 && 2,
        () =>
          `if (${this.test(1)}) ${this.block(depth - 1)}${this.chance(0.4) ? ` else ${this.block(depth - 1)}` : ''}`,
      ],
      [0.8, () => `if (${this.test(1)}) ${this.pick(['continue', 'continue', 'break'])};`],
      [
        depth > 0 && 0.3,
        () =>
          `switch (${this.value(0)} & 3) { case 0: ${this.block(0)} case 2: ${this.block(0)} break; default: ${this.block(0)} }`,
      ],
      [depth > 0 && this.counters.length < 3 && 4, () => this.loop(depth - 1)],
    ]);
  }

  block(depth) {
    const visible = [this.locals.length, this.cells.length];
    const lines = Array.from({ length: this.pick([1, 1, 1, 2, 2, 3]) }, () =>
      this.statement(depth),
    );
    [this.locals.length, this.cells.length] = visible;
    return `{\n${lines.join('\n')}\n}`;
  }

  loop(depth) {
    const level = this.counters.length;
    const outer = this.counters.at(-1);
    const isOutside = this.chance(0.2);
    const name = isOutside ? 'xyz'[level] : 'ijl'[level];
    const size = ['n', 'm', 12][level];
    const start = this.weighted([
      [8, () => 0],
      [2, () => 1],
      [0.5, () => 'p'],
      [!!outer && 1.5, () => this.pick([outer, `${outer} + 1`])],
    ]);
    const end = this.weighted([
      [8, () => size],
      [2, () => `${size} - 1`],
      [0.5, () => this.pick([`${size} / 2`, `${size} + 1`, '(a[0] & 7)'])],
      [!!outer && 1, () => outer],
    ]);
    const step = this.weighted([
      [8, () => 1],
      [1, () => this.pick([2, 3, 4])],
      [0.4, () => '(p & 3) + 1'],
    ]);
    const head = this.chance(0.06)
      ? `${name} = ${end}; ${name}-- > 0; `
      : this.chance(0.2)
        ? `${name} = ${end} - 1; ${name} ${this.pick(['>=', '>=', '>'])} ${start}; ${step === 1 ? `${name}--` : `${name} -= ${step}`}`
        : `${name} = ${start}; ${name} ${this.pick(['<', '<', '<', '<='])} ${end}; ${step === 1 ? `${name}++` : `${name} += ${step}`}`;
    this.counters.push(name);
    const body = this.block(depth);
    this.counters.pop();
    return `for (${isOutside ? '' : 'let '}${head}) ${body}`;
  }

  nest() {
    this.written = this.pick(['c', 'd', 'c', 'd', 'b']);
    return this.loop(2);
  }

  nests() {
    return Array.from({ length: this.pick([1, 1, 1, 2, 2, 3]) }, () => this.nest()).join('\n');
  }
}

/** `types` are those that the source declares, if it does. */
export function generate(seed) {
  const roll = dice(seed);
  const writer = new Writer(roll);
  const common = roll.pick(TYPES);
  const types = roll.chance(0.6)
    ? ARRAYS.map(() => (roll.chance(0.5) ? common : roll.pick(TYPES)))
    : undefined;
  const swap = roll.pick([
    '',
    '',
    '[c, d] = [d, c];',
    '{ const other = b; b = c; c = other; }',
    'd[r] = c[0] + 1;',
    'if (t > 5) break;',
  ]);
  const loops = roll.chance(0.2)
    ? `for (let r = 0; r < 5; r++) {\n${writer.nests()}\n${swap}\n}`
    : writer.nests();
  const tags = types
    ? `/** ${ARRAYS.map((name, i) => `@param {${types[i]}Array} ${name}`).join('\n * ')} */`
    : '';
  const results = ['s', 't', 'k', 'x', 'y', 'z'].filter(() => roll.chance(0.7));
  const source = `${HELPERS}${tags}
function run(a, b, c, d, n, m, p, q, s, t, flag, o) {
const gained = (x) => (flag ? fold(x * p) * o.gain : x - q + s + at(b, x & 3));
let k = 0, x, y, z;
${loops}
return [${results}];
}`;
  return { source, types };
}
