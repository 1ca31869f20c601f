import type { Artifact } from '../../artifact';
import { FAULT_BYTES, type Dispatch } from '../../backend';
import { classOf, sizeOf, type TypedArray } from '../../memory/elements';
import { Stopped, type Fail } from './boxes';

export interface HostBuffer {
  bytes: Uint8Array;
  /** The caller's own array, which may change once the launch has returned. */
  borrowed?: boolean;
}

/** The arrays as a closure takes them. */
export const arraysOf = (
  { params }: Artifact,
  { values, buffers, offsets }: Dispatch<HostBuffer>,
): (TypedArray | undefined)[] =>
  params.map((param, position) => {
    if (!param.array) return undefined;
    const { buffer, byteOffset } = buffers[position]!.bytes;
    const length = param.reads || param.writes ? values[position] : 0;
    const { type } = param;
    const start = length && byteOffset + offsets[position] * sizeOf(type);
    if (typeof type !== 'string') return new Uint8Array(buffer, start, length * type.size);
    return new (classOf(type === 'f16' ? 'u16' : type))(buffer, start, length);
  });

export const failInSlot =
  ({ faults: { bytes }, slot }: Dispatch<HostBuffer>): Fail =>
  (index, length, site) => {
    new Int32Array(bytes.buffer, bytes.byteOffset + slot * FAULT_BYTES, 3).set([
      site,
      index,
      length,
    ]);
    throw new Stopped();
  };
