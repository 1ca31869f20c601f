// Rewrites a loop's expressions as a kernel's. What does not change in the nest becomes a parameter, which
// the host works out, and what would throw or give `undefined` faults.
//
//   mul(a[k[i]], o.gain)      =>      let at = toIndex(k[i]);  if not(within(at, a.length)) { fail }
//                                     mul(a[at], o_gain)
import { ABSENT, type ElementType } from '@superstep/runtime';
import { isBigint, MIXES } from '../../analysis/bigints';
import type { Nest } from '../../analysis/dependence/nest';
import { Refusal } from '../../diagnostics/refusal';
import { assign, BLANK, bool, declare, fail, lengthOf, load, op, read, when } from '../../ir/build';
import { abs, and, apply, eq, gt, ne, or, select } from '../../ir/builder';
import { BIT_OPS, isAny, literal, local, numberIn, raw } from '../../ir/formulas';
import { isColumn, keyOf } from '../../ir/host';
import {
  elementsOf,
  type ArrayVariable,
  type AtomicOp,
  type Expr,
  type Fail,
  type Label,
  type Load,
  type Op,
  type Read,
  type Routine,
  type Span,
  type Stmt,
  type Store,
  type Variable,
} from '../../ir/nodes';
import { COMPARISONS } from '../../ir/ops';
import { isDraw } from '../../ir/random';
import { operands } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { printExpression } from '../../output/expressions';
import { Bigints } from './bigints';
import { cellIndex } from './cells';
import type { Claims } from './claims';
import { Families } from './families';
import type { Functions } from './functions';

export type ScalarKind = 'integer' | 'float' | 'boolean' | 'bigint';

/** What all versions of a kernel ask of the host, by key. */
export class Demands {
  readonly scalars = new Map<string, { kind: ScalarKind; value: Expr }>();
  /** Each with what it asks for in words, if it does not say that itself. */
  readonly tests = new Map<string, [test: Expr, text?: string]>();

  require(test: Expr, text?: string): void {
    this.tests.set(keyOf(test), [test, text]);
  }
}

const MOST_EXACT = 2 ** 52;

export const toInt32 = (value: Expr): Expr => apply('bitOr', value, 0);

/** A conversion to 32 bits that a kernel's source cannot spell. */
export const asWord = (how: 'wrap' | 'fit' | 'toIndex' | 'clampByte', value: Expr): Expr => ({
  kind: 'op',
  op: how,
  type: 'i32',
  args: [value],
});

export class Values {
  readonly families: Families;
  readonly bigints: Bigints = new Bigints(this);
  readonly exit: Label = { name: 'kernel' };
  /** The kernel's own, since typing changes them in place. */
  readonly arrays: Map<ArrayVariable, ArrayVariable>;
  claims?: Claims;
  /** The loads and stores whose element is in a variable, while its loop is being rewritten. */
  readonly held = new Map<Load | Store, Variable>();
  /** The call whose results are being assigned. */
  lastCall?: { whole: Routine; key: string; results: Variable[] };
  at: Span;
  /** What must run before the expressions that have been made. */
  private statements: Stmt[] = [];
  private readonly variables = new Map<Variable | string, Variable>();

  constructor(
    readonly nest: Nest,
    readonly demands: Demands,
    readonly typeOf: (array: ArrayVariable) => ElementType,
    private readonly functions: Functions,
    /** Those of the kernel, if these are a function's. */
    readonly kernel?: Values,
  ) {
    this.arrays = kernel?.arrays ?? new Map();
    this.families = new Families(nest);
    this.at = nest.root.at!;
  }

  forFunction(nest: Nest): Values {
    const { demands, typeOf, functions, kernel = this } = this;
    return new Values(nest, demands, typeOf, functions, kernel);
  }

  emit(...statements: Stmt[]): void {
    this.statements.push(...statements.map((stmt) => ({ ...stmt, at: stmt.at ?? this.at })));
  }

  /** The kernel's variable for one of the loop's, or for the key of a scalar. */
  variable(of: Variable | string): Variable {
    return getOrInsert(this.variables, of, () => local(typeof of === 'string' ? '' : of.name));
  }

