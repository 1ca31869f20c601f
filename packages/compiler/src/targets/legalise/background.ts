// CUDA can copy 16 bytes from a buffer to shared memory while the thread goes on. The thread waits
// for its copies when it next touches their array, or comes to a barrier.
import { Round } from '../../analysis/indexes';
import { usageOf } from '../../analysis/usage';
import { countOf } from '../../ir/expand';
import { elementBytes } from '../../ir/layout';
import type { ArrayVariable, For, Kernel, Label, Loop, Packet, Stmt } from '../../ir/nodes';
import {
  contains,
  expressionsOf,
  hasBarrier,
  isLoop,
  mapBodies,
  someStatement,
} from '../../ir/walk';
import { packetsIn, widthOf } from '../../schedule/packets';

const WAIT: Stmt = { kind: 'barrier', forCopies: true };

type Pending = ReadonlySet<ArrayVariable>;

const NONE: Pending = new Set();
const union = (...sets: Pending[]): Pending => new Set(sets.flatMap((set) => [...set]));
const isCopy = (stmt: Stmt): stmt is Packet => stmt.kind === 'packet' && !!stmt.source;

function joinCopies(body: Stmt[], written: Set<ArrayVariable>): Stmt[] {
  const joined: Stmt[] = [];
  for (const stmt of body) {
    const [allocation, source] = joined.slice(-2);
    const copies =
      stmt.kind === 'packet' &&
      stmt.direction === 'store' &&
      stmt.array.space === 'shared' &&
      widthOf(stmt.lanes) * elementBytes(stmt.array) === 16 &&
      allocation?.kind === 'allocate' &&
      source?.kind === 'packet' &&
      source.lanes === stmt.lanes &&
      source.array.space === 'buffer' &&
      !written.has(source.array);
    if (copies) joined.splice(-2, 2, { ...stmt, source });
    else joined.push(mapBodies(stmt, (inner) => joinCopies(inner, written)));
  }
  return joined;
}

/** The copies that go to another place in each round. Copies to one place would end in any order. */
function spreadCopies(loop: Loop | For): Packet[] {
  const { body } = loop;
  const nested = (stmt: Stmt): boolean => isLoop(stmt) && someStatement(stmt.body, isCopy);
  if (loop.kind !== 'for' || !countOf(loop) || someStatement(body, nested)) return [];
  const round = new Round(loop.counter, body);
  const copies = packetsIn(body).filter(isCopy);
  return copies.filter(
    (copy) =>
      round.slope(round.expand(copy.index)) &&
      copies.every((other) => other === copy || other.array !== copy.array),
  );
}

class Waits {
  pending = NONE;
  private readonly arrivals = new Map<Label, Pending>();
  private readonly spread = new Set<Stmt>();

  constructor(private readonly exit: Label) {}

  private mustWait(stmt: Stmt): boolean {
    const { pending } = this;
    if (pending.size === 0) return false;
    if (stmt.kind === 'barrier' || stmt.kind === 'agree') return true;
    if (stmt.kind === 'jump') return stmt.label === this.exit;
    if (isLoop(stmt) && spreadCopies(stmt).some(({ array }) => pending.has(array))) return true;
    return (
      ('array' in stmt && pending.has(stmt.array) && !this.spread.has(stmt)) ||
      expressionsOf(stmt).some((expr) =>
        contains(expr, (part) => part.kind === 'load' && pending.has(part.array)),
      )
    );
  }

  body(body: Stmt[]): Stmt[] {
    return body.flatMap((stmt) => {
      const waits = this.mustWait(stmt);
      if (waits) this.pending = NONE;
      return [...(waits ? [WAIT] : []), this.statement(stmt)];
    });
  }

  private statement(stmt: Stmt): Stmt {
    const before = this.pending;
    if (isCopy(stmt)) this.pending = union(before, new Set([stmt.array]));
    if (stmt.kind === 'jump') {
      this.arrivals.set(stmt.label, union(before, this.arrivals.get(stmt.label) ?? NONE));
      this.pending = NONE;
    }
    if (stmt.kind === 'if' || stmt.kind === 'switch') {
      let after = NONE;
      const branched = mapBodies(stmt, (arm) => {
        this.pending = before;
        const body = this.body(arm);
        after = union(after, this.pending);
        return body;
      });
      this.pending = after;
      return branched;
    }
    if (!isLoop(stmt) && stmt.kind !== 'block') return stmt;
    if (isLoop(stmt)) for (const copy of spreadCopies(stmt)) this.spread.add(copy);
    let [entry, body] = [before, this.body(stmt.body)];
    while (isLoop(stmt) && union(entry, this.pending).size > entry.size) {
      this.pending = entry = union(entry, this.pending);
      body = this.body(stmt.body);
    }
    const arrived = this.arrivals.get(stmt.label) ?? NONE;
    this.pending =
      stmt.kind === 'loop' ? arrived : union(arrived, stmt.kind === 'for' ? entry : this.pending);
    return { ...stmt, body };
  }
}

export function copyInBackground(kernel: Kernel): Kernel {
  if (!hasBarrier(kernel.body)) return kernel;
  const joined = joinCopies(kernel.body, usageOf(kernel).written);
  if (!someStatement(joined, isCopy)) return kernel;
  const waits = new Waits(kernel.exit);
  const body = waits.body(joined);
  return { ...kernel, body: waits.pending.size > 0 ? [...body, WAIT] : body };
}
