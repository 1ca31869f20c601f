// Rejects a launch in which a single left its range, if that changes what it stores.
//
// `exp`, `pow`, `sinh`, `cosh` and running products are the sources. What is computed from them has doubts,
// which rules.ts follows from operation to operation. Most come to nothing, as in `1 / (1 + exp(x))`, and
// cost nothing. One that reaches a store or a branch is tested there, and each variable on its way gets
// a companion that holds its cause.
//
//   let e = exp(x)               let e = exp(x), e_huge = select(gt(x, 40f), 1, 0)
//   y[i] = log(e)          =>    if eq(select(isInfinite(e), e_huge, 0), 1) { fail range() }
//                                y[i] = log(e)
import { assign, constant, declare, fail, int, op, read, variable, when } from '../../../ir/build';
import { functionsByLabel } from '../../../ir/functions';
import type {
  Definition,
  Expr,
  If,
  Invoke,
  Kernel,
  Label,
  Stmt,
  Variable,
} from '../../../ir/nodes';
import { statementsIn } from '../../../ir/uses';
import {
  assignedIn,
  declaredIn,
  escapes,
  expressionsOf,
  mapBodies,
  someStatement,
  type Slot,
} from '../../../ir/walk';
import { getOrInsert } from '../../../maps';
import { tidy, tidyControl } from '../../../optimise/tidy';
import { isLiteral } from '../chains';
import { all, anyOf, KINDS, NO_CAUSE, type Doubt, type Doubts, type Kind } from './doubts';
import { whenStored } from './rules';
import { screenTests } from './screen';
import { sourcesIn, type Source } from './sources';
import { StatementDoubts } from './values';

/** What a slot can have a companion for. */
type Aspect = Kind | 'depth';

const clean = (aspect: Aspect): Expr => (aspect === 'depth' ? constant(0, 'f32') : NO_CAUSE);
const build = (doubts: Doubts, aspect: Aspect): Expr =>
  (aspect === 'depth' ? doubts.depth?.() : doubts[aspect]?.cause()) ?? clean(aspect);

/** A branch that only assigns variables leaves its doubts to them. */
const onlyAssigns = (stmt: If): boolean =>
  escapes([stmt]).size === 0 &&
  !someStatement([stmt], ({ kind }) => !/^(declare|assign|if|switch|block|for|jump)$/.test(kind));

class RangeTests {
  /** The doubts that each slot may have. */
  private readonly slots = new Map<Slot, Doubts>();
  /** Only for the doubts that a test depends on. */
  private readonly companions = new Map<Slot, Map<Aspect, Variable>>();
  private readonly functions: Map<Label, Definition>;
  private readonly statements: Stmt[];
  private changed = false;

  constructor(
    private readonly kernel: Kernel,
    private readonly sources: Map<Expr, Source>,
  ) {
    this.functions = functionsByLabel(kernel.body);
    this.statements = statementsIn(kernel.body);
  }

  private doubtsIn(stmt: Stmt): StatementDoubts {
    return new StatementDoubts(stmt, this.sources, (slot) => this.slots.get(slot) ?? {});
  }

  private companion(slot: Slot, aspect: Aspect): Variable {
    const own = getOrInsert(this.companions, slot, () => new Map<Aspect, Variable>());
    this.changed ||= !own.has(aspect);
    const isOfOverflow = slot.kind === 'variable' && (aspect === 'huge' || aspect === 'suspect');
    return getOrInsert(own, aspect, () => ({
      ...variable(`${slot.name}_${aspect}`, clean(aspect).type),
      overflowOf: isOfOverflow ? slot : undefined,
      doubt: aspect,
    }));
  }

  private companionsOf(slot: Slot): [Aspect, Variable][] {
    return [...(this.companions.get(slot) ?? [])];
  }

