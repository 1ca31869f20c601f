// Runs statements forwards while keeping what they overwrite, and then backwards. A thread has no room for a record of
// every round of a loop, so each round is computed again just before it is reversed.
import {
  assign,
  constant,
  declare,
  int,
  jump,
  lengthOf,
  load,
  not,
  op,
  read,
  store,
  variable,
  when,
} from '../../ir/build';
import type { Expr, Invoke, Loop, Stmt, Store, Type, Variable } from '../../ir/nodes';
import {
  bodiesOf,
  mentionedIn,
  resultsOf,
  valuesBySlot,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { refusal, type Adjoints } from './adjoints';
import { Copies, eachElement, sizeOf } from './state';
import type { Structure } from './structure';

/** Each checkpoint halves what is left of at most 2^31 rounds. */
const CHECKPOINTS = 32;
/** The most numbers that a loop may hand from round to round, if its gradient needs them. */
const MOST_CARRIED = 128;

interface Sweep {
  forward: Stmt[];
  backward: Stmt[];
}

function repeatWhile(test: Expr, body: Stmt[]): Stmt {
  const label = { name: 'rounds' };
  return { kind: 'loop', label, body: [when(not(test), [jump(label)]), ...body] };
}

const bump = (counter: Variable, by: number): Stmt =>
  assign(counter, op('add', [read(counter), int(by)]));

const variablesSet = (stmt: Stmt): Variable[] =>
  stmt.kind === 'assign' ? [stmt.variable] : resultsOf(stmt);

const setsAny = (stmt: Stmt, slots: Set<Slot>): boolean =>
  stmt.kind === 'store' || stmt.kind === 'allocate'
    ? stmt.array.space === 'private' && slots.has(stmt.array)
    : variablesSet(stmt).some((one) => slots.has(one));

/** Nothing else may assign a call's results, so each copy of a call gets its own. */
function callAgain(call: Invoke): Stmt[] {
  const results = call.results.map((result) => ({ ...result }));
  return [
    ...results.map((result) => declare(result)),
    { ...call, results },
    ...call.results.map((result, i) => assign(result, read(results[i]))),
  ];
}

export class Sweeper {
  /** What it has added, to be declared at the top. */
  readonly slots: Slot[] = [];

  constructor(
    private readonly structure: Structure,
    private readonly adjoints: Adjoints,
  ) {}

  private fresh(name: string, type: Type): Variable {
    this.slots.push(variable(name, type));
    return this.slots.at(-1) as Variable;
  }

  private copiesOf(slot: Slot, depth?: number): Copies {
    const copies = new Copies(slot, depth);
    this.slots.push(copies.room);
    return copies;
  }

  private matters(stmt: Stmt, needed: Set<Slot>): boolean {
    return bodiesOf(stmt).length > 0
      ? bodiesOf(stmt).some((body) => body.some((inner) => this.matters(inner, needed)))
      : setsAny(stmt, needed) || this.adjoints.of(stmt).length > 0;
  }

  /** The slots whose values the gradient of these statements depends on. */
  neededBy(body: Stmt[]): Set<Slot> {
    const needed = new Set<Slot>();
    const need = (code: Stmt[]): void => mentionedIn(code).forEach((slot) => needed.add(slot));
    visitStatements(body, (stmt) => need(this.adjoints.of(stmt)));
    for (let count = -1; count < needed.size;) {
      count = needed.size;
      visitStatements(body, (stmt) => {
        if (setsAny(stmt, needed)) need([stmt]);
        else if (stmt.kind === 'if' && this.matters(stmt, needed)) need([when(stmt.test, [])]);
        else if (stmt.kind === 'loop' && this.matters(stmt, needed))
          need([when(this.structure.rounds.get(stmt.label)!.test, [])]);
      });
    }
    return needed;
  }

  /** Only what gives the needed slots their values. */
  private plain(body: Stmt[], needed: Set<Slot>): Stmt[] {
    return body.flatMap((stmt): Stmt[] => {
      if (!this.matters(stmt, needed)) return [];
      if (stmt.kind === 'if')
        return [when(stmt.test, this.plain(stmt.then, needed), this.plain(stmt.otherwise, needed))];
      if (stmt.kind === 'loop')
        return [
          repeatWhile(this.structure.rounds.get(stmt.label)!.test, this.plain(stmt.body, needed)),
        ];
      if (!setsAny(stmt, needed)) return [];
      if (stmt.kind === 'invoke') return callAgain(stmt);
      if (stmt.kind === 'atomic')
        throw refusal(
          stmt.at!,
          'the result of an atomic operation',
          'It could not be computed again. Work it out in a launch of its own.',
        );
      if (stmt.kind !== 'allocate') return [stmt];
      const { array, zeroed } = stmt;
      return zeroed ? eachElement(array, (i) => store(array, i, constant(0, array.element))) : [];
    });
  }

  private privateStore(stmt: Store): Sweep {
    const { array } = stmt;
    const [index, old] = [this.fresh('index', 'i32'), this.fresh('old', array.element)];
    const ifInside = (code: Stmt): Stmt =>
      when(op('within', [read(index), lengthOf(array)]), [code]);
    return {
      forward: [assign(index, stmt.index), ifInside(assign(old, load(array, read(index)))), stmt],
      backward: [ifInside(store(array, read(index), read(old)))],
    };
  }

  /** Gives the state at the start of `round`, for rounds that count down. It takes log2(rounds) / 2 runs of the body for each. */
  private checkpoints(loop: Loop, carried: Slot[], round: Variable, advance: Stmt[]): Sweep {
    if (carried.reduce((sum, slot) => sum + sizeOf(slot), 0) > MOST_CARRIED)
      throw refusal(
        loop.at!,
        `a loop that hands more than ${MOST_CARRIED} numbers from round to round`,
        'Make each round a launch of its own.',
      );
    const [at, next, top] = ['at', 'next', 'top'].map((name) => this.fresh(name, 'i32'));
    const stacks = [at, ...carried].map((slot) => this.copiesOf(slot, CHECKPOINTS));
    const push = (): Stmt[] => stacks.flatMap((stack) => stack.save(read(top)));
    const isBefore = (end: Variable): Expr => op('lt', [read(at), read(end)]);
    const halfLeft = op('shr', [op('sub', [read(round), read(at)]), int(1)]);
    return {
      forward: [assign(at, int(0)), assign(top, int(0)), ...push()],
      backward: [
        when(op('gt', [stacks[0].value(read(top)), read(round)]), [bump(top, -1)]),
        ...stacks.flatMap((stack) => stack.restore(read(top))),
        repeatWhile(isBefore(round), [
          assign(next, op('sub', [read(round), halfLeft])),
          repeatWhile(isBefore(next), [...advance, bump(at, 1)]),
          bump(top, 1),
          ...push(),
        ]),
      ],
    };
  }

  private loop(loop: Loop, around: Set<Slot>): Sweep {
    const { leaving, rounds } = this.structure;
    const { test, local, inductions } = rounds.get(loop.label)!;
    const changedOf = (needed: Set<Slot>): Slot[] =>
      [...valuesBySlot(loop.body).keys()].filter(
        (slot) =>
          needed.has(slot) &&
          !local.has(slot) &&
          slot !== leaving &&
          !(slot.kind === 'array' && slot.space === 'buffer'),
      );
    const entry = new Map(changedOf(around).map((slot) => [slot, this.copiesOf(slot)]));
    const round = this.fresh('round', 'i32');
    const forward = [
      ...[...entry.values()].flatMap((copies) => copies.save()),
      assign(round, int(0)),
      repeatWhile(test, [...this.plain(loop.body, around), bump(round, 1)]),
    ];
    const toEntry = (): Stmt[] => [...entry.values()].flatMap((copies) => copies.restore());
    if (!this.matters(loop, new Set())) return { forward, backward: toEntry() };

    const needed = this.neededBy([loop]);
    const carried = changedOf(needed);
    const start = assign(leaving, int(0));
    const byFormula = (slot: Slot): Stmt => {
      const { op: name, step } = inductions.get(slot)!;
      return assign(
        slot as Variable,
        op(name, [entry.get(slot)!.value(), op('mul', [read(round), step])]),
      );
    };
    const seek: Sweep = carried.every((slot) => inductions.has(slot))
      ? { forward: [], backward: carried.map(byFormula) }
      : this.checkpoints(loop, carried, round, [start, ...this.plain(loop.body, needed)]);
    const one = this.sweep(loop.body, needed);
    const reversal = repeatWhile(op('gt', [read(round), int(0)]), [
      bump(round, -1),
      ...seek.backward,
      start,
      ...one.forward,
      ...one.backward,
    ]);
    return { forward, backward: [...toEntry(), ...seek.forward, reversal, ...toEntry()] };
  }

  private statement(stmt: Stmt, needed: Set<Slot>): Sweep {
    if (stmt.kind === 'loop') return this.loop(stmt, needed);
    if (stmt.kind === 'if') {
      const taken = this.fresh('taken', 'bool');
      const [then, otherwise] = bodiesOf(stmt).map((body) => this.sweep(body, needed));
      return {
        forward: [assign(taken, stmt.test), when(read(taken), then.forward, otherwise.forward)],
        backward: [when(read(taken), then.backward, otherwise.backward)],
      };
    }
    const { leaving, constants } = this.structure;
    let kept: Sweep = { forward: this.plain([stmt], needed), backward: [] };
    if (kept.forward.length > 0 && stmt.kind === 'store') kept = this.privateStore(stmt);
    else if (kept.forward.length > 0) {
      const copies = variablesSet(stmt)
        .filter((one) => one !== leaving && !constants.has(one))
        .map((one) => this.copiesOf(one));
      kept = {
        forward: [...copies.flatMap((one) => one.save()), ...kept.forward],
        backward: copies.flatMap((one) => one.restore()),
      };
    }
    return { forward: kept.forward, backward: [...kept.backward, ...this.adjoints.of(stmt)] };
  }

  sweep(body: Stmt[], needed: Set<Slot>): Sweep {
    const all = body
      .filter((stmt) => this.matters(stmt, needed))
      .map((stmt) => this.statement(stmt, needed));
    return {
      forward: all.flatMap(({ forward }) => forward),
      backward: all.toReversed().flatMap(({ backward }) => backward),
    };
  }
}
