import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from './usage';

const SOURCE = /(?<!\.d)\.[cm]?[jt]sx?$/;

export function requireFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new UsageError(`${path} ${stats ? 'is not a file' : 'does not exist'}.`);
  return path;
}

/** A file, or the source files under a folder. Hidden folders and node_modules are left out. */
export function sourceFiles(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [requireFile(path)];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    const inner = join(path, entry.name);
    return entry.isDirectory() ? sourceFiles(inner) : SOURCE.test(entry.name) ? [inner] : [];
  });
}
