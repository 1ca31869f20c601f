// Well-typed expressions, as text. A name's first letter gives its kind: see instrument.ts.
const SMALL = [0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 16, -1, -1, -2, -3];
const LARGE = [
  31, 32, 33, 255, 16807, 46341, 65535, 65536, 1000003, 16777217, 1073741824, 2147483647,
  -2147483647, -2147483648, -65537, 2147483648, 4294967295, 4294967296, 9007199254740991, 1e20,
];
const HALVES = [0.5, 1.5, -0.25, -2.5];
const FRACTIONS = [0.1, 0.299, -1 / 3, 1e-7, 1 - 1e-12, 123456789.5];
const COMPARISONS = ['<', '<', '<=', '>', '>=', '===', '!=='];

const literal = (value) => (value < 0 ? `(${value})` : `${value}`);

export function expressions(roll, scope) {
  const { pick, chance, weighted } = roll;
  const { large, floats, singles, effects, lanes } = scope.profile;
  const constant = () => literal(pick(chance(large) ? LARGE : SMALL));
  // The newest names are the ones that the enclosing loops and conditions say most about.
  const name = () => pick(chance(0.5) ? scope.ints.slice(-2) : scope.ints);
  const divisor = (depth) =>
    chance(0.6) ? literal(pick(chance(large) ? LARGE : [1, 2, 3, 4, 7, -2])) : int(depth);

  function int(depth) {
    if (depth <= 0) return chance(0.3) ? constant() : name();
    const sub = () => int(depth - 1 - roll.below(2));
    const quotient = () => `${sub()} / ${divisor(depth - 1)}`;
    const rounding = () => `Math.${pick(['floor', 'floor', 'ceil', 'trunc'])}`;
    const count = () => (chance(0.7) ? pick([0, 1, 1, 2, 3, chance(large) ? 31 : 1]) : sub());
    const changes = effects && scope.mutable.length > 0;
    return weighted([
      [3, () => int(0)],
      [8, () => `(${sub()} ${pick(['+', '-'])} ${sub()})`],
      [3 + 8 * large, () => `(${sub()} * ${sub()})`],
      [3, () => `(${sub()} % ${divisor(depth - 1)})`],
      [2, () => `${rounding()}(${quotient()})`],
      [1, () => `((${quotient()}) | 0)`],
      [3, () => `Math.${pick(['min', 'max'])}(${sub()}, ${sub()})`],
      [1, () => `Math.min(Math.max(${sub()}, 0), ${pick(scope.arrays)}.length - 1)`],
      [1.5, () => `Math.${pick(['abs', 'abs', 'abs', 'sign', 'clz32'])}(${sub()})`],
      [1, () => `(${pick(['-', '-', '~'])}${sub()})`],
      [2.5, () => `(${sub()} ${pick(['>>', '>>', '<<', '>>>'])} ${count()})`],
      [2.5, () => `(${sub()} ${pick(['&', '&', '&', '|', '^'])} ${sub()})`],
      [
        0.5 + 2 * large,
        () => `((${sub()} ${pick(['+', '-', '*'])} ${sub()}) ${pick(['|', '>>>'])} 0)`,
      ],
      [0.5, () => `Math.imul(${sub()}, ${sub()})`],
      [2, () => `(${bool(depth - 1)} ? ${sub()} : ${sub()})`],
      [0.5, () => `(${sub()} ${pick(['||', '&&'])} ${sub()})`],
      [0.3, () => `(+${bool(depth - 1)})`],
      [0.5, () => `${pick(['i32', 'u32'])}(${sub()})`],
      [!scope.uniform && 1.5, () => `(${pick(scope.arrays)}[${lanes ? 'g' : sub()}] ?? ${sub()})`],
      [
        !scope.uniform && 0.3,
        () => `${pick(scope.arrays)}[${lanes || chance(0.6) ? scope.own : sub()}]`,
      ],
      [floats && 5, () => `Math.${pick(['floor', 'ceil', 'trunc', 'round'])}(${float(depth - 1)})`],
      [floats && 1, () => `(${float(depth - 1)} | 0)`],
      [changes && 2, () => `(${pick(scope.mutable)}${pick(['++', '--'])})`],
      [changes && 1, () => `(${pick(['++', '--'])}${pick(scope.mutable)})`],
      [changes && 2, () => `(${pick(scope.mutable)} ${pick(['=', '+=', '-=', '^='])} ${sub()})`],
      [changes && 0.5, () => `(${sub()}, ${sub()})`],
      [scope.calls && 3, () => `helper(a, b, ${sub()}, ${sub()})`],
    ]);
  }

  function float(depth) {
    if (depth <= 0)
      return chance(0.3)
        ? literal(pick(singles || chance(0.5) ? HALVES : FRACTIONS))
        : pick(scope.floats);
    const sub = () => (chance(0.4) ? int(depth - 1) : float(depth - 1));
    return weighted([
      [2, () => float(0)],
      [5, () => `(${sub()} ${pick(['+', '-', '*'])} ${float(depth - 1)})`],
      [2, () => `(${sub()} / ${pick([2, 4, -2])})`],
      [!singles && 2, () => `(${sub()} / ${sub()})`],
      [!singles && 0.5, () => `Math.${pick(['sqrt', 'fround'])}(${sub()})`],
      [1, () => `(${float(depth - 1)} % ${pick([2, 3, 0.5])})`],
      [1, () => `Math.${pick(['min', 'max'])}(${sub()}, ${float(depth - 1)})`],
      [1, () => `Math.abs(${float(depth - 1)})`],
      [1, () => `(${bool(depth - 1)} ? ${sub()} : ${float(depth - 1)})`],
    ]);
  }

  /** A bounds test, often off by one or missing a side. */
  function bounds(index, array) {
    const low = pick(['>= 0', '>= 0', '> 0', '> -1', '!== 0', '!== -1', '>= -1']);
    const high = `${pick(['<', '<', '<', '<=', '!=='])} ${chance(0.8) ? `${array}.length` : int(1)}`;
    return pick([
      `(${index} ${low} && ${index} ${high})`,
      `(!(${index} < 0 || ${index} ${pick(['>=', '>=', '>', '==='])} ${array}.length))`,
      `(${index} ${low})`,
      `(${index} ${high})`,
      `((${index} >>> 0) ${high})`,
    ]);
  }

  function bool(depth) {
    const sub = () => bool(depth - 1);
    const side = () => int(depth - roll.below(2));
    return weighted([
      [8, () => `(${side()} ${pick(COMPARISONS)} ${side()})`],
      [3, () => bounds(name(), pick(scope.arrays))],
      [0.5, () => `(${side()} ${pick(COMPARISONS)} ${side()} / ${pick([2, 4])})`],
      [0.5, () => `(!${side()})`],
      [floats && 2, () => `(${float(depth)} ${pick(COMPARISONS)} ${side()})`],
      [scope.bools.length > 0 && 4, () => pick(scope.bools)],
      [depth > 0 && 4, () => `(${sub()} ${pick(['&&', '&&', '||', '||', '===', '!=='])} ${sub()})`],
      [depth > 0 && 1, () => `(!${sub()})`],
      [depth > 0 && 0.5, () => `(${sub()} ? ${sub()} : ${sub()})`],
    ]);
  }

  return { int, float, bool, bounds, name };
}
