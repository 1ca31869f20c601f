// Decides which loops become kernels, and which stay on the host around them.
//
//   for serial (t …) {                       for serial (t …) {
//     for serial (i …) {                       for grid (i …) {
//       for serial (j …) { b[…] = … }   =>       for grid (j …) { b[…] = …; c[…] = … }
//     }                                        }
//     for serial (i …) {                     }
//       for serial (j …) { c[…] = … }
//     }
//   }
import { COUNT_FIX } from '../../analysis/counting';
import { axesOf, type GridAxis } from '../../analysis/dependence/axes';
import { guardsFor, mayConflict, separate, type Guard } from '../../analysis/dependence/index';
import { Nest } from '../../analysis/dependence/nest';
import {
  isMarked,
  orRefusal,
  prove,
  type Proof,
  type SourceText,
} from '../../analysis/dependence/parallel';
import { reductionsOf, type IntegerNeeds, type Reduction } from '../../analysis/dependence/updates';
import { readFirstIn, type Live, type LiveAt } from '../../analysis/liveness';
import { Refusal } from '../../diagnostics/refusal';
import { numberIn, strideOf, tripCount } from '../../ir/formulas';
import { elementIn } from '../../ir/host';
import type { ArrayVariable, Expr, For, Span, Stmt, Variable } from '../../ir/nodes';
import { changedIn, inputsOf, loadedIn, mentions, statementsIn, storedIn } from '../../ir/uses';
import { bodiesOf, escapes, mapBodies } from '../../ir/walk';
import { areUnrelated, cutsIn, fused, interchanged, lastValues, onlyLoopIn } from './reshape';
import { withPositions } from './positions';
import type { Restatement } from './restatement';
import { withOwnScratch } from './scratch';
import { asSearch } from './search';
import { once, stretchesOf, suitsOneThread } from './serial';

/** A loop with no more rounds than this stays inside its thread. */
const FEW_ROUNDS = 8;
const MOST_CUTS = 6;

type Pair = [ArrayVariable, ArrayVariable];

/** What the host tests before a loop. */
export interface Checks {
  /** What the analysis took for 32-bit integers. */
  integers: Expr[];
  guards: Guard[];
  /** Arrays that must not overlap. */
  apart: Pair[];
  exact: IntegerNeeds[];
}

/** What one kernel runs. */
export interface ParallelNest {
  nest: Nest;
  /** The loops that become the grid, from the outermost. */
  grid: For[];
  proof: Proof;
  marked: boolean;
  /** In the order x, y, z. */
  axes: GridAxis[];
  reductions: Reduction[];
  /** The host's arrays that it uses. */
  arrays: ArrayVariable[];
  /** Those of them for which it tests that no two iterations meet. */
  tested: ArrayVariable[];
}

/** The kernels that replace a loop, and the statements that follow them. */
export interface Offload {
  kernels: ParallelNest[];
  finals: Stmt[];
}

/** The arrays that must hold integers, though their types do not say so. */
const confinedBy = (exact: IntegerNeeds[]): ArrayVariable[] =>
  exact
    .flatMap(({ arrays }) => arrays)
    .filter((array) => (elementIn(array) ?? 'array') === 'array');

const noChecks = (): Checks => ({ integers: [], guards: [], apart: [], exact: [] });

function assume(checks: Checks, nest: Nest, guards: Guard[]): void {
  checks.integers.push(...nest.integers.values());
  checks.guards.push(...guardsFor(nest, nest.needs), ...guards);
}

function pairsOf(written: ArrayVariable[], others: ArrayVariable[]): Pair[] {
  const own = [...new Set(written)];
  const all = [...new Set([...own, ...others])];
  return own.flatMap((a, i) => all.slice(i + 1).map((b): Pair => [a, b]));
}

/** Every written array with every other. */
const overlapsIn = (loop: For): Pair[] =>
  pairsOf(storedIn([loop]), [
    ...loadedIn([loop]),
    ...statementsIn([loop]).flatMap((stmt) => (stmt.kind === 'for' ? (stmt.watched ?? []) : [])),
  ]);

const wrapped = (grid: For[], body: Stmt[]): For =>
  grid.reduceRight<Stmt[]>(
    (inner, loop) => [{ ...loop, schedule: 'grid', body: inner }],
    body,
  )[0] as For;

/** The loops of a nest that `wrapped` has made. */
const chainOf = (root: For, depth: number): For[] =>
  depth === 1 ? [root] : [root, ...chainOf(root.body[0] as For, depth - 1)];

