// The devices that a loop can run on.
import { missingFeature, type Adapter } from '../backend';
import { readNote, writeNote } from '../cache/notes';
import { environment, settings } from '../config';
import { Context, hasFailed } from '../context';
import {
  adapterNamed,
  adaptersNow,
  findAdapter,
  isBackend,
  ranked,
  surveyAll,
  wasSurveyed,
} from '../devices';
import type { CommandQueue } from '../executor';
import { sizeOf } from '../memory/elements';
import { IN_NODE } from '../platform';
import { valueOf, type Steps } from '../steps';
import { BlockingQueue } from './blocking-queue';
import { calibrate } from './figures';
import type { LoopSpec, LoopVersion } from './format';
import { decline } from './guards';
import type { Trial } from './trial';

export interface Job {
  spec: LoopSpec;
  version: LoopVersion;
  trial: Trial;
}

const BLOCKING_GPUS = ['cuda', 'vulkan', 'opencl'];
/** How long a search that found no GPU is believed. */
const DAY_MS = 86_400_000;

const gpuBackends = ({ awaits }: LoopSpec): string[] => [
  ...(IN_NODE ? BLOCKING_GPUS : []),
  ...(awaits ? ['webgpu'] : []),
];

function obstacle(adapter: Adapter, { spec, version, trial }: Job): string | undefined {
  const { device, target, limits } = adapter;
  if (!spec.awaits && !adapter.openNow) return 'it cannot block';
  if (hasFailed(adapter)) return 'it has failed';
  for (const artifact of [...version.artifacts, ...(version.fallbacks ?? [])].filter(
    (one) => !!one,
  )) {
    const lacking = missingFeature(adapter, artifact);
    if (lacking) return `it lacks the feature "${lacking}"`;
    if (!artifact[target]) return `the loop was built without the target "${target}"`;
    if (!artifact.wgslMemory && artifact.params.filter(({ array }) => array).length > limits.arrays)
      return 'the loop has too many arrays for it';
  }
  const sizes = [...trial.mirrors.all.values()].map(
    ({ length, positions: [position] }) => length * sizeOf(version.arrays[position][0]),
  );
  const fits =
    sizes.every((size) => size <= limits.arrayBytes) &&
    sizes.reduce((sum, size) => sum + size, 0) <= (device.memory || Infinity) &&
    (adapter.hasRoom?.(sizes) ?? true);
  return fits ? undefined : 'the arrays do not fit';
}

/** Undefined if none is configured. */
export function* configuredDevice(job: Job): Steps<Adapter | undefined> {
  const id = settings().device;
  if (id === undefined) return undefined;
  const [backend] = id.split(':');
  if (!job.spec.awaits && isBackend(backend)) {
    if (![...BLOCKING_GPUS, 'wasm', 'native', 'check'].includes(backend))
      decline(`${id} serves only a loop that is marked with await`);
    adaptersNow(backend);
    if (!wasSurveyed(backend)) decline(`${id} is starting`);
  }
  const adapter = job.spec.awaits ? yield* valueOf(findAdapter(id)) : adapterNamed(id);
  const reason = obstacle(adapter, job);
  return reason ? decline(`${adapter.device.id} cannot run it: ${reason}`) : adapter;
}

export function cpuFor(job: Job): Adapter | undefined {
  for (const backend of ['wasm', 'native']) {
    const [adapter] = adaptersNow(backend);
    if (adapter && !obstacle(adapter, job)) return adapter;
  }
  return undefined;
}

const gpusOf = (backend: string): Adapter[] =>
  ranked(adaptersNow(backend)).filter(({ device }) => /discrete|integrated/.test(device.kind));

const searchKey = (spec: LoopSpec): unknown[] => [
  'loop search 1',
  gpuBackends(spec),
  settings().disable,
  environment('CUDA_VISIBLE_DEVICES'),
];

/** The best of those that have been found, which takes no time. */
export function knownGpuFor(job: Job): Adapter | undefined {
  const found = gpuBackends(job.spec).filter(wasSurveyed).flatMap(gpusOf);
  return ranked(found).find((adapter) => !obstacle(adapter, job) && !adapter.whyNoCompiler?.());
}

let fruitless: boolean | undefined;

export function mayFindGpu({ spec }: Job): boolean {
  if (gpuBackends(spec).every(wasSurveyed)) return false;
  return !(fruitless ??= Date.now() - Number(readNote(searchKey(spec))) < DAY_MS);
}

export function* searchForGpu(job: Job): Steps<Adapter | undefined> {
  const backends = gpuBackends(job.spec);
  if (backends.every(wasSurveyed)) return knownGpuFor(job);
  if (job.spec.awaits) yield surveyAll();
  for (const backend of backends) {
    if (knownGpuFor(job)?.device.kind === 'discrete') break;
    adaptersNow(backend);
  }
  if (backends.every((backend) => wasSurveyed(backend) && gpusOf(backend).length === 0))
    writeNote(searchKey(job.spec), String(Date.now()));
  return knownGpuFor(job);
}

/** The device's figures are kept, so they are measured only if it `isIdle`. */
export function* open(adapter: Adapter, { awaits }: LoopSpec, isIdle = true): Steps<CommandQueue> {
  const start = performance.now();
  const queue = awaits
    ? (yield* valueOf(Context.of(adapter))).main
    : BlockingQueue.of(Context.now(adapter) ?? decline(`${adapter.device.id} is starting`));
  if (isIdle) yield* calibrate(queue, performance.now() - start);
  return queue;
}
