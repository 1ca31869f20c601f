// Takes the host's arrays of records apart. Each member becomes a column, which is an array to every later
// step, and a variable that holds a record becomes its index.
//
//   p = bodies[i]                              p = i
//   p["x"] = add(p.x, p.speed[0])      =>      bodies[].x[p] = add(bodies[].x[p], bodies[].speed.0[p])
import { Refusal } from '../../diagnostics/refusal';
import { assign, BLANK, load, read } from '../../ir/build';
import { armsOf, isAny, literal, local, negated, numberIn, raw } from '../../ir/formulas';
import {
  columnArray,
  distinct,
  isColumn,
  isPath,
  keyOf,
  replaced,
  type Column,
} from '../../ir/host';
import type { Const, Expr, Load, Span, Stmt, Store, Variable } from '../../ir/nodes';
import { changedIn, partsIn, slotsOf, statementsIn, storedIn } from '../../ir/uses';
import { mapExpressions, rewriteStatements, valuesBySlot, type Slot } from '../../ir/walk';
import { namesMember } from './host-values';

/** An element of a column. */
interface Element extends Column {
  index: Expr;
  /** An index of -1 stands for undefined, and -2 for null. Neither is in any array, so a use of it faults. */
  optional?: boolean;
}

/** What a variable that holds a record has become. */
interface Reference extends Column {
  index: Variable;
  optional: boolean;
  /** It holds the array, if that is not always the same. */
  holder?: Variable;
}

const CHOICE = 'it chooses between an element of an array and an object from elsewhere';

/** The object whose member or element this is. */
function ownerOf(expr: Expr): Expr | undefined {
  if (isAny(expr, 'member')) return expr.args[0];
  return expr.kind === 'load' ? expr.array.source : undefined;
}

function nameOf(access: Expr | Store, at: Span): string {
  const key = 'index' in access ? access.index : (access as Expr & { kind: 'op' }).args[1];
  const name = (key as Const).text ?? numberIn(key);
  if (name !== undefined) return String(name);
  throw new Refusal('it uses an array of arrays, where one flat array is needed', at);
}

const isNoRecord = (expr: Expr): boolean => expr === BLANK || isAny(expr, 'nothing');

const haveSameNames = (a: Column, b: Column): boolean =>
  JSON.stringify(a.names) === JSON.stringify(b.names);

class Records {
  /** The variables that may hold an element of an array, or a member of one. */
  private readonly loaded = new Set<Slot>();
  readonly references = new Map<Variable, Reference>();
  /** The arrays whose elements have members, by key. */
  readonly arrays = new Set<string>();
  private readonly given: Map<Slot, Expr[]>;
  private readonly changed: Set<Slot>;

  constructor(
    body: Stmt[],
    private at: Span,
  ) {
    this.given = valuesBySlot(body);
    this.changed = changedIn(body);
    for (let count = -1; count < this.loaded.size;) {
      count = this.loaded.size;
      for (const [slot, values] of this.given)
        if (values.some((value) => this.isLoaded(value))) this.loaded.add(slot);
    }
    const owners = new Set([
      ...partsIn(body).flatMap((part) => ownerOf(part) ?? []),
      ...storedIn(body).map(({ source }) => source!),
    ]);
    for (const owner of owners) {
      if (!this.isLoaded(owner)) continue;
      this.at = owner.at ?? this.at;
      for (const arm of armsOf(owner)) {
        if (arm.kind === 'read' && !this.references.has(arm.variable))
          for (const value of this.refer(arm.variable)) owners.add(value);
        for (const { array } of this.columnsOf(arm)) this.arrays.add(keyOf(array));
      }
    }
  }

  private isLoaded(expr: Expr): boolean {
    return armsOf(expr).some((arm) =>
      arm.kind === 'read'
        ? this.loaded.has(arm.variable)
        : arm.kind === 'load' || (isAny(arm, 'member') && this.isLoaded(arm.args[0])),
    );
  }

  /** Whether it is a member of a record, or an item of a tuple. */
  private isInRecord(expr: Expr): boolean {
    const owner = ownerOf(expr);
    return !!owner && this.isLoaded(owner);
  }

  private isFixed(array: Expr): boolean {
    return !slotsOf(array).some((slot) => this.changed.has(slot));
  }

  /** The same array by a path that never changes, if there is one. */
  private withoutAliases(array: Expr, seen: Variable[] = []): Expr {
    return replaced(array, (variable) => {
      const [value, ...others] = this.given.get(variable) ?? [];
      if (variable.outer || !value || !isPath(value) || others.length > 0) return undefined;
      const path = !seen.includes(variable) && this.withoutAliases(value, [...seen, variable]);
      return path && this.isFixed(path) ? path : undefined;
    });
  }

  /** Those that it may be an element of. */
  private columnsOf(expr: Expr, seen = new Set<Slot>()): Column[] {
    return armsOf(expr).flatMap((arm): Column[] => {
      if (isNoRecord(arm) || (arm.kind === 'read' && seen.has(arm.variable))) return [];
      if (!this.isLoaded(arm)) throw new Refusal(CHOICE, this.at);
      if (arm.kind === 'read') {
        seen.add(arm.variable);
        return this.given.get(arm.variable)!.flatMap((value) => this.columnsOf(value, seen));
      }
      if (!this.isInRecord(arm)) return [this.rootOf(arm as Load)];
      const name = nameOf(arm, arm.at ?? this.at);
      return this.columnsOf(ownerOf(arm)!, seen).map(({ array, names }) => ({
        array,
        names: [...names, name],
      }));
    });
  }

