// What the compiler and the runtime share about offloaded loops. Built code embeds it, so a change that older code would not
// meet needs a new format number and a migration.
import { digest, type Artifact, type Assumption, type ElementType, type Size3 } from '../artifact';

/** 2 added bigints, halves and records to the host, 3 `tested` and `fallbacks`, 4 `folders`, and 5 stores into ordinary arrays, `scratch`, `slots`, `compaction`, `which`, `rows`, `hold`, methods and new objects. It runs a loop of an earlier format as it is. */
export const LOOP_FORMAT = 5;

/** `array` is an ordinary array of numbers. */
export type ArrayType = ElementType | 'array';

/** Tells a kernel how a store converts. From 32 on: 32 for signed or 64 for unsigned, plus the bits that are dropped. Halves and bigints need none. */
export const STORE_MODES = {
  f64: 0,
  f32: 1,
  u8c: 2,
  u32: 3,
  i32: 32,
  i16: 48,
  i8: 56,
  u16: 80,
  u8: 88,
} as const;

/** `least` and `greatest` pass over NaN, as a comparison does. `wrap` adds 32-bit integers. */
export type Fold =
  'add' | 'wrap' | 'multiply' | 'min' | 'max' | 'least' | 'greatest' | 'and' | 'or' | 'xor';

export const IDENTITIES: Record<Fold, number> = {
  add: -0,
  wrap: 0,
  multiply: 1,
  min: Infinity,
  max: -Infinity,
  least: Infinity,
  greatest: -Infinity,
  and: -1,
  or: 0,
  xor: 0,
};

/** What a column holds where a record has no value of the right kind. Reading it ends the run. It marks a gap in an ordinary array too. */
export const ABSENT = -1.234_567_890_123_456_7e308;

/** In a column of codes, these are -1, -2 and so on. The zeros and NaN stand for themselves, and true values are positive. */
export const FALSY = [undefined, null, false, '', 0n];

/** It passes over what a tool that only prints code anew may change: spaces, semicolons, and brackets around one parameter. */
export const functionDigest = (text: string): number =>
  digest(text.replace(/\s|;(?=\s*})/g, '').replace(/^\(([\w$]+)\)=>/, '$1=>'));

/** The most iterations that one thread of a reduction takes. */
export const MOST_ROUNDS = 4096;

/**
 * The block of a folder, which is a GPU's kernel that folds partial results. Its arguments are: those results; an array for its own,
 * one for each block; the number of partial results; the rounds of a thread; and the index of its first result.
 */
export const FOLDER_THREADS = 256;

/** `type` is that of the partial results. */
export const folderKey = (fold: Fold, type: ElementType): string => `${fold} ${type}`;

/**
 * Its arguments are: its arrays; an array of partial results for each total; zeroed words for each array that it tests; a store mode for each array that it writes;
 * the rounds of a thread, if it has totals; and its scalars. With totals, x is a lane, y a tile of lanes and rounds, and z the second axis.
 */
export interface KernelSignature {
  /** Positions in the loop's `arrays`. */
  arrays: number[];
  /** Which of them have a store mode, even if the optimiser has removed their stores. If absent, the artifact tells. */
  writes?: boolean[];
  /** The positions, among those, of the arrays for which it tests that no two iterations meet. */
  tested?: number[];
  totals: Fold[];
}

/** The kernels, compiled for one choice of element types. */
export interface LoopVersion {
  /** For each array, its type on the device, and the types that can be converted to that. */
  arrays: [held: ElementType, accepted: ArrayType[]][];
  artifacts: Artifact[];
  /** For each kernel that assumes something of its arguments, the one that takes the other launches. */
  fallbacks?: (Artifact | null)[];
}

/** An array, the first and last index that a kernel may read, those that it may write, and whether it writes all between. */
export type Reach = [
  array: unknown,
  firstRead: number,
  lastRead: number,
  firstWritten: number,
  lastWritten: number,
  fills: boolean,
];

export type Scalars = (number | bigint | boolean)[];

/** Counts the iterations of a loop that stays on the host. A trial run takes only a few of them. */
export interface Rounds {
  index: number;
  next(): boolean;
}

/** In the `names` of a column or of rows, this step leads to each element of a row. */
export const EACH = '[]';

/** From any value, the first of these steps leads to the array of the nodes that a loop walks, and the second to its position there. */
export const NODES = '[nodes]';
export const POSITION = '[position]';

/** That array starts with the ends of links. */
export const NO_NODES = [undefined, null];

