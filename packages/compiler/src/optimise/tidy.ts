// Removes what lowering leaves behind: copies, unused values, and jumps to where control goes anyway.
import { effectsOf, type Effects } from '../analysis/effects';
import { int, load, not } from '../ir/build';
import {
  isEffect,
  type Expr,
  type Invoke,
  type Label,
  type Routine,
  type Stmt,
  type Variable,
} from '../ir/nodes';
import {
  assignedIn,
  bodiesOf,
  declaredIn,
  expressionsOf,
  isSameList,
  mapBodies,
  mapExpressions,
  rewriter,
  rewriteStatements,
  slotRead,
  visit,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { getOrInsert } from '../maps';
import { dropUncalled } from './functions';

function propagateCopies(body: Stmt[]): Stmt[] {
  const mutable = assignedIn(body);
  const copies = new Map<Variable, Expr>();
  const substitute = (expr: Expr): Expr =>
    (expr.kind === 'read' && copies.get(expr.variable)) || expr;
  const inExpression = rewriter(substitute);
  const run = (statements: Stmt[]): Stmt[] =>
    statements.map((original) => {
      const stmt = copies.size > 0 ? mapExpressions(original, inExpression) : original;
      if (stmt.kind === 'declare' && stmt.value && !mutable.has(stmt.variable)) {
        const { value } = stmt;
        const isCopy =
          value.kind === 'const' || (value.kind === 'read' && !mutable.has(value.variable));
        // A split kernel declares one variable in several loops.
        if (isCopy) copies.set(stmt.variable, value);
        else copies.delete(stmt.variable);
      }
      return mapBodies(stmt, run);
    });
  return run(body);
}

function slotWritten(stmt: Stmt): Slot | undefined {
  if (stmt.kind === 'declare' || stmt.kind === 'assign') return stmt.variable;
  return stmt.kind === 'store' || stmt.kind === 'allocate' ? stmt.array : undefined;
}

function removeUnused(body: Stmt[], effects: Map<Label, Effects>): Stmt[] {
  const local = declaredIn(body);
  const inputs = new Map<Slot, Expr[]>();
  const pending: Expr[] = [];
  const calls: Invoke[] = [];
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'invoke') calls.push(stmt);
    // These statements stay, so their arrays must.
    if (stmt.kind === 'atomic' || stmt.kind === 'packet') pending.push(load(stmt.array, int(0)));
    if (stmt.kind === 'packet') pending.push(load(stmt.lanes, int(0)));
    const slot = slotWritten(stmt);
    if (!slot || !local.has(slot)) return void pending.push(...expressionsOf(stmt));
    getOrInsert(inputs, slot, () => []).push(...expressionsOf(stmt));
  });
  function markUsed(expr: Expr): void {
    const slot = slotRead(expr);
    const given = slot && inputs.get(slot);
    if (!given) return;
    inputs.delete(slot);
    for (const input of given) pending.push(input);
  }
  while (pending.length > 0) visit(pending.pop()!, markUsed);
  const isUnused = (slot: Slot): boolean => inputs.has(slot);
  const isIdle = ({ callee, results }: Invoke): boolean =>
    !effects.get(callee)!.observable && results.every(isUnused);
  // A call that stays sets all its results.
  const set = new Set<Slot>();
  for (const stmt of calls) if (!isIdle(stmt)) for (const result of stmt.results) set.add(result);
  return rewriteStatements(body, (stmt) => {
    if (stmt.kind === 'invoke') return isIdle(stmt) ? [] : stmt;
    if (stmt.kind === 'declare' && isUnused(stmt.variable) && set.has(stmt.variable))
      return { ...stmt, value: undefined };
    if (isEffect(stmt) && stmt.result && inputs.has(stmt.result))
      return stmt.kind === 'warp' ? [] : { ...stmt, result: undefined };
    const slot = slotWritten(stmt);
    return slot && inputs.has(slot) ? [] : stmt;
  });
}

/** The labels at whose end a statement list ends. `nested` ones have no `return` or `continue`. */
interface Ending {
  labels: Label[];
  nested: Label[];
}
const MIDWAY: Ending = { labels: [], nested: [] };
/** Longer chains of early returns stay flat, since drivers limit nesting. */
const MAX_ELSE_CHAIN = 12;

class ControlTidier {
  private readonly used = new Set<Label>();

  constructor(private readonly nestsContinue: boolean) {}

