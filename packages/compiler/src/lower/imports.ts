// What a kernel takes from other modules. All of it is compiled in, so the launch is given a way to
// tell whether it has changed since.
import type { Binding } from '@babel/traverse';
import { digest } from '@superstep/runtime';
import { problem } from '../diagnostics/reporter';
import type { Span } from '../ir/nodes';
import { findTypeDeclaration } from '../frontend/declarations';
import { helperOf } from '../frontend/helpers';
import { deviceMarker } from '../frontend/hints';
import type { Import } from '../frontend/imports';
import { isFunctionPath } from '../frontend/markers';
import {
  findExport,
  findImport,
  moduleOf,
  unresolved,
  type Module,
  type Origin,
} from '../frontend/modules';
import { capture, memberSource } from './captures';
import { assume, constantOf, enumOf, evaluate, isChanged } from './constants';
import type { Lowering } from './context';
import { lowerValue } from './expressions';
import { typeOfBinding, typeOfInitialiser } from './initialisers';
import { valueOfBinding } from './names';
import type { Cell, Namespace, Source, Value } from './values';

const holdsFunction = (cell: Cell): boolean =>
  cell.kind === 'function' ||
  (cell.kind === 'record' && [...cell.members.values()].some(holdsFunction));

/** The path within a package, which is the same wherever the app is installed. */
export function packageFile({ filename, source }: Module): [string, number] | undefined {
  const path = /.*\/(node_modules\/.*)/.exec(filename.replaceAll('\\', '/'))?.[1];
  return path === undefined ? undefined : [path, digest(source)];
}

function declaredValue(
  cx: Lowering,
  module: Module,
  name: string,
  source: Source,
  at: Span,
  changed: boolean,
): Value {
  const enumeration = findTypeDeclaration(module.program, name);
  if (enumeration?.isTSEnumDeclaration()) {
    const value = enumOf(cx, enumeration, at);
    // A `const enum` may leave nothing at run time.
    if (!enumeration.node.const && !enumeration.node.declare) assume(cx, source, value, at);
    return value;
  }
  const binding = module.program.scope.getBinding(name);
  if (!binding) throw problem('unresolved-import', at, `\`${source.name}\` is only a type`);

  const { path } = binding;
  const marked = !!deviceMarker(path);
  const via = marked ? source.access : undefined;
  const value: Value | null = isFunctionPath(path)
    ? { kind: 'function', name, path, via }
    : constantOf(cx, binding, via);
  if (!value || (changed && value.kind === 'record')) {
    const type = typeOfBinding(binding);
    return type ? capture(cx, source, type, at) : { kind: 'undeclared', ...source };
  }
  const { assumptions } = cx.outside.boundary;
  if (holdsFunction(value) && !assumptions.has(source.access!)) {
    const helper = helperOf(binding, module);
    if (!binding.constant) throw problem('unsupported-call', at, source.name);
    if (!helper)
      throw problem('unmarked-helper', at, source.name).note(
        'it is declared here',
        binding.identifier.loc!,
      );
    if (source.access)
      assumptions.set(source.access, {
        name: source.name,
        helper: helper.digest,
        file: packageFile(module),
        text:
          value.kind === 'function'
            ? digest(module.source.slice(value.path.node.start!, value.path.node.end!))
            : undefined,
      });
  }
  assume(cx, source, value, at);
  return value;
}

function valueOf(cx: Lowering, origin: Origin, source: Source, at: Span, changed = false): Value {
  switch (origin.kind) {
    case 'runtime':
      return {
        kind: 'intrinsic',
        name: /^(\*|default)$/.test(origin.name) ? 'superstep' : `superstep.${origin.name}`,
      };
    case 'namespace':
      return { kind: 'namespace', ...source, module: origin.module };
    case 'local':
      return declaredValue(cx, origin.module, origin.name, source, at, changed);
    case 'expression': {
      const { path } = origin;
      const value = path.isFunction()
        ? undefined
        : evaluate(cx, path.node, undefined, (scratch) => lowerValue(scratch, path));
      const type = value === null && typeOfInitialiser(path);
      if (type) return capture(cx, source, type, at);
      if (value === null) return { kind: 'undeclared', ...source };
      if (!value || holdsFunction(value))
        throw problem('unmarked-helper', at, source.name).note(
          'it is declared here',
          path.node.loc!,
        );
      assume(cx, source, value, at);
      return value;
    }
  }
}

export function importedValue(
  cx: Lowering,
  binding: Binding,
  imported: Import,
  source: Source,
  at: Span,
): Value {
  const module = moduleOf(binding.path);
  const origin = module
    ? findImport(module, imported, 'values')
    : ({ kind: 'runtime', name: imported.name } as const);
  if (origin) return valueOf(cx, origin, source, at, isChanged(binding));
  // A number can still be read at each launch. Anything else will say why it is not known.
  return { kind: 'undeclared', ...source, problem: unresolved(module!, imported, 'values', at) };
}

export function namespaceMember(cx: Lowering, namespace: Namespace, name: string, at: Span): Value {
  const origin = findExport(namespace.module, name, 'values');
  const source = memberSource(namespace, name);
  const local =
    namespace.own &&
    origin?.kind === 'local' &&
    origin.module === namespace.module &&
    origin.module.program.scope.getBinding(origin.name);
  if (local) return valueOfBinding(cx, local, at);
  if (origin) return valueOf(cx, origin, source, at);
  return {
    kind: 'undeclared',
    ...source,
    problem: problem(
      'unresolved-import',
      at,
      `\`${namespace.name}\` has no export \`${name}\` that the build can follow`,
    ),
  };
}
