import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkOptions, type PluginOptions } from '../../compiler/src/options';

/** A source file's text, without the byte order mark that some editors save. */
export const readSource = (path: string): string =>
  readFileSync(path, 'utf8').replace(/^\uFEFF/, '');

/** The options under the "superstep" key of the package.json nearest to a file. */
export function projectOptions(file: string): PluginOptions {
  const folder = dirname(file);
  const path = join(folder, 'package.json');
  if (!existsSync(path)) return folder === file ? {} : projectOptions(folder);
  let manifest: { superstep?: unknown };
  try {
    manifest = JSON.parse(readSource(path));
  } catch (cause) {
    throw new Error(`Superstep cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
  return checkOptions(manifest.superstep ?? {}, path);
}
