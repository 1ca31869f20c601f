// One loop with all inside it: its counters' ranges, and its uses of the host's arrays.
import { Refusal } from '../../diagnostics/refusal';
import { isRead, read } from '../../ir/build';
import {
  arithmetic,
  counterAfter,
  isAny,
  isDownward,
  isInclusive,
  literal,
  numberIn,
  raw,
  strideOf,
  tripCount,
} from '../../ir/formulas';
import { keyOf } from '../../ir/host';
import { subscriptsOf } from '../../ir/host-rows';
import type { Expr, For, Load, Span, Stmt, Store, Variable } from '../../ir/nodes';
import { COMPARISONS } from '../../ir/ops';
import { changedIn, isOpaque, mentions, partsOf, statementsIn } from '../../ir/uses';
import { escapes, operands, valuesBySlot, type Slot } from '../../ir/walk';
import { Poly, type Unknown } from '../ranges/polynomial';
import { CellTests, type CellUse } from './cells';
import { evaluate, Symbols, USUAL_SIZE } from './symbols';

/** The values of a counter that is an integer, between bounds that are linear in the outer counters. */
export interface Range {
  unknown: Unknown;
  low: Poly;
  high: Poly;
  step: Poly;
  /** The counter does reach both. */
  tight: boolean;
}

export interface Place {
  /** From the outermost. */
  loops: For[];
  conditions: [test: Expr, holds: boolean][];
  /** It happens for every value of those loops' counters. */
  sure: boolean;
}

export interface Access extends Place {
  node: Load | Store;
  /** Absent unless the index is linear in the counters. */
  index?: Poly;
  /** For an array of arrays, from the outermost. The same goes for each. */
  subscripts?: (Poly | undefined)[];
}

/** The least and greatest value, provided that none of `needs` is negative. */
export interface Hull {
  low: Poly;
  high: Poly;
  needs: Poly[];
}

export class Nest {
  readonly symbols = new Symbols();
  readonly assigned: Set<Slot>;
  readonly ranges = new Map<Variable, Range>();
  readonly accesses: Access[] = [];
  /** What the analysis takes for 32-bit integers, by key. */
  readonly integers = new Map<string, Expr>();
  /** The ranges of the loops that run on the host around it. */
  readonly around: Range[] = [];
  readonly hostCounters: Unknown[];
  /** The left shifts that were taken for products. */
  private readonly shifts: Poly[] = [];
  private readonly counters = new Set<Unknown>();
  private values?: Map<Slot, Expr[]>;
  private readonly cellUses: CellUse[] = [];
  readonly cells: CellTests;

  constructor(
    readonly root: For,
    private readonly hostLoops: For[],
  ) {
    this.assigned = changedIn([root]);
    this.hostCounters = hostLoops.map(({ counter }) => this.symbols.of(read(counter)));
    this.visit([root], { loops: [], conditions: [], sure: true });
    this.cells = new CellTests(this, this.cellUses);
    for (const loop of hostLoops) {
      // Such a bound may have a fraction, which must not keep the nest from running.
      const range = this.rangeOf(loop, (expr) => this.polyOf(expr, false));
      if (range) this.around.push(range);
    }
  }

  readonly isInvariant = (expr: Expr): boolean => !isOpaque(expr) && !mentions(expr, this.assigned);

  /** All that a variable, a private array or a table is given. */
  valuesOf(slot: Slot): Expr[] {
    this.values ??= valuesBySlot([this.root]);
    return (slot.kind === 'array' && slot.values) || (this.values.get(slot) ?? []);
  }

  /** Unless it `adds` to `integers`, it uses only what is there, and the host's counters. */
  polyOf(expr: Expr, adds = true): Poly | undefined {
    const leaves: Expr[] = [];
    const isLeaf = (leaf: Expr): boolean =>
      (leaf.kind === 'read' &&
        (this.ranges.has(leaf.variable) ||
          this.hostLoops.some(({ counter }) => counter === leaf.variable))) ||
      (this.isInvariant(leaf) && (adds || this.integers.has(keyOf(leaf))));
    const poly = this.symbols.polyOf(expr, isLeaf, leaves);
    const shifts = partsOf(expr).filter((part) => isAny(part, 'shl') && !this.isInvariant(part));
    if (shifts.length > 0 && !adds) return undefined;
    if (
      !poly ||
      [...poly.terms.values()].some(
        ({ factors }) => factors.filter((one) => this.counters.has(one)).length > 1,
      )
    )
      return undefined;
    for (const leaf of leaves.filter(this.isInvariant)) this.integers.set(keyOf(leaf), leaf);
    this.shifts.push(...shifts.map((shift) => this.symbols.polyOf(shift, isLeaf, [])!));
    return poly;
  }

