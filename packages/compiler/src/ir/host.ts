// The host's values in a run of loops. A variable there may hold anything, so an object is an expression:
// a variable, or a path of members from one. An array that is indexed has such a path as its `source`.
// So has a column, which holds one member of every record in an array.
import { EACH, type ElementType } from '@superstep/runtime';
import { getOrInsert } from '../maps';
import { text } from './build';
import { isAny, local, raw } from './formulas';
import type { ArrayVariable, Call, Const, Expr, Routine, Stmt, Variable } from './nodes';
import { mapBodies, mapExpressions } from './walk';

/** What a call in a run of loops names: one result of a function. */
export interface ResultOf extends Routine {
  whole: Routine;
  /** What the result can be: a parameter, one of these strings, `false` for any boolean, or `UNKNOWN` for any number. */
  origins: Expr[];
}

/** Whether it calls a helper, and is no stand-in such as `UNKNOWN`. */
export const isHelperCall = (expr: Expr): expr is Call & { routine: ResultOf } =>
  expr.kind === 'call' && 'whole' in expr.routine;

/** The `origins` of a call, with its arguments for the parameters. */
export function originsOf({ routine, args }: Call): Expr[] {
  const { origins, params } = routine as ResultOf;
  return origins.map((one) => (one.kind === 'read' ? args[params.indexOf(one.variable)] : one));
}

/** A value of which nothing is known. It is never evaluated. */
export const UNKNOWN: Call = {
  kind: 'call',
  type: 'any',
  routine: { name: 'unknown', params: [], results: [], body: [], exit: { name: 'exit' } },
  args: [],
};

export const member = (object: Expr, name: string): Expr => raw('member', object, text(name));

/** The variable that a path starts from, and the names after it. */
function pathOf(expr: Expr): [Variable, string[]] | undefined {
  if (expr.kind === 'read') return [expr.variable, []];
  if (!isAny(expr, 'member')) return undefined;
  const owner = pathOf(expr.args[0]);
  return owner && [owner[0], [...owner[1], (expr.args[1] as Const).text!]];
}

export const isPath = (expr: Expr): boolean => !!pathOf(expr);

const arrays = new WeakMap<Variable, Map<string, ArrayVariable>>();

/** It is the same for the same path. */
export function hostArray(source: Expr): ArrayVariable {
  const [root, members] = pathOf(source)!;
  const known = arrays.get(root) ?? new Map<string, ArrayVariable>();
  const key = JSON.stringify(members);
  if (!known.has(key)) {
    const [name, length] = [[root.name, ...members].join('.'), member(source, 'length')];
    known.set(key, { kind: 'array', name, space: 'buffer', element: 'any', source, length });
  }
  return arrays.set(root, known).get(root)!.get(key)!;
}

/** A variable that the host gives an array or a value in the place of the source's own. */
export const standIn = (name: string, element?: ReturnType<typeof elementIn>): Variable => ({
  ...local(name),
  outer: { counts: false, elementAt: () => element },
});

/** One for a path, whose types it has. */
export function standInFor(path: Expr, name: string): Variable {
  const [{ outer }, steps] = pathOf(path)!;
  const elementAt = (members: string[]): ReturnType<typeof elementIn> =>
    outer?.elementAt([...steps, ...members]);
  const hasBooleansAt = (members: string[]): boolean =>
    !!outer?.hasBooleansAt?.([...steps, ...members]);
  return { ...local(name), outer: { counts: false, elementAt, hasBooleansAt } };
}

/** This step of a path is no member. A store to its element 0 stands for a call of `push`. */
export const PUSHED = '[pushed]';

/** Nor is this, which takes the place of that for an array that gets more than numbers: see lower/region/new-objects.ts. */
export const BUILT = '[built]';

/** The host makes slots for this in place of `BUILT`, if they only replace elements and so leave the length alone. */
export const PLACED = '[placed]';

/** A step after `BUILT` tells the values of one form from those of others, until it is known how each is held. */
export const partStep = (form: number): string => `[part ${form}]`;

export const stepOf = (path: Expr): string | undefined =>
  isAny(path, 'member') ? (path.args[1] as Const).text : undefined;

/** Whether it stands for values that the host will put into an array, which may be of any type. */
export const isHandedBack = ({ source }: ArrayVariable): boolean =>
  !!source && (stepOf(source) === PUSHED || /^\[part \d+]$/.test(stepOf(source) ?? ''));

/** These steps of a path are no members. The first leads to each element, and the second to its code. */
export { EACH };
export const CODE = '[code]';

/** Nor are these, which host-rows.ts explains. */
export const CELLS = '[cells]';
export const WIDTH = '[width]';
export const TABLE = '[table]';

/** Nor is this, which gives the position of an object's method among those that are compiled in. */
export const methodStep = (name: string, number: number): string => `[method ${number}] ${name}`;

export const methodIn = (step: string): string | undefined =>
  /^\[method \d+] (.*)/s.exec(step)?.[1];

export interface Column {
  array: Expr;
  names: string[];
  coded?: boolean;
}

export const columnArray = ({ array, names, coded }: Column): ArrayVariable =>
  hostArray([EACH, ...names, ...(coded ? [CODE] : [])].reduce(member, array));

