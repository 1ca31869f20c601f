// What a kernel takes from outside: a constant, a helper, a built-in or a capture. What comes from
// another module is compiled in, so the launch is given a way to tell whether it has changed since.
import { digest } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { problem, Problem } from '../../diagnostics/reporter';
import type { Declared } from '../../frontend/declared';
import type { Module } from '../../frontend/modules';
import {
  exportOf,
  helperDigest,
  importedBy,
  isChanged,
  isImmutable,
  isMarkedDevice,
  packageFile,
  typeOfName,
  type Definition,
} from '../../frontend/outer';
import { areOfOneProject, HERE, sourcesOf } from '../../frontend/sources';
import { LINKED } from '../../ir/boundary';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import { isGlobal } from '../builtins/intrinsics';
import { capture, memberSource } from '../captures';
import type { Frame, Lowering } from '../context';
import { listPrimitive } from '../lists/primitives';
import { noteOrigin, wantScratch } from '../scratch';
import type { Cell, Namespace, Source, Value } from '../values';
import { assume, constantOf, enumOf, evaluateConstant } from './constants';

const holdsFunction = (cell: Cell): boolean =>
  cell.kind === 'function' ||
  (cell.kind === 'record' && [...cell.members.values()].some(holdsFunction));

/** How code at the kernel can read a variable: by its name, or through the helper that uses it. */
function sourceOf(cx: Lowering, name: string, isOwn: boolean, declared?: js.Name): Source {
  if (isOwn) return { name, access: cx.outside.site.sees(name, declared) ? name : undefined };
  return { name, access: cx.frame.via && `${LINKED}(${cx.frame.via}, ${JSON.stringify(name)})` };
}

const withSource = (value: Value, source: Source): Value =>
  value.kind === 'function' && value.function.class ? { ...value, source } : value;

/** What each launch reads anew. */
export const data = (cx: Lowering, source: Source, type: Declared | undefined, at: Span): Value =>
  type && (type.kind !== 'list' || type.element)
    ? capture(cx, source, type, at)
    : { kind: 'undeclared', ...source, path: type && [] };

/** A function with no marker is compiled in if it is the project's own. */
function assumeUnmarked(
  cx: Lowering,
  source: Source,
  value: Value,
  module: Module,
  at: Span,
  declared: Span,
): void {
  const [{ assumptions }, own] = [cx.outside.boundary, cx.outside.site.module!];
  if (!areOfOneProject(module, own))
    throw problem('unmarked-helper', at, source.name, false).note('it is declared here', declared);
  assumptions.set(HERE, sourcesOf(own));
  // Any code can assign a member of `exports`.
  const isMember = source.access !== source.name && module.program.node.sourceType === 'script';
  if (cx.setting.region && source.access && isMember)
    assumptions.set(source.access, { name: source.name, text: textDigestOf(value, module) });
}

function textDigestOf(value: Value, { source }: Module): number | undefined {
  const span = value.kind === 'function' ? value.function.at : undefined;
  return span && digest(source.slice(span.start.index, span.end.index));
}

/** Only a marked helper lets a launch see whether a table of its module has changed. */
function checkFixed(
  cx: Lowering,
  source: Source,
  value: Value | null,
  name: js.Name,
  at: Span,
): void {
  const isUnseen = !source.access && !cx.setting.constant && !cx.outside.site.owns(name);
  if (!isUnseen || (value && (value.kind !== 'record' || isImmutable(name)))) return;
  if (!cx.setting.region) wantScratch(cx.outside, name);
  throw problem('unmarked-helper', at, source.name, true).note('it is declared here', name.at);
}

export function declaredFunction(cx: Lowering, name: js.Name, at: Span, frame?: Frame): Value {
  if (name.reassigned) throw problem('unsupported-call', at, name.name);
  const declared = name.function!;
  return { kind: 'function', name: declared.name, function: declared, frame, via: cx.frame.via };
}

