// Picks one of a kernel's schedules for a launch on a GPU, and the arguments that a driver gets as constants.
import { volume, type Artifact, type Schedule } from '../artifact';
import type { Adapter } from '../backend';
import { settings } from '../config';
import type { Context } from '../context';
import type { CommandQueue } from '../executor';
import { inflate } from '../files';
import { overlaps } from '../memory/elements';
import type { Call } from './call';
import { lay, SCRATCH_BYTES, type Hardware, type Laid } from './layouts';
import { isAligned, isSameList, refusal } from './plan';

/** A launch as one of its kernel's schedules runs it. */
export interface Scheduled extends Laid {
  /** The schedule as a kernel of its own. */
  artifact: Artifact;
  values: number[];
}

const THREADS: Record<string, number> = { discrete: 2 ** 18, integrated: 2 ** 15 };
/** Small enough that small launches take every path. */
const EAGER_THREADS = 2 ** 11;

const MOST_FIXED_LENGTH = 32;
/** Each costs a compilation, which only a large launch repays. */
const MOST_FIXINGS = 4;
const LEAST_FIXING_THREADS = 2 ** 16;

const GPU_TARGETS = new Set(['cuda', 'opencl', 'spirv', 'wgsl']);

function hardwareOf({ target, device }: Adapter): Hardware | undefined {
  const { schedule } = settings();
  const isEager = schedule === 'always';
  const threads = isEager ? EAGER_THREADS : THREADS[device.kind];
  if (schedule === 'off' || !threads || !GPU_TARGETS.has(target)) return undefined;
  return { threads, isEager, swapsFloats: target !== 'cuda', unrolls: target !== 'wgsl' };
}

/** Whether a launch of these sizes would take it on any kind of GPU. */
export const mayPay = (layout: Schedule['layout'], sizes: number[]): boolean =>
  sizes[0] > 0 &&
  Object.values(THREADS).some((threads) =>
    lay(layout, sizes, { threads, swapsFloats: false, unrolls: true, isEager: false }),
  );

/** The schedule as a kernel of its own, with the code for one target. */
function artifactOfSchedule(
  whole: Artifact,
  { code }: Schedule,
  target: Adapter['target'],
): Artifact {
  const { name, file, line, format, sites, advice, axes, unbounded, splitsAlongX } = whole;
  const source = (own: string, packed?: string): string | undefined =>
    own === target && packed ? String(inflate(packed)) : undefined;
  return {
    ...{ name, file, line, format, sites, advice, axes, unbounded, splitsAlongX, ...code },
    cuda: source('cuda', code.cuda),
    opencl: source('opencl', code.opencl),
    openclInSoftware: source('opencl', code.openclInSoftware),
    spirv:
      target === 'spirv'
        ? code.spirv?.map((one) => ({ ...one, data: inflate(one.data as string) }))
        : undefined,
    params: [...whole.params, ...code.params],
    arguments: [],
    required: 0,
    wholeBlocks: true,
  };
}

export const hasScratch = ({ params }: Artifact): boolean => !!params.at(-1)?.isScratch;

const artifacts = new WeakMap<Schedule, WeakMap<Adapter, Artifact | false>>();

/** False if the device cannot run it. */
function artifactOn(call: Call, schedule: Schedule, adapter: Adapter): Artifact | false {
  if (!artifacts.has(schedule)) artifacts.set(schedule, new WeakMap());
  const known = artifacts.get(schedule)!;
  if (!known.has(adapter)) {
    const artifact = artifactOfSchedule(call.artifact, schedule, adapter.target);
    const { threads } = call.geometry;
    const own = { ...call, artifact, values: [], geometry: { threads, block: artifact.block } };
    const arrays = artifact.params.filter((param) => param.array && (param.reads || param.writes));
    // Whoever prebuilt a kernel wants nothing compiled at its launch.
    const isReady = !adapter.hasBinary?.(call.artifact) || !!adapter.hasBinary(artifact);
    known.set(
      adapter,
      isReady && arrays.length <= adapter.limits.arrays && !refusal(own, adapter, true) && artifact,
    );
  }
  return known.get(adapter)!;
}

