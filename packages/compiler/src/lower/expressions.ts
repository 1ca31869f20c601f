import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { bigConstant } from '../ir/bigints';
import { BLANK, bool, constant, not, text } from '../ir/build';
import type { Expr, Span } from '../ir/nodes';
import { scalar } from '../frontend/declared';
import { functionName, type FunctionPath } from '../frontend/markers';
import { spanOf, unwrap } from '../frontend/parse';
import { lowerNew } from './arrays';
import { lowerAssignment, lowerUpdate } from './assignments';
import { capture } from './captures';
import { lowerChoiceEffect, lowerConditional, lowerLogical, testOptional } from './choices';
import { lowerArrayLiteral } from './collections';
import { child, children, type Lowering } from './context';
import { lowerCall } from './functions';
import { elementAt, lowerMember, sizeOf } from './members';
import { lowerIdentifier } from './names';
import { binary, PLACEHOLDER, unary } from './operators';
import { sameObject } from './presence';
import { lowerObject, membersOf, present } from './records';
import { unsupported } from './unsupported';
import { describe, isExpr, VOID, type Value } from './values';

export function asScalar(cx: Lowering, value: Value, at: Span): Expr {
  if (isExpr(value)) return value;
  if (present(cx, value).kind === 'never') return BLANK;
  // The launch checks that it is a number.
  if (value.kind === 'undeclared')
    return { ...(capture(cx, value, scalar('number'), at) as Expr), at };
  throw problem('type-mismatch', at, 'a number or a boolean', describe(value));
}

export function lowerScalar(cx: Lowering, path: NodePath): Expr {
  return cx.reporter.recover(
    () => asScalar(cx, lowerValue(cx, path), spanOf(path.node)),
    PLACEHOLDER,
  );
}

function lowerSpread(cx: Lowering, path: NodePath): Value[] {
  const at = spanOf(path.node);
  const list = lowerValue(cx, child(path, 'argument'));
  if (list.kind === 'record' && list.tuple)
    return membersOf(cx, list, at).map(([, member]) => member);
  const size = (list.kind === 'array' || list.kind === 'collection') && sizeOf(list);
  if (!size || size.kind !== 'const') throw unsupported(path.node);
  return Array.from({ length: size.value }, (_, i) => {
    cx.spend(at);
    return elementAt(cx, list, constant(i, 'any'), at);
  });
}

/** Lowers arguments or elements from left to right. Each has the value that it had at its turn. */
export function lowerList(cx: Lowering, paths: NodePath[]): Value[] {
  let values: Value[] = [];
  for (const path of paths) {
    const [statements, more] = cx.aside(() =>
      path.isSpreadElement() ? lowerSpread(cx, path) : [lowerValue(cx, path)],
    );
    values = cx.emitAfter(values, statements);
    for (const value of more) values.push(value);
  }
  return values;
}

const isNothingLiteral = (path: NodePath): boolean =>
  path.isNullLiteral() ||
  (path.isIdentifier({ name: 'undefined' }) && !path.scope.getBinding('undefined')) ||
  (path.isUnaryExpression({ operator: 'void' }) && path.get('argument').isLiteral());

function lowerEquality(cx: Lowering, path: NodePath, operator: string): Expr {
  const at = spanOf(path.node);
  const sides = [child(path, 'left'), child(path, 'right')];
  const chain = sides.map(unwrap).find((side) => side.isOptionalMemberExpression());
  const nothing = sides.map(unwrap).find(isNothingLiteral);
  if (chain && nothing) {
    const other = lowerValue(cx, nothing);
    const is = testOptional(cx, chain, (value) =>
      sameObject(cx, value, other, operator.length === 3, at)!,
    );
    return operator.startsWith('!') ? not(is) : is;
  }
  const values = lowerList(cx, sides);
  const same = sameObject(cx, values[0], values[1], operator.length === 3, at);
  if (same) return operator.startsWith('!') ? not(same) : same;
  const [a, b] = values.map((value, i) => asScalar(cx, value, spanOf(sides[i].node)));
  return binary(cx, operator, a, b, at)!;
}

