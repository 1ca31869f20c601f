// `=`, compound assignments, `++` and `--`. JavaScript finds the place before it evaluates the value.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../../diagnostics/reporter';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { nameOf } from '../imports';
import { child, spanOf, unwrap } from '../parse';
import { temp, undefinedAt, type Builder } from './builder';
import { isMember } from './members';
import { BINARY } from './operators';
import { match } from './patterns';
import { markSwap } from './swaps';

function targetOf(b: Builder, wrapped: NodePath): js.Target {
  const path = unwrap(wrapped);
  const target = isMember(path) || path.isIdentifier() ? b.value(path) : undefined;
  if (target?.kind === 'refused') throw target.problem;
  if (target && /^(name|outer|member|index)$/.test(target.kind)) return target as js.Target;
  const reason = 'only variables, elements and members can be';
  throw problem('read-only', spanOf(path.node), nameOf(path.node) ?? 'this', reason);
}

/** A target that later statements cannot make another. */
function locate(b: Builder, target: js.Target, reused: boolean): js.Target {
  if (target.kind === 'name') return target;
  const result = temp(target.at);
  b.emit({ kind: 'locate', result, target, reused, at: target.at });
  return result;
}

/** What a target holds now, and then another operand. */
function withOld(b: Builder, target: js.Target, operand: () => js.Expr): js.Expr[] {
  const [statements, value] = b.aside(operand);
  const old = statements.length > 0 ? b.define(target) : target;
  for (const statement of statements) b.emit(statement);
  return [old, value];
}

function put(b: Builder, target: js.Target, value: js.Expr, used: boolean): js.Expr {
  const result = temp(target.at);
  b.emit({ kind: 'assign', result: used ? result : undefined, target, value, at: target.at });
  return result;
}

/** The leaf of a pattern that sets what exists already. */
export function assignTo(b: Builder, leaf: NodePath, given: js.Expr): void {
  const [statements, target] = b.aside(() => targetOf(b, leaf));
  const value = statements.length > 0 ? b.pin(given) : given;
  for (const statement of statements) b.emit(statement);
  put(b, target, value, false);
}

export function compound(
  b: Builder,
  left: NodePath,
  op: OpName,
  right: NodePath,
  at: Span,
  used: boolean,
): js.Expr {
  const target = locate(b, targetOf(b, left), true);
  const args = withOld(b, target, () => b.value(right));
  return put(b, target, { kind: 'op', op, args, at }, used);
}

export function assignment(
  b: Builder,
  path: NodePath<t.AssignmentExpression>,
  used: boolean,
): js.Expr {
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  const at = spanOf(path.node);
  const operator = path.node.operator.slice(0, -1);
  if (left.isPattern()) {
    const [statements] = b.aside(() => match(b, left, right, assignTo));
    markSwap(left, right, statements);
    for (const statement of statements) b.emit(statement);
    return undefinedAt(at);
  }

  if (Object.hasOwn(BINARY, operator)) return compound(b, left, BINARY[operator]!, right, at, used);
  const written = targetOf(b, left);
  if (operator === '') {
    const [statements, value] = b.aside(() => b.value(right));
    const target = statements.length > 0 ? locate(b, written, false) : written;
    for (const statement of statements) b.emit(statement);
    return put(b, target, value, used);
  }
  const target = locate(b, written, true);
  if (operator === '&&' || operator === '||') {
    const update = b.arm(() => put(b, target, b.value(right), true));
    return b.define({ kind: 'logical', operator, left: target, right: update, at });
  }
  const fallback = b.arm(() => put(b, target, b.value(right), true));
  return b.define({ kind: 'coalesce', value: target, fallback, at });
}

export function update(b: Builder, path: NodePath<t.UpdateExpression>, used: boolean): js.Expr {
  const { operator, prefix } = path.node;
  const target = locate(b, targetOf(b, child(path, 'argument')), true);
  const { at } = target;
  const givesOld = used && !prefix;
  const old = givesOld
    ? b.define({ kind: 'op', op: 'toNumber', args: [target], at }, { variable: 'before' })
    : target;
  const one = { ...constant(1, 'any'), neutral: true, at };
  const next: js.Expr = { kind: 'op', op: operator === '++' ? 'add' : 'sub', args: [old, one], at };
  const updated = put(b, target, next, used && prefix);
  return givesOld ? old : updated;
}
