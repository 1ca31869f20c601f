// Shares the rounds of a thread's loops among a group of threads, to read along a row or to fill the device.
//
//   var s = 0f                               var s = lane == 0 ? 0f : -0f
//   for (k = 0; k < n; k += 1) {             for (k = lane; k < n; k += lanes) {
//     s = add(s, x[row * n + k])      =>       s = add(s, x[row * n + k])
//   }                                        }
//   y[row] = s                               s = the sum of the group's
//                                            if lane == 0 { y[row] = s }
//
// All of a group run the code between the loops, and only its first lane writes there. A group may span several
// blocks. The launch then has a layer of blocks for each fold, which leaves its parts in scratch memory for the next.
import { HELD_ROUNDS, SCHEDULE_THREADS } from '@superstep/runtime';
import {
  assign,
  bool,
  builtin,
  convert,
  countedLoop,
  declare,
  int,
  isConst,
  isRead,
  jump,
  lengthOf,
  not,
  op,
  plain,
  read,
  select,
  variable,
  when,
} from '../../ir/build';
import { I32_MIN, type Expr, type For, type Stmt, type Variable } from '../../ir/nodes';
import { replacing, rewrite, rewriteStatements, someStatement } from '../../ir/walk';
import { accessesIn, fastestFirst, isWrite, paceOf, type Pace } from '../threads/accesses';
import { MOST_EXACT_ROUNDS, notingRound } from '../threads/folds';
import { roundsOf } from '../threads/rounds';
import {
  asDouble,
  countOfAll,
  declaring,
  positionsAt,
  sizeOfAll,
  type Dimension,
} from '../threads/space';
import { hiddenIdentityOf } from '../threads/updates';
import { BlockCombiner, chosenPart, combinedPart, mergeWith, type Part } from './combine';
import {
  all,
  allocate,
  asBlock,
  BARRIER,
  double,
  inBlocks,
  setting,
  sum,
  THREAD,
  times,
  unrolled,
  type Outcome,
  type Subject,
} from './form';
import { hasLongLoop, lineOf, phasesOf, sharedIn, type Phase, type Shared } from './phases';
import { fetching, fromRegisters, preloadOf, sureLoadsIn, type Preload } from './preload';
import { Relay } from './relay';
import type { Step } from './steps';
import { whileActive } from './stretch';

const MOST_HELD_ARRAYS = 3;
/** The threads of a warp keep shorter rows in the cache between their rounds. */
const SHORTEST_ROW = 24;

/** Whether blocks that cannot wait for each other may share the loops. Every layer runs the stretches again. */
function maySpanBlocks({ algebra }: Subject, phases: Phase[]): boolean {
  const last = phases.findLastIndex(({ kind }) => kind === 'shared');
  const isSimple = (phase: Phase): boolean =>
    phase.kind === 'stretch'
      ? !accessesIn(phase.body).some(isWrite)
      : phase.kind === 'shared' &&
        [phase.loop.from, phase.loop.to].every(
          (end) => algebra.isStable(end) && !algebra.readsMemory(end),
        );
  // After a fold, only one block goes on.
  const endsInFold = (phases[last] as Shared | undefined)?.folds.length;
  return (
    last >= 0 &&
    phases.slice(0, last + 1).every(isSimple) &&
    phases
      .slice(last + 1)
      .every(({ kind }) => kind === 'stretch' || (kind === 'wait' && endsInFold))
  );
}

class Spreader {
  readonly settings = ['lanes_log', 'spans_blocks', 'held_rounds'].map(setting);
  readonly relay?: Relay;
  readonly preloads: Preload[] = [];
  private readonly combiner = new BlockCombiner();
  private readonly active = variable('active', 'bool');
  private readonly lane = variable('lane', 'i32');
  private readonly result = variable('result', 'i32');
  private readonly lanes: Expr;
  private readonly spans: Expr;
  private readonly held: Expr;
  /** The loop that fills the registers. */
  private filling?: For;
  /** The folds so far, which is the layer in which the next loop runs. */
  layers = 0;

  constructor(
    private readonly subject: Subject,
    private readonly phases: Phase[],
    private readonly alongRows: boolean,
  ) {
    const [lanesLog, spans, held] = this.settings.map((one) => read(one));
    const loops = sharedIn(phases);
    if (maySpanBlocks(subject, phases)) this.relay = Relay.of(loops.flatMap(({ folds }) => folds));
    if (alongRows) this.findPreloads(loops.map(({ loop }) => loop));
    this.lanes = op('shl', [int(1), lanesLog]);
    this.spans = this.relay ? op('ne', [spans, int(0)]) : bool(false);
    this.held = this.preloads.length > 0 ? held : int(0);
  }

