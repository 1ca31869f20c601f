// Lets an iteration walk a tree or a list. The host puts all objects that the links lead to into one array of records,
// so a variable that follows links holds an element of that, and a link is a column of positions.
//
//   n = tree                                     n = tree.[nodes][tree.[position]]
//   loop { … n = n.left }               =>       loop { … n = tree.[nodes][n.left.[position]] }
import { EACH, NODES, NO_NODES, POSITION } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { BLANK, load, read } from '../../ir/build';
import { armsOf, isAny, literal, numberIn, raw } from '../../ir/formulas';
import { columnIn, distinct, hostArray, isPath, member, replaced, stepOf } from '../../ir/host';
import type { Expr, Op, Stmt, Variable } from '../../ir/nodes';
import { changedIn, loadedIn, mentions, partsIn } from '../../ir/uses';
import {
  bodiesOf,
  isLoop,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  type Slot,
} from '../../ir/walk';
import { isElement, isInside } from './edges';

/** The variable or the private array that a value is read from, or reached from by members and indexes. */
function rootOf(expr: Expr): Slot | undefined {
  if (isAny(expr, 'member')) return rootOf(expr.args[0]);
  return expr.kind === 'load' && expr.array.source ? rootOf(expr.array.source) : slotRead(expr);
}

const isCopy = (arm: Expr): boolean => !!rootOf(arm) && rootOf(arm) === slotRead(arm);

const setOutsideLoops = (body: Stmt[]): Slot[] =>
  body.flatMap((stmt) => {
    if (stmt.kind === 'assign') return stmt.variable;
    return isLoop(stmt) ? [] : bodiesOf(stmt).flatMap(setOutsideLoops);
  });

class Flow {
  private readonly given: Map<Slot, Expr[]>;
  private readonly sources = new Map<Slot, Set<Slot>>();

  constructor(body: Stmt[]) {
    this.given = valuesBySlot(body);
  }

  get slots(): Slot[] {
    return [...this.given.keys()].filter((slot) => slot.kind === 'variable' || !slot.source);
  }

  armsOf(slot: Slot): Expr[] {
    return (this.given.get(slot) ?? []).flatMap(armsOf).filter((arm) => arm !== BLANK);
  }

  /** All that its values are copied or reached from. */
  sourcesOf(slot: Slot): Set<Slot> {
    if (this.sources.has(slot)) return this.sources.get(slot)!;
    const rootsOf = (one: Slot): Slot[] => this.armsOf(one).flatMap((arm) => rootOf(arm) ?? []);
    const all = new Set(rootsOf(slot));
    for (const one of all) for (const root of rootsOf(one)) all.add(root);
    this.sources.set(slot, all);
    return all;
  }

  /** The slots whose values go round with those of this one, if a link is followed on the way. */
  walkOf(slot: Slot): Slot[] {
    const cycle = [...this.sourcesOf(slot)].filter((one) => this.sourcesOf(one).has(slot));
    const isLink = (arm: Expr): boolean => !isCopy(arm) && cycle.includes(rootOf(arm)!);
    return cycle.some((one) => this.armsOf(one).some(isLink)) ? cycle : [];
  }

  /** Whether it only ever has the host's own objects, which are in no array. */
  isOfHost(slot: Slot | undefined): boolean {
    const isPlain = (one: Slot): boolean =>
      this.armsOf(one).every((arm) => isPath(arm) || isAny(arm, 'nothing'));
    return slot?.kind === 'variable' && [slot, ...this.sourcesOf(slot)].every(isPlain);
  }

  withoutAliases(expr: Expr): Expr {
    return replaced(expr, (variable) => {
      const [value, ...others] = this.armsOf(variable);
      const isAlias =
        !variable.outer &&
        this.given.get(variable)?.length === 1 &&
        others.length === 0 &&
        value &&
        isPath(value);
      const path = isAlias && !this.sourcesOf(variable).has(variable) && this.withoutAliases(value);
      return path && !this.given.has(rootOf(path)!) ? path : undefined;
    });
  }
}

