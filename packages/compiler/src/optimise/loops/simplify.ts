// Brings a run of loops into the form in which its indexes are plain functions of its counters.
//
//   for serial (i = 0; i < n; i += 1) {          start = asInteger(k)
//     row = mul(i, 4)                            for serial (i = 0; i < n; i += 1) {
//     out[k] = a[row]                      =>      out[add(start, i)] = a[mul(i, 4)]
//     k = add(k, 1)                              }
//   }
import { prune, type Live } from '../../analysis/liveness';
import { assign, BLANK, read } from '../../ir/build';
import {
  arithmetic,
  counterAfter,
  isAny,
  isDownward,
  literal,
  local,
  numberIn,
  raw,
  strideOf,
  tripCount,
} from '../../ir/formulas';
import { isPath, substitute } from '../../ir/host';
import type { Expr, For, Stmt, Variable } from '../../ir/nodes';
import {
  changedIn,
  isOpaque,
  mentions,
  partsIn,
  partsOf,
  slotsOf,
  statementsIn,
} from '../../ir/uses';
import { escapes, isLoop, mapBodies, type Slot } from '../../ir/walk';
import { storeDirectly } from './direct-stores';
import { tidyControl } from '../tidy';
import { gainOf } from './gains';

const MOST_PARTS = 48;
/** What `isNothing` is asked for a parameter's default. */
const UNDEFINED = 1;

/** The same rounds, counted from 0 by ones. */
export function byOnes(loop: For): For {
  const counter = local('round');
  const own = assign(loop.counter, counterAfter(loop, read(counter)), loop.at!);
  return {
    ...loop,
    counter,
    from: literal(0),
    test: 'lt',
    to: tripCount(loop),
    step: literal(1),
    body: [own, ...loop.body],
  };
}

/** Restates a variable after each branch that moves it, so that its value is known whichever arm ran. */
const pastBranches = (body: Stmt[], variable: Variable, changing: Set<Slot>): Stmt[] =>
  body.flatMap((stmt) => {
    const gain =
      (stmt.kind === 'if' || stmt.kind === 'block') &&
      changedIn([stmt]).has(variable) &&
      gainOf([stmt], variable, changing);
    if (!gain) return stmt;
    const before = local(variable.name);
    return [
      assign(before, read(variable), stmt.at),
      mapBodies(stmt, (inner) => pastBranches(inner, variable, changing)),
      assign(variable, raw('add', read(before), gain), stmt.at),
    ];
  });

/** Gives an index that moves along with the counter, as in `out[k++]`, its value in each round. */
function withInductions(loop: For, indexes: Set<Slot>): Stmt[] {
  const at = loop.at!;
  const changing = changedIn([loop]);
  const [before, first, after]: Stmt[][] = [[], [], []];
  const stride = numberIn(strideOf(loop));
  let { body } = loop;
  for (const variable of changing) {
    if (variable.kind === 'array') continue;
    const isCandidate = stride && indexes.has(variable) && escapes(loop.body).size === 0;
    const gain = isCandidate && gainOf(loop.body, variable, changing);
    if (!gain || variable === loop.counter || mentions(tripCount(loop), changing)) continue;
    if (stride !== 1 && numberIn(gain)! % stride !== 0)
      return withInductions(byOnes(loop), indexes);
    body = pastBranches(body, variable, changing);
    const start = local(variable.name);
    const moved = isDownward(loop)
      ? arithmetic('sub', loop.from, read(loop.counter))
      : arithmetic('sub', read(loop.counter), loop.from);
    before.push(assign(start, raw('asInteger', read(variable)), at));
    first.push(
      assign(
        variable,
        raw('add', read(start), arithmetic('mul', arithmetic('div', gain, strideOf(loop)), moved)),
        at,
      ),
    );
    after.push(
      assign(variable, raw('add', read(start), arithmetic('mul', gain, tripCount(loop))), at),
    );
  }
  return [...before, { ...loop, body: [...first, ...body] }, ...after];
}

const inducted = (body: Stmt[], indexes: Set<Slot>): Stmt[] =>
  body
    .flatMap((stmt) => (stmt.kind === 'for' ? withInductions(stmt, indexes) : [stmt]))
    .map((stmt) => mapBodies(stmt, (inner) => inducted(inner, indexes)));

