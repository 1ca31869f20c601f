// Functions that stay calls in a long run of loops. None writes to the host, so a call can be an
// expression, which the analysis of dependence need not look into. What a function reads of the host
// moves to its calls: a value as an argument, and an array as a read of an unknown element.
//
//   function f(k, o) -> (r, s) { r = mul(o.data[k], o.gain) … }      r = @f(i, p.gain, p.data[@unknown()])
//   r, s = call f(i, p)                                         =>   s = the same call's other result
import { assign, BLANK, block, bool, load, read } from '../../ir/build';
import { isAny, local } from '../../ir/formulas';
import {
  distinct,
  isGathered,
  isHelperCall,
  isPath,
  keyOf,
  originsOf,
  replaced,
  replacedIn,
  UNKNOWN,
  type ResultOf,
} from '../../ir/host';
import type {
  ArrayVariable,
  Definition,
  Expr,
  Label,
  Routine,
  Stmt,
  Variable,
} from '../../ir/nodes';
import { changedIn, isOpaque, loadedIn, partsIn, partsOf, slotsOf, storedIn } from '../../ir/uses';
import {
  contains,
  mapBodies,
  mapExpressions,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  type Slot,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';

/** Thrown for a function that must be inlined after all. */
export class MustInline {
  constructor(readonly callee: Definition) {}
}

/** `node = node.next` would make paths without end. */
const MOST_PARTS = 16;

const isOuter = (slot: Slot): boolean => slot.kind === 'variable' && !!slot.outer;

const hasColumn = (expr: Expr): boolean =>
  contains(
    expr,
    (part) => part.kind === 'load' && !!part.array.source && isGathered(part.array.source),
  );

export const writesToHost = (body: Stmt[]): boolean =>
  storedIn(body).length > 0 || [...changedIn(body)].some(isOuter);

/** The variables that stand for an object or an array. */
const ownersIn = (body: Stmt[]): Slot[] =>
  partsIn(body).flatMap((part) => {
    if (isAny(part, 'member')) return slotsOf(part);
    return part.kind === 'load' && part.array.source ? slotsOf(part.array.source) : [];
  });

/** Puts a path from a parameter or an outer variable in the place of each other name for an object. */
function withoutAliases(callee: Definition): Stmt[] {
  const given = valuesBySlot(callee.body);
  for (let { body } = callee; ;) {
    const alias = ownersIn(body).find((slot) => given.has(slot));
    if (!alias) return body;
    const [path, ...others] = valuesBySlot(body).get(alias) ?? [];
    if (!path || !isPath(path) || others.length > 0) throw new MustInline(callee);
    body = replacedIn(
      rewriteStatements(body, (stmt) =>
        stmt.kind === 'assign' && stmt.variable === alias ? [] : stmt,
      ),
      (variable) => (variable === alias ? path : undefined),
    );
  }
}

function originsIn({ body, params }: Routine, result: Variable): Expr[] {
  const given = valuesBySlot(body);
  const found: Expr[] = [];
  const seen = new Set<Slot>();
  function trace(value: Expr): void {
    const slot = slotRead(value);
    if (isAny(value, 'select')) value.args.slice(1).forEach(trace);
    else if (isHelperCall(value)) originsOf(value).forEach(trace);
    else if (slot?.kind === 'variable' || slot?.literal) {
      if (seen.has(slot)) return;
      seen.add(slot);
      if (params.includes(slot)) found.push(value);
      ((slot.kind === 'array' && slot.values) || (given.get(slot) ?? [])).forEach(trace);
    } else if (value.kind === 'const' && value.text !== undefined) found.push(value);
    else if (value !== BLANK) found.push(value.type === 'bool' ? bool(false) : UNKNOWN);
  }
  trace(read(result));
  return distinct(found);
}

export class RegionCalls {
  /** Callees first. */
  readonly definitions = new Map<Routine, Definition>();
  private readonly callees = new Map<Label, (args: Expr[]) => Expr[]>();

  define(callee: Definition): void {
    const { label, results, at } = callee;
    const own = withoutAliases(callee);
    const owners = new Set(ownersIn(own));
    const lifted = new Map<string, [Variable, Expr]>();
    function lift(expr: Expr): Expr {
      const slots = slotsOf(expr);
      const isOfHost = slots.every((slot) => isOuter(slot) || owners.has(slot));
      if (slots.length > 0 && isOfHost && !isOpaque(expr))
        return read(
          getOrInsert(lifted, keyOf(expr), (): [Variable, Expr] => [local('outer'), expr])[0],
        );
      if (expr.kind === 'load') return { ...expr, index: lift(expr.index) };
      return 'args' in expr && expr !== UNKNOWN ? { ...expr, args: expr.args.map(lift) } : expr;
    }
    const liftIn = (body: Stmt[]): Stmt[] =>
      body.map((stmt) => mapBodies(mapExpressions(stmt, lift), liftIn));
    const body = [block(label, liftIn(own), at)];
    const numbers = callee.params.filter((param) => !owners.has(param));
    const arrays = [...new Set(loadedIn(body))];
    const params = [...numbers, ...[...lifted.values()].map(([param]) => param), ...arrays];
    const inputs = [
      ...numbers.map((param) => read(param)),
      ...[...lifted.values()].map(([, value]) => value),
      ...arrays.map((array) => load(array, UNKNOWN, true, at)),
    ];
    const whole: Routine = { name: label.name, params, results, body, exit: { name: 'exit' } };
    const parts = results.map((result): ResultOf => ({
      ...whole,
      results: [result],
      whole,
      origins: originsIn(whole, result),
    }));
    this.definitions.set(whole, callee);
    this.callees.set(label, (given) => {
      const passed = new Map(callee.params.map((param, i) => [param, given[i]]));
      if ([...passed].some(([param, arg]) => owners.has(param) && !isPath(arg)))
        throw new MustInline(callee);
      const args = inputs.map((input) => replaced(input, (variable) => passed.get(variable)));
      return parts.map((routine) => ({ kind: 'call', type: 'any', routine, args }));
    });
  }

  /** The analysis must see the index of each read of an array that the loops also write. */
  checkReads(body: Stmt[]): void {
    const given = valuesBySlot(body);
    function namesOf({ source }: ArrayVariable): string[] {
      const paths = new Map([[keyOf(source!), source!]]);
      for (const path of paths.values())
        for (const value of (given.get(slotsOf(path)[0]) ?? []).filter(isPath)) {
          const other = replaced(path, () => value);
          if (partsOf(other).length < MOST_PARTS) paths.set(keyOf(other), other);
        }
      return [...paths.keys()];
    }
    const written = new Set(storedIn(body).flatMap(namesOf));
    const isWritten = (arg: Expr): boolean =>
      arg.kind === 'load' &&
      arg.index === UNKNOWN &&
      namesOf(arg.array).some((name) => written.has(name));
    for (const part of partsIn(body))
      if (isHelperCall(part) && part.args.some((arg) => isWritten(arg) || hasColumn(arg)))
        throw new MustInline(this.definitions.get(part.routine.whole)!);
  }

  asAssignments(body: Stmt[]): Stmt[] {
    return rewriteStatements(body, (stmt) =>
      stmt.kind === 'invoke'
        ? this.callees.get(stmt.callee)!(stmt.args).map((value, i) =>
            assign(stmt.results[i], value, stmt.at),
          )
        : stmt,
    );
  }
}
