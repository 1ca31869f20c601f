// A plain array from outside becomes a buffer of records. What its elements hold beyond numbers goes into more
// buffers, its pools: one for the elements of all the inner arrays at one place in the type, and one for all the
// objects of a type that holds itself.
//
//   rows: number[][]               rows: { start, length }[], and a pool of numbers
//   tree: { left?: Tree }          tree: { index }[], and a pool of { left: { absent, index } }
import { problem } from '../../diagnostics/reporter';
import {
  fieldBehind,
  isString,
  maybe,
  other,
  partialMembers,
  scalar,
  type Declared,
  type DeclaredRecord,
  type DeclaredScalar,
} from '../../frontend/declared';
import type { Input } from '../../ir/boundary';
import { constant, lengthOf } from '../../ir/build';
import { elementsOf, type ArrayVariable, type Expr, type Span, type Type } from '../../ir/nodes';
import { LIMITS } from '../../limits';
import { capture } from '../captures';
import type { Lowering } from '../context';
import { branded, brandOf } from '../objects/brands';
import { addMarks } from '../objects/marks';
import { rowBrand } from '../objects/slices';
import {
  ABSENCE,
  BOX,
  CARRIED,
  INDEX,
  KIND,
  LENGTH,
  START,
  VALUE,
  type Backing,
  type Brand,
  type Broken,
  type Collection,
  type Columns,
  type Source,
  type Value,
} from '../values';
import {
  asUsed,
  brandsFor,
  isCostly,
  isLinked,
  leftOut,
  methodsOf,
  refusalOf,
  withTag,
} from './types';

const FIELD_TYPES: Record<string, Type> = {
  boolean: 'i32',
  text: 'i32',
  bigint: 'i64',
  number: 'any',
};

const LINKED_REASON =
  'it is part of a linked structure, which a kernel can only read. Write to another array';

/** The key of the choice between equal rows and any rows. One serves all arguments. */
const ROWS = {};

const WORD = scalar('i32');

/** A type as a buffer holds it, and the arrays that hold its numbers. */
type Laid = [stored: Declared, columns: ArrayVariable | Columns | Broken];

/** One buffer of records, as it is being laid out. */
interface Target {
  owner: ArrayVariable;
  record: NonNullable<Input['record']>;
  frozen?: string;
}

const elementOfList = (type: Declared): Declared | undefined =>
  type.kind === 'records' || type.kind === 'list' ? (type.element ?? scalar('number')) : undefined;

const isRow = (type: Declared): boolean => type.kind === 'array' || !!elementOfList(type);

const firstMissing = ({ members }: Columns): Broken | undefined =>
  [...members.values()]
    .map((member) => (member.kind === 'columns' ? firstMissing(member) : member))
    .find((member) => member?.kind === 'broken');

/** The buffers of one argument. */
class Buffers {
  /** By their numbers. */
  readonly pools: Backing[] = [];
  root!: Input;
  private readonly linked = new Map<object, [number, Brand]>();

  constructor(
    private readonly cx: Lowering,
    private readonly source: Source,
    private readonly at: Span,
  ) {}

  private add(
    array: ArrayVariable,
    number: number | undefined,
    record?: Input['record'],
  ): ArrayVariable {
    const { access, argument, optional } = this.source;
    const input: Input = { access: access!, argument, optional, record };
    if (number === undefined) this.root = input;
    else input.pool = [this.root, number];
    this.cx.outside.boundary.inputs.set(array, input);
    return array;
  }

  /** A buffer for elements of a type. `number` is its place among the pools, and absent for the argument's own. */
  buffer(
    name: string,
    element: Declared,
    number?: number,
    frozen?: string,
    isNode = false,
  ): Backing {
    const { at } = this;
    const record: Target['record'] = {
      type: { kind: 'record', members: new Map() },
      mutates: new Set(),
      replaces: new Set(),
      moves: new Set(),
      makes: new Set(),
      targets: new Map(),
      classes: new Set(),
    };
    const owner = this.add(
      { kind: 'array', name, space: 'buffer', element: 'i32', fields: [], at },
      number,
      record,
    );
    const target = { owner, record, frozen };
    const [stored, columns] = isNode
      ? this.members(target, element as DeclaredRecord, '')
      : this.lay(target, element, '');
    if (columns.kind === 'broken') throw columns.problem;
    if (columns.kind === 'array') {
      record.type = { kind: 'record', members: new Map([[VALUE, stored]]), holds: 'number' };
      return columns;
    }
    record.type = stored as DeclaredRecord;
    if (owner.fields!.length === 0)
      throw firstMissing(columns)?.problem ?? problem('unsupported-type', at, '{}');
    addMarks(this.cx, owner, columns);
    return { kind: 'collection', key: name, columns, length: lengthOf(owner), frozen };
  }

