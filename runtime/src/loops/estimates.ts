// What a loop should take on each device, before anything is known of this loop there.
import { emulates, type Adapter } from '../backend';
import { threadCount } from '../backends/cpu/pool';
import { Context } from '../context';
import { gpuMs } from '../launch/speeds';
import { sizeOf } from '../memory/elements';
import { figuresOf, msPerOperation, USUAL_GPU } from './figures';
import type { Job } from './places';

/** The guards and the dispatch of one launch. */
const LAUNCH_MS = 0.01;
const HOST_ELEMENT_MS = 5e-5;
/** Reading one record's member, with the test for a getter. */
const MEMBER_MS = 1e-4;
/** Moving one element of an ordinary array. */
const CONVERSION_MS = 3e-6;
/** Giving a launch to the workers, and hearing back. */
const HANDOVER_MS = 0.15;
/** What compiling a kernel takes. */
const COMPILE_MS = { cpu: 3, gpu: 100 };

/**
 * An `adapter` that is absent stands for a GPU that has yet to be found. `atBest` takes doubles of
 * unknown speed to be quick, as it must for such a GPU, or a good one would never be looked for.
 */
export function estimateMs(
  adapter: Adapter | undefined,
  { trial, version }: Job,
  atBest = !adapter,
): number {
  const { roundTripMs, bytesPerMs } = adapter ? figuresOf(adapter) : USUAL_GPU;
  const kind = adapter?.device.kind ?? 'discrete';
  let ms = trial.elements * (HOST_ELEMENT_MS + (kind === 'cpu' ? 0 : roundTripMs));
  ms += trial.visits * MEMBER_MS + trial.conversions * CONVERSION_MS;
  for (const mirror of trial.mirrors.all.values()) {
    const [held] = version.arrays[[...mirror.positions][0]];
    const bytes = trial.copiesOf(mirror).reduce((a, b) => a + b) * sizeOf(held);
    ms += 2 * roundTripMs + ((held === mirror.type ? 1 : 2) * bytes) / bytesPerMs;
  }
  for (const { kernel, times, threads, work, totals } of trial.launches) {
    const artifact = version.artifacts[kernel];
    const { general, proved = general } = artifact.variants;
    const doubles = artifact.features.includes('f64') ? (proved.doubles ?? 1) : 0;
    let one: number;
    if (kind === 'cpu' || kind === 'software') {
      const lanes = adapter!.target !== 'wasm' ? 1 : doubles ? 1.7 : 3;
      const alone = (work * msPerOperation()) / lanes;
      one = Math.min(alone, HANDOVER_MS + alone / Math.min(threadCount(), Math.ceil(threads / 8)));
    } else {
      const inSoftware = !!adapter && emulates(adapter, artifact);
      one = work * gpuMs(adapter, { threads, doubles, inSoftware }, atBest);
    }
    ms += times * (LAUNCH_MS + one + (totals ? 2 * roundTripMs : 0));
  }
  return ms;
}

/** What it takes first, if this version has never run there. */
export function startMsOf(adapter: Adapter | undefined, { version }: Job): number {
  const compiling =
    version.artifacts.length * COMPILE_MS[adapter?.device.kind === 'cpu' ? 'cpu' : 'gpu'];
  if (!adapter) return USUAL_GPU.startMs + compiling;
  return (Context.ifOpen(adapter) ? 0 : figuresOf(adapter).startMs) + compiling;
}
