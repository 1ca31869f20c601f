// Cuts a thread into the loops whose rounds can be shared out, and the stretches between them.
// It also finds where the threads that share them must wait for each other's accesses.
import type { Algebra } from '../../analysis/algebra';
import type { Poly } from '../../analysis/ranges/polynomial';
import { int, isRead, op } from '../../ir/build';
import { functionsIn } from '../../ir/functions';
import {
  isFloat,
  keepsAtomicSums,
  type ArrayVariable,
  type Expr,
  type For,
  type Stmt,
} from '../../ir/nodes';
import { declaredIn, escapes, isLoop, rewrite, someStatement } from '../../ir/walk';
import { accessesIn, isWrite, paceOf, type Access } from '../threads/accesses';
import { foldsOf, type Fold } from '../threads/folds';
import { knownRounds, roundsOf, UNCOUNTED } from '../threads/rounds';
import type { Subject } from './form';

export interface Stretch {
  kind: 'stretch';
  body: Stmt[];
}
export interface Shared {
  kind: 'shared';
  loop: For;
  folds: Fold[];
}
/** A loop that all the threads of a block go through together. */
export interface Repeated {
  kind: 'repeated';
  loop: For;
  phases: Phase[];
}
export type Phase = Stretch | Shared | Repeated | { kind: 'wait' };

/** A loop of so few rounds is left to each thread. */
const MOST_SHORT = 16;

const isLong = (stmt: Stmt): boolean =>
  isLoop(stmt) &&
  (stmt.kind === 'loop' ? !stmt.brief : !stmt.cold && knownRounds(stmt) > MOST_SHORT);

export const hasLongLoop = (body: Stmt[]): boolean => someStatement(body, isLong);

export const sharedIn = (phases: Phase[]): Shared[] =>
  phases.flatMap((phase) =>
    phase.kind === 'repeated' ? sharedIn(phase.phases) : phase.kind === 'shared' ? phase : [],
  );

export const lineOf = ({ at }: Stmt): number => at?.start.line ?? 0;

class Obstacle {
  constructor(
    readonly stmt: Stmt,
    readonly reason: string,
  ) {}
}

/** An access, and for one in a shared loop its element in the loop's first round and its move in each. */
interface Touch {
  access: Access;
  first?: Poly;
  move?: Poly;
}

class Cutter {
  readonly needs: Expr[] = [];
  private readonly algebra: Algebra;

  constructor(private readonly subject: Subject) {
    this.algebra = subject.algebra;
  }

  cut(body: Stmt[]): Phase[] {
    const phases: Phase[] = [];
    for (const stmt of body) {
      const last = phases.at(-1);
      if (hasLongLoop([stmt])) phases.push(this.ofLoop(stmt));
      else if (last?.kind === 'stretch') last.body.push(stmt);
      else phases.push({ kind: 'stretch', body: [stmt] });
    }
    return phases;
  }

  /** Whether an inner loop goes along rows that are new in each round. */
  private hasRowsInside(loop: For): boolean {
    return accessesIn(loop.body).some(
      ({ node, loops }) =>
        loops.some(
          (inner) => isLong(inner) && paceOf(this.algebra, node, inner.counter) === 'near',
        ) &&
        paceOf(this.algebra, node, loop.counter) === 'far' &&
        this.subject.dimensions.some(({ index }) => this.algebra.dependsOn(node.index, index)),
    );
  }

  private ofLoop(stmt: Stmt): Shared | Repeated {
    if (stmt.kind === 'loop') throw new Obstacle(stmt, UNCOUNTED);
    if (stmt.kind !== 'for') throw new Obstacle(stmt, 'it is in a branch');
    if (escapes(stmt.body).size > 0) throw new Obstacle(stmt, 'a round may leave it early');
    const bounds = [stmt.from, stmt.to, stmt.step].map((bound) =>
      this.algebra.isUniform(bound) ? this.algebra.expand(bound) : undefined,
    );
    const [from, to, step] = bounds;
    const mayRepeat = from && to && step && hasLongLoop(stmt.body);
    if (!mayRepeat || (isLong(stmt) && !this.hasRowsInside(stmt))) {
      const folds = this.obstacleTo(stmt) ?? this.foldsOf(stmt);
      if (typeof folds !== 'string') return { kind: 'shared', loop: stmt, folds };
      if (!mayRepeat) throw new Obstacle(stmt, folds);
    }
    return { kind: 'repeated', loop: { ...stmt, from, to, step }, phases: this.cut(stmt.body) };
  }

  private foldsOf(loop: For): Fold[] | string {
    return foldsOf(loop, this.subject.body, this.algebra, this.subject.kernel.options);
  }

  private touchesOf(loop: For): Touch[] {
    const { algebra } = this;
    const inner = declaredIn(loop.body);
    return accessesIn(loop.body).map((access) => {
      const { index } = access.node;
      const whole = algebra.isStable(index) && algebra.expand(index);
      const stride = algebra.stride(index, loop.counter);
      if (!whole || !stride || [...algebra.sourcesOf(index)].some((slot) => inner.has(slot)))
        return { access };
      const first = rewrite(whole, (expr) => (isRead(expr, loop.counter) ? loop.from : expr));
      const move = stride.times(algebra.poly(loop.step));
      return algebra.isStable(first) ? { access, first: algebra.poly(first), move } : { access };
    });
  }

