// A command buffer, with the arguments and descriptors that its dispatches use. It is reused whole.
import type { ArrayParam } from '../../artifact';
import { GEOMETRY_WORDS, writeGeometry, type Dispatch } from '../../backend';
import { SuperstepError } from '../../errors';
import { sizeOf } from '../../memory/elements';
import { refuseOffsets, sizeOfArgument } from '../external';
import { koffi } from '../ffi';
import { ArgumentBlock } from '../scalars';
import {
  check,
  DESCRIPTOR,
  handles,
  joined,
  pack,
  produce,
  SHADER_STAGE_COMPUTE,
  struct,
  vulkan,
  type Handle,
} from './bindings';
import type { VulkanDriver } from './driver';
import type { VulkanBuffer } from './memory';
import { MAX_ARGUMENT_BYTES, pushedAt, type VulkanProgram } from './pipelines';

const DOING = 'recording commands';
const BIND_POINT_COMPUTE = 1;
const ONE_TIME_SUBMIT = 1;
const SIMULTANEOUS_USE = 4;
const STAGE = { compute: 0x800, transfer: 0x1000, host: 0x4000 };
const ACCESS = { shader: 0x20 | 0x40, transfer: 0x800 | 0x1000, hostRead: 0x2000 };
/** Argument blocks start within this many words. */
const ARGUMENT_WORDS = 16_384;
/** The largest offset alignment that a device may ask of a uniform buffer. */
const ALIGNMENT_WORDS = 64;
const EXTERNAL_DESCRIPTORS = 1024;

type BufferRange = [buffer: VulkanBuffer, bytes: number];

export class Batch {
  readonly commands: Handle;
  /** The value that its queue's semaphore reaches when it is complete. */
  value = 0;
  count = 0;
  private readonly api = vulkan();
  private readonly pool: Handle;
  private readonly block: ArgumentBlock;
  private readonly argumentSet: BigUint64Array;
  private readonly offset = new Uint32Array(1);
  private readonly ordering: Uint8Array;
  private externalPool?: Handle;
  private usedWords = 0;
  private usedDescriptors = 0;
  private program?: VulkanProgram;

  constructor(private readonly driver: VulkanDriver) {
    const { api } = this;
    const { device, physical, memory, objects, pipelines } = driver;
    const bytes = 4 * ARGUMENT_WORDS + MAX_ARGUMENT_BYTES;
    const buffer = memory.allocate(bytes, 'arguments');
    this.block = new ArgumentBlock(koffi.view(buffer.mapped, bytes));
    const info = struct('commandPool', [0, physical.family.index]);
    this.pool = objects.create('CommandPool', DOING, info);
    const one = struct('commandBuffers', [this.pool, 0, 1]);
    this.commands = produce(api.vkAllocateCommandBuffers, DOING, device, one);
    const type = DESCRIPTOR.dynamicUniformBuffer;
    this.argumentSet = this.describe(
      this.descriptorPool(type, 1),
      pipelines.own.descriptors,
      type,
      [[buffer, MAX_ARGUMENT_BYTES]],
    );
    const access = ACCESS.shader | ACCESS.transfer;
    this.ordering = struct('memoryBarrier', [access, access]);
  }

  private descriptorPool(type: number, count: number): Handle {
    const info = struct('descriptorPool', [0, count, 1, Uint32Array.of(type, count)]);
    return this.driver.objects.create('DescriptorPool', DOING, info);
  }

  private describe(
    pool: Handle,
    layout: Handle,
    type: number,
    ranges: BufferRange[],
  ): BigUint64Array {
    const { api } = this;
    const { device } = this.driver;
    const info = struct('descriptorSets', [pool, 1, handles(layout)]);
    const set = produce(api.vkAllocateDescriptorSets, DOING, device, info);
    const writes = ranges.map(([{ handle, offset }, bytes], binding) =>
      struct('writeDescriptors', [
        set,
        binding,
        0,
        1,
        type,
        null,
        pack('qqq', [handle, offset, bytes]),
      ]),
    );
    api.vkUpdateDescriptorSets(device, writes.length, joined(writes), 0, 0);
    return handles(set);
  }

  begin(repeats = false): void {
    const { api } = this;
    const { device } = this.driver;
    check(api.vkResetCommandPool(device, this.pool, 0), DOING);
    if (this.usedDescriptors > 0) api.vkResetDescriptorPool(device, this.externalPool, 0);
    this.count = this.usedWords = this.usedDescriptors = 0;
    this.program = undefined;
    const usage = repeats ? SIMULTANEOUS_USE : ONE_TIME_SUBMIT;
    check(api.vkBeginCommandBuffer(this.commands, struct('begin', [usage])), DOING);
  }

  end(): void {
    check(this.api.vkEndCommandBuffer(this.commands), DOING);
  }

