// What the graph compiler keeps in the disk cache: the plan of each graph, and under that each of its kernels.
import * as forGraph from 'superstep/internal';

/** A digest of the compilers' source, which the build puts here. */
declare const COMPILER_DIGEST: string;

/** `key` holds all else that the result depends on. */
export function cached<Result>(kind: string, key: unknown, make: () => Result): Result {
  // A page's storage is too small to share.
  if (!globalThis.process?.versions?.node) return make();
  const whole = [kind, COMPILER_DIGEST, key];
  const text = forGraph.readNote(whole);
  if (text) {
    forGraph.debug(`found a compiled ${kind} in the disk cache.`);
    return JSON.parse(text);
  }
  const made = JSON.stringify(make());
  forGraph.writeNote(whole, made);
  return JSON.parse(made);
}
