import type { ConsoleMethod, ElementType, Logged, Site } from '@superstep/runtime';
import type { LoopMarker } from '../frontend/marked';
import type { Boundary } from './boundary';
import type { ObjectEvent } from './objects';
import type { OpName } from './ops';

/**
 * `wide` is a whole number that may not fit 32 bits, which a GPU holds as an `i64` and a CPU as a double.
 * `any` exists only until types are inferred.
 */
export type Type = 'bool' | 'i32' | 'u32' | 'wide' | 'i64' | 'u64' | 'f32' | 'f64' | 'any';
export type FloatType = 'f32' | 'f64';

/** What a user can write as a scalar's type. `text` is a union of strings. */
export type Annotation =
  'boolean' | 'number' | 'bigint' | 'text' | 'i32' | 'u32' | 'i64' | 'u64' | 'f32' | 'f64';

/** An element of fewer than 32 bits. */
export type Narrow = Exclude<ElementType, Type>;

/** A stretch of the user's source. Lines count from 1, columns from 0. */
export interface Span {
  start: { line: number; column: number; index: number };
  end: { line: number; column: number; index: number };
  /** Absent in the file being compiled. */
  filename?: string;
  /** Library code has the place of the user's call. These are its own start and end. */
  library?: number[];
  /** In a helper: the call that led there. */
  call?: CallChain;
}

export interface CallChain {
  name: string;
  /** Where it is called. A function that stays a call may have several such places. */
  from: Span[];
}

/** Variables, arrays and labels are compared by identity. A name is only a hint to the printer. */
export interface Variable {
  kind: 'variable';
  name: string;
  type: Type;
  annotation?: Annotation;
  /** Set if it holds a value for each of so many lanes. */
  lanes?: number;
  /** It notes why this single may have overflowed, and means nothing while that is of ordinary size. */
  overflowOf?: Variable;
  /** It notes this doubt about a single's range, and serves only to reject the launch. */
  doubt?: string;
  /** A parameter that holds half of the seed of `Math.random`. The host knows it only as it dispatches. */
  isSeed?: boolean;
  /** Set if it is declared around a run of loops. */
  outer?: {
    /** It is the counter of a loop around them. */
    counts: boolean;
    /** It is an array of numbers that may be missing, which the loops only read. Those are gathered as records are. */
    hasGaps?: boolean;
    /** The type that the source gives the elements of the array at this path of members. */
    elementAt(members: string[]): ElementType | 'array' | 'records' | undefined;
    /** Whether it says that they are booleans. */
    hasBooleansAt?(members: string[]): boolean;
    /** What it says that `typeof` gives for the value there. */
    typeAt?(members: string[]): 'number' | 'bigint' | 'boolean' | 'string' | 'object' | undefined;
    /** Whether it says that the elements there are arrays. */
    hasRowsAt?(members: string[]): boolean;
    /** What it says of the names that a value there can be, and of those that an object there has. */
    namesAt?(members: string[]): { isText?: boolean; texts?: string[]; members?: string[] };
  };
  at?: Span;
}

export interface ArrayVariable {
  kind: 'array';
  name: string;
  space: 'buffer' | 'shared' | 'private' | 'constant';
  element: Type;
  /** Its `element` is then `i32`. A half is held as its bits. See `elementBytes` for its real size. */
  narrow?: Narrow;
  /** A buffer of records is never accessed itself. Each number in a record has an array of its own. */
  fields?: ArrayVariable[];
  /** For such a field: its buffer, and its declared type. */
  owner?: ArrayVariable;
  annotation?: Annotation;
  /** For such a field: it says where each row of a nested argument starts. */
  startsRows?: boolean;
  /** Absent for a buffer, whose length arrives with the launch. */
  length?: Expr;
  /** Made by `[a, b, c]`, so a store converts nothing. */
  literal?: boolean;
  /** The code could tell that JavaScript grows this array on a write past its end. */
  growthVisible?: boolean;
  /** A buffer of doubles that is only written. The host reads it as any type that holds its values. */
  anyType?: boolean;
  /** A constant table's elements, once they are typed. It needs no `Allocate` then. */
  values?: Expr[];
  /** In a run of loops: the variable, or the path of members, that holds it on the host. */
  source?: Expr;
  /** Until lower/bit-casts.ts: the private array whose bytes it shares. */
  viewOf?: ArrayVariable;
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
/** `warpLanes` counts the threads in this warp, which may be the last of its block and not full. */
export type BuiltinName = (typeof BUILTINS)[number] | 'warpSize' | 'warpLane' | 'warpLanes';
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
  /** A bigint's exact value. */
  big?: bigint;
  /** Before typing: the string whose digest `value` is. */
  text?: string;
  /** Before typing: it takes the type of whatever it meets. */
  neutral?: boolean;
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
  /** A `plain` division of which no operand is negative. */
  natural?: true;
  /** A product that the source wrote as its last operand to this power. */
  power?: number;
  /** A product that must be rounded before it is added. */
  unfused?: boolean;
}
export interface Load extends Typed {
  kind: 'load';
  array: ArrayVariable;
  index: Expr;
  /** The index may be out of range, which rejects the launch. */
  guarded: boolean;
  /** It has no guard only because the launch has tested the arguments. */
  provable?: boolean;
}
/** A call of a library routine, an intrinsic or a probe. Users' functions have `Invoke`. */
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
  /** Before typing: the elements of a constant table. */
  values?: Expr[];
}
export interface Store extends Located {
  kind: 'store';
  array: ArrayVariable;
  index: Expr;
  value: Expr;
  /** The index may be out of range, which drops the write. */
  guarded: boolean;
  provable?: boolean;
  /** Of a vector, only these lanes are stored. */
  mask?: Expr;
  /** No other thread writes the rest of the packet that the element is in. */
  inPacket?: boolean;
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
  /** The user's hint: how many rounds to unroll, or all. */
  unroll?: number | 'all';
  /** It ends after a few rounds, whatever the data. */
  brief?: boolean;
  /** Threads that part in a round must be seen to meet at its end. */
  rejoins?: boolean;
  /** Set where it is a `for` that was spelled out: see `asLoop`. */
  counted?: { schedule: Schedule; rounds?: number };
  /** In a run of loops: its marker, and what keeps it from being a `for`. */
  marker?: LoopMarker;
  uncounted?: string;
  /** It is the body of a function that calls itself, until lower/stack.ts gives it a stack. */
  recursion?: { name: string; depth: number; again: Label; results: Variable[] };
}
/**
 * How the rounds of a `for` run. `serial` and `unrolled` keep their order. The others stand for
 * threads, which have none: those of the grid, those of a block, or the lanes of a vector.
 */
