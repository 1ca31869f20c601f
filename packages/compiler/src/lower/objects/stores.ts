// What it takes to put an object in the place of one in an argument.
import { problem } from '../../diagnostics/reporter';
import { isPrivate } from '../../frontend/classes';
import { sameExpression } from '../../ir/compare';
import type { Expr, Span } from '../../ir/nodes';
import { contains } from '../../ir/walk';
import type { Lowering } from '../context';
import { brandsOf } from '../shapes';
import { hasPrivateMethods } from '../specialise/classes';
import {
  ABSENCE,
  isBox,
  isCarried,
  isHidden,
  isView,
  type Cell,
  type RecordValue,
} from '../values';

/** Whether two records are certainly one element of an array. */
export function isSameElement(
  cx: Lowering,
  { element: a }: RecordValue,
  { element: b }: RecordValue,
): boolean {
  if (!a || !b || a.columns !== b.columns) return false;
  const [p, q] = [a.position, b.position];
  if (sameExpression(p.kept, q.kept)) return true;
  const changes = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    (expr.kind === 'read' && cx.assigned.includes(expr.variable, Math.min(p.tick, q.tick)));
  return (
    p.loopDepth === q.loopDepth && sameExpression(p.given, q.given) && !contains(p.given, changes)
  );
}

export const isRowOfNumbers = (cell: Cell): cell is RecordValue & { row: true } =>
  isView(cell) &&
  !cell.members.has(ABSENCE) &&
  cell.brands.every((brand) => 'find' in brand && brand.find()?.kind === 'array');

export const isOwnRow = (cx: Lowering, row: RecordValue, given: Cell): boolean =>
  given.kind === 'record' && isSameElement(cx, row, given);

export const isValue = ({ brands }: RecordValue): boolean =>
  !!brands?.every(({ kind }) => kind !== 'instance' && kind !== 'plain');

/** The launch makes a stored object anew, of the class that the argument's type says. */
export function checkStored(
  cx: Lowering,
  target: RecordValue,
  source: RecordValue,
  at: Span,
): void {
  const refuse = (what: string, fix: string): never => {
    throw problem('unsupported-syntax', at, `${what}, in an argument,`, fix);
  };
  const { record, path } = target.element!.columns.buffer!;
  const hasPrivateFields = [...target.members.keys()].some(isPrivate);
  const oneByOne = 'Assign its members one by one.';
  if (isValue(target) && !isBox(target) && !isCarried(target))
    refuse('Replacing an object that holds a link, or an array of more than numbers', oneByOne);
  for (const brand of brandsOf(source)) {
    const made = brand.kind === 'instance' ? brand.class : undefined;
    if (made && !target.brands)
      refuse(
        `Storing an instance of ${made.name} where the type names no class`,
        `Declare it as ${made.name}, or store { ...object }.`,
      );
    if (!brandsOf(target).includes(brand))
      refuse('Replacing an instance by an object of no class that its type allows', oneByOne);
    if (made && target.holder.outlives && (hasPrivateMethods(cx, made) || hasPrivateFields))
      refuse('Storing an instance with a `#` member', 'Declare it with `private` in place of `#`.');
    if (made) record.classes.add(brand.tag);
  }
  for (const name of source.members.keys())
    if (!target.members.has(name) && !isHidden(name, source))
      (record.drops ??= new Set()).add(`${path}.${name}`);
  if (!isValue(target))
    record.targets.set(target.holder, { path, hasClass: !!target.brands, isTuple: target.tuple });
}

/** An object stays where it is, though the launch may make the one around it anew. */
export function noteKept(target: RecordValue): void {
  const buffer = target.element?.columns.buffer;
  if (!buffer?.path || isValue(target)) return;
  if (!target.brands && !target.tuple) buffer.record.moves.add(buffer.path);
  for (const cell of target.members.values()) if (cell.kind === 'record') noteKept(cell);
}
