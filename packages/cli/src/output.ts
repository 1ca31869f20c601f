// Writes the files that commands make.
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../../runtime/src/errors';
import { UsageError } from './usage';

export function checkApart(output: string, input: string): void {
  if (existsSync(output) && realpathSync(output) === realpathSync(input))
    throw new UsageError(`${output} is the input, and would be overwritten.`);
}

/** A forgotten file name must not cost the program that follows it. `key` is the first of the JSON that belongs there. */
export function checkReplaceable(path: string, key: string, what: string): void {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  const start = isFile ? readFileSync(path).subarray(0, 100).toString().replace(/\s/g, '') : '';
  if (start && !start.startsWith(`{"${key}"`))
    throw new UsageError(
      `${path} is not ${what}, and would be overwritten. Name another file, or remove it.`,
    );
}

/** A reader never sees half a file. */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  const part = `${path}.${process.pid}.part`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(part, contents);
    renameSync(part, path);
  } catch (cause) {
    if (existsSync(part)) rmSync(part);
    throw new Error(`${path} cannot be written. ${messageOf(cause)}`, { cause });
  }
}
