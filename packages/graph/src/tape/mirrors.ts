// The app can write to memory that it shares, as after `sharedArrayOf`, and the runtime cannot see
// that. So a tape keeps a copy of what it uses there, on the same device. Reverse launches read
// the copy, and each later launch on the tape compares with it.
import { launch, Vector, type LaunchOptions } from 'superstep';
import {
  contentsOf,
  vectorOver,
  type ElementType,
  type Extent,
  type Storage,
  type View,
} from 'superstep/internal';
import { Segments } from '../segments';
import { compare, copy } from './kernels';

type Where = Pick<LaunchOptions, 'device' | 'stream'>;

interface Mirror {
  copy: Vector<Uint8Array>;
  /** The number of the name of each part that is in the copy, from 1. */
  parts: Segments<number>;
  /** Such a number if that part has differed, or else 0. */
  changed: Vector<Int32Array>;
  where: Where;
}

const storageOf = ({ copy }: Mirror): Storage => contentsOf(copy)!.view.storage;

/** A part of a storage and of its copy, in words if it is made of those. */
function pairOf(storage: Storage, mirror: Mirror, part: Extent): Vector<Uint32Array>[] {
  const type = part.begin % 4 === 0 && part.end % 4 === 0 ? 'u32' : 'u8';
  return [storage, storageOf(mirror)].map((one) => vectorOver(one, type, part));
}

export class Mirrors {
  private readonly all = new Map<Storage, Mirror>();
  private readonly names: string[] = [];

  /** Notes any difference between a view and its copy. */
  compare(view: View): Promise<void>[] {
    const { storage } = view;
    const mirror = this.all.get(storage);
    if (!mirror) return [];
    return mirror.parts.within(view).map((part) => {
      const [now, then] = pairOf(storage, mirror, part);
      const shape = { ...mirror.where, threads: now.length };
      return launch(compare, shape, now, then, mirror.changed, part.value);
    });
  }

  /** Copies a view, if it is shared, and the tape has written it or has no copy of it. */
  keep(view: View, name: string, isWritten: boolean, where: Where): Promise<void>[] {
    const { storage } = view;
    if (!storage.shared) return [];
    const mirror = this.all.get(storage) ?? {
      copy: new Vector(Uint8Array, storage.byteLength),
      parts: new Segments(),
      changed: new Vector(Int32Array, 1),
      where,
    };
    this.all.set(storage, mirror);
    if (!isWritten && mirror.parts.covers(view)) return [];
    mirror.parts.set(view, this.names.push(name));
    const [now, then] = pairOf(storage, mirror, view);
    return [launch(copy, { ...where, threads: now.length }, now, then)];
  }

  /** The copy of a view that has been kept, if it is shared. */
  of(view: View): Vector | undefined {
    const mirror = this.all.get(view.storage);
    return mirror && vectorOver(storageOf(mirror), view.type as ElementType, view);
  }

  /** The name of a part that the app changed between two launches. */
  async changed(): Promise<string | undefined> {
    const marks = await Promise.all([...this.all.values()].map(({ changed }) => changed.read()));
    return this.names[(marks.map(([mark]) => mark).find(Boolean) ?? 0) - 1];
  }

  dispose(): void {
    for (const { copy, changed } of this.all.values())
      for (const one of [copy, changed]) one.dispose();
    this.all.clear();
  }
}
