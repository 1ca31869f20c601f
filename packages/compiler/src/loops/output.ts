// The code that an offloaded run of loops adds to its module. The original loops stay, behind a test.
import { LOOP_FORMAT, type LoopSpec } from '@superstep/runtime';
import { readFirstIn } from '../analysis/liveness';
import { nameOfMember } from '../frontend/classes';
import { captureKey, inferredName } from '../frontend/region/closures';
import { marksFor } from '../frontend/region/methods/fingerprint';
import { bareName, stepFor, type PrivateMember } from '../frontend/region/privates';
import type { Variable } from '../ir/nodes';
import { storedIn } from '../ir/uses';
import { nameOfArray, printExpression } from '../output/expressions';
import { javaScriptOf, Raw } from '../output/values';
import { HostPrinter } from './program';
import { ranksOf } from './ranks';
import { isMember, type Region } from './region';
import { foldsOf } from './totals';

/** `before`, the statement of the source at these offsets, and `after` make one statement, which takes its place. */
export interface WrappedStatement {
  start: number;
  end: number;
  before: string;
  after: string;
}

/** A static block with these statements goes first into the class whose body starts at an offset. */
export interface ClassBlock {
  start: number;
  /** Where one of its members starts. */
  member: number;
  statements: string;
}

const blockFor = (member: PrivateMember, statements: string): ClassBlock => ({
  start: member.parent.start!,
  member: member.node.start!,
  statements,
});

/** For a field that a kernel uses. */
export function blockOfField(field: PrivateMember, define: string): ClassBlock {
  const name = nameOfMember(field)!;
  const place = `object.${bareName(name)}`;
  return blockFor(
    field,
    `${define}(this, ${javaScriptOf(name)}, (object) => ${place}, (object, value) => (${place} = value));`,
  );
}

export const blocksOf = ({ crossings }: Region, loop: string): ClassBlock[] =>
  crossings.exposed.map((member) => {
    const step = stepFor(member);
    return blockFor(
      member,
      `${loop}.expose(${javaScriptOf(step)}, (object) => object.${bareName(step)});`,
    );
  });

/** `before`, the function at these offsets, and `after` make one expression, which takes its place. */
export interface NotedClosure {
  start: number;
  end: number;
  before: string;
  after: string;
}

/** One for each closure, however many loops may call it. */
export function closuresOf(loops: { region: Region; name: string }[]): NotedClosure[] {
  const all = new Map<number, NotedClosure>();
  for (const { region, name: loop } of loops) {
    const { held, captured } = region.crossings;
    const candidates = new Map(held.flatMap((one) => one.candidates).map((one) => [one.path, one]));
    for (const [path, { identity, hidden }] of candidates) {
      if (!hidden) continue;
      const values = [...captured.values()]
        .filter((binding) => hidden.includes(binding))
        .map((binding) => `${javaScriptOf(captureKey(binding))}: ${binding.identifier.name}`);
      const [start, end, name] = [path.node.start!, path.node.end!, inferredName(path)];
      const { before = '', after = '' } = all.get(start) ?? {};
      const rest = [
        identity,
        `() => ({ ${values.join(', ')} })`,
        ...(name ? [javaScriptOf(name)] : []),
      ];
      all.set(start, {
        start,
        end,
        before: `${loop}.note(${before}`,
        after: `${after}, ${rest.join(', ')})`,
      });
    }
  }
  // From the inside, for the adapters that move nodes. Where two end together, that is also the order of their text.
  return [...all.values()].sort((a, b) => b.start - a.start);
}

/** The argument of `defineLoop`. `artifacts` are by kernel, then by version, and each may have its fallback. `folders` are by key. */
export function specOf(
  region: Region,
  artifacts: string[][][],
  folders: Map<string, string>,
  about: Pick<LoopSpec, 'file' | 'origin' | 'recorded'> & { roomier?: Raw },
): string {
  const { statements, arrays, kernels, versions, force, awaits } = region;
  const compiled = versions.map((types, i) => ({
    arrays: types,
    artifacts: artifacts.map((all) => new Raw(all[i][0])),
    fallbacks: artifacts.some((all) => all[i][1])
      ? artifacts.map((all) => (all[i][1] ? new Raw(all[i][1]) : null))
      : undefined,
  }));
  const ranks = ranksOf(region.body);
  const members = [...folders].map(([key, artifact]) => `${javaScriptOf(key)}: ${artifact}`);
  return javaScriptOf({
    format: LOOP_FORMAT,
    ...about,
    line: statements[0].node.loc!.start.line,
    force: force || undefined,
    awaits: awaits || undefined,
    arrays: arrays.map(({ array, reads, booleans }) => ({
      name: nameOfArray(array),
      reads,
      booleans: booleans === 'only' || undefined,
      rank: ranks.get(array),
    })),
    kernels: kernels.map(({ parallel }) => ({
      arrays: parallel.arrays.map((array) => arrays.findIndex((one) => one.array === array)),
      writes: parallel.arrays.map((array) => storedIn(parallel.grid).includes(array)),
      tested:
        parallel.tested.length > 0
          ? parallel.tested.map((array) => parallel.arrays.indexOf(array))
          : undefined,
      totals: foldsOf(parallel.reductions),
    })),
    program: new Raw(new HostPrinter(region).text),
    versions: new Raw(`() => ${javaScriptOf(compiled)}`),
    folders: folders.size > 0 ? new Raw(`() => ({ ${members.join(', ')} })`) : undefined,
  });
}

