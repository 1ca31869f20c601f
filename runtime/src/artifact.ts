// What the compiler and the runtime share. Built code embeds an artifact, so a change that an older
// one would not meet needs a new format number and a migration.
import type { Copier, ElementType, Param, ScalarType } from './parameters';

export * from './parameters';

export const ARTIFACT_FORMAT = 4;

/** No device runs a larger block. */
export const MAX_BLOCK_THREADS = 1024;

export type Size3 = [number, number, number];
export const volume = (size: Size3): number => size[0] * size[1] * size[2];

/** The features that a GPU can do without. */
export const EMULABLE: readonly Feature[] = ['f64', 'i64', 'strict'];

/** What a kernel may need, and a device may lack. */
export type Feature = 'f16' | 'f64' | 'i64' | 'atomics64' | 'subgroups' | 'strict' | 'progress';

/** A 31-bit FNV-1a hash. It stands for a string on a device, and for a helper's source. */
export function digest(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 1;
}

/**
 * A launch's numbers: one for each parameter (a scalar's value or an array's length), then the x, y
 * and z of `globalDim`, of `gridDim` and of `blockDim`. A 64-bit scalar's is a bigint.
 */
export type LaunchValues = readonly number[];
export const GEOMETRY_VALUES = 9;

/** One entry point of the GPU sources. All take the same arguments. */
export interface Variant {
  entry: string;
  /** It may fail, and then fills in a fault record. */
  faults: boolean;
  /** With the feature `f64`: about what share of its operations is in doubles. */
  doubles?: number;
  /** Each thread handles this many consecutive values of `globalIdx.x`. */
  lanes?: number;
  /** Or else: the most elements that it moves at once. */
  width?: number;
  /** The positions of the arrays that must start on a multiple of that many elements. */
  aligned?: number[];
  /** The launch's values that a number must divide. */
  multiples?: [position: number, divisor: number][];
}

/** A helper's name, where it is called, and the call that this is in, if it is in one. */
export type HelperCall = [name: string, from: string, caller?: number];

/** A place that can reject a launch. Faults number the sites from 1. */
export interface Site {
  /** Absent in the kernel's own file. */
  file?: string;
  line: number;
  column: number;
  text: string;
  /** In a helper: its position among the artifact's `calls`. */
  call?: number;
  /** Absent for an index that is out of range. In a loop that is `outside`, and `claimed` is an element that two iterations use. */
  reason?:
    | 'depth'
    | 'throw'
    | 'unmatched'
    | 'absent'
    | 'range'
    | 'wrap'
    | 'bigint'
    | 'zero'
    | 'capacity'
    | 'fixed'
    | 'hole'
    | 'unset'
    | 'outside'
    | 'claimed'
    | 'length';
}

/**
 * Runs the threads, or the blocks, in a box of the grid. If the kernel ignores y, the box must be one
 * row. `fail` reports a fault, and throws. Records come as bytes, and halves as a `Uint16Array`.
 * Given `kept`, which starts as `[0]`, it may pause. It then leaves more than 0 there, and goes on when it is called alike.
 */
export type Closure = (
  values: LaunchValues,
  arrays: readonly (ArrayBufferView | undefined)[],
  fail: (index: number, length: number, site: number) => never,
  x0: number,
  x1: number,
  y0: number,
  y1: number,
  z: number,
  kept?: unknown[],
) => void;

/**
 * The same in WebAssembly, on addresses. Each of the launch's values has a slot: a double or a 64-bit integer, and then
 * an array's address. A fault's record is left at the start of `scratch`, before a trap. With a `scratch` of 0, it gives the
 * bytes that it needs there.
 * After the box come `mayPause`, `site` and `hasTables`. If it pauses, it gives the `site` to go on from, and otherwise 0.
 * `hasTables` says that `scratch` is as this entry left it.
 * Beside an entry there may be `<entry>_scheduled`, which does the same launch on a grid of its own. `<entry>_grid` then takes
 * an axis in the place of the box, and gives that grid's threads along x or y. None along x means that it does not suit the launch.
 */
export type WasmEntry = (values: number, scratch: number, ...rest: number[]) => number;

export const WASM_SLOT_BYTES = 16;
/** Lanes that are not running may read this far outside an array. */
export const WASM_MARGIN = 4096;

