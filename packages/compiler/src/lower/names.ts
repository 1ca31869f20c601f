// Finds what an identifier stands for: a local, a constant, a helper, a built-in or a capture.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { LINKED } from '../ir/boundary';
import { constant, read } from '../ir/build';
import type { Span } from '../ir/nodes';
import { findTypeDeclaration } from '../parse/declarations';
import { importOf } from '../parse/imports';
import { functionName, isFunctionPath } from '../parse/markers';
import { moduleOf } from '../parse/modules';
import { spanOf } from '../parse/parse';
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
function sourceOf(cx: Lowering, binding: Binding): Source {
  const { name } = binding.identifier;
  const { site } = cx.outside;
  if (moduleOf(binding.path) === moduleOf(site))
    return { name, access: site.scope.getBinding(name) === binding ? name : undefined };
  return { name, access: cx.frame.via && `${LINKED}(${cx.frame.via}, ${JSON.stringify(name)})` };
}

function outerValue(cx: Lowering, binding: Binding, at: Span): Value {
  const source = sourceOf(cx, binding);
  const imported = importOf(binding);
  if (imported) return importedValue(cx, binding, imported, source, at);
  const value = constantOf(cx, binding, cx.frame.via);
  if (value?.kind === 'record') assume(cx, source, value, at);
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
  if (!binding) return globalValue(cx, name, at);

  const frame = frameDeclaring(cx, binding);
  const meaning = frame?.meanings.get(binding);
  if (meaning?.kind === 'broken') throw meaning.problem;
  if (meaning) return meaning;
  if (isFunctionPath(binding.path)) {
    if (!binding.constant) throw problem('unsupported-call', at, name);
    return {
      kind: 'function',
      name: functionName(binding.path),
      path: binding.path,
      frame,
      via: cx.frame.via,
    };
  }
  if (frame) throw problem('maybe-undefined', at, `\`${name}\``);

  return outerValue(cx, binding, at);
}

export function lowerIdentifier(cx: Lowering, path: NodePath<t.Identifier>): Value {
  const meaning = meaningOf(cx, path);
  const at = spanOf(path.node);
  if (meaning.kind === 'variable') return read(meaning, at);
  if (meaning.kind === 'record') return refer(cx, meaning, at);
  return meaning.kind === 'read' ? { ...meaning, at } : meaning;
}
