// Which records each variable of a run of loops may hold. A record is an element of one of the host's arrays, or is
// reached from one by names and indexes. So a row of an array of arrays is one too.
import { replacingIn, replacingStep } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { BLANK, load, read } from '../../ir/build';
import { armsOf, isAny, literal, local, numberIn, raw } from '../../ir/formulas';
import {
  columnArray,
  EACH,
  elementIn,
  hasGaps,
  hostArray,
  isPath,
  keyOf,
  member,
  replaced,
  statesRows,
  statesText,
  type Column,
} from '../../ir/host';
import { cellOf, cellsOf, makingIn, NEW } from '../../ir/host-rows';
import type {
  ArrayVariable,
  Const,
  Expr,
  Load,
  Op,
  Span,
  Stmt,
  Store,
  Variable,
} from '../../ir/nodes';
import { changedIn, loadedIn, mentions, partsIn, storedIn } from '../../ir/uses';
import { bodiesOf, valuesBySlot, type Slot } from '../../ir/walk';
import { getOrInsert } from '../../maps';

/** A record in an array. */
export interface Element extends Column {
  index: Expr;
}

/** What stands where a record may: one in an array, an object of the host, undefined, null or a blank. */
export type Option = Element | Expr;

/** What a variable that holds a record has become. */
export interface Reference {
  options: Map<string, Option>;
  index: Variable;
  /** The position of its option. */
  choice: Variable;
  /** What changes while it is in scope. */
  changed: Set<Slot>;
}

/** What a private array that holds records has become. They are all of one array, so their indexes are enough. */
export interface List {
  indexes: ArrayVariable;
  option?: Element;
}

/** `node = node.next` would make options without end. */
const MOST_OPTIONS = 32;

export const isElement = (option: Option): option is Element => 'names' in option;

/** The index of a member of undefined or null. No array has it, so a use faults. */
export const NOWHERE = literal(-1);

export const isFixedIn = (path: Expr, changed: Set<Slot>): boolean => !mentions(path, changed);

/** An array that changes places with another is kept in a variable, which serves for all such. */
export function keyIn({ changed }: Reference, option: Option): string {
  if (!isElement(option)) return option === BLANK ? '' : keyOf(option);
  return JSON.stringify([isFixedIn(option.array, changed) && keyOf(option.array), option.names]);
}

/** The statements from a variable's declaration, which is its first assignment, to the end of its list. */
function scopeOf(variable: Variable, body: Stmt[]): Stmt[] {
  const first = body.findIndex((stmt) => changedIn([stmt]).has(variable));
  const inner = bodiesOf(body[first]).find((list) => changedIn(list).has(variable));
  return inner ? scopeOf(variable, inner) : body.slice(first);
}

/** The object whose member or element this is. */
function ownerOf(expr: Expr): Expr | undefined {
  if (isAny(expr, 'member')) return expr.args[0];
  return expr.kind === 'load' ? expr.array.source : undefined;
}

/** The name or the index that an access has. */
export const keyOfAccess = (access: Expr | Store): Expr =>
  'index' in access ? access.index : (access as Op).args[1];

/** What the uses show of the values at each path. One use can change what an earlier one means, so it takes rounds. */
export class Shapes {
  /** Some index into them varies, or they are typed arrays. Any other is a tuple, whose items are members. */
  readonly rows = new Set<string>();
  /** They have members or elements that are used, and so are no numbers. */
  readonly owners = new Set<string>();
  /** The forms of the new objects that replace each member, by its owner and its name: see new-objects.ts. */
  readonly replaced = new Map<string, Set<number>>();

  get size(): number {
    const forms = [...this.replaced.values()].reduce((sum, { size }) => sum + size, 0);
    return this.rows.size + this.owners.size + forms;
  }
}

/** The options of an expression, with the tests that choose between them. */
export type Choice = Option | { test: Expr; yes: Choice; no: Choice };

