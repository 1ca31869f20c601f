// What the standard library's helpers ask of an array, so that a wrong call of one fails the build.
import { problem } from '../../diagnostics/reporter';
import { constant, declare, read, variable } from '../../ir/build';
import type { Annotation, ArrayVariable, Expr, Span } from '../../ir/nodes';
import { asArray } from '../arrays';
import { asScalar } from '../scalars';
import type { Signature } from '../values';

const refuse = (at: Span, wanted: string, found: string): unknown =>
  problem('type-mismatch', at, wanted, found);

/** A value that a block's threads exchange through an array. It gets the type of the elements. */
const SHARED_VALUE: Signature = {
  arity: 2,
  lower(cx, [scratch, given], inHelper) {
    const at = cx.frame.call?.at ?? inHelper;
    const { space, narrow, element, length } = asArray(scratch, at);
    if (space !== 'shared') throw refuse(at, 'an array from shared()', 'another array');
    if (narrow) throw refuse(at, 'a shared array of 32 or 64 bits', `one of ${narrow}`);
    const threads = cx.options.block?.reduce((a, b) => a * b) ?? 0;
    if (length?.kind === 'const' && length.value < threads)
      throw refuse(at, `an element for each of ${threads} threads`, `an array of ${length.value}`);
    const value = { ...variable('value', 'any'), annotation: element as Annotation, at };
    cx.emit(declare(value, { ...asScalar(cx, given, at), at }, at));
    return read(value, at);
  },
};

/** Undefined for floats. */
function rangeOf({ narrow, element }: ArrayVariable): [number, number] | undefined {
  const type = narrow ?? element;
  if (type[0] === 'f') return undefined;
  const count = 2 ** parseInt(type.slice(1));
  return type[0] === 'u' ? [0, count - 1] : [-count / 2, count / 2 - 1];
}

/** An operator's identity, as the array holds it. For integers, an infinity is the end of their range. */
const IDENTITY: Signature = {
  arity: 2,
  lower(cx, [array, given], inHelper): Expr {
    const at = cx.frame.call?.at ?? inHelper;
    const identity = asScalar(cx, given, at);
    const range = rangeOf(asArray(array, at));
    if (!range || identity.kind !== 'const') return identity;
    const [least, most] = range;
    const { value } = identity;
    if (Math.abs(value) === Infinity) return constant(value < 0 ? least : most, 'any');
    if (Number.isInteger(value) && value >= least && value <= most) return identity;

    throw refuse(at, `an identity that is a whole number from ${least} to ${most}`, `${value}`);
  },
};

export const SCRATCH: [string, Signature][] = [
  ['superstep.forStd.sharedValue', SHARED_VALUE],
  ['superstep.forStd.identity', IDENTITY],
];
