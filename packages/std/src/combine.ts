// What the kernels of `reduce` and `scan` do with an operator. Users' builds compile `combine` in, so
// what it makes of a `Pass`, the block's size and the tile's can never change.
import { blockIdx, forStd, shared, threadIdx, warp, type i32 } from 'superstep';
import { scanWarp, scanWarps, type BlockOperator, type Scratch } from './block';
import { eachTile, PACKETS, THREADS } from './chunks';

export type Combinable =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;

/** The parameter of an operator's kernel. Only hand it on to `combine`. */
export interface Pass<Type extends Combinable> {
  input: Type;
  output: Type;
  /** The total of each block's chunk. */
  totals: Type;
  length: i32;
  tiles: i32;
  /** If not, each block writes only its chunk's total. */
  scans: boolean;
  /** The input is in `output`. */
  inPlace: boolean;
  exclusive: boolean;
}

/**
 * Scans one tile, and writes it if the pass scans. `carryFor` is given the tile's total, and gives that of all
 * before the tile.
 */
/* @device */
export function scanTile(
  pass: Pass<Combinable>,
  start: i32,
  packets: number,
  scratch: Scratch,
  operator: BlockOperator,
  identity: number,
  carryFor: (total: number) => number,
): void {
  const { input, output, length } = pass;
  // A warp has consecutive elements, and its threads take turns at them.
  const own: i32 = start + (threadIdx.x - warp.lane) * 4 * packets + 4 * warp.lane;
  const eachElement = (visit: (index: i32, packet: i32, lane: i32) => void): void => {
    /* @unroll */
    for (let packet = 0; packet < packets; packet++) {
      for (let lane = 0; lane < 4; lane++) {
        const index: i32 = own + packet * 4 * warp.size + lane;
        if (index < length) visit(index, packet, lane);
      }
    }
  };
  const values = new Array<number>(4 * packets).fill(identity);
  if (pass.inPlace)
    eachElement((index, packet, lane) => (values[4 * packet + lane] = output[index]));
  else eachElement((index, packet, lane) => (values[4 * packet + lane] = input[index]));

  let running = identity;
  /* @unroll */
  for (let packet = 0; packet < packets; packet++) {
    const at = 4 * packet;
    const second = operator(values[at], values[at + 1]);
    const third = operator(second, values[at + 2]);
    const fourth = operator(third, values[at + 3]);
    const inclusive = scanWarp(fourth, operator);
    const previous = warp.shuffle(inclusive, warp.lane - 1);
    const before = warp.lane > 0 ? operator(running, previous) : running;
    values[at + 3] = operator(before, pass.exclusive ? third : fourth);
    values[at + 2] = operator(before, pass.exclusive ? second : third);
    values[at + 1] = operator(before, pass.exclusive ? values[at] : second);
    values[at] = pass.exclusive ? before : operator(before, values[at]);
    running = operator(running, warp.shuffle(inclusive, warp.size - 1));
  }

  const { isFirst, before, total } = scanWarps(scratch, running, operator);
  let carry = carryFor(total);
  if (!pass.scans) return;
  if (!isFirst) carry = operator(carry, before);
  eachElement(
    (index, packet, lane) => (output[index] = operator(carry, values[4 * packet + lane])),
  );
}

/**
 * The body of a kernel that `reduce` and `scan` take as their operator. `operator` must be associative, and
 * `identity` must leave any value as it is.
 */
/* @device */
export function combine(pass: Pass<Combinable>, operator: BlockOperator, identity: number): void {
  const scratch = shared(pass.output, THREADS);
  const neutral = forStd.identity(scratch, identity);
  let running = neutral;
  if (pass.scans) {
    const share = Math.ceil(blockIdx.x / THREADS);
    const first = Math.imul(threadIdx.x, share);
    for (let i = first; i < Math.min((first + share) | 0, blockIdx.x); i++)
      running = operator(running, pass.totals[i]);
    running = scanWarps(scratch, scanWarp(running, operator), operator).total;
  }
  eachTile(pass.length, pass.tiles, (start) =>
    scanTile(pass, start, PACKETS, scratch, operator, neutral, (total) => {
      const carry = running;
      running = operator(running, total);
      return carry;
    }),
  );
  if (!pass.scans && threadIdx.x === 0) pass.output[blockIdx.x] = running;
}