function lowerOperator(
  cx: Lowering,
  path: NodePath<t.BinaryExpression | t.UnaryExpression>,
): Value {
  const { node } = path;
  const refuse = (): never => {
    throw unsupported(node, `The operator \`${node.operator}\``);
  };
  if (['typeof', 'delete', 'in', 'instanceof'].includes(node.operator)) refuse();
  if (node.type === 'BinaryExpression') {
    if (/^[=!]=/.test(node.operator)) return lowerEquality(cx, path, node.operator);
    const left = lowerScalar(cx, child(path, 'left'));
    const [statements, b] = cx.aside(() => lowerScalar(cx, child(path, 'right')));
    const [a] = cx.emitAfter([left], statements);
    return binary(cx, node.operator, a, b, spanOf(node)) ?? refuse();
  }
  if (node.operator === 'void') {
    lowerEffect(cx, child(path, 'argument'));
    return VOID;
  }
  return unary(node.operator, lowerScalar(cx, child(path, 'argument')), spanOf(node)) ?? refuse();
}

function lowerUnwrapped(cx: Lowering, path: NodePath): Value {
  const { node } = path;
  switch (node.type) {
    case 'NumericLiteral':
      return { ...constant(node.value, 'any'), at: spanOf(node) };
    case 'BigIntLiteral':
      return { ...bigConstant(BigInt(node.value)), at: spanOf(node) };
    case 'StringLiteral':
      return { ...text(node.value), at: spanOf(node) };
    case 'TemplateLiteral':
      if (node.expressions.length > 0) throw unsupported(node);
      return { ...text(node.quasis[0].value.cooked!), at: spanOf(node) };
    case 'NullLiteral':
      return { kind: 'void', isNull: true };
    case 'BooleanLiteral':
      return bool(node.value);
    case 'Identifier':
      return lowerIdentifier(cx, path as NodePath<t.Identifier>);
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return lowerMember(cx, path);
    case 'BinaryExpression':
    case 'UnaryExpression':
      return lowerOperator(cx, path as NodePath<typeof node>);
    case 'LogicalExpression':
      return lowerLogical(cx, path as NodePath<typeof node>);
    case 'ConditionalExpression':
      return lowerConditional(cx, path);
    case 'AssignmentExpression':
      return lowerAssignment(cx, path as NodePath<typeof node>, true);
    case 'UpdateExpression':
      return lowerUpdate(cx, path as NodePath<typeof node>, true);
    case 'SequenceExpression': {
      const parts = children(path, 'expressions');
      for (const part of parts.slice(0, -1)) lowerEffect(cx, part);
      return lowerValue(cx, parts.at(-1)!);
    }
    case 'CallExpression':
    case 'OptionalCallExpression':
      return lowerCall(cx, path);
    case 'NewExpression':
      return lowerNew(cx, path);
    case 'ArrayExpression':
      return lowerArrayLiteral(cx, path);
    case 'ObjectExpression':
      return lowerObject(cx, path);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression': {
      const name = functionName(path as FunctionPath);
      return {
        kind: 'function',
        name,
        path: path as FunctionPath,
        frame: cx.frame,
        via: cx.frame.via,
      };
    }
    default:
      throw unsupported(node);
  }
}

/** Emits an expression's side effects as statements, and gives its value. */
export function lowerValue(cx: Lowering, path: NodePath): Value {
  return cx.enter(path, () => lowerUnwrapped(cx, unwrap(path)));
}

/** Lowers an expression whose value is not used. */
export function lowerEffect(cx: Lowering, wrapped: NodePath): void {
  const path = unwrap(wrapped);
  const lower = (): unknown => {
    if (path.isAssignmentExpression()) return lowerAssignment(cx, path, false);
    if (path.isUpdateExpression()) return lowerUpdate(cx, path, false);
    if (path.isConditionalExpression() || path.isLogicalExpression()) {
      return lowerChoiceEffect(cx, path);
    }
    if (!path.isSequenceExpression()) return lowerValue(cx, path);
    return children(path, 'expressions').forEach((part) => lowerEffect(cx, part));
  };
  cx.reporter.recover(() => cx.enter(path, lower), undefined);
}
