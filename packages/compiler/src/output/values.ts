import { extractMarks } from './marks';

/** Code to be printed as it is. */
export class Raw {
  constructor(readonly text: string) {}

  /** A checksum leaves it out, as it does the function that it becomes. */
  toJSON(): undefined {
    return undefined;
  }
}

/** A function of an artifact. `String` gives its JavaScript, as it does for a real one. */
export class FunctionSource extends Raw {
  override toString(): string {
    return extractMarks(this.text).text;
  }
}

/** The source of a value. Members that are undefined are left out. */
export function javaScriptOf(value: unknown): string {
  if (value instanceof Raw) return value.text;
  if (Array.isArray(value)) return `[${value.map(javaScriptOf).join(', ')}]`;
  if (typeof value === 'bigint') return `${value}n`;
  // These two end a line for a source map's reader, but not for its writer.
  if (typeof value === 'string')
    return JSON.stringify(value).replace(
      /[\u2028\u2029]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16)}`,
    );
  if (typeof value !== 'object' || !value) return Object.is(value, -0) ? '-0' : String(value);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  const keyOf = (key: string): string => (/^[a-z]\w*$/i.test(key) ? key : `[${javaScriptOf(key)}]`);
  return `{ ${members.map(([key, member]) => `${keyOf(key)}: ${javaScriptOf(member)}`).join(', ')} }`;
}
