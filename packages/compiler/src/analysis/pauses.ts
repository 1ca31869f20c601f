// Where a kernel on the CPU can pause, so that a long one can be stopped and leaves time for others.
//
// A loop that may take long burns fuel at the end of each round. When none is left, the kernel saves
// its live variables and returns the loop's number. The next call goes down to that loop again: it
// skips the statements on the way, and restores the variables that they declare. A call of a function
// that can pause is such a site too, so each function on the way does the same.
import { asLoop } from '../ir/expand';
import type { Invoke, Label, Loop, Stmt, Variable } from '../ir/nodes';
import { bodiesOf, expressionsOf, isLoop, mentionedIn, visit } from '../ir/walk';

/** In operations. It lasts for about a millisecond. */
export const FUEL = 2 ** 21;
/** A loop that costs one thread no more than this never pauses. */
const SHORT_LOOP = 1024;
/** The address of a vector takes several operations, though it costs little. */
const SMALL_BODY = 150;
const CALL_COST = 32;
/** For the threads of a block, and the bytes of an array, whose number the launch decides. */
const USUAL_COUNT = 128;

export interface Pause {
  /** From 1, in the order of the source. */
  site: number;
  /** A small loop's body is repeated, so that it looks at the fuel only after so many rounds. */
  rounds: number;
  /** The fuel that those burn. */
  cost: number;
}

/** A statement that can pause, and those between it and the last such. */
export interface Step {
  before: Stmt[];
  /** What `before` declares, and a later statement needs. */
  live: Variable[];
  stmt: Stmt;
}

/** The operations of one thread, and of all that run together. Loops that pause are left out. */
type Cost = [one: number, all: number];

function ownCost(stmt: Stmt): number {
  let cost = 1;
  for (const expr of expressionsOf(stmt))
    visit(expr, ({ kind }) => (cost += kind === 'call' ? CALL_COST : 1));
  if (stmt.kind !== 'allocate' || !stmt.zeroed) return cost;
  const { length } = stmt.array;
  return cost + (length?.kind === 'const' ? length.value >> 3 : USUAL_COUNT);
}

export class Pauses {
  readonly loops = new Map<Loop, Pause>();
  /** The site of each call that can pause. */
  readonly calls = new Map<Invoke, number>();
  /** The functions that can. */
  readonly functions = new Set<Label>();
  private sites = 0;
  /** The greatest site in each statement that has one. */
  private readonly lastSites = new Map<Stmt, number>();

  private readonly costs = new Map<Label, Cost>();

  constructor(body: Stmt[]) {
    this.survey(body);
  }

  private survey(body: Stmt[]): Cost {
    const total: Cost = [0, 0];
    body.forEach((stmt) => {
      const earlier = this.sites;
      const [one, all] = isLoop(stmt)
        ? this.surveyLoop(stmt.kind === 'for' ? asLoop(stmt)[1] : stmt)
        : this.surveyOther(stmt);
      total[0] += one;
      total[1] += all;
      if (this.sites > earlier) this.lastSites.set(stmt, this.sites);
    });
    return total;
  }

  private surveyOther(stmt: Stmt): Cost {
    const own = ownCost(stmt);
    const inner = bodiesOf(stmt).map((body) => this.survey(body));
    if (stmt.kind === 'function') {
      this.costs.set(stmt.label, inner[0]);
      if (this.lastSiteIn(stmt.body) > 0) this.functions.add(stmt.label);
      return [0, 0];
    }
    if (stmt.kind === 'invoke') {
      inner.push(this.costs.get(stmt.callee)!);
      if (this.functions.has(stmt.callee)) this.calls.set(stmt, ++this.sites);
    }
    return [0, 1].map((i) => own + Math.max(0, ...inner.map((cost) => cost[i]))) as Cost;
  }

  private surveyLoop(loop: Loop): Cost {
    const earlier = this.sites;
    const [one, all] = this.survey(loop.body);
    if (loop.brief) return [one, all];
    const { schedule = 'serial', rounds: count = Infinity } = loop.counted ?? {};
    // The runtime keeps the loops over threads short.
    if (schedule !== 'serial' && schedule !== 'unrolled')
      return [one, Math.max(all, one * USUAL_COUNT)];

    if (this.sites === earlier && count * one <= SHORT_LOOP) return [count * one, count * all];
    const rounds = this.sites === earlier && all <= SMALL_BODY ? 2 : 1;
    const cost = Math.min(rounds * all, FUEL / 16);
    this.loops.set(loop, { site: ++this.sites, rounds, cost });
    return [1, 1];
  }

  /** 0 if none of them can pause. */
  lastSiteIn(body: Stmt[]): number {
    return body.reduce((last, stmt) => this.lastSites.get(stmt) ?? last, 0);
  }

  /** Takes a body apart. `rest` follows the last statement that can pause. */
  stepsOf(body: Stmt[]): { steps: Step[]; rest: Stmt[] } {
    const steps: Step[] = [];
    let from = 0;
    for (const [i, stmt] of body.entries()) {
      if (stmt.kind === 'jump') break;
      if (!this.lastSites.has(stmt)) continue;
      const [before, later] = [body.slice(from, i), mentionedIn(body.slice(i))];
      const live = before.flatMap((one) =>
        one.kind === 'declare' && later.has(one.variable) ? [one.variable] : [],
      );
      steps.push({ before, live, stmt });
      from = i + 1;
    }
    return { steps, rest: body.slice(from) };
  }
}
