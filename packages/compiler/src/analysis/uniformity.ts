// Finds which values and which statements are the same for all threads of a block.
//
// A value varies if it comes from a thread's index, from a value that varies, from an assignment
// that only some threads ran, or from memory that other threads may be writing. Control varies
// inside a branch on such a value, and after a jump under one, up to the place that the jump goes to.
import { problem, type Reporter } from '../diagnostics/reporter';
import { isOp } from '../ir/build';
import { asLoop } from '../ir/expand';
import {
  AXIS_NAMES,
  type Expr,
  type If,
  type Invoke,
  type Kernel,
  type Label,
  type Loop,
  type Span,
  type Stmt,
  type Switch,
} from '../ir/nodes';
import {
  bodiesOf,
  expressionsOf,
  isCollective,
  operands,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { effectsOf, type Effects } from './effects';
import { usageOf } from './usage';

/** Why something varies, as a chain that ends at the source. */
export interface Reason {
  message: string;
  at?: Span;
  cause?: Reason;
  /** The branch at which threads part. */
  branch?: If | Switch;
}

/** Says why an expression varies in itself, whatever its operands do. */
export type Source = (expr: Expr) => string | undefined;

export const threadIndexes =
  ({ options }: Kernel): Source =>
  (expr) => {
    if (expr.kind === 'call' && expr.routine.sources)
      return "an intrinsic's result may differ from thread to thread";
    if (expr.kind !== 'builtin') return undefined;
    if (expr.name.startsWith('warpLane')) return 'warp.lane differs from thread to thread';
    const varies =
      (expr.name === 'threadIdx' || expr.name === 'globalIdx') && options.block?.[expr.axis] !== 1;
    return varies
      ? `${expr.name}.${AXIS_NAMES[expr.axis]} differs from thread to thread`
      : undefined;
  };

/** What may differ between threads if nothing that can be written is trusted. */
export function untrusted(kernel: Kernel): Source {
  const { written } = usageOf(kernel);
  const indexes = threadIndexes(kernel);
  return (expr) => {
    const writable =
      expr.kind === 'load' &&
      expr.array.space !== 'constant' &&
      (expr.array.space !== 'buffer' || written.has(expr.array.owner ?? expr.array));
    return writable || isOp(expr, 'faulted') ? 'not trusted' : indexes(expr);
  };
}

interface State {
  /** For a variable or a private array, why it varies. For other arrays, an unordered write. */
  varying: Map<Slot, Reason>;
  /** The labels that some threads, but not all, have jumped to. */
  departed: Map<Label, Reason>;
  /** False once every thread that was here has jumped away. */
  live: boolean;
}

export interface Uniformity {
  /** The statements that only some threads of a block may run, each with the reason. */
  divergent: Map<Stmt, Reason>;
  /** The assignments and branches whose value may differ between the threads that run them. */
  varying: Set<Stmt>;
}

const copy = (state: State): State => ({
  varying: new Map(state.varying),
  departed: new Map(state.departed),
  live: state.live,
});

function absorb<Key>(into: Map<Key, Reason>, from: Map<Key, Reason>): boolean {
  const before = into.size;
  for (const [key, reason] of from) if (!into.has(key)) into.set(key, reason);
  return into.size > before;
}

/** Lets another path join `state`. Returns whether that told it anything new. */
function merge(state: State, other: State): boolean {
  const departed = absorb(state.departed, other.departed);
  if (!other.live) return departed;
  if (!state.live) state.varying.clear();
  state.live = true;
  return absorb(state.varying, other.varying) || departed;
}

class Analysis implements Uniformity {
  readonly divergent = new Map<Stmt, Reason>();
  readonly varying = new Set<Stmt>();
  private readonly arrivals = new Map<Label, State>();
  /** What each loop's last visit ended with, so that nested loops do not start afresh. */
  private readonly loopEntries = new Map<Loop, State>();

  /** The labels of the statements around this one. */
  private readonly open: Set<Label>;

  private readonly effects: Map<Label, Effects>;

  constructor(
    private readonly source: Source,
    kernel: Kernel,
  ) {
    this.open = new Set([kernel.exit]);
    this.effects = effectsOf(kernel);
  }

  private why(expr: Expr, state: State): Reason | undefined {
    const message = this.source(expr);
    if (message) return { message, at: expr.at };
    if (expr.kind === 'read') return state.varying.get(expr.variable);
    for (const operand of operands(expr)) {
      const reason = this.why(operand, state);
      if (reason) return reason;
    }
    return expr.kind === 'load' ? state.varying.get(expr.array) : undefined;
  }

  run(body: Stmt[], state: State, branch?: Reason): void {
    for (const stmt of body) {
      const control = branch ?? state.departed.values().next().value;
      const mark = (one: Stmt): void => {
        if (control && !this.divergent.has(one)) this.divergent.set(one, control);
      };
      if (state.live) {
        mark(stmt);
        this.step(stmt, state, branch, control);
      } else {
        // What follows an endless loop never runs, but it must not pass for the whole block's.
        visitStatements([stmt], mark);
      }
    }
  }

  private set(stmt: Stmt, slot: Slot, state: State, value?: Reason, control?: Reason): void {
    if (value) this.varying.add(stmt);
    const how = value ? 'is computed from a value that varies' : 'is set by only some threads';
    const cause = value ?? control;
    if (cause) state.varying.set(slot, { message: `\`${slot.name}\` ${how}`, at: stmt.at, cause });
    else if (slot.kind === 'variable') state.varying.delete(slot);
  }

  private step(stmt: Stmt, state: State, branch?: Reason, control?: Reason): void {
    switch (stmt.kind) {
      case 'declare':
      case 'assign':
        return this.set(
          stmt,
          stmt.variable,
          state,
          stmt.value && this.why(stmt.value, state),
          control,
        );
      case 'allocate':
        return void state.varying.delete(stmt.array);
      case 'store': {
        const { array, index, value, at } = stmt;
        if (array.space === 'private') {
          return this.set(
            stmt,
            array,
            state,
            this.why(index, state) ?? this.why(value, state),
            control,
          );
        }
        const message = `\`${array.name}\` is written with no barrier before it is read`;
        return void state.varying.set(array, { message, at });
      }
      case 'atomic':
      case 'warp': {
        const { at, result } = stmt;
        const message =
          stmt.kind === 'warp'
            ? 'this differs from warp to warp'
            : 'an atomic operation gives each thread its own value';
        if (result) state.varying.set(result, { message, at });
        if (stmt.kind === 'atomic')
          state.varying.set(stmt.array, {
            message: `\`${stmt.array.name}\` is updated with no barrier before it is read`,
            at,
          });
        return undefined;
      }
      case 'agree':
      case 'barrier':
        if (stmt.kind === 'agree') state.varying.delete(stmt.variable);
        for (const slot of state.varying.keys()) {
          if (slot.kind === 'array' && slot.space !== 'private') state.varying.delete(slot);
        }
        return undefined;
      case 'jump':
        if (control) {
          const message = 'only some threads may leave here';
          const { at } = stmt;
          state.departed.set(
            stmt.label,
            at === control.at ? control : { message, at, cause: control },
          );
        }
        if (!this.arrivals.has(stmt.label)) this.arrivals.set(stmt.label, copy(state));
        else merge(this.arrivals.get(stmt.label)!, state);
        state.live = false;
        return undefined;
      case 'if':
      case 'switch':
        return this.branch(stmt, state, branch);
      case 'for':
        return this.run(asLoop(stmt), state, branch);
      case 'function': {
        const anyCall = { message: 'a function may be called by only some threads', at: stmt.at };
        return this.run(
          stmt.body,
          { varying: new Map(), departed: new Map(), live: true },
          anyCall,
        );
      }
      case 'invoke':
        return this.call(stmt, state, control);
      case 'block':
      case 'loop':
        this.open.add(stmt.label);
        if (stmt.kind === 'loop') this.loop(stmt, state, branch);
        else this.run(stmt.body, state, branch);
        return this.arrive(stmt.label, state);
      default:
        return undefined;
    }
  }

  private call(stmt: Invoke, state: State, control?: Reason): void {
    const { inputs, writes } = this.effects.get(stmt.callee)!;
    for (const array of writes) {
      const message = `\`${array.name}\` is written with no barrier before it is read`;
      state.varying.set(array, { message, at: stmt.at });
    }
    const cause = [...stmt.args, ...inputs.values()]
      .map((expr) => this.why(expr, state))
      .find(Boolean);
    for (const result of stmt.results) this.set(stmt, result, state, cause, control);
  }

  private branch(stmt: If | Switch, state: State, outer?: Reason): void {
    const cause = this.why(expressionsOf(stmt)[0], state);
    if (cause) this.varying.add(stmt);
    const branch =
      outer ?? (cause && { message: 'this condition varies', at: stmt.at, cause, branch: stmt });
    const [first, ...others] = bodiesOf(stmt);
    const states = others.map(() => copy(state));
    this.run(first, state, branch);
    others.forEach((arm, i) => {
      this.run(arm, states[i], branch);
      merge(state, states[i]);
    });
  }

  private loop(stmt: Loop, state: State, branch?: Reason): void {
    const entry = this.loopEntries.get(stmt) ?? copy(state);
    this.loopEntries.set(stmt, entry);
    merge(entry, state);
    let round: State;
    do {
      round = copy(entry);
      this.run(stmt.body, round, branch);
    } while (merge(entry, round));
    Object.assign(state, round, { live: false });
  }

  private arrive(label: Label, state: State): void {
    const arrivals = this.arrivals.get(label);
    this.arrivals.delete(label);
    if (arrivals) merge(state, arrivals);
    this.open.delete(label);
    // A jump from further in brings labels that have ended too.
    for (const other of state.departed.keys())
      if (!this.open.has(other)) state.departed.delete(other);
  }
}

export function analyseUniformity(kernel: Kernel, source = threadIndexes(kernel)): Uniformity {
  const analysis = new Analysis(source, kernel);
  analysis.run(kernel.body, { varying: new Map(), departed: new Map(), live: true });
  return analysis;
}

const MAX_NOTES = 8;

/** Refuses each barrier or warp operation that some threads of a block might not reach, and says why. */
export function checkBarriers(kernel: Kernel, reporter: Reporter): void {
  if (!kernel.wholeBlocks) return;
  for (const [stmt, first] of analyseUniformity(kernel).divergent) {
    if (!isCollective(stmt)) continue;
    const chain: Reason[] = [];
    for (let reason: Reason | undefined = first; reason; reason = reason.cause) chain.push(reason);
    if (chain.length > MAX_NOTES) chain.splice(MAX_NOTES - 1, chain.length - MAX_NOTES);
    const found = problem(
      'divergent-barrier',
      stmt.at!,
      stmt.kind === 'warp'
        ? 'warp operation'
        : stmt.kind === 'multiply'
          ? 'multiplyAdd'
          : 'barrier',
    );
    for (const { message, at } of chain) found.note(message, at ?? stmt.at!);
    reporter.report(found);
  }
}