/** What the `check` device runs. */
export interface Checked {
  /** Makes a closure that tells `probe` what it does: see backends/check/probe.ts. */
  closure: (probe: object) => Closure;

  /** The memory that it names: all or a field of a parameter, or else a shared array. */
  arrays: {
    name: string;
    param?: number;
    /** Each thread touches only its element at `globalIdx.x`. */
    own?: boolean;
  }[];
}

export interface SharedArray {
  name: string;
  /** An `f16` takes 4 bytes, except on CUDA and OpenCL. */
  type: ElementType;
  /** A computed length reaches the GPU sources as the constant `SS_SHARED_<position>`. */
  length: number | ((values: LaunchValues) => number);
}

/** An argument of `console.log`. A `whole` is an `f32` near an integer, then its low 32 bits. */
export type Logged =
  | string
  | { type: ScalarType | 'whole' | 'text' }
  | { joined: Logged[] }
  | { items: Logged[] }
  | { members: [string, Logged][] };

export type ConsoleMethod = 'log' | 'info' | 'debug' | 'warn' | 'error' | 'assert';

/**
 * The kernel's last parameter is then a `Uint32Array`: the lines taken, the assertions taken, the lines dropped, and for
 * each line `words` words: its call, the thread's x, y and z, and its values.
 */
export interface Log {
  calls: { method: ConsoleMethod; args: Logged[] }[];
  words: number;
  strings: string[];
}

export const LOG_HEAD_WORDS = 3;
/** Assertions have lines of their own, after the others, so that chatter cannot crowd them out. */
export const LOG_LINES = [4096, 256];

/** Something from outside the kernel that is compiled into it, as the build saw it. */
export interface Assumption {
  name: string;
  /** A constant's value. */
  value?: unknown;
  /** It is a table that no code can change, so one check is enough. */
  immutable?: true;
  /** A helper's digest. */
  helper?: number;
  /** The helper's file and that file's digest, if it is in a package, which may never be built. */
  file?: [path: string, digest: number];
  /** The digest of the function's own text, for any other module that was not built. */
  text?: number;
  /** For helpers with no marker: each file's path from the kernel's, and its digest. The value is then an `Error` from the kernel's file. */
  sources?: [path: string, digest: number][];
}

/** Line ends and a byte order mark differ between checkouts of one file. */
export const sourceDigest = (source: string): number => digest(source.replace(/^\uFEFF|\r/g, ''));

/** Gives a variable of the module that declares an imported helper, or a `#` field of an instance. */
export type Linked = (helper: unknown, name: string) => unknown;

/** Code that `superstep build` compiled for one kind of device. */
export interface Binary {
  target: 'cuda' | 'opencl';
  /** `sm_90` for a cubin, `compute_90` for PTX, an OpenCL device's name, or '' for any that takes it. */
  device: string;
  /** The `-D` options that it was compiled with, between spaces. */
  defines: string;
  /** It takes any block, and the shared arrays of computed length as dynamic shared memory. */
  anyBlock?: boolean;
  /** For a binary of a whole module: its names for the entry points, and the kernel that stamps it. */
  entries?: Record<string, string>;
  stamp?: string;
  /** In base 64. */
  data: string;
}

/** What only some Vulkan devices can do. */
export type SpirvExtra = 'subgroups' | 'atomicAdd32' | 'atomicAdd64';

export interface SpirvModule {
  needs: SpirvExtra[];
  inSoftware?: boolean;
  /** In base 64, unless it is an external kernel's. */
  data: string | Uint8Array;
  /** In base 64: the long constant tables. Their address follows the geometry. */
  tables?: string;
}

/** The numbers of a SPIR-V module's constants. `block` is three, `shared` one for each array, and `fixed` one for each parameter. */
export const SPECIALISED = {
  block: 0,
  threads: 3,
  warp: 4,
  watchLoops: 5,
  shared: 6,
  fixed: 1 << 16,
};

/** The site of the fault that says that the driver has ended a loop early. */
export const CUT_LOOP_SITE = -1;

/** Of all but the functions, which minifiers rewrite. */
export const checksumOf = (artifact: object): number =>
  digest(
    JSON.stringify({ ...artifact, checksum: undefined }, (_, value) =>
      typeof value === 'bigint' ? String(value) : value,
    ),
  );

