// A loop that does nothing until an iteration leaves it. A device finds the first such iteration, and the host runs that.
//
//   for (i = 0; i < n; i++)                  for grid (i …) if (a[i] === x) first = min(first, i)
//     if (a[i] === x) {               =>     if (first < n) {
//       at = i; break                          i = first; if (a[i] === x) { at = i; break }
//     }                                      }
//
// It goes in stages that grow, so that an early find spares most of the work.
import { readFirstIn, type Live, type LiveAt } from '../../analysis/liveness';
import { assign, block, fail, jump, read, when } from '../../ir/build';
import { counterAfter, literal, local, raw, tripCount } from '../../ir/formulas';
import type { Expr, For, Jump, Label, Stmt } from '../../ir/nodes';
import { changedIn, statementsIn, storedIn } from '../../ir/uses';
import { escapes, mapBodies, rewriteStatements } from '../../ir/walk';
import { numbered, suitsHost, unlisted, type Restatement } from './restatement';

const STAGES = 3;
/** Each stage ends 2 to this power times as far as the one before. */
const GROWTH_BITS = 5;
const LEAST_STAGE = 4096;

/** Puts `instead` in the place of each run of statements that surely ends in one of the `exits`. */
function withoutExits(body: Stmt[], exits: Set<Stmt>, instead: Stmt[]): Stmt[] {
  const mayStay = (stmt: Stmt): boolean => [...escapes([stmt])].some((one) => !exits.has(one));
  const leaves = exits.has(body.at(-1)!);
  const kept = leaves ? body.slice(0, body.findLastIndex(mayStay) + 1) : body;
  return [
    ...kept.map((stmt) => mapBodies(stmt, (inner) => withoutExits(inner, exits, instead))),
    ...(leaves ? instead : []),
  ];
}

/** The variables whose value from an earlier iteration this one, or the code that it jumps to, may read. */
function inheritedBy({ body }: For, exits: Set<Stmt>, liveAt: LiveAt): Live {
  const usesAt = (exit: Jump): Stmt[] =>
    [...liveAt.get(exit)!].flatMap((slot) =>
      slot.kind === 'variable' ? assign(local('use'), read(slot)) : [],
    );
  return readFirstIn(
    rewriteStatements(body, (stmt) => (exits.has(stmt) ? [...usesAt(stmt as Jump), stmt] : stmt)),
  );
}

export function asSearch(loop: For, live: Live, liveAt: LiveAt): Restatement | undefined {
  const exits = new Set<Stmt>(escapes(loop.body));
  if (exits.size === 0 || !suitsHost(loop.body)) return undefined;
  const quiet = withoutExits(loop.body, exits, []);
  const inherited = inheritedBy(loop, exits, liveAt);
  const inner = statementsIn(loop.body);
  if (
    storedIn(quiet).length > 0 ||
    [...changedIn(quiet)].some((slot) => inherited.has(slot) || live.has(slot)) ||
    // An iteration that the loop never gets to might not end.
    statementsIn(quiet).some(({ kind }) => kind === 'loop') ||
    (storedIn(loop.body).length > 0 &&
      inner.some((one) => one.kind === 'for' && one.watched?.length))
  )
    return undefined;

  const { at } = loop;
  const [first, begin, end, stage] = ['first', 'begin', 'end', 'stage'].map(local);
  const [next, found]: Label[] = [{ name: 'next' }, { name: 'found' }];
  const noting = (round: Expr): Stmt[] => [
    assign(first, raw('min', read(first), round), at),
    jump(next, at),
  ];
  const probe = numbered(
    loop,
    (round) => [block(next, withoutExits(loop.body, exits, noting(round)), at)],
    [read(begin), read(end)],
  );
  const count = tripCount(loop);
  const shift = raw('mul', literal(GROWTH_BITS), raw('sub', literal(STAGES - 1), read(stage)));
  const isFound = raw('lt', read(first), count);
  const stages: For = {
    kind: 'for',
    label: { name: 'stage' },
    counter: stage,
    from: literal(0),
    test: 'lt',
    to: literal(STAGES),
    step: literal(1),
    schedule: 'serial',
    at: { ...at! },
    body: [
      assign(begin, read(end), at),
      assign(
        end,
        raw('min', count, raw('max', literal(LEAST_STAGE), raw('sar', count, shift))),
        at,
      ),
      probe,
      when(isFound, [jump(found, at)], [], at),
    ],
  };
  // The host's `Math` may differ from the device's in its last digits, and so not leave.
  const replay = [
    assign(loop.counter, counterAfter(loop, read(first)), at),
    ...unlisted(loop.body),
    fail(at, [], 'throw'),
  ];
  return {
    how: 'it is a search: the device finds the first iteration that ends it, and the host runs that one',
    body: [
      assign(first, literal(Infinity), at),
      assign(end, literal(0), at),
      block(found, [stages], at),
      when(isFound, replay, [], at),
    ],
    parallel: new Map([[probe, new Set([first])]]),
  };
}
