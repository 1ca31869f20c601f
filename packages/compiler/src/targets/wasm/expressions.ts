// Turns expressions into values.
import { strideOfOp } from '../../analysis/lanes';
import { convert } from '../../ir/build';
import type { Builtin, Expr, Length, Op, Routine, Type, Variable } from '../../ir/nodes';
import { FLOAT_FUNCTIONS } from '../../ir/ops';
import { contains } from '../../ir/walk';
import { CPU } from '../../library/cpu';
import { libraryRoutine } from '../../library/load';
import { findRule, routineFor } from '../rules';
import { access, assemble, instruction, isLong, registerOf, shapeOf } from './code';
import type { Memory } from './memory';
import { get, SCRATCH_START } from './module';
import { SCALAR_RULES, VECTOR_RULES } from './rules';
import { any, constantOf, heldIn, isVector, Registers, scalar, vector, type Value } from './values';

/** What an expression needs of the routine that it is in. */
export interface Surroundings {
  memory: Memory;
  strict: boolean;
  strideOf(expr: Expr): number;
  read(variable: Variable): Value;
  leaf(expr: Builtin | Length): Value;
  call(routine: Routine, args: Value[]): Value;
}

/** It must not run unless its value is wanted. */
function isLazy(expr: Expr): boolean {
  if (expr.kind !== 'op') return expr.kind === 'load' || expr.kind === 'call';
  return expr.op === 'rem' || expr.op === 'divTrunc' || !findRule(SCALAR_RULES, asDoubles(expr));
}

const asDouble = (type: Type): Type => (type === 'wide' ? 'f64' : type);

/** A wide integer is a double. Only the types of the operands are changed, since no more is asked of them. */
const asDoubles = (expr: Op): Op => ({
  ...expr,
  plain: expr.plain && !isLong(expr.type),
  type: asDouble(expr.type),
  args: expr.args.map((arg) => (arg.type === 'wide' ? { ...arg, type: 'f64' } : arg)),
});

function spell(rule: string, { op, args, type }: Op, name: (type: Type) => string): string {
  const operand = op === 'select' ? type : args[0].type;
  const sign = (op === 'truncate' ? type : operand)[0] === 'u' ? 'u' : 's';
  return rule.replace(/T|S|R/g, (letter) =>
    letter === 'S' ? sign : name(letter === 'T' ? operand : type),
  );
}

/** Those that `library/cpu.ts` has are closer to JavaScript, or quicker, than a GPU's. */
function standIn(expr: Op): Routine {
  const name = `cpu_${expr.op}_${expr.args[0].type}`;
  return CPU.includes(`function ${name}(`) ? libraryRoutine(name)! : routineFor(asDoubles(expr));
}

const ROUNDED_ONCE: string[] = [
  ...FLOAT_FUNCTIONS.filter((name) => name !== 'sqrt'),
  'pow',
  'atan2',
  'hypot',
];

export class Expressions {
  constructor(
    private readonly cx: Registers,
    private readonly around: Surroundings,
  ) {}

  value(expr: Expr): Value {
    const { around } = this;
    switch (expr.kind) {
      case 'const':
        return constantOf(expr.type, expr.big ?? expr.value);
      case 'read':
        return around.read(expr.variable);
      case 'builtin':
      case 'length':
        return around.leaf(expr);
      case 'load':
        return around.memory.load(expr.array, expr.index, (index) => this.value(index));
      case 'call':
        return around.call(expr.routine, this.values(expr.args));
      case 'op':
        return this.operation(expr);
    }
  }

  values(exprs: Expr[]): Value[] {
    return exprs.map((expr) => this.value(expr));
  }

  private operation(given: Op): Value {
    const { cx, around } = this;
    const { op, type } = given;
    if (around.strict && type === 'f32' && ROUNDED_ONCE.includes(op)) {
      const args = given.args.map((arg) => convert(arg, 'f64'));
      return this.value(convert({ ...given, type: 'f64', args }, 'f32'));
    }
    const skips = op === 'select' || op === 'and' || op === 'or';
    if (skips && given.args.slice(1).some((arm) => contains(arm, isLazy)))
      return this.choice(given);
    const args = this.values(given.args);
    if (op === 'check') return this.check(args);
    const isCut =
      op === 'convert' && registerOf(given.args[0].type)[0] === 'f' && registerOf(type) === 'i32';
    return isCut ? this.cut(given, cx.keep(args[0])) : this.apply(given, args);
  }

  /** Nearly every float that becomes an integer is in range, and needs no call to wrap it. */
  private cut(given: Op, value: Value): Value {
    const { cx } = this;
    const step = (name: Op['op'], type: Type, ...args: Value[]): Value =>
      this.apply({ ...given, op: name, type, plain: false }, args);
    const size = step('abs', value.type, value);
    const fits = step('lt', 'bool', size, constantOf(value.type, 2 ** 31));
    const result = cx.fresh(given.type, value.stride);
    cx.body.when(
      isVector(value) ? any(cx.among(fits, false)) : assemble('$0 i32.eqz', fits.parts),
      () => cx.put(result, this.apply(given, [value])),
      () => cx.put(result, step('truncate', 'i32', value)),
    );
    return result;
  }

