// The numbers that are the same for every thread. The host computes them once, in JavaScript, and passes
// each in the form that its uses want. It also tests what the usual version of a kernel assumes of them.
import { bool, constant, convert, isRead, op, read, select, variable } from '../ir/build';
import { hostSource, isForHost } from '../ir/host-source';
import type { Expr, Kernel, Parameter, Type, Variable } from '../ir/nodes';
import {
  assignedIn,
  contains,
  mapOperands,
  operands,
  rewrite,
  visit,
  visitExpressions,
  visitStatements,
} from '../ir/walk';
import { getOrInsert } from '../maps';

export const LEAST_NORMAL = 2 ** -126;
/** Variables are written out, so a chain of them could grow without bound. */
const MAX_NODES = 256;
/** Targets limit the size of a kernel's parameters. Threads compute the rest themselves. */
const MAX_DERIVED = 32;

/** Whether to round a number to an `f32` would change it by more than its last digits. */
export function isSpoilt(value: number): boolean {
  const rounded = Math.fround(value);
  if (Object.is(rounded, value)) return false;
  return Number.isInteger(rounded) || !Number.isFinite(rounded) || Math.abs(value) < LEAST_NORMAL;
}

const double = (value: number): Expr => constant(value, 'f64');
const all = (...tests: Expr[]): Expr => tests.reduce((a, b) => op('and', [a, b]), bool(true));
const any = (...tests: Expr[]): Expr => tests.reduce((a, b) => op('or', [a, b]));

/** The `f32` next to a value, on the side of the sign. */
export function roundedTowards(value: Expr, sign: 1 | -1): Expr {
  const nearest = op('fround', [value]);
  // That is just over half of the last place.
  const nudge = op('mul', [op('abs', [nearest]), double(sign * 1.001 * 2 ** -24)]);
  const isShort = op(sign > 0 ? 'lt' : 'gt', [nearest, value]);
  return select(isShort, op('fround', [op('add', [nearest, nudge])]), nearest);
}

interface Uniform {
  /** In terms of the kernel's own parameters. */
  value: Expr;
  nodes: number;
}

export class LaunchValues {
  private readonly variables = new Map<Variable, Uniform | undefined>();
  private readonly uniforms = new WeakMap<Expr, Uniform | undefined>();
  /** By their type and source. */
  private readonly derived = new Map<string, { param: Variable; value: Expr }>();
  private readonly passed = new WeakSet<Expr>();
  private readonly conditions = new Map<string, Expr>();

  constructor(
    private readonly kernel: Kernel,
    /** Without this, the kernel must be right for any arguments. */
    readonly assumes: boolean,
  ) {
    for (const param of kernel.params) {
      const isNumber = param.kind === 'variable' && param.annotation !== 'text' && !param.isSeed;
      if (isNumber && ['bool', 'i32', 'u32', 'f64'].includes(param.type))
        this.variables.set(param, { value: read(param), nodes: 1 });
    }
    const mutable = assignedIn(kernel.body);
    visitStatements(kernel.body, (stmt) => {
      if (stmt.kind === 'declare' && stmt.value && !mutable.has(stmt.variable))
        this.variables.set(stmt.variable, this.uniform(stmt.value));
    });
  }

  private uniform(expr: Expr): Uniform | undefined {
    if (expr.kind === 'read') return this.variables.get(expr.variable);
    if (!isForHost(expr)) return undefined;
    if (!this.uniforms.has(expr)) {
      const parts = operands(expr).map((operand) => this.uniform(operand));
      const nodes = parts.reduce((sum, part) => sum + (part?.nodes ?? Infinity), 1);
      const value = nodes <= MAX_NODES && mapOperands(expr, (_, i) => parts[i]!.value);
      this.uniforms.set(expr, value ? { value, nodes } : undefined);
    }
    return this.uniforms.get(expr);
  }

  /** Whether the host can compute it. */
  knows(expr: Expr): boolean {
    return this.uniform(expr) !== undefined;
  }

  /** Its value, in terms of the kernel's own parameters. */
  valueOf(expr: Expr): Expr {
    return this.uniform(expr)!.value;
  }

  /** Whether to `pass` it, rather than compute it in each thread. */
  spares(expr: Expr): boolean {
    const value = this.uniform(expr)?.value;
    return (
      !!value && (value.kind === 'read' || this.derived.size < MAX_DERIVED || this.passed.has(expr))
    );
  }

  private keyOf(value: Expr): string {
    return hostSource(value, (param) => `$${this.kernel.params.indexOf(param)}`);
  }

