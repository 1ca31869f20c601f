// Finds whether a loop can stall: go round for ever on a path that reads memory and changes nothing
// that its exits depend on. Only another thread can end such a loop.
//
// Each path runs symbolically for three rounds, as if the thread were alone. It stalls if it stays
// possible and its state stops changing. Whatever is not understood counts as progress.
import type { ArrayVariable, Atomic, Expr, If, Label, Loop, Stmt } from '../ir/nodes';
import {
  assignedIn,
  bodiesOf,
  declaredIn,
  escapes,
  expressionsOf,
  hasBarrier,
  mentionedIn,
  operands,
  someStatement,
  visit,
  visitExpressions,
  visitStatements,
  type Slot,
} from '../ir/walk';

export interface Element {
  array: ArrayVariable;
  index: Expr;
}

const isShared = ({ space }: ArrayVariable): boolean => space === 'buffer' || space === 'shared';

export const writes = (stmt: Stmt, { array, index }: Element): boolean =>
  (stmt.kind === 'store' || (stmt.kind === 'atomic' && stmt.op !== 'load')) &&
  stmt.array === array &&
  !(stmt.index.kind === 'const' && index.kind === 'const' && stmt.index.value !== index.value);

/** The part of a loop that decides when it ends. */
export class ExitSlice {
  readonly statements = new Set<Stmt>();
  readonly slots = new Set<Slot>();
  /** The reads of memory that other threads can write. */
  readonly polled = new Set<Element>();

  constructor(readonly loop: Loop) {
    for (let size = -1; size < this.statements.size;) {
      size = this.statements.size;
      this.gather(loop.body);
    }
  }

  changesMemory = (stmt: Stmt): boolean =>
    'array' in stmt && [...this.polled].some((element) => writes(stmt, element));

  private changes = (stmt: Stmt): boolean =>
    ('variable' in stmt && this.slots.has(stmt.variable)) ||
    ('result' in stmt && this.slots.has(stmt.result!)) ||
    stmt.kind === 'invoke' ||
    ('array' in stmt && this.slots.has(stmt.array)) ||
    this.changesMemory(stmt);

  private gather(body: Stmt[]): void {
    for (const stmt of body.toReversed()) {
      if (!someStatement([stmt], this.changes) && escapes([stmt]).size === 0) continue;
      this.statements.add(stmt);
      if (stmt.kind === 'atomic' && this.slots.has(stmt.result!)) this.read(stmt);
      for (const expr of expressionsOf(stmt))
        visit(expr, (part) => {
          if (part.kind === 'read') this.slots.add(part.variable);
          if (part.kind === 'load') this.read(part);
        });
      for (const inner of bodiesOf(stmt)) this.gather(inner);
    }
  }

  private read(element: Element): void {
    if (isShared(element.array)) this.polled.add(element);
    else this.slots.add(element.array);
  }
}

/** A symbolic value. Equal ones are one object. */
interface Term {
  id: number;
  op: unknown;
  args: Term[];
  /** The reads of memory that it comes from. */
  reads: Element[];
}

/** Doing one of these again changes nothing. */
const REPEATABLE = /^(exchange|or|and|min|max)$/;
const ROUNDS = 3;
const MAX_PATHS = 256;
/** These end a path: it cannot be taken again and again, or it gets something done. */
const [ENDS, PROGRESSES] = [{ name: 'ends' }, { name: 'progresses' }];

/** One path through a loop's body. */
class Path {
  /** The reads that its branches depend on. */
  readonly tested = new Set<Element>();
  readonly taken = new Map<If, boolean>();
  private readonly names = new Map<unknown, number>();
  private readonly terms = new Map<string, Term>();
  private readonly values = new Map<Slot | Term, Term>();
  private readonly facts = new Map<Term, boolean>();
  /** What it has added to each element. */
  private readonly added = new Map<Term, number>();

  /** `choices` says which arm each branch takes. Later ones take their first. */
  constructor(
    private readonly slice: ExitSlice,
    private readonly choices: boolean[],
  ) {}

  private term(op: unknown, args: Term[] = [], reads: Element[] = []): Term {
    if (!this.names.has(op)) this.names.set(op, this.names.size);
    const key = `${this.names.get(op)} ${args.map(({ id }) => id)}`;
    const term = this.terms.get(key) ?? { id: this.terms.size, op, args, reads: [] };
    term.reads = [...new Set([...term.reads, ...reads, ...args.flatMap((arg) => arg.reads)])];
    this.terms.set(key, term);
    return term;
  }

  private held = (slot: Slot): Term => this.values.get(slot) ?? this.term(slot);
  private not = (term: Term): Term => this.term('not', [term]);
  private equal = (a: Term, b: Term): Term => this.term('eq', a.id < b.id ? [a, b] : [b, a]);

