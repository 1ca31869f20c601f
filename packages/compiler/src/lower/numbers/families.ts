// Numbers, bigints and strings do not mix. JavaScript would throw, or join them as text.
import { problem, type Reporter } from '../../diagnostics/reporter';
import { fitOneType, isHeld } from '../../ir/bigints';
import { functionsByLabel } from '../../ir/functions';
import {
  isBig,
  type Const,
  type Expr,
  type Kernel,
  type Op,
  type Span,
  type Stmt,
} from '../../ir/nodes';
import { isComparison, type OpName } from '../../ir/ops';
import { expressionsOf, visit, visitStatements, type Slot } from '../../ir/walk';
import type { Inference } from './infer';
import { isBigint, isFractional, type Kind } from './kinds';

type Family = 'a number' | 'a bigint' | 'a string';

const familyOf = (kind: Kind): Family =>
  kind === 'text' ? 'a string' : isBigint(kind) ? 'a bigint' : 'a number';

const ON_BIGINTS = new Set<OpName>([
  'add',
  'sub',
  'mul',
  'div',
  'rem',
  'neg',
  'bitAnd',
  'bitOr',
  'bitXor',
  'bitNot',
  'shl',
  'sar',
  'numberOf',
  'bigOf',
]);

export function checkFamilies(kernel: Kernel, kinds: Inference, reporter: Reporter): void {
  let place: Span = kernel.at;
  const functions = functionsByLabel(kernel.body);
  const isNeutral = (expr: Expr): boolean =>
    (expr.kind === 'const' && !!expr.neutral) || kinds.of(expr) === 'none';

  function expect(expr: Expr, family: Family, at = place): void {
    const found = familyOf(kinds.of(expr));
    if (found !== family && !isNeutral(expr))
      reporter.report(problem('type-mismatch', expr.at ?? at, family, found));
  }

  function operation({ op, args, type, at = place }: Op): void {
    const operands = (op === 'select' ? args.slice(1) : args).filter((arg) => !isNeutral(arg));
    if (operands.length === 0 || /^(toNumber|fromParts|truthy)$/.test(op)) return;
    const families = operands.map((operand) => familyOf(kinds.of(operand)));
    if (/^[lg][te]$/.test(op) && !families.includes('a string')) return;
    const [first] = families;
    const takesAny = op === 'select' || op === 'eq' || op === 'ne';
    const takesBigints = ON_BIGINTS.has(op) || isComparison(op);
    const family =
      op === 'convert' && isBig(type)
        ? 'a bigint'
        : takesAny || (takesBigints && first === 'a bigint')
          ? first
          : 'a number';
    for (const operand of operands) expect(operand, family, at);
    if (op === 'bigOf' && isFractional(kinds.of(args[0])))
      reporter.report(problem('type-mismatch', at, 'a whole number', 'maybe a fraction'));
  }

  function expression(expr: Expr): void {
    if (expr.kind === 'op') operation(expr);
    if (expr.kind === 'load') expect(expr.index, 'a number');
    if (expr.kind === 'call')
      expr.args.forEach((arg, i) =>
        expect(
          arg,
          isBig((expr.routine.params[i] as { type: string }).type) ? 'a bigint' : 'a number',
        ),
      );
    if (expr.kind === 'const' && !isHeld(expr.big ?? 0n))
      reporter.report(problem('bigint-range', expr.at ?? place, `${expr.big}n`));
  }

  function statement(stmt: Stmt): void {
    const into = (slot: Slot, values: Expr[]): void =>
      values.forEach((value) => expect(value, familyOf(kinds.ofSlot(slot))));
    place = stmt.at ?? place;
    if ('index' in stmt) expect(stmt.index, 'a number');
    if (stmt.kind === 'switch' && !isNeutral(stmt.subject))
      for (const value of stmt.cases.flatMap(({ values }) => values))
        expect(value, familyOf(kinds.of(stmt.subject)));
    if (stmt.kind === 'invoke')
      functions.get(stmt.callee)!.params.forEach((param, i) => into(param, [stmt.args[i]]));
    if ((stmt.kind === 'declare' || stmt.kind === 'assign') && stmt.value)
      into(stmt.variable, [stmt.value]);
    else if (stmt.kind === 'store') into(stmt.array, [stmt.value]);
    else if (stmt.kind === 'atomic') into(stmt.array, stmt.args);
    else if (stmt.kind === 'allocate') into(stmt.array, stmt.values ?? []);
    const table = ((stmt.kind === 'allocate' && stmt.values) || []) as Const[];
    if (table.every(({ big = 0n }) => isHeld(big)) && !fitOneType(table))
      reporter.report(
        problem(
          'unsupported-syntax',
          place,
          'A table with both negative bigints and ones of 2n ** 63n or more',
          'Make two tables of it.',
        ),
      );
    for (const root of [
      ...expressionsOf(stmt),
      ...((stmt.kind === 'allocate' && stmt.values) || []),
    ])
      visit(root, expression);
  }

  visitStatements(kernel.body, statement);
}