  private mayBeNothing(expr: Expr, seen = new Set<Slot>()): boolean {
    return armsOf(expr).some((arm) => {
      if (arm.kind !== 'read' || seen.has(arm.variable)) return isAny(arm, 'nothing');
      seen.add(arm.variable);
      return !!this.given.get(arm.variable)?.some((value) => this.mayBeNothing(value, seen));
    });
  }

  private rootOf({ array: { source }, at }: Load): Column {
    if (!source)
      throw new Refusal('it keeps objects from outside in an array of its own', at ?? this.at);
    return { array: this.withoutAliases(source), names: [] };
  }

  /** Gives the values that it is assigned, which are records too. */
  private refer(variable: Variable): Expr[] {
    const columns = this.columnsOf(read(variable));
    const [array, ...others] = distinct(columns.map((column) => column.array));
    const holder =
      others.length > 0 || !this.isFixed(array) ? local(`${variable.name}_array`) : undefined;
    this.references.set(variable, {
      array: holder ? read(holder) : array,
      names: columns[0].names,
      index: local(variable.name),
      optional: this.mayBeNothing(read(variable)),
      holder,
    });
    return this.given.get(variable)!;
  }

  private elementOf(expr: Expr): Element {
    if (expr.kind === 'read') {
      const reference = this.references.get(expr.variable)!;
      return { ...reference, index: read(reference.index) };
    }
    if (isAny(expr, 'select')) {
      const [first, ...others] = armsOf(expr).flatMap((arm) =>
        isNoRecord(arm) ? [] : this.elementOf(arm),
      );
      if (
        others.some((one) => keyOf(one.array) !== keyOf(first.array) || !haveSameNames(one, first))
      )
        throw new Refusal(CHOICE, this.at);
      const optional = this.mayBeNothing(expr);
      return { ...first, index: this.indexOf(expr, optional), optional };
    }
    if (this.isInRecord(expr)) return this.memberOf(ownerOf(expr)!, nameOf(expr, this.at));
    return { ...this.rootOf(expr as Load), index: this.value((expr as Load).index) };
  }

  private indexOf(expr: Expr, optional: boolean): Expr {
    if (isAny(expr, 'nothing')) return negated(expr.args[0]);
    if (isAny(expr, 'select')) {
      const [test, ...arms] = expr.args;
      return raw('select', this.value(test), ...arms.map((arm) => this.indexOf(arm, optional)));
    }
    if (expr === BLANK) return expr;
    const { index, optional: isAlready } = this.elementOf(expr);
    return optional && !isAlready ? raw('max', index, literal(-1)) : index;
  }

  private memberOf(record: Expr, name: string): Element {
    const { array, names, index } = this.elementOf(record);
    return { array, names: [...names, name], index };
  }

  /** A record that is only compared or tested is read from a column too, which codes.ts fills. */
  private value(expr: Expr): Expr {
    const isRecord =
      expr.kind === 'read'
        ? this.references.has(expr.variable)
        : expr.kind === 'load' &&
          !!expr.array.source &&
          this.arrays.has(keyOf(this.withoutAliases(expr.array.source)));
    if (isRecord || this.isInRecord(expr)) {
      const element = this.elementOf(expr);
      const { index, optional } = element;
      return (optional ? [1, 2] : []).reduce(
        (rest, code) =>
          raw('select', raw('eq', index, literal(-code)), raw('nothing', literal(code)), rest),
        load(columnArray(element), index, true, expr.at ?? this.at),
      );
    }
    if (expr.kind === 'load') return { ...expr, index: this.value(expr.index) };
    return 'args' in expr && expr.args.length > 0
      ? { ...expr, args: expr.args.map((arg) => this.value(arg)) }
      : expr;
  }

  private assignment(reference: Reference, value: Expr): Stmt[] {
    const { at } = this;
    const index = assign(reference.index, this.indexOf(value, reference.optional), at);
    if (armsOf(value).every(isNoRecord)) return [index];
    const element = this.elementOf(value);
    if (!haveSameNames(reference, element))
      throw new Refusal('it follows links from one object to another', at);
    return reference.holder ? [index, assign(reference.holder, element.array, at)] : [index];
  }

  statement(stmt: Stmt): Stmt | Stmt[] {
    const at = (this.at = stmt.at ?? this.at);
    if (stmt.kind === 'assign' && this.references.has(stmt.variable))
      return this.assignment(this.references.get(stmt.variable)!, stmt.value);
    const owner = stmt.kind === 'store' && stmt.array.source;
    if (owner && this.arrays.has(keyOf(this.withoutAliases(owner))))
      throw new Refusal('it replaces an element of an array of objects', at);
    if (!owner || !this.isLoaded(owner)) return mapExpressions(stmt, (expr) => this.value(expr));
    const element = this.memberOf(owner, nameOf(stmt, at));
    if (element.names.at(-1) === 'length') throw new Refusal('it changes a length', at);
    const { index } = element;
    return { ...stmt, array: columnArray(element), index, value: this.value(stmt.value) };
  }
}

/** A variable that `isOwn` gives no value to the code around the loops, and takes none from there. */
export function splitRecords(
  body: Stmt[],
  isOwn: (variable: Variable) => boolean,
  at: Span,
): Stmt[] {
  const records = new Records(body, at);
  const kept = [...records.references.keys()].find((variable) => !isOwn(variable));
  if (kept)
    throw new Refusal(
      `it keeps an element of an array in \`${kept.name}\`, which the code around it uses; keep the index`,
      at,
    );
  const split =
    records.arrays.size > 0 ? rewriteStatements(body, (stmt) => records.statement(stmt)) : body;
  for (const stmt of statementsIn(split))
    if (stmt.kind === 'store' && stmt.array.source && !isColumn(stmt.array) && namesMember(stmt))
      throw new Refusal(
        'it assigns a member of an object that all its iterations share; gather the result in a variable',
        stmt.at!,
      );
  return split;
}