  /** Stands for the place, and for what was there before the loop. */
  private cell(element: Element): Term {
    const { array, index } = element;
    return this.term('at', [this.held(array), this.value(index)], isShared(array) ? [element] : []);
  }

  private value(expr: Expr): Term {
    if (expr.kind === 'const') return this.term(Number(expr.value));
    if (expr.kind === 'read') return this.held(expr.variable);
    if (expr.kind === 'length') return this.term('length', [this.term(expr.array)]);
    if (expr.kind === 'builtin') return this.term(expr.name + expr.axis);
    if (expr.kind === 'load') return this.values.get(this.cell(expr)) ?? this.cell(expr);
    const args = operands(expr).map((arg) => this.value(arg));
    // An intrinsic may read a clock.
    if (expr.kind === 'call') return this.term(expr.routine.sources ? {} : expr.routine, args);
    const [a, b, c] = args;
    if (expr.op === 'truthy' || (expr.op === 'convert' && expr.type === 'bool'))
      return this.not(this.equal(a, this.term(0)));
    if (['convert', 'toIndex', 'wrap', 'fit', 'single', 'double'].includes(expr.op)) return a;
    if (expr.op === 'select' && this.truth(a) !== undefined) return this.truth(a) ? b : c;
    if (expr.op === 'eq') return this.equal(a, b);
    if (expr.op === 'ne') return this.not(this.equal(a, b));
    if (expr.op === 'gt') return this.term('lt', [b, a]);
    if (expr.op === 'ge') return this.not(this.term('lt', [a, b]));
    if (expr.op === 'le') return this.not(this.term('lt', [b, a]));
    return this.term(expr.op, args);
  }

  /** Undefined if it may be either. */
  private truth(term: Term): boolean | undefined {
    const { op, args } = term;
    const [a, b] = args;
    if (typeof op === 'number') return op !== 0;
    if (op === 'eq' || op === 'lt') {
      if (a === b) return op === 'eq';
      if (typeof a.op === 'number' && typeof b.op === 'number') return op === 'lt' && a.op < b.op;
      const orders = [this.equal(a, b), this.term('lt', [a, b]), this.term('lt', [b, a])];
      if (orders.every((other) => other === term || this.facts.get(other) === false)) return true;
    }
    if (op === 'not' || op === 'and' || op === 'or') {
      const truths = args.map((arg) => this.truth(arg));
      if (truths.includes(op === 'or')) return op !== 'and';
      if (!truths.includes(undefined)) return op === 'and';
    }
    return this.facts.get(term);
  }

  /** False if that contradicts what is known. */
  private assume(term: Term, truth: boolean): boolean {
    if (this.truth(term) === !truth) return false;
    this.facts.set(term, truth);
    if (term.op === 'not') return this.assume(term.args[0], !truth);
    return term.op !== (truth ? 'and' : 'or') || term.args.every((arg) => this.assume(arg, truth));
  }

  /** Whether it expects `old` with some bits set or cleared, which no branch has tested. That takes a lock. */
  private forcesBits(expected: Term, old: Term): boolean {
    const masksOld = ({ op, args }: Term): boolean =>
      (op === 'bitAnd' || op === 'bitOr') && args.includes(old);
    const testsBits = (term: Term): boolean =>
      term !== expected && (masksOld(term) || term.args.some(testsBits));
    return masksOld(expected) && ![...this.facts.keys()].some(testsBits);
  }

  /** False if it is progress. */
  private atomic(stmt: Atomic): boolean {
    const { op, result, array } = stmt;
    const cell = this.cell(stmt);
    const old = this.values.get(cell) ?? cell;
    const [operand] = stmt.args.map((arg) => this.value(arg));
    if (result) this.values.set(result, old);
    if (!this.slice.changesMemory(stmt)) return true;
    // A lock-free retry: it builds on what it has read, so it fails only when another thread succeeds.
    const isRetry = operand.reads.some((read) => read.array === array);
    if (isRetry && !(op === 'compareExchange' && this.forcesBits(operand, old))) return false;
    if (op === 'compareExchange') return this.assume(this.equal(old, operand), false);
    if (op === 'exchange') this.values.set(cell, operand);
    // A stall leaves the element as it is.
    if (op === 'min') this.assume(this.term('lt', [operand, old]), false);
    if (op === 'max') this.assume(this.term('lt', [old, operand]), false);
    if (REPEATABLE.test(op)) return this.slice.polled.has(stmt);
    if (typeof operand.op !== 'number' || (op !== 'add' && op !== 'sub'))
      return operand.op === 0 && this.slice.polled.has(stmt);
    this.added.set(cell, (this.added.get(cell) ?? 0) + (op === 'add' ? 1 : -1) * operand.op);
    return true;
  }

