// What a graph's binary describes: its kernels, its arena, and the launches of one tick. Users store it, so a change needs a
// new format number and a migration.
import type { Size3 } from 'superstep/internal';
import { LIMITS } from '../limits';
import { countOf, flawOf, type Shape } from '../tensors';
import type { StoredKernel } from './kernels';

/** Bytes of the arena. */
export interface Place {
  at: number;
  bytes: number;
  /** Added to `at` in every other tick. */
  flip?: number;
}

export interface Entry {
  name: string;
  shape: Shape;
  place: Place;
  /** For an input of labels: how many classes there are. */
  classes?: number;
}

/** Part of a param or a state. */
export interface Stored {
  place: Place;
  /** Where its first value is in the payload. Without that, each element is `fill`. */
  data?: number;
  fill?: string;
  /** Where its next value waits. */
  spare?: number;
}

export interface Param extends Entry, Stored {
  /** It has 8 bits, and a scale for each index along the axis. */
  scales?: Stored & { axis: number };
}

export interface Form {
  kernel: number;
  threads: Size3;
  block: Size3;
  /** Its arguments do not allow the faster variants. */
  general?: boolean;
}

export const FLAVOURS = ['cpu', 'gpu'] as const;
export type Flavour = (typeof FLAVOURS)[number];
export type Forms = Partial<Record<Flavour, Form>>;

export interface Step {
  /** The nodes that it computes. */
  label: string;
  /** A place for each array, and each scalar as text, since JSON has no NaN. */
  args: (Place | string)[];
  forms: Forms;
}

export const REGIONS = [
  '8-bit params',
  'params',
  'spare',
  'states',
  'inputs',
  'outputs',
  'scratch',
] as const;
export type Region = (typeof REGIONS)[number];

export interface Plan {
  /** Their sizes. They lie in the order of `REGIONS`. */
  regions: Record<Region, number>;
  inputs: Entry[];
  outputs: Entry[];
  states: (Entry & Stored)[];
  params: Param[];
  steps: Step[];
  /** These move a param out of the spare room. They take the two places. */
  copies: Partial<Record<'f32' | 'i8', Forms>>;
  kernels: StoredKernel[];
}

export const arenaBytes = ({ regions }: Pick<Plan, 'regions'>): number =>
  REGIONS.reduce((sum, name) => sum + regions[name], 0);

export const startOf = ({ regions }: Pick<Plan, 'regions'>, region: Region): number =>
  REGIONS.slice(0, REGIONS.indexOf(region)).reduce((sum, name) => sum + regions[name], 0);

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isSize = (size: Size3): boolean =>
  size.length === 3 && size.every((n) => isCount(n) && n > 0 && n < 2 ** 31);

/** Whether all that it names lies inside the arena and the payload. It may throw on what is no plan at all. */
export function isSound(plan: Plan, payloadBytes: number): boolean {
  const total = arenaBytes(plan);
  const isInside = ({ at, bytes, flip = 0 }: Place): boolean =>
    [at, bytes, at + flip].every(isCount) &&
    at % 4 === 0 &&
    flip % 4 === 0 &&
    Math.max(at, at + flip) + bytes <= total;
  const isWithin = ({ at, bytes }: Place, region: Region): boolean =>
    at >= startOf(plan, region) && at + bytes <= startOf(plan, region) + plan.regions[region];
  const isEntry = ({ name, shape, place, scales }: Param): boolean =>
    typeof name === 'string' &&
    !flawOf(shape) &&
    isInside(place) &&
    place.bytes === countOf(shape) * (scales ? 1 : 4);
  const isStored = ({ place, data, fill, spare }: Stored): boolean =>
    isInside(place) &&
    (data === undefined
      ? typeof fill === 'string'
      : isCount(data) && data + place.bytes <= payloadBytes) &&
    (spare === undefined || isInside({ at: spare, bytes: place.bytes }));
  const isForm = ({ kernel, threads, block }: Form, args?: Step['args']): boolean =>
    isSize(threads) &&
    isSize(block) &&
    plan.kernels[kernel].params.length === (args?.length ?? 2) &&
    plan.kernels[kernel].params.every(({ array }, i) =>
      typeof args?.[i] === 'string' ? !array : array && (!args || isInside(args[i] as Place)),
    );
  return (
    REGIONS.every((name) => isCount(plan.regions[name])) &&
    total <= LIMITS.arenaBytes &&
    [plan.inputs, plan.outputs, plan.states, plan.params].flat().every(isEntry) &&
    plan.inputs.every(({ place }) => isWithin(place, 'inputs')) &&
    plan.outputs.every(({ place }) => isWithin(place, 'outputs')) &&
    [...plan.states, ...plan.params].every(isStored) &&
    plan.params.every(
      ({ scales, shape }) =>
        !scales || (isStored(scales) && scales.place.bytes === 4 * shape[scales.axis]),
    ) &&
    plan.steps.every(
      ({ label, args, forms }) =>
        typeof label === 'string' && Object.values(forms).every((form) => isForm(form, args)),
    ) &&
    Object.values(plan.copies).every((forms) => Object.values(forms).every((form) => isForm(form)))
  );
}