export function fold<Result>(
  choice: Choice,
  leaf: (option: Option) => Result,
  branch: (test: Expr, yes: Result, no: Result) => Result,
): Result {
  if (!('test' in choice)) return leaf(choice);
  return branch(choice.test, fold(choice.yes, leaf, branch), fold(choice.no, leaf, branch));
}

export const optionsIn = (choice: Choice): Option[] =>
  fold(
    choice,
    (option) => (option === BLANK ? [] : [option]),
    (_, yes, no) => [...yes, ...no],
  );

export class References {
  /** The variables that may hold an element of an array, or a member of one. */
  private readonly loaded = new Set<Slot>();
  readonly variables = new Map<Variable, Reference>();
  readonly lists = new Map<Slot, List>();
  /** The arrays whose elements are records, by key. */
  readonly arrays = new Set<string>();
  private readonly given: Map<Slot, Expr[]>;
  private readonly changed: Set<Slot>;
  private isGrowing = true;

  constructor(
    private readonly body: Stmt[],
    private readonly shapes: Shapes,
    /** For messages. */
    public at: Span,
  ) {
    this.given = valuesBySlot(body);
    this.changed = changedIn(body);
    for (let count = -1; count < this.loaded.size;) {
      count = this.loaded.size;
      for (const [slot, values] of this.given)
        if (values.some((value) => this.isLoaded(value))) this.loaded.add(slot);
    }
    for (const { source } of storedIn(body).filter(({ source }) => makingIn(source!))) {
      const [array] = (source as Op).args;
      for (const one of [array, member(array, NEW)])
        shapes.rows.add(this.shapeKey({ array: one, names: [] }));
    }
    const records = new Set(
      [
        ...partsIn(body).flatMap((part) => ownerOf(part) ?? []),
        ...storedIn(body).map(({ source }) => source!),
      ].filter((owner) => this.isLoaded(owner)),
    );
    const mayBeMissing = (one: Expr): boolean => one.kind === 'load' && hasGaps(one.array.source);
    // A number that may be missing is read only where it is used, since it may just be tested.
    for (const [slot, values] of this.given)
      if (slot.kind === 'variable' && !slot.outer && values.some(mayBeMissing))
        if (values.every((one) => one === BLANK || mayBeMissing(one))) records.add(read(slot));
    const isRecord = (arm: Expr): boolean =>
      arm.kind === 'load'
        ? !!arm.array.source &&
          (elementIn(arm.array) === 'records' || this.holdsRecords(arm.array.source))
        : arm.kind === 'read' && this.variables.has(arm.variable);
    for (let count = -1; count < records.size;) {
      count = records.size;
      for (const arm of records) for (const found of this.refer(arm)) records.add(found);
      for (const [slot, values] of this.given)
        if (slot.kind === 'array' && !slot.source && values.flatMap(armsOf).some(isRecord))
          for (const found of this.referToList(slot)) records.add(found);
    }
    while (this.isGrowing) this.isGrowing = this.growOptions() || this.growLists();
    for (const array of loadedIn(body))
      if (elementIn(array) === 'records' || statesRows(array))
        this.arrays.add(keyOf(this.withoutAliases(array.source!)));
  }

