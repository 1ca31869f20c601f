// Objects carry no types, so an array of them gets its layout from the kernel that takes it. The
// objects stay on the host, since they hold the members that a layout lacks.
import type { RecordLayout } from '../artifact';
import type { separate } from './copies';
import type { pack, Packed, Packing } from './pack';
import type { Prototypes, unpack, Updating } from './records';
import { makeView, Storage, type View } from './storage';

/** Until there is a layout, each record has one byte, for poison to mark. */
export const NO_LAYOUT: RecordLayout = { size: 1, members: [] };

/** One buffer of a store, and the arrays on the host that it stands for. */
export interface Held extends Pick<Packed, 'type' | 'rows'>, Updating {
  view: View;
  /** The store's own buffer, and then its pools. */
  all: Held[];
  /** What it was packed into, which the way back can use again. A Vector lets that go. */
  bytes?: Uint8Array;
}

export class RecordStore {
  layout = NO_LAYOUT;
  storage: Storage;
  readonly length: number;
  /** The parameters, and the parts of them, for which its objects have been checked. */
  readonly checked = new WeakSet<object>();
  /** Its own buffer, and then the layout's pools. */
  pools: Held[] = [];
  classTag?: Packing['classTag'];
  /** Only a Vector's store has it. */
  shape?: number[];
  /** It comes with the first layout, so that a browser bundle has it only if some kernel takes records. */
  codec?: {
    pack: typeof pack;
    unpack: typeof unpack;
    separate: typeof separate;
    refresh(pools: Held[]): Promise<void>;
  };
  readonly prototypes: Prototypes = new Map();

  constructor(
    readonly items: unknown[],
    /** They are a Vector's own, and some object is in two places. */
    public repeats = false,
  ) {
    this.length = items.length;
    this.storage = new Storage(items.length);
  }

  releasePools(): void {
    for (const { view } of this.pools.slice(1)) view.storage.release();
  }

  get isBound(): boolean {
    return this.layout !== NO_LAYOUT;
  }

  view(offset = 0, length = this.length): View {
    return makeView(this.storage, this.layout, offset, length);
  }

  /** Call it in a turn on the view's storage. It rejects with the view's poison. */
  async download(view: View, into: unknown[], updating: Updating): Promise<void> {
    const { storage, type } = view;
    await storage.settle(view);
    const cause = storage.poison.causeIn(view);
    if (cause) throw cause;
    if (type === NO_LAYOUT) return;
    const bytes = new Uint8Array(view.end - view.begin);
    await storage.read(view.begin, bytes);
    this.codec!.unpack(type as RecordLayout, bytes, into, updating);
  }
}
