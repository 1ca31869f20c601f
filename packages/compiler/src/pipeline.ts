// From a represented kernel to the variants that the targets print. Each target lists its own further passes.
import type { Log } from '@superstep/runtime';
import type { Multiple } from './analysis/indexes';
import type { Access } from './analysis/ranges/expressions';
import { sameViewTest, usageOf, type Usage } from './analysis/usage';
import type { ArrayVariable, Expr, Kernel, Span, Variable } from './ir/nodes';
import { pass, type Pass, type PassRunner } from './ir/pass';
import { shareSubexpressions } from './optimise/common';
import { hoistInvariants } from './optimise/invariants';
import { tidy } from './optimise/tidy';
import { coldLoops } from './optimise/unroll';
import { holdWideAs } from './represent/wide';
import type { Form as Scheduled } from './schedule/gpu/form';
import { schedulesOf } from './schedule/gpu/index';
import { shortLengthsOf } from './schedule/gpu/lengths';
import { describeStep } from './schedule/gpu/steps';
import { LANES, pack } from './schedule/pack';
import { holdRecords } from './schedule/records';
import type { Sequential } from './schedule/sequential';
import { widen } from './schedule/widen';
import {
  cpuSchedule,
  forCheck,
  forJavaScript,
  wasmEntries,
  type Instrumented,
} from './targets/cpu';
import { agreeOnBranches } from './targets/legalise/agree';
import { giveLoopsExits } from './targets/legalise/endless';
import { checkAccesses, endLoopsOnFault, guardWrites, Sites } from './targets/legalise/guards';
import { tablesAsBits } from './targets/legalise/targets';
import { divideUnsigned } from './targets/legalise/unsigned';
import { Names } from './targets/names';
import { markUnfused } from './targets/precision/fusing';
import { BOUNDS_ON_SINGLES, RANGE_TESTS } from './targets/precision/index';
import { splitLongSums } from './targets/precision/sums';

export interface Variant {
  role: 'general' | 'proved' | 'packed' | `schedule ${number}`;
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
  /** Its `general` variant, before any code is moved. */
  kernel: Kernel;
  usage: Usage;
  /** For GPUs. */
  variants: Variant[];
  /** Whether a launch may run the `proved` variant. Absent if there is none. */
  proof?: Expr;
  /** Whether a launch may run this version at all, as far as its sizes go. */
  fits?: Expr;
  /** The parameters that a GPU's driver may be given as constants. */
  fixable: Variable[];
  /** Other ways to lay its threads on a GPU. Each is compiled as a kernel of its own. */
  schedules(): { forms: { form: Scheduled; compiled: CompiledKernel }[]; obstacles: string[] };
  /** With `parallel`, other cores run it at the same time. */
  sequential(parallel?: boolean): Sequential;
  /** For WebAssembly, by the entry point of each variant that it has. */
  inLanes(): [string, Sequential][];
  /** Sentences on its schedule on `wasm`, and on what ruled out a better one. */
  cpuSchedule(): string[];
  /** For the `check` device. */
  instrumented(): Instrumented;
  log?: Log;
  /** A loop that waits for another block, for which a device needs the feature `progress`. */
  wait?: Span;
  /** For a `grad` kernel. */
  reverse?: { compiled: CompiledKernel; adjoints: number[] };
  sites: Sites;
  passes: PassRunner;
  mayShareView(a: ArrayVariable, b: ArrayVariable): boolean;
}

const AFTER_RANGES: Pass[] = [
  pass('hoist-invariants', hoistInvariants),
  pass('share-subexpressions', shareSubexpressions),
  pass('tidy', tidy),
];

const forGpus = (sites: Sites): Pass[] => [
  pass('mark-unfused', markUnfused),
  pass('divide-unsigned', divideUnsigned),
  pass('wide-as-i64', (kernel) => holdWideAs(kernel, 'i64')),
  pass('tables-as-bits', tablesAsBits),
  pass('check-accesses', (kernel) => checkAccesses(kernel, sites)),
  pass('guard-writes', guardWrites),
  pass('end-loops-on-fault', endLoopsOnFault),
  pass('give-loops-exits', giveLoopsExits),
  pass('agree', agreeOnBranches),
];