  /** The doubts that a statement puts into each slot. */
  private flows(stmt: Stmt, own: StatementDoubts): [Slot, Doubts][] {
    switch (stmt.kind) {
      case 'declare':
      case 'assign':
        return [[stmt.variable, stmt.value ? own.of(stmt.value) : {}]];
      case 'store':
        return isLiteral(stmt.array) ? [[stmt.array, own.of(stmt.value)]] : [];
      case 'warp':
        // The thread in which the value left the range is among those that go on with it.
        return stmt.op === 'shuffle' ? [[stmt.result!, own.of(stmt.args[0])]] : [];
      case 'invoke': {
        const { params, results } = this.functions.get(stmt.callee)!;
        return [
          ...params.map((param, i): [Slot, Doubts] => [param, own.of(stmt.args[i])]),
          ...results.map((one, i): [Slot, Doubts] => [stmt.results[i], this.slots.get(one) ?? {}]),
        ];
      }
      case 'if': {
        const { lost, faint } = own.of(stmt.test);
        if (!(lost ?? faint) || !onlyAssigns(stmt)) return [];
        const inner = declaredIn([stmt]);
        // Where tiny numbers decided the test, what is made of them is much the same either way.
        return [...assignedIn([stmt])]
          .filter((one) => !inner.has(one))
          .map((one) => [
            one,
            this.slots.get(one)?.tiny ? { lost, tiny: faint } : { lost: anyOf(lost, faint) },
          ]);
      }
      default:
        return [];
    }
  }

  /** The doubt that must not hold where a statement runs. */
  private tested(stmt: Stmt, own: StatementDoubts): Doubt | undefined {
    if (stmt.kind === 'declare' || stmt.kind === 'assign' || stmt.kind === 'invoke')
      return undefined;
    const flowsOn =
      (stmt.kind === 'store' && isLiteral(stmt.array) && stmt.value) ||
      (stmt.kind === 'warp' && stmt.op === 'shuffle' && stmt.args[0]);
    const used = expressionsOf(stmt).filter((expr) => expr !== flowsOn);
    const doubt = anyOf(...used.map((expr) => whenStored(own.of(expr))));
    return doubt && stmt.kind === 'if' && onlyAssigns(stmt) ? undefined : doubt;
  }

  private widen(slot: Slot, given: Doubts): void {
    const known = getOrInsert(this.slots, slot, (): Doubts => ({}));
    for (const kind of KINDS) {
      const sources = anyOf(known[kind], given[kind])?.sources;
      if (!sources || sources.size === known[kind]?.sources.size) continue;
      known[kind] = { sources, cause: () => read(this.companion(slot, kind)) };
      this.changed = true;
    }
    const getsDepth = !!given.depth && !known.depth && slot.kind === 'variable';
    if (getsDepth) known.depth = () => read(this.companion(slot, 'depth'));
    this.changed ||= getsDepth || (!!given.signed && !known.signed);
    known.signed ||= given.signed;
  }

  private untilSettled(order: Stmt[], step: (stmt: Stmt) => unknown): void {
    do {
      this.changed = false;
      order.forEach(step);
    } while (this.changed);
  }

  private rejecting(doubt: Doubt, own: StatementDoubts): Stmt[] {
    if (doubt.only) {
      // The first test seldom holds, so a branch on it skips the others.
      const [first, others] = [doubt.only.test(), [] as Expr[]];
      let inner = doubt.only.doubt;
      for (; inner.only; inner = inner.only.doubt) others.push(inner.only.test());
      const rest = this.rejecting(inner, own);
      return [when(first, others.length > 0 ? [when(all(...others), rest)] : rest)];
    }
    const cause = own.keep('cause', doubt.cause());
    const cases = [...this.sources.values()]
      .filter(({ number }) => doubt.sources.has(number))
      .map(({ number, expr }) =>
        when(op('eq', [cause, int(number)]), [fail(expr.at ?? this.kernel.at, [], 'range')]),
      );
    return cases.length > 1 ? [when(op('ne', [cause, NO_CAUSE]), cases)] : cases;
  }

  private cleaned(slots: Slot[], put: typeof declare | typeof assign): Stmt[] {
    return slots.flatMap((slot) =>
      this.companionsOf(slot).map(([aspect, companion]) => put(companion, clean(aspect))),
    );
  }

