// The other files that a module names: imported JSON, and `new URL('file', import.meta.url)`.
import { readFileSync, statSync } from 'node:fs';
import { dirname, posix, relative, resolve } from 'node:path';
import type { Module } from './modules';

/** Their bytes, by their paths within the output folder. Each keeps its place beside its module. */
export function assetsOf({ file, name, assets }: Module): Record<string, Uint8Array> {
  const found = assets.flatMap((path) => {
    const source = resolve(dirname(file), path);
    // A URL may be of a file that the program will make.
    if (!statSync(source, { throwIfNoEntry: false })?.isFile()) return [];
    const target = posix.join(posix.dirname(name), path);
    if (!target.startsWith('../')) return [[target, readFileSync(source)]];
    throw new Error(
      `${relative('.', file)} names '${path}', which would lie outside the output folder. Build a folder that holds both.`,
    );
  });
  return Object.fromEntries(found);
}
