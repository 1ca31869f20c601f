// A function that calls itself becomes a loop around its body. A tail call sets the parameters and
// starts the next round. Any other is a `recurse`, which lower/stack.ts gives a stack.
import { problem } from '../../diagnostics/reporter';
import { block, jump, read } from '../../ir/build';
import type { Loop, Variable } from '../../ir/nodes';
import { isCollective, someStatement } from '../../ir/walk';
import { resolved } from '../captures';
import type { Frame, Invocation, Lowering, Recursion } from '../context';
import { copyOf, declareVariable, setVariable, shapeOf } from '../objects/copies';
import { asRecord } from '../objects/presence';
import { hostElements, isHostValue } from '../region/host-values';
import { settled } from '../scalars';
import { MAYBE_NUMBER } from '../shapes';
import {
  isBox,
  isSame,
  isScalar,
  NEVER,
  VOID,
  type Cell,
  type RecordValue,
  type Value,
} from '../values';
import { annotationOf } from './bindings';
import { frameFor, instanceKey, instantiate } from './instances';
import { hold } from './temporaries';

/** A function may run inside itself with other arrays or functions, but not without end. */
const MAX_INSTANCES = 8;
/** Unless a marker says otherwise. */
const USUAL_DEPTH = 32;

const isFixed = ({ kind }: Cell): boolean =>
  kind === 'function' || kind === 'intrinsic' || kind === 'array' || kind === 'collection';

/** The call under way that this one repeats. With other arrays or functions, it is compiled anew. */
export function activeCall(cx: Lowering, { callee, args, at }: Invocation): Frame | undefined {
  const same = cx.calls.filter((frame) => frame.function === callee.function);
  if (same.some((frame) => !frame.call))
    throw problem('recursion', at, callee.name, 'and is a kernel');
  const repeats = (frame: Frame): boolean =>
    frame.parent === callee.frame &&
    args.every((arg, i) => !isFixed(arg) || isSame(arg, frame.call!.args[i] ?? VOID));
  const active = same.findLast(repeats);
  if (!active && same.length >= MAX_INSTANCES)
    throw problem('recursion', at, callee.name, 'each time with another array or function');
  return active;
}

/** A value for each parameter: defaults are evaluated at the call, since the body runs in a loop. */
function completed(cx: Lowering, call: Invocation): Value[] {
  const { params } = call.callee.function.code();
  if (params.some(({ rest }) => rest))
    throw problem('recursion', call.at, call.callee.name, 'and has a rest parameter');
  const values = params
    .map(({ type }, i) => settled(cx, resolved(cx, call.args[i] ?? VOID, type, call.at)))
    .map((value, i) =>
      /^(array|records)$/.test(params[i].type?.kind ?? '') && isHostValue(cx, value)
        ? hostElements(cx, value)
        : value,
    );
  const last = params.findLastIndex(({ fallback }, i) => fallback && values[i].kind === 'void');
  cx.inFrame(frameFor(cx, call, { key: `${instanceKey(cx, call)}=` }), () =>
    params.slice(0, last + 1).forEach(({ fallback, input, binding }, i) => {
      if (fallback && values[i].kind === 'void') values[i] = settled(cx, cx.evaluate(fallback));
      hold(cx, input, values[i]);
      cx.run(binding);
    }),
  );
  return values;
}

const variablesOf = (cell: Cell): Variable[] =>
  cell.kind === 'record'
    ? [...cell.members.values()].flatMap(variablesOf)
    : cell.kind === 'variable'
      ? [cell]
      : [];

