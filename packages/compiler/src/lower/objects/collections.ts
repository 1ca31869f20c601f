// Arrays of records, array literals and constant tables. Each number in a record has an array of its
// own, a column. An element is the record whose cells are at one index of all the columns.
import { problem } from '../../diagnostics/reporter';
import { BLANK, constant } from '../../ir/build';
import type { ArrayVariable, Expr, Span } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import { LIMITS } from '../../limits';
import type { Lowering } from '../context';
import { usualRoom } from '../lists/bounds';
import { joinShapes, type Shape } from '../shapes';
import {
  isScalar,
  isHidden,
  LENGTH,
  START,
  type Backing,
  type Cell,
  type Collection,
  type Columns,
  type Position,
  type RecordValue,
  type Value,
} from '../values';
import { boxed, branded, brandOf, storable, wholeArray } from './brands';
import { CONSTANT } from './cells';
import { copyInto, shapeOf } from './copies';
import { growable, push } from './growable';
import { formAt, isDemoted } from './literals';
import { tupleOf } from './records';
import { arrayOf, newRoom, plus } from './rooms';
import { cellOrFlag } from './variants';

/** The member that holds 1 more than the index of an element, if that is wanted. */
export const placeMemberOf = ({ key }: Columns): string => `?:place in ${key}`;

/** The element at an index, as a place that can be assigned. */
export function recordAt(
  cx: Lowering,
  { columns, frozen, length }: Collection,
  index: Expr,
): RecordValue {
  const position: Position = {
    given: index,
    kept: cx.keep(index, 'index'),
    tick: cx.assigned.length,
    loopDepth: cx.loopDepth,
  };
  const build = (columns: Columns): RecordValue => {
    const { key, tuple, partial, union, holder, brands } = columns;
    const cells = [...columns.members].map(([name, member]): [string, Cell] => [
      name,
      member.kind === 'array'
        ? { kind: 'element', array: member, index: position.kept }
        : member.kind === 'columns'
          ? build(member)
          : member,
    ]);
    // Copies take this along, so that they can be compared with elements.
    if (cx.outside.wanted.has(placeMemberOf(columns)))
      cells.push([placeMemberOf(columns), plus(position.kept, constant(1, 'any'))]);
    return {
      kind: 'record',
      key,
      tuple,
      partial,
      union,
      holder,
      brands,
      frozen,
      members: new Map(cells),
      replaceable: true,
      element: { columns, position, length },
    };
  };
  return build(columns);
}

type MakeColumn = (name: string, path: string[]) => ArrayVariable;

function columnsFor(
  cx: Lowering,
  key: string,
  given: Shape,
  make: MakeColumn,
  { outlives, loopDepth }: Omit<Holder, 'name'>,
  path: string[] = [],
): Columns {
  const found = cx.decisions.shape(key);
  const { tuple, members, partial, brands } = found ? joinShapes(given, found) : given;
  const columns = [...members].map(([name, own]): [string, ArrayVariable | Columns] => {
    const inner = own ?? cx.decisions.shape(`${key}.${name}`);
    return [
      name,
      inner
        ? columnsFor(cx, `${key}.${name}`, inner, make, { outlives, loopDepth }, [...path, name])
        : make(['items', ...path, name].join('_'), [...path, name]),
    ];
  });
  const holder = {
    name: outlives ? 'a constant table' : "one of the kernel's own arrays",
    many: true,
    outlives,
    loopDepth,
  };
  return { kind: 'columns', key, tuple, partial, brands, members: new Map(columns), holder };
}

function commonShape(cx: Lowering, records: RecordValue[], at: Span): Shape {
  if (records.length > LIMITS.private) throw problem('array-length', at, 'private');
  return records.map((record) => shapeOf(cx, record, at)).reduce(joinShapes);
}

/** Room for so many objects of a shape. */
export function declareCollection(
  cx: Lowering,
  key: string,
  shape: Shape,
  length: Expr,
  at: Span,
): Collection {
  const make: MakeColumn = (name) => {
    const array: ArrayVariable = {
      kind: 'array',
      name,
      space: 'private',
      element: 'any',
      literal: true,
      growthVisible: true,
      length,
      at,
    };
    cx.emit({ kind: 'allocate', array, zeroed: false, at });
    return array;
  };
  const columns = columnsFor(cx, `${key}[]`, shape, make, {
    loopDepth: cx.decisions.pool(key) ? 0 : cx.loopDepth,
  });
  const forget = ({ holder, members }: Columns): void => {
    cx.emit({ kind: 'object', event: 'create', holder, at });
    for (const member of members.values()) if (member.kind === 'columns') forget(member);
  };
  forget(columns);
  return { kind: 'collection', key, columns, length };
}

