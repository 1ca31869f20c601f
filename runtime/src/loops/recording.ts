// `superstep run --record` names a folder. Each thread times its loops in every place, and adds what it saw to a file there.
import { environment } from '../config';
import { appendTo } from '../files';
import type { Steps } from '../steps';
import { isBusy } from './busy';
import { calleesOf } from './callees';
import type { Size } from './choice';
import { RECORDING_VARIABLE, type LoopSpec, type Observation, type SeenCallee } from './format';
import { decline } from './guards';
import { configuredDevice, cpuFor, open, searchForGpu, type Job } from './places';
import { Run } from './run';

/** The original is timed on its first calls, by the last of which V8 has optimised it. */
const TIMED_CALLS = 3;
const OBSERVED_CALLS = 1000;
/** A prime, so that each of a loop's variables gets its turn. */
const LATER_ONE_IN = 101;

const observations = /* @__PURE__ */ new WeakMap<Size, Observation>();
let file: string | undefined;

export const isRecording = (): boolean => !!environment(RECORDING_VARIABLE);

function write(observation: Observation | SeenCallee): void {
  file ??= `${environment(RECORDING_VARIABLE)}/${Math.random().toString(36).slice(2)}`;
  try {
    appendTo(file, `${JSON.stringify(observation)}\n`);
  } catch {
    // A child process may outlive the run, and its folder.
  }
}

const seenCallees = /* @__PURE__ */ new WeakMap<LoopSpec, { calls: number; known: Set<string> }>();

/** A loop that is called often is looked at only now and then. */
export function recordCallees(
  spec: LoopSpec,
  name: string,
  value: unknown,
  members: string[],
): void {
  const seen = seenCallees.get(spec) ?? { calls: 0, known: new Set() };
  seenCallees.set(spec, seen);
  if (++seen.calls > OBSERVED_CALLS && seen.calls % LATER_ONE_IN !== 0) return;
  for (const callee of calleesOf(name, value, members)) {
    const key = JSON.stringify(callee);
    if (!seen.known.has(key)) write({ origin: spec.origin!, callee });
    seen.known.add(key);
  }
}

/** Counts a call, and tells whether that is all that is wanted of it. */
export function countCall(size: Size): boolean {
  const observation = observations.get(size);
  if (!observation || ++observation.calls <= TIMED_CALLS) return false;
  if (Number.isInteger(Math.log2(observation.calls))) write(observation);
  return true;
}

function* timeDevices(observation: Observation, job: Job, inputs: unknown[]): Steps {
  for (const place of ['cpu', 'gpu'] as const) {
    const times = [performance.now()];
    const adapter =
      (yield* configuredDevice(job)) ?? (place === 'cpu' ? cpuFor(job) : yield* searchForGpu(job));
    if (!adapter || (adapter.device.kind === 'cpu') !== (place === 'cpu')) continue;
    // A later call is timed instead.
    if (isBusy(adapter)) decline(`${adapter.device.id} has other work`);
    for (let round = 0; round < 2; round++) {
      yield* new Run(job, yield* open(adapter, job.spec)).execute(inputs, false);
      times.push(performance.now());
    }
    const [cold, warm] = [times[1] - times[0], times[2] - times[1]];
    observation.ms[place] = Math.min(cold, warm);
    observation.startMs[place] = Math.max(cold - warm, 0);
  }
}

/** Gives what to call once the original has run. */
export function* record(job: Job, size: Size, work: number, inputs: unknown[]): Steps<() => void> {
  const { spec, trial } = job;
  if (!observations.has(size)) {
    const types = [...trial.mirrors.all.values()].flatMap(({ positions, type }) =>
      [...positions].map((position) => [spec.arrays[position].name, type]),
    );
    const { origin, line } = spec;
    const seen = {
      origin: origin!,
      line,
      work,
      calls: 1,
      types: Object.fromEntries(types),
      ms: {},
      startMs: {},
    };
    yield* timeDevices(seen, job, inputs);
    observations.set(size, seen);
  }
  const observation = observations.get(size)!;
  const start = performance.now();
  return () => {
    const scaled = ((performance.now() - start) * (observation.work + 1)) / (work + 1);
    observation.ms.original = Math.min(observation.ms.original ?? Infinity, scaled);
    write(observation);
  };
}
