// Makes one device's pipelines. A kernel of ours has one binding, its arguments; an external one has
// a binding for each array, and its scalars as push constants.
import { SPECIALISED, type Artifact } from '../../artifact';
import { GEOMETRY_WORDS, type ProgramSpec } from '../../backend';
import { CacheEntry } from '../../cache/disk';
import { messageOf, SuperstepError } from '../../errors';
import { inspectSpirv, type SpirvFacts } from '../../spirv';
import { sizeOfArgument } from '../external';
import { outWord, runCompiler } from '../ffi';
import {
  check,
  DESCRIPTOR,
  handles,
  joined,
  pack,
  SHADER_STAGE_COMPUTE,
  struct,
  vulkan,
  type Handle,
} from './bindings';
import type { Memory, VulkanBuffer } from './memory';
import type { Objects } from './objects';
import type { Physical } from './physical';
import type { Work } from '../work';

export interface Layout {
  descriptors: Handle;
  pipeline: Handle;
}

export interface VulkanProgram {
  spec: ProgramSpec;
  pipeline: Handle;
  layout: Layout;
  argumentWords: number;
  tables?: VulkanBuffer;
}

/** What every device allows a uniform buffer's binding. */
export const MAX_ARGUMENT_BYTES = 16_384;
const SHADER_STAGE_INFO = 18;

/** Each scalar starts on a multiple of its size. */
export const pushedAt = (end: number, bytes: number): number => Math.ceil(end / bytes) * bytes;

function argumentBytes({ params, external }: Artifact): number {
  if (!external)
    return params.reduce(
      (sum, { array }) => sum + (array ? 16 : 8),
      24 + 8 * Math.ceil(GEOMETRY_WORDS / 2),
    );
  const sizes = params.filter(({ array }) => !array).map(sizeOfArgument);
  return sizes.reduce((end, bytes) => pushedAt(end, bytes) + bytes, 0);
}

export class Pipelines {
  private readonly api = vulkan();
  private readonly layouts = new Map<string, Layout>();
  readonly own: Layout;

  constructor(
    private readonly physical: Physical,
    private readonly objects: Objects,
    private readonly memory: Memory,
  ) {
    this.own = this.layoutFor(DESCRIPTOR.dynamicUniformBuffer, 1, 0);
  }

  private layoutFor(type: number, count: number, pushBytes: number): Layout {
    const { objects, layouts } = this;
    const key = [type, count, pushBytes].join();
    if (layouts.has(key)) return layouts.get(key)!;
    const doing = 'laying out arguments';
    const bindings = Array.from({ length: count }, (_, binding) =>
      pack('uuuup', [binding, type, 1, SHADER_STAGE_COMPUTE]),
    );
    const set = struct('descriptorSetLayout', [0, count, count ? joined(bindings) : null]);
    const descriptors = objects.create('DescriptorSetLayout', doing, set);
    const range = Uint32Array.of(SHADER_STAGE_COMPUTE, 0, pushBytes);
    const info = struct('pipelineLayout', [0, 1, handles(descriptors), pushBytes && 1, range]);
    const pipeline = objects.create('PipelineLayout', doing, info);
    return layouts.set(key, { descriptors, pipeline }).get(key)!;
  }

  private constantsOf({ artifact, block, constants }: ProgramSpec): [number, number][] {
    const sizes = block.map((size, axis): [number, number] => [SPECIALISED.block + axis, size]);
    if (artifact.external) return sizes;
    return [
      ...sizes,
      [SPECIALISED.threads, block[0] * block[1] * block[2]],
      [SPECIALISED.warp, this.physical.warpSize],
      [SPECIALISED.watchLoops, Number(this.physical.mayCutLoops)],
      ...Object.entries(constants).map(([name, value]): [number, number] => [
        SPECIALISED[name.includes('FIXED') ? 'fixed' : 'shared'] + Number(name.replace(/\D+/, '')),
        value,
      ]),
    ];
  }

