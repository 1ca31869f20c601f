// Calls. A helper is inlined at each call, so it is specialised to its arguments and may hold
// barriers, and no later pass needs to look across functions.
import type { NodePath } from '@babel/traverse';
import { problem } from '../diagnostics/reporter';
import { block } from '../ir/build';
import type { Label, Span, Stmt } from '../ir/nodes';
import { jumpsTo, mayComplete } from '../ir/walk';
import { declaredType, returnType } from '../frontend/annotations';
import type { FunctionPath } from '../frontend/markers';
import { spanOf } from '../frontend/parse';
import { lowerFill } from './arrays';
import { lowerPrint } from './console';
import { child, children, type Frame, type Lowering } from './context';
import { meet, settled, type Arm } from './copies';
import { callIntrinsic } from './escapes';
import { lowerList, lowerValue } from './expressions';
import { signatureOf } from './intrinsics';
import { annotationOf, bindOrPoison, bindPattern, declareBinding } from './patterns';
import { adopt, refer, tupleOf } from './records';
import { activeCall, inlineAsLoop, isTailCall, recurse } from './recursion';
import { lowerStatement } from './statements';
import { unsupported } from './unsupported';
import { isExpr, NEVER, VOID, type FunctionValue, type Value } from './values';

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
  cx.calls.push(frame);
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
    const result = (): Value => (returns ? lowerValue(cx, child(last, 'argument')) : VOID);
    if (mayComplete(cx.statements)) return result();
    cx.unreachable(result);
    return NEVER;
  } finally {
    cx.calls.pop();
    cx.frame = caller;
  }
}

export interface Invocation {
  callee: FunctionValue;
  args: Value[];
  at: Span;
  /** The caller returns its result at once. */
  tail?: boolean;
}

export function frameFor(
  cx: Lowering,
  { callee, args, at, tail }: Invocation,
  deliver: Frame['deliver'],
): Frame & { path: FunctionPath } {
  const { name, path, frame: parent, via } = callee;
  const key = cx.findings.shorten(cx.keyOf(at));
  return {
    path,
    parent,
    via,
    key,
    calledAt: at,
    args,
    meanings: new Map(),
    targets: [],
    exit: { name },
    deliver,
    tailOf: tail ? cx.frame : undefined,
  };
}

function bindArguments(cx: Lowering, path: FunctionPath, args: Value[]): void {
  const params = parametersOf(path);
  // A default value may run code that changes what the arguments read.
  const hasDefaults = params.some((param) => !param.isIdentifier());
  const values = args.map((arg, i) => {
    // A recursive function is given the homes of its arguments, which its next call overwrites.
    if (arg.kind === 'record') return refer(cx, arg, spanOf(path.node), String(i));
    return hasDefaults ? settled(cx, arg) : arg;
  });
  params.forEach((param, i) => {
    bindOrPoison(cx, param, () => {
      if (!param.isRestElement()) return bindPattern(cx, param, values[i] ?? VOID);
      return bindPattern(
        cx,
        child(param, 'argument'),
        tupleOf(cx, values.slice(i), spanOf(param.node)),
      );
    });
  });
}

/** The statements of one call, and each way that it returns. The last is at the end of the body. */
export function lowerCallee(
  cx: Lowering,
  call: Invocation,
  extra?: Partial<Frame>,
): { body: Stmt[]; returns: Arm[]; exit: Label } {
  const returns: Arm[] = [];
  const deliver = (value: Value, at: Span): void => {
    returns.push({ statements: [], value, at });
    cx.emit(block({ name: 'result' }, returns.at(-1)!.statements, at));
  };
  const frame = { ...frameFor(cx, call, deliver), ...extra, path: call.callee.path };
  const [body, last] = cx.aside(() =>
    lowerBody(cx, frame, () => bindArguments(cx, frame.path, call.args)),
  );
  returns.push({ statements: body, value: last, at: call.at });
  return { body, returns, exit: frame.exit };
}

function inlineOnce(cx: Lowering, call: Invocation): Value {
  const { callee, at } = call;
  const { body, returns, exit } = lowerCallee(cx, call);
  const type = returnType(callee.path);
  const annotation = annotationOf(type);
  let result = returns.at(-1)!.value;
  if (jumpsTo(body, exit) || (annotation && isExpr(result) && result.kind !== 'const')) {
    result = meet(cx, returns, `${callee.name}()`, at, annotation);
    cx.emit(block(exit, body, at));
  } else {
    for (const stmt of body) cx.emit(stmt);
  }
  if (result.kind === 'record') adopt(result, '', type);
  return result;
}

export function inline(cx: Lowering, call: Invocation): Value {
  const { callee, args, at } = call;
  const isRequired = (param: NodePath): boolean =>
    !param.isAssignmentPattern() &&
    !param.isRestElement() &&
    !param.isIdentifier({ optional: true });
  const required = parametersOf(callee.path).findLastIndex(isRequired) + 1;
  if (args.length < required)
    throw problem('argument-count', at, callee.name, required, args.length);
  if (callee.sources) return callIntrinsic(cx, call);
  const active = activeCall(cx, call);
  if (active) return recurse(cx, active, call);
  return (cx.findings.recursive.has(cx.findings.shorten(cx.keyOf(at))) ? inlineAsLoop : inlineOnce)(
    cx,
    call,
  );
}

export function lowerCall(cx: Lowering, path: NodePath): Value {
  const at = spanOf(path.node);
  const filled = lowerFill(cx, path);
  if (filled) return filled;
  const calleePath = child(path, 'callee');
  const callee = lowerValue(cx, calleePath);
  const args = children(path, 'arguments');
  if (callee.kind === 'void' && path.isOptionalCallExpression()) return VOID;
  if (callee.kind === 'function')
    return inline(cx, { callee, args: lowerList(cx, args), at, tail: isTailCall(path) });

  const name = cx.reporter.text(spanOf(calleePath.node));
  if (callee.kind !== 'intrinsic')
    throw (callee.kind === 'undeclared' && callee.problem) || problem('unsupported-call', at, name);
  if (callee.name.startsWith('console.'))
    return lowerPrint(cx, callee.name.slice('console.'.length), args, at);
  const signature = callee.signature ?? signatureOf(callee, at);
  const values = lowerList(cx, args);
  if (signature.arity !== undefined && signature.arity !== values.length) {
    throw problem('argument-count', at, name, signature.arity, values.length);
  }
  return signature.lower(cx, values, at);
}
