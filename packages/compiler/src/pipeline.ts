// From a lowered kernel to the variants that the targets print.
import type { Checked, Log } from '@superstep/runtime';
import type { Multiple } from './analysis/indexes';
import { applyRanges } from './analysis/ranges/index';
import { launchCheck } from './analysis/ranges/launch-check';
import { checkBarriers } from './analysis/uniformity';
import { sameViewTest, usageOf, type Usage } from './analysis/usage';
import { checkWaits } from './analysis/waits';
import { spreadArrays, watchMemory } from './targets/check/memory';
import { tell } from './targets/check/probes';
import { watchWraps } from './targets/check/wraps';
import { problem, type Reporter } from './diagnostics/reporter';
import { Names } from './targets/names';
import { reverseOf } from './optimise/reverse/index';
import type { ArrayVariable, Expr, Kernel, Routine, Span } from './ir/nodes';
import { verify } from './ir/verify';
import { agreeOnBranches } from './targets/legalise/agree';
import { isCpuAtomic, legaliseAtomics, plainAtomics } from './targets/legalise/atomics';
import {
  checkAccesses,
  dropGuards,
  endLoopsOnFault,
  guardWrites,
  Sites,
} from './targets/legalise/guards';
import { expandLogs } from './targets/legalise/logs';
import { dropCuts, narrow, narrowable } from './optimise/narrow';
import { LANES, pack } from './schedule/pack';
import { holdRecords } from './schedule/records';
import { arraysAsVariables } from './optimise/scalars';
import { makeSequential, type Manner, type Sequential } from './schedule/sequential';
import { hoistShared } from './schedule/shared';
import { forTarget, tablesAsBits } from './targets/legalise/targets';
import { tidy } from './optimise/tidy';
import { coldLoops, unrollForLanes, unrollShortLoops } from './optimise/unroll';
import { singleLanes } from './targets/legalise/warps';
import { widen } from './schedule/widen';
import { elaborate } from './lower/numbers/elaborate';
import { checkFamilies } from './lower/numbers/families';
import { inferKernel } from './lower/numbers/parameters';
import { stringsOf } from './lower/numbers/strings';

export interface Variant {
  role: 'general' | 'proved' | 'packed';
  entry: string;
  description: string;
  kernel: Kernel;
  /** The buffers that it moves in packets. */
  packed?: ArrayVariable[];
  /** The elements that each thread handles, if it is more than one. */
  lanes?: number;
  /** If loops were widened: the widest packet, and what the launch must check. */
  width?: number;
  multiples?: Multiple[];
}

export interface CompiledKernel {
  /** Typed, and not yet specialised. */
  kernel: Kernel;
  usage: Usage;
  /** For GPUs. */
  variants: Variant[];
  /** Whether a launch may run the `proved` variant. Absent if there is none. */
  proof?: Expr;
  /** With `parallel`, other cores run it at the same time. */
  sequential(parallel?: boolean): Sequential;
  /** For WebAssembly, by the entry point of each variant that it has. */
  inLanes(): [string, Sequential][];
  /** For the `check` device. */
  instrumented(): { routine: Sequential; arrays: Checked['arrays'] };
  log?: Log;
  /** A loop that waits for another block, for which a device needs the feature `progress`. */
  wait?: Span;
  /** For a `grad` kernel. */
  reverse?: { compiled: CompiledKernel; adjoints: number[] };
  /** See lower/numbers/parameters.ts. */
  inexact: number[];
  sites: Sites;
  mayShareView(a: ArrayVariable, b: ArrayVariable): boolean;
}

type Pass = (kernel: Kernel) => Kernel;

const DESCRIPTIONS: Record<Variant['role'], string> = {
  general: 'runs with any arguments.',
  proved: 'runs when the launch has checked the ranges of its arguments.',
  packed: 'four elements a thread; runs when the arrays are aligned and distinct.',
};

const WIDENED = 'short loops move packets; runs when the arrays are aligned and distinct.';

function transform(kernel: Kernel, passes: Pass[], verifying: boolean): Kernel {
  return passes.reduce((current, pass) => checked(pass(current), pass.name, verifying), kernel);
}

function checked<Verified extends Routine>(
  routine: Verified,
  pass: string,
  verifying: boolean,
): Verified {
  try {
    if (verifying) verify(routine);
    return routine;
  } catch (error) {
    throw new Error(`after ${pass}, ${(error as Error).message}`, { cause: error });
  }
}