/** The rows at one level of an array of arrays. As one of a loop's arrays, it is all their elements. */
export interface FlatRows {
  /** The length of each row, and then its start. */
  table: Int32Array;
  longest: number;
  /** The distance from one start to the next. */
  width(): number;
  /** -1 if there is no such element. */
  indexOf(row: unknown, column: unknown): number;
  /** Each of these rows must have all of these columns. */
  cover(firstRow: number, lastRow: number, first: number, last: number): void;
}

/** How a method is recognised: see methods.ts. */
export interface MethodPrint {
  /** Of its text as it is written, and as a bundler prints it. */
  digests: number[];
  words: string[];
  /** It is this function of `Math`, and has no text. */
  math?: string;
}

export interface KnownMethods {
  name: string;
  kind: 'value' | 'get' | 'set';
  /** Any prototype of the object may have it, as for `super`. */
  isInherited?: boolean;
  /** With none, it is the built-in method of an array. One that `isHeld` must also be the very one that its holder has. */
  methods: (MethodPrint & { isHeld?: boolean })[];
  /** For a built-in one: the array must be of this very class, and have no holes. */
  of?: ElementType | 'array';
  /** With this it tests no method. The position is 0 if these are all of the object's own members, which a spread copies. */
  keys?: { names: string[]; areInOrder?: boolean };
  /** Nor with this. The position is 1 for an instance of the first holder, and 0 for any other value. */
  isClassTest?: boolean;
  /** Nor with this. The position is that of what `typeof` gives. */
  types?: string[];
  /** Nor with this. The name is that of a reader, and the position is 0 if that takes the object. */
  isPrivate?: boolean;
}

/** What the host makes of the numbers that a loop has stored for an object of its own. */
export type Form =
  /** Its members have the forms at these positions. With `isInstance`, its holder is its class. */
  | { kind: 'object' | 'tuple'; isInstance?: boolean; names: string[]; parts: number[] }
  /** One slot has the value. For a `choice` it has the position of the form that follows. */
  | { kind: 'number' | 'code' | 'choice' }
  | { kind: 'null' | 'undefined' }
  /** One slot has an index, and a `choice` of what goes there follows. */
  | { kind: 'element' };

/** This step leads from a grid to its rows as the target of `slots`. They are at some steps from each element. An `element` then has two indexes. */
export const rowsStep = (steps: string[]): string => `[rows] ${JSON.stringify(steps)}`;

export const rowStepsIn = (step: string): string[] | undefined =>
  step.startsWith('[rows] ') ? JSON.parse(step.slice('[rows] '.length)) : undefined;

/** `elements` go to indexes below the length of their array. */
export type FormUse = 'objects' | 'elements';

/**
 * These steps of a column are no members. Each record has a `fresh` object for each place where the loop replaces its member.
 * `chosen` is 1 more than the form of that which it holds, or 0, and `used` is a flag that only the device needs.
 */
export type Replacing = 'fresh' | 'chosen' | 'used';

export const replacingStep = (role: Replacing, name: string, form = 0): string =>
  `[${role} ${form}] ${name}`;

export function replacingIn(
  step: string,
): [role: Replacing, name: string, form: number] | undefined {
  const [, role, form, name] = /^\[(fresh|chosen|used) (\d+)] (.*)/s.exec(step) ?? [];
  return role ? [role as Replacing, name, +form] : undefined;
}

