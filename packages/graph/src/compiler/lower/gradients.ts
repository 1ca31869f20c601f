// The reverse graph. Each part of it is made when a gradient first needs it, and then shared.
import { invalidGraph } from '../../errors';
import { inOrder } from '../model';
import type { Arithmetic } from './arithmetic';
import { reshaped, type Prim, type Value } from './prims';

const sourcesOf = (prim: Prim): Value[] => prim.sources ?? prim.args;

function refusal({ node, isReverse }: Prim): Error {
  const name = node.kernel?.artifact.name ?? node.op;
  return (node.blame ?? invalidGraph)(
    isReverse
      ? `The gradient of ${name} cannot be differentiated again.`
      : `${name} has no gradient. Mark it /* @kernel grad */.`,
  );
}

/** The gradients of the sum of one value. */
export class Gradients {
  private readonly users = new Map<Prim, [user: Prim, source: number][]>();
  private readonly known = new Map<Prim, Value | undefined>();

  constructor(
    private readonly cx: Arithmetic,
    { prim: root }: Value,
  ) {
    for (const prim of inOrder([root], (one) => sourcesOf(one).map((source) => source.prim)))
      sourcesOf(prim).forEach(
        ({ prim: source }, i) =>
          this.users.get(source)?.push([prim, i]) ?? this.users.set(source, [[prim, i]]),
      );
    this.known.set(root, cx.constant(1, root.shape));
  }

  private gather(prim: Prim): Value | undefined {
    const { cx } = this;
    let total: Value | undefined;
    for (const [user, source] of this.users.get(prim) ?? []) {
      const gradient = this.known.get(user);
      if (!gradient) continue;
      if (!user.back) throw refusal(user);
      cx.node = user.node;
      const part = user.back(gradient, source);
      if (part)
        total = total ? cx.add(total, reshaped(part, prim.shape)) : reshaped(part, prim.shape);
    }
    return total;
  }

  by(x: Value): Value {
    const { cx, known, users } = this;
    const { node } = cx;
    cx.isReverse = true;
    for (const prim of inOrder([x.prim], (one) =>
      known.has(one) ? [] : (users.get(one) ?? []).map(([user]) => user),
    ))
      if (!known.has(prim)) known.set(prim, this.gather(prim));
    Object.assign(cx, { node, isReverse: false });
    return reshaped(known.get(x.prim) ?? cx.constant(0, x.shape), x.shape);
  }
}
