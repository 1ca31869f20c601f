// The buffers of a parameter that is a plain array: from the array itself, from a Vector of one, or from a reshaped Vector.
import type { ArrayParam, ElementType, RecordLayout } from '../artifact';
import { SuperstepError } from '../errors';

import { Elements, Records, type Contents } from '../memory/contents';
import { anArrayOf, bytesOf } from '../memory/elements';
import { shapeOf } from '../memory/pack';
import { makeView, Storage, type View } from '../memory/storage';
import { contentsOf } from '../memory/vector';
import type { Call } from './call';
import { RecordArguments } from './objects';
import { label, wrongType } from './versions';

/** Whether the lengths of its rows suit this version of a kernel. */
export function hasAxes({ axes, isRectangular }: ArrayParam, value: unknown): boolean {
  if (!isRectangular) return true;
  const shape = Array.isArray(value) ? shapeOf(value, axes) : contentsOf(value)?.shape;
  return !!shape && shape.length >= axes!;
}

/** Where each row along one axis starts, and its length. */
function tableOf(shape: readonly number[], axis: number, type: RecordLayout): View {
  const [count, length] = [shape.slice(0, axis + 1).reduce((a, b) => a * b), shape[axis + 1]];
  const words = new Int32Array(2 * Math.max(count, 1)).map((_, i) =>
    i % 2 ? length : (i / 2) * length,
  );
  return makeView(new Storage(words.byteLength, bytesOf(words)), type, 0, count);
}

function viewOfReshaped(
  call: Call,
  position: number,
  root: number,
  { view, shape }: Contents,
): View {
  const { artifact } = call;
  const { axes, isRectangular, type } = artifact.params[root] as ArrayParam;
  const wanted = (type as RecordLayout).pools?.[axes! - 2];
  if (wanted !== view.type || shape?.length !== axes) {
    const own =
      typeof wanted === 'string'
        ? `, or a Vector of ${anArrayOf(wanted)} that is reshaped to ${axes} axes`
        : '';
    const given = `a Vector of ${anArrayOf(view.type as ElementType)}${shape ? ` with the shape ${shape.join(' x ')}` : ''}`;
    throw new SuperstepError(
      'invalid-argument',
      `${label(artifact, root)} must be an array${own}, but is ${given}.`,
    );
  }
  const param = artifact.params[position] as ArrayParam;
  // With equal rows the kernel never looks at a table.
  if (typeof param.type === 'string' || isRectangular) return view;
  const table = tableOf(shape!, (param.pool?.[1] ?? -1) + 1, param.type);
  (call.records ??= new RecordArguments()).tables.push(table.storage);
  return table;
}

export function viewOfPlain(call: Call, position: number, value: unknown): View {
  const { artifact } = call;
  const param = artifact.params[position] as ArrayParam;
  const { pool, axes, marks } = param;
  if (marks) return call.records!.marksOf(artifact, param);
  const contents = contentsOf(value);
  if (contents instanceof Elements && (pool || axes))
    return viewOfReshaped(call, position, pool?.[0] ?? position, contents);
  if (pool) return call.records!.poolOf(...pool);
  if (!(contents instanceof Records || Array.isArray(value)))
    throw wrongType([artifact], position, value);
  return (call.records ??= new RecordArguments()).take(
    artifact,
    position,
    (contents ?? value) as Records,
  );
}
