import { type Dispatch, type Driver, type Mark, type ProgramSpec, type Queue } from '../../backend';
import { messageOf, SuperstepError, type ErrorCode } from '../../errors';
import { refuseOffsets } from '../external';
import { Modules } from '../modules';
import { ArgumentBlock } from '../scalars';
import { nextTurn } from '../../waiting';
import { alignedWords, bindGroupOf, writeArguments } from './arguments';
import { Clock } from './clock';
import { LoopCap } from './loop-cap';
import { createProgram, type WebGpuProgram } from './program';
import { MAP_READ, USAGE } from './usage';
import { Waits } from './waits';

/** As indexes, vertices and indirect arguments. */
const RENDERING = 16 | 32 | 256;

const ARGUMENT_WORDS = 16_384;
const FIRST_PASS_LENGTH = 4;
const CHUNK_BYTES = 16 << 20;
/** Making a buffer to read through can take a millisecond, so a few small ones are kept. */
const SMALL_BYTES = 32 << 10;
const SPARE_STAGES = 8;
const LOSS_NEWS_MS = 2;
const ERROR_KINDS = ['validation', 'internal', 'out-of-memory'] as const;

const wordsAround = (offset: number, length: number): [number, number] => [
  offset - (offset % 4),
  Math.ceil((offset + length) / 4) * 4,
];

/** Only a buffer of the app's can lack one. */
export function requireUsage({ usage }: GPUBuffer, flag: number, name: string): void {
  if (!(usage & flag))
    throw new SuperstepError('invalid-argument', `The GPUBuffer needs the usage ${name} for this.`);
}

