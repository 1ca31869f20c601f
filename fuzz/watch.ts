// Watches a plain JavaScript run for the cases where a kernel may differ from it.
const MAX_ROUNDS = 1500;

/** The run met a documented exception, or did not end. It proves nothing. */
export const DISCARD = Symbol('discard');

const OPERATORS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

const isI32 = (x) => x >= -(2 ** 31) && x < 2 ** 31;

/** With `wraps`, an integer that leaves its type is noted, and the run goes on. */
export function watcher({ floats }, wraps) {
  const exact = {
    int: isI32,
    // `(a / b) | 0` has JavaScript's value even for a zero divisor.
    truncated: () => true,
    // Where floats are rounded, any "integer" may be a whole float.
    wide: floats ? isI32 : (x) => Math.abs(x) < 2 ** 53,
    float: (x) => Math.abs(x) < 2 ** 24 && Math.fround(x) === x,
    index: (x) => x >= -(2 ** 31) && x < 2 ** 32,
  };
  let rounds = 0;
  const watch = {
    /** Whether any read fell outside its array, and whether one did whose value is surely used. */
    strayed: false,
    mustFail: false,
    strayWrite: false,
    wrapped: false,
    value(kind, x) {
      if (exact[kind](x)) return x;
      if (!wraps || floats || kind === 'float' || !Number.isFinite(x)) throw DISCARD;
      watch.wrapped = true;
      return x;
    },
    binary(kind, operator, a, b) {
      if (kind === 'float' || (floats && operator === '/'))
        for (const operand of [a, b]) watch.value('float', operand);
      return watch.value(kind, OPERATORS[operator](a, b));
    },
    read(array, index, observed) {
      if (array[index] !== undefined) return array[index];
      watch.strayed = true;
      watch.mustFail ||= observed;
      // If the launch succeeds, the value was unused, and any will do.
      return 0;
    },
    write(array, index) {
      watch.strayWrite ||= array[index] === undefined;
      return index;
    },
    discard() {
      throw DISCARD;
    },
    round() {
      if (++rounds > MAX_ROUNDS) throw DISCARD;
    },
  };
  return watch;
}
