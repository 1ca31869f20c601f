// What keeps arithmetic in singles close to JavaScript's. The target `js` computes in doubles, and needs none of it.
import { pass, type Pass } from '../../ir/pass';
import { inlineChains } from './calls';
import { testRanges } from './range/index';
import { splitLongSums } from './sums';

export const BOUNDS_ON_SINGLES: Pass[] = [
  pass('inline-chains', inlineChains),
  pass('test-ranges', testRanges),
  pass('split-long-sums', splitLongSums),
];
