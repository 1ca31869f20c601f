// A forward dataflow analysis over the statement tree.
import { asLoop } from '../ir/expand';
import type { Label, Span, Stmt } from '../ir/nodes';
import { bodiesOf } from '../ir/walk';

/** The statements of a kernel or a function. A jump to `exit` returns. */
export interface Body {
  body: Stmt[];
  exit: Label;
  at: Span;
}

export interface Flow<State> {
  /** States are never changed in place. */
  step(stmt: Stmt, state: State): State;
  /** A state that covers both. It must be `a` itself if that does. */
  merge(a: State, b: State): State;
  /** Later rounds of a loop can add nothing, so one is enough. */
  singleRound?: boolean;
}

/** The state where the body ends or jumps to `exit`. Undefined if no thread gets there. */
export function runFlow<State>(
  body: Stmt[],
  exit: Label,
  start: State,
  flow: Flow<State>,
): State | undefined {
  type Reached = State | undefined;
  const arrivals = new Map<Label, Reached>();
  /** What each loop's last visit ended with, so that nested loops do not start afresh. */
  const entries = new Map<Label, Reached>();
  const merge = (a: Reached, b: Reached): Reached =>
    a && b && a !== b ? flow.merge(a, b) : (a ?? b);
  const run = (statements: Stmt[], first: Reached): Reached =>
    statements.reduce((state, stmt) => state && step(stmt, state), first);

  function arrive(label: Label, state: Reached): Reached {
    const arrived = arrivals.get(label);
    arrivals.delete(label);
    return merge(state, arrived);
  }

  function step(stmt: Stmt, before: State): Reached {
    const state = flow.step(stmt, before);
    switch (stmt.kind) {
      case 'if':
        if (stmt.test.kind === 'const')
          return run(stmt.test.value ? stmt.then : stmt.otherwise, state);
        return merge(run(stmt.then, state), run(stmt.otherwise, state));
      case 'switch':
        return bodiesOf(stmt)
          .map((arm) => run(arm, state))
          .reduce(merge);
      case 'for':
        return run(asLoop(stmt), state);
      case 'function':
        // Its body starts afresh, and is no part of the path.
        arrive(stmt.label, run(stmt.body, start));
        return state;
      case 'jump':
        arrivals.set(stmt.label, merge(arrivals.get(stmt.label), state));
        return undefined;
      case 'block':
        return arrive(stmt.label, run(stmt.body, state));
      case 'loop':
        for (
          let entry = merge(entries.get(stmt.label), state), last;
          entry !== last && !(last && flow.singleRound);
        ) {
          entries.set(stmt.label, (last = entry));
          entry = merge(entry, run(stmt.body, entry));
        }
        return arrive(stmt.label, undefined);
      default:
        return state;
    }
  }
  return arrive(exit, run(body, start));
}
