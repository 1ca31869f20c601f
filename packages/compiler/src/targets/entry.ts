// What the entry points of the three GPU targets have in common.
import { canFault, usageOf } from '../analysis/usage';
import { builtin, int, jump, not, op, when } from '../ir/build';
import { expandSwitches } from '../ir/expand';
import {
  AXIS_NAMES,
  type ArrayVariable,
  type Axis,
  type BuiltinName,
  type Expr,
  type Kernel,
  type Size3,
} from '../ir/nodes';
import { pass, type Pass } from '../ir/pass';
import { hasBarrier, rewrite, visitStatements } from '../ir/walk';
import type { Printer } from './c-like/printer';
import type { Unit } from './c-like/unit';
import { flattenChains } from './legalise/flatten';
import { forTarget } from './legalise/targets';

/** The launch's sizes, as the `i32` fields that follow the arguments. */
export const GEOMETRY_FIELDS = [
  ...['threads', 'grid', 'base'].flatMap((field) => AXIS_NAMES.map((axis) => `${field}_${axis}`)),
  'row',
  'slot',
];

/** What a unit assumes until the runtime says otherwise. */
export const DEFAULT_BLOCK: Size3 = [256, 1, 1];
const BLOCK_CONSTANTS = AXIS_NAMES.map((axis) => `SS_BLOCK_${axis.toUpperCase()}`);

/** How a target finds a thread's place. Each gives an `i32`. */
export interface Geometry {
  thread(axis: Axis): string;
  /** Counted from the launch's first block, even if the launch is split. */
  block(axis: Axis): string;
  global(axis: Axis): string;
  blockSize(axis: Axis): string;
}

/** The most values that WGSL promises a `switch` may have. The other targets allow at least as many. */
const MAX_CASES = 1023;

/** The first passes of every GPU target. */
export const entering = (target: string): Pass[] => [
  pass('pick-target', (kernel) => forTarget(kernel, target)),
  pass('expand-switches', (kernel) =>
    expandSwitches(
      kernel,
      ({ cases }) => cases.flatMap(({ values }) => values).length >= MAX_CASES,
    ),
  ),
  pass('flatten-chains', flattenChains),
];

/** Adds the exit of the threads that only fill up the last block. */
export function dismissSpareThreads(kernel: Kernel): Kernel {
  // The runtime starts no spare threads along y or z if the kernel ignores that axis.
  const axes = kernel.wholeBlocks ? [] : [...new Set<Axis>([0, ...usageOf(kernel).axes])].sort();
  const spare = axes.map((axis) =>
    not(op('within', [builtin('globalIdx', axis), builtin('globalDim', axis)])),
  );
  const guard =
    spare.length > 0
      ? [
          when(
            spare.reduce((a, b) => op('or', [a, b])),
            [jump(kernel.exit)],
          ),
        ]
      : [];
  return { ...kernel, body: [...guard, ...kernel.body] };
}

export function entryPrinter(unit: Unit, kernel: Kernel, report: string): Printer {
  return unit.printer(kernel, {
    options: kernel.options,
    epilogue: canFault(kernel) ? [report] : [],
  });
}

/** Declares the built-ins that a printed body uses. */
export function builtinDeclarations(
  printer: Printer,
  kernel: Kernel,
  geometry: Geometry,
): string[] {
  const spell = (name: BuiltinName, axis: Axis): string => {
    const single = kernel.wholeBlocks && kernel.options.block?.[axis] === 1;
    switch (name) {
      case 'warpSize':
      case 'warpLane':
      case 'warpLanes':
        // The others have been worked out from the size, which only WGSL leaves to the launch.
        return 'SS_WARP';
      case 'globalDim':
        return `ss.threads_${AXIS_NAMES[axis]}`;
      case 'gridDim':
        return `ss.grid_${AXIS_NAMES[axis]}`;
      case 'blockDim':
        return geometry.blockSize(axis);
      case 'threadIdx':
        return single ? '0' : geometry.thread(axis);
      case 'blockIdx':
        return geometry.block(axis);
      case 'globalIdx':
        return single ? geometry.block(axis) : geometry.global(axis);
    }
  };
  return [...printer.builtins].map(
    ([local, { name, axis }]) =>
      `${printer.setup.dialect.variable(local, 'i32', spell(name, axis), false)};`,
  );
}

/** The constants that the runtime sets when it compiles for one block size, with their defaults. */
export class Constants {
  readonly defaults = new Map<string, number>();
  private readonly shared = new Map<ArrayVariable, string>();

  blockSize({ options }: Kernel, axis: Axis): string {
    if (options.block) return String(options.block[axis]);
    this.defaults.set(BLOCK_CONSTANTS[axis], DEFAULT_BLOCK[axis]);
    return BLOCK_CONSTANTS[axis];
  }

  /** Numbers the shared arrays in the order that the artifact lists them. */
  addShared(arrays: ArrayVariable[]): void {
    for (const array of arrays) {
      const length = array.length!;
      const name = `SS_SHARED_${this.shared.size}`;
      this.shared.set(array, length.kind === 'const' ? String(length.value) : name);
      if (length.kind === 'const') continue;
      const usual = rewrite(length, (expr): Expr =>
        expr.kind === 'builtin' ? int(DEFAULT_BLOCK[expr.axis]) : expr,
      );
      this.defaults.set(name, usual.kind === 'const' ? Math.max(usual.value, 1) : 1);
    }
  }

  sharedLength(array: ArrayVariable): string {
    return this.shared.get(array)!;
  }
}

/** Whether a barrier must order buffer accesses too, which costs more on some devices. */
export function barriersOrderBuffers(kernel: Kernel): boolean {
  const { read, written } = usageOf(kernel);
  if ([...written].some((array) => array.space === 'buffer' && read.has(array))) return true;
  let early = false;
  const last = kernel.body.findLastIndex((stmt) => hasBarrier([stmt]));
  visitStatements(kernel.body.slice(0, last + 1), (stmt) => {
    if ((stmt.kind === 'store' || stmt.kind === 'atomic') && stmt.array.space === 'buffer')
      early = true;
  });
  return early;
}