  /** What must not be negative for the ranges and indexes to be right. */
  get needs(): Poly[] {
    const loops = statementsIn([this.root]).filter((stmt) => stmt.kind === 'for');
    const hulls = this.shifts.map((shift) => this.hullOf(shift, loops));
    return [
      ...[...this.ranges.values()].map(({ step }) => step.minus(1)),
      ...hulls.flatMap(({ low, high, needs }) => [
        low.plus(2 ** 31),
        high.times(-1).plus(2 ** 31 - 1),
        ...needs,
      ]),
    ];
  }

  countersOf(poly: Poly): Unknown[] {
    return [...this.counters].filter((counter) => poly.coefficientOf(counter).constant !== 0);
  }

  private rangeOf(loop: For, polyOf: (expr: Expr) => Poly | undefined): Range | undefined {
    const down = isDownward(loop);
    const inclusive = isInclusive(loop);
    const mayBeFraction = partsOf(loop.to).some(
      (part) => isAny(part, 'div', 'pow', 'sqrt') || numberIn(part)! % 1,
    );
    const rounded = mayBeFraction ? raw(down === inclusive ? 'ceil' : 'floor', loop.to) : loop.to;
    const [first, limit, step] = [loop.from, rounded, strideOf(loop)].map(polyOf);
    if (!first || !limit || !step || this.countersOf(step).length > 0) return undefined;
    const isStepped = step.constant !== 1;
    const lastRound = counterAfter(loop, arithmetic('sub', tripCount(loop), literal(1)));
    const exact = isStepped && this.isInvariant(lastRound) ? polyOf(lastRound) : undefined;
    const last = exact ?? limit.plus(inclusive ? 0 : down ? 1 : -1);
    const [low, high] = down ? [last, first] : [first, last];
    return {
      unknown: this.symbols.of(read(loop.counter)),
      low,
      high,
      step,
      tight: !isStepped || !!exact,
    };
  }

  private requireFixed(array: Expr, at: Span): void {
    if (!this.isInvariant(array))
      throw new Refusal(
        [
          'the array that it uses is not the same in every iteration',
          'Keep the arrays in an array and pick one by its index, or mark the loop inside.',
        ],
        at,
      );
  }

  private note(node: Load | Store, place: Place): void {
    if (!node.array.source) return;
    this.requireFixed(node.array.source, node.at!);
    const subscripts = isAny(node.index, 'cellOf')
      ? subscriptsOf(node.index).map((one) => this.polyOf(one))
      : undefined;
    this.accesses.push({ ...place, node, index: this.polyOf(node.index), subscripts });
  }

  private visitExpression(expr: Expr, place: Place): void {
    const [test] = operands(expr);
    operands(expr).forEach((operand, i) => {
      const isGuarded = i > 0 && isAny(expr, 'and', 'or', 'select');
      const holds = isAny(expr, 'and', 'select') && i === 1;
      this.visitExpression(
        operand,
        isGuarded
          ? { ...place, sure: false, conditions: [...place.conditions, [test, holds]] }
          : place,
      );
    });
    if (expr.kind === 'load') this.note(expr, place);
    if (!isAny(expr, 'cellOf')) return;
    this.requireFixed(expr.args[2], this.root.at!);
    const [row, column] = expr.args.slice(0, 2).map((part) => this.polyOf(part));
    // That makes the width one of the integers.
    if (row && column) this.polyOf(expr);
    this.cellUses.push({ ...place, cell: expr, row, column });
  }

