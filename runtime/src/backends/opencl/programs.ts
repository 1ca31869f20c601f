// Makes one device's programs and kernels, from a prebuilt binary, the disk cache or the source.
import type { Artifact, Binary } from '../../artifact';
import { defines, type ProgramSpec } from '../../backend';
import { CacheEntry } from '../../cache/disk';
import { debug } from '../../config';
import { messageOf, SuperstepError } from '../../errors';
import { checkSignature } from '../external';
import { cStringArray, koffi, outWord, runCompiler } from '../ffi';
import { Modules } from '../modules';
import type { Teardown } from '../teardown';
import {
  check,
  create,
  info,
  infoText,
  INVALID_KERNEL_NAME,
  KERNEL_ARG_TYPE_NAME,
  KERNEL_NUM_ARGS,
  opencl,
  PROGRAM_BINARIES,
  PROGRAM_BINARY_SIZES,
  PROGRAM_BUILD_LOG,
} from './bindings';
import type { Work } from '../work';

export interface OpenClDevice {
  handle: number;
  name: string;
  /** Of its platform and its driver. */
  version: string;
  hasCompiler: boolean;
  /** In bytes. 0 if it uses the host's. */
  ownMemory: number;
  buildFlags: string[];
  /** Turns an event's time into ms. */
  clock(ticks: bigint): number;
}

export interface OpenClProgram {
  spec: ProgramSpec;
  kernel: number;
  /** Lets go of the program that holds the kernel. */
  release(): void;
}

export const NO_COMPILER =
  'The device has no compiler. Attach a binary with `superstep build --opencl-binary`.';

export const binariesFor = ({ binaries = [] }: Artifact, deviceName: string): Binary[] =>
  binaries.filter(
    ({ target, device }) => target === 'opencl' && (device === '' || device === deviceName),
  );

const sourceOf = ({ artifact, inSoftware }: ProgramSpec): string | undefined =>
  inSoftware ? artifact.openclInSoftware : artifact.opencl;

const failed = (message: string): SuperstepError => new SuperstepError('compile-failed', message);

export class Programs {
  private readonly api = opencl();
  private readonly modules = new Modules<number>((program) => this.release(program));

  constructor(
    private readonly device: OpenClDevice,
    private readonly context: number,
    private readonly teardown: Teardown,
  ) {}

  private release(program: number): void {
    this.teardown.run(this.api.clReleaseProgram, program);
  }

  private get devices(): BigUint64Array {
    return BigUint64Array.of(BigInt(this.device.handle));
  }

  private *build(program: number, name: string, flags: string[]): Work<number> {
    const { api, device } = this;
    this.teardown.add(api.clReleaseProgram, program);
    const options = [...device.buildFlags, ...flags].join(' ');
    const status = yield* runCompiler(api.clBuildProgram, program, 1, this.devices, options, 0, 0);
    if (status === 0) return program;
    const log = infoText(api.clGetProgramBuildInfo, program, device.handle, PROGRAM_BUILD_LOG);
    this.release(program);
    throw failed(`The OpenCL driver could not compile ${name} (${status}).\n${log}`);
  }

  private fromSource(source: string, name: string, flags: string[]): Work<number> {
    const args = [this.context, 1, cStringArray([source]), 0];
    return this.build(
      create(this.api.clCreateProgramWithSource, `loading ${name}`, ...args),
      name,
      flags,
    );
  }

  private *fromBinary(bytes: Uint8Array, name: string): Work<number> {
    const [sizes, pointers] = [BigInt(bytes.length), koffi.address(bytes)].map((word) =>
      BigUint64Array.of(word),
    );
    const args = [this.context, 1, this.devices, sizes, pointers, null];
    const doing = `loading the binary of ${name}`;
    return yield* this.build(create(this.api.clCreateProgramWithBinary, doing, ...args), name, []);
  }

  /** Empty if the driver gives none. Some drivers compile only now. */
  private *binaryIn(program: number): Work<Uint8Array> {
    const ask = (query: number, into: BigUint64Array): Work<number> =>
      runCompiler(this.api.clGetProgramInfo, program, query, 8, into, null);
    const size = outWord();
    yield* ask(PROGRAM_BINARY_SIZES, size);
    const bytes = new Uint8Array(Number(size[0]));
    const isThere =
      bytes.length > 0 && !(yield* ask(PROGRAM_BINARIES, BigUint64Array.of(koffi.address(bytes))));
    return bytes.subarray(0, isThere ? bytes.length : 0);
  }

