// Leaves a run of loops with few kinds of statement and operation, and refuses those that have no
// meaning in a loop. With no declarations, a statement can move between the host and a kernel.
//
//   let before = toNumber(k)                 before = toNumber(k)
//   k = add(before, 1)                 =>    k = add(toNumber(k), 1)
//   let n: i32 = i32(a[before])              n = bitOr(a[before], 0)
import { isBigint, MIXES } from '../../analysis/bigints';
import { Refusal, type Why } from '../../diagnostics/refusal';
import type { Reporter } from '../../diagnostics/reporter';
import { bigConstant } from '../../ir/bigints';
import { assign, BLANK, fail, isRead, read } from '../../ir/build';
import { asBranches } from '../../ir/expand';
import { isAny, literal, raw } from '../../ir/formulas';
import {
  isBig,
  isFloat,
  type Const,
  type Expr,
  type Label,
  type Op,
  type Span,
  type Stmt,
  type Variable,
} from '../../ir/nodes';
import { UNKNOWN } from '../../ir/host';
import { isDraw } from '../../ir/random';
import { mapBodies, mapExpressions } from '../../ir/walk';

const THREADS: Why = [
  'it uses what only the threads of a kernel have',
  'Use the counter for an index, and a second loop for what follows a barrier.',
];

function normalOp(expr: Op, at: Span): Expr {
  const [a, b] = expr.args;
  switch (expr.op) {
    case 'convert':
      if (isBig(expr.type)) return expr;
      if (isFloat(expr.type)) return raw(expr.type === 'f32' ? 'fround' : 'toNumber', a);
      return raw(expr.type === 'u32' ? 'ushr' : 'bitOr', a, literal(0));
    case 'numberOf':
      return isBigint(a) ? expr : raw('toNumber', a);
    case 'toNumber':
      if (isBigint(a)) throw new Refusal(MIXES, at);
      return expr;
    case 'within':
      return [raw('ge', a, literal(0)), raw('lt', a, b), raw('isInteger', a)].reduce((all, test) =>
        raw('and', all, test),
      );
    case 'add':
    case 'sub':
      if (b.kind !== 'const' || !b.neutral || b.value !== 1) return expr;
      // Unlike `+ 1`, `++` never joins strings.
      return isBigint(a)
        ? raw('sub', a, bigConstant(expr.op === 'add' ? -1n : 1n))
        : raw(expr.op, raw('toNumber', a), literal(1));
    case 'onTarget':
      throw new Refusal(THREADS, at);
    default:
      return expr;
  }
}

function normalExpression(expr: Expr, around: Span): Expr {
  const at = expr.at ?? around;
  if (expr.kind === 'const' || expr.kind === 'read' || isDraw(expr) || expr === UNKNOWN)
    return expr;
  if (expr.kind === 'load') return { ...expr, index: normalExpression(expr.index, at), at };
  if (expr.kind !== 'op') throw new Refusal(THREADS, at);
  return normalOp({ ...expr, args: expr.args.map((arg) => normalExpression(arg, at)) }, at);
}

/** Whether it is the step of a `k++` whose old value is in `copy`. */
const stepsFrom = (value: Expr, copy: Variable): value is Op =>
  isAny(value, 'add', 'sub') && isRead(value.args[0], copy) && !!(value.args[1] as Const).neutral;

/** `k++` gives a bigint as it is, where `+k` throws. */
function bigintCopy(stmt: Stmt, next?: Stmt): Stmt {
  if (stmt.kind !== 'declare' || !stmt.value || !isAny(stmt.value, 'toNumber')) return stmt;
  const isCopy =
    (next?.kind === 'assign' || next?.kind === 'store') && stepsFrom(next.value, stmt.variable);
  return isCopy && isBigint(stmt.value) ? { ...stmt, value: stmt.value.args[0] } : stmt;
}

/** `k++` steps from the copy that holds its value. The analysis looks for a step from `k`. */
function ownStep(stmt: Stmt, previous?: Stmt): Stmt {
  if (stmt.kind !== 'assign' || previous?.kind !== 'declare' || !previous.value) return stmt;
  const { variable, value } = stmt;
  const isCopy = isAny(previous.value, 'toNumber') && isRead(previous.value.args[0], variable);
  return isCopy && stepsFrom(value, previous.variable)
    ? { ...stmt, value: { ...value, args: [read(variable), value.args[1]] } }
    : stmt;
}

/** A jump to `exit` follows a `throw`, whose fault ends the run anyway. */
export function normalise(body: Stmt[], exit: Label, around: Span, reporter: Reporter): Stmt[] {
  function normal(given: Stmt, i: number): Stmt | Stmt[] {
    const at = given.at ?? around;
    if (given.kind === 'switch') return normalise(asBranches(given), exit, at, reporter);
    if (given.kind === 'fail') return fail(at, [], given.reason ?? 'outside');
    const own = mapExpressions(
      ownStep(bigintCopy({ ...given, at }, body[i + 1]), body[i - 1]),
      (expr) => normalExpression(expr, at),
    );
    const stmt = mapBodies(own, (inner) => normalise(inner, exit, at, reporter));
    switch (stmt.kind) {
      case 'declare':
        return assign(stmt.variable, stmt.value ?? BLANK, at);
      case 'jump':
        return stmt.label === exit ? [] : stmt;
      case 'allocate':
        if (stmt.array.space === 'shared') throw new Refusal(THREADS, at);
        stmt.array.values = stmt.values?.map((value) => normalExpression(value, at));
        return stmt.values ? [] : stmt;
      case 'print':
        throw new Refusal(
          [
            `it calls \`console.${stmt.method}\`, whose lines would come in another order`,
            'Store the values in an array, and print them after the loop.',
          ],
          at,
        );
      case 'evaluate':
        throw new Refusal(
          [
            'it has a `debugger` statement',
            'Delete it, or set `SUPERSTEP_LOOPS=never` while you debug.',
          ],
          at,
        );
      default:
        if (/^(assign|store|if|loop|for|block|invoke)$/.test(stmt.kind)) return stmt;
        throw new Refusal(THREADS, at);
    }
  }
  return body.flatMap((stmt, i) => reporter.recover(() => normal(stmt, i), []));
}
