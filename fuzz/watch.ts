// Watches a plain JavaScript run for what lets a launch be rejected, or round otherwise.
const MAX_ROUNDS = 1500;
const MAX_COUNTER_STEP = 1024;

/** The run did not end, or rounded a single. It proves nothing. */
export const DISCARD = Symbol('discard');

const OPERATORS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

const isI32 = (x) => (x | 0) === x;

/** The significant bits of a finite double. */
function digitsOf(x) {
  const bits = new BigUint64Array(Float64Array.of(x).buffer)[0] | (1n << 52n);
  const mantissa = BigInt.asUintN(53, bits);
  return mantissa / (mantissa & -mantissa);
}

export function watcher({ singles }) {
  let rounds = 0;
  const single = (x) => {
    if (singles && !Object.is(Math.fround(x), x)) throw DISCARD;
    return x;
  };
  const watch = {
    /** Whether any read fell outside its array, and whether one did whose value is surely used. */
    strayed: false,
    mustFail: false,
    strayWrite: false,
    /** Whether a counter, or what is declared as an `i32`, left its 32 bits. */
    overflowed: false,
    /** Whether a product was rounded, so that a fused one could differ. */
    rounded: false,
    binary(operator, a, b) {
      const result = OPERATORS[operator](single(a), single(b));
      if (operator === '*' && a && b && Number.isFinite(a) && Number.isFinite(b))
        watch.rounded ||= digitsOf(a) * digitsOf(b) !== digitsOf(result);
      return single(result);
    },
    changed(declared, before, value, after) {
      after.forEach((now, i) => {
        const counts = isI32(before[i]) && Math.abs(now - before[i]) <= MAX_COUNTER_STEP;
        watch.overflowed ||=
          i === declared ? !isI32(now) : counts && Number.isInteger(now) && !isI32(now);
        if (typeof now === 'number') single(now);
      });
      return value;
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
    round() {
      if (++rounds > MAX_ROUNDS) throw DISCARD;
    },
  };
  return watch;
}
