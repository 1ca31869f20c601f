// An element-wise kernel as a function of one element, which a graph can fuse with its neighbours.
// Artifacts hold it as typed IR, in prefix order, with a space between tokens:
//
//   out[i] = Math.max(x[i], 0) * 2    becomes    set $1 mul max $0 0f 2f
//
//   statement    let TYPE value | set $N value | if value ... else ... end
//                | loop ... end | block ... end | leave N
//   value        $N | index | count | true | false | 2 | 2f | OPERATION value...
//
// `$N` numbers the parameters, where an array stands for its element, and then the variables in scope.
// `leave N` goes to the end of the Nth loop or block from the outside; the kernel itself is 0. `i32`
// arithmetic wraps. Users store artifacts, so a token's meaning can never change.
import type { Artifact } from '@superstep/runtime';
import { isGlobalX, resolver } from '../analysis/usage';
import { Problem } from '../diagnostics/reporter';
import { apply, cast, expr, floorDiv, KernelBuilder, select } from '../ir/builder';
import type { Mutable, Operand, ValueType } from '../ir/builder';
import { asBranches, asLoop } from '../ir/expand';
import { functionsIn, sizeOfCode } from '../ir/functions';
import type { Expr, Kernel, Label, Load, Stmt, Store, Type } from '../ir/nodes';
import { FLOAT_FUNCTIONS, OPS, ROUNDINGS, type OpInfo, type OpName } from '../ir/ops';
import type { Slot } from '../ir/walk';
import { inlineCalls } from '../optimise/functions';
import { tidy } from '../optimise/tidy';
import type { CompiledKernel } from '../pipeline';

const NUMERIC: OpName[] = [
  ...(['add', 'sub', 'mul', 'rem', 'neg', 'abs', 'sign', 'min', 'max'] as const),
  ...(['lt', 'le', 'gt', 'ge', 'eq', 'ne'] as const),
];

/** By the type of their operands. `select`, and the conversions `i32` and `f32`, take any. */
const OPERATIONS: Record<ValueType, OpName[]> = {
  bool: ['and', 'or', 'not', 'eq', 'ne'],
  i32: [...NUMERIC, 'within', 'divFloor', 'bitAnd', 'bitOr', 'bitXor', 'bitNot', 'shl', 'shr'],
  f32: [
    ...NUMERIC,
    ...FLOAT_FUNCTIONS,
    ...ROUNDINGS,
    ...(['div', 'quotient', 'pow', 'atan2', 'hypot', 'fround'] as const),
    ...(['isNaN', 'isFinite', 'isInteger', 'truthy'] as const),
  ],
};

/** Keeps a damaged artifact from overflowing the stack. */
const MAX_DEPTH = 500;

/** The format has no calls, and inlining larger functions could make an artifact huge. */
const MAX_FUNCTION_SIZE = 1000;

/** The kernel has something that the format lacks, or the tokens are not a well-typed function. */
class Unrepresentable {}

function ensure(condition: unknown): asserts condition {
  if (!condition) throw new Unrepresentable();
}

function unlessUnrepresentable<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Unrepresentable || error instanceof Problem) return undefined;
    throw error;
  }
}

function valueType(type: unknown): ValueType {
  ensure(type === 'bool' || type === 'i32' || type === 'f32');
  return type;
}

function literal(value: number, type: Type): string {
  if (type === 'bool') return String(!!value);
  return `${Object.is(value, -0) ? '-0' : value}${type === 'f32' ? 'f' : ''}`;
}

function serialise(kernel: Kernel): string {
  const resolve = resolver(kernel.body);
  const slots: Slot[] = [...kernel.params];
  const labels: Label[] = [];
  const slot = (one: Slot): string => `$${slots.indexOf(one)}`;

  function element({ array, index }: Load | Store): string {
    ensure(array.space === 'buffer' && isGlobalX(resolve(index)));
    return slot(array);
  }

  function value(one: Expr): string {
    const type = valueType(one.type);
    switch (one.kind) {
      case 'const':
        return literal(one.value, type);
      case 'read':
        return slot(one.variable);
      case 'load':
        return element(one);
      case 'op': {
        const converts = one.op === 'convert' && type !== 'bool';
        const operand = valueType(one.args[0]?.type);
        ensure(converts || one.op === 'select' || OPERATIONS[operand].includes(one.op));
        return [converts ? type : one.op, ...one.args.map(value)].join(' ');
      }
      default:
        if (isGlobalX(one)) return 'index';
        ensure(
          one.kind === 'length' ||
            (one.kind === 'builtin' && one.name === 'globalDim' && one.axis === 0),
        );
        return 'count';
    }
  }

  function statement(stmt: Stmt): string[] {
    switch (stmt.kind) {
      case 'declare': {
        const type = valueType(stmt.variable.type);
        const first = stmt.value ? value(stmt.value) : literal(0, type);
        slots.push(stmt.variable);
        return ['let', type, first];
      }
      case 'assign':
        return ['set', slot(stmt.variable), value(stmt.value)];
      case 'store':
        return ['set', element(stmt), value(stmt.value)];
      case 'if':
        return ['if', value(stmt.test), ...body(stmt.then), 'else', ...body(stmt.otherwise), 'end'];
      case 'for':
        return asLoop(stmt).flatMap(statement);
      case 'switch':
        return asBranches(stmt).flatMap(statement);
      case 'jump':
        return ['leave', String(labels.indexOf(stmt.label))];
      default:
        ensure(stmt.kind === 'loop' || stmt.kind === 'block');
        return [stmt.kind, ...body(stmt.body, stmt.label), 'end'];
    }
  }

  function body(statements: Stmt[], label?: Label): string[] {
    const inScope = slots.length;
    if (label) labels.push(label);
    const tokens = statements.flatMap(statement);
    if (label) labels.pop();
    slots.length = inScope;
    return tokens;
  }

  return body(kernel.body, kernel.exit).join(' ');
}

