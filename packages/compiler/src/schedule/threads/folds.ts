// What a loop carries from round to round, if its rounds may be shared out and the parts put together.
//
//   sum = add(sum, x[k])                       combined by add
//   if gt(x[k], best) { best = x[k]; at = k }  chosen by the greatest `best`, and among equals the first
//   if lt(x[k], 0f) { last = k }               chosen by the latest round
import type { Algebra } from '../../analysis/algebra';
import { isOp, isRead, op, read } from '../../ir/build';
import {
  isBig,
  isFloat,
  isWord,
  type Assign,
  type Expr,
  type For,
  type If,
  type KernelOptions,
  type Stmt,
  type Variable,
} from '../../ir/nodes';
import { MIRRORED, type Comparison } from '../../ir/ops';
import { mentions, settersOf, statementsIn } from '../../ir/uses';
import {
  assignedIn,
  contains,
  declaredIn,
  expressionsOf,
  mayFault,
  resultsOf,
  rewriteStatements,
  someExpression,
  valuesBySlot,
  visitExpressions,
  type Slot,
} from '../../ir/walk';
import type { Combiner } from './updates';

export interface Combined {
  variable: Variable;
  combiner: Combiner;
  /** A sum of doubles that are words. It is exact in any order, up to `MOST_EXACT_ROUNDS`. */
  isWhole?: boolean;
}

/** Variables that a round sets together. */
export interface Chosen {
  variables: Variable[];
  /** How a new value of the first must compare with the old. Without it, the latest round wins. */
  test?: Exclude<Comparison, 'eq' | 'ne'>;
}

export type Fold = Combined | Chosen;

export const MOST_EXACT_ROUNDS = 2 ** 20;

const COMBINERS = ['add', 'min', 'max', 'bitAnd', 'bitOr', 'bitXor', 'and', 'or'];

/** `if (!found) found = test` as the `or` that it is, and likewise for `and`. */
function asFlag({ test, then: [set, ...more], otherwise }: If): Stmt | undefined {
  if (set?.kind !== 'assign' || more.length + otherwise.length > 0) return undefined;
  const isNegated = isOp(test, 'not');
  if (!isRead(isNegated ? test.args[0] : test, set.variable)) return undefined;
  return { ...set, value: op(isNegated ? 'or' : 'and', [read(set.variable), set.value]) };
}

/** `best = x > best ? x : best` as the branch that it is. */
export function choicesAsBranches(body: Stmt[]): Stmt[] {
  return rewriteStatements(body, (stmt) => {
    if (stmt.kind === 'if') return asFlag(stmt) ?? stmt;
    if (stmt.kind !== 'assign' || !isOp(stmt.value, 'select')) return stmt;
    const [test, value, old] = stmt.value.args;
    if (!isRead(old, stmt.variable)) return stmt;
    return { kind: 'if', test, then: [{ ...stmt, value }], otherwise: [], at: stmt.at };
  });
}

class Folder {
  private readonly statements: Stmt[];
  private readonly own: Set<Slot>;

  constructor(
    private readonly loop: For,
    private readonly algebra: Algebra,
  ) {
    this.statements = statementsIn(loop.body);
    this.own = declaredIn(loop.body);
  }

  /** The variable, and those of the loop that are made from it. */
  private chainOf(variable: Variable): Set<Slot> {
    const chain = new Set<Slot>([variable]);
    for (let known = 0; known !== chain.size;) {
      known = chain.size;
      for (const stmt of this.statements) {
        const isSet = stmt.kind === 'declare' || stmt.kind === 'assign';
        if (isSet && this.own.has(stmt.variable) && stmt.value && mentions(stmt.value, chain))
          chain.add(stmt.variable);
      }
    }
    return chain;
  }

  /** The one operation that extends a variable, with its other operands. */
  combined(variable: Variable): { combiner: Combiner; terms: Expr[] } | undefined {
    const chain = this.chainOf(variable);
    const [combiners, terms] = [new Set<string>(), [] as Expr[]];
    const isStep = (expr: Expr): boolean => {
      if (expr.kind !== 'op') return expr.kind === 'read' && chain.has(expr.variable);
      const [a, b, c] = expr.args;
      if (expr.op === 'select') return !mentions(a, chain) && isStep(b) && isStep(c);
      if (!b) return false;
      const [link, term] = mentions(a, chain) || expr.op === 'sub' ? [a, b] : [b, a];
      combiners.add(expr.op === 'sub' ? 'add' : expr.op);
      terms.push(term);
      // Whether `and` reaches its second operand depends on the rounds before.
      const mayBeSkipped = expr.type === 'bool' && contains(b, mayFault);
      return !mentions(term, chain) && !mayBeSkipped && isStep(link);
    };
    const holds = this.statements.every((stmt) =>
      (stmt.kind === 'declare' || stmt.kind === 'assign') && chain.has(stmt.variable)
        ? !stmt.value || isStep(stmt.value)
        : !expressionsOf(stmt).some((expr) => mentions(expr, chain)) &&
          !resultsOf(stmt).some((result) => chain.has(result)),
    );
    const [combiner] = combiners;
    return holds && combiners.size === 1 && COMBINERS.includes(combiner)
      ? { combiner: combiner as Combiner, terms }
      : undefined;
  }