  isLoaded(expr: Expr): boolean {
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

  private isFixed(path: Expr): boolean {
    return isFixedIn(path, this.changed);
  }

  /** The same object by a path that never changes, if there is one. */
  withoutAliases(object: Expr, seen: Variable[] = []): Expr {
    return replaced(object, (variable) => {
      const [value, ...others] = this.given.get(variable) ?? [];
      if (variable.outer || !value || !isPath(value) || others.length > 0) return undefined;
      const path = !seen.includes(variable) && this.withoutAliases(value, [...seen, variable]);
      return path && this.isFixed(path) ? path : undefined;
    });
  }

  private arrayOf({ array }: Load): Expr {
    return this.withoutAliases(array.source!);
  }

  private referToList(array: ArrayVariable): Expr[] {
    if (!this.lists.has(array)) this.lists.set(array, { indexes: { ...array } });
    return this.given.get(array) ?? [];
  }

  /** Notes that an expression gives a record. Gives those that it takes one from. */
  private refer(record: Expr): Expr[] {
    return armsOf(record).flatMap((arm) => {
      if (arm.kind === 'load' && !arm.array.source) return this.referToList(arm.array);
      if (arm.kind === 'load' && !this.isInRecord(arm)) this.arrays.add(keyOf(this.arrayOf(arm)));
      if (arm.kind !== 'read' || this.isFixed(this.withoutAliases(arm))) return [];
      const { variable } = arm;
      if (this.variables.has(variable)) return [];
      const [index, choice] = [local(variable.name), local(variable.name)];
      const changed = changedIn(variable.outer ? this.body : scopeOf(variable, this.body));
      this.variables.set(variable, { options: new Map(), index, choice, changed });
      this.loaded.add(variable);
      return this.given.get(variable) ?? [];
    });
  }

  /** Gives whether any variable has got another option. */
  private growOptions(): boolean {
    let hasGrown = false;
    for (const [variable, reference] of this.variables)
      for (const value of this.given.get(variable)!)
        for (const option of optionsIn(this.choiceOf(value))) {
          const key = keyIn(reference, option);
          if (reference.options.has(key)) continue;
          if (reference.options.size === MOST_OPTIONS)
            throw new Refusal(
              [
                'it follows links with a variable that outlasts an iteration',
                'Declare that variable inside the loop, or put the objects into an array first.',
              ],
              value.at ?? this.at,
            );
          const isKept = isElement(option) && !isFixedIn(option.array, reference.changed);
          reference.options.set(key, isKept ? { ...option, array: this.keeper(variable) } : option);
          hasGrown = true;
        }
    return hasGrown;
  }

  private growLists(): boolean {
    let hasGrown = false;
    for (const [array, list] of this.lists)
      for (const value of this.given.get(array) ?? [])
        for (const option of optionsIn(this.choiceOf(value))) {
          const isFixed = isElement(option) && this.isFixed(option.array);
          if (!isFixed || this.shapeKey(option) !== this.shapeKey(list.option ?? option))
            throw new Refusal(
              [
                'an array of its own holds objects from outside that are not all from one array',
                'Keep their indexes, or use one list for each array.',
              ],
              value.at ?? this.at,
            );
          hasGrown ||= !list.option;
          list.option ??= option;
        }
    return hasGrown;
  }

  /** No reference may take it for fixed. */
  private keeper(variable: Variable): Expr {
    const keeper = local(variable.name);
    for (const { changed } of this.variables.values()) changed.add(keeper);
    this.changed.add(keeper);
    return read(keeper);
  }

  choiceOf(expr: Expr): Choice {
    const at = expr.at ?? this.at;
    if (isAny(expr, 'select')) {
      const [test, yes, no] = expr.args;
      return { test, yes: this.choiceOf(yes), no: this.choiceOf(no) };
    }
    const reference = expr.kind === 'read' && this.variables.get(expr.variable);
    if (reference) {
      const index = read(reference.index);
      const options = [...reference.options.values()].map((option) =>
        isElement(option) ? { ...option, index } : option,
      );
      const isChosen = (i: number): Expr => raw('eq', read(reference.choice), literal(i));
      return options.reduce<Choice>(
        (no, yes, i) => (i ? { test: isChosen(i), yes, no } : yes),
        BLANK,
      );
    }
    const list = expr.kind === 'load' && this.lists.get(expr.array);
    if (list)
      return list.option ? { ...list.option, index: { ...expr, array: list.indexes } } : BLANK;
    if (this.isInRecord(expr)) return this.memberOf(ownerOf(expr)!, keyOfAccess(expr));
    if (expr.kind === 'load') return { array: this.arrayOf(expr), names: [], index: expr.index };
    const object = this.withoutAliases(expr);
    if (expr === BLANK || isAny(expr, 'nothing') || (isPath(object) && this.isFixed(object)))
      return object;
    throw new Refusal(
      ['it chooses between a record and a value that is none', 'Choose between their members.'],
      at,
    );
  }

  /** Arrays that change places have one shape. */
  private shapeKey({ array, names }: Column): string {
    return JSON.stringify([this.isFixed(array) && keyOf(array), names]);
  }

  isOwner(column: Column): boolean {
    return this.shapes.owners.has(this.shapeKey(column));
  }

  private partOf(owner: Element, key: Expr): Element {
    const { text } = key as Const;
    const { rows, owners } = this.shapes;
    const shape = this.shapeKey(owner);
    owners.add(shape);
    const [role, name, form] = replacingIn(text ?? '') ?? [];
    if (role === 'used')
      getOrInsert(this.shapes.replaced, shape + name, () => new Set()).add(form!);
    const isTyped = (elementIn(cellsOf(owner)) ?? 'array') !== 'array';
    if (text === undefined && (isTyped || numberIn(key) === undefined)) rows.add(shape);
    if (text !== undefined || !rows.has(shape))
      return { ...owner, names: [...owner.names, text ?? String(numberIn(key))] };
    const index = owner.index === NOWHERE ? NOWHERE : cellOf(owner.index, key, owner);
    const cell = { ...owner, names: [...owner.names, EACH], index };
    // A string gets a code, as an object does.
    if (statesText(columnArray(cell).source!)) owners.add(this.shapeKey(cell));
    return cell;
  }

  /** For a member that new objects replace: the column that says which of them it holds, and their forms. */
  replacementsOf({ array, names }: Element): [ArrayVariable, number[]] | undefined {
    const [owner, name] = [names.slice(0, -1), names.at(-1)!];
    const forms = this.shapes.replaced.get(this.shapeKey({ array, names: owner }) + name);
    const chosen = [...owner, replacingStep('chosen', name)];
    return forms && [columnArray({ array, names: chosen }), [...forms]];
  }

  private orReplacements(part: Element): Choice {
    const [chosen, forms = []] = this.replacementsOf(part) ?? [];
    return forms.reduce<Choice>((no, form) => {
      const names = part.names.with(-1, replacingStep('fresh', part.names.at(-1)!, form));
      const test = raw('eq', load(chosen!, part.index, true, this.at), literal(form + 1));
      return { test, yes: { ...part, names }, no };
    }, part);
  }

  /** With `isTarget`, it is the member itself, and not what may have replaced its value. */
  memberOf(record: Expr, key: Expr, isTarget = false): Choice {
    const { text } = key as Const;
    const choice = this.choiceOf(record);
    const sample = optionsIn(choice).find(isElement);
    const memberOfOption = (option: Option): Choice => {
      if (isElement(option))
        return isTarget ? this.partOf(option, key) : this.orReplacements(this.partOf(option, key));
      if (isPath(option))
        return text === undefined
          ? load(hostArray(option), key, true, this.at)
          : member(option, text);
      if (option === BLANK || (!sample && this.isGrowing)) return BLANK;
      if (sample) return memberOfOption({ ...sample, index: NOWHERE });
      throw new Refusal(
        [
          'it chooses between null and an object that is in no array',
          'Read its members into variables before the loop.',
        ],
        this.at,
      );
    };
    return fold<Choice>(choice, memberOfOption, (test, yes, no) => ({ test, yes, no }));
  }

  holdsRecords(array: Expr): boolean {
    return this.arrays.has(keyOf(this.withoutAliases(array)));
  }

  /** Whether it gives a record, or a part of one. */
  isRecordOrPart(expr: Expr): boolean {
    if (expr.kind === 'read') return this.variables.has(expr.variable);
    if (expr.kind === 'load' && this.lists.has(expr.array)) return true;
    const owner = ownerOf(expr);
    return !!owner && (this.isLoaded(owner) || (expr.kind === 'load' && this.holdsRecords(owner)));
  }
}
