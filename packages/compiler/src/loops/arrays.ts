// The arrays of a run of loops, and the element types that its kernels are compiled for.
import type { ArrayType, LoopVersion } from '@superstep/runtime';
import { holdsBigints } from '../analysis/bigints';
import { histogramOf, integerNeeds, isExtreme } from '../analysis/dependence/updates';
import { Refusal } from '../diagnostics/refusal';
import { BIT_OPS, isAny, numberIn } from '../ir/formulas';
import { elementIn, isColumn, statesBooleans } from '../ir/host';
import { isBig, type ArrayVariable, type Expr, type For, type Stmt } from '../ir/nodes';
import { loadedIn, partsIn, statementsIn, storedIn } from '../ir/uses';
import { operands } from '../ir/walk';
import { Families } from '../lower/outline/families';
import { isSlots } from '../ir/host-slots';
import { nameOfArray } from '../output/expressions';
import type { LoopSchedule, ParallelNest } from '../schedule/loops/index';

export interface LoopArray {
  array: ArrayVariable;
  /** What the source says. */
  element?: ArrayType;
  reads: boolean;
  writes: boolean;
  /** An exact sum needs it to hold integers. */
  integer: boolean;
  /** Its elements are used as indexes. */
  indexes: boolean;
  /** It is updated atomically: by whole numbers, by any, or to an extreme. */
  bins?: 'whole' | 'any' | 'extreme';
  /** Nothing else is done with it, so a wider type wraps to the same result. */
  onlyBins: boolean;
  /** A kernel stores booleans in it: `only` those, and it is never read or its type says so, or `some`, which an ordinary array cannot take. */
  booleans?: 'only' | 'some';
}

/** For each array, its type on the device and the types that it takes. */
export type Version = LoopVersion['arrays'];

const NARROW: ArrayType[] = ['i8', 'u8', 'u8c', 'i16', 'u16', 'i32'];
const INTEGERS: ArrayType[] = [...NARROW, 'u32'];

const loadsIn = (expr: Expr): ArrayVariable[] =>
  expr.kind === 'load'
    ? [expr.array]
    : isAny(expr, 'add', 'sub', 'mul', 'cellOf')
      ? operands(expr).flatMap(loadsIn)
      : [];

function booleansIn(
  kernels: ParallelNest[],
  array: ArrayVariable,
  isRead: boolean,
): LoopArray['booleans'] {
  const stores = kernels.flatMap(({ nest }) => {
    const families = new Families(nest);
    return nest.accesses.flatMap(({ node }) =>
      node.kind === 'store' && node.array === array
        ? { may: families.mayBeBoolean(node.value), is: families.isBoolean(node.value) }
        : [],
    );
  });
  if (statesBooleans(array) && stores.every(({ is }) => is)) return 'only';
  if (!stores.some(({ may }) => may)) return undefined;
  return !isRead && stores.every(({ is }) => is) ? 'only' : 'some';
}

export function arraysOf(schedule: LoopSchedule): LoopArray[] {
  const { body } = schedule;
  const kernels = schedule.kernelsIn();
  const stored = storedIn(body);
  const loaded = [...loadedIn(body), ...kernels.flatMap(({ nest }) => nest.cells.tables)];
  const all = statementsIn(body);
  const integers = schedule
    .onTheHost()
    .flatMap((stmt) => schedule.checks.get(stmt as For)?.exact ?? [])
    .flatMap(({ arrays }) => arrays);
  const indexes = [...all, ...partsIn(body)].flatMap((one) =>
    'index' in one ? loadsIn(one.index) : [],
  );
  return [...new Set([...loaded, ...stored])].map((array): LoopArray => {
    const usesIn = (list: ArrayVariable[]): ArrayVariable[] =>
      list.filter((other) => other === array);
    // Arrays of records have become columns.
    const element = elementIn(array) as ArrayType | undefined;
    const store = all.find((stmt) => stmt.kind === 'store' && stmt.array === array);
    const booleans = booleansIn(kernels, array, usesIn(loaded).length > 0);
    if (element === 'array' && store && (booleans === 'some' || holdsBigints(array)))
      throw new Refusal(
        [
          `it stores ${booleans ? 'booleans beside numbers' : 'bigints'} in the ordinary array \`${nameOfArray(array)}\``,
          'Use a typed array.',
        ],
        store.at!,
      );
    if (isSlots(array) && (booleans || holdsBigints(array)))
      throw new Refusal(
        booleans
          ? [
              `it gives \`${nameOfArray(array)}\` a value that may be a boolean or a number`,
              'Turn it into a number, as in `x ? 1 : 0`.',
            ]
          : [
              `it gives \`${nameOfArray(array)}\` bigints`,
              'Store them in a typed array, by index.',
            ],
        store!.at!,
      );
    if (isColumn(array) && holdsBigints(array))
      throw new Refusal(
        ['it uses a bigint in an array of objects', 'Keep the bigints in a BigInt64Array.'],
        body[0].at!,
      );
    const updates = kernels
      .filter(({ proof }) => usesIn(proof.histograms).length > 0)
      .flatMap(({ nest, marked }) =>
        [...(histogramOf(nest, array)?.values() ?? [])].map(({ fold, value }) => {
          if (isExtreme(fold)) return 'extreme';
          const needs = integerNeeds(nest, value);
          const isSurelyWhole = needs && needs.arrays.length + needs.numbers.length === 0;
          return !marked || fold !== 'add' || isSurelyWhole ? 'whole' : 'any';
        }),
      );
    return {
      array,
      element,
      reads: usesIn(loaded).length > 0,
      writes: !!store,
      integer: usesIn(integers).length > 0,
      indexes: usesIn(indexes).length > 0,
      bins: (['whole', 'any', 'extreme'] as const).find((kind) => updates.includes(kind)),
      booleans,
      onlyBins:
        !updates.includes('extreme') &&
        usesIn([...loaded, ...stored]).length === 2 * updates.length,
    };
  });
}