/** Spreads one parallel loop over kernels, with as many of its inner loops in their grids as can be. */
class Spreading {
  /** Those that an inner loop adds to the proof's. */
  private readonly tested = new Set<ArrayVariable>();

  constructor(
    private readonly proof: Proof,
    private readonly checks: Checks,
    private readonly around: For[],
    private readonly text: SourceText,
  ) {}

  private joins(grid: For[], loop: For): boolean {
    if (numberIn(tripCount(loop))! <= FEW_ROUNDS) return false;
    const nest = new Nest(wrapped(grid, [loop]), this.around);
    const isRectangular = inputsOf(loop).every(nest.isInvariant);
    if (!isRectangular && numberIn(strideOf(loop)) !== 1) return false;
    const { tested, repeats } = this.proof;
    // A marker says nothing of the loops inside, whose iterations may well meet.
    const scatters = !isMarked(grid[0]) && (tested.length > 0 || repeats);
    const own = orRefusal(() =>
      prove(nest, loop, grid, new Set(), this.text, { outer: this.proof, scatters }),
    );
    if (own instanceof Refusal || own.guards.some(({ fragile }) => fragile)) return false;
    assume(this.checks, nest, own.guards);
    for (const array of own.tested) this.tested.add(array);
    return true;
  }

  private nextFor(grid: For[], body: Stmt[]): For | undefined {
    const inner = onlyLoopIn(body, this.proof.totals);
    const most = this.proof.totals.size > 0 ? 2 : 3;
    return inner && grid.length < most
      ? [inner, ...interchanged(inner, this.proof.totals)].find((loop) => this.joins(grid, loop))
      : undefined;
  }

  kernels(grid: For[], body: Stmt[]): ParallelNest[] {
    const next = this.nextFor(grid, body);
    if (next) return this.kernels([...grid, next], next.body);
    // The test sees only one kernel at a time.
    const cuts = [0, ...(this.proof.tested.length > 0 ? [] : cutsIn(body)), body.length];
    const parts = cuts.slice(1).map((end, i) => body.slice(cuts[i], end));
    const widens = parts.map((part) => parts.length > 1 && !!this.nextFor(grid, part));
    if (widens.includes(true)) {
      // Neighbours that gain nothing stay together.
      const groups = parts.reduce(
        (all: Stmt[][], part, i) =>
          i > 0 && !widens[i] && !widens[i - 1]
            ? [...all.slice(0, -1), [...all.at(-1)!, ...part]]
            : [...all, part],
        [],
      );
      return groups.flatMap((group) => this.kernels(grid, group));
    }
    const nest = new Nest(wrapped(grid, body), this.around);
    assume(this.checks, nest, []);
    const { proof } = this;
    const [loops, marked] = [chainOf(nest.root, grid.length), isMarked(grid[0])];
    const arrays = [...new Set(nest.accesses.map(({ node }) => node.array)), ...nest.cells.tables];
    const reductions = reductionsOf(nest, proof.totals, marked);
    const tested = arrays.filter((array) => proof.tested.includes(array) || this.tested.has(array));
    return [
      { nest, grid: loops, proof, marked, axes: axesOf(nest, loops), reductions, arrays, tested },
    ];
  }
}

export class LoopSchedule {
  readonly offloads = new Map<For, Offload>();
  readonly checks = new Map<For, Checks>();
  /** Each loop that was fused into an earlier one. */
  readonly fusedInto = new Map<Span, Span>();
  /** The serial loops that were cut into parts. */
  readonly split = new Set<Span>();
  /** How each loop was said again to make it parallel. */
  readonly restated = new Map<Span, string>();
  /** The serial statements that one thread of the device runs. */
  readonly inOneThread: Stmt[] = [];
  readonly body: Stmt[];

  constructor(
    body: Stmt[],
    private readonly live: LiveAt,
    private readonly automatic: boolean,
    private readonly text: SourceText,
    /** Leaves a loop serial if it would be parallel only for some of the types that its arrays may have. */
    private readonly suitsAnyType = false,
  ) {
    this.body = this.list(body, []);
  }

  /** `root` is the loop, or the same nest in another order. */
  private offload(loop: For, root: For, live: Live, around: For[], scatters = false): void {
    const nest = new Nest(root, around);
    const proof = prove(nest, root, [], live, this.text, { scatters });
    if (this.suitsAnyType && confinedBy(proof.exact).length > 0)
      throw new Refusal('it is parallel only for integers', loop.at!);
    const wanted = new Set(
      [...changedIn(loop.body)].filter(
        (variable) => live.has(variable) && !proof.totals.has(variable as Variable),
      ),
    );
    const finals = lastValues(loop, wanted);
    const checks = { ...noChecks(), apart: overlapsIn(loop), exact: proof.exact };
    assume(checks, nest, proof.guards);
    const kernels = new Spreading(proof, checks, around, this.text).kernels([root], root.body);
    this.offloads.set(loop, { kernels, finals });
    this.checks.set(loop, checks);
  }

