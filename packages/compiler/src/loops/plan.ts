// The decision on each loop, as users read it.
import type { Node } from '@babel/types';
import { classNameOf } from '@superstep/runtime';
import { Nest } from './analyse/nest';
import { orRefusal, prove, type Text } from './analyse/parallel';
import { print } from './emit/javascript';
import { Program } from './emit/program';
import type { Lowered, Region } from './region';
import type { Kernel } from './schedule';
import { Refusal, type For, type Stmt } from './tree';
import { bodiesOf, isLoop } from './walk';

/** What the build decided for one loop. */
export interface LoopPlan {
  file: string;
  line: number;
  /** Its iterations run at the same time on a device, when the guards pass and that pays. */
  offloaded: boolean;
  reason: string;
  /** Its iterations are independent, whether or not that is used. Absent if it was not analysed. */
  parallel?: boolean;
  /** These two are given at the first loop of those that share their data on the device. */
  copies?: string[];
  guards?: string[];
  /** The loops directly inside it. */
  inner: LoopPlan[];
}

export type Verdict = Omit<LoopPlan, 'file' | 'line' | 'inner'>;

/** Why each loop is not parallel, or undefined if it is. */
export function obstaclesIn({ body, live }: Lowered, text: Text): Map<Node, Refusal | undefined> {
  const found = new Map<Node, Refusal | undefined>();
  const visit = (list: Stmt[], around: For[]): void => {
    for (const stmt of list) {
      if (stmt.kind === 'repeat')
        found.set(stmt.source.node, new Refusal(stmt.why, stmt.source.node.loc!));
      if (stmt.kind === 'for') {
        const proof = orRefusal(() =>
          prove(new Nest(stmt, around), stmt, [], live.get(stmt)!, text),
        );
        found.set(stmt.source.node, proof instanceof Refusal ? proof : undefined);
      }
      visit(bodiesOf(stmt).flat(), stmt.kind === 'for' ? [...around, stmt] : around);
    }
  };
  visit(body, []);
  return found;
}

function traffic(region: Region): Pick<Verdict, 'copies' | 'guards'> {
  const { guards, copies } = new Program(region);
  const { arrays, versions } = region;
  const typesOf = (position: number): string => {
    const types = new Set(versions.flatMap((version) => version[position][1]));
    const names = [...types].map((type) => (type === 'array' ? 'Array' : classNameOf(type)));
    return types.size >= 9 ? 'any typed array of numbers' : `of type ${names.join(' or ')}`;
  };
  return {
    copies: arrays.map(({ expr, reads, writes }) => {
      const ranges = [...(copies.get(print(expr)) ?? ['single elements'])].join('; ');
      return `${print(expr)}: ${reads && writes ? 'to the device and back' : reads ? 'to the device' : 'from the device'} (${ranges})`;
    }),
    guards: [
      ...arrays.map(({ expr }, i) => `${print(expr)} is ${typesOf(i)}`),
      ...[...guards].map((guard) => guard.replace('its integers to fit', 'its integers fit')),
    ],
  };
}

export function verdictsIn(region: Region, text: Text): Map<Node, Verdict> {
  const { schedule, kernels, force } = region;
  const lineOf = ({ loc }: Node): number => loc!.start.line;
  const grids = new Map(
    kernels.flatMap(({ kernel }) =>
      kernel.grid.map(({ source }) => [source.node, kernel] as const),
    ),
  );
  const fused = new Map([...schedule.fusedInto].map(([later, first]) => [later.node, first.node]));
  const onHost = new Set(
    schedule
      .onTheHost()
      .filter(isLoop)
      .filter((loop) => !schedule.offloads.has(loop as For))
      .map(({ source }) => source.node),
  );
  const needsDoubles = (kernel: Kernel): boolean =>
    kernels
      .find((one) => one.kernel === kernel)!
      .sources.every((source) => /@kernel.* f64/.test(source));
  const verdicts = new Map<Node, Verdict>();
  for (const [node, obstacle] of obstaclesIn(region, text)) {
    const isSplit = [...schedule.split].some((source) => source.node === node);
    const kernel = isSplit ? undefined : grids.get(fused.get(node) ?? node);
    const [outermost] = kernel?.grid ?? [];
    const why = !outermost
      ? ''
      : outermost.source.node !== (fused.get(node) ?? node)
        ? `it joins the grid of the loop at line ${lineOf(outermost.source.node)}`
        : outermost.source.marker
          ? `it is marked @${outermost.source.marker.kind}`
          : 'its iterations are independent';
    const notes = [
      why,
      fused.has(node) && `it is fused with the loop at line ${lineOf(fused.get(node)!)}`,
      kernel &&
        kernel.proof.totals.size > 0 &&
        `it reduces into ${[...kernel.proof.totals].map(({ name }) => name).join(', ')}`,
      kernel &&
        kernel.proof.histograms.length > 0 &&
        `it updates ${kernel.proof.histograms.map((array) => print(array)).join(', ')} atomically`,
      kernel?.proof.trusted && 'its irregular indexes are taken to differ',

      kernel &&
        !force &&
        outermost.source.node === node &&
        `the ${region.isRecorded ? 'profile' : 'cost model'} decides each time`,
      kernel &&
        outermost.source.node === node &&
        needsDoubles(kernel) &&
        'it computes in doubles, so not on Vulkan or WebGPU',
      !kernel && obstacle?.reason,
      isSplit && 'it is cut into parts, each of which has a parallel loop that is offloaded',
      !kernel &&
        !isSplit &&
        (onHost.has(node)
          ? 'it runs in order on the host, while the arrays stay on the device for the offloaded loops'
          : 'it runs in order inside each thread'),
    ];
    verdicts.set(node, {
      offloaded: !!kernel,
      reason: notes.filter(Boolean).join('; '),
      parallel: !obstacle || !!kernel,
    });
  }
  const [first] = verdicts.values();
  Object.assign(first, traffic(region));
  return verdicts;
}

/** One line for each loop, copy and guard. */
export function formatPlan(plans: LoopPlan[], indent = ''): string {
  const lines = plans.flatMap(
    ({ file, line, offloaded, reason, copies = [], guards = [], inner }) => [
      `${indent}${file}:${line}: ${offloaded ? 'offloaded' : 'not offloaded'}: ${reason}`,
      ...copies.map((copy) => `${indent}    copy  ${copy}`),
      ...guards.map((guard) => `${indent}    guard ${guard}`),
      ...(inner.length > 0 ? [formatPlan(inner, `${indent}  `)] : []),
    ],
  );
  return lines.join('\n');
}
