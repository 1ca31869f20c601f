// What a `define` statement can do: calls, choices, and making objects and arrays.
import { Refusal } from '../../diagnostics/refusal';
import { problem } from '../../diagnostics/reporter';
import { bool } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Expr } from '../../ir/nodes';
import { arrayOf, elementType, filledArray, privateArray, privateLength } from '../arrays';
import { signatureOf } from '../builtins/intrinsics';
import type { Lowering } from '../context';
import { chooseValue } from '../objects/joins';
import { codeOf, isTruthy } from '../objects/presence';
import { itemsOf, newRecord } from '../objects/records';
import { isHostValue } from '../region/host-values';
import { asScalar, PLACEHOLDER, truthy } from '../scalars';
import { isScalar, type Value } from '../values';
import { lowerPrint } from './console';
import { coalesce, scalarOf, valueOf, valuesOf } from './expressions';

function call(cx: Lowering, { callee: written, args, tail, at }: js.Call): Value {
  const callee = valueOf(cx, written);
  if (callee.kind === 'function') return cx.call({ callee, args: valuesOf(cx, args), at, tail });
  const name = (): string => cx.reporter.text(written.at);
  if (isHostValue(cx, callee))
    throw new Refusal(
      `it calls \`${name().slice(0, 40)}\`, which is neither a supported function of Math nor a helper that the build can see`,
      at,
    );
  if (callee.kind !== 'intrinsic')
    throw (
      (callee.kind === 'undeclared' && callee.problem) || problem('unsupported-call', at, name())
    );
  if (cx.setting.region && callee.name === 'Object.freeze')
    throw new Refusal('it freezes an object', at);
  if (callee.name.startsWith('console.'))
    return lowerPrint(cx, callee.name.slice('console.'.length), args, at);
  const signature = callee.signature ?? signatureOf(callee, at);
  const values = valuesOf(cx, args);
  if (signature.arity !== undefined && signature.arity !== values.length)
    throw problem('argument-count', at, name(), signature.arity, values.length);
  return signature.lower(cx, values, at);
}

function logical(
  cx: Lowering,
  { operator, left, right, at }: js.Operation & { kind: 'logical' },
): Value {
  const choose = (test: Expr, first: Value, second: () => Value): Value =>
    operator === '&&'
      ? chooseValue(cx, test, second, () => first, at)
      : chooseValue(cx, test, () => first, second, at);
  const first = cx.reporter.recover(() => valueOf(cx, left), PLACEHOLDER);
  if (!isScalar(first)) return choose(isTruthy(cx, first, at), first, () => cx.evaluate(right));
  const given = asScalar(cx, first, at);
  const kept = given.type === 'bool' ? given : cx.reusable(given, 'left');
  const same = kept.type === 'bool' ? bool(operator === '||') : kept;
  const second = (): Expr => (cx.run(right.body), scalarOf(cx, right.value));
  return asScalar(cx, choose(truthy(kept), same, second), at);
}

function typedArray(
  cx: Lowering,
  { class: type, source, at }: js.Operation & { kind: 'typedArray' },
): Value {
  const element = elementType(valueOf(cx, type), type.at);
  if (source.kind === 'array') return arrayOf(cx, valuesOf(cx, source.elements), at, element);
  const value = valueOf(cx, source);
  if (value.kind === 'record' && value.tuple)
    return arrayOf(cx, itemsOf(cx, value, at), at, element);
  const length = privateLength(cx, asScalar(cx, value, at), source.at);
  return privateArray(cx, length, at, element, true);
}

export function perform(cx: Lowering, operation: js.Define['value']): Value {
  const { at } = operation;
  switch (operation.kind) {
    case 'call':
      return call(cx, operation);
    case 'choose': {
      const { test, then, otherwise } = operation;
      return chooseValue(
        cx,
        scalarOf(cx, test),
        () => cx.evaluate(then),
        () => cx.evaluate(otherwise),
        at,
      );
    }
    case 'logical':
      return logical(cx, operation);
    case 'coalesce': {
      const code = operation.keepsNull ? codeOf({ kind: 'void' }) : undefined;
      return coalesce(cx, operation.value, () => cx.evaluate(operation.fallback), undefined, code);
    }
    case 'object':
      return newRecord(cx, at);
    case 'typedArray':
      return typedArray(cx, operation);
    case 'filled': {
      const [length, value] = [operation.length, operation.value].map((operand) =>
        cx.keep(asScalar(cx, valueOf(cx, operand), at)),
      );
      return filledArray(cx, length, value, at);
    }
    default:
      return valueOf(cx, operation);
  }
}
