// What a backend provides. Ordering between devices, faults, poison and argument checks are the
// runtime's, so a backend is little more than its driver.
import {
  GEOMETRY_VALUES,
  type Artifact,
  type Feature,
  type LaunchValues,
  type Size3,
  type Variant,
} from './artifact';
import { EMULABLE } from './artifact';
import type { OVERFLOW } from './backends/webgpu/overflow';
import type { SuperstepError } from './errors';

/** What a backend tells of a device. */
export interface DeviceInfo {
  /** Such as `cuda:0`, `vulkan:0`, `opencl:1.0`, `webgpu` or `native:sequential`. */
  readonly id: string;
  readonly backend: string;
  readonly name: string;
  /** A `software` device is `check`, or a GPU driver that runs on the CPU. It is used only when named. */
  readonly kind: 'discrete' | 'integrated' | 'software' | 'cpu';
  /** In bytes, or 0 if the driver does not say. */
  readonly memory: number;
  readonly features: readonly Feature[];
}

/** The most that a device takes in one dispatch. */
export interface Limits {
  blockThreads: number;
  blockSize: Size3;
  /** Blocks in one dispatch. The runtime splits a larger launch. */
  gridSize: Size3;
  sharedBytes: number;
  /** For a kernel that has `dynamicShared`, if that is more. */
  dynamicSharedBytes?: number;
  arrayBytes: number;
  /** The private arrays of one block, where they lie together. */
  privateBytes?: number;
  /** The arrays that one kernel can bind. On WebGPU, any more are pooled. */
  arrays: number;
  /** Levels of branches, for a driver that goes wrong past them without an error. */
  nesting?: number;
}

/** Lavapipe ignores the conditions past 80 levels. A few are left for those that it adds itself. */
export const LAVAPIPE_NESTING = 76;

/** A kind of device, for `registerBackend`. This interface is experimental. */
export interface Backend {
  /** Its devices' ids are this, or start with this and a colon. */
  name: string;
  /** Lists its devices. If it has none, it rejects with why, and with how to get one. */
  probe(): Promise<Adapter[]>;
}

/** Whether a kernel's doubles and bigints are done there in 32-bit integers. */
export const emulates = ({ device }: Adapter, { features }: Artifact): boolean =>
  features.some((feature) => EMULABLE.includes(feature) && !device.features.includes(feature));

/** What a kernel needs that a device has neither in hardware nor in software. */
export const missingFeature = (
  { device, canEmulate }: Adapter,
  { features, emulable }: Artifact,
): Feature | undefined =>
  features.find(
    (feature) =>
      !device.features.includes(feature) && !(canEmulate && emulable && EMULABLE.includes(feature)),
  );

/** A device that a backend has found, and the way to open it. */
export interface Adapter {
  device: DeviceInfo;
  /** The card's UUID, by which it is known again through another API. */
  card?: string;
  /** The part of an artifact that it runs. */
  target: 'cuda' | 'opencl' | 'spirv' | 'wgsl' | 'wasm' | 'js' | 'check';
  limits: Limits;
  /** Its driver heeds a program's `inSoftware`. */
  canEmulate?: boolean;
  /** How many times slower doubles are than singles, if the driver says. */
  doubleSlowdown?: number;
  /** How many threads a CPU has to spread a launch over. */
  threads?(): number;
  /** Whether the system may reset the device under a long dispatch. Long launches are then split. */
  watchdog?: boolean;
  /** Whether buffers of these sizes could be added. Work that a device cannot hold goes to the next. */
  hasRoom?(sizes: number[]): boolean;
  /** Whether a prebuilt kernel holds code for this device. */
  hasBinary?(artifact: Artifact): boolean;
  /** Why it runs only such kernels, if so. It need not look for a compiler if it has this one cached. */
  whyNoCompiler?(wanted?: Omit<ProgramSpec, 'variant'>): string | undefined;
  open(): Promise<Driver>;
  /** The same, but it blocks. Offloaded loops need it, with `compileNow` and the queues' calls that end in `Now`. */
  openNow?(): Driver;
}

/** What a driver compiles: one variant of a kernel, for one size of block. */
export interface ProgramSpec {
  /** It takes the code that does doubles and bigints in 32-bit integers. */
  inSoftware?: boolean;
  artifact: Artifact;
  variant: Variant;
  block: Size3;
  /** The values of the source's `SS_SHARED_` and `SS_FIXED_` constants. */
  constants: Record<string, number>;
  /**
   * For each parameter, the first one that is in the same buffer. Absent unless some buffer is
   * written through one parameter and used through another.
   */
  sharing?: number[];
  /** On WebGPU: for each parameter, the first one of its pool, or -1. Absent if there are bindings for all. */
  pools?: number[];
  /** On WebGPU: the code for an artifact that has `wgslMemory`, which most browser bundles leave out. */
  overflow?: typeof OVERFLOW;
  /** `compile` sets it if it found the code ready. */
  cached?: boolean;
  /** `compile` sets it if this device may record a fault even where the variant has none. */
  faults?: boolean;
}

/** The grid and the arguments with which a queue runs a program. */
export interface Dispatch<Buffer> {
  values: LaunchValues;
  /** By parameter. A scalar has none. */
  buffers: (Buffer | undefined)[];
  /** In elements. */
  offsets: number[];
  /** The blocks to run. */
  groups: Size3;
  /** The position of the first block. */
  base: Size3;
  /** If a long launch is folded, how far along x each row of `groups` starts after the one before. Only WGSL and SPIR-V ever get rows. */
  row: number;
  /**
   * A driver that knows why this one launch failed can say so here, until its next fence. If the launch
   * has a signal, a driver that can end it early gives `onAbort` the way.
   */
  launch: { failure?: SuperstepError; onAbort?(stop: () => void): void };
  /** A fault goes to the four `i32`s of this slot: site, index, length, and one for the kernel's use. */
  faults: Buffer;
  slot: number;
  /** Where the threads keep their large private arrays. */
  spilled?: Buffer;
}

