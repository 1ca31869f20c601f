import { load, op, read, simplify } from './build';
import {
  isEffect,
  type ArrayVariable,
  type Block,
  type Definition,
  type Effect,
  type Expr,
  type For,
  type Jump,
  type Label,
  type Loop,
  type Stmt,
  type Variable,
} from './nodes';

// Every pass comes through here, so these walks allocate little: a node that does not change is not copied.

const NONE: never[] = [];

/** The list itself, unless `map` changes an item. */
function mapList<Item>(items: Item[], map: (item: Item, position: number) => Item): Item[] {
  let mapped = items;
  for (let i = 0; i < items.length; i++) {
    const item = map(items[i], i);
    if (item !== items[i]) (mapped === items ? (mapped = [...items]) : mapped)[i] = item;
  }
  return mapped;
}

export const isSameList = <Item>(a: Item[], b: Item[]): boolean =>
  a === b || (a.length === b.length && a.every((item, i) => item === b[i]));

export function operands(expr: Expr): Expr[] {
  if (expr.kind === 'op' || expr.kind === 'call') return expr.args;
  return expr.kind === 'load' ? [expr.index] : NONE;
}

/** Rebuilds an expression around mapped operands, and folds the result. */
export function mapOperands(expr: Expr, map: (operand: Expr, position: number) => Expr): Expr {
  switch (expr.kind) {
    case 'op': {
      const args = mapList(expr.args, map);
      return args === expr.args ? expr : simplify({ ...expr, args });
    }
    case 'call': {
      const args = mapList(expr.args, map);
      return args === expr.args ? expr : { ...expr, args };
    }
    case 'load': {
      const index = map(expr.index, 0);
      return index === expr.index ? expr : { ...expr, index };
    }
    default:
      return expr;
  }
}

/** Rewrites an expression from its leaves up. */
export const rewrite = (expr: Expr, rule: (expr: Expr) => Expr): Expr => rewriter(rule)(expr);

export function rewriter(rule: (expr: Expr) => Expr): (expr: Expr) => Expr {
  const run = (expr: Expr): Expr => rule(mapOperands(expr, run));
  return run;
}

export function visit(expr: Expr, visitor: (expr: Expr) => void): void {
  visitor(expr);
  const { kind } = expr;
  if (kind === 'load') visit(expr.index, visitor);
  else if (kind === 'op' || kind === 'call') for (const arg of expr.args) visit(arg, visitor);
}

export function contains(expr: Expr, test: (expr: Expr) => boolean): boolean {
  if (test(expr)) return true;
  const { kind } = expr;
  if (kind !== 'op' && kind !== 'call') return kind === 'load' && contains(expr.index, test);
  for (const arg of expr.args) if (contains(arg, test)) return true;
  return false;
}

/** A statement's own expressions, without those of the statements inside it. */
export function expressionsOf(stmt: Stmt): Expr[] {
  switch (stmt.kind) {
    case 'declare':
    case 'assign':
      return stmt.value ? [stmt.value] : [];
    case 'store':
      return stmt.mask ? [stmt.index, stmt.value, stmt.mask] : [stmt.index, stmt.value];
    case 'packet':
      return [stmt.index];
    case 'if':
      return [stmt.test];
    case 'switch':
      return [stmt.subject];
    case 'for':
      return [stmt.from, stmt.to, stmt.step];
    case 'atomic':
      return [stmt.index, ...stmt.args];
    default:
      return 'args' in stmt ? stmt.args : NONE;
  }
}

export function mapExpressions(stmt: Stmt, map: (expr: Expr) => Expr): Stmt {
  const { kind } = stmt;
  // Most statements are these.
  if (kind === 'declare' || kind === 'assign') {
    const value = stmt.value && map(stmt.value);
    return value === stmt.value ? stmt : { ...stmt, value: value! };
  }
  const own = expressionsOf(stmt);
  const mapped = mapList(own, (expr) => map(expr));
  if (mapped === own) return stmt;
  const [a, b, c] = mapped;
  switch (kind) {
    case 'store':
      return { ...stmt, index: a, value: b, mask: c };
    case 'packet':
      return { ...stmt, index: a };
    case 'if':
      return { ...stmt, test: a };
    case 'switch':
      return { ...stmt, subject: a };
    case 'for':
      return { ...stmt, from: a, to: b, step: c };
    case 'atomic':
      return { ...stmt, index: a, args: mapped.slice(1) };
    default:
      return { ...stmt, args: mapped } as Stmt;
  }
}

export const isLoop = (stmt: Stmt): stmt is Loop | For =>
  stmt.kind === 'loop' || stmt.kind === 'for';

/** Whether it has one body, which a jump to its label leaves. */
export function isLabelled(stmt: Stmt): stmt is Loop | For | Block | Definition {
  const { kind } = stmt;
  return kind === 'loop' || kind === 'for' || kind === 'block' || kind === 'function';
}

