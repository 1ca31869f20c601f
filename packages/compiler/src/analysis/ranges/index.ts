// Range analysis. It walks a routine with each whole number as a polynomial in thread indexes, arguments
// and loop rounds. It drops the guards that cannot fail, and notes the range of each double that is whole.
// When speculative, it may also assume what the launch can check.
import { convert, isOp, op, read } from '../../ir/build';
import { asLoop } from '../../ir/expand';
import {
  isKernel,
  isWord,
  type Assign,
  type Declare,
  type Definition,
  type Expr,
  type For,
  type If,
  type Label,
  type Loop,
  type Routine,
  type Stmt,
  type Switch,
  type Variable,
} from '../../ir/nodes';
import { assignedIn, declaredIn, mapExpressions, resultsOf, someStatement } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import {
  Domain,
  I32,
  inside,
  intersect,
  MAX_CASES,
  MAX_COUNTER_STEP,
  rangeOf,
  type Amount,
  type Known,
} from './domain';
import { Evaluator, type Access } from './expressions';
import { Held } from './held';
import { Guesses, strideOf, type Invariant } from './loops';
import { fact, type Fact, type Interval, type Needs } from './polynomial';
import type { Path } from './prover';
import { inAnyThread, roundsOf, withOrderedTest } from './rounds';
import type { Survey } from './survey';

interface State {
  /** The variables that are assigned more than once. */
  values: Map<Variable, Known>;
  path: Path;
}

function commonTail(a: Path, b: Path): Path {
  let [x, y] = [a, b];
  while (x && y && x !== y) {
    if (x.depth >= y.depth) x = x.rest;
    else y = y.rest;
  }
  return x === y ? x : undefined;
}

function factsSince(path: Path, tail: Path): Fact[] {
  const facts: Fact[] = [];
  for (let node = path; node && node !== tail; node = node.rest) facts.push(node.fact);
  return facts.reverse();
}

class Walker {
  readonly evaluator: Evaluator;
  /** Undefined where no thread can be. */
  private state: State | undefined = { values: new Map(), path: undefined };
  private readonly fixed = new Map<Variable, Known>();
  private readonly arrivals = new Map<Label, State[]>();
  private readonly functions = new Map<Label, Definition>();
  /** The variables that the loops around this place take from round to round. */
  private carried: Variable[] = [];
  private readonly guesses: Guesses;
  /** The guesses about a loop must find the same one in the next walk. */
  private readonly orderedLoops = new Map<Loop, Loop>();
  /** What the launch has checked already. */
  private readonly assumed: Path;

  constructor(
    private readonly survey: Survey,
    private readonly domain: Domain,
    private readonly held: Held,
  ) {
    this.guesses = new Guesses(domain);
    this.evaluator = new Evaluator(domain, {
      valueOf: (variable) => this.valuesOf(variable, this.state!).get(variable),
      elementOf: (array) => held.get(array, domain),
      wantsSmall: (expr, operand) => survey.wantsSmall(expr, operand),
      isStraight: !someStatement(survey.routine.body, ({ kind }) =>
        /^(for|loop|atomic)$/.test(kind),
      ),
    });
    for (const param of survey.routine.params) {
      if (param.kind !== 'variable' || !isWord(param.type)) continue;
      this.fixed.set(param, domain.atLaunch(param, read(param), rangeOf(param.type)));
    }
    const facts = survey.assumed.flatMap(
      (test) => this.evaluator.condition(test, undefined).known.whenTrue ?? [],
    );
    this.assumed = this.state!.path = domain.assume(undefined, facts);
  }

  private valuesOf(variable: Variable, { values }: State): Map<Variable, Known> {
    return this.survey.mutable.has(variable) ? values : this.fixed;
  }

  body(body: Stmt[]): Stmt[] {
    const rewritten: Stmt[] = [];
    for (const stmt of body) if (this.state) rewritten.push(this.statement(stmt, this.state));
    return rewritten;
  }

