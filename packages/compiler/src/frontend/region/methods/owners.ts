// The methods and accessors that a file defines, however it spells them: in a class, on a prototype, or in an object.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Problem } from '../../../diagnostics/reporter';
import { getOrInsert } from '../../../maps';
import { importOf, nameOf } from '../../imports';
import { findImport, moduleOf, type Module } from '../../modules';
import { child, children, someNode, unwrap } from '../../parse';

export type MethodKind = 'value' | 'get' | 'set';

/** The declaration of a class or a constructor function, or an object literal. */
export type Owner = NodePath;

export interface Definition {
  name: string;
  kind: MethodKind;
  path: NodePath<t.Function>;
  owner?: Owner;
  /** Who has it: the owner's prototype, the owner itself, each instance, or an object that a profile saw. */
  place: 'prototype' | 'owner' | 'instance' | 'profile';
}

export interface Definitions {
  all: Definition[];
  /** The names of the members that are given anything else. */
  data: Set<string>;
  /** Those of them that are given an arrow function that uses `this`. */
  bound: Set<string>;
  /** What each owner extends. */
  parents: Map<Owner, NodePath>;
}

type Home = Pick<Definition, 'owner' | 'place'>;

const MOST_STEPS = 16;

export const keyName = ({ node }: NodePath): string | undefined => {
  const access = node as t.ObjectProperty | t.MemberExpression;
  const name = 'key' in access ? access.key : access.property;
  return access.computed && name.type !== 'StringLiteral' ? undefined : nameOf(name);
};

export function returnedBy(made: NodePath): NodePath[] {
  if (!child(made, 'body').isBlockStatement()) return [child(made, 'body')];
  const found: NodePath[] = [];
  made.traverse({
    Function: (inner) => inner.skip(),
    ReturnStatement: (path) => void (path.node.argument && found.push(child(path, 'argument'))),
  });
  return found;
}

export const isFromPackage = (binding: Binding): boolean =>
  /^[^.]/.test(importOf(binding)?.specifier ?? '');

