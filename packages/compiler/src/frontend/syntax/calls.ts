// Calls and `new`.
import type { NodePath } from '@babel/traverse';
import { problem } from '../../diagnostics/reporter';
import type * as js from '../../ir/dynamic';
import { statedCapacity } from '../hints';
import { child, children, spanOf, unwrap } from '../parse';
import { undefinedAt, type Builder } from './builder';
import { superCall } from './classes';
import { isTailCall } from './returns';

/** `new Array(n).fill(value)`, with or without `new`. Undefined for any other call. */
function filled(b: Builder, path: NodePath): js.Expr | undefined {
  const callee = unwrap(child(path, 'callee'));
  if (!callee.isMemberExpression({ computed: false })) return undefined;
  const made = unwrap(child(callee, 'object'));
  const isFill =
    child(callee, 'property').isIdentifier({ name: 'fill' }) &&
    (made.isNewExpression() || made.isCallExpression()) &&
    child(made, 'callee').isIdentifier({ name: 'Array' }) &&
    !path.scope.getBinding('Array');
  if (!isFill) return undefined;
  const at = spanOf(path.node);
  const operands = [made, path].map((one) => {
    const args = children(one, 'arguments');
    if (args.length === 1) return args[0];
    throw problem('argument-count', at, one === made ? 'Array' : 'fill', 1, args.length);
  });
  const [length, value] = b.values(operands);
  return b.define({ kind: 'filled', length, value, capacity: statedCapacity(path), at });
}

function invocation(b: Builder, path: NodePath, callee: js.Expr): js.Expr {
  const operands = children(path, 'arguments').map((one) => () => b.element(one));
  const [statements, args] = b.aside(() => b.inOrder(operands));
  // A method stays with its object, which becomes `this`.
  const pinned =
    statements.length === 0
      ? callee
      : callee.kind === 'member'
        ? { ...callee, object: b.pin(callee.object) }
        : callee.kind === 'index'
          ? { ...callee, object: b.pin(callee.object), index: b.pin(callee.index) }
          : b.pin(callee);
  for (const statement of statements) b.emit(statement);
  const [tail, capacity] = [isTailCall(path), statedCapacity(path)];
  return b.define({ kind: 'call', callee: pinned, args, tail, capacity, at: spanOf(path.node) });
}

/** The nearest operand before a `?.` in a chain, and the chain with another value in its place. */
function optionalPart(expr: js.Expr): [js.Expr, (value: js.Expr) => js.Expr] | undefined {
  if ((expr.kind !== 'member' && expr.kind !== 'index') || !expr.chained) return undefined;
  const [part, around] = expr.optional
    ? [expr.object, (value: js.Expr) => value]
    : (optionalPart(expr.object) ?? []);
  return (
    part && [
      part,
      (value) => ({ ...expr, object: around!(value), optional: false, chained: false }),
    ]
  );
}

export function call(b: Builder, path: NodePath): js.Expr {
  if (child(path, 'callee').isSuper()) return superCall(b, path);
  const made = filled(b, path);
  if (made) return made;
  const callee = b.value(child(path, 'callee'));
  if (!path.isOptionalCallExpression()) return invocation(b, path, callee);
  const at = spanOf(path.node);
  const nothing = undefinedAt(at);
  const [part, around] = (!path.node.optional && optionalPart(callee)) || [callee, undefined];
  const tested = b.define(part);
  return b.define({
    kind: 'choose',
    test: { kind: 'equal', left: tested, right: nothing, strict: false, negated: false, at },
    then: { body: [], value: nothing },
    otherwise: b.arm(() => invocation(b, path, around?.(tested) ?? callee)),
    at,
  });
}

export function construction(b: Builder, path: NodePath): js.Expr {
  const operands = children(path, 'arguments').map((one) => () => b.element(one));
  const [callee, ...args] = b.inOrder([() => b.value(child(path, 'callee')), ...operands]);
  const [capacity, at] = [statedCapacity(path), spanOf(path.node)];
  return b.define({ kind: 'construct', callee: callee as js.Expr, args, capacity, at });
}