/** A schedule takes it that what a thread writes through one argument, none reads through another. */
const hasOverlap = ({ operands }: Call): boolean =>
  operands.some(
    (a) =>
      a.param.writes &&
      operands.some(
        (b) => b !== a && b.view!.storage === a.view!.storage && overlaps(a.view!, b.view!),
      ),
  );

/** The launch must have passed the kernel's proof. */
export function chooseSchedule(
  call: Call,
  adapter: Adapter,
  isShared: boolean,
): Scheduled | undefined {
  const { artifact: whole, values } = call;
  const hardware = hardwareOf(adapter);
  if (!hardware || (isShared && hasOverlap(call))) return undefined;
  const { length } = whole.schedules!;
  // So that launches of several sizes try them all.
  const first = hardware.isEager ? volume(call.geometry.threads) % 7 : 0;
  for (let i = 0; i < length; i++) {
    const schedule = whole.schedules![(first + i) % length];
    const sizes = schedule.sizes(values);
    const laid =
      sizes[0] * (schedule.layout.kind === 'boxes' ? sizes[1] * sizes[2] : 1) > 0 &&
      lay(schedule.layout, sizes, hardware);
    // WGSL binds a shared buffer as one type, which rules out its words.
    const isBound = !(isShared && schedule.aligned && adapter.target === 'wgsl');
    const artifact =
      laid &&
      isBound &&
      isAligned(call, schedule.aligned, 4) &&
      artifactOn(call, schedule, adapter);
    if (!artifact) continue;
    const own = values.slice(0, whole.params.length);
    const append = (value: number): number => own.push(value);
    laid.settings.forEach(append);
    if (hasScratch(artifact)) append(SCRATCH_BYTES / 8);
    call.geometry.threads.forEach(append);
    laid.groups.forEach(append);
    artifact.block!.forEach(append);
    return {
      groups: laid.groups,
      settings: laid.settings,
      isLayered: laid.isLayered,
      artifact,
      values: own,
    };
  }
  return undefined;
}

/** Positions of arguments, each followed by its value. */
export type Fixed = number[];

const fixings = new WeakMap<Artifact, Fixed[]>();

function mayFix(artifact: Artifact, lengths: Fixed): boolean {
  const known = fixings.get(artifact) ?? [];
  if (known.some((one) => isSameList(one, lengths))) return true;
  if (known.length >= MOST_FIXINGS) return false;
  fixings.set(artifact, [...known, [...lengths]]);
  return true;
}

/** The arguments that become constants: short lengths of loops, and all of a schedule's settings. */
export function fixedArguments(
  { artifact, values, geometry, scheduled }: Call,
  adapter: Adapter,
): Fixed | undefined {
  const hardware = hardwareOf(adapter);
  if (!hardware || adapter.hasBinary?.(artifact)) return undefined;
  let fixed: Fixed = [];
  if (artifact.lengths && (hardware.isEager || volume(geometry.threads) >= LEAST_FIXING_THREADS)) {
    for (const at of artifact.lengths)
      if (values[at] >= 0 && values[at] <= MOST_FIXED_LENGTH) fixed.push(at, values[at]);
    if (fixed.length > 0 && (!mayFix(artifact, fixed) || adapter.whyNoCompiler?.())) fixed = [];
  }
  scheduled?.settings.forEach((value, i) => fixed.push(artifact.params.length + i, value));
  return fixed.length > 0 ? fixed : undefined;
}

const scratches = new WeakMap<object, unknown>();

/** A driver that allocates by promise has one queue, which gets its buffer here. */
export async function reserveScratch({ driver, main }: Context): Promise<void> {
  if (!scratches.has(main.queue)) scratches.set(main.queue, driver.allocate(SCRATCH_BYTES));
  try {
    scratches.set(main.queue, await scratches.get(main.queue));
  } catch (error) {
    scratches.delete(main.queue);
    throw error;
  }
}

/** The commands of a queue run in order, so they can all use one buffer. */
export function scratchOf({ context, queue }: CommandQueue): unknown {
  if (!scratches.has(queue)) scratches.set(queue, context.driver.allocate(SCRATCH_BYTES));
  return scratches.get(queue);
}
