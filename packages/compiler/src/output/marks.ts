import type { Span } from '../ir/nodes';

/** Ties an offset in generated text to a place in the source. Lines count from 1, columns from 0. */
export interface Mapping {
  offset: number;
  line: number;
  column: number;
  /** Absent in the file being compiled. */
  file?: string;
}

// Printers put marks into their text, so no step in between has to track offsets. Generated code has
// no NUL of its own: strings in it are escaped.
export const mark = ({ start, filename = '' }: Span): string =>
  `\0${start.line}:${start.column}:${filename}\0`;

export const MARKS = /\0[^\0]*\0/g;

export function extractMarks(marked: string): { text: string; mappings: Mapping[] } {
  const mappings: Mapping[] = [];
  let text = '';
  marked.split('\0').forEach((part, i) => {
    if (i % 2 === 0) return void (text += part);
    const [line, column] = part.split(':', 2).map(Number);
    const file = part.slice(`${line}:${column}:`.length) || undefined;
    if (mappings.at(-1)?.offset !== text.length)
      mappings.push({ offset: text.length, line, column, file });
  });
  return { text, mappings };
}

/** The last mapping at or before an offset. */
export function mappingAt(mappings: Mapping[], offset: number): Mapping {
  let [low, high] = [0, mappings.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (mappings[middle].offset <= offset) low = middle;
    else high = middle - 1;
  }
  return mappings[low];
}
