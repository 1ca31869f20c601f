// Every loop becomes `loop { test; block { body }; update }`, and `continue` leaves the block.
import type { NodePath } from '@babel/traverse';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Label } from '../../ir/nodes';
import { unrollHint } from '../hints';
import { child, spanOf } from '../parse';
import { assignTo } from './assignments';
import { negation, type Builder } from './builder';
import { bind, destructure } from './patterns';
import { unsupported } from './unsupported';

type LeaveUnless = (test: js.Expr) => void;

/** What runs before the loop, and before and after the body in each round. */
interface LoopParts {
  setup: js.Stmt[];
  before(): void;
  after(): void;
}

function ordinaryLoop(b: Builder, path: NodePath, leaveUnless: LeaveUnless): LoopParts {
  const [init, test, update] = ['init', 'test', 'update'].map((key) => child(path, key));
  const check = (): void => void (test.node && leaveUnless(b.condition(test)));
  if (path.isDoWhileStatement()) return { setup: [], before() {}, after: check };
  const setup = b.body(() => (init.isVariableDeclaration() ? b.statement(init) : b.effect(init)));
  return { setup, before: check, after: () => b.effect(update) };
}

function arrayLoop(b: Builder, path: NodePath, leaveUnless: LeaveUnless): LoopParts {
  if (path.isForOfStatement({ await: true })) throw unsupported(path.node, '`for await`');
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  const at = spanOf(right.node);
  const object = b.define({ kind: 'iterable', value: b.value(right), at });
  const name: js.Name = { name: 'position', declaration: 'other', reassigned: true, at };
  const index: js.Read = { kind: 'name', name, at };
  const whole = (value: number): js.Expr => ({ ...constant(value, 'any'), at });
  return {
    setup: [{ kind: 'bind', name, value: whole(0), at }],
    before() {
      const length: js.Expr = { kind: 'member', object, name: 'length', at };
      leaveUnless({ kind: 'op', op: 'lt', args: [index, length], at });
      const element: js.Expr = { kind: 'index', object, index, at: spanOf(left.node) };
      if (!left.isVariableDeclaration()) destructure(b, left, element, assignTo);
      else destructure(b, child(left, 'declarations.0.id'), element, bind);
    },
    after() {
      const value: js.Expr = { kind: 'op', op: 'add', args: [index, whole(1)], at };
      b.emit({ kind: 'assign', target: index, value, at });
    },
  };
}

export function loop(b: Builder, path: NodePath, names: string[] = []): void {
  if (path.isForInStatement()) throw unsupported(path.node);
  const label: Label = { name: names[0] ?? 'loop' };
  const next: Label = { name: `${label.name}_next` };
  const leaveUnless: LeaveUnless = (test) => {
    const then: js.Stmt[] = [{ kind: 'jump', label, at: test.at }];
    b.emit({ kind: 'if', test: negation(test), then, otherwise: [], at: test.at });
  };
  const parts = (path.isForOfStatement() ? arrayLoop : ordinaryLoop)(b, path, leaveUnless);
  const at = spanOf(path.node);
  const body = b.body(() => {
    parts.before();
    const target = { names, exit: label, next, implicit: true };
    const inner = b.body(() => b.statement(child(path, 'body')), target);
    b.emit({ kind: 'block', label: next, body: inner, at });
    parts.after();
  });
  b.emit({ kind: 'loop', label, setup: parts.setup, body, unroll: unrollHint(path), at });
}
