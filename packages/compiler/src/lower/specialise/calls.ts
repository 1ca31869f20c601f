// Finds what a call calls: a helper, a method, a method of an array or a built-in.
import { Refusal } from '../../diagnostics/refusal';
import { problem } from '../../diagnostics/reporter';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import { elementType, privateLength } from '../arrays';
import { bufferOf, viewOf } from '../bit-casts';
import { signatureOf } from '../builtins/intrinsics';
import type { Lowering } from '../context';
import { asTable } from '../inputs/tables';
import { boundOf, capacityFor } from '../lists/bounds';
import {
  argumentsFor,
  callLibrary,
  callListMethod,
  foldSpreads,
  listFrom,
  valuesOf,
} from '../lists/methods';
import { isOfOneKind, roomFor } from '../lists/primitives';
import { METHODS } from '../lists/source';
import { dispatch } from '../objects/brands';
import { arrayLiteral } from '../objects/collections';
import { elementAt, forElement, indexable, isList } from '../objects/elements';
import { chosenFunction } from '../objects/functions';
import { getMember, itemsOf } from '../objects/records';
import { arrayOf, clear, zeroedArray } from '../objects/rooms';
import { callHostMethod, closureRefusal } from '../region/host-calls';
import { isHostValue } from '../region/host-values';
import { asScalar, present, settled } from '../scalars';
import { isChosenFunction, isScalar, isView, type Brand, type Value } from '../values';
import { construct } from './classes';
import { lowerPrint } from './console';
import { partsOf, valueOf } from './expressions';
import { memberOf, withOneBrand } from './properties';
import { reflection } from './reflection';

/** `Array(n)` has holes, and `Array(a, b)` is a literal. */
function plainArray(cx: Lowering, args: Value[], at: Span, capacity?: number): Value {
  return args.length === 1 && isScalar(args[0])
    ? callLibrary(cx, 'holes', args, at, capacity)
    : arrayLiteral(cx, args, at, capacity);
}

function callValue(
  cx: Lowering,
  callee: Value,
  call: js.Call,
  args: () => Value[],
  receiver?: Value,
): Value {
  const { tail, capacity, at } = call;
  const name = (): string => cx.reporter.text(call.callee.at);
  if (callee.kind === 'function') {
    if (callee.function.class)
      throw problem('unsupported-syntax', at, 'A call of a class', 'Put `new` before it.');
    return cx.call({ callee, args: args(), receiver, at, tail });
  }
  if (callee.kind === 'record' && isChosenFunction(callee)) {
    const values = args().map((value) => settled(cx, value));
    return dispatch(cx, callee, at, (one, brand) =>
      callValue(
        cx,
        chosenFunction(cx, one, brand as Brand & { kind: 'function' }, at),
        call,
        () => values,
        receiver,
      ),
    );
  }
  if (isHostValue(cx, callee))
    throw new Refusal(
      closureRefusal(call.callee) ?? [
        `it calls \`${name().slice(0, 40)}\`, which is neither a supported function of Math nor a helper that the build can see`,
        'Declare the function in this project, and name it in the loop or in a call of the function around the loop. Or record a profile, which names a function that uses no variables from around it.',
      ],
      at,
      'unseen',
    );
  if (callee.kind === 'void' && receiver?.kind === 'record' && receiver.born && receiver.brands)
    throw problem('unknown-member', call.callee.at, name().replace(/^.*\./, ''));
  // The object is of a kind that has no such method, and may never come.
  if (
    receiver &&
    receiver.kind !== 'void' &&
    (callee.kind === 'never' || (callee.kind === 'void' && callee.absent))
  )
    return present(cx, callee);
  if (callee.kind !== 'intrinsic')
    throw (
      (callee.kind === 'undeclared' && callee.problem) || problem('unsupported-call', at, name())
    );
  if (cx.setting.region && callee.name === 'Object.freeze')
    throw new Refusal(
      [
        'it freezes an object',
        'Leave out `Object.freeze`: the object does not outlive its iteration.',
      ],
      at,
    );
  if (callee.name.startsWith('console.'))
    return lowerPrint(cx, callee.name.slice('console.'.length), call.args, at);
  if (callee.name === 'Array') return plainArray(cx, args(), at, capacity);
  if (callee.name === 'Array.of') return arrayLiteral(cx, args(), at, capacity);
  if (/Array\.from$/.test(callee.name)) return listFrom(cx, receiver!, args(), at, capacity);

  const signature = callee.signature ?? reflection(callee.name) ?? signatureOf(callee, at);
  if (
    /^Math\.(min|max|hypot)$/.test(callee.name) &&
    call.args.some(({ kind }) => kind === 'spread') &&
    !at.library
  )
    return signature.lower(cx, foldSpreads(cx, callee, call), at);
  // As in `list.map(Math.abs)`, which also passes the index.
  const values = args().slice(0, at.library && signature.arity);
  if (signature.arity !== undefined && signature.arity !== values.length)
    throw problem('argument-count', at, name(), signature.arity, values.length);
  return signature.lower(cx, values, at);
}

