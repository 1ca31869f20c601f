// Prints a loop's expressions in the kernel language, so that each has JavaScript's value.
import type { ElementType } from '@superstep/runtime';
import type { Poly } from '../../analysis/ranges/polynomial';
import type { Span } from '../../ir/nodes';
import { javaScriptOf } from '../../output/values';
import type { Nest } from '../analyse/nest';
import {
  BIT_OPS,
  COMPARISONS,
  isOp,
  literal,
  numberIn,
  op,
  Refusal,
  ROUNDINGS,
  type Expr,
  type Load,
  type Store,
} from '../tree';
import { keyOf, operandsOf } from '../walk';
import { Integers, MOST_INT } from './integers';
import { print, type LocalNames } from './javascript';

export type ScalarKind = 'whole' | 'float' | 'boolean';

/** What all versions of a kernel ask of the host. */
export class Signature {
  readonly scalars = new Map<string, { name: string; kind: ScalarKind; value: Expr }>();
  /** By key. `sized` tells a bound on a magnitude from other tests. */
  readonly tests = new Map<string, { test: Expr; sized: boolean }>();

  constructor(readonly names: LocalNames) {}

  pass(value: Expr, kind: ScalarKind): string {
    const key = `${kind} ${keyOf(value)}`;
    const name = this.names.of(key, value.kind === 'op' ? kind : print(value));
    this.scalars.set(key, { name, kind, value });
    return name;
  }

  require(test: Expr, sized = false): void {
    this.tests.set(keyOf(test), { test, sized });
  }
}

export interface Precision {
  float: 'f32' | 'f64';
  /** Only what JavaScript does in integers needs doubles. */
  lenient: boolean;
}

const MOST_EXACT = 2 ** 52;

export class Values {
  readonly integers: Integers;
  usesFloats = false;
  /** A value that no Float32Array gave has been computed as an `f32`, where its last digits matter. */
  lostDigits = false;
  /** The support functions that the kernel needs, by name. */
  readonly helpers = new Map<string, string>();
  at: Span;

  constructor(
    private readonly nest: Nest,
    readonly signature: Signature,
    readonly typeOf: (array: Expr) => ElementType,
    readonly precision: Precision,
  ) {
    this.integers = new Integers(nest, typeOf);
    this.at = nest.root.source.node.loc!;
  }

  arrayName(array: Expr): string {
    return this.signature.names.of(`array ${keyOf(array)}`, print(array));
  }

  helper(name: string, parameters: string, body: string): string {
    this.helpers.set(name, `function ${name}(${parameters}) { ${body} }`);
    return name;
  }

  limit(size: Poly, most: number): void {
    const { symbols } = this.integers;
    if (size.constant === undefined)
      this.signature.require(
        op(
          '<=',
          symbols.exprOf(size.minus(size.offset)),
          literal(most - 2 ** Math.ceil(Math.log2(size.offset + 4096))),
        ),
        true,
      );
  }

  /** For a value that is small. */
  int(expr: Expr): string {
    this.limit(this.integers.sizeOf(expr)!, MOST_INT);
    return this.lowBits(expr);
  }

  /** JavaScript's conversion to 32 bits. */
  bits(expr: Expr): string {
    const { integers } = this;
    if (expr.kind === 'literal' && numberIn(expr) !== undefined) return `(${numberIn(expr)! | 0})`;
    const size = integers.sizeOf(expr);
    if (integers.fits(size, MOST_EXACT)) {
      this.limit(size, MOST_EXACT);
      return this.lowBits(expr);
    }
    if (this.nest.isInvariant(expr))
      return this.signature.pass(op('|', op('number', expr), literal(0)), 'whole');
    return integers.quotientIn(expr)
      ? `(${this.division(expr)} | 0)`
      : `(${this.exactly(expr)} | 0)`;
  }

  /** The same, for a value that must be a whole number which a double holds exactly in a sum. */
  wholeBits(expr: Expr): string {
    if (this.integers.fits(this.integers.sizeOf(expr), MOST_EXACT)) return this.bits(expr);
    const name = this.helper(
      'wholeBits',
      'x',
      `if (x !== Math.trunc(x) || Math.abs(x) > ${MOST_EXACT}) throw 0; return x | 0;`,
    );
    return `${name}(${this.exactly(expr)})`;
  }

