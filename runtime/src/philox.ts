// Philox4x32-10, from "Parallel random numbers: as easy as 1, 2, 3" by Salmon, Moraes, Dror and Shaw. It is written
// over any arithmetic, so that the host computes it and the compiler builds its code from one definition.

/** Operations on 32-bit words, which wrap. A number is a constant. */
export interface WordArithmetic<Word> {
  add(a: Word, b: number): Word;
  xor(a: Word, b: Word, c: Word): Word;
  productLow(a: Word, b: number): Word;
  productHigh(a: Word, b: number): Word;
}

export type Four<Word> = [Word, Word, Word, Word];

const ROUNDS = 10;
const MULTIPLIERS = [0xd2511f53, 0xcd9e8d57];
const KEY_STEPS = [0x9e3779b9, 0xbb67ae85];

/** It takes the counter's four words, and then the key's two. */
export function philoxIn<Word>(
  { add, xor, productLow, productHigh }: WordArithmetic<Word>,
  [a, b, c, d, ...key]: Word[],
): Four<Word> {
  const [m, n] = MULTIPLIERS;
  for (let round = 0; round < ROUNDS; round++) {
    if (round > 0) key = key.map((word, i) => add(word, KEY_STEPS[i]));
    [a, b, c, d] = [
      xor(productHigh(c, n), b, key[0]),
      productLow(c, n),
      xor(productHigh(a, m), d, key[1]),
      productLow(a, m),
    ];
  }
  return [a, b, c, d];
}
