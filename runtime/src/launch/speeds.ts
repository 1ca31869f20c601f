// What arithmetic should take on a GPU, before anything is measured.
import type { Artifact, Variant } from '../artifact';
import { emulates, type Adapter } from '../backend';
import { findAdapter } from '../devices';

type GpuKind = 'discrete' | 'integrated';

/** One operation of one GPU thread, and how many threads make progress at once. */
const THREAD_MS = 3e-6;
const THREADS = { discrete: 16_384, integrated: 1024 };
/** Doubles have at best a quarter of that speed, as on a data-centre card. */
const LEAST_SLOWDOWN = 4;
/** A consumer card's, for a GPU whose driver does not say. */
const USUAL_SLOWDOWN = { discrete: 32, integrated: 16 };
/** The integer operations in a sum or a product of doubles. */
const EMULATION_STEPS = 70;

export interface GpuWork {
  threads: number;
  /** The share of the operations that is in doubles. */
  doubles: number;
  inSoftware: boolean;
}

/** One operation of a launch, on average. An absent GPU is one that has yet to be found. `atBest` takes doubles of unknown speed to be quick. */
export function gpuMs(
  adapter: Adapter | undefined,
  { threads, doubles, inSoftware }: GpuWork,
  atBest = false,
): number {
  const kind = (adapter?.device.kind ?? 'discrete') as GpuKind;
  const mixed = (slowdown: number): number => 1 + doubles * (slowdown - 1);
  if (inSoftware) return (THREAD_MS * mixed(EMULATION_STEPS)) / Math.min(threads, THREADS[kind]);
  const known = adapter?.doubleSlowdown ?? (atBest ? 1 : USUAL_SLOWDOWN[kind]);
  return THREAD_MS / Math.min(threads, THREADS[kind] / mixed(Math.max(known, LEAST_SLOWDOWN)));
}

/** One operation on one of a CPU's threads, in WebAssembly's vectors. */
const CPU_THREAD_MS = 2e-7;
/** The figures are rough, so the CPU must win by so much. */
const MARGIN = 1.5;

/** Whether a kernel's doubles make a GPU slower than the CPU, in a launch that fills both. */
export async function losesToCpu(
  adapter: Adapter,
  artifact: Artifact,
  variant: Variant,
): Promise<boolean> {
  const doubles = variant.doubles ?? (artifact.features.includes('f64') ? 0.5 : 0);
  if (!doubles || !artifact.wasm || !/discrete|integrated/.test(adapter.device.kind)) return false;
  const work = { threads: Infinity, doubles, inSoftware: emulates(adapter, artifact) };
  const ms = gpuMs(adapter, work);
  if (ms < 2 * gpuMs(adapter, { ...work, doubles: 0 })) return false;
  const cpu = await findAdapter('wasm').catch(() => undefined);
  return !!cpu && (MARGIN * CPU_THREAD_MS) / cpu.threads!() < ms;
}
