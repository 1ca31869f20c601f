// Assignments that only fold a value into a variable or an element, so that their order does not matter.
import type { Fold } from '@superstep/runtime';
import { load, read } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { BIT_OPS, isAny, literal, numberIn, raw } from '../../ir/formulas';
import { elementIn, isPath, keyOf } from '../../ir/host';
import type { ArrayVariable, Expr, Op, Stmt, Store, Variable } from '../../ir/nodes';
import { ROUNDINGS, type OpName } from '../../ir/ops';
import { inputsOf, partsOf, statementsIn } from '../../ir/uses';
import { bodiesOf, slotRead, type Slot } from '../../ir/walk';
import { holdsBigints } from '../bigints';
import type { Nest } from './nest';

export interface Update {
  fold: Fold;
  value: Expr;
  /** How the total is applied: as a `uint`, after a comparison that takes equal values too, or as a `flag` that assigns this. */
  manner?: 'uint' | 'ties' | { flag: Expr };
  /** The `if` around its store is part of it. */
  isTested?: boolean;
}

export const isExtreme = (fold: Fold): boolean => /^(min|max|least|greatest)$/.test(fold);

const FOLDS: Partial<Record<OpName, Fold>> = {
  mul: 'multiply',
  bitAnd: 'and',
  bitOr: 'or',
  bitXor: 'xor',
  min: 'min',
  max: 'max',
};

const has = (expr: Expr, target: Expr): boolean =>
  partsOf(expr).some((part) => sameExpression(part, target));
const bare = (expr: Expr): Expr => (isAny(expr, 'toNumber') ? expr.args[0] : expr);

/** What a chain of one operator joins to the target.  */
function joined(expr: Expr, target: Expr, family: OpName[]): Expr[] | undefined {
  if (sameExpression(bare(expr), target)) return [];
  if (!isAny(expr, ...family)) return undefined;
  const [at, ...more] = expr.args.flatMap((arg, i) => (has(arg, target) ? [i] : []));
  if (at === undefined || more.length > 0 || (expr.op === 'sub' && at > 0)) return undefined;
  const others = expr.args
    .toSpliced(at, 1)
    .map((arg) => (expr.op === 'sub' ? raw('neg', arg) : arg));
  const inner = joined(expr.args[at], target, family);
  return inner && [...inner, ...others];
}

/** Such as `value > target`, on which the target takes the value. */
function extreme(test: Expr, value: Expr, target: Expr): Update | undefined {
  if (!isAny(test, 'lt', 'le', 'gt', 'ge') || has(value, target)) return undefined;
  const at = test.args.findIndex((side) => sameExpression(side, value));
  if (at < 0 || !sameExpression(test.args[1 - at], target)) return undefined;
  return {
    fold: (test.op[0] === 'g') === (at === 0) ? 'greatest' : 'least',
    value,
    manner: test.op[1] === 'e' ? 'ties' : undefined,
  };
}

function updatesOf(value: Expr, target: Expr): Update[] | undefined {
  if (value.kind !== 'op') return undefined;
  const [first, second, third] = value.args;
  if (value.op === 'select') {
    const found = sameExpression(third, target) && extreme(first, second, target);
    return found ? [found] : undefined;
  }
  if (isAny(value, 'bitOr', 'ushr') && numberIn(second) === 0 && isAny(first, 'add', 'sub')) {
    const terms = joined(first, target, ['add', 'sub']);
    return terms?.map((term) => ({
      fold: 'wrap',
      value: term,
      manner: value.op === 'ushr' ? 'uint' : undefined,
    }));
  }
  const fold = isAny(value, 'add', 'sub') ? 'add' : FOLDS[(value as Op).op];
  const parts = fold && joined(value, target, fold === 'add' ? ['add', 'sub'] : [(value as Op).op]);
  return parts ? parts.map((part) => ({ fold, value: part })) : undefined;
}

const kindOf = ({ fold, manner }: Update): string =>
  `${fold} ${typeof manner === 'object' ? keyOf(manner.flag) : manner}`;

