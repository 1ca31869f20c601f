// What the source shows of the class of an object: by a type, by `this`, by a `new`, or by what the calls in its file
// pass. It only chooses what is compiled in. The guards have the last word.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { EACH } from '../../../ir/host';
import { getOrInsert } from '../../../maps';
import { findTypeDeclaration } from '../../declarations';
import { importOf, nameOf } from '../../imports';
import { moduleOf, type Module } from '../../modules';
import { child, children, isProperty, unwrap } from '../../parse';
import {
  declaredAs,
  isFromPackage,
  keyName,
  lineOf,
  ownerOfThis,
  resolved,
  returnedBy,
  type Owner,
} from './owners';

const indexes = new WeakMap<Module, Map<unknown, NodePath[]>>();

/** By the declaration of the function, or by the name of the method. */
export const callsIn = (module: Module): Map<unknown, NodePath[]> =>
  getOrInsert(indexes, module, () => {
    const calls = new Map<unknown, NodePath[]>();
    const visit = (call: NodePath): void => {
      const callee = unwrap(child(call, 'callee'));
      const binding = callee.isIdentifier() && callee.scope.getBinding(callee.node.name);
      const key = binding
        ? !importOf(binding) && declaredAs(binding)
        : callee.isMemberExpression() && keyName(callee);
      if (key) getOrInsert(calls, key, () => []).push(call);
    };
    module.program.traverse({ CallExpression: visit, NewExpression: visit });
    return calls;
  });

const COLLECTIONS = /^(Readonly|Weak)?(Map|Set)$|^DataView$/;

/** Searches for the object that `steps` lead to. Each is the name of a member, or `EACH` for an element. */
export class Evidence {
  /** True for one whose subclasses may come too. */
  readonly owners = new Map<Owner, boolean>();
  /** What it may be if it is a function: one that is written out, or a member of `Math`. */
  readonly functions = new Set<NodePath>();
  isArray = false;
  /** The name of its class, if that is built in and no array. */
  builtIn?: string;
  private readonly seen = new Map<unknown, Set<string>>();

  private isNew(what: unknown, steps: string[]): boolean {
    const known = this.seen.get(what) ?? new Set<string>();
    this.seen.set(what, known);
    return steps.length < 8 && known.size < known.add(steps.join()).size;
  }

  private noteBuiltIn({ scope }: NodePath, name: string): void {
    if (COLLECTIONS.test(name) && !scope.getBinding(name)) this.builtIn = name;
  }

  instance(owner: Owner | undefined, steps: string[], isOpen: boolean): void {
    if (!owner || !this.isNew(owner, [...steps, String(isOpen)])) return;
    const [name, ...rest] = steps;
    if (name === undefined) return void this.owners.set(owner, isOpen || !!this.owners.get(owner));
    for (const one of lineOf(owner)) {
      if (one.isObjectExpression()) this.value(one, steps);
      const isNamed = (path: NodePath): boolean =>
        (keyName(path) ?? `#${(path.node as t.ClassPrivateProperty).key?.id?.name}`) === name;
      const field = (path: NodePath): void => {
        if (!isNamed(path)) return;
        this.type(child(path, 'typeAnnotation'), rest);
        this.value(child(path, 'value'), rest);
      };
      one.traverse({
        ClassProperty: field,
        ClassPrivateProperty: field,
        ClassMethod: (path) => {
          if (path.node.kind === 'get' && isNamed(path)) this.result(path, rest);
          if (path.node.kind === 'constructor' && path.node.params.some(isProperty))
            this.variable(path.scope.getOwnBinding(name), rest);
        },
        MemberExpression: (path) => {
          if (path.node.object.type === 'ThisExpression' && keyName(path) === name)
            this.stores(path, rest);
        },
      });
    }
  }

  private type(path: NodePath | undefined, steps: string[]): void {
    if (!path?.node || !this.isNew(path.node, steps)) return;
    const [step, ...rest] = steps;
    const elements = (type?: NodePath): void => {
      this.isArray ||= step === undefined;
      if (step === EACH) this.type(type, rest);
    };
    if (path.isTSUnionType()) return path.get('types').forEach((one) => this.type(one, steps));
    if (path.isTSArrayType()) return elements(path.get('elementType'));
    if (path.isTSTypeLiteral() || path.isTSInterfaceBody()) {
      for (const one of children(path, path.isTSTypeLiteral() ? 'members' : 'body'))
        if (one.isTSPropertySignature() && keyName(one) === step)
          this.type(child(one, 'typeAnnotation'), rest);
      return;
    }
    if (path.isTSInterfaceDeclaration()) return this.type(path.get('body'), steps);
    if (!path.isTSTypeReference()) return this.type(child(path, 'typeAnnotation'), steps);
    const name = nameOf(path.node.typeName) ?? '';
    if (/^(\w*Array|Buffer)$/.test(name) && !path.scope.getBinding(name))
      return elements(
        path.node.typeParameters ? child(path, 'typeParameters.params.0') : undefined,
      );
    if (step === undefined) this.noteBuiltIn(path, name);
    const declared = declaredAs(path.scope.getBinding(name));
    if (declared?.isClass() || declared?.isFunction()) this.instance(declared, steps, true);
    else this.type(findTypeDeclaration(path, name), steps);
  }

  private result(made: NodePath | undefined, steps: string[]): void {
    if (!made?.isFunction()) return;
    this.type(child(made, 'returnType'), steps);
    for (const one of returnedBy(made)) this.value(one, steps);
  }

