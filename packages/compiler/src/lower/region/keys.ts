// A member of one of the host's objects that a key picks at run time. The types say which names it can be.
//
//   p[axis]      =>      if not(or(eq(axis, "x"), eq(axis, "y"))) { fail }
//                        select(eq(axis, "x"), p.x, p.y)
import { Refusal } from '../../diagnostics/refusal';
import { fail, isRead, op, text, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import type * as js from '../../ir/dynamic';
import { armsOf, isAny, raw } from '../../ir/formulas';
import { EACH } from '../../ir/host';
import type { Const, Expr, Span, Stmt } from '../../ir/nodes';
import { printExpression } from '../../output/expressions';
import type { Lowering } from '../context';
import { placeOf, setPlace } from '../objects/elements';
import { chooseValue } from '../objects/joins';
import { newRecord } from '../objects/records';
import { isExpr, VOID, type Place, type RecordValue, type Value } from '../values';
import { hostMemberPlace, readHostMember, type Access } from './host-calls';
import { isHostValue, mayChange, originOf, statedNames } from './host-values';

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

/** It leads from a variable of the host through members alone. The loops may not assign any of those. */
function isFixedPath(cx: Lowering, value: Expr): boolean {
  const [outer, steps] = originOf(cx, value) ?? [];
  return !!outer && !steps!.includes(EACH);
}

/** A key, and what it may pick. */
interface Keyed {
  key: Expr;
  names: string[];
  tests: Expr[];
  /** What is there for each name. */
  valueFor(name: string): Value;
}

/** The choices that keys have made, by their values. */
const picked = new WeakMap<Expr, Keyed>();

function among(
  cx: Lowering,
  keyed: Keyed,
  action: (name: string) => Value,
  at: Span,
  i = 0,
): Value {
  const { names, tests } = keyed;
  const own = (): Value => cx.apart(i, () => action(names[i]));
  if (i === names.length - 1) return own();
  return chooseValue(cx, tests[i], own, () => among(cx, keyed, action, at, i + 1), at);
}

function valueAmong(cx: Lowering, keyed: Keyed, at: Span): Value {
  const value = among(cx, keyed, keyed.valueFor, at);
  if (isExpr(value) && isAny(value, 'select')) picked.set(value, keyed);
  return value;
}

/** Whether two variables hold one key, since both were given the same with no store in between. */
function isSameKey(cx: Lowering, a: Expr, b: Expr): boolean {
  if (sameExpression(a, b)) return true;
  const [first, second] = [a, b].map((one) => one.kind === 'read' && cx.fixed.get(one.variable));
  const declares = (stmt: Stmt): boolean =>
    stmt.kind === 'declare' && [a, b].some((one) => isRead(one, stmt.variable));
  const [from, to] = [cx.statements.findIndex(declares), cx.statements.findLastIndex(declares)];
  return (
    !!first &&
    !!second &&
    from < to &&
    sameExpression(first, second) &&
    !mayChange(cx.statements.slice(from, to), first)
  );
}

/** A value where a key is known to be one name. So `sums[key] += x` is an update of each member. */
function knowing(cx: Lowering, value: Expr, key: Expr, name: string): Expr {
  if (value.kind !== 'op') return value;
  const [test, yes, no] = value.args;
  if (
    value.op === 'select' &&
    isAny(test, 'eq') &&
    isText(test.args[1]) &&
    isSameKey(cx, test.args[0], key)
  )
    return knowing(cx, test.args[1].text === name ? yes : no, key, name);
  return { ...value, args: value.args.map((arg) => knowing(cx, arg, key, name)) };
}

function placeAmong(
  cx: Lowering,
  keyed: Keyed,
  placeFor: (name: string) => Place,
  at: Span,
): Place {
  return placeOf(
    () => valueAmong(cx, keyed, at),
    (written) => {
      // A needless copy would hide a reduction from the analysis.
      const values = keyed.names.map((name) =>
        isExpr(written) ? knowing(cx, written, keyed.key, name) : written,
      );
      const set = (name: string): Value => (
        setPlace(cx, placeFor(name), values[keyed.names.indexOf(name)]),
        VOID
      );
      among(cx, keyed, set, at);
    },
    at,
  );
}

/** Undefined unless the object is the host's, and the key is a name. */
export function keyedPlace(cx: Lowering, given: Value, index: Expr, at: Span): Place | undefined {
  const names = isHostValue(cx, given) && namesFor(cx, given, index, at);
  if (!names) return undefined;
  const [object, key] = [cx.keep(given, 'object'), cx.keep(index, 'key')];
  const tests = names.map((name) => op('eq', [key, text(name)], 'bool', at));
  const isKnown = tests.reduce((a, b) => raw('or', a, b));
  cx.emit(when(raw('not', isKnown), [fail(at, [], 'throw')], [], at));
  const valueFor = (name: string): Value => readHostMember(cx, { object, name, at });
  const placeFor = (name: string): Place => hostMemberPlace(cx, { object, name, at });
  return placeAmong(cx, { key, names, tests, valueFor }, placeFor, at);
}

/** A member of the object that a key has picked, as in `totals[key].count`. Undefined for any other object. */
export function placeInPicked(
  cx: Lowering,
  object: Expr,
  name: string,
  at: Span,
): Place | undefined {
  const definition = object.kind === 'read' && cx.fixed.get(object.variable);
  if (definition) return placeInPicked(cx, definition, name, at);
  const keyed = picked.get(object);
  const owners = keyed?.names.map((one) => cx.aside(() => keyed.valueFor(one))[1]);
  if (!owners?.every((one) => isExpr(one) && isFixedPath(cx, one))) return undefined;
  const accessFor = (one: string): Access => ({
    object: owners[keyed!.names.indexOf(one)] as Expr,
    name,
    at,
  });
  const valueFor = (one: string): Value => readHostMember(cx, accessFor(one));
  return placeAmong(cx, { ...keyed!, valueFor }, (one) => hostMemberPlace(cx, accessFor(one)), at);
}
