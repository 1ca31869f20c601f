// Unary and binary operators.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { OpName } from '../../ir/ops';
import { child, spanOf } from '../parse';
import { negation, undefinedAt, type Builder } from './builder';
import { unsupported } from './unsupported';
import type * as js from '../../ir/dynamic';

const UNARY: Partial<Record<string, OpName>> = { '+': 'toNumber', '-': 'neg', '~': 'bitNot' };

export const BINARY: Partial<Record<string, OpName>> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '%': 'rem',
  '**': 'pow',
  '&': 'bitAnd',
  '|': 'bitOr',
  '^': 'bitXor',
  '<<': 'shl',
  '>>': 'sar',
  '>>>': 'ushr',
  '<': 'lt',
  '<=': 'le',
  '>': 'gt',
  '>=': 'ge',
};

export function unary(b: Builder, path: NodePath<t.UnaryExpression>): js.Expr {
  const { operator } = path.node;
  const [argument, at] = [child(path, 'argument'), spanOf(path.node)];
  if (operator === '!') return { ...negation(b.condition(argument)), at };
  if (operator === 'void') {
    b.effect(argument);
    return undefinedAt(at);
  }
  if (operator === 'typeof') return { kind: 'typeof', value: b.value(argument), at };
  const op = UNARY[operator];
  if (!op) throw unsupported(path.node, `The operator \`${operator}\``);
  return { kind: 'op', op, args: [b.value(argument)], at };
}

function equality(operator: string, [left, right]: js.Expr[], at: js.Expr['at']): js.Expr {
  const [strict, negated] = [operator.length === 3, operator.startsWith('!')];
  return { kind: 'equal', left, right, strict, negated, at };
}

const isText = (expr: js.Expr): boolean =>
  expr.kind === 'join' || (expr.kind === 'const' && expr.text !== undefined);

export function binary(b: Builder, path: NodePath<t.BinaryExpression>): js.Expr {
  const { operator } = path.node;
  const op = BINARY[operator];
  if (!op && !/^[=!]=|^in/.test(operator))
    throw unsupported(path.node, `The operator \`${operator}\``);
  const args = b.values([child(path, 'left'), child(path, 'right')]);
  const at = spanOf(path.node);
  if (operator === 'instanceof' || operator === 'in')
    return { kind: operator, left: args[0], right: args[1], at };
  if (!op) return equality(operator, args, at);
  return op === 'add' && args.some(isText)
    ? { kind: 'join', parts: args, at }
    : { kind: 'op', op, args, at };
}
