// Brings a lowered loop into the form in which its indexes are plain functions of its counters.
import { stepOf } from './lower/loops';
import {
  arithmetic,
  assign,
  counterAfter,
  countOf,
  isDownward,
  isOp,
  literal,
  newVariable,
  numberIn,
  op,
  read,
  type Expr,
  type For,
  type Label,
  type Stmt,
  type Variable,
} from './tree';
import {
  assignedIn,
  exitsOf,
  hasLoad,
  isLoop,
  mentions,
  partsIn,
  partsOf,
  replaced,
  statementsIn,
  variablesOf,
  withBodies,
  withExpressions,
} from './walk';

const MOST_PARTS = 48;

/** Turns `if (c) continue; rest` into `if (!c) rest`, and an early `return` likewise. */
function withoutJumps(body: Stmt[], end: Label): Stmt[] {
  const ends = (list: Stmt[]): boolean => list.at(-1)?.kind === 'jump';
  for (const [i, stmt] of body.entries()) {
    if (stmt.kind === 'jump') return body.slice(0, stmt.label === end ? i : i + 1);
    if (stmt.kind !== 'if' || !exitsOf([stmt]).some(({ label }) => label === end)) continue;
    const rest = body.slice(i + 1);
    if (rest.length > 0 && !ends(stmt.body) && !ends(stmt.otherwise)) continue;
    return [
      ...body.slice(0, i),
      withBodies(stmt, (list) => withoutJumps(ends(list) ? list : [...list, ...rest], end)),
    ];
  }
  return body;
}

const structured = (body: Stmt[]): Stmt[] =>
  body.flatMap((given) => {
    const stmt = withBodies(given, structured);
    if (stmt.kind !== 'block') return [stmt];
    const inner = withoutJumps(stmt.body, stmt.label);
    return exitsOf(inner).some(({ label }) => label === stmt.label)
      ? [{ ...stmt, body: inner }]
      : inner;
  });

/** What these statements add to a variable, if that is the same each time. */
function gainOf(body: Stmt[], variable: Variable, changing: Set<Variable>): Expr | undefined {
  let gain: Expr | undefined = literal(0);
  if (exitsOf(body).length > 0) return undefined;
  for (const stmt of body.filter((one) => assignedIn([one]).has(variable))) {
    const [step, subtracts] = (stmt.kind === 'assign' && stepOf(stmt)) || [];
    const inner = stmt.kind === 'for' && gainOf(stmt.body, variable, changing);
    const part = inner ? arithmetic('*', inner, countOf(stmt)) : step;
    if (!part || hasLoad(part) || mentions(part, changing)) return undefined;
    gain = arithmetic(
      subtracts ? '-' : '+',
      gain,
      step && step.kind !== 'literal' ? op('whole', part) : part,
    );
  }
  return gain;
}

/** The same rounds, counted from 0 by ones. */
function byOnes(loop: For): For {
  const counter = newVariable('round');
  const own = assign(loop.counter, counterAfter(loop, read(counter)), loop.source.node.loc!);
  return {
    ...loop,
    counter,
    start: literal(0),
    test: '<',
    bound: countOf(loop),
    step: literal(1),
    body: [own, ...loop.body],
  };
}

/** Gives an index that moves along with the counter, as in `out[k++]`, its value in each round. */
function withInductions(loop: For, indexes: Set<Variable>): Stmt[] {
  const at = loop.source.node.loc!;
  const changing = assignedIn([loop]);
  const [before, first, after]: Stmt[][] = [[], [], []];
  const stride = numberIn(loop.step);
  for (const variable of changing) {
    const gain = stride && indexes.has(variable) && gainOf(loop.body, variable, changing);
    if (!gain || variable === loop.counter || mentions(countOf(loop), changing)) continue;
    if (stride !== 1 && numberIn(gain)! % stride !== 0)
      return withInductions(byOnes(loop), indexes);
    const start = newVariable(variable.name);
    const moved = isDownward(loop)
      ? arithmetic('-', loop.start, read(loop.counter))
      : arithmetic('-', read(loop.counter), loop.start);
    before.push(assign(start, op('whole', read(variable)), at));
    first.push(
      assign(
        variable,
        op('+', read(start), arithmetic('*', arithmetic('/', gain, loop.step), moved)),
        at,
      ),
    );
    after.push(assign(variable, op('+', read(start), arithmetic('*', gain, countOf(loop))), at));
  }
  return [...before, { ...loop, body: [...first, ...loop.body] }, ...after];
}

