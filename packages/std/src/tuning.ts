// How the library tunes its own kernels: on data of its own making, for which all variants are exact.
import { globalIdx, type Device, type i32, type SuperstepError, type Vector } from 'superstep';
import { autotune } from './autotune';
import { Batch } from './batch';
import { allocate, type ElementType } from './operands';

export const isGpu = ({ kind }: Device): boolean => kind === 'discrete' || kind === 'integrated';

function noiseAt(index: i32, seed: i32): i32 {
  const mixed = Math.imul(index + Math.imul(seed, 0x632be5ab), 0x9e3779b1);
  const stirred = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
  return stirred ^ (stirred >>> 13);
}

/* @kernel targets=-wasm-js wraps */
function noise(x: Uint32Array, seed: i32): void {
  x[globalIdx.x] = noiseAt(globalIdx.x, seed);
}

/* @kernel targets=-wasm-js wraps */
function smallWholes(x: Float16Array | Float32Array | Float64Array, seed: i32): void {
  x[globalIdx.x] = (noiseAt(globalIdx.x, seed) & 7) - 4;
}

export const fillWithNoise = (batch: Batch, x: Vector, seed: number): void =>
  batch.launch(noise, { threads: x.length }, x, seed);

export const fillWithWholes = (batch: Batch, x: Vector, seed: number): void =>
  batch.launch(smallWholes, { threads: x.length }, x, seed);

interface Trial<Variant> {
  /** It has integers. */
  result: Vector;
  reset(batch: Batch): void;
  run(batch: Batch, variant: Variant): void;
}

type SetUp<Variant> = (hold: (type: ElementType, length: number) => Vector) => Trial<Variant>;

const chosen = new Map<string, unknown>();
/** Two measurements at once would spoil each other. */
let measuring: Promise<unknown> = Promise.resolve();

async function measure<Variant>(
  name: string,
  device: Device,
  variants: Record<string, Variant>,
  setUp: SetUp<Variant>,
): Promise<Variant> {
  const held: Vector[] = [];
  const trial = setUp((type, length) => {
    const { owner, vector } = allocate(type, length);
    held.push(owner);
    return vector;
  });
  try {
    return await autotune({
      name,
      variants,
      device,
      tolerance: 0,
      reset: () => new Batch(device).run(trial.reset),
      run: (variant) => new Batch(device).run((batch) => trial.run(batch, variant)),
      result: () => trial.result.read() as Promise<Uint32Array>,
    });
  } catch (error) {
    // The caller's own arrays may still fit.
    if ((error as SuperstepError).code === 'out-of-memory') return Object.values(variants)[0];
    throw error;
  } finally {
    for (const vector of held) vector.dispose();
  }
}

/** Gives no promise once the choice is known. Every device must be able to run the first variant. */
export function tuned<Variant>(
  name: string,
  device: Device,
  variants: Record<string, Variant>,
  setUp: SetUp<Variant>,
): Variant | Promise<Variant> {
  const key = `${device.id} ${name}`;
  if (!chosen.has(key)) {
    const choice = measuring.then(() => measure(name, device, variants, setUp));
    chosen.set(key, choice);
    measuring = choice.then(
      (variant) => chosen.set(key, variant),
      () => chosen.delete(key),
    );
  }
  return chosen.get(key) as Variant | Promise<Variant>;
}
