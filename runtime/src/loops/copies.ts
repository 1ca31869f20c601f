// One array's copy on a device, which may hold it in a wider type.
import type { ElementType } from '../artifact';
import { bytesOf, classOf, sizeOf } from '../memory/elements';
import type { Block } from '../memory/pool';
import { measure } from '../profile/spans';
import type { Steps } from '../steps';
import type { LoopCommands } from './commands';
import type { ArrayType, Reach } from './format';
import type { Elements, Numbers } from './guards';
import type { Landing } from './landing';
import { Mirror } from './mirrors';
import { lengthOf, type Stretch } from './stretches';

export type Typed = Exclude<Numbers, number[]>;

export function viewOf(
  type: ElementType,
  { buffer, byteOffset }: Uint8Array,
  length: number,
): Typed {
  return new (classOf(type))(buffer, byteOffset, length) as Typed;
}

export const make = (type: ElementType, length: number): Typed =>
  new (classOf(type))(length) as Typed;

/** Each upload waits for the device. After so many, the next one doubles what the device holds. */
const MOST_EXACT_UPLOADS = 8;

export class Copy extends Mirror {
  block?: Block;
  /** The device's own memory, if the host can use it. */
  view?: Typed;
  /** No kernel has used it yet. */
  fresh = true;
  /** Room for one element, of the array's type and of the device's. */
  private cell?: Typed;
  private heldCell?: Typed;
  private uploads = 0;

  constructor(
    array: Elements,
    type: ArrayType,
    name: string,
    readonly held: ElementType,
    private readonly commands: LoopCommands,
  ) {
    super(array, type, name);
  }

  protected part([begin, end]: Stretch): Typed {
    const array = this.array as Typed;
    return viewOf(this.type as ElementType, bytesOf(array), array.length).subarray(begin, end);
  }

  protected *write(begin: number, data: Typed): Steps {
    const { held, view } = this;
    const { target } = this.commands;
    if (view) {
      const finish = measure(target.context, 'upload', data.length * sizeOf(held));
      view.set(data, begin);
      return finish();
    }
    let converted = data;
    if (held !== this.type && this.type !== 'array')
      (converted = make(held, data.length)).set(data);
    yield target.transfer(
      'upload',
      this.block!.buffer,
      begin * sizeOf(held),
      bytesOf(converted),
      this.fresh,
    );
  }

  /** Notes a use. Gives the steps that upload what it needs, if the device lacks any of that. */
  prepare(reach: Reach): Steps | undefined {
    const lacking = this.use(reach);
    return this.block && lacking.length === 0 ? undefined : this.upload(lacking);
  }

  private *upload(lacking: readonly Stretch[]): Steps {
    const { commands, held, array, length } = this;
    if (!this.block) {
      this.block = yield* commands.take(Math.max(length, 1) * sizeOf(held));
      const memory = commands.memoryOf(this.block);
      this.view = memory && viewOf(held, memory, length);
    }
    // An ordinary array may hold anything where the loop does not look.
    if (++this.uploads > MOST_EXACT_UPLOADS && !this.view && this.type !== 'array') {
      const [[begin, end], margin] = [this.valid, lengthOf(this.valid) >> 1];
      lacking = [...lacking, ...this.use([array, begin - margin, end - 1 + margin, 0, -1, false])];
    }
    for (const stretch of lacking) yield* this.write(stretch[0], this.part(stretch));
  }

  /** What a store into the array itself would make of a value. */
  converted(value: unknown): Typed {
    this.cell ??= make(this.type as ElementType, 1);
    this.cell[0] = value as number;
    return this.cell;
  }

  *store(index: number, value: unknown): Steps {
    yield* this.prepare([this.array, 0, Infinity, index, index, false]) ?? [];
    yield* this.write(index, this.converted(value));
  }

  *load(index: number): Steps<number> {
    return (yield* this.fetch([index, index + 1], (this.heldCell ??= make(this.held, 1))))[0];
  }

  protected *fetch(stretch: Stretch, into: Typed): Steps<Typed> {
    const offset = stretch[0] * sizeOf(this.held);
    yield this.commands.target.transfer('download', this.block!.buffer, offset, bytesOf(into));
    return into;
  }

  /** The elements that have changed, as the device holds them. */
  protected *changes(landing: Landing): Steps<Typed> {
    const { changed, view, held } = this;
    if (view) return view.subarray(...changed);
    const bytes = landing.take(lengthOf(changed) * sizeOf(held));
    return yield* this.fetch(changed, viewOf(held, bytes, lengthOf(changed)));
  }

  protected measureDownload(elements: number): () => void {
    return measure(this.commands.target.context, 'download', elements * sizeOf(this.held));
  }

  /** What `collect` will take of a landing. */
  bytesToLand(expendable: boolean): number {
    const isDirect = this.view || (expendable && this.held === this.type);
    return isDirect ? 0 : lengthOf(this.changed) * sizeOf(this.held);
  }

  /**
   * Downloads the changes, and gives the step that cannot fail, which puts them into the array. Those of an array that is
   * `expendable` go straight there: the original loop would write them again.
   */
  *collect(expendable: boolean, landing: Landing): Steps<() => void> {
    const { changed, view, held } = this;
    const target = this.part(changed);
    if (view)
      return () => {
        const finish = this.measureDownload(target.length);
        target.set(view.subarray(...changed));
        finish();
      };
    const bytes = this.bytesToLand(expendable);
    const direct = bytes === 0;
    const into = direct ? target : viewOf(held, landing.take(bytes), target.length);
    const fetched = yield* this.fetch(changed, into);
    return () => direct || target.set(fetched);
  }
}
