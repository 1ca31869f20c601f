// Random inputs that take little time to make. They share memory: do not write to them.
import { random } from '../random';

/** A prime, so that no two rows of a matrix are alike. */
const PERIOD = 1_000_003;

type Input = Float32Array | Int32Array | Uint8Array;

/** Gives views of a random period that is repeated as far as needed. Each starts at another place. */
export function source<Data extends Input>(
  type: new (length: number) => Data,
  fromUniform: (share: number) => number,
): (length: number) => Data {
  let pool: Data | undefined;
  return (length) => {
    if (!pool) (pool = new type(PERIOD)).set(random(PERIOD).map(fromUniform));
    const start = Math.floor(Math.random() * PERIOD);
    if (pool.length < start + length) {
      const period = pool.subarray(0, PERIOD);
      pool = new type(PERIOD * (1 + Math.ceil(length / PERIOD)));
      for (let at = 0; at < pool.length; at += PERIOD) pool.set(period, at);
    }
    return pool.subarray(start, start + length) as Data;
  };
}

/** From -1 up to 1. */
export const floats = source(Float32Array, (share) => 2 * share - 1);

/** Whole, from -4 to 4. Their sums are exact in any order, so that one lost term shows. */
export const wholeFloats = source(Float32Array, (share) => Math.floor(9 * share) - 4);

export const bytes = source(Uint8Array, (share) => Math.floor(256 * share));

export const indexes = (length: number, bound: number): Int32Array =>
  source(Int32Array, (share) => Math.min(Math.floor(bound * share), bound - 1))(length);
