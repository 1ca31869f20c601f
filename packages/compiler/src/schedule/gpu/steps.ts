// A schedule as data, and in words.

export type Step =
  /** A thread computes several results. */
  | { coarsen: number[] }
  /** A block brings the elements of these arrays through shared memory. */
  | { tile: number[]; of: string[] }
  /** Neighbouring threads go along another dimension than the first. */
  | { reorder: string }
  /** The rounds of the loops on these lines are shared out among threads. */
  | { spread: number[]; over: 'block' | 'grid'; to: 'coalesce' | 'fill' }
  /** The loops on these lines keep their order, and the block moves these arrays' elements for them. */
  | { stage: string[]; for: number[] }
  /** The loops on these lines fetch the loads of many rounds at once. */
  | { ahead: number[] }
  /** Loops that pass over the same elements read them once. */
  | { hold: string[] }
  | { gather: string[]; in: 'registers' | 'shared memory' }
  /** Threads away from the edges skip so many tests and clamps. */
  | { interior: number }
  | { words: string[] };

const named = (names: string[]): string =>
  [...new Set(names)].map((name) => `\`${name}\``).join(', ');

function loopsOn(given: number[]): string {
  const lines = [...new Set(given)];
  return `${lines.length > 1 ? 'the loops at lines' : 'the loop at line'} ${lines.join(', ')}`;
}

export function describeStep(step: Step): string {
  if ('coarsen' in step) return `${step.coarsen.join(' x ')} results a thread`;
  if ('tile' in step) return `${named(step.of)} in shared tiles of ${step.tile.join(' x ')}`;
  if ('reorder' in step) return `neighbouring threads along \`${step.reorder}\``;
  if ('spread' in step) {
    const over = step.over === 'grid' ? 'a warp, a block or the grid' : 'a warp or a block';
    const aim = step.to === 'fill' ? 'if threads are few' : 'to read along its rows';
    return `${loopsOn(step.spread)} spread over ${over}, ${aim}`;
  }
  if ('stage' in step)
    return `${named(step.stage)} moved through shared memory by the whole block, for ${loopsOn(step.for)}`;
  if ('ahead' in step)
    return `many rounds' loads fetched at once for ${loopsOn(step.ahead)}, if threads are few`;
  if ('hold' in step) return `${named(step.hold)} read once, into registers`;
  if ('gather' in step) return `updates of ${named(step.gather)} gathered in ${step.in}`;
  if ('interior' in step) return 'an interior without clamps or tests';
  return `the bytes of ${named(step.words)} moved as words`;
}
