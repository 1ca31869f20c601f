// `for...of`, array patterns and spreads go by index. That is wrong for an array with an iterator of
// its own, so the launch is told what to test.
import type { Lowering } from '../context';
import type { Value } from '../values';

export function iterated(cx: Lowering, list: Value): Value {
  const { boundary } = cx.outside;
  // A copy may be of any tuple, so all are tested.
  if (list.kind === 'record' && !list.brands)
    boundary.iteratesTuples ||= !!(list.holder.outlives || list.replaceable);
  for (const [param, input] of boundary.inputs)
    if (
      list.kind === 'collection'
        ? input.record && input.record === list.columns.buffer?.record
        : param === list || (list.kind === 'array' && param === list.owner)
    )
      input.iterated = true;
  return list;
}
