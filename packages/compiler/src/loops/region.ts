// A run of adjacent loops that is offloaded as one, so that its arrays stay on the device throughout.
import type { Binding, NodePath } from '@babel/traverse';
import type { ArrayType, Assumption } from '@superstep/runtime';
import { spanOf } from '../frontend/parse';
import { prune, readFirstIn, type Live } from './analyse/liveness';
import type { Text } from './analyse/parallel';
import { arraysOf, versionsFor, type LoopArray, type Version } from './arrays';
import { LocalNames, print } from './emit/javascript';
import { printKernel } from './emit/kernel';
import { Signature } from './emit/values';
import { isShared, isUsedAfterwards } from './lower/afterwards';
import { Lowering } from './lower/context';
import { checkScope, isExposed } from './lower/sloppy';
import { lowerStatement } from './lower/statements';
import { Schedule, type Kernel } from './schedule';
import { simplify } from './simplify';
import { numberIn, Refusal, type Expr, type For, type Stmt, type Variable } from './tree';
import {
  assignedIn,
  bodiesOf,
  expressionsOf,
  hasLoad,
  isLoop,
  isSame,
  mentions,
  partsIn,
  statementsIn,
  variablesOf,
} from './walk';
import { workOf } from './work';

/** A loop that is known to have fewer operations is never worth a device. */
const LEAST_WORK = 10_000;
/** The test at the loop should err towards asking the runtime. */
const MANY_ROUNDS = 256;

/** Loops as the analysis sees them. */
export interface Lowered {
  statements: NodePath[];
  body: Stmt[];
  live: Map<For, Live>;
  inputs: Variable[];
  outputs: Variable[];
  /** The outputs that other calls or functions can change. */
  shared: Variable[];
  helpers: Map<Variable, Assumption>;
}

export interface Region extends Lowered {
  schedule: Schedule;
  arrays: LoopArray[];
  versions: Version[];
  /** Each with its source for each version. */
  kernels: { kernel: Kernel; signature: Signature; sources: string[] }[];
  /** In the variables around the loops. */
  work: Expr;
  force: boolean;
  awaits: boolean;
  /** A profile has it. */
  isRecorded: boolean;
}

export interface Settings {
  automatic: boolean;
  text: Text;
  /** What a profile saw in the loops at an offset, by array name. */
  typesAt?(offset: number): Record<string, ArrayType | undefined> | undefined;
}

export function lower(statements: NodePath[]): Lowered {
  checkScope(statements[0]);
  const cx = new Lowering(statements);
  const raw = cx.block(() => statements.forEach((statement) => lowerStatement(cx, statement)));
  const [assigned, exposed] = [assignedIn(raw), readFirstIn(raw)];
  // The loops may run again, and then read what they left.
  const outputs = [...cx.outer]
    .filter(
      ([binding, variable]) =>
        assigned.has(variable) &&
        typeof binding !== 'string' &&
        (exposed.has(variable) || isExposed(binding) || isUsedAfterwards(binding, statements)),
    )
    .map(([, variable]) => variable);
  const pruned = (list: Stmt[]): ReturnType<typeof prune> => prune(list, new Set(outputs));
  const { body, before, after } = pruned(simplify(raw, (list) => pruned(list).body));
  const used = new Set([
    ...before,
    ...cx.helpers.keys(),
    ...partsIn(body)
      .flatMap(variablesOf)
      .filter((variable) => !assigned.has(variable)),
  ]);
  const inputs = [...cx.outer.values()].filter((variable) => used.has(variable));
  const shared = [...cx.outer].flatMap(([binding, variable]) =>
    outputs.includes(variable) && isShared(binding as Binding, statements[0]) ? [variable] : [],
  );
  return { statements, body, live: after, inputs, outputs, shared, helpers: cx.helpers };
}

const depthOf = (body: Stmt[]): number =>
  Math.max(
    0,
    ...body.map(
      (stmt) =>
        Number(
          isLoop(stmt) &&
            !(stmt.kind === 'for' && stmt.bound.kind === 'literal' && numberIn(stmt.bound)! <= 8),
        ) + depthOf(bodiesOf(stmt).flat()),
    ),
  );

/** The host reaches an element slowly, so that must be rare beside the kernels' work. */
function checkHostShare(
  schedule: Schedule,
  body: Stmt[],
  automatic: boolean,
  awaits: boolean,
): void {
  const onHost = schedule.onTheHost(body).filter((stmt) => !schedule.offloads.has(stmt as For));
  const usesArray = (stmt: Stmt): boolean =>
    stmt.kind === 'store' || expressionsOf(stmt).some(hasLoad);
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
      throw new Refusal('too much of its work is serial', loop.source.node.loc!);
  }
}

export function regionOf(lowered: Lowered, { automatic, text, typesAt }: Settings): Region {
  const { statements, body, live, inputs } = lowered;
  const at = spanOf(statements[0].node);
  const markers = statementsIn(body)
    .filter(isLoop)
    .flatMap(({ source }) => source.marker ?? []);
  const waiting = markers.filter(({ words }) => words.includes('await'));
  const awaits = waiting.length > 0;
  if (awaits && waiting.length < markers.length)
    throw new Refusal('only some of its loops are marked with await', at);
  const [shared] = awaits ? lowered.shared : [];
  if (shared)
    throw new Refusal(
      `it assigns \`${shared.name}\`, which other code could change while it awaits; gather its result in a variable of the function's own`,
      at,
    );
  const schedule = new Schedule(body, live, automatic, text);
  if (schedule.kernelsIn().length === 0) throw new Refusal('no loop in it is parallel', at);
  checkHostShare(schedule, body, automatic, awaits);

  const given = new Set(inputs);
  const knows = (expr: Expr): boolean =>
    !hasLoad(expr) && variablesOf(expr).every((variable) => given.has(variable));
  const changing = assignedIn(body);
  const work = workOf(body, {
    knows,
    isFree: (expr) => !hasLoad(expr) && !mentions(expr, changing),
    usualRounds: MANY_ROUNDS,
  });
  if (markers.length === 0 && numberIn(work)! < LEAST_WORK)
    throw new Refusal('it is too short for any device to gain', at);

  const arrays = arraysOf(body, schedule);
  if (markers.length === 0 && arrays.length === 0 && lowered.outputs.length === 0)
    throw new Refusal('it has no effect', at);
  const types = typesAt?.(at.start.index);
  const versions = versionsFor(arrays, body, types && arrays.map(({ expr }) => types[print(expr)]));
  const kernels = schedule.kernelsIn().map((kernel) => {
    const signature = new Signature(new LocalNames());
    const name = `loop${kernel.grid[0].source.node.loc!.start.line}`;
    const printers = versions.map((version) =>
      printKernel(
        kernel,
        name,
        signature,
        (array) => version[arrays.findIndex(({ expr }) => isSame(expr, array))],
        awaits,
      ),
    );
    return { kernel, signature, sources: printers.map((printer) => printer()) };
  });
  return {
    ...lowered,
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
