// Finds what an identifier stands for: a local, a constant, a helper, a built-in or a capture.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Problem, problem, Reporter } from '../diagnostics/reporter';
import { constant, read } from '../ir/build';
import type { Span } from '../ir/nodes';
import { findTypeDeclaration } from '../parse/annotations';
import { runtimeImport } from '../parse/imports';
import { functionName, isFunctionPath } from '../parse/markers';
import { spanOf } from '../parse/parse';
import { captureOf } from './captures';
import { child, Lowering, VOID, type Frame, type Meaning, type Value } from './context';
import { lowerValue } from './expressions';
import { isGlobal } from './intrinsics';
import { bindPattern } from './patterns';
import { unsupported } from './unsupported';

function globalValue(cx: Lowering, name: string, at: Span): Value {
  if (name === 'Infinity' || name === 'NaN') return constant(Number(name), 'any');
  if (name === 'undefined') return VOID;
  const value = isGlobal(name) ? { kind: 'intrinsic' as const, name } : cx.extraGlobal?.(name);
  if (!value) throw problem('unknown-name', at, name);
  return value;
}

function frameDeclaring(cx: Lowering, binding: Binding): Frame | undefined {
  const { start, end } = binding.scope.block;
  for (let frame: Frame | undefined = cx.frame; frame; frame = frame.parent) {
    if (frame.meanings.has(binding)) return frame;
    const span = frame.path?.node;
    if (span && span.start! <= start! && end! <= span.end! && !binding.scope.path.isProgram()) {
      return frame;
    }
  }
  return undefined;
}

/** Null while a constant is being worked out, which ends a cycle, and for what is no constant. */
const constants = new WeakMap<Binding, Value | null>();

/** What an outer `const` holds, if the build can tell: a number, a function or a built-in. */
function constantOf(cx: Lowering, binding: Binding): Value | null {
  const known = constants.get(binding);
  if (known !== undefined) return known;
  constants.set(binding, null);
  const { path } = binding;
  if (!binding.constant || !path.isVariableDeclarator() || !path.node.init) return null;
  const reporter = new Reporter(cx.reporter.file, cx.reporter.source);
  const scratch = new Lowering(reporter, { ...cx.options, block: undefined });
  try {
    bindPattern(scratch, child(path, 'id'), lowerValue(scratch, child(path, 'init')));
  } catch (error) {
    if (error instanceof Problem) return null;
    throw error;
  }
  const value = scratch.frame.meanings.get(binding);
  if (!value || reporter.count > 0 || scratch.statements.length > 0) return null;
  // A `var` may be declared in a branch that never ran.
  const settled = binding.kind !== 'var' || path.parentPath.parent === binding.scope.block;
  const isStatic = value.kind === 'function' || value.kind === 'intrinsic';
  if (!isStatic && !(value.kind === 'const' && settled)) return null;
  constants.set(binding, value);
  return value;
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
  if (enumeration && enumeration.isTSEnumDeclaration())
    throw unsupported(path.node, 'An enum', 'Use `const` numbers.');
  if (!binding) return globalValue(cx, name, at);

  const frame = frameDeclaring(cx, binding);
  const meaning = frame?.meanings.get(binding);
  if (meaning?.kind === 'broken') throw meaning.problem;
  if (meaning) return meaning;
  if (isFunctionPath(binding.path)) {
    if (!binding.constant) throw problem('unsupported-call', at, name);
    return { kind: 'function', name: functionName(binding.path), path: binding.path, frame };
  }
  if (frame) throw problem('maybe-undefined', at, `\`${name}\``);

  const imported = runtimeImport(binding);
  if (imported) {
    return { kind: 'intrinsic', name: imported === '*' ? 'superstep' : `superstep.${imported}` };
  }
  return constantOf(cx, binding) ?? captureOf(cx, binding, at);
}

export function lowerIdentifier(cx: Lowering, path: NodePath<t.Identifier>): Value {
  const meaning = meaningOf(cx, path);
  const at = spanOf(path.node);
  if (meaning.kind === 'variable') return read(meaning, at);
  return meaning.kind === 'read' ? { ...meaning, at } : meaning;
}
