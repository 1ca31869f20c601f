// A member that is only copied, compared and tested may hold anything: a boolean, a string or an object.
// The host gives each distinct value a code, so that equal values have equal codes and true ones are positive.
//
//   if eq(shapes[].kind[i], "disc")            if eq(shapes[].kind[i], codeOf("disc"))
//     shapes[].seen[i] = lt(d, r)      =>        shapes[].seen[i] = select(lt(d, r), codeOf(true), codeOf(false))
import { FALSY } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { BLANK, bool } from '../../ir/build';
import { armsOf, isAny, literal, numberIn, raw } from '../../ir/formulas';
import {
  CODE,
  columnIn,
  distinct,
  hasGaps,
  hostArray,
  isColumn,
  isHandedBack,
  isPath,
  member,
} from '../../ir/host';
import type { ArrayVariable, Expr, Stmt, Variable } from '../../ir/nodes';
import { loadedIn, statementsIn, storedIn } from '../../ir/uses';
import {
  expressionsOf,
  mapExpressions,
  operands,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  type Slot,
} from '../../ir/walk';

/** A variable, or the columns of one member in all arrays, since those may change places. */
type Holder = Slot | string;

const WHOLE_RECORDS = JSON.stringify([]);

const isTest = (expr: Expr, position: number): boolean =>
  isAny(expr, 'truthy', 'not', 'and', 'or') || (isAny(expr, 'select') && position === 0);

const inCodes = ({ source }: ArrayVariable): ArrayVariable => hostArray(member(source!, CODE));

class Codes {
  private readonly given: Map<Slot, Expr[]>;
  /** The variables that a member's value reaches. */
  private readonly reached = new Set<Slot>();
  /** The sets of holders that exchange values or are compared. */
  private readonly groups: Holder[][] = [];
  private readonly numeric = new Set<Holder>();
  private readonly written: Set<Holder | undefined>;

  constructor(body: Stmt[], isOwn: (variable: Variable) => boolean) {
    this.given = valuesBySlot(body);
    this.written = new Set(storedIn(body).map((array) => this.holderOf(array)));
    for (let count = -1; count < this.reached.size;) {
      count = this.reached.size;
      for (const [slot, values] of this.given)
        if (
          slot.kind === 'variable' &&
          !this.reached.has(slot) &&
          values.some((one) => this.hasMember(one)) &&
          isOwn(slot)
        )
          this.reached.add(slot);
    }
    for (const stmt of statementsIn(body)) this.noteStatement(stmt);
    for (let count = -1; count < this.numeric.size;) {
      count = this.numeric.size;
      for (const group of this.groups)
        if (group.some((one) => this.numeric.has(one)))
          for (const one of group) this.numeric.add(one);
    }
  }

  private holderOf(slot?: Slot): Holder | undefined {
    const column = slot?.kind === 'array' && slot.source && columnIn(slot.source);
    if (column) return JSON.stringify(column.names);
    if (slot?.kind === 'array' && isHandedBack(slot)) return slot;
    return slot && this.reached.has(slot) ? slot : undefined;
  }

  private hasMember(expr: Expr): boolean {
    return armsOf(expr).some((arm) => this.holderOf(slotRead(arm)));
  }

  /** What it can be, through variables and tables of the loop's own. */
  private originsOf(expr: Expr, seen = new Set<Slot>()): Expr[] {
    return armsOf(expr).flatMap((arm) => {
      const slot = slotRead(arm);
      if (!slot || (slot.kind === 'array' && !slot.literal)) return arm === BLANK ? [] : arm;
      if (seen.has(slot)) return [];
      seen.add(slot);
      const values = (slot.kind === 'array' && slot.values) || (this.given.get(slot) ?? []);
      const own = values.flatMap((value) => this.originsOf(value, seen));
      return slot.kind === 'variable' && slot.outer ? [arm, ...own] : own;
    });
  }

  /** For what is no member: whether the host knows it, or it is surely a boolean or surely a string. */
  private codeOf(expr: Expr): Expr | undefined {
    if (expr === BLANK) return expr;
    const origins = this.originsOf(expr);
    const codeOf = (value: Expr): Expr => raw('codeOf', value);
    if (origins.length === 0 || origins.some((one) => numberIn(one) !== undefined))
      return undefined;
    if (expr.kind === 'const' || origins.every((one) => isPath(one) || isAny(one, 'nothing')))
      return codeOf(expr);
    if (origins.every(({ type }) => type === 'bool'))
      return raw('select', expr, codeOf(bool(true)), codeOf(bool(false)));
    if (!origins.every((one) => one.kind === 'const' && one.text !== undefined)) return undefined;
    const [first, ...others] = distinct(origins);
    return others.reduce(
      (rest, text) => raw('select', raw('eq', expr, text), codeOf(text), rest),
      codeOf(first),
    );
  }

  /** These values, and `target`, are all held in one way. */
  private join(values: Expr[], target?: Holder, isNumeric = false): void {
    const arms = values.flatMap(armsOf);
    const holders = arms.map((arm) => this.holderOf(slotRead(arm)));
    const group = [target, ...holders].filter((one) => one !== undefined);
    if (group.length === 0) return;
    this.groups.push(group);
    if (isNumeric || arms.some((arm, i) => !holders[i] && !this.codeOf(arm)))
      this.numeric.add(group[0]);
  }