export function columnIn(path: Expr): Column | undefined {
  if (!isAny(path, 'member')) return undefined;
  const [owner, name] = [path.args[0], (path.args[1] as Const).text!];
  const column = name === CELLS ? undefined : columnIn(owner);
  if (!column) return name === EACH ? { array: owner, names: [] } : undefined;
  return name === CODE ? { ...column, coded: true } : { ...column, names: [...column.names, name] };
}

export const isColumn = ({ source }: ArrayVariable): boolean => !!source && !!columnIn(source);

/** Whether the host makes it from the elements of an array: a column, or a part of an array of arrays. */
export const isGathered = (path: Expr): boolean => !!pathOf(path)?.[1].includes(EACH);

/** For an array of the host it is what the source says, which a guard checks. */
export function elementIn(array: ArrayVariable): ElementType | 'array' | 'records' | undefined {
  if (!array.source)
    return array.literal ? 'array' : (array.narrow ?? (array.element as ElementType));
  if (isColumn(array)) return 'f64';
  const [root, members] = pathOf(array.source)!;
  if (members.at(-1) === TABLE) return 'i32';
  if (members.at(-1) !== CELLS) return root.outer?.elementAt(members);
  const element = root.outer?.elementAt(members.slice(0, -1));
  return element === 'records' ? undefined : element;
}

/** Whether the source says that an array of the host, or its rows, hold booleans. */
export function statesBooleans({ source }: ArrayVariable): boolean {
  const [root, members] = (source && pathOf(source)) ?? [];
  return !!root?.outer?.hasBooleansAt?.(
    members!.at(-1) === CELLS ? members!.slice(0, -1) : members!,
  );
}

export function statesRows({ source }: ArrayVariable): boolean {
  const [root, members] = (source && pathOf(source)) ?? [];
  return !!root?.outer?.hasRowsAt?.(members!);
}

export const hasGaps = (array?: Expr): boolean =>
  array?.kind === 'read' && !!array.variable.outer?.hasGaps;

function statedAt(path: Expr): string | undefined {
  const [root, members] = pathOf(path) ?? [];
  return root?.outer?.typeAt?.(members!);
}

export const statesBigint = (path: Expr): boolean => statedAt(path) === 'bigint';
export const statesText = (path: Expr): boolean => statedAt(path) === 'string';

const keys = new WeakMap<object, string>();
let slots = 0;

function slotKey(slot: Variable | ArrayVariable | Routine): string {
  return getOrInsert(keys, slot, () => `$${slots++}`);
}

/** Equal for equal expressions of a run of loops. */
export function keyOf(expr: Expr): string {
  if (expr.kind === 'read') return slotKey(expr.variable);
  if (expr.kind === 'load') return `${slotKey(expr.array)}[${keyOf(expr.index)}]`;
  if (expr.kind === 'call') return `${slotKey(expr.routine)}(${expr.args.map(keyOf).join()})`;
  if (expr.kind === 'const') {
    if (expr.text !== undefined) return JSON.stringify(expr.text);
    if (expr.big !== undefined) return `${expr.big}n`;
    return Object.is(expr.value, -0)
      ? '-0'
      : String(expr.type === 'bool' ? !!expr.value : expr.value);
  }
  if (!keys.has(expr) && expr.kind === 'op')
    keys.set(expr, `${expr.op}(${expr.args.map(keyOf).join()})`);
  return keys.get(expr)!;
}

export const distinct = (exprs: Expr[]): Expr[] => [
  ...new Map(exprs.map((expr) => [keyOf(expr), expr])).values(),
];

/** Gives what takes a variable's place, if anything does. */
export type Replacement = (variable: Variable, isArray: boolean) => Expr | undefined;

function replacedArray(array: ArrayVariable, by: Replacement): ArrayVariable {
  const source = array.source && replaced(array.source, by, true);
  return source && isPath(source) ? hostArray(source) : array;
}

export function replaced(expr: Expr, by: Replacement, isArray = false): Expr {
  if (expr.kind === 'read') return by(expr.variable, isArray) ?? expr;
  if (expr.kind === 'load')
    return { ...expr, array: replacedArray(expr.array, by), index: replaced(expr.index, by) };
  if (!('args' in expr) || expr === UNKNOWN) return expr;
  const isCells = (position: number): boolean => position === 2 && isAny(expr, 'cellOf');
  return { ...expr, args: expr.args.map((arg, i) => replaced(arg, by, isArray || isCells(i))) };
}

/** It leaves the statements inside this one alone. */
export function substitute(given: Stmt, by: Replacement): Stmt {
  const stmt = mapExpressions(given, (expr) => replaced(expr, by));
  if (stmt.kind === 'store') return { ...stmt, array: replacedArray(stmt.array, by) };
  if (stmt.kind !== 'for') return stmt;
  return { ...stmt, watched: stmt.watched?.map((array) => replacedArray(array, by)) };
}

export const replacedIn = (body: Stmt[], by: Replacement): Stmt[] =>
  body.map((stmt) => mapBodies(substitute(stmt, by), (inner) => replacedIn(inner, by)));
