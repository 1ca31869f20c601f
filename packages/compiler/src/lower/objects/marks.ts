// The numbers that come back do not show whether an object was changed or replaced, and the caller of a plain array
// can tell. So a kernel that replaces objects has a second version, which marks those places in buffers of their own.
//
//   a[i] = { x: 0 };        a_x[i] = 0; a_marks[i] = 1;
import { constant } from '../../ir/build';
import type { ArrayVariable, Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import type { Lowering } from '../context';
import type { RecordValue } from '../values';
import { setCell } from './cells';

/** Among what is chosen, it asks for the version with marks. */
export const MARKS = {};

/** Notes that another object has taken the place of this one, if that is in a buffer. */
export function noteReplaced(cx: Lowering, { element }: RecordValue, at: Span): void {
  if (!element?.columns.buffer) return;
  const { record, path } = element.columns.buffer;
  const { boundary, chosen } = cx.outside;
  record.replaces.add(path);
  const [owner, input] = [...boundary.inputs].find(([, one]) => one.record === record) ?? [];
  if (!owner || !input || cx.options.grad) return;
  if (!chosen.has(MARKS)) return void (input.lacksMarks = true);
  const array = getOrInsert((record.marks ??= new Map()), path, (): ArrayVariable => {
    const name = `${owner.name}[]${path}`;
    const marks: ArrayVariable = { kind: 'array', name, space: 'buffer', element: 'i32', at };
    const { access, argument } = input;
    boundary.inputs.set(marks, { access, argument, pool: input.pool ?? [input, -1], marks: path });
    return marks;
  });
  setCell(cx, { kind: 'element', array, index: element.position.kept }, constant(1, 'any'), at);
}
