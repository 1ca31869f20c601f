// What a `define` statement can do: calls, choices, and making objects and arrays.
import { bool } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Expr } from '../../ir/nodes';
import type { Lowering } from '../context';
import { callLibrary } from '../lists/methods';
import { chooseValue } from '../objects/joins';
import { allowUndefined } from '../objects/lacking';
import { codeOf, isTruthy } from '../objects/presence';
import { newRecord } from '../objects/records';
import { asScalar, PLACEHOLDER, settled, truthy } from '../scalars';
import { isScalar, type Value } from '../values';
import { call, construction } from './calls';
import { coalesce, scalarOf, valueOf } from './expressions';

function logical(
  cx: Lowering,
  { operator, left, right, at }: js.Operation & { kind: 'logical' },
): Value {
  const choose = (test: Expr, first: Value, second: () => Value): Value =>
    operator === '&&'
      ? chooseValue(cx, test, second, () => first, at)
      : chooseValue(cx, test, () => first, second, at);
  const second = (): Value => cx.reporter.recover(() => cx.evaluate(right), PLACEHOLDER);
  function after(first: Value): Value {
    allowUndefined(cx, first);
    if (!isScalar(first)) return choose(isTruthy(cx, first, at), first, () => cx.evaluate(right));
    const given = asScalar(cx, first, at);
    const kept = given.type === 'bool' ? given : cx.reusable(given, 'left');
    const same = kept.type === 'bool' ? bool(operator === '||') : kept;
    return choose(truthy(kept), same, second);
  }
  // In a loop, `a[i] || 0` is a fallback for what is not there, as `??` is.
  const mayMiss = left.kind === 'index' || (left.kind === 'member' && left.chained);
  if (cx.setting.region && operator === '||' && mayMiss) {
    let copies = 0;
    return coalesce(cx, left, () => cx.apart(copies++, second), after);
  }
  return after(cx.reporter.recover(() => valueOf(cx, left), PLACEHOLDER));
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
    case 'construct':
      return construction(cx, operation);
    case 'filled': {
      const length = cx.keep(asScalar(cx, valueOf(cx, operation.length), at));
      const value = settled(cx, valueOf(cx, operation.value));
      const known = cx.setting.region?.asConstant(cx, length, at) ?? length;
      return callLibrary(cx, 'filled', [known, value], at, operation.capacity);
    }
    default:
      return valueOf(cx, operation);
  }
}