  private division({ op: name, args: [dividend, divisor] }: Expr & { kind: 'op' }): string {
    if (divisor.kind !== 'literal') this.signature.require(op('>', divisor, literal(0)));
    return `(${this.int(dividend)} ${name} ${this.int(divisor)})`;
  }

  private whole(expr: Expr): string {
    if (this.integers.isSmall(expr)) return this.int(expr);
    const name = this.helper(
      'whole',
      'x',
      `const i = x | 0; if (${this.precision.float}(i) !== x) throw 0; return i;`,
    );
    return `${name}(${this.exactly(expr)})`;
  }

  private lowBits(expr: Expr): string {
    const { integers, signature } = this;
    if (integers.isBoolean(expr)) return `(${this.condition(expr)} ? 1 : 0)`;
    if (expr.kind === 'literal') return `(${numberIn(expr)! | 0})`;
    if (this.nest.wholes.has(keyOf(expr))) return signature.pass(expr, 'whole');
    if (expr.kind === 'load')
      return this.typeOf(expr.array) === 'u32' ? `(${this.load(expr)} | 0)` : this.load(expr);
    if (expr.kind !== 'op')
      return signature.names.of((expr as Expr & { kind: 'variable' }).variable);
    const { op: name, args } = expr;
    const [a, b, c] = args;
    if (BIT_OPS.includes(name)) {
      const operands = args.map((arg) =>
        name === '>>' && arg === a && integers.isSmall(a) ? this.int(a) : this.bits(arg),
      );
      if (name === '<<' && integers.inIndex) this.limit(integers.sizeOf(expr)!, MOST_INT);
      if (name.startsWith('Math')) return `(${name}(${operands.join(', ')}) | 0)`;
      return name === '~' ? `(~${operands[0]})` : `((${operands.join(` ${name} `)}) | 0)`;
    }
    if (name === 'whole') return this.whole(a);
    if (name === '%') return this.division(expr);
    if (ROUNDINGS.includes(name))
      return integers.quotientIn(a) ? `(${name}${this.division(a)} | 0)` : this.lowBits(a);
    if (name === '?:') return `(${this.condition(a)} ? ${this.lowBits(b)} : ${this.lowBits(c)})`;
    if (name.startsWith('Math')) return `${name}(${args.map((arg) => this.int(arg)).join(', ')})`;
    if (name === '*') return `Math.imul(${this.lowBits(a)}, ${this.lowBits(b)})`;
    return b
      ? `(${this.lowBits(a)} ${name} ${this.lowBits(b)})`
      : `(${name === 'neg' ? '0 - ' : ''}${this.lowBits(a)})`;
  }

  /** A float of which more than the size matters. */
  exactly(expr: Expr): string {
    this.lostDigits ||= !this.integers.isSingle(expr);
    return this.float(expr);
  }

  float(expr: Expr): string {
    const { integers, signature, precision } = this;
    const cast = (text: string): string => `${precision.float}(${text})`;
    this.usesFloats = true;
    if (integers.isBoolean(expr)) return cast(this.lowBits(expr));
    if (expr.kind === 'literal') {
      if (typeof expr.value === 'number') return cast(javaScriptOf(expr.value));
      throw new Refusal(
        `a value in it may be ${javaScriptOf(expr.value)}, where a number is needed`,
        this.at,
      );
    }
    if (this.nest.isInvariant(expr)) return signature.pass(expr, 'float');
    if (expr.kind === 'load') return cast(this.load(expr));
    if (expr.kind === 'variable') return cast(signature.names.of(expr.variable));
    if (expr.kind === 'member' || expr.op === '??')
      throw new Refusal(`\`${print(expr)}\` changes in the loop, and is not a number`, this.at);

    const { op: name, args } = expr;
    const [a, b, c] = args;
    const size = integers.sizeOf(expr);
    // A sum of counters is as exact in floats, and needs no guard there.
    const gains = size?.constant !== undefined || !isOp(expr, '+', '-', '*', '?:');
    if (integers.fits(size) && ((gains && !integers.mayBeMinusZero(expr)) || name === 'whole'))
      return cast(this.int(expr));
    if (name === '>>>') return cast(`${this.bits(a)} >>> ${this.bits(b)}`);
    if (BIT_OPS.includes(name) || name === 'whole') return cast(this.lowBits(expr));
    if (name === '?:') return `(${this.condition(a)} ? ${this.float(b)} : ${this.float(c)})`;
    if (name === '&&')
      return `(${this.condition(a)} ? ${this.float(b)} : ${this.float(op('number', a))})`;
    if (name === '||') return `(${this.condition(a)} ? ${this.float(a)} : ${this.float(b)})`;
    const isDelicate =
      name === '%' || ROUNDINGS.includes(name) || (/sin|cos|tan/.test(name) && !precision.lenient);
    const operands = args.map((arg) =>
      isDelicate && arg === a ? this.exactly(arg) : this.float(arg),
    );
    if (name.startsWith('Math')) return cast(`${name}(${operands.join(', ')})`);
    return b ? `(${operands.join(` ${name} `)})` : `(${name === 'neg' ? '-' : ''}${operands[0]})`;
  }

