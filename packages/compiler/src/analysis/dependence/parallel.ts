// Decides whether a loop's iterations may run at the same time.
import { NODES } from '@superstep/runtime';
import { Refusal, refuseAll } from '../../diagnostics/refusal';
import { isRead, read } from '../../ir/build';
import { isAny, numberIn } from '../../ir/formulas';
import { EACH, elementIn, keyOf } from '../../ir/host';
import type { ArrayVariable, Expr, For, Span, Store, Variable } from '../../ir/nodes';
import { changedIn, partsOf, slotsOf, statementsIn, storedIn } from '../../ir/uses';
import { bodiesOf, escapes } from '../../ir/walk';
import { holdsBigints } from '../bigints';
import { COUNT_FIX } from '../counting';
import { readFirstIn, type Live } from '../liveness';
import { mayConflict, separate, type Guard } from './index';
import type { Access, Nest } from './nest';
import {
  histogramOf,
  integerNeeds,
  isExtreme,
  reductionOf,
  type IntegerNeeds,
  type Update,
} from './updates';

export type SourceText = (at: Span) => string;

/** What makes a loop parallel. */
export interface Proof {
  guards: Guard[];
  /** The variables that it folds values into. */
  totals: Set<Variable>;
  /** The arrays that it updates atomically. */
  histograms: ArrayVariable[];
  /** What must hold integers for its sums to be exact. */
  exact: IntegerNeeds[];
  /** The arrays for which the device must test that no two iterations meet. */
  tested: ArrayVariable[];
  /** Its iterations may write one value to one element. */
  repeats?: boolean;
}

export interface Leeway {
  /** The proof of the loop around it. An inner loop adds no totals or histograms of its own. */
  outer?: Proof;
  /** Its irregular writes may be tested on the device, though it is not marked. */
  scatters?: boolean;
  /** A refusal is to have every reason. */
  explains?: boolean;
}

export const isMarked = ({ marker }: For): boolean => !!marker;

const verbOf = ({ node }: Access): string => (node.kind === 'store' ? 'writes' : 'reads');

/** `m` for the elements of its rows, and `bodies` for their members. */
const nameOfWhole = ({ name }: ArrayVariable): string =>
  name.split(`.${EACH}`)[0].replace(`.${NODES}`, '');

function conflict(a: Access, b: Access, text: SourceText): Refusal {
  const [write, other] = a.node.kind === 'store' ? [a, b] : [b, a];
  const [first, second] = [write, other].map(
    ({ node }) => `\`${text(node.at!)}\` (line ${node.at!.start.line})`,
  );
  const reason =
    a.index && b.index
      ? first === second
        ? `different iterations write the same element as ${first}`
        : `one iteration writes ${first}, and another ${verbOf(other)} the same element as ${second}`
      : `it writes ${first} and ${verbOf(other)} ${second}, which may be one element in different iterations`;
  const fix =
    other.node.kind === 'load' && first !== second
      ? `Read from a copy of \`${nameOfWhole(write.node.array)}\` that is made before the loop, if the old values are meant.`
      : 'Loop over the elements that are written, and gather what goes into each.';
  return new Refusal([reason, fix], write.node.at!, 'dependence', other.node.at);
}

export const MARK_IT = 'Mark the loop /* @gpu */ to allow that.';

const floatBins = (array: ArrayVariable, { at }: Store): Refusal =>
  new Refusal(
    [
      `\`${nameOfWhole(array)}\` (line ${at!.start.line}) is a histogram whose sums may be rounded or clamped, so their order could show`,
      'Mark the loop /* @gpu */ to allow that, or count in an Int32Array.',
    ],
    at!,
    'dependence',
  );

const readsData = (expr: Expr): boolean =>
  partsOf(expr).some((part) => part.kind === 'load' && !part.array.values);

/** An index, and all that the loop makes it of. */
function sourcesOf(index: Expr, { body }: For): Expr[] {
  const sources = new Set([index]);
  const assignments = statementsIn(body).filter((stmt) => stmt.kind === 'assign');
  for (const source of sources)
    for (const { variable, value } of assignments)
      if (slotsOf(source).includes(variable)) sources.add(value);
  return [...sources];
}

/** Whether it follows from the counters alone. */
const isComputed = (index: Expr, loop: For): boolean => !sourcesOf(index, loop).some(readsData);

/** Such as `i >> 1`. */
const isHalved = (index: Expr, { counter }: For): boolean =>
  isAny(index, 'sar', 'ushr') && isRead(index.args[0], counter) && numberIn(index.args[1])! > 0;

