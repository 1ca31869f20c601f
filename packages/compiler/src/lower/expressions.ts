import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { bool, constant } from '../ir/build';
import type { Expr, Span } from '../ir/nodes';
import { functionName, type FunctionPath } from '../parse/markers';
import { spanOf, unwrap } from '../parse/parse';
import { arrayOf, literalElements, lowerNew } from './arrays';
import { lowerAssignment, lowerUpdate } from './assignments';
import { captureAs } from './captures';
import { lowerChoiceEffect, lowerConditional, lowerLogical } from './choices';
import { child, children, describe, isExpr, VOID, type Lowering, type Value } from './context';
import { lowerCall } from './functions';
import { lowerMember } from './members';
import { lowerIdentifier } from './names';
import { binary, PLACEHOLDER, unary } from './operators';
import { unsupported } from './unsupported';

export function asScalar(cx: Lowering, value: Value, at: Span): Expr {
  if (isExpr(value)) return value;
  if (value.kind === 'undeclared') {
    // The launch checks that it is a number.
    const captured = captureAs(cx, value.binding, { kind: 'scalar', annotation: 'number' }, at);
    if (isExpr(captured)) return captured;
  }
  throw problem('type-mismatch', at, 'a number or a boolean', describe(value));
}

export function lowerScalar(cx: Lowering, path: NodePath): Expr {
  return cx.reporter.recover(
    () => asScalar(cx, lowerValue(cx, path), spanOf(path.node)),
    PLACEHOLDER,
  );
}

/** Lowers operands from left to right. Each has the value that it had at its turn. */
export function lowerInOrder<Result extends Value = Value>(
  cx: Lowering,
  paths: NodePath[],
  lower = lowerValue as (cx: Lowering, path: NodePath) => Result,
): Result[] {
  let values: Result[] = [];
  for (const path of paths) {
    const [statements, value] = cx.aside(() => lower(cx, path));
    values = cx.emitAfter(values, statements);
    values.push(value);
  }
  return values;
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
    const [a, b] = lowerInOrder(cx, [child(path, 'left'), child(path, 'right')], lowerScalar);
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
      return arrayOf(cx, literalElements(cx, path), spanOf(node));
    case 'ArrowFunctionExpression':
    case 'FunctionExpression': {
      const name = functionName(path as FunctionPath);
      return { kind: 'function', name, path: path as FunctionPath, frame: cx.frame };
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
