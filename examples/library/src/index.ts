import { globalIdx, launch } from 'superstep';

/** Points as pairs of latitude and longitude, in degrees. */
export type Places = Float32Array;

/**
 * Kilometres over the Earth's surface. A user's own kernels can call it too.
 * @device
 */
export function distance(lat1: number, lon1: number, lat2: number, lon2: number): number {
  const degree = Math.PI / 180;
  const haversine = (angle: number): number => Math.sin((degree * angle) / 2) ** 2;
  const across = Math.cos(degree * lat1) * Math.cos(degree * lat2) * haversine(lon2 - lon1);
  return 2 * 6371 * Math.asin(Math.sqrt(Math.min(haversine(lat2 - lat1) + across, 1)));
}

/* @kernel */
function search(from: Places, to: Places, found: Int32Array): void {
  const i = globalIdx.x;
  let least = Infinity;
  for (let k = 0; 2 * k < to.length; k++) {
    const length = distance(from[2 * i], from[2 * i + 1], to[2 * k], to[2 * k + 1]);
    if (length < least) [least, found[i]] = [length, k];
  }
}

/** For each place of `from`, the index of the nearest in `to`, or -1 if there is none. */
export async function nearest(from: Places, to: Places): Promise<Int32Array> {
  if (from.length % 2 || to.length % 2) throw new RangeError('A place needs two numbers.');
  const found = new Int32Array(from.length / 2).fill(-1);
  await launch(search, found.length, from, to, found);
  return found;
}