  array(of: ArrayVariable): ArrayVariable {
    const { name, source } = of;
    return getOrInsert(this.arrays, of, () =>
      source
        ? { kind: 'array', name, space: 'buffer', ...elementsOf(this.typeOf(of)) }
        : { ...of, values: undefined, annotation: undefined, growthVisible: false },
    );
  }

  pass(value: Expr, kind: ScalarKind): Expr {
    const key = `${kind} ${keyOf(value)}`;
    this.demands.scalars.set(key, { kind, value });
    return read((this.kernel ?? this).variable(key));
  }

  /** Runs `action`, and returns the statements that it adds instead of keeping them. */
  aside<Result>(action: () => Result): [Stmt[], Result] {
    const outer = this.statements;
    const inner = (this.statements = []);
    const result = action();
    this.statements = outer;
    return [inner, result];
  }

  keep(value: Expr, name: string): Expr {
    if (value.kind === 'read' || value.kind === 'const') return value;
    const kept = local(name);
    this.emit(declare(kept, value));
    return read(kept);
  }

  /** `test ? yes() : no()`, where either may add statements. */
  choose(test: Expr, yes: () => Expr, no: () => Expr, name = 'choice'): Expr {
    const arms = [this.aside(yes), this.aside(no)];
    const [[then, a], [otherwise, b]] = arms;
    if (then.length + otherwise.length === 0) return select(test, a, b);
    if (a === BLANK && b === BLANK) {
      this.emit(when(test, then, otherwise));
      return BLANK;
    }
    const result = local(name);
    for (const [body, value] of arms)
      if (value !== BLANK) body.push({ ...assign(result, value), at: this.at });
    this.emit(declare(result), when(test, then, otherwise));
    return read(result);
  }

  /** A `select`, with its arms as `rewrite` gives them. */
  chosen({ args: [test, a, b] }: Op, rewrite: (arm: Expr) => Expr): Expr {
    return this.choose(
      this.condition(test),
      () => rewrite(a),
      () => rewrite(b),
    );
  }

  /** An atomic operation. It gives what the element held. */
  exchange(op: AtomicOp, array: ArrayVariable, index: Expr, ...args: Expr[]): Expr {
    const [result, like] = [local('old'), load(array, index)];
    const atomic: Stmt = { kind: 'atomic', op, array, index, args, result, like, guarded: false };
    this.emit(declare(result, BLANK), atomic);
    return read(result);
  }

  /** Ends the run, so that the loops run as they are written. */
  faultFor(reason: Fail['reason']): () => Expr {
    return () => (this.emit(fail(this.at, [], reason)), BLANK);
  }

  readonly fault = this.faultFor('throw');

  faultIf(test: Expr): void {
    this.choose(test, this.fault, () => BLANK);
  }

  /** Whether a guard has found it to be a 32-bit integer. */
  private isGuarded(expr: Expr): boolean {
    return (this.kernel ?? this).nest.integers.has(keyOf(expr));
  }

  /** The kernel is shown how such an invariant is made, so that it can tell its range. */
  private isOfIntegers(expr: Expr): boolean {
    if (expr.kind === 'const') return Number.isInteger(numberIn(expr));
    if (this.isGuarded(expr) || isAny(expr, 'asInteger', ...BIT_OPS)) return true;
    return (
      isAny(expr, 'add', 'sub', 'mul', 'neg', 'min', 'max', 'toNumber') &&
      expr.args.every((arg) => this.isOfIntegers(arg))
    );
  }

  /** For a use that keeps only the low 32 bits. */
  bits(expr: Expr): Expr {
    const isForHost = this.nest.isInvariant(expr) && !isBigint(expr) && !this.isOfIntegers(expr);
    return isForHost && expr.kind !== 'const'
      ? this.pass(raw('bitOr', raw('toNumber', expr), literal(0)), 'integer')
      : this.number(expr);
  }

  /** A term of a sum that keeps its low 32 bits. Only whole terms may come in any order. */
  term(expr: Expr): Expr {
    const x = this.keep(this.number(expr), 'x');
    this.faultIf(or(apply('not', apply('isInteger', x)), gt(abs(x), MOST_EXACT)));
    return toInt32(x);
  }

