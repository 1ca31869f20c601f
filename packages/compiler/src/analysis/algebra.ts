// Integers as polynomials, and what each value of a typed kernel depends on.
//
//   let base = mul(row, n)
//   x[add(base, k)]            the index is row*n + k: its stride is n along row, and 1 along k
import { convert, int, op, read } from '../ir/build';
import { sameExpression } from '../ir/compare';
import { isWord, type ArrayVariable, type Expr, type Stmt, type Variable } from '../ir/nodes';
import { assignedIn, mapOperands, operands, visitStatements, type Slot } from '../ir/walk';
import { getOrInsert } from '../maps';
import { Poly, type Unknown } from './ranges/polynomial';

/** Inlining variables that are each used twice doubles an expression at every level. */
const MAX_EXPANSIONS = 200;

const NO_SLOTS: ReadonlySet<Slot> = new Set();

export class Algebra {
  /** The variables that are assigned, and the arrays that are stored to. */
  readonly changing: Set<Slot>;
  private readonly definitions = new Map<Variable, Expr>();
  private readonly sources = new WeakMap<Expr, ReadonlySet<Slot>>();
  private readonly polys = new WeakMap<Expr, Poly>();
  private readonly atoms = new Map<Unknown, Expr>();

  /** The stores to `settled` arrays do not reach the loads that it will be asked about. */
  constructor(
    body: Stmt[],
    private readonly params: readonly Slot[],
    settled: readonly ArrayVariable[] = [],
  ) {
    this.changing = new Set<Slot>(assignedIn(body));
    visitStatements(body, (stmt) => {
      if ('array' in stmt && !(stmt.kind === 'packet' && stmt.direction === 'load'))
        this.changing.add(stmt.array);
      if (stmt.kind === 'declare' && stmt.value && !this.changing.has(stmt.variable))
        this.definitions.set(stmt.variable, stmt.value);
    });
    for (const array of settled) this.changing.delete(array);
  }

  /** The counters, indexes, changing variables and arrays that decide a value. Scalar parameters are left out. */
  sourcesOf(expr: Expr): ReadonlySet<Slot> {
    return getOrInsert(this.sources, expr, () => {
      if (expr.kind === 'read') {
        const { variable } = expr;
        const definition = this.definitions.get(variable);
        if (definition) return this.sourcesOf(definition);
        const isFixed = this.params.includes(variable) && !this.changing.has(variable);
        return isFixed ? NO_SLOTS : new Set([variable]);
      }
      const own: ArrayVariable[] = expr.kind === 'load' ? [expr.array] : [];
      return new Set<Slot>([...own, ...operands(expr).flatMap((one) => [...this.sourcesOf(one)])]);
    });
  }

  dependsOn(expr: Expr, slot: Slot): boolean {
    return this.sourcesOf(expr).has(slot);
  }

  /** Whether the launch's values alone decide it. */
  isUniform(expr: Expr): boolean {
    return this.sourcesOf(expr).size === 0;
  }

  /** Whether it has the same value wherever its counters and indexes do. */
  isStable(expr: Expr): boolean {
    return ![...this.sourcesOf(expr)].some((slot) => this.changing.has(slot));
  }

  readsMemory(expr: Expr): boolean {
    return [...this.sourcesOf(expr)].some(({ kind }) => kind === 'array');
  }

  /** Looks through names, to the stable expression that one stands for. */
  resolve(expr: Expr): Expr {
    const definition = expr.kind === 'read' && this.definitions.get(expr.variable);
    return definition && this.isStable(definition) ? this.resolve(definition) : expr;
  }

  /** With every stable name replaced by its value, and each of `given` by its own. Undefined if that is too long. */
  expand(expr: Expr, given?: ReadonlyMap<Variable, Expr>): Expr | undefined {
    let budget = MAX_EXPANSIONS;
    const run = (part: Expr): Expr => {
      if (part.kind !== 'read') return mapOperands(part, run);
      const resolved = this.resolve(part);
      if (resolved === part) return given?.get(part.variable) ?? part;
      return budget-- > 0 ? run(resolved) : part;
    };
    const expanded = run(expr);
    return budget >= 0 ? expanded : undefined;
  }

  private atom(expr: Expr): Unknown {
    const whole = this.expand(expr) ?? expr;
    for (const [unknown, known] of this.atoms) if (sameExpression(known, whole)) return unknown;
    const unknown: Unknown = { id: this.atoms.size + 1, lo: -Infinity, hi: Infinity, facts: [] };
    this.atoms.set(unknown, whole);
    return unknown;
  }

  expressionOf(unknown: Unknown): Expr {
    return this.atoms.get(unknown)!;
  }

  /** A word, modulo 2^32. What is no sum or product is an unknown of its own. */
  poly(expr: Expr): Poly {
    return getOrInsert(this.polys, expr, () => {
      const resolved = this.resolve(expr);
      const poly = this.arithmetic(resolved);
      return poly?.manageable ? poly : Poly.of(this.atom(resolved));
    });
  }

  private arithmetic(expr: Expr): Poly | undefined {
    if (!isWord(expr.type)) return undefined;
    if (expr.kind === 'const') return Poly.of(expr.value | 0);
    if (expr.kind !== 'op' || !expr.args.every(({ type }) => isWord(type))) return undefined;
    const [a, b] = expr.args;
    switch (expr.op) {
      case 'convert':
        return this.poly(a);
      case 'neg':
        return this.poly(a).times(-1);
      case 'add':
        return this.poly(a).plus(this.poly(b));
      case 'sub':
        return this.poly(a).minus(this.poly(b));
      case 'mul':
        return this.poly(a).times(this.poly(b));
      case 'shl':
        return b.kind === 'const' && b.value < 31 ? this.poly(a).times(2 ** b.value) : undefined;
      default:
        return undefined;
    }
  }

  /** Its arithmetic wraps, or else is exact in doubles for the launch to compute. */
  build(poly: Poly, type: 'i32' | 'f64' = 'i32'): Expr {
    const terms = [...poly.terms.values()].map(({ coefficient, factors }) =>
      [
        ...factors.map((factor) => convert(this.expressionOf(factor), 'i32')),
        ...(coefficient === 1 && factors.length > 0 ? [] : [int(coefficient)]),
      ]
        .map((factor) => convert(factor, type))
        .reduce((a, b) => op('mul', [a, b])),
    );
    return terms.length > 0 ? terms.reduce((a, b) => op('add', [a, b])) : convert(int(0), type);
  }

  unknownOf(variable: Variable): Unknown {
    return this.atom(read(variable));
  }

  /** What a value gains when a variable grows by one. Undefined if that depends on the variable. */
  stride(expr: Expr, along: Variable): Poly | undefined {
    const [poly, own] = [this.poly(expr), this.unknownOf(along)];
    const isLinear = [...poly.terms.values()].every(
      ({ factors }) =>
        factors.filter((factor) => factor === own).length <= 1 &&
        factors.every((one) => one === own || !this.dependsOn(this.expressionOf(one), along)),
    );
    return isLinear ? poly.coefficientOf(own) : undefined;
  }

  isSame(a: Expr, b: Expr): boolean {
    return a.type === b.type && this.poly(a).minus(this.poly(b)).constant === 0;
  }
}
