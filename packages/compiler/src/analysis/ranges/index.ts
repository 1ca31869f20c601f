// Range analysis. It walks a routine with each integer as a polynomial in thread indexes, arguments
// and loop rounds, and rewrites it: guards go, wide arithmetic narrows, and operations that cannot
// wrap are marked plain. When speculative, it may also assume what the launch can check.
import { read } from '../../ir/build';
import { asLoop } from '../../ir/expand';
import {
  isInteger,
  type Declare,
  type Expr,
  type For,
  type If,
  type Kernel,
  type Label,
  type Loop,
  type Routine,
  type Stmt,
  type Switch,
  type Variable,
} from '../../ir/nodes';
import {
  assignedIn,
  declaredIn,
  mapExpressions,
  resultsOf,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { variablesThatMatter } from './demand';
import { Domain, MAX_CASES, rangeOf, type Amount, type Known } from './domain';
import { Evaluator, type Access } from './expressions';
import { Guesses, strideOf, type Invariant } from './loops';
import { fact, type Fact, type Needs } from './polynomial';
import type { Path } from './prover';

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
  private readonly mutable: Set<Variable>;
  private readonly mattering: Set<Slot>;
  private readonly guesses: Guesses;

  constructor(
    routine: Routine,
    private readonly domain: Domain,
  ) {
    this.mutable = assignedIn(routine.body);
    visitStatements(routine.body, (stmt) => stmt.kind === 'for' && this.mutable.add(stmt.counter));
    this.mattering = variablesThatMatter(routine.body);
    this.guesses = new Guesses(domain);
    this.evaluator = new Evaluator(domain, (variable) =>
      (this.mutable.has(variable) ? this.state!.values : this.fixed).get(variable),
    );
    for (const param of routine.params) {
      if (param.kind !== 'variable' || !isInteger(param.type)) continue;
      this.fixed.set(param, domain.atLaunch(param, read(param), rangeOf(param.type)));
    }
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
      case 'assign': {
        const { variable } = stmt;
        const result =
          stmt.value && evaluator.evaluate(stmt.value, state.path, this.mattering.has(variable));
        const tracked = variable.type === 'bool' || isInteger(variable.type);
        if (tracked)
          (this.mutable.has(variable) ? state.values : this.fixed).set(variable, result?.known);
        return result ? { ...stmt, value: result.expr } : stmt;
      }
      case 'store': {
        const value = evaluator.evaluate(stmt.value, state.path, false).expr;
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
        return this.loop(stmt, state);
      case 'for':
        return this.counted(stmt, state);
      case 'switch':
        return this.cases(stmt, state);
      case 'function': {
        for (const param of stmt.params) this.fixed.set(param, evaluator.unknown(param.type));
        this.state = { values: new Map(), path: undefined };
        const body = this.body(stmt.body);
        this.state = state;
        return { ...stmt, body };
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

  /** The state at the top of any round, under the guesses that still stand. */
  private guess(loop: Loop, before: State, changed: Variable[]): Map<Variable, Invariant> {
    const { evaluator } = this;
    const invariants = new Map<Variable, Invariant>();
    const values = new Map(before.values);
    const counted = changed.filter(
      (variable) => this.mattering.has(variable) && before.values.get(variable),
    );
    this.state = before;
    const strides = counted.map((variable) => {
      const stride = strideOf(variable, loop.body, (other) => changed.includes(other));
      return (
        stride && {
          ...stride,
          step: evaluator.evaluate(stride.step, before.path, true).known as Amount,
        }
      );
    });
    const round = this.domain.fresh({ lo: 0, hi: Infinity }).poly;
    for (const variable of changed) values.set(variable, evaluator.unknown(variable.type));
    counted.forEach((variable, i) => {
      const start = before.values.get(variable) as Amount;
      const stride = strides[i] && { ...strides[i], round };
      invariants.set(variable, this.guesses.invariant(loop, variable, start, before.path, stride));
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
    const logs = [this.domain.needs, this.evaluator.accesses, ...this.arrivals.values()];
    const lengths = logs.map((log) => log.length);
    for (;;) {
      const invariants = this.guess(loop, before, changed);
      this.arrivals.set(loop.label, []);
      const body = this.body(loop.body);
      const end = this.state;
      const held = [...invariants].map(
        ([variable, invariant]) =>
          !end || invariant.verify(end.values.get(variable) as Amount, end.path),
      );
      if (held.every(Boolean)) {
        this.state = this.join(this.arrivals.get(loop.label)!);
        return { ...loop, body };
      }
      logs.forEach((log, i) => (log.length = lengths[i]));
    }
  }
}

export interface Ranged<Analysed extends Routine> {
  routine: Analysed;
  /** What the launch must check before it runs `routine`. */
  needs: Needs;
  accesses: Access[];
}

export function applyRanges<Analysed extends Routine | Kernel>(
  routine: Analysed,
  speculative: boolean,
): Ranged<Analysed> {
  const domain = new Domain('options' in routine ? routine : undefined, speculative);
  const walker = new Walker(routine, domain);
  const body = walker.body(routine.body);
  return {
    routine: { ...routine, body },
    needs: domain.needs,
    accesses: walker.evaluator.accesses,
  };
}
