// Picks the fastest of several variants on a device, and remembers it.
import { getDevice, SuperstepError, type Device, type DeviceChoice } from 'superstep';
import {
  checksumOf,
  debug,
  elementOf,
  kernelOf,
  readNote,
  show,
  writeNote,
} from 'superstep/internal';

/** The variants that `autotune` chooses among, and how it tries them. */
export interface Tuning<Variant> {
  /** Names the task. A choice is remembered by it, so put in it whatever else should change the choice. */
  name: string;
  /** Kernels, or objects that hold kernels and their sizes. */
  variants: Record<string, Variant>;
  /** Puts the data back as it was, and clears the results. It comes before each run, and is not timed. */
  reset(device: Device): unknown;
  run(variant: Variant, device: Device): Promise<unknown>;
  /** Gives what a run has computed. */
  result(): Promise<ArrayLike<number>> | ArrayLike<number>;
  /** How far results may differ, as a share of the largest. It is 10^-5 by default, and 0 for a typed array of integers. */
  tolerance?: number | undefined;
  device?: DeviceChoice | undefined;
}

/** Of the stored choices. */
const FORMAT = 1;
const ROUNDS = { least: 3, most: 15, ms: 150 };
const OPTIONS = ['name', 'variants', 'reset', 'run', 'result', 'tolerance', 'device'];

const invalid = (reason: string): SuperstepError =>
  new SuperstepError('invalid-argument', `autotune(): ${reason}`);

function check(tuning: Tuning<unknown>): void {
  const wrong = (option: keyof typeof tuning, wanted: string): SuperstepError =>
    invalid(`${option} must be ${wanted}, but is ${show(tuning[option])}.`);
  if (typeof tuning !== 'object' || !tuning)
    throw invalid(`it takes { ${OPTIONS.join(', ')} }, but got ${show(tuning)}.`);
  const unknown = Object.keys(tuning).find((key) => !OPTIONS.includes(key));
  if (unknown !== undefined)
    throw invalid(`the option "${unknown}" is unknown. The options are ${OPTIONS.join(', ')}.`);
  const { name, variants, tolerance = 0 } = tuning;
  if (typeof name !== 'string') throw wrong('name', 'a string');
  if (typeof variants !== 'object' || Object.keys(variants ?? {}).length === 0)
    throw wrong('variants', 'an object with at least one member');
  for (const option of ['reset', 'run', 'result'] as const)
    if (typeof tuning[option] !== 'function') throw wrong(option, 'a function');
  if (typeof tolerance !== 'number' || !(tolerance >= 0))
    throw wrong('tolerance', 'a number from 0 up');
}

/** It changes with the variants' code. */
function fingerprint(variants: object): string {
  const seen = new Map<object, number>();
  return JSON.stringify(variants, (_, value) => {
    if (typeof value === 'object' && value) {
      if (seen.has(value)) return seen.get(value);
      seen.set(value, seen.size);
    }
    if (typeof value !== 'function') return typeof value === 'bigint' ? `${value}` : value;
    try {
      return kernelOf(value).map((version) => checksumOf({ ...version, code: `${version.js}` }));
    } catch {
      return `${value}`;
    }
  });
}

function firstDifference(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  tolerance: number,
): string | undefined {
  if (a.length !== b.length) return `${a.length} and ${b.length} results`;
  let largest = 0;
  for (let i = 0; tolerance > 0 && i < a.length; i++)
    if (Number.isFinite(a[i])) largest = Math.max(largest, Math.abs(a[i]));
  for (let i = 0; i < a.length; i++) {
    if (a[i] === b[i] || Object.is(a[i], b[i])) continue;
    if (!(Math.abs(Number(a[i] - b[i])) <= tolerance * largest))
      return `${a[i]} and ${b[i]} at index ${i}`;
  }
  return undefined;
}

const CANNOT_RUN = ['feature-unsupported', 'invalid-shape'];

/** The names of the variants that the device can run. Throws if they disagree, or there is none. */
async function agreeing<Variant>(tuning: Tuning<Variant>, device: Device): Promise<string[]> {
  const names: string[] = [];
  let [first, refusal]: [ArrayLike<number>?, unknown?] = [];
  for (const [name, variant] of Object.entries(tuning.variants)) {
    await tuning.reset(device);
    try {
      await tuning.run(variant, device);
    } catch (error) {
      if (!CANNOT_RUN.includes((error as SuperstepError)?.code)) throw error;
      debug(`${tuning.name} passes over ${name}. ${(error as Error).message}`);
      refusal ??= error;
      continue;
    }
    const result = await tuning.result();
    if (!Array.isArray(result) && !elementOf(result))
      throw invalid(`result must give an array of numbers, but gave ${show(result)}.`);
    // The next run may write to the same array.
    first ??= ArrayBuffer.isView(result) ? (result as Float64Array).slice() : Array.from(result);
    const isExact = /^[iu]/.test(elementOf(result) ?? '');
    const difference = firstDifference(first, result, tuning.tolerance ?? (isExact ? 0 : 1e-5));
    if (difference) {
      throw new SuperstepError(
        'variants-disagree',
        `The variants ${names[0]} and ${name} of ${tuning.name} give ${difference}, on "${device.id}".`,
      );
    }
    names.push(name);
  }
  if (names.length === 0) throw refusal;
  return names;
}

/** The variants take turns, so that a change of clock speed hits all alike. */
async function fastest<Variant>(tuning: Tuning<Variant>, device: Device): Promise<string> {
  const names = await agreeing(tuning, device);
  const best = names.map(() => Infinity);
  const end = performance.now() + ROUNDS.ms;
  for (let round = 0; names.length > 1 && round < ROUNDS.most; round++) {
    if (round >= ROUNDS.least && performance.now() > end) break;
    for (const [i, name] of names.entries()) {
      await tuning.reset(device);
      const start = performance.now();
      await tuning.run(tuning.variants[name], device);
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  const times = names.map((name, i) => `${name} ${best[i].toFixed(3)} ms`);
  if (names.length > 1) debug(`${tuning.name} on ${device.id}: ${times.join(', ')}.`);
  return names[best.indexOf(Math.min(...best))];
}

const choices = new Map<string, Promise<string>>();

async function choose<Variant>(
  tuning: Tuning<Variant>,
  device: Device,
  key: unknown[],
): Promise<string> {
  const stored = readNote(key);
  if (stored !== undefined && Object.hasOwn(tuning.variants, stored)) return stored;
  const name = await fastest(tuning, device);
  writeNote(key, name);
  return name;
}

/** Gives the fastest variant that the device can run. It measures only if no choice is remembered. */
export async function autotune<Variant>(tuning: Tuning<Variant>): Promise<Variant> {
  check(tuning);
  const device = await getDevice(tuning.device);
  const key = [
    'choice',
    FORMAT,
    tuning.name,
    device.backend,
    device.name,
    fingerprint(tuning.variants),
  ];
  const id = JSON.stringify(key);
  if (!choices.has(id)) {
    choices.set(id, choose(tuning, device, key));
    choices.get(id)!.catch(() => choices.delete(id));
  }
  return tuning.variants[await choices.get(id)!];
}
