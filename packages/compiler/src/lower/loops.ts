// Every loop becomes `loop { test; block { body }; update }`, and `continue` leaves the block.
import type { NodePath } from '@babel/traverse';
import { assign, constant, declare, jump, not, op, read, variable, when } from '../ir/build';
import type { Expr, Label, Span, Stmt } from '../ir/nodes';
import { unrollHint } from '../frontend/hints';
import { spanOf } from '../frontend/parse';

import { assignTo } from './assignments';
import { lowerCondition } from './choices';
import { child, type Lowering } from './context';
import { lowerEffect, lowerValue } from './expressions';
import { elementAt, indexable, sizeOf } from './members';
import { bindOrPoison, bindPattern } from './patterns';
import { lowerNested, lowerStatement } from './statements';
import { unsupported } from './unsupported';

/** What runs before the loop, and before and after the body in each round. */
interface LoopParts {
  setup: Stmt[];
  before(leaveUnless: (test: Expr, at: Span) => void): void;
  after(leaveUnless: (test: Expr, at: Span) => void): void;
}

function ordinaryLoop(cx: Lowering, path: NodePath): LoopParts {
  const [init, test, update] = ['init', 'test', 'update'].map((key) => child(path, key));
  const check: LoopParts['before'] = (leaveUnless) => {
    if (test.node) leaveUnless(lowerCondition(cx, test), spanOf(test.node));
  };
  if (path.isDoWhileStatement()) return { setup: [], before: () => {}, after: check };
  const [setup] = cx.aside(() => {
    if (init.node) (init.isVariableDeclaration() ? lowerStatement : lowerEffect)(cx, init);
  });
  return { setup, before: check, after: () => update.node && lowerEffect(cx, update) };
}

function arrayLoop(cx: Lowering, path: NodePath): LoopParts {
  if (path.isForOfStatement({ await: true })) throw unsupported(path.node, '`for await`');
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  const at = spanOf(right.node);
  const list = indexable(cx, lowerValue(cx, right), at);
  const position = variable('position', 'any');
  return {
    setup: [declare(position, constant(0, 'any'), at)],
    before(leaveUnless) {
      leaveUnless(op('lt', [read(position), sizeOf(list)]), at);
      const element = elementAt(cx, list, read(position), spanOf(left.node));
      if (!left.isVariableDeclaration()) return assignTo(cx, left, element);
      const id = child(left, 'declarations.0.id');
      bindOrPoison(cx, id, () => bindPattern(cx, id, element));
    },
    after: () => cx.emit(assign(position, op('add', [read(position), constant(1, 'any')]), at)),
  };
}

export function lowerLoop(cx: Lowering, path: NodePath, names: string[]): void {
  if (path.isForInStatement()) throw unsupported(path.node);
  const at = spanOf(path.node);
  const { setup, before, after } = (path.isForOfStatement() ? arrayLoop : ordinaryLoop)(cx, path);
  const exit: Label = { name: names[0] ?? 'loop' };
  const next: Label = { name: `${exit.name}_next` };
  const leaveUnless = (test: Expr, from: Span): void =>
    cx.emit(when(not(test), [jump(exit, from)], [], from));

  cx.loopDepth++;
  try {
    const [body] = cx.aside(() => {
      before(leaveUnless);
      const inner = lowerNested(cx, [child(path, 'body')], { names, exit, next, implicit: true });
      cx.emit({ kind: 'block', label: next, body: inner, at });
      after(leaveUnless);
    });
    const last = setup.at(-1);
    const counter = last?.kind === 'declare' ? last.variable : undefined;
    cx.emit(...setup, { kind: 'loop', label: exit, body, counter, unroll: unrollHint(path), at });
  } finally {
    cx.loopDepth--;
  }
}

/** A loop that the language itself needs, from 0 up to a constant. */
export function repeat(
  cx: Lowering,
  count: Expr,
  at: Span,
  unrolled: boolean,
  round: (index: Expr) => void,
): void {
  const counter = { ...variable('index', 'any'), at };
  const label = { name: 'each' };
  cx.loopDepth++;
  try {
    const [body] = cx.aside(() => {
      cx.emit(when(not(op('lt', [read(counter), count])), [jump(label, at)], [], at));
      round(read(counter, at));
      cx.emit(assign(counter, op('add', [read(counter), constant(1, 'any')]), at));
    });
    cx.emit(declare(counter, constant(0, 'any'), at));
    cx.emit({ kind: 'loop', label, body, counter, unroll: unrolled ? 'all' : undefined, at });
  } finally {
    cx.loopDepth--;
  }
}
