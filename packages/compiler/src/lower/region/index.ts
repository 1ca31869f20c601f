// Specialises a run of loops as any function is. Objects, closures and calls go, and what is left
// has JavaScript's numbers and the host's values: see ir/host.ts.
import type { NodePath } from '@babel/traverse';
import type { Assumption } from '@superstep/runtime';
import { inferBigints } from '../../analysis/bigints';
import { Reporter } from '../../diagnostics/reporter';
import type { LoopMarker } from '../../frontend/marked';
import { outline } from '../../frontend/region/index';
import { Surroundings } from '../../frontend/region/surroundings';
import type * as js from '../../ir/dynamic';
import type { KernelOptions, Span, Stmt, Variable } from '../../ir/nodes';
import { changedIn } from '../../ir/uses';
import { newFrame, Outside } from '../context';
import { finishBody } from '../finish';
import { Specialiser } from '../specialise/index';
import { runBody } from '../specialise/instances';
import { trackAbsence } from './absent';
import { normalise } from './normalise';
import { OuterNames } from './outer-names';

const OPTIONS: KernelOptions = { f64: true, strict: true, unchecked: false, fastmath: false };

export interface SpecialisedRegion {
  name: string;
  body: Stmt[];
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

/** Throws the first problem that it finds. */
export function specialiseRegion(statements: NodePath[], given: Reporter): SpecialisedRegion {
  const { function: source, markers, receivers } = outline(statements);
  const { name, at } = source;
  const surroundings = new Surroundings(statements);
  const names = new OuterNames(surroundings);
  const reporter = new Reporter(given.file, given.source, given.imported);
  const outside = new Outside(surroundings.site);
  const cx = new Specialiser({ reporter, options: OPTIONS, outside, region: names });
  const hoisted = [...source.code().mentions].filter(
    (one): one is js.Name => 'declaration' in one && surroundings.isHoisted(one),
  );
  const exit = { name };
  const specialised = cx.settle(at, (attempt) => {
    const frame = newFrame({ function: source, exit });
    for (const own of [...receivers, ...hoisted]) frame.meanings.set(own, names.variable(cx, own));
    runBody(cx, frame, () => {});
    return attempt.stale ? [] : finishBody(cx, { body: cx.statements, exit, at });
  });
  if (reporter.first) throw reporter.first;

  const whole = [...outside.tableStatements, ...specialised];
  inferBigints(whole, at);
  const body = trackAbsence(normalise(whole, exit, at));
  const changed = changedIn(body);
  const assigned = (test: (name: js.Name) => boolean): Set<Variable> =>
    new Set(
      [...names.variables].flatMap(([own, variable]) =>
        changed.has(variable) && test(own) ? [variable] : [],
      ),
    );
  return {
    name,
    body,
    markers,
    outer: [...names.variables.values()],
    checked: [...names.helpers.keys(), ...names.constants],
    helpers: names.helpers,
    exposed: assigned((own) => surroundings.isReadAfterwards(own)),
    shared: assigned((own) => surroundings.isShared(own)),
  };
}
