// A kernel as it is being written: its lines, its parameters, and how a launch's sizes and data are drawn.

export const TYPES = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u8: Uint8Array,
  i8: Int8Array,
  u8c: Uint8ClampedArray,
};

/** Sizes at and around those of a warp, a tile and a block. */
export const FEW = [1, 2, 3, 5];
export const SOME = [1, 2, 7, 8, 9, 16, 17, 31, 32, 33, 37];
export const SIDE = [1, 3, 8, 13, 32, 63, 64, 65, 67, 100, 127, 129, 132, 200, 257, 260];
export const LONG = [1, 5, 17, 33, 64, 100, 255, 257, 521, 1025, 2053, 4099, 8191, 20011];

export const isFloat = (type) => type[0] === 'f';

export class Draft {
  lines = [];
  markers = [];
  /** By name: the values that a size is drawn from, or an expression of those before it. */
  sizes = {};
  /** The sizes that are written into the source. */
  constants = {};
  arrays = {};
  threads = [];
  /** An expression for the rounds that a launch makes in all. */
  work = '1';
  helpers = [];
  private names = 0;

  constructor(readonly roll) {}

  add(...lines) {
    this.lines.push(...lines.filter(Boolean));
  }

  fresh(stem) {
    return `${stem}${this.names++}`;
  }

  size(name, values, { mayBeConstant = true } = {}) {
    const { roll } = this;
    if (mayBeConstant && roll.chance(0.15))
      this.constants[name] = roll.pick(values.slice(values.length >> 2));
    this.sizes[name] = name in this.constants ? [this.constants[name]] : values;
    return name;
  }

  /** `fill` names one of the ways of `inputs.ts`. With `below`, the elements are indexes. */
  array(name, type, length, options = {}) {
    this.arrays[name] ??= { type, length, fill: 'small', ...options };
    return name;
  }

  /** Changes an input's element before the thread reads it. */
  rewrite(element) {
    this.arrays[/\w+/.exec(element)[0]].out = true;
    this.add(`${element} = ${element} > 0 ? 1 : 2;`);
  }

  /** A counted loop's first line, in one of the ways to write it. */
  loop(counter, from, to) {
    // Others may start past their end, and so never meet it.
    const isWhole = String(from) === '0' && to in this.sizes;
    return this.roll.weighted([
      [8, () => `for (let ${counter} = ${from}; ${counter} < ${to}; ${counter}++) {`],
      [2, () => `for (let ${counter} = ${from}; ${counter} <= ${to} - 1; ${counter} += 1) {`],
      [1, () => `for (let ${counter} = ${from}; ${to} > ${counter}; ++${counter}) {`],
      [1, () => `for (let ${counter} = ${to}; ${counter}-- > ${from}; ) {`],
      [0.5, () => `for (let ${counter} = ${to}; --${counter} >= ${from}; ) {`],
      [isWhole && 0.5, () => `for (let ${counter} = ${to}; ${counter}--; ) {`],
      [isWhole && 1, () => `for (let ${counter} = 0; ${counter} !== ${to}; ${counter}++) {`],
    ]);
  }

  /** Gives each thread a position, as `[index, extent]` with the fastest first. Returns the lines that end the body. */
  place(...dimensions) {
    const { roll } = this;
    if (dimensions.length > 1 && roll.chance(0.2)) dimensions.reverse();
    const count = 1 + roll.below(Math.min(dimensions.length, 3));
    const cut = roll.below(count);
    const extra = dimensions.length - count;
    const axes = Array.from({ length: count }, (_, axis) => {
      const first = axis + (axis > cut ? extra : 0);
      return dimensions.slice(first, first + 1 + (axis === cut ? extra : 0));
    });
    const isGuarded = roll.chance(0.75);
    const tests = axes.flatMap((own, axis) => this.placeAlong('xyz'[axis], own));
    this.threads = axes.map((own) => own.map(([, extent]) => `(${extent})`).join(' * '));
    this.slack = isGuarded ? 'any' : 'fewer';
    if (!isGuarded) return [];
    const outside = tests.map(([index, extent]) =>
      roll.pick([
        `${index} >= ${extent}`,
        `${index} >= ${extent}`,
        `${index} > ${extent} - 1`,
        `${extent} <= ${index}`,
      ]),
    );
    const style = roll.below(3);
    if (style === 0) this.add(`if (${outside.join(' || ')}) return;`);
    if (style === 1) this.add(...outside.map((test) => `if (${test}) return;`));
    if (style < 2) return [];
    this.add(`if (${tests.map(([index, extent]) => `${index} < ${extent}`).join(' && ')}) {`);
    return ['}'];
  }

  /** Returns what a guard must compare. */
  private placeAlong(axis, dimensions) {
    const { roll } = this;
    if (dimensions.length === 1) {
      this.add(`const ${dimensions[0][0]} = globalIdx.${axis};`);
      return dimensions;
    }
    const whole = `at${axis}`;
    const quotient = (a, b) => {
      const power = Math.log2(this.constants[b]);
      if (Number.isInteger(power) && roll.chance(0.7)) return `(${a} >> ${power})`;
      return roll.pick([
        `Math.floor(${a} / ${b})`,
        `((${a} / ${b}) | 0)`,
        `Math.trunc(${a} / ${b})`,
      ]);
    };
    const product = (some) =>
      some.length > 1 ? `(${some.map(([, extent]) => extent).join(' * ')})` : some[0][1];
    this.add(`const ${whole} = globalIdx.${axis};`);
    const isChained = roll.chance(0.5);
    let rest = whole;
    dimensions.forEach(([index, extent], i) => {
      if (i > 0 && !isChained) rest = quotient(whole, product(dimensions.slice(0, i)));
      const remainder = roll.chance(0.85)
        ? `${rest} % ${extent}`
        : `${rest} - ${quotient(rest, extent)} * ${extent}`;
      this.add(`const ${index} = ${i < dimensions.length - 1 ? remainder : rest};`);
      rest = quotient(rest, extent);
    });
    this.divisors = [...(this.divisors ?? []), ...dimensions.map(([, extent]) => extent)];
    return [roll.chance(0.5) ? dimensions.at(-1) : [whole, product(dimensions)]];
  }

  /** The sizes that are arguments. */
  get scalars() {
    return Object.keys(this.sizes).filter((name) => !(name in this.constants));
  }

  render() {
    const scalar = this.roll.pick(['i32', 'number', 'number']);
    const params = [
      ...Object.entries(this.arrays).map(([name, { type }]) => `${name}: ${TYPES[type].name}`),
      ...this.scalars.map((name) => `${name}: ${scalar}`),
    ];
    const constants = Object.entries(this.constants).map(
      ([name, value]) => `const ${name} = ${value};`,
    );
    let depth = 1;
    const body = [...constants, ...this.lines].filter(Boolean).map((line) => {
      depth -= Number(line.startsWith('}'));
      const indented = '  '.repeat(depth) + line;
      depth += Number(line.endsWith('{'));
      return indented;
    });
    const marker = `/* ${['@kernel', ...this.markers].join(' ')} */`;
    return [...this.helpers, marker, `function kernel(${params.join(', ')}) {`, ...body, '}'].join(
      '\n',
    );
  }
}
