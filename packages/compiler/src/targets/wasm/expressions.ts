// Turns expressions into values.
import { isConst, isOp } from '../../ir/build';
import type { Builtin, Const, Expr, Length, Op, Routine, Type, Variable } from '../../ir/nodes';
import { isVector } from '../../ir/vectors';
import { contains, isLazy } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { findRule } from '../rules';
import { access, assemble, instruction, isLong, registerOf, shapeOf } from './code';
import type { Memory } from './memory';
import { get, SCRATCH_START } from './module';
import { asDoubles } from './passes';
import { SCALAR_RULES, VECTOR_RULES } from './rules';
import { any, constantOf, heldIn, laneBits, Registers, scalar, vector, type Value } from './values';

/** What an expression needs of the routine that it is in. */
export interface Surroundings {
  memory: Memory;

  read(variable: Variable): Value;
  leaf?(expr: Builtin | Length): Value;
  call(routine: Routine, args: Value[]): Value;
}

const spellings = new Map<string, Map<string, string>>();

function spell(rule: string, { op, args, type }: Op, name: (type: Type) => string): string {
  const operand = op === 'select' ? type : args[0].type;
  const sign = (op === 'truncate' ? type : operand)[0] === 'u' ? 'u' : 's';
  const [from, to] = [name(operand), name(type)];
  const forms = getOrInsert(spellings, rule, () => new Map());
  return getOrInsert(forms, from + sign + to, () =>
    rule.replaceAll('T', from).replaceAll('S', sign).replaceAll('R', to),
  );
}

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
        return around.leaf!(expr);
      case 'load':
        return around.memory.load(expr.array, expr.index, (index) => this.value(index));
      case 'call':
        return { ...around.call(expr.routine, this.values(expr.args)), type: expr.type };
      case 'op':
        return this.operation(expr);
    }
  }

  values(exprs: Expr[]): Value[] {
    return exprs.map((expr) => this.value(expr));
  }

  private operation(expr: Op): Value {
    const { cx } = this;
    const { op, type, args } = expr;
    const [a, b, c] = args;
    switch (op) {
      case 'broadcast':
        return this.value(a);
      case 'ramp':
        return { ...this.value(a), stride: (b as Const).value, broadcast: undefined };
      case 'any':
        return scalar(type, assemble('$0 i32.const:0 i32.ne', any(cx.spread(this.value(a)))));
      case 'laneBits':
        return scalar(type, laneBits(cx.spread(this.value(a))));
      case 'check':
      case 'checkLanes':
        return this.check(this.values(args));
    }
    if (op !== 'select' && op !== 'and' && op !== 'or') return this.apply(expr, this.values(args));
    if (!isVector(a))
      return args.slice(1).some((arm) => contains(arm, isLazy))
        ? this.choice(expr)
        : this.apply(expr, this.values(args));
    if (op === 'and' && isOp(b, 'not'))
      return cx.vectorRule('$0 $1 v128.andnot', type, this.values([a, b.args[0]]));
    const clears =
      op === 'select' && type === 'i32' && isOp(c, 'broadcast') && isConst(c.args[0], 0);
    return clears
      ? cx.vectorRule('$1 $0 v128.and', type, this.values([a, b]))
      : this.apply(expr, this.values(args));
  }

  private apply(given: Op, args: Value[]): Value {
    const { cx } = this;
    const { type } = given;
    const expr = asDoubles(given);
    const onScalars = (operands: Value[]): Value =>
      cx.scalarRule(spell(findRule(SCALAR_RULES, expr)!, expr, registerOf), type, operands);
    if (args.every(({ stride }) => stride === 0)) return onScalars(args);
    const forAll = findRule(VECTOR_RULES, expr);
    if (forAll) return cx.vectorRule(spell(forAll, expr, shapeOf), type, args);
    return this.shift(expr, args) ?? cx.eachLane(args, type, onScalars);
  }

  /** Vectors shift by one count for all lanes. */
  private shift(expr: Op, [value, count]: Value[]): Value | undefined {
    const { cx } = this;
    const { op, type, args } = expr;
    if ((op !== 'shl' && op !== 'shr') || count.stride !== 0) return undefined;
    const uniform = isOp(args[1], 'broadcast') ? args[1].args[0] : args[1];
    const fixed = uniform.kind === 'const' ? uniform.value : -1;
    if (isLong(type) && !(fixed >= 0 && fixed < 64)) return undefined;
    const by = isLong(type) ? constantOf('i32', fixed) : cx.keep(count);
    const text = spell(`$0 $1 T.${op === 'shl' ? op : 'shr_S'}`, expr, shapeOf);
    return vector(
      type,
      cx.spread(value).parts.map((part) => assemble(text, part, by.parts)),
    );
  }

  /** Of scalars. */
  private choice({ op, type, args: [first, ...rest] }: Op): Value {
    const { cx } = this;
    const test = cx.keep(this.value(first));
    const result = cx.fresh(type, 0);
    const arms: (Expr | undefined)[] = op === 'or' ? [undefined, ...rest] : rest;
    const take = (arm?: Expr) => (): void => void cx.put(result, arm ? this.value(arm) : test);
    cx.body.when(test.parts[0], take(arms[0]), take(arms[1]));
    return result;
  }

  /** A fault is noted at the start of the scratch memory, and ends the call with a trap. */
  private check(given: Value[]): Value {
    const { cx } = this;
    const { module, body } = cx;
    const [index, length, site, running] = given.map((arg) => cx.keep(arg));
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
    if (!running) {
      body.when(
        assemble('$0 $1 i32.ge_u', index.parts, length.parts),
        stop(fail, [index, length, site]),
      );
      return index;
    }
    const [indexes, lengths] = [index, length].map((arg) => cx.keep(cx.spread(arg)));
    const outside = cx.copy(
      cx.vectorRule('$0 $1 i32x4.ge_u $2 v128.and', 'bool', [indexes, lengths, running]),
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

        lanes.eachLane(
          [...args, scalar('i32', get(3 * words.length))],
          'i32',
          (scalars) =>
            inner.emit(
              scalars.map(({ parts }) => parts),
              fail,
            ),
          mask,
        );
      },
    );
    body.when(any(outside), stop(failInLanes, [outside, indexes, lengths, site]));
    return index;
  }
}