  private statement(stmt: Stmt, state: State): Stmt {
    const { evaluator } = this;
    switch (stmt.kind) {
      case 'declare':
      case 'assign':
        return this.assignment(stmt, state);
      case 'store': {
        const { array } = stmt;
        const matters = this.survey.matters(array);
        const { expr: value, known } = evaluator.evaluate(stmt.value, state.path, matters);
        this.held.put(array, known, this.domain, state.path, matters);
        return { ...stmt, value, ...evaluator.access(stmt, state.path, true) };
      }
      case 'jump':
        this.arrivals.get(stmt.label)?.push(state);
        this.state = undefined;
        return stmt;
      case 'if':
        return this.branch(stmt, state);
      case 'block': {
        this.arrivals.set(stmt.label, []);
        const body = this.body(stmt.body);
        this.state = this.join([...this.arrivals.get(stmt.label)!, this.state]);
        return { ...stmt, body };
      }
      case 'loop':
        return this.loop(this.ordered(stmt, state), state);
      case 'for':
        return this.counted(stmt, state);
      case 'switch':
        return this.cases(stmt, state);
      case 'function': {
        this.functions.set(stmt.label, stmt);
        this.state = { values: new Map(), path: this.assumed };
        for (const param of stmt.params)
          this.valuesOf(param, this.state).set(param, this.fromElsewhere(param));
        const body = this.body(stmt.body);
        this.state = state;
        return { ...stmt, body };
      }
      case 'invoke': {
        const { params, results } = this.functions.get(stmt.callee)!;
        const args = stmt.args.map((arg, i) => this.passOn(arg, params[i], state));
        stmt.results.forEach((result, i) =>
          state.values.set(result, this.fromElsewhere(results[i])),
        );
        return { ...stmt, args };
      }
      case 'warp': {
        const [moved, ...rest] = stmt.args;
        const { result } = stmt;
        const args = [
          result
            ? this.passOn(moved, result, state)
            : evaluator.evaluate(moved, state.path, false).expr,
          ...rest.map((arg) => evaluator.evaluate(arg, state.path, false).expr),
        ];
        if (result) state.values.set(result, this.fromElsewhere(result));
        return { ...stmt, args };
      }
      case 'fail': {
        const args = stmt.args.map((arg) => evaluator.evaluate(arg, state.path, false).expr);
        const [index, length] = stmt.args;
        return stmt.guard && evaluator.isWithin(index, length, state.path)
          ? { ...stmt, args, guard: 'provable' }
          : { ...stmt, args };
      }
      default: {
        const evaluated = (expr: Expr): Expr => evaluator.evaluate(expr, state.path, false).expr;
        const rewritten =
          stmt.kind === 'atomic'
            ? {
                ...stmt,
                args: stmt.args.map(evaluated),
                ...evaluator.access(stmt, state.path, true),
              }
            : mapExpressions(stmt, evaluated);
        for (const result of resultsOf(stmt))
          if (state.values.has(result)) state.values.set(result, evaluator.unknown(result.type));
        return rewritten;
      }
    }
  }

  /** Evaluates what goes to another function or thread. */
  private passOn(value: Expr, to: Variable, { path }: State): Expr {
    const matters = this.survey.matters(to);
    const { expr, known } = this.evaluator.evaluate(value, path, matters);
    this.held.put(to, known, this.domain, path, matters);
    return expr;
  }

  private fromElsewhere(slot: Variable): Known {
    return this.held.get(slot, this.domain) ?? this.evaluator.unknown(slot.type);
  }

  private assignment(stmt: Declare | Assign, state: State): Stmt {
    const { survey, domain } = this;
    const { variable } = stmt;
    const values = this.valuesOf(variable, state);
    if (!stmt.value) {
      // It is not read before it is set, so it may as well be thought 0.
      values.set(variable, survey.isWhole(variable) ? domain.fresh({ lo: 0, hi: 0 }) : undefined);
      return stmt;
    }
    const matters = survey.matters(variable);
    let { expr: value, known } = this.evaluator.evaluate(stmt.value, state.path, matters);
    const overflows = this.mayOverflow(variable, values.get(variable), known);
    const fit = overflows
      ? op('fit', [value], 'i32', stmt.value.at ?? stmt.at)
      : isOp(value, 'convert') && value.args[0];
    if (fit && isOp(fit, 'fit') && variable.type === 'f64') {
      const isTested = survey.isUsedWhole(variable);
      value = convert(isTested ? fit : convert(op('wrap', fit.args, 'i32'), fit.type), 'f64');
      const counted = known as Amount;
      known =
        overflows && isTested
          ? { ...counted, ...intersect(counted, I32) }
          : domain.fresh(rangeOf(fit.type));
      this.evaluator.wholes.set(value, known);
    }
    values.set(variable, known);
    if (survey.results.has(variable)) this.held.put(variable, known, domain, state.path, matters);
    return { ...stmt, value };
  }

