import { MOST_SPILLED_BYTES } from '../parts';

/** The most that one binding holds. */
export const arrayBytesOf = (limits: GPUSupportedLimits): number =>
  Math.floor(Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize) / 16) * 16;

/** The most that a dispatch's private arrays take. A larger launch runs in parts. */
export const spillBytesOf = (limits: GPUSupportedLimits): number =>
  Math.min(arrayBytesOf(limits), MOST_SPILLED_BYTES);
