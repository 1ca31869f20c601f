// Seeded choices. Each statement rolls its own dice, so shrinking one leaves the others as they were.
import { generator } from '../fixtures/harness/case';

export function dice(seed) {
  const next = generator(seed);
  const below = (n) => Math.floor(next() * n);
  return {
    below,
    chance: (p) => next() < p,
    pick: (items) => items[below(items.length)],
    /** Calls one of `[weight, make]`. A weight of `false` rules its option out. */
    weighted(options) {
      let left = next() * options.reduce((sum, [weight]) => sum + +(weight || 0), 0);
      return options.find(([weight]) => (left -= +(weight || 0)) < 0)[1]();
    },
  };
}
