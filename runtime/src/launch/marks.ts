// A kernel marks the places of a plain array whose objects it replaces. All others keep their objects.
import type { ArrayParam, Copier } from '../artifact';
import type { Updating } from '../memory/records';
import { makeView, Storage, type View } from '../memory/storage';

/** The marks of one buffer of records, for one launch. */
export class Marks {
  /** By path, in the order of the parameters. */
  private readonly views = new Map<string, View>();

  constructor(
    private readonly param: ArrayParam,
    private readonly length: number,
    private readonly updater?: Copier,
  ) {}

  /** The caller releases its storage. */
  add(path: string): View {
    const view = makeView(new Storage(4 * Math.max(this.length, 1)), 'i32', 0, this.length);
    this.views.set(path, view);
    return view;
  }

  /** How to bring the objects up to date. Call it once the launch is done. */
  async read(): Promise<Partial<Updating>> {
    const marks = new Map<string, Int32Array>();
    for (const [path, view] of this.views) {
      const words = new Int32Array(this.length);
      await view.storage.settle(view);
      await view.storage.read(0, new Uint8Array(words.buffer));
      marks.set(path, words);
    }
    const { replaces: replaced, moves: moved, restores: restored } = this.param;
    return { replaced, moved, restored, marks, updater: this.updater };
  }
}
