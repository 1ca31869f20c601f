// What can give a name another meaning than its binding shows, mostly in scripts that are not strict.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Refusal, refuseAt } from '../../diagnostics/refusal';
import type { Span } from '../../ir/nodes';

interface Oddities {
  /** The functions that call `eval`, which can read and set every variable in scope. Null stands for the file itself. */
  evaluating: Set<t.Node | null>;
  /** Those that use `arguments`, whose elements are their parameters. */
  aliasing: Set<t.Node | null>;
  /** The names of functions that are declared in a block, and so outside it too. */
  hoisted: Set<string>;
  declarations: t.Node[];
  /** The names that are assigned and never declared. */
  undeclared: Set<string>;
}

const known = new WeakMap<t.Node, Oddities>();

function odditiesOf(path: NodePath): Oddities {
  const program = path.scope.getProgramParent().path;
  if (known.has(program.node)) return known.get(program.node)!;
  const found: Oddities = {
    evaluating: new Set(),
    aliasing: new Set(),
    hoisted: new Set(),
    declarations: [],
    undeclared: new Set(),
  };
  program.traverse({
    Identifier(use) {
      const { name } = use.node;
      const isAssigned = use.key === 'left' && use.parent.type === 'AssignmentExpression';
      if (isAssigned && !use.scope.getBinding(name) && !use.isInStrictMode())
        found.undeclared.add(name);
      if (name === 'eval' && use.key === 'callee') {
        found.evaluating.add(null);
        for (const outer of use.getAncestry())
          if (outer.isFunction()) found.evaluating.add(outer.node);
      }
      if (name === 'arguments' && !use.isInStrictMode())
        for (const outer of use.getAncestry())
          if (outer.isFunction()) found.aliasing.add(outer.node);
    },
    FunctionDeclaration({ parentPath, node }) {
      const isInBlock =
        !parentPath.isProgram() &&
        !parentPath.isExportDeclaration() &&
        !parentPath.parentPath?.isFunction();
      if (!isInBlock || parentPath.isInStrictMode()) return;
      found.hoisted.add(node.id!.name);
      found.declarations.push(node);
    },
  });
  return known.set(program.node, found).get(program.node)!;
}

const ownerOf = ({ scope }: Binding): t.Node | null => scope.getFunctionParent()?.block ?? null;

export function checkScope(loop: NodePath): void {
  if (loop.findParent((outer) => outer.isWithStatement()))
    refuseAt(['it is inside a `with` statement', 'Name the object, as in `options.gain`.'], loop);
  if (odditiesOf(loop).evaluating.has(loop.getFunctionParent()?.node ?? null))
    refuseAt(
      [
        'its function calls `eval`, which could use any of its variables',
        'Move the loop into a function of its own.',
      ],
      loop,
    );
  const { start, end } = loop.node;
  if (odditiesOf(loop).declarations.some((node) => start! < node.start! && node.end! <= end!))
    refuseAt(
      [
        'it declares a function, which outside strict mode is seen after the loop',
        'Declare the function before the loop.',
      ],
      loop,
    );
}

/** Such as the `i` of `for (i = 0; …)` with no declaration, which outside strict mode makes a global variable. */
export const isImplicitGlobal = (path: NodePath<t.Identifier>): boolean =>
  !path.scope.getBinding(path.node.name) &&
  !/^(arguments|exports|undefined|NaN|Infinity)$/.test(path.node.name) &&
  odditiesOf(path).undeclared.has(path.node.name) &&
  !path.isInStrictMode();

/** Whether code can read the variable without naming it. */
export const isExposed = (binding: Binding): boolean =>
  binding.kind === 'param' && odditiesOf(binding.path).aliasing.has(ownerOf(binding));

/** Refuses a call that may meet another function than the one declared, or none. */
export function checkCallee(binding: Binding, at: Span, loop: NodePath): void {
  const { name } = binding.identifier;
  if (odditiesOf(loop).hoisted.has(name))
    throw new Refusal(
      [
        `a block declares a function \`${name}\`, which outside strict mode changes what that name means`,
        'Rename one of the two, or put `"use strict"` at the top of the file.',
      ],
      at,
    );
  if (!binding.path.isVariableDeclarator()) return;
  const isAlways =
    binding.kind !== 'var' ||
    (binding.path.getStatementParent()!.scope === binding.scope &&
      !binding.path.parentPath.parentPath!.isIfStatement());
  const isLater =
    ownerOf(binding) === (loop.getFunctionParent()?.node ?? null) &&
    binding.path.node.start! > loop.node.start!;
  if (!isAlways || isLater)
    throw new Refusal(
      [`\`${name}\` may not be set yet`, 'Declare it with `const`, before the loop.'],
      at,
    );
}
