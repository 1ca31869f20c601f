// 8-bit params. Each channel, which is one index along an axis, has a scale of its own.
import { invalidArgument } from './errors';
import { countOf, type Shape } from './tensors';

const GREATEST = 127;

export interface Quantised {
  levels: Int8Array;
  scales: Float32Array;
}

function channelsOf(shape: Shape, axis: number): (index: number) => number {
  const inner = countOf(shape.slice(axis + 1));
  return (index) => Math.floor(index / inner) % shape[axis];
}

export function quantise(data: Float32Array, shape: Shape, axis: number, name: string): Quantised {
  const channelOf = channelsOf(shape, axis);
  const scales = new Float32Array(shape[axis]);
  data.forEach((value, i) => {
    if (!Number.isFinite(value))
      throw invalidArgument(`${name} has 8 bits, so it cannot hold ${value}.`);
    scales[channelOf(i)] = Math.max(scales[channelOf(i)], Math.abs(value) / GREATEST);
  });
  const levels = new Int8Array(data.length);
  data.forEach((value, i) => {
    // A denormal scale has few digits.
    levels[i] = Math.max(Math.min(Math.round(value / scales[channelOf(i)]), GREATEST), -GREATEST);
  });
  return { levels, scales };
}

export function restore(
  { levels, scales }: Quantised,
  shape: Shape,
  axis: number,
): Float32Array<ArrayBuffer> {
  const channelOf = channelsOf(shape, axis);
  return Float32Array.from(levels, (level, i) => level * scales[channelOf(i)]);
}