  private field({ owner }: Target, { annotation }: DeclaredScalar, path: string): ArrayVariable {
    const { at } = this;
    const fields = owner.fields!;
    if (fields.length >= LIMITS.fields)
      throw problem('too-complex', at, `${LIMITS.fields} numbers in a record`);
    // JavaScript throws at a write to a member of an element that is not there.
    fields.push({
      kind: 'array',
      name: path ? `${owner.name}[]${path}` : owner.name,
      space: 'buffer',
      element: FIELD_TYPES[annotation] ?? annotation,
      annotation,
      owner,
      length: lengthOf(owner),
      growthVisible: true,
      at,
    });
    return fields.at(-1)!;
  }

  private object(
    target: Target,
    type: DeclaredRecord,
    path: string,
    laid: [string, Laid][],
    brands?: Brand[],
  ): Laid {
    const stored = { ...type, members: new Map(laid.map(([name, [member]]) => [name, member])) };
    const holder = { name: `${target.owner.name}[]${path}`, many: true, outlives: true };
    if (!type.holds) (target.record.holders ??= new Map()).set(holder, path);
    const members = new Map(laid.map(([name, [, columns]]) => [name, columns]));
    const columns: Columns = {
      kind: 'columns',
      key: holder.name,
      tuple: type.tuple,
      members,
      partial: new Set(partialMembers(type)),
      union: type,
      brands,
      holder,
      buffer: { record: target.record, path, type: stored },
    };
    return [stored, columns];
  }

  /** What is no object, but takes several numbers. */
  private standIn(
    target: Target,
    path: string,
    holds: DeclaredRecord['holds'],
    brand: Brand,
    numbers: Record<string, Declared>,
    pool?: number,
  ): Laid {
    const laid = Object.entries(numbers).map(([name, type]): [string, Laid] => [
      name,
      this.lay(target, type, holds === 'number' ? path : `${path}.${name.slice(2)}`),
    ]);
    return this.object(target, { kind: 'record', members: new Map(), holds, pool }, path, laid, [
      brand,
    ]);
  }

  private members(target: Target, given: DeclaredRecord, path: string): Laid {
    const { cx, at } = this;
    const type = withTag(given);
    const laid = [...type.members].map(([name, member]): [string, Laid] =>
      isCostly(member, true) && !cx.outside.wanted.has(name)
        ? [name, [other(), leftOut(cx.outside, name, at)]]
        : [
            name,
            this.lay(target, member, `${path}.${name === KIND ? 'class' : fieldBehind(name)[0]}`),
          ],
    );
    const methods = methodsOf(cx.outside, type, at).map(([name, cell]): [string, Laid] => [
      name,
      [other(), cell],
    ]);
    return this.object(target, type, path, [...laid, ...methods], brandsFor(cx, type, at));
  }

  private row(target: Target, type: Declared, path: string): Laid {
    const { cx, at, pools } = this;
    const { frozen, owner } = target;
    const [name, number] = [`${owner.name}[]${path}`, pools.length++];
    const store = (pools[number] =
      type.kind === 'array'
        ? this.add(
            { kind: 'array', name, space: 'buffer', ...elementsOf(type.element), at },
            number,
          )
        : this.buffer(name, elementOfList(type)!, number, frozen));
    const brand = Object.assign(brandOf(cx, 'window', store), { frozen });
    const laid = this.standIn(
      target,
      path,
      'row',
      brand,
      { [START]: WORD, [LENGTH]: WORD },
      number,
    );
    ((laid[1] as Columns).members.get(START) as ArrayVariable).startsRows = true;
    return laid;
  }

