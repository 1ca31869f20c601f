// What identifies the helpers that have no marker. Their modules tell the runtime nothing, so it reads their files.
import { sourceDigest, type Assumption } from '@superstep/runtime';
import type { Module } from './modules';

/** Code for the assumption's value, whose stack tells the runtime which file is running. */
export const HERE = 'new Error()';

const segmentsOf = (filename: string): string[] => filename.split(/[\\/]/);

const packageOf = ({ filename }: Module): string | undefined =>
  /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(segmentsOf(filename).join('/'))?.[0];

/** Whether both are the app's own, or of one package. */
export const areOfOneProject = (a: Module, b: Module): boolean => packageOf(a) === packageOf(b);

function pathBetween(from: Module, to: Module): string {
  const [folder, file] = [segmentsOf(from.filename).slice(0, -1), segmentsOf(to.filename)];
  const shared = [...folder, undefined].findIndex((name, i) => name !== file[i]);
  return [...folder.slice(shared).map(() => '..'), ...file.slice(shared)].join('/');
}

/** Of all that the module has led the build to so far, since a re-export can change which function is meant. */
export function sourcesOf(module: Module): Assumption {
  const others = module.graph.modules.filter(
    (other) =>
      other !== module && areOfOneProject(other, module) && /\.[cm]?[jt]sx?$/.test(other.filename),
  );
  return {
    name: 'an imported helper',
    sources: others.map((other) => [pathBetween(module, other), sourceDigest(other.source)]),
  };
}
