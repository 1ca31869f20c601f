// What every generated kernel has: its arrays and its fused maps.
import { ir } from '@superstep/compiler';
import type { Size3 } from 'superstep/internal';
import type { Task } from '../fuse';
import type { Edge, Mapping, Prim } from '../lower/prims';
import type { Position } from './position';

/** A kernel as IR. It takes its result, and then what its task reads. */
export interface Generated {
  kernel: ir.Kernel;
  threads: Size3;
}

export class TaskBuilder extends ir.KernelBuilder {
  private readonly out = this.buffer('out', 'f32');
  private readonly arrays = new Map<Prim, ir.View>();

  constructor(readonly task: Task) {
    super();
    for (const prim of task.reads) {
      const type = prim.kind === 'given' && prim.part === 'levels' ? 'i8' : 'f32';
      this.arrays.set(prim, this.buffer(`a${this.arrays.size}`, type));
    }
  }

  view(prim: Prim): ir.View {
    return prim.kind === 'formula' ? new ir.View({ load: prim.element }) : this.arrays.get(prim)!;
  }

  /** Computes the maps at a position, and gives the value of `last`. `known` holds prims that are computed already. */
  compute(maps: Mapping[], last: Prim, at: Position, known = new Map<Prim, ir.Expr>()): ir.Expr {
    for (const map of maps) {
      const valueOf = ({ prim, index, shape }: Edge): ir.Expr =>
        known.get(prim) ?? this.view(prim).load(index?.(at) ?? at.within(shape, map.shape));
      const element = map.element(map.args.map(valueOf), at.flat, this);
      known.set(map, this.value(`v${known.size}`, element, 'f32'));
    }
    return known.get(last) ?? this.view(last).load(at.flat);
  }

  /** Computes and stores the result at a position. `total` is the anchor's value. */
  storeResult(at: Position, total?: ir.Expr): void {
    const { after, root, anchor } = this.task;
    const known = new Map<Prim, ir.Expr>(anchor && [[anchor, total!]]);
    this.out.store([at.flat], this.compute(after, root, at, known));
  }

  generated(name: string, threads: Size3, block?: Size3): Generated {
    return { kernel: this.finish(name, { unchecked: true, f32: true, block }), threads };
  }
}