  private noteExpression(expr: Expr): void {
    const parts = operands(expr);
    parts.forEach((part) => this.noteExpression(part));
    if (isAny(expr, 'eq', 'ne')) this.join(parts);
    else if (isAny(expr, 'isNothing', 'select')) this.join([parts[0]]);
    else parts.forEach((part, i) => this.join([part], undefined, !isTest(expr, i)));
  }

  private noteStatement(stmt: Stmt): void {
    expressionsOf(stmt).forEach((expr) => this.noteExpression(expr));
    if (stmt.kind === 'if') this.join([stmt.test]);
    if (stmt.kind === 'store') this.join([stmt.index], undefined, true);
    if (stmt.kind !== 'store' && stmt.kind !== 'assign') return;
    const target = this.holderOf(stmt.kind === 'store' ? stmt.array : stmt.variable);
    this.join([stmt.value], target, !target);
  }

  private isCoded(holder?: Holder): boolean {
    return holder !== undefined && !this.numeric.has(holder);
  }

  private givesCode(expr: Expr): boolean {
    return armsOf(expr).some((arm) => this.isCoded(this.holderOf(slotRead(arm))));
  }

  /** Such a member can be in a column of each kind, which tells whether an optional number is there. */
  private isUnchanged(expr: Expr): boolean {
    const holder = expr.kind === 'load' && this.holderOf(expr.array);
    return !!holder && !this.written.has(holder);
  }

  private code(expr: Expr): Expr {
    if (isAny(expr, 'select')) {
      const [test, a, b] = expr.args;
      return raw('select', this.test(test), this.code(a), this.code(b));
    }
    if (!this.hasMember(expr)) return this.value(this.codeOf(expr)!);
    return expr.kind === 'load'
      ? { ...expr, array: inCodes(expr.array), index: this.value(expr.index) }
      : expr;
  }

  private test(expr: Expr): Expr {
    return this.givesCode(expr) ? raw('gt', this.code(expr), literal(0)) : this.value(expr);
  }

  private value(expr: Expr): Expr {
    if (
      expr.kind === 'load' &&
      this.holderOf(expr.array) === WHOLE_RECORDS &&
      !hasGaps(columnIn(expr.array.source!)!.array)
    )
      throw new Refusal(
        [
          'it stores an object of an array, or takes it for a number',
          'Store its index, or name a member.',
        ],
        expr.at!,
      );
    if (expr.kind === 'load') return { ...expr, index: this.value(expr.index) };
    if (!('args' in expr) || expr.args.length === 0) return expr;
    const { args } = expr;
    if (isAny(expr, 'eq', 'ne') && args.some((arg) => this.givesCode(arg)))
      return { ...expr, args: args.map((arg) => this.code(arg)) };
    if (isAny(expr, 'isNothing') && (this.givesCode(args[0]) || this.isUnchanged(args[0]))) {
      const [isUndefined, isNull] = [undefined, null].map((nothing) =>
        raw('eq', this.code(args[0]), literal(-1 - FALSY.indexOf(nothing))),
      );
      return [raw('or', isUndefined, isNull), isUndefined, isNull][numberIn(args[1])!];
    }
    return {
      ...expr,
      args: args.map((arg, i) => (isTest(expr, i) ? this.test(arg) : this.value(arg))),
    };
  }

  statement(stmt: Stmt): Stmt {
    if (stmt.kind === 'if') return { ...stmt, test: this.test(stmt.test) };
    if (stmt.kind === 'assign' && this.isCoded(this.holderOf(stmt.variable)))
      return { ...stmt, value: this.code(stmt.value) };
    if (stmt.kind !== 'store' || !this.isCoded(this.holderOf(stmt.array)))
      return mapExpressions(stmt, (expr) => this.value(expr));
    const [index, value] = [this.value(stmt.index), this.code(stmt.value)];
    return { ...stmt, array: inCodes(stmt.array), index, value };
  }
}

export function codeMembers(body: Stmt[], isOwn: (variable: Variable) => boolean): Stmt[] {
  if (![...loadedIn(body), ...storedIn(body)].some((one) => isColumn(one) || isHandedBack(one)))
    return body;
  const codes = new Codes(body, isOwn);
  return rewriteStatements(body, (stmt) => codes.statement(stmt));
}

/** Refuses an undefined or a null that has become neither an index nor a code, once unused values are gone. */
export function checkNothings(body: Stmt[]): void {
  const isLeft = (expr: Expr): boolean =>
    isAny(expr, 'nothing') || (!isAny(expr, 'codeOf') && operands(expr).some(isLeft));
  const found = statementsIn(body).find((stmt) => expressionsOf(stmt).some(isLeft));
  if (found)
    throw new Refusal(
      [
        'a value in it may be undefined or null, where a number is needed',
        'Use a number for "none", such as -1 or NaN.',
      ],
      found.at!,
    );
}
