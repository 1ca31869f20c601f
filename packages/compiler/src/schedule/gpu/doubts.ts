// Takes the notes of overflow out of a loop, so that its rounds can be shared. If one would have been set, it runs again.
//
//   for (j ...) {                                   for (j ...) {
//     let huge = select(gt(d, 2e17f), 1, 0)           doubted = or(doubted, gt(d, 2e17f))
//     if lt(d, best) {                      =>        if lt(d, best) { best = d }
//       best = d; best_huge = huge                  }
//   } }                                             if doubted { best = best_first; (the loop as it was) }
import { Algebra } from '../../analysis/algebra';
import {
  assign,
  bool,
  declare,
  int,
  isConst,
  isOp,
  op,
  read,
  variable,
  when,
} from '../../ir/build';
import { duplicate } from '../../ir/functions';
import type { Expr, For, Stmt, Variable } from '../../ir/nodes';
import {
  assignedIn,
  declaredIn,
  rewriteExpressions,
  rewriteStatements,
  someStatement,
} from '../../ir/walk';
import { coldLoops } from '../../optimise/unroll';
import type { Subject } from './form';
import { hasLongLoop } from './phases';

/** Ordinary data has values that vanish, but none that come near overflow. */
const RARE = /^(huge|suspect|lost|cause)$/;

function isSet(cause: Expr): Expr {
  if (cause.kind === 'const') return bool(cause.value !== 0);
  if (isOp(cause, 'max')) return op('or', cause.args.map(isSet));
  if (isOp(cause, 'select') && isConst(cause.args[2], 0)) {
    const inner = isSet(cause.args[1]);
    return isConst(inner, 0) ? inner : op('and', [cause.args[0], inner]);
  }
  return op('ne', [cause, int(0)]);
}

function deferred(loop: For): Stmt[] | undefined {
  const inner = declaredIn(loop.body);
  const changed = [...new Set([...assignedIn(loop.body), ...inner])];
  const notes = new Set(
    changed.filter((one) => one.kind === 'variable' && one.doubt) as Variable[],
  );
  const carried = [...assignedIn(loop.body)].filter((one) => !inner.has(one));
  const [kept, others] = [true, false].map((is) => carried.filter((one) => notes.has(one) === is));
  const mayRunTwice = !someStatement(
    loop.body,
    ({ kind }) => !/^(declare|assign|if|for|block|jump|fail)$/.test(kind),
  );
  if (kept.length === 0 || !mayRunTwice || ![...notes].every(({ doubt }) => RARE.test(doubt!)))
    return undefined;

  const doubted = variable('doubted', 'bool');
  const clean = rewriteExpressions(loop.body, (expr) =>
    expr.kind === 'read' && notes.has(expr.variable) ? int(0) : expr,
  );
  const body = rewriteStatements(clean, (stmt) => {
    if ((stmt.kind !== 'declare' && stmt.kind !== 'assign') || !notes.has(stmt.variable))
      return stmt;
    const test = isSet(stmt.value ?? int(0));
    return isConst(test, 0) ? [] : assign(doubted, op('or', [read(doubted), test]));
  });
  const firsts = others.map(({ name, type }) => variable(`${name}_first`, type));
  return [
    ...others.map((one, i) => declare(firsts[i], read(one))),
    declare(
      doubted,
      kept.map((note) => isSet(read(note))).reduce((a, b) => op('or', [a, b])),
    ),
    { ...loop, body },
    when(read(doubted), [
      ...others.map((one, i) => assign(one, read(firsts[i]))),
      ...duplicate(coldLoops([loop])),
    ]),
  ];
}

/** Undefined if no long loop carries such notes. */
export function withDoubtsDeferred(subject: Subject): Subject | undefined {
  const parts = subject.body.map((stmt) =>
    stmt.kind === 'for' && hasLongLoop([stmt]) ? deferred(stmt) : undefined,
  );
  if (!parts.some(Boolean)) return undefined;
  const body = subject.body.flatMap((stmt, i) => parts[i] ?? stmt);
  return { ...subject, body, algebra: new Algebra(body, subject.kernel.params) };
}