const DESCRIPTIONS: Record<string, string> = {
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

/** A kernel with its numbers represented: for any launch, and for one that passes `proof`. */
export interface Represented {
  general: Kernel;
  proved: Kernel;
  proof?: Expr;
  fits?: Expr;
  accesses: Access[];
}

/** Whether it has arithmetic that 32-bit integers would do faster. */
const hasWideNumbers = (kernel: Kernel): boolean =>
  usageOf(kernel).types.has('wide') || usageOf(kernel).operations.has('nearIndex');

/** One of a kernel's schedules, ready for the targets. */
function compileForm(whole: CompiledKernel, form: Scheduled, number: number): CompiledKernel {
  const { passes, sites, fixable, variants } = whole;
  const stage = `schedule ${number}` as const;
  const kernel = passes.run(stage, passes.after(stage, 'schedule', form.kernel), [
    pass('split-long-sums', (laid) => splitLongSums(laid, form.isLong)),
    ...forGpus(sites),
  ]);
  const settings = kernel.params
    .slice(whole.kernel.params.length)
    .filter((param) => param.kind === 'variable');
  const entry = variants[0].entry.replace(/general$/, `schedule${number}`);
  const description = `${kernel.name}: ${form.steps.map(describeStep).join('; ')}.`;
  return {
    ...whole,
    kernel,
    usage: usageOf(kernel),
    variants: [{ role: stage, entry, description, kernel }],
    fixable: [...fixable, ...settings],
  };
}

/** Only a kernel that `usually` runs gets schedules. */
export function variantsOf(
  represented: Represented,
  passes: PassRunner,
  usually = true,
): CompiledKernel {
  const { general: kernel, proof, fits, accesses } = represented;
  const sites = new Sites();
  const general = passes.run('general', kernel, AFTER_RANGES);
  const proved = passes.run('proved', represented.proved, AFTER_RANGES);
  const packed = packedForm(proved);
  if (packed) passes.after('packed', 'pack', packed.kernel);

  // With no guard and no wide arithmetic to lose, a third copy of the kernel would gain little.
  const sparesProved =
    general === proved || (packed?.width && kernel.options.unchecked && !hasWideNumbers(general));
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
      kernel: passes.run(`gpu ${role}`, isCold ? { ...own, body: coldLoops(own.body) } : own, [
        ...BOUNDS_ON_SINGLES,
        ...forGpus(sites),
      ]),
    };
  };

  const onCpu = { passes, sites, mayShareView: sameViewTest(accesses) };
  const isTuned = usually && !kernel.options.unscheduled;
  let schedules: ReturnType<CompiledKernel['schedules']> | undefined;
  const schedule = (): NonNullable<typeof schedules> => {
    // An element-wise kernel has all that it needs in its packets.
    if (!isTuned || packed?.lanes) return { forms: [], obstacles: [] };
    const { forms: laid, obstacles } = schedulesOf(passes.run('gpu proved', proved, RANGE_TESTS));
    return {
      forms: laid.map((form, i) => ({ form, compiled: compileForm(compiled, form, i + 1) })),
      obstacles,
    };
  };
  const compiled: CompiledKernel = {
    kernel,
    fixable: isTuned && !kernel.wholeBlocks ? shortLengthsOf(proved) : [],
    schedules: () => (schedules ??= schedule()),
    usage: usageOf(kernel),
    variants: [...forms, ...(packed ? [packed] : [])].map(variant),
    proof,
    fits,
    sequential: (parallel = false) => forJavaScript(general, onCpu, parallel),
    inLanes: () => wasmEntries(name, forms, onCpu, isTuned),
    cpuSchedule: () => cpuSchedule(proved, onCpu),
    instrumented: () => forCheck(kernel, passes, sites),
    ...onCpu,
  };
  return compiled;
}
