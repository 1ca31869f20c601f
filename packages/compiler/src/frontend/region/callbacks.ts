// How the loop of a marked call calls its callback.
import type { NodePath } from '@babel/traverse';
import { refuseAt } from '../../diagnostics/refusal';
import type * as js from '../../ir/dynamic';
import { nameOf } from '../imports';
import { isFunctionPath, type FunctionPath } from '../markers';
import { child, spanOf, unwrap } from '../parse';
import { Builder, type Rules } from '../syntax/builder';
import { usesThis } from '../syntax/classes';
import { functionCode } from '../syntax/functions';
import { RULES } from '../syntax/index';
import type { ArrayCall } from './array-calls';
import type { Border } from './border';

const VARIADIC = /^(min|max|hypot)$/;

/** Undefined if `Math` has no such function, or one that takes any number of arguments. */
export const arityInMath = (name: string): number | undefined =>
  VARIADIC.test(name) ? undefined : Reflect.get(Math, name)?.length;

/** How many arguments a built-in takes, of the three or four that it is given. */
function arityOf(callback: NodePath): number | undefined {
  const isGlobal = (path: NodePath, pattern: RegExp): boolean =>
    path.isIdentifier() && pattern.test(path.node.name) && !path.scope.getBinding(path.node.name);
  const binding = callback.isIdentifier() && callback.scope.getBinding(callback.node.name);
  const value =
    binding &&
    binding.constant &&
    binding.path.isVariableDeclarator() &&
    binding.path.get('id').isIdentifier() &&
    child(binding.path, 'init');
  if (value && value.isMemberExpression()) return arityOf(value);
  if (isGlobal(callback, /^(Number|Boolean|BigInt|isNaN|isFinite)$/)) return 1;
  if (!callback.isMemberExpression({ computed: false })) return undefined;
  const [owner, name] = [child(callback, 'object'), nameOf(callback.node.property)!];
  if (isGlobal(owner, /^Number$/) && name.startsWith('is')) return 1;
  if (!isGlobal(owner, /^Math$/)) return undefined;
  if (VARIADIC.test(name))
    refuseAt(
      [
        `\`Math.${name}\` would also get the index and the array, and give NaN`,
        `Write \`(a, b) => Math.${name}(a, b)\`.`,
      ],
      callback,
    );
  return arityInMath(name);
}

/** It is the loop's body, so it may use `this`, push, and call what a variable holds. Its `return` ends one round. */
function inPlace(path: FunctionPath, rules: Rules): js.Func {
  const builder = new Builder({
    ...rules,
    value: (b, inner) =>
      (usesThis(path) && inner.isThisExpression() ? RULES : rules).value(b, inner),
    statement: (b, inner) => (inner.isReturnStatement() ? RULES : rules).statement(b, inner),
  });
  const code = functionCode(builder, path);
  return { ...RULES.functionOf(path), code: () => code };
}

/** As `v => out.push(v)` is, in a `forEach`. */
function forEffect(path: FunctionPath, rules: Rules): Rules {
  let body: NodePath | undefined = unwrap(child(path, 'body'));
  return {
    ...rules,
    value(b, inner) {
      if (inner.node !== body?.node) return rules.value(b, inner);
      // An effect may ask for the value in turn.
      body = undefined;
      rules.effect(b, inner);
      return { kind: 'nothing', isNull: false, at: spanOf(inner.node) };
    },
  };
}

/** Outside strict mode, a number that is given as `this` becomes an object. */
function checkThis(callback: NodePath, given: NodePath): void {
  const binding = callback.isIdentifier() && callback.scope.getBinding(callback.node.name);
  const made = binding ? binding.path : callback;
  if (made.isInStrictMode()) return;
  made.traverse({
    ThisExpression({ key }) {
      if (key !== 'object')
        refuseAt(['its callback uses `this` as a value', 'Use a variable from around it.'], given);
    },
  });
}

/** Evaluates the callback and its `this`, and gives what translates one call of it. */
export function callbackOf(
  b: Builder,
  { method, args: [first, second] }: ArrayCall,
  border: Border,
  rules: Rules,
): (args: js.Expr[]) => js.Expr {
  const [path, at] = [unwrap(first), spanOf(first.node)];
  const arity = arityOf(path);
  const self = method === 'reduce' ? undefined : second;
  const callee = b.define(
    isFunctionPath(path)
      ? {
          kind: 'closure',
          function: inPlace(path, method === 'forEach' ? forEffect(path, rules) : rules),
          at,
        }
      : b.value(path),
  );
  if (!self)
    return (args) =>
      border.callHeld(b, path, () => args, at) ??
      b.define({ kind: 'call', callee, args: args.slice(0, arity), tail: false, at });
  checkThis(path, self);
  const receiver = b.pin(b.value(self));
  return (args) =>
    b.define({ kind: 'call', callee, receiver, args: args.slice(0, arity), tail: false, at });
}