/** The variables that an effect or a call sets. */
export function resultsOf(stmt: Stmt): Variable[] {
  if (stmt.kind === 'invoke') return stmt.results;
  return isEffect(stmt) && stmt.result ? [stmt.result] : [];
}

export function bodiesOf(stmt: Stmt): Stmt[][] {
  switch (stmt.kind) {
    case 'if':
      return [stmt.then, stmt.otherwise];
    case 'switch':
      return [...stmt.cases.map(({ body }) => body), stmt.otherwise];
    case 'loop':
    case 'for':
    case 'block':
    case 'function':
      return [stmt.body];
    default:
      return NONE;
  }
}

export function mapBodies(stmt: Stmt, map: (body: Stmt[]) => Stmt[]): Stmt {
  switch (stmt.kind) {
    case 'if': {
      const then = map(stmt.then);
      const otherwise = map(stmt.otherwise);
      return isSameList(then, stmt.then) && isSameList(otherwise, stmt.otherwise)
        ? stmt
        : { ...stmt, then, otherwise };
    }
    case 'switch': {
      const cases = stmt.cases.map(({ values, body }) => ({ values, body: map(body) }));
      return { ...stmt, cases, otherwise: map(stmt.otherwise) };
    }
    case 'loop':
    case 'for':
    case 'block':
    case 'function': {
      const body = map(stmt.body);
      return isSameList(body, stmt.body) ? stmt : { ...stmt, body };
    }
    default:
      return stmt;
  }
}

/** Rewrites statements from the innermost out. A rule may give any number of statements. */
export function rewriteStatements(body: Stmt[], rule: (stmt: Stmt) => Stmt | Stmt[]): Stmt[] {
  function run(statements: Stmt[]): Stmt[] {
    let rewritten: Stmt[] | undefined;
    for (let i = 0; i < statements.length; i++) {
      const given = rule(mapBodies(statements[i], run));
      if (!rewritten && given === statements[i]) continue;
      rewritten ??= statements.slice(0, i);
      if (!Array.isArray(given)) rewritten.push(given);
      else for (const one of given) rewritten.push(one);
    }
    return rewritten ?? statements;
  }
  return run(body);
}

export function rewriteExpressions(body: Stmt[], rule: (expr: Expr) => Expr): Stmt[] {
  const run = rewriter(rule);
  return rewriteStatements(body, (stmt) => mapExpressions(stmt, run));
}

export function visitStatements(body: Stmt[], visitor: (stmt: Stmt) => void): void {
  for (let i = 0; i < body.length; i++) {
    visitor(body[i]);
    const inner = bodiesOf(body[i]);
    for (let j = 0; j < inner.length; j++) visitStatements(inner[j], visitor);
  }
}

export function visitExpressions(body: Stmt[], visitor: (expr: Expr) => void): void {
  visitStatements(body, (stmt) => {
    for (const expr of expressionsOf(stmt)) visit(expr, visitor);
  });
}

export function someStatement(body: Stmt[], test: (stmt: Stmt) => boolean): boolean {
  for (let i = 0; i < body.length; i++) {
    if (test(body[i])) return true;
    const inner = bodiesOf(body[i]);
    for (let j = 0; j < inner.length; j++) if (someStatement(inner[j], test)) return true;
  }
  return false;
}

export function someExpression(body: Stmt[], test: (expr: Expr) => boolean): boolean {
  return someStatement(body, (stmt) => expressionsOf(stmt).some((expr) => contains(expr, test)));
}

export const hasBarrier = (body: Stmt[]): boolean =>
  someStatement(body, (stmt) => stmt.kind === 'barrier' || stmt.kind === 'agree');
/** Whether all the threads of a block must run a statement, or none. */
export const isCollective = ({ kind }: Stmt): boolean =>
  kind === 'barrier' || kind === 'agree' || kind === 'warp' || kind === 'multiply';

export const jumpsTo = (body: Stmt[], label: Label): boolean =>
  someStatement(body, (stmt) => stmt.kind === 'jump' && stmt.label === label);
/** Whether a thread can get to the end of a body. */
export function mayComplete(body: Stmt[]): boolean {
  const last = body.at(-1);
  if (last?.kind === 'if' || last?.kind === 'switch') return bodiesOf(last).some(mayComplete);
  if (last?.kind !== 'block' && last?.kind !== 'loop') return last?.kind !== 'jump';
  return jumpsTo(last.body, last.label) || (last.kind === 'block' && mayComplete(last.body));
}

export const mayFault = (expr: Expr): boolean =>
  (expr.kind === 'load' && expr.guarded) || (expr.kind === 'op' && expr.op === 'check');

