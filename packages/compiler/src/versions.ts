// From a lowered kernel to its versions. The usual one assumes what a launch can test of the arguments, such as
// that a size is an `i32`, and so needs fewer doubles. If it assumes anything, another takes the other launches.
import { applyRanges, type Ranged } from './analysis/ranges/index';
import { launchCheck } from './analysis/ranges/launch-check';
import { Survey } from './analysis/ranges/survey';
import { checkBarriers } from './analysis/uniformity';
import { usageOf } from './analysis/usage';
import { checkWaits } from './analysis/waits';
import { problem, type Reporter } from './diagnostics/reporter';
import { sizeOfCode } from './ir/functions';
import { prefersSingles, type Kernel, type KernelOptions } from './ir/nodes';
import { pass, PassRunner, type Pass } from './ir/pass';
import { rewriteStatements, visitExpressions } from './ir/walk';
import { linkCallers } from './lower/calls/chains';
import { spell } from './lower/numbers/index';
import { expandDraws } from './lower/random/index';
import { countLoops } from './optimise/count-loops';
import { stepCountersLast } from './optimise/countdowns';
import { inlineCalls, inlineUnprofitable } from './optimise/functions';
import { reverseOf } from './optimise/reverse/index';
import { toSsa } from './optimise/ssa';
import { tidy } from './optimise/tidy';
import { variantsOf, type CompiledKernel, type Represented } from './pipeline';
import { assumeIntegers, type Assuming } from './represent/assume';
import { watchBigints } from './represent/bigints/index';
import { represent, representLengths } from './represent/index';
import { LaunchValues } from './represent/launch';
import { narrowResults, relaxed } from './represent/results';
import { holdWideAs } from './represent/wide';
import { hoistShared } from './schedule/shared';
import { dropGuards, dropProvable, guardProvable } from './targets/legalise/guards';
import { expandLogs } from './targets/legalise/logs';

const SIMPLIFY: Pass[] = [
  pass('ssa', toSsa),
  pass('tidy', tidy),
  pass('step-counters-last', stepCountersLast),
  pass('drop-guards', dropGuards),
];
const TIDY: Pass[] = [
  pass('tidy', tidy),
  pass('hoist-shared', hoistShared),
  pass('count-loops', countLoops),
];

const MAX_POLLING_NODES = 100;
/** A longer reverse kernel spends its time on arithmetic, and a second variant would double a driver's work. */
const MAX_PROVED_REVERSE = 2000;

function doublesIn({ body }: Kernel): number {
  let count = 0;
  visitExpressions(body, ({ type }) => (count += Number(type === 'f64')));
  return count;
}

/** Unless it may `speculate`, there is no `proved` variant. */
function representVariants(
  given: Kernel,
  passes: PassRunner,
  speculate: boolean,
  launch?: LaunchValues,
): Represented {
  const { options } = given;
  const { kernel, ...premises }: Assuming = launch
    ? assumeIntegers(given, launch)
    : { kernel: given, assumed: [] };
  const survey = new Survey(passes.after('simplify', 'assume', kernel), {
    wraps: !!options.wraps,
    ...premises,
    gainsIfSmall: (whole) => !prefersSingles(options) && !options.f64 && !launch?.knows(whole),
  });
  const finish = (stage: string, ranged: Ranged<Kernel>): Kernel => {
    passes.after(stage, 'ranges', ranged.routine, false);
    return passes.run(
      stage,
      passes.after(stage, 'represent', represent(ranged, options, launch)),
      TIDY,
    );
  };
  const speculative = applyRanges(survey, speculate);
  const { needs, guardNeeds, accesses } = speculative;
  const proof = launchCheck([...needs, ...guardNeeds]);
  if (proof.kind === 'const') {
    const general = dropProvable(finish('general', speculative));
    return { general, proved: general, accesses };
  }
  const certain = needs.length > 0 && dropProvable(finish('general', applyRanges(survey, false)));
  const hopeful = finish('proved', speculative);
  const proved = dropProvable(hopeful);
  // The doubles that only a strange launch needs are left to the other version.
  const spares = certain && launch && !options.wraps && doublesIn(certain) > doublesIn(proved);
  if (certain && !spares) return { general: certain, proved, proof, accesses };
  const fits = spares ? launchCheck(needs) : undefined;
  if (guardNeeds.length === 0) return { general: proved, proved, fits, accesses };
  return {
    general: guardProvable(hopeful),
    proved,
    proof: launchCheck(guardNeeds),
    fits,
    accesses,
  };
}

