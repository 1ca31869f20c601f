// What an expression gives. Only an `Expr` exists at run time; the rest is known at build time.
import { OWN, type ElementType } from '@superstep/runtime';
import type { Problem } from '../diagnostics/reporter';
import type { DeclaredRecord } from '../frontend/declared';
import type { Module } from '../frontend/modules';
import type { Input } from '../ir/boundary';
import type * as js from '../ir/dynamic';
import type { ArrayVariable, Expr, Span, Stmt, Variable } from '../ir/nodes';
import type { Handle, Holder } from '../ir/objects';
import type { Frame, Lowering } from './context';
import type { Saved } from './objects/marks';

export interface FunctionValue {
  kind: 'function';
  name: string;
  function: js.Func;
  /** The frame that it closes over. */
  frame?: Frame;
  /** How the kernel reaches the imported helper that leads to it. */
  via?: string;
  /** For an intrinsic, of which it is the fallback: the text for each target. */
  sources?: Record<string, string>;
  /** For a class: where a launch finds it. */
  source?: Source;
}

/** Something that the language provides, by its dotted name: `Math.sin`, `superstep.globalIdx`. */
export interface Intrinsic {
  kind: 'intrinsic';
  name: string;
  /** Absent for those that builtins/intrinsics.ts knows by name. */
  signature?: Signature;
  /** Set if it is the `buffer` of this private array. */
  bufferOf?: ArrayVariable;
}

export interface Signature {
  /** Absent if it takes any number of arguments. */
  arity?: number;
  lower(cx: Lowering, args: Value[], at: Span): Value;
}

/** Where a value outside the kernel is. */
export interface Source {
  name: string;
  /** Absent if no code at the kernel can name it. */
  access?: string;
  argument?: number;
  /** It is in a member that only some variants of a union have. */
  optional?: boolean;
  /** For a member: JavaScript that tests whether its object has the key. */
  hasKey?: string;
}

/** A captured value whose type only its use can tell. */
export interface Undeclared extends Source {
  kind: 'undeclared';
  /** Why its declaration was not found, if it was not. */
  problem?: Problem;
  /** For a plain array: the indexes and names that lead from it to this value. */
  path?: (string | Expr)[];
}

export interface Namespace extends Source {
  kind: 'namespace';
  module: Module;
  /** It is the `exports` of the module whose code uses it. */
  own?: boolean;
}

/** Repeats the problem of a declaration that failed, at each use. */
export interface Broken {
  kind: 'broken';
  problem: Problem;
}

export interface ElementCell {
  kind: 'element';
  array: ArrayVariable;
  index: Expr;
}

/** What a record keeps a member in. */
export type Cell = Variable | ElementCell | Value | Broken;

interface Aggregate {
  /** Names the place in the source, and the chain of calls, that made it. */
  key: string;
  /** Why it cannot be changed, if it cannot. */
  frozen?: string;
}

/** What holds the elements of an array. */
export type Backing = ArrayVariable | Collection;

/** An array that `push` makes longer. */
export interface Growable {
  kind: 'growable';
  store: Backing;
  count: Variable | ElementCell;
  start: Expr;
  capacity: number;
  at: Span;
}

/** The room that a private array needs. */
export interface Plan {
  capacity: number;
  /** Whether that is the capacity, is known once the array is made, or changes. */
  length: 'fixed' | 'varying' | 'growing';
  hasGrown?: boolean;
  /** Absent for a plain array. */
  type?: ElementType;
  at: Span;
}

/** Room for many arrays from one place in the source: see objects/rooms.ts. */
export interface Pool extends Plan {
  kind: 'pool';
  store: Backing;
  /** The length of each, if they grow. */
  counts?: ArrayVariable;
  /** An assignment to it stands for the search for a free slot, and gives where that starts. */
  taken: Variable;
}

/** What a record stands for: see objects/brands.ts. Brands are compared by identity. */
export type Brand = { tag: string; isLocal?: boolean } & (
  | { kind: 'plain' | 'box' | 'carried' }
  | { kind: 'instance'; class: FunctionValue }
  /** `statics` has what it closes over, but for the numbers that the record holds. */
  | {
      kind: 'function';
      callee: FunctionValue | Intrinsic;
      statics: [js.Name, Meaning | undefined][];
    }
  | { kind: 'link'; pool(): Collection }
  | ({ kind: 'array' } & Made)
  | ({ kind: 'window' } & Made & Window)
);

/** How to find an array. */
export interface Made {
  /** Undefined if it is private, and has not been made yet. */
  find(): Backing | Growable | Pool | undefined;
  /** Set for a private or shared one. */
  key?: string;
}

export interface Window {
  /** In a block of equal rows: the lengths of the axes within an element. */
  inner?: Expr[];
  /** Set if it is a row of an argument. */
  holder?: Holder;
  /** Why its elements cannot be changed, if they cannot. */
  frozen?: string;
}

/** An object, or an array literal whose elements are reached by constant indexes. */
export interface RecordValue extends Aggregate, Handle {
  kind: 'record';
  tuple?: boolean;
  members: Map<string, Cell>;
  /** All that it may stand for. Absent for a plain object, a tuple and `undefined`. */
  brands?: Brand[];
  /** The list of statements that made it, unless it is only room for a copy. */
  born?: Stmt[];
  /** The members that it may lack. They hold zeros then. */
  partial?: Set<string>;
  /** For an object from outside: its type, whose tag says which members it has. */
  union?: DeclaredRecord;
  /** An assignment can put another object into these cells. */
  replaceable?: boolean;
  /** It is an array literal, which could be a real array instead. */
  literal?: boolean;
  /** Set if it is in an array of records. */
  element?: { columns: Columns; position: Position; length: Expr };
  /** Names the read that gave it, if that takes for granted that something is there: see objects/lacking.ts. */
  readKey?: string;
  /** It was read from a member or an element, so if that had no key, it is `undefined`. */
  isRead?: boolean;
  /** It is a variable that was declared with no value. */
  unset?: boolean;
}

