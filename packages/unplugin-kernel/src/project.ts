import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { checkOptions, type PluginOptions } from '@superstep/compiler';

/** A source file's text, without the byte order mark that some editors save. */
export const readSource = (path: string): string =>
  readFileSync(path, 'utf8').replace(/^\uFEFF/, '');

/** The package.json nearest to a file. */
export function nearestPackage(
  file: string,
): { path: string; manifest: { type?: string; superstep?: unknown } } | undefined {
  const folder = dirname(file);
  const path = join(folder, 'package.json');
  if (!existsSync(path)) return folder === file ? undefined : nearestPackage(folder);
  try {
    return { path, manifest: JSON.parse(readSource(path)) };
  } catch (cause) {
    throw new Error(`Superstep cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** The options under its "superstep" key. */
export function projectOptions(file: string): PluginOptions {
  const found = nearestPackage(file);
  if (!found) return {};
  const options = checkOptions(found.manifest.superstep ?? {}, found.path);
  return options.profile
    ? { ...options, profile: resolve(dirname(found.path), options.profile) }
    : options;
}

export function readProfile(path: string): string {
  try {
    return readSource(path);
  } catch (cause) {
    throw new Error(
      `Superstep cannot read the profile ${path}. Record it with \`superstep run --record\`. ${(cause as Error).message}`,
      { cause },
    );
  }
}

/** How `superstep run` gives its own options to the Node hook, as JSON. */
export const OPTIONS_VARIABLE = 'SUPERSTEP_RUN_OPTIONS';

export const isProduction = (): boolean => process.env.NODE_ENV === 'production';
