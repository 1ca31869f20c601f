// Moving elements by index, or by flag.
import {
  atomic,
  blockIdx,
  globalIdx,
  shared,
  threadIdx,
  type i32,
  type TypedArray,
} from 'superstep';
import { blockReduce, blockScan } from './block';
import { Call, type CallOptions } from './call';
import { chunksOf, eachInChunk, eachTile, THREADS, TILE } from './chunks';
import { eachInOrder, isCpu } from './cpu';
import { INTEGERS, type Data, type Numbers, type Floats, type Like } from './operands';
import { issueScan } from './scan';

type Parts = Uint8Array | Uint16Array | Uint32Array;

function move(from: Parts, source: i32, to: Parts, target: i32, parts: i32): void {
  for (let part = 0; part < parts; part++) to[target * parts + part] = from[source * parts + part];
}

// These two are checked, so a wrong index is reported as in any kernel.
/* @kernel wraps */
function gatherElements<T extends Parts>(x: T, indexes: Int32Array, out: T): void {
  out[globalIdx.x] = x[indexes[globalIdx.x]];
}

/* @kernel wraps */
function gatherPairs(x: Uint32Array, indexes: Int32Array, out: Uint32Array): void {
  for (let half = 0; half < 2; half++)
    out[2 * globalIdx.x + half] = x[2 * indexes[globalIdx.x] + half];
}

/** `out[i] = x[indexes[i]]`. An index outside `x` rejects. */
export async function gather<Type extends TypedArray>(
  x: Data<Type>,
  indexes: Data<Int32Array | Uint32Array>,
  out: Like<Type>,
  options?: CallOptions,
): Promise<void> {
  const call = new Call('gather', options);
  const input = call.array('x', x, 'reads');
  const chosen = call.array('indexes', indexes, 'reads', ['i32', 'u32']);
  const output = call.array('out', out, 'replaces', input);
  call.checkLength(output, chosen.length, 'as indexes has');
  for (const one of [input, output]) call.checkParts(one, one.parts);
  const kernel = input.parts > 1 ? gatherPairs : gatherElements;
  return call.run((batch) =>
    batch.launch(kernel, { threads: chosen.length }, input.as(), chosen.as('i32'), output.as()),
  );
}

/** Gives each element of the output 1 more than the last position that names it. */
/* @kernel unchecked wraps */
function findLast(indexes: Int32Array, last: Int32Array): void {
  const index = indexes[globalIdx.x];
  if (index >= 0 && index < last.length) atomic.max(last, index, globalIdx.x + 1);
}

/* @kernel unchecked wraps */
function takeLast<T extends Parts>(x: T, last: Int32Array, out: T, parts: i32): void {
  const position = last[globalIdx.x];
  if (position > 0) move(x, position - 1, out, globalIdx.x, parts);
}

/** `out[indexes[i]] = x[i]`, as a loop would do it: the last write wins, and one outside `out` is dropped. */
export async function scatter<Type extends TypedArray>(
  x: Data<Type>,
  indexes: Data<Int32Array | Uint32Array>,
  out: Like<Type>,
  options?: CallOptions,
): Promise<void> {
  const call = new Call('scatter', options);
  const input = call.array('x', x, 'reads');
  const chosen = call.array('indexes', indexes, 'reads', ['i32', 'u32']);
  const output = call.array('out', out, 'changes', input);
  call.checkLength(chosen, input.length, 'as x has');
  for (const one of [input, output]) call.checkParts(one, one.parts);
  return call.run((batch) => {
    const last = batch.scratch('i32', output.length);
    batch.launch(findLast, { threads: chosen.length }, chosen.as('i32'), last);
    batch.launch(takeLast, { threads: output.length }, input.as(), last, output.as(), input.parts);
  });
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function countKept(keep: Parts, counts: Int32Array, tiles: i32): void {
  let count = 0;
  eachInChunk(keep.length, tiles, (i) => (count += keep[i] !== 0 ? 1 : 0));
  count = blockReduce(shared(Int32Array, THREADS), count);
  if (threadIdx.x === 0) counts[blockIdx.x] = count;
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function moveKept<T extends Parts>(
  x: T,
  keep: Parts,
  out: T,
  starts: Int32Array,
  tiles: i32,
  parts: i32,
): void {
  const scratch = shared(Int32Array, THREADS);
  let next = starts[blockIdx.x];
  eachTile(keep.length, tiles, (start) => {
    for (let done = 0; done < Math.min(TILE, keep.length - start); done += 4 * THREADS) {
      const own: i32 = start + done + 4 * threadIdx.x;
      let [flags, count] = [0, 0];
      for (let lane = 0; lane < 4; lane++) {
        if (own + lane < keep.length && keep[own + lane] !== 0)
          [flags, count] = [flags | (1 << lane), count + 1];
      }
      const { exclusive, total } = blockScan(scratch, count);
      for (let lane = 0, target = next + exclusive; lane < 4; lane++)
        if (flags & (1 << lane)) move(x, own + lane, out, target++, parts);
      next += total;
    }
  });
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
function countKeptInOrder(keep: Parts, counts: Int32Array, tiles: i32): void {
  let count = 0;
  eachInOrder(keep.length, tiles, (i) => (count += Number(keep[i] !== 0)));
  counts[blockIdx.x] = count;
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
function moveKeptInOrder<T extends Parts>(
  x: T,
  keep: Parts,
  out: T,
  starts: Int32Array,
  tiles: i32,
  parts: i32,
): void {
  let next = starts[blockIdx.x];
  eachInOrder(keep.length, tiles, (i) => {
    if (keep[i] !== 0) move(x, i, out, next++, parts);
  });
}

/** Copies the elements whose `keep` is not 0 to the start of `out`, in their order, and gives their count. */
export async function compact<Type extends TypedArray>(
  x: Data<Type>,
  keep: Data<Exclude<Numbers, Floats>>,
  out: Like<Type>,
  options?: CallOptions,
): Promise<number> {
  const call = new Call('compact', options);
  const input = call.array('x', x, 'reads');
  const flags = call.array('keep', keep, 'reads', INTEGERS);
  const output = call.array('out', out, 'changes', input);
  for (const one of [flags, output]) call.checkLength(one, input.length, 'as x has');
  call.checkParts(input, input.parts);
  return call.run(async (batch) => {
    const { grid, tiles } = chunksOf(input.length);
    const starts = batch.scratch('i32', grid + 1);
    const onCpu = isCpu(batch.device);
    batch.launch(onCpu ? countKeptInOrder : countKept, { grid }, flags.as(), starts, tiles);
    issueScan(batch, 'i32', { output: starts }, true);
    batch.launch(
      onCpu ? moveKeptInOrder : moveKept,
      { grid },
      input.as(),
      flags.as(),
      output.as(),
      starts,
      tiles,
      input.parts,
    );
    return (await batch.read<Int32Array>(starts.subarray(grid)))[0];
  });
}
