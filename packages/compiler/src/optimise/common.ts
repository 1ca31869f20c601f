// Common subexpressions, by value numbering: a costly operation that has been done on the way here is not done again.
//
//   let a = sqrt(x[i])             let a = sqrt(x[i])
//   if c {                   =>    if c { y[i] = a }
//     y[i] = sqrt(x[i])
//   }
//
// Any write to memory counts as changing every element, since two buffers may be one. Cheap operations
// are left as they are: see analysis/cost.ts.
import { isAlwaysEvaluated, isCostly } from '../analysis/cost';
import { declare, isOp, read, variable } from '../ir/build';
import type { Expr, Routine, Stmt, Variable } from '../ir/nodes';
import {
  assignedIn,
  isCollective,
  isLoop,
  mapBodies,
  mapExpressions,
  mapOperands,
  operands,
  rewrite,
  rewriteExpressions,
  rewriteStatements,
  someStatement,
  visitExpressions,
} from '../ir/walk';
import { getOrInsert } from '../maps';

const touchesMemory = (stmt: Stmt): boolean =>
  'array' in stmt || stmt.kind === 'invoke' || isCollective(stmt);

class Numbering {
  /** What each new variable holds, and how often it is read. */
  readonly held = new Map<Variable, { value: Expr; number: number; uses: number }>();
  private readonly numbers = new Map<unknown, number>();
  private readonly current = new Map<Variable, number>();
  private readonly ofExpression = new Map<Expr, number>();
  /** The values that are in scope, by their numbers. */
  private available = new Map<number, Variable>();
  private memory = 0;
  private count = 0;

  constructor(private readonly isWorth: (expr: Expr) => boolean) {}

  private numberFor(key: unknown): number {
    return getOrInsert(this.numbers, key, () => this.count++);
  }

  private number(expr: Expr): number {
    if (expr.kind === 'read')
      return this.current.get(expr.variable) ?? this.numberFor(expr.variable);
    // An intrinsic may read a clock.
    if (expr.kind === 'call' || isOp(expr, 'faulted')) return this.count++;
    const inputs = operands(expr)
      .map((operand) => this.ofExpression.get(operand))
      .join();
    if (expr.kind === 'op')
      return this.numberFor(`${expr.op} ${expr.type} ${!!expr.plain} ${expr.natural} ${inputs}`);
    if (expr.kind === 'const')
      return this.numberFor(`${expr.type} ${expr.big ?? expr.value} ${Object.is(expr.value, -0)}`);
    if (expr.kind === 'builtin') return this.numberFor(expr.name + expr.axis);
    const array = this.numberFor(expr.array);
    return this.numberFor(
      expr.kind === 'length' ? `length ${array}` : `load ${array} ${this.memory} ${inputs}`,
    );
  }

  private numberAll(expr: Expr): number {
    for (const operand of operands(expr)) this.numberAll(operand);
    return this.ofExpression.set(expr, this.number(expr)).get(expr)!;
  }

  /** `out` takes new variables. It is absent where the expression may be skipped. */
  private share(expr: Expr, out?: Stmt[], name = 'shared'): Expr {
    const number = this.ofExpression.get(expr)!;
    const known = this.available.get(number);
    if (known) {
      this.held.get(known)!.uses++;
      return read(known, expr.at);
    }
    const value = mapOperands(expr, (operand, i) =>
      this.share(operand, isAlwaysEvaluated(expr, i) ? out : undefined),
    );
    if (!out || !this.isWorth(value)) return value;
    const holder = variable(name, expr.type);
    out.push(declare(holder, value, expr.at));
    this.held.set(holder, { value, number, uses: 1 });
    this.available.set(number, holder);
    return read(holder, expr.at);
  }

  private forget(stmt: Stmt): void {
    for (const changed of assignedIn([stmt])) this.current.set(changed, this.count++);
    if (someStatement([stmt], touchesMemory)) this.memory++;
  }

  body(body: Stmt[]): Stmt[] {
    const out: Stmt[] = [];

    for (const given of body) {
      let last = 0;
      const stmt = mapExpressions(given, (expr) => {
        last = this.numberAll(expr);
        return this.share(expr, out, given.kind === 'declare' ? given.variable.name : undefined);
      });
      if (stmt.kind === 'declare' || stmt.kind === 'assign') {
        this.current.set(stmt.variable, stmt.value ? last : this.count++);
        out.push(stmt);
      } else {
        if (isLoop(stmt)) this.forget(stmt);
        out.push(mapBodies(stmt, (inner) => this.arm(inner, stmt.kind === 'function')));
        this.forget(stmt);
      }
    }
    for (const stmt of out)
      if (stmt.kind === 'declare')
        this.available.delete(this.held.get(stmt.variable)?.number ?? -1);
    return out;
  }

  /** The next arm must not see what this one assigns, and a function sees nothing from outside. */
  private arm(body: Stmt[], isolated: boolean): Stmt[] {
    const { available } = this;
    const before = [...assignedIn(body)].map((one) => [one, this.number(read(one))] as const);
    if (isolated) this.available = new Map();
    const shared = this.body(body);
    if (isolated) this.available = available;
    for (const [one, number] of before) this.current.set(one, number);
    return shared;
  }
}

export function shareSubexpressions<Shared extends Routine>(
  routine: Shared,
  isWorth: (expr: Expr) => boolean = isCostly,
): Shared {
  let costly = 0;
  visitExpressions(routine.body, (expr) => (costly += Number(isWorth(expr))));
  if (costly < 2) return routine;
  const numbering = new Numbering(isWorth);
  const body = numbering.body(routine.body);
  const { held } = numbering;
  if (![...held.values()].some(({ uses }) => uses > 1)) return routine;

  // What is used once goes back to its place.
  const isSingle = (holder: Variable): boolean => held.get(holder)?.uses === 1;
  const putBack = (expr: Expr): Expr =>
    expr.kind === 'read' && isSingle(expr.variable)
      ? rewrite(held.get(expr.variable)!.value, putBack)
      : expr;
  const kept = rewriteStatements(body, (stmt) =>
    stmt.kind === 'declare' && isSingle(stmt.variable) ? [] : stmt,
  );
  return { ...routine, body: rewriteExpressions(kept, putBack) };
}
