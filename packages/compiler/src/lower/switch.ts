// A `switch` over constants stays one. Any other tries its tests in turn.
import type { NodePath } from '@babel/traverse';
import { declaredType } from '../frontend/annotations';
import { spanOf } from '../frontend/parse';
import { assign, constant, declare, fail, op, read, variable, when } from '../ir/build';
import type { Const, Expr, Span, Stmt } from '../ir/nodes';
import { child, children, type Lowering } from './context';
import { lowerScalar } from './expressions';
import { declareBinding } from './patterns';
import { lowerNested } from './statements';

interface Case {
  /** What evaluating the test does, and whether it matches. Absent for `default`. */
  test?: [Stmt[], Expr];
  /** What it compares with. */
  values: Expr[];
  body: Stmt[];
}

/** A `let` in one case is in scope in the others. */
function hoistSharedBindings(cx: Lowering, path: NodePath): void {
  for (const binding of Object.values(path.scope.bindings)) {
    if (binding.scope.block !== path.node || !binding.path.isVariableDeclarator()) continue;
    const home = binding.path.parentPath.parentPath!;
    const uses = [...binding.referencePaths, ...binding.constantViolations];
    if (uses.every((use) => use.isDescendant(home))) continue;
    const id = binding.path.get('id');
    declareBinding(cx, binding, id.isIdentifier() ? declaredType(id) : undefined);
  }
}

/** Tries the tests in order, and runs `enter(i)` for the case that is chosen, or for none. */
function dispatch(
  subject: Expr,
  cases: Case[],
  enter: (position: number) => Stmt[],
  at: Span,
): Stmt[] {
  const fallback = cases.findIndex(({ test }) => !test);
  const otherwise = enter(fallback < 0 ? cases.length : fallback);
  if (
    subject.kind !== 'const' &&
    cases.every(
      ({ test, values }) =>
        !test || (test[0].length === 0 && values.every(({ kind }) => kind === 'const')),
    )
  ) {
    const arms = cases.flatMap(({ test, values }, i) =>
      test ? [{ values: values as Const[], body: enter(i) }] : [],
    );
    return [{ kind: 'switch', subject, cases: arms, otherwise, at }];
  }
  return cases.reduceRight(
    (rest, { test }, i) => (test ? [...test[0], when(test[1], enter(i), rest, test[1].at)] : rest),
    otherwise,
  );
}

/** Joins `case 1: case 2: body` into one case, where the tests have no side effects. */
function mergeEmptyCases(cases: Case[]): Case[] {
  const merged: Case[] = [];
  for (const { test, values, body } of cases) {
    const previous = merged.at(-1);
    if (previous?.test && previous.body.length === 0 && test?.[0].length === 0) {
      previous.test[1] = op('or', [previous.test[1], test[1]], 'bool', test[1].at);
      previous.values.push(...values);
      previous.body = body;
    } else {
      merged.push({ test, values, body });
    }
  }
  return merged;
}

export function lowerSwitch(cx: Lowering, path: NodePath): void {
  const at = spanOf(path.node);
  const subject = cx.keep(lowerScalar(cx, child(path, 'discriminant')), 'subject');
  hoistSharedBindings(cx, path);
  const exit = { name: 'switch' };
  const cases = mergeEmptyCases(
    children(path, 'cases').map((one): Case => {
      const test = child(one, 'test');
      const values: Expr[] = [];
      const matches = (): Expr =>
        op('eq', [subject, (values[0] = lowerScalar(cx, test))], 'bool', spanOf(test.node));
      return {
        values,
        test: test.node ? cx.aside(matches) : undefined,
        body: lowerNested(cx, children(one, 'consequent'), { names: [], exit, implicit: true }),
      };
    }),
  );

  // It stays only if a variable would have no value without it: see analysis/assigned.ts.
  const unmatched = (i: number): Stmt[] =>
    i === cases.length && cases.length > 0
      ? [fail(spanOf(child(path, 'discriminant').node), [], 'unmatched')]
      : [];
  const fallsThrough = cases.slice(0, -1).some(({ body }) => body.at(-1)?.kind !== 'jump');
  if (!fallsThrough) {
    return cx.emit({
      kind: 'block',
      label: exit,
      body: dispatch(subject, cases, (i) => cases[i]?.body ?? unmatched(i), at),
      at,
    });
  }
  const entry = variable('entry', 'any');
  const reached = (i: number): Expr => op('le', [read(entry, at), constant(i, 'any')]);
  const always = cases.some(({ test }) => !test) ? cases.length - 1 : -1;
  const body = [
    declare(entry, undefined, at),
    ...dispatch(
      subject,
      cases,
      (i) => [...unmatched(i), assign(entry, constant(i, 'any'), at)],
      at,
    ),
    ...cases.flatMap((one, i) => (i === always ? one.body : [when(reached(i), one.body, [], at)])),
  ];
  cx.emit({ kind: 'block', label: exit, body, at });
}
