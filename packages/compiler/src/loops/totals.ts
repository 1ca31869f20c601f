// How the host applies the result of a reduction to its variable.
import type { Fold } from '@superstep/runtime';
import { LIMBS, type Reduction } from '../analysis/dependence/updates';
import { javaScriptOf } from '../output/values';

export const foldsOf = (reductions: Reduction[]): Fold[] =>
  reductions.flatMap(({ fold, exact, inLimbs }) =>
    Array<Fold>(inLimbs ? LIMBS.length : exact ? 2 : 1).fill(fold === 'least' ? 'min' : fold),
  );

const BIT_SIGNS: Partial<Record<Fold, string>> = { wrap: '+', and: '&', or: '|', xor: '^' };

/** The host's statements. `totals` are the results, `name` is the variable, and `flag` is what a flag assigns. */
export function applyTotal(
  { fold, manner, exact, inLimbs, variable }: Reduction,
  name: string,
  totals: string[],
  flag: string,
): string[] {
  const [total, size] = totals;
  const require = (test: string, text: string): string =>
    `host.require(${test}, ${javaScriptOf(text)});`;
  if (typeof manner === 'object') return [`if (${total}) ${name} = ${flag};`];
  if (inLimbs) {
    const limbs = LIMBS.map((bit, i) => `(BigInt(${totals[i]}) << ${bit}n)`);
    return [
      `host.bigint(${name}, ${javaScriptOf(variable.name)});`,
      `${name} ${BIT_SIGNS[fold] ?? '+'}= ${limbs.join(' + ')};`,
    ];
  }
  const isNumber = `host.number(${name}, ${javaScriptOf(variable.name)});`;
  if (fold in BIT_SIGNS) {
    const cut = manner === 'uint' ? '>>> 0' : '| 0';
    return [
      isNumber,
      require(`Object.is(${name} ${cut}, ${name})`, `${variable.name} to start as a 32-bit integer`),
      `${name} = (${name} ${BIT_SIGNS[fold]} ${total}) ${cut};`,
    ];
  }
  if (fold === 'least' || fold === 'greatest') {
    // Of 0 and -0, the order picks. A least total is -0 if any term is.
    const beats = `${total} ${fold === 'least' ? '<' : '>'}${manner === 'ties' ? '=' : ''} ${name}`;
    return [
      isNumber,
      `if (${beats}) {`,
      require(fold === 'least'
        ? `!Object.is(${total}, -0)`
        : `${total} !== 0`, `${variable.name} not to end as a zero, whose sign the order decides`),
      `${name} = ${total};`,
      '}',
    ];
  }
  if (fold === 'min' || fold === 'max')
    return [isNumber, `${name} = Math.${fold}(${name}, ${total});`];
  const isExact = `Number.isInteger(${name}) && Math.abs(${name}) + ${size} < 2 ** 53`;
  return [
    isNumber,
    require(`!Object.is(${name}, -0)`, `${variable.name} not to start as -0`),
    ...(exact ? [require(isExact, `${variable.name} to be a whole number below 2^53`)] : []),
    `${name} ${fold === 'add' ? '+' : '*'}= ${total};`,
  ];
}
