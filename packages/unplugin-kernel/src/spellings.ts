// TypeScript names `./a.ts` as `./a.js`, or as `./a`, or by a path of its tsconfig.
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isTypeScript, modules } from './file';

const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const firstFile = (spellings: string[], importer: string): string | undefined =>
  spellings.map((spelling) => resolve(dirname(importer), spelling)).find(isFile);

/** The TypeScript that an import means. It comes before what `tsc` may once have made of it. */
export function sourceFor(specifier: string, importer: string): string | undefined {
  if (!isTypeScript(importer) || !isRelative(specifier)) return undefined;
  const stem = /^(.*\.[cm]?)jsx?$/.exec(specifier)?.[1];
  const name = stem ?? `${specifier}.`;
  return firstFile([`${name}ts`, `${name}tsx`], importer);
}

/** What an import may mean where Node finds nothing. */
export function fallbackFor(specifier: string, importer: string): string | undefined {
  if (!isTypeScript(importer)) return undefined;
  if (!isRelative(specifier)) return modules().resolveAlias(specifier, importer);
  const endings = ['.js', '/index.ts', '/index.tsx', '/index.js'];
  return firstFile(
    endings.map((ending) => specifier + ending),
    importer,
  );
}
