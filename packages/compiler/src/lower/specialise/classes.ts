// Classes. A method is found at build time, from the brand of its object, and inlined as any helper is.
import { problem } from '../../diagnostics/reporter';
import { hasInstanceTest, isPrivate, tagOf } from '../../frontend/classes';
import { pathOf } from '../../frontend/syntax/index';
import { bool } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Expr, Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import { memberSource } from '../captures';
import { newFrame, type Lowering } from '../context';
import { elementTypeOf } from '../lists/primitives';
import { dispatch, followed } from '../objects/brands';
import { isList } from '../objects/elements';
import { chooseValue } from '../objects/joins';
import { isNothing } from '../objects/presence';
import { newRecord } from '../objects/records';
import { isHostValue } from '../region/host-values';
import { asScalar, truthy } from '../scalars';
import { brandsOf } from '../shapes';
import {
  describe,
  isSame,
  type Brand,
  type Cell,
  type FunctionValue,
  type RecordValue,
  type Value,
} from '../values';
import { assume, evaluateConstant } from './constants';
import { data } from './outer';

/** A class, and those that it extends. */
export function lineOf(cx: Lowering, first: FunctionValue): FunctionValue[] {
  const line = [first];
  for (const one of line) {
    const parent = one.function.class?.().parent;
    if (!parent) break;
    const value = cx.inFrame(newFrame({ parent: one.frame, via: one.via }), () =>
      cx.evaluate(parent),
    );
    const { at } = parent.value;
    if (value.kind !== 'function' || line.some((known) => isSame(known, value)))
      throw problem(
        'unsupported-syntax',
        at,
        `A class that extends \`${cx.reporter.text(at)}\``,
        'Extend only classes that the build can see.',
      );
    line.push(value);
  }
  return line;
}

export function instanceBrand(cx: Lowering, made: FunctionValue): Brand {
  const isLocal = !!made.frame?.function;
  const tag = tagOf(made.name, made.function.at) + (isLocal ? ` in ${made.frame!.key}` : '');
  const brand = getOrInsert(cx.outside.brands, tag, (): Brand => ({
    kind: 'instance',
    tag,
    isLocal,
    class: made,
  }));
  return isLocal || made.via ? Object.assign(brand, { class: made }) : brand;
}

/** A property, with its functions as the class that declares it has them. */
export interface Found extends Pick<js.Property, 'field'> {
  owner: FunctionValue;
  method?: FunctionValue;
  get?: FunctionValue;
  set?: FunctionValue;
}

const within = ({ frame, via }: FunctionValue, source: js.Func): FunctionValue => ({
  kind: 'function',
  name: source.name,
  function: source,
  frame,
  via,
});

export function findProperty(
  cx: Lowering,
  made: FunctionValue,
  side: 'properties' | 'statics',
  name: string,
): Found | undefined {
  const declaredIn = ({ function: source }: FunctionValue): js.Property | undefined =>
    (source.class?.()[side] ?? (side === 'properties' ? source.inherited?.() : undefined))?.get(
      name,
    );
  const owner = lineOf(cx, made).find(declaredIn);
  if (!owner) return undefined;
  const { field, ...functions } = declaredIn(owner)!;
  const [method, get, set] = [functions.method, functions.get, functions.set].map(
    (one) => one && within(owner, one),
  );
  return { owner, field, method, get, set };
}

/** Only the class's own constructor can make an object on which those can be called. */
export const hasPrivateMethods = (cx: Lowering, made: FunctionValue): boolean =>
  lineOf(cx, made).some((one) =>
    [...(one.function.class?.().properties.keys() ?? [])].some(isPrivate),
  );

/** Whether a method may change it, or an object in it. */
export const mayChangeItself = (cx: Lowering, cell: Cell): boolean =>
  cell.kind === 'record' &&
  (brandsOf(cell).some(
    (brand) =>
      brand.kind === 'instance' &&
      lineOf(cx, brand.class).some((one) => one.function.class?.().changesItself),
  ) ||
    [...cell.members.values()].some((member) => mayChangeItself(cx, member)));

export function staticField(cx: Lowering, { owner, field }: Found, name: string, at: Span): Value {
  const { first, type, isAssigned } = field!;
  const isNamed = owner.source && !isPrivate(name);
  const source = isNamed ? memberSource(owner.source!, name) : { name: `${owner.name}.${name}` };
  const call = { callee: within(owner, first), args: [owner], at };
  const value =
    !isAssigned && evaluateConstant(cx, first, owner.via, (scratch) => scratch.inline(call));
  if (value && !mayChangeItself(cx, value) && !(cx.setting.region && value.kind === 'record')) {
    // A run of loops has no launch that could check it, so it goes by the file alone.
    if (!cx.setting.region) assume(cx, source, value, at);
    return value;
  }
  if (!source.access || cx.setting.region)
    throw problem(
      'unsupported-syntax',
      at,
      `The static field \`${name}\`, which is no constant,`,
      'Pass its value as an argument.',
    );
  return data(cx, source, type, at);
}

/** `into` is the object that a subclass is making. */
export function construct(
  cx: Lowering,
  made: FunctionValue,
  args: Value[],
  at: Span,
  into?: Value,
): Value {
  if (cx.calls.some((frame) => frame.function === made.function))
    throw problem('recursion', at, made.name, 'and is a constructor');
  const self = into ?? newRecord(cx, at, false, instanceBrand(cx, made));
  const { takesThis, returnsValue } = made.function.code();
  if (returnsValue)
    throw problem(
      'unsupported-syntax',
      at,
      '`new` of a function that returns a value',
      'Call it without `new`.',
    );
  cx.inline({ callee: made, args: takesThis ? [self, ...args] : args, at });
  if (!into) cx.setting.region?.objects.noteInstance(self as RecordValue);
  return self;
}

export function isInstance(cx: Lowering, value: Value, made: Value, at: Span): Expr {
  if (made.kind === 'intrinsic' && /Array$/.test(made.name))
    return bool(isList(value) && elementTypeOf(cx, value, at) === elementTypeOf(cx, made, at));
  if (made.kind !== 'function') throw problem('type-mismatch', at, 'a class', describe(made));
  if (isHostValue(cx, value)) return cx.setting.region!.methods.isInstance(cx, value, made, at);
  if (value.kind === 'undeclared') throw value.problem ?? problem('missing-type', at, value.name);
  if (lineOf(cx, made).some((one) => hasInstanceTest(pathOf(one.function))))
    throw problem(
      'unsupported-syntax',
      at,
      '`instanceof` with a class that has `Symbol.hasInstance`',
      'Write out its test.',
    );
  if (value.kind !== 'record') return bool(false);
  const test = (record: RecordValue, brand: Brand): Value => {
    if (brand.kind === 'link') return isInstance(cx, followed(cx, record, brand, at), made, at);
    return bool(
      brand.kind === 'instance' &&
        lineOf(cx, brand.class).some((one) => one.function === made.function),
    );
  };
  const result = chooseValue(
    cx,
    isNothing(cx, value, at),
    () => bool(false),
    () => dispatch(cx, value, at, test),
    at,
  );
  return truthy(asScalar(cx, result, at));
}
