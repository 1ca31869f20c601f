// An engine inlines only so much, so the common case of the busiest probes is printed in place.
import { atom, infix, Level, within, type Code } from './code';
import type { Call, Expr } from '../../ir/nodes';
import { COMPARISONS } from '../../ir/ops';
import { operands } from '../../ir/walk';

const SYMBOLS: Record<string, string> = {
  add: '+',
  sub: '-',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
  eq: '===',
  ne: '!==',
};

/** Comparisons that stand inside others keep their operands apart by this. */
const depthOf = (expr: Expr): number =>
  Math.max(0, ...operands(expr).map(depthOf)) +
  Number(expr.kind === 'call' && expr.routine.name === 'compare');

/** The variables that printed probes keep values in. */
export const temporariesIn = (code: string): string[] => [
  ...new Set(code.match(/\bss_t\d*[ab]?\b/g)),
];

export function inlineProbe(expr: Call, args: Code[]): Code | undefined {
  const { name } = expr.routine;
  const texts = args.map(({ text }) => text);
  const cut = (value: string, type: Code): string =>
    `(${value} ${type.text === '1' ? '>>>' : '|'} 0)`;
  const unlessItFits = (value: Code, type: Code, slow: string, rest: string[]): Code =>
    atom(
      `(${cut(`(ss_t = ${value.text})`, type)} === ss_t ? ss_t : ss_probe.${slow}(${['ss_t', ...rest].join(', ')}))`,
    );
  switch (name) {
    case 'keep':
      return args[0];
    case 'differ':
      return { text: `!Object.is(${texts.join(', ')})`, level: Level.Unary };
    case 'cut':
      return atom(cut(within(args[0], Level.Unary), args[1]));
    case 'add':
    case 'sub':
      return unlessItFits(infix(args[0], SYMBOLS[name], args[1]), args[2], 'grown', [texts[3]]);
    case 'fit':
      return unlessItFits(args[0], args[1], name, texts.slice(1));
    case 'index':
      return unlessItFits(args[0], args[2], name, texts.slice(1));
    case 'compare': {
      const [a, b] = ['a', 'b'].map((side) => `ss_t${depthOf(expr)}${side}`);
      const fit = [a, b].map((held) => `${cut(held, args[3])} === ${held}`).join(' && ');
      const slow = `ss_probe.compare(${[texts[0], a, b, ...texts.slice(3)].join(', ')})`;
      return atom(
        `(${a} = ${texts[1]}, ${b} = ${texts[2]}, ${fit} ? ${a} ${SYMBOLS[COMPARISONS[Number(texts[0])]]} ${b} : ${slow})`,
      );
    }
    default:
      return undefined;
  }
}
