// Builds a kernel as untyped IR, which means what the same operations mean in JavaScript.
//
//   const k = new KernelBuilder();
//   const [m, sums] = [k.buffer('m', 'f32').reshape([rows, 64]), k.buffer('sums', 'f32')];
//   const total = k.reduce('sum', { name: 'j', to: 64 }, (j, take) => take(m.load(globalIdx.x, j)));
//   sums.store([globalIdx.x], total);
//   const kernel = k.finish('rowSums');
//
// Functions make expressions, and the builder's methods add statements. An expression is evaluated
// wherever it is used: `value` evaluates one once.
import type { ElementType } from '@superstep/runtime';
import { plainBoundary } from './boundary';
import {
  elementsOf,
  type ArrayVariable,
  type BuiltinName,
  type Expr,
  type Kernel,
  type KernelOptions,
  type Label,
  type Parameter,
  type Stmt,
  type Variable,
} from './nodes';
import { OPS, type OpInfo, type OpName } from './ops';
import { someExpression, someStatement } from './walk';
import * as build from './build';

export type { Expr, Kernel };
export type Operand = Expr | number | boolean;
export type ValueType = 'bool' | 'i32' | 'f32';

export function expr(operand: Operand): Expr {
  if (typeof operand === 'object') return operand;
  return typeof operand === 'boolean' ? build.bool(operand) : build.constant(operand, 'any');
}

function condition(operand: Operand): Expr {
  const test = expr(operand);
  return test.type === 'bool' ? test : build.op('truthy', [test]);
}

/** Any operation of `ops.ts` that JavaScript has. */
export function apply(name: OpName, ...operands: Operand[]): Expr {
  const { domain, result }: OpInfo = OPS[name];
  if (domain === 'bool') return build.op(name, operands.map(condition), 'bool');
  return build.op(name, operands.map(expr), result ?? 'any');
}

const unary = (name: OpName) => (a: Operand) => apply(name, a);
const binary = (name: OpName) => (a: Operand, b: Operand) => apply(name, a, b);
const chained =
  (name: OpName) =>
  (first: Operand, ...rest: Operand[]): Expr =>
    rest.reduce<Expr>((left, right) => apply(name, left, right), expr(first));

export const add = chained('add');
export const mul = chained('mul');
export const and = chained('and');
export const or = chained('or');
export const sub = binary('sub');
export const div = binary('div');
export const rem = binary('rem');
export const min = binary('min');
export const max = binary('max');
export const lt = binary('lt');
export const gt = binary('gt');
export const ge = binary('ge');
export const eq = binary('eq');
export const ne = binary('ne');
export const neg = unary('neg');
export const abs = unary('abs');
export const exp = unary('exp');
export const floorDiv = (a: Operand, b: Operand): Expr => apply('floor', div(a, b));

/** `test ? yes : no`. */
export function select(test: Operand, yes: Operand, no: Operand): Expr {
  const arms = [yes, no].map(expr);
  const type = arms.every((arm) => arm.type === 'bool') ? 'bool' : 'any';
  return build.op('select', [condition(test), ...arms], type);
}

/** `i32(x)` and `f32(x)`. */
export function cast(operand: Operand, type: 'i32' | 'f32'): Expr {
  const value = expr(operand);
  if (value.kind !== 'const') return { kind: 'op', op: 'convert', type, args: [value] };
  return type === 'i32' ? expr(value.value | 0) : build.constant(Math.fround(value.value), type);
}

function axesOf(name: BuiltinName): Record<'x' | 'y' | 'z', Expr> {
  return { x: build.builtin(name, 0), y: build.builtin(name, 1), z: build.builtin(name, 2) };
}

export const globalIdx = axesOf('globalIdx');
export const blockIdx = axesOf('blockIdx');
export const threadIdx = axesOf('threadIdx');

const countOf = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);
const scaled = (index: Expr, by: number): Expr => (by === 1 ? index : mul(index, by));

/** What a view reads and writes, by flat index. */
export interface Elements {
  load(index: Expr): Expr;
  store?(index: Expr, value: Expr): void;
}

