// Assignments that only fold a value into a variable or an element, so that their order does not matter.
import type { Fold } from '@superstep/runtime';
import {
  BIT_OPS,
  COMPARISONS,
  isOp,
  literal,
  numberIn,
  op,
  read,
  ROUNDINGS,
  type Expr,
  type Stmt,
  type Store,
  type Variable,
} from '../tree';
import { expressionsOf, bodiesOf, isSame, keyOf, partsOf, statementsIn } from '../walk';
import type { Nest } from './nest';

export interface Update {
  fold: Fold;
  value: Expr;
  /** How the total is applied: as a `uint`, after a comparison that takes equal values too, or as a `flag` that assigns this. */
  manner?: 'uint' | 'ties' | { flag: Expr };
}

const FOLDS: Record<string, Fold> = {
  '*': 'multiply',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  'Math.min': 'min',
  'Math.max': 'max',
};

const has = (expr: Expr, target: Expr): boolean =>
  partsOf(expr).some((part) => isSame(part, target));
const bare = (expr: Expr): Expr => (isOp(expr, 'number') ? expr.args[0] : expr);

/** What a chain of one operator joins to the target.  */
function joined(expr: Expr, target: Expr, family: string[]): Expr[] | undefined {
  if (isSame(bare(expr), target)) return [];
  if (!isOp(expr, ...family)) return undefined;
  const [at, ...more] = expr.args.flatMap((arg, i) => (has(arg, target) ? [i] : []));
  if (at === undefined || more.length > 0 || (expr.op === '-' && at > 0)) return undefined;
  const others = expr.args.toSpliced(at, 1).map((arg) => (expr.op === '-' ? op('neg', arg) : arg));
  const inner = joined(expr.args[at], target, family);
  return inner && [...inner, ...others];
}

/** Such as `value > target`, on which the target takes the value. */
function extreme(test: Expr, value: Expr, target: Expr): Update | undefined {
  if (!isOp(test, '<', '<=', '>', '>=') || has(value, target)) return undefined;
  const at = test.args.findIndex((side) => isSame(side, value));
  if (at < 0 || !isSame(test.args[1 - at], target)) return undefined;
  return {
    fold: (test.op[0] === '>') === (at === 0) ? 'greatest' : 'least',
    value,
    manner: test.op.length === 2 ? 'ties' : undefined,
  };
}

function updatesOf(value: Expr, target: Expr): Update[] | undefined {
  if (value.kind !== 'op') return undefined;
  const [first, second, third] = value.args;
  if (value.op === '?:') {
    const found = isSame(third, target) && extreme(first, second, target);
    return found ? [found] : undefined;
  }
  if (isOp(value, '|', '>>>') && numberIn(second) === 0 && isOp(first, '+', '-')) {
    const terms = joined(first, target, ['+', '-']);
    return terms?.map((term) => ({
      fold: 'wrap',
      value: term,
      manner: value.op === '>>>' ? 'uint' : undefined,
    }));
  }
  const fold = isOp(value, '+', '-') ? 'add' : FOLDS[(value as { op: string }).op];
  const parts =
    fold && joined(value, target, fold === 'add' ? ['+', '-'] : [(value as { op: string }).op]);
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
      stmt.body.length === 1 &&
      isOwn(stmt.body[0])
    ) {
      const update = extreme(stmt.test, stmt.body[0].value, target);
      updates = update && [update];
    }
    if (updates) found.set(stmt, updates);
    return (
      !!updates ||
      (!isOwn(stmt) &&
        !expressionsOf(stmt).some((expr) => has(expr, target)) &&
        bodiesOf(stmt).flat().every(fits))
    );
  }
  const isUniform =
    nest.root.body.every(fits) && new Set([...found.values()].flat().map(kindOf)).size === 1;
  return isUniform ? found : undefined;
}

/** The stores into an array, if each is an update and nothing else uses the array. */
export function histogramOf(nest: Nest, array: Expr): Map<Store, Update> | undefined {
  const uses = nest.accesses.filter(({ node }) => isSame(node.array, array));
  const found = new Map<Store, Update>();
  for (const { node } of uses) {
    if (node.kind !== 'store') continue;
    const [update, ...more] =
      updatesOf(node.value, { kind: 'load', array, index: node.index, at: node.at }) ?? [];
    if (!update || more.length > 0) return undefined;
    found.set(node, update);
  }
  const isUniform = new Set([...found.values()].map(kindOf)).size === 1;
  return isUniform && uses.length === 2 * found.size ? found : undefined;
}

/** What must be whole for a value to be: arrays, and invariants. */
export interface Wholeness {
  arrays: Expr[];
  numbers: Expr[];
}

export const elementIn = (array: Expr): string | undefined =>
  'element' in array ? array.element : undefined;

/** Undefined if it may have a fraction in any case. */
export function wholeness(nest: Nest, value: Expr): Wholeness | undefined {
  const needs: Wholeness = { arrays: [], numbers: [] };
  const seen = new Set<Variable>();
  function isWhole(expr: Expr): boolean {
    if (expr.kind === 'literal')
      return Number.isInteger(expr.value) || typeof expr.value === 'boolean';
    if (isOp(expr, ...BIT_OPS, ...ROUNDINGS, ...COMPARISONS, '!', 'whole')) return true;
    if (
      isOp(
        expr,
        '+',
        '-',
        '*',
        '%',
        'neg',
        'number',
        '?:',
        '&&',
        '||',
        'Math.abs',
        'Math.min',
        'Math.max',
      )
    )
      return expr.args.slice(expr.op === '?:' ? 1 : 0).every(isWhole);
    if (expr.kind === 'op') return false;
    if (nest.isInvariant(expr)) return !!needs.numbers.push(expr);
    if (expr.kind === 'load')
      return !/^(f|array)/.test(elementIn(expr.array) ?? '') && !!needs.arrays.push(expr.array);
    if (expr.kind !== 'variable') return false;
    const { variable } = expr;
    if (seen.has(variable) || nest.ranges.has(variable)) return true;
    seen.add(variable);
    return statementsIn([nest.root]).every((stmt) =>
      stmt.kind === 'assign'
        ? stmt.variable !== variable || isWhole(stmt.value)
        : stmt.kind !== 'for' ||
          stmt.counter !== variable ||
          [stmt.start, stmt.step].every(isWhole),
    );
  }
  return isWhole(value) ? needs : undefined;
}
