// Runs a thread's own loops in the lanes of a vector, where they go along rows. Consecutive threads would gather.
//
//   for (k = 0; k < n; k += 1) {              for lane (lane = 0; lane < 8; lane += 1) {
//     s = add(s, a[row * n + k])        =>      var part = -0
//   }                                           for (k = lane; k < n; k += 8) { part = add(part, a[row * n + k]) }
//                                               parts[lane] = part
//                                             }
//                                             s = add(s, the sum of the parts)
//
// The threads themselves then run one by one, so all their long loops must allow it. It runs after long sums have been
// cut into strips, and regroups only the terms of one strip.
import { Algebra } from '../../analysis/algebra';
import { usageOf } from '../../analysis/usage';
import {
  assign,
  countedLoop,
  declare,
  int,
  isConst,
  load,
  op,
  plain,
  read,
  select,
  store,
  variable,
  when,
} from '../../ir/build';
import { duplicate, sizeOfCode } from '../../ir/functions';
import type { ArrayVariable, Expr, For, Kernel, Stmt, Variable } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import { escapes, isLoop, mapBodies, someStatement, type Slot } from '../../ir/walk';
import { perThread } from '../spill';
import { accessesIn, isWrite } from '../threads/accesses';
import {
  choicesAsBranches,
  foldsOf,
  notingRound,
  variablesOf,
  type Chosen,
  type Combined,
  type Fold,
} from '../threads/folds';
import { regularSpaceOf } from '../threads/loops';
import { knownRounds } from '../threads/rounds';
import type { Space } from '../threads/space';
import { identityOf } from '../threads/updates';
import { aliasesOf, type MayShareView } from './aliases';
import { atLeast, COSTS, Costs, costToBeat } from './costs';
import { onGrid, type Attempt, type Prepare } from './grids';
import { dimensionOf } from './panels';
import { branchesAsBlends } from './blends';

const LANES = 8;
/** Fewer rounds do not pay for putting the lanes' parts together. */
const LEAST_ROUNDS = 64;
const MAX_NODES = 400;

const isInnermost = (stmt: Stmt): boolean => isLoop(stmt) && !someStatement(stmt.body, isLoop);

/** What a loop folds, or else why its rounds cannot run together. */
function foldsIn(
  loop: For,
  thread: Stmt[],
  algebra: Algebra,
  kernel: Kernel,
  mayShareView: MayShareView,
): Fold[] | string {
  const isPlain = (stmt: Stmt): boolean =>
    stmt.kind === 'store'
      ? stmt.array.space === 'buffer'
      : !/^(atomic|invoke|allocate)$/.test(stmt.kind);
  if (!isConst(loop.step, 1) || loop.test !== 'lt')
    return 'a loop does not count up by one to below a bound';
  if (escapes(loop.body).size > 0) return 'a loop may be left early';
  if (!statementsIn(loop.body).every(isPlain))
    return 'a loop has an atomic update, a call or a private array';
  const accesses = accessesIn(loop.body);
  for (const { node } of accesses.filter(isWrite)) {
    const arrays = [node.array, ...aliasesOf(node.array, kernel, mayShareView)];
    const isOwn =
      algebra.isStable(node.index) &&
      algebra.stride(node.index, loop.counter)?.constant === 1 &&
      accesses.every(
        ({ node: other }) =>
          !arrays.includes(other.array) || algebra.isSame(other.index, node.index),
      );
    if (!isOwn) return `the rounds of a loop may share an element of \`${node.array.name}\``;
  }
  return foldsOf(loop, thread, algebra, kernel.options);
}

interface Rows {
  space: Space;
  needs: Expr[];
}

/** Or else why its loops must stay as they are, unless they would gain nothing. */
function chooseRows(kernel: Kernel, mayShareView: MayShareView): Rows | string | undefined {
  const { statements, atomic } = usageOf(kernel);
  const given = statements.has('for') && regularSpaceOf(kernel, false);
  if (!given) return undefined;
  const space = { ...given, body: choicesAsBranches(given.body) };
  const costs = new Costs(space.body, kernel);
  const loops = statementsIn(space.body).filter(isInnermost);
  const cost = costs.total(({ node, loops: around }) =>
    loops.includes(around.at(-1)!) ? costs.of(node, around.at(-1)!.counter) : COSTS.gather,
  );
  const isShort = (loop: Stmt): boolean => loop.kind === 'for' && knownRounds(loop) < LEAST_ROUNDS;
  if (loops.some(isShort) || cost >= costToBeat(kernel)) return undefined;
  if (sizeOfCode(kernel.body) > MAX_NODES || atomic.size > 0 || statements.has('invoke'))
    return 'the kernel is too long, has atomic updates, or has a helper that stays a call';
  const needs = [...space.needs];
  for (const loop of loops) {
    const rounds = loop.kind === 'for' && dimensionOf(loop, costs.algebra);
    if (!rounds)
      return "the count of a loop's rounds differs between threads, or is not known beforehand";
    const folds = foldsIn(loop, space.body, costs.algebra, kernel, mayShareView);
    if (typeof folds === 'string') return folds;
    if (folds.some((fold) => 'isWhole' in fold && fold.isWhole)) return 'a total may pass 32 bits';
    needs.push(atLeast(rounds.extent, LEAST_ROUNDS));
  }
  return { space, needs };
}

