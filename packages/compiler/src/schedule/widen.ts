// A short loop over consecutive elements moves them in accesses of up to 16 bytes. Where the loop
// tests its index, one test of the last lane chooses between that and the loop as it was written.
import { divisibility, Round, type Multiple } from '../analysis/indexes';
import {
  bool,
  countedLoop,
  declare,
  int,
  isOp,
  lengthOf,
  load,
  op,
  plain,
  read,
  variable,
  when,
} from '../ir/build';
import { sameExpression } from '../ir/compare';
import { countOf } from '../ir/expand';
import type { ArrayVariable, Expr, For, Kernel, Load, Stmt, Store, Variable } from '../ir/nodes';
import {
  contains,
  expressionsOf,
  isCollective,
  mapBodies,
  mapExpressions,
  mapOperands,
  mayFault,
  operands,
  rewriteStatements,
  someStatement,
  visitExpressions,
  visitStatements,
} from '../ir/walk';
import { tidy } from '../optimise/tidy';
import { coldLoops } from '../optimise/unroll';
import { lanesFor } from './packets';

export interface Widened {
  kernel: Kernel;
  /** The buffers that must start on a multiple of `width` elements. */
  arrays: ArrayVariable[];
  width: number;
  multiples: Multiple[];
}

type Access = Load | Store;

/** The accesses to one array at one index. */
interface Group {
  array: ArrayVariable;
  index: Expr;
  accesses: Access[];
  /** What all of them stand under, outermost first, with no guard among them. */
  conditions: Expr[];
  multiples: Multiple[];
}

/** Where the rounds hold more statements than this, loads matter little, and drivers compile slowly. */
const MAX_UNROLLED = 256;

const upTo = (counter: Variable, count: number, body: Stmt[], unrolled = true): Stmt[] =>
  countedLoop(counter, [int(0), int(count), int(1)], body).map((loop) =>
    unrolled ? { ...loop, unroll: 'all' } : loop,
  );

const conjuncts = (test: Expr): Expr[] =>
  isOp(test, 'and') ? test.args.flatMap(conjuncts) : [test];

/** Each access that runs whenever some conditions hold, with those. */
function accessesIn(body: Stmt[]): Map<Access, Expr[]> {
  const found = new Map<Access, Expr[]>();
  const inExpression = (expr: Expr, under: Expr[]): void => {
    if (expr.kind === 'load' && !found.has(expr)) found.set(expr, under);
    const [first, second] = operands(expr);
    if (isOp(expr, 'or')) return inExpression(first, under);
    if (!isOp(expr, 'select') && !isOp(expr, 'and'))
      return operands(expr).forEach((operand) => inExpression(operand, under));
    inExpression(first, under);
    inExpression(second, [...under, ...conjuncts(first)]);
  };
  const inBody = (statements: Stmt[], under: Expr[]): void => {
    for (const stmt of statements) {
      for (const expr of expressionsOf(stmt)) inExpression(expr, under);
      if (stmt.kind === 'store') found.set(stmt, under);
      if (stmt.kind === 'if') inBody(stmt.then, [...under, ...conjuncts(stmt.test)]);
    }
  };
  inBody(body, []);
  return found;
}

const isMovable = ({ space, owner, narrow, length }: ArrayVariable): boolean =>
  space === 'buffer'
    ? !owner
    : space === 'shared' && length!.kind === 'const' && (!narrow || narrow === 'f16');

class Widener {
  readonly groups: Group[] = [];
  width = 0;
  private readonly needsOf: ReturnType<typeof divisibility>;

  constructor(kernel: Kernel) {
    this.needsOf = divisibility(kernel);
  }

  body(body: Stmt[]): Stmt[] {
    return body.flatMap((given) => {
      if (given.kind === 'function') return [given];
      const counted = given.kind === 'for' && countOf(given);
      const widened = counted && this.loop(given, counted.first, counted.count);
      return widened || [mapBodies(given, (inner) => this.body(inner))];
    });
  }