/** It must not run unless its value is wanted. */
export const isLazy = (expr: Expr): boolean =>
  expr.kind === 'load' ||
  expr.kind === 'call' ||
  (expr.kind === 'op' && (expr.op === 'check' || expr.op === 'rem' || expr.op === 'divTrunc'));

export const hasLoad = (expr: Expr): boolean => contains(expr, ({ kind }) => kind === 'load');

/** The jumps in a body that leave it. */
export function escapes(body: Stmt[]): Set<Jump> {
  const own = new Set<Label>();
  const jumps = new Set<Jump>();
  visitStatements(body, (stmt) => {
    if (isLabelled(stmt)) own.add(stmt.label);
    if (stmt.kind === 'jump' && !own.has(stmt.label)) jumps.add(stmt);
  });
  return jumps;
}

/** The variables that a body changes after their declaration. */
export function assignedIn(body: Stmt[]): Set<Variable> {
  const assigned = new Set<Variable>();
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'assign' || stmt.kind === 'agree') assigned.add(stmt.variable);
    else if ('args' in stmt) for (const result of resultsOf(stmt)) assigned.add(result);
  });
  return assigned;
}

export function declaredIn(body: Stmt[]): Set<Variable | ArrayVariable> {
  const declared = new Set<Variable | ArrayVariable>();
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'declare') declared.add(stmt.variable);
    if (stmt.kind === 'allocate') declared.add(stmt.array);
    if (stmt.kind === 'for') declared.add(stmt.counter);
  });
  return declared;
}

export const arraysDeclaredIn = (body: Stmt[]): ArrayVariable[] =>
  [...declaredIn(body)].filter((slot) => slot.kind === 'array');

/** Where a value is kept: a variable, or the elements of an array. */
export type Slot = Variable | ArrayVariable;

export function slotRead(expr: Expr): Slot | undefined {
  if (expr.kind === 'read') return expr.variable;
  return expr.kind === 'load' ? expr.array : undefined;
}

export function readIn(body: Stmt[]): Set<Slot | undefined> {
  const slots = new Set<Slot | undefined>();
  visitExpressions(body, (expr) => slots.add(slotRead(expr)));
  return slots;
}

/** The variables and arrays that a body declares, reads or changes. */
export function mentionedIn(body: Stmt[]): Set<Slot> {
  const slots = new Set<Slot>();
  visitStatements(body, (stmt) => {
    if ('variable' in stmt) slots.add(stmt.variable);
    if ('array' in stmt) slots.add(stmt.array);
    if ('args' in stmt) for (const result of resultsOf(stmt)) slots.add(result);
  });
  visitExpressions(body, (expr) => {
    const slot = slotRead(expr);
    if (slot) slots.add(slot);
  });
  return slots;
}

/** Once it is typed: an expression of which an effect's result is another value. */
function resultLike(stmt: Effect): Expr | undefined {
  if (stmt.kind === 'atomic') return load(stmt.array, stmt.index);
  return stmt.kind === 'warp' && stmt.op === 'shuffle' ? stmt.args[0] : undefined;
}

/** Every value that is put into each slot. A function's parameter gets those of all its calls. */
export function valuesBySlot(body: Stmt[]): Map<Slot, Expr[]> {
  const values = new Map<Slot, Expr[]>();
  const put = (slot: Slot, value?: Expr): void => {
    if (!values.has(slot)) values.set(slot, []);
    if (value) values.get(slot)!.push(value);
  };
  const functions = new Map<Label, Definition>();
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'declare' || stmt.kind === 'assign') put(stmt.variable, stmt.value);
    else if (stmt.kind === 'store') put(stmt.array, stmt.value);
    else if (stmt.kind === 'allocate' && stmt.array.literal && !stmt.values) put(stmt.array);
    else if (stmt.kind === 'allocate') stmt.values?.forEach((value) => put(stmt.array, value));
    else if (isEffect(stmt) && stmt.result) put(stmt.result, stmt.like ?? resultLike(stmt));
    else if (stmt.kind === 'for') {
      const { counter, from, step } = stmt;
      put(counter, from);
      put(counter, op('add', [read(counter), step]));
    } else if (stmt.kind === 'function') {
      functions.set(stmt.label, stmt);
      for (const own of [...stmt.params, ...stmt.results]) put(own);
    } else if (stmt.kind === 'invoke') {
      const callee = functions.get(stmt.callee);
      callee?.params.forEach((param, i) => put(param, stmt.args[i]));
      stmt.results.forEach((result, i) => put(result, callee && read(callee.results[i])));
    }
  });
  return values;
}

/** Replaces each outermost expression that `replacement` has another for. */
export function replacing(body: Stmt[], replacement: (expr: Expr) => Expr | undefined): Stmt[] {
  const run = (expr: Expr): Expr => replacement(expr) ?? mapOperands(expr, run);
  return rewriteStatements(body, (stmt) => mapExpressions(stmt, run));
}
