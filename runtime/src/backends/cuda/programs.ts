// Makes one device's programs: from a prebuilt binary, from the disk cache, or with NVRTC.
import type { Binary } from '../../artifact';
import { defines, GEOMETRY_WORDS, type ProgramSpec } from '../../backend';
import { CacheEntry } from '../../cache/disk';
import { messageOf, SuperstepError } from '../../errors';
import { sizeOf } from '../../memory/elements';
import { koffi } from '../ffi';
import { Modules, type Held } from '../modules';
import { ArgumentBlock } from '../scalars';
import type { Teardown } from '../teardown';
import { chooseBinary, dynamicSharedBytes } from './binaries';
import {
  check,
  CONFIG,
  enter,
  FUNCTION_MAX_DYNAMIC_SHARED_BYTES,
  FUNCTION_MAX_THREADS_PER_BLOCK,
  produce,
} from './bindings';
import { findFunction, loadModule } from './modules';
import type { Nvrtc } from './nvrtc';
import { atOnce, type Work } from '../work';

export interface CudaDevice {
  name: string;
  /** The driver's. */
  version: number;
  architecture: number;
  watchdog: boolean;
  memory: number;
  /** Gives the compiler, or why there is none. */
  compiler(): Nvrtc | string;
}

export interface CudaProgram {
  spec: ProgramSpec;
  function: number;
  block: ArgumentBlock;
  /** By parameter. 0 for a scalar. */
  elementBytes: number[];
  /** The address of the table of pointers that `cuLaunchKernel` takes. It lies in `block`. */
  table: number;
  sharedBytes: number;
  /** A `CUlaunchConfig`, which also lies there: where its words start, and its address. */
  configWord: number;
  config: number;
  release(): void;
}

export const GEOMETRY_SLOTS = Math.ceil(GEOMETRY_WORDS / 2);

export const entryFor = (
  { name, version, architecture }: CudaDevice,
  spec: Omit<ProgramSpec, 'variant'>,
): CacheEntry =>
  new CacheEntry(['cuda', name, architecture, version, defines(spec), spec.artifact.cuda]);

export class Programs {
  private readonly modules: Modules<number>;

  constructor(
    private readonly device: CudaDevice,
    private readonly context: number,
    private readonly teardown: Teardown,
  ) {
    this.modules = new Modules((module) => teardown.run(enter(context).cuModuleUnload, module));
  }

  private load(image: Uint8Array, name: string): number {
    const api = enter(this.context);
    const module = loadModule(image, name);
    this.teardown.add(api.cuModuleUnload, module);
    return module;
  }

  /** Lays the arguments out in slots of 8 bytes, ending with the geometry and the buffer for private arrays, and then the table and the configuration. */
  private layOut(spec: ProgramSpec, { module, release }: Held<number>, computed = 0): CudaProgram {
    const { artifact, variant } = spec;
    const api = enter(this.context);
    const fn = findFunction(module, variant.entry, artifact);
    const sharedBytes = (artifact.dynamicShared ?? 0) + computed;
    const most = (attribute: number): number =>
      produce(api.cuFuncGetAttribute, `asking about ${artifact.name}`, attribute, fn);
    const threads = spec.block[0] * spec.block[1] * spec.block[2];
    if (threads > most(FUNCTION_MAX_THREADS_PER_BLOCK))
      throw new SuperstepError(
        'invalid-shape',
        `${artifact.name} needs so many registers that a block has at most ${most(FUNCTION_MAX_THREADS_PER_BLOCK)} threads, and not ${threads}.`,
      );
    // Plans for other blocks may share the function, so its limit only grows.
    if (artifact.dynamicShared && sharedBytes > most(FUNCTION_MAX_DYNAMIC_SHARED_BYTES))
      check(
        api.cuFuncSetAttribute(fn, FUNCTION_MAX_DYNAMIC_SHARED_BYTES, sharedBytes),
        `giving ${artifact.name} its shared memory`,
      );
    const slots = artifact.params.reduce(
      (count, param) => count + (param.array && !artifact.external ? 2 : 1),
      2,
    );
    const spilledSlot = slots - 1 + GEOMETRY_SLOTS;
    const tableWord = 2 * (spilledSlot + 1);
    const configWord = tableWord + 2 * (slots + 1);
    const block = new ArgumentBlock(configWord + CONFIG.words);
    block.words.set([...spec.block, sharedBytes], configWord + CONFIG.block);
    const address = Number(koffi.address(block.words.buffer));
    for (let slot = 0; slot < slots; slot++)
      block.address(tableWord + 2 * slot, address + 8 * slot);
    block.address(tableWord + 2 * slots, address + 8 * spilledSlot);
    const elementBytes = artifact.params.map((param) => (param.array ? sizeOf(param.type) : 0));
    const [table, config] = [address + 4 * tableWord, address + 4 * configWord];
    return {
      spec,
      function: fn,
      block,
      elementBytes,
      table,
      sharedBytes,
      configWord,
      config,
      release,
    };
  }

  private *fromSource(spec: ProgramSpec): Work<number> {
    const { cuda: source, name, external } = spec.artifact;
    if (external?.ptx) return this.load(new TextEncoder().encode(`${source}\0`), name);
    const entry = entryFor(this.device, spec);
    const stored = yield* entry.load((image) => atOnce(() => this.load(image, name)));
    if (stored) {
      spec.cached = true;
      return stored;
    }
    const compiler = source ? this.device.compiler() : 'It was built without the target "cuda".';
    if (typeof compiler === 'string') {
      const reason = `No prebuilt or cached code of ${name} fits this launch. ${compiler}`;
      throw new SuperstepError('compile-failed', reason);
    }
    const image = yield* compiler.compile(source!, name, this.device.architecture, defines(spec));
    const module = this.load(image, name);
    entry.write(image);
    return module;
  }

  private fromBinary(spec: ProgramSpec, binary: Binary): Work<CudaProgram> {
    const load = (): Work<number> => {
      spec.cached = true;
      return atOnce(() => this.load(Buffer.from(binary.data, 'base64'), spec.artifact.name));
    };
    return this.modules.use(binary, spec, load, (held) =>
      this.layOut(spec, held, binary.anyBlock ? dynamicSharedBytes(spec) : 0),
    );
  }

  *make(spec: ProgramSpec): Work<CudaProgram> {
    const { artifact } = spec;
    const binary = chooseBinary(spec, this.device.architecture);
    try {
      if (binary) return yield* this.fromBinary(spec, binary);
    } catch (cause) {
      if ((cause as SuperstepError).code === 'invalid-shape') throw cause;
      if (!artifact.cuda || typeof this.device.compiler() === 'string') {
        throw new SuperstepError(
          'compile-failed',
          `The driver refuses the code of ${artifact.name} for ${binary!.device}. It may be older than the NVRTC that built it. ${messageOf(cause)}`,
          { cause },
        );
      }
    }
    return yield* this.modules.use(
      defines(spec).join() + artifact.cuda,
      spec,
      () => this.fromSource(spec),
      (held) => this.layOut(spec, held),
    );
  }
}
