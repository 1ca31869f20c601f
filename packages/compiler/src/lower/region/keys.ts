// A member of one of the host's objects that a key picks at run time. The types say which names it can be.
//
//   p[axis]      =>      if not(or(eq(axis, "x"), eq(axis, "y"))) { fail }
//                        select(eq(axis, "x"), p.x, p.y)
import { Refusal } from '../../diagnostics/refusal';
import { fail, op, text, when } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { armsOf, raw } from '../../ir/formulas';
import type { Const, Expr, Span } from '../../ir/nodes';
import { printExpression } from '../../output/expressions';
import type { Lowering } from '../context';
import { placeOf, setPlace } from '../objects/elements';
import { chooseValue } from '../objects/joins';
import { newRecord } from '../objects/records';
import { settled } from '../scalars';
import { isExpr, VOID, type Place, type RecordValue, type Value } from '../values';
import { hostMemberPlace, readHostMember } from './host-calls';
import { isHostValue, statedNames } from './host-values';

const MOST_KEYS = 16;

const isText = (expr: Expr): expr is Const & { text: string } =>
  expr.kind === 'const' && expr.text !== undefined;

/** The strings that the loop itself can make it. */
function textsOf(cx: Lowering, key: Expr): string[] | undefined {
  const definition = key.kind === 'read' && cx.fixed.get(key.variable);
  if (definition) return textsOf(cx, definition);
  const all = key.kind === 'load' && key.array.values ? key.array.values : armsOf(key);
  return all.every(isText) ? all.map((one) => one.text) : undefined;
}

/** Undefined if the key is taken for an index. */
function namesFor(cx: Lowering, object: Expr, key: Expr, at: Span): string[] | undefined {
  const [ofKey, { members }] = [key, object].map((one) => statedNames(cx, one));
  const isNumbered = members?.some((name) => /^\d/.test(name));
  const names = textsOf(cx, key) ?? ofKey.texts ?? (isNumbered ? undefined : members);
  if (names ? names.length > 0 && names.length <= MOST_KEYS : !ofKey.isText)
    return names && [...new Set(names)];
  throw new Refusal(
    [
      `\`${printExpression(key)}\` names a member, and the build cannot tell which`,
      `Give it a type that lists up to ${MOST_KEYS} names, such as 'x' | 'y'.`,
    ],
    at,
  );
}

/** The list of an inner `for (const k of ['x', 'y'])`. With constants for items, each name gets a round of its own. */
export function listOfNames(cx: Lowering, list: js.Expr): RecordValue | undefined {
  if (!cx.setting.region || cx.loopDepth === 0 || list.kind !== 'array') return undefined;
  const names = list.elements.flatMap((one) => (one.kind === 'const' && isText(one) ? [one] : []));
  if (names.length < list.elements.length || names.length === 0 || names.length > MOST_KEYS)
    return undefined;
  return {
    ...newRecord(cx, list.at, true),
    members: new Map(names.map((one, i) => [`${i}`, one])),
  };
}

/** A value where just one of the `tests` holds. So `sums[key] += x` is an update of each member. */
function knowing(value: Expr, holds: Expr, tests: Expr[]): Expr {
  if (value.kind !== 'op') return value;
  if (value.op === 'select' && tests.includes(value.args[0]))
    return knowing(value.args[value.args[0] === holds ? 1 : 2], holds, tests);
  return { ...value, args: value.args.map((arg) => knowing(arg, holds, tests)) };
}

/** Undefined unless the object is the host's, and the key is a name. */
export function keyedPlace(cx: Lowering, given: Value, index: Expr, at: Span): Place | undefined {
  const names = isHostValue(cx, given) && namesFor(cx, given, index, at);
  if (!names) return undefined;
  const [object, key] = [cx.keep(given, 'object'), cx.keep(index, 'key')];
  const tests = names.map((name) => op('eq', [key, text(name)], 'bool', at));
  const isKnown = tests.reduce((a, b) => raw('or', a, b));
  cx.emit(when(raw('not', isKnown), [fail(at, [], 'throw')], [], at));
  const among = (action: (name: string) => Value, i = 0): Value => {
    const own = (): Value => cx.apart(i, () => action(names[i]));
    return i === names.length - 1
      ? own()
      : chooseValue(cx, tests[i], own, () => among(action, i + 1), at);
  };
  return placeOf(
    () => among((name) => readHostMember(cx, { object, name, at })),
    (written) => {
      // A needless copy would hide a reduction from the analysis.
      const value = names.length > 1 && !isExpr(written) ? settled(cx, written) : written;
      among((name) => {
        const own = isExpr(value) ? knowing(value, tests[names.indexOf(name)], tests) : value;
        return (setPlace(cx, hostMemberPlace(cx, { object, name, at }), own), VOID);
      });
    },
    at,
  );
}