  /** The driver's binary for a source. */
  *binaryOf(source: string, name: string, flags: string[]): Work<Uint8Array> {
    const program = yield* this.fromSource(source, name, flags);
    const bytes = yield* this.binaryIn(program);
    this.release(program);
    if (bytes.length === 0) throw failed(`The OpenCL driver gives no binary for ${name}.`);
    return bytes;
  }

  private *throughCache(spec: ProgramSpec, flags: string[]): Work<number> {
    const { name, external } = spec.artifact;
    const source = sourceOf(spec);
    // A binary does not tell the types of its parameters.
    if (external) return yield* this.fromSource(source!, name, [...flags, '-cl-kernel-arg-info']);
    const { name: device, version, buildFlags } = this.device;
    const entry = new CacheEntry(['opencl', device, version, buildFlags, flags, source]);
    const stored = yield* entry.load((bytes) => this.fromBinary(bytes, name));
    spec.cached = !!stored;
    if (stored) return stored;
    const program = yield* this.fromSource(source!, name, flags);
    const bytes = entry.isEnabled && (yield* this.binaryIn(program));
    if (bytes && bytes.length > 0) entry.write(bytes);
    return program;
  }

  private kernelIn(program: number, entry: string, absent: string): number {
    const status = new Int32Array(1);
    const kernel = this.api.clCreateKernel(program, entry, status);
    if (status[0] === INVALID_KERNEL_NAME) throw failed(absent);
    check(status[0], `loading ${entry}`);
    this.teardown.add(this.api.clReleaseKernel, kernel);
    return kernel;
  }

  private prebuilt(binary: Binary, spec: ProgramSpec): Work<OpenClProgram> {
    const { artifact, variant } = spec;
    const stale = `The binary was not compiled from this version of ${artifact.file}.`;
    const load = (): Work<number> => {
      spec.cached = true;
      return this.fromBinary(Buffer.from(binary.data, 'base64'), artifact.name);
    };
    return this.modules.use(binary.data, spec, load, ({ module, release }) => {
      if (binary.stamp)
        this.teardown.run(this.api.clReleaseKernel, this.kernelIn(module, binary.stamp, stale));
      const entry = binary.entries?.[variant.entry] ?? variant.entry;
      return { spec, kernel: this.kernelIn(module, entry, stale), release };
    });
  }

  *make(spec: ProgramSpec): Work<OpenClProgram> {
    const { artifact, variant } = spec;
    const flags = defines(spec);
    let refused = 'None was built for this block, or for arguments that share memory.';
    for (const binary of binariesFor(artifact, this.device.name)) {
      try {
        if (binary.defines === flags.join(' ')) return yield* this.prebuilt(binary, spec);
      } catch (error) {
        refused = messageOf(error);
        debug(`${this.device.name} refused a prebuilt binary of ${artifact.name}. ${refused}`);
      }
    }
    if (!artifact.opencl || !this.device.hasCompiler)
      throw failed(
        `No prebuilt code of ${artifact.name} runs on ${this.device.name}, and it cannot be compiled there. ${refused}`,
      );
    const load = (): Work<number> => this.throughCache(spec, flags);
    const key = [!!artifact.external, ...flags, sourceOf(spec)].join();
    return yield* this.modules.use(key, spec, load, ({ module, release }) => {
      const absent = `The OpenCL source has no kernel ${variant.entry}.`;
      const kernel = this.kernelIn(module, variant.entry, absent);
      if (artifact.external) this.checkExternal(artifact, kernel);
      return { spec, kernel, release };
    });
  }

  private checkExternal(artifact: Artifact, kernel: number): void {
    const [count] = new Uint32Array(info(this.api.clGetKernelInfo, kernel, KERNEL_NUM_ARGS).buffer);
    const isPointer = (i: number): boolean =>
      infoText(this.api.clGetKernelArgInfo, kernel, i, KERNEL_ARG_TYPE_NAME).includes('*');
    checkSignature(
      artifact,
      count,
      artifact.params.findIndex((param, i) => i < count && isPointer(i) !== !!param.array),
    );
  }
}