function exportedVariable(
  cx: Lowering,
  { name, module }: Definition & { kind: 'variable' },
  source: Source,
  at: Span,
  changed: boolean,
): Value {
  const via = isMarkedDevice(name) ? source.access : undefined;
  const value: Value | null = name.function
    ? { kind: 'function', name: name.name, function: name.function, via }
    : constantOf(cx, name, via);
  checkFixed(cx, source, value, name, at);
  if (!value || (changed && value.kind === 'record')) return data(cx, source, typeOfName(name), at);
  const { assumptions } = cx.outside.boundary;
  if (holdsFunction(value) && !assumptions.has(source.access!)) {
    if (name.reassigned) throw problem('unsupported-call', at, source.name);
    const helper = helperDigest(name, module);
    const text = textDigestOf(value, module);
    if (helper === undefined) assumeUnmarked(cx, source, value, module, at, name.at);
    else if (source.access)
      assumptions.set(source.access, {
        name: source.name,
        helper,
        file: packageFile(module),
        text,
      });
  }
  assume(cx, source, value, at);
  return withSource(value, source);
}

/** `changed` says that the importing module writes into the object. */
function exported(
  cx: Lowering,
  found: Definition,
  source: Source,
  at: Span,
  changed = false,
): Value {
  const { assumptions } = cx.outside.boundary;
  if (assumptions.has(HERE)) assumptions.set(HERE, sourcesOf(cx.outside.site.module!));
  switch (found.kind) {
    case 'runtime': {
      const isWhole = found.name === '*' || found.name === 'default';
      return { kind: 'intrinsic', name: isWhole ? 'superstep' : `superstep.${found.name}` };
    }
    case 'namespace':
      return { kind: 'namespace', ...source, module: found.module };
    case 'variable':
      return exportedVariable(cx, found, source, at, changed);
    case 'enum': {
      const value = enumOf(cx, found, at);
      if (!found.erased) assume(cx, source, value, at);
      return value;
    }
    case 'expression': {
      const value = evaluateConstant(cx, found.key, undefined, (own) => own.evaluate(found.code()));
      if (!value) return data(cx, source, found.type(), at);
      if (holdsFunction(value)) assumeUnmarked(cx, source, value, found.module, at, found.at);
      assume(cx, source, value, at);
      return value;
    }
    default:
      throw problem('unresolved-import', at, `\`${source.name}\` is only a type`);
  }
}

/** The value of what is declared outside every function under way. */
export function outerVariable(cx: Lowering, name: js.Name, at: Span): Value {
  const source = sourceOf(cx, name.name, cx.outside.site.owns(name), name);
  if (name.function) return withSource(declaredFunction(cx, name, at), source);
  const imported = importedBy(name, at);
  // A number can still be read at each launch. Anything else will say why it is not known.
  if (imported instanceof Problem) return { kind: 'undeclared', ...source, problem: imported };
  if (imported)
    return exported(cx, imported, source, at, imported.kind === 'variable' && isChanged(name));
  const value = constantOf(cx, name, cx.frame.via);
  checkFixed(cx, source, value, name, at);
  // Another module may have changed by the time of a launch, so it speaks for its own tables.
  const isOwn = source.access === source.name;
  if (value?.kind === 'record')
    assume(cx, source, value, at, (isOwn && isImmutable(name)) || undefined);
  const found = value ? withSource(value, source) : data(cx, source, typeOfName(name), at);
  noteOrigin(cx.outside, found, name);
  return found;
}

export function outerValue(cx: Lowering, { definition, at }: js.Outer): Value {
  if (definition.kind === 'enum') return enumOf(cx, definition, at);
  if (definition.kind === 'namespace') {
    if (cx.setting.region)
      throw new Refusal(
        [
          'it reads `exports`, which other code can change',
          'Read the member into a variable before the loop.',
        ],
        at,
      );
    const { module } = definition;
    const source = sourceOf(cx, 'exports', module === cx.outside.site.module);
    return { kind: 'namespace', ...source, module, own: true };
  }
  const { name } = definition;
  const value = isGlobal(name)
    ? { kind: 'intrinsic' as const, name }
    : at.library
      ? listPrimitive(name)
      : cx.setting.extraGlobal?.(name);
  if (!value) throw problem('unknown-name', at, name);
  return value;
}

export function namespaceMember(cx: Lowering, namespace: Namespace, name: string, at: Span): Value {
  const found = exportOf(namespace.module, name);
  const source = memberSource(namespace, name);
  if (namespace.own && found?.kind === 'variable' && found.module === namespace.module)
    return outerVariable(cx, found.name, at);
  if (found) return exported(cx, found, source, at);
  const reason = `\`${namespace.name}\` has no export \`${name}\` that the build can follow`;
  return { kind: 'undeclared', ...source, problem: problem('unresolved-import', at, reason) };
}