export function call(cx: Lowering, written: js.Call): Value {
  const { callee, capacity, at } = written;
  const args = (): Value[] => valuesOf(cx, written.args);
  if (callee.kind !== 'member' && callee.kind !== 'index')
    return callValue(
      cx,
      valueOf(cx, callee),
      written,
      args,
      written.receiver && valueOf(cx, written.receiver),
    );
  const [given, key] = partsOf(cx, callee);
  const object = typeof key === 'string' && METHODS.includes(key) ? asTable(cx, given, at) : given;
  // Each branch of a dispatch gets the same values.
  const once = (evaluate: () => Value[]): (() => Value[]) => {
    const values = evaluate();
    return () => values;
  };
  if (typeof key !== 'string') {
    if (object.kind !== 'record' || isView(object))
      return callValue(cx, elementAt(cx, indexable(cx, object, at), key, at), written, args);
    const same = once(args);
    let copies = 0;
    return forElement(cx, object, key, callee.at, (name) =>
      cx.apart(copies++, () =>
        callValue(cx, getMember(cx, object, name, at), written, same, object),
      ),
    );
  }
  const isInherited = callee.kind === 'member' && !!callee.home;
  const ofHost = callHostMethod(cx, object, key, isInherited, args, written);
  if (ofHost) return ofHost;
  const home = callee.kind === 'member' && callee.home ? valueOf(cx, callee.home) : undefined;
  const isOfList = (one: Value): boolean =>
    isList(one) && !(one.kind === 'record' && one.members.has(key));
  const own = isOfList(object) ? (): Value[] => argumentsFor(cx, key, written) : args;
  const same = object.kind === 'record' && object.brands ? once(own) : own;
  const invoke = (one: Value): Value =>
    isOfList(one)
      ? callListMethod(cx, one, key, same(), at, capacity)
      : callValue(cx, memberOf(cx, one, key, callee.at, home), written, same, one);
  // A method that makes an array would otherwise make one for each that it may be called on.
  if (isView(object) && isOfOneKind(cx, object, at)) return invoke(object);
  return home ? invoke(object) : withOneBrand(cx, object, key, callee.at, invoke);
}

function typedArray(
  cx: Lowering,
  type: Value,
  { args, callee, capacity, at }: js.Operation & { kind: 'construct' },
): Value {
  const element = elementType(type, callee.at);
  const [source] = args;
  if (args.length !== 1 || source.kind === 'spread')
    throw problem('argument-count', at, cx.reporter.text(callee.at), 1, args.length);
  if (source.kind === 'array' && source.elements.every(({ kind }) => kind !== 'spread'))
    return arrayOf(cx, valuesOf(cx, source.elements), at, element);
  const value = valueOf(cx, source);
  if (value.kind === 'intrinsic' && value.bufferOf) return viewOf(cx, value.bufferOf, element, at);
  if (value.kind === 'record' && value.tuple)
    return arrayOf(cx, itemsOf(cx, value, at), at, element);
  if (isList(value)) return listFrom(cx, type, [value], at, capacity);
  const given = asScalar(cx, value, at);
  const length = cx.setting.region?.asConstant(cx, given, at) ?? given;
  if (length.kind === 'const')
    return zeroedArray(cx, privateLength(cx, length, source.at), element, at);
  const room = roomFor(cx, length, capacityFor(cx, boundOf(cx, length), capacity, at), at, element);
  clear(cx, room, room.length, at);
  return room.array;
}

export function construction(cx: Lowering, written: js.Operation & { kind: 'construct' }): Value {
  const { callee, into, at } = written;
  const made = valueOf(cx, callee);
  if (made.kind === 'function')
    return construct(cx, made, valuesOf(cx, written.args), at, into && valueOf(cx, into));
  if (made.kind === 'intrinsic' && made.name === 'Array')
    return plainArray(cx, valuesOf(cx, written.args), at, written.capacity);
  if (made.kind === 'intrinsic' && made.name === 'ArrayBuffer' && written.args.length === 1) {
    const bytes = privateLength(cx, asScalar(cx, valuesOf(cx, written.args)[0], at), at);
    return bufferOf(cx, zeroedArray(cx, bytes, 'u8', at), at);
  }
  if (made.kind === 'intrinsic' && !into) return typedArray(cx, made, written);
  throw (
    (made.kind === 'undeclared' && made.problem) ||
    problem(
      'unsupported-syntax',
      at,
      `\`new ${cx.reporter.text(callee.at)}\``,
      'A kernel can make arrays, and instances of the classes that the build can see.',
    )
  );
}
