import type { Span } from '../ir/nodes';
import { problem, Problem } from './reporter';

export type RefusalCause =
  /** It holds what no device runs, or the analysis cannot follow it. */
  | 'unsupported'
  /** Two iterations may use one element or variable. */
  | 'dependence'
  /** A variable is read afterwards, and the host cannot work out its last value. */
  | 'last-value'
  /** No loop of the run became a kernel. */
  | 'no-kernel'
  /** In the profile, the loop as written was fastest. */
  | 'slower';

/** Why a loop stays as it is. It is a build error only if the loop is marked. */
export class Refusal extends Problem {
  constructor(
    /** It completes a sentence about the loop. */
    readonly reason: string,
    at: Span,
    readonly cause: RefusalCause = 'unsupported',
    other?: Span,
  ) {
    const code = cause === 'dependence' ? 'loop-dependence' : 'loop-unsupported';
    super(code, at, problem(code, at, reason).wording);
    if (other && other !== at) this.note('the other access is here', other);
  }

  /** Whether the reason gives its own line numbers. */
  get namesLines(): boolean {
    return this.cause === 'dependence' || this.cause === 'last-value';
  }
}

export function refuseAt(reason: string, { node }: { node: { loc?: Span | null } }): never {
  throw new Refusal(reason, node.loc!);
}