/** An undeclared variable may not exist before the loops assign it. Until they do, the loop's own object stands for it. */
const mayBeUnset = ({ crossings, body, outputs }: Region, variable: Variable): boolean =>
  crossings.globals.has(variable) && outputs.includes(variable) && !readFirstIn(body).has(variable);

export function inputCode(region: Region, variable: Variable, loop: string): string {
  const binding = region.crossings.captured.get(variable);
  if (binding) {
    const closures = region.crossings.held.map((one) => one.variable);
    return `${loop}.captured([${closures.join(', ')}], ${javaScriptOf(captureKey(binding))})`;
  }
  const held = region.crossings.held.find(({ choice }) => choice === variable);
  if (!held) return mayBeUnset(region, variable) ? loop : variable.name;
  return `${loop}.which(${held.variable}, [${held.candidates.map(({ identity }) => identity).join(', ')}])`;
}

/** Assigns the variables that the loops have changed. `unnamed` are the outputs that are no variables of the source. */
export const assignmentsOf = (
  region: Region,
  results: string,
  loop: string,
  unnamed: unknown[],
): string =>
  region.outputs
    .map((variable, i) => {
      const test = mayBeUnset(region, variable) ? `if (${results}[${i}] !== ${loop}) ` : '';
      return unnamed.includes(variable) || isMember(region.crossings, variable)
        ? ''
        : `${test}${variable.name} = ${results}[${i}]; `;
    })
    .join('');

/** It also returns, if the loops did. */
function resultsCode(region: Region, results: string, loop: string): string {
  const {
    outputs,
    crossings: { returned, returns },
  } = region;
  const resultOf = (variable: Variable): string => `${results}[${outputs.indexOf(variable)}]`;
  const exits = returns.map((pieces, i) => {
    const value = pieces.map((piece) => (typeof piece === 'string' ? piece : resultOf(piece)));
    return `if (${resultOf(returned!)} === ${i + 1}) return ${value.join('')}; `;
  });
  return assignmentsOf(region, results, loop, [returned, ...returns.flat()]) + exits.join('');
}

/**
 * It makes no closure, which would slow the original's variables. Whatever the test throws, such as on a variable that is not
 * set yet, is for the original to find.
 */
export function wrappersOf(region: Region, loop: string): WrappedStatement[] {
  const { statements, inputs, work, awaits } = region;
  const [outcome, amount] = [`${loop}_outcome`, `${loop}_work`];
  const inputOf = (variable: Variable): string => inputCode(region, variable, loop);
  const call = `${awaits ? 'await ' : ''}${loop}.run(${amount}, [${inputs.map(inputOf).join(', ')}]${marksFor(statements[0])})`;
  const counted = printExpression(work, (part) =>
    part.kind === 'read' ? inputOf(part.variable) : undefined,
  );
  const ask = `var ${outcome} = null; try { const ${amount} = ${counted}; if (${amount} > ${loop}.least) ${outcome} = ${call}; } catch {}`;
  const results = resultsCode(region, `${outcome}.results`, loop);
  const offloaded = `${outcome} && ${outcome}.results`;
  const ran = `if (${outcome}) ${outcome}.ran();`;
  // The cost model must hear of the original's time even if that returns. Such a loop is alone in its region.
  const [open, close] = region.crossings.returned ? ['try { ', `} finally { ${ran} }`] : ['', ran];
  return statements.map(({ node }, i) => ({
    start: node.start!,
    end: node.end!,
    before:
      i === 0
        ? `{ ${ask} ${open}if (${offloaded}) { ${results}} else { `
        : `{ if (!(${offloaded})) { `,
    after: i === statements.length - 1 ? ` } ${close} }` : ' } }',
  }));
}
