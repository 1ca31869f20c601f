// Calls. A helper is inlined at each call, so it is specialised to its arguments and may hold
// barriers, and no later pass needs to look across functions.
import type { NodePath } from '@babel/traverse';
import { problem } from '../diagnostics/reporter';
import { assign, declare, read, variable } from '../ir/build';
import type { Span, Variable } from '../ir/nodes';
import { jumpsTo } from '../ir/walk';
import { declaredType, returnType } from '../parse/annotations';
import type { FunctionPath } from '../parse/markers';
import { spanOf } from '../parse/parse';
import {
  child,
  children,
  isExpr,
  VOID,
  type Frame,
  type FunctionValue,
  type Lowering,
  type Value,
} from './context';
import { asScalar, lowerInOrder, lowerValue } from './expressions';
import { signatureOf } from './intrinsics';
import { bindOrPoison, bindPattern, declareBinding } from './patterns';
import { lowerStatement } from './statements';
import { unsupported } from './unsupported';

/** A function's parameters, without TypeScript's `this`. */
export const parametersOf = (path: FunctionPath): NodePath[] =>
  children(path, 'params').filter((param) => !param.isIdentifier({ name: 'this' }));

/** A `var` belongs to the whole function, unless it is set once, at the function's own level. */
function hoistVars(cx: Lowering, path: FunctionPath): void {
  for (const binding of Object.values(path.scope.bindings)) {
    if (binding.kind !== 'var' || !binding.path.isVariableDeclarator()) continue;
    const declaration = binding.path.parentPath;
    if (binding.constant && binding.path.node.init && declaration.parent === path.node.body)
      continue;
    const id = binding.path.get('id');
    declareBinding(cx, binding, id.isIdentifier() ? declaredType(id) : undefined);
  }
}

/**
 * Lowers a function's body in `frame`, after `bindParameters`. Returns the value of a `return` that
 * ends the body; any other goes to the frame's `deliver`.
 */
export function lowerBody(
  cx: Lowering,
  frame: Frame & { path: FunctionPath },
  bindParameters: () => void,
): Value {
  const { path } = frame;
  if (path.node.async || path.node.generator) {
    throw unsupported(path.node, 'An async function or a generator', 'Make it a plain function.');
  }
  const caller = cx.frame;
  cx.frame = frame;
  cx.calls.push(path);
  try {
    bindParameters();
    const body = child(path, 'body');
    if (!body.isBlockStatement()) return lowerValue(cx, body);
    hoistVars(cx, path);
    const statements = children(body, 'body');
    const last = statements.findLast((statement) => !statement.isFunctionDeclaration());
    const returns = last?.isReturnStatement() && last.node.argument;
    for (const statement of statements) {
      if (statement !== last || !returns) lowerStatement(cx, statement);
    }
    return returns ? lowerValue(cx, child(last, 'argument')) : VOID;
  } finally {
    cx.calls.pop();
    cx.frame = caller;
  }
}

function resultVariable({ name, path }: FunctionValue, at: Span): Variable {
  const type = returnType(path);
  const annotation = type?.kind === 'scalar' ? type.annotation : undefined;
  return { ...variable(`${name}()`, 'any'), annotation, at };
}

export function inline(cx: Lowering, callee: FunctionValue, args: Value[], at: Span): Value {
  const { name, path } = callee;
  if (cx.calls.includes(path)) throw problem('recursion', at, name);
  const params = parametersOf(path);
  const required =
    params.findLastIndex(
      (param) => !param.isAssignmentPattern() && !param.isIdentifier({ optional: true }),
    ) + 1;
  if (args.length < required) throw problem('argument-count', at, name, required, args.length);

  const result = resultVariable(callee, at);
  let givesValue = false;
  const frame = {
    path,
    parent: callee.frame,
    meanings: new Map(),
    targets: [],
    exit: { name },
    deliver(value: Value, from: Span): void {
      if (value.kind === 'void') return;
      givesValue = true;
      cx.emit(assign(result, asScalar(cx, value, from), from));
    },
  };
  const bindParameters = (): void => {
    // A default value may run code that changes what the arguments read.
    const hasDefaults = params.some((param) => param.isAssignmentPattern());
    const values = args.map((arg) => (hasDefaults && isExpr(arg) ? cx.keep(arg) : arg));
    params.forEach((param, i) => {
      bindOrPoison(cx, param, () => bindPattern(cx, param, values[i] ?? VOID));
    });
  };
  const [body, last] = cx.aside(() => lowerBody(cx, frame, bindParameters));

  const converts = result.annotation && !['number', 'boolean'].includes(result.annotation);
  if (!jumpsTo(body, frame.exit) && !(converts && last.kind !== 'const')) {
    cx.emit(...body);
    return last;
  }
  const [ending] = cx.aside(() => frame.deliver(last, at));
  if (givesValue) cx.emit(declare(result, undefined, at));
  cx.emit({ kind: 'block', label: frame.exit, body: [...body, ...ending], at });
  cx.fixed.set(result, undefined);
  return givesValue ? read(result, at) : VOID;
}

export function lowerCall(cx: Lowering, path: NodePath): Value {
  const at = spanOf(path.node);
  const calleePath = child(path, 'callee');
  const callee = lowerValue(cx, calleePath);
  const args = children(path, 'arguments');
  if (callee.kind === 'function') return inline(cx, callee, lowerInOrder(cx, args), at);
  const name = cx.reporter.text(spanOf(calleePath.node));
  if (callee.kind !== 'intrinsic') throw problem('unsupported-call', at, name);
  const signature = callee.signature ?? signatureOf(callee, at);
  const values = lowerInOrder(cx, args);
  if (signature.arity !== undefined && signature.arity !== values.length) {
    throw problem('argument-count', at, name, signature.arity, values.length);
  }
  return signature.lower(cx, values, at);
}