export class WebGpuDriver
  implements Driver<GPUBuffer, WebGpuProgram>, Queue<GPUBuffer, WebGpuProgram>
{
  readonly modules = new Modules<GPUShaderModule>();
  readonly waits: Waits;
  /** Absent where the adapter is known to have none. */
  readonly loopCap?: LoopCap;
  private readonly clock?: Clock;
  /** The arguments of the dispatches in the open pass, one after another. */
  private readonly block = new ArgumentBlock(ARGUMENT_WORDS);
  private readonly arguments: GPUBuffer;
  private readonly stages: GPUBuffer[] = [];
  private usedWords = 0;
  private open?: {
    encoder: GPUCommandEncoder;
    pass: GPUComputePassEncoder;
    program?: WebGpuProgram;
    dispatches: number;
  };
  /** Grows with each pass since the last fence, so the device starts early and then stays fed. */
  private passLength = FIRST_PASS_LENGTH;
  /** What the submissions since the last fence report. */
  private reports: Promise<SuperstepError | undefined>[] = [];
  lost?: SuperstepError;

  constructor(
    readonly device: GPUDevice,
    /** 0 if kernels are not to use subgroups. */
    readonly warpSize: number,
    mayCutLoops: boolean,
  ) {
    this.waits = new Waits(device);
    if (mayCutLoops) this.loopCap = new LoopCap(this);
    this.arguments = device.createBuffer({
      size: 4 * ARGUMENT_WORDS,
      usage: USAGE.uniform | USAGE.copyTarget,
    });
    if (device.features.has('timestamp-query')) this.clock = new Clock(device, this.waits);
    void device.lost.then(
      ({ message }) =>
        (this.lost = new SuperstepError('device-error', `The WebGPU device was lost. ${message}`)),
    );
  }

  /** WebGPU reports errors later, and only to a scope that was open at the time. */
  private watch(): void {
    for (const kind of ERROR_KINDS) this.device.pushErrorScope(kind);
  }

  /** News of a loss may come a little after the errors that it causes. */
  private async failure(
    doing: string,
    cause: unknown,
    code: ErrorCode = 'device-error',
  ): Promise<SuperstepError> {
    await new Promise((resolve) => setTimeout(resolve, LOSS_NEWS_MS));
    return (
      this.lost ??
      new SuperstepError(code, `WebGPU failed while ${doing}: ${messageOf(cause)}`, { cause })
    );
  }

  private async report(doing: string): Promise<SuperstepError | undefined> {
    const scopes = Promise.all(ERROR_KINDS.map(() => this.device.popErrorScope()));
    const errors = await this.waits.for(scopes).catch((error: unknown) => [null, error]);
    const cause = errors.find(Boolean);
    return cause ? this.failure(doing, cause, errors[0] ? 'out-of-memory' : undefined) : this.lost;
  }

  private async checked<Result>(doing: string, action: () => Result): Promise<Result> {
    this.flush();
    this.watch();
    let result: Result;
    let report: Promise<SuperstepError | undefined>;
    try {
      result = action();
    } finally {
      report = this.report(doing);
    }
    const failure = await report;
    if (failure) throw failure;
    return result;
  }

  allocate(size: number): Promise<GPUBuffer> {
    const usage = USAGE.storage | USAGE.copySource | USAGE.copyTarget | RENDERING;
    return this.checked(`allocating ${size} bytes`, () =>
      this.device.createBuffer({ size, usage }),
    );
  }

  free(buffer: GPUBuffer): void {
    this.flush();
    buffer.destroy();
  }

  createQueue(): this {
    return this;
  }

  /** Submits what `add` encodes. The next fence reports a failure. */
  encode(
    doing: string,
    add: (encoder: GPUCommandEncoder) => void,
  ): Promise<SuperstepError | undefined> {
    const report = this.submit(doing, add);
    this.reports.push(report);
    return report;
  }

  clear(buffer: GPUBuffer, bytes: number): void {
    this.encode('clearing a buffer', (encoder) => encoder.clearBuffer(buffer, 0, bytes));
  }

  mark(): Mark {
    this.flush();
    return this.clock?.mark() ?? {};
  }

  release(program: WebGpuProgram): void {
    program.release();
  }

  /** WebGPU copies whole words, so the bytes that share a word with the data are copied with it. */
  async upload(buffer: GPUBuffer, offset: number, data: Uint8Array): Promise<void> {
    const [begin, end] = wordsAround(offset, data.length);
    if (end - begin === data.length) return this.uploadWords(buffer, offset, data);
    const words = new Uint8Array(end - begin);
    await Promise.all([
      this.downloadWords(buffer, begin, words.subarray(0, 4)),
      this.downloadWords(buffer, end - 4, words.subarray(-4)),
    ]);
    words.set(data, offset - begin);
    return this.uploadWords(buffer, begin, words);
  }

  async download(buffer: GPUBuffer, offset: number, into: Uint8Array): Promise<void> {
    const [begin, end] = wordsAround(offset, into.length);
    if (end - begin === into.length) return this.downloadWords(buffer, offset, into);
    const words = new Uint8Array(end - begin);
    await this.downloadWords(buffer, begin, words);
    return into.set(words.subarray(offset - begin, offset - begin + into.length));
  }

  private async uploadWords(buffer: GPUBuffer, offset: number, data: Uint8Array): Promise<void> {
    requireUsage(buffer, USAGE.copyTarget, 'COPY_DST');
    for (let done = 0; done < data.length; done += CHUNK_BYTES) {
      if (done > 0) await nextTurn();
      const part = data.subarray(done, done + CHUNK_BYTES) as Uint8Array<ArrayBuffer>;
      await this.checked('copying to the device', () =>
        this.device.queue.writeBuffer(buffer, offset + done, part),
      );
    }
  }

  private async downloadWords(buffer: GPUBuffer, offset: number, into: Uint8Array): Promise<void> {
    const { device } = this;
    requireUsage(buffer, USAGE.copySource, 'COPY_SRC');
    const doing = 'copying from the device';
    const size = Math.min(Math.max(into.length, SMALL_BYTES), CHUNK_BYTES);
    const spares = size === SMALL_BYTES ? this.stages : undefined;
    const stage =
      spares?.pop() ??
      (await this.checked(doing, () =>
        device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTarget }),
      ));
    try {
      for (let done = 0; done < into.length; done += size) {
        const length = Math.min(size, into.length - done);
        const report = this.submit(doing, (encoder) =>
          encoder.copyBufferToBuffer(buffer, offset + done, stage, 0, length),
        );
        const unmapped = await this.waits
          .for(stage.mapAsync(MAP_READ))
          .catch((cause: unknown) => this.failure(doing, cause));
        const failure = (await report) ?? unmapped;
        if (failure) throw failure;
        into.set(new Uint8Array(stage.getMappedRange(), 0, length), done);
        stage.unmap();
      }
    } finally {
      if (spares && spares.length < SPARE_STAGES && stage.mapState === 'unmapped')
        spares.push(stage);
      else stage.destroy();
    }
  }

  compile(spec: ProgramSpec): Promise<WebGpuProgram> {
    return createProgram(this, spec);
  }

  private bindGroup(program: WebGpuProgram, dispatch: Dispatch<GPUBuffer>): GPUBindGroup {
    const buffers = program.bound.map(({ position }) => dispatch.buffers[position]!);
    if (program.spec.variant.faults || program.spec.faults) buffers.push(dispatch.faults);
    if (
      program.spec.artifact.external ||
      !program.last?.buffers.every((buffer, i) => buffer === buffers[i])
    )
      program.last = {
        buffers,
        group: bindGroupOf(this.device, program, dispatch, this.arguments),
      };
    return program.last.group;
  }

  dispatch(program: WebGpuProgram, dispatch: Dispatch<GPUBuffer>): void {
    if (program.dispatch) return program.dispatch(this, program, dispatch);
    const { block } = this;
    if (program.spec.artifact.external) refuseOffsets(program.spec.artifact, dispatch);
    if (this.usedWords + program.argumentWords > ARGUMENT_WORDS) this.flush();
    if (!this.open) {
      const encoder = this.device.createCommandEncoder();
      this.open = { encoder, pass: encoder.beginComputePass(), dispatches: 0 };
    }
    const start = this.usedWords;
    writeArguments(block, start, program, dispatch);
    this.usedWords += alignedWords(program);

    const { pass } = this.open;
    if (this.open.program !== program) pass.setPipeline(program.pipeline);
    this.open.program = program;
    pass.setBindGroup(
      0,
      this.bindGroup(program, dispatch),
      program.argumentWords > 0 ? [4 * start] : [],
    );
    pass.dispatchWorkgroups(...dispatch.groups);
    if (++this.open.dispatches < this.passLength) return;
    this.passLength *= 4;
    this.flush();
  }

  /** Submits the open pass and then one more command, since a submission costs more than most commands. */
  private submit(
    doing: string,
    add?: (encoder: GPUCommandEncoder) => void,
  ): Promise<SuperstepError | undefined> {
    const { open, device } = this;
    const encoder = open?.encoder ?? device.createCommandEncoder();
    this.open = undefined;
    this.watch();
    if (open) {
      open.pass.end();
      device.queue.writeBuffer(this.arguments, 0, this.block.words, 0, this.usedWords);
      this.usedWords = 0;
    }
    add?.(encoder);
    device.queue.submit([encoder.finish()]);
    const report = this.report(doing);
    if (open) this.reports.push(report);
    return report;
  }

  /** A fault in any of the open pass's commands surfaces here. */
  flush(): void {
    if (this.open) void this.submit('running a launch');
  }

  async fence(): Promise<void> {
    this.flush();
    this.passLength = FIRST_PASS_LENGTH;
    const reports = Promise.all(this.reports.splice(0));
    const unfinished = await this.waits
      .for(this.device.queue.onSubmittedWorkDone())
      .catch((cause: unknown) => this.failure('running a launch', cause));
    const failure = (await reports).find(Boolean) ?? unfinished ?? this.lost;
    if (failure) throw failure;
  }
}
