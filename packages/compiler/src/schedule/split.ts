// Runs a block on one CPU thread. The code between two barriers becomes a loop over the block's
// threads. A branch or loop that holds a barrier is the same for all of them, so it stays outside.
import { analyseUniformity, untrusted, type Uniformity } from '../analysis/uniformity';
import {
  assign,
  declare,
  int,
  isRead,
  jump,
  load,
  op,
  read,
  store,
  variable,
  when,
} from '../ir/build';
import { expandLoops, expandSwitches } from '../ir/expand';
import type {
  ArrayVariable,
  Block,
  Expr,
  If,
  Kernel,
  Label,
  Loop,
  Stmt,
  Variable,
} from '../ir/nodes';
import {
  bodiesOf,
  contains,
  escapes,
  hasBarrier,
  resultsOf,
  rewriteStatements,
  someExpression,
  someStatement,
  visitStatements,
} from '../ir/walk';
import { carryAcrossRuns, perThread, type Threads } from './spill';

class Splitter {
  /** The blocks that stand for loops over the threads. */
  readonly runs = new Set<Label>();
  /** The variables that have one value for the whole block. */
  readonly scalars = new Set<Variable>();
  /** For each thread, the number of the label that it has jumped to ahead of the others, or 0. */
  readonly ahead: ArrayVariable;
  private readonly numbers = new Map<Label, number>();
  private readonly pending = new Set<Label>();
  private readonly collective = new Set<Stmt>();
  private readonly uniformity: Uniformity;
  private readonly differs: (expr: Expr) => boolean;

  constructor(
    kernel: Kernel,
    private readonly threads: Threads,
  ) {
    const source = untrusted(kernel);
    this.uniformity = analyseUniformity(kernel, source);
    this.differs = (expr) =>
      !!source(expr) || (expr.kind === 'read' && !this.scalars.has(expr.variable));
    this.ahead = perThread('ahead', 'i32', threads.count);
    for (const param of kernel.params) if (param.kind === 'variable') this.scalars.add(param);
    this.findScalars(kernel.body, this.markCollective(kernel.body, []));
  }

  get usesAhead(): boolean {
    return this.numbers.size > 0;
  }

  /** Marks the statements that the block runs as one. Lists those that stand directly in them. */
  private markCollective(body: Stmt[], level: Stmt[]): Stmt[] {
    for (const stmt of body) {
      level.push(stmt);
      const leavesTogether = [...escapes([stmt])].some(
        (exit) => !this.uniformity.divergent.has(exit),
      );
      if (!hasBarrier([stmt]) && !leavesTogether) continue;
      this.collective.add(stmt);
      for (const inner of bodiesOf(stmt)) this.markCollective(inner, level);
    }
    return level;
  }

  private findScalars(body: Stmt[], level: Stmt[]): void {
    const outside = new Set(level);
    for (const stmt of level) if (stmt.kind === 'declare') this.scalars.add(stmt.variable);
    for (let before = -1; before !== this.scalars.size;) {
      before = this.scalars.size;
      visitStatements(body, (stmt) => {
        for (const result of resultsOf(stmt)) this.scalars.delete(result);
        if (stmt.kind !== 'declare' && stmt.kind !== 'assign') return;
        const once = outside.has(stmt) && !this.uniformity.divergent.has(stmt);
        if (!once || (stmt.value && contains(stmt.value, this.differs)))
          this.scalars.delete(stmt.variable);
      });
    }
  }

