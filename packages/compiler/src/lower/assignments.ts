import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { constant, op, read } from '../ir/build';
import type { ArrayVariable, Expr, Span, Variable } from '../ir/nodes';
import { contains } from '../ir/walk';
import { spanOf, unwrap } from '../frontend/parse';
import { elementOf, literalElements } from './arrays';
import { shortCircuit } from './choices';
import { recordAt } from './collections';
import { child, children, type Lowering } from './context';
import { copyInto, settled, setVariable } from './copies';
import { asScalar, lowerScalar, lowerValue } from './expressions';
import { elementAt, forElement, indexable, isMember, lowerAccess } from './members';
import { meaningOf } from './names';
import { binary, toNumber } from './operators';
import { destructure } from './patterns';
import { CONSTANT, getMember, refer, setMember } from './records';
import { unsupported } from './unsupported';
import { isExpr, VOID, type Value } from './values';

type Place = { at: Span } & (
  | { variable: Variable }
  | { array: ArrayVariable; index: Expr }
  /** It is in an object, or holds one. Nothing that runs later changes which place it is. */
  | { get(): Value; set(value: Value): void }
);

function lowerMemberPlace(cx: Lowering, path: NodePath, at: Span): Place {
  const refuse = (reason: string): never => {
    throw problem('read-only', at, cx.reporter.text(at), reason);
  };
  const [object, key] = lowerAccess(cx, path);
  if ('frozen' in object && object.frozen) refuse(object.frozen);
  if (object.kind === 'never') return { at, get: () => object, set() {} };
  if (typeof key === 'string') {
    if (object.kind !== 'record')
      return refuse(
        'only variables, elements and the members of objects made in the kernel can be',
      );
    return {
      at,
      get: () => getMember(cx, object, key, at),
      set: (value) => setMember(cx, object, key, value, at),
    };
  }
  const list = indexable(cx, object, spanOf(child(path, 'object').node), true);
  if (list.kind === 'array')
    return list.space === 'constant' ? refuse(CONSTANT) : { array: list, index: key, at };
  if (list.kind === 'collection') {
    const element = recordAt(cx, list, key);
    return {
      at,
      get: () => refer(cx, element, at),
      set: (value) => copyInto(cx, element, value, at),
    };
  }
  const index = cx.keep(key, 'index');
  const set = (given: Value): void => {
    const value = settled(cx, given);
    forElement(cx, list, index, at, (name) => (setMember(cx, list, name, value, at), VOID));
  };
  return { at, get: () => elementAt(cx, list, index, at), set };
}

function lowerPlace(cx: Lowering, wrapped: NodePath): Place {
  const path = unwrap(wrapped);
  const at = spanOf(path.node);
  if (isMember(path)) return lowerMemberPlace(cx, path, at);
  const name = cx.reporter.text(at);
  if (!path.isIdentifier())
    throw problem('read-only', at, name, 'only variables, elements and members can be');
  const meaning = meaningOf(cx, path);
  if (path.scope.getBinding(path.node.name)?.kind === 'const') {
    throw problem('read-only', at, name, 'it is a constant');
  }
  if (meaning.kind === 'variable') return { variable: meaning, at };
  if (meaning.kind === 'record' && meaning.replaceable && !meaning.reference && !meaning.frozen) {
    return {
      at,
      get: () => refer(cx, meaning, at),
      set: (value) => copyInto(cx, meaning, value, at),
    };
  }
  throw problem(
    'read-only',
    at,
    name,
    'it is declared outside the kernel, where all threads share it',
  );
}

function valueIn(cx: Lowering, place: Place): Expr {
  if ('get' in place) return asScalar(cx, place.get(), place.at);
  return 'variable' in place
    ? read(place.variable, place.at)
    : elementOf(place.array, place.index, place.at);
}

function put(cx: Lowering, place: Place, value: Value): void {
  if ('set' in place) place.set(value);
  else if ('variable' in place) setVariable(cx, place.variable, value, place.at);
  else cx.emit({ kind: 'store', ...place, value: asScalar(cx, value, place.at), guarded: true });
}

/** Prepares a place to be both read and written. */
function reusable(cx: Lowering, place: Place): Place {
  if (!('index' in place) || !contains(place.index, (expr) => expr.kind === 'load')) return place;
  return { ...place, index: cx.keep(place.index, 'index') };
}