function collectionOf(cx: Lowering, records: RecordValue[], at: Span): Value {
  const plan = { capacity: records.length, length: 'fixed', at } as const;
  const { store, start, array } = newRoom(cx, plan, commonShape(cx, records, at));
  if (store.kind !== 'collection') return array;
  records.forEach((record, i) =>
    copyInto(cx, recordAt(cx, store, plus(start, constant(i, 'any'))), record, at, true),
  );
  return array;
}

const isData = (cell: Cell): boolean =>
  cell.kind === 'record'
    ? [...cell.members.values()].every(isData)
    : isScalar(cell) || /^(void|array|collection)$/.test(cell.kind);

/** Whether the elements of a tuple could be those of a real array. */
export function isUniform({ members }: RecordValue): boolean {
  const cells = [...members.values()];
  const [first] = cells;
  const countOf = (one: RecordValue): number =>
    [...one.members.keys()].filter((name) => !isHidden(name, one)).length;
  const isLike = (cell: Cell): boolean =>
    cell.kind === 'record' &&
    first.kind === 'record' &&
    cell.tuple === first.tuple &&
    (!cell.tuple || countOf(cell) === countOf(first));
  return (
    cells.length > 0 && (cells.every(isScalar) || (cells.every(isLike) && cells.every(isData)))
  );
}

export function arrayLiteral(cx: Lowering, values: Value[], at: Span, capacity?: number): Value {
  const form = formAt(cx, at);
  if (form === 'growable' || (form === 'referenced' && values.length === 0)) {
    const list = growable(cx, capacity ?? Math.max(usualRoom(cx), values.length), at);
    for (const value of values) push(cx, list, value, at);
    return list;
  }
  if (!form || form === 'tuple' || values.some((value) => isDemoted(cx, value))) {
    const tuple = { ...tupleOf(cx, values, at), literal: !form };
    cx.literals.add(tuple, at);
    return tuple;
  }
  const records = values.map((value) => storable(cx, value)).filter((one) => one.kind === 'record');
  return records.length === values.length ? collectionOf(cx, records, at) : arrayOf(cx, values, at);
}

/** Among what is wanted, it asks that constant lists are stored and chosen as real arrays, which may differ in length. */
export const TABLES = 'constant lists as tables';

export const isConstantList = (value: RecordValue): boolean =>
  !!value.tuple &&
  value.frozen === CONSTANT &&
  !value.element &&
  (value.members.size === 0 || isUniform(value));

export function listOfConstants(cx: Lowering, list: RecordValue): RecordValue {
  const { at } = cx.frame.function!;
  if (list.members.size > 0) return wholeArray(cx, tableOf(cx, list, at) as Backing);
  // No target has an array with no elements.
  const table = tableOf(cx, { ...list, members: ONE_BLANK }, at) as Backing;
  const zero = constant(0, 'any');
  return branded(brandOf(cx, 'window', table), { [START]: zero, [LENGTH]: zero });
}

const ONE_BLANK = new Map([['0', BLANK]]);

/** A constant tuple as arrays that are made once, for a varying index. */
export function tableOf(cx: Lowering, table: RecordValue, at: Span): Value {
  if (cx.outside.tables.has(table.members)) return cx.outside.tables.get(table.members)!;
  const rows = [...table.members.values()];
  const length = constant(rows.length, 'any');
  const make: MakeColumn = (name, path) => {
    const leaf = (row: Cell): Cell | undefined =>
      path.reduce<Cell | undefined>((cell, member) => {
        const held = cell?.kind === 'const' ? boxed(cell) : cell && storable(cx, cell);
        return held?.kind === 'record' ? cellOrFlag(held, member, at) : undefined;
      }, row);
    const values = rows.map(leaf).map((cell) => {
      if (cell && cell.kind !== 'const')
        throw problem('type-mismatch', at, 'a table whose rows are alike', 'one whose rows differ');
      return cell ?? BLANK;
    });
    const array: ArrayVariable = {
      kind: 'array',
      name: name.replace('items', table.holder.name),
      space: 'constant',
      element: 'any',
      literal: true,
      length,
      at,
    };
    cx.outside.tableStatements.push({ kind: 'allocate', array, zeroed: false, values, at });
    return array;
  };
  const { key } = table;
  const records = rows.filter((row) => row.kind === 'record');
  const held: Value =
    records.length === 0
      ? make('items', [])
      : {
          kind: 'collection',
          key,
          length,
          frozen: CONSTANT,
          columns: columnsFor(cx, 'table', commonShape(cx, records, at), make, { outlives: true }),
        };
  const origin = cx.outside.origins.get(table.holder);
  if (origin) cx.outside.origins.set(held, origin);
  cx.outside.tables.set(table.members, held);
  return held;
}
