// Classes and `this`. A function that uses `this` takes it as its first parameter, and a class is its
// constructor, which also sets the fields.
//
//   class P { n = 0; constructor(public x) {} }        function P(this, x) { this.x = x; this.n = 0; }
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import {
  assignedMember,
  MUTATORS,
  changesItself,
  constructorOf,
  fieldsOf,
  methodsOf,
  nameOfMember,
  type ClassPath,
  type FieldPath,
} from '../classes';
import { nameOf } from '../imports';
import { typeOfField } from '../initialisers';
import type { FunctionPath } from '../markers';
import { child, children, isProperty, someNode, spanOf } from '../parse';
import { Builder, temp, undefinedAt, type Rules } from './builder';
import { functionCode } from './functions';
import { returnsValue } from './returns';
import { unsupported } from './unsupported';

const receivers = new WeakMap<t.Node, js.Name>();

/** The `this` of a function, of a static field, or of a class's constructor and fields. */
const receiverOf = (owner: t.Node): js.Name =>
  getOrInsert(receivers, owner, () => ({
    name: 'this',
    declaration: 'this',
    reassigned: false,
    at: spanOf(owner),
  }));

const isClassMember = (path: NodePath): boolean => !!path.parentPath?.isClassBody();

function ownerOfThis(path: NodePath): NodePath | null {
  const found = path.findParent(
    (outer) => isClassMember(outer) || (outer.isFunction() && !outer.isArrowFunctionExpression()),
  );
  if (!found || !isClassMember(found)) return found;
  const { kind, static: isStatic } = found.node as t.ClassMethod;
  const isConstructing = kind === 'constructor' || (!kind && !isStatic);
  return isConstructing ? found.parentPath!.parentPath : found;
}

/** What `this` means at a place, if anything. */
export function receiverAt(path: NodePath): js.Name | undefined {
  const owner = ownerOfThis(path);
  return owner ? receiverOf(owner.node) : undefined;
}

function readThis(b: Builder, owner: t.Node, at: Span): js.Read {
  const name = receiverOf(owner);
  b.mentions.add(name);
  return { kind: 'name', name, at };
}

export function thisValue(b: Builder, path: NodePath): js.Expr {
  const owner = ownerOfThis(path);
  if (!owner) throw unsupported(path.node);
  return readThis(b, owner.node, spanOf(path.node));
}

export const usesThis = (path: NodePath): boolean =>
  !path.isArrowFunctionExpression() &&
  someNode(path.node, ({ type }) => type === 'ThisExpression' || type === 'Super');

export function thisParameter(owner: t.Node): js.Parameter {
  const name = receiverOf(owner);
  const { at } = name;
  const input = temp(at);
  const binding: js.Stmt[] = [{ kind: 'bind', name, value: input, at }];
  return { input, binding, names: [name], named: true, optional: false, rest: false, at };
}

const classAround = (path: NodePath): ClassPath | undefined =>
  path.findParent(isClassMember)?.parentPath!.parentPath as ClassPath | undefined;

/** What `super` stands for. */
export function superclass(b: Builder, path: NodePath): js.Expr {
  const owner = classAround(path);
  if (!owner?.node.superClass)
    throw unsupported(path.node, '`super` outside a subclass', 'Call the function by its name.');
  return b.value(child(owner, 'superClass'));
}

/** Sets the parameters that are declared as members, and then the fields. */
function setFields(b: Builder, path: ClassPath): void {
  const set = (name: string, { node }: NodePath, value: js.Expr): void => {
    const at = spanOf(node);
    const target: js.Member = { kind: 'member', object: readThis(b, path.node, at), name, at };
    b.emit({ kind: 'assign', target, value, at });
  };
  const own = constructorOf(path);
  for (const param of own ? children(own, 'params') : []) {
    if (!isProperty(param.node)) continue;
    const [name] = Object.keys(param.getBindingIdentifiers());
    const at = spanOf(param.node);
    set(name, param, { kind: 'name', name: b.name(own!.scope.getBinding(name)!), at });
  }
  for (const field of fieldsOf(path)) {
    const name = nameOfMember(field);
    const { static: isStatic, value, optional } = field.node as t.ClassProperty;
    if (isStatic || name === undefined) continue;
    if (value) set(name, field, b.value(child(field, 'value')));
    else if (optional) set(name, field, undefinedAt(spanOf(field.node)));
  }
}

function constructParent(b: Builder, path: ClassPath, args: js.Element[], at: Span): void {
  const callee = b.value(child(path, 'superClass'));
  b.discard({ kind: 'construct', callee, args, into: readThis(b, path.node, at), at });
  setFields(b, path);
}

