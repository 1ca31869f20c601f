// Where doubles are slow, a pixel's arithmetic is first done in singles, with a bound on the error. Only
// if a rounding could go either way within that bound is it done again in doubles.
//
//   dst[i] = clampByte(v)   =>   var result = clampByte(add(near, error))
//                                if ne(result, clampByte(sub(near, error))) { result = clampByte(v) }
//                                dst[i] = result
import { isAlwaysEvaluated } from '../../analysis/cost';
import { usageOf } from '../../analysis/usage';
import {
  assign,
  constant,
  convert,
  declare,
  isOp,
  not,
  op,
  read,
  variable,
  when,
} from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { isWord, type Expr, type Kernel, type Op, type Stmt, type Variable } from '../../ir/nodes';
import { isComparison, isRounding, type OpName } from '../../ir/ops';
import {
  assignedIn,
  contains,
  mapBodies,
  mapExpressions,
  mapOperands,
  operands,
} from '../../ir/walk';
import { tidy } from '../../optimise/tidy';

const ARITHMETIC = new Set<OpName>(['add', 'sub', 'mul', 'neg', 'div', 'quotient']);
/** With factors in this range, and so few of them, no product leaves the range of `f32`. */
const [LEAST, MOST, MAX_FACTORS] = [1e-9, 1e9, 4];
const MAX_NODES = 64;
/** What one operation can lose, with room for a loose division. */
const LOSS = 2 ** -22;
/** Beyond this an `f32` has no fraction to speak of. */
const MAX_SIZE = 2 ** 20;

const single = (value: number): Expr => constant(value, 'f32');
const isOrdinary = (value: number): boolean =>
  value === 0 || (Math.abs(value) > LEAST && Math.abs(value) < MOST);

/** An expression in singles, and the sum of the sizes of its terms. */
interface Estimate {
  near: Expr;
  size: Expr;
  /** The longest chain of roundings, and the most factors in a term. */
  depth: number;
  factors: number;
}

class Estimator {
  private out: Stmt[] = [];
  private readonly mutable: Set<Variable>;
  /** The doubles that are constants, in terms of what cannot change. */
  private readonly definitions = new Map<Variable, Expr>();
  /** The results so far in this list of statements. */
  private done: [Expr, Variable][] = [];
  changed = false;

  constructor(private readonly kernel: Kernel) {
    this.mutable = assignedIn(kernel.body);
  }

  private isParameter(expr: Expr): boolean {
    return expr.kind === 'read' && this.kernel.params.includes(expr.variable);
  }

  private resolved(expr: Expr): Expr {
    return (expr.kind === 'read' && this.definitions.get(expr.variable)) || expr;
  }

  /** Of arithmetic on integers, constants and parameters. Infinite for anything else. */
  private nodesOf(given: Expr): number {
    const expr = this.resolved(given);
    if (expr.kind === 'const') return isOrdinary(expr.value) ? 1 : Infinity;
    if (this.isParameter(expr) || (isOp(expr, 'convert') && isWord(expr.args[0].type))) return 1;
    if (expr.kind !== 'op' || !ARITHMETIC.has(expr.op)) return Infinity;
    // A sum that cancels has no relative bound, which a divisor needs.
    const divisor = /^(div|quotient)$/.test(expr.op) && this.resolved(expr.args[1]);
    if (divisor && divisor.kind === 'op' && divisor.op !== 'convert') return Infinity;
    return expr.args.reduce((sum, arg) => (sum > MAX_NODES ? sum : sum + this.nodesOf(arg)), 1);
  }

  /** Of roundings, clamps and conversions, none of which falls when its operand rises: that operand. */
  private innerOf(expr: Expr): Expr | undefined {
    if (expr.kind !== 'op' || expr.args[0]?.type !== 'f64') return undefined;
    const { op: name, args } = expr;
    if (isRounding(name) || name === 'clampByte' || (name === 'convert' && isWord(expr.type)))
      return args[0];
    const isBound =
      name === 'min' || name === 'max' || (isComparison(name) && name !== 'eq' && name !== 'ne');
    const bound = args.findIndex(
      (arg) => arg.kind === 'const' && Math.fround(arg.value) === arg.value,
    );
    return isBound && bound >= 0 ? args[1 - bound] : undefined;
  }

  private coreOf(given: Expr): Expr {
    const inner = this.innerOf(this.resolved(given));
    return inner ? this.coreOf(inner) : this.resolved(given);
  }

  private qualifies(expr: Expr): boolean {
    return this.nodesOf(this.coreOf(expr)) <= MAX_NODES;
  }

  private named(value: Expr, name: string): Expr {
    if (value.kind === 'const' || (value.kind === 'read' && !this.mutable.has(value.variable)))
      return value;
    const held = variable(name, value.type);
    this.out.push(declare(held, value));
    return read(held);
  }

