// Atomic operations for targets that lack them: as a loop around compare-and-swap, or, where one
// thread runs at a time, as a plain load and store.
import {
  assign,
  constant,
  declare,
  jump,
  load,
  op,
  read,
  select,
  variable,
  when,
} from '../../ir/build';
import {
  isFloat,
  type ArrayVariable,
  type Atomic,
  type AtomicOp,
  type Expr,
  type Routine,
  type Stmt,
  type Type,
  type Variable,
} from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { rewriteStatements } from '../../ir/walk';
import { wrapped } from '../../lower/numbers/effects';

const OPERATORS: Partial<Record<AtomicOp, OpName>> = {
  add: 'add',
  sub: 'sub',
  min: 'min',
  max: 'max',
  and: 'bitAnd',
  or: 'bitOr',
  xor: 'bitXor',
};

/** Floats are compared by their bits, or a NaN would never match. */
const bitsType = (type: Type): Type => (type === 'f32' ? 'u32' : type === 'f64' ? 'u64' : type);
const toBits = (value: Expr): Expr =>
  isFloat(value.type) ? op('floatBits', [value], bitsType(value.type)) : value;
const fromBits = (bits: Expr, type: Type): Expr =>
  isFloat(type) ? op('bitsFloat', [bits], type) : bits;

/** What the operation leaves in an element that held `old`. */
function updated({ op: name, array, args }: Atomic, old: Expr): Expr {
  if (name === 'compareExchange')
    return select(op('eq', [toBits(old), toBits(args[0])]), args[1], old);
  const operator = OPERATORS[name];
  return operator ? wrapped(op(operator, [old, args[0]]), array.narrow) : args[0];
}

export function plainAtomic(stmt: Atomic): Stmt[] {
  const { array, index, result, at } = stmt;
  const old = variable('old', array.element);
  const write: Stmt[] =
    stmt.op === 'load'
      ? []
      : [{ kind: 'store', array, index, value: updated(stmt, read(old)), guarded: false, at }];
  return [
    declare(old, load(array, index, false, at), at),
    ...write,
    ...(result ? [assign(result, read(old), at)] : []),
  ];
}

/** `stays` picks the arrays whose operations are left atomic. */
export const plainAtomics = <Legal extends Routine>(
  kernel: Legal,
  stays?: (array: ArrayVariable) => boolean,
): Legal => ({
  ...kernel,
  body: rewriteStatements(kernel.body, (stmt) =>
    stmt.kind === 'atomic' && !stays?.(stmt.array) ? plainAtomic(stmt) : stmt,
  ),
});

function onBits(stmt: Atomic, make: (bits: Variable) => Stmt[]): Stmt[] {
  const { array, result, at } = stmt;
  const bits = variable('seen', bitsType(array.element));
  return [
    declare(bits, constant(0, bits.type), at),
    ...make(bits),
    ...(result ? [assign(result, fromBits(read(bits), array.element), at)] : []),
  ];
}

function swapLoop(stmt: Atomic): Stmt[] {
  return onBits(stmt, (seen) => {
    const label = { name: 'swap' };
    const expected = variable('expected', seen.type);
    const desired = variable('desired', seen.type);
    const body: Stmt[] = [
      declare(expected, read(seen)),
      declare(desired, toBits(updated(stmt, fromBits(read(expected), stmt.array.element)))),
      // Most updates of a minimum change nothing, and need not contend.
      when(op('eq', [read(desired), read(expected)]), [jump(label)]),
      { ...stmt, op: 'compareExchange', args: [read(expected), read(desired)], result: seen },
      when(op('eq', [read(seen), read(expected)]), [jump(label)]),
    ];
    return [
      { ...stmt, op: 'load', args: [], result: seen },
      { kind: 'loop', label, body, brief: true },
    ];
  });
}

/**
 * Leaves only what a target has an instruction for. Every target can load and swap any
 * element, and is given floats for those as their bits.
 */
function legaliseAtomic(given: Atomic, hasInstruction: (stmt: Atomic) => boolean): Stmt[] {
  const { array } = given;
  if (array.space === 'private') return plainAtomic(given);
  const stmt: Atomic =
    given.op === 'sub' ? { ...given, op: 'add', args: [op('neg', given.args)] } : given;
  // A narrow element is part of a word in a buffer, and must be wrapped after a sum anywhere.
  const fits = !array.narrow || (array.space === 'shared' && stmt.op !== 'add');
  const moves =
    stmt.op === 'load' ||
    stmt.op === 'compareExchange' ||
    ((stmt.op === 'store' || stmt.op === 'exchange') && fits);
  if (!moves) return fits && hasInstruction(stmt) ? [stmt] : swapLoop(stmt);
  if (!isFloat(array.element)) return [stmt];
  return onBits(stmt, (bits) => [
    { ...stmt, args: stmt.args.map(toBits), result: stmt.result && bits },
  ]);
}

export const legaliseAtomics = <Legal extends Routine>(
  kernel: Legal,
  hasInstruction: (stmt: Atomic) => boolean,
): Legal => ({
  ...kernel,
  body: rewriteStatements(kernel.body, (stmt) =>
    stmt.kind === 'atomic' ? legaliseAtomic(stmt, hasInstruction) : stmt,
  ),
});

/** What both JavaScript and WebAssembly have. */
export const isCpuAtomic = ({ op: name, array }: Atomic): boolean =>
  !isFloat(array.element) && name !== 'min' && name !== 'max';