  private apply(given: Op, args: Value[]): Value {
    const { cx, around } = this;
    const { type } = given;
    const expr = asDoubles(given);
    const stride = strideOfOp(
      given,
      args.map((arg) => arg.stride),
    );
    const forOne = findRule(SCALAR_RULES, expr);
    const onScalars = (operands: Value[], step = 0): Value =>
      cx.scalarRule(spell(forOne!, expr, registerOf), type, operands, step);
    if (forOne && !isVector({ stride })) return onScalars(args, stride);
    const forAll = forOne && findRule(VECTOR_RULES, expr);
    if (forAll) return cx.vectorRule(spell(forAll, expr, shapeOf), type, args);
    if (forOne) return this.shift(expr, args) ?? cx.eachLane(args, type, onScalars);
    return { ...around.call(standIn(given), args), type };
  }

  /** Vectors shift by one count for all lanes. */
  private shift(expr: Op, [value, count]: Value[]): Value | undefined {
    const { cx } = this;
    const { op, type, args } = expr;
    if ((op !== 'shl' && op !== 'shr') || count.stride !== 0) return undefined;
    const fixed = args[1].kind === 'const' ? args[1].value : -1;
    if (isLong(type) && !(fixed >= 0 && fixed < 64)) return undefined;
    const by = isLong(type) ? constantOf('i32', fixed) : cx.keep(count);
    const text = spell(`$0 $1 T.${op === 'shl' ? op : 'shr_S'}`, expr, shapeOf);
    return vector(
      type,
      cx.spread(value).parts.map((part) => assemble(text, part, by.parts)),
    );
  }

  private choice(expr: Op): Value {
    const { cx } = this;
    const { body, mask, full } = cx;
    const [first, ...rest] = expr.args;
    const test = cx.keep(this.value(first));
    const result = cx.fresh(expr.type, this.around.strideOf(expr) === 0 ? 0 : NaN);
    const arms: (Expr | undefined)[] = expr.op === 'or' ? [undefined, ...rest] : rest;
    if (test.stride === 0) {
      const take = (arm?: Expr) => (): void => void cx.put(result, arm ? this.value(arm) : test);
      body.when(test.parts[0], take(arms[0]), take(arms[1]));
      return result;
    }
    cx.put(result, expr.op === 'select' ? constantOf(expr.type, 0) : test);
    for (const [i, arm] of arms.entries()) {
      if (!arm) continue;
      const taking = cx.copy(cx.among(test, i === 0));
      [cx.mask, cx.full] = [taking, false];
      body.when(any(taking), () => cx.put(result, cx.blend(this.value(arm), result)));
      [cx.mask, cx.full] = [mask, full];
    }
    return result;
  }

  /** A fault is noted at the start of the scratch memory, and ends the call with a trap. */
  private check(given: Value[]): Value {
    const { cx } = this;
    const { module, body } = cx;
    const [index, length, site] = given.map((arg) => cx.keep(arg));
    const fail = module.call('fail', ['i32', 'i32', 'i32'], [], (inner) => {
      for (const [param, offset] of [4, 8, 0].entries())
        inner.emit(SCRATCH_START, get(param), access('i32.store', offset));
      inner.emit(instruction('unreachable'));
    });
    const stop = (call: ReturnType<typeof module.call>, args: Value[]) => (): void =>
      body.emit(
        args.map(({ parts }) => parts),
        call,
        instruction('unreachable'),
      );
    if (index.stride === 0 && length.stride === 0) {
      body.when(
        assemble('$0 $1 i32.ge_u', index.parts, length.parts),
        stop(fail, [index, length, site]),
      );
      return index;
    }
    const [indexes, lengths] = [index, length].map((arg) => cx.keep(cx.spread(arg)));
    const outside = cx.copy(
      cx.among(cx.vectorRule('$0 $1 i32x4.ge_u', 'bool', [indexes, lengths]), true),
    );
    const words = cx.registersFor('i32', NaN);
    const failInLanes = module.call(
      'fail in lanes',
      [...words, ...words, ...words, 'i32'],
      [],
      (inner) => {
        const lanes = new Registers(module, inner);
        const [mask, ...args] = [0, 1, 2].map((param) =>
          heldIn(
            'i32',
            NaN,
            words.map((_, part) => param * words.length + part),
          ),
        );
        lanes.mask = mask;
        lanes.eachLane([...args, scalar('i32', get(3 * words.length))], 'i32', (scalars) =>
          inner.emit(
            scalars.map(({ parts }) => parts),
            fail,
          ),
        );
      },
    );
    body.when(any(outside), stop(failInLanes, [outside, indexes, lengths, site]));
    return index;
  }
}
