// A running sum in one pass, for devices on which a block that has started always goes on.
//
// The tiles are the leaves of a tree in which a node has 32 children. The last tile under a node publishes
// its total, and a tile adds up the earlier siblings of its ancestors. So no chain of waits is longer than
// the tree is high, and floats are added in the same order on every run.
import { atomic, shared, superstep, threadIdx, type i32 } from 'superstep';
import { blockReduce } from './block';
import { THREADS } from './chunks';
import { scanTile, type Pass } from './combine';

const LEVELS = 4;

/** The leaves come first. Each other level has the room of the second. */
const nodesBelow = (level: i32, tiles: i32): i32 =>
  level === 0 ? 0 : tiles + (level - 1) * ((tiles >> 5) + 1);

export const nodesFor = (tiles: number): number => nodesBelow(LEVELS, tiles);

/** `pass.totals` has the nodes. A zero there may be no total yet, so `zeros` tells. Its last element counts tiles. */
function scanOnce(
  pass: Pass<Int32Array | Float32Array | Float64Array>,
  zeros: Int32Array,
  packets: number,
): void {
  const { totals, tiles } = pass;
  const scratch = shared(totals, THREADS);
  const ticket = shared(Int32Array, 1);
  const t = threadIdx.x;
  // Blocks start in any order. This way, the tiles before this one have all been started.
  superstep(() => {
    if (t === 0) ticket[0] = atomic.add(zeros, zeros.length - 1, 1);
  });
  const tile = ticket[0];

  const publish = (level: i32, total: number): void => {
    const node = nodesBelow(level, tiles) + (tile >> (5 * level));
    if (t === 0 && total !== 0) atomic.store(totals, node, total);
    if (t === 0 && total === 0) atomic.store(zeros, node, 1);
  };
  const gather = (levels: i32): number => {
    const level = t >> 5;
    const position = tile >> (5 * level);
    let total = 0;
    if (level < levels && (t & 31) < (position & 31)) {
      const node = nodesBelow(level, tiles) + (position & ~31) + (t & 31);
      do total = atomic.load(totals, node);
      while (total === 0 && atomic.load(zeros, node) === 0);
    }
    return blockReduce(scratch, total);
  };

  scanTile(
    pass,
    (tile * THREADS * 4 * packets) | 0,
    packets,
    scratch,
    (a, b) => a + b,
    0,
    (total) => {
      publish(0, total);
      for (let level = 1; level < LEVELS && (~tile & ((1 << (5 * level)) - 1)) === 0; level++)
        publish(level, gather(level) + total);
      return gather(LEVELS);
    },
  );
}

/** While a tile waits it holds no loads in flight, so it has as many packets as the registers allow. */
const [OF_WORDS, OF_DOUBLES] = [16, 8];

/* @kernel block=256 occupancy=2 targets=cuda+check unchecked wraps */
function scanWordsOnce<T extends Int32Array | Float32Array>(
  pass: Pass<T>,
  zeros: Int32Array,
): void {
  scanOnce(pass, zeros, OF_WORDS);
}

/* @kernel block=256 targets=cuda+check unchecked wraps */
function scanDoublesOnce(pass: Pass<Float64Array>, zeros: Int32Array): void {
  scanOnce(pass, zeros, OF_DOUBLES);
}

export const WORDS_ONCE = { kernel: scanWordsOnce, tile: THREADS * 4 * OF_WORDS };
export const DOUBLES_ONCE = { kernel: scanDoublesOnce, tile: THREADS * 4 * OF_DOUBLES };