  /** `ending` holds the labels at whose end this list ends. */
  body(body: Stmt[], ending: Label[]): Stmt[] {
    const result: Stmt[] = [];
    let run: Stmt[] = [];
    const flush = (labels: Label[] = []): void => {
      if (run.length > 0) result.push(this.run(run, labels));
      run = [];
    };
    for (const stmt of body) {
      const target = (stmt.kind === 'declare' || stmt.kind === 'assign') && stmt.variable;
      if (stmt.kind === 'function' || (stmt.kind === 'allocate' && stmt.array.space === 'shared')) {
        result.push(stmt);
      } else if (target && this.scalars.has(target)) {
        // It can go ahead of the run unless the run needs the old value.
        if (someExpression(run, (expr) => isRead(expr, target))) flush();
        result.push(stmt);
      } else if (!this.collective.has(stmt)) {
        run.push(stmt);
      } else {
        const labels = stmt === body.at(-1) ? ending : [];
        const votes = stmt.kind === 'if' && contains(stmt.test, this.differs);
        const vote = variable('vote', 'bool');
        if (votes) {
          this.scalars.add(vote);
          result.push(declare(vote));
          run.push(assign(vote, stmt.test, stmt.at));
        }
        flush();
        if (stmt.kind === 'if')
          result.push(this.branch(votes ? { ...stmt, test: read(vote) } : stmt, labels));
        if (stmt.kind === 'block' || stmt.kind === 'loop')
          result.push(...this.labelled(stmt, labels));
        if (stmt.kind === 'jump') result.push(stmt);
        if (stmt.kind === 'barrier' && this.threads.atBarrier) result.push(this.threads.atBarrier);
      }
    }
    flush(ending);
    return result;
  }

  private branch(stmt: If, ending: Label[]): Stmt {
    return {
      ...stmt,
      then: this.body(stmt.then, ending),
      otherwise: this.body(stmt.otherwise, ending),
    };
  }

  labelled(stmt: Block | Loop, ending: Label[]): Stmt[] {
    const { label } = stmt;
    const body = this.body(stmt.body, stmt.kind === 'block' ? [...ending, label] : []);
    // Threads that part for good inside such a loop can only be in its last round.
    const parts = someStatement(stmt.body, (s) => s.kind === 'jump' && this.pending.has(s.label));
    if (stmt.kind === 'loop' && parts && body.at(-1)?.kind !== 'jump') body.push(jump(label));
    if (!this.pending.delete(label)) return [{ ...stmt, body }];
    const { thread, eachThread } = this.threads;
    const arrived = op('eq', [load(this.ahead, thread), int(this.numbers.get(label)!)]);
    return [{ ...stmt, body }, ...eachThread([when(arrived, [store(this.ahead, thread, int(0))])])];
  }

  private run(statements: Stmt[], ending: Label[]): Stmt {
    const label = { name: 'thread' };
    this.runs.add(label);
    const { thread } = this.threads;
    const skip =
      this.pending.size > 0
        ? [when(op('ne', [load(this.ahead, thread), int(0)]), [jump(label)])]
        : [];
    const leaving = escapes(statements);
    const body = rewriteStatements(statements, (stmt) => {
      if (stmt.kind !== 'jump' || !leaving.has(stmt)) return stmt;
      if (ending.includes(stmt.label)) return jump(label, stmt.at);
      if (!this.numbers.has(stmt.label)) this.numbers.set(stmt.label, this.numbers.size + 1);
      this.pending.add(stmt.label);
      return [store(this.ahead, thread, int(this.numbers.get(stmt.label)!)), jump(label, stmt.at)];
    });
    return { kind: 'block', label, body: [...skip, ...body] };
  }
}

/** `setup` allocates what the threads keep across barriers. `body` runs one block. */
export function splitAtBarriers(given: Kernel, threads: Threads): { setup: Stmt[]; body: Stmt[] } {
  // The splitter takes only `if`, `loop` and `block` apart.
  const maySplit = (stmt: Stmt): boolean => hasBarrier([stmt]) || escapes([stmt]).size > 0;
  const kernel = expandLoops(expandSwitches(given, maySplit), maySplit);
  const splitter = new Splitter(kernel, threads);
  const split = splitter.labelled({ kind: 'block', label: kernel.exit, body: kernel.body }, []);
  const { arrays, body } = carryAcrossRuns(split, splitter.runs, splitter.scalars, threads);
  if (splitter.usesAhead) arrays.push(splitter.ahead);
  const setup = arrays.map((array): Stmt => ({
    kind: 'allocate',
    array,
    zeroed: array === splitter.ahead,
  }));
  return { setup, body };
}