  /** An inner loop that only reads is a function of its inputs. False for any other. */
  private summarise(loop: Loop): boolean {
    const { slice } = this;
    const isOpaque = (stmt: Stmt): boolean =>
      slice.changesMemory(stmt) ||
      stmt.kind === 'invoke' ||
      (stmt.kind === 'warp' && slice.statements.has(stmt));
    if (someStatement([loop], isOpaque)) return false;
    const reads: Element[] = [];
    const note = (node: Stmt | Expr): void =>
      void (slice.polled.has(node as Element) && reads.push(node as Element));
    visitStatements([loop], note);
    visitExpressions([loop], note);
    const own = declaredIn([loop]);
    const inputs = [...mentionedIn([loop])].filter((one) => slice.slots.has(one) && !own.has(one));
    const outcome = this.term(loop, inputs.map(this.held), reads);
    const changed = new Set<Slot>(assignedIn([loop]));
    visitStatements([loop], (stmt) => void ('array' in stmt && changed.add(stmt.array)));
    for (const slot of inputs)
      if (changed.has(slot)) this.values.set(slot, this.term(slot, [outcome]));
    return true;
  }

  /** Gives the label that it jumps to, if any. */
  private step(stmt: Stmt): Label | undefined {
    switch (stmt.kind) {
      case 'declare':
      case 'assign':
        return void this.values.set(
          stmt.variable,
          stmt.value ? this.value(stmt.value) : this.term(0),
        );
      case 'allocate':
        return void this.values.delete(stmt.array);
      case 'store': {
        if (isShared(stmt.array)) return PROGRESSES;
        const stored = this.term('with', [this.cell(stmt), this.value(stmt.value)]);
        return void this.values.set(stmt.array, stored);
      }
      case 'atomic':
        return isShared(stmt.array) && this.atomic(stmt) ? undefined : PROGRESSES;
      case 'jump':
        return stmt.label;
      case 'block': {
        const target = this.run(stmt.body);
        return target === stmt.label ? undefined : target;
      }
      case 'loop':
        if (![...escapes(stmt.body)].some(({ label }) => label === stmt.label)) return PROGRESSES;
        return this.summarise(stmt) ? undefined : PROGRESSES;
      case 'if': {
        const test = this.value(stmt.test);
        if (!this.taken.has(stmt)) this.taken.set(stmt, this.choices[this.taken.size] ?? true);
        for (const read of test.reads) this.tested.add(read);
        const truth = this.taken.get(stmt)!;
        return this.assume(test, truth) ? this.run(truth ? stmt.then : stmt.otherwise) : ENDS;
      }
      default:
        return PROGRESSES;
    }
  }

  private run(body: Stmt[]): Label | undefined {
    for (const stmt of body) {
      const target = this.slice.statements.has(stmt) ? this.step(stmt) : undefined;
      if (target) return target;
    }
    return undefined;
  }

  outcome(): 'stalls' | 'ends' | 'progresses' {
    const states: string[] = [];
    while (states.length < ROUNDS) {
      const target = this.run(this.slice.loop.body);
      if (target) return target === PROGRESSES ? 'progresses' : 'ends';
      const held = [...this.slice.slots].map(this.held);
      states.push(held.map(({ id }) => id).join());
    }
    const isStill = states.at(-1) === states.at(-2) && ![...this.added.values()].some(Boolean);
    return isStill ? 'stalls' : 'progresses';
  }
}

export const isAtomic = (read: Element): read is Atomic => (read as Atomic).kind === 'atomic';

/** The reads that keep a loop going while it stalls. None if it cannot. */
export function stallingReads(slice: ExitSlice): Element[] {
  const { body } = slice.loop;
  // Between barriers, the other threads of the block take other paths.
  if (hasBarrier(body) && someStatement(body, slice.changesMemory)) return [];
  const reads = new Set<Element>();
  let progresses = false;
  for (let [choices, count] = [[] as boolean[], 0]; ; count++) {
    const path = new Path(slice, choices);
    const outcome = path.outcome();
    if (outcome === 'stalls') for (const read of path.tested) reads.add(read);
    progresses ||= outcome === 'progresses' || count === MAX_PATHS;
    const taken = [...path.taken.values()];
    if (!taken.includes(true) || count === MAX_PATHS) break;
    choices = [...taken.slice(0, taken.lastIndexOf(true)), false];
  }
  // Ordinary loops over data have paths that their data never takes, so plain reads count only if all stall.
  return [...reads].filter((read) => isAtomic(read) || !progresses);
}
