// Finds what a name stands for: a local of some instance, or else what is outside them all.
import { problem } from '../../diagnostics/reporter';
import { OUTER_THIS } from '../../frontend/syntax/unsupported';
import { read } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Span, Variable } from '../../ir/nodes';
import type { Frame, Lowering } from '../context';
import { refer } from '../objects/records';
import { scratchMeaning } from '../scratch';
import type { Value } from '../values';
import { declaredFunction, outerVariable } from './outer';

const rangeOf = ({ library, start, end }: Span): number[] => library ?? [start.index, end.index];

function encloses(outer: Span, inner: Span): boolean {
  const [[from, to], [first, last]] = [outer, inner].map(rangeOf);
  return outer.filename === inner.filename && from <= first && last <= to;
}

/** The instance that a name belongs to, among `innermost` and those that it closes over. */
export function frameDeclaring(innermost: Frame | undefined, name: js.Name): Frame | undefined {
  for (let frame = innermost; frame; frame = frame.parent) {
    if (frame.meanings.has(name)) return frame;
    // A function expression's own name means the closure, which was made outside it.
    if (!frame.function || frame.function === name.function) continue;
    if (name.scope && encloses(frame.function.at, name.scope)) return frame;
  }
  return undefined;
}

export function meaningOf(cx: Lowering, { name, at }: js.Read): Value | Variable {
  const frame = frameDeclaring(cx.frame, name);
  const meaning = frame ? frame.meanings.get(name) : scratchMeaning(cx, name, at);
  if (meaning?.kind === 'broken') throw meaning.problem;
  if (meaning) return meaning;
  const receiver = name.declaration === 'this' && !frame && cx.setting.region?.receiver(cx, name);
  if (receiver) return receiver;
  if (name.declaration === 'this') throw problem('unsupported-syntax', at, ...OUTER_THIS);
  if (!frame && cx.setting.region) return cx.setting.region.meaningOf(cx, name, at);
  // A launch finds the statics of a class through its name.
  if (name.function && (frame || !name.function.class)) {
    let own: Frame | undefined = cx.frame;
    while (own && own.function !== name.function) own = own.parent;
    return declaredFunction(cx, name, at, own ? own.parent : frame);
  }
  if (frame) throw problem('maybe-undefined', at, `\`${name.name}\``);
  return outerVariable(cx, name, at);
}

export function valueOfName(cx: Lowering, expr: js.Read): Value {
  const meaning = meaningOf(cx, expr);
  const { at } = expr;
  if (meaning.kind === 'variable') return read(meaning, at);
  if (meaning.kind === 'record') return refer(cx, meaning, at);
  return meaning.kind === 'read' ? { ...meaning, at } : meaning;
}
