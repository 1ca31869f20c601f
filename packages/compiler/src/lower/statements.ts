import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { fail, jump } from '../ir/build';
import type { Stmt } from '../ir/nodes';
import { declaredType } from '../frontend/annotations';
import { spanOf } from '../frontend/parse';
import { pairwise } from './assignments';
import { lowerCondition } from './choices';
import { child, children, type JumpTarget, type Lowering } from './context';
import { lowerEffect, lowerValue } from './expressions';
import { lowerLoop } from './loops';
import { bindOrPoison, bindPattern, declareBinding } from './patterns';
import { lowerSwitch } from './switch';
import { unsupported } from './unsupported';
import { NEVER, VOID } from './values';

/** Lowers statements into a list of their own. Inside them, `target` takes `break` and `continue`. */
export function lowerNested(cx: Lowering, paths: NodePath[], target?: JumpTarget): Stmt[] {
  if (target) cx.frame.targets.push(target);
  const [body] = cx.aside(() => paths.forEach((path) => path.node && lowerStatement(cx, path)));
  if (target) cx.frame.targets.pop();
  return body;
}

function lowerDeclarator(cx: Lowering, declarator: NodePath): void {
  const [id, init] = [child(declarator, 'id'), child(declarator, 'init')];
  bindOrPoison(cx, id, () => {
    if (init.node) {
      const pairs = pairwise(cx, id, init) ?? [[id, lowerValue(cx, init)]];
      for (const [pattern, value] of pairs) bindPattern(cx, pattern, value);
    } else if (id.isIdentifier()) {
      const binding = id.scope.getBinding(id.node.name)!;
      if (!cx.frame.meanings.has(binding)) declareBinding(cx, binding, declaredType(id));
    }
  });
}

function lowerJump(cx: Lowering, node: t.BreakStatement | t.ContinueStatement): void {
  const continues = node.type === 'ContinueStatement';
  const target = cx.frame.targets.findLast(({ names, next, implicit }) => {
    if (continues && !next) return false;
    return node.label ? names.includes(node.label.name) : implicit;
  })!;
  cx.emit(jump(continues ? target.next! : target.exit, spanOf(node)));
}

function lowerLabelled(cx: Lowering, path: NodePath<t.LabeledStatement>): void {
  const names: string[] = [];
  let inner: NodePath = path;
  for (; inner.isLabeledStatement(); inner = inner.get('body')) names.push(inner.node.label.name);
  const at = spanOf(path.node.label);
  if (inner.isLoop()) {
    lowerLoop(cx, inner, names);
  } else {
    const exit = { name: names[0] };
    const body = lowerNested(cx, [inner], { names, exit, implicit: false });
    cx.emit({ kind: 'block', label: exit, body, at });
  }
  if (names.includes('superstep')) {
    cx.wholeBlocks = true;
    cx.emit({ kind: 'barrier', at });
  }
}

function lowerKind(cx: Lowering, path: NodePath): void {
  const { node } = path;
  const at = spanOf(node);
  switch (node.type) {
    case 'ExpressionStatement':
      return lowerEffect(cx, child(path, 'expression'));
    case 'VariableDeclaration':
      if (/using/.test(node.kind)) throw unsupported(node, '`using`', 'Use `const`.');
      return children(path, 'declarations').forEach((one) => lowerDeclarator(cx, one));
    case 'BlockStatement':
      return children(path, 'body').forEach((inner) => lowerStatement(cx, inner));
    case 'IfStatement': {
      const test = lowerCondition(cx, child(path, 'test'));
      const arm = (key: string) => (): void =>
        void (child(path, key).node && lowerStatement(cx, child(path, key)));
      return cx.branch(test, arm('consequent'), arm('alternate'), spanOf(node.test));
    }
    case 'ForStatement':
    case 'ForOfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return lowerLoop(cx, path, []);
    case 'SwitchStatement':
      return lowerSwitch(cx, path);
    case 'LabeledStatement':
      return lowerLabelled(cx, path as NodePath<typeof node>);
    case 'BreakStatement':
    case 'ContinueStatement':
      return lowerJump(cx, node);
    case 'ReturnStatement':
      cx.frame.deliver(node.argument ? lowerValue(cx, child(path, 'argument')) : VOID, at);
      return cx.emit(jump(cx.frame.exit, at));
    case 'ThrowStatement':
      cx.emit(fail(at, [], 'throw'));
      cx.frame.deliver(NEVER, at);
      return cx.emit(jump(cx.frame.exit, at));
    case 'DebuggerStatement':
      return cx.emit({ kind: 'evaluate', args: [], at });
    case 'TSEnumDeclaration':
    case 'FunctionDeclaration':
    case 'EmptyStatement':
    case 'TSTypeAliasDeclaration':
    case 'TSInterfaceDeclaration':
    case 'TSDeclareFunction':
      return undefined;
    default:
      throw unsupported(node);
  }
}

export function lowerStatement(cx: Lowering, path: NodePath): void {
  const lower = (): void => cx.enter(path, () => lowerKind(cx, path));
  if (cx.hasLeft) cx.unreachable(lower);
  else cx.reporter.recover(lower, undefined);
}