  private visit(body: Stmt[], given: Place): void {
    let place = given;
    for (const stmt of body) {
      const leaves = escapes([stmt]).size > 0;
      const unsure = { ...place, sure: false };
      if (stmt.kind === 'assign') this.visitExpression(stmt.value, place);
      else if (stmt.kind === 'store') {
        for (const part of [stmt.index, stmt.value]) this.visitExpression(part, place);
        this.note(stmt, place);
      } else if (stmt.kind === 'if') {
        this.visitExpression(stmt.test, place);
        this.visit(stmt.then, { ...unsure, conditions: [...place.conditions, [stmt.test, true]] });
        this.visit(stmt.otherwise, {
          ...unsure,
          conditions: [...place.conditions, [stmt.test, false]],
        });
      } else if (stmt.kind === 'for') {
        const range = this.rangeOf(stmt, (expr) => this.polyOf(expr));
        if (range)
          this.counters.add(this.ranges.set(stmt.counter, range).get(stmt.counter)!.unknown);
        this.visit(stmt.body, {
          ...place,
          loops: [...place.loops, stmt],
          sure: place.sure && !leaves && !!range?.tight,
        });
      } else if (stmt.kind === 'loop' || stmt.kind === 'block')
        this.visit(stmt.body, stmt.kind === 'loop' ? unsure : place);
      if (leaves) place = unsure;
    }
  }

  /** Its value at usual sizes. `sizes` has others for some leaves, by key. */
  sample(poly: Poly, sizes = new Map<string, number>()): number {
    const sizeOf = (leaf: Expr): number => {
      const loop = this.hostLoops.find(({ counter }) => isRead(leaf, counter));
      if (loop) return Math.round((evaluate(loop.from, sizeOf) + evaluate(loop.to, sizeOf)) / 2);
      return sizes.get(keyOf(leaf)) ?? USUAL_SIZE;
    };
    return evaluate(this.symbols.exprOf(poly), sizeOf);
  }

  /** Over all values of these loops' counters. */
  hullOf(poly: Poly, loops: For[]): Hull {
    const needs: Poly[] = [];
    const [low, high] = [-1, 1].map((direction) =>
      loops.reduceRight((bound, { counter }) => {
        const range = this.ranges.get(counter);
        if (!range) return bound;
        const slope = bound.coefficientOf(range.unknown);
        const sign = this.sample(slope) < 0 ? -1 : 1;
        if (slope.constant === undefined) needs.push(slope.times(sign));
        return bound.substitute(range.unknown, sign === direction ? range.high : range.low);
      }, poly),
    );
    return { low, high, needs };
  }

  /** What is known at an access, as polynomials that are not negative. Any one of the lists holds. */
  factsAt({ loops, conditions }: Access): Poly[][] {
    const ranges = [
      ...this.around,
      ...loops.flatMap(({ counter }) => this.ranges.get(counter) ?? []),
    ];
    const bounds = ranges.flatMap(({ unknown, low, high, step }) => [
      Poly.of(unknown).minus(low),
      high.minus(Poly.of(unknown)),
      step.minus(1),
    ]);
    return conditions.reduce(
      (cases, [test, holds]) => both(cases, this.casesOf(test, holds)),
      [bounds],
    );
  }

  private casesOf(test: Expr, holds: boolean): Poly[][] {
    if (isAny(test, 'not', 'truthy'))
      return this.casesOf(test.args[0], holds === (test.op === 'truthy'));
    if (isAny(test, 'and', 'or')) {
      const [a, b] = test.args.map((part) => this.casesOf(part, holds));
      return (test.op === 'and') === holds ? both(a, b) : [...a, ...b];
    }
    const [a, b] = isAny(test, ...COMPARISONS, 'looseEq')
      ? test.args.map((side) => this.polyOf(side, false))
      : [];
    if (!a || !b || test.kind !== 'op') return [[]];
    const excess = isAny(test, 'lt', 'le') ? b.minus(a) : a.minus(b);
    const lack = excess.times(-1);
    if (isAny(test, 'eq', 'ne', 'looseEq'))
      return (test.op !== 'ne') === holds ? [[excess, lack]] : [[excess.minus(1)], [lack.minus(1)]];
    return [[(holds ? excess : lack).minus(isAny(test, 'lt', 'gt') === holds ? 1 : 0)]];
  }
}

const MOST_CASES = 4;

const both = (a: Poly[][], b: Poly[][]): Poly[][] =>
  a.length * b.length > MOST_CASES ? a : a.flatMap((x) => b.map((y) => [...x, ...y]));
