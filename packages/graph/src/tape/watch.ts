// Notices when something other than a tape's own launches overwrites what its gradients rest on.
import { forGraph } from 'superstep';
import { overlaps, type Extent } from '../../../../runtime/src/memory/elements';
import type { Storage, View } from '../../../../runtime/src/memory/storage';

/** A Vector may outlive many tapes. */
const watchers = /* @__PURE__ */ new WeakMap<Storage, Set<WeakRef<Watcher>>>();

function watchersOf(storage: Storage): Set<WeakRef<Watcher>> {
  const all = watchers.get(storage) ?? new Set();
  for (const one of all) if (!one.deref()?.isOpen) all.delete(one);
  watchers.set(storage, all);
  storage.watch ??= (extent): void => {
    for (const one of watchersOf(storage)) one.deref()?.hear(storage, extent);
  };
  return all;
}

export class Watcher {
  /** What was overwritten first. */
  broken?: string;
  isOpen = true;
  private readonly self = new WeakRef(this);
  private readonly guarded = new Map<Storage, [View, name: string][]>();
  private readonly allowed = new Set<View>();

  hear(storage: Storage, extent: Extent): void {
    if ([...this.allowed].some((view) => view.storage === storage && overlaps(view, extent)))
      return;
    this.broken ??= this.guarded.get(storage)?.find(([view]) => overlaps(view, extent))?.[1];
    this.isOpen &&= !this.broken;
  }

  /** Makes a call that may write these views. */
  allowing<Result>(views: View[], call: () => Result): Result {
    for (const view of views) void forGraph.inTurn([view], () => this.allowed.add(view));
    const result = call();
    for (const view of views) void forGraph.inTurn([view], () => this.allowed.delete(view));
    return result;
  }

  /** From the end of the earlier calls on. */
  guard(view: View, name: string): void {
    const { storage } = view;
    void forGraph.inTurn([view], () => {
      if (!this.guarded.get(storage)?.push([view, name])) this.guarded.set(storage, [[view, name]]);
      watchersOf(storage).add(this.self);
    });
  }
}