/** The threads of a schedule's block, unless it says otherwise. */
export const SCHEDULE_THREADS = 256;
/** The most elements of a row that a thread keeps in registers. */
export const HELD_ROUNDS = 16;

/** The elements of an array that a block stages at a time, for loops that keep their order. */
export const STAGED_ELEMENTS = 2048;

/** How a schedule's sizes become blocks, and the values of its own scalar parameters. */
export type Layout =
  /**
   * A block takes a box of the sizes along x and y, and one of z. Further sizes are its settings.
   * It pays from `least` to `most` blocks for each thread that the device holds, from `narrowest` positions along x,
   * and if the share `used` of the boxes' positions exist.
   */
  | {
      kind: 'boxes';
      box: [number, number];
      least: number;
      most?: number;
      narrowest?: number;
      used?: number;
    }
  /**
   * The sizes are the results, and about the rounds of each, which a group of threads shares. Its settings are the
   * logarithm of the group's threads in a block, whether it spans blocks along y, and the rounds held in registers.
   */
  | {
      /** In `rows` the threads of a group are neighbours. In `columns` those of neighbouring results are. */
      kind: 'rows' | 'columns';
      /** The layers along z if a group spans blocks, and the scratch memory for each block's part of a result. */
      layers?: number;
      partBytes?: number;
      holds?: boolean;
      /** A group folds in every round of an outer loop. */
      nested?: boolean;
      /** The fewest rounds along a row that pay. */
      shortest: number;
    }
  /** The sizes are the results and their rounds. Its setting is the logarithm of a block's results, from 8 to 128. */
  | { kind: 'staged'; strided: boolean; shortest: number }
  /** Any number of blocks go through all threads. The sizes are those, a block's bins, and the floats that it may relay. */
  | { kind: 'sweep'; batch: number };

/** What a kernel needs of the runtime if it is past the bindings that WebGPU promises, or past WGSL's sizes. */
export interface WgslMemory {
  /** By parameter. Arrays that have one number here have one type of binding, and so can share it. */
  kinds?: number[];
  /** In base 64: the long constant tables. Their binding follows those of the arguments. */
  tables?: string;
  /** What each thread of a dispatch needs for private arrays, in the binding after that. */
  threadBytes?: number;
}

/** What a GPU's driver compiles. */
export type GpuCode = Pick<
  Artifact,
  | 'block'
  | 'features'
  | 'emulable'
  | 'shared'
  | 'dynamicShared'
  | 'spilledBytes'
  | 'variants'
  | 'cuda'
  | 'opencl'
  | 'openclInSoftware'
  | 'spirv'
  | 'wgsl'
  | 'wgslSubgroups'
  | 'wgslBindings'
  | 'wgslMemory'
  | 'wgslExcess'
  | 'nesting'
  | 'binaries'
>;

/** Another way to lay a kernel's threads on a GPU. It needs the kernel's `proof`, and arguments that do not overlap. */
export interface Schedule {
  layout: Layout;
  /** The first is 0 if it cannot run the launch. */
  sizes: (values: LaunchValues) => number[];
  /** The positions of the arrays that must start on a multiple of four elements. */
  aligned?: number[];
  /**
   * A kernel in whole blocks. It takes these parameters after the kernel's own. Its CUDA, OpenCL and SPIR-V, which
   * no browser runs, are deflated and in base 64.
   */
  code: GpuCode & { params: Param[] };
}

