import type { Artifact } from '../../artifact';
import {
  defines,
  GEOMETRY_WORDS,
  writeGeometry,
  type Dispatch,
  type Driver,
  type ProgramSpec,
} from '../../backend';
import { messageOf, SuperstepError } from '../../errors';
import { sizeOf } from '../../memory/elements';
import { koffi } from '../ffi';
import { ArgumentBlock } from '../scalars';
import { remember } from '../waiting';
import { chooseBinary, dynamicSharedBytes } from './binaries';
import { check, cuda, produce } from './bindings';
import { findFunction, loadModule } from './modules';
import type { Nvrtc } from './nvrtc';
import { Stream } from './stream';

interface Program {
  spec: ProgramSpec;
  function: number;
  block: ArgumentBlock;
  /** The address of the table of pointers that `cuLaunchKernel` takes. It lies in `block`. */
  table: number;
  sharedBytes: number;
}

/** The driver blocks when about a thousand launches are waiting. Marks tell how far the device is. */
const LAUNCHES_PER_MARK = 256;
const MARKS_IN_FLIGHT = 3;

export interface CudaDevice {
  context: number;
  architecture: number;
  hasPools: boolean;
  /** Gives the compiler, or why there is none. */
  compiler(): Nvrtc | string;
}

/** Lays the arguments out in slots of 8 bytes, with the geometry last, and then the table. */
function layOut(spec: ProgramSpec, fn: number, sharedBytes = 0): Program {
  const slots = spec.artifact.params.reduce(
    (count, param) => count + (param.array && !spec.artifact.external ? 2 : 1),
    2,
  );
  const tableWord = 2 * (slots - 1 + Math.ceil(GEOMETRY_WORDS / 2));
  const block = new ArgumentBlock(tableWord + 2 * slots);
  const address = Number(koffi.address(block.words.buffer));
  for (let slot = 0; slot < slots; slot++) block.address(tableWord + 2 * slot, address + 8 * slot);
  return { spec, function: fn, block, table: address + 4 * tableWord, sharedBytes };
}

export class CudaDriver implements Driver<number, Program> {
  private readonly api = cuda();
  private readonly stream: Stream;
  private readonly modules = new Map<unknown, Promise<number>>();
  private readonly marks: number[] = [];
  private launches = 0;

  constructor(private readonly device: CudaDevice) {
    this.stream = new Stream(device.context);
  }

  async allocate(bytes: number, zeroed: boolean): Promise<number> {
    const { api, stream } = this;
    const doing = `allocating ${bytes} bytes`;
    stream.enter();
    const address = this.device.hasPools
      ? produce(api.cuMemAllocAsync, doing, bytes, stream.handle)
      : produce(api.cuMemAlloc_v2, doing, bytes);
    if (zeroed) check(api.cuMemsetD32Async(address, 0, bytes / 4, stream.handle), doing);
    return address;
  }

  /** A free fails only on a lost device, which the next fence reports. */
  free(address: number): void {
    const { api, stream } = this;
    const release = (): void => {
      stream.enter();
      if (this.device.hasPools) api.cuMemFreeAsync(address, stream.handle);
      else api.cuMemFree_v2(address);
    };
    if (this.device.hasPools) release();
    else stream.fence().then(release, () => {});
  }

  upload(address: number, offset: number, data: Uint8Array): Promise<void> {
    return this.stream.upload(address + offset, data);
  }

  download(address: number, offset: number, into: Uint8Array): Promise<void> {
    return this.stream.download(address + offset, into);
  }

  private async imageOf(
    { cuda: source, name, external }: Artifact,
    flags: string[],
  ): Promise<Uint8Array> {
    if (external?.ptx) return new TextEncoder().encode(`${source}\0`);
    const compiler = source ? this.device.compiler() : 'It was built without the target "cuda".';
    if (typeof compiler !== 'string')
      return compiler.compile(source!, name, this.device.architecture, flags);
    throw new SuperstepError(
      'compile-failed',
      `No prebuilt code of ${name} fits this launch. ${compiler}`,
    );
  }

  private async functionIn(
    key: unknown,
    image: () => Promise<Uint8Array>,
    { artifact, variant }: ProgramSpec,
  ): Promise<number> {
    const module = await remember(this.modules, key, async () => {
      const bytes = await image();
      this.stream.enter();
      return loadModule(bytes, artifact.name);
    });
    this.stream.enter();
    return findFunction(module, variant.entry, artifact);
  }

  async compile(spec: ProgramSpec): Promise<Program> {
    const { artifact } = spec;
    const binary = chooseBinary(spec, this.device.architecture);
    try {
      if (binary) {
        const fn = await this.functionIn(
          binary,
          async () => Buffer.from(binary.data, 'base64'),
          spec,
        );
        return layOut(spec, fn, binary.anyBlock ? dynamicSharedBytes(spec) : 0);
      }
    } catch (cause) {
      if (!artifact.cuda || typeof this.device.compiler() === 'string') {
        throw new SuperstepError(
          'compile-failed',
          `The driver refuses the code of ${artifact.name} for ${binary!.device}. It may be older than the NVRTC that built it. ${messageOf(cause)}`,
          { cause },
        );
      }
    }
    const flags = defines(spec);
    return layOut(
      spec,
      await this.functionIn(
        flags.join() + artifact.cuda,
        () => this.imageOf(artifact, flags),
        spec,
      ),
    );
  }

  dispatch(
    { spec, function: fn, block, table, sharedBytes }: Program,
    dispatch: Dispatch<number>,
  ): void {
    const { values, buffers, offsets, groups } = dispatch;
    const { params, name, external } = spec.artifact;
    let word = 0;
    for (let position = 0; position < params.length; position++, word += 2) {
      const param = params[position];
      if (param.array) {
        block.address(word, buffers[position]! + offsets[position] * sizeOf(param.type));
        if (!external) block.words[(word += 2)] = values[position];
      } else {
        block.scalar(word, param.type, values[position]);
      }
    }
    block.address(word, dispatch.faults);
    writeGeometry(block.words, word + 2, dispatch);
    const size = spec.block;
    this.stream.enter();
    const status = this.api.cuLaunchKernel(
      fn,
      groups[0],
      groups[1],
      groups[2],
      size[0],
      size[1],
      size[2],
      sharedBytes,
      this.stream.handle,
      table,
      0,
    );
    if (status !== 0) check(status, `launching ${name}`);
    if (++this.launches % LAUNCHES_PER_MARK === 0) this.marks.push(this.stream.record());
  }

  congested(): boolean {
    try {
      while (this.marks.length >= MARKS_IN_FLIGHT && this.stream.reached(this.marks[0]))
        this.marks.shift();
    } catch {
      // The device is lost, and the launch will say so.
      this.marks.length = 0;
    }
    return this.marks.length >= MARKS_IN_FLIGHT;
  }

  fence(): Promise<void> {
    return this.stream.fence();
  }
}