/** A place among a queue's commands. */
export interface Mark {
  /** When the device got there, in ms on its own clock. It is asked only after a later fence. */
  time?(): number | Promise<number>;
  release?(): void;
}

/** Commands that take effect in the order of the calls. None blocks, unless its name ends in `Now`. */
export interface Queue<Buffer = unknown, Program = unknown> {
  /** Zeroes the start of a buffer. `bytes` is a multiple of 16. */
  clear(buffer: Buffer, bytes: number): void;
  /** Resolves when later commands will see the data. */
  upload(buffer: Buffer, offset: number, data: Uint8Array): Promise<void>;
  /** Resolves when the data has arrived, so after all earlier commands. */
  download(buffer: Buffer, offset: number, into: Uint8Array): Promise<void>;
  dispatch(program: Program, dispatch: Dispatch<Buffer>): void;
  /** Whether the device can have any number of these. */
  readonly isCheap?: boolean;
  /** Whether one more dispatch might block until the device catches up. */
  congested?(): boolean;
  /** Resolves when all earlier commands are complete. Rejects if a dispatch since the last failed. */
  fence(): Promise<void>;
  /** The same, but it blocks. */
  fenceNow?(): void;
  mark?(timed: boolean): Mark;
  /** Holds later commands back until another queue reaches a mark. A driver of one queue lacks it. */
  waitFor?(mark: Mark): void;
  /** These two return once the copy is complete. No other copy may be in flight on the queue. */
  uploadNow?(buffer: Buffer, offset: number, data: Uint8Array): void;
  downloadNow?(buffer: Buffer, offset: number, into: Uint8Array): void;
  /** Copies the start of `from`. A queue that has `uploadNow` needs it. */
  copy?(to: Buffer, offset: number, from: Buffer, bytes: number): void;
}

/** One dispatch of a recording. Those of one wave are independent, and the waves come in order. */
export interface RecordedDispatch<Buffer = unknown, Program = unknown> {
  program: Program;
  dispatch: Dispatch<Buffer>;
  /** The positions of the dispatches that it must follow. */
  after: number[];
  wave: number;
}

export interface Recording {
  /** Queues all its dispatches, so many times over. */
  run(queue: Queue, times: number): void;
  /** It is not running any more. */
  release(): void;
}

/** An open device. */
export interface Driver<Buffer = unknown, Program = unknown> {
  /** Why the device will never work again. */
  readonly lost?: Error;
  /** Whether a copy on one queue goes on while a kernel runs on another. */
  readonly copiesAlongside?: boolean;
  /** A driver that has one queue gives it every time. */
  createQueue(): Queue<Buffer, Program>;
  /**
   * A multiple of 16 bytes, with any contents. It is no promise if the queues have `uploadNow`. With no
   * room, it throws a RangeError, or a SuperstepError of `out-of-memory`.
   */
  allocate(bytes: number): Buffer | Promise<Buffer>;
  /**
   * Uses host memory as a buffer, where the device can. Borrowed memory is only read, and may change
   * as soon as the next dispatch returns.
   */
  adopt?(bytes: Uint8Array, borrowed: boolean): Buffer;
  /** No command is using it any more. */
  free(buffer: Buffer): void;
  /** Zeroed host memory, a download into which is queued at the call. It is freed on collection. */
  allocatePinned?(bytes: number): ArrayBuffer;
  /** Pinned memory as a buffer, where the host sees what a kernel wrote as soon as that has ended. */
  mapPinned?(bytes: Uint8Array): Buffer;
  compile(spec: ProgramSpec): Promise<Program>;
  compileNow?(spec: ProgramSpec): Program;
  /** Makes one unit of dispatches that will run many times. Without it, each is dispatched anew. */
  record?(dispatches: RecordedDispatch<Buffer, Program>[]): Recording;
  /** No command is using it any more. */
  release?(program: Program): void;
}

export const FAULT_BYTES = 16;
/** The `i32`s that follow a GPU kernel's arguments: threads, grid, base, row and the fault slot. */
export const GEOMETRY_WORDS = 11;

export function writeGeometry(
  words: Int32Array,
  at: number,
  { values, base, row, slot }: Dispatch<unknown>,
): void {
  const sizes = values.length - GEOMETRY_VALUES;
  for (let i = 0; i < 6; i++) words[at + i] = values[sizes + i];
  for (let i = 0; i < 3; i++) words[at + 6 + i] = base[i];
  words[at + 9] = row;
  words[at + 10] = slot;
}

/** The `-D` options that specialise a CUDA or OpenCL source. */
export function defines({
  artifact,
  block,
  constants,
  sharing,
}: Omit<ProgramSpec, 'variant'>): string[] {
  const sizes =
    artifact.wholeBlocks && !artifact.block && !artifact.external ? blockConstants(block) : {};
  const all = { ...sizes, ...constants, ...(sharing && { SS_ALIASED: 1 }) };
  return Object.entries(all).map(([name, value]) => `-D${name}=${value}`);
}

export const blockConstants = ([x, y, z]: Size3): Record<string, number> => ({
  SS_BLOCK_X: x,
  SS_BLOCK_Y: y,
  SS_BLOCK_Z: z,
});
