// Evaluates expressions over what is known, and rewrites them with what that proves.
import { convert, lengthOf, simplify } from '../../ir/build';
import {
  isInteger,
  type ArrayVariable,
  type Const,
  type Expr,
  type Op,
  type Type,
  type Variable,
} from '../../ir/nodes';
import { isComparison, type OpName } from '../../ir/ops';
import { Arithmetic } from './arithmetic';
import { operandsMatter } from './demand';
import {
  exactly,
  I32,
  inside,
  intersect,
  NATURAL,
  rangeOf,
  U32,
  UNDECIDED,
  type Amount,
  type Domain,
  type Known,
  type Truth,
} from './domain';
import { fact, type Fact, type Poly } from './polynomial';
import type { Asking, Path } from './prover';

export interface Evaluated<Value extends Known = Known> {
  expr: Expr;
  known: Value;
}

export interface Access {
  array: ArrayVariable;
  index: Poly;
  writes: boolean;
}

const WRAPPING = new Set<OpName>(['add', 'sub', 'mul', 'neg']);

const concat = (a?: Fact[], b?: Fact[]): Fact[] | undefined => a && b && [...a, ...b];
const flip = ({ whenTrue, whenFalse }: Truth): Truth => ({
  whenTrue: whenFalse,
  whenFalse: whenTrue,
});

export class Evaluator {
  readonly accesses: Access[] = [];

  constructor(
    private readonly domain: Domain,
    private readonly lookUp: (variable: Variable) => Known,
  ) {}

  unknown(type: Type): Known {
    if (type === 'bool') return UNDECIDED;
    return isInteger(type) ? this.domain.fresh(rangeOf(type)) : undefined;
  }

  private element({ element, narrow, values }: ArrayVariable): Known {
    if (values && isInteger(element)) {
      const all = values.map((value) => (value as Const).value);
      return this.domain.fresh({
        lo: all.reduce((a, b) => Math.min(a, b)),
        hi: all.reduce((a, b) => Math.max(a, b)),
      });
    }
    if (!narrow) return this.unknown(element);
    const count = narrow.includes('8') ? 2 ** 8 : 2 ** 16;
    return this.domain.fresh(
      narrow[0] === 'i' ? { lo: -count / 2, hi: count / 2 - 1 } : { lo: 0, hi: count - 1 },
    );
  }

  evaluate(expr: Expr, path: Path, matters: boolean): Evaluated {
    const result = this.evaluateKind(expr, path, matters);
    if (expr.type !== 'wide' || result.expr.kind === 'const') return result;
    // Where a wide value fits 32 bits, only its low bits are used. Narrowing takes it from there.
    const amount = result.known as Amount;
    for (const [type, range] of [
      ['i32', I32],
      ['u32', U32],
    ] as const) {
      const asking = matters && type === 'i32' && expr.kind === 'read' ? 'likely' : 'nothing';
      if (!this.domain.fits(amount, range, path, asking)) continue;
      const known = inside(amount, range) ? amount : { ...amount, ...intersect(amount, range) };
      return { expr: convert(convert(result.expr, type), 'wide'), known };
    }
    return result;
  }

  private evaluateKind(expr: Expr, path: Path, matters: boolean): Evaluated {
    switch (expr.kind) {
      case 'const':
        if (expr.type === 'bool')
          return { expr, known: expr.value ? { whenTrue: [] } : { whenFalse: [] } };
        return { expr, known: isInteger(expr.type) ? exactly(expr.value) : undefined };
      case 'read':
        return { expr, known: this.lookUp(expr.variable) ?? this.unknown(expr.type) };
      case 'builtin':
        return { expr, known: this.domain.builtin(expr.name, expr.axis) };
      case 'length':
        return { expr, known: this.domain.atLaunch(expr.array, expr, NATURAL) };
      case 'load': {
        const access = this.access(expr, path, false);
        return { expr: { ...expr, ...access }, known: this.element(expr.array) };
      }
      case 'call': {
        const args = expr.args.map((arg) => this.evaluate(arg, path, false).expr);
        return { expr: { ...expr, args }, known: this.unknown(expr.type) };
      }
      case 'op':
        if (expr.op === 'and' || expr.op === 'or') return this.logical(expr, path);
        return expr.op === 'select'
          ? this.select(expr, path, matters)
          : this.operation(expr, path, matters);
    }
  }