export function superCall(b: Builder, path: NodePath): js.Expr {
  const args = b.inOrder(children(path, 'arguments').map((one) => () => b.element(one)));
  constructParent(b, classAround(path)!, args, spanOf(path.node));
  return thisValue(b, path);
}

export function constructorCode(b: Builder, path: ClassPath): js.Code {
  const own = constructorOf(path);
  const self = thisParameter(path.node);
  const { at } = self;
  const fields = b.body(() => path.node.superClass || setFields(b, path));
  if (own) {
    if (returnsValue(own.node))
      throw unsupported(
        own.node.key,
        'A constructor that returns a value',
        'Make it a static method.',
      );
    const code = functionCode(b, own as NodePath as FunctionPath, self);
    return { ...code, body: [...fields, ...code.body] };
  }
  const rest: js.Parameter = { ...self, input: temp(at), binding: [], names: [], rest: true };
  const args: js.Element[] = [{ kind: 'spread', list: rest.input, at }];
  const body = path.node.superClass ? b.body(() => constructParent(b, path, args, at)) : fields;
  return valueCode(b, [self, rest], { body, value: undefinedAt(at) });
}

const valueCode = (b: Builder, params: js.Parameter[], result: js.Arm): js.Code => ({
  params,
  takesThis: true,
  body: [],
  result,
  returnsValue: result.value.kind !== 'nothing',
  mentions: b.mentions,
});

function staticField(field: FieldPath, name: string, rules: Rules): js.Property['field'] {
  const at = spanOf(field.node);
  const value = child(field, 'value');
  const b = new Builder(rules);
  const code = valueCode(
    b,
    [thisParameter(field.node)],
    b.arm(() => (value.node ? b.value(value) : undefinedAt(at))),
  );
  const leadsThrough = (node?: t.Node): boolean => {
    if (node?.type !== 'MemberExpression') return false;
    const { property: key, object } = node;
    const own = key.type === 'PrivateName' ? `#${key.id.name}` : nameOf(key);
    return own === name.replace(/@.*/, '') || leadsThrough(object);
  };
  const isOwn = (node: t.Node): boolean =>
    node.type === 'CallExpression' && node.callee.type === 'MemberExpression'
      ? MUTATORS.has(nameOf(node.callee.property) ?? '') && leadsThrough(node.callee.object)
      : leadsThrough(assignedMember(node));
  return {
    first: { name, at, code: () => code, depth: () => undefined },
    type: typeOfField(field),
    isAssigned: someNode(field.scope.getProgramParent().block, isOwn),
  };
}

/** Whether the file replaces or adds a method after the declaration. */
function isPatched({ node, parentPath, scope }: ClassPath): boolean {
  const id = node.id ?? (parentPath.isVariableDeclarator() ? parentPath.node.id : undefined);
  const binding = id?.type === 'Identifier' ? scope.getBinding(id.name) : undefined;
  return !!binding?.referencePaths.some(
    ({ parent, parentPath: access }) =>
      parent.type === 'MemberExpression' &&
      nameOf(parent.property) === 'prototype' &&
      (access!.listKey === 'arguments' ||
        assignedMember(access!.parentPath!.parent) === access!.parent),
  );
}

export function classOf(path: ClassPath, rules: Rules): js.Class {
  const [properties, statics] = [new Map<string, js.Property>(), new Map<string, js.Property>()];
  const all = [...methodsOf(path), ...fieldsOf(path)];
  const decorated = [path, ...all].find(({ node }) => node.decorators?.length);
  if (decorated)
    throw unsupported(
      decorated.node.decorators![0],
      'A class with a decorator',
      'Use a class without one.',
    );
  if (isPatched(path))
    throw unsupported(
      path.node.id ?? path.node,
      'A class whose prototype is changed',
      'Write each method in the class.',
    );
  for (const member of all) {
    const name = nameOfMember(member);
    const { static: isStatic, kind } = member.node as t.ClassMethod;
    if (name === undefined || kind === 'constructor' || (!kind && !isStatic)) continue;
    const property = getOrInsert(isStatic ? statics : properties, name, (): js.Property => ({}));
    if (kind) property[kind] = rules.functionOf(member as NodePath as FunctionPath);
    else property.field = staticField(member as FieldPath, name, rules);
  }
  const b = new Builder(rules);
  return {
    parent: path.node.superClass ? b.arm(() => b.value(child(path, 'superClass'))) : undefined,
    properties,
    statics,
    changesItself: changesItself(path),
  };
}
