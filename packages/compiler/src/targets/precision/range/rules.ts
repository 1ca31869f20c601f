// How each operation raises doubts, passes them on, or makes them harmless.
import { constant, int, not, op, select } from '../../../ir/build';
import { isFloat, type Expr, type Op } from '../../../ir/nodes';
import { COMPARISONS, ROUNDINGS, type OpName } from '../../../ir/ops';
import { operands } from '../../../ir/walk';
import {
  above,
  all,
  anyOf,
  below,
  differs,
  isInfinite,
  isNotFinite,
  isTiny,
  KINDS,
  LEAST_NORMAL,
  NO_CAUSE,
  sizeOf,
  where,
  type Doubt,
  type Doubts,
} from './doubts';
import type { Source } from './sources';

/** An operand or a result. */
export interface Operand extends Doubts {
  /** Builds an expression for it. */
  value(): Expr;
  /** Its magnitude if it is a constant, and otherwise NaN. */
  size: number;
}

type Rule = (args: Operand[], result: () => Expr, expr: Op) => Doubts;

/** What vanished stays below 2e-31 after a factor of up to this, and counts as nothing. */
const LARGE_FACTOR = 2 ** 24;
/** The natural logarithms of the least and the greatest double. Past them, JavaScript loses a value too. */
const DOUBLES = [-745.2, 709.79];
/** Those of values from which a few more operations can leave the range. */
const [SMALL, GREAT] = [-16, 40];
/** The logarithm of a value out of range is at least so far from 0. */
const FAR = 80;
/** A product that vanished at 2^-126 has come back once it has grown to 2 to this power. */
const RETURNED = -110;

const ZERO = constant(0, 'f32');

const ifTiny = (a: Operand, doubt = a.tiny): Doubt | undefined =>
  where(() => isTiny(a.value()), doubt);
const ifInfinite = (a: Operand, doubt = a.huge): Doubt | undefined =>
  where(() => isInfinite(a.value()), doubt);
const ifNaN = (a: Operand): Doubt | undefined => where(() => op('isNaN', [a.value()]), a.suspect);
const ifLarge = (a: Operand, doubt: Doubt | undefined): Doubt | undefined =>
  a.size <= LARGE_FACTOR ? undefined : where(() => above(sizeOf(a.value()), LARGE_FACTOR), doubt);

const ifFraction = (a: Operand, doubt: Doubt | undefined): Doubt | undefined =>
  a.size >= 1 ? undefined : where(() => below(sizeOf(a.value()), 1), doubt);

/** Whether a value is wrong once it is stored as a single, as JavaScript's would be too. */
export const whenStored = (a: Operand): Doubt | undefined =>
  anyOf(
    a.lost,
    a.faint,
    where(() => isNotFinite(a.value()), a.suspect),
  );

function merged(args: Doubts[]): Doubts {
  const kinds = KINDS.map((kind) => [kind, anyOf(...args.map((arg) => arg[kind]))]);
  return { ...(Object.fromEntries(kinds) as Doubts), signed: args.some(({ signed }) => signed) };
}

/** For an operation that has no better rule, an infinity is not a stand-in for a large number. */
export function unknown(args: Operand[], expr: Expr): Doubts {
  const types = operands(expr).map(({ type }) => type);
  const lost = args.flatMap((a, i) => [
    a.lost,
    types[i] === 'bool' && a.faint,
    where(() => isNotFinite(a.value()), anyOf(a.huge, a.suspect)),
  ]);
  const { tiny, faint } = isFloat(expr.type) ? merged(args) : ({} as Doubts);
  return { tiny, faint, lost: anyOf(...lost) };
}

const sum: Rule = ([a, b], _, expr) => {
  const cancels = (): Expr =>
    op(expr.op === 'sub' ? 'eq' : 'ne', [below(a.value(), 0), below(b.value(), 0)]);
  const both = merged([a, b]);
  const signed = both.signed || (expr.op === 'sub' && !!b.huge);
  return {
    ...both,
    signed,
    tiny: a.size > 0 || b.size > 0 ? undefined : both.tiny,
    suspect: anyOf(both.suspect, signed && a.huge && b.huge && where(cancels, both.huge)),
    faint: undefined,
  };
};

/** A product that vanishes does so whatever the finite error of its other factor, as in `p * Math.log(p)`. */
const product: Rule = ([a, b], result) => {
  const both = merged([a, b]);
  const shows = (): Expr => not(below(sizeOf(result()), 2 ** -100));
  return {
    ...both,
    signed: true,
    suspect: anyOf(both.suspect, ifFraction(b, a.huge), ifFraction(a, b.huge)),
    faint: anyOf(both.faint, ifLarge(b, ifTiny(a)), ifLarge(a, ifTiny(b))),
    lost: both.tiny ? where(shows, both.lost) : both.lost,
  };
};

