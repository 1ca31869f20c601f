// Passes, and what runs a list of them.
import { getOrInsert } from '../maps';
import type { Func } from './dynamic';
import type { Kernel, Routine } from './nodes';
import { verify } from './verify';
import { isSameList } from './walk';

/** It gives a new routine, and changes nothing in place. */
export interface Pass<Subject extends Routine = Kernel> {
  name: string;
  run(routine: Subject): Subject;
}

export const pass = <Subject extends Routine = Kernel>(
  name: string,
  run: (routine: Subject) => Subject,
): Pass<Subject> => ({ name, run });

/** Is shown the IR after each pass. A stage is one list of passes, such as `cuda general`. */
export type Observer = (stage: string, pass: string, routine: Routine | Func) => void;

export class PassRunner {
  /** Targets begin with the same passes, so each runs once for them all. */
  private readonly results = new WeakMap<object, Map<Routine, Routine>>();

  constructor(
    private readonly verifying = false,
    private readonly observe?: Observer,
  ) {}

  run<Subject extends Routine>(
    stage: string,
    routine: Subject,
    passes: Pass<NoInfer<Subject>>[],
  ): Subject {
    return passes.reduce((current, { name, run }) => {
      const known = getOrInsert(this.results, run, () => new Map());
      const next = getOrInsert(known, current, () => run(current)) as Subject;
      // What is known of a routine holds for as long as it stays the same object.
      const isSame =
        next.params === current.params &&
        next.exit === current.exit &&
        isSameList(next.body, current.body);
      return this.after(stage, name, isSame ? current : next, this.verifying && !isSame);
    }, routine);
  }

  /** For a step that gives more than a routine. */
  after<Subject extends Routine>(
    stage: string,
    name: string,
    routine: Subject,
    verifying = this.verifying,
  ): Subject {
    this.observe?.(stage, name, routine);
    try {
      if (verifying) verify(routine);
      return routine;
    } catch (error) {
      throw new Error(`after ${name} of ${stage}, ${(error as Error).message}`, { cause: error });
    }
  }
}