  /** A marked loop inside has its author's word, which this one lacks. */
  private isOpenToProof({ body }: For): boolean {
    return (
      this.automatic && !statementsIn(body).some((stmt) => stmt.kind === 'for' && isMarked(stmt))
    );
  }

  private adopt(loop: For, { how, body, parallel, assumes }: Restatement, around: For[]): Stmt[] {
    for (const [one, live] of parallel) this.offload(one, one, live, around);
    for (const stmt of this.onTheHost(body))
      if (stmt.kind === 'for' && !parallel.has(stmt)) this.checks.set(stmt, noChecks());
    if (assumes) {
      const checks = this.checks.get([...parallel.keys()][0])!;
      assume(checks, assumes.nest, assumes.guards);
      checks.apart.push(...overlapsIn(loop));
    }
    this.restated.set(loop.at!, how);
    return body;
  }

  private restate(loop: For, live: Live, around: For[]): Stmt[] | undefined {
    const isFew = numberIn(tripCount(loop))! <= FEW_ROUNDS;
    if (!isMarked(loop) && (isFew || !this.isOpenToProof(loop))) return undefined;
    const restatement =
      asSearch(loop, live, this.live) ??
      withPositions(loop, live) ??
      withOwnScratch(loop, live, around);
    const body = restatement && orRefusal(() => this.adopt(loop, restatement, around));
    return body instanceof Refusal ? undefined : body;
  }

  private tryOffload(loop: For, live: Live, around: For[]): boolean {
    if (isMarked(loop)) {
      this.offload(loop, loop, live, around);
      return true;
    }
    if (!this.isOpenToProof(loop)) return false;
    const succeeds = (root: For, scatters: boolean): boolean =>
      !(numberIn(tripCount(root))! <= FEW_ROUNDS) &&
      !(orRefusal(() => this.offload(loop, root, live, around, scatters)) instanceof Refusal);
    return (
      [loop, ...interchanged(loop, live)].some((root) => succeeds(root, false)) ||
      succeeds(loop, true)
    );
  }

  /** Cuts a serial loop into loops that can each be offloaded, where no later part feeds an earlier one. */
  private distributed(loop: For, live: Live, around: For[]): For[] | undefined {
    const { body } = loop;
    const nest = orRefusal(() => new Nest(loop, around));
    if (
      !this.automatic ||
      nest instanceof Refusal ||
      !nest.ranges.has(loop.counter) ||
      escapes(body).size > 0
    )
      return undefined;
    const cuts = cutsIn(body);
    for (const cut of cuts.length > MOST_CUTS ? [] : cuts) {
      const halves = [body.slice(0, cut), body.slice(cut)].map((part): For => ({
        ...loop,
        body: part,
      }));
      const first = new Nest(halves[0], around).accesses.length;
      const found = nest.accesses.slice(first).flatMap((later) =>
        nest.accesses
          .slice(0, first)
          .filter((earlier) => mayConflict(later, earlier))
          .map((earlier) => separate(nest, later, earlier, { loop, same: [], ordered: true })),
      );
      if (found.some((guards) => !guards || guards.some(({ fragile }) => fragile))) continue;
      const [a, b] = halves.map((half) =>
        this.tryOffload(half, live, around) ? [half] : this.distributed(half, live, around),
      );
      if (!a || !b) continue;
      assume(this.checks.get(a[0])!, nest, found.flat() as Guard[]);
      this.checks.get(a[0])!.apart.push(...overlapsIn(loop));
      this.split.add(loop.at!);
      return [...a, ...b];
    }
    return undefined;
  }

  private fusion(a: For, b: For, live: Live, around: For[]): For | undefined {
    const kernelsOf = (loop: For): ParallelNest[] => this.offloads.get(loop)?.kernels ?? [];
    const both =
      kernelsOf(a).length === 1 &&
      kernelsOf(b).length === 1 &&
      areUnrelated([a], [b]) &&
      fused(a, b);
    if (!both || orRefusal(() => this.offload(both, both, live, around)) instanceof Refusal)
      return undefined;
    const [{ grid, proof, tested }, ...more] = kernelsOf(both);
    const isSound =
      tested.length === 0 &&
      proof.histograms.length === 0 &&
      !proof.guards.some(({ fragile }) => fragile);
    if (
      !isSound ||
      more.length > 0 ||
      [a, b].some((loop) => kernelsOf(loop)[0].grid.length > grid.length)
    )
      return undefined;
    kernelsOf(b)[0].grid.forEach(({ at }, i) => this.fusedInto.set(at!, grid[i].at!));
    return both;
  }

