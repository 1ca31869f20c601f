// Labels, `break` and `continue`.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { spanOf } from '../parse';
import type { Builder } from './builder';
import { loop } from './loops';

export function jump(b: Builder, { node }: NodePath<t.BreakStatement | t.ContinueStatement>): void {
  const continues = node.type === 'ContinueStatement';
  const target = b.targets.findLast(({ names, next, implicit }) => {
    if (continues && !next) return false;
    return node.label ? names.includes(node.label.name) : implicit;
  })!;
  b.emit({ kind: 'jump', label: continues ? target.next! : target.exit, at: spanOf(node) });
}

export function labelled(b: Builder, path: NodePath<t.LabeledStatement>): void {
  const names: string[] = [];
  let inner: NodePath = path;
  for (; inner.isLabeledStatement(); inner = inner.get('body')) names.push(inner.node.label.name);
  const at = spanOf(path.node.label);
  if (inner.isLoop()) {
    loop(b, inner, names);
  } else {
    const label = { name: names[0] };
    const body = b.body(() => b.statement(inner), { names, exit: label, implicit: false });
    b.emit({ kind: 'block', label, body, at });
  }
  if (names.includes('superstep')) b.emit({ kind: 'barrier', at });
}
