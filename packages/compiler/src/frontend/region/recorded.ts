// The functions and methods that a profile has for the calls that the build cannot follow. Each is parsed from its text,
// by which the guards recognise it too.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { RecordedFunction } from '@superstep/runtime';
import { Problem, type Reporter } from '../../diagnostics/reporter';
import { ModuleGraph, type Module } from '../modules';
import { child, children, parseFile } from '../parse';

export interface Recorded extends Pick<RecordedFunction, 'name' | 'kind'> {
  /** A function, or a member of `Math`. */
  path: NodePath;
}

const byModule = new WeakMap<Module, Recorded[]>();

export const recordedFor = (module: Module): Recorded[] => byModule.get(module) ?? [];

/** Its text as one statement. Undefined if it uses a variable from around it, which the build could not know. */
function statementFor({ text }: RecordedFunction, graph: ModuleGraph): string | undefined {
  for (const statement of [`(${text});`, `({ ${text} });`]) {
    try {
      const { program } = graph.add('', statement, parseFile(statement, '.js'));
      const isClosed = Object.keys(program.scope.globals).every((name) => name in globalThis);
      return isClosed && program.node.body.length === 1 ? statement : undefined;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }
  return undefined;
}

export function adoptRecorded(
  module: Module,
  functions: RecordedFunction[],
  profile: string,
  reporter: Reporter,
): void {
  const graph = new ModuleGraph(reporter);
  const usable = functions.flatMap((one) => {
    const statement = statementFor(one, graph);
    return statement ? { ...one, statement } : [];
  });
  if (usable.length === 0) return;
  const source = usable.map(({ statement }) => statement).join('\n');
  reporter.imported.set(profile, source);
  const { program } = graph.add(profile, source, parseFile(source, profile, true, 'js'));
  const recorded = usable.flatMap(({ name, kind }, i) => {
    const value = child(program, `body.${i}.expression`) as NodePath<t.Expression>;
    const [path] = value.isObjectExpression() ? children(value, 'properties') : [value];
    const isOfMath = kind === 'call' && /^Math\.\w+$/.test(usable[i].text);
    return path?.isFunction() || isOfMath ? { name, kind, path } : [];
  });
  byModule.set(module, recorded);
}

/** For each loop that calls what the build cannot see: the variables that it takes from around it. */
export const unseenIn = new WeakMap<Module, Map<NodePath, string[]>>();
