// What a value is in one thread, as a formula. Equal formulas are one object, so `===` compares them.
import { constant } from '../../ir/build';
import { raw } from '../../ir/formulas';
import type { Expr } from '../../ir/nodes';
import { COMPARISONS, OPS, ROUNDINGS, type OpInfo, type OpName } from '../../ir/ops';
import { getOrInsert } from '../../maps';

/** What a term rests on, as bits. */
export const FROM = {
  memory: 1,
  /** Memory that the kernel writes. */
  written: 2,
  /** The later rounds of a loop. */
  rounds: 4,
  /** An atomic or warp operation, or anything else that may single out a thread. */
  unknown: 8,
  /** A test of data for equality, which may do that too. */
  equality: 16,
  /** The position of a thread that may be any. */
  thread: 32,
};

export interface Term {
  id: number;
  name: string;
  args: Term[];
  from: number;
  /** A hash that leaves out where each load is from. */
  outline: number;
  value?: number;
  /** Set if a launch can work it out, with the number of its operations. */
  known?: [expr: Expr, size: number];
  /** If it is a sum: the factor of each part. The term for 1 is among them. */
  parts?: Map<Term, number>;
}

const MAX_KNOWN_SIZE = 60;
const MAX_PARTS = 16;

// prettier-ignore
const ON_THE_HOST = new Set<string>([
  ...COMPARISONS, ...ROUNDINGS, 'and', 'or', 'not', 'truthy', 'select', 'add', 'sub', 'mul', 'div', 'rem', 'neg',
  'abs', 'min', 'max', 'bitAnd', 'bitOr', 'bitXor', 'bitNot', 'shl', 'sar', 'ushr', 'imul',
]);

export class Terms {
  private readonly all = new Map<string, Term>();
  private readonly numbers = new Map<unknown, number>();
  readonly zero = this.constant(0);
  readonly one = this.constant(1);

  numberOf(thing: unknown): number {
    return getOrInsert(this.numbers, thing, () => this.numbers.size + 1);
  }

  private make(name: string, args: Term[], own: Partial<Term>, key?: string): Term {
    return getOrInsert(this.all, key ?? `${name}(${args.map(({ id }) => id).join()})`, () => {
      let from = own.from ?? 0;
      let outline = this.numberOf(name);
      for (const arg of args) from |= arg.from;
      for (const arg of name === 'select' ? args.slice(1) : args)
        outline = Math.imul(outline ^ (outline >>> 15), 0x2c1b3c6d) + arg.outline;
      return { id: this.all.size, name, args, outline, ...own, from };
    });
  }

  constant(value: number): Term {
    return this.make(String(value), [], { value, known: [constant(value, 'any'), 1] });
  }

  /** A parameter, a length or a size of the launch. */
  given(owner: unknown, expr: Expr): Term {
    return this.make(`given ${this.numberOf(owner)}`, [], { known: [expr, 1] });
  }

  /** Something that `owner` makes of `args`. */
  opaque(owner: unknown, args: Term[], from: number): Term {
    return this.make(`opaque ${this.numberOf(owner)}`, args, { from });
  }

  load(array: object, args: Term[], from: number): Term {
    const outline = this.numberOf(array);
    return this.make(`load ${outline}`, args, { from, outline });
  }

  rowStart(table: object, index: Term): Term {
    return this.make(`row ${this.numberOf(table)}`, [index], { from: FROM.memory });
  }

  private operation(name: OpName, args: Term[], own: Partial<Term> = {}, key?: string): Term {
    const size = args.reduce((sum, { known }) => sum + (known?.[1] ?? Infinity), 1);
    if (size <= MAX_KNOWN_SIZE && ON_THE_HOST.has(name)) {
      // A launch's values hold a boolean as a number.
      const operands = args.map(({ known }) =>
        known![0].type === 'bool' && /^(eq|ne)$/.test(name)
          ? raw('toNumber', known![0])
          : known![0],
      );
      return this.make(name, args, { ...own, known: [raw(name, ...operands), size] }, key);
    }
    const from = /^(eq|ne)$/.test(name) ? FROM.equality : 0;
    return this.make(name, args, { ...own, from }, key);
  }

  private sum(name: OpName, args: Term[], scaled: [Term, number][]): Term {
    const parts = new Map<Term, number>();
    for (const [term, factor] of scaled) {
      const own: Iterable<[Term, number]> =
        term.value === undefined ? (term.parts ?? [[term, 1]]) : [[this.one, term.value]];
      for (const [part, times] of own) parts.set(part, (parts.get(part) ?? 0) + factor * times);
    }
    const kept = [...parts].filter(([, factor]) => factor !== 0).sort(([a], [b]) => a.id - b.id);
    if (kept.length > MAX_PARTS) return this.operation(name, args);
    if (kept.every(([part]) => part === this.one)) return this.constant(kept[0]?.[1] ?? 0);
    if (kept.length === 1 && kept[0][1] === 1) return kept[0][0];
    const key = kept.map(([{ id }, factor]) => `${factor}*${id}`).join('+');
    return this.operation(name, args, { parts: new Map(kept) }, key);
  }

  apply(name: OpName, ...args: Term[]): Term {
    const [a, b, c] = args;
    const { evaluate }: OpInfo = OPS[name];
    if (evaluate && args.every(({ value }) => value !== undefined))
      return this.constant(Number(evaluate(...args.map(({ value }) => value!))));
    switch (name) {
      case 'toNumber':
        return a;
      case 'within':
        return this.apply('and', this.apply('ge', a, this.zero), this.apply('lt', a, b));
      case 'select':
        if (a.value !== undefined || b === c) return a.value ? b : c;
        break;
      case 'and':
      case 'or': {
        const [fixed, other] = a.value === undefined ? [b, a] : [a, b];
        if (fixed.value !== undefined) return !!fixed.value === (name === 'and') ? other : fixed;
        if (a === b) return a;
        break;
      }
      case 'lt':
      case 'gt':
        if (a === b) return this.zero;
        break;
      case 'neg':
        return this.sum(name, args, [[a, -1]]);
      case 'add':
      case 'sub':
        return this.sum(name, args, [
          [a, 1],
          [b, name === 'add' ? 1 : -1],
        ]);
      case 'mul':
        if (Number.isInteger(a.value)) return this.sum(name, args, [[b, a.value!]]);
        if (Number.isInteger(b.value)) return this.sum(name, args, [[a, b.value!]]);
    }
    return this.operation(name, args);
  }

  every(tests: Term[]): Term {
    return tests.reduce((a, b) => this.apply('and', a, b), this.one);
  }
}

/** These terms, and all that they are made of. */
export function partsOfTerms(terms: Term[]): Set<Term> {
  const found = new Set(terms);
  for (const { args } of found) for (const arg of args) found.add(arg);
  return found;
}
