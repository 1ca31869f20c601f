// The launches of one call, and the scratch memory that they use.
import {
  launch,
  type Device,
  type LaunchOptions,
  type Shape,
  type Stream,
  type TypedArray,
  type Vector,
} from 'superstep';
import { mailboxOn, readBehind, viewOf } from 'superstep/internal';
import { allocate, type ElementType } from './operands';

export type KernelFunction = (...args: never[]) => void;

export class Batch {
  private readonly pending: Promise<unknown>[] = [];
  private readonly owned: Vector[] = [];

  constructor(
    readonly device: Device,
    private readonly stream?: Stream,
  ) {}

  /** Zeros, which last until the batch's launches have run. */
  scratch(type: ElementType, length: number): Vector {
    const { owner, vector } = allocate(type, length);
    this.owned.push(owner);
    return vector;
  }

  /** The same with any contents. */
  blank(type: ElementType, length: number): Vector {
    const vector = this.scratch(type, length);
    viewOf(vector)!.storage.blank = length > 0;
    return vector;
  }

  launch(
    kernel: KernelFunction,
    { threads, grid, block }: LaunchOptions,
    ...args: unknown[]
  ): void {
    const { device, stream } = this;
    const placed = { threads, grid, block, device, stream } as Shape;
    this.pending.push(launch(kernel as (...params: unknown[]) => void, placed, ...args));
  }

  read<Type extends TypedArray>(vector: Vector): Promise<Type> {
    return vector.read(undefined, { stream: this.stream }) as Promise<unknown> as Promise<Type>;
  }

  /** Gives `use` what the launch that `fill` makes has written. The array is valid only meanwhile. */
  async results<Type extends TypedArray, Result>(
    type: 'i32' | 'u32' | 'f32' | 'f64',
    length: number,
    fill: (vector: Vector) => void,
    use: (results: Type) => Result,
  ): Promise<Result> {
    const mailbox = mailboxOn(this.device, type, length);
    const vector = mailbox?.vector ?? this.blank(type, length);
    fill(vector);
    const launched = this.pending.pop();
    try {
      const [results] = await Promise.all([
        mailbox?.array ?? readBehind(viewOf(vector)!),
        launched,
      ]);
      return use(results as Type);
    } finally {
      mailbox?.giveBack();
    }
  }

  /** Lets `issue` make its calls, and settles when all are complete. */
  run<Result>(issue: (batch: Batch) => Result | Promise<Result>): Promise<Result> {
    try {
      const result = issue(this);
      return Promise.all([result, ...this.pending]).then(([first]) => first);
    } catch (error) {
      return Promise.reject(error);
    } finally {
      for (const vector of this.owned) vector.dispose();
    }
  }
}