  private findPreloads([first, ...later]: For[]): void {
    const { algebra } = this.subject;
    const isLike = (loop: For): boolean =>
      loop.test === first.test &&
      (['from', 'to', 'step'] as const).every(
        (end) => algebra.isUniform(loop[end]) && algebra.isSame(loop[end], first[end]),
      );
    if (this.phases.some(({ kind }) => kind === 'repeated') || !later.every(isLike)) return;
    this.filling = first;
    const again = later.flatMap((loop) =>
      accessesIn(loop.body).flatMap(({ node }) =>
        node.kind === 'load' ? this.asInFirst(loop, node) : [],
      ),
    );
    const preloads = sureLoadsIn(first.body, algebra)
      .filter((node) => algebra.dependsOn(node, first.counter))
      .map((node) => preloadOf(node, HELD_ROUNDS))
      .filter((one) => again.some((node) => fromRegisters(algebra, [one], int(0), node)));
    this.preloads.push(...preloads.slice(0, MOST_HELD_ARRAYS));
  }

  private asInFirst({ counter }: For, expr: Expr): Expr {
    const given = new Map([[counter, read(this.filling!.counter)]]);
    return this.subject.algebra.expand(expr, given) ?? expr;
  }

  private get isFirstLane(): Expr {
    return op('eq', [read(this.lane), int(0)]);
  }

  private get part(): Expr {
    return select(this.spans, builtin('blockIdx', 1), int(0));
  }

  private get parts(): Expr {
    return select(this.spans, builtin('gridDim', 1), int(1));
  }

  /** Without parts, the one layer is every layer. */
  private layerIs(test: 'eq' | 'gt', layer: number): Expr {
    return select(this.spans, op(test, [builtin('blockIdx', 2), int(layer)]), bool(test === 'eq'));
  }

  private stretch(body: Stmt[]): Stmt[] {
    const own = rewriteStatements(body, (stmt) => {
      const writes =
        (stmt.kind === 'store' || stmt.kind === 'atomic') && stmt.array.space === 'buffer';
      return writes ? when(this.isFirstLane, [stmt]) : stmt;
    });
    return whileActive(own, this.active, this.subject.kernel.exit);
  }

  /** This thread's rounds of a loop. */
  private share(loop: For): Stmt[] {
    const { algebra } = this.subject;
    const { held, preloads } = this;
    const [from, count, first, mine] = [
      variable('from', 'i32'),
      variable('count', 'u32'),
      variable('first', 'i32'),
      variable('mine', 'i32'),
    ];
    const apart = times(this.lanes, this.parts);
    const word = (value: Expr): Expr => convert(value, 'u32');
    const left = op('sub', [read(count), word(sum(read(first), int(1)))]);
    const rounds = convert(plain('divTrunc', left, word(apart)), 'i32');
    // A launch tests that uniform bounds are less than 2^31 apart.
    const isSafe = algebra.isUniform(loop.from) && algebra.isUniform(loop.to);
    const arithmetic = (name: 'add' | 'mul', ...args: Expr[]): Expr =>
      isSafe ? plain(name, ...args) : op(name, args);
    const counterAt = (round: Expr): Expr =>
      arithmetic(
        'add',
        read(from),
        arithmetic(
          'mul',
          arithmetic('add', read(first), arithmetic('mul', round, apart)),
          loop.step,
        ),
      );
    const holds = op('gt', [held, int(0)]);
    const exists = (round: Expr): Expr => op('lt', [round, read(mine)]);
    const fill = (round: Expr): Stmt[] =>
      fetching(
        algebra,
        preloads,
        round,
        exists(round),
        new Map([[loop.counter, counterAt(round)]]),
      );
    const one = (round: Expr): Stmt[] => [
      declare(loop.counter, counterAt(round)),
      ...replacing(loop.body, (expr) => {
        const kept =
          expr.kind === 'load' &&
          preloads.length > 0 &&
          fromRegisters(algebra, preloads, round, this.asInFirst(loop, expr));
        return kept ? select(holds, kept, expr) : undefined;
      }),
    ];
    const round = variable('round', 'i32');
    return [
      declare(from, loop.from),
      declare(count, roundsOf({ ...loop, from: read(from) })!.count),
      declare(first, sum(read(this.lane), times(this.part, this.lanes))),
      declare(
        mine,
        select(op('gt', [read(count), word(read(first))]), sum(rounds, int(1)), int(0)),
      ),
      ...(preloads.length > 0 && loop.counter === this.filling!.counter
        ? unrolled('round', held, fill)
        : []),
      ...(isConst(held, 0)
        ? countedLoop(round, [int(0), read(mine), int(1)], one(read(round))).map((own) => ({
            ...own,
            streams: true,
          }))
        : unrolled('round', select(holds, held, read(mine)), (at) => [
            when(op('or', [not(holds), exists(at)]), one(at)),
          ])),
    ];
  }

