// What superstep/std needs of the runtime beyond its public names. The two ship together.
import { checksumOf, type ElementType } from './artifact';
import { readNote, writeNote } from './cache/notes';
import { debug } from './config';
import { Context } from './context';
import { adapterBehind, type Device } from './devices';
import { show } from './errors';
import { kernelOf } from './kernel';
import { runSeries } from './launch/series';
import { Elements } from './memory/contents';
import { classNameOf, elementOf, sizeOf, type TypedArray } from './memory/elements';
import { borrowMailbox, readBehind, type Mailbox } from './memory/results';
import { IN_NODE } from './platform';
import { makeView, type View } from './memory/storage';
import { contentsOf, vectorOf, type Vector } from './memory/vector';
import { laneOf, type Stream } from './stream';

/** Undefined for anything but a Vector of numbers. */
function viewOf(value: unknown): (View & { type: ElementType }) | undefined {
  const contents = contentsOf(value);
  return contents instanceof Elements ? (contents.view as View & { type: ElementType }) : undefined;
}

/** The same memory as elements of another type. It does not keep the Vector from being collected. */
function reinterpret(vector: Vector, type: ElementType): Vector {
  const { storage, begin, end } = viewOf(vector)!;
  const size = sizeOf(type);
  return vectorOf(new Elements(makeView(storage, type, begin / size, (end - begin) / size)));
}

/** The compiler checks and converts these values: see its lower/scratch.ts. */
const asItIs = (_array: unknown, value: number): number => value;

/** It is not for hand-written code, and may change in any release. */
export const forStd = {
  borrow: (vector: Vector, array: TypedArray, stream?: Stream): (() => Promise<unknown>) =>
    (contentsOf(vector) as Elements).borrow(array, laneOf(stream)),
  borrowMailbox: (device: Device, type: ElementType, length: number): Mailbox | undefined =>
    IN_NODE ? borrowMailbox(Context.ifOpen(adapterBehind(device))!, type, length) : undefined,
  checksumOf,
  classNameOf,
  debug,
  elementOf,
  identity: asItIs,
  kernelOf,
  readBehind,
  readNote,
  reinterpret,
  runSeries,
  sharedValue: asItIs,
  show,
  sizeOf,
  targetOf: (device: Device): string => adapterBehind(device).target,
  viewOf,
  writeNote,
};
