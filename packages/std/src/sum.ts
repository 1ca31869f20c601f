// Sums and dot products. Each block adds up its share, and the host adds up the blocks in their order.
import {
  blockIdx,
  globalIdx,
  mulHigh,
  shared,
  threadIdx,
  type i32,
  type u32,
  type Vector,
} from 'superstep';
import type { Batch } from './batch';
import { blockReduce } from './block';
import { Call, type CallOptions } from './call';
import { blocksInTurns, chunksOf, eachInChunk, sumInTurns, THREADS } from './chunks';
import { eachInStretch, isCpu, LANES, STRETCH, sumOfStretch } from './cpu';
import { NUMBERS, type Data, type Numbers, type Operand, type Like } from './operands';

type Bits = Uint8Array | Uint16Array | Uint32Array;

/**
 * A sum that is not finite may have overflowed. It is then taken again with each factor scaled by this.
 * So each block, or lane on a CPU, leaves a plain sum and a scaled one, of which one is 0.
 */
const SCALE = 2 ** -80;

type Term = (index: i32, scaled: boolean) => number;
/** The test keeps a driver from joining two factors' scales, whose product is 0. */
const factor = (value: number, scaled: boolean): number =>
  scaled && Number.isFinite(value) ? value * SCALE : value;

function addFloats(length: i32, sums: Float32Array | Float64Array, term: Term): void {
  const scratch = shared(sums, THREADS);
  const total = blockReduce(
    scratch,
    sumInTurns(length, true, (i) => term(i, false)),
  );
  let scaled = 0;
  if (!Number.isFinite(total))
    scaled = blockReduce(
      scratch,
      sumInTurns(length, false, (i) => term(i, true)),
    );
  if (threadIdx.x === 0) {
    sums[2 * blockIdx.x] = Number.isFinite(total) ? total : 0;
    sums[2 * blockIdx.x + 1] = scaled;
  }
}