export type Schedule = 'serial' | 'unrolled' | 'grid' | 'block' | 'lane';

/**
 * `for (counter = from; counter TEST to; counter += step) body`. It declares its `i32` counter, which
 * nothing assigns. `to` and `step` read no memory, and nothing that the body changes.
 */
export interface For extends Located {
  kind: 'for';
  label: Label;
  counter: Variable;
  from: Expr;
  test: 'lt' | 'le' | 'gt' | 'ge';
  to: Expr;
  step: Expr;
  /** The counter is proved not to wrap. */
  plain?: boolean;
  schedule: Schedule;
  /** The user's hint: how many rounds to unroll, or all. */
  unroll?: number | 'all';
  /** In a run of loops: its marker, and the arrays that `to` and `step` were read from. */
  marker?: LoopMarker;
  watched?: ArrayVariable[];
  /** In a run of loops: the arrays in which each of its rounds has been given a part of its own. */
  expanded?: ArrayVariable[];
  /** It is not worth printing its rounds for a target that has no hint: it seldom runs, or the driver can see to it. */
  cold?: boolean;
  /** Each round loads what is new, and `from` is never past `to`. */
  streams?: boolean;
  body: Stmt[];
}

export interface Case {
  values: Const[];
  body: Stmt[];
}

/** Runs the first case that has the subject's value, and no other. Once typed, the subject is an `i32`. */
export interface Switch extends Located {
  kind: 'switch';
  subject: Expr;
  cases: Case[];
  otherwise: Stmt[];
}

/**
 * A function. It stands at the top of a kernel, after those that it calls, and runs only through an
 * `invoke`. Its body sees the kernel's parameters, built-ins and tables, and assigns the results.
 */
export interface Definition extends Located {
  kind: 'function';
  /** A jump to this label returns. */
  label: Label;
  params: Variable[];
  results: Variable[];
  body: Stmt[];
}

/** Calls a function of the kernel. */
export interface Invoke extends Located {
  kind: 'invoke';
  callee: Label;
  args: Expr[];
  /** Declared before, and assigned by nothing else. */
  results: Variable[];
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
  /** The thread waits only for its own copies. */
  forCopies?: boolean;
}
/** Gives every thread of the block the first thread's value. It is a barrier too. */
export interface Agree extends Located {
  kind: 'agree';
  variable: Variable;
}
/** Moves consecutive elements of a buffer or a shared array to or from all of `lanes`, in one access. */
export interface Packet extends Located {
  kind: 'packet';
  direction: 'load' | 'store';
  array: ArrayVariable;
  lanes: ArrayVariable;
  /** Of the first element. It is a multiple of their count. */
  index: Expr;
  /** For a store that goes on in the background: the load that it takes in place of `lanes`. */
  source?: Packet;
}

export const ATOMIC_OPS = [
  'add',
  'sub',
  'min',
  'max',
  'and',
  'or',
  'xor',
  'exchange',
  'compareExchange',
  'load',
  'store',
] as const;
export type AtomicOp = (typeof ATOMIC_OPS)[number];

interface Effectful extends Located {
  args: Expr[];
  /** Declared before, and assigned by nothing else. */
  result?: Variable;
  /** Before typing: an expression of the result's kind. */
  like?: Expr;
}

/** Its result is the element's old value. */
export interface Atomic extends Effectful {
  kind: 'atomic';
  op: AtomicOp;
  array: ArrayVariable;
  index: Expr;
  /** The index may be out of range, which rejects the launch. */
  guarded: boolean;
  provable?: boolean;
}