  private comparison({ op: name, args }: Expr & { kind: 'op' }): string {
    const { integers } = this;
    const operator = name.replace(/^(.)=$/, (all, first) =>
      /[=!]/.test(first) ? `${first}==` : all,
    );
    const isEquality = operator.length === 3;
    const other = args.findIndex(
      (arg) => arg.kind === 'literal' && (arg.value ?? undefined) === undefined,
    );
    // It is a number, but an element must still be read, in case it is not there.
    if (isEquality && other >= 0)
      return `${operator[0] === '!' ? '!' : ''}(${this.float(args[1 - other])} < -Infinity)`;
    if (
      name.length === 3 &&
      args.some((arg) => integers.isBoolean(arg, false)) &&
      !args.every((arg) => integers.isBoolean(arg))
    )
      throw new Refusal(
        `\`${print(op(name, ...args))}\` may compare a boolean with a number`,
        this.at,
      );
    const texts = integers.within(false, () => {
      if (args.every((arg) => integers.isSmall(arg)))
        return args.map((arg) => `(${this.int(arg)} | 0)`);
      this.lostDigits ||= !this.precision.lenient && !args.some((arg) => integers.isSingle(arg));
      return args.map((arg) => this.float(arg));
    });
    return `(${texts.join(` ${operator} `)})`;
  }

  condition(expr: Expr): string {
    const { integers } = this;
    if (expr.kind === 'literal') return String(!!expr.value);
    if (this.nest.isInvariant(expr)) return this.signature.pass(expr, 'boolean');
    const [a, b, c] = operandsOf(expr);
    if (isOp(expr, ...COMPARISONS)) return this.comparison(expr);
    if (isOp(expr, '!')) return `(!${this.condition(a)})`;
    if (isOp(expr, '&&', '||')) return `(${this.condition(a)} ${expr.op} ${this.condition(b)})`;
    if (isOp(expr, '?:'))
      return `(${this.condition(a)} ? ${this.condition(b)} : ${this.condition(c)})`;
    if (expr.kind === 'op' && expr.op.startsWith('Number')) {
      if (integers.isBoolean(a, false))
        throw new Refusal(`\`${print(expr)}\` may test a boolean`, this.at);
      return expr.op === 'Number.isInteger' && integers.isSmall(a)
        ? `((${this.int(a)} | 0) >= -2147483648)`
        : `${expr.op}(${this.exactly(a)})`;
    }
    if (expr.kind === 'variable' && integers.isBoolean(expr))
      return this.signature.names.of(expr.variable);
    return integers.isSmall(expr) ? `((${this.int(expr)} | 0) !== 0)` : `(!!${this.exactly(expr)})`;
  }

  /** Whether the host tests its whole range. */
  isTested(node: Load | Store): boolean {
    const uses = this.nest.accesses.filter((access) => access.node === node);
    return uses.every(({ sure, index }) => sure && index);
  }

  index(node: Load | Store): string {
    const { integers } = this;
    if (integers.isBoolean(node.index, false))
      throw new Refusal('an index may be a boolean', node.at);
    return integers.within(true, () => this.whole(node.index));
  }

  /** Does something at an index, or faults if that is outside the array. */
  guarded(name: string, action: string): string {
    return this.helper(
      name,
      /\bx\b/.test(action) ? 'array, i, x' : 'array, i',
      `if (i < 0 || i >= array.length) throw 0; ${action};`,
    );
  }

  private load(node: Load): string {
    const [array, index] = [this.arrayName(node.array), this.index(node)];
    return this.isTested(node)
      ? `${array}[${index}]`
      : `${this.guarded('load', 'return array[i]')}(${array}, ${index})`;
  }
}
