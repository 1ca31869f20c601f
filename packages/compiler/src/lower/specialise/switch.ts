// A `switch` over constants stays one. Any other tries its tests in turn. Where cases run on into the
// next, the dispatch only picks a number, and each body runs if it comes at or after that one.
import {
  assign,
  block,
  constant,
  declare,
  fail,
  jump,
  op,
  read,
  variable,
  when,
} from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Const, Expr, Label, Span, Stmt } from '../../ir/nodes';
import { mayComplete } from '../../ir/walk';
import { LIMITS } from '../../limits';
import type { Lowering } from '../context';
import { scalarOf } from './expressions';

interface Case {
  /** What evaluating its first value does. */
  effects: Stmt[];
  /** What it compares with. `default` has none. */
  values: Expr[];
  body: Stmt[];
}

const isConstant = (value: Expr): value is Const => value.kind === 'const';

/** Runs `enter(i)` for the case that is chosen, or with the count of cases for none. */
function dispatch(
  subject: Expr,
  cases: Case[],
  enter: (position: number) => Stmt[],
  at: Span,
): Stmt[] {
  const fallback = cases.findIndex(({ values }) => values.length === 0);
  const otherwise = enter(fallback < 0 ? cases.length : fallback);
  const arms = cases.flatMap((one, i) => (i === fallback ? [] : { ...one, body: enter(i) }));
  const isTable = arms.every(
    ({ effects, values }) => effects.length === 0 && values.every(isConstant),
  );
  if (isTable && !isConstant(subject)) {
    const table = arms.map(({ values, body }) => ({ values: values as Const[], body }));
    return [{ kind: 'switch', subject, cases: table, otherwise, at }];
  }
  // Halves keep the tree shallow.
  const matches = (values: Expr[]): Expr => {
    const [half, from] = [Math.ceil(values.length / 2), values.at(-1)!.at];
    if (values.length === 1) return op('eq', [subject, values[0]], 'bool', from);
    return op('or', [values.slice(0, half), values.slice(half)].map(matches), 'bool', from);
  };
  const attempt = ({ effects, values }: Case, then: Stmt[], rest: Stmt[] = []): Stmt[] => [
    ...effects,
    when(matches(values), then, rest, values.at(-1)!.at),
  ];
  if (arms.length <= LIMITS.chain)
    return arms.reduceRight((rest, arm) => attempt(arm, arm.body, rest), otherwise);
  const label = { name: 'cases' };
  const tests = arms.flatMap((arm) =>
    attempt(arm, mayComplete(arm.body) ? [...arm.body, jump(label, at)] : arm.body),
  );
  return [block(label, [...tests, ...otherwise], at)];
}

/** `case 1: case 2: body` gives one case, where the later tests have no effects. */
function casesOf(cx: Lowering, written: js.Switch['cases']): Case[] {
  const cases: Case[] = [];
  for (const { test, body: statements } of written) {
    const [effects, values] = cx.aside((): Expr[] => {
      if (!test) return [];
      cx.run(test.body);
      return [{ ...scalarOf(cx, test.value), at: test.value.at }];
    });
    const [body] = cx.aside(() => cx.run(statements));
    const previous = cases.at(-1);
    if (test && effects.length === 0 && previous?.values.length && previous.body.length === 0) {
      previous.values.push(...values);
      previous.body = body;
    } else {
      cases.push({ effects, values, body });
    }
  }
  return cases;
}

export function specialiseSwitch(cx: Lowering, stmt: js.Switch, exit: Label): void {
  const { at } = stmt;
  const subject = cx.keep(scalarOf(cx, stmt.subject), 'subject');
  const cases = casesOf(cx, stmt.cases);
  // It stays only if a variable would have no value without it: see analysis/assigned.ts.
  const unmatched = (i: number): Stmt[] =>
    i === cases.length && cases.length > 0 ? [fail(stmt.subject.at, [], 'unmatched')] : [];
  const fallsThrough = cases.slice(0, -1).some(({ body }) => body.at(-1)?.kind !== 'jump');
  if (!fallsThrough) {
    const enter = (i: number): Stmt[] => cases[i]?.body ?? unmatched(i);
    return cx.emit(block(exit, dispatch(subject, cases, enter, at), at));
  }
  const entry = variable('entry', 'any');
  const enter = (i: number): Stmt[] => [...unmatched(i), assign(entry, constant(i, 'any'), at)];
  const reached = (i: number): Expr => op('le', [read(entry, at), constant(i, 'any')]);
  const always = cases.some(({ values }) => values.length === 0) ? cases.length - 1 : -1;
  const body = [
    declare(entry, undefined, at),
    ...dispatch(subject, cases, enter, at),
    ...cases.flatMap((one, i) => (i === always ? one.body : [when(reached(i), one.body, [], at)])),
  ];
  cx.emit(block(exit, body, at));
}
