// Arrays that lie in untyped words. The runtime can then put several arguments in one binding, and one buffer can hold
// all tables, or all private arrays.
import { bytesOf, layoutOf } from '../../ir/layout';
import type { ArrayVariable, Type } from '../../ir/nodes';
import { hasTwoWords } from '../legalise/emulate';
import { atom, infix, type Code } from './code';

export interface Words {
  /** The module-scope array. */
  name: string;
  isAtomic?: boolean;
  /** The word at which an array that is no argument starts. */
  start?: number;
  /** A function that gives a word's place, where threads take turns. */
  interleaved?: string;
}

function place({ name, interleaved }: Words, word: string): string {
  return `${name}[${interleaved ? `${interleaved}(${word})` : word}]`;
}

const loadWord = (words: Words, word: string): string =>
  words.isAtomic ? `atomicLoad(&${place(words, word)})` : place(words, word);

export const storeWord = (words: Words, word: string, value: string): string =>
  words.isAtomic
    ? `atomicStore(&${place(words, word)}, ${value});`
    : `${place(words, word)} = ${value};`;

/** For values of two words, whose position must be worked out only once. */
export function pairAccessors(words: Words, isWritten: boolean): string[] {
  const [low, high] = ['ss_at', 'ss_at + 1'];
  const load = `fn ss_pair_${words.name}(ss_at: i32) -> vec2u { return vec2u(${loadWord(words, low)}, ${loadWord(words, high)}); }`;
  const store = `fn ss_set_pair_${words.name}(ss_at: i32, ss_value: vec2u) { ${storeWord(words, low, 'ss_value.x')} ${storeWord(words, high, 'ss_value.y')} }`;
  return isWritten ? [load, store] : [load];
}

/** The first word of the element, or of the record's member, at a position. */
export function wordAt({ start = 0 }: Words, array: ArrayVariable, position: Code): string {
  const layout = array.owner && layoutOf(array.owner);
  const stride = (layout?.size ?? bytesOf(array.element)) / 4;
  const first = start + (layout?.offsets.get(array) ?? 0) / 4;
  const scaled = stride === 1 ? position : infix(position, '*', atom(String(stride)));
  return (first === 0 ? scaled : infix(scaled, '+', atom(String(first)))).text;
}

export function fromBits(type: Type, word: string): string {
  if (type === 'bool') return `(${word} != 0u)`;
  return type === 'u32' ? word : `bitcast<${type}>(${word})`;
}

/** A bare number has no type until it is converted. */
export const toBits = (type: Type, value: string): string =>
  type === 'u32' || type === 'bool' ? `u32(${value})` : `bitcast<u32>(${type}(${value}))`;

export function loadFrom(words: Words, array: ArrayVariable, position: Code): Code {
  const word = wordAt(words, array, position);
  return atom(
    hasTwoWords(array.element)
      ? `ss_pair_${words.name}(${word})`
      : fromBits(array.element, loadWord(words, word)),
  );
}

export function storeInto(
  words: Words,
  array: ArrayVariable,
  position: Code,
  value: string,
): string {
  const word = wordAt(words, array, position);
  return hasTwoWords(array.element)
    ? `ss_set_pair_${words.name}(${word}, ${value});`
    : storeWord(words, word, toBits(array.element, value));
}