  number(expr: Expr): Expr {
    const { families } = this;
    if (numberIn(expr) !== undefined) return expr === BLANK ? expr : literal(numberIn(expr)!);
    if (isAny(expr, 'cellOf')) return cellIndex(this, expr);
    if (families.isBoolean(expr)) return select(this.condition(expr), 1, 0);
    if (isBigint(expr)) throw new Refusal(MIXES, this.at);
    if (families.isText(expr))
      throw new Refusal(
        [
          'a value in it may be a string, where a number is needed',
          'Use a number in its place, or convert the strings before the loop.',
        ],
        this.at,
      );
    if (this.nest.isInvariant(expr)) {
      if (this.isGuarded(expr) || isAny(expr, 'asInteger')) return this.pass(expr, 'integer');
      if (!this.isOfIntegers(expr)) return this.pass(expr, 'float');
    }
    if (expr.kind !== 'op') return this.leaf(expr);
    const { op: name, args, at } = expr;
    switch (name) {
      case 'member':
        throw new Refusal(
          [
            `\`${printExpression(expr)}\` is a member of one of several objects that are in no array`,
            'Choose between their members, or keep the objects in one array.',
          ],
          this.at,
        );
      case 'codeOf':
        throw new Refusal(
          [
            `\`${printExpression(expr)}\` changes in the loop, and is not a number`,
            'Keep those values in a typed array.',
          ],
          this.at,
        );
      case 'select':
        return this.chosen(expr, (arm) => this.number(arm));
      case 'toNumber':
        return this.number(args[0]);
      case 'asInteger':
        return this.keep(asWord('fit', this.number(args[0])), 'whole');
      case 'numberOf':
        return op(name, [this.bigints.value(args[0])], 'any', at);
      default: {
        const given = args.map((arg) => this[BIT_OPS.includes(name) ? 'bits' : 'number'](arg));
        return name === 'mulHigh'
          ? { ...expr, type: 'u32', args: given }
          : op(name, given, 'any', at);
      }
    }
  }

  /** For a value that is surely one of the strings in the source. */
  private text(expr: Expr): Expr {
    if (expr.kind === 'const') return expr;
    return expr.kind === 'op' ? this.chosen(expr, (arm) => this.text(arm)) : this.leaf(expr);
  }

  /** As the same sort of value that `like` is. */
  value(expr: Expr, like = expr): Expr {
    if (this.families.isBoolean(like)) return this.condition(expr);
    if (this.families.isText(like)) return this.text(expr);
    return isBigint(like) ? this.bigints.value(expr) : this.number(expr);
  }

  /** `own === outer`, for a string or a boolean of the kernel and any value of the host, which compares it with each candidate. */
  private equalsOuter(own: Expr, outer: Expr): Expr | undefined {
    const candidates =
      outer.kind !== 'const' && this.nest.isInvariant(outer) && this.families.alternativesOf(own);
    if (!candidates) return undefined;
    const value = this.keep(this.value(own), 'tag');
    return or(
      false,
      ...candidates.map((one) => and(this.pass(raw('eq', outer, one), 'boolean'), eq(value, one))),
    );
  }

  private comparison(expr: Op): Expr {
    const { families } = this;
    const { args, at } = expr;
    const name = expr.op === 'looseEq' ? 'eq' : expr.op;
    const compare = (rewrite: (side: Expr) => Expr): Expr =>
      op(name, args.map(rewrite), 'bool', at);
    if (args.some(isBigint)) return compare((side) => this.bigints.from(side));
    if ((name === 'eq' || name === 'ne') && args.every((arg) => families.isText(arg)))
      return compare((side) => this.text(side));
    if (isAny(expr, 'eq', 'ne')) {
      const equals = this.equalsOuter(args[0], args[1]) ?? this.equalsOuter(args[1], args[0]);
      if (equals) return name === 'eq' ? equals : apply('not', equals);
      const isMixed =
        args.some((arg) => families.mayBeBoolean(arg)) &&
        !args.every((arg) => families.isBoolean(arg));
      if (isMixed)
        throw new Refusal(
          [
            `\`${printExpression(expr)}\` may compare a boolean with a number`,
            'Turn it into a number, as in `x ? 1 : 0`.',
          ],
          this.at,
        );
    }
    return compare((side) => this.number(side));
  }

