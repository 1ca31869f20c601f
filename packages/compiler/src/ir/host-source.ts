// Prints an expression of a kernel's parameters as the JavaScript that it came from.
import { spellDivision } from './expand';
import { isBig, isWord, type Expr, type Op, type Parameter } from './nodes';
import { FLOAT_FUNCTIONS, roundingOf, ROUNDINGS, type OpName } from './ops';

type Form = (...args: string[]) => string;

const infix = (symbols: Partial<Record<OpName, string>>): [string, Form][] =>
  Object.entries(symbols).map(([name, symbol]) => [name, (a, b) => `(${a} ${symbol} ${b})`]);

const calls = (owner: string, names: readonly OpName[]): [string, Form][] =>
  names.map((name) => [name, (...args) => `${owner}.${name}(${args.join(', ')})`]);

const FORMS = new Map<string, Form>([
  ...infix({ add: '+', sub: '-', mul: '*', div: '/', quotient: '/', rem: '%' }),
  ...infix({ lt: '<', le: '<=', gt: '>', ge: '>=', eq: '===', ne: '!==', and: '&&', or: '||' }),
  ...infix({ bitAnd: '&', bitOr: '|', bitXor: '^', shl: '<<', shr: '>>' }),
  ...calls('Math', [...FLOAT_FUNCTIONS, ...ROUNDINGS, 'abs', 'sign', 'min', 'max', 'clz32']),
  ...calls('Math', ['pow', 'atan2', 'hypot', 'fround']),
  ...calls('Number', ['isNaN', 'isFinite', 'isInteger']),
  ['neg', (a) => `(-${a})`],
  ['not', (a) => `(!${a})`],
  ['bitNot', (a) => `(~${a})`],
  ['truthy', (a) => `(!!${a})`],
  ['isWord', (a) => `((${a} | 0) === ${a})`],
  ['toIndex', (a) => `((${a} | 0) === ${a} ? ${a} : -1)`],
  ['select', (test, a, b) => `(${test} ? ${a} : ${b})`],
  ['convert', (a) => a],
  ['double', (a) => a],
]);

/** Whether the host can compute a node from its operands. It leaves singles and bigints to the device. */
export function isForHost(expr: Expr): boolean {
  if (isBig(expr.type) || expr.type === 'f32') return false;
  if (expr.kind === 'op')
    return FORMS.has(expr.op) || (expr.type === 'f64' && FORMS.has(roundingOf(expr.op)!));
  return expr.kind === 'const' || (expr.kind === 'length' && expr.array.space === 'buffer');
}

function operation({ op, type }: Op, args: string[]): string {
  if (!isWord(type)) return FORMS.get(op)!(...args);
  const [a, b] = args;
  if (op === 'shr' && type === 'u32') return `(${a} >>> ${b})`;
  const value = op === 'mul' ? `Math.imul(${a}, ${b})` : FORMS.get(op)!(...args);
  return `(${value} ${type === 'u32' ? '>>>' : '|'} 0)`;
}

/** `access` gives the source of an input. One of the wrong type is refused later, so it must not throw here. */
export function hostSource(given: Expr, access: (param: Parameter) => string): string {
  const expr = spellDivision(given);
  switch (expr.kind) {
    case 'const':
      if (expr.type === 'bool') return String(!!expr.value);
      return Object.is(expr.value, -0)
        ? '(-0)'
        : expr.value < 0
          ? `(${expr.value})`
          : `${expr.value}`;
    case 'read':
      return expr.type === 'bool'
        ? `(!!${access(expr.variable)})`
        : `Number(${access(expr.variable)} ?? 0)`;
    case 'builtin':
      return `ss_threads[${expr.axis}]`;
    case 'length':
      return `(${access(expr.array.owner ?? expr.array)}?.length ?? 0)`;
    default:
      return operation(
        expr as Op,
        (expr as Op).args.map((arg) => hostSource(arg, access)),
      );
  }
}
