// A kernel is compiled once for each combination of the types that it allows.
import { Problem, problem, type Reporter } from './diagnostics/reporter';
import type { MarkedFunction } from './frontend/markers';
import { spanOf } from './frontend/parse';
import { privateArraysOf, totalBytesOf } from './ir/layout';
import type { Span } from './ir/nodes';
import { LIMITS } from './limits';
import type { Inlining } from './lower/inlining';
import { lowerKernel, type Choices, type Lowered } from './lower/kernel';
import { CAPACITIES, LEAST_CAPACITY, USUAL_CAPACITY } from './lower/lists/bounds';
import { markingFor, type Marking } from './lower/objects/marks';
import type { CompiledKernel } from './pipeline';
import { compileLowered } from './versions';

/** Runs `action`, and reports whatever stops it as a diagnostic at the kernel. */
export function attempt<Result>(
  marked: MarkedFunction,
  reporter: Reporter,
  action: () => Result,
): Result | undefined {
  try {
    return action();
  } catch (error) {
    const at = spanOf(marked.path.node);
    if (error instanceof Problem) reporter.report(error);
    else if (error instanceof RangeError && /stack/.test(error.message))
      reporter.report(problem('too-complex', at, 'nesting'));
    else
      reporter.report(problem('internal-error', at, marked.name, String((error as Error).message)));
    return undefined;
  }
}

type Chosen = Pick<Choices, 'chosen' | 'marking'>;

const tooMany = (at: Span): Problem =>
  problem('too-complex', at, `${LIMITS.specialisations} specialisations`);

/** Of private arrays, for each thread. */
const MUCH_MEMORY = 8192;

interface Version extends Lowered {
  compiled: CompiledKernel[];
  reporter: Reporter;
  /** Set if plain arrays need another version. */
  marking?: Marking;
}

/** The switches that tests set. */
export interface Testing {
  verify?: boolean;
  forceCalls?: boolean;
}

function compileAll(
  marked: MarkedFunction,
  reporter: Reporter,
  { verify = false, forceCalls }: Testing,
): CompiledKernel[] {
  function build(chosen: Chosen, inlining: Inlining, capacity: number): Version {
    const own = reporter.fork();
    const lowered = lowerKernel(marked, own, { ...chosen, inlining, capacity });
    const combinations = [...lowered.choices.values()].reduce((all, count) => all * count, 1);
    if (combinations > LIMITS.specialisations) throw tooMany(lowered.kernel.at);
    const { boundary, options } = lowered.kernel;
    const marking = chosen.marking || options.grad ? undefined : markingFor(boundary);
    const compiled = compileLowered(lowered.kernel, own, verify, inlining === 'none');
    return { ...lowered, compiled, reporter: own, marking };
  }

  /** A call hides what is known of its arguments, so only an error that inlining keeps is reported. */
  function buildBest(chosen: Chosen, capacity = USUAL_CAPACITY): Version {
    const version = build(chosen, forceCalls ? 'none' : 'budget', capacity);
    if (version.compiled.length > 0 || version.inlining === 'budget') return version;
    try {
      return build(chosen, 'all', capacity);
    } catch (error) {
      if (error instanceof Problem && error.code === 'too-complex') return version;
      throw error;
    }
  }

  /** With the versions that have other room for the private arrays whose length a launch works out, the least first. */
  function withCapacities(chosen: Chosen, usual: Version): CompiledKernel[] {
    if (!usual.kernel.boundary.room) return usual.compiled;
    const bytesOf = ({ compiled }: Version): number =>
      totalBytesOf(privateArraysOf(compiled[0].kernel));
    const ladder: Version[] = [];
    for (const capacity of [
      ...(bytesOf(usual) > MUCH_MEMORY ? [LEAST_CAPACITY] : []),
      ...CAPACITIES,
    ]) {
      const version =
        capacity === USUAL_CAPACITY
          ? usual
          : reporter.fork().recover(() => buildBest(chosen, capacity), undefined);
      if (version?.compiled.length && version.kernel.boundary.room) ladder.push(version);
    }
    // The last takes every launch, so only it needs a version for strange arguments. It rejects an array that is too long.
    const last = ladder.pop()!;
    last.kernel.boundary.room!.test = undefined;
    return [...ladder.map(({ compiled }) => compiled[0]), ...last.compiled];
  }

  const compiled: CompiledKernel[] = [];
  const pending: Chosen['chosen'][] = [new Map()];
  for (const chosen of pending) {
    const version = buildBest({ chosen });
    const { kernel, choices, compiled: versions, reporter: own, marking } = version;
    // This one took the first option of each type that was open. The others branch off from it.
    let taken = chosen;
    for (const [key, count] of choices) {
      if (chosen.has(key)) continue;
      for (let option = 1; option < count; option++) pending.push(new Map(taken).set(key, option));
      taken = new Map(taken).set(key, 0);
    }
    if (pending.length > LIMITS.specialisations) throw tooMany(kernel.at);
    reporter.absorb(own);
    if (versions.length === 0) return [];
    compiled.push(...withCapacities({ chosen }, version));
    if (!marking) continue;
    const withMarks = buildBest({ chosen, marking });
    if (withMarks.compiled.length === 0) return (reporter.absorb(withMarks.reporter), []);
    compiled.push(...withCapacities({ chosen, marking }, withMarks));
  }
  return compiled;
}

/** In the order in which a launch tries them. Empty if the kernel has errors. */
export const compileKernel = (
  marked: MarkedFunction,
  reporter: Reporter,
  testing: Testing,
): CompiledKernel[] => attempt(marked, reporter, () => compileAll(marked, reporter, testing)) ?? [];