  private shared({ loop: given, folds }: Shared): Stmt[] {
    const { active, relay, lanes, layers: layer } = this;
    const isOwnLayer = this.layerIs('eq', layer);
    const isStart = all(this.isFirstLane, op('eq', [this.part, int(0)]), isOwnLayer);
    const [start, parts]: [Stmt[], Part[]] = [[], []];
    let loop = given;
    for (const fold of folds) {
      if ('combiner' in fold) {
        const { variable: own, combiner } = fold;
        // The others give the same however often the first value counts.
        if (combiner === 'add' || combiner === 'bitXor')
          start.push(assign(own, select(isStart, read(own), hiddenIdentityOf(combiner, own.type))));
        parts.push(combinedPart(fold));
      } else {
        const round = variable('chosen_at', 'i32');
        start.push(declare(round, int(I32_MIN)));
        loop = notingRound(loop, fold, round);
        parts.push(chosenPart(fold, round));
      }
    }
    const run = when(all(read(active), isOwnLayer), this.share(loop));
    if (parts.length === 0) return [run];
    this.layers++;
    const combine = this.alongRows
      ? this.combiner.combine(parts, lanes, int(1))
      : this.combiner.combine(parts, int(SCHEDULE_THREADS), this.perBlock);
    if (!relay) return [...start, run, ...combine];

    const count = countOfAll(this.subject.dimensions);
    const table = relay.table(parts, times(count, this.parts));
    const at = (part: Expr): Expr => sum(times(part, count), read(this.result));
    const part = variable('part', 'i32');
    const collect = countedLoop(
      part,
      [read(this.lane), this.parts, lanes],
      mergeWith(parts, (own, into) => [declare(into, table.load(own, at(read(part))))]),
    );
    return [
      ...start,
      run,
      when(all(read(active), this.layerIs('gt', layer)), collect),
      ...combine,
      when(all(this.spans, isOwnLayer), [
        when(all(read(active), this.isFirstLane), table.store(at(this.part))),
        jump(this.subject.kernel.exit),
      ]),
    ];
  }

  private inOrder(phases: Phase[]): Stmt[] {
    return phases.flatMap((phase): Stmt[] => {
      if (phase.kind === 'wait') return [BARRIER];
      if (phase.kind === 'stretch') return this.stretch(phase.body);
      if (phase.kind === 'shared') return this.shared(phase);
      return [{ ...phase.loop, body: this.inOrder(phase.phases) }];
    });
  }

  /** The results of one block. */
  private get perBlock(): Expr {
    return op('shr', [int(SCHEDULE_THREADS), read(this.settings[0])]);
  }

  body(dimensions: Dimension[]): Stmt[] {
    const { active, lane, result, phases, perBlock } = this;
    const { kernel } = this.subject;
    const lanesLog = read(this.settings[0]);
    const below = (count: Expr): Expr => op('bitAnd', [THREAD, plain('sub', count, int(1))]);
    const rest = plain('sub', int(Math.log2(SCHEDULE_THREADS)), lanesLog);
    const [ownLane, ownResult] = this.alongRows
      ? [below(this.lanes), op('shr', [THREAD, lanesLog])]
      : [op('shr', [THREAD, rest]), below(perBlock)];
    const tail = phases.at(-1)!.kind === 'stretch' ? (phases.at(-1) as { body: Stmt[] }).body : [];
    const main = this.inOrder(tail.length > 0 ? phases.slice(0, -1) : phases);
    const isFirstPart = op('eq', [this.part, int(0)]);
    const isLeader = all(read(active), this.isFirstLane, isFirstPart);
    const isIdle = all(this.spans, this.layerIs('eq', this.layers), not(isFirstPart));
    return [
      ...this.combiner.allocations,
      ...(sharedIn(phases).at(-1)!.folds.length > 0 ? [when(isIdle, [jump(kernel.exit)])] : []),
      ...this.preloads.map(({ held }) => allocate(held)),
      declare(lane, ownLane),
      declare(result, sum(times(builtin('blockIdx', 0), perBlock), ownResult)),
      declare(active, op('lt', [read(result), countOfAll(dimensions)])),
      ...declaring(positionsAt(dimensions, read(result))),
      ...main,
      when(isLeader, asBlock(kernel, tail)),
    ];
  }
}