  condition(expr: Expr): Expr {
    if (expr.kind === 'const') return bool(!!(expr.text ?? expr.value));
    if (isAny(expr, 'truthy')) return this.condition(expr.args[0]);
    if (this.nest.isInvariant(expr)) return this.pass(expr, 'boolean');
    const [a, b] = operands(expr);
    const second = (): Expr => this.condition(b);
    if (isAny(expr, ...COMPARISONS, 'looseEq')) return this.comparison(expr);
    if (isAny(expr, 'not')) return apply('not', this.condition(a));
    if (isAny(expr, 'and')) return this.choose(this.condition(a), second, () => bool(false));
    if (isAny(expr, 'or')) return this.choose(this.condition(a), () => bool(true), second);
    if (isAny(expr, 'select')) return this.chosen(expr, (arm) => this.condition(arm));
    if (isAny(expr, 'isNothing')) {
      // An element that is not there faults.
      this.value(a);
      return bool(false);
    }
    if (isAny(expr, 'isNaN', 'isFinite', 'isInteger')) {
      if (this.families.mayBeBoolean(a))
        throw new Refusal(
          [
            `\`${printExpression(expr)}\` may test a boolean`,
            'Turn it into a number, as in `x ? 1 : 0`.',
          ],
          this.at,
        );
      return apply(expr.op, this.number(a));
    }
    if (isBigint(expr)) return ne(this.bigints.value(expr), this.bigints.from(literal(0)));
    return this.families.isBoolean(expr) ? this.leaf(expr) : apply('truthy', this.number(expr));
  }

  /** Whether it is known to be inside its array, or the host tests its whole range. */
  private isInside(node: Load | Store): boolean {
    const { array, index } = node;
    if (array.source)
      return this.nest.accesses.every((use) => use.node !== node || (use.sure && use.index));
    const position = numberIn(index) ?? -1;
    return Number.isInteger(position) && position >= 0 && position < numberIn(array.length!)!;
  }

  index(expr: Expr, at = this.at): Expr {
    if (!this.families.mayBeBoolean(expr)) return this.number(expr);
    throw new Refusal(
      ['an index may be a boolean', 'Turn it into a number, as in `x ? 1 : 0`.'],
      at,
    );
  }

  /** Gives `use` the kernel's array and index, or faults if that is outside the array. */
  access(node: Load | Store, use: (array: ArrayVariable, index: Expr) => Expr): Expr {
    const array = this.array(node.array);
    const isInside = this.isInside(node);
    const number = this.index(node.index, node.at);
    const given =
      isInside && number.kind === 'const' ? number : asWord(isInside ? 'wrap' : 'toIndex', number);
    const claims = this.claims?.buffers.has(node.array) ? this.claims : undefined;
    if (isInside && !claims) return use(array, given);
    const index = this.keep(given, 'i');
    const used = (): Expr => use(array, index);
    const claimed = claims
      ? (): Expr =>
          this.choose(
            claims.take(node.array, index, node.kind === 'store'),
            this.faultFor('claimed'),
            used,
            'element',
          )
      : used;
    if (isInside) return claimed();
    return this.choose(
      apply('within', index, lengthOf(array)),
      claimed,
      this.faultFor('outside'),
      'element',
    );
  }

  /** Faults if this element of a column stands for a member that its record lacks. */
  present(array: ArrayVariable, element: Expr): Expr {
    if (!isColumn(array)) return element;
    const x = this.keep(element, 'member');
    return this.choose(eq(x, ABSENT), this.faultFor('absent'), () => x, 'member');
  }

  leaf(expr: Expr): Expr {
    if (isDraw(expr)) return { ...expr };
    if (expr.kind === 'call') return this.functions.resultOf(expr, this);
    if (expr.kind === 'load' && this.held.has(expr)) return read(this.held.get(expr)!);
    if (expr.kind === 'load')
      return this.access(expr, (array, index) => this.present(expr.array, load(array, index)));
    return read(this.variable((expr as Read).variable));
  }
}