  /** The same, with its constants written out and each integer in it kept in a constant. */
  private fixed(given: Expr): Expr {
    if (given.type !== 'f64') return this.named(given, 'term');
    return this.resolved(given) !== given
      ? this.resolved(given)
      : mapOperands(given, (arg) => this.fixed(arg));
  }

  private estimate(expr: Expr, tests: Expr[]): Estimate {
    if (expr.kind !== 'op' || expr.op === 'convert') {
      const near = this.named(convert(expr, 'f32'), 'near');
      const size = op('abs', [near]);
      if (expr.kind === 'read') {
        const isUsual = op('and', [
          op('gt', [size, single(LEAST)]),
          op('lt', [size, single(MOST)]),
        ]);
        tests.push(op('or', [op('eq', [expr, constant(0, 'f64')]), isUsual]));
      }
      return { near, size, depth: 1, factors: 1 };
    }
    const parts = expr.args.map((arg) => this.estimate(arg, tests));
    const [depths, factors] = [parts.map((part) => part.depth), parts.map((part) => part.factors)];
    const isSum = expr.op === 'add' || expr.op === 'sub' || expr.op === 'neg';
    const name = expr.op === 'quotient' ? 'div' : expr.op;
    const merged = (counts: number[]): number =>
      isSum ? Math.max(...counts) : counts[0] + counts[1];
    const sizes = parts.map((part) => part.size);
    return {
      near: op(
        name,
        parts.map((part) => part.near),
      ),
      size: name === 'neg' ? sizes[0] : op(isSum ? 'add' : name, sizes),
      depth: merged(depths) + 1,
      factors: merged(factors),
    };
  }

  /** The roundings of `expr`, around another value in place of its core. */
  private around(expr: Expr, value: Expr): Expr {
    const inner = this.innerOf(expr);
    if (!inner) return value;
    const { op: name, args, type } = expr as Op;
    const parts = args.map((arg) =>
      arg === inner ? this.around(arg, value) : convert(arg, 'f32'),
    );
    // The estimate is known to be small wherever this counts.
    if (name === 'convert') return convert(op('truncate', parts, 'i32'), type);
    return op(name, parts, type === 'f64' ? 'f32' : type);
  }

  private tried(given: Op): Expr {
    const known = this.done.find(([earlier]) => sameExpression(earlier, given));
    if (known) return read(known[1]);
    const exact = mapOperands(given, (arg) => this.fixed(arg));
    const tests: Expr[] = [];
    const estimate = this.estimate(this.coreOf(exact), tests);
    if (estimate.factors > MAX_FACTORS) return exact;
    const [near, size] = [this.named(estimate.near, 'near'), this.named(estimate.size, 'size')];
    const error = this.named(op('mul', [size, single(estimate.depth * LOSS)]), 'error');
    const [low, high] = (['sub', 'add'] as const).map((name) =>
      this.around(exact, op(name, [near, error])),
    );
    const result = variable('result', given.type);
    const isSmall = op('and', [op('isFinite', [size]), op('lt', [size, single(MAX_SIZE)])]);
    const isSure = [...tests, isSmall, op('eq', [read(result), high])].reduce((a, b) =>
      op('and', [a, b]),
    );
    this.out.push(declare(result, low), when(not(isSure), [assign(result, exact)]));
    const varies = (part: Expr): boolean =>
      part.kind === 'load' || (part.kind === 'read' && this.mutable.has(part.variable));
    if (!contains(given, varies)) this.done.push([given, result]);
    this.changed = true;
    return read(result);
  }

  private expression(expr: Expr): Expr {
    const isRounded = expr.type !== 'f64' && this.innerOf(expr) && this.qualifies(expr);
    if (isRounded && operands(this.coreOf(expr)).some(({ type }) => type === 'f64'))
      return this.tried(expr as Op);
    return mapOperands(expr, (operand, i) =>
      isAlwaysEvaluated(expr, i) ? this.expression(operand) : operand,
    );
  }

  body(body: Stmt[]): Stmt[] {
    const [outer, known] = [this.out, this.done];
    const own: Stmt[] = (this.out = []);
    this.done = [...known];
    for (const given of body) {
      let stmt =
        given.kind === 'for' ? given : mapExpressions(given, (expr) => this.expression(expr));
      if (
        stmt.kind === 'declare' &&
        stmt.value?.type === 'f64' &&
        !this.mutable.has(stmt.variable) &&
        this.qualifies(stmt.value)
      ) {
        stmt = { ...stmt, value: this.fixed(stmt.value) };
        this.definitions.set(stmt.variable, stmt.value!);
      }
      const rewritten = mapBodies(stmt, (inner) => this.body(inner));
      own.push(rewritten);
    }
    [this.out, this.done] = [outer, known];
    return own;
  }
}

export function trySinglesFirst(kernel: Kernel): Kernel {
  if (!usageOf(kernel).types.has('f64')) return kernel;
  const estimator = new Estimator(kernel);
  const body = estimator.body(kernel.body);
  return estimator.changed ? tidy({ ...kernel, body }) : kernel;
}
