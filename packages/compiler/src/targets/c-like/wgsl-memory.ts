// How WGSL reaches buffers and shared arrays. It has no narrow types, and an array is atomic in all
// of its accesses or in none. Such arrays are words, behind a function that loads and one that stores.
import { bytesIn } from '../../ir/layout';
import type { Allocate, ArrayVariable, Atomic, Expr, Packet, Store, Type } from '../../ir/nodes';
import { inPackets } from '../../schedule/packets';
import { hasTwoWords } from '../legalise/emulate';
import { atom, call, infix, type Code } from './code';
import { fieldName } from '../names';
import type { Printer } from './printer';
import { fromBits, loadFrom, storeInto, storeWord, toBits, wordAt, type Words } from './wgsl-words';

export const typeName = (type: Type): string => (hasTwoWords(type) ? 'vec2u' : type);

export interface Memory {
  /** The name of the module-scope variable. */
  name: string;
  /** The local that holds the view's offset in a buffer. */
  offset?: string;
  /** `vectors` is for packets. `words` is read through a function, and `atomic` written through one. */
  form: 'plain' | 'vectors' | 'words' | 'atomic';
  /** The members of a plain array of records that are atomic words. */
  atomicFields?: ArrayVariable[];
  /** Set if a plain array lies in untyped words. */
  words?: Words;
}

/** The arrays of the entry point that a printer prints. */
export const memories = new WeakMap<Printer, Map<ArrayVariable, Memory>>();

const memoryOf = (printer: Printer, array: ArrayVariable): Memory | undefined =>
  memories.get(printer)?.get(array.owner ?? array);

const narrowBits = ({ narrow, space }: ArrayVariable): number =>
  !narrow || space !== 'buffer' ? 32 : narrow.includes('8') ? 8 : 16;

/** What a word of an array that is not plain is. */
export const wordType = (array: ArrayVariable): string =>
  narrowBits(array) < 32 || array.element !== 'i32' ? 'u32' : 'i32';

/** The word that holds the element at `at`, and the element's first bit in it. */
function locate(array: ArrayVariable, at: string): [word: string, bit: string] {
  const bits = narrowBits(array);
  return bits === 32
    ? [at, '0u']
    : [`${at} >> ${bits === 8 ? 2 : 1}`, `u32(${at} & ${32 / bits - 1}) * ${bits}u`];
}

function fromWord(array: ArrayVariable, word: string, bit: string): string {
  const bits = narrowBits(array);
  if (bits === 32) return array.element === 'f32' ? `bitcast<f32>(${word})` : word;
  return array.narrow![0] === 'i'
    ? `extractBits(i32(${word}), ${bit}, ${bits}u)`
    : `i32(extractBits(${word}, ${bit}, ${bits}u))`;
}

const intoWord = (array: ArrayVariable, word: string, value: string, bit: string): string =>
  `insertBits(${word}, u32(${value}), ${bit}, ${narrowBits(array)}u)`;

/** The runtime renames `name[` when arguments share a buffer, which would make these words atomic. */
const readOnly = (name: string): string => `(${name})`;

export function accessors(array: ArrayVariable, { name, form }: Memory): string[] {
  if (form === 'plain') return [];
  const [word, bit] = locate(array, 'ss_at');

  const loaded = form === 'atomic' ? `atomicLoad(&${name}[${word}])` : `${readOnly(name)}[${word}]`;
  const load = `fn ss_load_${name}(ss_at: i32) -> ${array.element} { return ${fromWord(array, loaded, bit)}; }`;
  if (form !== 'atomic') return [load];
  const head = `fn ss_store_${name}(ss_at: i32, ss_value: ${array.element})`;
  if (narrowBits(array) === 32)
    return [
      load,
      `${head} { atomicStore(&${name}[ss_at], bitcast<${wordType(array)}>(ss_value)); }`,
    ];
  return [
    load,
    `${head} {
  loop {
    let ss_old = ${loaded};
    let ss_new = ${intoWord(array, 'ss_old', 'ss_value', bit)};
    if (ss_new == ss_old || atomicCompareExchangeWeak(&${name}[${word}], ss_old, ss_new).exchanged) { break; }
  }
}`,
  ];
}

function position(printer: Printer, { offset }: Memory, index: Expr): Code {
  return offset ? infix(atom(offset), '+', printer.expression(index)) : printer.expression(index);
}

const fieldIn = (array: ArrayVariable): string => (array.owner ? `.${fieldName(array)}` : '');

export function element(printer: Printer, array: ArrayVariable, index: Expr): Code | undefined {
  const memory = memoryOf(printer, array);
  if (!memory) return undefined;
  const { name, form } = memory;
  const at = position(printer, memory, index);
  if (memory.words) return loadFrom(memory.words, array, at);
  const place = `${name}[${at.text}]${fieldIn(array)}`;
  if (memory.atomicFields?.includes(array))
    return atom(fromWord(array, `atomicLoad(&${place})`, ''));
  if (form === 'plain') return atom(place);
  if (form !== 'vectors') return call(`ss_load_${name}`, at);
  return atom(`${name}[${infix(at, '>>', atom('2')).text}][${infix(at, '&', atom('3')).text}]`);
}

