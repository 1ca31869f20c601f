// A function that calls itself becomes a loop around its body. A tail call sets the parameters and
// starts the next round. Any other is a `recurse`, which lower/stack.ts gives a stack.
import type { NodePath } from '@babel/traverse';
import { problem } from '../diagnostics/reporter';
import { block, jump, read } from '../ir/build';
import type { Label, Loop, Variable } from '../ir/nodes';
import { isCollective, someStatement } from '../ir/walk';
import { declaredType, returnType } from '../frontend/annotations';
import { statedDepth } from '../frontend/hints';
import { isWrapper } from '../frontend/parse';
import { resolved } from './captures';
import { child, type Frame, type Lowering } from './context';
import { declareVariable, homeFor, settled, setVariable, shapeOf } from './copies';
import { lowerValue } from './expressions';
import { frameFor, lowerCallee, parametersOf, type Invocation } from './functions';
import { annotationOf, bindPattern } from './patterns';
import { asRecord } from './presence';
import { isSame, isScalar, NEVER, VOID, type Cell, type RecordValue, type Value } from './values';

export interface Recursion {
  loop: Label;
  again: Label;
  /** What the parameters are set to for each round, or the argument if that is always the same. */
  homes: (Variable | Value)[];
  /** Which of those can be set. */
  varying: boolean[];
  result: Variable | RecordValue;
  /** Set once a call needs a stack. */
  depth?: number;
}

/** A function may run inside itself with other arrays or functions, but not without end. */
const MAX_INSTANCES = 8;

function returnsValue(path: NodePath): boolean {
  let found = !child(path, 'body').isBlockStatement();
  path.traverse({
    Function: (inner) => inner.skip(),
    ReturnStatement: ({ node }) => void (found ||= !!node.argument),
  });
  return found;
}

/** Whether nothing runs between the end of a statement and the return from its function. */
function endsFunction(statement: NodePath): boolean {
  const parent = statement.parentPath!;
  const next = statement.inList ? statement.getNextSibling() : undefined;
  if (next?.node) return next.isReturnStatement({ argument: null });
  return (
    parent.isFunction() ||
    ((parent.isBlockStatement() || parent.isIfStatement()) && endsFunction(parent))
  );
}

export function isTailCall(path: NodePath): boolean {
  const parent = path.parentPath!;
  if (parent.isReturnStatement() || parent.isArrowFunctionExpression())
    return path.key === 'body' || path.key === 'argument';
  if (parent.isExpressionStatement())
    return endsFunction(parent) && !returnsValue(path.getFunctionParent()!);
  const passesOn =
    isWrapper(parent.node) ||
    (parent.isConditionalExpression() && path.key !== 'test') ||
    (parent.isLogicalExpression() && path.key === 'right') ||
    (parent.isSequenceExpression() && path.node === parent.node.expressions.at(-1));
  return passesOn && isTailCall(parent);
}

const isFixed = ({ kind }: Cell): boolean =>
  kind === 'function' || kind === 'intrinsic' || kind === 'array' || kind === 'collection';

/** The call under way that this one repeats. With other arrays or functions, it is compiled anew. */
export function activeCall(cx: Lowering, { callee, args, at }: Invocation): Frame | undefined {
  const same = cx.calls.filter(({ path }) => path === callee.path);
  if (same.some((frame) => !frame.args))
    throw problem('recursion', at, callee.name, 'and is a kernel');
  const repeats = (frame: Frame): boolean =>
    frame.parent === callee.frame &&
    args.every((arg, i) => !isFixed(arg) || isSame(arg, frame.args![i] ?? VOID));
  const active = same.findLast(repeats);
  if (!active && same.length >= MAX_INSTANCES)
    throw problem('recursion', at, callee.name, 'each time with another array or function');
  return active;
}

/** A value for each parameter: defaults are evaluated at the call, since the body runs in a loop. */
function completed(cx: Lowering, call: Invocation): Value[] {
  const params = parametersOf(call.callee.path);
  if (params.some((param) => param.isRestElement()))
    throw problem('recursion', call.at, call.callee.name, 'and has a rest parameter');
  const values = params.map((param, i) => {
    const type = declaredType(param.isAssignmentPattern() ? child(param, 'left') : param);
    return settled(cx, resolved(cx, call.args[i] ?? VOID, type, call.at));
  });
  const caller = cx.frame;
  cx.frame = frameFor(cx, call, () => {});
  cx.frame.key += '=';
  try {
    const last = params.findLastIndex(
      (param, i) => param.isAssignmentPattern() && values[i].kind === 'void',
    );
    params.slice(0, last + 1).forEach((param, i) => {
      if (param.isAssignmentPattern() && values[i].kind === 'void')
        values[i] = settled(cx, lowerValue(cx, child(param, 'right')));
      bindPattern(cx, param, values[i]);
    });
  } finally {
    cx.frame = caller;
  }
  return values;
}

