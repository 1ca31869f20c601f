// `Math.random` on a device gives other numbers than the host's, which a program may have replaced with a seeded one.
// So only a marker moves it there.
import type { Span, Stmt } from '../ir/nodes';
import { isDraw } from '../ir/random';
import { bodiesOf, expressionsOf, isLoop } from '../ir/walk';

/** The first call of `Math.random` that is in no marked loop. */
export function unmarkedDraw(body: Stmt[]): Span | undefined {
  for (const stmt of body) {
    if (isLoop(stmt) && stmt.marker) continue;
    const at = expressionsOf(stmt).find(isDraw)?.at ?? unmarkedDraw(bodiesOf(stmt).flat());
    if (at) return at;
  }
  return undefined;
}
