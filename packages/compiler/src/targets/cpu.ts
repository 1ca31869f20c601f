// The passes that ready a kernel for the CPU's targets. Each list ends with loops over the threads.
import type { Checked } from '@superstep/runtime';
import { expandLoops, expandSwitches } from '../ir/expand';
import type { ArrayVariable, Kernel, KernelOptions } from '../ir/nodes';
import { pass, type Pass, type PassRunner } from '../ir/pass';
import { isLoop, someStatement } from '../ir/walk';
import { countLoops } from '../optimise/count-loops';
import { closeFunctions } from '../optimise/functions';
import { hoistInvariants } from '../optimise/invariants';
import { arraysAsVariables } from '../optimise/scalars';
import { tidy } from '../optimise/tidy';
import { unrollShort } from '../optimise/unroll';
import type { MayShareView } from '../schedule/cpu/aliases';
import { addInterior } from '../schedule/cpu/interior';
import { explainSchedule } from '../schedule/cpu/explain';
import { gatherUpdates } from '../schedule/cpu/gather';
import { holdElements } from '../schedule/cpu/hold';
import { scheduleOf } from '../schedule/cpu/index';
import { gridRoutine } from '../schedule/cpu/grids';
import { makeSequential, type Manner, type Sequential } from '../schedule/sequential';
import { JAVASCRIPT } from './c-like/javascript';
import { resumableClosure } from './c-like/suspension';
import { watchDigits } from './check/digits';
import { spreadArrays, watchMemory } from './check/memory';
import { tell } from './check/probes';
import { agreeOnBranches } from './legalise/agree';
import { isCpuAtomic, legaliseAtomics, plainAtomics } from './legalise/atomics';
import { checkAccesses, guardWrites, restoreGuards, type Sites } from './legalise/guards';
import { forTarget } from './legalise/targets';
import { singleLanes } from './legalise/warps';
import { BOUNDS_ON_SINGLES, RANGE_TESTS } from './precision/index';
import { splitLongSums } from './precision/sums';
import { link, rulesFor } from './rules';

/** How many statements a hint may turn one loop into. An engine does not optimise a very long function. */
const MAX_HINTED = { wasm: 256, js: 128 };

/** A thread cannot pause in a case of a `switch`. */
const exposeLongLoops = (kernel: Kernel): Kernel =>
  expandSwitches(kernel, (stmt) =>
    someStatement([stmt], (one) => isLoop(one) || one.kind === 'invoke'),
  );

const start = (target: string): Pass[] => [
  pass('pick-target', (kernel) => forTarget(kernel, target, target === 'check')),
  pass('warps', singleLanes),
];

/** What the passes need besides the kernel. */
export interface OnCpu {
  passes: PassRunner;
  sites: Sites;
  mayShareView: MayShareView;
}

/** With `mayShareView`, atomic updates are gathered. */
function overThreads(
  stage: string,
  kernel: Kernel,
  passes: PassRunner,
  manner?: Manner,
  mayShareView?: MayShareView,
): Sequential {
  const closed = passes.run(stage, kernel, [
    pass('expose-long-loops', exposeLongLoops),
    pass('agree', agreeOnBranches),
    pass('close-functions', closeFunctions),
  ]);
  return passes.run(
    stage,
    passes.after(stage, 'loop-over-threads', makeSequential(closed, manner)),
    [
      pass('gather-updates', (routine) =>
        mayShareView ? gatherUpdates(routine, closed, mayShareView) : routine,
      ),
      pass('count-loops', countLoops),
      // What is the same for every thread is now invariant too.
      ...(manner?.trace ? [] : [pass<Sequential>('hoist-invariants', hoistInvariants)]),
      pass('expand-loops', expandLoops),
      pass('tidy', tidy),
    ],
  );
}

const asClosure = (
  stage: string,
  routine: Sequential,
  passes: PassRunner,
  options: KernelOptions,
): Sequential =>
  passes.run(stage, routine, [
    pass('make-resumable', resumableClosure),
    link(rulesFor(JAVASCRIPT, options)),
  ]);