  /** A parameter that has the value of what the host `knows`, rounded to the type. */
  pass(expr: Expr, type: Type): Expr {
    const value = this.valueOf(expr);
    this.passed.add(expr);
    if (value.kind === 'const') return convert(value, type);
    if (value.kind === 'read' && value.type === type) return read(value.variable, expr.at);
    const { param } = getOrInsert(this.derived, `${type} ${this.keyOf(value)}`, () => {
      const named = expr.kind === 'read' ? expr.variable : value.kind === 'read' && value.variable;
      const made = variable(named ? named.name : 'uniform', type);
      if (value.kind === 'read') made.annotation = value.variable.annotation;
      if (type !== 'f32') this.variables.set(made, { value: convert(value, type), nodes: 1 });
      return { param: made, value };
    });
    return read(param, expr.at);
  }

  /** The usual version then runs only where a test of what the host `knows` holds. */
  assume(expr: Expr, test: (value: Expr) => Expr): void {
    const condition = test(this.valueOf(expr));
    if (condition.kind !== 'const' || !condition.value)
      this.conditions.set(this.keyOf(condition), condition);
  }

  assumeWord(expr: Expr): void {
    const isMinusZero = (value: Expr): Expr =>
      op('eq', [op('div', [double(1), value]), double(-Infinity)]);
    this.assume(expr, (value) => all(op('isWord', [value]), op('not', [isMinusZero(value)])));
  }

  assumeSingle(expr: Expr): void {
    this.assume(expr, (value) =>
      any(op('eq', [op('fround', [value]), value]), op('isNaN', [value])),
    );
  }

  /** It assumes the opposite of `isSpoilt`, or with `mayBeWhole` only that the value is in range. */
  assumeUnspoilt(expr: Expr, mayBeWhole = false): void {
    this.assume(expr, (value) => {
      const rounded = op('fround', [value]);
      const keepsFraction = mayBeWhole ? bool(true) : op('not', [op('isInteger', [rounded])]);
      const isNormal = op('ge', [op('abs', [value]), double(LEAST_NORMAL)]);
      const isNear = all(keepsFraction, op('isFinite', [rounded]), isNormal);
      return any(op('eq', [rounded, value]), isNear, op('isNaN', [value]));
    });
  }

  /** Every parameter so far, so that code can be checked before the list is final. */
  get params(): Parameter[] {
    return [...this.kernel.params, ...[...this.derived.values()].map(({ param }) => param)];
  }

  /** The parameters that these forms of the kernel and the launch's tests need, and how the host finds them. */
  finish(forms: Kernel[], tests: Expr[]): Pick<Kernel, 'params' | 'boundary'> {
    const { params: given, boundary } = this.kernel;
    const used = new Set<Parameter>();
    const note = (expr: Expr): unknown => expr.kind === 'read' && used.add(expr.variable);
    for (const { body } of forms) visitExpressions(body, note);
    for (const test of tests) visit(test, note);
    const derived = new Set([...this.derived.values()].filter(({ param }) => used.has(param)));

    // A double that no code reads gives its place to another form of itself.
    const standIn = (param: Parameter): Parameter => {
      if (param.kind === 'array' || param.type !== 'f64' || used.has(param)) return param;
      const isOf = ({ value }: { value: Expr }): boolean =>
        value.kind === 'read' && value.variable === param;
      const twin = [...derived].find(isOf);
      if (twin) derived.delete(twin);
      // One that only bounds integers is never rounded, so the launch has nothing to refuse.
      const isRounded = [...derived].some(
        ({ param: { type }, value }) =>
          type === 'f32' && contains(value, (part) => isRead(part, param)),
      );
      return (
        twin?.param ?? { ...param, type: 'f32', annotation: isRounded ? param.annotation : 'f32' }
      );
    };
    const own = given.filter((param) => boundary.inputs.has(param));
    const inputs = new Map(own.map((param) => [standIn(param), boundary.inputs.get(param)!]));
    for (const { param, value } of derived)
      inputs.set(param, { access: hostSource(value, (one) => boundary.inputs.get(one)!.access) });
    const params = [...inputs.keys(), ...given.slice(own.length)];
    const renamed = (expr: Expr): Expr =>
      expr.kind === 'read'
        ? { ...expr, variable: params[given.indexOf(expr.variable)] as Variable }
        : expr;
    const races = boundary.races?.map((race) => ({
      ...race,
      tests: race.tests.map((test) => rewrite(test, renamed)),
    }));
    const suits = this.conditions.size > 0 ? all(...this.conditions.values()) : undefined;
    return {
      params,
      boundary: {
        ...boundary,
        inputs,
        races,
        suits: suits && hostSource(suits, (one) => `ss_inputs[${given.indexOf(one)}]`),
      },
    };
  }
}