  private readsOf(variable: Variable): number {
    let count = 0;
    visitExpressions(this.loop.body, (expr) => (count += Number(isRead(expr, variable))));
    return count;
  }

  isOnlyAssigned(variable: Variable): boolean {
    return (
      this.readsOf(variable) === 0 &&
      settersOf(this.statements, variable).every(({ kind }) => kind === 'assign')
    );
  }

  /** The variables of a branch that runs where a value beats `key`. */
  chosenBy(key: Variable): Chosen | undefined {
    const [setter, ...others] = settersOf(this.statements, key);
    const branch = this.statements.find((stmt) => stmt.kind === 'if' && stmt.then.includes(setter));
    if (branch?.kind !== 'if' || setter.kind !== 'assign' || others.length > 0) return undefined;
    const test = isOp(branch.test, 'and') ? branch.test.args[1] : branch.test;
    if (test.kind !== 'op' || !/^[lg][te]$/.test(test.op) || this.readsOf(key) !== 1) return;
    const flipped = isRead(test.args[0], key);
    const [value, old] = flipped ? test.args.toReversed() : test.args;
    const variables = branch.then.flatMap((stmt) => (stmt.kind === 'assign' ? stmt.variable : []));
    const followers = variables.filter((one) => one !== key);
    const holds =
      isRead(old, key) &&
      this.algebra.isSame(value, (setter as Assign).value) &&
      branch.otherwise.length === 0 &&
      branch.then.every(({ kind }) => kind === 'assign' || kind === 'declare') &&
      !someExpression(branch.then, mayFault) &&
      followers.every(
        (one) =>
          !this.own.has(one) &&
          this.isOnlyAssigned(one) &&
          settersOf(this.statements, one).length === 1,
      );
    const name = flipped ? MIRRORED[test.op as Comparison] : test.op;
    return holds ? { variables: [key, ...followers], test: name as Chosen['test'] } : undefined;
  }
}

/** Whether a double starts as a word, and only ever gains one word a round. */
function sumsWords(variable: Variable, terms: Expr[], loop: For, thread: Stmt[]): boolean {
  const isWordValued = (expr: Expr): boolean =>
    expr.kind === 'const'
      ? Object.is(expr.value, expr.value | 0)
      : isOp(expr, 'convert') && isWord(expr.args[0].type);
  const [first, ...later] = valuesBySlot(thread).get(variable) ?? [];
  const inLoop = valuesBySlot(loop.body).get(variable)!;
  const isFlat = !statementsIn(loop.body).some(({ kind }) => kind === 'for' || kind === 'loop');
  return (
    isFlat &&
    terms.length <= 2 &&
    later.length === inLoop.length &&
    [first, ...terms].every(isWordValued)
  );
}

const nameOf = ({ name }: Variable): string => name.replace(/_held$/, '[…]');

/** Or else why the rounds must keep their order. `thread` is the whole body that the loop is in. */
export function foldsOf(
  loop: For,
  thread: Stmt[],
  algebra: Algebra,
  { strict }: KernelOptions,
): Fold[] | string {
  const own = declaredIn(loop.body);
  const carried = new Set([...assignedIn(loop.body)].filter((variable) => !own.has(variable)));
  const folder = new Folder(loop, algebra);
  const folds: Fold[] = [];
  if ([...carried].some(({ type }) => isBig(type))) return 'it carries a bigint';
  for (const variable of [...carried]) {
    const { combiner, terms } = folder.combined(variable) ?? {};
    const isSum = combiner === 'add' && isFloat(variable.type);
    const isWhole = isSum && variable.type === 'f64' && sumsWords(variable, terms!, loop, thread);
    if (isSum && !isWhole && (strict || variable.type === 'f64'))
      return `\`${nameOf(variable)}\` is a ${variable.type === 'f64' ? 'sum of doubles' : 'strict sum'}, which keeps its order`;
    const fold = combiner ? { variable, combiner, isWhole } : folder.chosenBy(variable);
    if (!fold) continue;
    folds.push(fold);
    for (const one of variablesOf(fold)) carried.delete(one);
  }
  for (const variable of carried) {
    if (!folder.isOnlyAssigned(variable))
      return `each round needs the \`${nameOf(variable)}\` of the one before`;
    folds.push({ variables: [variable] });
  }
  return folds;
}

export const variablesOf = (fold: Fold): Variable[] =>
  'variable' in fold ? [fold.variable] : fold.variables;

/** Notes in `round` the counter of each round that a choice falls on. */
export const notingRound = (loop: For, { variables: [first] }: Chosen, round: Variable): For => ({
  ...loop,
  body: rewriteStatements(loop.body, (stmt) =>
    stmt.kind === 'assign' && stmt.variable === first
      ? [stmt, { ...stmt, variable: round, value: read(loop.counter) }]
      : stmt,
  ),
});