/** An index, and what tells whether another that reads the same has the same value. */
export interface Position {
  given: Expr;
  kept: Expr;
  /** How many assignments came before. */
  tick: number;
  loopDepth: number;
}

/** The arrays that hold one object of each element of an array of records. */
export interface Columns {
  kind: 'columns';
  tuple?: boolean;
  members: Map<string, ArrayVariable | Columns | Broken>;
  brands?: Brand[];
  partial?: Set<string>;
  union?: DeclaredRecord;
  holder: Holder;
  key: string;
  /** In a buffer: where to note changes, and the object's path within a record. */
  buffer?: { record: NonNullable<Input['record']>; path: string; type: DeclaredRecord };
  saved?: Saved;
}

/** An array of records. */
export interface Collection extends Aggregate {
  kind: 'collection';
  columns: Columns;
  length: Expr;
}

export type Value =
  | Expr
  | ArrayVariable
  | RecordValue
  | Collection
  | FunctionValue
  | Intrinsic
  | Undeclared
  | Namespace
  /** `absent` is where a member was read that the object lacks, but another variant may have. */
  | { kind: 'void'; absent?: Span; isNull?: boolean; implicit?: js.Implicit }
  /** The thread has jumped away, or has failed. */
  | { kind: 'never' };

/** The member that says whether an object is there: see objects/presence.ts. */
export const ABSENCE = OWN.absence;

/** The member that is 1 while an object lacks another: see objects/variants.ts. */
export const flagOf = (name: string): string => ABSENCE + name;

/** The members that go with brands. */
export const { kind: KIND, value: VALUE, index: INDEX, start: START, length: LENGTH } = OWN;

/** The member that tells which object of a plain array this is: see objects/marks.ts. */
export const MARK = '?:mark';

export const isOfBrand = (name: string): boolean => name.startsWith('?:');

export const PLAIN: Brand = { kind: 'plain', tag: 'object' };
export const BOX: Brand = { kind: 'box', tag: 'number' };

export const CARRIED: Brand = { kind: 'carried', tag: 'string' };

/** Whether it may be a string that the host keeps. It moves with its object, and nothing can read it. */
export const isCarried = (value: Cell): boolean =>
  value.kind === 'record' && !!value.brands?.includes(CARRIED);

/** Whether it may be a number, or else undefined or null. */
export const isBox = (value: Cell): value is RecordValue & { brands: [Brand] } =>
  value.kind === 'record' && !!value.brands?.includes(BOX);

/** For a number that may be missing, both arms of a test of its type are compiled, though one may be meant for objects. */
export const mayBeNarrowed = (value: Cell): boolean => isBox(value) && value.members.has(ABSENCE);

/** Whether a record stands for an array. */
export const isView = (value: Cell): value is RecordValue & { brands: [Brand, ...Brand[]] } =>
  value.kind === 'record' &&
  !!value.brands?.some(({ kind }) => kind === 'array' || kind === 'window');

export const isChosenFunction = (value: Cell): boolean =>
  value.kind === 'record' && !!value.brands?.some(({ kind }) => kind === 'function');

/** Whether a member is the compiler's own. */
export const isHidden = (name: string, { partial }: { partial?: Set<string> }): boolean =>
  name === ABSENCE ||
  isOfBrand(name) ||
  (name.startsWith(ABSENCE) && !!partial?.has(name.slice(1)));

export const VOID: Value = { kind: 'void' };
export const NEVER: Value = { kind: 'never' };

/** Which half of a swap an assignment is. */
export type Swap = js.Assign['swap'];

/** What can be assigned. */
export type Place = { kind: 'place'; at: Span } & (
  | { variable: Variable }
  | { array: ArrayVariable; index: Expr }
  /** It is in an object, or holds one. Nothing that runs later changes which place it is. */
  | { get(): Value; set(value: Value, swap?: Swap): void }
);

/** What a name stands for. */
export type Meaning = Value | Variable | Broken;

export const isExpr = (value: Cell): value is Expr => 'type' in value && value.kind !== 'variable';

/** Whether a cell holds a number, or something else that is no object. */
export const isScalar = (cell: Cell): boolean =>
  isExpr(cell) || cell.kind === 'variable' || cell.kind === 'element' || cell.kind === 'undeclared';

/** Whether two values are one, whatever happens at run time. */
export function isSame(a: Cell, b: Cell): boolean {
  if (a.kind === 'function' && b.kind === 'function')
    return a.function === b.function && a.frame === b.frame;
  if (a.kind === 'intrinsic' && b.kind === 'intrinsic') return a.name === b.name;
  if (a.kind === 'record' && b.kind === 'record') return a.members === b.members;
  if (a.kind === 'void' && b.kind === 'void') return a.isNull === b.isNull;
  return a === b;
}

export function describe(value: Value): string {
  if (value.kind === 'void' && value.isNull) return 'null';
  if (isExpr(value))
    return value.kind === 'const' && value.text !== undefined ? 'a string' : 'a number';
  if (value.kind === 'intrinsic') return `\`${value.name.replace('superstep.', '')}\``;
  if (isBox(value)) return 'a number';
  if (isChosenFunction(value)) return 'a function';
  if (value.kind === 'record') return value.tuple || isView(value) ? 'an array' : 'an object';
  const names = {
    undeclared: 'a number',
    array: 'an array',
    collection: 'an array',
    namespace: 'a module',
    function: 'a function',
  };
  return value.kind === 'void' || value.kind === 'never' ? 'undefined' : names[value.kind];
}
