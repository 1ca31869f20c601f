// The ways in which a kernel without blocks may be laid on a GPU, best first. A launch takes the first that pays.
import { Algebra } from '../../analysis/algebra';
import { isConst, op } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { functionsIn, sizeOfCode } from '../../ir/functions';
import type { Expr, Kernel } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import { isLoop, someExpression, someStatement } from '../../ir/walk';
import { tidy } from '../../optimise/tidy';
import { accessesIn, writtenIn } from '../threads/accesses';
import { withLaunchFacts } from '../threads/counters';
import { choicesAsBranches } from '../threads/folds';
import { choicesAsValues, withOffsetsKnown } from '../threads/indexes';
import { normaliseLoops } from '../threads/loops';
import { sizeOfAll, spaceOf } from '../threads/space';
import { fetchAhead } from './ahead';
import { boxes } from './boxes';
import { withDoubtsDeferred } from './doubts';
import { double, type Form, type Outcome, type Subject } from './form';
import { gather } from './gather';
import { serialised } from './serialise';
import { spread } from './spread';
import { stage } from './stage';
import { tile } from './tile';
import { transpose } from './transpose';

export interface Schedules {
  forms: Form[];
  /** Why a schedule that would pay is not legal. */
  obstacles: string[];
}

/** A longer kernel spends its time on arithmetic, and more forms of it would only slow the build. */
const MAX_NODES = 2500;
const MAX_LOOPS = 16;

function subjectOf(kernel: Kernel, splits: boolean): Subject | undefined {
  const space = spaceOf(kernel, splits);
  if (!space) return undefined;
  const { params } = kernel;
  const needs = [...space.needs];
  const whole = [
    ...functionsIn(kernel.body),
    ...choicesAsBranches(normaliseLoops(withLaunchFacts(space.body, params, needs), params)),
  ];
  const body = tidy({ ...kernel, body: whole }).body.filter(({ kind }) => kind !== 'function');
  return { ...space, needs, body, kernel, algebra: new Algebra(body, params) };
}

const distinct = (tests: Expr[]): Expr[] =>
  tests.filter(
    (test, i) => !isConst(test, 1) && tests.findIndex((one) => sameExpression(one, test)) === i,
  );

/** It must observe nothing of how its threads are laid out. */
function isFree({ body, wholeBlocks }: Kernel): boolean {
  return (
    !wholeBlocks &&
    sizeOfCode(body) <= MAX_NODES &&
    statementsIn(body).filter(isLoop).length <= MAX_LOOPS &&
    !someStatement(
      body,
      (stmt) =>
        stmt.kind === 'evaluate' || (stmt.kind === 'atomic' && /^(load|compare)/.test(stmt.op)),
    ) &&
    !someExpression(body, (expr) => expr.kind === 'call' && !!expr.routine.sources)
  );
}

/** The analyses see only the thread's own stores, and would move a load past such a call. */
function hasHiddenWrites({ body }: Kernel): boolean {
  const hidden = writtenIn(functionsIn(body));
  const own = accessesIn(body.filter(({ kind }) => kind !== 'function'));
  return own.some(({ node }) => hidden.includes(node.array));
}

/** What stands in the way may be only the notes of overflow. */
function spreadAnyway(subject: Subject): Outcome {
  const outcome = spread(subject);
  const deferred = typeof outcome === 'string' && withDoubtsDeferred(subject);
  return deferred ? spread(deferred) : outcome;
}

export function schedulesOf(given: Kernel): Schedules {
  const found: Schedules = { forms: [], obstacles: [] };
  if (!isFree(given) || hasHiddenWrites(given)) return found;
  const kernel = withOffsetsKnown(tidy({ ...given, body: choicesAsValues(given.body) }));
  const subject = subjectOf(kernel, true);
  if (!subject) return found;
  const attempt = (schedule: (one: Subject) => Outcome, own = subject): boolean => {
    const outcome = schedule(own);
    if (typeof outcome === 'string') found.obstacles.push(outcome);
    const forms = typeof outcome === 'string' ? [] : outcome;
    // Positions are numbered in 32 bits, with room for those past the edge.
    const fits = op('lt', [sizeOfAll(own.dimensions), double(2 ** 31 - 2 ** 24)]);
    for (const form of forms)
      found.forms.push({
        ...form,
        kernel: tidy(form.kernel),
        needs: distinct([...own.needs, fits, ...form.needs]),
      });
    return forms.length > 0;
  };
  const isTiled = attempt(tile);
  const isSpread = attempt(spreadAnyway) || (!isTiled && attempt(stage));
  const hasAtomics = someStatement(kernel.body, ({ kind }) => kind === 'atomic');
  const hasRows = isSpread && found.forms.at(-1)!.layout.kind !== 'columns';
  const asLoop = hasAtomics && serialised(subject);
  const isGathered =
    (asLoop && attempt(spread, asLoop)) ||
    (hasAtomics && attempt(gather, subjectOf(kernel, false)));
  if (!isTiled && !isSpread && !isGathered) attempt(fetchAhead);
  if (!isTiled && !isGathered && !hasRows && !attempt(transpose)) attempt(boxes);
  return found;
}
