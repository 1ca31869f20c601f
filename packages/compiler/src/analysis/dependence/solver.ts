// Whether inequalities can hold together over the integers. Each product of unknowns counts as an unknown of its own.
import type { Poly } from '../ranges/polynomial';

const MOST_CONSTRAINTS = 300;

/** Fourier and Motzkin's elimination, on polynomials that must not be negative. Only a false answer is sure. */
export function mayHold(given: Poly[]): boolean {
  for (let constraints = given; ;) {
    const open = new Map<string, Poly>();
    for (const poly of constraints.map((one) => one.tightened())) {
      if (poly.constant === undefined) {
        const key = poly.minus(poly.offset).key;
        if (poly.manageable && poly.offset < (open.get(key)?.offset ?? Infinity))
          open.set(key, poly);
      } else if (poly.constant < 0) return false;
    }
    if (open.size === 0 || open.size > MOST_CONSTRAINTS) return true;

    const all = [...open.values()];
    const sides = (key: string): Poly[][] =>
      [1, -1].map((sign) =>
        all.filter(({ terms }) => sign * (terms.get(key)?.coefficient ?? 0) > 0),
      );
    const [{ key, below, above }] = [...new Set(all.flatMap(({ terms }) => [...terms.keys()]))]
      .filter(Boolean)
      .map((one) => ({ key: one, below: sides(one)[0], above: sides(one)[1] }))
      .sort((a, b) => a.below.length * a.above.length - b.below.length * b.above.length);
    const weight = ({ terms }: Poly): number => Math.abs(terms.get(key)!.coefficient);
    const isExact = (a: Poly, b: Poly): boolean =>
      [
        [a, b],
        [b, a],
      ].every(([x, y]) =>
        [...x.terms.values()].every(
          ({ coefficient }) => Math.abs(coefficient * weight(y)) < 2 ** 52,
        ),
      );
    constraints = [
      ...all.filter(({ terms }) => !terms.has(key)),
      ...below.flatMap((a) =>
        above.filter((b) => isExact(a, b)).map((b) => a.times(weight(b)).plus(b, weight(a))),
      ),
    ];
  }
}
