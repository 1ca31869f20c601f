// Makes integer arithmetic keep JavaScript's value, whatever its type. Where that value is then cut
// to its low bits, a wrap changes nothing. Wherever else it is used, the probe checks that it fits.
import { int, isOp, lengthOf, op } from '../../ir/build';
import {
  isBig,
  isInteger,
  type ArrayVariable,
  type Expr,
  type Kernel,
  type Op,
  type Span,
  type Stmt,
  type Type,
} from '../../ir/nodes';
import { COMPARISONS, isComparison, type OpName } from '../../ir/ops';
import {
  mapExpressions,
  mapOperands,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  type Slot,
} from '../../ir/walk';
import { MODULAR, narrowable } from '../../optimise/narrow';
import type { Sites } from '../legalise/guards';
import { probe } from './probes';

/** As the probe numbers them. */
const TYPES: Type[] = ['i32', 'u32', 'i64', 'u64'];
const isWord = (type: Type): boolean => TYPES.includes(type);

const GROWING = new Set<OpName>(['add', 'sub', 'neg', 'abs']);
/** On bigints, JavaScript cuts nothing, but the low bits of these depend only on low bits. */
const BIG_MODULAR = new Set<OpName>([
  'add',
  'sub',
  'mul',
  'neg',
  'shl',
  'bitAnd',
  'bitOr',
  'bitXor',
  'bitNot',
]);

/** A conversion that typing put in, where JavaScript keeps the value. */
const retypes = (expr: Expr): boolean =>
  isOp(expr, 'convert') &&
  (isBig(expr.type) ? isBig(expr.args[0].type) : isWord(expr.type) && isInteger(expr.args[0].type));

const keepsValue = (expr: Op): boolean =>
  !expr.plain &&
  (isBig(expr.type) ? BIG_MODULAR.has(expr.op) : isWord(expr.type) && GROWING.has(expr.op));

class Watcher {
  /** The slots that may hold a value beyond their type. */
  private readonly spilling = new Set<Slot>();
  private readonly narrowed: Set<Slot>;
  private at: Span;

  constructor(
    kernel: Kernel,
    private readonly sites: Sites,
    alsoNarrowed: Slot[],
  ) {
    this.at = kernel.at;
    this.narrowed = new Set([...narrowable(kernel.body), ...alsoNarrowed]);
    const values = [...valuesBySlot(kernel.body)].filter(
      ([slot]) => slot.kind === 'variable' || slot.literal,
    );
    for (let before = -1; before < this.spilling.size;) {
      before = this.spilling.size;
      for (const [slot, assigned] of values)
        if (assigned.some((value) => this.maySpill(value))) this.spilling.add(slot);
    }
  }

  private maySpill(expr: Expr): boolean {
    if (expr.kind !== 'op') return this.spilling.has(slotRead(expr)!);
    return expr.op === 'select'
      ? expr.args.slice(1).some((arm) => this.maySpill(arm))
      : keepsValue(expr) || retypes(expr);
  }

  private call(name: string, args: Expr[], about: Expr, type: Type): Expr {
    return probe(
      isBig(about.type) ? `${name}Big` : name,
      [...args, int(TYPES.indexOf(about.type)), this.sites.numberOf(about.at ?? this.at)],
      type,
    );
  }

  /** The value, which must fit its type. */
  private fitted(expr: Expr): Expr {
    const value = this.exact(expr);
    return this.maySpill(expr) ? this.call('fit', [value], expr, expr.type) : value;
  }

  /** An index beyond its type is outside any array in JavaScript. It must not wrap into this one. */
  private index(expr: Expr, length: Expr): Expr {
    if (!this.maySpill(expr)) return this.exact(expr);
    const [source] = retypes(expr) ? (expr as Op).args : [];
    return this.call(
      'index',
      [source?.type === 'wide' ? this.lowBits(source, false) : this.exact(expr), length],
      expr,
      'i32',
    );
  }

  /** A wide value of which a device keeps only the low bits. JavaScript rounds it past 2^53. */
  private lowBits(expr: Expr, watched = true): Expr {
    if (isOp(expr, 'convert') && isWord(expr.args[0].type) && !isBig(expr.args[0].type))
      return probe('keep', [this.exact(expr.args[0])], 'wide');
    if (expr.kind !== 'op' || !MODULAR.has(expr.op)) return this.exact(expr);
    const args = expr.args.map((arg) =>
      arg.type === 'wide' ? this.lowBits(arg, watched) : this.exact(arg),
    );
    if (!watched || expr.op === 'select' || expr.op === 'neg') return { ...expr, args };
    return this.call(`${expr.op}Low`, args, expr, 'wide');
  }

  /** JavaScript's value. */
  private exact(expr: Expr): Expr {
    if (expr.kind === 'load')
      return { ...expr, index: this.index(expr.index, lengthOf(expr.array)) };
    if (expr.kind !== 'op') return mapOperands(expr, (operand) => this.fitted(operand));
    const { op: name, args, type } = expr;
    const [first, second] = args;
    if (name === 'cut')
      return isWord(type) ? this.call('cut', [this.exact(first)], expr, type) : this.exact(first);
    if (name === 'select') return { ...expr, args: args.map((arg) => this.exact(arg)) };
    if (name === 'within') return op(name, [this.index(first, second), second]);
    if (retypes(expr))
      return probe('keep', [first.type === 'wide' ? this.lowBits(first) : this.exact(first)], type);
    if (keepsValue(expr)) {
      const operands = args.map((arg) => (name === 'abs' ? this.fitted(arg) : this.exact(arg)));
      return this.call(name, [operands[0], operands[1] ?? operands[0]], expr, type);
    }
    if (isComparison(name) && args.some((arg) => this.maySpill(arg))) {
      return this.call(
        'compare',
        [int(COMPARISONS.indexOf(name)), this.exact(first), this.exact(second)],
        { ...first, at: expr.at },
        'bool',
      );
    }
    return mapOperands(expr, (operand) => this.fitted(operand));
  }

  private into(slot: Slot, value: Expr): Expr {
    if (this.narrowed.has(slot)) return this.lowBits(value);
    return slot.kind === 'variable' || slot.literal ? this.exact(value) : this.fitted(value);
  }

  statement(stmt: Stmt): Stmt {
    this.at = stmt.at ?? this.at;
    const index = (array: ArrayVariable, given: Expr): Expr => this.index(given, lengthOf(array));
    if (stmt.kind === 'declare' || stmt.kind === 'assign')
      return mapExpressions(stmt, (value) => this.into(stmt.variable, value));
    if (stmt.kind === 'store')
      return {
        ...stmt,
        index: index(stmt.array, stmt.index),
        value: this.into(stmt.array, stmt.value),
      };
    if (stmt.kind === 'atomic')
      return {
        ...stmt,
        index: index(stmt.array, stmt.index),
        args: stmt.args.map((arg) => this.fitted(arg)),
      };
    return mapExpressions(stmt, (expr) => ('args' in stmt ? this.exact(expr) : this.fitted(expr)));
  }
}

export function watchWraps(kernel: Kernel, sites: Sites, alsoNarrowed: Slot[]): Kernel {
  const watcher = new Watcher(kernel, sites, alsoNarrowed);
  return { ...kernel, body: rewriteStatements(kernel.body, (stmt) => watcher.statement(stmt)) };
}
