// Sums and dot products. Each block adds up its share, and the host adds up the blocks in their order.
import { blockIdx, mulHigh, shared, threadIdx, type i32, type u32, type Vector } from 'superstep';
import type { Batch } from './batch';
import { blockReduce } from './block';
import { Call, type CallOptions } from './call';
import { blocksInTurns, chunksOf, eachInChunk, eachInTurns, THREADS } from './chunks';
import { NUMBERS, type Data, type Numbers, type Operand, type Like } from './operands';

type Bits = Uint8Array | Uint16Array | Uint32Array;

function addFloats(
  length: i32,
  sums: Float32Array | Float64Array,
  term: (index: i32) => number,
): void {
  const lanes = new Array<number>(4).fill(0);
  eachInTurns(length, (index, lane) => (lanes[lane] += term(index)));
  const total = blockReduce(shared(sums, THREADS), lanes[0] + lanes[1] + (lanes[2] + lanes[3]));
  if (threadIdx.x === 0) sums[blockIdx.x] = total;
}

/* @kernel block=256 unchecked */
function sumSingles(x: Float16Array | Float32Array, sums: Float32Array): void {
  addFloats(x.length, sums, (i) => x[i]);
}

/* @kernel block=256 unchecked */
function sumDoubles(x: Float64Array, sums: Float64Array): void {
  addFloats(x.length, sums, (i) => x[i]);
}

/* @kernel block=256 unchecked */
function dotSingles<T extends Float16Array | Float32Array>(x: T, y: T, sums: Float32Array): void {
  addFloats(x.length, sums, (i) => x[i] * y[i]);
}

/* @kernel block=256 unchecked */
function dotDoubles(x: Float64Array, y: Float64Array, sums: Float64Array): void {
  addFloats(x.length, sums, (i) => x[i] * y[i]);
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

/* @kernel block=256 unchecked */
function sumIntegers(x: Bits, sign: i32, sums: Int32Array, tiles: i32): void {
  const digits = new Int32Array(2);
  eachInChunk(x.length, tiles, (i) =>
    addDigits(digits, 0, magnitude(x[i], sign), (x[i] & sign) !== 0),
  );
  storeDigits(digits, sums);
}

/* @kernel block=256 unchecked */
function dotIntegers<T extends Bits>(x: T, y: T, sign: i32, sums: Int32Array, tiles: i32): void {
  const digits = new Int32Array(4);
  eachInChunk(x.length, tiles, (i) => {
    const [a, b] = [magnitude(x[i], sign), magnitude(y[i], sign)];
    const negative = ((x[i] ^ y[i]) & sign) !== 0;
    addDigits(digits, 0, Math.imul(a, b) >>> 0, negative);
    addDigits(digits, 2, mulHigh(a, b), negative);
  });
  storeDigits(digits, sums);
}

function addUp(sums: ArrayLike<number>, first = 0, step = 1): number {
  let total = 0;
  for (let i = first; i < sums.length; i += step) total += sums[i];
  return total;
}

function totalOfFloats(batch: Batch, [x, y]: Operand[]): Promise<number> {
  const grid = blocksInTurns(x.length);
  const doubles = x.type === 'f64';
  const fill = (sums: Vector): void =>
    y
      ? batch.launch(doubles ? dotDoubles : dotSingles, { grid }, x.vector, y.vector, sums)
      : batch.launch(doubles ? sumDoubles : sumSingles, { grid }, x.vector, sums);
  return batch.results<Float64Array, number>(doubles ? 'f64' : 'f32', grid, fill, addUp);
}

function totalOfIntegers(batch: Batch, [x, y]: Operand[]): Promise<number> {
  const { grid, tiles } = chunksOf(x.length, EXACT_TILES);
  const places = y ? 4 : 2;
  const sign = x.type[0] === 'i' ? 1 << (8 * x.size - 1) : 0;
  const fill = (sums: Vector): void =>
    y
      ? batch.launch(dotIntegers, { grid }, x.as(), y.as(), sign, sums, tiles)
      : batch.launch(sumIntegers, { grid }, x.as(), sign, sums, tiles);
  return batch.results('i32', places * grid, fill, (digits: Int32Array) => {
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
