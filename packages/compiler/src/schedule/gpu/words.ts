// Moves bytes as the words that they lie in.
//
//   let red = a[4 * p]                    packet word = a[4 * p]        a driver merges the loads of one word
//   for (c = 0; c < 4; c += 1) {    =>    let red = word[0]
//     b[4 * p + c] = red                  for (c = 0; c < 4; c += 1) { own[c] = red }
//   }                                     packet b[4 * p] = own
//
// A word is stored whole only where a thread touches no other of that array, and is sure to write in it.
import { Algebra } from '../../analysis/algebra';
import { isAlwaysEvaluated } from '../../analysis/cost';
import { Poly, type Unknown } from '../../analysis/ranges/polynomial';
import { int, lengthOf, load, op } from '../../ir/build';
import { countOf } from '../../ir/expand';
import { elementBytes } from '../../ir/layout';
import type { ArrayVariable, Expr, For, Stmt, Variable } from '../../ir/nodes';
import {
  escapes,
  mapBodies,
  mapExpressions,
  mapOperands,
  rewriteExpressions,
  rewriteStatements,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { lanesFor } from '../packets';
import { accessesIn, isWrite } from '../threads/accesses';
import { allocate, sum } from './form';

export const WORD = 4;
const MOST_ROUNDS = 8;

export const isBytes = (array: ArrayVariable): boolean =>
  array.space === 'buffer' && !array.owner && elementBytes(array) === 1;

/** An index as a multiple of four, and the rest, which is a constant once the short loops are unrolled. */
interface Parts {
  word: Poly;
  rest: Poly;
  /** The launch's values that four must divide. */
  multiples: Expr[];
  counters: Variable[];
}

export class Words {
  readonly body: Stmt[];
  readonly arrays = new Set<ArrayVariable>();
  readonly needs: Expr[] = [];
  private readonly algebra: Algebra;
  private readonly short = new Map<Unknown, For>();
  private readonly unrolling = new Set<Variable>();

  constructor(
    given: Stmt[],
    params: Slot[],
    /** They tell threads apart. */
    private readonly indexes: Variable[],
  ) {
    this.algebra = new Algebra(given, params);
    visitStatements(given, (stmt) => {
      if (stmt.kind === 'for' && (countOf(stmt)?.count ?? Infinity) <= MOST_ROUNDS)
        this.short.set(this.algebra.unknownOf(stmt.counter), stmt);
    });
    const written = accessesIn(given).filter(
      (access) => isWrite(access) && isBytes(access.node.array),
    );
    const arrays = [...new Set(written.map(({ node }) => node.array))];
    const body = arrays.reduce((code, array) => this.owning(given, code, array) ?? code, given);
    this.body = rewriteStatements(this.reading(body), (stmt) =>
      stmt.kind === 'for' && this.unrolling.has(stmt.counter)
        ? { ...stmt, unroll: 'all', cold: false }
        : stmt,
    );
  }

  private partsOf(index: Expr): Parts | undefined {
    const { algebra } = this;
    const parts: Parts = { word: Poly.of(0), rest: Poly.of(0), multiples: [], counters: [] };
    if (!algebra.isStable(index) || algebra.readsMemory(index) || !algebra.expand(index)) return;
    for (const term of algebra.poly(index).terms.values()) {
      const { coefficient, factors } = term;
      const uniform = factors
        .map((factor) => algebra.expressionOf(factor))
        .find((one) => algebra.isUniform(one));
      const loop = factors.length === 1 && this.short.get(factors[0]);
      const isRest = coefficient % WORD !== 0 && (factors.length === 0 || !!loop);
      if (isRest && loop) parts.counters.push(loop.counter);
      if (!isRest && coefficient % WORD !== 0) {
        if (!uniform) return undefined;
        parts.multiples.push(uniform);
      }
      parts[isRest ? 'rest' : 'word'] = parts[isRest ? 'rest' : 'word'].plus(Poly.from([term]));
    }
    return parts;
  }

  private take(array: ArrayVariable, { multiples, counters }: Parts): void {
    this.arrays.add(array);
    for (const counter of counters) this.unrolling.add(counter);
    for (const value of multiples)
      this.requireMultiple(this.algebra.build(this.algebra.poly(value)));
  }

  private requireMultiple(value: Expr): void {
    this.needs.push(op('eq', [op('bitAnd', [value, int(WORD - 1)]), int(0)]));
  }

  /** The values that the rest of an index takes. */
  private valuesOf({ rest }: Parts): number[] {
    return [...rest.terms.values()].reduce(
      (values, { coefficient, factors }) => {
        const { first, count } = factors[0]
          ? countOf(this.short.get(factors[0])!)!
          : { first: 1, count: 1 };
        return values.flatMap((value) =>
          Array.from({ length: count }, (_, i) => value + coefficient * (first + i)),
        );
      },
      [0],
    );
  }

  /** The bytes of its word that a body is sure to write. */
  private covered(body: Stmt[], array: ArrayVariable): number[] {
    const bytes: number[] = [];
    for (const stmt of body) {
      if (stmt.kind === 'store' && stmt.array === array)
        bytes.push(...this.valuesOf(this.partsOf(stmt.index)!));
      if (stmt.kind === 'block' || (stmt.kind === 'for' && countOf(stmt)))
        bytes.push(...this.covered(stmt.body, array));
      if (stmt.kind === 'if') {
        // A test may hold in only some rounds of a loop, so the arms must store at one index.
        const indexes = accessesIn([stmt]).filter(
          (one) => isWrite(one) && one.node.array === array,
        );
        const [then, otherwise] = [stmt.then, stmt.otherwise].map((arm) =>
          this.covered(arm, array),
        );
        const isPlain = indexes.every(
          ({ node }) =>
            this.algebra.isSame(node.index, indexes[0].node.index) ||
            this.partsOf(node.index)!.counters.length === 0,
        );
        if (isPlain) bytes.push(...then.filter((byte) => otherwise.includes(byte)));
      }
      if (escapes([stmt]).size > 0) break;
    }
    return bytes;
  }

  /** Keeps the thread's word of an array that it writes in registers. `given` is the code before any such change. */
  private owning(given: Stmt[], body: Stmt[], array: ArrayVariable): Stmt[] | undefined {
    const { algebra } = this;
    const own = accessesIn(given).filter(({ node }) => node.array === array);
    const parts = own.map(({ node }) =>
      node.kind === 'atomic' || node.guarded ? undefined : this.partsOf(node.index),
    );
    const [first] = parts;
    const isInWord = (one?: Parts): boolean =>
      one?.word.minus(first!.word).constant === 0 &&
      this.valuesOf(one).every((byte) => byte >= 0 && byte < WORD);
    if (!first || !parts.every(isInWord) || escapes(given).size > 0) return undefined;
    const index = algebra.build(first.word);
    const inLoops = new Set<Slot>(own.flatMap(({ loops }) => loops.map(({ counter }) => counter)));
    const bytes = new Set(this.covered(given, array));
    if (bytes.size === 0 || [...algebra.sourcesOf(index)].some((slot) => inLoops.has(slot)))
      return undefined;
    // Threads that write one value to the same byte may each have other bytes of its word.
    if (!this.indexes.every((one) => algebra.stride(index, one)?.terms.size)) return undefined;
    for (const one of parts) this.take(array, one!);
    // The rest of a last word may be another view's.
    if (bytes.size < WORD) this.requireMultiple(lengthOf(array));
    const lanes = lanesFor(array, WORD);
    const byteOf = (at: Expr): Expr => algebra.build(this.partsOf(at)!.rest);
    const held = rewriteStatements(
      rewriteExpressions(body, (expr) =>
        expr.kind === 'load' && expr.array === array ? load(lanes, byteOf(expr.index)) : expr,
      ),
      (stmt) =>
        stmt.kind === 'store' && stmt.array === array
          ? { ...stmt, array: lanes, index: byteOf(stmt.index) }
          : stmt,
    );
    const move = (direction: 'load' | 'store'): Stmt => ({
      kind: 'packet',
      direction,
      array,
      lanes,
      index,
    });
    const isRead = bytes.size < WORD || !own.every(isWrite);
    return [allocate(lanes), ...(isRead ? [move('load')] : []), ...held, move('store')];
  }

  private reading(body: Stmt[]): Stmt[] {
    const { algebra } = this;
    return body.flatMap((stmt) => {
      const before: Stmt[] = [];
      const run = (expr: Expr): Expr => {
        const isPlain =
          expr.kind === 'load' && isBytes(expr.array) && !expr.guarded && algebra.isStable(expr);
        const parts = isPlain && this.partsOf(expr.index);
        if (!parts)
          return mapOperands(expr, (operand, i) =>
            isAlwaysEvaluated(expr, i) ? run(operand) : operand,
          );
        const { array } = expr;
        this.take(array, parts);
        const [lanes, rest] = [lanesFor(array, WORD), algebra.build(parts.rest)];
        const index = sum(algebra.build(parts.word), op('bitAnd', [rest, int(-WORD)]));
        before.push(allocate(lanes), { kind: 'packet', direction: 'load', array, lanes, index });
        return load(lanes, op('bitAnd', [rest, int(WORD - 1)]));
      };
      const own = stmt.kind === 'packet' ? stmt : mapExpressions(stmt, run);
      return [...before, mapBodies(own, (inner) => this.reading(inner))];
    });
  }
}
