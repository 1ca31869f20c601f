// Every loop becomes `loop { test; block { body }; update }`, and `continue` leaves the block.
import type { NodePath } from '@babel/traverse';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Label } from '../../ir/nodes';
import { unrollHint } from '../hints';
import { nameOf } from '../imports';
import { child, spanOf, unwrap } from '../parse';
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
  /** For `for...of`: what starts a round once its test has passed. */
  each?: { list: js.Expr; position: js.Name; start(): void };
}

function ordinaryLoop(b: Builder, path: NodePath, leaveUnless: LeaveUnless): LoopParts {
  const [init, test, update] = ['init', 'test', 'update'].map((key) => child(path, key));
  const check = (): void => void (test.node && leaveUnless(b.condition(test)));
  if (path.isDoWhileStatement()) return { setup: [], before() {}, after: check };
  const setup = b.body(() => (init.isVariableDeclaration() ? b.statement(init) : b.effect(init)));
  return { setup, before: check, after: () => b.effect(update) };
}

/** `list.keys()` and `list.entries()` make no array here, so the list may have any length. */
function listOf(right: NodePath): [list: NodePath, method?: string] {
  const call = unwrap(right);
  const callee =
    call.isCallExpression() && call.node.arguments.length === 0 && child(call, 'callee');
  const name =
    callee && callee.isMemberExpression({ computed: false }) && nameOf(callee.node.property);
  return name === 'keys' || name === 'entries' || name === 'values'
    ? [child(callee as NodePath, 'object'), name]
    : [right];
}

function keysOf(b: Builder, object: js.Expr): js.Expr {
  const { at } = object;
  const owner: js.Expr = { kind: 'outer', definition: { kind: 'global', name: 'Object' }, at };
  const callee: js.Expr = { kind: 'member', object: owner, name: 'keys', at };
  return b.define({ kind: 'call', callee, args: [object], tail: false, at });
}

function arrayLoop(b: Builder, path: NodePath, leaveUnless: LeaveUnless): LoopParts {
  if (path.isForOfStatement({ await: true })) throw unsupported(path.node, '`for await`');
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  const at = spanOf(right.node);
  const [list, method] = path.isForInStatement() ? [right] : listOf(right);
  const given = b.value(list);
  const value = path.isForInStatement() ? keysOf(b, given) : given;
  const object = b.define({ kind: 'iterable', value, at });
  const name: js.Name = { name: 'position', declaration: 'other', reassigned: true, at };
  const index: js.Read = { kind: 'name', name, at };
  const whole = (value: number): js.Expr => ({ ...constant(value, 'any'), at });
  return {
    setup: [{ kind: 'bind', name, value: whole(0), at }],
    before() {
      const length: js.Expr = { kind: 'member', object, name: 'length', at };
      leaveUnless({ kind: 'op', op: 'lt', args: [index, length], at });
    },
    each: {
      list: object,
      position: name,
      start() {
        const element: js.Expr = { kind: 'index', object, index, at: spanOf(left.node) };
        const value: js.Expr =
          method === 'entries'
            ? { kind: 'array', elements: [index, element], at }
            : method === 'keys'
              ? index
              : element;
        if (!left.isVariableDeclaration()) destructure(b, left, value, assignTo);
        else destructure(b, child(left, 'declarations.0.id'), value, bind);
      },
    },
    after() {
      const value: js.Expr = { kind: 'op', op: 'add', args: [index, whole(1)], at };
      b.emit({ kind: 'assign', target: index, value, at });
    },
  };
}

export function loop(b: Builder, path: NodePath, names: string[] = []): void {
  const label: Label = { name: names[0] ?? 'loop' };
  const next: Label = { name: `${label.name}_next` };
  const leaveUnless: LeaveUnless = (test) => {
    const then: js.Stmt[] = [{ kind: 'jump', label, at: test.at }];
    b.emit({ kind: 'if', test: negation(test), then, otherwise: [], at: test.at });
  };
  const parts = (path.isForXStatement() ? arrayLoop : ordinaryLoop)(b, path, leaveUnless);
  const at = spanOf(path.node);
  const before = b.body(parts.before);
  const round = b.body(() => {
    parts.each?.start();
    const target = { names, exit: label, next, implicit: true };
    const inner = b.body(() => b.statement(child(path, 'body')), target);
    b.emit({ kind: 'block', label: next, body: inner, at });
  });
  const body = [...before, ...round, ...b.body(parts.after)];
  const each = parts.each && { list: parts.each.list, position: parts.each.position, round };
  b.emit({ kind: 'loop', label, setup: parts.setup, body, each, unroll: unrollHint(path), at });
}
