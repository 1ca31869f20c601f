import type { OpName } from './ops';

/**
 * `wide` is an integer-valued double: JavaScript's value of an integer expression that may not fit
 * 32 bits. `any` exists only until types are inferred.
 */
export type Type = 'bool' | 'i32' | 'u32' | 'wide' | 'f32' | 'f64' | 'any';
export type FloatType = 'f32' | 'f64';

/** What a user can write as a scalar's type. */
export type Annotation = 'boolean' | 'number' | 'i32' | 'u32' | 'f32' | 'f64';

/** A stretch of the user's source. Lines count from 1, columns from 0. */
export interface Span {
  start: { line: number; column: number; index: number };
  end: { line: number; column: number; index: number };
}

/** Variables, arrays and labels are compared by identity. A name is only a hint to the printer. */
export interface Variable {
  kind: 'variable';
  name: string;
  type: Type;
  annotation?: Annotation;
  at?: Span;
}

export interface ArrayVariable {
  kind: 'array';
  name: string;
  space: 'buffer' | 'shared' | 'private';
  element: Type;
  /** Absent for a buffer, whose length arrives with the launch. */
  length?: Expr;
  /** Made by `[a, b, c]`, so a store converts nothing. */
  literal?: boolean;
  /** The code could tell that JavaScript grows this array on a write past its end. */
  growthVisible?: boolean;
  /** Holds the lanes of a `Packet`. */
  packet?: boolean;
  at?: Span;
}

export interface Label {
  name: string;
}

export const BUILTINS = [
  'globalIdx',
  'globalDim',
  'threadIdx',
  'blockIdx',
  'blockDim',
  'gridDim',
] as const;
export type BuiltinName = (typeof BUILTINS)[number];
export type Axis = 0 | 1 | 2;
export const AXIS_NAMES = ['x', 'y', 'z'] as const;
export type Size3 = [number, number, number];

interface Typed {
  type: Type;
  at?: Span;
}

/** A boolean constant is 0 or 1. An `f32` constant keeps its double's digits until it is printed. */
export interface Const extends Typed {
  kind: 'const';
  value: number;
}
export interface Read extends Typed {
  kind: 'read';
  variable: Variable;
}
export interface Builtin extends Typed {
  kind: 'builtin';
  name: BuiltinName;
  axis: Axis;
}
export interface Length extends Typed {
  kind: 'length';
  array: ArrayVariable;
}
export interface Op extends Typed {
  kind: 'op';
  op: OpName;
  args: Expr[];
  /** Proved to need none of JavaScript's special cases: no wrap, no zero or negative divisor. */
  plain?: boolean;
}
export interface Load extends Typed {
  kind: 'load';
  array: ArrayVariable;
  index: Expr;
  /** The index may be out of range, which rejects the launch. */
  guarded: boolean;
}
/** A call of a support-library routine. Users' helpers are inlined. */
export interface Call extends Typed {
  kind: 'call';
  routine: Routine;
  args: Expr[];
}

/** Expressions change nothing. Only `and`, `or` and `select` skip operands. */
export type Expr = Const | Read | Builtin | Length | Op | Load | Call;

interface Located {
  at?: Span;
}

export interface Declare extends Located {
  kind: 'declare';
  variable: Variable;
  value?: Expr;
}
export interface Assign extends Located {
  kind: 'assign';
  variable: Variable;
  value: Expr;
}
export interface Allocate extends Located {
  kind: 'allocate';
  array: ArrayVariable;
  zeroed: boolean;
}
export interface Store extends Located {
  kind: 'store';
  array: ArrayVariable;
  index: Expr;
  value: Expr;
  /** The index may be out of range, which drops the write. */
  guarded: boolean;
}
export interface If extends Located {
  kind: 'if';
  test: Expr;
  then: Stmt[];
  otherwise: Stmt[];
}
/** Repeats its body until a jump leaves it. `continue` is a jump out of a block in the body. */
export interface Loop extends Located {
  kind: 'loop';
  label: Label;
  body: Stmt[];
  /** Declared in the `for` header, so nothing after the loop uses it. */
  counter?: Variable;
  /** Set if it should be unrolled: the counter goes from 0 up to this, and nothing else ends it. */
  rounds?: number;
}
export interface Block extends Located {
  kind: 'block';
  label: Label;
  body: Stmt[];
}
/** Goes to the end of an enclosing block, loop or routine. */
export interface Jump extends Located {
  kind: 'jump';
  label: Label;
}
export interface Barrier extends Located {
  kind: 'barrier';
}
/** Gives every thread of the block the first thread's value. It is a barrier too. */
export interface Agree extends Located {
  kind: 'agree';
  variable: Variable;
}
/** Moves `LANES` consecutive elements of a buffer to or from a private array in one access. */
export interface Packet extends Located {
  kind: 'packet';
  direction: 'load' | 'store';
  array: ArrayVariable;
  lanes: ArrayVariable;
  /** Counts packets, not elements. */
  index: Expr;
}

export type Stmt =
  Declare | Assign | Allocate | Store | If | Loop | Block | Jump | Barrier | Agree | Packet;

export type Parameter = Variable | ArrayVariable;

export interface Routine {
  name: string;
  params: Parameter[];
  body: Stmt[];
  /** A jump to this label returns. */
  exit: Label;
  /** Holds the returned value. A kernel has none. */
  result?: Variable;
}

export interface KernelOptions {
  block?: Size3;
  f64: boolean;
  unchecked: boolean;
  fastmath: boolean;
  strict: boolean;
}

export interface Kernel extends Routine {
  /** The first `arity` parameters are arguments. The rest are captures. */
  arity: number;
  options: KernelOptions;
  /** The source uses shared memory, a barrier or a block built-in. */
  wholeBlocks: boolean;
  at: Span;
}

export const isFloat = (type: Type): type is FloatType => type === 'f32' || type === 'f64';
export const isInteger = (type: Type): boolean =>
  type === 'i32' || type === 'u32' || type === 'wide';

export const I32_MIN = -(2 ** 31);
export const I32_MAX = 2 ** 31 - 1;
export const U32_MAX = 2 ** 32 - 1;
