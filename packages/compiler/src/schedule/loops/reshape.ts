// Ways to rearrange a nest. None checks the arrays: the caller proves the result parallel.
import { readFirstIn } from '../../analysis/liveness';
import { Refusal } from '../../diagnostics/refusal';
import { assign, read, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { arithmetic, counterAfter, literal, raw, tripCount } from '../../ir/formulas';
import { replacedIn } from '../../ir/host';
import type { For, Stmt } from '../../ir/nodes';
import { changedIn, inputsOf, isOpaque, mentions, partsIn, statementsIn } from '../../ir/uses';
import { isLoop, type Slot } from '../../ir/walk';

/** More than this is not worth repeating in each round of an inner loop. */
const MOST_SUNK_PARTS = 24;

const boundsMention = (loop: For, variables: Set<Slot>): boolean =>
  inputsOf(loop).some((expr) => mentions(expr, variables));

/** The one loop that a body is, with the assignments before it moved inside. That may have no rounds, so none may be to a `kept` variable. */
export function onlyLoopIn(body: Stmt[], kept: ReadonlySet<Slot>): For | undefined {
  const [loop, prefix] = [body.at(-1), body.slice(0, -1)];
  if (loop?.kind !== 'for' || prefix.some(({ kind }) => kind !== 'assign')) return undefined;
  const moved = changedIn(prefix);
  const isFree =
    partsIn(prefix).length <= MOST_SUNK_PARTS &&
    !boundsMention(loop, moved) &&
    ![...moved].some((variable) => kept.has(variable)) &&
    ![...changedIn([loop])].some(
      (variable) => moved.has(variable) || readFirstIn(prefix).has(variable),
    ) &&
    ![...readFirstIn(prefix)].some((variable) => moved.has(variable));
  return isFree ? { ...loop, body: [...prefix, ...loop.body] } : undefined;
}

/** The nest with each of its inner loops in turn as the outermost. */
export function interchanged(outer: For, kept: ReadonlySet<Slot>): For[] {
  const inner = onlyLoopIn(outer.body, kept);
  return (inner ? [inner, ...interchanged(inner, kept)] : [])
    .filter((loop) => !boundsMention(loop, new Set([outer.counter])))
    .map((loop) => ({ ...loop, body: [{ ...outer, body: loop.body }] }));
}

/** Whether no variable carries a value from one list to the other. */
export function areUnrelated(a: Stmt[], b: Stmt[]): boolean {
  return [
    [a, b],
    [b, a],
  ].every(([writer, reader]) => {
    const wanted = readFirstIn(reader);
    return ![...changedIn(writer)].some((variable) => wanted.has(variable));
  });
}

/** The places next to a loop where a body can be cut in two. */
export const cutsIn = (body: Stmt[]): number[] =>
  [...body.keys()].filter(
    (i) =>
      i > 0 &&
      (isLoop(body[i]) || isLoop(body[i - 1])) &&
      areUnrelated(body.slice(0, i), body.slice(i)),
  );

/** One loop that does the work of two with the same rounds. */
export function fused(a: For, b: For): For | undefined {
  const isAlike =
    a.test === b.test &&
    (['from', 'to', 'step'] as const).every((key) => sameExpression(a[key], b[key]));
  const [one, other] = [a, b].map(
    ({ marker }) => marker && [marker.kind, ...marker.words.toSorted()].join(),
  );
  if (!isAlike || one !== other) return undefined;
  const second = replacedIn(b.body, (variable) =>
    variable === b.counter ? read(a.counter) : undefined,
  );
  const watched = [...(a.watched ?? []), ...(b.watched ?? [])];
  const both = [...a.body, ...second];
  if (!statementsIn(both).some(isLoop)) return { ...a, watched, body: both };
  const inner =
    both.length === 2 &&
    both[0].kind === 'for' &&
    both[1].kind === 'for' &&
    fused(both[0], both[1]);
  return inner ? { ...a, watched, body: [inner] } : undefined;
}

/** Statements for the host that give the `wanted` variables the values that the loop's last iteration would. */
export function lastValues(
  loop: For,
  wanted: Set<Slot>,
  unknown = changedIn([loop]),
  counters = new Set<Slot>(),
): Stmt[] {
  const own = loop.body.filter((stmt) =>
    [...changedIn([stmt])].some((variable) => wanted.has(variable)),
  );
  if (own.length === 0) return [];
  const refuse = (): never => {
    const last = statementsIn(own).findLast(
      (stmt) => stmt.kind === 'assign' && wanted.has(stmt.variable),
    ) as Stmt & { kind: 'assign' };
    throw new Refusal(
      [
        `\`${last.variable.name}\` (line ${last.at!.start.line}) is used after the loop, and its last value depends on the data`,
        'Declare it inside the loop, and store what is needed later in an array.',
      ],
      last.at!,
      'last-value',
    );
  };
  // If the last round were empty, an earlier one would count.
  if (
    counters.size > 0 &&
    (boundsMention(loop, counters) || boundsMention(loop, unknown) || inputsOf(loop).some(isOpaque))
  )
    refuse();
  unknown.delete(loop.counter);
  const inner = new Set(counters).add(loop.counter);
  const body = own.flatMap((stmt) => {
    if (stmt.kind === 'for') return lastValues(stmt, wanted, unknown, inner);
    return stmt.kind === 'assign' && !isOpaque(stmt.value) && !mentions(stmt.value, unknown)
      ? [stmt]
      : refuse();
  });
  const last = assign(
    loop.counter,
    counterAfter(loop, arithmetic('sub', tripCount(loop), literal(1))),
    loop.at!,
  );
  return [when(raw('gt', tripCount(loop), literal(0)), [last, ...body])];
}
