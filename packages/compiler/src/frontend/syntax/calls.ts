// Calls, and the forms of `new` that make arrays.
import type { NodePath } from '@babel/traverse';
import { problem } from '../../diagnostics/reporter';
import type * as js from '../../ir/dynamic';
import { child, children, spanOf, unwrap } from '../parse';
import { undefinedAt, type Builder } from './builder';
import { isTailCall } from './returns';
import { unsupported } from './unsupported';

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
  return b.define({ kind: 'filled', length, value, at });
}

export function call(b: Builder, path: NodePath): js.Expr {
  const at = spanOf(path.node);
  const invoke = (target: () => js.Expr): js.Expr => {
    const operands = children(path, 'arguments').map((one) => () => b.element(one));
    const [callee, ...args] = b.inOrder([target, ...operands]);
    return b.define({ kind: 'call', callee: callee as js.Expr, args, tail: isTailCall(path), at });
  };
  const written = (): js.Expr => b.value(child(path, 'callee'));
  if (!path.isOptionalCallExpression()) return filled(b, path) ?? invoke(written);
  const callee = b.define(written());
  const nothing = undefinedAt(at);
  return b.define({
    kind: 'choose',
    test: { kind: 'equal', left: callee, right: nothing, strict: false, negated: false, at },
    then: { body: [], value: nothing },
    otherwise: b.arm(() => invoke(() => callee)),
    at,
  });
}

export function construction(b: Builder, path: NodePath): js.Expr {
  const callee = unwrap(child(path, 'callee'));
  const args = children(path, 'arguments');
  if (!callee.isIdentifier() || !/.Array$/.test(callee.node.name) || args.length !== 1) {
    const fix =
      'A kernel can create only arrays of constant length: new Float32Array(8) or new Array(8).fill(0).';
    throw unsupported(path.node, 'This `new`', fix);
  }
  const [type, source] = b.values([callee, args[0]]);
  return b.define({ kind: 'typedArray', class: type, source, at: spanOf(path.node) });
}
