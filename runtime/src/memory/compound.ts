// What a Vector of one object holds. A kernel takes such an object member by member, so its copy stays on the host,
// and each array or linked structure in it gets a Vector of its own when a kernel first takes that.
import type { ArrayParam, Param } from '../artifact';
import { SuperstepError } from '../errors';
import type { Lane } from '../stream';
import type { Contents } from './contents';
import { copyData } from './copies';
import { NO_LAYOUT } from './record-store';
import { makeView, Storage } from './storage';

interface Part {
  read(into: undefined, options: { stream?: Lane }): Promise<object>;
  dispose(): void;
}

function refuse(method: string): never {
  throw new SuperstepError(
    'invalid-argument',
    `A Vector of one object has no ${method}. Make another with Vector.from.`,
  );
}

export class Compound implements Contents {
  /** Until there is one, no launch looks for any. */
  static exists = false;

  readonly description = 'one object';
  readonly view = makeView(new Storage(1), NO_LAYOUT, 0, 1);
  readonly object: object;
  /** By the array, or by the first object of the linked structure. */
  private readonly parts = new Map<object, Part>();
  private readonly written = new Set<object>();
  /** Some object is in two places. */
  readonly repeats: boolean;

  constructor(
    object: object,
    private readonly keep: (array: never) => Part,
  ) {
    [[this.object], this.repeats] = copyData([object]) as [object[], boolean];
    Compound.exists = true;
  }

  /** What a parameter takes in place of a value in the object. */
  partFor(params: Param[], position: number, value: unknown): unknown {
    const param = params[position];
    if (!param.array || !(Array.isArray(value) || ArrayBuffer.isView(value))) return value;
    const { axes } = params[param.pool?.[0] ?? position] as ArrayParam;
    const key = axes === 0 ? (value as object[])[0] : value;
    if (!this.parts.has(key)) this.parts.set(key, this.keep(value as never));
    if (param.writes) this.written.add(key);
    return this.parts.get(key);
  }

  async read(_: unknown, stream?: Lane): Promise<unknown> {
    const arrays = [...this.written];
    const reads = arrays.map((array) => this.parts.get(array)!.read(undefined, { stream }));
    const now = await Promise.all(reads);
    return copyData([this.object], new Map(arrays.map((array, i) => [array, now[i]])))[0][0];
  }

  release(): void {
    for (const part of this.parts.values()) part.dispose();
  }

  accepts = (): never => refuse('write(), and no read() into an array');
  write = this.accepts;
  part = (): never => refuse('subarray()');
}