/** The value of each lane, once its loop has ended. */
type PartOf = (variable: Variable, lane: Expr) => Expr;

function joinCombined({ variable: total, combiner }: Combined, partOf: PartOf): Stmt {
  const tree = (first: number, count: number): Expr =>
    count === 1
      ? partOf(total, int(first))
      : op(combiner, [tree(first, count / 2), tree(first + count / 2, count / 2)]);
  return assign(total, op(combiner, [read(total), tree(0, LANES)]));
}

/** Among equals, a strict test keeps the first round and any other the last. A lane that chose none has `none` for its round. */
function joinChosen(
  { variables, test }: Chosen,
  round: Variable,
  none: Expr,
  partOf: PartOf,
): Stmt[] {
  const lane = variable('lane', 'i32');
  const part = (one: Variable): Expr => partOf(one, read(lane));
  const [key] = variables;
  const isBetterRound = op(test?.[1] === 't' ? 'lt' : 'gt', [part(round), read(round)]);
  const wins = test
    ? select(
        op('eq', [part(key), read(key)]),
        op('or', [op('eq', [read(round), none]), isBetterRound]),
        op(test, [part(key), read(key)]),
      )
    : op('or', [op('eq', [read(round), none]), isBetterRound]);
  const take = [...variables, round].map((one) => assign(one, part(one)));
  return countedLoop(
    lane,
    [int(0), int(LANES), int(1)],
    [when(op('and', [op('ne', [part(round), none]), wins]), take)],
  );
}

function inLanes(given: For, folds: Fold[]): Stmt[] {
  const [from, to, whole, first, lane] = ['from', 'to', 'whole', 'first', 'lane'].map((name) =>
    variable(name, 'i32'),
  );
  const rounds = new Map(
    folds.flatMap((fold) =>
      'variables' in fold ? [[fold, variable('round', 'i32')] as const] : [],
    ),
  );
  const loop = [...rounds].reduce((noted, [fold, round]) => notingRound(noted, fold, round), given);
  const carried = [...folds.flatMap(variablesOf), ...rounds.values()];
  const own = new Map<Slot, Variable>(carried.map((one) => [one, { ...one }]));
  const parts = new Map<Variable, ArrayVariable>(
    carried.map((one) => [one, perThread(`${one.name}_parts`, one.type, int(LANES))]),
  );
  const partOf: PartOf = (one, at) => load(parts.get(one)!, at);
  const startOf = (one: Variable): Expr => {
    const fold = folds.find((other) => 'variable' in other && other.variable === one);
    return fold ? identityOf((fold as Combined).combiner, one.type) : read(one);
  };
  const roundAt = (start: Variable): Stmt[] =>
    duplicate(
      [declare(loop.counter, op('add', [read(start), read(lane)])), ...branchesAsBlends(loop.body)],
      own,
    );
  const left = op('bitAnd', [op('sub', [read(to), read(from)]), int(LANES - 1)]);
  const eachLane = [
    ...carried.map((one) => declare(own.get(one)!, startOf(one))),
    ...countedLoop(first, [read(from), read(whole), int(LANES)], roundAt(first)),
    when(op('lt', [read(lane), plain('sub', read(to), read(whole))]), roundAt(whole)),
    ...carried.map((one) => store(parts.get(one)!, read(lane), read(own.get(one)!))),
  ];
  return [
    declare(from, loop.from),
    declare(to, op('max', [loop.to, read(from)])),
    declare(whole, op('sub', [read(to), left])),
    ...[...rounds.values()].map((round) => declare(round, read(to))),
    ...[...parts.values()].map((array): Stmt => ({ kind: 'allocate', array, zeroed: false })),
    ...countedLoop(lane, [int(0), int(LANES), int(1)], eachLane, 'lane'),
    ...folds.flatMap((fold) =>
      'variable' in fold
        ? joinCombined(fold, partOf)
        : joinChosen(fold, rounds.get(fold)!, read(to), partOf),
    ),
  ];
}

export function alongRows(kernel: Kernel, prepare: Prepare, mayShareView: MayShareView): Attempt {
  const rows = chooseRows(kernel, mayShareView);
  if (typeof rows !== 'object')
    return rows && `A thread's loops cannot run in the lanes of a vector: ${rows}.`;
  const thread = choicesAsBranches(prepare(rows.space.body));
  const algebra = new Algebra(thread, kernel.params);
  const folded = new Map<Stmt, Fold[]>();
  for (const loop of statementsIn(thread).filter(isInnermost)) {
    const folds = loop.kind === 'for' ? foldsIn(loop, thread, algebra, kernel, mayShareView) : '';
    if (typeof folds === 'string') return undefined;
    folded.set(loop, folds);
  }
  const spread = (statements: Stmt[]): Stmt[] =>
    statements.flatMap((stmt) =>
      folded.has(stmt) ? inLanes(stmt as For, folded.get(stmt)!) : mapBodies(stmt, spread),
    );
  return onGrid(
    kernel,
    spread(thread),
    rows.space.dimensions,
    rows.needs,
    "each thread's loops run in the lanes of a vector",
  );
}
