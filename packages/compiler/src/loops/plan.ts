// The decision on each loop, as users read it.
import { classNameOf, replacingIn } from '@superstep/runtime';
import { COUNT_FIX } from '../analysis/counting';
import { Nest } from '../analysis/dependence/nest';
import { MARK_IT, orRefusal, prove, type SourceText } from '../analysis/dependence/parallel';
import { hintFor } from '../artifact/advice';
import { baseName } from '../artifact/sites';
import { Refusal } from '../diagnostics/refusal';
import { columnIn, EACH, isColumn, isGathered } from '../ir/host';
import { isCells } from '../ir/host-rows';
import type { ArrayVariable, For, Span, Stmt } from '../ir/nodes';
import { loadedIn, statementsIn } from '../ir/uses';
import { bodiesOf, isLoop } from '../ir/walk';
import { isLastValue, isSlots } from '../ir/host-slots';
import { nameOfArray } from '../output/expressions';
import type { ParallelNest } from '../schedule/loops/index';
import { HostPrinter, methodText } from './program';
import type { LoopKernel, Region, Simplified } from './region';

/** What the build decided for one loop. */
export interface LoopPlan {
  file: string;
  line: number;
  /** Set if it is a marked call of this method of an array. */
  method?: string;
  /** Its iterations run at the same time on a device, when the guards pass and that pays. */
  offloaded: boolean;
  reason: string;
  /** What would lift each of the reasons against it. */
  fixes?: string[];
  /** At the outermost loop of a kernel: the arrays that must hold integers, since a sum of floats keeps its order. */
  integers?: string[];
  /** At the outermost loop of a kernel: where it can run. */
  devices?: string;
  /** Its iterations are independent, whether or not that is used. Absent if it was not analysed. */
  parallel?: boolean;
  /** These two are given at the first loop of those that share their data on the device. */
  copies?: string[];
  guards?: string[];
  /** At the outermost loop of a kernel: how that may be laid on a device. */
  schedules?: string[];
  /** The loops directly inside it. */
  inner: LoopPlan[];
}

export type Verdict = Omit<LoopPlan, 'file' | 'line' | 'inner'>;

/** Every reason, with its line unless that is the loop's own. */
export function explanationOf(all: Refusal[], loop: Span): Pick<Verdict, 'reason' | 'fixes'> {
  const reasons = all.map(({ reason, namesLines, at: { start, filename } }) => {
    if (filename) return `${reason} (line ${start.line} of ${baseName(filename)})`;
    return namesLines || start.line === loop.start.line ? reason : `${reason} (line ${start.line})`;
  });
  const fixes = [...new Set(all.flatMap(({ fix }) => fix ?? []))];
  return { reason: [...new Set(reasons)].join('; '), fixes: fixes.length > 0 ? fixes : undefined };
}

function devicesFor({ awaits }: Region, { needsAtomics64 }: LoopKernel): string {
  const own = awaits
    ? 'CUDA, Vulkan, OpenCL, WebGPU and the CPU'
    : 'CUDA, Vulkan, OpenCL and the CPU; WebGPU only if it is marked `@gpu await`';
  if (!needsAtomics64) return own;
  const when =
    needsAtomics64 === 'always' ? '' : 'for an array that is held as doubles or bigints, ';
  return `${own}; ${when}a GPU needs the feature atomics64, which WebGPU lacks`;
}

/** Why each loop is not parallel, or undefined if it is. */
export function obstaclesIn(
  { body, live }: Simplified,
  text: SourceText,
): Map<Span, Refusal | undefined> {
  const found = new Map<Span, Refusal | undefined>();
  const visit = (list: Stmt[], around: For[]): void => {
    for (const stmt of list) {
      if (stmt.kind === 'loop')
        found.set(stmt.at!, new Refusal([stmt.uncounted!, COUNT_FIX], stmt.at!));
      if (stmt.kind === 'for') {
        const proof = orRefusal(() =>
          prove(new Nest(stmt, around), stmt, [], live.get(stmt)!, text, { explains: true }),
        );
        found.set(stmt.at!, proof instanceof Refusal ? proof : undefined);
      }
      visit(bodiesOf(stmt).flat(), stmt.kind === 'for' ? [...around, stmt] : around);
    }
  };
  visit(body, []);
  return found;
}