  /** Offloads what lies between the kernels of a host loop's scheduled `body`, where that spares the host its waits. */
  private withSerialKernels(loop: For, body: Stmt[], around: For[]): Stmt[] {
    const kernels = this.kernelsIn(body);
    // A marker may allow singles, and these kernels would then be alone in needing doubles.
    if (!this.automatic || kernels.length === 0 || kernels.some(({ marked }) => marked))
      return body;
    if (escapes(body).size > 0) return body;
    const stretches = stretchesOf(body, (stmt) => this.kernelsIn([stmt]).length > 0);
    return stretches.flatMap((stretch, i) => {
      if (this.kernelsIn(stretch).length > 0 || !suitsOneThread(stretch, loop)) return stretch;
      const later = [stretches.slice(i + 1).flat(), body].flatMap((list) => [...readFirstIn(list)]);
      const live = new Set([...later, ...(this.live.get(loop) ?? [])]);
      const single = once(stretch);
      if (orRefusal(() => this.offload(single, single, live, around)) instanceof Refusal)
        return stretch;
      // An exact sum would confine the whole region to arrays of integers.
      if (this.checks.get(single)!.exact.length > 0) return stretch;
      this.inOneThread.push(...stretch);
      return [single];
    });
  }

  private onHost(loop: For, around: For[]): For {
    const inside = [...around, loop];
    const kept = {
      ...loop,
      body: this.withSerialKernels(loop, this.list(loop.body, inside), inside),
    };
    const changing = changedIn([loop]);
    const written = [...new Set(storedIn(loop.body))];
    const apart = (loop.watched ?? []).flatMap((array) =>
      written.map((other): Pair => [array, other]),
    );
    if (
      apart.flat().some((array) => mentions(array.source!, changing)) ||
      apart.some(([a, b]) => a === b)
    )
      throw new Refusal(
        [
          'its bound is read from an array that it may change',
          'Read the bound into a variable before the loop.',
        ],
        loop.at!,
      );
    this.checks.set(kept, { ...noChecks(), apart });
    return kept;
  }

  private list(body: Stmt[], around: For[]): Stmt[] {
    const scheduled: Stmt[] = [];
    for (const stmt of body) {
      if (stmt.kind === 'loop' && stmt.marker)
        throw new Refusal([stmt.uncounted!, COUNT_FIX], stmt.at!);
      if (stmt.kind !== 'for') {
        scheduled.push(mapBodies(stmt, (inner) => this.list(inner, around)));
        continue;
      }
      const live = this.live.get(stmt) ?? new Set<Variable>();
      const previous = scheduled.at(-1);
      const outcome = orRefusal(() => this.tryOffload(stmt, live, around));
      if (outcome === true) {
        const both = previous?.kind === 'for' && this.fusion(previous, stmt, live, around);
        scheduled.splice(both ? -1 : scheduled.length, 1, both || stmt);
        continue;
      }
      const restated = this.restate(stmt, live, around);
      if (!restated && outcome) throw outcome;
      scheduled.push(
        ...(restated ?? this.distributed(stmt, live, around) ?? [this.onHost(stmt, around)]),
      );
    }
    return scheduled;
  }

  /** The arrays of unknown type that must hold integers for a sum to be exact. */
  get confined(): ArrayVariable[] {
    const exact = this.onTheHost().flatMap((stmt) => this.checks.get(stmt as For)?.exact ?? []);
    return [...new Set(confinedBy(exact))];
  }

  /** The statements that the host runs, each before those inside it. */
  onTheHost(body = this.body): Stmt[] {
    return body.flatMap((stmt) =>
      this.offloads.has(stmt as For) ? [stmt] : [stmt, ...this.onTheHost(bodiesOf(stmt).flat())],
    );
  }

  /** The body with each kernel's nest in the place of its loop. */
  spelledOut(body = this.body): Stmt[] {
    return body.flatMap((stmt) => {
      const offload = this.offloads.get(stmt as For);
      return offload
        ? [...offload.kernels.map(({ nest }) => nest.root), ...offload.finals]
        : mapBodies(stmt, (inner) => this.spelledOut(inner));
    });
  }

  kernelsIn(body = this.body): ParallelNest[] {
    return this.onTheHost(body).flatMap((stmt) => this.offloads.get(stmt as For)?.kernels ?? []);
  }
}