  body(given: Stmt[], ending: Ending, inLoop = false, depth = 0): Stmt[] {
    const result: Stmt[] = [];
    const exits = given.filter((stmt) => stmt.kind === 'if' && stmt.then.at(-1)?.kind === 'jump');
    const mayNest = depth + exits.length <= MAX_ELSE_CHAIN;
    for (const [i, stmt] of given.entries()) {
      const isLast = i === given.length - 1;
      const exit = stmt.kind === 'if' && stmt.otherwise.length === 0 && stmt.then.at(-1);
      if (
        !isLast &&
        exit &&
        exit.kind === 'jump' &&
        ending.nested.includes(exit.label) &&
        mayNest
      ) {
        const otherwise = given.slice(i + 1);
        return [...result, ...this.statement({ ...stmt, otherwise }, ending, false, depth + 1)];
      }
      const ends = isLast || (stmt.kind === 'jump' && ending.labels.includes(stmt.label));
      for (const tidied of this.statement(stmt, ends ? ending : MIDWAY, inLoop, depth))
        result.push(tidied);
      if (stmt.kind === 'jump' || result.at(-1)?.kind === 'jump') break;
    }
    return result;
  }

  private statement(stmt: Stmt, ending: Ending, inLoop: boolean, depth: number): Stmt[] {
    switch (stmt.kind) {
      case 'jump':
        if (ending.labels.includes(stmt.label)) return [];
        this.used.add(stmt.label);
        return [stmt];
      case 'if': {
        const tidy = (body: Stmt[]): Stmt[] => this.body(body, ending, false, depth);
        if (stmt.test.kind === 'const') return tidy(stmt.test.value ? stmt.then : stmt.otherwise);
        const [then, otherwise] = [tidy(stmt.then), tidy(stmt.otherwise)];
        if (then.length > 0) return [{ ...stmt, then, otherwise }];
        return otherwise.length > 0
          ? [{ ...stmt, test: not(stmt.test), then: otherwise, otherwise: [] }]
          : [];
      }
      case 'block': {
        const nested = inLoop ? ending.nested : [...ending.nested, stmt.label];
        const body = this.body(stmt.body, { labels: [...ending.labels, stmt.label], nested });
        return this.used.has(stmt.label) ? [{ ...stmt, body }] : body;
      }
      case 'switch': {
        const tidy = (body: Stmt[]): Stmt[] => this.body(body, ending, false, depth);
        const { subject, cases, otherwise } = stmt;
        if (subject.kind === 'const')
          return tidy(
            cases.find(({ values }) => values.some(({ value }) => value === subject.value))?.body ??
              otherwise,
          );
        const cleaned = mapBodies(stmt, tidy);
        return bodiesOf(cleaned).some(({ length }) => length > 0) ? [cleaned] : [];
      }
      case 'function':
        return [{ ...stmt, body: this.body(stmt.body, { labels: [stmt.label], nested: [] }) }];
      case 'for':
      case 'loop':
        return [{ ...stmt, body: this.body(stmt.body, MIDWAY, !this.nestsContinue) }];
      default:
        return [stmt];
    }
  }
}

/** Removes idle jumps. With `nestsContinue`, `if (c) continue; rest` becomes `if (!c) rest` too. */
export const tidyControl = (body: Stmt[], ends: Label[], nestsContinue = false): Stmt[] =>
  new ControlTidier(nestsContinue).body(body, { labels: ends, nested: [] });

/** `let v; v = x;` becomes `let v = x;`. */
function joinDeclarations(body: Stmt[]): Stmt[] {
  const result: Stmt[] = [];
  const waiting = new Map<Variable, number>();
  for (const stmt of body) {
    if (stmt.kind === 'assign' && waiting.has(stmt.variable)) {
      result[waiting.get(stmt.variable)!] = { kind: 'block', label: { name: '' }, body: [] };
      waiting.delete(stmt.variable);
      result.push({ ...stmt, kind: 'declare' });
      continue;
    }
    if (stmt.kind === 'declare' && !stmt.value) waiting.set(stmt.variable, result.length);
    // A nested statement may assign any of them.
    if (bodiesOf(stmt).length > 0 || stmt.kind === 'invoke') waiting.clear();
    result.push(mapBodies(stmt, joinDeclarations));
  }
  return result.filter((stmt) => stmt.kind !== 'block' || stmt.body.length > 0);
}

/** Bodies that are as tidying left them, by their first statement. */
const tidyBodies = new WeakMap<Stmt, Stmt[]>();

export function tidy<Tidied extends Routine>(routine: Tidied): Tidied {
  if (isSameList(routine.body, tidyBodies.get(routine.body[0]) ?? [])) return routine;
  const control = (body: Stmt[]): Stmt[] => tidyControl(body, [routine.exit]);
  const propagated = propagateCopies(joinDeclarations(control(routine.body)));
  const result = dropUncalled({
    ...routine,
    body: control(removeUnused(propagated, effectsOf(routine))),
  });
  if (result.body.length > 0) tidyBodies.set(result.body[0], result.body);
  return result;
}
