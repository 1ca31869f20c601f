// A value that comes from one of several branches: the arms of `?:`, or the returns of a function.
import { declare, op, read, variable, when } from '../../ir/build';
import type { Annotation, Expr, Span, Stmt } from '../../ir/nodes';
import { declaredIn } from '../../ir/walk';
import type { Lowering } from '../context';
import { isHostValue, orNothing } from '../region/host-values';
import { asScalar, present } from '../scalars';
import { holdsNothing, joinShapes, MAYBE_NUMBER } from '../shapes';
import { isExpr, isSame, isScalar, NEVER, type Cell, type Columns, type Value } from '../values';
import { storable } from './brands';
import { copyInto, declareStorage, setVariable, shapeOf } from './copies';
import { asChoice } from './functions';
import { asRecord } from './presence';

/** One of the ways that a value can come. Statements that deliver it are added to its own. */
export interface Arm {
  statements: Stmt[];
  value: Value;
  at: Span;
}

/** Whether a value would be out of scope after these statements. */
function isMadeIn(cx: Lowering, value: Value, scope: Stmt[]): boolean {
  if (value.kind === 'record' && value.brands?.some(({ isLocal }) => isLocal)) return true;
  if (value.kind === 'function') return !!value.frame?.function && !cx.calls.includes(value.frame);
  const local = declaredIn(scope);
  const isLocal = (cell: Cell | Columns): boolean => {
    if (cell.kind === 'record' || cell.kind === 'columns')
      return [...cell.members.values()].some(isLocal);
    if (cell.kind === 'element')
      return (
        local.has(cell.array) || (cell.index.kind === 'read' && local.has(cell.index.variable))
      );
    if (cell.kind === 'collection') return isLocal(cell.columns);
    return (cell.kind === 'variable' || cell.kind === 'array') && local.has(cell);
  };
  return isLocal(value);
}

/** Declares what holds the value of whichever arm runs, and gives that. An arm may give none. */
export function meet(
  cx: Lowering,
  arms: Arm[],
  name: string,
  at: Span,
  annotation?: Annotation,
): Value {
  for (const arm of arms) {
    const [statements, value] = cx.aside(() => present(cx, arm.value));
    arm.statements.push(...statements);
    arm.value = value;
  }
  const callees = arms.filter(
    ({ value }) => value.kind === 'function' || value.kind === 'intrinsic',
  );
  const scope = callees.length > 0 ? arms.flatMap(({ statements }) => statements) : [];
  const isOneFunction =
    arms.every(
      ({ value }) => value.kind === 'never' || (callees[0] && isSame(value, callees[0].value)),
    ) && !callees.some(({ value }) => isMadeIn(cx, value, scope));
  for (const arm of isOneFunction ? [] : callees) arm.value = asChoice(cx, arm.value, arm.at);
  const values = arms.map(({ value }) => value).filter(({ kind }) => kind !== 'never');
  const areAllNothing = values.every(({ kind }) => kind === 'void');
  if (areAllNothing && values.every((value) => isSame(value, values[0]))) return values[0] ?? NEVER;
  const isObject = (value: Value): boolean =>
    value.kind !== 'void' && storable(cx, value).kind === 'record';
  const hasRecord = values.some(isObject);
  const hasHostValue = values.some((value) => isHostValue(cx, value));
  for (const arm of arms) {
    if (arm.value.kind !== 'void') continue;
    // A tuple or a number that is missing by oversight is an error of the build.
    const isMeant =
      !arm.value.implicit ||
      values.some((value) => isObject(value) && !('tuple' in value && value.tuple));
    if ((hasRecord && isMeant) || (areAllNothing && !cx.setting.region))
      arm.value = asRecord(arm.value);
    else if ((hasHostValue && arm.value.implicit !== 'unmatched') || areAllNothing)
      arm.value = orNothing(cx, arm.value);
    else if (isMeant && values.every((value) => value.kind === 'void' || isScalar(value)))
      arm.value = asRecord(arm.value);
  }
  const giving = arms.filter(({ value }) => value.kind !== 'void' && value.kind !== 'never');
  const [{ value: first }] = giving;
  const agree =
    !isScalar(first) && arms.every(({ value }) => value.kind === 'never' || isSame(value, first));
  if (
    agree &&
    !isMadeIn(
      cx,
      first,
      arms.flatMap(({ statements }) => statements),
    )
  )
    return first;

  const records = giving
    .map(({ value }) => storable(cx, value))
    .filter((one) => one.kind === 'record');
  const shapes = records.map((record) => shapeOf(cx, record, at));
  if (
    shapes.length > 0 &&
    shapes.every(holdsNothing) &&
    giving.some(({ value }) => isScalar(value))
  )
    shapes.push(MAYBE_NUMBER);
  const result =
    records.length > 0
      ? declareStorage(
          cx,
          `${cx.keyOf(at)}?`,
          name,
          shapes.reduce(joinShapes),
          at,
          records.find(({ frozen }) => !frozen) ?? records[0],
        )
      : { ...variable(name, 'any'), annotation, at };
  if (result.kind === 'variable') cx.emit(declare(result, undefined, at));
  for (const { statements, value, at: from } of giving) {
    const deliver = (): void =>
      result.kind === 'record'
        ? copyInto(cx, result, value, from, true)
        : setVariable(cx, result, value, from);
    statements.push(...cx.aside(deliver)[0]);
  }
  if (result.kind === 'record') {
    if (!name.endsWith(')')) result.holder.name = 'a value that is chosen at run time';
    return { ...result, replaceable: false };
  }
  cx.fixed.set(result, undefined);
  return read(result, at);
}

/** It leaves no code, and may as well come before the choice. */
const isReading = (stmt: Stmt): boolean =>
  stmt.kind === 'object' && (stmt.event === 'read' || stmt.event === 'refer');

/** An expression if neither arm has side effects, and an `if` around a variable if one does. */
export function chooseValue(
  cx: Lowering,
  test: Expr,
  yes: () => Value,
  no: () => Value,
  at: Span,
): Value {
  if (test.kind === 'const') {
    cx.unreachable(test.value ? no : yes);
    return (test.value ? yes : no)();
  }
  const arms = [yes, no].map((lower): Arm => {
    const [statements, value] = cx.aside(lower);
    return { statements, value: value.kind === 'undeclared' ? asScalar(cx, value, at) : value, at };
  });
  if (arms.every(({ value }) => value.kind === 'void') && !isSame(arms[0].value, arms[1].value))
    for (const arm of arms) arm.value = orNothing(cx, arm.value);
  const [{ statements: then, value: a }, { statements: otherwise, value: b }] = arms;
  if (isExpr(a) && isExpr(b) && then.every(isReading) && otherwise.every(isReading)) {
    cx.emit(...then, ...otherwise);
    return op('select', [test, a, b], a.type === 'bool' && b.type === 'bool' ? 'bool' : 'any', at);
  }

  const result = meet(cx, arms, 'choice', at);
  cx.emit(when(test, then, otherwise, at));
  return result;
}
