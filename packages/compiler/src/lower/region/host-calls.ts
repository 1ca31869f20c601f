// What `object.name` and `object.name(…)` do to one of the host's values, which the specialiser asks here.
import { ELEMENTS, type ElementType } from '@superstep/runtime';
import { Refusal, type Why } from '../../diagnostics/refusal';
import { isPrivate } from '../../frontend/classes';
import { bindingOf } from '../../frontend/names';
import { hiddenCaptureOf } from '../../frontend/region/callees';
import type { MethodKind } from '../../frontend/region/methods/owners';
import { fail, op, when } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { literal, raw } from '../../ir/formulas';
import { classIn } from '../../ir/host-rows';
import type { Expr, Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { callLibrary } from '../lists/methods';
import { elementTypeOf } from '../lists/primitives';
import { METHODS } from '../lists/source';
import {
  elementAt,
  indexable,
  isList,
  optionsOf,
  placeOf,
  sizeOf,
  startOf,
  storeOf,
} from '../objects/elements';
import { asScalar } from '../scalars';
import { isView, VOID, type Place, type Value } from '../values';
import {
  checkNotText,
  hostMember,
  hostNumber,
  hostPlace,
  isHostValue,
  originOf,
} from './host-values';
import { placeInPicked } from './keys';
import type { MethodTest } from './methods';

/** They change a length, look into the elements, or give an iterator. */
const UNSUPPORTED = /^(concat|entries|flat\w*|keys|pop|push|(un)?shift|splice|values)$/;
/** What they do depends on the array's class. */
const OF_CLASS = /^(filter|map|slice|sort|to\w+|with)$/;
/** Many classes have these too, so the name alone does not show an array. */
const AMBIGUOUS = /^(at|set)$/;

export interface Access {
  object: Expr;
  name: string;
  /** It is written `super.name`. */
  isInherited?: boolean;
  at: Span;
}

/** Undefined if the build sees no such method or accessor. */
function dispatched(
  cx: Lowering,
  access: Access,
  kind: MethodKind,
  args: () => Value[],
): Value | undefined {
  const { object, name, isInherited, at } = access;
  const { methods } = cx.setting.region!;
  const [found, isArray] = isInherited
    ? [methods.inherited(name, kind, at)]
    : methods.find(cx, object, name, kind);
  if (found.length === 0 && isInherited)
    throw new Refusal(
      [
        `the build cannot see what \`super.${name}\` is`,
        'Import the class that is extended by its name.',
      ],
      at,
    );
  if (found.length === 0 || (isArray && METHODS.includes(name))) return undefined;
  return methods.call(cx, object, { name, kind, isInherited }, found, args(), at);
}

export function readHostMember(cx: Lowering, access: Access): Value {
  const { object, name, at } = access;
  if (isPrivate(name)) return cx.setting.region!.methods.privateMember(cx, object, name, at);
  const picked = placeInPicked(cx, object, name, at);
  if (picked && 'get' in picked) return picked.get();
  checkNotText(cx, object, `reads \`${name}\` of`, at);
  return (!at.library && dispatched(cx, access, 'get', () => [])) || hostMember(object, name, at);
}

export function hostMemberPlace(cx: Lowering, access: Access): Place {
  const { object, name, isInherited, at } = access;
  const { methods } = cx.setting.region!;
  if (isPrivate(name))
    throw new Refusal(
      [
        `it assigns the private member \`${name.replace(/@.*/, '')}\``,
        'Make it an ordinary member, or declare it `private`.',
      ],
      at,
    );
  const picked = placeInPicked(cx, object, name, at);
  if (picked) return picked;
  if (!isInherited && methods.find(cx, object, name, 'set')[0].length === 0)
    return hostPlace(cx, object, name, at);
  const kept = { ...access, object: cx.keep(object, 'object') };
  return placeOf(
    () => readHostMember(cx, kept),
    (value) => void dispatched(cx, kept, 'set', () => [value]),
    at,
  );
}

/** The host's array that a list is, or is a part of, and where it starts there. */
function stretchOf(cx: Lowering, list: Value, at: Span): [Expr, Expr] | undefined {
  if (isHostValue(cx, list)) return [list, literal(0)];
  if (list.kind !== 'array' && !isView(list)) return undefined;
  const options = optionsOf(indexable(cx, list, at));
  const [first, ...others] = options.flatMap((one): [Expr, Expr][] => {
    const store = storeOf(one);
    return store.kind === 'array' && store.source ? [[store.source, startOf(one)]] : [];
  });
  if (first && options.length + others.length > 1)
    throw new Refusal(
      ['it chooses between parts of different arrays', 'Choose between their elements.'],
      at,
    );
  return first;
}

/** Where `at` would give undefined, this faults as an index does. */
function elementFromEitherEnd(cx: Lowering, list: Value, given: Expr, at: Span): Value {
  const [opened, position] = [indexable(cx, list, at), cx.keep(given, 'position')];
  const fromEnd = raw('add', sizeOf(opened), hostNumber(position));
  const index = op(
    'select',
    [op('lt', [position, literal(0)], 'bool', at), fromEnd, position],
    'any',
    at,
  );
  return elementAt(cx, opened, index, at);
}

/** What the source says of the host's array that a list is, or is a part of. With no type, it is taken for a plain one. */
export function hostElementType(cx: Lowering, list: Value, at: Span): ElementType | undefined {
  const [source] = stretchOf(cx, list, at) ?? [];
  const [outer, steps] = (source && originOf(cx, source)) ?? [];
  const type = outer?.elementAt(steps!);
  return type === 'array' || type === 'records' ? undefined : type;
}

function guardClass(cx: Lowering, list: Value, at: Span): void {
  const of: ElementType | 'array' = hostElementType(cx, list, at) ?? 'array';
  if (of === 'array' && !isHostValue(cx, list))
    throw new Refusal(
      [
        'it copies a part of a typed array whose class the build cannot tell',
        'Give the array a type.',
      ],
      at,
    );
  guardArray(cx, stretchOf(cx, list, at)![0], of, at);
}

/** With no class, any array will do. */
function guardArray(cx: Lowering, array: Expr, of: MethodTest['of'], at: Span): void {
  const owner = !of ? 'an array' : of === 'array' ? 'an Array' : `a ${ELEMENTS[of][0]}`;
  const text = `the built-in method of ${owner}`;
  cx.setting.region!.methods.guard(
    cx,
    array,
    { name: 'map', kind: 'value', methods: [], of, text },
    at,
  );
}

function callArrayMethod(
  cx: Lowering,
  list: Value,
  name: string,
  args: Value[],
  at: Span,
  capacity?: number,
): Value {
  if (UNSUPPORTED.test(name) || !METHODS.includes(name))
    throw new Refusal(
      name === 'push'
        ? [
            'it pushes to an array that is not the same in every iteration, or in a helper',
            'Store by index, or push in the loop itself.',
          ]
        : [
            `it calls \`${name}\` on an array from outside`,
            'Go through its elements with a loop, `reduce` or `forEach`.',
          ],
      at,
    );
  if (name === 'at') return elementFromEitherEnd(cx, list, asScalar(cx, args[0] ?? VOID, at), at);
  const [to, from] =
    name === 'set' ? [list, args[0] ?? VOID].map((one) => stretchOf(cx, one, at)) : [];
  if (to && from && (args[1] || !isHostValue(cx, list))) {
    // The library copies forwards, since it cannot tell that two names are for one array.
    const start = raw('add', to[1], args[1] ? asScalar(cx, args[1], at) : literal(0));
    const overtakes = raw('and', raw('eq', to[0], from[0]), raw('gt', start, from[1]));
    cx.emit(when(overtakes, [fail(at, [], 'throw')], [], at));
  }
  if (OF_CLASS.test(name)) guardClass(cx, list, at);
  return callLibrary(cx, name, [list, ...args], at, capacity);
}

/** Why a variable cannot be called, if that is for what its function closes over. */
export function closureRefusal(callee: js.Expr): Why | undefined {
  const binding = callee.kind === 'name' && bindingOf(callee.name);
  const [line, name] = (binding && hiddenCaptureOf(binding)) || [];
  if (!binding || !name) return undefined;
  return [
    `it calls \`${binding.identifier.name}\`, which may be the function at line ${line}, and the code at the loop cannot read that function's \`${name}\``,
    `Make \`${name}\` a parameter of that function, and hand its value to the loop beside the function.`,
  ];
}

/** Undefined unless the object is the host's, or a part of one of its arrays. */
export function callHostMethod(
  cx: Lowering,
  given: Value,
  name: string,
  isInherited: boolean,
  args: () => Value[],
  { at, capacity }: js.Call,
): Value | undefined {
  if (!cx.setting.region) return undefined;
  const wanted = classIn(name);
  if (wanted !== undefined) {
    if (isHostValue(cx, given)) guardArray(cx, given, wanted || undefined, at);
    else if (!isList(given) || (wanted && (elementTypeOf(cx, given, at) ?? 'array') !== wanted))
      throw new Refusal(
        ['it makes a row from what is no array of a known class', 'Give that a type.'],
        at,
      );
    return VOID;
  }
  if (!isHostValue(cx, given))
    return stretchOf(cx, given, at) && callArrayMethod(cx, given, name, args(), at, capacity);
  const { methods } = cx.setting.region;
  if (isPrivate(name)) {
    const callee = methods.privateMember(cx, given, name, at);
    return callee.kind === 'function'
      ? cx.call({ callee, receiver: given, args: args(), at })
      : undefined;
  }
  const values = args();
  const [found, isArray] = methods.find(cx, given, name, 'value');
  // A matrix's `set` takes a row, a column and a value.
  const copies =
    name === 'set' &&
    (isList(values[0] ?? VOID) || values.length === 1) &&
    found.every(({ path }) => path.node.params.length > 2);
  const result =
    !copies && dispatched(cx, { object: given, name, isInherited, at }, 'value', () => values);
  if (result) return result;
  const isShown = isArray || copies;
  if (!METHODS.includes(name) || (AMBIGUOUS.test(name) && !isShown)) {
    methods.checkNotBound(name, at);
    throw new Refusal(
      [
        `it calls the method \`${name}\`, and the build sees none of that name`,
        'Import its class by name in this file, and give the object that type if the class is from a package. Or record a profile, which names a method that uses no variables from around it.',
      ],
      at,
      'unseen',
    );
  }
  const text = 'the built-in method of an array';
  methods.guard(cx, given, { name, kind: 'value', methods: [], text }, at);
  return callArrayMethod(cx, given, name, values, at, capacity);
}