/** `array` is for ordinary arrays that must hold whole numbers. Doubles serve any other. */
type Guess = 'f32' | 'u8' | 'i32' | 'f64' | 'array';

/** A store keeps the same bits in either type, so only an array that is read needs its sign guessed. */
function typesForBigints(
  { element, reads, onlyBins }: LoopArray,
  guess: 'i64' | 'u64',
  recorded: ArrayType = guess,
): Version[number] {
  if (element && element !== 'array') return [element, [element]];
  const held = isBig(recorded) ? recorded : guess;
  return [held, reads && !onlyBins ? [held] : ['i64', 'u64']];
}

/** Doubles can hold any array of numbers, so that guess seldom fails. */
function typesFor(array: LoopArray, guess: Guess, recorded?: ArrayType): Version[number] {
  const { reads, writes, integer, indexes, bins, onlyBins, booleans } = array;
  const suits =
    recorded &&
    !isBig(recorded) &&
    !(
      bins &&
      (recorded === 'u8c' || recorded === 'f16' || (bins === 'whole' && recorded[0] === 'f'))
    );
  const element = array.element ?? (suits ? recorded : undefined);
  const isOrdinary =
    booleans !== 'some' && (element === 'array' || (!element && guess === 'array'));
  if (booleans === 'only' && reads) return ['f64', ['array']];
  if (isOrdinary && bins === 'whole') return ['i32', ['array']];
  if (isOrdinary && integer) return ['i32', writes ? ['array'] : [...NARROW, 'array']];
  const ordinary: ArrayType[] = booleans === 'some' ? [] : ['array'];
  const held = ((): Version[number] => {
    if (element && element !== 'array') return [element, [element]];
    if (isOrdinary && array.element && writes) return ['f64', ['f64', ...ordinary]];
    if (isOrdinary && bins === 'any') return ['f64', ['f64', ...ordinary]];
    if (bins === 'whole' || (bins === 'any' && guess[0] !== 'f'))
      return ['i32', onlyBins ? INTEGERS.filter((type) => type !== 'u8c') : ['i32']];
    if (bins === 'any')
      return [guess as 'f64', guess === 'f64' && onlyBins ? ['f64', 'f32', ...ordinary] : [guess]];
    if (element || guess === 'f64' || guess === 'array')
      return [
        'f64',
        [...INTEGERS, 'f32', 'f64', ...(writes ? [] : (['f16'] as const)), ...ordinary],
      ];
    if (guess === 'u8') return ['u8', ['u8', 'u8c']];
    return guess === 'i32' || (reads && (integer || indexes))
      ? ['i32', writes ? ['i32'] : NARROW]
      : ['f32', ['f32']];
  })();
  if (!integer) return held;
  const whole = held[1].filter((type) => INTEGERS.includes(type));
  // The host tests each element of an ordinary array that is held as integers.
  return [held[0], held[0] === 'i32' && !writes && !element ? [...whole, 'array'] : whole];
}

/** In the order in which they are tried. `recorded` has the types that a profile saw, by position. */
export function versionsFor(
  arrays: LoopArray[],
  body: Stmt[],
  recorded?: (ArrayType | undefined)[],
): Version[] {
  const open = arrays.filter(
    ({ array, element, bins }) => !element && bins !== 'whole' && !holdsBigints(array),
  );
  const parts = partsIn(body);
  const inBits = [
    ...parts
      .filter((part) => isAny(part, ...BIT_OPS))
      .flatMap(operands)
      .flatMap(loadsIn),
    ...statementsIn(body).flatMap((stmt) =>
      stmt.kind === 'store' && isAny(stmt.value, ...BIT_OPS) ? [stmt.array] : [],
    ),
  ];
  const isWhole = ({ integer, indexes }: LoopArray): boolean => integer || indexes;
  const likely: Record<Guess, unknown> = {
    f32: !open.every(isWhole),
    u8: parts.some((part) => [4, 255, 256].includes(numberIn(part)!)) || open.some(isWhole),
    i32: open.some(isWhole) || open.some(({ array }) => inBits.includes(array)),
    f64: true,
    array: arrays.some(
      ({ element, bins, integer, writes }) => !element && (bins === 'whole' || (integer && writes)),
    ),
  };
  const guesses = (Object.keys(likely) as Guess[]).filter(
    (guess) => likely[guess] && (!recorded || guess === 'f64'),
  );
  const isSignOpen = arrays.some(
    ({ array, element, reads }) => holdsBigints(array) && !element && reads,
  );
  const signs = isSignOpen ? (['u64', 'i64'] as const) : (['u64'] as const);
  const versionsOf = (guess: Guess, seen: (ArrayType | undefined)[] = []): Version[] =>
    signs.map((sign) =>
      arrays.map((one, i) =>
        holdsBigints(one.array)
          ? typesForBigints(one, sign, seen[i])
          : typesFor(one, guess, seen[i]),
      ),
    );
  const versions = [
    ...(recorded ? versionsOf('f64', recorded) : []),
    ...guesses.flatMap((guess) => versionsOf(guess)),
  ];
  return [...new Map(versions.map((version) => [JSON.stringify(version), version])).values()];
}