/** `shuffle` takes a value and the lane to get it from. `ballot` takes a boolean. `match`, which only CUDA gets, takes a value and a count of bits. */
export interface WarpOp extends Effectful {
  kind: 'warp';
  op: 'shuffle' | 'ballot' | 'match';
}

/** Each 32 threads hold a part of a cooperative matrix. The parts lie in rows of `across`. */
export interface Tiling {
  height: number;
  width: number;
  across: number;
  warps: number;
}

/**
 * Adds a product of tiles to a cooperative matrix, on tensor cores. It takes the first of the sums, each
 * tile's first element and stride, and the thread's number. The other arm of its branch shows what it does.
 */
export interface Multiply extends Effectful {
  kind: 'multiply';
  tiling: Tiling;
  depth: number;
}

/** Rejects the launch, with an index and a length for the message. A GPU thread runs on. */
export interface Fail extends Effectful {
  kind: 'fail';
  /** Absent for an index that is out of range. */
  reason?: Site['reason'];
  /** It stands for the guard of an index, its first argument. A `provable` one cannot fail in a launch that passes the proof. */
  guard?: 'needed' | 'provable';
}

/** A call of the console. Each `{ type }` in the template takes one argument. */
export interface Print extends Effectful {
  kind: 'print';
  method: ConsoleMethod;
  template: Logged[];
}

/** Evaluates a `check`, or a call of a probe, for what that notes. With neither, it is `debugger`. */
export interface Evaluate extends Effectful {
  kind: 'evaluate';
}

/** Runs the recursive function whose loop has this label, and comes back. */
export interface Recurse extends Located {
  kind: 'recurse';
  label: Label;
}

export type Effect = Atomic | WarpOp | Multiply | Fail | Print | Evaluate;

export type Stmt =
  | Declare
  | Assign
  | Allocate
  | Store
  | If
  | Switch
  | Loop
  | For
  | Block
  | Definition
  | Invoke
  | Jump
  | Barrier
  | Agree
  | Packet
  | Effect
  | Recurse
  | ObjectEvent;

export const isEffect = (stmt: Stmt): stmt is Effect => 'args' in stmt && stmt.kind !== 'invoke';

export type Parameter = Variable | ArrayVariable;

export interface Routine {
  name: string;
  params: Parameter[];
  body: Stmt[];
  /** A jump to this label returns. */
  exit: Label;
  /** They hold what it returns. A kernel has none, and a library routine one. */
  results: Variable[];
  /** An intrinsic's text for each target that has one. It has no body of its own. */
  sources?: Record<string, string>;
  /** It is a method of the `check` device's probe. */
  probe?: boolean;
}

export const MARKED_OFF = 'it is marked schedule=off';

export interface KernelOptions {
  block?: Size3;
  /** How many blocks should fit one multiprocessor's registers. */
  occupancy?: number;
  /** It is built for no other targets than these. */
  targets?: string[];
  /** Every fraction may be single. It is never set together with `f64`. */
  f32?: boolean;
  f64: boolean;
  unchecked: boolean;
  fastmath: boolean;
  strict: boolean;
  /** Atomic sums may be added in groups although it is strict, as a loop's may. */
  groupsSums?: boolean;
  grad?: boolean;
  /** Why it gets no schedule. */
  unscheduled?: string;
  /** Integers wrap as a machine's do, and none is NaN or -0. Fractions are single, unless it is given doubles. */
  wraps?: boolean;
}

export interface Kernel extends Routine {
  boundary: Boundary;
  options: KernelOptions;
  /** The source uses shared memory, a barrier or a block built-in. */
  wholeBlocks: boolean;
  /** For a loop's kernel: the marker under which it would compute in singles, if any. */
  singlesMarker?: string;
  at: Span;
}

export const keepsAtomicSums = ({ strict, groupsSums }: KernelOptions): boolean =>
  strict && !groupsSums;

/** Whether every fraction may be held as a single. */
export const prefersSingles = ({ f32, f64, wraps }: KernelOptions): boolean =>
  !f64 && !!(f32 || wraps);

export const isKernel = (routine: Routine): routine is Kernel => 'boundary' in routine;

export const isFloat = (type: Type): type is FloatType => type === 'f32' || type === 'f64';
export const isWord = (type?: string): type is 'i32' | 'u32' => type === 'i32' || type === 'u32';
export const isInteger = (type: Type): boolean => isWord(type) || type === 'wide';

export const I32_MIN = -(2 ** 31);
export const I32_MAX = 2 ** 31 - 1;
export const U32_MAX = 2 ** 32 - 1;

export const isBig = (type: string): type is 'i64' | 'u64' => type === 'i64' || type === 'u64';

/** The register type of a typed array's elements, and their real type if that is narrower. */
export const elementsOf = (type: ElementType): Pick<ArrayVariable, 'element' | 'narrow'> =>
  /32|64/.test(type) ? { element: type as Type } : { element: 'i32', narrow: type as Narrow };
