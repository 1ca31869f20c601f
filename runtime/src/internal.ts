// What the other packages need of the runtime. It ships as superstep/internal, so that superstep/std and
// superstep/graph share the app's runtime, and may change in any release.
export * from './index';

// The formats that the compiler writes.
export * from './artifact';
export * from './loops/format';
export { methodDigest, methodMark, wordsOf } from './loops/methods';
export { philoxIn } from './philox';

export { readNote, writeNote } from './cache/notes';
export { debug, settings } from './config';
export { Context } from './context';
export { adapterOf, bestFirst, deviceOf, targetOf } from './devices';
export { asSuperstepError, messageOf, show } from './errors';
export type { Executor } from './executor';
export { kernelOf } from './kernel';
export { readCall, type Call, type Operand } from './launch/call';
export { loadExtras } from './launch/extras';
export { chooseExecutor, holds } from './launch/placement';
export { refusal, type Plan } from './launch/plan';
export { holdPlans, planFor } from './launch/programs';
export { mayPay } from './launch/schedules';
export { freshSeed, isUnseeded } from './launch/seed';
export { runSeries } from './launch/series';
export { chooseBlock, type Geometry } from './launch/shape';
export { losesToCpu } from './launch/speeds';
export { filledExtent } from './launch/submit';
export { chooseVersion, inputsOf, label } from './launch/versions';
export { bytesOf, classNameOf, elementOf, overlaps, sizeOf, type Extent } from './memory/elements';
export { IntervalMap } from './memory/intervals';
export { Refusal } from './memory/poison';
export type { Block } from './memory/pool';
export { Ranges } from './memory/ranges';
export { readBehind } from './memory/results';
export type { Storage, View } from './memory/storage';
export { inTurn } from './memory/turns';
export { contentsOf, type VectorData } from './memory/vector';
export { borrow, mailboxOn, reinterpret, vectorOver, viewOf } from './memory/views';
export { RECORD, recorders, type Observer, type Part, type Writer } from './recorder';
export { dependencesOf } from './replay/dependences';
export { Replay, type ReplayedLaunch } from './replay/replay';
export { eagerly, isPromise, type Steps } from './steps';
export { oneAtATime } from './waiting';