/** The variables that reach an index through sums. */
function indexVariables(body: Stmt[]): Set<Slot> {
  const all = statementsIn(body);
  const indexes = [...all, ...partsIn(body)].flatMap((one) => ('index' in one ? [one.index] : []));
  const found = new Set(indexes.filter((index) => !isOpaque(index)).flatMap(slotsOf));
  for (const variable of found)
    for (const stmt of all)
      if (stmt.kind === 'assign' && stmt.variable === variable && !isOpaque(stmt.value))
        for (const source of slotsOf(stmt.value)) found.add(source);
  return found;
}

/** An `alias` is put in only where the variable stands for an array. */
type Values = Map<Variable, { value: Expr; alias: boolean }>;

class Substitution {
  private readonly counters = new Set<Slot>();
  /** Those of the loops around the statement in hand. */
  private readonly open = new Set<Slot>();

  /** Whether a value is worth putting in the place of its variable. `changing` is what the innermost loop assigns. */
  private isPlain(value: Expr, changing: Set<Slot>): boolean {
    const isSum = (expr: Expr): boolean =>
      !mentions(expr, this.counters) ||
      expr.kind === 'read' ||
      (isAny(expr, 'add', 'sub', 'mul', 'neg', 'toNumber', 'asInteger', 'shl', 'cellOf') &&
        expr.args.every(isSum));
    return (
      value !== BLANK &&
      !isOpaque(value) &&
      !mentions(value, changing) &&
      isSum(value) &&
      partsOf(value).length <= MOST_PARTS
    );
  }

  /** A parameter's default, as in `data.set(pixel, i)`, would hide that an index is a counter. */
  private withoutDefaults(stmt: Stmt): Stmt {
    const isNumber = (expr: Expr): boolean =>
      isAny(expr, 'add', 'sub', 'mul') || (expr.kind === 'read' && this.open.has(expr.variable));
    const isNeverUndefined = (test: Expr): boolean =>
      isAny(test, 'isNothing') && numberIn(test.args[1]) === UNDEFINED && isNumber(test.args[0]);
    return stmt.kind === 'assign' &&
      isAny(stmt.value, 'select') &&
      isNeverUndefined(stmt.value.args[0])
      ? { ...stmt, value: stmt.value.args[2] }
      : stmt;
  }

  private forget(values: Values, changed: Set<Slot>): void {
    for (const [variable, { value }] of values)
      if (changed.has(variable) || mentions(value, changed)) values.delete(variable);
  }

  list(body: Stmt[], values: Values, changing: Set<Slot>): Stmt[] {
    return body.map((given) => {
      const stmt = this.withoutDefaults(
        substitute(given, (variable, isArray) => {
          const known = values.get(variable);
          return known && (isArray || !known.alias) ? known.value : undefined;
        }),
      );
      const assigned = changedIn([stmt]);
      if (stmt.kind === 'assign') {
        this.forget(values, assigned);
        const { variable, value } = stmt;
        const isPlain = this.isPlain(value, changing);
        if (!mentions(value, assigned) && (isPlain || isPath(value)))
          values.set(variable, { value, alias: !isPlain });
        return stmt;
      }
      if (stmt.kind === 'for') this.counters.add(stmt.counter);
      if (!isLoop(stmt)) {
        const changed = mapBodies(stmt, (inner) => this.list(inner, new Map(values), changing));
        this.forget(values, assigned);
        return changed;
      }
      this.forget(values, assigned);
      // A start that the loop itself changes must be read from its copy.
      const fixed =
        stmt.kind === 'for' && given.kind === 'for' && mentions(stmt.from, assigned)
          ? { ...stmt, from: given.from }
          : stmt;
      const inner = new Set(
        [...assigned].filter(
          (variable) =>
            !this.counters.has(variable) || (stmt.kind === 'for' && variable !== stmt.counter),
        ),
      );
      if (stmt.kind === 'for') this.open.add(stmt.counter);
      const rounds = this.list(stmt.body, new Map(values), inner);
      if (stmt.kind === 'for') this.open.delete(stmt.counter);
      return { ...fixed, body: rounds };
    });
  }
}

const substituted = (body: Stmt[]): Stmt[] => new Substitution().list(body, new Map(), new Set());

/** `outputs` are the variables that are read afterwards. */
export function simplifyLoops(counted: Stmt[], outputs: Live): Stmt[] {
  const pruned = (body: Stmt[]): Stmt[] => prune(body, outputs).body;
  const plain = storeDirectly(pruned(substituted(tidyControl(counted, [], true))), outputs);
  const changed = inducted(plain, indexVariables(plain));
  return statementsIn(changed).length === statementsIn(plain).length
    ? plain
    : pruned(substituted(changed));
}