  /** Whether a counter of 32 bits takes a step that is not proved to fit. */
  private mayOverflow(variable: Variable, before: Known, after: Known): boolean {
    if (this.survey.isKeptToWord(variable)) return !inside(after as Amount, I32);
    if (variable.type !== 'f64' || !before || !after || !this.carried.includes(variable))
      return false;
    const [from, to] = [before, after] as Amount[];
    if (from.nan || to.nan || !inside(from, I32) || inside(to, I32)) return false;
    return Math.abs(to.poly.minus(from.poly).constant ?? Infinity) <= MAX_COUNTER_STEP;
  }

  /** Walks a body that runs where some facts hold. With none, it never runs. */
  private arm(body: Stmt[], state: State, facts?: Fact[]): [Stmt[], State | undefined] {
    this.state = facts && {
      values: new Map(state.values),
      path: this.domain.assume(state.path, facts),
    };
    return [this.body(body), this.state];
  }

  private cases(stmt: Switch, state: State): Stmt {
    const { expr: subject, known } = this.evaluator.evaluate(stmt.subject, state.path, true);
    const { poly } = known as Amount;
    const arms = stmt.cases.map(({ values, body }) => {
      const sorted = values.map(({ value }) => value).sort((a, b) => a - b);
      return this.arm(body, state, [
        fact(poly.minus(sorted[0])),
        fact(poly.times(-1).plus(sorted.at(-1)!)),
      ]);
    });
    const [otherwise, after] = this.arm(stmt.otherwise, state, []);
    this.state = this.join([...arms.map(([, end]) => end), after]);
    const cases = stmt.cases.map(({ values }, i) => ({ values, body: arms[i][0] }));
    return { ...stmt, subject, cases, otherwise };
  }

  /** Its counter is found as any variable with a stride is. */
  private counted(stmt: For, state: State): Stmt {
    const [start, loop] = asLoop(stmt);
    const from = (this.statement(start, state) as Declare).value!;
    const [to, step] = [stmt.to, stmt.step].map(
      (expr) => this.evaluator.evaluate(expr, state.path, true).expr,
    );
    const body = this.loop(loop, state).body.slice(1);
    const last = body.at(-1);
    const advances = last?.kind === 'assign' && last.variable === stmt.counter;
    if (advances) body.pop();
    const plain = !advances || last.value.kind !== 'op' || last.value.plain;
    this.state?.values.delete(stmt.counter);
    return { ...stmt, from, to, step, plain, body };
  }

  private branch(stmt: If, state: State): Stmt {
    const { expr: test, known } = this.evaluator.condition(stmt.test, state.path);

    const [then, afterThen] = this.arm(stmt.then, state, known.whenTrue);
    const [otherwise, afterOtherwise] = this.arm(stmt.otherwise, state, known.whenFalse);
    this.state = this.join([afterThen, afterOtherwise]);
    return { ...stmt, test, then, otherwise };
  }

  private join(incoming: (State | undefined)[]): State | undefined {
    const states = incoming.filter((state) => state !== undefined);
    if (states.length <= 1) return states[0];
    const path = states.map((state) => state.path).reduce(commonTail);
    const extra = states.map((state) =>
      states.length > MAX_CASES ? [] : factsSince(state.path, path),
    );
    const values = new Map<Variable, Known>();
    for (const variable of states[0].values.keys()) {
      // One that some path lacks has gone out of scope.
      if (!states.every((state) => state.values.has(variable))) continue;
      const options = states.map((state, i) => ({
        known: state.values.get(variable),
        facts: extra[i],
      }));
      values.set(variable, this.domain.oneOf(options));
    }
    return { values, path };
  }

