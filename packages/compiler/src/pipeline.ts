// From a lowered kernel to the variants that the targets print. Each target lists its own further passes.
import type { Log } from '@superstep/runtime';
import type { Multiple } from './analysis/indexes';
import { applyRanges, type Ranged } from './analysis/ranges/index';
import { launchCheck } from './analysis/ranges/launch-check';
import { checkBarriers } from './analysis/uniformity';
import { sameViewTest, usageOf, type Usage } from './analysis/usage';
import { checkWaits } from './analysis/waits';
import { problem, type Reporter } from './diagnostics/reporter';
import { sizeOfCode } from './ir/functions';
import type { ArrayVariable, Expr, Kernel, Span } from './ir/nodes';
import { pass, PassRunner, type Pass } from './ir/pass';
import { represent } from './lower/numbers/index';
import { shareSubexpressions } from './optimise/common';
import { countLoops } from './optimise/count-loops';
import { inlineCalls, inlineUnprofitable } from './optimise/functions';
import { hoistInvariants } from './optimise/invariants';
import { dropCuts, narrow, narrowable } from './optimise/narrow';
import { reverseOf } from './optimise/reverse/index';
import { toSsa } from './optimise/ssa';
import { tidy } from './optimise/tidy';
import { coldLoops } from './optimise/unroll';
import { LANES, pack } from './schedule/pack';
import { holdRecords } from './schedule/records';
import type { Sequential } from './schedule/sequential';
import { hoistShared } from './schedule/shared';
import { widen } from './schedule/widen';
import { forCheck, forJavaScript, forWasm, type Instrumented } from './targets/cpu';
import { agreeOnBranches } from './targets/legalise/agree';
import {
  checkAccesses,
  dropGuards,
  endLoopsOnFault,
  guardWrites,
  Sites,
} from './targets/legalise/guards';
import { expandLogs } from './targets/legalise/logs';
import { tablesAsBits } from './targets/legalise/targets';
import { Names } from './targets/names';
import { markUnfused } from './targets/precision/fusing';
import { BOUNDS_ON_SINGLES } from './targets/precision/index';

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
  /** Typed and simplified, with all its guards. */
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
  instrumented(): Instrumented;
  log?: Log;
  /** A loop that waits for another block, for which a device needs the feature `progress`. */
  wait?: Span;
  /** For a `grad` kernel. */
  reverse?: { compiled: CompiledKernel; adjoints: number[] };
  /** See lower/numbers/parameters.ts. */
  inexact: number[];
  sites: Sites;
  passes: PassRunner;
  mayShareView(a: ArrayVariable, b: ArrayVariable): boolean;
}

const SIMPLIFY: Pass[] = [
  pass('drop-cuts', dropCuts),
  pass('ssa', toSsa),
  pass('tidy', tidy),
  pass('drop-guards', dropGuards),
  pass('narrow', narrow),
  pass('hoist-shared', hoistShared),
  pass('count-loops', countLoops),
];

const AFTER_RANGES: Pass[] = [
  pass('narrow', narrow),
  pass('tidy', tidy),
  pass('count-loops', countLoops),
  pass('hoist-invariants', hoistInvariants),
  pass('share-subexpressions', shareSubexpressions),
  pass('tidy', tidy),
];

const forGpus = (sites: Sites): Pass[] => [
  ...BOUNDS_ON_SINGLES,
  pass('mark-unfused', markUnfused),
  pass('tables-as-bits', tablesAsBits),
  pass('check-accesses', (kernel) => checkAccesses(kernel, sites)),
  pass('guard-writes', guardWrites),
  pass('end-loops-on-fault', endLoopsOnFault),
  pass('agree', agreeOnBranches),
];

const MAX_POLLING_NODES = 100;
/** A longer reverse kernel spends its time on arithmetic, and a second variant would double a driver's work. */
const MAX_PROVED_REVERSE = 2000;

const DESCRIPTIONS: Record<Variant['role'], string> = {
  general: 'runs with any arguments.',
  proved: 'runs when the launch has checked the ranges of its arguments.',
  packed: 'four elements a thread; runs when the arrays are aligned and distinct.',
};

type Form = Omit<Variant, 'entry' | 'description'> & { description?: string };

/** The first schedule that moves a kernel's data in wider accesses, if any can. */
function packedForm(proved: Kernel): Form | undefined {
  const role = 'packed';
  const packed = pack(proved);
  if (packed) return { role, kernel: packed.kernel, packed: packed.arrays, lanes: LANES };
  const held = holdRecords(proved);
  if (held)
    return {
      role,
      kernel: held,
      description: 'each record moves at once; runs when the arrays are distinct.',
    };
  const widened = widen(proved);
  if (!widened) return undefined;
  const { kernel, arrays, width, multiples } = widened;
  const description = 'short loops move packets; runs when the arrays are aligned and distinct.';
  return { role, kernel, packed: arrays, width, multiples, description };
}