const inducted = (body: Stmt[], indexes: Set<Variable>): Stmt[] =>
  body
    .flatMap((stmt) => (stmt.kind === 'for' ? withInductions(stmt, indexes) : [stmt]))
    .map((stmt) => withBodies(stmt, (inner) => inducted(inner, indexes)));

/** The variables that reach an index through sums. */
function indexVariables(body: Stmt[]): Set<Variable> {
  const all = statementsIn(body);
  const indexes = [...all, ...partsIn(body)].flatMap((one) => ('index' in one ? [one.index] : []));
  const found = new Set(indexes.filter((index) => !hasLoad(index)).flatMap(variablesOf));
  for (const variable of found)
    for (const stmt of all)
      if (stmt.kind === 'assign' && stmt.variable === variable && !hasLoad(stmt.value))
        for (const source of variablesOf(stmt.value)) found.add(source);
  return found;
}

type Values = Map<Variable, Expr>;

class Substitution {
  private readonly counters = new Set<Variable>();

  /** Whether a value is worth putting in the place of its variable. `changing` is what the innermost loop assigns. */
  private isPlain(value: Expr, changing: Set<Variable>): boolean {
    const isSum = (expr: Expr): boolean =>
      !mentions(expr, this.counters) ||
      expr.kind === 'variable' ||
      (isOp(expr, '+', '-', '*', 'neg', 'number', 'whole', '<<') && expr.args.every(isSum));
    const isUnset = value.kind === 'literal' && value.value === undefined;
    return (
      !isUnset &&
      !hasLoad(value) &&
      !mentions(value, changing) &&
      isSum(value) &&
      partsOf(value).length <= MOST_PARTS
    );
  }

  private forget(values: Values, changed: Set<Variable>): void {
    for (const [variable, value] of values)
      if (changed.has(variable) || mentions(value, changed)) values.delete(variable);
  }

  list(body: Stmt[], values: Values, changing: Set<Variable>): Stmt[] {
    return body.map((given) => {
      const stmt = withExpressions(given, (expr) => replaced(expr, values));
      const assigned = assignedIn([stmt]);
      if (stmt.kind === 'assign') {
        this.forget(values, assigned);
        if (!mentions(stmt.value, assigned) && this.isPlain(stmt.value, changing))
          values.set(stmt.variable, stmt.value);
        return stmt;
      }
      if (stmt.kind === 'for') this.counters.add(stmt.counter);
      if (!isLoop(stmt)) {
        const changed = withBodies(stmt, (inner) => this.list(inner, new Map(values), changing));
        this.forget(values, assigned);
        return changed;
      }
      this.forget(values, assigned);
      // A start that the loop itself changes must be read from its copy.
      const fixed =
        stmt.kind === 'for' && given.kind === 'for' && mentions(stmt.start, assigned)
          ? { ...stmt, start: given.start }
          : stmt;
      const inner = new Set(
        [...assigned].filter(
          (variable) =>
            !this.counters.has(variable) || (stmt.kind === 'for' && variable !== stmt.counter),
        ),
      );
      return { ...fixed, body: this.list(stmt.body, new Map(values), inner) };
    });
  }
}

const substituted = (body: Stmt[]): Stmt[] => new Substitution().list(body, new Map(), new Set());

export function simplify(lowered: Stmt[], prune: (body: Stmt[]) => Stmt[]): Stmt[] {
  const plain = prune(substituted(structured(lowered)));
  const changed = inducted(plain, indexVariables(plain));
  return statementsIn(changed).length === statementsIn(plain).length
    ? plain
    : prune(substituted(changed));
}
