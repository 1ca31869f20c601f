// Users' kernels as prims. An element-wise one is a map, and so can fuse.
import { ir, isElementwise, spliceElementwise } from '@superstep/compiler';
import type { ArrayParam } from 'superstep/internal';
import { invalidGraph } from '../../errors';
import { aligned } from '../../format/binary';
import { countOf, type Shape } from '../../tensors';
import type { KernelUse } from '../model';
import type { Arithmetic } from './arithmetic';
import { reshaped, type Edge, type Launch, type Value } from './prims';

/** Parts of a result start at a multiple of this, so that they can move in packets. */
const PACKET = 4;

const inMemory = (cx: Arithmetic, value: Value): Value =>
  value.prim.kind === 'formula' ? cx.copy(reshaped(value, value.prim.shape), value.shape) : value;

/** One launch of the reverse kernel gives all the gradients, one after another. That of the output comes last. */
function reverse(
  cx: Arithmetic,
  use: KernelUse,
  args: Value[],
  y: Value,
  gradient: Value,
): (Value | undefined)[] {
  const { artifact, adjoints } = use.artifact.reverse!;
  if (artifact.seed !== undefined)
    throw invalidGraph(
      `A graph's gradient cannot pass through ${use.artifact.name}, since it calls Math.random. Draw the numbers in a kernel of their own, and pass them in.`,
    );
  const all = [...args.map((arg) => inMemory(cx, arg)), y];
  const argOf = (position: number): number => {
    const param = use.params[position];
    return param === 'output' ? args.length : (param as { arg: number }).arg;
  };
  const starts: number[] = [];
  let end = 0;
  for (const arg of adjoints.map(argOf).sort((a, b) => a - b)) {
    starts[arg] = aligned(end, PACKET);
    end = starts[arg] + countOf(all[arg].shape);
  }
  const from = starts[args.length] ?? end;
  const seed: Edge = { ...gradient, index: ({ flat }) => ir.max(ir.sub(flat, from), 0) };
  const start = cx.map(([g], index) => ir.select(ir.ge(index, from), g, 0), [seed], undefined, [
    end,
  ]);
  const params: Launch['params'] = [
    ...use.params.map((param) => (param === 'output' ? { arg: args.length } : param)),
    ...adjoints
      .map(argOf)
      .map((arg) => ({ own: [starts[arg], countOf(all[arg].shape)] as [number, number] })),
  ];
  const { threads, block } = use;
  const whole = cx.make({
    kind: 'launch',
    shape: [end],
    args: [...all, start],
    artifact,
    params,
    threads,
    block,
    inPlace: true,
  });
  return args.map(({ shape }, arg) =>
    arg in starts ? cx.gather(whole, shape, ({ flat }) => ir.add(flat, starts[arg])) : undefined,
  );
}

function forward(cx: Arithmetic, use: KernelUse, args: Value[], shape: Shape): Value {
  const { artifact, threads, block } = use;
  const count = countOf(shape);
  if (
    threads.join() === `${count},1,1` &&
    args.every((arg) => countOf(arg.shape) === count) &&
    isElementwise(artifact)
  ) {
    const valuesOf = (elements: ir.Expr[]): ir.Operand[] =>
      use.params.map((param) =>
        param === 'output' ? 0 : 'arg' in param ? elements[param.arg] : param.scalar,
      );
    return cx.map(
      (elements, index, kernel) =>
        spliceElementwise(kernel, artifact, { index, count, values: valuesOf(elements) }),
      args.map((arg) => reshaped(arg, shape)),
      undefined,
      shape,
    );
  }
  const { fills, reads } = artifact.params[use.params.indexOf('output')] as ArrayParam;
  const inPlace = !fills || reads || threads[0] < count;
  return cx.make({
    kind: 'launch',
    shape,
    args: [
      ...args.map((arg) => inMemory(cx, arg)),
      ...(inPlace ? [cx.copy(cx.constant(0), shape)] : []),
    ],
    artifact,
    params: use.params.map((param) => (param === 'output' ? { own: [0, count] } : param)),
    threads,
    block,
    inPlace,
  });
}

/** The output starts as zeros. */
export function launchOf(cx: Arithmetic, use: KernelUse, args: Value[], shape: Shape): Value {
  const y = forward(cx, use, args, shape);
  if (!use.artifact.reverse) return y;
  const known = new Map<object, (Value | undefined)[]>();
  return cx.withGradient(y, args, (gradient, source) => {
    if (!known.has(gradient.prim)) known.set(gradient.prim, reverse(cx, use, args, y, gradient));
    return known.get(gradient.prim)![source];
  });
}