  private link(target: Target, type: DeclaredRecord, path: string): Laid {
    const { pools, linked, cx } = this;
    if (!linked.has(type.key!)) {
      const number = pools.length++;
      const brand: Brand = {
        kind: 'link',
        tag: `link ${cx.outside.boundary.inputs.size}`,
        pool: () => pools[number] as Collection,
      };
      linked.set(type.key!, [number, brand]);
      pools[number] = this.buffer(
        `${target.owner.name}[]${path}`.replace(/\[]$/, ''),
        type,
        number,
        LINKED_REASON,
        true,
      );
    }
    const [number, brand] = linked.get(type.key!)!;
    return this.standIn(target, path, 'link', brand, { [INDEX]: WORD }, number);
  }

  private maybe(target: Target, type: Declared, path: string): Laid {
    const [stored, columns] =
      type.kind === 'scalar'
        ? this.standIn(target, path, 'number', BOX, { [VALUE]: type })
        : this.lay(target, type, path);
    if (stored.kind !== 'record' || columns.kind !== 'columns') return [stored, columns];
    stored.members.set(ABSENCE, WORD);
    columns.members.set(ABSENCE, this.field(target, WORD, `${path}.absent`));
    columns.partial!.add(ABSENCE);
    return [stored, columns];
  }

  private lay(target: Target, given: Declared, path: string): Laid {
    const { cx, at } = this;
    const type = asUsed(cx.outside, given);
    cx.spend(at);
    if (type.kind === 'scalar') return [type, this.field(target, type, path)];
    if (type.kind === 'maybe') return this.maybe(target, type.type, path);
    if (type.kind === 'record')
      return isLinked(cx.outside, type)
        ? this.link(target, type, path)
        : this.members(target, type, path);
    if (isString(type))
      return this.standIn(target, path, 'carried', CARRIED, { [START]: WORD, [INDEX]: WORD });
    if (isRow(type) && given.kind !== 'link') return this.row(target, type, path);
    return [other(), { kind: 'broken', problem: refusalOf(type, at) }];
  }
}

/** The length along an axis, of nested arrays or of a reshaped Vector. */
function axisOf(cx: Lowering, { name, access, argument }: Source, axis: number, at: Span): Expr {
  const length = `(${access}?.shape?.[${axis}] ?? ${access}${'?.[0]'.repeat(axis)}?.length ?? 0)`;
  return capture(
    cx,
    { name: `${name}${'[0]'.repeat(axis)}.length`, access: length, argument },
    WORD,
    at,
  ) as Expr;
}

function checkForward(cx: Lowering, buffers: Buffers, at: Span): void {
  if (cx.options.grad && buffers.pools.length > 0)
    throw problem(
      'unsupported-type',
      at,
      'a nested array in a kernel with a gradient',
      'Pass one flat typed array.',
    );
}

/** An argument that is a plain array. */
export function plainArray(cx: Lowering, source: Source, type: Declared, at: Span): Value {
  const buffers = new Buffers(cx, source, at);
  const store = buffers.buffer(source.name, elementOfList(type)!);
  checkForward(cx, buffers, at);
  let axes = 1;
  for (let inner = elementOfList(type); inner && isRow(inner); inner = elementOfList(inner)) axes++;
  if (axes === 1) return store;

  // Equal rows need no table of where each starts, and their indexes are a thread's own to work out.
  cx.outside.choices.set(ROWS, 2);
  const isRectangular = !cx.outside.chosen.get(ROWS);
  buffers.root.nested = { axes, isRectangular };
  const [rows, ...inner] = Array.from({ length: isRectangular ? axes : 1 }, (_, axis) =>
    axisOf(cx, source, axis, at),
  );
  const brand = isRectangular
    ? rowBrand(cx, buffers.pools[axes - 2], inner)
    : brandOf(cx, 'window', store);
  return branded(brand, { [START]: constant(0, 'any'), [LENGTH]: rows });
}

/** An argument that is an object of a linked structure. */
export function linkedObject(cx: Lowering, source: Source, type: Declared, at: Span): Value {
  const buffers = new Buffers(cx, { ...source, access: `[${source.access}]` }, at);
  const { columns } = buffers.buffer(
    source.name,
    source.optional ? maybe(type) : type,
  ) as Collection;
  checkForward(cx, buffers, at);
  buffers.root.nested = { axes: 0, isRectangular: false };
  const [brand] = columns.brands!;
  // The launch gives the first object that it meets the first place.
  return branded(brand, { [INDEX]: constant(0, 'any') });
}
