// For a device without doubles or 64-bit integers: each operation on them becomes a call of a routine in
// 32-bit integers. The types stay, so the target must hold each as two words, and have rules for only
// `high`, `low`, `pair`, `select`, and the conversions that keep the bits.
import { shareOfDoubles } from '../../analysis/doubles';
import { hasWideAtomics } from '../../analysis/usage';
import { constant, convert, int, not, op } from '../../ir/build';
import { bytesOf } from '../../ir/layout';
import {
  isBig,
  type Const,
  type Expr,
  type Op,
  type Routine,
  type Type,
  type Variable,
} from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { rewriteExpressions } from '../../ir/walk';
import { libraryRoutine } from '../../library/load';
import { joinsWords } from '../../library/soft/primitives';
import type { CompiledKernel, Variant } from '../../pipeline';
import { routineFor, routineName } from '../rules';

export const hasTwoWords = (type: Type): boolean => bytesOf(type) === 8;

export function wordsOf({ type, value, big }: Const): [low: number, high: number] {
  const bits = type === 'f64' ? Float64Array.of(value) : BigUint64Array.of(big!);
  const [low, high] = new Uint32Array(bits.buffer);
  return [low, high];
}

const KEPT = new Set<OpName>(['select', 'pair', 'floatBits', 'bitsFloat']);
/** They give the same bits for an `i64` as for a `u64`. */
const SIGNLESS = new Set<OpName>([
  ...(['add', 'sub', 'mul', 'neg', 'eq'] as const),
  ...(['bitAnd', 'bitOr', 'bitXor', 'bitNot'] as const),
]);
const ZERO = constant(0, 'u32');

const retyped = (value: Expr, type: Type): Expr =>
  value.kind === 'const' || !isBig(type) || value.type === type
    ? convert(value, type)
    : { kind: 'op', op: 'convert', type, args: [value] };

function callOf(routine: Routine, args: Expr[], type: Type): Expr {
  const given = args.map((arg, i) => retyped(arg, (routine.params[i] as Variable).type));
  return retyped({ kind: 'call', type: routine.results[0].type, routine, args: given }, type);
}

const soft = (name: string, args: Expr[], type: Type): Expr =>
  callOf(libraryRoutine(`soft_${name}`)!, args, type);

function wordOf(name: 'high' | 'low', value: Expr): Expr {
  const position = Number(name === 'high');
  if (value.kind === 'const') return constant(wordsOf(value)[position], 'u32');
  return op(name, [value], 'u32');
}

function shift({ op: name, args: [value, count], type }: Op): Expr {
  if (count.kind !== 'const' || count.value < 0 || count.value > 63)
    return soft(`shift_${type}`, [value, count, constant(Number(name === 'shl'), 'bool')], type);
  return soft(name === 'shl' ? 'left_u64' : `right_${type}`, [value, int(count.value)], type);
}

/** The same operation by way of another, or of the words themselves. */
function rephrased(expr: Op): Expr | undefined {
  const { args, type } = expr;
  const [a, b] = args;
  const as = (name: OpName, operands = args): Expr =>
    emulated({ ...expr, op: name, args: operands });
  switch (expr.op) {
    case 'high':
    case 'low':
      return wordOf(expr.op, a);
    case 'opaque':
      return a;
    case 'fromHigh':
      return op('pair', [a, ZERO], type);
    case 'ne':
      return not(as('eq'));
    case 'gt':
      return as('lt', [b, a]);
    case 'ge':
      return as('le', [b, a]);
    case 'le':
      return isBig(a.type) ? not(as('lt', [b, a])) : undefined;
    case 'quotient':
      return as('div');
    case 'truncate':
      return as('convert');
    case 'shl':
    case 'shr':
      return shift(expr);
    case 'convert':
      if (a.type === 'u32' && isBig(type)) return op('pair', [ZERO, a], type);
      if (!isBig(a.type)) return undefined;
      if (isBig(type)) return expr;
      return type === 'i32' || type === 'u32' ? convert(wordOf('low', a), type) : undefined;
    default:
      return SIGNLESS.has(expr.op) && isBig(a.type)
        ? soft(`${expr.op}_u64`, args, type)
        : undefined;
  }
}

function emulated(expr: Expr): Expr {
  if (expr.kind === 'call' && joinsWords(expr.routine)) return op('pair', expr.args, expr.type);
  if (expr.kind !== 'op' || KEPT.has(expr.op)) return expr;
  if (!hasTwoWords(expr.type) && !expr.args.some(({ type }) => hasTwoWords(type))) return expr;
  return (
    rephrased(expr) ??
    callOf(libraryRoutine(`soft_${routineName(expr)}`) ?? routineFor(expr), expr.args, expr.type)
  );
}

/** How a target holds what it emulates. Atomic operations need a whole `long`, which a device that has them has. */
export type Holder = 'words' | 'long';

export const holderFor = ({ usage }: CompiledKernel): Holder =>
  hasWideAtomics(usage) ? 'long' : 'words';

/** The variants that a device without doubles runs. Packets gain nothing beside arithmetic in software. */
export const emulatedVariants = ({ variants }: CompiledKernel): Variant[] =>
  variants.filter(({ role, kernel }) => role !== 'packed' || shareOfDoubles(kernel) === 0);

export const emulate = <Legal extends Routine>(
  routine: Legal,
  wanted?: (expr: Expr) => boolean,
): Legal => ({
  ...routine,
  body: rewriteExpressions(routine.body, (expr) =>
    wanted?.(expr) === false ? expr : emulated(expr),
  ),
});
