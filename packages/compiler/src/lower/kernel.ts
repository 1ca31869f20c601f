// Specialises a kernel to the types of its parameters.
import { problem, Problem, type Reporter } from '../diagnostics/reporter';
import type { MarkedFunction } from '../frontend/markers';
import { Site } from '../frontend/outer';
import { functionOf } from '../frontend/syntax/index';
import { ARGUMENTS } from '../ir/boundary';
import type * as js from '../ir/dynamic';
import type { Kernel, Label, Parameter, Span, Stmt } from '../ir/nodes';
import { javaScriptOf } from '../output/values';
import { Functions } from './calls/functions';
import { capture } from './captures';
import { isRecoverable, newFrame, Outside, type Lowering } from './context';
import { finishBody } from './finish';
import { keepsCalls, OverBudget, type Inlining } from './inlining';
import { roomTestOf } from './lists/bounds';
import type { Marking } from './objects/marks';
import { plainValue } from './objects/records';
import { settleRaces } from './races';
import { declareScratch, wantFilledArrays } from './scratch';
import { evaluateConstant } from './specialise/constants';
import { Specialiser } from './specialise/index';
import { runBody } from './specialise/instances';
import { hold } from './specialise/temporaries';
import type { Value } from './values';

/** JavaScript that gives an argument, or its default. */
function accessTo(cx: Lowering, { fallback }: js.Parameter, argument: number): string {
  const given = `${ARGUMENTS}[${argument}]`;
  if (!fallback) return given;
  const { at } = fallback.value;
  const value = evaluateConstant(cx, fallback, undefined, (scratch) => scratch.evaluate(fallback));
  const plain = value ? plainValue(cx, value, at) : undefined;
  if (plain !== undefined) return `(${given} === undefined ? ${javaScriptOf(plain)} : ${given})`;
  const what = "A kernel's default that is not a constant";
  throw problem('unsupported-syntax', at, what, 'Pass the value at the launch.');
}

function argumentFor(cx: Lowering, param: js.Parameter, argument: number): Value {
  const { at } = param;
  const name = param.named && !param.rest ? param.names[0].name : `argument${argument + 1}`;
  const { boundary } = cx.outside;
  boundary.arguments[argument] = name;
  if (!param.fallback && !param.optional) boundary.required = argument + 1;
  if (param.rest) throw problem('unsupported-syntax', at, 'A rest parameter', 'Take an array.');
  const type = param.type ?? param.impliedType;
  if (!type) throw problem('missing-type', at, name);
  return capture(cx, { name, access: accessTo(cx, param, argument), argument }, type, at);
}

function bindParameters(cx: Lowering, { params, takesThis }: js.Code): void {
  params.slice(Number(!!takesThis)).forEach((param, i) => {
    try {
      hold(cx, param.input, argumentFor(cx, param, i));
    } catch (error) {
      if (!isRecoverable(error)) throw error;
      hold(cx, param.input, { kind: 'broken', problem: error });
      cx.reporter.report(error);
    }
    cx.run(param.binding);
  });
}

function kernelBody(cx: Lowering, source: js.Func, exit: Label): void {
  const deliver = (value: Value, at: Span): void => {
    if (value.kind !== 'void' && value.kind !== 'never')
      cx.reporter.report(problem('kernel-returns-value', at));
  };
  const frame = newFrame({ function: source, exit, deliver });
  const last = runBody(cx, frame, (code) => bindParameters(cx, code));
  const { concise, result } = source.code();
  // `(y) => (y[i] = 1)` and `(y) => atomic.add(y, 0, 1)` are written for their effect.
  const isAtomic = concise === 'call' && cx.statements.at(-1)?.kind === 'atomic';
  if (concise !== 'assignment' && !isAtomic)
    deliver(last, ('at' in last && last.at) || result.value.at);
}

const holdsDoubles = (param: Parameter): boolean =>
  param.kind === 'array'
    ? (param.fields ?? [param]).some(({ element }) => element === 'f64')
    : param.annotation === 'f64';

export interface Lowered {
  kernel: Kernel;
  /** How many options each of its types has, where it has several. */
  choices: Map<object, number>;
  /** The policy that it came to. */
  inlining: Inlining;
}

/** What a caller may try several of. */
export interface Choices {
  /** The option for each type that has several. */
  chosen: ReadonlyMap<object, number>;
  inlining: Inlining;
  /** For the private arrays whose length only a launch can work out. */
  capacity: number;
  marking?: Marking;
}

/** Turns a marked function into untyped, first-order IR. */
export function lowerKernel(
  marked: MarkedFunction,
  reporter: Reporter,
  given: Choices,
  wanted: Outside['wanted'] = new Set(),
): Lowered {
  const { chosen, inlining, capacity, marking } = given;
  const { path, name, options, prefersSingles } = marked;
  const source = functionOf(path);
  const { at } = source;
  const outside = new Outside(new Site(path), chosen, wanted, capacity, marking);
  const known = wanted.size;
  const functions = keepsCalls(inlining) ? new Functions() : undefined;
  const cx = new Specialiser({ reporter: reporter.fork(), options, outside, inlining, functions });
  const exit = { name: 'kernel' };
  let body: Stmt[];
  try {
    body = cx.settle(at, (attempt) => {
      declareScratch(cx, at);
      kernelBody(cx, source, exit);
      return attempt.stale ? [] : finishBody(cx, { body: cx.statements, exit, at });
    });
  } catch (error) {
    if (wanted.size > known && error instanceof Problem)
      return lowerKernel(marked, reporter, given, wanted);
    if (error instanceof OverBudget)
      return lowerKernel(marked, reporter, { ...given, inlining: 'small' }, wanted);
    throw error;
  }
  if (wanted.size > known && cx.reporter.count > 0)
    return lowerKernel(marked, reporter, given, wanted);
  outside.boundary.room = roomTestOf(outside);
  const { boundary, choices, tableStatements } = outside;
  const params = [...boundary.inputs.keys()];
  const inDoubles = options.f64 || params.some(holdsDoubles);
  const kernel = {
    name,
    params,
    results: [],
    boundary,
    body: [...(functions?.calledBy(body) ?? []), ...tableStatements, ...body],
    exit,
    options: prefersSingles && !inDoubles ? { ...options, f32: true } : options,
    wholeBlocks: cx.wholeBlocks,
    at,
  };
  reporter.absorb(cx.reporter);
  if (reporter.count > 0) return { kernel, choices, inlining };
  const lowered = { kernel: settleRaces(kernel), choices, inlining };
  if (!wantFilledArrays(outside, lowered.kernel)) return lowered;
  // If that will not do, the launch that would race is told so, and one that would not still runs.
  const trial = reporter.fork();
  const own = trial.recover(() => lowerKernel(marked, trial, given, wanted), lowered);
  return trial.count > 0 ? lowered : own;
}
