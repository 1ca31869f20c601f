// A loop for each buffer of plain records, which names their members and so is as fast as one written by hand.
// It stops at an object that may not fit. The runtime's general code then takes that one, or refuses it.
import type { FieldLayout, ObjectLayout, Param, RecordLayout } from '@superstep/runtime';
import { ABSENCE } from '../lower/values';

/** A longer record would add more code than it saves time. */
const MOST_BYTES = 256;

function fitsField({ type, isNumber, strings }: FieldLayout, value: string): string | undefined {
  const isOne = `typeof ${value} === 'number'`;
  if (type === 'bool') return `typeof ${value} === 'boolean'`;
  if (type === 'f32' && isNumber) return `${isOne} && Math.abs(${value}) <= 2 ** 24`;
  if (type === 'f32' || type === 'f64') return isOne;
  if (strings || (type !== 'i32' && type !== 'u32')) return undefined;
  return `${isOne} && (${value} ${type === 'i32' ? '|' : '>>>'} 0) === ${value}`;
}

function copierOf(layout: RecordLayout): string | undefined {
  const lines: string[] = [];
  function copies(member: FieldLayout | ObjectLayout, source: string): boolean {
    const value = `v${lines.length}`;
    const take = (test?: string): number =>
      lines.push(`const ${value} = ${source}; if (!(${test})) break;`);
    if ('offset' in member) {
      const test = fitsField(member, value);
      const [view, bytes] =
        member.type === 'f64' ? ['f64', 8] : [member.type === 'f32' ? 'f32' : 'i32', 4];
      take(test);
      lines.push(
        `${view}[(start + i) * ${layout.size / bytes} + ${member.offset / bytes}] = ${value};`,
      );
      return !!test;
    }
    if (member.holds === 'number' && member.members.length === 1)
      return copies(member.members[0][1], source);
    if (member.holds || member.variants) return false;
    take(
      `typeof ${value} === 'object' && ${value} !== null && Array.isArray(${value}) === ${!!member.tuple}`,
    );
    return member.members.every(
      ([name, inner]) => name !== ABSENCE && copies(inner, `${value}[${JSON.stringify(name)}]`),
    );
  }
  if (layout.size > MOST_BYTES || !copies(layout, 'row[i]')) return undefined;
  return `(row, i, to, start, f32, f64, i32) => { for (; i < to; i++) { ${lines.join(' ')} } return i; }`;
}

/** By parameter. */
export function copiersOf(params: Param[]): (string | undefined)[] | undefined {
  const all = params.map(({ type }) => (typeof type === 'string' ? undefined : copierOf(type)));
  return all.some(Boolean) ? all : undefined;
}