/* @kernel block=256 unchecked f32 targets=-wasm-js wraps */
function sumSingles(x: Float16Array | Float32Array, sums: Float32Array): void {
  addFloats(x.length, sums, (i, scaled) => factor(x[i], scaled));
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function sumDoubles(x: Float64Array, sums: Float64Array): void {
  addFloats(x.length, sums, (i, scaled) => factor(x[i], scaled));
}

/* @kernel block=256 unchecked f32 targets=-wasm-js wraps */
function dotSingles<T extends Float16Array | Float32Array>(x: T, y: T, sums: Float32Array): void {
  addFloats(x.length, sums, (i, scaled) => factor(x[i], scaled) * factor(y[i], scaled));
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function dotDoubles(x: Float64Array, y: Float64Array, sums: Float64Array): void {
  addFloats(x.length, sums, (i, scaled) => factor(x[i], scaled) * factor(y[i], scaled));
}

/** An integer is added in digits of 16 bits. An `i32` holds the sum of 2^15 of those, which is 8 tiles. */
const EXACT_TILES = 8;

function addDigits(digits: Int32Array, at: number, word: u32, negative: boolean): void {
  digits[at] += negative ? -(word & 0xffff) : word & 0xffff;
  digits[at + 1] += negative ? -(word >>> 16) : word >>> 16;
}

function storeDigits(digits: Int32Array, sums: Int32Array): void {
  const scratch = shared(Int32Array, THREADS);
  /* @unroll */
  for (let i = 0; i < digits.length; i++) {
    const total = blockReduce(scratch, digits[i]);
    if (threadIdx.x === 0) sums[blockIdx.x * digits.length + i] = total;
  }
}

/** `sign` is the bit that makes an element negative, or 0. */
const magnitude = (bits: u32, sign: i32): u32 =>
  (bits & sign ? (sign << 1) - (bits | 0) : bits) >>> 0;

const addInteger = (digits: Int32Array, x: u32, sign: i32): void =>
  addDigits(digits, 0, magnitude(x, sign), (x & sign) !== 0);

function addProduct(digits: Int32Array, x: u32, y: u32, sign: i32): void {
  const [a, b] = [magnitude(x, sign), magnitude(y, sign)];
  const negative = ((x ^ y) & sign) !== 0;
  addDigits(digits, 0, Math.imul(a, b) >>> 0, negative);
  addDigits(digits, 2, mulHigh(a, b), negative);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function sumIntegers(x: Bits, sign: i32, sums: Int32Array, tiles: i32): void {
  const digits = new Int32Array(2);
  eachInChunk(x.length, tiles, (i) => addInteger(digits, x[i], sign));
  storeDigits(digits, sums);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function dotIntegers<T extends Bits>(x: T, y: T, sign: i32, sums: Int32Array, tiles: i32): void {
  const digits = new Int32Array(4);
  eachInChunk(x.length, tiles, (i) => addProduct(digits, x[i], y[i], sign));
  storeDigits(digits, sums);
}

/** On a CPU each lane leaves its own sums. */
function addInLanes(length: i32, sums: Float32Array | Float64Array, term: Term): void {
  const total = sumOfStretch(length, true, (i) => term(i, false));
  // JavaScript holds the total as a double, which may be too large for the array.
  sums[2 * globalIdx.x] = total;
  const fits = Number.isFinite(sums[2 * globalIdx.x]);
  if (!fits) sums[2 * globalIdx.x] = 0;
  sums[2 * globalIdx.x + 1] = fits ? 0 : sumOfStretch(length, false, (i) => term(i, true));
}

type Reals = Float16Array | Float32Array | Float64Array;

/* @kernel block=8 targets=wasm+js unchecked wraps */
function sumInLanes(x: Reals, sums: Float32Array | Float64Array): void {
  addInLanes(x.length, sums, (i, scaled) => factor(x[i], scaled));
}

/* @kernel block=8 targets=wasm+js unchecked wraps */
function dotInLanes<T extends Reals>(x: T, y: T, sums: Float32Array | Float64Array): void {
  addInLanes(x.length, sums, (i, scaled) => factor(x[i], scaled) * factor(y[i], scaled));
}

function leaveDigits(digits: Int32Array, sums: Int32Array): void {
  for (let i = 0; i < digits.length; i++) sums[globalIdx.x * digits.length + i] = digits[i];
}

/* @kernel block=8 targets=wasm+js unchecked wraps */
function sumIntegersInLanes(x: Bits, sign: i32, sums: Int32Array): void {
  const digits = new Int32Array(2);
  eachInStretch(x.length, (i) => addInteger(digits, x[i], sign));
  leaveDigits(digits, sums);
}

/* @kernel block=8 targets=wasm+js unchecked wraps */
function dotIntegersInLanes<T extends Bits>(x: T, y: T, sign: i32, sums: Int32Array): void {
  const digits = new Int32Array(4);
  eachInStretch(x.length, (i) => addProduct(digits, x[i], y[i], sign));
  leaveDigits(digits, sums);
}

function addUp(sums: ArrayLike<number>, first: number, step: number): number {
  let total = 0;
  for (let i = first; i < sums.length; i += step) total += sums[i];
  return total;
}

function addUpFloats(sums: Float64Array, scale: number): number {
  let [plain, scaled] = [0, 0];
  for (let i = 0; i < sums.length; i += 2) {
    plain += sums[i];
    scaled += sums[i + 1];
  }
  if (Number.isFinite(plain) && scaled === 0) return plain;
  for (let i = 0; i < sums.length; i += 2) scaled += sums[i] * scale;
  return scaled / scale;
}

function totalOfFloats(batch: Batch, [x, y]: Operand[]): Promise<number> {
  const onCpu = isCpu(batch.device);
  const grid = onCpu ? Math.ceil(x.length / STRETCH) : blocksInTurns(x.length);
  const doubles = x.type === 'f64';
  const onGpu = y ? (doubles ? dotDoubles : dotSingles) : doubles ? sumDoubles : sumSingles;
  const kernel = onCpu ? (y ? dotInLanes : sumInLanes) : onGpu;
  const fill = (sums: Vector): void =>
    batch.launch(kernel, { grid }, x.vector, ...(y ? [y.vector] : []), sums);
  return batch.results<Float64Array, number>(
    doubles ? 'f64' : 'f32',
    2 * (onCpu ? LANES * grid : grid),
    fill,
    (sums) => addUpFloats(sums, y ? SCALE * SCALE : SCALE),
  );
}

function totalOfIntegers(batch: Batch, [x, y]: Operand[]): Promise<number> {
  const onCpu = isCpu(batch.device);
  const { grid, tiles } = onCpu
    ? { grid: Math.ceil(x.length / STRETCH), tiles: undefined }
    : chunksOf(x.length, EXACT_TILES);
  const places = y ? 4 : 2;
  const sign = x.type[0] === 'i' ? 1 << (8 * x.size - 1) : 0;
  const kernel = onCpu
    ? y
      ? dotIntegersInLanes
      : sumIntegersInLanes
    : y
      ? dotIntegers
      : sumIntegers;
  const fill = (sums: Vector): void =>
    batch.launch(
      kernel,
      { grid },
      x.as(),
      ...(y ? [y.as()] : []),
      sign,
      sums,
      ...(tiles ? [tiles] : []),
    );
  return batch.results('i32', places * grid * (onCpu ? LANES : 1), fill, (digits: Int32Array) => {
    let exact = 0n;
    for (let i = 0; i < places; i++) exact += BigInt(addUp(digits, i, places)) << BigInt(16 * i);
    return Number(exact);
  });
}

/** The sum of one array, or of the products of two. */
function total(call: Call<CallOptions>, factors: Operand[]): Promise<number> {
  call.computesWith(factors[0]);
  return call.run((batch) =>
    (factors[0].type[0] === 'f' ? totalOfFloats : totalOfIntegers)(batch, factors),
  );
}

/** The sum of the elements. That of integers is exact, as far as a number can be. */
export async function sum(x: Data<Numbers>, options?: CallOptions): Promise<number> {
  const call = new Call('sum', options);
  return total(call, [call.array('x', x, 'reads', NUMBERS)]);
}

/** The sum of `x[i] * y[i]`. */
export async function dot<Type extends Numbers>(
  x: Data<Type>,
  y: Like<Type>,
  options?: CallOptions,
): Promise<number> {
  const call = new Call('dot', options);
  const first = call.array('x', x, 'reads', NUMBERS);
  const second = call.array('y', y, 'reads', first);
  call.checkLength(second, first.length, 'as x has');
  return total(call, [first, second]);
}
