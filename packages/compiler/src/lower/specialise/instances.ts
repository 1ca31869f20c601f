// An instance of a function is its code, specialised to the arguments of one call.
//
//   const scale = (p, k) => ({ x: p.x * k });
//   out[i] = scale(q, 2).x;                      let x = q_x * 2; out[i] = x;
import { block } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Label, Span, Stmt } from '../../ir/nodes';
import { jumpsTo, mayComplete } from '../../ir/walk';
import { noteCall } from '../calls/chains';
import { newFrame, type Frame, type Invocation, type Lowering, type Recursion } from '../context';
import { storable } from '../objects/brands';
import { setVariable } from '../objects/copies';
import { meet, type Arm } from '../objects/joins';
import { narrowed } from '../objects/presence';
import { adopt, refer, tupleOf } from '../objects/records';
import { isExpr, NEVER, VOID, type Value } from '../values';
import { annotationOf } from './bindings';
import { hold } from './temporaries';

/**
 * Specialises a function's body in `frame`, after `bindParameters`. Gives the value at the end of the
 * body; any other goes to the frame's `deliver`.
 */
export function runBody(
  cx: Lowering,
  frame: Frame,
  bindParameters: (code: js.Code) => void,
): Value {
  const code = frame.function!.code();
  cx.reporter.observe?.('frontend', 'translate', frame.function!);
  cx.outside.reached.add(frame.function!);
  cx.calls.push(frame);
  try {
    return cx.inFrame(frame, () => {
      bindParameters(code);
      cx.run(code.body);
      if (mayComplete(cx.statements)) return cx.evaluate(code.result);
      cx.unreachable(() => cx.evaluate(code.result));
      return NEVER;
    });
  } finally {
    cx.calls.pop();
  }
}

/** Names an instance by the chain of calls that leads to it. */
export const instanceKey = (cx: Lowering, { at }: Invocation): string =>
  cx.decisions.shorten(cx.keyOf(at));

export function frameFor(cx: Lowering, call: Invocation, more?: Partial<Frame>): Frame {
  const { name, frame: parent, via } = call.callee;
  return newFrame({
    function: call.callee.function,
    parent,
    via,
    key: instanceKey(cx, call),
    call,
    exit: { name },
    tailOf: call.tail ? cx.frame : undefined,
    ...more,
  });
}

export function bindArguments(
  cx: Lowering,
  { params }: js.Code,
  { callee, args }: Invocation,
): void {
  // A recursive function is given the storage of its arguments, which its next call overwrites.
  const values = args.map((arg, i) =>
    arg.kind === 'record' ? refer(cx, arg, callee.function.at, String(i)) : arg,
  );
  // The callee tells the kinds in a union apart, and expects none to be missing.
  params.forEach(({ type, optional, fallback, rest, at }, i) => {
    const value = values[i];
    if (type?.kind === 'choice' && !optional && !fallback && !rest && value?.kind === 'record')
      values[i] = narrowed(cx, value, at);
  });
  // All are held first, since a default may run code that changes what the others read.
  params.forEach(({ input, rest, at }, i) =>
    hold(cx, input, rest ? tupleOf(cx, values.slice(i), at) : (values[i] ?? VOID)),
  );
  for (const { binding } of params) cx.run(binding);
}

/** The statements of one instance, and each way that it returns. The last is at the end of the body. */
export function instantiate(
  cx: Lowering,
  call: Invocation,
  recursion?: Recursion,
): { body: Stmt[]; returns: Arm[]; exit: Label } {
  const returns: Arm[] = [];
  const deliver = (value: Value, at: Span): void => {
    returns.push({ statements: [], value, at });
    // The code after an inner call may need to know that it gives an object.
    if (
      recursion?.result.kind === 'variable' &&
      value.kind !== 'void' &&
      storable(cx, value).kind === 'record'
    )
      cx.aside(() => setVariable(cx, recursion.result, value, at));
    cx.emit(block({ name: 'result' }, returns.at(-1)!.statements, at));
  };
  const frame = frameFor(cx, call, { deliver, recursion });
  const run = (): Value =>
    runBody(cx, frame, (code) => {
      const mayBeStraight = !recursion && !code.returnsEarly && !annotationOf(code.returnType);
      frame.throwsInPlace = mayBeStraight && !!cx.setting.region?.objects.isSetUpBy(code, call);
      if (mayBeStraight && (!code.throws || frame.throwsInPlace)) cx.straight.add(cx.statements);
      bindArguments(cx, code, call);
    });
  const [body, last] = recursion ? cx.rounds(run) : cx.aside(run);
  // The missing value would only cause more errors.
  if (frame.failure && last.kind === 'void') throw frame.failure;
  const isMeant = last.kind === 'void' && call.callee.function.code().returnType?.kind === 'maybe';
  returns.push({
    statements: body,
    value: isMeant ? { ...last, implicit: false } : last,
    at: call.at,
  });
  noteCall(
    cx,
    frame,
    body,
    returns.map(({ value }) => value),
  );
  return { body, returns, exit: frame.exit };
}

/** Puts an instance in the place of its call. */
export function inlineOnce(cx: Lowering, call: Invocation): Value {
  const { callee, at } = call;
  const { body, returns, exit } = instantiate(cx, call);
  const type = callee.function.code().returnType;
  const annotation = annotationOf(type);
  let result = returns.at(-1)!.value;
  if (jumpsTo(body, exit) || (annotation && isExpr(result) && result.kind !== 'const')) {
    result = meet(cx, returns, `${callee.name}()`, at, annotation);
    cx.emit(block(exit, body, at));
  } else {
    for (const stmt of body) cx.emit(stmt);
  }
  if (result.kind === 'record') adopt(result, '', type);
  return result;
}