export function inlineAsLoop(cx: Lowering, call: Invocation): Value {
  const { callee, at } = call;
  const { name } = callee;
  const { params, returnType, returnsValue } = callee.function.code();
  const key = instanceKey(cx, call);
  const values = completed(cx, call);
  const varying = values.map((value, i) => isScalar(value) || !!cx.decisions.shape(`${key}(${i})`));
  const storage = values.map((value, i) => {
    const { names, type } = params[i];
    const own = names[0]?.name ?? 'argument';
    return varying[i]
      ? declareVariable(cx, `${key}(${i})`, own, at, value, annotationOf(type))
      : value;
  });
  const result = declareVariable(
    cx,
    `${key}()`,
    `${name}()`,
    at,
    undefined,
    annotationOf(returnType),
  );
  const recursion: Recursion = {
    loop: { name },
    again: { name: 'again' },
    storage,
    varying,
    result,
    isUndecided:
      !!returnsValue &&
      result.kind === 'variable' &&
      returnType?.kind !== 'scalar' &&
      !cx.decisions.is('numbers', `${key}()`),
  };
  const args = storage.map((one) => (one.kind === 'variable' ? read(one, at) : one));
  const { body, returns, exit } = instantiate(cx, { ...call, args }, recursion);
  const giving = returns.filter(({ value }) =>
    value.kind === 'void'
      ? value.absent || result.kind === 'record' || (!value.implicit && returnsValue)
      : value.kind !== 'never',
  );
  for (const arm of giving)
    arm.statements.push(...cx.aside(() => setVariable(cx, result, arm.value, arm.at))[0]);

  const { loop: label, again, depth } = recursion;
  if (depth && recursion.isUndecided && !cx.decisions.shape(`${key}()`))
    cx.decisions.set('numbers', `${key}()`);
  if (depth && someStatement(body, isCollective))
    throw problem('recursion', at, name, 'and waits for other threads');
  const loop: Loop = {
    kind: 'loop',
    label,
    body: [block(again, [block(exit, body, at), jump(label, at)], at)],
    at,
  };
  cx.emit(
    depth ? { ...loop, recursion: { name, depth, again, results: variablesOf(result) } } : loop,
  );
  if (giving.length === 0) return VOID;
  return result.kind === 'variable' ? read(result, at) : { ...result, replaceable: false };
}

/** Specialises a call that repeats `active`. */
export function recurse(cx: Lowering, active: Frame, call: Invocation): Value {
  const { callee, at } = call;
  const { recursion, key } = active;
  if (!recursion) {
    if (cx.setting.constant) throw problem('recursion', at, callee.name, 'in a constant');
    cx.decisions.set('recursive', key);
    return NEVER;
  }
  // Every argument is evaluated before any parameter changes.
  const values = completed(cx, call).map((value, i) =>
    value.kind === 'record' && recursion.varying[i]
      ? copyOf(cx, `${cx.keyOf(at)}(${i})`, 'argument', value, at)
      : value,
  );
  values.forEach((value, i) => {
    const stored = recursion.storage[i];
    if (recursion.varying[i]) setVariable(cx, stored as Variable | RecordValue, value, at);
    else if (isSame(stored, value)) return;
    else if (value.kind === 'record') cx.decisions.grow(`${key}(${i})`, shapeOf(cx, value, at));
    else if (isScalar(value) && (stored.kind === 'void' || isBox(stored)))
      cx.decisions.grow(`${key}(${i})`, MAYBE_NUMBER);
    else if (value.kind === 'void' && stored.kind === 'record')
      cx.decisions.grow(`${key}(${i})`, shapeOf(cx, asRecord(value), at));
    else
      throw problem(
        'recursion',
        at,
        callee.name,
        `with another kind of value for its parameter ${i + 1}`,
      );
  });

  let returning = call.tail ? cx.frame : undefined;
  while (returning && returning !== active) returning = returning.tailOf;
  if (returning) {
    cx.emit(jump(recursion.again, at));
    return NEVER;
  }
  const cycle = cx.calls.slice(cx.calls.indexOf(active));
  recursion.depth = cycle.map((frame) => frame.function!.depth()).find(Boolean) ?? USUAL_DEPTH;
  cx.emit({ kind: 'recurse', label: recursion.loop, at });
  if (!callee.function.code().returnsValue) return VOID;
  const { result } = recursion;
  if (recursion.isUndecided) return NEVER;
  if (result.kind === 'variable') return cx.keep(read(result, at), 'returned');
  return { ...copyOf(cx, `${cx.keyOf(at)}()`, 'returned', result, at), replaceable: false };
}
