// Makes one device's programs and kernels, from a prebuilt binary or from source.
import type { Artifact, Binary } from '../../artifact';
import { defines, type ProgramSpec } from '../../backend';
import { messageOf, SuperstepError } from '../../errors';
import { checkSignature } from '../external';
import { cStringArray, koffi, runCompiler } from '../ffi';
import { remember } from '../waiting';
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

export interface OpenClDevice {
  handle: number;
  name: string;
  hasCompiler: boolean;
  buildFlags: string[];
}

export const NO_COMPILER =
  'The device has no compiler. Attach a binary with `superstep build --opencl-binary`.';

export const binariesFor = ({ binaries = [] }: Artifact, deviceName: string): Binary[] =>
  binaries.filter(
    ({ target, device }) => target === 'opencl' && (device === '' || device === deviceName),
  );

const failed = (message: string): SuperstepError => new SuperstepError('compile-failed', message);

export class Programs {
  private readonly api = opencl();
  private readonly known = new Map<string, Promise<number>>();

  constructor(
    private readonly device: OpenClDevice,
    private readonly context: number,
  ) {}

  private get devices(): BigUint64Array {
    return BigUint64Array.of(BigInt(this.device.handle));
  }

  private async build(program: number, name: string, flags: string[]): Promise<number> {
    const { api, device } = this;
    const options = [...device.buildFlags, ...flags].join(' ');
    const status = await runCompiler(api.clBuildProgram, program, 1, this.devices, options, 0, 0);
    if (status === 0) return program;
    const log = infoText(api.clGetProgramBuildInfo, program, device.handle, PROGRAM_BUILD_LOG);
    api.clReleaseProgram(program);
    throw failed(`The OpenCL driver could not compile ${name} (${status}).\n${log}`);
  }

  private fromSource(source: string, name: string, flags: string[]): Promise<number> {
    return remember(this.known, flags.join() + source, async () => {
      const sources = cStringArray([source]);
      const program = create(
        this.api.clCreateProgramWithSource,
        `loading ${name}`,
        this.context,
        1,
        sources,
        0,
      );
      return this.build(program, name, flags);
    });
  }

  private fromBinary({ data }: Binary, name: string): Promise<number> {
    return remember(this.known, data, async () => {
      const bytes = new Uint8Array(Buffer.from(data, 'base64'));
      const [sizes, pointers] = [BigInt(bytes.length), koffi.address(bytes.buffer)].map((word) =>
        BigUint64Array.of(word),
      );
      const doing = `loading the binary of ${name}`;
      const program = create(
        this.api.clCreateProgramWithBinary,
        doing,
        this.context,
        1,
        this.devices,
        sizes,
        pointers,
        null,
      );
      return this.build(program, name, []);
    });
  }

  /** The driver's binary for a source. */
  async binaryOf(source: string, name: string, flags: string[]): Promise<Uint8Array> {
    const { clGetProgramInfo } = this.api;
    const program = await this.fromSource(source, name, flags);
    const [size] = new BigUint64Array(info(clGetProgramInfo, program, PROGRAM_BINARY_SIZES).buffer);
    if (size === 0n) throw failed(`The OpenCL driver gives no binary for ${name}.`);
    const bytes = new Uint8Array(Number(size));
    const pointers = BigUint64Array.of(koffi.address(bytes.buffer));
    check(clGetProgramInfo(program, PROGRAM_BINARIES, 8, pointers, null), `compiling ${name}`);
    return bytes;
  }

  private kernelIn(program: number, entry: string, absent: string): number {
    const status = new Int32Array(1);
    const kernel = this.api.clCreateKernel(program, entry, status);
    if (status[0] === INVALID_KERNEL_NAME) throw failed(absent);
    check(status[0], `loading ${entry}`);
    return kernel;
  }

  private async prebuilt(binary: Binary, { artifact, variant }: ProgramSpec): Promise<number> {
    const program = await this.fromBinary(binary, artifact.name);
    const stale = `The binary was not compiled from this version of ${artifact.file}.`;
    if (binary.stamp) this.kernelIn(program, binary.stamp, stale);
    return this.kernelIn(program, binary.entries?.[variant.entry] ?? variant.entry, stale);
  }

  async kernelFor(spec: ProgramSpec): Promise<number> {
    const { artifact, variant } = spec;
    const flags = defines(spec);
    let refused = 'None was built for this block, or for arguments that share memory.';
    for (const binary of binariesFor(artifact, this.device.name)) {
      try {
        if (binary.defines === flags.join(' ')) return await this.prebuilt(binary, spec);
      } catch (error) {
        refused = messageOf(error);
      }
    }
    if (!artifact.opencl || !this.device.hasCompiler)
      throw failed(
        `No prebuilt code of ${artifact.name} runs on ${this.device.name}, and it cannot be compiled there. ${refused}`,
      );
    if (artifact.external) flags.push('-cl-kernel-arg-info');
    const program = await this.fromSource(artifact.opencl, artifact.name, flags);
    const kernel = this.kernelIn(
      program,
      variant.entry,
      `The OpenCL source has no kernel ${variant.entry}.`,
    );
    if (artifact.external) this.checkExternal(artifact, kernel);
    return kernel;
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