  /** Gives the command buffer, for a command that follows all earlier ones of the queue. */
  next(): Handle {
    const stages = STAGE.compute | STAGE.transfer;
    this.api.vkCmdPipelineBarrier(this.commands, stages, stages, 0, 1, this.ordering, 0, 0, 0, 0);
    this.count++;
    return this.commands;
  }

  showToHost(): void {
    const barrier = struct('memoryBarrier', [ACCESS.transfer, ACCESS.hostRead]);
    this.api.vkCmdPipelineBarrier(
      this.commands,
      STAGE.transfer,
      STAGE.host,
      0,
      1,
      barrier,
      0,
      0,
      0,
      0,
    );
  }

  hasRoomFor({ spec }: VulkanProgram): boolean {
    const descriptors = this.usedDescriptors + spec.artifact.params.length + 1;
    return this.usedWords < ARGUMENT_WORDS && descriptors <= EXTERNAL_DESCRIPTORS;
  }

  private bind({ layout }: VulkanProgram, set: BigUint64Array, offsets: number): void {
    const { api, commands, offset } = this;
    api.vkCmdBindDescriptorSets(
      commands,
      BIND_POINT_COMPUTE,
      layout.pipeline,
      0,
      1,
      set,
      offsets,
      offset,
    );
  }

  private passOwn(program: VulkanProgram, dispatch: Dispatch<VulkanBuffer>): void {
    const { block } = this;
    const { values, buffers, offsets } = dispatch;
    let word = this.usedWords;
    const passAddress = ({ low, high }: VulkanBuffer, skipped: number): void => {
      block.words[word++] = low + skipped;
      block.words[word++] = high + Math.floor((low + skipped) / 2 ** 32);
    };
    program.spec.artifact.params.forEach((param, position) => {
      if (param.array) passAddress(buffers[position]!, offsets[position] * sizeOf(param.type));
      block.scalar(word, param.array ? 'i32' : param.type, values[position]);
      word += 2;
    });
    passAddress(dispatch.faults, 0);
    writeGeometry(block.words, word, dispatch);
    word += 2 * Math.ceil(GEOMETRY_WORDS / 2);
    if (program.tables) passAddress(program.tables, 0);
    else word += 2;
    if (dispatch.spilled) passAddress(dispatch.spilled, 0);
    this.offset[0] = 4 * this.usedWords;
    this.usedWords += Math.ceil(program.argumentWords / ALIGNMENT_WORDS) * ALIGNMENT_WORDS;
    this.bind(program, this.argumentSet, 1);
  }

  private passExternal(program: VulkanProgram, dispatch: Dispatch<VulkanBuffer>): void {
    const { layout, spec } = program;
    const { params, name } = spec.artifact;
    const { bindingBytes, pushBytes } = this.driver.physical;
    refuseOffsets(spec.artifact, dispatch);
    const scalars = new ArgumentBlock(pushBytes / 4);
    const ranges: BufferRange[] = [];
    let end = 0;
    params.forEach((param, position) => {
      const value = dispatch.values[position];
      // Hand-written code asks a binding for its length, and none can be empty.
      if (param.array)
        return ranges.push([
          dispatch.buffers[position]!,
          Math.max(value, 1) * sizeOf((param as ArrayParam).type),
        ]);
      const at = pushedAt(end, sizeOfArgument(param));
      scalars.scalar(at / 4, param.type, value);
      return (end = at + sizeOfArgument(param));
    });
    if (ranges.some(([, bytes]) => bytes > bindingBytes)) {
      const reason = `An array of ${name} is larger than the ${bindingBytes} bytes that a binding holds.`;
      throw new SuperstepError('feature-unsupported', reason);
    }
    const type = DESCRIPTOR.storageBuffer;
    this.externalPool ??= this.descriptorPool(type, EXTERNAL_DESCRIPTORS);
    this.usedDescriptors += ranges.length + 1;
    this.bind(program, this.describe(this.externalPool, layout.descriptors, type, ranges), 0);
    this.api.vkCmdPushConstants(
      this.commands,
      layout.pipeline,
      SHADER_STAGE_COMPUTE,
      0,
      pushBytes,
      scalars.words,
    );
  }

  /** Unless it `waits`, it runs beside the command before it. */
  dispatch(program: VulkanProgram, dispatch: Dispatch<VulkanBuffer>, waits = true): void {
    const { api, commands } = this;
    if (waits) this.next();
    if (this.program !== program)
      api.vkCmdBindPipeline(commands, BIND_POINT_COMPUTE, program.pipeline);
    this.program = program;
    if (program.spec.artifact.external) this.passExternal(program, dispatch);
    else this.passOwn(program, dispatch);
    api.vkCmdDispatch(commands, ...dispatch.groups);
  }
}