  /** Throws unless the module fits what the launch will give it. */
  private checkedLayout(
    { artifact, variant }: ProgramSpec,
    { hasEntry, binding, set }: SpirvFacts,
  ): Layout {
    const { name, params, external } = artifact;

    if (!hasEntry) throw new Error(`The module has no compute entry point ${variant.entry}.`);
    const arrays = params.filter(({ array }) => array).length;
    const bytes = argumentBytes(artifact);
    const { pushBytes, bindings } = this.physical;
    if (external ? bytes > pushBytes || arrays > bindings : bytes > MAX_ARGUMENT_BYTES)
      throw new SuperstepError(
        'feature-unsupported',
        `${name} has too many parameters for Vulkan.`,
      );
    if (!external) return this.own;
    if (set > 0 || binding >= arrays) {
      throw new SuperstepError(
        'invalid-argument',
        `The source of ${name} does not match its declared params: it has set ${set} and binding ${binding}, but the ${arrays} arrays are the first bindings of set 0.`,
      );
    }
    // All of them, so that a module which reads more than was declared stays within the range.
    return this.layoutFor(DESCRIPTOR.storageBuffer, arrays, pushBytes);
  }

  private *create(
    spec: ProgramSpec,
    code: Uint8Array,
    layout: Layout,
    cache: Handle,
  ): Work<Handle> {
    const { api, objects } = this;
    const { device, teardown } = objects;
    const doing = 'making a pipeline';
    const source = struct('shaderModule', [0, code.length, code]);
    const module = objects.create('ShaderModule', doing, source);
    const constants = this.constantsOf(spec);
    const entries = joined(constants.map(([id], i) => pack('uuq', [id, 4 * i, 4])));
    const values = Uint32Array.from(constants, ([, value]) => value);
    const specialisation = pack('upqp', [constants.length, entries, values.byteLength, values]);
    const entry = new TextEncoder().encode(`${spec.variant.entry}\0`);
    const stage = [SHADER_STAGE_INFO, null, 0, SHADER_STAGE_COMPUTE, module, entry, specialisation];
    const info = struct('computePipeline', [0, ...stage, layout.pipeline]);
    try {
      return yield* teardown.addMade(api.vkDestroyPipeline, [device], function* (made) {
        const args = [device, cache, 1, info, 0, made];
        check(yield* runCompiler(api.vkCreateComputePipelines, ...args), doing);
      });
    } finally {
      objects.destroy('ShaderModule', module);
    }
  }

  private contentsOf(cache: Handle): Uint8Array | undefined {
    const ask = this.api.vkGetPipelineCacheData;
    const { device } = this.objects;
    const size = outWord();
    ask(device, cache, size, null);
    const data = new Uint8Array(Number(size[0]));
    return data.length > 0 && ask(device, cache, size, data) === 0 ? data : undefined;
  }

  *make(spec: ProgramSpec): Work<VulkanProgram> {
    const { objects, physical } = this;
    const { artifact, variant } = spec;
    const { data, tables } = artifact.spirv!.find(
      ({ needs, inSoftware }) =>
        !inSoftware === !spec.inSoftware && needs.every((extra) => physical.extras.includes(extra)),
    )!;
    const code = typeof data === 'string' ? new Uint8Array(Buffer.from(data, 'base64')) : data;
    const text = typeof data === 'string' ? data : Buffer.from(data).toString('base64');
    const key = ['vulkan', physical.version, variant.entry, this.constantsOf(spec), text];
    const entry = new CacheEntry(key);
    let cache = 0n;
    try {
      const facts = inspectSpirv(code, variant.entry);
      const layout = this.checkedLayout(spec, facts);
      spec.faults =
        physical.mayCutLoops &&
        !artifact.external &&
        facts.constants.includes(SPECIALISED.watchLoops);
      const stored = entry.read();
      const info = struct('pipelineCache', stored ? [0, stored.length, stored] : []);
      cache = objects.create('PipelineCache', 'making a pipeline', info);
      const pipeline = yield* this.create(spec, code, layout, cache);
      const contents = !stored && entry.isEnabled && this.contentsOf(cache);
      if (contents) entry.write(contents);
      spec.cached = !!stored;
      const argumentWords = argumentBytes(artifact) / 4;
      const held = tables ? this.memory.holding(Buffer.from(tables, 'base64')) : undefined;
      return { spec, pipeline, layout, argumentWords, tables: held };
    } catch (cause) {
      if (cause instanceof SuperstepError && cause.code !== 'device-error') throw cause;
      const reason = `Vulkan could not compile ${artifact.name}. ${messageOf(cause)}`;
      throw new SuperstepError('compile-failed', reason, { cause });
    } finally {
      objects.destroy('PipelineCache', cache);
    }
  }
}
