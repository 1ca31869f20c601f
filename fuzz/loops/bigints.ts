// Generates loops on bigints, and their arguments. Values lie near the ends of 64 bits, so that a missed overflow shows.
import { dice } from '../dice';

const TYPES = ['BigInt64', 'BigUint64'];
const EDGES = [
  0n,
  1n,
  2n,
  7n,
  63n,
  64n,
  255n,
  ...[31n, 32n, 53n, 63n, 64n].flatMap((bits) => [-1n, 0n, 1n].map((by) => 2n ** bits + by)),
];

class Writer {
  locals = [];

  constructor(roll) {
    Object.assign(this, roll);
    this.fold = roll.pick(['+', '-', '&', '|', '^']);
  }

  leaf() {
    return this.weighted([
      [6, () => this.pick(['a[i]', 'b[i]', 'c[i]', '(a[i + 1] ?? 3n)'])],
      [this.locals.length > 0 && 5, () => this.pick(this.locals)],
      [
        2,
        () =>
          this.pick(['p', 'o.gain', 'BigInt(i)', 'BigInt(i - 2)', 'BigInt(d[i])', 'TABLE[i % 3]']),
      ],
      [3, () => `(${this.pick(['', '', '-'])}${this.pick(EDGES)}n)`],
    ]);
  }

  test(depth) {
    const comparison = this.pick(['<', '<=', '>', '>=', '===', '!==', '==']);
    return this.weighted([
      [5, () => `${this.value(depth)} ${comparison} ${this.value(0)}`],
      [
        1,
        () => `${this.value(depth)} ${this.pick(['<', '>=', '!='])} ${this.pick([0, 'i', 'd[i]'])}`,
      ],
      [1, () => this.value(depth)],
    ]);
  }

  value(depth) {
    const inner = () => this.value(depth - 1);
    const count = () =>
      this.pick(['1n', '13n', '32n', '63n', '64n', '70n', `(${this.leaf()} & 127n)`]);
    if (depth === 0) return this.leaf();
    return this.weighted([
      [2, () => this.leaf()],
      [8, () => `(${inner()} ${this.pick(['+', '-', '*', '&', '|', '^'])} ${inner()})`],
      [
        2,
        () =>
          `(${inner()} ${this.pick(['/', '%'])} ${this.chance(0.8) ? `(${inner()} || 5n)` : inner()})`,
      ],
      [
        4,
        () =>
          `(${inner()} ${this.pick(['<<', '>>', '>>'])} ${this.chance(0.95) ? count() : '(a[i] % 9n)'})`,
      ],
      [2, () => `(${this.pick(['-', '~'])}${inner()})`],
      [
        2,
        () =>
          `BigInt.${this.pick(['asIntN', 'asUintN'])}(${this.pick([1, 16, 32, 33, 64, 64])}, ${inner()})`,
      ],
      [
        1,
        () =>
          this.pick([
            `(${inner()} & MASK)`,
            `(${inner()} ** 2n)`,
            `BigInt(Number(${inner()} % 1000n))`,
          ]),
      ],
      [1, () => `(${this.test(depth - 1)} ? ${inner()} : ${inner()})`],
      [
        0.03,
        () =>
          this.pick([
            `(${inner()} + i)`,
            `(+${inner()})`,
            `(${inner()} ** 2)`,
            `(${inner()} >>> 1n)`,
          ]),
      ],
    ]);
  }

  statement() {
    const local = () => this.pick(this.locals);
    const declared = (text, cell) => (this.locals.push(cell), text);
    const name = `v${this.locals.length}`;
    return this.weighted([
      [1, () => `s ${this.fold}= ${this.value(1)};`],
      [3, () => declared(`let ${name} = ${this.value(2)};`, name)],
      [1, () => declared(`const ${name} = [${this.value(1)}, ${this.leaf()}];`, `${name}[i & 1]`)],
      [
        0.5,
        () =>
          declared(
            `const ${name} = new ${this.pick(TYPES)}Array(2); ${name}[1] = ${this.value(1)};`,
            `${name}[i & 1]`,
          ),
      ],
      [
        this.locals.length > 0 && 2,
        () =>
          `if (${this.test(1)}) ${local()} ${this.pick(['=', '+=', '*=', '^='])} ${this.value(1)};`,
      ],
      [
        this.locals.length > 0 && 1,
        () => `for (let j = 0; j < 3; j++) c[i] ^= ${local()}${this.pick(['++', '--'])};`,
      ],
      [
        1.5,
        () => `d[i] = Number(${this.value(2)}${this.pick(['', '', ' & 0xffffffffn', ' % 77n'])});`,
      ],
    ]);
  }
}

export function generateBigints(seed) {
  const roll = dice(seed);
  const writer = new Writer(roll);
  const types = roll.chance(0.8) ? [0, 1, 2].map(() => roll.pick(TYPES)) : undefined;
  const tags = types?.map((type, i) => `@param {${type}Array} ${'abc'[i]}`) ?? [];
  const body = Array.from({ length: roll.below(4) }, () => writer.statement());
  const source = `const MASK = (1n << 64n) - 1n, TABLE = [5n, -(2n ** 63n), 2n ** 64n];
/** ${tags.join('\n * ')} */
function run(a, b, c, d, p, o) {
let s = o.gain;
for (let i = 0; i < c.length; i++) {
${body.join('\n')}
c[i] = ${writer.value(roll.pick([2, 3]))} ^ 1n;
}
return [s];
}`;
  return { source, types };
}

/** The arrays are short, since one overflow sends the whole loop back. */
export function bigintArguments(seed, types) {
  const { below, chance, pick } = dice(seed);
  const wild = pick([0, 0.3, 1]);
  const value = () => (chance(wild) ? pick(EDGES) : BigInt(below(99))) * pick([1n, 1n, -1n]);
  const [length, common] = [1 + below(4), pick(TYPES)];
  const arrays = [1, 0, 0].map((more, i) =>
    globalThis[`${types?.[i] ?? common}Array`].from({ length: length + more }, value),
  );
  const numbers = Float64Array.from({ length }, () =>
    chance(0.97) ? Number(value()) : pick([0.5, NaN, -0]),
  );
  return [...arrays, numbers, chance(0.97) ? value() : pick([3, '3']), { gain: value() }];
}
