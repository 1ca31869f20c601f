// What can be wrong with a value, and the code that tells whether it is.
import { constant, int, not, op, select } from '../../../ir/build';
import type { Expr } from '../../../ir/nodes';

/**
 * | kind      | the value                                                                       |
 * | --------- | ------------------------------------------------------------------------------- |
 * | `tiny`    | if it is 0 or denormal, JavaScript's may be another number as small             |
 * | `huge`    | if it is infinite, JavaScript's may be finite, but is large                     |
 * | `suspect` | if it is not finite, it is wrong                                                |
 * | `faint`   | is wrong, by too little to matter in a sum. A test may have gone the other way  |
 * | `lost`    | is wrong                                                                        |
 */
export const KINDS = ['tiny', 'huge', 'suspect', 'faint', 'lost'] as const;
export type Kind = (typeof KINDS)[number];

export interface Doubt {
  /** The numbers of the sources that can cause it. */
  sources: ReadonlySet<number>;
  /** Builds an `i32`: the number of the source that has caused it, or 0. */
  cause(): Expr;
  /** It is another doubt, where a test holds. A branch can skip the rest. */
  only?: { test(): Expr; doubt: Doubt };
}

/** A kind is absent where the build can rule it out. */
export type Doubts = Partial<Record<Kind, Doubt>> & {
  /** An infinity may have either sign. */
  signed?: boolean;
  /** Of a running product that has vanished: builds an estimate of its logarithm to base 2, or else 0. */
  depth?: () => Expr;
};

export const NO_CAUSE = int(0);

export function anyOf(...doubts: (Doubt | undefined | false)[]): Doubt | undefined {
  const present = [...new Set(doubts)].filter((doubt) => !!doubt);
  if (present.length <= 1) return present[0];
  const common = present[0].only?.doubt;
  if (common && present.every(({ only }) => only?.doubt === common))
    return where(
      () => present.map(({ only }) => only!.test()).reduce((a, b) => op('or', [a, b])),
      common,
    );
  return {
    sources: new Set(present.flatMap(({ sources }) => [...sources])),
    cause: () => present.map((doubt) => doubt.cause()).reduce((a, b) => op('max', [a, b])),
  };
}

export const where = (test: () => Expr, doubt: Doubt | undefined): Doubt | undefined =>
  doubt && {
    sources: doubt.sources,
    cause: () => select(test(), doubt.cause(), NO_CAUSE),
    only: { test, doubt },
  };

export const all = (...tests: Expr[]): Expr => tests.reduce((a, b) => op('and', [a, b]));
const compare =
  (name: 'lt' | 'gt' | 'ne') =>
  (value: Expr, bound: number): Expr =>
    op(name, [value, constant(bound, value.type)]);
export const [below, above, differs] = [compare('lt'), compare('gt'), compare('ne')];
export const sizeOf = (value: Expr): Expr => op('abs', [value]);

export const LEAST_NORMAL = 2 ** -126;
export const isTiny = (value: Expr): Expr => below(sizeOf(value), LEAST_NORMAL);
export const isInfinite = (value: Expr): Expr => above(sizeOf(value), 3.4e38);
export const isNotFinite = (value: Expr): Expr => not(op('isFinite', [value]));
