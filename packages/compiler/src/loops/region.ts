// A run of adjacent loops that is offloaded as one, so that its arrays stay on the device throughout.
import type { NodePath } from '@babel/traverse';
import type { ArrayType, Assumption } from '@superstep/runtime';
import { inferBigints } from '../analysis/bigints';
import { orRefusal, type SourceText } from '../analysis/dependence/parallel';
import { prune, readFirstIn, type LiveAt } from '../analysis/liveness';
import { Refusal } from '../diagnostics/refusal';
import type { Reporter } from '../diagnostics/reporter';
import { spanOf } from '../frontend/parse';
import { literal, numberIn, tripCount } from '../ir/formulas';
import { isHelperCall } from '../ir/host';
import type { Expr, For, Span, Stmt, Variable } from '../ir/nodes';
import {
  changedIn,
  inputsOf,
  isOpaque,
  loadedIn,
  mentions,
  partsIn,
  partsOf,
  slotsOf,
  statementsIn,
  storedIn,
} from '../ir/uses';
import { bodiesOf, contains, isLoop, mapBodies, type Slot } from '../ir/walk';
import { outlineNest, type Outlined } from '../lower/outline/kernel';
import type { TypesOf } from '../lower/outline/statements';
import { checkNothings } from '../lower/region/codes';
import { specialiseRegion, type Crossings, type Manner } from '../lower/region/index';
import { accumulateInPlace } from '../optimise/loops/accumulate';
import { numberCompactions } from '../optimise/loops/compaction';
import { countRegionLoops } from '../optimise/loops/count';
import { withLastValue } from '../optimise/loops/last-values';
import { hoistNewRows, makesRows } from '../optimise/loops/new-rows';
import { withOptionalInputs } from '../optimise/loops/optional';
import { numberPushes, pushedIn } from '../optimise/loops/pushes';
import { simplifyLoops } from '../optimise/loops/simplify';
import { nameOfArray } from '../output/expressions';
import { LoopSchedule, type ParallelNest } from '../schedule/loops/index';
import { depthOf } from '../schedule/loops/serial';
import { arraysOf, versionsFor, type LoopArray, type Version } from './arrays';
import { unmarkedDraw } from './random';
import { checkEnds } from './reasons';
import { fromTheStart, workOf } from './work';

/** A loop that is known to have fewer operations is never worth a device. */
const LEAST_WORK = 10_000;
/** The test at the loop should err towards asking the runtime. */
const MANY_ROUNDS = 256;
/** It always does for a marked loop whose bound it cannot work out. */
const MUCH_WORK = 2 ** 30;

/** Loops as the analysis sees them. */
export interface Simplified {
  statements: NodePath[];
  crossings: Crossings;
  body: Stmt[];
  live: LiveAt;
  inputs: Variable[];
  outputs: Variable[];
  /** The outputs that other calls or functions can change. */
  shared: Variable[];
  helpers: Map<Variable, Assumption>;
  /** Where it calls `Math.random` outside any marked loop. */
  draw?: Span;
  /** The IR after each step, for `emit --ir`. */
  steps: [pass: string, body: Stmt[]][];
  name: string;
  guessesRoom: boolean;
}

export interface LoopKernel extends Outlined {
  parallel: ParallelNest;
  /** Once it is compiled, if every version computes in doubles: from where, and the marker that would change that. */
  doubles?: { at: Span; marker?: string };
  /** Once it is compiled: for which of its versions. */
  needsAtomics64?: 'always' | 'sometimes';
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
  /** Once it is compiled: the most elements of an array whose length nothing bounds. */
  room?: number;
}

export interface Settings {
  automatic: boolean;
  precision?: 'f32';
  forceCalls?: boolean;
  text: SourceText;
  /** What a profile saw in the loops at an offset, by array name. */
  typesAt?(offset: number): Record<string, ArrayType | undefined> | undefined;
}

export const isMember = ({ members }: Crossings, variable: Variable): boolean =>
  members.some((one) => one.variable === variable);

export function simplifiedOf(
  statements: NodePath[],
  reporter: Reporter,
  manner: Manner,
): Simplified {
  const region = specialiseRegion(statements, reporter, manner);
  const { name, outer, helpers } = region;
  for (const callee of region.functions)
    callee.body = simplifyLoops(
      countRegionLoops(callee.body, region.markers),
      new Set(callee.results),
    );
  const counted = countRegionLoops(region.body, region.markers);
  const [changed, readFirst] = [changedIn(counted), readFirstIn(counted)];
  // The loops may run again, and then read what they left.
  const left = outer.filter(
    (variable) =>
      changed.has(variable) && (readFirst.has(variable) || region.exposed.has(variable)),
  );
  const wanted = new Set(left);
  let plain = simplifyLoops(counted, wanted);
  for (const member of region.crossings.members) {
    const found = withLastValue(plain, member);
    if (!found) continue;
    wanted.delete(member.variable);
    [plain, member.isCoded] = [simplifyLoops(found[0], wanted), found[1]];
  }
  const outputs = [...wanted];
  const total = region.crossings.call?.total;
  if (total) plain = simplifyLoops(accumulateInPlace(plain, total), wanted);
  if (makesRows(plain)) plain = hoistNewRows(plain);
  if (pushedIn(plain).length > 0) plain = simplifyLoops(numberPushes(plain), wanted);
  const compacted = numberCompactions(plain);
  if (compacted !== plain) plain = simplifyLoops(compacted, wanted);
  plain = prune(plain, wanted).body;
  checkNothings(plain);
  // Substitution has put arrays and members in the place of their aliases.
  inferBigints(plain, spanOf(statements[0].node));
  const { body, before, after } = prune(withOptionalInputs(plain), wanted);
  const used = new Set([
    ...before,
    ...region.checked,
    ...partsIn(body)
      .flatMap(slotsOf)
      .filter((variable) => !changed.has(variable)),
  ]);
  return {
    name,
    guessesRoom: region.guessesRoom,
    statements,
    crossings: region.crossings,
    body,
    live: after,
    inputs: outer.filter((variable) => used.has(variable) && !isMember(region.crossings, variable)),
    outputs,
    shared: outputs.filter((variable) => region.shared.has(variable)),
    helpers,
    draw: unmarkedDraw(counted),
    steps: [
      ['outline', region.body],
      ['find-counters', counted],
      ['substitute', body],
    ],
  };
}