  /** Companions go in and out of a function after its own values. */
  private withCompanions(stmt: Definition): Stmt {
    const extended = (own: Variable[]): Variable[] => [
      ...own,
      ...own.flatMap((one) => this.companionsOf(one).map(([, companion]) => companion)),
    ];
    const body = [...this.cleaned(stmt.results, assign), ...stmt.body];
    return { ...stmt, params: extended(stmt.params), results: extended(stmt.results), body };
  }

  private call(stmt: Invoke, own: StatementDoubts): Stmt[] {
    const { params, results } = this.functions.get(stmt.callee)!;
    const args = params.flatMap((param, i) =>
      this.companionsOf(param).map(([aspect]) => build(own.of(stmt.args[i]), aspect)),
    );
    const [outputs, after]: [Variable[], Stmt[]] = [[], []];
    results.forEach((result, i) => {
      const wanted = this.companions.get(stmt.results[i]);
      for (const aspect of wanted?.keys() ?? []) this.companion(result, aspect);
      for (const [aspect, companion] of this.companionsOf(result)) {
        outputs.push({ ...companion });
        if (wanted?.has(aspect)) after.push(assign(wanted.get(aspect)!, read(outputs.at(-1)!)));
      }
    });
    const [before, named] = own.finish() as [Stmt[], Invoke];
    const call = {
      ...named,
      args: [...named.args, ...args],
      results: [...named.results, ...outputs],
    };
    return [...before, ...outputs.map((output) => declare(output)), call, ...after];
  }

  private instrumented(stmt: Stmt, inside = (body: Stmt[]): Stmt[] => body): Stmt[] {
    if (stmt.kind === 'function')
      return [this.withCompanions({ ...stmt, body: inside(stmt.body) })];
    if (stmt.kind === 'allocate') return [stmt, ...this.cleaned([stmt.array], declare)];
    const own = this.doubtsIn(stmt);
    if (stmt.kind === 'invoke') return this.call(stmt, own);
    const doubt = this.tested(stmt, own);
    const tests = doubt ? this.rejecting(doubt, own) : [];
    // An array has one companion for all its elements, and a branch adds to what its arms have left.
    const adds = stmt.kind === 'store' || stmt.kind === 'if';
    const updates = this.flows(stmt, own).flatMap(([slot, doubts]) =>
      this.companionsOf(slot).flatMap(([aspect, companion]) => {
        if (adds && !doubts[aspect]) return [];
        const value = own.keep(aspect, build(doubts, aspect));
        if (stmt.kind === 'declare') return declare(companion, value);
        return assign(companion, adds ? op('max', [read(companion), value]) : value);
      }),
    );
    const [before, named] = own.finish();
    return [...before, ...tests, mapBodies(named, inside), ...updates];
  }

  /** Undefined if nothing needs a test. */
  body(): Stmt[] | undefined {
    const { statements } = this;
    const widen = (stmt: Stmt): void =>
      this.flows(stmt, this.doubtsIn(stmt)).forEach(([slot, doubts]) => this.widen(slot, doubts));
    // What a branch leaves to a variable depends on whether that may be tiny.
    this.untilSettled(
      statements.filter(({ kind }) => kind !== 'if'),
      widen,
    );
    this.untilSettled(statements, widen);
    if (!statements.some((stmt) => this.tested(stmt, this.doubtsIn(stmt)))) return undefined;
    // Building the code is what shows which companions it needs.
    this.untilSettled(statements.toReversed(), (stmt) => this.instrumented(stmt));
    const run = (body: Stmt[]): Stmt[] => body.flatMap((stmt) => this.instrumented(stmt, run));
    return run(this.kernel.body);
  }
}

export function testRanges(kernel: Kernel): Kernel {
  const { f32, strict, unchecked } = kernel.options;
  const sources = f32 || strict || unchecked ? undefined : sourcesIn(kernel.body);
  if (!sources?.size) return kernel;
  // With no `continue`, more branches only assign.
  const nested = { ...kernel, body: tidyControl(kernel.body, [kernel.exit], true) };
  const body = new RangeTests(nested, sources).body();
  return body ? tidy({ ...kernel, body: screenTests(body) }) : kernel;
}
