// How CUDA C and OpenCL C hold narrow elements and records.
import { alignmentOf } from '../../ir/layout';
import type { ArrayVariable, Expr, Narrow, Type } from '../../ir/nodes';
import { atom, prefix, type Code } from './code';
import { fieldName } from '../names';
import type { Printer } from './printer';

export type CTypes = Record<Type | Narrow, string>;

/** Only buffers, shared halves, and the packets that are moved from those, are really narrow. */
export const narrowOf = ({ narrow, space, packet }: ArrayVariable): Narrow | undefined =>
  space === 'buffer' || packet || (space === 'shared' && narrow === 'f16') ? narrow : undefined;

export function elementType(printer: Printer, types: CTypes, array: ArrayVariable): string {
  if (!array.fields) return types[narrowOf(array) ?? array.element];
  // The more a compiler knows of the alignment, the wider the accesses that it makes.

  const members = array.fields
    .map((field) => `${types[field.element]} ${fieldName(field)};`)
    .join(' ');
  return printer.setup.define(
    array,
    array.name,
    (name) =>
      `typedef struct __attribute__((aligned(${alignmentOf(array)}))) { ${members} } ${name};`,
  );
}

export function cElement(
  printer: Printer,
  array: ArrayVariable,
  index: Expr,
  loads: boolean,
): Code | undefined {
  if (array.owner)
    return atom(`${printer.name(array.owner)}[${printer.text(index)}].${fieldName(array)}`);
  return loads && narrowOf(array)
    ? prefix('(int)', atom(`${printer.name(array)}[${printer.text(index)}]`))
    : undefined;
}

/** Compare-and-swap of a narrow element, through the word that holds it. */
export function narrowSwaps(
  inline: string,
  space: string,
  types: CTypes,
  swap: string,
): Record<string, string> {
  const swaps = (['i8', 'u8', 'i16', 'u16'] as const).map((narrow) => [
    `ss_swap_${narrow}`,
    `${inline}int ss_swap_${narrow}(${space}${types[narrow]}* element, int expected, int desired) {
  const unsigned skipped = (unsigned)((size_t)element & 3);
  const unsigned shift = 8 * skipped, mask = ${narrow.endsWith('8') ? '0xffu' : '0xffffu'} << shift;
  ${space}unsigned* word = (${space}unsigned*)((${space}char*)element - skipped);
  for (unsigned seen = ${swap}(word, 0u, 0u);;) {
    const int old = (${types[narrow]})(seen >> shift);
    if (old != expected) return old;
    const unsigned found = ${swap}(word, seen, (seen & ~mask) | (((unsigned)desired << shift) & mask));
    if (found == seen) return old;
    seen = found;
  }
}`,
  ]);
  return Object.fromEntries(swaps);
}