function specialise(typed: Kernel, verifying: boolean): Omit<CompiledKernel, 'inexact'> {
  const run = (kernel: Kernel, ...passes: Pass[]): Kernel => transform(kernel, passes, verifying);
  const sites = new Sites();
  const checkAll: Pass = (kernel) => checkAccesses(kernel, sites);
  const loops = (form: Kernel, manner?: Manner): Sequential =>
    checked(
      tidy(
        checked(makeSequential(run(form, agreeOnBranches), manner), 'makeSequential', verifying),
      ),
      'tidy',
      verifying,
    );
  const kernel = run(typed, dropCuts, tidy, dropGuards, narrow, hoistShared);
  const hopeful = applyRanges(kernel, true);
  const plain = hopeful.needs.length > 0 ? applyRanges(kernel, false) : hopeful;
  const proved = run(hopeful.routine, narrow, tidy);
  const general = plain === hopeful ? proved : run(plain.routine, narrow, tidy);
  const packed = pack(proved);
  const held = packed ? undefined : holdRecords(proved);

  const widened = packed || held ? undefined : widen(proved);
  // With no guard and no wide arithmetic to lose, a third copy of the kernel would gain little.
  const sparesProved =
    general === proved ||
    (widened && kernel.options.unchecked && !usageOf(general).types.has('wide'));

  const name = new Names().fresh(kernel.name).replace(/_$/, '');
  const variant = (
    role: Variant['role'],
    form: Kernel,
    description = DESCRIPTIONS[role],
  ): Variant => ({
    role,
    entry: `${name}_${role}`,
    description: `${name}: ${description}`,
    kernel: run(form, tablesAsBits, checkAll, guardWrites, endLoopsOnFault, agreeOnBranches),
  });
  return {
    kernel,
    usage: usageOf(kernel),
    variants: [
      variant('general', widened ? { ...general, body: coldLoops(general.body) } : general),
      ...(sparesProved ? [] : [variant('proved', proved)]),
      ...(packed
        ? [{ ...variant('packed', packed.kernel), packed: packed.arrays, lanes: LANES }]
        : []),
      ...(widened
        ? [
            {
              ...variant('packed', widened.kernel, WIDENED),
              packed: widened.arrays,
              width: widened.width,
              multiples: widened.multiples,
            },
          ]
        : []),
      ...(held
        ? [variant('packed', held, 'each record moves at once; runs when the arrays are distinct.')]
        : []),
    ],
    proof: general === proved ? undefined : launchCheck(hopeful.needs),
    sequential(parallel) {
      const atomics: Pass = (form) =>
        legaliseAtomics(
          plainAtomics(form, ({ space }) => !!parallel && space === 'buffer'),
          isCpuAtomic,
        );
      // A typed array drops a write outside it by itself.
      const guardPrivateWrites: Pass = (form) =>
        guardWrites(form, (array) => array.space === 'private');
      // A store into a Float32Array rounds, and an assignment in JavaScript does not.
      const exactAsVariables: Pass = (form) =>
        arraysAsVariables(form, ({ element, literal }) => literal || element !== 'f32');
      const forJavaScript: Pass = (form) => forTarget(form, 'js');
      return loops(
        run(
          general,
          forJavaScript,
          singleLanes,
          unrollShortLoops,
          checkAll,
          atomics,
          guardPrivateWrites,
          tidy,
          exactAsVariables,
        ),
      );
    },
    inLanes() {
      const forWasm: Pass = (form) => forTarget(form, 'wasm');
      const ownAtomics: Pass = (form) => plainAtomics(form, ({ space }) => space !== 'private');
      const passes = [
        forWasm,
        singleLanes,
        unrollForLanes,
        checkAll,
        ownAtomics,
        guardWrites,
        tidy,
        arraysAsVariables,
      ];
      return Object.entries({ general, ...(!sparesProved && { proved }) }).map(([role, form]) => [
        `${name}_${role}`,
        loops(run(form, ...passes), { lanes: true }),
      ]);
    },
    instrumented() {
      const forCheck: Pass = (form) => forTarget(form, 'check', true);
      // A device also narrows a value whose only exact use was in code that cannot run.
      const narrowed = [hopeful.routine, plain.routine].flatMap(({ body }) => [
        ...narrowable(body),
      ]);
      const watchAllWraps: Pass = (form) => watchWraps(form, sites, narrowed);
      const bare = run(typed, forCheck, singleLanes, tidy, hoistShared);
      const watched = watchMemory(run(bare, watchAllWraps, checkAll), sites, spreadArrays(bare));
      return {
        routine: loops(checked(watched.kernel, 'watchMemory', verifying), { trace: tell }),
        arrays: watched.arrays,
      };
    },
    sites,
    mayShareView: sameViewTest(hopeful.accesses),
  };
}

/** Undefined if the kernel has errors. `verifying` checks the IR after every pass. */
export function compileLowered(
  untyped: Kernel,
  reporter: Reporter,
  integers: number[],
  verifying: boolean,
): CompiledKernel | undefined {
  const { kinds, inexact } = inferKernel(untyped, reporter, integers);
  const strings = stringsOf(untyped, reporter);
  const mixing = reporter.count;
  checkFamilies(untyped, kinds, reporter);
  if (reporter.count > mixing) return undefined;
  const typed = elaborate(untyped, kinds, reporter, untyped.at);
  checkBarriers(typed, reporter);
  const wait = checkWaits(typed, reporter);
  if (reporter.count > 0) return undefined;
  const { kernel, log } = expandLogs(typed, strings);
  const compiled = specialise(checked(kernel, 'typing', true), verifying);
  // Outside any branch, no variant explains a member that is not there.
  for (const { at } of compiled.kernel.body.filter(
    (stmt) => stmt.kind === 'fail' && stmt.reason === 'absent',
  )) {
    reporter.report(problem('unknown-member', at!, reporter.text(at!).replace(/^.*\./, '')));
  }
  if (reporter.count > 0) return undefined;
  if (!typed.options.grad) return { ...compiled, log, inexact, wait };
  const { kernel: reversed, adjoints } = reverseOf(typed);
  const backward = { ...specialise(checked(reversed, 'reverseOf', true), verifying), inexact: [] };
  return { ...compiled, log, inexact, wait, reverse: { compiled: backward, adjoints } };
}
