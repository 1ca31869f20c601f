// The list of what a build wrote. `superstep check` compares a folder with it.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '@superstep/runtime';
import { readSource } from '@superstep/unplugin-kernel';

export const MANIFEST = 'superstep-manifest.json';
export const MANIFEST_FORMAT = 1;

export interface ModuleEntry {
  kernels: { name: string; targets: string[]; binaries: string[] }[];
  /** How many are offloaded. */
  loops?: number;
  helpers: string[];
  /** The SHA-256 of each file, by its path from the manifest. */
  files: Record<string, string>;
}

export interface Manifest {
  format: number;
  /** The release that wrote it. */
  superstep: string;
  /** By the path of the module's JavaScript. */
  modules: Record<string, ModuleEntry>;
}

/** A checkout may have changed the line ends. */
export const hashOf = (content: string | Uint8Array): string =>
  createHash('sha256')
    .update(Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
    .digest('hex');

/** Undefined if the folder has none. Throws if it is damaged or newer. */
export function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, MANIFEST);
  if (!existsSync(path)) return undefined;
  const damaged = (reason: string): Error =>
    new Error(`[artifact-damaged] ${path} is damaged: ${reason}. Delete it, and build again.`);
  let manifest: Manifest;
  try {
    manifest = JSON.parse(readSource(path));
  } catch (error) {
    throw damaged(messageOf(error));
  }
  if (manifest?.format > MANIFEST_FORMAT)
    throw new Error(
      `[artifact-version] ${path} has format ${manifest.format}, and this release reads format ${MANIFEST_FORMAT}. Update superstep.`,
    );
  if (
    manifest?.format !== MANIFEST_FORMAT ||
    !manifest.modules ||
    !Object.values(manifest.modules).every((entry) => entry?.files && entry.kernels)
  )
    throw damaged('it lacks its format or its modules');
  return manifest;
}

/** The nearest folder above a file that has a manifest. */
export function builtFolderOf(path: string): string | undefined {
  const folder = dirname(path);
  if (existsSync(join(folder, MANIFEST))) return folder;
  return folder === path ? undefined : builtFolderOf(folder);
}

/** One line for each file that is not as it was written. */
export function differences(folder: string, { modules }: Manifest): string[] {
  return Object.values(modules)
    .flatMap(({ files }) => Object.entries(files))
    .flatMap(([name, hash]) => {
      const path = join(folder, name);
      if (!existsSync(path))
        return [`${path}: error [artifact-damaged] The file is missing. Build again.`];
      return hashOf(readFileSync(path)) === hash
        ? []
        : [`${path}: error [artifact-damaged] The file has changed since it was built.`];
    });
}