/** The reverse is made of what has been represented, so its doubles stay doubles. */
function compileReverse(
  forward: Kernel,
  passes: PassRunner,
  usual: boolean,
): CompiledKernel['reverse'] {
  const { kernel, adjoints } = reverseOf(forward);
  const options: KernelOptions = { ...kernel.options, f32: false, f64: true };
  const spelled = passes.after('lower', 'reverse', { ...holdWideAs(kernel, 'f64'), options }, true);
  const isSmall = sizeOfCode(kernel.body) <= MAX_PROVED_REVERSE;
  const represented = representVariants(passes.run('simplify', spelled, SIMPLIFY), passes, isSmall);
  // The forward launch has held its singles to their bounds.
  const unbounded = (form: Kernel): Kernel => ({
    ...form,
    options: { ...kernel.options, f32: true },
  });
  const general = unbounded(represented.general);
  const proved =
    represented.proved === represented.general ? general : unbounded(represented.proved);
  return { compiled: variantsOf({ ...represented, general, proved }, passes, usual), adjoints };
}

const withoutLogs = (kernel: Kernel): Kernel => ({
  ...kernel,
  body: rewriteStatements(kernel.body, (stmt) => (stmt.kind === 'print' ? [] : stmt)),
});

/** One that is not `usual` seldom runs, and is kept small. */
function compileVersion(
  typed: Kernel,
  strings: string[],
  passes: PassRunner,
  usual: boolean,
): CompiledKernel {
  const { kernel: logged, log } = expandLogs(typed, strings);
  const simplify = (kernel: Kernel): Kernel => passes.run('simplify', kernel, SIMPLIFY);
  const simplified = simplify(logged);
  // What is built as IR has no source for the host to run.
  const isPlain =
    typed.options.wraps && !typed.params.some((param) => param.annotation === 'number');
  const launch = isPlain ? undefined : new LaunchValues(simplified, usual);
  const represented = representVariants(simplified, passes, usual, launch);
  const { general, proved, proof, fits } = represented;
  const forward =
    typed.options.grad && log
      ? representVariants(simplify(withoutLogs(typed)), passes, false, launch).general
      : general;
  const outside = launch?.finish([general, proved, forward], [proof ?? [], fits ?? []].flat());
  const final = (form: Kernel): Kernel => ({ ...form, ...outside });
  const [first, second = first] = relaxed(
    narrowResults([...new Set([general, proved])].map(final)),
  );
  const forms = { general: first, proved: second };
  const compiled = { ...variantsOf({ ...represented, ...forms }, passes, usual && !log), log };
  if (!typed.options.grad) return compiled;
  const params = [...first.boundary.inputs.keys()];
  return { ...compiled, reverse: compileReverse({ ...final(forward), params }, passes, usual) };
}

/** A call counts as progress in a loop that may wait, so the analysis is shown what the small ones do. */
function withSmallCallsInlined(kernel: Kernel): Kernel {
  const { read, written } = usageOf(kernel);
  const mayWait = [...written].some((array) => array.space !== 'private' && read.has(array));
  return mayWait
    ? inlineCalls(kernel, ({ body }) => sizeOfCode(body) <= MAX_POLLING_NODES)
    : kernel;
}

/** In the order in which a launch tries them. None if it has errors. `verifying` checks the IR after every pass. */
export function compileLowered(
  untyped: Kernel,
  reporter: Reporter,
  verifying: boolean,
  keepsCalls = false,
): CompiledKernel[] {
  const passes = new PassRunner(verifying, reporter.observe);
  passes.after('lower', 'specialise', untyped, false);
  linkCallers(untyped);
  const drawing = passes.after('lower', 'expand-draws', expandDraws(untyped), false);
  const inlined = passes.after('lower', 'inline', inlineUnprofitable(drawing, keepsCalls), false);
  const spelled = spell(inlined, reporter);
  if (!spelled) return [];
  const { kernel: typed, strings } = spelled;
  representLengths(typed);
  checkBarriers(typed, reporter);
  const wait = checkWaits(withSmallCallsInlined(typed), reporter);
  if (reporter.count > 0) return [];

  const watched = passes.run('lower', passes.after('lower', 'spell', typed, true), [
    pass('watch-bigints', watchBigints),
  ]);
  const usual = compileVersion(watched, strings, passes, true);
  // Outside any branch, no variant explains a member that is not there.
  for (const { at } of usual.kernel.body.filter(
    (stmt) => stmt.kind === 'fail' && stmt.reason === 'absent',
  )) {
    reporter.report(problem('unknown-member', at!, reporter.text(at!).replace(/^.*\./, '')));
  }
  if (reporter.count > 0) return [];
  if (!usual.kernel.boundary.suits && !usual.fits) return [{ ...usual, wait }];
  const observe: typeof reporter.observe =
    reporter.observe &&
    ((stage, ...rest) => reporter.observe!(`${stage} for any arguments`, ...rest));
  const other = compileVersion(watched, strings, new PassRunner(verifying, observe), false);
  return [usual, other].map((version) => ({ ...version, wait }));
}