  /** What makes an expression step by one from a multiple of the width, so that it cannot wrap. */
  private consecutive(round: Round, expr: Expr, first: number, width: number): Multiple[] | void {
    if (expr.type === 'i32' && round.slope(expr) === 1)
      return this.needsOf(round.at(expr, int(first)), width);
  }

  /** What makes a condition hold in every lane if it holds in the last. */
  private prefix(round: Round, test: Expr, first: number, width: number): Multiple[] | void {
    if (round.slope(test) === 0) return [];
    if (isOp(test, 'and')) {
      const needs = test.args.map((part) => this.prefix(round, part, first, width));
      return needs.every(Boolean) ? (needs.flat() as Multiple[]) : undefined;
    }
    if (test.kind !== 'op' || !/^(lt|le|gt|ge|within)$/.test(test.op)) return undefined;
    const [index, bound] = test.op[0] === 'g' ? test.args.toReversed() : test.args;
    if (round.slope(bound) === 0) return this.consecutive(round, index, first, width);
  }

  private groupsOf(round: Round, body: Stmt[], first: number, width: number): Group[] {
    const groups: Group[] = [];
    for (const [access, conditions] of accessesIn(body)) {
      const { array } = access;
      if (!isMovable(array) || (width > 4 && !array.narrow)) continue;
      const index = round.expand(access.index);
      const needs = [
        this.consecutive(round, index, first, width),
        ...conditions.map((test) => this.prefix(round, round.expand(test), first, width)),
      ];
      if (!needs.every(Boolean)) continue;
      const alike = (other: Group): boolean =>
        other.array === array && sameExpression(other.index, index);
      if (!groups.some(alike))
        groups.push({ array, index, accesses: [], conditions: [], multiples: [] });
      const group = groups.find(alike)!;
      group.accesses.push(access);
      group.conditions.push(...conditions);
      group.multiples.push(...(needs.flat() as Multiple[]));
    }

    const all: (Expr | Stmt)[] = [];
    visitStatements(body, (stmt) => all.push(stmt));
    visitExpressions(body, (expr) => all.push(expr));
    // An array that the loop changes must be in the lanes for every use.
    return groups.filter(({ array, accesses }) => {
      const uses = all.filter(
        (node) => node.kind !== 'length' && 'array' in node && node.array === array,
      );
      return (
        uses.every((use) => use.kind === 'load') ||
        uses.every((use) => accesses.includes(use as Access))
      );
    });
  }

  private loop(loop: For, first: number, count: number): Stmt[] | undefined {
    const { body } = loop;
    if (someStatement(body, (stmt) => isCollective(stmt) || stmt.kind === 'invoke'))
      return undefined;
    const round = new Round(loop.counter, body);
    let size = 1;
    visitStatements(body, () => size++);
    const options = [8, 4, 2]
      .filter((width) => count % width === 0 && width * size <= MAX_UNROLLED)
      .map((width) => ({ width, groups: this.groupsOf(round, body, first, width) }));
    const most = Math.max(0, ...options.map(({ groups }) => groups.length));
    if (most === 0) return undefined;
    const { width, groups } = options.find((option) => option.groups.length === most)!;
    this.groups.push(...groups);
    this.width = Math.max(this.width, width);

    const packets = count / width;
    const number = variable('packet', 'i32');
    const start = plain('add', int(first), plain('mul', read(number), int(width)));
    const one = onePacket(loop, round, groups, packets > 1 ? start : int(first), width);
    const unrolled = count * size <= MAX_UNROLLED || loop.unroll === 'all';
    return packets > 1 ? upTo(number, packets, one, unrolled) : one;
  }
}