  private ordered(loop: Loop, { path }: State): Loop {
    const amountOf = (expr: Expr): Amount | undefined => this.evaluator.amountOf(expr, path);
    const ordered = withOrderedTest(loop, amountOf, this.domain, path);
    return ordered ? getOrInsert(this.orderedLoops, loop, () => ordered) : loop;
  }

  /** The state at the top of any round, under the guesses that still stand. */
  private guess(loop: Loop, before: State, changed: Variable[]): Map<Variable, Invariant> {
    const { evaluator, survey, domain } = this;
    const invariants = new Map<Variable, Invariant>();
    const values = new Map(before.values);
    const counted = changed.filter(
      (variable) =>
        before.values.get(variable) &&
        (variable.type === 'f64'
          ? survey.isWhole(variable)
          : isWord(variable.type) && survey.matters(variable)),
    );
    this.state = before;
    const amountOf = (expr: Expr): Amount | undefined => evaluator.amountOf(expr, before.path);
    const steps = counted.map((variable) => {
      const stride = strideOf(variable, loop.body, (other) => changed.includes(other));
      return stride && amountOf(stride.sign > 0 ? stride.step : op('neg', [stride.step]));
    });
    const rounds = roundsOf(loop, amountOf, domain);
    // A counter alone has its own test for a bound.
    const isBounded = counted.filter(({ type }) => type === 'f64').length > 1;
    const round = domain.fresh({ lo: 0, hi: Infinity }, (self) =>
      isBounded ? [rounds.poly.minus(self)] : [],
    ).poly;
    let most: Amount | undefined;
    const longest = (): Amount =>
      (most ??= isBounded ? inAnyThread(rounds, domain, before.path) : rounds);
    for (const variable of changed) values.set(variable, evaluator.unknown(variable.type));
    counted.forEach((variable, i) => {
      const start = before.values.get(variable) as Amount;
      const matters = survey.matters(variable);
      const entry = { start, path: before.path, matters, round, rounds, longest, step: steps[i] };
      invariants.set(variable, this.guesses.invariant(loop, variable, entry));
      values.set(variable, invariants.get(variable)!.amount);
    });
    this.state = { values, path: before.path };
    return invariants;
  }

  private loop(loop: Loop, before: State): Loop {
    const local = declaredIn(loop.body);
    const changed = [...assignedIn(loop.body)].filter(
      (variable) => !local.has(variable) && before.values.has(variable),
    );
    const logs = [
      this.domain.needs,
      this.domain.guardNeeds,
      this.evaluator.accesses,
      ...this.arrivals.values(),
    ];
    const lengths = logs.map((log) => log.length);
    const outer = this.carried;
    this.carried = [...outer, ...changed];
    for (;;) {
      const invariants = this.guess(loop, before, changed);
      this.arrivals.set(loop.label, []);
      const body = this.body(loop.body);
      const end = this.state;
      const held = [...invariants].map(
        ([variable, invariant]) =>
          !end || invariant.verify(end.values.get(variable) as Amount | undefined, end.path),
      );
      if (held.every(Boolean)) {
        this.state = this.join(this.arrivals.get(loop.label)!);
        this.carried = outer;
        return { ...loop, body };
      }
      logs.forEach((log, i) => (log.length = lengths[i]));
    }
  }
}

export interface Ranged<Analysed extends Routine> {
  routine: Analysed;
  /** The range of each of its doubles that is surely whole and finite, but for constants. */
  wholes: WeakMap<Expr, Interval>;
  /** What the launch must check before it runs `routine`. */
  needs: Needs;
  /** What it must check too, unless the `provable` accesses get their guards back. */
  guardNeeds: Needs;
  accesses: Access[];
}

export function applyRanges<Analysed extends Routine>(
  survey: Survey<Analysed>,
  speculative: boolean,
): Ranged<Analysed> {
  const { routine, wraps } = survey;
  const held = new Held((slot) => survey.isWhole(slot));
  for (;;) {
    const domain = new Domain(isKernel(routine) ? routine : undefined, wraps, speculative);
    const walker = new Walker(survey, domain, held);
    const body = walker.body(routine.body);
    const { wholes, accesses } = walker.evaluator;
    if (!held.restart())
      return {
        routine: { ...routine, body },
        wholes,
        needs: domain.needs,
        guardNeeds: domain.guardNeeds,
        accesses,
      };
  }
}
