// Which methods a call on an object from outside may mean. The classes that the source shows for the object come first.
// Failing those, any method of that name will do, in the loop's file or in one of the project's that it imports.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { getOrInsert } from '../../../maps';
import { assignedMember } from '../../classes';
import { importOf, nameOf } from '../../imports';
import { moduleOf, type Module } from '../../modules';
import { someNode } from '../../parse';
import { areOfOneProject } from '../../sources';
import { recordedFor } from '../recorded';
import { Evidence } from './evidence';
import { fingerprintOf, type Fingerprint } from './fingerprint';
import {
  declaredAs,
  definitionsIn,
  ifReadable,
  isBound,
  isFromPackage,
  keyName,
  lineOf,
  ownerOfThis,
  type Definition,
  type MethodKind,
  type Owner,
} from './owners';

/** An object, as the steps that lead to it from a variable, from an instance of a class, or else from `this`. */
export interface Trail {
  binding?: Binding;
  owner?: Owner;
  steps: string[];
}

export interface Method extends Definition {
  print: Fingerprint;
  /** For one that is not self-contained: a name at the loop that leads to it. It has none if no guard could tell it. */
  holder?: Binding;
}

const shown = new WeakMap<Binding | Owner, Map<string, Evidence>>();

const isOf = (owner: Owner | undefined, base: Owner | undefined): boolean =>
  !!owner && lineOf(owner).includes(base!);

const isCall = (node: t.Node): boolean =>
  (node.type === 'CallExpression' || node.type === 'OptionalCallExpression') &&
  !(node.callee.type === 'MemberExpression' && nameOf(node.callee.object) === 'Math');

/** Whether this use of an object neither hands it on nor gives it another member of that name. */
function keepsMember({ key, parentPath }: NodePath, name: string): boolean {
  if (key !== 'object' || !parentPath?.isMemberExpression()) return false;
  const isAssigned = assignedMember(parentPath.parent) === parentPath.node;
  return !isAssigned || (!parentPath.node.computed && nameOf(parentPath.node.property) !== name);
}

export class MethodSearch {
  private readonly module: Module;
  private imported?: Module[];
  private readonly loop: NodePath;
  private readonly hasCall: boolean;

  constructor(statements: NodePath[]) {
    [this.loop] = statements;
    this.module = moduleOf(this.loop)!;
    this.hasCall = statements.some(({ node }) => someNode(node, isCall));
  }

  /** It spares most loops any search. */
  isPlainLength(name: string): boolean {
    return name === 'length' && !this.hasCall && this.definitionsOf(name, []).length === 0;
  }

  private get bindings(): Binding[] {
    return Object.values(this.loop.scope.getAllBindings());
  }

  /** Reading files takes time. So a package's are read only if the source names one of its classes, and others only for a call. */
  private get modules(): Module[] {
    const { module } = this;
    if (!this.hasCall) return [module];
    this.imported ??= this.bindings.flatMap((binding) => {
      const { specifier = '' } = importOf(binding) ?? {};
      if (specifier[0] !== '.') return [];
      const declared = declaredAs(binding);
      return (
        (declared
          ? moduleOf(declared)
          : ifReadable(() => module.graph.load(specifier, module, 'values'))) ?? []
      );
    });
    return [...new Set([module, ...this.imported])];
  }

  shownFor({ binding, owner, steps }: Trail): Evidence {
    const start = binding ?? owner ?? ownerOfThis(this.loop) ?? this.loop;
    const known = getOrInsert(shown, start, () => new Map<string, Evidence>());
    return getOrInsert(known, steps.join(), () => {
      const evidence = new Evidence();
      if (binding) evidence.variable(binding, steps);
      else evidence.instance(owner ?? ownerOfThis(this.loop), steps, true);
      return evidence;
    });
  }

  private definitionsOf(name: string, owners: Owner[]): Definition[] {
    const homes = owners.flatMap(lineOf).map((owner) => moduleOf(owner)!);
    const recorded = recordedFor(this.module).flatMap(({ name, kind, path }): Definition | [] =>
      kind !== 'call' && path.isFunction() && !isBound(path)
        ? { name, kind, path, place: 'profile' }
        : [],
    );
    const written = [...new Set([...this.modules, ...homes])].flatMap(
      (module) => definitionsIn(module).all,
    );
    return [...recorded, ...written].filter((one) => one.name === name);
  }

