// Prints the expressions of a run of loops as JavaScript, for the host's program and for the plan.
import { NODES, POSITION, replacingIn, rowStepsIn } from '@superstep/runtime';
import { isAny, numberIn } from '../ir/formulas';
import { BUILT, CELLS, CODE, EACH, methodIn, PLACED, TABLE, WIDTH } from '../ir/host';
import { makingIn, NEW } from '../ir/host-rows';
import type { ArrayVariable, Const, Expr, Op } from '../ir/nodes';
import type { OpName } from '../ir/ops';
import { javaScriptOf } from './values';

/** From the loosest to the tightest. */
const OPERATORS: Partial<Record<OpName, string>>[] = [
  { select: '?' },
  { or: '||' },
  { and: '&&' },
  { bitOr: '|' },
  { bitXor: '^' },
  { bitAnd: '&' },
  { eq: '===', ne: '!==', looseEq: '==', isNothing: '==' },
  { lt: '<', le: '<=', gt: '>', ge: '>=' },
  { shl: '<<', sar: '>>', ushr: '>>>' },
  { add: '+', sub: '-' },
  { mul: '*', div: '/', rem: '%' },
  { pow: '**' },
  { neg: '-', toNumber: '+', not: '!', bitNot: '~', truthy: '!!' },
];
const TIGHTEST = OPERATORS.length;
const NOTHINGS = ['== null', '=== void 0', '=== null'];

/** `popcount` takes a 32-bit integer, and `mulHigh` two unsigned ones. */
const BUILT_INS: Partial<Record<OpName, string>> = {
  popcount: "((x) => (x >>> 0).toString(2).replaceAll('0', '').length)",
  mulHigh: '((a, b) => Number((BigInt(a) * BigInt(b)) >> BigInt(32)))',
  clampByte: '((x) => Uint8ClampedArray.of(x)[0])',
  bigOf: 'BigInt',
  numberOf: 'Number',
};

const levelOf = (name: OpName): number => OPERATORS.findIndex((level) => name in level);

/** Gives the text of a part that is printed in some other way. `owner` is the operation whose operand it is. */
export type Special = (expr: Expr, owner?: Op) => string | undefined;

/** `Math.max(a, b, c)` is two operations. */
const argumentsOf = (expr: Op): Expr[] =>
  isAny(expr, 'min', 'max', 'hypot')
    ? expr.args.flatMap((arg, i) => (i === 0 && isAny(arg, expr.op) ? argumentsOf(arg) : arg))
    : expr.args;

export function printExpression(
  expr: Expr,
  special: Special = () => undefined,
  owner?: Op,
): string {
  const own = special(expr, owner);
  if (own !== undefined) return own;
  const inner = (part: Expr, least = 0): string => {
    const text = printExpression(part, special, expr.kind === 'op' ? expr : undefined);
    const bare = isAny(part, 'asInteger', 'codeOf') ? part.args[0] : part;
    const level = bare.kind === 'op' ? levelOf(bare.op) : -1;
    const isSigned = least >= levelOf('pow') && /^[-+]/.test(text);
    return (level >= 0 && level < least) || isSigned ? `(${text})` : text;
  };
  if (expr.kind === 'const')
    return javaScriptOf(
      expr.text ?? expr.big ?? (expr.type === 'bool' ? !!expr.value : expr.value),
    );
  if (expr.kind === 'read') return expr.variable.name;
  if (expr.kind === 'load') {
    const { source, name } = expr.array;
    return `${source ? inner(source) : name}[${inner(expr.index)}]`;
  }
  if (expr.kind === 'call')
    return `${expr.routine.name}(${expr.args.map((arg) => inner(arg)).join(', ')})`;
  const { op, args } = expr as Op;
  const [a, b, c] = args;
  const level = levelOf(op);
  switch (op) {
    case 'asInteger':
    case 'codeOf':
      return inner(a);
    case 'member': {
      const step = (b as Const).text!;
      const name = methodIn(step) ?? replacingIn(step)?.[1] ?? step;
      if (name === EACH || name === CELLS) return inner(a, TIGHTEST) + EACH;
      if ([CODE, NEW, BUILT, PLACED, POSITION].includes(name) || makingIn(expr))
        return inner(a, TIGHTEST);
      if (/^#[\w$]+@\d+$/.test(name)) return `${inner(a, TIGHTEST)}.${name.split('@')[0]}`;
      if (name === NODES) return `(nodes of ${inner(a)})`;
      if (rowStepsIn(name)) return [inner(a, TIGHTEST) + EACH, ...rowStepsIn(name)!].join('.');
      if (name === WIDTH) return `${inner((a as Op).args[0], TIGHTEST)}.length`;
      if (name === TABLE) return `the lengths of ${inner((a as Op).args[0])}`;
      if (/^(0|[1-9]\d*)$/.test(name)) return `${inner(a, TIGHTEST)}[${name}]`;
      return (
        inner(a, TIGHTEST) +
        (/^[a-z_$][\w$]*$/i.test(name) ? `.${name}` : `[${javaScriptOf(name)}]`)
      );
    }
    case 'cellOf':
      return `${inner(a)}, ${inner(b)}`;
    case 'convert':
      return `BigInt.as${expr.type === 'i64' ? 'Int' : 'Uint'}N(64, ${inner(a)})`;
    case 'select':
      return `${inner(a, 1)} ? ${inner(b, 1)} : ${inner(c, 1)}`;
    case 'nothing':
      return numberIn(a) === 1 ? '(void 0)' : 'null';
    case 'isNothing':
      return `${inner(a, level)} ${NOTHINGS[numberIn(b)!]}`;
  }
  if (level < 0) {
    const callee = BUILT_INS[op] ?? `${op.startsWith('is') ? 'Number' : 'Math'}.${op}`;
    return `${callee}(${argumentsOf(expr as Op)
      .map((arg) => inner(arg))
      .join(', ')})`;
  }
  const sign = OPERATORS[level][op];
  if (!b) return sign + inner(op === 'not' && isAny(a, 'truthy') ? a.args[0] : a, level);
  const [left, right] = op === 'pow' ? [TIGHTEST, TIGHTEST] : [level, level + 1];
  return `${inner(a, left)} ${sign} ${inner(b, right)}`;
}

/** An array of the host, as the source names it. */
export const nameOfArray = ({ source }: ArrayVariable): string => printExpression(source!);