  /** Why its rounds may touch the same memory. */
  private obstacleTo(loop: For): string | undefined {
    if (!roundsOf(loop)) return 'it does not rise by a constant';
    const own = declaredIn(loop.body);
    const writesOuter = (stmt: Stmt): boolean =>
      'array' in stmt && stmt.array.space === 'private' && !own.has(stmt.array);
    if (someStatement(loop.body, writesOuter)) return 'its rounds change a private array';
    const touches = this.touchesOf(loop);
    for (const { access, first, move } of touches.filter((touch) => isWrite(touch.access))) {
      const alike = touches.filter((other) => other.access.node.array === access.node.array);
      if (alike.every((other) => commute(access, other.access))) continue;
      const step = move && this.algebra.build(move);
      const isApart =
        step &&
        this.algebra.isUniform(step) &&
        move.constant !== 0 &&
        alike.every((other) => {
          const gap = other.move?.minus(move).constant === 0 && other.first!.minus(first!).constant;
          return typeof gap === 'number' && Math.abs(gap) < Math.abs(move.constant ?? 1);
        });
      if (!isApart) return `its rounds may meet at an element of \`${access.node.array.name}\``;
      this.needs.push(op('ne', [step, int(0)]));
    }
    return undefined;
  }

  private touchesIn(phase: Phase): Touch[] {
    if (phase.kind === 'wait') return [];
    if (phase.kind === 'repeated') return accessesIn([phase.loop]).map((access) => ({ access }));
    if (phase.kind === 'stretch') return accessesIn(phase.body).map((access) => ({ access }));
    const { loop } = phase;
    const bounds = accessesIn([{ ...loop, body: [] }]).map((access) => ({ access }));
    return [...bounds, ...this.touchesOf(loop)];
  }

  /** Puts a wait before each phase that may meet an earlier one. */
  withWaits(phases: Phase[], repeats: boolean): Phase[] {
    let earlier: Touch[] = [];
    const waiting = phases.flatMap((given, i): Phase[] => {
      const own = this.touchesIn(given);
      const isTail = !repeats && i === phases.length - 1;
      const inOrder = given.kind === 'stretch' && !isTail && meetingIn(own, own, isReadAndWrite);
      if (inOrder) throw new Obstacle(given.body[0], `\`${inOrder.name}\` changes around it`);
      const phase =
        given.kind === 'repeated'
          ? { ...given, phases: this.withWaits(given.phases, true) }
          : given;
      const waits = meetingIn(earlier, own);
      earlier = waits ? own : [...earlier, ...own];
      return waits ? [{ kind: 'wait' }, phase] : [phase];
    });
    const whole = phases.flatMap((phase) =>
      this.touchesIn(phase).map(({ access }) => ({ access })),
    );
    const isRisky = (a: Touch, b: Touch): boolean =>
      mayMeet(a, b) && (a.access.node.kind !== 'store' || a.access !== b.access || hasRounds(a));
    const hasRounds = ({ access }: Touch): boolean =>
      sharedIn(phases).some(({ loop }) => someStatement([loop], (stmt) => stmt === access.node));
    return repeats && meetingIn(whole, whole, isRisky) ? [...waiting, { kind: 'wait' }] : waiting;
  }
}

/** Atomic updates of one kind give the same in any order. */
const commute = ({ node: a }: Access, { node: b }: Access): boolean =>
  a.kind === 'atomic' && b.kind === 'atomic' && a.op === b.op && !/exchange|store/i.test(a.op);

/** Two loops that reach each element in the same round leave it to the same thread. */
function mayMeet(a: Touch, b: Touch): boolean {
  if (!(isWrite(a.access) || isWrite(b.access)) || commute(a.access, b.access)) return false;
  const isSame = (x?: Poly, y?: Poly): boolean => !!x && !!y && x.minus(y).constant === 0;
  return !(isSame(a.first, b.first) && isSame(a.move, b.move));
}

const isReadAndWrite = (a: Touch, b: Touch): boolean => isWrite(a.access) && !isWrite(b.access);

function meetingIn(first: Touch[], second: Touch[], meets = mayMeet): ArrayVariable | undefined {
  return first.find((a) =>
    second.some((b) => a.access.node.array === b.access.node.array && meets(a, b)),
  )?.access.node.array;
}

/** Or else why the loops stay as they are. */
export function phasesOf(subject: Subject): { phases: Phase[]; needs: Expr[] } | string {
  const { kernel, body } = subject;
  if (
    accessesIn(functionsIn(kernel.body)).some(
      ({ node }) => subject.algebra.changing.has(node.array) || node.kind !== 'load',
    )
  )
    return 'no loop is spread over threads: a helper that stays a call uses what the kernel writes';
  if (someStatement(body, (stmt) => stmt.kind === 'atomic' && !!stmt.result))
    return 'no loop is spread over threads: the result of an atomic operation is used';
  const addsFloats = (stmt: Stmt): boolean =>
    stmt.kind === 'atomic' && /^(add|sub)$/.test(stmt.op) && isFloat(stmt.array.element);
  if (keepsAtomicSums(kernel.options) && someStatement(body, addsFloats))
    return 'no loop is spread over threads: strict atomic sums keep their order';
  const cutter = new Cutter(subject);
  try {
    return { phases: cutter.withWaits(cutter.cut(body), false), needs: cutter.needs };
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    return `the loop at line ${lineOf(error.stmt)} is not spread over threads: ${error.reason}`;
  }
}