function columnGuard(region: Region, array: ArrayVariable, isWritten: boolean): string | [] {
  const method = methodText(region, array.source!);
  if (method) return `${nameOfArray(array)} is ${method}`;
  const [role] = columnIn(array.source!)!.names.flatMap((step) => replacingIn(step) ?? []);
  if (role === 'fresh') return [];
  if (role === 'used')
    return `${nameOfArray(array)} is replaced once at most by each statement, since the old object is kept`;
  if (role) return `${nameOfArray(array)} can be assigned, and nothing else leads to it`;
  const kind = columnIn(array.source!)!.coded ? 'no getter' : 'a number, and no getter';
  const alone = isWritten ? '; it can be assigned, and nothing else leads to it' : '';
  return `${nameOfArray(array)} is ${kind}${alone}`;
}

function rowsGuard(array: ArrayVariable, types: string, isWritten: boolean): string {
  const alone = isWritten ? '; one that is written shares its memory with nothing else in use' : '';
  return `each ${nameOfArray(array).slice(0, -EACH.length)} is ${types}, and all have one type${alone}`;
}

function traffic(region: Region): Pick<Verdict, 'copies' | 'guards'> {
  const { guards, copies } = new HostPrinter(region);
  const { arrays, versions, schedule } = region;
  const readOnHost = loadedIn(schedule.onTheHost().filter((stmt) => !isLoop(stmt)));
  const typesOf = (position: number): string => {
    const types = new Set(versions.flatMap((version) => version[position][1]));
    const isWhole = versions.every(
      ({ [position]: [held, all] }) => held === 'i32' || !all.includes('array'),
    );
    const ordinary = isWhole ? 'Array of 32-bit integers' : 'Array';
    const names = [...types].map((type) => (type === 'array' ? ordinary : classNameOf(type)));
    if (types.size < 9) return `of type ${names.join(' or ')}`;
    return `${types.has('array') ? `an ${ordinary} or ` : ''}any typed array of numbers${types.has('f16') ? '' : ' but Float16Array'}`;
  };
  return {
    copies: arrays.map(({ array, reads: isRead, writes }) => {
      const ranges = [...(copies.get(nameOfArray(array)) ?? ['single elements'])].join('; ');
      const reads = isRead && (ranges.includes('reads') || readOnHost.includes(array));
      return `${nameOfArray(array)}: ${reads && writes ? 'to the device and back' : reads ? 'to the device' : 'from the device'} (${ranges})`;
    }),
    guards: [
      ...arrays.flatMap(({ array, writes }, i) =>
        isColumn(array)
          ? columnGuard(region, array, writes)
          : isCells(array)
            ? rowsGuard(array, typesOf(i), writes)
            : isGathered(array.source!) || isLastValue(array)
              ? []
              : `${nameOfArray(array)} ${isSlots(array) ? 'can take values in order, and has no other name in the loop' : `is ${typesOf(i)}`}`,
      ),
      ...(region.room
        ? [
            `an array that an iteration makes has at most ${region.room} elements, unless its length is known or it has a @capacity`,
          ]
        : []),
      ...[...guards].map((guard) => guard.replace('its integers to fit', 'its integers fit')),
    ],
  };
}

const ANY_ORDER =
  'For floats, mark the loop /* @gpu */, which lets a sum round differently. A histogram of floats needs a type too.';

/** Those of unknown type. */
const integersFor = ({ arrays }: Region, kernel: ParallelNest): string[] =>
  arrays
    .filter(({ array, element = 'array' }) => element === 'array' && kernel.arrays.includes(array))
    .filter(({ integer, bins }) => integer || bins === 'whole')
    .map(({ array }) => nameOfArray(array));

