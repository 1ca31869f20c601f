// The numbers that come back do not show which object is where, and the caller of a plain array can tell. So a kernel
// that replaces objects has a second version, in which each has one more member, its mark. The launch gives each a mark of
// its own, and an object that the kernel makes has 0, or minus the mark of one that is spread into it. If objects are changed too, a place saves its old one before it takes another.
//
//   a[i] = a[j];            saved_x[indexOf(a_mark[i])] = a_x[i]; a_x[i] = a_x[j]; a_mark[i] = a_mark[j];
import { isWithin } from '@superstep/runtime';
import { fieldBehind, scalar, type Declared, type DeclaredRecord } from '../../frontend/declared';
import type { Boundary, Input } from '../../ir/boundary';
import { constant, lengthOf, load, op, when } from '../../ir/build';
import { raw } from '../../ir/formulas';
import type { ArrayVariable, Expr, Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { MARK, type Columns, type RecordValue } from '../values';
import { setCell } from './cells';

/** What the version without marks has shown of a kernel's buffers. */
export interface Marking {
  /** By buffer, and then by path: the number of each kind of place whose object may leave it, or be copied. */
  slots: Map<string, Map<string, number>>;
  count: number;
  /** Those whose objects have members assigned. */
  changed: Set<number>;
}

/** Where the objects of one slot are saved: the field for each of their columns. */
export interface Saved {
  slot: number;
  fields: Map<ArrayVariable, ArrayVariable>;
}

const keyOf = ({ access, pool }: Input): string => `${access} ${pool?.[1]}`;

/** Outer ones come first. */
const objectPaths = (type: Declared, path = ''): string[] =>
  type.kind !== 'record' || type.holds
    ? []
    : [
        path,
        ...[...type.members].flatMap(([name, member]) =>
          objectPaths(member, `${path}.${fieldBehind(name)[0]}`),
        ),
      ];

/** Undefined if the kernel replaces no object. Otherwise its own version then takes only Vectors for those arguments. */
export function markingFor({ inputs }: Boundary): Marking | undefined {
  const marking: Marking = { slots: new Map(), count: 0, changed: new Set() };
  let isNeeded = false;
  for (const input of inputs.values()) {
    if (!input.record) continue;
    const { type, replaces, assigns, passes } = input.record;
    const assigned = new Set([...(assigns?.values() ?? [])].map(([path]) => path));
    const slots = new Map<string, number>();
    for (const path of new Set(objectPaths(type))) {
      const isAround = (outer: string): boolean => isWithin(path, outer);
      const mayLeave = [...replaces].some(isAround);
      if (!mayLeave && ![...(passes?.keys() ?? [])].some(isAround)) continue;
      if (mayLeave) input.lacksMarks = isNeeded = true;
      if (mayLeave && assigned.has(path)) marking.changed.add(marking.count);
      slots.set(path, marking.count++);
    }
    if (slots.size > 0) marking.slots.set(keyOf(input), slots);
  }
  return isNeeded ? marking : undefined;
}

const objectsIn = (columns: Columns): Columns[] => [
  columns,
  ...[...columns.members.values()].flatMap((one) => (one.kind === 'columns' ? objectsIn(one) : [])),
];

/** Gives the objects of a buffer their marks, if this version has them. */
export function addMarks(cx: Lowering, buffer: ArrayVariable, columns: Columns): void {
  const { boundary, marking } = cx.outside;
  const input = boundary.inputs.get(buffer)!;
  const slots = marking?.slots.get(keyOf(input));
  if (!slots) return;
  const { name, at } = buffer;
  const markedIn = (outer: Columns): Columns[] =>
    objectsIn(outer).filter(({ buffer }) => !buffer!.type.holds && slots.has(buffer!.path));

  /** A buffer with a record for each of this one's: the marks of these objects, and then with `saves` the first of them. */
  function addBuffer(objects: Columns[], saves?: Saved): Map<string, ArrayVariable> {
    const owner: ArrayVariable = { kind: 'array', name, space: 'buffer', element: 'i32', at };
    const fields: ArrayVariable[] = (owner.fields = []);
    const like = (column: ArrayVariable): ArrayVariable =>
      fields[fields.push({ ...column, owner, length: lengthOf(owner) }) - 1];
    const paths = [...new Set(objects.map(({ buffer }) => buffer!.path))];
    const word: ArrayVariable = { ...owner, fields: undefined, annotation: 'i32' };
    const marks = new Map(
      paths.map((path) => [path, like({ ...word, name: `${name}[]${path}`, growthVisible: true })]),
    );
    const members = new Map<string, Declared>(paths.map((_, i) => [String(i), scalar('i32')]));
    const save = ({ members, buffer }: Columns): void => {
      for (const [member, column] of members)
        if (column.kind === 'columns') save(column);
        else if (column.kind === 'array')
          saves!.fields.set(column, member === MARK ? marks.get(buffer!.path)! : like(column));
    };
    if (saves) members.set('saved', objects[0].buffer!.type);
    if (saves) save(objects[0]);
    const type: DeclaredRecord = { kind: 'record', members };
    boundary.inputs.set(owner, {
      access: input.access,
      argument: input.argument,
      pool: input.pool ?? [input, -1],
      marks: { type, slots: paths.map((path) => [path, slots!.get(path)!]), saves: !!saves },
    });
    return marks;
  }

  const objects = markedIn(columns);
  const marks = addBuffer(objects);
  for (const object of objects) object.members.set(MARK, marks.get(object.buffer!.path)!);
  input.record!.marked = [...marks.keys()];
  for (const object of objects) {
    const slot = slots.get(object.buffer!.path)!;
    if (!marking!.changed.has(slot)) continue;
    addBuffer(markedIn(object), (object.saved = { slot, fields: new Map() }));
  }
}

/** Call it before another object takes the place of this one. */
export function noteReplacing(cx: Lowering, { element }: RecordValue, at: Span): void {
  if (!element?.columns.buffer) return;
  const { record, path } = element.columns.buffer;
  record.replaces.add(path);
  const valueOf = (column: ArrayVariable): Expr => load(column, element.position.kept, true, at);
  for (const { saved, members } of objectsIn(element.columns)) {
    if (!saved) continue;
    // The launch numbers the objects from 1, record by record.
    const count = constant(cx.outside.marking!.count, 'any');
    const mark = valueOf(members.get(MARK) as ArrayVariable);
    const number = cx.keep(raw('sub', mark, constant(1, 'any')), 'number');
    const [saving] = cx.aside(() => {
      const index = cx.keep(raw('floor', raw('div', number, count)), 'index');
      for (const [column, array] of saved.fields)
        setCell(cx, { kind: 'element', array, index }, valueOf(column), at);
    });
    const isOwn = [
      op('ge', [number, constant(0, 'any')], 'bool', at),
      op('eq', [raw('rem', number, count), constant(saved.slot, 'any')], 'bool', at),
    ];
    cx.emit(when(op('and', isOwn, 'bool', at), saving, [], at));
  }
}
