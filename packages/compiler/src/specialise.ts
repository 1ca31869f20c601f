// A kernel is compiled once for each combination of the types that it allows.
import { Problem, problem, type Reporter } from './diagnostics/reporter';
import { LIMITS } from './limits';
import { lowerKernel } from './lower/kernel';
import type { MarkedFunction } from './frontend/markers';
import { spanOf } from './frontend/parse';
import { compileLowered, type CompiledKernel } from './pipeline';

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

type Chosen = ReadonlyMap<object, number>;

function compileAll(
  marked: MarkedFunction,
  reporter: Reporter,
  verifying: boolean,
): CompiledKernel[] {
  const compiled: CompiledKernel[] = [];
  const pending: Chosen[] = [new Map()];
  for (const chosen of pending) {
    const own = reporter.fork();
    const { kernel, choices } = lowerKernel(marked, own, chosen);
    // This one took the first option of each type that was open. The others branch off from it.
    let taken = chosen;
    for (const [key, count] of choices) {
      if (chosen.has(key)) continue;
      for (let option = 1; option < count; option++) pending.push(new Map(taken).set(key, option));
      taken = new Map(taken).set(key, 0);
    }
    const combinations = [...choices.values()].reduce((product, count) => product * count, 1);
    if (Math.max(pending.length, combinations) > LIMITS.specialisations) {
      throw problem('too-complex', kernel.at, `${LIMITS.specialisations} specialisations`);
    }

    const general = compileLowered(kernel, own, [], verifying);
    reporter.absorb(own);
    if (!general) return [];
    // `a[i] % m` is exact for a whole `m` if that has a version of its own.
    const spare = reporter.fork();
    const whole =
      general.inexact.length > 0 &&
      compileLowered(lowerKernel(marked, spare, chosen).kernel, spare, general.inexact, verifying);
    compiled.push(...(whole ? [whole] : []), general);
  }
  return compiled;
}

/** In the order in which a launch tries them. Empty if the kernel has errors. */
export const compileKernel = (
  marked: MarkedFunction,
  reporter: Reporter,
  verifying: boolean,
): CompiledKernel[] =>
  attempt(marked, reporter, () => compileAll(marked, reporter, verifying)) ?? [];