/** Lowers the right side, which JavaScript evaluates after the place and after `before`. */
function lowerRight<Right extends Value>(
  cx: Lowering,
  place: Place,
  before: Expr[],
  lower: () => Right,
): [Place, Right, ...Expr[]] {
  const [statements, value] = cx.aside(lower);
  if (!('index' in place)) return [place, value, ...cx.emitAfter(before, statements)];
  const [index, ...kept] = cx.emitAfter([place.index, ...before], statements);
  return [{ ...place, index }, value, ...kept];
}

function finish<Given extends Value>(
  cx: Lowering,
  place: Place,
  value: Given,
  used: boolean,
): Given {
  // The expression gives the value as it was before an array converted it.
  const result = used && !('variable' in place) ? (settled(cx, value) as Given) : value;
  put(cx, place, result);
  return 'variable' in place && isExpr(value) ? (valueIn(cx, place) as Given) : result;
}

/** Sets an existing variable, element, member or pattern of them. */
export function assignTo(cx: Lowering, target: NodePath, value: Value): void {
  destructure(cx, target, value, (leaf, leafValue) => {
    const [statements, place] = cx.aside(() => lowerPlace(cx, leaf));
    put(cx, place, cx.emitAfter([leafValue], statements)[0]);
  });
}

/** Pairs the sides of `[a, b] = [b, a]`, which then needs no array. */
export function pairwise(
  cx: Lowering,
  left: NodePath,
  right: NodePath,
): [NodePath, Value][] | undefined {
  const literal = unwrap(right);
  if (!left.isArrayPattern() || !literal.isArrayExpression()) return undefined;
  const targets = children(left, 'elements');
  const { elements } = literal.node;
  const spreads =
    targets.some((target) => target.isRestElement()) ||
    elements.some((one) => one?.type === 'SpreadElement');
  if (spreads || targets.length > elements.length) return undefined;
  const nameAt = (i: number): string =>
    targets[i]?.isIdentifier() ? `new_${targets[i].node.name}` : 'value';
  const values = literalElements(cx, literal).map((value, i) => settled(cx, value, nameAt(i)));
  return targets.flatMap((target, i): [NodePath, Value][] =>
    target.node ? [[target, values[i]]] : [],
  );
}

export function lowerAssignment(
  cx: Lowering,
  path: NodePath<t.AssignmentExpression>,
  used: boolean,
): Value {
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  const at = spanOf(path.node);
  const operator = path.node.operator.slice(0, -1);
  if (left.isPattern()) {
    const pairs = pairwise(cx, left, right) ?? [[left, lowerValue(cx, right)]];
    for (const [target, value] of pairs) assignTo(cx, target, value);
    return VOID;
  }
  if (operator === '') {
    const target = lowerPlace(cx, left);
    const [place, value] = lowerRight(cx, target, [], () =>
      ('index' in target ? lowerScalar : lowerValue)(cx, right),
    );
    return finish(cx, place, value, used);
  }
  if (operator === '??') {
    throw unsupported(path.node, '`??=`', 'A number is never undefined: remove the assignment.');
  }
  const target = reusable(cx, lowerPlace(cx, left));
  const lowerOperand = (): Expr => lowerScalar(cx, right);
  if (operator === '&&' || operator === '||') {
    const update = (): Expr => {
      const [place, value] = lowerRight(cx, target, [], lowerOperand);
      return finish(cx, place, value, true);
    };
    return shortCircuit(cx, operator, valueIn(cx, target), update, at);
  }
  const [place, operand, old] = lowerRight(cx, target, [valueIn(cx, target)], lowerOperand);
  return finish(cx, place, binary(cx, operator, old, operand, at)!, used);
}

export function lowerUpdate(cx: Lowering, path: NodePath<t.UpdateExpression>, used: boolean): Expr {
  const { operator, prefix } = path.node;
  const place = reusable(cx, lowerPlace(cx, child(path, 'argument')));
  const givesOld = used && !prefix;
  const old = givesOld ? cx.keep(toNumber(valueIn(cx, place)), 'before') : valueIn(cx, place);
  const one = { ...constant(1, 'any'), neutral: true };
  const next = op(operator === '++' ? 'add' : 'sub', [old, one], 'any', place.at);
  const updated = finish(cx, place, next, used && prefix);
  return givesOld ? old : updated;
}
