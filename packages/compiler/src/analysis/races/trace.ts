// Follows one thread, whose indexes are constants, through a kernel, and lists its accesses to memory
// that others share. It takes both arms of a branch that stays open, and the first round of a loop.
import { builtin, lengthOf, read } from '../../ir/build';
import {
  isBig,
  type ArrayVariable,
  type Atomic,
  type Axis,
  type Builtin,
  type BuiltinName,
  type Definition,
  type Expr,
  type Invoke,
  type Kernel,
  type Label,
  type Load,
  type Loop,
  type Stmt,
  type Store,
  type Switch,
  type Call,
} from '../../ir/nodes';
import { isDraw } from '../../ir/random';
import {
  assignedIn,
  escapes,
  expressionsOf,
  isCollective,
  resultsOf,
  someStatement,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { usageOf } from '../usage';
import { FROM, type Term, type Terms } from './terms';

/** A race is seldom first seen further into a kernel than this. */
const MAX_STATEMENTS = 1000;

export interface Touch {
  node: Load | Store | Atomic;
  index: Term;
  length: Term;
  /** What is stored, or what a load gives. */
  value: Term;
  /** The tests that lead to it. */
  path: Term[];
  /** It changes at each barrier. */
  phase: number;
}

export interface Thread {
  builtin(expr: Builtin): Term;
  /** Tells its block's shared arrays from another's. */
  block: Term;
  /** It takes a second round of each loop that writes what others share. */
  goesRoundTwice?: boolean;
}

/** A way to get to a place, with what the variables hold there. */
interface Way {
  path: Term[];
  values: Term[];
}

const isShared = ({ space }: ArrayVariable): boolean => space === 'buffer' || space === 'shared';

const isSharedStore = (stmt: Stmt): boolean => stmt.kind === 'store' && isShared(stmt.array);

function slotsChangedIn(stmt: Stmt): Slot[] {
  const slots = new Set<Slot>(assignedIn([stmt]));
  visitStatements([stmt], (inner) => {
    if (inner.kind === 'store' && inner.array.space === 'private') slots.add(inner.array);
  });
  return [...slots];
}

/** What the traces of one kernel share. */
export class Facts {
  private readonly known = new Map<Stmt, { changed: Slot[]; exits: Set<Label> }>();
  readonly functions = new Map<Label, Definition>();

  constructor(
    readonly kernel: Kernel,
    readonly terms: Terms,
  ) {
    for (const stmt of kernel.body)
      if (stmt.kind === 'function') this.functions.set(stmt.label, stmt);
  }

  /** A size of the launch. */
  size(name: BuiltinName, axis: Axis): Term {
    const { block } = this.kernel.options;
    return name === 'blockDim' && block
      ? this.terms.constant(block[axis])
      : this.terms.given(`${name} ${axis}`, builtin(name, axis));
  }

  about(stmt: Stmt): { changed: Slot[]; exits: Set<Label> } {
    return getOrInsert(this.known, stmt, () => ({
      changed: slotsChangedIn(stmt),
      exits: new Set([...escapes([stmt])].map(({ label }) => label)),
    }));
  }
}

export class Trace {
  readonly touches: Touch[] = [];
  /** The terms that have an effect. */
  readonly wanted: Term[] = [];
  private readonly terms: Terms;
  /** A private array has one term, for all that has been put into it. */
  private readonly values = new Map<Slot, Term>();
  private readonly targets = new Map<Label, { changed: Slot[]; ways: Way[] }>();
  /** Absent once the thread has jumped away. */
  private path?: Term[] = [];
  private phase = 0;
  private statements = 0;

  constructor(
    private readonly facts: Facts,
    private readonly thread: Thread,
  ) {
    this.terms = facts.terms;
    for (const param of facts.kernel.params)
      if (param.kind === 'variable')
        this.values.set(
          param,
          isBig(param.annotation ?? '')
            ? this.terms.opaque(param, [], 0)
            : this.terms.given(param, read(param)),
        );
    this.run(facts.kernel.body);
  }

  private unknown(owner: unknown, args: Term[] = []): Term {
    return this.terms.opaque(owner, args, FROM.unknown);
  }

  private touch(node: Touch['node'], index: Term, value: Term): void {
    const { path, phase } = this;
    this.touches.push({
      node,
      index,
      length: this.of(lengthOf(node.array)),
      value,
      path: path!,
      phase,
    });
  }

  private held(slot: Slot): Term {
    return this.values.get(slot) ?? this.terms.zero;
  }

  private load(expr: Load): Term {
    const { array } = expr;
    const index = this.of(expr.index);
    if (!isShared(array)) return this.terms.opaque(array, [this.held(array), index], 0);
    // The rows that a kernel writes never overlap, so only the choice of a row can bring threads together.
    if (array.startsRows) return this.terms.rowStart(array, index);
    if (!usageOf(this.facts.kernel).written.has(array))
      return this.terms.load(array, [index], FROM.memory);
    const place = array.space === 'shared' ? [index, this.thread.block] : [index];
    const value = this.terms.load(array, place, FROM.memory | FROM.written);
    this.touch(expr, index, value);
    return value;
  }

  /** A random number is as data that each thread reads from a place of its own. */
  private draw(expr: Call): Term {
    const place = ([0, 1, 2] as const).map((axis) => this.of(builtin('globalIdx', axis)));
    const when = this.terms.constant(this.statements);
    return this.terms.load(expr.routine, [...place, when], FROM.memory);
  }

  /** An operand that counts only if `test` holds. */
  private provided(test: Term, expr: Expr): Term {
    if (test.value === 0) return test;
    const { path } = this;
    this.path = [...path!, test];
    const term = this.of(expr);
    this.path = path;
    return term;
  }

  private of(expr: Expr): Term {
    const { terms } = this;
    switch (expr.kind) {
      case 'const':
        return expr.big === undefined ? terms.constant(expr.value) : terms.opaque(expr.big, [], 0);
      case 'read':
        return this.held(expr.variable);
      case 'builtin':
        return this.thread.builtin(expr);
      case 'length':
        return terms.given(expr.array, expr);
      case 'load':
        return this.load(expr);
      case 'call':
        if (isDraw(expr)) return this.draw(expr);
        return this.unknown(
          expr.routine,
          expr.args.map((arg) => this.of(arg)),
        );
    }
    const { op, args } = expr;
    if (op === 'onTarget') return this.unknown(expr);
    if (op === 'convert' && /^[iu]32$/.test(expr.type))
      return terms.apply(expr.type === 'i32' ? 'bitOr' : 'ushr', this.of(args[0]), terms.zero);
    if (op === 'convert') return terms.opaque(expr.type, [this.of(args[0])], 0);
    if (op !== 'and' && op !== 'or' && op !== 'select')
      return terms.apply(op, ...args.map((arg) => this.of(arg)));
    const test = this.of(args[0]);
    const rest = args
      .slice(1)
      .map((arg, i) => this.provided(op === 'or' || i > 0 ? terms.apply('not', test) : test, arg));
    return terms.apply(op, test, ...rest);
  }

  private way(changed: Slot[]): Way[] {
    return this.path ? [{ path: this.path, values: changed.map((slot) => this.held(slot)) }] : [];
  }

  /** Goes on from the end of a statement, which `before` led into and these ways lead out of. */
  private join(stmt: Stmt, before: Term[], ways: Way[]): void {
    const { terms } = this;
    const { changed, exits } = this.facts.about(stmt);
    this.path = undefined;
    if (ways.length === 0) return;
    const tests = ways.map(({ path }) => terms.every(path.slice(before.length)));
    changed.forEach((slot, i) => {
      const last = ways.at(-1)!.values[i];
      const choose = (rest: Term, { values }: Way, k: number): Term =>
        terms.apply('select', tests[k], values[i], rest);
      this.values.set(slot, ways.reduceRight(choose, last));
    });
    const any = (): Term => tests.reduce((a, b) => terms.apply('or', a, b));
    this.path = exits.size > 0 ? [...before, any()] : before;
  }

  private branch(stmt: Stmt, arms: [test: Term, body: Stmt[]][]): void {
    const open = arms.filter(([test]) => test.value !== 0);
    if (open.length === 1) return this.run(open[0][1]);
    const before = this.path!;
    const { changed } = this.facts.about(stmt);
    const [start] = this.way(changed);
    const ways = open.flatMap(([test, body]) => {
      this.wanted.push(test);
      changed.forEach((slot, i) => this.values.set(slot, start.values[i]));
      this.path = [...before, test];
      this.run(body);
      return this.way(changed);
    });
    this.join(stmt, before, ways);
  }

  private select(stmt: Switch): void {
    const { terms } = this;
    const subject = this.of(stmt.subject);
    const tests = stmt.cases.map(({ values }) =>
      values
        .map((value) => terms.apply('eq', subject, this.of(value)))
        .reduce((a, b) => terms.apply('or', a, b), terms.zero),
    );
    this.branch(stmt, [
      ...tests.map((test, i): [Term, Stmt[]] => [test, stmt.cases[i].body]),
      [terms.every(tests.map((test) => terms.apply('not', test))), stmt.otherwise],
    ]);
  }

  private jump(label: Label): void {
    const target = this.targets.get(label);
    target?.ways.push(...this.way(target.changed));
  }

  /** Stands for the rounds after the first, which leave by any of the loop's jumps. */
  private laterRounds(stmt: Loop): void {
    const { changed, exits } = this.facts.about(stmt);
    for (const slot of changed)
      this.values.set(slot, this.terms.opaque(slot, [this.held(slot)], FROM.rounds));
    if (someStatement(stmt.body, isCollective)) this.phase++;
    if (exits.size > 0) this.path = [...this.path!, this.unknown(stmt)];
    for (const label of [...exits, stmt.label]) this.jump(label);
  }

  private labelled(stmt: Stmt & { label: Label; body: Stmt[] }): void {
    const before = this.path!;
    const target = { changed: this.facts.about(stmt).changed, ways: [] };
    this.targets.set(stmt.label, target);
    this.run(stmt.body);
    if (
      stmt.kind === 'loop' &&
      this.thread.goesRoundTwice &&
      someStatement(stmt.body, isSharedStore)
    )
      this.run(stmt.body);
    if (stmt.kind === 'loop' && this.path) this.laterRounds(stmt);
    else this.jump(stmt.label);
    this.join(stmt, before, target.ways);
  }

  private call({ callee, args, results }: Invoke): void {
    const definition = this.facts.functions.get(callee)!;
    args.map((arg) => this.of(arg)).forEach((arg, i) => this.values.set(definition.params[i], arg));
    for (const result of definition.results) this.values.set(result, this.terms.zero);
    this.labelled(definition);
    results.forEach((result, i) => this.values.set(result, this.held(definition.results[i])));
  }

  private store(stmt: Store): void {
    const { array } = stmt;
    const [index, value] = [this.of(stmt.index), this.of(stmt.value)];
    if (!isShared(array))
      return void this.values.set(
        array,
        this.terms.opaque(array, [this.held(array), index, value], 0),
      );
    this.wanted.push(index, value);
    return this.touch(stmt, index, value);
  }

  private effect(stmt: Stmt): void {
    const args = expressionsOf(stmt).map((expr) => this.of(expr));
    const result = this.unknown(stmt, args);
    this.wanted.push(...args);
    if (stmt.kind === 'atomic' && isShared(stmt.array)) this.touch(stmt, args[0], result);
    else if (stmt.kind === 'atomic') this.values.set(stmt.array, result);
    for (const variable of resultsOf(stmt)) this.values.set(variable, result);
    if (isCollective(stmt)) this.phase++;
    if (stmt.kind === 'fail') this.path = undefined;
  }

  private step(stmt: Stmt): unknown {
    switch (stmt.kind) {
      case 'declare':
      case 'assign':
        return this.values.set(stmt.variable, stmt.value ? this.of(stmt.value) : this.terms.zero);
      case 'allocate':
        return this.values.delete(stmt.array);
      case 'store':
        return this.store(stmt);
      case 'if': {
        const test = this.of(stmt.test);
        return this.branch(stmt, [
          [test, stmt.then],
          [this.terms.apply('not', test), stmt.otherwise],
        ]);
      }
      case 'switch':
        return this.select(stmt);
      case 'block':
      case 'loop':
        return this.labelled(stmt);
      case 'jump':
        this.jump(stmt.label);
        return (this.path = undefined);
      case 'invoke':
        return this.call(stmt);
      case 'function':
        return undefined;
      default:
        return this.effect(stmt);
    }
  }

  private run(body: Stmt[]): void {
    for (const stmt of body) {
      if (++this.statements > MAX_STATEMENTS) this.path = undefined;
      if (!this.path) return;
      this.step(stmt);
    }
  }
}
