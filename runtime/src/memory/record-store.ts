// Objects carry no types, so an array of them gets its layout from the kernel that takes it. The
// objects stay on the host: they hold the members that a layout lacks, and a kernel with another
// layout has them packed again.
import type { RecordLayout } from '../artifact';
import { asSuperstepError, SuperstepError } from '../errors';
import { eagerly } from '../steps';
import type { Extent } from './elements';
import { pack, unpack } from './records';
import { makeView, Storage, type View } from './storage';
import { inTurn } from './turns';

/** Until there is a layout, each record has one byte, for poison to mark. */
const NO_LAYOUT: RecordLayout = { size: 1, members: [] };

const interned = new Map<string, RecordLayout>();
const canonicals = new WeakMap<RecordLayout, RecordLayout>();

/** One object for all layouts that are alike. */
function canonical(layout: RecordLayout): RecordLayout {
  if (!canonicals.has(layout)) {
    const key = JSON.stringify(layout);
    if (!interned.has(key)) interned.set(key, layout);
    canonicals.set(layout, interned.get(key)!);
  }
  return canonicals.get(layout)!;
}

export class RecordStore {
  layout = NO_LAYOUT;
  storage: Storage;
  readonly length: number;
  /** The parameters that replace records, and for which the objects have been checked. */
  readonly moved = new WeakSet<object>();

  constructor(
    readonly items: unknown[],
    /** The objects that are replaced rather than changed, when they are brought up to date. */
    readonly replaced: string[] = [],
  ) {
    this.length = items.length;
    this.storage = new Storage(items.length);
  }

  get isBound(): boolean {
    return this.layout !== NO_LAYOUT;
  }

  view(offset = 0, length = this.length): View {
    return makeView(this.storage, this.layout, offset, length);
  }

  /** Call it in a turn on the view's storage. It rejects with the view's poison. */
  async download(view: View, into: unknown[]): Promise<void> {
    const { storage, type } = view;
    await storage.settle(view);
    const cause = storage.poison.causeIn(view);
    if (cause) throw cause;
    if (type === NO_LAYOUT) return;
    const bytes = new Uint8Array(view.end - view.begin);
    await storage.read(view.begin, bytes);
    unpack(type as RecordLayout, bytes, into, this.replaced);
  }

  /** Later calls see this layout. Throws, and changes nothing, if the objects do not fit it. */
  bind(given: RecordLayout, what: string, gaps: boolean): void {
    const layout = canonical(given);
    if (layout === this.layout) return;
    if (this.storage.shared)
      throw new SuperstepError(
        'invalid-argument',
        `${what} shares its GPUBuffer with the app, so it cannot take this kernel's other layout of records.`,
      );
    const packed = pack(layout, this.items, what, gaps);
    const [old, before] = [this.storage, this.layout];
    const isCurrent = before === NO_LAYOUT && old.turns.isEmpty && old.poison.isEmpty;
    const storage = new Storage(packed.length, isCurrent ? packed : undefined);
    [this.storage, this.layout] = [storage, layout];
    if (isCurrent) return;

    old.poison.successor = storage.whole;
    void inTurn([old.whole, storage.whole], async () => {
      try {
        await old.settle(old.whole);
        const bytes = new Uint8Array(this.length * before.size);
        await old.read(0, bytes);
        const spoiled = (i: number): boolean =>
          !!old.poison.spoiled.find({ begin: i * before.size, end: (i + 1) * before.size });
        const current = !old.poison.spoiled.isEmpty
          ? this.items.map((item, i) => (spoiled(i) ? undefined : item))
          : this.items;
        if (before !== NO_LAYOUT) unpack(before, bytes, current, this.replaced);
        const kept = current.map((item, i) => (spoiled(i) ? undefined : item));
        await eagerly(storage.write(0, pack(layout, kept, what, true)));
        const moved = ({ begin, end }: Extent): Extent => ({
          begin: (begin / before.size) * layout.size,
          end: (end / before.size) * layout.size,
        });
        for (const part of old.poison.spoiled.pieces)
          storage.poison.spoiled.set(moved(part), part.value);
        for (const part of old.poison.refused.pieces)
          storage.poison.refused.set(moved(part), part.value);
      } catch (error) {
        storage.poison.spoiled.set({ begin: 0, end: storage.byteLength }, asSuperstepError(error));
      }
    });
    old.release();
  }
}