/** A loop that itself goes along a list stays on the host, and has each object's arrays as they are. */
function walkersIn(body: Stmt[], flow: Flow, isOwn: (variable: Variable) => boolean): Set<Slot> {
  const onHost = setOutsideLoops(body);
  const isOfIteration = (slot: Slot): boolean =>
    slot.kind === 'array' || (!onHost.includes(slot) && isOwn(slot));
  const walkers = new Set(
    flow.slots.filter((slot) => {
      const walk = slot.kind === 'array' || flow.armsOf(slot).length > 1 ? flow.walkOf(slot) : [];
      return walk.length > 0 && walk.every(isOfIteration);
    }),
  );
  for (const slot of walkers)
    for (const arm of flow.armsOf(slot)) {
      const root = rootOf(flow.withoutAliases(arm));
      if (!root || flow.armsOf(root).length === 0 || !isOfIteration(root)) continue;
      if (flow.isOfHost(root) || (isCopy(arm) && flow.sourcesOf(root).has(slot))) walkers.add(root);
    }
  return walkers;
}

export function followLinks(body: Stmt[], isOwn: (variable: Variable) => boolean): Stmt[] {
  const flow = new Flow(body);
  const walkers = walkersIn(body, flow, isOwn);
  const changed = changedIn(body);
  const start = [...walkers]
    .flatMap((slot) => [...flow.sourcesOf(slot)])
    .find(
      (slot): slot is Variable => slot.kind === 'variable' && !!slot.outer && !changed.has(slot),
    );
  if (!start) return body;
  const nodes = hostArray(member(read(start), NODES));
  const nothing = (value: undefined | null): Expr =>
    load(nodes, literal(NO_NODES.indexOf(value)), false);

  function asNode(value: Expr): Expr {
    if (value === BLANK || (isCopy(value) && walkers.has(rootOf(value)!))) return value;
    if (isAny(value, 'select'))
      return raw('select', value.args[0], ...value.args.slice(1).map(asNode));
    if (isAny(value, 'nothing')) return nothing(numberIn(value.args[0]) === 1 ? undefined : null);
    // references.ts refuses what is no object.
    if (!rootOf(value)) return value;
    const node = load(nodes, member(flow.withoutAliases(value), POSITION), false, value.at);
    return isElement(value) && value.index.kind !== 'const'
      ? raw('select', isInside(value), node, nothing(undefined))
      : node;
  }
  return rewriteStatements(body, (stmt) =>
    (stmt.kind === 'assign' && walkers.has(stmt.variable)) ||
    (stmt.kind === 'store' && walkers.has(stmt.array))
      ? { ...stmt, value: asNode(stmt.value) }
      : stmt,
  );
}

/** The objects at some steps from a value of the host. With no `from`, the steps are a link, and start at each node. */
export interface Route {
  from?: Expr;
  steps: string[];
}

/** What the host follows to find the nodes, once records.ts has made columns. */
export function routesIn(body: Stmt[]): Route[] {
  const changed = changedIn(body);
  const paths = [...loadedIn(body).flatMap(({ source }) => source ?? []), ...partsIn(body)];
  return distinct(paths.filter((path) => isPath(path) && stepOf(path) === POSITION)).flatMap(
    (path): Route[] => {
      const [owner] = (path as Op).args;
      const column = columnIn(owner);
      if (column && stepOf(column.array) === NODES) return [{ steps: column.names }];
      if (mentions(owner, changed))
        throw new Refusal(
          [
            'it follows links from an object that it also replaces',
            'Read the first object into a constant before the loop.',
          ],
          body[0].at!,
        );
      return [
        column
          ? { from: column.array, steps: [EACH, ...column.names] }
          : { from: owner, steps: [] },
      ];
    },
  );
}
