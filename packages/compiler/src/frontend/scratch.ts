// What the source says of a variable that code outside the kernel may use as scratch space.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type * as js from '../ir/dynamic';
import type { Span } from '../ir/nodes';
import { assignedMember } from './classes';
import { nameOf } from './imports';
import { isFunctionPath, type FunctionPath } from './markers';
import { bindingOf, nameFor } from './names';
import { importedBy } from './outer';
import { child, children, isWrapper, someNode, spanOf, unwrap } from './parse';
import { functionOf, pathOf, translateDeclarator } from './syntax/index';

/** Finds a method of the scratch object. */
type Methods = (name: string) => js.Func | undefined;

/** How far a use is followed into the functions that it is handed to. */
const MOST_CALLS = 4;

function initialiserOf({ path }: Binding): NodePath | undefined {
  const init = path.isVariableDeclarator() ? child(path, 'init') : undefined;
  return init?.node ? unwrap(init) : undefined;
}

/** Whether nothing but its name leads to what it holds. */
export function mayBeScratch(name: js.Name): boolean {
  const binding = bindingOf(name);
  const { path, identifier } = binding;
  if (!path.isVariableDeclarator() || path.node.id !== identifier) return false;
  if (path.parentPath.key === 'declaration') return false;
  const init = initialiserOf(binding);
  return name.reassigned
    ? !init ||
        init.isLiteral() ||
        init.isUnaryExpression() ||
        init.isIdentifier({ name: 'Infinity' })
    : !!init && /^(New|Call|Object|Array)Expression$/.test(init.type);
}

/** The variable whose buffer a typed array is made over, as in `new Uint32Array(floats.buffer)`. */
function viewedBy(binding: Binding): Binding | undefined {
  const init = initialiserOf(binding);
  const [given] = init?.isNewExpression() ? children(init, 'arguments') : [];
  const isBuffer = given?.isMemberExpression() && nameOf(given.node.property) === 'buffer';
  const owner = isBuffer ? child(given, 'object') : given;
  const found = owner?.isIdentifier() ? owner.scope.getBinding(owner.node.name) : undefined;
  const made = found && initialiserOf(found);
  const isWhole = made?.isNewExpression() && nameOf(made.node.callee) === 'ArrayBuffer';
  return isBuffer || isWhole ? found : undefined;
}

const declaredWith = (use: NodePath): Binding | undefined => {
  const id = (use.findParent((one) => one.isVariableDeclarator())?.node as t.VariableDeclarator)
    ?.id;
  return id?.type === 'Identifier' ? use.scope.getBinding(id.name) : undefined;
};

const isView = (use: NodePath, of: Binding): boolean => {
  const declared = declaredWith(use);
  return !!declared && declared.scope === of.scope && viewedBy(declared) === of;
};

/** It and all that share its buffer, each after what it is made of. */
export function withViews(name: js.Name): js.Name[] {
  let root = bindingOf(name);
  for (let depth = 0; depth < MOST_CALLS; depth++) root = viewedBy(root) ?? root;
  const all = new Set([root]);
  for (const one of all)
    for (const use of one.referencePaths) if (isView(use, one)) all.add(declaredWith(use)!);
  return [...all].map((binding) => nameFor(binding, functionOf));
}

export const declarationOf = (name: js.Name): js.Stmt[] =>
  translateDeclarator(bindingOf(name).path);

function firstThis(method: NodePath): NodePath | undefined {
  let first: NodePath | undefined;
  method.traverse({ ThisExpression: (path) => void (first ??= path) });
  return first;
}

function firstUseOfParameter(call: NodePath, position: number): NodePath | undefined {
  const callee = child(call, 'callee');
  const binding = callee.isIdentifier() ? callee.scope.getBinding(callee.node.name) : undefined;
  const imported = binding && importedBy(nameFor(binding, functionOf), spanOf(callee.node));
  const own =
    imported && 'module' in imported && imported.kind === 'variable'
      ? bindingOf(imported.name)
      : binding;
  const made = own && (initialiserOf(own) ?? own.path);
  const param = made && isFunctionPath(made) ? children(made, 'params')[position] : undefined;
  return param?.isIdentifier()
    ? param.scope.getBinding(param.node.name)?.referencePaths[0]
    : undefined;
}