/** The author's word does not cover a clamped or wrapped neighbour of an element that each iteration has, nor an index that must repeat. */
function isSuspect(a: Access, b: Access, loop: For): boolean {
  const [regular, other] = a.index ? [a, b] : [b, a];
  return regular.index
    ? isComputed(other.node.index, loop)
    : isHalved(a.node.index, loop) && isHalved(b.node.index, loop);
}

/** Such as `seen[key[i]] = 1`, for which the order does not matter. */
function storesOneValue(nest: Nest, uses: Access[]): boolean {
  const values = uses.map(
    ({ node }) => node.kind === 'store' && nest.isInvariant(node.value) && keyOf(node.value),
  );
  return values.every((value) => value && value === values[0]);
}

/** Whether it only writes, at irregular indexes that could all differ. Without a marker, no other use is worth a test. */
const isScatter = (uses: Access[], loop: For): boolean =>
  uses.every(({ node, index, loops }) => {
    const slots = sourcesOf(node.index, loop).flatMap(slotsOf);
    return (
      node.kind === 'store' &&
      !index &&
      !isHalved(node.index, loop) &&
      loops.every(({ counter }) => slots.includes(counter))
    );
  });

/** Adds what the updates need, unless their order would change the result. */
function allowsReordering(nest: Nest, updates: Update[], marked: boolean, proof: Proof): boolean {
  const [{ fold }] = updates;
  if (fold === 'multiply') return marked;
  if (fold !== 'wrap' && (fold !== 'add' || marked)) return true;
  const needs = updates.map(({ value }) => integerNeeds(nest, value));
  return needs.every((one) => !!one) && !!proof.exact.push(...needs);
}

function allowsAtomics(
  nest: Nest,
  array: ArrayVariable,
  updates: Map<Store, Update>,
  marked: boolean,
  proof: Proof,
): boolean {
  const element = elementIn(array) ?? '';
  const all = [...updates.values()];
  if (element === 'u8c' || element === 'f16') return false;
  const { fold } = all[0];
  if (isExtreme(fold)) return !holdsBigints(array);
  if (fold !== 'add') return /^(and|or|xor)$/.test(fold) && element[0] !== 'f';
  if (holdsBigints(array)) return true;
  if (element[0] === 'f') return marked;
  if (marked && (!element || element === 'array')) return true;
  const needs = all.map(({ value }) => integerNeeds(nest, value));
  return needs.every((one) => !!one) && !!proof.exact.push(...needs);
}

function* proveScalars(
  nest: Nest,
  loop: For,
  live: Live,
  proof: Proof,
  inherited: boolean,
): Generator<Refusal> {
  const carried = readFirstIn(loop.body);
  for (const variable of changedIn(loop.body)) {
    if (proof.totals.has(variable as Variable) || !(carried.has(variable) || live.has(variable)))
      continue;
    const first = statementsIn(loop.body).find(
      (stmt) => bodiesOf(stmt).length === 0 && changedIn([stmt]).has(variable),
    );
    const at = first?.at ?? loop.at!;
    const updates =
      inherited || variable.kind === 'array' ? undefined : reductionOf(nest, variable);
    const all = [...(updates?.values() ?? [])].flat();
    const foldsBigints = updates && holdsBigints(variable) && typeof all[0].manner !== 'object';
    if (foldsBigints && !/^(add|and|or|xor)$/.test(all[0].fold))
      yield new Refusal(
        [
          `\`${variable.name}\` is a bigint, which only +, -, &, | and ^ can reduce into`,
          'Store the terms in an array, and fold that afterwards.',
        ],
        at,
      );
    else if (foldsBigints || (updates && allowsReordering(nest, all, isMarked(loop), proof)))
      proof.totals.add(variable as Variable);
    else if (updates)
      yield new Refusal(
        [
          `\`${variable.name}\` (line ${at.start.line}) is ${all[0].fold === 'multiply' ? 'a product' : 'a sum of floats'}, and another order would round differently`,
          isMarked(loop) ? 'Make the terms whole numbers.' : MARK_IT,
        ],
        at,
        'dependence',
      );
    else if (variable.kind === 'array' && carried.has(variable))
      yield new Refusal(
        [
          `it writes an array that the loops make (line ${at.start.line}), which only one thread can have`,
          'Make that array before the loops.',
        ],
        at,
        'dependence',
      );
    else if (carried.has(variable))
      yield new Refusal(
        [
          `one iteration assigns \`${variable.name}\` (line ${at.start.line}), and the next may read it`,
          `Work out \`${variable.name}\` from the counter, or store its values in an array in a loop before this one.`,
        ],
        at,
        'dependence',
      );
  }
}

