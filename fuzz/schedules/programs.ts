// The kernel that a kind and a seed stand for.
import { dice } from '../dice';
import { atomics } from './atomics';
import { Draft } from './draft';
import { lines, nests } from './lines';
import { layer, product } from './products';
import { pixels, stencil, transpose } from './stencils';
import { twist } from './twists';

const WRITERS = { atomics, layer, lines, nests, pixels, product, stencil, transpose };

/** Consecutive seeds go through these in turn. */
export const KINDS =
  'lines product atomics stencil lines transpose pixels layer lines nests stencil atomics'.split(
    ' ',
  );

export function draftOf(kind, seed) {
  const draft = new Draft(dice(seed * 7919));
  WRITERS[kind](draft);
  twist(draft);
  return draft;
}
