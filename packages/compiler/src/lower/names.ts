// Finds what an identifier stands for: a local, a constant, a helper, a built-in or a capture.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { LINKED } from '../ir/boundary';
import { constant, read } from '../ir/build';
import type { Span } from '../ir/nodes';
import { findTypeDeclaration } from '../frontend/declarations';
import { importOf } from '../frontend/imports';
import { functionName, isFunctionPath, type FunctionPath } from '../frontend/markers';
import { moduleOf } from '../frontend/modules';
import { spanOf } from '../frontend/parse';
import { isImmutableTable } from '../frontend/tables';
import { capture } from './captures';
import { assume, constantOf, enumOf } from './constants';
import type { Frame, Lowering } from './context';
import { importedValue } from './imports';
import { typeOfBinding } from './initialisers';
import { isGlobal } from './intrinsics';
import { refer } from './records';
import { VOID, type Meaning, type Source, type Value } from './values';

function globalValue(cx: Lowering, name: string, at: Span): Value {
  if (name === 'Infinity' || name === 'NaN') return constant(Number(name), 'any');
  if (name === 'undefined') return VOID;
  const value = isGlobal(name)
    ? { kind: 'intrinsic' as const, name }
    : cx.setting.extraGlobal?.(name);
  if (!value) throw problem('unknown-name', at, name);
  return value;
}

function frameDeclaring(cx: Lowering, binding: Binding): Frame | undefined {
  const { start, end, loc } = binding.scope.block;
  for (let frame: Frame | undefined = cx.frame; frame; frame = frame.parent) {
    if (frame.meanings.has(binding)) return frame;
    const span = frame.path?.node;
    if (
      span &&
      span.loc!.filename === loc!.filename &&
      span.start! <= start! &&
      end! <= span.end! &&
      !binding.scope.path.isProgram()
    ) {
      return frame;
    }
  }
  return undefined;
}

/** How code at the kernel can read a variable: by its name, or through the helper that uses it. */
function sourceOf(cx: Lowering, name: string, declared: NodePath, binding?: Binding): Source {
  const { site } = cx.outside;
  if (moduleOf(declared) === moduleOf(site))
    return { name, access: site.scope.getBinding(name) === binding ? name : undefined };
  return { name, access: cx.frame.via && `${LINKED}(${cx.frame.via}, ${JSON.stringify(name)})` };
}

function functionOf(
  cx: Lowering,
  { path, constant: fixed, identifier }: Binding,
  at: Span,
  frame?: Frame,
): Value {
  if (!fixed) throw problem('unsupported-call', at, identifier.name);
  return {
    kind: 'function',
    name: functionName(path as FunctionPath),
    path: path as FunctionPath,
    frame,
    via: cx.frame.via,
  };
}

/** The value of what is declared outside every function that is being lowered. */
export function valueOfBinding(cx: Lowering, binding: Binding, at: Span): Value {
  if (isFunctionPath(binding.path)) return functionOf(cx, binding, at);
  const source = sourceOf(cx, binding.identifier.name, binding.path, binding);
  const imported = importOf(binding);
  if (imported) return importedValue(cx, binding, imported, source, at);
  const value = constantOf(cx, binding, cx.frame.via);
  // Another module may have changed by the time of a launch, so it speaks for its own tables.
  const isOwn = source.access === source.name;
  if (value?.kind === 'record')
    assume(cx, source, value, at, (isOwn && isImmutableTable(binding)) || undefined);
  if (value) return value;
  const type = typeOfBinding(binding);
  return type ? capture(cx, source, type, at) : { kind: 'undeclared', ...source };
}

export function meaningOf(
  cx: Lowering,
  path: NodePath<t.Identifier>,
): Exclude<Meaning, { kind: 'broken' }> {
  const { name } = path.node;
  const at = spanOf(path.node);
  const binding = path.scope.getBinding(name);
  const enumeration =
    (!binding || binding.path.isTSEnumDeclaration()) && findTypeDeclaration(path, name);
  if (enumeration && enumeration.isTSEnumDeclaration()) return enumOf(cx, enumeration, at);
  const module = !binding && name === 'exports' && moduleOf(path);
  if (module) return { kind: 'namespace', ...sourceOf(cx, name, path), module, own: true };
  if (!binding) return globalValue(cx, name, at);

  const frame = frameDeclaring(cx, binding);
  const meaning = frame?.meanings.get(binding);
  if (meaning?.kind === 'broken') throw meaning.problem;
  if (meaning) return meaning;
  if (isFunctionPath(binding.path)) return functionOf(cx, binding, at, frame);
  if (frame) throw problem('maybe-undefined', at, `\`${name}\``);

  return valueOfBinding(cx, binding, at);
}

export function lowerIdentifier(cx: Lowering, path: NodePath<t.Identifier>): Value {
  const meaning = meaningOf(cx, path);
  const at = spanOf(path.node);
  if (meaning.kind === 'variable') return read(meaning, at);
  if (meaning.kind === 'record') return refer(cx, meaning, at);
  return meaning.kind === 'read' ? { ...meaning, at } : meaning;
}
