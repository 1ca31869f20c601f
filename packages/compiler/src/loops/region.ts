// A run of adjacent loops that is offloaded as one, so that its arrays stay on the device throughout.
import type { NodePath } from '@babel/traverse';
import type { ArrayType, Assumption } from '@superstep/runtime';
import { inferBigints } from '../analysis/bigints';
import type { SourceText } from '../analysis/dependence/parallel';
import { prune, readFirstIn, type Live } from '../analysis/liveness';
import { Refusal } from '../diagnostics/refusal';
import type { Reporter } from '../diagnostics/reporter';
import { spanOf } from '../frontend/parse';
import { literal, numberIn, tripCount } from '../ir/formulas';
import type { Expr, For, Span, Stmt, Variable } from '../ir/nodes';
import {
  changedIn,
  inputsOf,
  isOpaque,
  mentions,
  partsIn,
  partsOf,
  slotsOf,
  statementsIn,
} from '../ir/uses';
import { bodiesOf, contains, isLoop, type Slot } from '../ir/walk';
import { outlineNest, type Outlined } from '../lower/outline/kernel';
import type { TypesOf } from '../lower/outline/statements';
import { checkNothings } from '../lower/region/codes';
import { specialiseRegion } from '../lower/region/index';
import { countRegionLoops } from '../optimise/loops/count';
import { simplifyLoops } from '../optimise/loops/simplify';
import { nameOfArray } from '../output/expressions';
import { LoopSchedule, type ParallelNest } from '../schedule/loops/index';
import { depthOf } from '../schedule/loops/serial';
import { arraysOf, versionsFor, type LoopArray, type Version } from './arrays';
import { workOf } from './work';

/** A loop that is known to have fewer operations is never worth a device. */
const LEAST_WORK = 10_000;
/** The test at the loop should err towards asking the runtime. */
const MANY_ROUNDS = 256;
/** It always does for a marked loop whose bound it cannot work out. */
const MUCH_WORK = 2 ** 30;

/** Loops as the analysis sees them. */
export interface Simplified {
  statements: NodePath[];
  body: Stmt[];
  live: Map<For, Live>;
  inputs: Variable[];
  outputs: Variable[];
  /** The outputs that other calls or functions can change. */
  shared: Variable[];
  helpers: Map<Variable, Assumption>;
  /** The IR after each step, for `emit --ir`. */
  steps: [pass: string, body: Stmt[]][];
  name: string;
}

export interface LoopKernel extends Outlined {
  parallel: ParallelNest;
  /** Once it is compiled, if every version computes in doubles: from where, and the marker that would change that. */
  doubles?: { at: Span; marker?: string };
  /** Once it is compiled: the schedules of its first version, for the plan. */
  schedules?(): string[];
}

export interface Region extends Simplified {
  schedule: LoopSchedule;
  arrays: LoopArray[];
  versions: Version[];
  kernels: LoopKernel[];
  /** In the variables around the loops. */
  work: Expr;
  force: boolean;
  awaits: boolean;
  /** A profile has it. */
  isRecorded: boolean;
}

export interface Settings {
  automatic: boolean;
  precision?: 'f32';
  forceCalls?: boolean;
  text: SourceText;
  /** What a profile saw in the loops at an offset, by array name. */
  typesAt?(offset: number): Record<string, ArrayType | undefined> | undefined;
}

export function simplifiedOf(
  statements: NodePath[],
  reporter: Reporter,
  forceCalls?: boolean,
): Simplified {
  const region = specialiseRegion(statements, reporter, forceCalls);
  const { name, outer, helpers } = region;
  for (const callee of region.functions)
    callee.body = simplifyLoops(
      countRegionLoops(callee.body, region.markers),
      new Set(callee.results),
    );
  const counted = countRegionLoops(region.body, region.markers);
  const [changed, readFirst] = [changedIn(counted), readFirstIn(counted)];
  // The loops may run again, and then read what they left.
  const outputs = outer.filter(
    (variable) =>
      changed.has(variable) && (readFirst.has(variable) || region.exposed.has(variable)),
  );
  const { body, before, after } = prune(simplifyLoops(counted, new Set(outputs)), new Set(outputs));
  checkNothings(body);
  // Substitution has put arrays and members in the place of their aliases.
  inferBigints(body, spanOf(statements[0].node));
  const used = new Set([
    ...before,
    ...region.checked,
    ...partsIn(body)
      .flatMap(slotsOf)
      .filter((variable) => !changed.has(variable)),
  ]);
  return {
    name,
    statements,
    body,
    live: after,
    inputs: outer.filter((variable) => used.has(variable)),
    outputs,
    shared: outputs.filter((variable) => region.shared.has(variable)),
    helpers,
    steps: [
      ['outline', region.body],
      ['find-counters', counted],
      ['substitute', body],
    ],
  };
}

