// What only some kernels need: schedules, records, the console, and checks of imported helpers.
// A browser bundle has it only if it holds such a kernel.
import type { Artifact } from '../artifact';
import { SuperstepError } from '../errors';
import { checkAssumptions, linked } from '../helpers';
import { definePlainKernel } from '../kernel';
import { logView, printAfter } from './log';
import { checkObjects, RecordArguments } from './objects';
import { chooseSchedule, fixedArguments, hasScratch, reserveScratch, scratchOf } from './schedules';
import { IN_NODE } from '../platform';

const schedules = { chooseSchedule, fixedArguments, hasScratch, reserveScratch, scratchOf };
const ALL = {
  checkAssumptions,
  linked,
  logView,
  printAfter,
  checkObjects,
  RecordArguments,
  schedules,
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