const variablesOf = (cell: Cell): Variable[] =>
  cell.kind === 'record'
    ? [...cell.members.values()].flatMap(variablesOf)
    : cell.kind === 'variable'
      ? [cell]
      : [];

export function inlineAsLoop(cx: Lowering, call: Invocation): Value {
  const { callee, at } = call;
  const { name, path } = callee;
  const key = cx.findings.shorten(cx.keyOf(at));
  const values = completed(cx, call);
  const varying = values.map(
    (value, i) => isScalar(value) || cx.findings.shapes.has(`${key}(${i})`),
  );
  const homes = values.map((value, i) => {
    const param = parametersOf(path)[i];
    const annotation = annotationOf(
      declaredType(param.isAssignmentPattern() ? child(param, 'left') : param),
    );
    return varying[i]
      ? declareVariable(
          cx,
          `${key}(${i})`,
          Object.keys(param.getBindingIdentifiers())[0] ?? 'argument',
          at,
          value,
          annotation,
        )
      : value;
  });
  const result = declareVariable(
    cx,
    `${key}()`,
    `${name}()`,
    at,
    undefined,
    annotationOf(returnType(path)),
  );
  const recursion: Recursion = { loop: { name }, again: { name: 'again' }, homes, varying, result };

  cx.loopDepth++;
  let lowered: ReturnType<typeof lowerCallee>;
  try {
    lowered = lowerCallee(
      cx,
      { ...call, args: homes.map((home) => (home.kind === 'variable' ? read(home, at) : home)) },
      { recursion },
    );
  } finally {
    cx.loopDepth--;
  }
  const { body, returns, exit } = lowered;
  const giving = returns.filter(({ value }) =>
    value.kind === 'void' ? value.absent || result.kind === 'record' : value.kind !== 'never',
  );
  for (const arm of giving)
    arm.statements.push(...cx.aside(() => setVariable(cx, result, arm.value, arm.at))[0]);

  const { loop: label, again, depth } = recursion;
  if (depth && someStatement(body, isCollective))
    throw problem('recursion', at, name, 'and waits for other threads');
  const loop: Loop = {
    kind: 'loop',
    label,
    body: [block(again, [block(exit, body, at), jump(label, at)], at)],
    at,
  };
  cx.emit(
    depth ? { ...loop, recursion: { name, depth, again, results: variablesOf(result) } } : loop,
  );
  if (giving.length === 0) return VOID;
  return result.kind === 'variable' ? read(result, at) : { ...result, replaceable: false };
}

/** Lowers a call that repeats `active`. */
export function recurse(cx: Lowering, active: Frame, call: Invocation): Value {
  const { callee, at } = call;
  const { recursion, key } = active;
  if (!recursion) {
    if (cx.setting.constant) throw problem('recursion', at, callee.name);
    cx.findings.note('recursive', key);
    return NEVER;
  }
  // Every argument is evaluated before any parameter changes.
  const values = completed(cx, call).map((value, i) =>
    value.kind === 'record' && recursion.varying[i]
      ? homeFor(cx, `${cx.keyOf(at)}(${i})`, 'argument', value, at)
      : value,
  );
  values.forEach((value, i) => {
    const home = recursion.homes[i];
    if (recursion.varying[i]) setVariable(cx, home as Variable | RecordValue, value, at);
    else if (isSame(home, value)) return;
    else if (value.kind === 'record') cx.findings.grow(`${key}(${i})`, shapeOf(cx, value, at));
    else if (value.kind === 'void' && home.kind === 'record')
      cx.findings.grow(`${key}(${i})`, shapeOf(cx, asRecord(value), at));
    else
      throw problem(
        'recursion',
        at,
        callee.name,
        `with another kind of value for its parameter ${i + 1}`,
      );
  });

  let returning = call.tail ? cx.frame : undefined;
  while (returning && returning !== active) returning = returning.tailOf;
  if (returning) {
    cx.emit(jump(recursion.again, at));
    return NEVER;
  }
  const cycle = cx.calls.slice(cx.calls.indexOf(active));
  recursion.depth = cycle.map(({ path }) => statedDepth(path!)).find(Boolean);
  if (!recursion.depth) throw problem('recursion', at, callee.name);
  cx.emit({ kind: 'recurse', label: recursion.loop, at });
  if (!returnsValue(callee.path)) return VOID;
  const { result } = recursion;
  if (result.kind === 'variable') return cx.keep(read(result, at), 'returned');
  return { ...homeFor(cx, `${cx.keyOf(at)}()`, 'returned', result, at), replaceable: false };
}