/** Whether a use starts by storing into the object, and so does not look for what was left there. */
function overwrites(use: NodePath | undefined, methods: Methods, depth = 0): boolean {
  if (!use || depth > MOST_CALLS) return false;
  let path = use;
  while (isWrapper(path.parent) || path.key === 'object') path = path.parentPath!;
  const outer = path.parentPath!;
  if (outer.isAssignmentExpression({ operator: '=' }) && path.key === 'left')
    return !someNode(
      outer.node.right,
      (node) => node.type === use.type && nameOf(node) === nameOf(use.node),
    );
  if (path.listKey === 'arguments' && path === use)
    return overwrites(firstUseOfParameter(outer, path.key as number), methods, depth + 1);
  if (path.key !== 'callee' || !path.isMemberExpression()) return false;
  const name = nameOf(path.node.property) ?? '';
  const method = path === use.parentPath ? methods(name) : undefined;
  return method
    ? overwrites(firstThis(pathOf(method)), methods, depth + 1)
    : /^(fill|set)$/.test(name);
}

export function usesOf(name: js.Name): NodePath[] {
  const binding = bindingOf(name);
  const stores = binding.constantViolations.map((one) =>
    one.isAssignmentExpression() ? child(one, 'left') : one,
  );
  return [...binding.referencePaths, ...stores]
    .filter((use) => !isView(use, binding) && !use.findParent((one) => one.isTSType()))
    .sort((a, b) => a.node.start! - b.node.start!);
}

/** The functions of a file that may run a loop: those around it, and all that name one of these. */
function runnersOf(loop: NodePath): Set<t.Node> {
  const all: FunctionPath[] = [];
  loop.scope
    .getProgramParent()
    .path.traverse({ Function: (path) => void all.push(path as FunctionPath) });
  const runners = new Set(all.filter((one) => loop.isDescendant(one)));
  for (const runner of runners) {
    const { name } = functionOf(runner);
    for (const one of all)
      if (someNode(one.node.body, (node) => nameOf(node) === name)) runners.add(one);
  }
  return new Set([...runners].map(({ node }) => node));
}

/**
 * A use that may look for what a device has left in a buffer's variables. What the device runs is either the
 * functions of a kernel, or some loops.
 */
export function observerOf(
  names: js.Name[],
  run: ReadonlySet<js.Func> | NodePath[],
  methods: Methods,
): Span | undefined {
  const { scope } = bindingOf(names[0]);
  const runners = Array.isArray(run) ? runnersOf(run[0]) : undefined;
  const seen = new Set<NodePath>();
  const uses = names.flatMap(usesOf).sort((a, b) => a.node.start! - b.node.start!);
  const found = uses.find((use) => {
    const around = use
      .getAncestry()
      .filter((one): one is FunctionPath => one.isFunction() && one.isDescendant(scope.path));
    const isRun = Array.isArray(run)
      ? run.some((loop) => use.isDescendant(loop))
      : around.some((one) => run.has(functionOf(one)));
    const outermost = around.at(-1);
    if (isRun || seen.has(outermost!)) return false;
    // The device may run between two of a function's uses.
    if (!outermost || around.some(({ node }) => node.async || node.generator || runners?.has(node)))
      return true;
    seen.add(outermost);
    return !overwrites(use, methods);
  });
  return found && spanOf(found.node);
}

/** Whether the file of a variable or of a class assigns a member of this name, outside constructors. */
export function isEverAssigned(member: string, owner: js.Name | js.Func): boolean {
  const { scope } = 'code' in owner ? pathOf(owner) : bindingOf(owner).path;
  let found = false;
  scope.getProgramParent().path.traverse({
    ClassMethod: (path) => void (path.node.kind === 'constructor' && path.skip()),
    Expression({ node }) {
      const target = assignedMember(node);
      found ||= !!target && (target.computed ? false : nameOf(target.property) === member);
    },
  });
  return found;
}