/** An import may be of a style sheet or of data, which says nothing of the loop. */
export function ifReadable<Found>(load: () => Found): Found | undefined {
  try {
    return load();
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** What a name that never changes was declared as, in its own file or in another. */
export function declaredAs(binding: Binding | undefined, steps = 0): NodePath | undefined {
  // Babel takes an import for a variable that changes.
  if (!binding || binding.kind === 'param' || !(binding.constant || binding.kind === 'module'))
    return undefined;
  const [imported, { path }] = [importOf(binding), binding];
  const module = imported && moduleOf(path);
  const origin = module && ifReadable(() => findImport(module, imported, 'values'));
  if (origin?.kind === 'expression') return resolved(origin.path, steps + 1);
  if (origin?.kind === 'local')
    return declaredAs(origin.module.program.scope.getBinding(origin.name), steps + 1);
  if (imported) return undefined;
  if (!path.isVariableDeclarator()) return path;
  return path.node.init && path.node.id.type === 'Identifier'
    ? resolved(child(path, 'init'), steps + 1)
    : undefined;
}

/** Follows names, and functions that are called at once, as older code wraps each class in one. */
export function resolved(wrapped: NodePath, steps = 0): NodePath | undefined {
  const path = unwrap(wrapped);
  if (steps > MOST_STEPS) return undefined;
  if (path.isIdentifier()) return declaredAs(path.scope.getBinding(path.node.name), steps);
  if (path.isAssignmentExpression({ operator: '=' }))
    return resolved(child(path, 'right'), steps + 1);
  const callee = path.isCallExpression() && unwrap(child(path, 'callee'));
  const [only, ...more] = callee && callee.isFunction() ? returnedBy(callee) : [];
  return only && more.length === 0 ? resolved(only, steps + 1) : path;
}

/** The `X` of `X.prototype`. */
function constructorIn(path: NodePath | undefined): NodePath | undefined {
  return path?.isMemberExpression() && keyName(path) === 'prototype'
    ? child(path, 'object')
    : undefined;
}

/** For an object that is given a member. */
function homeOf(target: NodePath): Home {
  if (target.isThisExpression()) return { owner: ownerOfThis(target), place: 'instance' };
  const named = target.isIdentifier() ? target.scope.getBinding(target.node.name)?.path : undefined;
  const init = named?.isVariableDeclarator() && named.node.init && unwrap(child(named, 'init'));
  const made = constructorIn(init && init.isMemberExpression() ? init : target);
  if (made) return { owner: resolved(made), place: 'prototype' };
  const owner = resolved(target);
  return owner?.isObjectExpression() ? homeOfLiteral(owner) : { owner, place: 'owner' };
}

function homeOfLiteral(literal: NodePath): Home {
  const around = literal.parentPath!;
  const isAssigned =
    around.isCallExpression() && child(around, 'callee').matchesPattern('Object.assign');
  const target = around.isAssignmentExpression()
    ? child(around, 'left')
    : isAssigned && literal.key !== 0
      ? children(around, 'arguments')[0]
      : undefined;
  const made = constructorIn(target);
  return made ? { owner: resolved(made), place: 'prototype' } : { owner: literal, place: 'owner' };
}

/** The class or the object whose method has this `this`. In any other function, that function. */
export function ownerOfThis(path: NodePath): Owner | undefined {
  const made = path.find(
    (outer) =>
      !!outer.parentPath?.isClassBody() ||
      (outer.isFunction() && !outer.isArrowFunctionExpression()),
  );
  const around = made?.parentPath;
  if (!around) return undefined;
  if (around.isClassBody()) return around.parentPath;
  if (around.isObjectExpression()) return homeOfLiteral(around).owner;
  if (around.isObjectProperty()) return homeOfLiteral(around.parentPath).owner;
  const target = around.isAssignmentExpression() && child(around, 'left');
  return target && target.isMemberExpression() ? homeOf(child(target, 'object')).owner : made;
}

/** An arrow function's `this` need not be the object that has it. */
export const isBound = ({ node }: NodePath): boolean =>
  node.type === 'ArrowFunctionExpression' && someNode(node, (one) => one.type === 'ThisExpression');

class Scan implements Definitions {
  readonly all: Definition[] = [];
  readonly data = new Set<string>();
  readonly bound = new Set<string>();
  readonly parents = new Map<Owner, NodePath>();

  private add(name: string | undefined, kind: MethodKind, value: NodePath, home: () => Home): void {
    if (name === undefined) return;
    // Following an import would load its file, and most names are not functions.
    const binding = value.isIdentifier() && value.scope.getBinding(value.node.name);
    const path = value.node && !(binding && importOf(binding)) ? resolved(value) : undefined;
    if (path?.isFunction() && !isBound(path)) this.all.push({ name, kind, path, ...home() });
    else this.data.add(name);
    if (path && isBound(path)) this.bound.add(name);
  }

  member(path: NodePath): void {
    const { kind, static: isStatic } = path.node as t.ClassMethod;
    const around = path.parentPath!;
    const home = (): Home =>
      around.isClassBody()
        ? { owner: around.parentPath, place: isStatic ? 'owner' : kind ? 'prototype' : 'instance' }
        : homeOfLiteral(around);
    if (kind === 'constructor') return;
    const value = kind ? path : child(path, 'value');
    this.add(keyName(path), kind === 'get' || kind === 'set' ? kind : 'value', value, home);
  }

  private extend(made: NodePath | undefined, parent: NodePath | undefined): void {
    const owner = made && parent && resolved(made);
    if (owner) this.parents.set(owner, parent);
  }

  assignment(path: NodePath<t.AssignmentExpression>): void {
    const [target, value] = [child(path, 'left'), unwrap(child(path, 'right'))];
    if (!target.isMemberExpression()) return;
    if (value.isNewExpression()) this.extend(constructorIn(target), child(value, 'callee'));
    if (value.isCallExpression())
      this.extend(constructorIn(target), constructorIn(children(value, 'arguments')[0]));
    this.add(keyName(target), 'value', value, () => homeOf(unwrap(child(target, 'object'))));
  }

  /** `inherits(A, B)`, and the accessors of `Object.defineProperty`. */
  call(path: NodePath<t.CallExpression>): void {
    const callee = child(path, 'callee');
    const [target, second, third] = children(path, 'arguments');
    const name = callee.isMemberExpression() ? keyName(callee) : nameOf(callee.node);
    if (name === 'inherits') this.extend(target, second);
    if (name === 'setPrototypeOf') this.extend(constructorIn(target), constructorIn(second));
    const describe = (member: string | undefined, descriptor?: NodePath): void => {
      for (const part of descriptor?.isObjectExpression() ? descriptor.get('properties') : []) {
        const kind = !part.isSpreadElement() && keyName(part);
        if (kind === 'get' || kind === 'set' || kind === 'value')
          this.add(member, kind, part.isMethod() ? part : child(part, 'value'), () =>
            homeOf(target),
          );
      }
    };
    if (name === 'defineProperty' && second?.isStringLiteral()) describe(second.node.value, third);
    if (name === 'defineProperties' && second?.isObjectExpression())
      for (const one of second.get('properties'))
        if (one.isObjectProperty()) describe(keyName(one), child(one, 'value'));
  }
}

const isDescriptor = ({ parentPath }: NodePath): boolean => {
  const call = parentPath!.isObjectProperty() ? parentPath.parentPath.parentPath : parentPath;
  const callee = call?.isCallExpression() ? child(call, 'callee') : undefined;
  return !!callee?.isMemberExpression() && /^definePropert(y|ies)$/.test(keyName(callee) ?? '');
};

const scans = new WeakMap<Module, Scan>();

export const definitionsIn = (module: Module): Definitions =>
  getOrInsert(scans, module, () => {
    const scan = new Scan();
    module.program.traverse({
      Class: (path) =>
        void (path.node.superClass && scan.parents.set(path, child(path, 'superClass'))),
      ClassMethod: (path) => scan.member(path),
      ClassProperty: (path) => scan.member(path),
      ObjectExpression(path) {
        if (isDescriptor(path)) return;
        for (const one of path.get('properties')) if (!one.isSpreadElement()) scan.member(one);
      },
      AssignmentExpression: (path) => scan.assignment(path),
      CallExpression: (path) => scan.call(path),
    });
    return scan;
  });

/** An owner, and those that it extends. */
export function lineOf(first: Owner): Owner[] {
  const line = new Set([first]);
  for (const owner of line) {
    const parent = definitionsIn(moduleOf(owner)!).parents.get(owner);
    const found = parent && resolved(parent);
    if (found) line.add(found);
  }
  return [...line];
}
