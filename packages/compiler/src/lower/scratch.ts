// A variable around the kernel that its threads write becomes each thread's own, if it is only scratch space.
// The kernel is specialised anew, and starts with the variable's declaration. What that puts into it counts as
// unknown, so a thread may read only what it has set.
//
//   const t = { x: 0 };  kernel { t.x = a; use(t.x); }      =>      kernel { let t_x; t_x = a; use(t_x); }
import { problem } from '../diagnostics/reporter';
import {
  declarationOf,
  isEverAssigned,
  mayBeScratch,
  observerOf,
  withViews,
} from '../frontend/scratch';
import { assign, BLANK } from '../ir/build';
import type * as js from '../ir/dynamic';
import type { ArrayVariable, Expr, Kernel, Span, Stmt, Store, Variable } from '../ir/nodes';
import { loadsWithConditions, statementsIn } from '../ir/uses';
import {
  contains,
  declaredIn,
  expressionsOf,
  hasBarrier,
  readIn,
  someExpression,
  someStatement,
  valuesBySlot,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { getOrInsert } from '../maps';
import { newFrame, type Lowering, type Outside } from './context';
import { arraysIn, declareAround } from './pools';
import { requireWritten } from './written';
import { brandsOf } from './shapes';
import { propertyOf } from './specialise/properties';
import { isHidden, isView, type Cell, type Meaning, type Value } from './values';

export interface Scratch {
  meanings: Map<js.Name, Meaning>;
  /** Where the kernel first names each. */
  uses: Map<js.Name, Span>;
  /** It comes after their declarations. */
  start: Stmt;
}

const rootOf = (name: string): string => /^[\w$]*/.exec(name)![0];

/** Notes which variable a value from outside has come from. */
export function noteOrigin({ origins }: Outside, value: Cell, name: js.Name): void {
  origins.set(name.name, name);
  const note = (cell: Cell): void => {
    if (cell.kind !== 'record' || origins.has(cell.holder)) return;
    origins.set(cell.holder, name);
    cell.members.forEach(note);
  };
  note(value);
}

function originOf({ origins, boundary }: Outside, value: Value): js.Name | undefined {
  const named = (name: string): js.Name | undefined =>
    boundary.arguments.includes(rootOf(name)) ? undefined : origins.get(rootOf(name));
  if (value.kind === 'undeclared') return named(value.name);
  if (value.kind === 'array')
    return origins.get(value) ?? (value.space === 'buffer' ? named(value.name) : undefined);
  if (value.kind === 'collection')
    return origins.get(value) ?? (value.columns.buffer && named(value.key));
  return value.kind === 'record' && !isView(value) ? origins.get(value.holder) : undefined;
}

/** Has the next try make it each thread's own. Gives whether that is news. */
export function wantScratch({ wanted }: Outside, name: js.Name | undefined): boolean {
  const names = name && !wanted.has(name) ? withViews(name) : [];
  if (names.length === 0 || !names.every(mayBeScratch)) return false;
  for (const one of names) wanted.add(one);
  return true;
}

/** For a change that a value from outside cannot take as it is. */
export const wantOwn = ({ outside, setting }: Lowering, value: Value): boolean =>
  !setting.region && !setting.constant && wantScratch(outside, originOf(outside, value));

/** The store with which a kernel starts to use some arrays, if it does so and later reads them. */
function firstStore({ body }: Kernel, arrays: ArrayVariable[]): Store | undefined {
  const reads = (stmt: Stmt): boolean =>
    expressionsOf(stmt).some((root) =>
      contains(root, (one) => one.kind === 'load' && arrays.includes(one.array)),
    );
  const first = statementsIn(body).find(
    (stmt) => reads(stmt) || ('array' in stmt && arrays.includes(stmt.array)),
  );
  return first?.kind === 'store' && !reads(first) && someStatement(body, reads) ? first : undefined;
}

const isOfThread = (expr: Expr): boolean => expr.kind === 'builtin' && /Idx|Lane/.test(expr.name);

/** Whether an index is the same in all threads, whatever the data. */
function isCommon(index: Expr, values: Map<Slot, Expr[]>, seen = new Set<Slot>()): boolean {
  return !contains(index, (part) => {
    if (part.kind !== 'read') return part.kind === 'load' || isOfThread(part);
    if (seen.has(part.variable)) return false;
    seen.add(part.variable);
    return values.get(part.variable)?.some((one) => !isCommon(one, values, seen)) ?? false;
  });
}

/** Any captured array can be written. One is meant as scratch space if all threads start by filling the same elements. Gives whether any is. */
export function wantFilledArrays(outside: Outside, kernel: Kernel): boolean {
  const { params, body, boundary } = kernel;
  const originFor = (array: ArrayVariable): js.Name | undefined =>
    originOf(outside, array.owner ?? array);
  const arrays = params.flatMap((param) => (param.kind === 'array' ? (param.fields ?? param) : []));
  const isScratch = (name: js.Name): boolean => {
    const own = arrays.filter((array) => withViews(name).includes(originFor(array)!));
    const first = firstStore(kernel, own);
    if (!first) return false;
    // Across a barrier, or from launch to launch of one thread, it may be meant to carry values.
    const isUnordered = !hasBarrier(body) && someExpression(body, isOfThread);
    const races = boundary.races?.some(({ array, twins }) => !twins && own.includes(array));
    return races || (isUnordered && isCommon(first.index, valuesBySlot(body)));
  };
  const names = [...new Set(arrays.flatMap((array) => originFor(array) ?? []))];
  return names.filter((name) => isScratch(name) && wantScratch(outside, name)).length > 0;
}

export function declareScratch(cx: Lowering, at: Span): void {
  const meanings = new Map<js.Name, Meaning>();
  cx.scratch = {
    meanings,
    uses: new Map(),
    start: { kind: 'object', event: 'create', holder: { name: 'scratch' }, at },
  };
  for (const name of cx.outside.wanted) {
    if (typeof name === 'string') continue;
    const frame = newFrame({ key: `scratch in ${name.at.filename}` });
    cx.inFrame(frame, () => cx.run(declarationOf(name)));
    const meaning = frame.meanings.get(name)!;
    if (meaning.kind === 'variable' && cx.unset.delete(meaning)) cx.emit(assign(meaning, BLANK));
    meanings.set(name, meaning);
  }
  if (meanings.size > 0) cx.emit(cx.scratch.start);
}

/** Undefined unless the name is scratch space. */
export function scratchMeaning(cx: Lowering, name: js.Name, at: Span): Meaning | undefined {
  if (!cx.outside.wanted.has(name)) return undefined;
  // The error has a call inlined, and shows that something is no constant.
  if (!cx.scratch?.meanings.has(name)) throw problem('shadowed-capture', at, name.name);
  if (cx.frame.function) getOrInsert(cx.scratch.uses, name, () => at);
  return cx.scratch.meanings.get(name);
}

const methodsOf =
  (cx: Lowering, object: Meaning | null) =>
  (name: string): js.Func | undefined =>
    object?.kind === 'record' ? propertyOf(cx, object, name)?.method?.function : undefined;

/** Refuses a variable that is read before any statement could have set it. A launch finds the less plain cases. */
function checkSetFirst(cx: Lowering, body: Stmt[], unknown: Map<Variable, string>): void {
  const unset = new Map(unknown);
  visitStatements(body, (stmt) => {
    for (const [expr, conditions] of expressionsOf(stmt).flatMap((root) =>
      loadsWithConditions(root),
    )) {
      const name = expr.kind === 'read' && conditions.length === 0 && unset.get(expr.variable);
      if (name) cx.reporter.report(problem('shared-scratch', expr.at ?? stmt.at!, name, false));
    }
    if (stmt.kind === 'assign') unset.delete(stmt.variable);
  });
}

/** What a scratch variable holds. Each number has its name in the source, and says whether other code may assign it. */
interface Parts {
  numbers: Map<Variable, { path: string; isOpen: boolean }>;
  arrays: Set<ArrayVariable>;
}

function collectParts(
  cell: Cell,
  path: string,
  name: js.Name,
  isOpen: boolean,
  parts: Parts,
): void {
  if (cell.kind === 'variable') parts.numbers.set(cell, { path, isOpen });
  if (cell.kind === 'array' || cell.kind === 'collection')
    for (const array of arraysIn(cell)) if (array.space === 'private') parts.arrays.add(array);
  if (cell.kind !== 'record') return;
  const owners: (js.Name | js.Func)[] = [name];
  for (const brand of brandsOf(cell)) {
    const found = 'find' in brand ? brand.find() : undefined;
    if (brand.kind === 'instance') owners.push(brand.class.function);
    if (found?.kind === 'pool')
      throw problem(
        'unsupported-syntax',
        name.at,
        'Scratch space with rows',
        'Declare it in the function that uses it.',
      );
    // What is below its length has been pushed since that was set.
    if (found?.kind === 'growable') collectParts(found.count, `${path}.length`, name, true, parts);
    else if (found) collectParts(found, path, name, true, parts);
  }
  for (const [member, inner] of cell.members) {
    const mayChange =
      !isHidden(member, cell) && (cell.tuple || owners.some((one) => isEverAssigned(member, one)));
    collectParts(
      inner,
      cell.tuple ? `${path}[${member}]` : `${path}.${member}`,
      name,
      mayChange,
      parts,
    );
  }
}

export function guardScratch(cx: Lowering, body: Stmt[]): Stmt[] {
  const position = body.indexOf(cx.scratch?.start as Stmt);
  if (position < 0) return body;
  const { meanings, uses } = cx.scratch!;
  const [before, after] = [body.slice(0, position + 1), body.slice(position + 1)];
  const [written, read] = [valuesBySlot(after), readIn(after)];
  const unknown = new Map<Variable, string>();
  const arrays = new Set<ArrayVariable>();
  for (const [name, meaning] of meanings) {
    const [group, at] = [withViews(name), uses.get(name)];
    const parts: Parts = { numbers: new Map(), arrays: new Set() };
    for (const one of group) collectParts(meanings.get(one)!, one.name, one, true, parts);
    for (const array of parts.arrays) arrays.add(array).add(array.viewOf ?? array);
    const slots = [...parts.numbers.keys(), ...parts.arrays];
    const observer = observerOf(
      group,
      cx.setting.region?.loops ?? cx.outside.reached,
      methodsOf(cx, meaning),
    );
    // Only a variable of a module with no marker is tried before a write to it has been seen.
    if (at && !slots.some((slot) => written.has(slot)) && !cx.outside.site.owns(name))
      cx.reporter.report(
        problem('unmarked-helper', at, name.name, true).note('it is declared here', name.at),
      );
    else if (at && !slots.some((slot) => read.has(slot)))
      cx.reporter.report(
        problem(
          'read-only',
          at,
          name.name,
          'it is declared outside the kernel, where all threads share it',
        ),
      );
    else if (observer) cx.reporter.report(problem('shared-scratch', observer, name.name, true));
    else
      for (const [one, { path, isOpen }] of parts.numbers)
        if (isOpen || written.has(one)) unknown.set(one, path);
  }
  checkSetFirst(cx, after, unknown);
  const [marks, tested] = requireWritten(after, [...unknown.keys()], [...arrays]);
  const declarations = [...before, ...marks];
  // In a run of loops, each round that uses it has its own.
  return cx.setting.region
    ? declareAround(tested, declaredIn(declarations), declarations)
    : [...declarations, ...tested];
}