/** The statements that update a variable, if the nest does nothing else with it. */
export function reductionOf(nest: Nest, variable: Variable): Map<Stmt, Update[]> | undefined {
  const target = read(variable);
  const found = new Map<Stmt, Update[]>();
  const isOwn = (stmt: Stmt | undefined): stmt is Stmt & { kind: 'assign' } =>
    stmt?.kind === 'assign' && stmt.variable === variable;
  function fits(stmt: Stmt): boolean {
    let updates: Update[] | undefined;
    if (isOwn(stmt)) {
      const { value } = stmt;
      updates = nest.isInvariant(value)
        ? [{ fold: 'or', value: literal(1), manner: { flag: value } }]
        : updatesOf(value, target);
    } else if (
      stmt.kind === 'if' &&
      stmt.otherwise.length === 0 &&
      stmt.then.length === 1 &&
      isOwn(stmt.then[0])
    ) {
      const update = extreme(stmt.test, stmt.then[0].value, target);
      updates = update && [update];
    }
    if (updates) found.set(stmt, updates);
    return (
      !!updates ||
      (!isOwn(stmt) &&
        !inputsOf(stmt).some((expr) => has(expr, target)) &&
        bodiesOf(stmt).flat().every(fits))
    );
  }
  const isUniform =
    nest.root.body.every(fits) && new Set([...found.values()].flat().map(kindOf)).size === 1;
  return isUniform ? found : undefined;
}

/** The stores into an array, if each is an update and nothing else uses the array. */
export function histogramOf(nest: Nest, array: ArrayVariable): Map<Store, Update> | undefined {
  const uses = nest.accesses.filter(({ node }) => node.array === array);
  const found = new Map<Store, Update>();
  const tests = new Map(
    statementsIn([nest.root]).flatMap((stmt) =>
      stmt.kind === 'if' && stmt.then.length === 1 && stmt.otherwise.length === 0
        ? [[stmt.then[0], stmt.test]]
        : [],
    ),
  );
  for (const { node } of uses) {
    if (node.kind !== 'store') continue;
    const target = load(array, node.index);
    const tested = tests.has(node) && extreme(tests.get(node)!, node.value, target);
    const [update, ...more] = tested
      ? [{ ...tested, isTested: true }]
      : (updatesOf(node.value, target) ?? []);
    if (!update || more.length > 0) return undefined;
    found.set(node, update);
  }
  const isUniform = new Set([...found.values()].map(kindOf)).size === 1;
  return isUniform && uses.length === 2 * found.size ? found : undefined;
}

/** What must be whole for a value to be: arrays, and invariants. */
export interface IntegerNeeds {
  arrays: ArrayVariable[];
  numbers: Expr[];
}

/** Undefined if it may have a fraction in any case. */
export function integerNeeds(nest: Nest, value: Expr): IntegerNeeds | undefined {
  const needs: IntegerNeeds = { arrays: [], numbers: [] };
  const seen = new Set<Slot>();
  function isWhole(expr: Expr): boolean {
    if (expr.kind === 'const') return expr.text === undefined && Number.isInteger(expr.value);
    if (isAny(expr, ...BIT_OPS, ...ROUNDINGS, 'asInteger', 'numberOf') || expr.type === 'bool')
      return true;
    if (isAny(expr, 'add', 'sub', 'mul', 'rem', 'neg', 'toNumber', 'select', 'abs', 'min', 'max'))
      return expr.args.slice(expr.op === 'select' ? 1 : 0).every(isWhole);
    if (expr.kind === 'op' && !isPath(expr)) return false;
    if (nest.isInvariant(expr)) return !!needs.numbers.push(expr);
    if (expr.kind === 'load' && !expr.array.literal) {
      if (expr.array.source) needs.arrays.push(expr.array);
      return elementIn(expr.array)?.[0] !== 'f';
    }
    const slot = slotRead(expr);
    if (!slot) return false;
    if (seen.has(slot) || nest.ranges.has(slot as Variable)) return true;
    seen.add(slot);
    return nest.valuesOf(slot).every(isWhole);
  }
  return isWhole(value) ? needs : undefined;
}

/** A variable that a nest folds values into. Each thread keeps a part, and the host joins those. */
export interface Reduction {
  variable: Variable;
  fold: Fold;
  manner: Update['manner'];
  updates: Map<Stmt, Update[]>;
  /** It must be exact, so a second total adds up the magnitudes. */
  exact: boolean;
  /** It folds bigints, each of which is `LIMBS` totals. */
  inLimbs: boolean;
}

/** A bigint's four groups of 16 bits and then its sign. Each folds on its own, and a sum of them stays exact. */
export const LIMBS = [0, 16, 32, 48, 64];

export function reductionsOf(nest: Nest, totals: Set<Variable>, marked: boolean): Reduction[] {
  return [...totals].flatMap((variable) => {
    const updates = nest.assigned.has(variable) && reductionOf(nest, variable);
    if (!updates) return [];
    const [[{ fold, manner }]] = updates.values();
    const inLimbs = holdsBigints(variable) && !manner;
    const exact = fold === 'add' && !marked && !inLimbs;
    return [{ variable, fold, manner, updates, exact, inLimbs }];
  });
}
