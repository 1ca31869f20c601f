// Takes the host's arrays of records apart. Each member becomes a column, which is an array to every later
// step, and a variable that holds a record becomes its index.
//
//   p = bodies[i]                              p = i
//   p["x"] = add(p.x, p.speed[0])      =>      bodies[].x[p] = add(bodies[].x[p], bodies[].speed.0[p])
import { Refusal } from '../../diagnostics/refusal';
import { assign, BLANK, fail, load, when } from '../../ir/build';
import { literal, raw } from '../../ir/formulas';
import { columnArray, distinct, isColumn, keyOf } from '../../ir/host';
import type { ArrayVariable, Expr, Read, Span, Stmt, Store, Variable } from '../../ir/nodes';
import { isOpaque, loadedIn, partsOf, slotsOf, statementsIn, storedIn } from '../../ir/uses';
import { mapExpressions, rewriteStatements } from '../../ir/walk';
import { nameOfArray } from '../../output/expressions';
import { namesMember } from './host-values';
import {
  fold,
  isElement,
  isFixedIn,
  keyIn,
  nameOf,
  NOWHERE,
  optionsIn,
  References,
  type Choice,
  type Element,
  type Option,
  type Reference,
} from './references';

function refuseShared(at: Span): never {
  throw new Refusal(
    [
      'it assigns a member of an object that all its iterations share',
      'Gather the result in a variable.',
    ],
    at,
  );
}

class Splitter {
  constructor(private readonly references: References) {}

  private get at(): Span {
    return this.references.at;
  }

  /** A record that is only compared or tested is read from a column too, which codes.ts fills. */
  private value(expr: Expr): Expr {
    if (this.references.isRecordOrPart(expr))
      return fold(
        this.references.choiceOf(expr),
        (option) =>
          isElement(option)
            ? load(columnArray(option), this.value(option.index), true, expr.at ?? this.at)
            : option,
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
    if (!isElement(option)) return option === BLANK ? [] : refuseShared(this.at);
    if (option.index === NOWHERE) return [fail(this.at, [], 'throw')];
    const [index, value] = [this.value(option.index), this.value(stmt.value)];
    return [{ ...stmt, array: columnArray(option), index, value }];
  }

  statement(stmt: Stmt): Stmt | Stmt[] {
    const at = (this.references.at = stmt.at ?? this.at);
    const reference = stmt.kind === 'assign' && this.references.variables.get(stmt.variable);
    if (reference) return this.assignment(reference, this.references.choiceOf(stmt.value));
    const owner = stmt.kind === 'store' && stmt.array.source;
    if (owner && this.references.holdsRecords(owner))
      throw new Refusal(
        ['it replaces an element of an array of objects', 'Assign its members one by one.'],
        at,
      );
    if (!owner || !this.references.isLoaded(owner))
      return mapExpressions(stmt, (expr) => this.value(expr));
    return this.branches(this.references.memberOf(owner, nameOf(stmt, at)), (option) =>
      this.store(stmt, option),
    );
  }
}

/** A column is gathered once, so it would not follow a link that the loops change. */
function checkLinks(body: Stmt[]): void {
  const used = [...new Set([...loadedIn(body), ...storedIn(body)])].filter(isColumn);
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
  body: Stmt[],
  isOwn: (variable: Variable) => boolean,
  at: Span,
): Stmt[] {
  const references = new References(body, at);
  const splitter = new Splitter(references);
  const kept = [...references.variables.keys()].find((variable) => !isOwn(variable));
  if (kept)
    throw new Refusal(
      [
        `it keeps an element of an array in \`${kept.name}\`, which the code around it uses`,
        'Keep the index.',
      ],
      at,
    );
  const split =
    references.arrays.size > 0 ? rewriteStatements(body, (stmt) => splitter.statement(stmt)) : body;
  for (const stmt of statementsIn(split))
    if (stmt.kind === 'store' && stmt.array.source && !isColumn(stmt.array) && namesMember(stmt))
      refuseShared(stmt.at!);
  checkLinks(split);
  return split;
}
