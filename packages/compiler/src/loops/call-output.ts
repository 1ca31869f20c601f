// The code that an offloaded call of `map`, `filter`, `reduce` or `forEach` adds to its module. The original call stays,
// and its receiver is evaluated once:
//
//   rows().map(f)   =>   loop.end(loop.begin(loop.ask(rows(), …)) ? loop.take() : loop.take().map(f))
import type * as t from '@babel/types';
import type { CallSpec } from '@superstep/runtime';
import { Refusal } from '../diagnostics/refusal';
import { problem, type Problem } from '../diagnostics/reporter';
import { pathOf, type ArrayCall } from '../frontend/region/array-calls';
import { marksFor } from '../frontend/region/methods/fingerprint';
import type { Variable } from '../ir/nodes';
import { nameOfArray, printExpression } from '../output/expressions';
import { assignmentsOf, inputCode } from './output';
import type { Region } from './region';

/**
 * `before`, the receiver, `between`, the call with `standIn` for its receiver, and `after` make one expression, which takes
 * the place of the call at these offsets.
 */
export interface WrappedCall {
  start: number;
  end: number;
  /** Past any brackets around the receiver. */
  receiverEnd: number;
  before: string;
  between: string;
  standIn: string;
  after: string;
}

/** The host picks a filter's elements afterwards, so they must still be what its test saw. */
export function checkCall({ method, path }: ArrayCall, { arrays, crossings }: Region): void {
  const written = arrays.find(
    ({ array: { source }, writes }) =>
      writes && !(source!.kind === 'read' && source!.variable === crossings.call!.made),
  );
  if (method === 'filter' && written)
    throw new Refusal(
      [
        `its test writes to \`${nameOfArray(written.array)}\``,
        'Do that in a `forEach` of its own.',
      ],
      path.node.arguments[0].loc!,
    );
}

/** The same refusal, in words that speak of the call. */
export function reworded(refusal: Refusal, { method, args }: ArrayCall): Problem {
  const { code, at, notes } = refusal;
  // Only the steps that the method itself takes have the callback's span.
  const isOwn = at === args[0].node.loc;
  const [reason, fix] =
    isOwn && method === 'reduce' && refusal.namesLines
      ? [
          'its callback does more with the total than join a term to it, so the order matters',
          'Return the total and a term, joined by +, -, *, &, |, ^, Math.min or Math.max.',
        ]
      : [refusal.reason, refusal.fix];
  const made = problem(code as 'loop-dependence', at, reason, fix, method);
  made.notes.push(...notes);
  return made;
}

export function callSpecOf(
  { method, receiver }: ArrayCall,
  { inputs, crossings }: Region,
): CallSpec {
  const made = inputs.indexOf(crossings.call!.made!);
  return { method, made: made < 0 ? undefined : made, members: pathOf(receiver)?.slice(1) ?? [] };
}

/** For the plan: the loop's guards with the method's own, and without those that cannot fail. */
export function guardsOf({ method }: ArrayCall, { crossings }: Region, guards: string[]): string[] {
  const { length, made } = crossings.call!;
  const idle = [
    `${length.name} is`,
    ...(made ? [`${made.name} ${method === 'map' ? 'has' : ''}`] : []),
  ];
  return [
    `\`${method}\` is JavaScript's own, on a typed array or an Array with no holes, and on no subclass`,
    ...guards.filter((guard) => !idle.some((start) => guard.startsWith(start))),
  ];
}

function dotOf({ object }: t.MemberExpression, source: string): number {
  const beforeDot = /(?:[\s)]|\/\*[^]*?\*\/|\/\/.*)*/y;
  beforeDot.lastIndex = object.end!;
  return object.end! + beforeDot.exec(source)![0].length;
}

export function wrapperOf(
  { path, receiver: written }: ArrayCall,
  region: Region,
  loop: string,
  source: string,
): WrappedCall {
  const { node } = path;
  const { inputs, outputs, work, awaits, crossings } = region;
  const { receiver, length, made, total } = crossings.call!;
  const [array, results] = [`${loop}_array`, `${loop}_results`];
  const own = new Map([
    [receiver, array],
    [length, `${array}.length`],
    [made, 'null'],
  ]);
  const inputOf = (variable: Variable): string =>
    own.get(variable) ?? inputCode(region, variable, loop);
  const counted = printExpression(work, (part) =>
    part.kind === 'read' ? inputOf(part.variable) : undefined,
  );
  const assignments = assignmentsOf(region, results, loop, [total]);
  const value = total ? `return ${results}[${outputs.indexOf(total)}]; ` : '';
  const [owner] = pathOf(written) ?? [array];
  const parts = [
    `(${array}) => ${counted}`,
    `(${array}) => [${[...inputs.map(inputOf), owner].join(', ')}]`,
    assignments || value ? `(${results}) => { ${assignments}${value}}` : 'undefined',
  ];
  return {
    start: node.start!,
    end: node.end!,
    receiverEnd: dotOf(node.callee as t.MemberExpression, source),
    before: `${loop}.end(${loop}.begin(${awaits ? 'await ' : ''}${loop}.ask(`,
    between: `, ${parts.join(', ')}${marksFor(path)})) ? ${loop}.take() : `,
    standIn: `${loop}.take()`,
    after: ')',
  };
}
