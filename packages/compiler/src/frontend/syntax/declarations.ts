// `const`, `let` and `var`, and where they are hoisted.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { declaredType } from '../annotations';
import { child, children, spanOf } from '../parse';
import type { Builder } from './builder';
import { bind, match } from './patterns';
import { unsupported } from './unsupported';

export function declarator(b: Builder, path: NodePath): void {
  const [id, init] = [child(path, 'id'), child(path, 'init')];
  if (init.node) match(b, id, init, bind);
  else bind(b, id);
}

export function declaration(b: Builder, path: NodePath<t.VariableDeclaration>): void {
  if (/using/.test(path.node.kind)) throw unsupported(path.node, '`using`', 'Use `const`.');
  for (const one of children(path, 'declarations')) declarator(b, one);
}

/** Declares the variables of a scope that are `needed` ahead of their declarations. */
function hoist(b: Builder, owner: NodePath, needed: (binding: Binding) => boolean): void {
  for (const binding of Object.values(owner.scope.bindings)) {
    if (!binding.path.isVariableDeclarator() || !needed(binding)) continue;
    const id = binding.path.get('id');
    const type = id.isIdentifier() ? declaredType(id) : undefined;
    b.emit({ kind: 'bind', name: b.name(binding), type, at: spanOf(binding.identifier) });
  }
}

/** A `var` belongs to the whole function, unless it is set once, at the function's own level. */
export function hoistVars(b: Builder, owner: NodePath<t.Function>): void {
  hoist(b, owner, ({ kind, constant, path }) => {
    const isSetOnce = constant && (path.node as t.VariableDeclarator).init;
    return kind === 'var' && !(isSetOnce && path.parentPath!.parent === owner.node.body);
  });
}

/** A `let` in one case of a `switch` is in scope in the others. */
export function hoistFromCases(b: Builder, owner: NodePath): void {
  hoist(b, owner, ({ scope, path, referencePaths, constantViolations }) => {
    const own = path.parentPath!.parentPath!;
    const uses = [...referencePaths, ...constantViolations];
    return scope.block === owner.node && !uses.every((use) => use.isDescendant(own));
  });
}
