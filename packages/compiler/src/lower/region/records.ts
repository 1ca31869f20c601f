// Takes the host's arrays of records apart. Each member becomes a column, which is an array to every later
// step, and a variable that holds a record becomes its index.
//
//   p = bodies[i]                              p = i
//   p["x"] = add(p.x, p.speed[0])      =>      bodies[].x[p] = add(bodies[].x[p], bodies[].speed.0[p])
//
// A row is a record whose index varies: see ir/host-rows.ts.
import { Refusal, withAllRefusals } from '../../diagnostics/refusal';
import { assign, BLANK, fail, load, when } from '../../ir/build';
import { literal, numberIn, raw } from '../../ir/formulas';
import {
  columnArray,
  distinct,
  BUILT,
  EACH,
  hostArray,
  stepOf,
  isColumn,
  keyOf,
  member,
} from '../../ir/host';
import { cellsOf, subscriptsOf } from '../../ir/host-rows';
import type { ArrayVariable, Expr, Op, Read, Span, Stmt, Store, Variable } from '../../ir/nodes';
import { isOpaque, loadedIn, partsOf, slotsOf, statementsIn, storedIn } from '../../ir/uses';
import { mapExpressions, rewriteStatements } from '../../ir/walk';
import { nameOfArray } from '../../output/expressions';
import {
  fold,
  isElement,
  isFixedIn,
  keyIn,
  keyOfAccess,
  NOWHERE,
  optionsIn,
  References,
  Shapes,
  type Choice,
  type Element,
  type Option,
  type Reference,
} from './references';
import { allowMissingRecords } from './edges';
import { checkReadsComeFirst, inRowStream, isInStream } from './new-elements';
import type { KnownForm } from './new-objects';
import { checkOldRows } from './old-rows';
import { dropNeedlessFlags } from './reused';

function refuseReplacing(at: Span): never {
  throw new Refusal(
    [
      'it replaces an element of an array of objects or of arrays',
      'Assign its members or elements one by one.',
    ],
    at,
  );
}

/** `m[0].length` as a path, so that a loop with that bound has a range. */
function firstLength({ array, names, index }: Element): Expr | undefined {
  const positions = subscriptsOf(index).map(numberIn);
  const isOfRow = names.at(-1) === 'length' && names.slice(0, -1).every((name) => name === EACH);
  if (!isOfRow || !positions.every((one) => Number.isInteger(one) && one! >= 0)) return undefined;
  return [...positions.map(String), 'length'].reduce(member, array);
}

class Splitter {
  constructor(private readonly references: References) {}

  private get at(): Span {
    return this.references.at;
  }

  /** The numbers in rows have a flat array of their own type. Any other part has a column. */
  private arrayOf(option: Element): ArrayVariable {
    const { array, names } = option;
    return names.at(-1) === EACH && !this.references.isOwner(option)
      ? cellsOf({ array, names: names.slice(0, -1) })
      : columnArray(option);
  }

  private read(option: Option, at: Span): Expr {
    if (!isElement(option))
      return option.kind === 'load' ? { ...option, index: this.value(option.index) } : option;
    return firstLength(option) ?? load(this.arrayOf(option), this.value(option.index), true, at);
  }

  /** A record that is only compared or tested is read from a column too, which codes.ts fills. */
  private value(expr: Expr): Expr {
    if (this.references.isRecordOrPart(expr))
      return fold(
        this.references.choiceOf(expr),
        (option) => this.read(option, expr.at ?? this.at),
        (test, yes, no) => raw('select', this.value(test), yes, no),
      );
    if (expr.kind === 'load') return { ...expr, index: this.value(expr.index) };
    return 'args' in expr && expr.args.length > 0
      ? { ...expr, args: expr.args.map((arg) => this.value(arg)) }
      : expr;
  }

  private branches(choice: Choice, leaf: (option: Option) => Stmt[]): Stmt[] {
    return fold(choice, leaf, (test, yes, no) => [when(this.value(test), yes, no, this.at)]);
  }

  private assignment(reference: Reference, choice: Choice): Stmt[] {
    const set = (variable: Variable, value: Expr): Stmt => assign(variable, value, this.at);
    const indexOf = (option: Option): Expr =>
      isElement(option) ? this.value(option.index) : BLANK;
    const [first = BLANK, ...others] = distinct(optionsIn(choice).filter(isElement).map(indexOf));
    // The analysis can follow an index that all options share, as in `c ? a[i] : b[i]`.
    const isShared =
      others.length === 0 && !isOpaque(first) && !slotsOf(first).includes(reference.choice);
    const branches = this.branches(choice, (option) => {
      const key = keyIn(reference, option);
      const held = reference.options.get(key);
      const isKept = isElement(option) && !isFixedIn(option.array, reference.changed);
      return [
        ...(isShared ? [] : [set(reference.index, indexOf(option))]),
        set(reference.choice, held ? literal([...reference.options.keys()].indexOf(key)) : BLANK),
        ...(isKept ? [set(((held as Element).array as Read).variable, option.array)] : []),
      ];
    });
    return isShared ? [...branches, set(reference.index, first)] : branches;
  }

