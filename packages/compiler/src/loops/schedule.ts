// Decides which loops become kernels, and which stay on the host around them.
import { guardsFor, mayConflict, separate, type Guard } from './analyse/dependence';
import type { Live } from './analyse/liveness';
import { Nest } from './analyse/nest';
import { isMarked, orRefusal, prove, type Proof, type Text } from './analyse/parallel';
import type { Wholeness } from './analyse/updates';
import { areUnrelated, cutsIn, fused, interchanged, lastValues, onlyLoopIn } from './reshape';
import {
  countOf,
  numberIn,
  Refusal,
  type Expr,
  type For,
  type Source,
  type Stmt,
  type Variable,
} from './tree';
import {
  assignedIn,
  distinct,
  expressionsOf,
  exitsOf,
  isSame,
  loadedIn,
  mentions,
  statementsIn,
  storedIn,
  withBodies,
} from './walk';

/** A loop with no more rounds than this stays inside its thread. */
const FEW_ROUNDS = 8;
const MOST_CUTS = 6;

/** What the host tests before a loop. */
export interface Checks {
  wholes: Expr[];
  guards: Guard[];
  /** Arrays that must not overlap. */
  apart: [Expr, Expr][];
  integers: Wholeness[];
}

export interface Kernel {
  nest: Nest;
  /** The loops that become the grid, from the outermost. */
  grid: For[];
  proof: Proof;
  marked: boolean;
}

/** The kernels that replace a loop, and the statements that follow them. */
export interface Offload {
  kernels: Kernel[];
  finals: Stmt[];
}

const noChecks = (): Checks => ({ wholes: [], guards: [], apart: [], integers: [] });

function assume(checks: Checks, nest: Nest, guards: Guard[]): void {
  checks.wholes.push(...nest.wholes.values());
  checks.guards.push(...guardsFor(nest, nest.needs), ...guards);
}

function pairsOf(written: Expr[], others: Expr[]): [Expr, Expr][] {
  const own = distinct(written);
  const all = distinct([...own, ...others]);
  return own.flatMap((a, i) => all.slice(i + 1).map((b): [Expr, Expr] => [a, b]));
}

/** Every written array with every other. */
const overlapsIn = (loop: For): [Expr, Expr][] =>
  pairsOf(storedIn([loop]), [
    ...loadedIn([loop]),
    ...statementsIn([loop]).flatMap((stmt) => (stmt.kind === 'for' ? stmt.watched : [])),
  ]);

const wrapped = (grid: For[], body: Stmt[]): For =>
  grid.reduceRight((inner, loop) => [{ ...loop, body: inner }], body)[0] as For;

/** The loops of a nest that `wrapped` has made. */
const chainOf = (root: For, depth: number): For[] =>
  depth === 1 ? [root] : [root, ...chainOf(root.body[0] as For, depth - 1)];

/** Spreads one parallel loop over kernels, with as many of its inner loops in their grids as can be. */
class Spreading {
  constructor(
    private readonly proof: Proof,
    private readonly checks: Checks,
    private readonly around: For[],
    private readonly text: Text,
  ) {}

  private joins(grid: For[], loop: For): boolean {
    if (numberIn(countOf(loop))! <= FEW_ROUNDS) return false;
    const nest = new Nest(wrapped(grid, [loop]), this.around);
    const isRectangular = expressionsOf(loop).every(nest.isInvariant);
    if (!isRectangular && numberIn(loop.step) !== 1) return false;
    const own = orRefusal(() => prove(nest, loop, grid, new Set(), this.text, this.proof));
    if (own instanceof Refusal || own.guards.some(({ fragile }) => fragile)) return false;
    assume(this.checks, nest, own.guards);
    return true;
  }

  private nextFor(grid: For[], body: Stmt[]): For | undefined {
    const inner = onlyLoopIn(body, this.proof.totals);
    const most = this.proof.totals.size > 0 ? 2 : 3;
    return inner && grid.length < most
      ? [inner, ...interchanged(inner, this.proof.totals)].find((loop) => this.joins(grid, loop))
      : undefined;
  }

  kernels(grid: For[], body: Stmt[]): Kernel[] {
    const next = this.nextFor(grid, body);
    if (next) return this.kernels([...grid, next], next.body);
    const cuts = [0, ...cutsIn(body), body.length];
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
    return [
      { nest, grid: chainOf(nest.root, grid.length), proof: this.proof, marked: isMarked(grid[0]) },
    ];
  }
}

export class Schedule {
  readonly offloads = new Map<For, Offload>();
  readonly checks = new Map<For, Checks>();
  /** Each loop that was fused into an earlier one. */
  readonly fusedInto = new Map<Source, Source>();
  /** The serial loops that were cut into parts. */
  readonly split = new Set<Source>();
  readonly body: Stmt[];

