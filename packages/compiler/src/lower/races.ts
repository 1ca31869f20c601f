// Makes an update that threads share atomic, where that keeps its meaning. A launch is refused for any
// other race that the build can see.
//
//   bins[key[i]] = add(bins[key[i]], 1)      =>      atomic.add(bins[key[i]], 1)
import { findRaces } from '../analysis/races/index';
import { assign, BLANK, declare, fail, jump, load, read, when } from '../ir/build';
import { abs, and, apply, eq, lt, ne } from '../ir/builder';
import { sameExpression } from '../ir/compare';
import { BIT_OPS, isAny, literal, local, numberIn } from '../ir/formulas';
import {
  isFloat,
  isWord,
  type Atomic,
  type AtomicOp,
  type Expr,
  type Kernel,
  type KernelOptions,
  type Load,
  type Stmt,
  type Store,
  type Variable,
} from '../ir/nodes';
import type { OpName } from '../ir/ops';
import {
  operands,
  rewriteStatements,
  slotRead,
  valuesBySlot,
  visitStatements,
  type Slot,
} from '../ir/walk';
import { toNumber } from './scalars';

const ATOMICS: Partial<Record<OpName, AtomicOp>> = {
  add: 'add',
  sub: 'sub',
  bitAnd: 'and',
  bitOr: 'or',
  bitXor: 'xor',
};

interface Update {
  op: AtomicOp;
  old: Load;
  operand: Expr;
  /** It adds to an integer what may be a fraction, so that the sum is what gets cut. */
  mayCut?: boolean;
}

/** Whether a value is a sum of 32-bit integers, so that to wrap it before it is added changes nothing. */
function isWhole(expr: Expr, given: Map<Slot, Expr[]>, seen = new Set<Slot>()): boolean {
  const whole = (part: Expr): boolean => isWhole(part, given, seen);
  if (expr.type === 'bool' || expr.kind === 'builtin' || expr.kind === 'length') return true;
  if (expr.kind === 'const') return (numberIn(expr)! | 0) === numberIn(expr);
  if (isAny(expr, ...BIT_OPS)) return true;
  if (isAny(expr, 'convert')) return /^[iu]32$/.test(expr.type);
  if (isAny(expr, 'select', 'add', 'sub', 'neg', 'abs', 'min', 'max', 'toNumber'))
    return operands(expr)
      .slice(isAny(expr, 'select') ? 1 : 0)
      .every(whole);
  const slot = slotRead(expr);
  if (!slot) return false;
  if (slot.kind === 'array' && !slot.literal)
    return /^[iu]32$/.test(slot.element) && slot.narrow !== 'f16';
  if (!given.has(slot)) return /^([iu]32|boolean)$/.test(slot.annotation ?? '');
  return seen.has(slot) || (!!seen.add(slot) && given.get(slot)!.every(whole));
}

function updateIn({ array, index, value }: Store): Update | undefined {
  const op = value.kind === 'op' && ATOMICS[value.op];
  if (!op) return undefined;
  const args = operands(value);
  const at = args.findIndex(
    (arg) => arg.kind === 'load' && arg.array === array && sameExpression(arg.index, index),
  );
  if (at < 0 || (at > 0 && op === 'sub')) return undefined;
  return { op, old: args[at] as Load, operand: args[1 - at] };
}

/** Whether an `f32` holds it. */
const isSingle = (expr: Expr): boolean =>
  expr.kind === 'load'
    ? expr.array.element === 'f32'
    : Math.fround(numberIn(expr)!) === numberIn(expr);

function updatesIn(kernel: Kernel): Map<Store, Update> {
  const updates = new Map<Store, Update>();
  let given: Map<Slot, Expr[]> | undefined;
  visitStatements(kernel.body, (stmt) => {
    const update = stmt.kind === 'store' && updateIn(stmt);
    if (!update) return;
    const { annotation = '', narrow, owner, space } = stmt.array;
    if (space === 'private' || (owner && !/^(number|[iuf]32|f64)$/.test(annotation))) return;
    const element = annotation === 'number' ? 'f64' : stmt.array.element;
    if (narrow === 'u8c' || narrow === 'f16') return;
    const adds = update.op === 'add' || update.op === 'sub';
    const { strict } = kernel.options;
    if (isFloat(element) && !(adds && (element === 'f64' || !strict || isSingle(update.operand))))
      return;
    const mayCut =
      adds &&
      !owner &&
      isWord(element) &&
      !isWhole(update.operand, (given ??= valuesBySlot(kernel.body)));
    updates.set(stmt, { ...update, mayCut });
  });
  return updates;
}

/** A typed array wraps an integer that outgrows it, and a member does not. */
function withOverflowTested(atomic: Atomic): Stmt[] {
  const { array, index, args, at } = atomic;
  const [term, old, sum] = ['term', 'old', 'sum'].map(local);
  const cut = (value: Variable): Expr =>
    apply(array.element === 'i32' ? 'bitOr' : 'ushr', read(value), 0);
  return [
    declare(term, args[0], at),
    declare(old, BLANK),
    { ...atomic, args: [cut(term)], result: old, like: load(array, index) },
    declare(sum, apply(atomic.op as OpName, read(old), read(term)), at),
    when(ne(read(sum), cut(sum)), [fail(at, [], 'wrap')], [], at),
  ];
}

function asAtomic({ array, index, at }: Store, update: Update, options: KernelOptions): Stmt[] {
  const { op, operand, mayCut } = update;
  const given = operand.type === 'bool' ? toNumber(operand) : operand;
  const atomic: Atomic = { kind: 'atomic', op, array, index, args: [given], guarded: true, at };
  const mayOverflow = array.owner && isWord(array.element) && (op === 'add' || op === 'sub');
  if (mayOverflow && !options.wraps && !options.unchecked) return withOverflowTested(atomic);
  if (!mayCut) return [atomic];
  const [place, term, old, seen] = ['index', 'term', 'old', 'seen'].map(local);
  const [label, x] = [{ name: 'retry' }, read(term)];
  const swap: Atomic = {
    ...atomic,
    op: 'compareExchange',
    index: read(place),
    args: [read(old), apply(op as OpName, read(old), x)],
    result: seen,
    like: load(array, read(place)),
  };
  const retry = [
    declare(seen, BLANK),
    swap,
    when(eq(read(seen), read(old)), [jump(label)]),
    assign(old, read(seen)),
  ];
  return [
    declare(place, index, at),
    declare(term, given, at),
    when(
      and(apply('isInteger', x), lt(abs(x), 2 ** 52)),
      [{ ...atomic, index: read(place), args: [x] }],
      [declare(old, literal(0)), { kind: 'loop', label, body: retry, at }],
      at,
    ),
  ];
}

export function settleRaces(kernel: Kernel): Kernel {
  const updates = updatesIn(kernel);
  const loads = new Map([...updates].map(([stmt, { old }]) => [stmt, old]));
  const { contended, races } = findRaces(kernel, loads);
  const body = rewriteStatements(kernel.body, (stmt) =>
    stmt.kind === 'store' && contended.has(stmt)
      ? asAtomic(stmt, updates.get(stmt)!, kernel.options)
      : stmt,
  );
  return { ...kernel, body, boundary: { ...kernel.boundary, races } };
}