/** An array with axes. Without strides, it is dense, and its last axis is contiguous. */
export class View {
  constructor(
    private readonly elements: Elements,
    readonly shape: readonly number[] = [Infinity],
    readonly strides: readonly number[] = shape.map((_, axis) => countOf(shape.slice(axis + 1))),
  ) {}

  /** The same elements, from the same start. */
  reshape(shape: readonly number[], strides?: readonly number[]): View {
    return new View(this.elements, shape, strides);
  }

  load(...indexes: Operand[]): Expr {
    return this.elements.load(this.flatten(indexes));
  }

  store(indexes: Operand[], value: Operand): void {
    if (!this.elements.store) throw new Error('This view is read-only.');
    this.elements.store(this.flatten(indexes), expr(value));
  }

  /** By Horner's rule, where one stride divides the last: `(i * 4 + j) * 8 + k`. */
  private flatten(indexes: Operand[]): Expr {
    const { strides } = this;
    if (indexes.length !== strides.length)
      throw new Error(`A view of ${strides.length} axes got ${indexes.length} indexes.`);
    let flat: Expr | undefined;
    let unit = 0;
    for (const [axis, stride] of strides.entries()) {
      if (stride === 0) continue;
      const common = unit % stride === 0 ? stride : 1;
      const term = scaled(expr(indexes[axis]), stride / common);
      flat = flat ? add(scaled(flat, unit / common), term) : term;
      unit = common;
    }
    return flat ? scaled(flat, unit) : expr(0);
  }
}

/** A variable that can be assigned. */
export interface Mutable {
  /** Reads the variable where the expression is used. */
  value: Expr;
  set(value: Operand): void;
}

/** `for (let name = from; name < to; name += step)`. */
export interface Range {
  name: string;
  from?: Operand;
  to: Operand;
  step?: number;
  unroll?: boolean;
}

export const REDUCTIONS = {
  sum: { identity: 0, combine: add },
  max: { identity: -Infinity, combine: max },
};

/** A longer sum is added up in runs of this many terms, since a large total would round them away. */
const LONGEST_RUN = 4096;

const START = { line: 1, column: 0, index: 0 };
/** Built code has no source for an error to point at. */
const NOWHERE = { start: START, end: START };

export class KernelBuilder {
  private readonly params: Parameter[] = [];
  private body: Stmt[] = [];

  /** The next parameter, as a number or a boolean. */
  scalar(name: string, type: ValueType): Expr {
    const annotation = type === 'bool' ? 'boolean' : type;
    const param: Variable = { ...build.variable(name, 'any'), annotation };
    this.params.push(param);
    return build.read(param);
  }

  /** The next parameter, as a typed array. */
  buffer(name: string, type: ElementType): View {
    const array: ArrayVariable = { kind: 'array', name, space: 'buffer', ...elementsOf(type) };
    this.params.push(array);
    return this.viewOf(array);
  }

  /** `shared(Float32Array, length)`. It starts as zeros. */
  sharedArray(name: string, type: ElementType, shape: readonly number[]): View {
    return this.allocate({ name, space: 'shared', ...elementsOf(type) }, shape);
  }

  /** `new Array(length).fill(fill)`. */
  privateArray(name: string, shape: readonly number[], fill: number): View {
    const count = countOf(shape);
    const flat = this.allocate({ name, space: 'private', element: 'any', literal: true }, [count]);
    this.for({ name: 'index', to: count, unroll: true }, (i) => flat.store([i], fill));
    return flat.reshape(shape);
  }

  private allocate(parts: Omit<ArrayVariable, 'kind'>, shape: readonly number[]): View {
    const array: ArrayVariable = { kind: 'array', ...parts, length: expr(countOf(shape)) };
    this.body.push({ kind: 'allocate', array, zeroed: !array.literal });
    return this.viewOf(array).reshape(shape);
  }

