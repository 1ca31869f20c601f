// Gives each variable the smallest kind that holds everything assigned to it.
import { isBig, isFloat, type Expr, type Op, type Variable } from '../../ir/nodes';
import type { Slot } from '../../ir/walk';
import {
  isBigint,
  isFractional,
  join,
  kindOfBigint,
  kindOfNumber,
  kindOfType,
  numeric,
  type Kind,
} from './kinds';

export class Inference {
  private readonly kinds = new Map<Slot, Kind>();
  private memo = new Map<Expr, Kind>();

  constructor(
    readonly values: Map<Slot, Expr[]>,
    /** The kinds of the parameters that are declared as `number`. */
    readonly parameters: ReadonlyMap<Variable, Kind>,
    /** The kinds of calls' results, where `values` does not hold the functions. */
    returned?: ReadonlyMap<Slot, (kinds: Inference) => Kind>,
  ) {
    // Kinds only grow, and the lattice is shallow.
    for (let changed = true; changed;) {
      changed = false;
      this.memo = new Map();
      for (const [slot, assigned] of values) {
        if (this.declared(slot)) continue;
        const before = this.ofSlot(slot);
        const start = join(before, returned?.get(slot)?.(this) ?? 'none');
        const after = assigned.reduce((kind, value) => join(kind, this.of(value)), start);
        if (after !== before) changed = true;
        this.kinds.set(slot, after);
      }
    }
  }

  /** The kind that a slot has whatever is put into it. */
  declared(slot: Slot): Kind | undefined {
    const { annotation } = slot;
    if (annotation === 'text') return 'text';
    if (slot.kind === 'array') {
      if (slot.narrow) return slot.narrow === 'f16' ? 'single' : 'whole';
      if (slot.literal) return undefined;
      return annotation === 'number' ? 'number' : kindOfType(slot.element);
    }
    if (annotation === 'boolean') return this.values.has(slot) ? undefined : 'bool';
    if (annotation === 'number' || annotation === 'bigint' || !annotation)
      return this.parameters.get(slot);
    return kindOfType(annotation);
  }

  /** A variable that is made after inference, and set once. */
  add(slot: Variable, value: Expr): void {
    this.values.set(slot, [value]);
    this.kinds.set(slot, this.of(value));
  }

  ofSlot(slot: Slot): Kind {
    return this.declared(slot) ?? this.kinds.get(slot) ?? 'none';
  }

  of(expr: Expr): Kind {
    switch (expr.kind) {
      case 'const': {
        if (expr.type === 'bool') return 'bool';
        if (expr.neutral && expr.value === 0) return 'none';
        if (expr.text !== undefined) return 'text';
        if (expr.big !== undefined) return isBig(expr.type) ? expr.type : kindOfBigint(expr.big);
        const kind = kindOfNumber(expr.value);
        if (!isFloat(expr.type)) return kind;
        return isFractional(kind) ? kindOfType(expr.type) : 'rounded';
      }
      case 'read':
        return this.ofSlot(expr.variable);
      case 'load':
        return this.ofSlot(expr.array);
      case 'builtin':
      case 'length':
        return 'whole';
      case 'call':
        return kindOfType(expr.type);
      case 'op': {
        const kind = this.memo.get(expr) ?? this.ofOp(expr);
        this.memo.set(expr, kind);
        return kind;
      }
    }
  }

  /** Whether a number plainly cannot be negative, so that its bigint may be unsigned. */
  private isUnsigned(expr: Expr, seen = new Set<Slot>()): boolean {
    if (expr.kind === 'const') return expr.value >= 0;
    if (expr.kind === 'builtin' || expr.kind === 'length' || expr.type === 'bool') return true;
    if (expr.kind === 'call') return expr.type === 'u32';
    const holds = (part: Expr): boolean => this.isUnsigned(part, seen);
    if (expr.kind === 'op') {
      if (expr.op === 'bitAnd')
        return expr.args.some((arg) => arg.kind === 'const' && (arg.value | 0) >= 0);
      if (expr.op === 'select') return expr.args.slice(1).every(holds);
      if (expr.op === 'rem' || expr.op === 'toNumber') return holds(expr.args[0]);
      return expr.type === 'u32' || ['ushr', 'clz32', 'popcount'].includes(expr.op);
    }
    const slot = expr.kind === 'read' ? expr.variable : expr.array;
    const held =
      slot.kind === 'array' && !slot.literal ? (slot.narrow ?? slot.element) : slot.annotation;
    if (held || !this.values.has(slot)) return held?.[0] === 'u';
    return seen.has(slot) || (seen.add(slot) && this.values.get(slot)!.every(holds));
  }

  private ofBigOp({ op, args }: Op, kinds: Kind[]): Kind {
    const [a] = kinds;
    const both = kinds.reduce(join);
    switch (op) {
      case 'numberOf':
        return 'whole';
      case 'bigOf':
        return isBigint(a) ? a : this.isUnsigned(args[0]) ? 'bigNat' : 'i64';
      case 'toNumber':
      case 'sar':
        return a;
      case 'shl':
        return join(a, 'bigSum');
      case 'add':
      case 'mul':
        return join(both, 'bigSum');
      case 'rem':
        return a === 'none' ? both : a;
      case 'div':
        return a === 'u64' ? a : kinds.includes('i64') ? 'i64' : both;
      case 'bitAnd':
        return kinds.includes('bigNat') ? 'bigNat' : both;
      case 'bitOr':
      case 'bitXor':
        return both;
      default:
        return join(both, 'i64');
    }
  }

  private ofOp(expr: Op): Kind {
    const { op, args, type } = expr;
    if (op === 'convert') return kindOfType(type);
    if (op === 'select') return join(this.of(args[1]), this.of(args[2]));
    // Conditions, and the support library's primitives.
    if (type !== 'any') return kindOfType(type);
    const kinds = args.map((arg) => numeric(this.of(arg)));
    if (op === 'bigOf' || kinds.some(isBigint)) return this.ofBigOp(expr, kinds);
    const both = kinds.reduce(join);
    switch (op) {
      case 'add':
      case 'sub':
      case 'neg':
      case 'mul':
      case 'rem':
      case 'divTrunc':
      case 'abs':
      case 'min':
      case 'max':
      case 'toNumber':
      case 'numberOf':
        return both;
      case 'pow':
        return args[1].kind === 'const' && args[1].value < 0
          ? join(both, 'double')
          : join(both, 'number');
      case 'sign':
      case 'floor':
      case 'ceil':
      case 'trunc':
      case 'round': {
        const [value] = args;
        const parts = value.kind === 'op' && value.op === 'div' ? value.args : args;
        const before = parts.map((part) => numeric(this.of(part))).reduce(join);
        return isFractional(before) ? 'rounded' : before;
      }
      case 'bitAnd':
      case 'bitOr':
      case 'bitXor':
      case 'bitNot':
      case 'shl':
      case 'sar':
      case 'ushr':
      case 'imul':
      case 'clz32':
      case 'popcount':
      case 'clampByte':
      case 'halfPattern':
      case 'singleBits':
      case 'doubleBits':
        return 'whole';
      case 'halfOf':
      case 'singleOf':
        return 'single';
      default:
        return join(both, 'double');
    }
  }
}
