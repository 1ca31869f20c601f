// The memory behind a Vector, for the libraries that ship with the runtime.
import type { ElementType } from '../artifact';
import { Context } from '../context';
import { adapterBehind, type Device } from '../devices';
import { IN_NODE } from '../platform';
import { laneOf, type Stream } from '../stream';
import { Elements } from './contents';
import { sizeOf, type Extent, type TypedArray } from './elements';
import { borrowMailbox, type Mailbox } from './results';
import { makeView, type Storage, type View } from './storage';
import { contentsOf, vectorOf, type Vector } from './vector';

/** Undefined for anything but a Vector of numbers. */
export function viewOf(value: unknown): (View & { type: ElementType }) | undefined {
  const contents = contentsOf(value);
  return contents instanceof Elements ? (contents.view as View & { type: ElementType }) : undefined;
}

/** It does not keep the storage's own Vector from being collected. */
export function vectorOver<Data extends TypedArray>(
  storage: Storage,
  type: ElementType,
  { begin, end }: Extent,
): Vector<Data> {
  const size = sizeOf(type);
  return vectorOf(new Elements(makeView(storage, type, begin / size, (end - begin) / size)));
}

/** The same memory as elements of another type. */
export function reinterpret(vector: Vector, type: ElementType): Vector {
  const view = viewOf(vector)!;
  return vectorOver(view.storage, type, view);
}

/** Makes a Vector stand for an array that a call writes. Gives the function that copies it back. */
export const borrow = (
  vector: Vector,
  array: TypedArray,
  stream?: Stream,
): (() => Promise<unknown>) => (contentsOf(vector) as Elements).borrow(array, laneOf(stream));

/** Host memory that the device's kernels can write a small result to, if it has any. */
export const mailboxOn = (
  device: Device,
  type: ElementType,
  length: number,
): Mailbox | undefined =>
  IN_NODE ? borrowMailbox(Context.ifOpen(adapterBehind(device))!, type, length) : undefined;