/** The rounds of a loop from `start` on that fill one packet. */
function onePacket(loop: For, round: Round, groups: Group[], start: Expr, width: number): Stmt[] {
  const { body } = loop;
  const [lane, counter] = [variable('lane', 'i32'), variable(loop.counter.name, 'i32')];
  const eachLane = (statements: Stmt[]): Stmt[] =>
    upTo(lane, width, [
      declare(counter, plain('add', start, read(lane))),
      ...rewriteStatements(statements, (stmt) =>
        mapExpressions(stmt, (expr) => round.at(expr, read(counter))),
      ),
    ]);

  const held = new Map(groups.map((group) => [group, lanesFor(group.array, width)]));
  const lanesOf = new Map<object, ArrayVariable>(
    groups.flatMap((group) => group.accesses.map((access) => [access, held.get(group)!])),
  );
  const conditions = new Set(groups.flatMap((group) => group.conditions));
  const inLanes = (expr: Expr): Expr => {
    if (conditions.has(expr)) return bool(true);
    return lanesOf.has(expr) ? load(lanesOf.get(expr)!, read(lane)) : mapOperands(expr, inLanes);
  };
  const whole = (statements: Stmt[]): Stmt[] =>
    statements.flatMap((given) => {
      const stmt = mapBodies(mapExpressions(given, inLanes), whole);
      if (stmt.kind === 'if' && stmt.test.kind === 'const' && stmt.test.value) return stmt.then;
      const array = lanesOf.get(given);
      return array ? { ...(stmt as Store), array, index: read(lane), guarded: false } : stmt;
    });
  const inner = whole(body);

  // A copy needs no lanes of its own.
  const effects = inner.filter((stmt) => stmt.kind !== 'declare');
  const [only] = effects;
  const [from, to] = groups;
  const copies =
    groups.length === 2 &&
    groups.every(({ accesses }) => accesses.length === 1) &&
    effects.length === 1 &&
    only.kind === 'store' &&
    only.array === held.get(to) &&
    sameExpression(new Round(lane, inner).expand(only.value), load(held.get(from)!, read(lane))) &&
    from.array.narrow === to.array.narrow &&
    !inner.some((stmt) => stmt !== only && expressionsOf(stmt).some(mayFaultIn));
  if (copies) held.set(to, held.get(from)!);

  const move = (direction: 'load' | 'store'): Stmt[] =>
    groups
      .filter(({ accesses }) => accesses.some(({ kind }) => kind === direction))
      .map((group) => ({
        kind: 'packet',
        direction,
        array: group.array,
        lanes: held.get(group)!,
        index: round.at(group.index, start),
      }));
  const fast: Stmt[] = [
    ...[...new Set(held.values())].map((array): Stmt => ({
      kind: 'allocate',
      array,
      zeroed: false,
    })),
    ...move('load'),
    ...(copies ? [] : eachLane(inner)),
    ...move('store'),
  ];

  const guards = groups
    .filter(({ accesses }) => accesses.some(({ guarded }) => guarded))
    .map(({ array, index }) => op('within', [index, lengthOf(array)]));
  const tests = [...[...conditions].map((test) => round.expand(test)), ...guards]
    .filter((test, i, all) => all.findIndex((other) => sameExpression(test, other)) === i)
    .map((test) => round.at(test, plain('add', start, int(width - 1))));
  if (tests.length === 0) return fast;
  const marked = (statements: Stmt[]): Stmt[] =>
    statements.map((stmt) =>
      lanesOf.has(stmt) ? { ...(stmt as Store), inPacket: true } : mapBodies(stmt, marked),
    );
  const test = tests.reduce((a, b) => op('and', [a, b]));
  return [when(test, fast, coldLoops(eachLane(marked(body))))];
}

const mayFaultIn = (expr: Expr): boolean => contains(expr, mayFault);

/** Undefined if the kernel has no such loop. The arguments must not share memory. */
export function widen(kernel: Kernel): Widened | undefined {
  if (!someStatement(kernel.body, (stmt) => stmt.kind === 'for')) return undefined;
  const widener = new Widener(kernel);
  const body = widener.body(kernel.body);
  const { groups, width } = widener;
  if (groups.length === 0) return undefined;
  const multiples = groups.flatMap((group) => group.multiples).sort((a, b) => a[1] - b[1]);
  return {
    kernel: tidy({ ...kernel, body }),
    arrays: [...new Set(groups.map(({ array }) => array))].filter(
      ({ space }) => space === 'buffer',
    ),
    width,
    multiples: [...new Map(multiples)],
  };
}