/** The host reaches an element slowly, so that must be rare beside the kernels' work. */
function checkHostShare(schedule: LoopSchedule, automatic: boolean, awaits: boolean): void {
  const onHost = schedule.onTheHost().filter((stmt) => !schedule.offloads.has(stmt as For));
  const usesArray = (stmt: Stmt): boolean => stmt.kind === 'store' || inputsOf(stmt).some(isOpaque);
  const isPrivate = (one: Stmt | Expr): boolean => 'array' in one && !one.array.source;
  const making = onHost.find((stmt) =>
    [stmt, ...inputsOf(stmt).flatMap((expr) => partsOf(expr))].some(isPrivate),
  );
  if (making)
    throw new Refusal(
      [
        'it uses an array or a table of its own outside its parallel loops',
        'Make that array before the loop, or mark an inner loop.',
      ],
      making.at!,
    );
  const calling = onHost.find((stmt) =>
    inputsOf(stmt).some((expr) => contains(expr, isHelperCall)),
  );
  if (calling)
    throw new Refusal(
      [
        'it calls a long helper outside its parallel loops',
        'Call it before the loop, or mark only the inner loops.',
      ],
      calling.at!,
    );
  const written = storedIn(schedule.body);
  const waiting = onHost.find(
    (stmt) =>
      stmt.kind === 'store' ||
      loadedIn([mapBodies(stmt, () => [])]).some((array) => written.includes(array)),
  );
  if (awaits && waiting)
    throw new Refusal(
      [
        'it awaits, and uses an array that it writes outside its parallel loops',
        'Do that after the loop, or remove the word await.',
      ],
      waiting.at!,
    );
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
      throw new Refusal(
        ['too much of its work is serial', 'Mark only the parallel loops inside it.'],
        loop.at!,
      );
  }
}

export function regionOf(
  simplified: Simplified,
  { automatic, precision, text, typesAt }: Settings,
): Region {
  const { statements, body, live, inputs } = simplified;
  const at = spanOf(statements[0].node);
  if (automatic && simplified.draw)
    throw new Refusal(
      [
        'it calls `Math.random`, which gives other numbers on a device',
        'Mark it @gpu if any random numbers will do.',
      ],
      simplified.draw,
    );
  const markers = statementsIn(body)
    .filter(isLoop)
    .flatMap(({ marker }) => marker ?? []);
  const waiting = markers.filter(({ words }) => words.includes('await'));
  const awaits = waiting.length > 0;
  if (awaits && waiting.length < markers.length)
    throw new Refusal(
      [
        'only some of its loops are marked with await',
        'Give each of them the word await, or none.',
      ],
      at,
    );
  const [shared] = awaits ? simplified.shared : [];
  if (shared)
    throw new Refusal(
      [
        `it assigns \`${shared.name}\`, which other code could change while it awaits`,
        "Gather its result in a variable of the function's own.",
      ],
      at,
    );
  const scheduleFor = (anyType: boolean): LoopSchedule => {
    const made = new LoopSchedule(body, live, automatic, text, anyType);
    if (made.kernelsIn().length === 0)
      throw new Refusal('no loop in it is parallel', at, 'no-kernel');
    checkHostShare(made, automatic, awaits);
    return made;
  };
  // An outer loop that is parallel only for integers must not keep those inside it from taking floats.
  const outermost = scheduleFor(false);
  const inner = outermost.confined.length > 0 && orRefusal(() => scheduleFor(true));
  const schedule = inner instanceof LoopSchedule ? inner : outermost;
  checkEnds(schedule.kernelsIn(), text);

  const given = new Set<Slot>(inputs);
  const knows = (expr: Expr): boolean =>
    !isOpaque(expr) && slotsOf(expr).every((variable) => given.has(variable));
  const changing = changedIn(body);
  const isFree = (expr: Expr): boolean => !isOpaque(expr) && !mentions(expr, changing);
  const isOpen = (stmt: Stmt): boolean =>
    stmt.kind === 'for' ? !knows(tripCount(stmt)) : bodiesOf(stmt).flat().some(isOpen);
  const measured = fromTheStart(body);
  const work =
    markers.length > 0 && measured.some(isOpen)
      ? literal(MUCH_WORK)
      : workOf(measured, { knows, isFree, usualRounds: MANY_ROUNDS });
  if (markers.length === 0 && numberIn(work)! < LEAST_WORK)
    throw new Refusal(
      measured.some(isOpen)
        ? [
            'its bound takes more than arithmetic to work out',
            'Put that in a variable before the loop.',
          ]
        : 'it is too short for any device to gain',
      at,
    );

  const arrays = arraysOf(schedule);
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
