// A captured array with no written type, such as a table that its module computes. Each use tells what the
// kernel takes it for, and the launch checks that.
//
//   ROWS[y][x].weight * 2            ROWS: { weight: number }[][]
import { digest } from '@superstep/runtime';
import { arrayOf } from '../../frontend/declared';
import { problem } from '../../diagnostics/reporter';
import { scalar, type Declared } from '../../frontend/declared';
import type { Expr, Span } from '../../ir/nodes';

import { capture, memberSource } from '../captures';
import type { Lowering } from '../context';
import { elementAt, indexable } from '../objects/elements';
import { asScalar } from '../scalars';
import { memberOf } from '../specialise/properties';
import type { Undeclared, Value } from '../values';

const NUMBER = scalar('number');

export const undeclaredMember = (object: Undeclared, name: string): Undeclared =>
  object.path?.length
    ? { ...object, path: [...object.path, name] }
    : { ...object, ...memberSource(object, name), path: undefined };

export function undeclaredElement(
  cx: Lowering,
  object: Undeclared,
  index: Expr,
  at: Span,
): Undeclared {
  if (!object.path) throw object.problem ?? problem('missing-type', at, object.name);
  return { ...object, path: [...object.path, cx.keep(index, 'index')] };
}

/** The value, if the path leads to one of that type. */
function presumed(cx: Lowering, { path, ...source }: Undeclared, leaf: Declared, at: Span): Value {
  const steps = path!.at(-1) === 'length' ? path!.slice(0, -1) : path!;
  const type = steps.reduceRight<Declared>(
    (inner, step) =>
      typeof step === 'string'
        ? { kind: 'record', members: new Map([[step, inner]]) }
        : arrayOf(inner),
    steps === path ? leaf : arrayOf(NUMBER),
  );
  for (const step of steps) if (typeof step === 'string') cx.outside.wanted.add(step);
  // A launch gives an array one layout, so each way into objects gets a copy.
  const names = steps.map((step) => (typeof step === 'string' ? step : 0));
  const access =
    names.some(Boolean) && source.access
      ? `${source.access}?.slice(/* ${digest(names.join())} */)`
      : source.access;
  return path!.reduce<Value>(
    (value, step) =>
      typeof step === 'string'
        ? memberOf(cx, value, step, at)
        : elementAt(cx, indexable(cx, value, at), step, at),
    capture(cx, { ...source, access }, type, at),
  );
}

export const presumedNumber = (cx: Lowering, value: Undeclared, at: Span): Expr =>
  asScalar(cx, presumed(cx, value, NUMBER, at), at);

/** Takes such an array, or a row of it, for an array of numbers. Any other value stays as it is. */
export const asTable = (cx: Lowering, value: Value, at: Span): Value =>
  value.kind === 'undeclared' && value.path ? presumed(cx, value, arrayOf(NUMBER), at) : value;