const quotient: Rule = ([a, b]) => {
  const both = merged([a, b]);
  const swamped = ifLarge(a, ifInfinite(b));
  const isSmallDivisor = (): Expr => below(sizeOf(b.value()), 1 / LARGE_FACTOR);
  return {
    signed: true,
    tiny: anyOf(a.tiny, b.huge),
    huge: anyOf(a.huge, b.tiny),
    suspect: anyOf(both.suspect, !(b.size <= 1) && a.huge),
    faint: anyOf(
      a.faint,
      swamped,
      !(b.size >= 1 / LARGE_FACTOR) && where(isSmallDivisor, ifTiny(a)),
    ),
    lost: anyOf(both.lost, b.faint, a.huge && swamped, !(a.size >= 1) && ifTiny(b)),
  };
};

/** It brings what was out of range back into it. */
const logarithm: Rule = ([a]) => ({ lost: anyOf(whenStored(a), ifTiny(a), ifInfinite(a)) });
const root: Rule = ([a]) => ({
  ...merged([a]),
  faint: anyOf(a.faint, ifTiny(a)),
  lost: anyOf(a.lost, ifInfinite(a)),
});
/** Near 0 it is its operand, and for a large one a logarithm. */
const slowGrowth: Rule = ([a]) => ({ ...merged([a]), lost: anyOf(a.lost, ifInfinite(a)) });

/** Its result does not depend on how far out an operand is. */
const saturating: Rule = (args, result, expr) => {
  const both = merged(args);
  const lost = args.map((a) =>
    where(() => not(all(above(sizeOf(a.value()), FAR), below(sizeOf(result()), FAR))), a.lost),
  );
  return { ...both, huge: expr.args.length > 1 ? both.huge : undefined, lost: anyOf(...lost) };
};

const comparison: Rule = ([a, b]) => {
  const both = merged([a, b]);
  const areInfinite = Number.isFinite(a.size) || Number.isFinite(b.size) ? undefined : both.huge;
  const areTiny = a.size >= LEAST_NORMAL || b.size >= LEAST_NORMAL ? undefined : both.tiny;
  return {
    faint: areTiny && ifTiny(a, ifTiny(b, areTiny)),
    lost: anyOf(
      both.lost,
      ifNaN(a),
      ifNaN(b),
      areInfinite && ifInfinite(a, ifInfinite(b, areInfinite)),
    ),
  };
};

const logical: Rule = ([a, b], _, expr) => {
  const goesOn = (): Expr => (expr.op === 'and' ? a.value() : not(a.value()));
  return merged([a, { faint: where(goesOn, b.faint), lost: where(goesOn, b.lost) }]);
};

const choice: Rule = ([test, a, b], _, { type }) => {
  const chosen = merged([a, b]);
  for (const kind of KINDS) {
    const cause = (): Expr =>
      select(test.value(), a[kind]?.cause() ?? NO_CAUSE, b[kind]?.cause() ?? NO_CAUSE);
    chosen[kind] &&= { sources: chosen[kind].sources, cause };
  }
  const isAlike = isFloat(type) && [a, b].every(({ tiny, size }) => tiny || size === 0);
  const depth = (): Expr => select(test.value(), a.depth?.() ?? ZERO, b.depth?.() ?? ZERO);
  return {
    ...chosen,
    tiny: anyOf(chosen.tiny, isAlike && test.faint),
    lost: anyOf(chosen.lost, test.lost, !isAlike && test.faint),
    depth: (a.depth ?? b.depth) && depth,
  };
};

const exponential: Rule = ([a], _, expr) => ({
  ...merged([a]),
  tiny: expr.op === 'exp' || expr.op === 'cosh' ? undefined : a.tiny,
  faint: undefined,
  signed: expr.op === 'sinh',
});

const power: Rule = (args, result, expr) => {
  const [a, b] = args;
  const [, exponent] = expr.args;
  const isKnown = exponent.kind === 'const' && exponent.value > 0;
  if (isKnown && b.size >= 1) return { ...merged([a]), signed: true };
  const own = (isKnown ? root : logarithm)([a], result, expr);
  return { ...own, signed: true, lost: anyOf(own.lost, b.lost, ifNaN(b)) };
};

const each = (names: readonly OpName[], rule: Rule): [OpName, Rule][] =>
  names.map((name) => [name, rule]);

