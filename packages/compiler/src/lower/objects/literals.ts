// A short array literal that is stored or chosen is copied as an object is, so that it stays in registers.
// Where a copy will not do, since the code could tell or the other arrays are of another kind, the kernel is
// specialised anew with real arrays at those places in the source.
import type { Span } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import { getOrInsert } from '../../maps';
import type { Lowering, Outside } from '../context';
import type { Form } from '../decisions';
import type { Cell, RecordValue } from '../values';
import { CONSTANT } from './cells';

/** With a varying index, each access of a copy tests every position. */
const MOST_COPIED = 16;

export const siteOf = ({ filename, start, end, library }: Span): string =>
  `array at ${filename}:${start.index}-${end.index}:${library ?? ''}`;

/** How to hold the plain array that is made here. Undefined while nothing speaks against a tuple. */
export function formAt(cx: Lowering, at: Span): Form | undefined {
  const key = cx.keyOf(at);
  if (cx.outside.wanted.has(siteOf(at))) cx.decisions.startAs(key, 'referenced');
  return cx.decisions.form(key);
}

function literalKey(cx: Lowering, value: Cell): string | undefined {
  if (value.kind !== 'array' && value.kind !== 'collection') return undefined;
  const key = cx.made.keyOf(value);
  const isShort = value.length?.kind === 'const' && value.length.value <= MOST_COPIED;
  return isShort && key !== undefined && cx.decisions.form(key) === 'array' ? key : undefined;
}

/** Whether it is a short literal that became a real array. The next attempt makes it a tuple again. */
export function isDemoted(cx: Lowering, value: Cell): boolean {
  const key = literalKey(cx, value);
  if (key !== undefined) cx.decisions.holdLiteral(key, 'tuple');
  return key !== undefined || (cx.decisions.isStale && wasDemoted(cx, value));
}

function wasDemoted(cx: Lowering, value: Cell): boolean {
  const key = (value.kind === 'array' || value.kind === 'collection') && cx.made.keyOf(value);
  return !!key && cx.decisions.form(key) === 'tuple';
}

/** Which literals can get where, by copies. It goes by keys, since a later attempt may meet a copy sooner. */
export class Literals {
  private readonly sites = new Map<string, string>();
  private readonly neighbours = new Map<string, Set<string>>();
  private readonly keys = new WeakMap<Holder, string>();

  /** A constant list has been copied. */
  hasConstants = false;

  constructor(private readonly wanted: Outside['wanted']) {}

  add({ key, holder }: RecordValue, at: Span): void {
    this.sites.set(key, siteOf(at));
    this.keys.set(holder, key);
  }

  link(...pair: [RecordValue, RecordValue]): void {
    this.hasConstants ||= pair.some(({ tuple, frozen }) => tuple && frozen === CONSTANT);
    pair.forEach(({ key, holder }, i) => {
      this.keys.set(holder, key);
      if (key !== '') getOrInsert(this.neighbours, key, () => new Set()).add(pair[1 - i].key);
    });
  }

  /** Asks for real arrays in place of all the literals that are copied to or from a holder. */
  wantArrays(holder: Holder): void {
    const reached = new Set([this.keys.get(holder) ?? '']);
    for (const key of reached) {
      if (this.sites.has(key)) this.wanted.add(this.sites.get(key)!);
      for (const other of this.neighbours.get(key) ?? []) reached.add(other);
    }
  }
}