  /** What is stored through one use of a name or a member. */
  private stores(use: NodePath, steps: string[]): void {
    const around = use.parentPath!;
    if (use.key === 'left' && around.isAssignmentExpression())
      return this.value(child(around, 'right'), steps);
    if (use.key !== 'object' || !around.isMemberExpression()) return;
    const step = keyName(around) ?? EACH;
    this.isArray ||= steps.length === 0 && step === EACH;
    if (step === steps[0]) this.stores(around, steps.slice(1));
    if (step === 'push' && steps[0] === EACH && around.key === 'callee')
      for (const one of children(around.parentPath, 'arguments')) this.value(one, steps.slice(1));
  }

  private argumentsFor(param: NodePath, steps: string[]): void {
    const made = param.parentPath!;
    const position = param.key as number;
    const isConstructor = made.isClassMethod({ kind: 'constructor' });
    const target = isConstructor ? made.parentPath.parentPath : made;
    const around = made.parentPath!;
    const member = made.isMethod()
      ? made
      : around.isAssignmentExpression()
        ? child(around, 'left')
        : around;
    const name =
      (member.isMethod() || member.isProperty() || member.isMemberExpression()) && keyName(member);
    const calls = callsIn(moduleOf(made)!);
    for (const call of [target, name].flatMap((callee) => calls.get(callee) ?? []))
      this.value(children(call, 'arguments')[position], steps);
  }

  variable(binding: Binding | undefined, steps: string[]): void {
    if (!binding || !this.isNew(binding, steps)) return;
    const { path, identifier, kind } = binding;
    if (isFromPackage(binding)) return;
    if (importOf(binding)) return this.value(declaredAs(binding), steps);
    if (path.isFunction() && steps.length === 0) this.functions.add(path);
    if (path.isClass() || path.isFunction()) return this.instance(path, steps, false);
    const id = path.isVariableDeclarator()
      ? child(path, 'id')
      : path.isAssignmentPattern()
        ? child(path, 'left')
        : path;
    // The names in a pattern are members of what it is given.
    const properties = id.isObjectPattern() ? id.get('properties') : [];
    const property = properties.find((one) => {
      const value = one.isObjectProperty() && child(one, 'value');
      if (!value || !value.isAssignmentPattern()) return value && value.node === identifier;
      if (value.node.left === identifier) this.value(child(value, 'right'), steps);
      return value.node.left === identifier;
    });
    const own =
      id.node === identifier ? steps : [(property && keyName(property)) ?? EACH, ...steps];
    this.type(child(id, 'typeAnnotation'), own);
    if (path !== id) this.value(child(path, path.isAssignmentPattern() ? 'right' : 'init'), own);
    const loop = path.parentPath!.parentPath;
    if (loop?.isForOfStatement() && path.parentPath!.key === 'left')
      this.value(child(loop, 'right'), [EACH, ...own]);
    if (kind === 'param') this.argumentsFor(path, own);
    for (const change of binding.constantViolations)
      if (change.isAssignmentExpression() && change.node.left.type === 'Identifier')
        this.value(child(change, 'right'), steps);
    for (const use of binding.referencePaths) this.stores(use, steps);
  }

  private call(path: NodePath, steps: string[]): void {
    const callee = unwrap(child(path, 'callee'));
    const last = children(path, 'arguments').at(-1);
    const method = callee.isMemberExpression() ? keyName(callee) : undefined;
    const binding = callee.isIdentifier() && callee.scope.getBinding(callee.node.name);
    if (binding && isFromPackage(binding)) return;
    if (method !== 'map' && method !== 'from') return this.result(resolved(callee), steps);
    this.isArray ||= steps.length === 0;
    if (steps[0] === EACH && last) this.result(resolved(last), steps.slice(1));
  }

  value(wrapped: NodePath | undefined, steps: string[]): void {
    if (!wrapped?.node || !this.isNew(wrapped.node, steps)) return;
    const path = unwrap(wrapped);
    const [step, ...rest] = steps;
    const among = (...keys: string[]): void =>
      keys.forEach((key) => this.value(child(path, key), steps));
    const isOfMath =
      path.isMemberExpression() && child(path, 'object').isIdentifier({ name: 'Math' });
    if (step === undefined && (path.isFunction() || isOfMath)) this.functions.add(path);
    else if (path.isIdentifier()) this.variable(path.scope.getBinding(path.node.name), steps);
    else if (path.isThisExpression()) this.instance(ownerOfThis(path), steps, true);
    else if (path.isConditionalExpression()) among('consequent', 'alternate');
    else if (path.isLogicalExpression()) among('left', 'right');
    else if (path.isMemberExpression())
      this.value(child(path, 'object'), [keyName(path) ?? EACH, ...steps]);
    else if (path.isCallExpression()) this.call(path, steps);
    else if (path.isNewExpression()) {
      const made = resolved(child(path, 'callee'));
      this.isArray ||= !made && !step && /Array$/.test(nameOf(path.node.callee) ?? '');
      if (step === undefined) this.noteBuiltIn(path, nameOf(path.node.callee) ?? '');
      this.instance(made, steps, false);
    } else if (path.isArrayExpression()) {
      this.isArray ||= step === undefined;
      if (step === EACH) for (const one of children(path, 'elements')) this.value(one, rest);
    } else if (path.isObjectExpression()) {
      if (step === undefined) this.instance(path, steps, false);
      for (const one of path.get('properties'))
        if (one.isObjectProperty() && keyName(one) === step) this.value(child(one, 'value'), rest);
    }
  }
}
