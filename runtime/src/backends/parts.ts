// Where private arrays lie in a buffer, a grid runs in parts that take turns there.
import type { Size3 } from '../artifact';
import type { Dispatch } from '../backend';

/** The most that the private arrays of one part take. */
export const MOST_SPILLED_BYTES = 256 << 20;

/** Boxes of at most `most` blocks, and at least one. The first is the largest. */
export function* partsOf(
  { groups: [x, y, z], base, row }: Dispatch<unknown>,
  most: number,
): Generator<{ base: Size3; groups: Size3 }> {
  const blocks = Math.max(Math.floor(most), 1);
  const across = Math.min(x, blocks);
  const down = Math.min(y, Math.floor(blocks / across));
  const deep = Math.min(z, Math.floor(blocks / (across * down)));
  for (let k = 0; k < z; k += deep)
    for (let j = 0; j < y; j += down)
      for (let i = 0; i < x; i += across)
        yield {
          base: [base[0] + i + j * row, base[1] + (row ? 0 : j), base[2] + k],
          groups: [Math.min(across, x - i), Math.min(down, y - j), Math.min(deep, z - k)],
        };
}
