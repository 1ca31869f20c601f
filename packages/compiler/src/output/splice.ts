import {
  GenMapping,
  maybeAddMapping,
  setSourceContent,
  toEncodedMap,
} from '@jridgewell/gen-mapping';
import type { Edit } from './edits';
import type { Mapping } from './marks';

/** A version 3 source map. */
export interface SourceMap {
  version: number;
  sources: string[];
  sourcesContent: string[];
  names: string[];
  mappings: string;
}

const TOKENS = /\r\n|[\n\r\u2028\u2029]|[\p{ID_Continue}$]+|\S/gu;
const BREAKS = /\r\n|[\n\r\u2028\u2029]/g;
const isBreak = (token: string): boolean => /^[\n\r\u2028\u2029]/.test(token);

/** A position in a text that is read from start to end. */
class Cursor {
  line = 1;
  column = 0;

  /** Moves past `text`, and stops at each word or sign in it. */
  advance(text: string, stop?: (offset: number) => void): void {
    let passed = 0;
    for (const { 0: token, index } of text.matchAll(stop ? TOKENS : BREAKS)) {
      this.column += index - passed;
      passed = index;
      if (isBreak(token))
        [this.line, this.column, passed] = [this.line + 1, 0, index + token.length];
      else stop?.(index);
    }
    this.column += text.length - passed;
  }
}

/** Applies edits, which are in order and do not overlap. */
export function splice(
  source: string,
  filename: string,
  edits: Edit[],
  imported: ReadonlyMap<string, string>,
): { code: string; map: SourceMap } {
  const map = new GenMapping();
  setSourceContent(map, filename, source);
  const [generated, original] = [new Cursor(), new Cursor()];
  for (const [file, text] of imported) setSourceContent(map, file, text);
  const add = ({ line, column, file = filename }: Omit<Mapping, 'offset'>): void =>
    maybeAddMapping(map, {
      source: file,
      generated: { line: generated.line, column: generated.column },
      original: { line, column },
    });

  let [code, done] = ['', 0];
  for (const { start, end, text, mappings } of [
    ...edits,
    { start: source.length, end: source.length, text: '', mappings: [] },
  ]) {
    const kept = source.slice(done, start);
    let passed = 0;
    original.advance(kept, (offset) => {
      generated.advance(kept.slice(passed, offset));
      passed = offset;
      add(original);
    });
    generated.advance(kept.slice(passed));
    passed = 0;
    for (const mapping of mappings) {
      generated.advance(text.slice(passed, mapping.offset));
      passed = mapping.offset;
      add(mapping);
    }
    generated.advance(text.slice(passed));
    original.advance(source.slice(start, end));
    code += kept + text;
    done = end;
  }
  const { version, sources, sourcesContent, names, mappings } = toEncodedMap(map);
  return { code, map: { version, sources, sourcesContent, names, mappings } as SourceMap };
}
