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
  constant,
  declare,
  not,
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
  escapes,
  mentionedIn,
  rewriteExpressions,
  rewriteStatements,
  someStatement,
} from '../../ir/walk';
import { coldLoops } from '../../optimise/unroll';
import { tidy } from '../../optimise/tidy';
import { all, type Subject } from './form';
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

/** A few more operations cannot take such a single out of range. */
export const isOrdinary = (value: Expr): Expr =>
  op('lt', [op('abs', [value]), constant(1e17, value.type)]);

/** Takes out the notes of overflow, which would cost more than the sums, if nothing else in a round reads them. */
export function withoutWatches(whole: Stmt[]): { round: Stmt[]; watched: Variable[] } {
  const [inner, assigned] = [declaredIn(whole), assignedIn(whole)];
  const notes = [...assigned].filter((one) => !inner.has(one) && assigned.has(one.overflowOf!));
  const body = rewriteStatements(whole, (stmt) =>
    stmt.kind === 'assign' && notes.includes(stmt.variable) ? [] : stmt,
  );
  const { body: round } = tidy({
    name: 'round',
    params: [],
    results: [],
    exit: { name: 'round' },
    body,
  });
  const left = mentionedIn(round);
  return notes.length === 0 || notes.some((note) => left.has(note))
    ? { round: whole, watched: [] }
    : { round, watched: [...new Set(notes.map(({ overflowOf }) => overflowOf!))] };
}

/** A loop without its notes, and the test for whether they would have mattered. */
type Lightened = [loop: Stmt[], doubted: Expr];

function byWatching(loop: For): Lightened | undefined {
  const { round, watched } = withoutWatches(loop.body);
  if (watched.length === 0) return undefined;
  return [[{ ...loop, body: round }], not(all(...watched.map((one) => isOrdinary(read(one)))))];
}

function byFlag(loop: For, carried: Variable[]): Lightened | undefined {
  const changed = [...assignedIn(loop.body), ...declaredIn(loop.body)];
  const notes = new Set(
    changed.filter((one) => one.kind === 'variable' && one.doubt) as Variable[],
  );
  const kept = carried.filter((one) => notes.has(one));
  if (kept.length === 0 || ![...notes].every(({ doubt }) => RARE.test(doubt!))) return undefined;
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
  const first = kept.map((note) => isSet(read(note))).reduce((a, b) => op('or', [a, b]));
  return [[declare(doubted, first), { ...loop, body }], read(doubted)];
}

function deferred(loop: For): Stmt[] | undefined {
  const inner = declaredIn(loop.body);
  const carried = [...assignedIn(loop.body)].filter((one) => !inner.has(one));
  const mayRunTwice =
    escapes(loop.body).size === 0 &&
    !someStatement(
      loop.body,
      ({ kind }) => !/^(declare|assign|if|for|block|jump|fail)$/.test(kind),
    );
  const lightened = mayRunTwice && (byFlag(loop, carried) ?? byWatching(loop));
  if (!lightened) return undefined;
  const firsts = carried.map(({ name, type }) => variable(`${name}_first`, type));
  return [
    ...carried.map((one, i) => declare(firsts[i], read(one))),
    ...lightened[0],
    when(lightened[1], [
      ...carried.map((one, i) => assign(one, read(firsts[i]))),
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
