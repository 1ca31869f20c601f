// Gives a recursive function a stack, since WGSL and OpenCL have none. Its body is one loop. A call
// saves the variables, notes its number and starts the next round. A return restores them, and the
// round after it skips all that comes before that call.
import {
  assign,
  BLANK,
  block,
  constant,
  countedLoop,
  declare,
  fail,
  jump,
  lengthOf,
  load,
  op,
  read,
  store,
  variable,
  when,
} from '../ir/build';
import { asBranches } from '../ir/expand';
import type { ArrayVariable, Block, Expr, Loop, Stmt } from '../ir/nodes';
import { mapBodies, mentionedIn, rewriteStatements, someStatement, type Slot } from '../ir/walk';

const number = (value: number): Expr => constant(value, 'any');
const plus = (a: Expr, b: Expr): Expr => op('add', [a, b], 'any');

function eachElement(array: ArrayVariable, body: (index: Expr) => Stmt): Stmt[] {
  const index = variable('slot', 'any');
  return countedLoop(index, [number(0), lengthOf(array), number(1)], [body(read(index))]);
}

class Stacker {
  private readonly resume = variable('resume', 'any');
  private readonly level = variable('level', 'any');
  /** What outlives a call, each with its stack. */
  private readonly kept = new Map<Slot, ArrayVariable>();
  private readonly callers: ArrayVariable;
  /** What each call does before it jumps. It is filled in once all that is kept is known. */
  private readonly saves: Stmt[][] = [];
  private readonly fresh: Expr;

  constructor(private readonly loop: Loop) {
    this.callers = this.stack('callers', 1);
    this.fresh = op('eq', [read(this.resume), number(0)]);
  }

  private stack(name: string, width: number): ArrayVariable {
    const length = number(Math.max(this.loop.recursion!.depth - 1, 1) * width);
    return { kind: 'array', name, space: 'private', element: 'any', literal: true, length };
  }

  private calls = (stmt: Stmt): boolean =>
    someStatement([stmt], (inner) => inner.kind === 'recurse' && inner.label === this.loop.label);

  /** Whether the round is fresh, or is on its way to a call that has been numbered already. */
  private get reached(): Expr {
    return op('le', [read(this.resume), number(this.saves.length)]);
  }

  /** Moves the declarations that later statements need out of the loop. */
  private hoist(run: Stmt[], later: Set<Slot>): Stmt[] {
    return run.flatMap((stmt): Stmt[] => {
      if (stmt.kind === 'loop') return [{ ...stmt, counter: undefined }];
      const slot =
        stmt.kind === 'declare' ? stmt.variable : stmt.kind === 'allocate' ? stmt.array : undefined;
      if (!slot || !later.has(slot)) return [stmt];
      const width = slot.kind === 'array' && slot.length!.kind === 'const' ? slot.length!.value : 1;
      this.kept.set(slot, this.stack(`${slot.name}_stack`, width));
      if (stmt.kind === 'declare')
        return stmt.value ? [assign(stmt.variable, stmt.value, stmt.at)] : [];
      return stmt.kind === 'allocate' && stmt.zeroed
        ? eachElement(stmt.array, (index) => store(stmt.array, index, BLANK))
        : [];
    });
  }

  private resumable(stmt: Stmt): Stmt {
    const { label, recursion } = this.loop;
    if (stmt.kind === 'recurse') {
      this.saves.push([]);
      const { depth, again } = recursion!;
      const full = op('ge', [read(this.level), number(depth - 1)]);
      const overflow = when(full, [
        fail(stmt.at, [number(depth), number(depth)], 'depth'),
        jump(label),
      ]);
      const enter = [overflow, block({ name: 'save' }, this.saves.at(-1)!), jump(again)];
      return when(this.fresh, enter, [assign(this.resume, number(0))], stmt.at);
    }
    if (stmt.kind !== 'if')
      return mapBodies(stmt.kind === 'loop' ? { ...stmt, counter: undefined } : stmt, (body) =>
        this.list(body),
      );
    const then = this.list(stmt.then);
    const test = op('select', [this.fresh, stmt.test, this.reached], 'bool');
    return { ...stmt, test, then, otherwise: this.list(stmt.otherwise) };
  }

  private list(body: Stmt[]): Stmt[] {
    const position = body.findIndex(this.calls);
    // No call is left to skip to.
    if (position < 0) return body;
    const run = this.hoist(body.slice(0, position), mentionedIn(body.slice(position)));
    const calling = this.resumable(body[position]);
    const rest = body.slice(position + 1);
    return [when(this.fresh, run), when(this.reached, [calling]), ...this.list(rest)];
  }

  /** Copies all that is kept to the top of the stacks, or back. */
  private move(saving: boolean): Stmt[] {
    const level = read(this.level);
    return [...this.kept].flatMap(([slot, stack]) => {
      if (slot.kind === 'variable')
        return [saving ? store(stack, level, read(slot)) : assign(slot, load(stack, level))];
      return eachElement(slot, (index) => {
        const place = plus(op('mul', [level, lengthOf(slot)], 'any'), index);
        return saving
          ? store(stack, place, load(slot, index))
          : store(slot, index, load(stack, place));
      });
    });
  }

  result(): Stmt[] {
    const { loop, level, resume, callers } = this;
    const [again] = loop.body as [Block];
    const [call] = again.body as [Block];
    const body = this.list(
      rewriteStatements(call.body, (stmt) =>
        stmt.kind === 'switch' && this.calls(stmt) ? asBranches(stmt) : stmt,
      ),
    );
    const step = (by: number): Stmt => assign(level, plus(read(level), number(by)));
    this.saves.forEach((save, i) =>
      save.push(...this.move(true), store(callers, read(level), number(i + 1)), step(1)),
    );
    const comeBack = [
      when(op('le', [read(level), number(0)]), [jump(loop.label)]),
      step(-1),
      ...this.move(false),
      assign(resume, load(callers, read(level))),
    ];
    const allocate = (array: ArrayVariable): Stmt => ({ kind: 'allocate', array, zeroed: false });
    return [
      ...[callers, ...this.kept.values()].map(allocate),
      ...[...this.kept.keys()].map((slot) =>
        slot.kind === 'array' ? allocate(slot) : declare(slot, BLANK),
      ),
      declare(level, number(0)),
      declare(resume, number(0)),
      { ...loop, body: [{ ...again, body: [{ ...call, body }, ...comeBack] }] },
    ];
  }
}

export function stackRecursion(body: Stmt[]): Stmt[] {
  if (!someStatement(body, (stmt) => stmt.kind === 'recurse')) return body;
  return rewriteStatements(body, (stmt) =>
    stmt.kind === 'loop' && stmt.recursion ? new Stacker(stmt).result() : stmt,
  );
}