  /** The names at the loop that have a value. */
  private valueNames(mayBeOfPackages: boolean): Binding[] {
    return this.bindings.filter((binding) => {
      const kinds = [binding.path.node, binding.path.parent] as { importKind?: string }[];
      const mayLeadThere = mayBeOfPackages || !isFromPackage(binding);
      return mayLeadThere && kinds.every(({ importKind }) => importKind !== 'type');
    });
  }

  /** Another copy of its text could use other variables, so the guard compares it with the one that a name here leads to. */
  private holderOf(
    { name, owner, place, path }: Definition,
    { captures }: Fingerprint,
  ): Binding | undefined {
    if (!owner || place === 'instance') return undefined;
    if (captures.length > 0 && !areOfOneProject(moduleOf(path)!, this.module)) return undefined;
    const lastsAsLong = ({ scope }: Binding): boolean =>
      scope.path.isProgram() || owner.isDescendant(scope.path);
    if (!captures.every(lastsAsLong)) return undefined;
    const named = this.valueNames(!areOfOneProject(moduleOf(path)!, this.module));
    const holder =
      named.find((binding) => declaredAs(binding) === owner) ??
      named.find((binding) => place === 'prototype' && isOf(declaredAs(binding), owner));
    // Each call of the function around it makes another copy, which could be put in its place.
    const hasCopies = place === 'owner' && captures.some(({ scope }) => !scope.path.isProgram());
    return hasCopies && !holder?.referencePaths.every((use) => keepsMember(use, name))
      ? undefined
      : holder;
  }

  /** A name at the loop for a class or a function. */
  nameFor(declared: NodePath): Binding | undefined {
    const isForeign = !areOfOneProject(moduleOf(declared)!, this.module);
    return this.valueNames(isForeign).find((binding) => declaredAs(binding) === declared);
  }

  /** The functions that the source puts in a member, as in `new Layer(relu)`. */
  heldIn(trail: Trail, name: string): Method[] {
    const { functions } = this.shownFor({ ...trail, steps: [...trail.steps, name] });
    return [...functions].flatMap((made): Method | [] => {
      const path = made as Method['path'];
      const own = { name, kind: 'value', path, place: 'instance' } as const;
      if (!made.isFunction()) {
        const math = keyName(made);
        const print = { math, digests: [], words: [], captures: [], isSelfContained: true };
        return math ? { ...own, print } : [];
      }
      if (isBound(path)) return [];
      const print = fingerprintOf(path);
      const mayBeNamed = !print.isSelfContained && areOfOneProject(moduleOf(path)!, this.module);
      return { ...own, print, holder: mayBeNamed ? this.nameFor(path) : undefined };
    });
  }

  /** What instances of these have under a name. With true for one, so may those of its subclasses. */
  ofOwners(owners: Map<Owner, boolean>, name: string, kind: MethodKind): Method[] {
    const all = this.definitionsOf(name, [...owners.keys()]);
    const found = [...owners].flatMap(([owner, isOpen]) => {
      const nearest = lineOf(owner).find((one) => all.some((other) => other.owner === one));
      return all.filter(
        (one) =>
          (nearest && one.owner === nearest) ||
          (isOpen && isOf(one.owner, owner) && (!!nearest || this.isMeant(name, kind))),
      );
    });
    return this.methodsOf(found, kind);
  }

  /** Most members are data. So without better evidence, an accessor counts only if nothing else in sight has its name. */
  private isMeant(name: string, kind: MethodKind): boolean {
    const isData = (module: Module): boolean => definitionsIn(module).data.has(name);
    return kind === 'value' || (name !== 'length' && !this.modules.some(isData));
  }

  /** Whether a member of this name is given an arrow function that uses `this`. */
  isBound(name: string): boolean {
    return this.modules.some((module) => definitionsIn(module).bound.has(name));
  }

  byName(name: string, kind: MethodKind): Method[] {
    return this.isMeant(name, kind) ? this.methodsOf(this.definitionsOf(name, []), kind) : [];
  }

  private methodsOf(definitions: Definition[], kind: MethodKind): Method[] {
    const methods = definitions
      .filter((one) => one.kind === kind)
      .map((one): Method => {
        const print = fingerprintOf(one.path);
        return {
          ...one,
          print,
          holder: print.isSelfContained ? undefined : this.holderOf(one, print),
        };
      });
    const keyOf = ({ print, path }: Method): unknown =>
      print.isSelfContained ? print.digests[0] : path;
    return methods.filter(
      (one, i) => methods.findIndex((other) => keyOf(other) === keyOf(one)) === i,
    );
  }
}