function* proveArrays(
  nest: Nest,
  loop: For,
  same: For[],
  proof: Proof,
  { outer, scatters }: Leeway,
  text: SourceText,
): Generator<Refusal> {
  const marked = isMarked(loop);
  const inside = nest.accesses.filter(({ loops }) =>
    loops.some(({ counter }) => counter === loop.counter),
  );
  for (const array of new Set(storedIn(loop.body))) {
    if (proof.histograms.includes(array) || loop.expanded?.includes(array)) continue;
    const uses = inside.filter(({ node }) => node.array === array);
    const tried = new Set<string>();
    const guards: Guard[] = [];
    const open = uses.flatMap((a, i) =>
      uses
        .slice(i)
        .filter((b) => {
          const key = [a, b]
            .map(({ node, index, subscripts, loops, conditions }) => [
              node.kind,
              index?.key,
              subscripts?.map((one) => one?.key).join(';'),
              keyOf(read(loops.at(-1)!.counter)),
              conditions.map(([test, holds]) => keyOf(test) + holds),
            ])
            .join('bitOr');
          if (!mayConflict(a, b) || tried.has(key)) return false;
          tried.add(key);
          const found = separate(nest, a, b, { loop, same });
          guards.push(...(found ?? []));
          return !found;
        })
        .map((b): [Access, Access] => [a, b]),
    );
    const visible = open.find(([a, b]) => a.index && b.index);
    const suspect = open.find(([a, b]) => isSuspect(a, b, loop));
    // Without the author's word, a regular pattern is better left to another loop of the nest.
    const updates =
      open.length > 0 && !outer && (marked || !visible) ? histogramOf(nest, array) : undefined;
    if (updates && allowsAtomics(nest, array, updates, marked, proof)) {
      proof.histograms.push(array);
      continue;
    }
    const isIrregular = open.length > 0 && !visible && (marked || !updates);
    if (isIrregular && (marked || scatters) && storesOneValue(nest, uses)) proof.repeats = true;
    else if (isIrregular && (marked ? !suspect : scatters && isScatter(uses, loop)))
      proof.tested.push(array);
    else if (updates && !marked && [...updates.values()][0].fold === 'add')
      yield floatBins(array, [...updates.keys()][0]);
    else if (open.length > 0) yield conflict(...(visible ?? (marked ? suspect! : open[0])), text);
    proof.guards.push(...guards);
  }
}

const emptyProof = (outer?: Proof): Proof => ({
  guards: [],
  totals: new Set(outer?.totals),
  histograms: [...(outer?.histograms ?? [])],
  exact: [],
  tested: [],
});

/** The dependences through arrays alone. */
export const conflictsIn = (nest: Nest, text: SourceText): Refusal[] =>
  nest.ranges.has(nest.root.counter)
    ? [...proveArrays(nest, nest.root, [], emptyProof(), { scatters: true }, text)]
    : [];

/** Throws a refusal unless the loop is parallel when those in `same` stand still. `live` is what is read after it. */
export function prove(
  nest: Nest,
  loop: For,
  same: For[],
  live: Live,
  text: SourceText,
  leeway: Leeway = {},
): Proof {
  const { outer } = leeway;
  const [exit] = escapes(loop.body);
  const found: Refusal[] = [];
  if (exit)
    found.push(
      new Refusal(
        [
          `\`${text(exit.at!).replace(/;$/, '')}\` can end it early, so each iteration depends on those before it`,
          'Find where it ends in a loop that does nothing else, and make that the bound of this one.',
        ],
        exit.at!,
      ),
    );
  if (!nest.ranges.has(loop.counter))
    refuseAll([
      ...found,
      new Refusal(
        ['its start, bound or step is not a whole number that is known beforehand', COUNT_FIX],
        loop.at!,
      ),
    ]);
  const proof = emptyProof(outer);
  const checks = [
    found,
    proveScalars(nest, loop, live, proof, !!outer),
    proveArrays(nest, loop, same, proof, leeway, text),
  ];
  // The later checks take long, and only a user needs their reasons.
  const isExplained = leeway.explains || isMarked(loop);
  const refusals: Refusal[] = [];
  for (const check of checks)
    for (const refusal of check) {
      if (!isExplained) throw refusal;
      refusals.push(refusal);
    }
  refuseAll(refusals);
  return proof;
}

/** Gives the refusal in place of throwing it. */
export function orRefusal<Result>(action: () => Result): Result | Refusal {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