  /** Rewrites the index of a load or a store, and drops its guard if the index is in range. */
  access(
    { array, index, guarded }: { array: ArrayVariable; index: Expr; guarded: boolean },
    path: Path,
    writes: boolean,
  ): { index: Expr; guarded: boolean } {
    const { expr, known } = this.evaluate(index, path, true) as Evaluated<Amount>;
    this.accesses.push({ array, index: known.poly, writes });
    if (!guarded) return { index: expr, guarded };
    const length = this.evaluate(lengthOf(array), undefined, true).known as Amount;
    const goals = [
      ...(known.lo >= 0 ? [] : [known.poly]),
      ...(known.hi < length.lo ? [] : [length.poly.minus(1).minus(known.poly)]),
    ];
    return { index: expr, guarded: !this.domain.holds(goals, path, 'possible') };
  }

  condition(expr: Expr, path: Path): Evaluated<Truth> {
    return this.evaluate(expr, path, false) as Evaluated<Truth>;
  }

  private logical(expr: Op, path: Path): Evaluated {
    const oriented = expr.op === 'and' ? (truth: Truth): Truth => truth : flip;
    const left = this.condition(expr.args[0], path);
    const a = oriented(left.known);
    const right = this.condition(expr.args[1], this.domain.assume(path, a.whenTrue ?? []));
    const b = oriented(right.known);
    const known = oriented({ whenTrue: concat(a.whenTrue, b.whenTrue), whenFalse: [] });
    return { expr: simplify({ ...expr, args: [left.expr, right.expr] }), known };
  }

  private select(expr: Op, path: Path, matters: boolean): Evaluated {
    const test = this.condition(expr.args[0], path);
    const arms = [test.known.whenTrue ?? [], test.known.whenFalse ?? []].map((facts, i) => ({
      facts,
      ...this.evaluate(expr.args[i + 1], this.domain.assume(path, facts), matters),
    }));
    const args = [test.expr, ...arms.map((arm) => arm.expr)];
    return { expr: simplify({ ...expr, args }), known: this.domain.oneOf(arms) };
  }

  private operation(expr: Op, path: Path, matters: boolean): Evaluated {
    const wanted = operandsMatter(expr, matters);
    const operands = expr.args.map((arg) => this.evaluate(arg, path, wanted));
    const rebuilt: Op = { ...expr, args: operands.map((operand) => operand.expr) };
    if (expr.op === 'not')
      return { expr: simplify(rebuilt), known: flip(operands[0].known as Truth) };
    if (
      expr.args.length === 0 ||
      expr.op === 'halfValue' ||
      expr.op === 'onTarget' ||
      !expr.args.every((arg) => isInteger(arg.type))
    ) {
      const isFlag = expr.op === 'convert' && expr.args[0].type === 'bool';
      const known = isFlag ? this.domain.fresh({ lo: 0, hi: 1 }) : this.unknown(expr.type);
      return { expr: simplify(rebuilt), known };
    }

    const amounts = operands.map((operand) => operand.known as Amount);
    const asking: Asking = wanted || matters ? 'likely' : 'nothing';
    const arithmetic = new Arithmetic(this.domain, path, asking);
    if (expr.op === 'within') {
      const [index, length] = amounts;
      const whenTrue = [fact(index.poly), fact(length.poly.minus(1).minus(index.poly))];
      return { expr: simplify(rebuilt), known: { whenTrue, whenFalse: [] } };
    }
    if (isComparison(expr.op)) {
      const known = arithmetic.compare(expr.op, amounts[0], amounts[1]);
      return { expr: this.narrow(rebuilt, amounts, path), known };
    }
    if (!isInteger(expr.type)) return { expr: simplify(rebuilt), known: undefined };
    const { amount, plainAs } = arithmetic.apply(expr, amounts);
    const marked = plainAs ? { ...rebuilt, op: plainAs, plain: true } : rebuilt;
    return { expr: this.narrow(marked, [...amounts, amount], path), known: amount };
  }

  /** Does a wide operation in 32 bits, if its operands and its result all fit. */
  private narrow(expr: Op, amounts: Amount[], path: Path): Expr {
    if (expr.args[0].type !== 'wide' || ['convert', 'high', 'low'].includes(expr.op))
      return simplify(expr);
    const type = (['i32', 'u32'] as const).find((candidate) =>
      amounts.every((amount) => this.domain.fits(amount, rangeOf(candidate), path, 'nothing')),
    );
    // `plain` promised an i32 result. In 32 bits, that would also promise i32 operands.
    if (!type) return simplify({ ...expr, plain: expr.plain && !WRAPPING.has(expr.op) });
    const args = expr.args.map((arg) => convert(arg, type));
    if (expr.type !== 'wide') return simplify({ ...expr, args });
    return convert(
      simplify({ ...expr, args, type, plain: expr.plain || WRAPPING.has(expr.op) }),
      'wide',
    );
  }
}
