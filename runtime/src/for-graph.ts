// What superstep/graph needs of the runtime beyond its public names. The two ship together.
import type { ElementType } from './artifact';
import { gridOf } from './backends/cpu/job';
import { threadCount, wakeWorkers } from './backends/cpu/pool';
import { readNote, writeNote } from './cache/notes';
import { debug, settings } from './config';
import { Context } from './context';
import { adapterOf, bestFirst, deviceOf } from './devices';
import { asSuperstepError, show } from './errors';
import { faultError } from './faults';
import { kernelOf } from './kernel';
import { readCall } from './launch/call';
import { dispatchPaced, hasWatchdog, isPaced, needsPacing, PART_MS } from './launch/pacing';
import { chooseExecutor, holds } from './launch/placement';
import { refusal } from './launch/plan';
import { compilePlan, evict, planFor } from './launch/programs';
import { chooseBlock } from './launch/shape';
import { dispatchAll, filledExtent, groupsOf } from './launch/submit';
import { chooseVersion, inputsOf, label } from './launch/versions';
import { Elements } from './memory/contents';
import { sizeOf, type Extent, type TypedArray } from './memory/elements';
import { Refusal } from './memory/poison';
import { makeView, type Storage } from './memory/storage';
import { inTurn } from './memory/turns';
import { contentsOf, vectorOf, type Vector } from './memory/vector';
import { announce, listeners } from './profile/spans';
import { recorders } from './recorder';
import { totals } from './stats';

/** It does not keep the storage's own Vector from being collected. */
function vectorOver<Data extends TypedArray>(
  storage: Storage,
  type: ElementType,
  { begin, end }: Extent,
): Vector<Data> {
  const size = sizeOf(type);
  return vectorOf(new Elements(makeView(storage, type, begin / size, (end - begin) / size)));
}

/** It is not for hand-written code, and may change in any release. */
export const forGraph = {
  adapterOf,
  announce,
  asSuperstepError,
  bestFirst,
  chooseBlock,
  chooseExecutor,
  chooseVersion,
  compilePlan,
  contentsOf,
  Context,
  debug,
  deviceOf,
  dispatchAll,
  dispatchPaced,
  evict,
  faultError,
  filledExtent,
  gridOf,
  groupsOf,
  hasWatchdog,
  holds,
  inputsOf,
  inTurn,
  isPaced,
  kernelOf,
  label,
  listeners,
  needsPacing,
  PART_MS,
  planFor,
  readCall,
  readNote,
  recorders,
  refusal,
  Refusal,
  settings,
  show,
  threadCount,
  totals,
  vectorOver,
  wakeWorkers,
  writeNote,
};
