// Writes the files that commands make.
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../../runtime/src/errors';
import { UsageError } from './usage';

export function checkApart(output: string, input: string): void {
  if (existsSync(output) && realpathSync(output) === realpathSync(input))
    throw new UsageError(`${output} is the input, and would be overwritten.`);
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
