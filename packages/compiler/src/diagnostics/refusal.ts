import type { Span } from '../ir/nodes';
import { problem, Problem } from './reporter';

export type RefusalCause =
  /** It holds what no device runs, or the analysis cannot follow it. */
  | 'unsupported'
  /** It calls a function or a method that the build cannot see, and a profile could name. */
  | 'unseen'
  /** Two iterations may use one element or variable. */
  | 'dependence'
  /** A variable is read afterwards, and the host cannot work out its last value. */
  | 'last-value'
  /** No loop of the run became a kernel. */
  | 'no-kernel'
  /** In the profile, the loop as written was fastest. */
  | 'slower';

export type Why = string | [reason: string, fix: string];

/** Why a loop stays as it is. It is a build error only if the loop is marked. */
export class Refusal extends Problem {
  /** It completes a sentence about the loop. */
  readonly reason: string;
  /** What would let the loop run on a device, if anything is known to. */
  readonly fix?: string;
  /** The further reasons that were found with it. */
  others: Refusal[] = [];

  constructor(
    why: Why,
    at: Span,
    readonly cause: RefusalCause = 'unsupported',
    other?: Span,
  ) {
    const code = cause === 'dependence' ? 'loop-dependence' : 'loop-unsupported';
    const [reason, fix] = typeof why === 'string' ? [why] : why;
    super(code, at, problem(code, at, reason, fix).wording);
    [this.reason, this.fix] = [reason, fix];
    if (other && other !== at) this.note('the other access is here', other);
  }

  /** Whether the reason gives its own line numbers. */
  get namesLines(): boolean {
    return this.cause === 'dependence' || this.cause === 'last-value';
  }
}

export function refuseAt(why: Why, { node }: { node: { loc?: Span | null } }): never {
  throw new Refusal(why, node.loc!);
}

export function asRefusal(found: Problem): Refusal {
  if (found instanceof Refusal) return found;
  const { message, fix } = found.wording;
  return new Refusal([message.replace(/\.$/, ''), fix], found.at);
}

/** Gives `action` a way to run steps that may be refused. A refusal ends only its step, and all are thrown at the end. */
export function withAllRefusals<Result>(
  action: (attempt: <Own>(step: () => Own, fallback: Own) => Own) => Result,
): Result {
  const found: Refusal[] = [];
  const result = action((step, fallback) => {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      found.push(error, ...error.others);
      return fallback;
    }
  });
  refuseAll(found);
  return result;
}

/** Throws the first of these, if there is one, with each further reason once among its `others`. */
export function refuseAll(found: Problem[]): void {
  const all = found.map(asRefusal);
  const [first, ...others] = all.filter(
    ({ reason }, i) => all.findIndex((one) => one.reason === reason) === i,
  );
  if (first) throw Object.assign(first, { others });
}
