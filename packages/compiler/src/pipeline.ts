// From a marked function to the variants that the targets print.
import { checkAssigned } from './analyse/assigned';
import { applyRanges } from './analyse/ranges';
import { launchCheck } from './analyse/ranges/launch-check';
import { checkBarriers } from './analyse/uniformity';
import { sameViewTest, usageOf, type Usage } from './analyse/usage';
import { Problem, problem, type Reporter } from './diagnostics/reporter';
import { Names } from './emit/names';
import type { ArrayVariable, Expr, Kernel, Routine } from './ir/nodes';
import { verify } from './ir/verify';
import { lowerKernel } from './lower/kernel';
import type { MarkedFunction } from './parse/markers';
import { spanOf } from './parse/parse';
import { agreeOnBranches } from './transform/agree';
import { checkReads, dropGuards, endLoopsOnFault, guardWrites, Sites } from './transform/guards';
import { narrow } from './transform/narrow';
import { pack } from './transform/pack';
import { makeSequential, type Sequential } from './transform/sequential';
import { hoistShared } from './transform/shared';
import { tidy } from './transform/tidy';
import { unrollShortLoops } from './transform/unroll';
import { elaborate } from './types/elaborate';
import { inferKernel } from './types/parameters';

export interface Variant {
  role: 'general' | 'proved' | 'packed';
  entry: string;
  description: string;
  kernel: Kernel;
  /** The buffers that it moves in packets. */
  packed?: ArrayVariable[];
}

export interface CompiledKernel {
  /** Typed, and not yet specialised. */
  kernel: Kernel;
  usage: Usage;
  /** For GPUs. */
  variants: Variant[];
  /** Whether a launch may run the `proved` variant. Absent if there is none. */
  proof?: Expr;
  sequential(): Sequential;
  sites: Sites;
  mayShareView(a: ArrayVariable, b: ArrayVariable): boolean;
}

type Pass = (kernel: Kernel) => Kernel;

const DESCRIPTIONS: Record<Variant['role'], string> = {
  general: 'runs with any arguments.',
  proved: 'runs when the launch has checked the ranges of its arguments.',
  packed: 'four elements a thread; runs when the arrays are aligned and distinct.',
};

function transform(kernel: Kernel, passes: Pass[], verifying: boolean): Kernel {
  return passes.reduce((current, pass) => checked(pass(current), pass.name, verifying), kernel);
}

function checked<Checked extends Routine>(
  routine: Checked,
  pass: string,
  verifying: boolean,
): Checked {
  try {
    if (verifying) verify(routine);
    return routine;
  } catch (error) {
    throw new Error(`after ${pass}, ${(error as Error).message}`, { cause: error });
  }
}

function specialise(typed: Kernel, verifying: boolean): CompiledKernel {
  const run = (kernel: Kernel, ...passes: Pass[]): Kernel => transform(kernel, passes, verifying);
  const sites = new Sites();
  const checkAllReads: Pass = (kernel) => checkReads(kernel, sites);

  const kernel = run(typed, dropGuards, narrow, hoistShared);
  const hopeful = applyRanges(kernel, true);
  const proved = run(hopeful.routine, narrow, tidy);
  const general =
    hopeful.needs.length > 0 ? run(applyRanges(kernel, false).routine, narrow, tidy) : proved;
  const packed = pack(proved);

  const name = new Names().fresh(kernel.name).replace(/_$/, '');
  const variant = (role: Variant['role'], form: Kernel): Variant => ({
    role,
    entry: `${name}_${role}`,
    description: `${name}: ${DESCRIPTIONS[role]}`,
    kernel: run(form, checkAllReads, guardWrites, endLoopsOnFault, agreeOnBranches),
  });
  return {
    kernel,
    usage: usageOf(kernel),
    variants: [
      variant('general', general),
      ...(general === proved ? [] : [variant('proved', proved)]),
      ...(packed ? [{ ...variant('packed', packed.kernel), packed: packed.arrays }] : []),
    ],
    proof: general === proved ? undefined : launchCheck(hopeful.needs),
    sequential() {
      // A typed array drops a write outside it by itself.
      const guardPrivateWrites: Pass = (form) =>
        guardWrites(form, (array) => array.space === 'private');
      const ready = run(
        general,
        unrollShortLoops,
        checkAllReads,
        guardPrivateWrites,
        agreeOnBranches,
      );
      return checked(
        tidy(checked(makeSequential(ready), 'makeSequential', verifying)),
        'tidy',
        verifying,
      );
    },
    sites,
    mayShareView: sameViewTest(hopeful.accesses),
  };
}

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
    else if (error instanceof RangeError) reporter.report(problem('too-complex', at, 'nesting'));
    else
      reporter.report(problem('internal-error', at, marked.name, String((error as Error).message)));
    return undefined;
  }
}

/** Undefined if the kernel has errors. `verifying` checks the IR after every pass. */
export function compileKernel(
  marked: MarkedFunction,
  reporter: Reporter,
  verifying: boolean,
): CompiledKernel | undefined {
  return attempt(marked, reporter, () => {
    const errors = reporter.count;
    const untyped = lowerKernel(marked, reporter);
    checkAssigned(untyped, reporter);
    const typed = elaborate(untyped, inferKernel(untyped, reporter), reporter, untyped.at);
    checkBarriers(typed, reporter);
    if (reporter.count > errors) return undefined;
    return specialise(transform(checked(typed, 'typing', true), [tidy], verifying), verifying);
  });
}
