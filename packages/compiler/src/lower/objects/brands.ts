// A record can stand for more than a plain object. Its brand says what, and is known at build time. So one
// mechanism lets a variable, a member or an element hold any of these:
//
//   brand        stands for                                  its numbers
//   instance     an object of a class                        its fields
//   box          a number that may be undefined or null      the number
//   array        a whole array                               none
//   window       a row of an argument, or a subarray         where it starts, and its length
//   function     one that is chosen at run time              the numbers that it closes over
//   link         an object in a linked structure             its index in a pool
//   carried      a string in an argument's record            where the host keeps it
//
// Where several may come, one more member tells which did, and each use has a branch for each.
import { problem } from '../../diagnostics/reporter';
import { bool, op, text } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import { brandsOf } from '../shapes';
import {
  BOX,
  INDEX,
  KIND,
  NEVER,
  PLAIN,
  VALUE,
  type Backing,
  type Brand,
  type Cell,
  type Growable,
  type Pool,
  type RecordValue,
  type Value,
} from '../values';
import { touch, valueIn } from './cells';
import { isConstantList, listOfConstants, recordAt, TABLES } from './collections';
import { chooseValue } from './joins';
import { isDemoted } from './literals';
import { asRecord, requireObject } from './presence';

/** A record that is only a value, so that nothing can change it. */
export const branded = (brand: Brand, members: Record<string, Cell> = {}): RecordValue => ({
  kind: 'record',
  key: '',
  members: new Map(Object.entries(members)),
  brands: [brand],
  holder: { name: brand.kind === 'box' ? 'a number' : 'an array' },
  frozen: 'it is no object',
});

export const boxed = (value: Expr): RecordValue => branded(BOX, { [VALUE]: value });

export const tagFor = (brand: Brand): Expr => text(brand.tag);

/** The brand of a whole array, or of a part of it. */
export function brandOf(
  cx: Lowering,
  kind: 'array' | 'window',
  array: Backing | Growable | Pool,
): Brand {
  const { brands } = cx.outside;
  const find = (): typeof array => array;
  const of = (key: object | string, own: typeof kind): Brand =>
    getOrInsert(brands, key, (): Brand => ({ kind: own, tag: `${own} ${brands.size}`, find }));
  const local = cx.made.brand(kind, array);
  if (local) return local;
  const whole = of(array, 'array');
  return kind === 'array' ? whole : of(`part of ${whole.tag}`, kind);
}

export const wholeArray = (cx: Lowering, array: Backing | Growable): RecordValue =>
  branded(brandOf(cx, 'array', array));

/** A value in the form that can be copied into an object's cells, if it has one. A number stays as it is. */
export function storable(cx: Lowering, value: Cell): Cell {
  if (value.kind === 'void') return value.absent ? value : asRecord(value);
  if (value.kind === 'record' && cx.outside.wanted.has(TABLES) && isConstantList(value))
    return listOfConstants(cx, value);
  const isArray = value.kind === 'array' || value.kind === 'collection';
  const isOfHost = value.kind === 'array' && value.source;
  return isArray && !isOfHost && !isDemoted(cx, value) ? wholeArray(cx, value) : value;
}

/** One of the numbers that go with a brand. */
export function numberOf(cx: Lowering, record: RecordValue, name: string, at: Span): Expr {
  touch(cx, record, 'read', at, name);
  return valueIn(record.members.get(name)!, at) as Expr;
}

export function unboxed(cx: Lowering, box: RecordValue, at: Span): Expr {
  requireObject(cx, box, at);
  return numberOf(cx, box, VALUE, at);
}

export function hasBrand(cx: Lowering, record: RecordValue, brand: Brand, at: Span): Expr {
  if (brandsOf(record).length === 1) return bool(true);
  return op('eq', [numberOf(cx, record, KIND, at), tagFor(brand)], 'bool', at);
}

/** Runs `action` for the brand that a record turns out to have, and gives its value. */
export function dispatch(
  cx: Lowering,
  record: RecordValue,
  at: Span,
  action: (narrowed: RecordValue, brand: Brand) => Value,
): Value {
  const brands = brandsOf(record).filter((brand) => !('find' in brand) || brand.find());
  function from(position: number): Value {
    const brand = brands[position];
    const run = (): Value =>
      cx.apart(brands.length > 1 ? position : undefined, () =>
        action({ ...record, brands: brand === PLAIN ? undefined : [brand] }, brand),
      );
    if (position === brands.length - 1) return run();
    return chooseValue(cx, hasBrand(cx, record, brand, at), run, () => from(position + 1), at);
  }
  requireObject(cx, record, at);
  return brands.length > 0 ? from(0) : NEVER;
}

/** The object that a link leads to. */
export const followed = (
  cx: Lowering,
  link: RecordValue,
  brand: Brand & { kind: 'link' },
  at: Span,
): RecordValue => recordAt(cx, brand.pool(), numberOf(cx, link, INDEX, at));

/** A private array must last as long as what refers to it. */
export function checkLifetime(
  cx: Lowering,
  source: RecordValue,
  { holder }: RecordValue,
  at: Span,
): void {
  for (const brand of source.brands ?? []) {
    if (!('find' in brand) || !brand.key || cx.made.keep(brand.key, holder.loopDepth ?? 0))
      continue;
    const what = 'A view of a buffer that is kept past the round of the loop that made it';
    throw problem('unsupported-syntax', at, what, 'Make it before the loop.');
  }
}
