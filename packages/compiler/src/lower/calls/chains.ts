// The chain of calls that led to a piece of code, for the message of a fault. Each instance of a function
// gives the nodes that it has made a place that names its call.
import type { CallChain, Expr, Kernel, Span, Stmt } from '../../ir/nodes';
import { functionsIn } from '../../ir/functions';
import { visit, visitExpressions, visitStatements } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import type { Frame, Lowering } from '../context';
import { isExpr, type Value } from '../values';

const chains = new WeakMap<Frame, CallChain>();

/** The library's code is reported at the place that calls it. */
const isUsers = (frame: Frame): boolean => !frame.function!.at.library;

function chainOf(cx: Lowering, frames: Frame[]): CallChain | undefined {
  const frame = frames.at(-1);
  if (!frame?.call) return undefined;
  return getOrInsert(chains, frame, () => {
    const { callee, at } = frame.call!;
    // The callers of a function that stays a call are known only at the end.
    if (frames.length === 1 && cx.setting.caller) return { name: callee.name, from: [] };
    return { name: callee.name, from: [{ ...at, call: chainOf(cx, frames.slice(0, -1)) }] };
  });
}

const holds = (outer: Span, inner: Span): boolean =>
  outer.filename === inner.filename &&
  outer.start.index <= inner.start.index &&
  inner.end.index <= outer.end.index;

/** It changes the nodes in place, since the specialiser knows them by their identity. Arguments keep their places. */
export function noteCall(cx: Lowering, frame: Frame, body: Stmt[], results: Value[]): void {
  // A fault in a loop is left to the original, and a constant has none.
  if (cx.setting.region || cx.setting.constant || !isUsers(frame)) return;
  const call = chainOf(cx, [...cx.calls.filter(isUsers), frame]);
  const places = new Map<Span, Span>();
  const note = (node: Expr | Stmt): void => {
    const { at } = node;
    if (!at || at.call || node.kind === 'const' || !holds(frame.function!.at, at)) return;
    node.at = getOrInsert(places, at, () => ({ ...at, call }));
  };
  visitStatements(body, note);
  visitExpressions(body, note);
  for (const result of results) if (isExpr(result)) visit(result, note);
}

function outermost(call: CallChain): CallChain {
  const caller = call.from[0]?.call;
  return caller ? outermost(caller) : call;
}

/** Completes the chains in the functions that stay calls, with every place that calls them. */
export function linkCallers({ body }: Kernel): void {
  const functions = functionsIn(body);
  if (functions.length === 0) return;
  const callers = new Map(functions.map(({ label }): [object, Span[]] => [label, []]));
  visitStatements(
    body,
    (stmt) => stmt.kind === 'invoke' && callers.get(stmt.callee)!.push(stmt.at!),
  );
  for (const { label, body: own } of functions) {
    let first: CallChain | undefined;
    const note = ({ at }: Expr | Stmt): unknown => (first ??= at?.call && outermost(at.call));
    visitStatements(own, note);
    visitExpressions(own, note);
    if (first?.from.length === 0) first.from = callers.get(label)!;
  }
}
