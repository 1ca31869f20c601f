// Lowers statements.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { child, children, spanOf } from '../../frontend/parse';
import { assign, literal, newVariable, op, read, type Label, type Stmt } from '../tree';
import { refuse, type Lowering } from './context';
import { assignEach, bind, lowerExpression, unsupported } from './expressions';
import { lowerLoop } from './loops';

/** Lowers what `break` can leave. */
export function breakable(
  cx: Lowering,
  names: string[],
  implicit: boolean,
  action: (end: Label) => void,
  next?: Label,
): void {
  const end = newVariable('end');
  cx.frame.targets.push({ names, implicit, end, next });
  cx.emit({ kind: 'block', label: end, body: cx.block(() => action(end)) });
  cx.frame.targets.pop();
}

function lowerJump(cx: Lowering, path: NodePath<t.BreakStatement | t.ContinueStatement>): void {
  const { label, type } = path.node;
  const continues = type === 'ContinueStatement';
  const target = cx.frame.targets.findLast(({ names, implicit, next }) =>
    label ? names.includes(label.name) : continues ? next : implicit,
  );
  if (!target) refuse('it can jump to a statement around it', path);
  cx.emit({ kind: 'jump', label: continues ? target.next! : target.end, at: spanOf(path.node) });
}

/** The case to start at is found first. Each then runs if it is that one or a later one. */
function lowerSwitch(cx: Lowering, path: NodePath): void {
  const at = spanOf(path.node);
  const value = cx.keep(lowerExpression(cx, child(path, 'discriminant')), at);
  const cases = children(path, 'cases') as NodePath<t.SwitchCase>[];
  const fallback = cases.findIndex(({ node }) => !node.test);
  const first = cases.reduceRight(
    (rest, one, i) => {
      if (!one.node.test) return rest;
      const [effects, test] = cx.capture(() => lowerExpression(cx, child(one, 'test')));
      return effects.length > 0
        ? unsupported(one)
        : op('?:', op('===', value, test), literal(i), rest);
    },
    literal(fallback < 0 ? cases.length : fallback),
  );
  const start = newVariable('case');
  cx.emit(assign(start, first, at));
  cases.forEach((one, i) => {
    const body = cx.block(() =>
      children(one, 'consequent').forEach((inner) => lowerStatement(cx, inner)),
    );
    cx.emit({ kind: 'if', test: op('<=', read(start), literal(i)), body, otherwise: [] });
  });
}

function lowerReturn(cx: Lowering, path: NodePath<t.ReturnStatement>): void {
  const { variable, end } = cx.frame.result ?? refuse('it can return from its function', path);
  const at = spanOf(path.node);
  if (path.node.argument)
    cx.emit(assign(variable, lowerExpression(cx, child(path, 'argument')), at));
  cx.emit({ kind: 'jump', label: end, at });
}

export function lowerStatement(cx: Lowering, path: NodePath, labels: string[] = []): void {
  cx.count(path);
  const { node } = path;
  const branch = (key: string): Stmt[] =>
    child(path, key).node ? cx.block(() => lowerStatement(cx, child(path, key))) : [];
  if (path.isLoop()) return lowerLoop(cx, path, labels);
  if (node.type === 'LabeledStatement')
    return lowerStatement(cx, child(path, 'body'), [...labels, node.label.name]);
  if (labels.length > 0) return breakable(cx, labels, false, () => lowerStatement(cx, path));
  switch (node.type) {
    case 'EmptyStatement':
    case 'TSTypeAliasDeclaration':
    case 'TSInterfaceDeclaration':
      return;
    case 'BlockStatement':
      return children(path, 'body').forEach((inner) => lowerStatement(cx, inner));
    case 'ExpressionStatement':
      return void lowerExpression(cx, child(path, 'expression'), false);
    case 'VariableDeclaration':
      if (/using/.test(node.kind)) unsupported(path);
      for (const declarator of children(path, 'declarations')) {
        const init = child(declarator, 'init');
        if (
          declarator.isVariableDeclarator() &&
          declarator.node.id.type === 'ArrayPattern' &&
          init.isArrayExpression()
        )
          assignEach(cx, child(declarator, 'id'), init, true);
        else if (init.node || node.kind !== 'var')
          bind(
            cx,
            child(declarator, 'id'),
            init.node ? lowerExpression(cx, init) : literal(undefined),
            true,
          );
      }
      return;
    case 'IfStatement': {
      const test = lowerExpression(cx, child(path, 'test'));
      return cx.emit({
        kind: 'if',
        test,
        body: branch('consequent'),
        otherwise: branch('alternate'),
      });
    }
    case 'SwitchStatement':
      return breakable(cx, [], true, () => lowerSwitch(cx, path));
    case 'BreakStatement':
    case 'ContinueStatement':
      return lowerJump(cx, path as NodePath<t.BreakStatement>);
    case 'ReturnStatement':
      return lowerReturn(cx, path as NodePath<t.ReturnStatement>);
    default:
      unsupported(path);
  }
}
