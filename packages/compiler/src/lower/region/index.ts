// Specialises a run of loops as any function is. Objects, closures and most calls go, and what is
// left has JavaScript's numbers and the host's values: see ir/host.ts.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { Assumption } from '@superstep/runtime';
import { inferBigints, isBigint } from '../../analysis/bigints';
import { orRefusal } from '../../analysis/dependence/parallel';
import { readFirstIn } from '../../analysis/liveness';
import { Refusal, refuseAll } from '../../diagnostics/refusal';
import { Problem, Reporter } from '../../diagnostics/reporter';
import type { LoopMarker } from '../../frontend/marked';
import type { Held, Returned } from '../../frontend/region/border';
import { mapCallNames, type CallNames } from '../../frontend/region/call-loop';
import { outline } from '../../frontend/region/index';
import type { PrivateMember } from '../../frontend/region/privates';
import { unseenIn } from '../../frontend/region/recorded';
import { Surroundings } from '../../frontend/region/surroundings';
import { isAny } from '../../ir/formulas';
import { isPath } from '../../ir/host';
import type { Definition, KernelOptions, Routine, Span, Stmt, Variable } from '../../ir/nodes';
import { hasDraw } from '../../ir/random';
import { changedIn, partsIn, slotsOf } from '../../ir/uses';
import { getOrInsert } from '../../maps';
import { Functions } from '../calls/functions';
import { newFrame, Outside } from '../context';
import { finishBody } from '../finish';
import { declareScratch } from '../scratch';
import { keepsCalls, OverBudget, type Inlining } from '../inlining';
import { Specialiser } from '../specialise/index';
import { runBody } from '../specialise/instances';
import { MustInline, RegionCalls } from './calls';
import { codeMembers } from './codes';
import { allowEdges } from './edges';
import { followLinks, routesIn, type Route } from './links';
import { promoteMembers, type Promoted } from './members';
import { hoistMethodGuards } from './method-guards';
import { withOrder } from './spreads';
import { rivalsIn, type MethodTest } from './methods';
import type { KnownForm } from './new-objects';
import { normalise } from './normalise';
import { OuterNames } from './outer-names';
import { remains, withUnknowns } from './remains';
import { splitRecords } from './records';
import { joinStreams } from './streams';
import type * as js from '../../ir/dynamic';

const OPTIONS: KernelOptions = { f64: true, strict: true, unchecked: false, fastmath: false };

/** What the code at the loops does besides reading and assigning variables: see frontend/region/border.ts. */
export interface Crossings {
  globals: Set<Variable>;
  held: Held<Variable>[];
  captured: Map<Variable, Binding>;
  methods: MethodTest[];
  /** With `isCoded`, the last value of one that is scratch space comes as a code. */
  members: (Promoted & { isCoded?: boolean })[];
  forms: KnownForm[];
  routes: Route[];
  exposed: PrivateMember[];
  returned?: Variable;
  returns: Returned<Variable>[];
  call?: CallNames<Variable>;
}

export interface Manner {
  forceCalls?: boolean;
  /** For the arrays whose length nothing bounds. */
  capacity?: number;
}

export interface SpecialisedRegion {
  /** It has such an array. */
  guessesRoom: boolean;
  crossings: Crossings;
  name: string;
  body: Stmt[];
  /** Those that stay calls. */
  functions: Routine[];
  markers: Map<Span, LoopMarker>;
  /** The variables from around the loops. */
  outer: Variable[];
  /** Those that the host must read even if no statement does. */
  checked: Variable[];
  helpers: Map<Variable, Assumption>;
  /** Those that the loops assign, and other code can see. */
  exposed: Set<Variable>;
  /** Those that the loops assign, and other calls or functions can too. */
  shared: Set<Variable>;
}

/** What is inferred of bigints and of records does not cross a call, and equal calls must give equal results. */
function checkCalls(definitions: Definition[]): void {
  const found = definitions.find(
    (one) =>
      hasDraw(one.body) ||
      partsIn(one.body).some(isBigint) ||
      partsIn(one.body).some((part) => isAny(part, 'member', 'nothing') && !isPath(part)),
  );
  if (found) throw new MustInline(found);
}