export function verdictsIn(region: Region, text: SourceText): Map<Span, Verdict> {
  const { schedule, kernels, force } = region;
  const lineOf = ({ start }: Span): number => start.line;
  const grids = new Map(
    kernels.flatMap(({ parallel }) => parallel.grid.map(({ at }) => [at!, parallel] as const)),
  );
  const fused = schedule.fusedInto;
  const onHost = new Set(
    schedule
      .onTheHost()
      .filter(isLoop)
      .filter((loop) => !schedule.offloads.has(loop as For))
      .map(({ at }) => at),
  );
  const inOneThread = new Set(statementsIn(schedule.inOneThread).map(({ at }) => at));
  const marked = kernels.map(({ parallel }) => parallel.grid[0]).filter(({ marker }) => marker);
  const inMarked = new Set(statementsIn(marked).map(({ at }) => at));
  function precisionOf(kernel: ParallelNest): string | undefined {
    const { doubles } = kernels.find((one) => one.parallel === kernel)!;
    if (!doubles) return undefined;
    const { filename } = doubles.at;
    const file = filename ? ` of ${baseName(filename)}` : '';
    return `it computes in doubles from line ${lineOf(doubles.at)}${file}${hintFor(doubles.marker)}`;
  }
  const verdicts = new Map<Span, Verdict>();
  for (const [place, obstacle] of obstaclesIn(region, text)) {
    const isSplit = schedule.split.has(place);
    const kernel = isSplit ? undefined : grids.get(fused.get(place) ?? place);
    const [outermost] = kernel?.grid ?? [];
    const restated = schedule.restated.get(place);
    const isRoot = outermost?.at === place;
    const own = kernels.find((one) => one.parallel === kernel);
    const explanation =
      !kernel && obstacle ? explanationOf([obstacle, ...obstacle.others], place) : undefined;
    const integers = isRoot ? integersFor(region, kernel!) : [];
    const totals = [...(kernel?.proof.totals ?? [])].filter(
      () => !schedule.restated.has(outermost.at!),
    );
    const why = !outermost
      ? ''
      : outermost.at !== (fused.get(place) ?? place)
        ? `it joins the grid of the loop at line ${lineOf(outermost.at!)}`
        : outermost.marker
          ? `it is marked @${outermost.marker.kind}`
          : kernel!.tested.length > 0
            ? 'its iterations may be independent'
            : 'its iterations are independent';
    const notes = [
      restated ?? why,
      fused.has(place) && `it is fused with the loop at line ${lineOf(fused.get(place)!)}`,
      totals.length > 0 && `it reduces into ${totals.map(({ name }) => name).join(', ')}`,
      kernel &&
        kernel.proof.histograms.length > 0 &&
        `it updates ${kernel.proof.histograms.map((array) => nameOfArray(array)).join(', ')} atomically`,
      integers.length > 0 &&
        `it runs as written unless ${integers.join(', ')} ${integers.length > 1 ? 'hold' : 'holds'} integers, since a sum of floats keeps its order`,
      !!kernel?.tested.length &&
        `the device tests that no two iterations meet in ${kernel.tested.map((array) => nameOfArray(array)).join(', ')}`,
      kernel &&
        !force &&
        outermost.at === place &&
        `the ${region.isRecorded ? 'profile' : 'cost model'} decides each time`,
      kernel && outermost.at === place && precisionOf(kernel),
      explanation?.reason,
      isSplit && 'it is cut into parts, each of which has a parallel loop that is offloaded',
      !kernel &&
        !isSplit &&
        (onHost.has(place)
          ? 'it runs in order on the host, while the arrays stay on the device for the offloaded loops'
          : inOneThread.has(place)
            ? 'it runs in order inside one thread of the device'
            : 'it runs inside each thread, in order unless a schedule spreads it'),
    ];
    // A marker changes nothing for a loop inside a marked one.
    const fixes = explanation?.fixes?.filter((fix) => fix !== MARK_IT || !inMarked.has(place));
    verdicts.set(place, {
      offloaded: !!kernel,
      reason: notes.filter(Boolean).join('; '),
      parallel: !obstacle || !!kernel,
      fixes: integers.length > 0 ? [ANY_ORDER] : fixes?.length ? fixes : undefined,
      integers: integers.length > 0 ? integers : undefined,
      devices: isRoot ? devicesFor(region, own!) : undefined,
      schedules: isRoot ? own!.schedules?.() : undefined,
    });
  }
  const [first] = verdicts.values();
  Object.assign(first, traffic(region));
  return verdicts;
}

/** One line for each loop, copy and guard. */
export function formatPlan(plans: LoopPlan[], indent = ''): string {
  const lines = plans.flatMap(
    ({
      file,
      line,
      method,
      offloaded,
      reason,
      fixes = [],
      integers,
      devices,
      copies = [],
      guards = [],
      schedules = [],
      inner,
    }) => [
      `${indent}${file}:${line}: ${method ? `${method} ` : ''}${offloaded ? 'offloaded' : 'not offloaded'}${integers ? ' only for integers' : ''}: ${reason}`,
      ...fixes.map((fix) => `${indent}    fix   ${fix}`),
      ...(devices ? [`${indent}    on    ${devices}`] : []),
      ...copies.map((copy) => `${indent}    copy  ${copy}`),
      ...guards.map((guard) => `${indent}    guard ${guard}`),
      ...schedules.map((schedule) => `${indent}    ${schedule}`),
      ...(inner.length > 0 ? [formatPlan(inner, `${indent}  `)] : []),
    ],
  );
  return lines.join('\n');
}
