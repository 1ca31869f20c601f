import type { SuperstepError } from '../errors';
import type { Extent } from './elements';
import { IntervalMap } from './intervals';
import { inTurn, type Region } from './turns';

/** The parts of a buffer that lack what a failed command should have written. */
export class Poison {
  /** The command may have changed these. They stay spoiled until they are overwritten. */
  readonly spoiled = new IntervalMap<SuperstepError>();
  /** These are as they were. Only the calls that were counting on the command fail. */
  readonly refused = new IntervalMap<Refusal>();
  /** Where its records went when they got another layout. */
  successor?: Output;

  get isEmpty(): boolean {
    return this.spoiled.isEmpty && this.refused.isEmpty;
  }

  /** Call it in a turn on the extent. */
  causeIn(extent: Extent): SuperstepError | undefined {
    return this.spoiled.find(extent)?.value ?? this.refused.find(extent)?.value.cause;
  }
}

type Output = Region & { storage: { poison: Poison } };

/** What a call leaves behind if it fails before it has changed anything. */
export class Refusal {
  cause?: SuperstepError;

  constructor(private readonly outputs: Output[]) {}

  /** Call it in the call's own turn, on all its outputs or `only` on one storage. */
  begin(cause: SuperstepError, only?: object): void {
    this.cause = cause;
    for (const output of this.outputs)
      if (!only || output.storage === only) output.storage.poison.refused.set(output, this);
  }

  private end(output: Output): void {
    const { poison } = output.storage;
    void inTurn([output], () => poison.refused.delete(output, this));
    if (poison.successor) this.end(poison.successor);
  }

  /** Gives the caller's promise. A call that is made after that has settled finds the old data. */
  until<Result>(done: Promise<Result>): Promise<Result> {
    return done.catch((failure) => {
      for (const output of this.outputs) this.end(output);
      throw failure;
    });
  }
}
