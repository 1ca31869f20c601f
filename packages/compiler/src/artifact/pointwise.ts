// An element-wise kernel as a function of one element, in the kernel language, which a graph can fuse with its neighbours.
import { isGlobalX, resolver } from '../analysis/usage';
import { FLOAT_FUNCTIONS, ROUNDINGS, type OpName } from '../ir/ops';
import type { Expr, Op, Stmt, Type } from '../ir/nodes';
import type { CompiledKernel } from '../pipeline';

/** It has something that this printer does not cover. */
class Unsuited {}

function unsuited(): never {
  throw new Unsuited();
}

const TYPES: Partial<Record<Type, string>> = { f32: 'f32', i32: 'i32', bool: 'boolean' };

const OPERATORS: Partial<Record<OpName, string>> = {
  ...{ add: '+', sub: '-', mul: '*', div: '/', quotient: '/', rem: '%', and: '&&', or: '||' },
  ...{ lt: '<', le: '<=', gt: '>', ge: '>=', eq: '===', ne: '!==' },
  ...{ bitAnd: '&', bitOr: '|', bitXor: '^', shl: '<<', shr: '>>' },
};
const OF_MATH: readonly string[] = [
  ...FLOAT_FUNCTIONS,
  ...ROUNDINGS,
  ...['abs', 'sign', 'min', 'max', 'pow', 'atan2', 'hypot', 'fround'],
];

function operation({ op, type }: Op, args: string[]): string {
  const [a, b, c] = args;
  if (op === 'mul' && type === 'i32') return `Math.imul(${a},${b})`;
  if (OF_MATH.includes(op)) return `Math.${op}(${args})`;
  if (op === 'isNaN' || op === 'isFinite') return `Number.${op}(${a})`;
  if (op === 'convert' && type !== 'bool') return `${type}(+${a})`;
  if (op === 'not') return `(!${a})`;
  if (op === 'select') return `(${a}?${b}:${c})`;
  if (op === 'within') return `(${a}>=0&&${a}<${b})`;
  const text = op === 'neg' ? `(-${a})` : `(${a}${OPERATORS[op] ?? unsuited()}${b})`;
  return type === 'i32' ? `(${text}|0)` : text;
}

/**
 * The function takes the index, the length of every array, and then each parameter, with an array's element in its place. It
 * gives the element that is written.
 */
export function emitPointwise({ kernel, usage }: CompiledKernel): string | undefined {
  const [output, ...more] = [...usage.written].filter(({ space }) => space === 'buffer');
  if (!output || more.length > 0 || kernel.wholeBlocks || kernel.options.strict) return undefined;
  const resolve = resolver(kernel.body);
  const names = new Map<object, string>();
  const nameOf = (thing: object): string =>
    names.get(thing) ?? names.set(thing, `v${names.size}`).get(thing)!;
  const typeOf = (type: Type): string => TYPES[type] ?? unsuited();
  const element = ({ array, index }: Extract<Expr | Stmt, { index: Expr }>): string =>
    array.space === 'buffer' && isGlobalX(resolve(index)) ? nameOf(array) : unsuited();

  function expression(expr: Expr): string {
    typeOf(expr.type);
    switch (expr.kind) {
      case 'const':
        if (expr.type === 'bool') return String(!!expr.value);
        return `${expr.type}(${Object.is(expr.value, -0) ? '-0' : expr.value})`;
      case 'read':
        return nameOf(expr.variable);
      case 'load':
        return element(expr);
      case 'length':
        return 'n';
      case 'builtin':
        return isGlobalX(expr)
          ? 'i'
          : expr.name === 'globalDim' && expr.axis === 0
            ? 'n'
            : unsuited();
      case 'op':
        return operation(expr, expr.args.map(expression));
      default:
        return unsuited();
    }
  }

  function statement(stmt: Stmt): string {
    switch (stmt.kind) {
      case 'declare':
        return `let ${nameOf(stmt.variable)}:${typeOf(stmt.variable.type)}=${stmt.value ? expression(stmt.value) : stmt.variable.type === 'bool' ? 'false' : 0};`;
      case 'assign':
        return `${nameOf(stmt.variable)}=${expression(stmt.value)};`;
      case 'store':
        return `${element(stmt)}=${expression(stmt.value)};`;
      case 'if':
        return `if(${expression(stmt.test)})${block(stmt.then)}else${block(stmt.otherwise)}`;
      case 'loop':
      case 'block':
        return `${nameOf(stmt.label)}:${stmt.kind === 'loop' ? 'for(;;)' : ''}${block(stmt.body)}`;
      case 'jump':
        return `break ${nameOf(stmt.label)};`;
      default:
        return unsuited();
    }
  }

  const block = (body: Stmt[]): string => `{${body.map(statement).join('')}}`;

  try {
    const params = kernel.params.map((param) => {
      const type =
        param.kind === 'variable'
          ? param.type
          : param.element === 'f32' && !param.fields
            ? 'f32'
            : unsuited();
      return `${nameOf(param)}:${typeOf(type)}`;
    });
    return `(i:i32,n:i32,${params})=>{${nameOf(kernel.exit)}:${block(kernel.body)}return ${nameOf(output)};}`;
  } catch (error) {
    if (error instanceof Unsuited) return undefined;
    throw error;
  }
}
