// The file system. A browser build has its own version of this module.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inflateRawSync } from 'node:zlib';

export const readText = (path: string | URL): string =>
  readFileSync(path, 'utf8').replace(/^\uFEFF/, '');

export const readBytes = (path: string | URL): Uint8Array => readFileSync(path);

export const appendTo = (path: string, text: string): void => appendFileSync(path, text);

/** A file such as `node_modules/name/index.js`, in the working directory or the nearest above it. */
export function readInstalled(path: string, folder = process.cwd()): string | undefined {
  if (existsSync(join(folder, path))) return readText(join(folder, path));
  return dirname(folder) === folder ? undefined : readInstalled(path, dirname(folder));
}

/** The file in which an error was made, or one at a path from that. Undefined if it is not there. */
export function readBeside({ stack }: Error, path?: string): string | undefined {
  const [, place] = /^\s*at (?:[^(\n]* \()?(.*?)(?:\?.*)?:\d+:\d+\)?$/m.exec(stack!) ?? [];
  try {
    const file = place.startsWith('file:') ? fileURLToPath(place) : place;
    return readText(path ? join(dirname(file), path) : file);
  } catch {
    return undefined;
  }
}

/** The bytes of what is deflated and in base 64. */
export const inflate = (text: string): Buffer => inflateRawSync(Buffer.from(text, 'base64'));