/** One specialisation of a kernel. */
export interface Artifact {
  format: number;
  name: string;
  file: string;
  line: number;
  /** The names of the arguments, of which a launch must give the first `required`. */
  arguments: string[];
  required: number;
  params: Param[];
  /** Gives the parameters' values. Absent if they are the arguments. */
  inputs?: (args: unknown[], linked: Linked) => unknown[];
  /** Whether these values are such as it assumes. If not, the next version takes them. */
  suits?: (inputs: unknown[], threads?: readonly number[]) => boolean;
  /** The same for the sizes of a launch, and the ranges of its integers. */
  fits?: (values: LaunchValues) => boolean;
  /** Why it may be slow, to go after its name. */
  advice?: string;
  assumptions?: Assumption[];
  /** Gives what each assumption is about, as it is now. */
  assumed?: (linked: Linked) => unknown[];
  /** By parameter. */
  copiers?: (Copier | undefined)[];
  /** The same the other way. */
  updaters?: (Copier | undefined)[];
  /** Gives the tuples from outside, with their names. If it is here, the kernel goes through those, or those in buffers, by index. */
  tuples?: (args: unknown[], linked: Linked) => [name: string, tuple: unknown][];
  /** Gives the tag of an instance's class, as layouts know it. */
  classTag?: (object: unknown) => unknown;
  /** The prototype for each of those tags whose class has a name at the kernel. */
  prototypes?: () => [tag: string, find: () => object][];
  /** The single objects from outside that the kernel may spread, or pass to an argument. Each has the `names` of its type, and must not have those that it `forbids`. */
  spread?: (
    args: unknown[],
    linked: Linked,
    classTag: Artifact['classTag'],
  ) => [
    object: unknown,
    { name: string; names: string[]; forbids: string[]; isPassed?: boolean; isSpread?: boolean },
  ][];
  /** The single objects from outside that the kernel may store, and whether the type of that place names a class. */
  stored?: (
    args: unknown[],
    linked: Linked,
    classTag: Artifact['classTag'],
  ) => [name: string, object: unknown, hasClass: boolean][];
  block?: Size3;
  wholeBlocks: boolean;
  /** Whether the kernel can tell threads apart along x, y and z. */
  axes: [boolean, boolean, boolean];
  features: Feature[];
  /** Its WGSL does those of `EMULABLE` in 32-bit integers, and so does a second form of its OpenCL and SPIR-V. */
  emulable?: boolean;
  /** The file and line of the loop for which it needs `progress`. */
  wait?: string;
  /** It has a long loop, so even one thread may take long. */
  unbounded?: boolean;
  /** Its CUDA and OpenCL heed the x of a dispatch's `base`, as the other targets always do. */
  splitsAlongX?: boolean;
  shared: SharedArray[];
  /** On CUDA: the bytes of those of constant length, if they are too many to declare. */
  dynamicShared?: number;
  /** Of a thread's private arrays, if they are large. */
  privateBytes?: number;
  /** Of those that CUDA, OpenCL and SPIR-V keep in a buffer. It is their last argument. */
  spilledBytes?: number;
  sites: Site[];
  calls?: HelperCall[];
  log?: Log;
  /** If it calls `Math.random`: the position of two `u32`s, in which each dispatch puts the low and high words of a seed. */
  seed?: number;
  variants: { general: Variant; proved?: Variant; packed?: Variant };
  /** The best come first. */
  schedules?: Schedule[];
  /** The positions of the `i32`s that bound inner loops. A driver may be given each as the constant `SS_FIXED_<position>`. */
  lengths?: number[];
  /** Whether these values allow `proved` and `packed`. Absent if all do. */
  proof?: (values: LaunchValues) => boolean;
  /** Describes a race that a launch with these values would have, or gives ''. */
  race?: (values: LaunchValues) => string;
  /** A target is absent if the build left it out, or it lacks a feature. */
  cuda?: string;
  opencl?: string;
  openclInSoftware?: string;
  /** A device runs the first whose needs it meets. */
  spirv?: SpirvModule[];
  wgsl?: string;
  /** For a device with subgroups, if the kernel uses warps. */
  wgslSubgroups?: string;
  /** For each parameter, the name of its WGSL binding, or '' if it has none. */
  wgslBindings?: string[];
  wgslMemory?: WgslMemory;
  /** A sentence on the limit of WGSL that it passes, if any. Some implementations run it all the same. */
  wgslExcess?: string;
  /** How deep a driver may nest the branches of its SPIR-V or WGSL. Absent if that is shallow. */
  nesting?: number;
  /** In base 64. It imports `host.memory`, and exports the entries of `general` and `proved`. */
  wasm?: string;
  js?: Closure;
  /** The closure for a worker, as text, which no tool rewrites. Its atomic operations are real. */
  jsSource?: string;
  check?: Checked;
  /** If it is element-wise: its serialised IR as a function of one element, which a graph can fuse. */
  elementwise?: string;
  /** For a `grad` kernel. It takes the same parameters, and then a gradient for the array at each of these positions. */
  reverse?: { artifact: Artifact; adjoints: number[] };
  /** The sources are hand-written, and take only the declared arguments. `cuda` may be PTX. */
  external?: { ptx: boolean };
  /** Only a prebuilt kernel has these. */
  binaries?: Binary[];
  checksum?: number;
}
