// What only some kernels need: records, the console, and checks of imported helpers. A browser bundle
// has it only if it holds such a kernel.
import { SuperstepError } from './errors';
import { checkAssumptions, linked } from './helpers';
import { logView, printAfter } from './launch/log';
import { checkObjects, RecordArguments } from './launch/objects';
import { IN_NODE } from './platform';

const ALL = { checkAssumptions, linked, logView, printAfter, checkObjects, RecordArguments };

type Extras = typeof ALL;

export let loaded: Extras | undefined;

export const loadExtras = (): Extras => (loaded = ALL);

export function extras(): Extras {
  if (IN_NODE) return loadExtras();
  if (loaded) return loaded;
  throw new SuperstepError(
    'not-a-kernel',
    'This kernel is of another copy of Superstep. Bundle only one.',
  );
}