  private viewOf(array: ArrayVariable): View {
    return new View({
      load: (index) => build.load(array, index, true),
      store: (index, value) =>
        this.body.push({ kind: 'store', array, index, value, guarded: true }),
    });
  }

  /** `const name: type = operand`. */
  value(name: string, operand: Operand, type?: ValueType): Expr {
    const value = expr(operand);
    if (value.kind !== 'const') return this.variable(name, value, type).value;
    return type === 'f32' ? build.constant(value.value, type) : value;
  }

  /** `let name: type = first`. */
  variable(name: string, first: Operand, type?: ValueType): Mutable {
    const annotation = type === 'bool' ? undefined : type;
    const variable: Variable = { ...build.variable(name, 'any'), annotation };
    this.body.push(build.declare(variable, expr(first)));
    return {
      value: build.read(variable),
      set: (value) => void this.body.push(build.assign(variable, expr(value))),
    };
  }

  private nested(add: () => void): Stmt[] {
    const outer = this.body;
    const inner = (this.body = []);
    add();
    this.body = outer;
    return inner;
  }

  if(test: Operand, then: () => void, otherwise = (): void => {}): void {
    this.body.push(build.when(condition(test), this.nested(then), this.nested(otherwise)));
  }

  /** The counter must fit an `i32`, also after its last step. `to` may read no memory, and nothing that the body changes. */
  for({ name, from = 0, to, step = 1, unroll }: Range, body: (counter: Expr) => void): void {
    const counter = build.variable(name, 'any');
    const [loop] = build.countedLoop(
      counter,
      [expr(from), expr(to), expr(step)],
      this.nested(() => body(build.read(counter))),
    );
    this.body.push({ ...loop, unroll: unroll ? 'all' : undefined });
  }

  /** Repeats the body until it calls `leave`. */
  loop(body: (leave: () => void) => void): void {
    this.labelled('loop', body);
  }

  /** Runs the body once. `leave` skips the rest of it. */
  block(body: (leave: () => void) => void): void {
    this.labelled('block', body);
  }

  private labelled(kind: 'loop' | 'block', body: (leave: () => void) => void): void {
    const label: Label = { name: kind };
    const leave = (): void => void this.body.push(build.jump(label));
    this.body.push({ kind, label, body: this.nested(() => body(leave)) });
  }

  /** Combines the terms that the body passes to `take`, in `f32`. */
  reduce(
    reduction: keyof typeof REDUCTIONS,
    range: Range & { from?: 0; to: number },
    body: (counter: Expr, take: (term: Operand) => void) => void,
  ): Expr {
    const { identity, combine } = REDUCTIONS[reduction];
    const run = LONGEST_RUN * (range.step ?? 1);
    const total = this.variable('total', identity, 'f32');
    const carried = reduction === 'sum' && range.to > run && this.variable('carried', 0, 'f32');
    this.for(range, (counter) => {
      if (carried) {
        const offset = run & (run - 1) ? rem(counter, run) : apply('bitAnd', counter, run - 1);
        this.if(eq(offset, 0), () => {
          carried.set(add(carried.value, total.value));
          total.set(0);
        });
      }
      body(counter, (term) => total.set(combine(total.value, term)));
    });
    if (carried) total.set(add(total.value, carried.value));
    return total.value;
  }

  barrier(): void {
    this.body.push({ kind: 'barrier', at: NOWHERE });
  }

  finish(name: string, options: Partial<KernelOptions> = {}): Kernel {
    const { params, body } = this;
    const wholeBlocks =
      someExpression(body, (one) => one.kind === 'builtin' && one.name !== 'globalIdx') ||
      someStatement(
        body,
        (one) =>
          one.kind === 'barrier' || (one.kind === 'allocate' && one.array.space === 'shared'),
      );
    return {
      name,
      params,
      results: [],
      body,
      exit: { name: 'kernel' },
      boundary: plainBoundary(params),
      options: {
        f64: false,
        unchecked: false,
        fastmath: false,
        strict: false,
        wraps: true,
        ...options,
      },
      wholeBlocks,
      at: NOWHERE,
    };
  }
}