/** What a loop's program calls. A guard that fails throws, and the original loop runs. `text` names what was tested. */
export interface Host {
  scalar(value: unknown, text: string): unknown;
  member(object: unknown, name: string): unknown;
  /** From now on, an object's member `step` is the position of its method among these, or -1. */
  methods(step: string, known: KnownMethods, holders: unknown[]): void;
  /** The objects that the loop makes and stores. */
  forms(forms: Form[], holders: unknown[]): void;
  /** Finds the nodes: the objects at some steps from each start, and all that the links lead to from those. */
  nodes(starts: [from: unknown, steps: string[]][], links: string[][]): void;
  /** The member at `names` of each record in an array, as numbers or as codes. It is the same array each time. */
  column(array: unknown, names: string[], coded: boolean, text: string): Float64Array;
  /** The same for members that are arrays, and for the elements themselves if there are no `names`. */
  rows(array: unknown, names: string[], text: string): FlatRows;
  /** A kernel may store up to this column, which makes ordinary rows longer. With `isSure`, it does. */
  room(rows: FlatRows, last: number, isSure: boolean): void;
  /** An array with `count` new rows from `first` on, which go into `array` at the end. Each has a length, or that of another row with its index. */
  newRows(
    text: string,
    array: unknown,
    first: unknown,
    count: number,
    length: unknown,
    type: ArrayType,
    isPushed: boolean,
    fill?: number | boolean,
  ): unknown[];
  /** A member that the loop keeps in a variable. At the end it gets `value`, or the last of its `slots` that is filled, which may hold a code. */
  hold(object: unknown, name: string, coded: boolean, text: string): { value: unknown };
  /** An array of the same type that only the device has. It is the same one for the same arguments. */
  scratch(like: unknown, length: number, text: string): unknown;
  /** An array of `ABSENT`. What the loop stores in it is pushed to `array` at the end, in order. That may also be what `hold` gave.
   * With a `use`, they are a series of choices of a form. */
  slots(array: unknown, length: number, text: string, use?: FormUse): Float64Array;
  /** The same, but what the loop stores goes to the elements from `start` on. With `inPlace` 1, the loop also reads `array`, ahead of its stores. */
  compaction(
    array: unknown,
    length: number,
    start: number,
    inPlace: number,
    text: string,
  ): Float64Array;
  code(value: unknown): number;
  number(value: unknown, text: string): number;
  whole(value: unknown, text: string): number;
  /** Gives its low 64 bits. */
  bigint(value: unknown, text: string): bigint;
  /** `Math.f16round`, which older engines lack. */
  half(value: number): number;
  require(holds: boolean, text: string): void;
  within(array: unknown, first: number, last: number, text: string): void;
  apart(a: unknown, b: unknown, text: string): void;
  helper(helper: unknown, assumption: Assumption): void;
  rounds(count: number, outer?: Rounds): Rounds;
  get(position: number, array: unknown, index: unknown, rounds?: Rounds): number | bigint;
  set(position: number, array: unknown, index: unknown, value: unknown, rounds?: Rounds): void;
  /** Gives the totals, but not in a trial run. `work` is in operations. */
  launch(
    kernel: number,
    counts: Size3,
    work: number,
    arrays: Reach[],
    scalars: Scalars,
    rounds?: Rounds,
  ): number[] | undefined | Promise<number[] | undefined>;
}

/** By the step that stands for a private member. Each throws for an object of another class. */
export type Readers = Map<string, (object: unknown) => unknown>;

export type Place = 'original' | 'cpu' | 'gpu';

export interface LoopSpec {
  format: number;
  file: string;
  line: number;
  /** The loop in a recorded profile: its file's path and digest, and its offset there. */
  origin?: [path: string, digest: number, offset: number];
  force?: boolean;
  awaits?: boolean;
  /** From a profile: amounts of work, each with its places, best first. */
  recorded?: [work: number, places: Place[]][];
  /** With `booleans`, the loop stores nothing else there, which an ordinary array gets as they are. Each object gets its members that have a `rank` in that order. */
  arrays: { name: string; reads: boolean; booleans?: boolean; rank?: number }[];
  kernels: KernelSignature[];
  /** The classes add these as they are declared. */
  readers?: Readers;
  versions(): LoopVersion[];
  /** The same loop, with more room in the arrays that an iteration makes. */
  roomier?(): LoopSpec;
  /** By `folderKey`. The host folds the partial results that have none. */
  folders?(): Record<string, Artifact>;
  /** Gives the final values of the outer variables that the loop assigns. */
  program(host: Host, inputs: unknown[]): unknown[] | Promise<unknown[]>;
}

export const ARRAY_METHODS = ['map', 'filter', 'reduce', 'forEach'] as const;

export type ArrayMethod = (typeof ARRAY_METHODS)[number];

/** What a loop has besides, if it stands for a call of an array's method. */
export interface CallSpec {
  method: ArrayMethod;
  /** The position of the input that gets the results of a map, or a byte for each test of a filter. */
  made?: number;
  /** The members by which the loop reaches the receiver a second time, from the last input. */
  members: string[];
}

/** One line of a recording. */
export interface Observation {
  origin: NonNullable<LoopSpec['origin']>;
  line: number;
  work: number;
  calls: number;
  /** By array name. */
  types: Record<string, ArrayType>;
  ms: Partial<Record<Place, number>>;
  startMs: Partial<Record<Place, number>>;
}

/** What a loop calls, if the build could not see it: a member of an object, or with `call` what a variable holds. */
export interface RecordedFunction {
  name: string;
  kind: KnownMethods['kind'] | 'call';
  text: string;
}

/** The other kind of line. */
export interface SeenCallee {
  origin: Observation['origin'];
  callee: RecordedFunction;
}

export const RECORDING_VARIABLE = 'SUPERSTEP_RECORDING';
