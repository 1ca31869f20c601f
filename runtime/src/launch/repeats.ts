// A kernel's last few launches on Vectors. One that repeats them is spared its checks and its planning.
import { onChange } from '../config';
import type { Executor } from '../executor';
import type { KernelVersions } from '../kernel';
import { contentsOf } from '../memory/vector';
import type { Call } from './call';
import { likelyExecutor } from './placement';
import type { Plan } from './plan';
import { planFor } from './programs';
import { readShape, type Geometry } from './shape';

export interface Repeat {
  /** Its launches share it, so nothing may plan it again. */
  call: Call;
  executor: Executor;
  plan: Plan;
  /** A scalar as it was given, or a Vector's view, which does not keep the Vector alive. */
  inputs: unknown[];
  /** The threads, if the shape was only their number. */
  count: number;
}

interface Recent {
  repeats: Repeat[];
  /** The launches that were no repeat. */
  misses: number;
}

/** Enough for arrays that take turns as input and output. */
const KEPT = 4;
/** A kernel whose arguments keep changing has one launch in so many remembered, and only the next few are looked up. */
const SAMPLING = 61;

let recents = /* @__PURE__ */ new WeakMap<KernelVersions, Recent>();

function forget(): void {
  recents = new WeakMap();
}

function hasInputs({ call, inputs }: Repeat, given: unknown[]): boolean {
  if (given.length !== inputs.length) return false;
  const { params } = call.artifact;
  for (let i = 0; i < inputs.length; i++) {
    if (params[i].array) {
      const view = contentsOf(given[i])?.view;
      if (view !== inputs[i] || view!.storage.disposed) return false;
    } else if (!Object.is(given[i], inputs[i])) return false;
  }
  return true;
}

const isSameSize = (a?: number[], b?: number[]): boolean =>
  a === b || (!!a && !!b && a[0] === b[0] && a[1] === b[1] && a[2] === b[2]);

const isSameGeometry = (a: Geometry, b: Geometry): boolean =>
  isSameSize(a.threads, b.threads) &&
  isSameSize(a.block, b.block) &&
  a.device === b.device &&
  a.stream === b.stream &&
  a.signal === b.signal &&
  a.seed === b.seed;

/** `inputs` are those of the kernel's first version. It throws if the shape is wrong. */
export function findRepeat(
  kernel: KernelVersions,
  shape: unknown,
  inputs: unknown[],
): Repeat | undefined {
  const recent = recents.get(kernel);
  if (!recent || recent.misses % SAMPLING > 2 * KEPT) return undefined;
  const { repeats } = recent;
  for (let i = 0; i < repeats.length; i++) {
    const repeat = repeats[i];
    if (!hasInputs(repeat, inputs)) continue;
    const { artifact, geometry } = repeat.call;
    if (shape !== repeat.count && !isSameGeometry(geometry, readShape(artifact, shape))) continue;
    recent.misses = 0;
    return repeat;
  }
  return undefined;
}

/** Whether the first version's inputs decide all that the checks would find. */
const canRepeat = (
  kernel: KernelVersions,
  { artifact, records }: Call,
  inputs: unknown[],
): boolean =>
  (artifact === kernel[0] || !(artifact.inputs ?? kernel[0].inputs)) &&
  !(records || artifact.log) &&
  inputs.every((input, i) => !artifact.params[i].array || contentsOf(input));

/** For a launch that took the fast path. */
export function remember(
  kernel: KernelVersions,
  shape: unknown,
  inputs: unknown[],
  call: Call,
): void {
  let recent = recents.get(kernel);
  if (!recent) recents.set(kernel, (recent = { repeats: [], misses: 0 }));
  const isDue = recent.misses++ < KEPT || recent.misses % SAMPLING === 0;
  const executor = isDue && canRepeat(kernel, call, inputs) && likelyExecutor(call);
  if (!executor) return;
  onChange.add(forget);
  const repeat = {
    call,
    executor,
    plan: planFor(call, executor.context),
    inputs: inputs.map((input) => contentsOf(input)?.view ?? input),
    count: typeof shape === 'number' ? shape : NaN,
  };
  if (recent.repeats.unshift(repeat) > KEPT) recent.repeats.pop();
}
