import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { assign, constant, op, read } from '../ir/build';
import type { ArrayVariable, Expr, Span, Variable } from '../ir/nodes';
import { contains } from '../ir/walk';
import { spanOf, unwrap } from '../parse/parse';
import { elementOf, literalElements } from './arrays';
import { shortCircuit } from './choices';
import { child, children, isExpr, VOID, type Lowering, type Value } from './context';
import { asScalar, lowerScalar, lowerValue } from './expressions';
import { isMember, lowerElement, memberName } from './members';
import { meaningOf } from './names';
import { binary, toNumber } from './operators';
import { destructure } from './patterns';
import { unsupported } from './unsupported';

type Place = { variable: Variable; at: Span } | { array: ArrayVariable; index: Expr; at: Span };

function lowerPlace(cx: Lowering, wrapped: NodePath): Place {
  const path = unwrap(wrapped);
  const at = spanOf(path.node);
  if (isMember(path) && memberName(path) === undefined) {
    const [array, index] = lowerElement(cx, path);
    return { array, index, at };
  }
  const name = cx.reporter.text(at);
  if (!path.isIdentifier()) {
    throw problem('read-only', at, name, 'only variables and array elements can be');
  }
  const meaning = meaningOf(cx, path);
  if (path.scope.getBinding(path.node.name)?.kind === 'const') {
    throw problem('read-only', at, name, 'it is a constant');
  }
  if (meaning.kind === 'variable') return { variable: meaning, at };
  throw problem(
    'read-only',
    at,
    name,
    'it is declared outside the kernel, where all threads share it',
  );
}

const valueIn = (place: Place): Expr =>
  'variable' in place
    ? read(place.variable, place.at)
    : elementOf(place.array, place.index, place.at);

function put(cx: Lowering, place: Place, value: Expr): void {
  if ('variable' in place) cx.emit(assign(place.variable, value, place.at));
  else cx.emit({ kind: 'store', ...place, value, guarded: true });
}

/** Prepares a place to be both read and written. */
function reusable(cx: Lowering, place: Place): Place {
  if ('variable' in place || !contains(place.index, (expr) => expr.kind === 'load')) return place;
  return { ...place, index: cx.keep(place.index, 'index') };
}

/** Lowers the right side, which JavaScript evaluates after the place and after `before`. */
function lowerRight(
  cx: Lowering,
  place: Place,
  before: Expr[],
  right: NodePath,
): [Place, ...Expr[]] {
  const [statements, value] = cx.aside(() => lowerScalar(cx, right));
  if ('variable' in place) return [place, ...cx.emitAfter(before, statements), value];
  const [index, ...kept] = cx.emitAfter([place.index, ...before], statements);
  return [{ ...place, index }, ...kept, value];
}

function finish(cx: Lowering, place: Place, value: Expr, used: boolean): Expr {
  if ('variable' in place) {
    put(cx, place, value);
    return valueIn(place);
  }
  // The expression gives the value as it was before the array converted it.
  const result = used ? cx.keep(value) : value;
  put(cx, place, result);
  return result;
}

/** Sets an existing variable, element or pattern of them. */
export function assignTo(cx: Lowering, target: NodePath, value: Value): void {
  destructure(cx, target, value, (leaf, leafValue) => {
    const scalar = asScalar(cx, leafValue, spanOf(leaf.node));
    const [statements, place] = cx.aside(() => lowerPlace(cx, leaf));
    put(cx, place, cx.emitAfter([scalar], statements)[0]);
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
  if (targets.length > literal.node.elements.length) return undefined;
  const nameAt = (i: number): string =>
    targets[i]?.isIdentifier() ? `new_${targets[i].node.name}` : 'value';
  const values = literalElements(cx, literal).map((value, i) =>
    isExpr(value) ? cx.keep(value, nameAt(i)) : value,
  );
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
    const [place, value] = lowerRight(cx, lowerPlace(cx, left), [], right);
    return finish(cx, place, value, used);
  }
  if (operator === '??') {
    throw unsupported(path.node, '`??=`', 'A number is never undefined: remove the assignment.');
  }
  const target = reusable(cx, lowerPlace(cx, left));
  if (operator === '&&' || operator === '||') {
    const update = (): Expr => {
      const [place, value] = lowerRight(cx, target, [], right);
      return finish(cx, place, value, true);
    };
    return shortCircuit(cx, operator, valueIn(target), update, at);
  }
  const [place, old, operand] = lowerRight(cx, target, [valueIn(target)], right);
  return finish(cx, place, binary(cx, operator, old, operand, at)!, used);
}

export function lowerUpdate(cx: Lowering, path: NodePath<t.UpdateExpression>, used: boolean): Expr {
  const { operator, prefix } = path.node;
  const place = reusable(cx, lowerPlace(cx, child(path, 'argument')));
  const givesOld = used && !prefix;
  const old = givesOld ? cx.keep(toNumber(valueIn(place)), 'before') : valueIn(place);
  const next = op(operator === '++' ? 'add' : 'sub', [old, constant(1, 'any')], 'any', place.at);
  const updated = finish(cx, place, next, used && prefix);
  return givesOld ? old : updated;
}
