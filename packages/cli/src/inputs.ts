// The files that a command reads without being told their names, and so must not overwrite.
import { dirname, resolve } from 'node:path';
import {
  filesIn,
  nearestPackage,
  projectOptions,
  tsconfigOf,
  type Reads,
} from '@superstep/unplugin-kernel';
import type { Module } from './build/modules';

/** The modules, the files that they name, and their settings. */
export function inputsOf(modules: Iterable<Pick<Module, 'file' | 'assets'>>): Set<string> {
  const reads: Reads = new Map();
  const paths = [...modules].flatMap(({ file, assets }) => {
    tsconfigOf(file, reads);
    const named = assets.map((path) => resolve(dirname(file), path));
    return [file, ...named, nearestPackage(file)?.path ?? [], projectOptions(file).profile ?? []];
  });
  return new Set([...paths.flat(), ...filesIn(reads).keys()]);
}
