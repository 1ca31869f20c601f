// Finds and reads the modules that a kernel imports, as TypeScript and bundlers do.
import * as fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ResolverFactory, type Resolver } from 'enhanced-resolve';
import { createPathsMatcher } from 'get-tsconfig';
import type { ReadModule } from '@superstep/compiler';
import { readSource } from './project';
import { tsconfigOf } from './typescript/tsconfig';

const SOURCES = ['.ts', '.tsx', '.mts', '.js', '.mjs', '.jsx', '.cjs', '.cts'];

function resolverFor(types: boolean): Resolver {
  const spellings = (letter: string): string[] => [
    `.${letter}ts`,
    ...(letter ? [] : ['.tsx']),
    ...(types ? [`.d.${letter}ts`] : []),
    `.${letter}js`,
  ];
  return ResolverFactory.createResolver({
    // With no cache, a long-lived build sees files come and go.
    fileSystem: fs as never,
    useSyncFileSystemCalls: true,
    extensions: types ? SOURCES.toSpliced(2, 0, '.d.ts') : SOURCES,
    extensionAlias: { '.js': spellings(''), '.mjs': spellings('m'), '.cjs': spellings('c') },
    conditionNames: [...(types ? ['types'] : []), 'import', 'require', 'node'],
    mainFields: [...(types ? ['types', 'typings'] : []), 'module', 'main'],
  });
}

const resolvers = { values: resolverFor(false), types: resolverFor(true) };

function aliasesOf(specifier: string, importer: string): string[] {
  const config = specifier.startsWith('.') ? undefined : tsconfigOf(importer);
  return (config && createPathsMatcher(config)?.(specifier)) ?? [];
}

function attempt(
  candidates: string[],
  folder: string,
  wanted: keyof typeof resolvers,
  ending = /\.[cm]?[jt]sx?$/,
): string | undefined {
  for (const candidate of candidates) {
    try {
      const found = resolvers[wanted].resolveSync({}, folder, candidate);
      if (found && ending.test(found)) return found;
    } catch {
      // The compiler reports a module that is not found.
    }
  }
  return undefined;
}

/** The file that a `tsconfig` path gives an import, if any. */
export function resolveAlias(
  specifier: string,
  importer: string,
  wanted: keyof typeof resolvers = 'values',
): string | undefined {
  const folder = dirname(importer);
  return attempt(aliasesOf(specifier, importer), folder, wanted, /\.([cm]?[jt]sx?|json)$/);
}

export const readModule: ReadModule = (specifier, importer, wanted) => {
  const folder = dirname(resolve(importer));
  const filename = attempt([...aliasesOf(specifier, importer), specifier], folder, wanted);
  return filename === undefined ? undefined : { filename, source: readSource(filename) };
};