function specialise(
  statements: NodePath[],
  given: Reporter,
  skipped: ReadonlySet<t.Node>,
  capacity: number | undefined,
  inlining: Inlining,
  inlined?: Set<Span | undefined>,
  wanted: Outside['wanted'] = new Set(),
): SpecialisedRegion {
  const { function: source, markers, border } = outline(statements, skipped);
  const { name, at } = source;
  const surroundings = new Surroundings(statements);
  const names = new OuterNames(surroundings, border);
  const reporter = new Reporter(given.file, given.source, given.imported);
  const outside = new Outside(surroundings.site, undefined, wanted, capacity);
  const known = wanted.size;
  const functions = keepsCalls(inlining) ? new Functions(inlined) : undefined;
  const cx = new Specialiser({
    reporter,
    options: OPTIONS,
    outside,
    region: names,
    inlining,
    functions,
  });
  const hoisted = [...source.code().mentions].filter(
    (one): one is js.Name => 'declaration' in one && surroundings.isHoisted(one),
  );
  const exit = { name };
  const specialised = cx.settle(at, (attempt) => {
    const frame = newFrame({ function: source, exit });
    for (const own of [...border.names.values(), ...hoisted])
      frame.meanings.set(own, names.variable(cx, own));
    declareScratch(cx, at);
    runBody(cx, frame, () => {});
    return attempt.stale ? [] : finishBody(cx, { body: cx.statements, exit, at });
  });
  if (wanted.size > known && reporter.count > 0)
    return specialise(statements, given, skipped, capacity, inlining, inlined, wanted);
  if (reporter.all.some((one) => one instanceof Refusal && one.cause === 'unseen'))
    getOrInsert(unseenIn, surroundings.site.module!, () => new Map()).set(
      statements[0],
      [...names.variables.keys()].map((own) => own.name).filter((own) => !own.includes(' ')),
    );
  if (reporter.count === 0) names.adopt(outside, at);
  const whole = [...outside.tableStatements, ...specialised];
  const isBroken = reporter.count > 0;
  const definitions = (!isBroken && functions?.calledBy(specialised)) || [];
  if (!isBroken) inferBigints([...definitions, ...whole], at);
  checkCalls(definitions);
  const calls = new RegionCalls();
  const normal = normalise(isBroken ? withUnknowns(whole) : whole, exit, at, reporter);
  for (const one of definitions)
    calls.define({ ...one, body: calls.asAssignments(normalise(one.body, exit, at, reporter)) });
  const refusal = orRefusal(() => refuseAll(reporter.all));
  if (refusal) {
    const { forms } = names.objects;
    remains.set(refusal, () => [
      promoteMembers(splitRecords(normal, () => true, forms, at))[0],
      markers,
    ]);
    throw refusal;
  }
  const flat = allowEdges(calls.asAssignments(normal));
  const isOwn = (variable: Variable): boolean => {
    const [own] = [...names.variables].find(([, outer]) => outer === variable) ?? [];
    return !own || !(surroundings.isReadAfterwards(own) || readFirstIn(flat).has(variable));
  };
  const { forms } = names.objects;
  const [promoted, members] = promoteMembers(
    splitRecords(followLinks(flat, isOwn), isOwn, forms, at),
  );
  const ofMembers = members.map(({ variable }) => variable);
  const coded = codeMembers(
    promoted,
    (variable) => !ofMembers.includes(variable) && isOwn(variable),
  );
  const split = joinStreams(coded, names.objects);
  const body = names.methods.tests.size > 0 ? hoistMethodGuards(split) : split;
  if (definitions.length > 0) calls.checkReads(body);
  const changed = changedIn(body);
  const hidden = [...names.captured.keys()].find((variable) => changed.has(variable));
  if (hidden)
    throw new Refusal(
      [
        `a function that it calls assigns \`${names.captured.get(hidden)!.identifier.name}\`, which is out of scope at the loop`,
        'Return the value, and assign it in the loop.',
      ],
      at,
    );
  const assigned = (test: (name: js.Name) => boolean): Set<Variable> =>
    new Set([
      ...[...names.variables].flatMap(([name, variable]) =>
        changed.has(variable) && test(name) ? [variable] : [],
      ),
      ...ofMembers,
    ]);
  const variableOf = (own: js.Name): Variable => names.variables.get(own)!;
  const crossings: Crossings = {
    globals: new Set([...border.globals].map(variableOf)),
    held: [...border.held.values()].map((one) => ({ ...one, choice: variableOf(one.choice) })),
    captured: names.captured,
    call: border.call && mapCallNames(border.call, variableOf),
    methods: [...names.methods.tests.values()].map((test) => withOrder(test, forms)),
    members,
    forms,
    routes: routesIn(promoted),
    exposed: [...names.methods.exposed],
    returned: border.returned && variableOf(border.returned),
    returns: border.returns.map((pieces) =>
      pieces.map((piece) => (typeof piece === 'string' ? piece : variableOf(piece))),
    ),
  };
  return {
    name,
    guessesRoom: outside.guessesRoom,
    crossings,
    body,
    functions: [...calls.definitions.keys()],
    markers,
    outer: [...new Set([...names.variables.values(), ...names.helpers.keys(), ...ofMembers])],
    checked: [
      ...names.helpers.keys(),
      ...names.constants,
      ...members.flatMap(({ object }) => slotsOf(object) as Variable[]),
      ...crossings.routes.flatMap(({ from }) => (from ? (slotsOf(from) as Variable[]) : [])),
      ...names.methods.checked,
      ...crossings.held.map(({ choice }) => choice),
    ],
    helpers: names.helpers,
    exposed: assigned((name) => surroundings.isReadAfterwards(name)),
    shared: assigned((name) => border.globals.has(name) || surroundings.isShared(name)),
  };
}

