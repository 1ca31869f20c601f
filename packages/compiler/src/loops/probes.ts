// While a profile is recorded, a loop that calls what the build cannot see shows the runtime its variables.
import type { NodePath } from '@babel/traverse';
import { LOOP_FORMAT, type LoopSpec } from '@superstep/runtime';
import { baseName } from '../artifact/sites';
import type { Module } from '../frontend/modules';
import { unseenIn } from '../frontend/region/recorded';
import { javaScriptOf, Raw } from '../output/values';
import type { WrappedStatement } from './output';
import { digestOf, offsetIn } from './profile';

export interface Probe {
  /** The argument of `defineLoop`. */
  spec: string;
  wrappers(name: string): WrappedStatement[];
}

function probeFor(
  { source }: Module,
  file: string,
  { node }: NodePath,
  variables: string[],
): Probe {
  const [start, end] = [node.start!, node.end!];
  const origin: LoopSpec['origin'] = [file, digestOf(source), offsetIn(source, start)];
  const spec = javaScriptOf({
    format: LOOP_FORMAT,
    file: baseName(file),
    line: node.loc!.start.line,
    origin,
    arrays: [],
    kernels: [],
    versions: new Raw('() => []'),
    program: new Raw('() => []'),
  });
  const members = new Set(source.slice(start, end).match(/(?<=\.\s*)[a-z_$][\w$]*/gi));
  const shown = (loop: string): string[] =>
    variables.map(
      (name) =>
        `try { ${loop}.observe('${name}', ${name}, ${javaScriptOf([...members])}); } catch {} `,
    );
  return {
    spec,
    wrappers: (loop) => [{ start, end, before: `{ ${shown(loop).join('')}`, after: ' }' }],
  };
}

export const probesFor = (module: Module, file: string): Probe[] =>
  [...(unseenIn.get(module) ?? [])]
    .filter(([statement]) => statement.isStatement())
    .map(([statement, variables]) => probeFor(module, file, statement, variables));