/** The host reaches an element slowly, so that must be rare beside the kernels' work. */
function checkHostShare(
  schedule: LoopSchedule,
  body: Stmt[],
  automatic: boolean,
  awaits: boolean,
): void {
  const onHost = schedule.onTheHost(body).filter((stmt) => !schedule.offloads.has(stmt as For));
  const usesArray = (stmt: Stmt): boolean => stmt.kind === 'store' || inputsOf(stmt).some(isOpaque);
  const isPrivate = (one: Stmt | Expr): boolean => 'array' in one && !one.array.source;
  const making = onHost.find((stmt) =>
    [stmt, ...inputsOf(stmt).flatMap((expr) => partsOf(expr))].some(isPrivate),
  );
  if (making)
    throw new Refusal(
      'it uses an array or a table of its own outside its parallel loops',
      making.at!,
    );
  const isCall = ({ kind }: Expr): boolean => kind === 'call';
  const calling = onHost.find((stmt) => inputsOf(stmt).some((expr) => contains(expr, isCall)));
  if (calling) throw new Refusal('it calls a long helper outside its parallel loops', calling.at!);
  for (const loop of onHost.filter(isLoop)) {
    const own = schedule.onTheHost(loop.body).filter((stmt) => !schedule.offloads.has(stmt as For));
    const serial = own
      .filter(isLoop)
      .filter(
        (inner) =>
          schedule.kernelsIn([inner]).length === 0 && statementsIn([inner]).some(usesArray),
      );
    const deepest = depthOf(schedule.kernelsIn(loop.body).map(({ nest }) => nest.root));
    const isHeavy =
      serial.length > 0 && (!automatic || depthOf(serial) >= depthOf(loop.body) || deepest === 0);
    if (schedule.kernelsIn([loop]).length > 0 && (isHeavy || (awaits && own.some(usesArray))))
      throw new Refusal('too much of its work is serial', loop.at!);
  }
}

export function regionOf(
  simplified: Simplified,
  { automatic, precision, text, typesAt }: Settings,
): Region {
  const { statements, body, live, inputs } = simplified;
  const at = spanOf(statements[0].node);
  const markers = statementsIn(body)
    .filter(isLoop)
    .flatMap(({ marker }) => marker ?? []);
  const waiting = markers.filter(({ words }) => words.includes('await'));
  const awaits = waiting.length > 0;
  if (awaits && waiting.length < markers.length)
    throw new Refusal('only some of its loops are marked with await', at);
  const [shared] = awaits ? simplified.shared : [];
  if (shared)
    throw new Refusal(
      `it assigns \`${shared.name}\`, which other code could change while it awaits; gather its result in a variable of the function's own`,
      at,
    );
  const schedule = new LoopSchedule(body, live, automatic, text);
  if (schedule.kernelsIn().length === 0)
    throw new Refusal('no loop in it is parallel', at, 'no-kernel');
  checkHostShare(schedule, body, automatic, awaits);

  const given = new Set<Slot>(inputs);
  const knows = (expr: Expr): boolean =>
    !isOpaque(expr) && slotsOf(expr).every((variable) => given.has(variable));
  const changing = changedIn(body);
  const isFree = (expr: Expr): boolean => !isOpaque(expr) && !mentions(expr, changing);
  const isOpen = (stmt: Stmt): boolean =>
    stmt.kind === 'for' ? !knows(tripCount(stmt)) : bodiesOf(stmt).flat().some(isOpen);
  const work =
    markers.length > 0 && body.some(isOpen)
      ? literal(MUCH_WORK)
      : workOf(body, { knows, isFree, usualRounds: MANY_ROUNDS });
  if (markers.length === 0 && numberIn(work)! < LEAST_WORK)
    throw new Refusal(
      body.some(isOpen)
        ? 'its bound takes more than arithmetic to work out; put that in a variable before the loop'
        : 'it is too short for any device to gain',
      at,
    );

  const arrays = arraysOf(body, schedule);
  if (markers.length === 0 && arrays.length === 0 && simplified.outputs.length === 0)
    throw new Refusal('it has no effect', at);
  const types = typesAt?.(at.start.index);
  const versions = versionsFor(
    arrays,
    body,
    types && arrays.map(({ array }) => types[nameOfArray(array)]),
  );
  const typings = versions.map(
    (version): TypesOf =>
      (array) =>
        version[arrays.findIndex((one) => one.array === array)],
  );
  const kernels = schedule
    .kernelsIn()
    .map((parallel) => ({ parallel, ...outlineNest(parallel, typings, precision) }));
  return {
    ...simplified,
    steps: [...simplified.steps, ['parallelise', schedule.spelledOut()]],
    schedule,
    arrays,
    versions,
    kernels,
    work,
    awaits,
    isRecorded: !!types,
    force: markers.some(({ kind }) => kind === 'force_gpu'),
  };
}
