// From a model to its binary.
import * as forGraph from 'superstep/internal';
import type { Target } from 'superstep/compiler';
import { checkOptions, forEnvironment } from '@superstep/compiler';
import { bytesOf, messageOf } from 'superstep/internal';
import { checkKeys, invalidArgument } from '../errors';
import { aligned, writeBinary } from '../format/binary';
import type { Place, Plan, Step } from '../format/plan';
import { quantise } from '../quantised';
import { countOf } from '../tensors';
import { cached } from './cache';
import { Kernels } from './forms';
import { tasksOf, type Task } from './fuse';
import { copyKernel, generate } from './kernels/index';
import { layOut, type Layout } from './layout';
import { lower, type Lowered } from './lower/index';
import type { Prim } from './lower/prims';
import { definitionOf, type Definition, type Model } from './model';

/** Options of `compileGraph`. */
export interface CompileGraphOptions {
  /** The default is all but `check`. */
  targets?: readonly Target[];
  /** With false, each step of each operation is a kernel of its own. */
  fuse?: boolean;
  /** With false, the arena has no spare room, and `swap` uploads params between two ticks. */
  spare?: boolean;
}

type Settled = Required<CompileGraphOptions>;

function labelOf({ root, before, anchor, after }: Task, { names }: Lowered): string {
  const prims: Prim[] =
    root.kind === 'launch' ? [root] : [...before, ...(anchor ? [anchor] : []), ...after];
  const parts = new Map(
    prims.map(({ node, isReverse }) => [
      node,
      `${isReverse ? 'grad of ' : ''}${node.kernel?.artifact.name ?? node.op}`,
    ]),
  );
  const work = [...parts.values()]
    .map((part) => part.replace(/^(input|param|state|constant|reshape)$/, 'copy'))
    .join(', ');
  return names.has(root) ? `${names.get(root)} = ${work}` : work;
}

function stepOf(task: Task, { placeOf }: Layout, kernels: Kernels): Omit<Step, 'label'> {
  const { root } = task;
  if (root.kind !== 'launch') {
    const prims = [root, ...task.reads];
    return {
      args: prims.map(placeOf),
      forms: kernels.generated(
        (flavour) => generate(task, flavour),
        prims.map(({ shape }) => countOf(shape)),
      ),
    };
  }
  const args = root.params.map((param): Place | string => {
    if ('scalar' in param) return Object.is(param.scalar, -0) ? '-0' : String(param.scalar);
    if ('arg' in param) return placeOf(root.args[param.arg].prim);
    return { ...placeOf(root), at: placeOf(root).at + 4 * param.own[0], bytes: 4 * param.own[1] };
  });
  return {
    args,
    forms: kernels.ofUser(
      root,
      args.map((arg) => (typeof arg === 'string' ? Number(arg) : arg.bytes / 4)),
    ),
  };
}

function planOf(definition: Definition, { targets, fuse, spare }: Settled): Plan {
  const lowered = lower(definition);
  const tasks = tasksOf(lowered, fuse);
  const layout = layOut(definition, lowered, tasks, spare);
  const { regions, inputs, outputs, states, params } = layout;
  const kernels = new Kernels(targets);
  const steps = tasks.map((task) => ({
    label: labelOf(task, lowered),
    ...stepOf(task, layout, kernels),
  }));
  const copyOf = (type: 'f32' | 'i8'): Plan['copies']['f32'] =>
    kernels.generated(() => copyKernel(type), [1, 1]);
  const copies = {
    ...(spare && params.length > 0 && { f32: copyOf('f32') }),
    ...(spare && params.some(({ scales }) => scales) && { i8: copyOf('i8') }),
  };
  return { regions, inputs, outputs, states, params, steps, copies, kernels: kernels.all };
}

/** All of a model but the values in its payload. */
function outlineOf({ nodes, nexts, outputs }: Definition): unknown {
  const numbers = new Map(nodes.map((node, i) => [node, i]));
  const artifacts = [...new Set(nodes.flatMap(({ kernel }) => kernel?.artifact ?? []))];
  const exactly = (_: string, value: unknown): unknown =>
    typeof value === 'function' ||
    typeof value === 'bigint' ||
    (typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0)))
      ? `${value}!`
      : value;
  return JSON.stringify(
    [
      nodes.map(({ op, args, shape, name, options, data, axis, kernel }) => [
        [
          op,
          args.map((arg) => numbers.get(arg)),
          shape,
          name,
          options,
          typeof data === 'number' && data,
          axis,
        ],
        kernel && { ...kernel, artifact: artifacts.indexOf(kernel.artifact) },
      ]),
      [...nexts].flat().map((node) => numbers.get(node)),
      [...outputs].map(([name, node]) => [name, numbers.get(node)]),
      artifacts,
    ],
    exactly,
  );
}

function settle(options: CompileGraphOptions): Settled {
  checkKeys(options, ['targets', 'fuse', 'spare'], 'compileGraph()');
  const { fuse = true, spare = true } = options;
  for (const [name, value] of Object.entries({ fuse, spare }))
    if (typeof value !== 'boolean')
      throw invalidArgument(`${name} must be true or false, but is ${forGraph.show(value)}.`);
  try {
    const { targets } = forEnvironment(
      checkOptions({ targets: options.targets }, 'the call of compileGraph()'),
      { production: true },
    );
    return { targets: [...new Set(targets)].sort(), fuse, spare };
  } catch (error) {
    throw invalidArgument(messageOf(error));
  }
}

/** The binary that `openGraph` runs. It holds the kernels, the params and the first states. */
export async function compileGraph(
  model: Model,
  options: CompileGraphOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const [definition, settled] = [definitionOf(model), settle(options)];
  const plan = cached('graph', [settled, outlineOf(definition)], () => planOf(definition, settled));
  const byName = new Map(
    definition.nodes
      .filter(({ op }) => op === 'param' || op === 'state')
      .map((node) => [node.name, node]),
  );
  const parts = [...plan.states, ...plan.params].flatMap(
    ({ name, shape, data: at, scales }: Plan['params'][number]): [number, Uint8Array][] => {
      if (at === undefined) return [];
      const data = byName.get(name)!.data as Float32Array;
      if (!scales) return [[at, bytesOf(data)]];
      const narrow = quantise(data, shape, scales.axis, name);
      return [
        [at, bytesOf(narrow.levels)],
        [scales.data!, bytesOf(narrow.scales)],
      ];
    },
  );
  const payloadBytes = parts.reduce(
    (end, [at, { length }]) => Math.max(end, at + aligned(length)),
    0,
  );
  return writeBinary(plan, payloadBytes, (payload) =>
    parts.forEach(([at, bytes]) => payload.set(bytes, at)),
  );
}
