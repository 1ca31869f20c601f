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
import { BOUNDS_ON_SINGLES } from './precision/index';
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

function overThreads(
  stage: string,
  kernel: Kernel,
  passes: PassRunner,
  manner?: Manner,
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
  passes: PassRunner,
  sites: Sites,
  parallel: boolean,
): Sequential {
  const stage = parallel ? 'js for workers' : 'js';
  const isContended = ({ space }: ArrayVariable): boolean => parallel && space === 'buffer';
  const legal = passes.run(stage, kernel, [
    ...start('js'),
    pass('unroll', (form) => unrollShort(form, MAX_HINTED.js)),
    pass('check-accesses', (form) => checkAccesses(form, sites)),
    pass('atomics', (form) => legaliseAtomics(plainAtomics(form, isContended), isCpuAtomic)),
    // A typed array drops a write outside it by itself.
    pass('guard-writes', (form) => guardWrites(form, ({ space }) => space === 'private')),
    pass('tidy', tidy),
    // A store into a Float32Array rounds, and an assignment in JavaScript does not.
    pass('arrays-as-variables', (form) =>
      arraysAsVariables(form, ({ element, literal }) => literal || element !== 'f32'),
    ),
  ]);
  return asClosure(stage, overThreads(stage, legal, passes), passes, kernel.options);
}

export function forWasm(
  stage: string,
  kernel: Kernel,
  passes: PassRunner,
  sites: Sites,
): Sequential {
  const legal = passes.run(stage, kernel, [
    ...BOUNDS_ON_SINGLES,
    ...start('wasm'),
    pass('expand-switches', expandSwitches),
    pass('unroll', (form) => unrollShort(form, MAX_HINTED.wasm)),
    pass('check-accesses', (form) => checkAccesses(form, sites)),
    pass('atomics', (form) => plainAtomics(form, ({ space }) => space !== 'private')),
    pass('guard-writes', guardWrites),
    pass('tidy', tidy),
    pass('arrays-as-variables', arraysAsVariables),
  ]);
  return overThreads(stage, legal, passes, { lanes: true });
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
