// What only some kernels need: schedules, records, the console, seeds, checks of imported helpers, and more memory than WGSL has.
// A browser bundle has it only if it holds such a kernel.
import type { Artifact } from '../artifact';
import { OVERFLOW } from '../backends/webgpu/overflow';
import { SuperstepError } from '../errors';
import { checkAssumptions, linked } from '../helpers';
import { definePlainKernel } from '../kernel';
import { IN_NODE } from '../platform';
import { logView, printAfter } from './log';
import { fits } from '../memory/pack';
import { hasAxes, viewOfPlain } from './nested';
import { checkObjects } from './objects';
import { blockWithin, lackOfRoom } from './room';
import { chooseSchedule, fixedArguments, hasScratch, reserveScratch, scratchOf } from './schedules';
import { seeded } from './seed';

const schedules = { chooseSchedule, fixedArguments, hasScratch, reserveScratch, scratchOf };
const ALL = {
  blockWithin,
  lackOfRoom,
  seeded,
  checkAssumptions,
  linked,
  logView,
  printAfter,
  checkObjects,
  viewOfPlain,
  hasAxes,
  fits,
  schedules,
  overflow: OVERFLOW,
};

type Extras = typeof ALL;

export let loaded: Extras | undefined;

export const loadExtras = (): Extras => (loaded = ALL);

/** What compiled code calls in place of a kernel. It is not for hand-written code. */
export function defineKernel(...versions: Artifact[]): ReturnType<typeof definePlainKernel> {
  loadExtras();
  return definePlainKernel(...versions);
}

export function extras(): Extras {
  if (IN_NODE) return loadExtras();
  if (loaded) return loaded;
  throw new SuperstepError(
    'not-a-kernel',
    'This kernel is of another copy of Superstep. Bundle only one.',
  );
}
