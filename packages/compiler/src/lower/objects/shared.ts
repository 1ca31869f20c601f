// `shared(like, length)` for objects: each number of the sample gets a shared array of its own.
import { problem } from '../../diagnostics/reporter';
import { constant, int } from '../../ir/build';
import type { Annotation, ArrayVariable, Expr, Span, Type } from '../../ir/nodes';
import { sharedLength } from '../arrays';
import type { Lowering } from '../context';
import {
  isBox,
  isExpr,
  isScalar,
  MARK,
  type Broken,
  type Cell,
  type Collection,
  type Columns,
  type RecordValue,
} from '../values';
import { recordAt } from './collections';

function annotationOf(cx: Lowering, cell: Cell): Annotation | undefined {
  if (cell.kind === 'element') return cell.array.annotation;
  if (cell.kind === 'read') return annotationOf(cx, cell.variable);
  if (cell.kind === 'variable')
    return (
      cell.annotation ??
      (cx.firstValues.has(cell) ? annotationOf(cx, cx.firstValues.get(cell)!) : undefined)
    );
  if (cell.kind === 'const' && cell.type === 'any')
    return cell.text !== undefined ? 'text' : cell.big !== undefined ? 'i64' : undefined;
  if (!isExpr(cell)) return undefined;
  return cell.type === 'bool'
    ? 'boolean'
    : cell.type === 'any'
      ? undefined
      : (cell.type as Annotation);
}

export function sharedCollection(
  cx: Lowering,
  like: RecordValue | Collection,
  size: Expr,
  at: Span,
): Collection {
  const length = sharedLength(cx, size, at);
  const record = {
    type: { kind: 'record' as const, members: new Map() },
    mutates: new Set<string>(),
    moves: new Set<string>(),
    makes: new Set<string>(),
    targets: new Map(),
    classes: new Set<string>(),
    replaces: new Set<string>(),
  };
  function column(cell: Cell, path: string): ArrayVariable | Columns | Broken {
    if (cell.kind === 'broken') return cell;
    if (
      cell.kind === 'record' &&
      (cell.brands ?? []).every(({ kind }) => /^(plain|instance|box)$/.test(kind))
    ) {
      const { tuple, partial, union, brands } = cell;
      const cells = new Map(cell.members);
      if (cx.outside.marking && !isBox(cell)) cells.set(MARK, int(0));
      const members = new Map(
        [...cells].map(([name, inner]) => [name, column(inner, `${path}.${name}`)]),
      );
      const holder = { name: 'a shared array', many: true };
      // As in an argument, its objects keep the members that they start with.
      return {
        kind: 'columns',
        key: `${cx.keyOf(at)}${path}`,
        tuple,
        members,
        partial,
        union,
        brands,
        holder,
        buffer: { record, path, type: record.type },
      };
    }
    if (!isScalar(cell)) {
      const fix = 'Keep an index there.';
      return {
        kind: 'broken',
        problem: problem(
          'unsupported-syntax',
          at,
          'An array, a link or a function in a shared array',
          fix,
        ),
      };
    }
    const stated = annotationOf(cx, cell);
    const annotation =
      !stated || stated === 'number'
        ? cx.options.f32
          ? 'f32'
          : 'f64'
        : stated === 'bigint'
          ? 'i64'
          : stated;
    const element: Type = annotation === 'boolean' || annotation === 'text' ? 'i32' : annotation;
    const array: ArrayVariable = {
      kind: 'array',
      name: `shared${path}`.replace(/\W/g, '_'),
      space: 'shared',
      element,
      annotation,
      length,
      at,
    };
    cx.emit({ kind: 'allocate', array, zeroed: true, at });
    return array;
  }
  return cx.made.add(cx.keyOf(at), (): Collection => {
    const sample = like.kind === 'record' ? like : recordAt(cx, like, constant(0, 'any'));
    const columns = column(sample, '');
    if (columns.kind !== 'columns')
      throw problem('type-mismatch', at, 'an object or an array of objects', 'another array');
    return { kind: 'collection', key: cx.keyOf(at), columns, length };
  });
}