/** Throws a refusal with all that it finds. As in a kernel, those are the problems that inlining keeps. */
function specialiseWithout(
  skipped: ReadonlySet<t.Node>,
  statements: NodePath[],
  reporter: Reporter,
  { forceCalls, capacity }: Manner,
): SpecialisedRegion {
  try {
    if (!forceCalls) return specialise(statements, reporter, skipped, capacity, 'budget');
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
  }
  for (const inlined = new Set<Span | undefined>(); ;) {
    try {
      return specialise(
        statements,
        reporter,
        skipped,
        capacity,
        forceCalls ? 'none' : 'small',
        inlined,
      );
    } catch (error) {
      if (error instanceof MustInline) inlined.add(error.callee.at);
      else if (error instanceof Refusal || error instanceof Problem)
        return specialise(statements, reporter, skipped, capacity, 'all');
      else throw error;
    }
  }
}

/** Of the functions that a variable may hold, and the methods that an object may have, one that no device runs must not spoil the others. */
export function specialiseRegion(
  statements: NodePath[],
  reporter: Reporter,
  manner: Manner,
): SpecialisedRegion {
  const attempt = (skipped: t.Node[]): SpecialisedRegion | Problem => {
    try {
      return specialiseWithout(new Set(skipped), statements, reporter, manner);
    } catch (error) {
      if (error instanceof Problem) return error;
      throw error;
    }
  };
  const whole = attempt([]);
  if (!(whole instanceof Problem)) return whole;
  const failing = [...outline(statements, new Set()).border.held.values()].flatMap(
    ({ candidates }) => {
      const all = candidates.map(({ path }) => path.node);
      const failed = all.filter(
        (node) =>
          all.length > 1 && attempt(all.filter((other) => other !== node)) instanceof Problem,
      );
      return failed.length < all.length ? failed : [];
    },
  );
  failing.push(...rivalsIn(statements[0]));
  const rest = failing.length > 0 ? attempt(failing) : whole;
  if (rest instanceof Problem) throw whole;
  return rest;
}
