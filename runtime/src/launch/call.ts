// Checks a launch's arguments, and takes their values.
import { GEOMETRY_VALUES, type ArrayParam, type Artifact } from '../artifact';
import { SuperstepError } from '../errors';
import {
  classOf,
  elementOf,
  extentOf,
  MAX_LENGTH,
  overlaps,
  type Extent,
  type TypedArray,
} from '../memory/elements';
import { iteratesPlainly, ownIterator } from '../memory/iterators';
import { encode } from '../memory/scalars';
import type { View } from '../memory/storage';
import { contentsOf, disposedError } from '../memory/vector';
import { extras, loaded } from './extras';
import type { RecordArguments } from './objects';
import type { Origin } from './origin';
import type { Scheduled } from './schedules';
import { readShape, type Geometry } from './shape';
import { label, wrongType } from './versions';

export interface Operand {
  param: ArrayParam;
  position: number;
  /** A Vector's view. A typed array gets one when the launch takes it. */
  view?: View;
  array?: TypedArray;
}

export interface Call {
  artifact: Artifact;
  geometry: Geometry;
  /** One for each parameter. Planning fills in the sizes after them. */
  values: number[];
  operands: Operand[];
  records?: RecordArguments;
  /** Absent if no variant of the kernel can fault. */
  origin?: Origin;
  /** Planning sets it, if a schedule runs the launch. */
  scheduled?: Scheduled;
}

function operand(call: Call, position: number, param: ArrayParam, value: unknown): Operand {
  const { artifact } = call;
  const contents = contentsOf(value);
  if (contents?.view.storage.disposed) throw disposedError(label(artifact, position));
  if (
    param.iterated &&
    !param.pool &&
    (Array.isArray(value) || elementOf(value)) &&
    !iteratesPlainly(value as object)
  )
    throw ownIterator(label(artifact, position));
  if (typeof param.type !== 'string' || param.pool)
    return { param, position, view: extras().viewOfPlain(call, position, value), array: undefined };
  const view = contents?.view;
  if ((view ? view.type : elementOf(value)) !== param.type)
    throw wrongType([artifact], position, value);
  const array = view ? undefined : (value as TypedArray);
  if (array && array.length > MAX_LENGTH) {
    throw new SuperstepError(
      'invalid-argument',
      `${label(artifact, position)} must be at most ${MAX_LENGTH} long, but is ${array.length}.`,
    );
  }
  return { param, position, view, array };
}

const memoryOf = ({ view, array }: Operand): unknown => (view ? view.storage : array!.buffer);
const placeOf = ({ view, array }: Operand): Extent => view ?? extentOf(array!);

export function isSameView(a: Operand, b: Operand): boolean {
  if (memoryOf(a) !== memoryOf(b) || (a.view ?? a.param).type !== (b.view ?? b.param).type)
    return false;
  const [x, y] = [placeOf(a), placeOf(b)];
  return x.begin === y.begin && x.end === y.end;
}

export const touches = ({ param }: Operand): boolean => param.reads || param.writes;

function checkOverlap(artifact: Artifact, a: Operand, b: Operand): void {
  if (!(a.param.writes || b.param.writes) || memoryOf(a) !== memoryOf(b)) return;
  if (!touches(a) || !touches(b) || !overlaps(placeOf(a), placeOf(b))) return;
  const same = isSameView(a, b);
  if (same && a.param.sameViewAs?.includes(b.position)) return;
  const how = same
    ? 'are the same array, and a thread may touch an element that another writes'
    : 'overlap, and one of them is written';
  throw new SuperstepError(
    'aliased-arguments',
    `${a.param.name} and ${b.param.name} of ${artifact.name} ${how}. Pass a copy for one of them.`,
  );
}

function readInputs(call: Call, inputs: unknown[]): void {
  const { artifact, values, operands } = call;
  for (let position = 0; position < inputs.length; position++) {
    const param = artifact.params[position];
    const input = inputs[position];
    if (!param.array) {
      const value =
        encode(param, input) ??
        (param.optional && input === undefined ? absent(param.type) : undefined);
      if (value === undefined) throw wrongType([artifact], position, input);
      values[position] = value as number;
      continue;
    }
    const next = operand(
      call,
      position,
      param,
      input === undefined && param.optional && !param.pool ? emptyArray(param) : input,
    );
    for (const earlier of operands) checkOverlap(artifact, earlier, next);
    operands.push(next);
    values[position] = next.view ? next.view.length : next.array!.length;
  }
}

const emptyArray = ({ type }: ArrayParam): unknown =>
  typeof type === 'string' ? new (classOf(type))(0) : [];

const absent = (type: string): number | bigint => (type === 'i64' || type === 'u64' ? 0n : 0);

export function readCall(
  artifact: Artifact,
  shape: unknown,
  args: unknown[],
  inputs: unknown[],
): Call {
  const { params, log } = artifact;
  const geometry = readShape(artifact, shape);
  // Growing an array would cost as much as the rest of this function.
  const call: Call = {
    artifact,
    geometry,
    values: new Array<number>(params.length + GEOMETRY_VALUES),
    operands: [],
    records: undefined,
    origin: artifact.sites.length > 0 ? { isSafe: false } : undefined,
  };
  try {
    readInputs(call, inputs);
    loaded?.checkObjects(artifact, args, call.records, call.operands);
  } catch (error) {
    call.records?.release();
    throw error;
  }
  if (log) {
    const [position, view] = [params.length - 1, extras().logView(log)];
    call.operands.push({ param: params[position] as ArrayParam, position, view });
    call.values[position] = view.length;
  }
  return call;
}