export function store(printer: Printer, { array, index, value }: Store): string | undefined {
  const memory = memoryOf(printer, array);
  if (memory?.words)
    return storeInto(memory.words, array, position(printer, memory, index), printer.text(value));
  if (memory?.atomicFields?.includes(array)) {
    const place = `${memory.name}[${position(printer, memory, index).text}]${fieldIn(array)}`;
    return `atomicStore(&${place}, bitcast<${wordType(array)}>(${printer.text(value)}));`;
  }
  return memory?.form === 'atomic'
    ? `${call(`ss_store_${memory.name}`, position(printer, memory, index), printer.expression(value)).text};`
    : undefined;
}

/** What stands for the declaration of a private array that lies in a buffer. Undefined for any other. */
export function allocateSpilled(
  printer: Printer,
  { array, zeroed }: Allocate,
): string[] | undefined {
  const words = memoryOf(printer, array)?.words;
  if (!words || !zeroed) return words && [];
  const [first, end] = [words.start!, words.start! + bytesIn(array) / 4];
  return [
    `for (var ss_at = ${first}; ss_at < ${end}; ss_at++) { ${storeWord(words, 'ss_at', '0u')} }`,
  ];
}

export function packet(printer: Printer, { direction, array, lanes, index }: Packet): string[] {
  const { name, offset, form } = memoryOf(printer, array)!;
  const held = printer.name(lanes);
  const position = printer.expression(inPackets(index, 4));
  const first = (offset ? infix(atom(`(${offset} >> 2)`), '+', position) : position).text;
  if (form === 'vectors')
    return [direction === 'load' ? `${held} = ${name}[${first}];` : `${name}[${first}] = ${held};`];
  // The thread owns whole words, so it need not swap.
  const bits = narrowBits(array);
  const perWord = 32 / bits;
  return Array.from({ length: 4 / perWord }, (_, i) => {
    const place = `${form === 'words' ? readOnly(name) : name}[(${first}) * ${4 / perWord} + ${i}]`;
    const parts = Array.from({ length: perWord }, (_, part) => [
      `${held}[${i * perWord + part}]`,
      `${part * bits}u`,
    ]);
    if (direction === 'store')
      return `atomicStore(&${place}, ${parts.reduce((word, [lane, bit]) => intoWord(array, word, lane, bit), '0u')});`;
    const lanesFromWord = parts.map(
      ([lane, bit]) => `${lane} = ${fromWord(array, 'ss_word', bit)};`,
    );
    return `{ let ss_word = ${form === 'atomic' ? `atomicLoad(&${place})` : place}; ${lanesFromWord.join(' ')} }`;
  });
}

const ATOMICS: Record<string, string> = {
  add: 'Add',
  min: 'Min',
  max: 'Max',
  and: 'And',
  or: 'Or',
  xor: 'Xor',
  exchange: 'Exchange',
  load: 'Load',
  store: 'Store',
};

export function atomic(printer: Printer, { op, array, index, args, result }: Atomic): string[] {
  const memory = memoryOf(printer, array)!;
  const at = position(printer, memory, index);
  // A signed member of a record may lie among unsigned words.
  const type = memory.words && array.element === 'i32' ? 'i32' : undefined;
  const operands = args.map((arg) =>
    type ? atom(toBits(type, printer.text(arg))) : printer.expression(arg),
  );
  const typed = (word: string): string => (type && result ? fromBits(type, word) : word);
  const placeOf = (word: Code): string =>
    memory.words
      ? `&${memory.name}[${wordAt(memory.words, array, word)}]`
      : `&${memory.name}[${word.text}]${fieldIn(array)}`;
  const target = result ? `${printer.name(result)} = ` : op === 'store' ? '' : '_ = ';
  const isNarrow = narrowBits(array) < 32;
  if (op !== 'compareExchange') {
    const done = isNarrow
      ? call(`ss_load_${memory.name}`, at)
      : call(`atomic${ATOMICS[op]}`, atom(placeOf(at)), ...operands);
    return [`${target}${typed(done.text)};`];
  }
  // WGSL's swap may fail for no reason.
  const [word, bit] = locate(array, 'ss_at');
  const place = placeOf(atom(word));
  const [expected, desired] = operands.map(({ text }) => text);
  return [
    'loop {',
    `  let ss_at = ${at.text};`,
    `  let ss_word = atomicLoad(${place});`,
    `  let ss_old = ${isNarrow ? fromWord(array, 'ss_word', bit) : 'ss_word'};`,
    `  ${target}${typed('ss_old')};`,
    `  if (ss_old != (${expected}) || atomicCompareExchangeWeak(${place}, ss_word, ${isNarrow ? intoWord(array, 'ss_word', `i32(${desired})`, bit) : `(${desired})`}).exchanged) { break; }`,
    '}',
  ];
}