export function forJavaScript(
  kernel: Kernel,
  { passes, sites, mayShareView }: OnCpu,
  parallel: boolean,
): Sequential {
  const stage = parallel ? 'js for workers' : 'js';
  const isContended = ({ space }: ArrayVariable): boolean => parallel && space === 'buffer';
  const legal = passes.run(stage, kernel, [
    ...start('js'),
    pass('unroll', (form) => unrollShort(form, MAX_HINTED.js)),
    pass('check-accesses', (form) => checkAccesses(form, sites)),
    pass('atomics', (form) => plainAtomics(form, isContended)),
    // A typed array drops a write outside it by itself.
    pass('guard-writes', (form) => guardWrites(form, ({ space }) => space === 'private')),
    pass('tidy', tidy),
    // A store into a Float32Array rounds, and an assignment in JavaScript does not.
    pass('arrays-as-variables', (form) =>
      arraysAsVariables(form, ({ element, literal }) => literal || element !== 'f32'),
    ),
  ]);
  const routine = passes.run(stage, overThreads(stage, legal, passes, {}, mayShareView), [
    pass('legalise-atomics', (form) => legaliseAtomics(form, isCpuAtomic)),
  ]);
  return asClosure(stage, routine, passes, kernel.options);
}

function inLanes(
  stage: string,
  kernel: Kernel,
  { passes, sites, mayShareView }: OnCpu,
): Sequential {
  const legal = passes.run(stage, kernel, [
    ...start('wasm'),
    pass('expand-switches', expandSwitches),
    pass('unroll', (form) => unrollShort(form, MAX_HINTED.wasm)),
    pass('check-accesses', (form) => checkAccesses(form, sites)),
    pass('atomics', (form) => plainAtomics(form, ({ space }) => space !== 'private')),
    pass('guard-writes', guardWrites),
    pass('tidy', tidy),
    pass('arrays-as-variables', arraysAsVariables),
  ]);
  const hasOwnLanes = someStatement(
    legal.body,
    (one) => one.kind === 'for' && one.schedule === 'lane',
  );
  return overThreads(stage, legal, passes, { lanes: !hasOwnLanes }, mayShareView);
}

/** The kernel on a grid of its own, if it gains by one. `WasmEntry` says how a launch finds these. */
function scheduledEntries(entry: string, kernel: Kernel, cpu: OnCpu): [string, Sequential][] {
  const [stage, { passes, mayShareView }] = ['wasm scheduled', cpu];
  const { schedule: scheduled } = scheduleOf(
    passes.run(stage, kernel, RANGE_TESTS),
    mayShareView,
    splitLongSums,
  );
  if (!scheduled) return [];
  return [
    [`${entry}_grid`, gridRoutine(scheduled)],
    [`${entry}_scheduled`, inLanes(stage, passes.after(stage, 'schedule', scheduled.kernel), cpu)],
  ];
}

/** The last of `variants` is the one that usually runs. Only it gets more code, if the kernel `isTuned`, and its entry comes last. */
export function wasmEntries(
  name: string,
  variants: { role: string; kernel: Kernel }[],
  cpu: OnCpu,
  isTuned: boolean,
): [string, Sequential][] {
  return variants.flatMap(({ role, kernel }, i): [string, Sequential][] => {
    const [entry, stage] = [`${name}_${role}`, `wasm ${role}`];
    const isUsual = isTuned && i === variants.length - 1;
    const scheduled = isUsual ? scheduledEntries(entry, kernel, cpu) : [];
    const held = cpu.passes.run(stage, kernel, [
      ...BOUNDS_ON_SINGLES,
      pass('hold-elements', (form) => holdElements(form, cpu.mayShareView)),
      pass('add-interior', (form) =>
        isUsual && scheduled.length === 0 ? addInterior(form, kernel) : form,
      ),
    ]);
    const routine = inLanes(stage, held, cpu);
    return [...scheduled, [entry, routine]];
  });
}

export function cpuSchedule(kernel: Kernel, { passes, mayShareView }: OnCpu): string[] {
  const tested = passes.run('wasm scheduled', kernel, RANGE_TESTS);
  return explainSchedule(tested, scheduleOf(tested, mayShareView, splitLongSums), mayShareView);
}

export interface Instrumented {
  routine: Sequential;
  arrays: Checked['arrays'];
}

export function forCheck(typed: Kernel, passes: PassRunner, sites: Sites): Instrumented {
  const bare = passes.run('check', typed, [
    ...start('check'),
    pass('restore-guards', restoreGuards),
    pass('tidy', tidy),
    ...BOUNDS_ON_SINGLES,
  ]);
  const checked = passes.run('check', bare, [
    pass('watch-digits', (form) => watchDigits(form, sites)),
    pass('check-accesses', (form) => checkAccesses(form, sites)),
  ]);
  const { kernel, arrays } = watchMemory(checked, sites, spreadArrays(bare));
  const routine = overThreads('check', passes.after('check', 'watch-memory', kernel), passes, {
    trace: tell,
  });
  return {
    routine: asClosure('check', routine, passes, { ...typed.options, strict: true }),
    arrays,
  };
}
