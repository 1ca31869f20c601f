// What keeps arithmetic in singles close to JavaScript's. The target `js` computes in doubles, and needs none of it.
import { pass, type Pass } from '../../ir/pass';
import { inlineChains } from './calls';
import { testRanges } from './range/index';
import { splitLongSums } from './sums';

/** These look at one thread as it is written, so they come before a schedule. */
export const RANGE_TESTS: Pass[] = [
  pass('inline-chains', inlineChains),
  pass('test-ranges', testRanges),
];

export const BOUNDS_ON_SINGLES: Pass[] = [...RANGE_TESTS, pass('split-long-sums', splitLongSums)];
