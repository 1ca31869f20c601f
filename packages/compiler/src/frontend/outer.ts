// What lies outside a function: variables, imports and exports. The specialiser asks here about a
// name that no function under way declares, and so never sees the syntax tree.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { digest } from '@superstep/runtime';
import type { Problem } from '../diagnostics/reporter';
import type * as js from '../ir/dynamic';
import type { Span } from '../ir/nodes';
import { declaredType } from './annotations';
import { MUTATORS } from './classes';
import { findTypeDeclaration } from './declarations';
import type { Declared, DeclaredClass } from './declared';
import { enumDefinition, type EnumDefinition } from './enums';
import { classesSeenFrom } from './families';
import { helperOf } from './helpers';
import { deviceMarker } from './hints';
import { importOf, nameOf } from './imports';
import { typeOfBinding, typeOfInitialiser } from './initialisers';
import { findExport, findImport, moduleOf, unresolved, type Module, type Origin } from './modules';
import { bindingOf, nameFor } from './names';
import { child, isWrapper, spanOf } from './parse';
import { functionOf, translateDeclarator, translateExpression } from './syntax/index';
import { isImmutableTable, isKernel } from './tables';

export type Definition =
  | EnumDefinition
  /** An export of 'superstep'. */
  | { kind: 'runtime'; name: string }
  | { kind: 'namespace'; module: Module }
  | { kind: 'variable'; name: js.Name; module: Module }
  /** What has no name of its own, as in `export default 4`. */
  | {
      kind: 'expression';
      key: object;
      code(): js.Arm;
      type(): Declared | undefined;
      module: Module;
      at: Span;
    }
  /** It leaves nothing at run time. */
  | { kind: 'type' };

function definitionOf(origin: Origin): Definition {
  if (origin.kind === 'runtime' || origin.kind === 'namespace') return origin;
  if (origin.kind === 'expression') {
    const { path, module } = origin;
    const at = spanOf(path.node);
    const code = (): js.Arm =>
      path.isFunctionDeclaration()
        ? { body: [], value: { kind: 'closure', function: functionOf(path), at } }
        : translateExpression(path);
    return {
      kind: 'expression',
      key: path.node,
      code,
      type: () => typeOfInitialiser(path),
      module,
      at,
    };
  }
  const { module, name } = origin;
  const declaration = findTypeDeclaration(module.program, name);
  if (declaration?.isTSEnumDeclaration()) return enumDefinition(declaration);
  const binding = module.program.scope.getBinding(name);
  return binding
    ? { kind: 'variable', name: nameFor(binding, functionOf), module }
    : { kind: 'type' };
}

export function exportOf(module: Module, name: string): Definition | undefined {
  const origin = findExport(module, name, 'values');
  return origin && definitionOf(origin);
}

/** What a name imports, or why that cannot be found. Undefined if it is no import. */
export function importedBy(name: js.Name, at: Span): Definition | Problem | undefined {
  const binding = bindingOf(name);
  const imported = importOf(binding);
  if (!imported) return undefined;
  const module = moduleOf(binding.path);
  if (!module) return { kind: 'runtime', name: imported.name };
  const origin = findImport(module, imported, 'values');
  return origin ? definitionOf(origin) : unresolved(module, imported, 'values', at);
}

/** The place of a kernel in the source. Its captures are read by code that is put there. */
export class Site {
  readonly module?: Module;

  constructor(private readonly path: NodePath) {
    this.module = moduleOf(path);
  }

  /** Whether a name is declared in this module. */
  owns(name: js.Name): boolean {
    return moduleOf(bindingOf(name).path) === this.module;
  }

  /** The name that a class has here at run time, if it has one. */
  nameOf({ path }: DeclaredClass): js.Name | undefined {
    const [name] =
      [...classesSeenFrom(this.path)].find(([, one]) => one.node === path().node) ?? [];
    const binding = name === undefined ? undefined : this.path.scope.getBinding(name);
    const kinds = [binding?.path.node, binding?.path.parent] as (t.ImportSpecifier | undefined)[];
    return binding && kinds.every((node) => node!.importKind !== 'type')
      ? nameFor(binding, functionOf)
      : undefined;
  }

  /** Whether writing `text` here means that name. With none, whether it means a global. */
  sees(text: string, name?: js.Name): boolean {
    return this.path.scope.getBinding(text) === (name && bindingOf(name));
  }
}

