// The few kinds of work that every operation, and every gradient, comes down to.
import type { ir } from '@superstep/compiler';
import type { Artifact } from 'superstep/internal';
import type { Shape } from '../../tensors';
import type { Position } from '../kernels/position';
import type { KernelUse, Node } from '../model';

/** Reshaping is free: it is the same prim with another shape. */
export interface Value {
  prim: Prim;
  shape: Shape;
}

/** An argument of a map. It is broadcast to the map's shape, unless it says where to read. */
export interface Edge extends Value {
  index?(position: Position): ir.Operand;
}

interface Base {
  /** In the order of their making, so arguments come first. */
  number: number;
  shape: Shape;
  args: Edge[];
  node: Node;
  /** It is part of the gradient of its node. */
  isReverse: boolean;
  /** What its gradient goes to, if not to `args`. */
  sources?: Value[];
  /** The gradient of one source, or undefined for none. Absent if it cannot be differentiated. */
  back?(gradient: Value, source: number): Value | undefined;
}

/** It is in the arena before a tick starts. */
export interface Given extends Base {
  kind: 'given';
  part?: 'levels' | 'scales';
}

/** It takes no memory, since an element follows from its index. */
export interface Formula extends Base {
  kind: 'formula';
  element(index: ir.Expr): ir.Expr;
}

/** Each element comes from one element of each argument. */
export interface Mapping extends Base {
  kind: 'map';
  /** The element at an index, from those of the arguments. It may add statements to the kernel. */
  element(args: ir.Expr[], index: ir.Expr, kernel: ir.KernelBuilder): ir.Expr;
}

/** Folds the middle axis of [outer, length, inner], each of its `parts` on its own. */
export interface Reduction extends Base {
  kind: 'reduce';
  fold: 'sum' | 'max';
  length: number;
  inner: number;
  parts: number;
}

/** Each element of [rows, columns] is a sum of `length` products. */
export interface Contraction extends Base {
  kind: 'contract';
  rows: number;
  columns: number;
  length: number;
  /** Product number `k` of an element. It may add statements to the kernel. */
  term(
    a: ir.View,
    b: ir.View,
    at: Record<'row' | 'column' | 'k', ir.Operand>,
    kernel: ir.KernelBuilder,
  ): ir.Expr;
  /** For a product of matrices, of which the first may lie on its side. */
  matrices?: { isFlipped: boolean };
}

/** A user's kernel, or its reverse. */
export interface Launch extends Base, Pick<KernelUse, 'threads' | 'block'> {
  kind: 'launch';
  artifact: Artifact;
  params: ({ arg: number } | { scalar: number } | { own: [start: number, count: number] })[];
  /** The last argument then holds what its memory starts as. */
  inPlace: boolean;
}

export type Prim = Given | Formula | Mapping | Reduction | Contraction | Launch;

type Parts<One> = One extends Prim ? Omit<One, 'number' | 'node' | 'isReverse'> : never;

/** Makes prims on behalf of one node at a time. */
export class Maker {
  node!: Node;
  isReverse = false;
  private count = 0;

  make(parts: Parts<Prim>): Value {
    const { node, isReverse } = this;
    return { prim: { ...parts, number: this.count++, node, isReverse }, shape: parts.shape };
  }
}

export const reshaped = ({ prim }: Value, shape: Shape): Value => ({ prim, shape });