/** Undefined unless the kernel writes one array, and uses every array only at `globalIdx.x`. */
export function serialiseElementwise({ kernel, usage }: CompiledKernel): string | undefined {
  const written = [...usage.written].filter(({ space }) => space === 'buffer');
  if (written.length !== 1 || kernel.wholeBlocks || kernel.options.strict) return undefined;
  return unlessUnrepresentable(() => {
    for (const param of kernel.params)
      if (param.kind === 'variable') valueType(param.type);
      else ensure(param.element === 'f32' && !param.fields);
    if (functionsIn(kernel.body).length === 0) return serialise(kernel);
    const inlined = inlineCalls(kernel, ({ body }) => {
      ensure(sizeOfCode(body) <= MAX_FUNCTION_SIZE);
      return true;
    });
    return serialise(tidy(inlined));
  });
}

type Typed = [Expr, ValueType];

/** An operation on `i32`s, with JavaScript's operators. */
function wrapping(name: OpName, args: Expr[]): Expr {
  if (name === 'mul' || name === 'shr') return apply(name === 'mul' ? 'imul' : 'sar', ...args);
  const exact = name === 'divFloor' ? floorDiv(args[0], args[1]) : apply(name, ...args);
  return apply('bitOr', exact, 0);
}

/** What a fused kernel is applied to. */
export interface ElementArguments {
  index: Operand;
  /** The length of every array. */
  count: number;
  /** One for each parameter, with an array's element in its place. */
  values: Operand[];
}

type Fusable = Pick<Artifact, 'elementwise' | 'params'>;

/** Adds a kernel's body to another, and gives the element that it writes. It needs `isElementwise`. */
export function spliceElementwise(
  builder: KernelBuilder,
  { elementwise, params }: Fusable,
  { index, count, values }: ElementArguments,
): Expr {
  ensure(typeof elementwise === 'string');
  const tokens = [...elementwise.split(' '), 'end'].reverse();
  const next = (): string => tokens.pop() ?? '';
  const slots = params.map(({ type: given }, i): [Mutable, ValueType] => {
    const type = valueType(given);
    const first = type === 'bool' ? apply('truthy', values[i]) : cast(values[i], type);
    return [builder.variable('argument', first, type), type];
  });
  const output = slots[params.findIndex((param) => param.array && param.writes)];
  const exits: (() => void)[] = [];

  function entry<Entry>(list: Entry[], position: string): Entry {
    ensure(/^\d+$/.test(position) && +position < list.length);
    return list[+position];
  }

  function valueOf(wanted: ValueType, depth: number): Expr {
    const [found, type] = value(depth);
    ensure(type === wanted);
    return found;
  }

  function operation(token: string, depth: number): Typed {
    const [first, type] = value(depth);
    if (token === 'i32' || token === 'f32') return [cast(apply('toNumber', first), token), token];
    if (token === 'select') {
      const [yes, result] = value(depth);
      ensure(type === 'bool');
      return [select(first, yes, valueOf(result, depth)), result];
    }
    const name = OPERATIONS[type].find((known) => known === token);
    ensure(name);
    const { arity, result }: OpInfo = OPS[name];
    const args = arity === 1 ? [first] : [first, valueOf(type, depth)];
    if (result) return [apply(name, ...args), 'bool'];
    return [type === 'i32' ? wrapping(name, args) : apply(name, ...args), type];
  }

  function value(depth: number): Typed {
    const token = next();
    ensure(token && depth < MAX_DEPTH);
    if (token === 'index' || token === 'count')
      return [expr(token === 'index' ? index : count), 'i32'];
    if (token === 'true' || token === 'false') return [expr(token === 'true'), 'bool'];
    if (token.startsWith('$')) {
      const [variable, type] = entry(slots, token.slice(1));
      return [variable.value, type];
    }
    const type = token.endsWith('f') ? 'f32' : 'i32';
    const number = type === 'f32' ? parseFloat(token) : +token | 0;
    return literal(number, type) === token
      ? [cast(number, type), type]
      : operation(token, depth + 1);
  }

  function body(until: string, depth: number, leave?: () => void): void {
    ensure(depth < MAX_DEPTH);
    const inScope = slots.length;
    if (leave) exits.push(leave);
    for (let token = next(); token !== until; token = next()) {
      if (token === 'let') {
        const type = valueType(next());
        slots.push([builder.variable('local', valueOf(type, depth), type), type]);
      } else if (token === 'set') {
        const [variable, type] = entry(slots, next().replace(/^\$/, ''));
        variable.set(valueOf(type, depth));
      } else if (token === 'if') {
        const arm = (end: string) => (): void => body(end, depth + 1);
        builder.if(valueOf('bool', depth), arm('else'), arm('end'));
      } else if (token === 'leave') {
        entry(exits, next())();
      } else {
        ensure(token === 'loop' || token === 'block');
        builder[token]((exit) => body('end', depth + 1, exit));
      }
    }
    if (leave) exits.pop();
    slots.length = inScope;
  }

  builder.block((exit) => body('end', 0, exit));
  ensure(output && tokens.length === 0);
  return output[0].value;
}

/** Whether an artifact holds an element-wise function that is sound, and that this release can read. */
export function isElementwise(artifact: Fusable): boolean {
  const given = { index: 0, count: 1, values: artifact.params.map(() => 0) };
  return !!unlessUnrepresentable(() => spliceElementwise(new KernelBuilder(), artifact, given));
}