const RULES = new Map<OpName, Rule>([
  ...each(['add', 'sub'], sum),
  ...each(['div', 'quotient'], quotient),
  ...each(['log', 'log2', 'log10'], logarithm),
  ...each(['sqrt', 'cbrt'], root),
  ...each(['log1p', 'asinh', 'acosh'], slowGrowth),
  ...each(['min', 'max', 'tanh', 'atan'], saturating),
  ...each(['exp', 'expm1', 'sinh', 'cosh'], exponential),
  ...each(['and', 'or'], logical),
  ...each(['abs', 'not', 'hypot'], merged),
  ...each(['fround', 'f16round', 'halfBits'], ([a]) => ({ lost: whenStored(a) })),
  ...each(['isNaN', 'clampByte'], ([a]) => ({ lost: anyOf(a.lost, ifNaN(a)) })),
  ...each(COMPARISONS, comparison),
  ...each(ROUNDINGS, ([a], _, expr) => ({
    ...merged([a]),
    tiny: undefined,
    faint: undefined,
    lost: anyOf(a.lost, expr.op === 'ceil' && ifTiny(a)),
  })),
  ['sign', ([a]) => ({ lost: anyOf(a.lost, ifNaN(a), ifTiny(a)) })],
  ['truthy', ([a]) => ({ faint: ifTiny(a), lost: anyOf(a.lost, ifNaN(a)) })],
  ['neg', (args) => ({ ...merged(args), signed: true })],
  ['mul', product],
  ['pow', power],
  ['select', choice],
]);

/** A double could hold what a single could not. */
const conversion: Rule = ([a], _, { type }) => ({
  ...merged([a]),
  suspect: anyOf(a.suspect, type === 'f64' && a.huge),
});

export function passedOn(args: Operand[], result: () => Expr, expr: Op): Doubts {
  const isBetweenFloats = isFloat(expr.type) && isFloat(expr.args[0].type);
  const rule = expr.op === 'convert' && isBetweenFloats ? conversion : RULES.get(expr.op);
  return rule ? rule(args, result, expr) : unknown(args, expr);
}

const blaming = ({ number }: Source): Doubt => ({
  sources: new Set([number]),
  cause: () => int(number),
});

/** The doubts of a source that is one of `Math`'s functions. `given` are those that it passes on. */
export function ofFunction(
  source: Source,
  [x, y]: Operand[],
  result: () => Expr,
  given: Doubts,
): Doubts {
  const { op: name } = source.expr;
  const logarithmOf = (): Expr => {
    if (name === 'pow') return op('mul', [y.value(), op('log', [sizeOf(x.value())])]);
    return name.startsWith('exp') ? x.value() : sizeOf(x.value());
  };
  const isPower = name === 'pow' || name === 'mul';
  // A double holds a small power of any single.
  const isSmall = (): Expr =>
    all(
      isPower ? below(sizeOf(result()), Math.exp(SMALL)) : below(logarithmOf(), SMALL),
      name === 'mul' ? differs(y.value(), 0) : above(logarithmOf(), DOUBLES[0]),
    );
  const isGreat = (): Expr =>
    all(
      isPower ? above(sizeOf(result()), Math.exp(GREAT)) : above(logarithmOf(), GREAT),
      name === 'mul'
        ? not(isInfinite(y.value()))
        : below(logarithmOf(), DOUBLES[1] + (name.endsWith('h') ? Math.LN2 : 0)),
    );
  return {
    ...given,
    signed: given.signed && source.expr.power! % 2 !== 0,
    tiny: anyOf(given.tiny, source.mayVanish && where(isSmall, blaming(source))),
    huge: anyOf(given.huge, source.mayOverflow && where(isGreat, blaming(source))),
  };
}

/** The doubts of a step of a running product. `keep` names a value that is used more than once. */
export function ofStep(
  source: Source,
  args: Operand[],
  result: () => Expr,
  keep: (build: () => Expr) => () => Expr,
): Doubts {
  const { expr, link, mayVanish, mayOverflow } = source;
  const [before, factor] = [args[link!], args[1 - link!]];
  const divides = expr.op !== 'mul';
  // An infinite product is right for as long as no factor brings it down.
  const given = passedOn(args.with(link!, { ...before, huge: undefined }), result, expr);
  const shrinks = (): Expr => (divides ? above : below)(sizeOf(factor.value()), 1);
  const isOrdinary = (): Expr =>
    all(...args.flatMap(({ value }) => [differs(value(), 0), not(isInfinite(value()))]));
  const isSmall = (): Expr => all(below(sizeOf(result()), Math.exp(SMALL)), isOrdinary());
  const isGreat = (): Expr => all(above(sizeOf(result()), Math.exp(GREAT)), isOrdinary());

  const depth = keep(() => {
    const earlier = before.depth?.() ?? ZERO;
    const isDeep = differs(earlier, 0);
    const start = select(isDeep, earlier, constant(Math.log2(LEAST_NORMAL), 'f32'));
    const moved = op(divides ? 'sub' : 'add', [start, op('log2', [sizeOf(factor.value())])]);
    return select(op('or', [isDeep, isTiny(before.value())]), moved, ZERO);
  });
  const hasReturned = (): Expr => all(differs(depth(), 0), above(depth(), RETURNED));
  return {
    ...given,
    tiny: anyOf(given.tiny, mayVanish && where(isSmall, blaming(source))),
    huge: anyOf(given.huge, before.huge, mayOverflow && where(isGreat, blaming(source))),
    lost: anyOf(
      given.lost,
      mayVanish && where(shrinks, ifInfinite(before)),
      mayOverflow && where(hasReturned, before.tiny),
    ),
    depth,
  };
}
