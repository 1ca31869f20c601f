import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './machine';

/** A source file, its profile, and what `superstep build` made of both, all of format 1. */
export const LOOPS = JSON.parse(readFileSync(join(root, 'test/formats/loops-1.json'), 'utf8'));

/** What its `sums` gives, by plain JavaScript. */
export function loopSums() {
  let [running, total] = [0, 0];
  for (let i = 0; i < 400_000; i++) {
    running = (running + ((i * i) % 1009)) | 0;
    total += running & 255;
  }
  return `${running} ${total}`;
}
