// The doubts of the expressions in one statement, and the code that works them out before it.
import { declare, read, variable } from '../../../ir/build';
import { isAlwaysEvaluated } from '../../../analysis/cost';
import type { Expr, Stmt, Variable } from '../../../ir/nodes';
import {
  expressionsOf,
  mapExpressions,
  mapOperands,
  operands,
  slotRead,
  type Slot,
} from '../../../ir/walk';
import { getOrInsert } from '../../../maps';
import { anyOf, KINDS, type Doubts } from './doubts';
import { ofFunction, ofStep, passedOn, unknown, type Operand } from './rules';
import type { Source } from './sources';

export class StatementDoubts {
  private readonly known = new Map<Expr, Operand>();
  /** The parts that the statement cannot skip. Only those can be worked out before it. */
  private readonly certain = new Set<Expr>();
  private readonly holders = new Map<Expr, Variable>();
  private readonly kept: Stmt[] = [];

  constructor(
    private readonly stmt: Stmt,
    private readonly sources: Map<Expr, Source>,
    private readonly ofSlot: (slot: Slot) => Doubts,
  ) {
    const note = (expr: Expr): void => {
      this.certain.add(expr);
      operands(expr).forEach((operand, i) => isAlwaysEvaluated(expr, i) && note(operand));
    };
    expressionsOf(stmt).forEach(note);
  }

  private valueOf(expr: Expr): Expr {
    if (operands(expr).length === 0 || !this.certain.has(expr)) return expr;
    return read(getOrInsert(this.holders, expr, () => variable('value', expr.type)));
  }

  /** Gives a variable that has a value from before the statement. */
  keep(name: string, value: Expr): Expr {
    if (value.kind === 'const') return value;
    const holder = { ...variable(name, value.type), doubt: name };
    this.kept.push(declare(holder, value));
    return read(holder);
  }

  private once(expr: Expr, name: string, build: () => Expr): () => Expr {
    let built: Expr | undefined;
    return () => (built ??= this.certain.has(expr) ? this.keep(name, build()) : build());
  }

  private doubtsOf(expr: Expr): Doubts {
    const args = operands(expr).map((operand) => this.of(operand));
    const slot = slotRead(expr);
    if (slot) {
      const own = this.ofSlot(slot);
      return args[0]?.lost ? { ...own, lost: anyOf(own.lost, args[0].lost) } : own;
    }
    const source = this.sources.get(expr);
    if (!source && !args.some((arg) => arg.depth ?? KINDS.some((kind) => arg[kind]))) return {};
    if (expr.kind !== 'op') return unknown(args, expr);
    const result = (): Expr => this.valueOf(expr);
    if (source?.link !== undefined)
      return ofStep(source, args, result, (build) => this.once(expr, 'depth', build));
    const given = passedOn(args, result, expr);
    return source ? ofFunction(source, args, result, given) : given;
  }

  of(expr: Expr): Operand {
    return getOrInsert(this.known, expr, () => {
      const doubts = { ...this.doubtsOf(expr) };
      for (const kind of KINDS) {
        const doubt = doubts[kind];
        if (
          doubt &&
          expr.kind !== 'read' &&
          !operands(expr).some((arg) => this.of(arg)[kind] === doubt)
        )
          doubts[kind] = { ...doubt, cause: this.once(expr, kind, doubt.cause) };
      }
      const size = expr.kind === 'const' ? Math.abs(expr.value) : NaN;
      return { ...doubts, size, value: () => this.valueOf(expr) };
    });
  }

  /** What must run before the statement, and the statement with the values that this has named. */
  finish(): [before: Stmt[], stmt: Stmt] {
    if (this.holders.size === 0) return [this.kept, this.stmt];
    const declared = new Map<Variable, Stmt>();
    const named = (expr: Expr): Expr => {
      const holder = this.holders.get(expr);
      if (holder && declared.has(holder)) return read(holder);
      const value = mapOperands(expr, named);
      if (!holder) return value;
      declared.set(holder, declare(holder, value, expr.at));
      return read(holder);
    };
    const stmt = mapExpressions(this.stmt, named);
    return [[...declared.values(), ...this.kept], stmt];
  }
}