/** Whether more of the loops' accesses are consecutive from round to round than from thread to thread. */
function goesAlongRows({ algebra }: Subject, loops: For[], across: Variable): boolean {
  const votes = loops.flatMap(({ body, counter, from }) =>
    accessesIn(body).map(({ node }) => {
      const along = paceOf(algebra, node, counter);
      const own = paceOf(algebra, node, across);
      const beside: Pace =
        own === 'same' && along !== 'same'
          ? paceOf(algebra, { ...node, index: from }, across)
          : own;
      return beside === 'near' ? -1 : Number(along === 'near' && beside !== 'same');
    }),
  );
  return votes.reduce((a, b) => a + b, 0) > 0;
}

/** About how many rounds a thread has in a loop, for the launch to compute. */
function usualRounds({ algebra, dimensions }: Subject, loop: For): Expr | undefined {
  const middle = new Map(
    dimensions.map(({ index, extent }) => [index, op('shr', [extent, int(1)])]),
  );
  const count = algebra.expand(roundsOf(loop)!.count);
  const isKnown =
    count && [...algebra.sourcesOf(count)].every((slot) => middle.has(slot as Variable));
  if (isKnown)
    return asDouble(
      rewrite(count, (expr) => [...middle].find(([index]) => isRead(expr, index))?.[1] ?? expr),
    );
  // The threads probably divide an array among them.
  const walked = accessesIn(loop.body).find(
    ({ node }) => paceOf(algebra, node, loop.counter) === 'near',
  );
  if (!walked || ![loop.from, loop.to].some((end) => algebra.readsMemory(end))) return undefined;
  const { array } = walked.node;
  return op('div', [asDouble(lengthOf(array.owner ?? array)), sizeOfAll(dimensions)]);
}

export function spread(subject: Subject): Outcome {
  const { algebra, body } = subject;
  if (!hasLongLoop(body)) return [];
  const cut = phasesOf(subject);
  if (typeof cut === 'string') return cut;
  const shared = sharedIn(cut.phases);
  const loops = shared.map(({ loop }) => loop);
  const rounds = loops.flatMap((loop) => usualRounds(subject, loop) ?? []);
  if (rounds.length === 0) return [];
  const needs = [...cut.needs];
  for (const { loop, folds } of shared) {
    const [from, to] = [loop.from, loop.to].map(
      (end) => algebra.isUniform(end) && algebra.expand(end),
    );
    const isWhole = folds.some((fold) => 'isWhole' in fold && fold.isWhole);
    const span = from && to && op('sub', [asDouble(to), asDouble(from)]);
    if (span) needs.push(op('lt', [span, double(isWhole ? MOST_EXACT_ROUNDS : 2 ** 31 - 1)]));
    else if (isWhole || cut.phases.some(({ kind }) => kind === 'repeated')) return [];
    if (isWhole && !cut.phases.includes(shared.find((one) => one.loop === loop)!)) return [];
  }

  const dimensions = fastestFirst(subject, accessesIn(loops));
  const alongRows = goesAlongRows(subject, loops, dimensions[0].index);
  const spreader = new Spreader(subject, cut.phases, alongRows);
  const code = spreader.body(dimensions);
  const { relay, preloads, settings, layers } = spreader;
  const steps: Step[] = [
    {
      spread: loops.map(lineOf),
      over: relay ? 'grid' : 'block',
      to: alongRows ? 'coalesce' : 'fill',
    },
  ];
  if (preloads.length > 0) steps.push({ hold: preloads.map(({ node }) => node.array.name) });
  const scratch = relay && layers > 0 ? [relay.scratch] : [];
  return [
    {
      steps,
      kernel: inBlocks(subject, code, [...settings, ...scratch]),
      layout: {
        kind: alongRows ? 'rows' : 'columns',
        layers: relay && layers + 1,
        partBytes: relay?.bytes,
        holds: preloads.length > 0 || undefined,
        nested: cut.phases.some(({ kind }) => kind === 'repeated') || undefined,
        shortest: someStatement(body, ({ kind }) => kind === 'atomic') ? 8 : SHORTEST_ROW,
      },
      sizes: [sizeOfAll(dimensions), rounds.reduce((a, b) => op('max', [a, b]))],
      needs,
      isLong: preloads.length > 0 ? op('eq', [read(settings[2]), int(0)]) : bool(true),
    },
  ];
}