  constructor(
    body: Stmt[],
    private readonly live: Map<For, Live>,
    private readonly automatic: boolean,
    private readonly text: Text,
  ) {
    this.body = this.list(body, []);
  }

  /** `root` is the loop, or the same nest in another order. */
  private offload(loop: For, root: For, live: Live, around: For[]): void {
    const nest = new Nest(root, around);
    const proof = prove(nest, root, [], live, this.text);
    const wanted = new Set(
      [...assignedIn(loop.body)].filter(
        (variable) => live.has(variable) && !proof.totals.has(variable),
      ),
    );
    const finals = lastValues(loop, wanted);
    const checks = { ...noChecks(), apart: overlapsIn(loop), integers: proof.wholes };
    assume(checks, nest, proof.guards);
    const kernels = new Spreading(proof, checks, around, this.text).kernels([root], root.body);
    this.offloads.set(loop, { kernels, finals });
    this.checks.set(loop, checks);
  }

  private tryOffload(loop: For, live: Live, around: For[]): boolean {
    if (isMarked(loop)) {
      this.offload(loop, loop, live, around);
      return true;
    }
    // A marked loop inside has its author's word, which this one lacks.
    if (
      !this.automatic ||
      statementsIn(loop.body).some((stmt) => stmt.kind === 'for' && isMarked(stmt))
    )
      return false;
    const orders = [loop, ...interchanged(loop, live)];
    return orders.some(
      (root) =>
        !(numberIn(countOf(root))! <= FEW_ROUNDS) &&
        !(orRefusal(() => this.offload(loop, root, live, around)) instanceof Refusal),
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
      exitsOf(body).length > 0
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
      this.split.add(loop.source);
      return [...a, ...b];
    }
    return undefined;
  }

  private fusion(a: For, b: For, live: Live, around: For[]): For | undefined {
    const kernelsOf = (loop: For): Kernel[] => this.offloads.get(loop)?.kernels ?? [];
    const both =
      kernelsOf(a).length === 1 &&
      kernelsOf(b).length === 1 &&
      areUnrelated([a], [b]) &&
      fused(a, b);
    if (!both || orRefusal(() => this.offload(both, both, live, around)) instanceof Refusal)
      return undefined;
    const [{ grid, proof }, ...more] = kernelsOf(both);
    const isSound =
      !proof.trusted &&
      proof.histograms.length === 0 &&
      !proof.guards.some(({ fragile }) => fragile);
    if (
      !isSound ||
      more.length > 0 ||
      [a, b].some((loop) => kernelsOf(loop)[0].grid.length > grid.length)
    )
      return undefined;
    kernelsOf(b)[0].grid.forEach(({ source }, i) => this.fusedInto.set(source, grid[i].source));
    return both;
  }

  private onHost(loop: For, around: For[]): For {
    const kept = withBodies(loop, (body) => this.list(body, [...around, loop]));
    const changing = assignedIn([loop]);
    const written = distinct(storedIn(loop.body));
    const apart = loop.watched.flatMap((array) =>
      written.map((other): [Expr, Expr] => [array, other]),
    );
    if (
      apart.flat().some((array) => mentions(array, changing)) ||
      apart.some(([a, b]) => isSame(a, b))
    )
      throw new Refusal(
        'its bound is read from an array that it may change',
        loop.source.node.loc!,
      );
    this.checks.set(kept, { ...noChecks(), apart });
    return kept;
  }

  private list(body: Stmt[], around: For[]): Stmt[] {
    const scheduled: Stmt[] = [];
    for (const stmt of body) {
      if (stmt.kind === 'repeat' && stmt.source.marker)
        throw new Refusal(stmt.why, stmt.source.node.loc!);
      if (stmt.kind !== 'for') {
        scheduled.push(withBodies(stmt, (inner) => this.list(inner, around)));
        continue;
      }
      const live = this.live.get(stmt) ?? new Set<Variable>();
      const previous = scheduled.at(-1);
      if (!this.tryOffload(stmt, live, around))
        scheduled.push(...(this.distributed(stmt, live, around) ?? [this.onHost(stmt, around)]));
      else {
        const both = previous?.kind === 'for' && this.fusion(previous, stmt, live, around);
        scheduled.splice(both ? -1 : scheduled.length, 1, both || stmt);
      }
    }
    return scheduled;
  }

  /** The statements that the host runs, each before those inside it. */
  onTheHost(body = this.body): Stmt[] {
    return body.flatMap((stmt) =>
      this.offloads.has(stmt as For) || !('body' in stmt)
        ? [stmt]
        : [stmt, ...this.onTheHost([...stmt.body, ...(stmt.kind === 'if' ? stmt.otherwise : [])])],
    );
  }

  kernelsIn(body = this.body): Kernel[] {
    return this.onTheHost(body).flatMap((stmt) => this.offloads.get(stmt as For)?.kernels ?? []);
  }
}
