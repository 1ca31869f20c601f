// Finds how values differ between the consecutive threads that run together as the lanes of a vector.
//
// The question is narrower than uniformity's. A value need only agree among the lanes that can still use it,
// so the counter of a loop stays scalar inside a branch that few lanes take.
import type { ArrayVariable, Expr, Label, Loop, Op, Routine, Stmt, Variable } from '../ir/nodes';
import { bodiesOf, expressionsOf, operands, resultsOf, visit } from '../ir/walk';

/** How much greater an integer is in each next lane. It is 0 for one value in all, and NaN for any others. */
export type Stride = number;

export function strideOfOp({ op, args, type }: Op, strides: Stride[]): Stride {
  if (op === 'any' || strides.every((stride) => stride === 0)) return 0;
  const isWord = (one: string): boolean => one === 'i32' || one === 'u32';
  if (!isWord(type) || !isWord(args[0].type)) return NaN;
  const [a, b] = strides;
  const [first, second] = args.map((arg) => (arg.kind === 'const' ? arg.value : NaN));
  const rules: Partial<Record<Op['op'], Stride>> = {
    add: a + b,
    sub: a - b,
    neg: -a,
    mul: b === 0 ? a * second : b * first,
    shl: a * 2 ** (second & 31) + 0 * second,
    convert: a,
    check: a,
  };
  const stride = rules[op] ?? NaN;
  return Math.abs(stride) < 2 ** 24 ? stride + 0 : NaN;
}

export const isOverLanes = (stmt: Stmt): stmt is Loop & { counted: object } =>
  stmt.kind === 'loop' && stmt.counted?.schedule === 'lane';

interface Scope {
  stmt: Stmt;
  /** Whether some lanes may be waiting at its end while others are inside. */
  parts: boolean;
}

export class Lanes {
  /** The labels that lanes may jump to one by one. */
  readonly masked = new Set<Label>();
  /** The assignments that must leave the waiting lanes' values alone. */
  readonly blended = new Set<Stmt>();
  /** The arrays of which each lane has its own. */
  readonly ownArrays = new Set<ArrayVariable>();
  private readonly strides = new Map<Variable, Stride>();
  /** For each variable of the lanes, how many scopes are around its declaration. */
  private readonly depths = new Map<Variable, number>();
  private readonly lastUses = new Map<Variable, number>();
  private readonly ends = new Map<Stmt, number>();
  private readonly path: Scope[] = [];
  private position = 0;
  private changed = true;

  /** With `varying`, all of the routine runs in lanes, on values of their own. Otherwise its marked loops do. */
  constructor({ params, results, exit, body }: Routine, varying: boolean) {
    const whole: Stmt[] = [{ kind: 'block', label: exit, body }];
    this.number(whole);
    for (const given of varying ? [...(params as Variable[]), ...results] : []) {
      this.strides.set(given, NaN);
      this.depths.set(given, 0);
      this.lastUses.set(given, Infinity);
    }
    while (this.changed) {
      this.changed = false;
      this.run(whole, varying);
    }
  }

  ofVariable(variable: Variable): Stride {
    return this.strides.get(variable) ?? 0;
  }

  of(expr: Expr): Stride {
    if (expr.kind === 'read') return this.ofVariable(expr.variable);
    const strides = operands(expr).map((operand) => this.of(operand));
    if (expr.kind === 'op') return strideOfOp(expr, strides);
    const isOwn = expr.kind === 'load' && this.ownArrays.has(expr.array);
    return isOwn || strides.some((stride) => stride !== 0) ? NaN : 0;
  }

  private number(body: Stmt[]): void {
    for (const stmt of body) {
      const position = this.position++;
      for (const root of expressionsOf(stmt))
        visit(root, (expr) => expr.kind === 'read' && this.lastUses.set(expr.variable, position));
      for (const inner of bodiesOf(stmt)) this.number(inner);
      // One statement may stand in several places.
      if (!this.ends.has(stmt)) this.ends.set(stmt, this.position);
    }
  }

  private note<Item>(found: Set<Item>, item: Item): void {
    if (!found.has(item)) this.changed = !!found.add(item);
  }

  private join(variable: Variable, stride: Stride): void {
    const known = this.strides.get(variable);
    if (Number.isNaN(known) || known === stride) return;
    this.strides.set(variable, known === undefined ? stride : NaN);
    this.changed = true;
  }

  /** A variable from outside the lanes stays scalar, and takes the value of any. */
  private assign(stmt: Stmt, variable: Variable, stride: Stride): void {
    let repeats = false;
    const depth = this.depths.get(variable);
    if (depth === undefined) return;
    for (const { stmt: around, parts } of this.path.slice(depth)) {
      const isUsedAfter = repeats || this.lastUses.get(variable)! >= this.ends.get(around)!;
      if (parts && (around.kind === 'if' || isUsedAfter)) this.note(this.blended, stmt);
      repeats ||= around.kind === 'loop';
    }
    this.join(variable, this.blended.has(stmt) ? NaN : stride);
  }

  private run(body: Stmt[], inLanes: boolean): void {
    for (const stmt of body) {
      if (stmt.kind === 'function') continue;
      if (isOverLanes(stmt)) this.join(stmt.counter!, 1);
      if (inLanes) this.step(stmt);
      const parts =
        stmt.kind === 'if'
          ? this.of(stmt.test) !== 0
          : 'label' in stmt && this.masked.has(stmt.label);
      this.path.push({ stmt, parts });
      for (const inner of bodiesOf(stmt)) this.run(inner, inLanes || isOverLanes(stmt));
      this.path.pop();
    }
  }

  private step(stmt: Stmt): void {
    const { path } = this;
    if (stmt.kind === 'declare') this.depths.set(stmt.variable, path.length);
    if ((stmt.kind === 'declare' || stmt.kind === 'assign') && stmt.value)
      this.assign(stmt, stmt.variable, this.of(stmt.value));
    for (const result of resultsOf(stmt)) this.assign(stmt, result, NaN);
    if (stmt.kind === 'allocate') this.note(this.ownArrays, stmt.array);
    if (stmt.kind !== 'jump') return;
    const target = path.findIndex(
      (scope) => 'label' in scope.stmt && scope.stmt.label === stmt.label,
    );
    const around = path[target].stmt;
    // The test that ends the loop over the lanes is that loop's own.
    if (isOverLanes(around)) return;
    if (path.slice(target + 1).some(({ parts }) => parts)) this.note(this.masked, stmt.label);
  }
}