/** Unless it may `speculate`, there is no `proved` variant. */
function optimise(
  typed: Kernel,
  passes: PassRunner,
  speculate = true,
): Omit<CompiledKernel, 'inexact'> {
  const sites = new Sites();
  const kernel = passes.run('simplify', typed, SIMPLIFY);
  const speculative = applyRanges(kernel, speculate);
  const certain = speculative.needs.length > 0 ? applyRanges(kernel, false) : speculative;
  const finish = (stage: string, { routine }: Ranged<Kernel>): Kernel =>
    passes.run(stage, passes.after(stage, 'ranges', routine), AFTER_RANGES);
  const general = finish('general', certain);
  const proved = certain === speculative ? general : finish('proved', speculative);
  const packed = packedForm(proved);
  if (packed) passes.after('packed', 'pack', packed.kernel);

  // With no guard and no wide arithmetic to lose, a third copy of the kernel would gain little.
  const sparesProved =
    general === proved ||
    (packed?.width && kernel.options.unchecked && !usageOf(general).types.has('wide'));
  const forms: Form[] = [{ role: 'general', kernel: general }];
  if (!sparesProved) forms.push({ role: 'proved', kernel: proved });

  const name = new Names().fresh(kernel.name).replace(/_$/, '');
  const variant = (form: Form): Variant => {
    const { role, kernel: own, description = DESCRIPTIONS[role] } = form;
    const isCold = role === 'general' && packed?.width;
    return {
      ...form,
      entry: `${name}_${role}`,
      description: `${name}: ${description}`,
      kernel: passes.run(
        `gpu ${role}`,
        isCold ? { ...own, body: coldLoops(own.body) } : own,
        forGpus(sites),
      ),
    };
  };

  return {
    kernel,
    usage: usageOf(kernel),
    variants: [...forms, ...(packed ? [packed] : [])].map(variant),
    proof: general === proved ? undefined : launchCheck(speculative.needs),
    sequential: (parallel = false) => forJavaScript(general, passes, sites, parallel),
    inLanes: () =>
      forms.map(({ role, kernel: form }) => [
        `${name}_${role}`,
        forWasm(`wasm ${role}`, form, passes, sites),
      ]),
    instrumented() {
      // A device also narrows a value whose only exact use was in code that cannot run.
      const narrowed = [speculative, certain].flatMap(({ routine }) => [
        ...narrowable(routine.body),
      ]);
      return forCheck(typed, passes, sites, narrowed);
    },
    sites,
    passes,
    mayShareView: sameViewTest(speculative.accesses),
  };
}

/** A call counts as progress in a loop that may wait, so the analysis is shown what the small ones do. */
function withSmallCallsInlined(kernel: Kernel): Kernel {
  const { read, written } = usageOf(kernel);
  const mayWait = [...written].some((array) => array.space !== 'private' && read.has(array));
  return mayWait
    ? inlineCalls(kernel, ({ body }) => sizeOfCode(body) <= MAX_POLLING_NODES)
    : kernel;
}

/** Undefined if the kernel has errors. `verifying` checks the IR after every pass. */
export function compileLowered(
  untyped: Kernel,
  reporter: Reporter,
  integers: number[],
  verifying: boolean,
  keepsCalls = false,
): CompiledKernel | undefined {
  const passes = new PassRunner(verifying, reporter.observe);
  passes.after('lower', 'specialise', untyped, false);
  const inlined = passes.after('lower', 'inline', inlineUnprofitable(untyped, keepsCalls), false);
  const represented = represent(inlined, reporter, integers);
  if (!represented) return undefined;
  const { kernel: typed, strings, inexact } = represented;
  checkBarriers(typed, reporter);
  const wait = checkWaits(withSmallCallsInlined(typed), reporter);
  if (reporter.count > 0) return undefined;

  const { kernel, log } = expandLogs(typed, strings);
  const compiled = optimise(passes.after('lower', 'represent', kernel, true), passes);
  // Outside any branch, no variant explains a member that is not there.
  for (const { at } of compiled.kernel.body.filter(
    (stmt) => stmt.kind === 'fail' && stmt.reason === 'absent',
  )) {
    reporter.report(problem('unknown-member', at!, reporter.text(at!).replace(/^.*\./, '')));
  }
  if (reporter.count > 0) return undefined;
  if (!typed.options.grad) return { ...compiled, log, inexact, wait };
  const { kernel: reversed, adjoints } = reverseOf(typed);
  const isSmall = sizeOfCode(reversed.body) <= MAX_PROVED_REVERSE;
  const backward = {
    ...optimise(passes.after('lower', 'reverse', reversed, true), passes, isSmall),
    inexact: [],
  };
  return { ...compiled, log, inexact, wait, reverse: { compiled: backward, adjoints } };
}
