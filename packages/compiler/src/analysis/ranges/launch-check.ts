// Turns what the proofs need into the one test that a launch makes.
import { bool, constant, convert, op } from '../../ir/build';
import type { Expr } from '../../ir/nodes';
import { Poly, type Needs } from './polynomial';

/** A polynomial of launch-time unknowns as an expression that the launch can evaluate. */
export function launchExpression(poly: Poly): Expr {
  const terms = [...poly.terms.values()].map(({ coefficient, factors }) =>
    [
      ...(coefficient === 1 && factors.length > 0 ? [] : [constant(coefficient, 'f64')]),
      ...factors.map(({ atLaunch }) => convert(atLaunch!, 'f64')),
    ].reduce((product, factor) => op('mul', [product, factor])),
  );
  return terms.length > 0
    ? terms.reduce((sum, term) => op('add', [sum, term]))
    : constant(0, 'f64');
}

const implies = (a: Poly, b: Poly): boolean => b.minus(a).interval.lo >= 0;

/** Drops each item that another one makes redundant. */
function irredundant<Item>(items: Item[], covers: (kept: Item, other: Item) => boolean): Item[] {
  let kept: Item[] = [];
  for (const item of items) {
    if (kept.some((other) => covers(other, item))) continue;
    kept = [...kept.filter((other) => !covers(item, other)), item];
  }
  return kept;
}

function condition(poly: Poly): Expr {
  const terms = [...poly.terms.values()];
  const [gains, losses] = [1, -1].map((sign) =>
    Poly.from(terms.filter(({ coefficient }) => coefficient * sign > 0)).times(sign),
  );
  const test = op('ge', [gains, losses].map(launchExpression));
  // Doubles round past 2^53, which matters only where two terms that large could cancel.
  const huge = terms
    .map((term) => Poly.from([term]))
    .filter(({ interval }) => interval.hi - interval.lo > 2 ** 50);
  return huge.slice(1).reduce((all, term) => {
    const exact = op('lt', [op('abs', [launchExpression(term)]), constant(2 ** 48, 'f64')]);
    return op('and', [all, exact]);
  }, test);
}

export function launchCheck(needs: Needs): Expr {
  const keyed = needs.map((clause): [string, Poly[]] => [
    clause.map(({ key }) => key).join('|'),
    clause,
  ]);
  const distinct = [...new Map(keyed).values()].map((clause) =>
    irredundant(clause, (kept, other) => implies(other, kept)),
  );
  return irredundant(distinct, (kept, other) => kept.every((a) => other.some((b) => implies(a, b))))
    .map((clause) => clause.map(condition).reduce((a, b) => op('or', [a, b])))
    .reduce((a, b) => op('and', [a, b]), bool(true));
}
