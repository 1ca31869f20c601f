// The function with which a launch finds out whether it has a race that the build has seen.
import type { Reporter } from '../diagnostics/reporter';
import type { Race } from '../ir/boundary';
import type { Kernel, Parameter, Span } from '../ir/nodes';
import { printExpression, type Special } from '../output/expressions';

const SIZES = ['globalDim', 'gridDim', 'blockDim'];

function adviceFor({ array, reads, updates, twins }: Race, { boundary }: Kernel): string {
  if (twins)
    return 'They differ only in an index that the kernel ignores, so launch fewer, or use it.';
  if (array.space === 'shared') return 'Put a barrier between the two, or use `atomic`.';
  if (boundary.inputs.get(array.owner ?? array)?.argument === undefined)
    return `All threads share ${(array.owner ?? array).name}. If it is scratch space, declare it in the function.`;
  return reads && !updates
    ? 'Write to another array, or use two launches.'
    : 'Give each thread its own element, use `atomic`, or launch one thread.';
}

/** It takes the launch's values, and gives the message. `placeOf` gives a file and a line. */
export function raceTest(
  kernel: Kernel,
  reporter: Reporter,
  placeOf: (at: Span) => string,
): string | undefined {
  const { params, boundary, name } = kernel;
  if (!boundary.races?.length) return undefined;
  const valueOf = (param: Parameter): string => `v[${params.indexOf(param)}]`;
  const special: Special = (expr) => {
    if (expr.kind === 'read') return valueOf(expr.variable);
    if (expr.kind === 'length') return valueOf(expr.array);
    if (expr.kind !== 'builtin') return undefined;
    return `v[${params.length + 3 * SIZES.indexOf(expr.name) + expr.axis}]`;
  };
  const quote = (at: Span): string => reporter.text(at).replace(/\s+/g, ' ').slice(0, 80);
  const cases = boundary.races.map((race) => {
    const { write, other, reads, tests } = race;
    const what =
      write === other
        ? `Its threads write one element at \`${quote(write)}\`.`
        : `One thread writes \`${quote(write)}\`, and another ${reads ? 'reads' : 'writes'} that element as \`${quote(other)}\` (${placeOf(other)}).`;
    const message = `${placeOf(write)}: ${name} would race in this launch. ${what} ${adviceFor(race, kernel)}`;
    const test = tests.map((one) => printExpression(one, special)).map((one) => `(${one})`);
    return `${test.join(' || ')} ? ${JSON.stringify(message)} : `;
  });
  return `(v) => ${cases.join('')}''`;
}