  private store(stmt: Store, option: Option): Stmt[] {
    if (!isElement(option) && option.kind === 'load')
      return [
        {
          ...stmt,
          array: option.array,
          index: this.value(option.index),
          value: this.value(stmt.value),
        },
      ];
    if (option === BLANK) return [];
    if (!isElement(option)) {
      const array = hostArray((option as Op).args[0]);
      return [{ ...stmt, array, value: this.value(stmt.value) }];
    }
    if (option.index === NOWHERE) return [fail(this.at, [], 'throw')];
    if (option.names.at(-1) === EACH && this.references.isOwner(option)) refuseReplacing(this.at);
    const [index, value] = [this.value(option.index), this.value(stmt.value)];
    const [chosen] = this.references.replacementsOf(option) ?? [];
    const undoing = chosen ? [{ ...stmt, array: chosen, index, value: literal(0) }] : [];
    return [{ ...stmt, array: this.arrayOf(option), index, value }, ...undoing];
  }

  statement(stmt: Stmt): Stmt | Stmt[] {
    const at = (this.references.at = stmt.at ?? this.at);
    const reference = stmt.kind === 'assign' && this.references.variables.get(stmt.variable);
    if (reference) return this.assignment(reference, this.references.choiceOf(stmt.value));
    const list = 'array' in stmt && this.references.lists.get(stmt.array);
    if (list && stmt.kind === 'allocate') return { ...stmt, array: list.indexes };
    if (list && stmt.kind === 'store') {
      const value = fold(
        this.references.choiceOf(stmt.value),
        (option) => (isElement(option) ? this.value(option.index) : BLANK),
        (test, yes, no) => raw('select', this.value(test), yes, no),
      );
      return { ...stmt, array: list.indexes, index: this.value(stmt.index), value };
    }
    const owner = stmt.kind === 'store' && stmt.array.source;
    if (isInStream(stmt)) {
      const own = mapExpressions(stmt, (expr) => this.value(expr)) as Store;
      const inRow = inRowStream(own, this.references, ({ index }) => this.value(index));
      if (inRow) return inRow;
    }
    if (owner && this.references.holdsRecords(owner)) refuseReplacing(at);
    if (owner && stepOf(owner) === BUILT && this.references.isLoaded(owner)) refuseReplacing(at);
    if (!owner || !this.references.isLoaded(owner))
      return mapExpressions(stmt, (expr) => this.value(expr));
    return this.branches(this.references.memberOf(owner, keyOfAccess(stmt), true), (option) =>
      this.store(stmt, option),
    );
  }
}

/** A column is gathered once, so it would not follow a link that the loops change. */
function checkLinks(body: Stmt[]): void {
  const used = [...new Set([...loadedIn(body), ...storedIn(body)])];
  for (const stmt of statementsIn(body)) {
    if (stmt.kind !== 'store' || !isColumn(stmt.array)) continue;
    const leadsOn = ({ source }: ArrayVariable): boolean =>
      partsOf(source!)
        .slice(1)
        .some((part) => keyOf(part) === keyOf(stmt.array.source!));
    if (used.some(leadsOn))
      throw new Refusal(
        [
          `it assigns \`${nameOfArray(stmt.array)}\`, and also uses the members of what that holds`,
          'Write two loops, with other code between them.',
        ],
        stmt.at!,
      );
  }
}

/** A variable that `isOwn` gives no value to the code around the loops, and takes none from there. */
export function splitRecords(
  given: Stmt[],
  isOwn: (variable: Variable) => boolean,
  forms: KnownForm[],
  at: Span,
): Stmt[] {
  const { variables } = new References(given, new Shapes(), at);
  const body = allowMissingRecords(given, (variable) =>
    [...(variables.get(variable)?.options.values() ?? [])].some(isElement),
  );
  const shapes = new Shapes();
  let references: References, split: Stmt[], known: number;
  do {
    known = shapes.size;
    references = new References(body, shapes, at);
    const splitter = new Splitter(references);
    split =
      references.arrays.size > 0
        ? withAllRefusals((attempt) =>
            rewriteStatements(body, (stmt) => attempt(() => splitter.statement(stmt), [])),
          )
        : body;
  } while (shapes.size > known);
  const kept = [...references.variables.keys()].find((variable) => !isOwn(variable));
  if (kept)
    throw new Refusal(
      [
        `it keeps an element of an array in \`${kept.name}\`, which the code around it uses`,
        'Keep the index.',
      ],
      at,
    );
  checkReadsComeFirst(body, references);
  checkOldRows(body, references);
  checkLinks(split);
  return dropNeedlessFlags(split, [...references.variables.values()], forms);
}