export interface Initialiser {
  /** Binds the name, and any other of its pattern. */
  code: js.Stmt[];
  /** It is a `var` in a branch that may never have run. */
  conditional: boolean;
}

const isReadonly = (type?: t.Node | null): boolean =>
  type?.type === 'TSTypeOperator' ||
  (type?.type === 'TSTypeReference' && /^readonly/i.test(nameOf(type.typeName) ?? ''));

const initialisers = new WeakMap<t.Node, js.Stmt[]>();

/** What gives a variable its only value. Undefined if it is data, which each launch reads anew. */
export function initialiserOf(name: js.Name): Initialiser | undefined {
  const { path, kind, scope } = bindingOf(name);
  if (name.reassigned || !path.isVariableDeclarator() || !path.node.init) return undefined;
  const id = child(path, 'id');
  const written = (id.node as t.Identifier).typeAnnotation as t.TSTypeAnnotation | undefined;
  // An array that is declared as records is data, unless the declaration says that it is fixed.
  if (declaredType(id)?.kind === 'records' && !isReadonly(written?.typeAnnotation))
    return undefined;
  if (!initialisers.has(path.node)) initialisers.set(path.node, translateDeclarator(path));
  const { parent, key } = path.parentPath;
  const conditional = kind === 'var' && parent !== scope.block && key !== 'declaration';
  return { code: initialisers.get(path.node)!, conditional };
}

export const typeOfName = (name: js.Name): Declared | undefined => typeOfBinding(bindingOf(name));

/** Whether no code can change what is in a table. */
export const isImmutable = (name: js.Name): boolean => isImmutableTable(bindingOf(name));

export const isMarkedDevice = (name: js.Name): boolean => !!deviceMarker(bindingOf(name).path);

/** What identifies a `@device` helper's source. Undefined if the name is not marked. */
export const helperDigest = (name: js.Name, module: Module): number | undefined =>
  helperOf(bindingOf(name), module)?.digest;

/** The path within a package, which is the same wherever the app is installed. */
export function packageFile({ filename, source }: Module): [string, number] | undefined {
  const path = /.*\/(node_modules\/.*)/.exec(filename.replaceAll('\\', '/'))?.[1];
  return path === undefined ? undefined : [path, digest(source)];
}

/** Whether the file plainly changes what is in an object. A launch notices any other change. */
export function isChanged(name: js.Name): boolean {
  return bindingOf(name).referencePaths.some((reference) => {
    let path: NodePath = reference;
    while (
      isWrapper(path.parent) ||
      (path.key === 'object' && path.parentPath!.isMemberExpression())
    )
      path = path.parentPath!;
    const { parent, node, key } = path;
    if (parent.type === 'CallExpression' && key === 0)
      return child(path.parentPath!, 'callee').matchesPattern('Object.assign');
    if (node.type !== 'MemberExpression') return false;
    if (key === 'callee') return MUTATORS.has(nameOf(node.property) ?? '');
    return (
      (key === 'left' && parent.type === 'AssignmentExpression') ||
      parent.type === 'UpdateExpression' ||
      parent.type === 'ArrayPattern'
    );
  });
}

/** As in `shuffle(ORDER);`, a statement of the module that is there for its effect. */
export const isHandedOver = (name: js.Name): boolean =>
  bindingOf(name).referencePaths.some(
    (use) =>
      use.listKey === 'arguments' &&
      use.parentPath!.parentPath!.isExpressionStatement() &&
      !use.getFunctionParent(),
  );

/** Whether it may be a plain array that the file only reads. One that is passed on may be shuffled there. */
export function mayBeComputedTable(name: js.Name): boolean {
  const type = typeOfName(name);
  const isRead = ({ key, parent, parentPath }: NodePath): boolean =>
    key === 'object' ||
    key === 'declaration' ||
    /^(SpreadElement|ForOfStatement|TSTypeQuery|Export\w+)$/.test(parent.type) ||
    parent.type === 'Program' ||
    (isWrapper(parent) && isRead(parentPath!));
  return (
    (!type || type.kind === 'other' || type.kind === 'list') &&
    bindingOf(name).referencePaths.every((use) => isRead(use) || !!use.findParent(isKernel))
  );
}

export const constructorFor = ({ path }: DeclaredClass): js.Func => functionOf(path());
