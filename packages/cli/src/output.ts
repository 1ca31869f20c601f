// Writes the files that commands make.
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type BigIntStats,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '@superstep/runtime';
import { UsageError } from './usage';

/** Where a path will lead, once its missing folders have been made. */
function destinationOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(destinationOf(dirname(path)), basename(path));
  }
}

function statsAt(path: string): BigIntStats | undefined {
  const found = [path, destinationOf(path)].find(existsSync);
  return found ? statSync(found, { bigint: true }) : undefined;
}

const identityOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

/** The same for all the names of a plain file, links included. Anything else has none. */
export function fileAt(path: string): string | undefined {
  const stats = statsAt(path);
  return stats?.isFile() ? identityOf(stats) : undefined;
}

export function checkApart(output: string, inputs: Iterable<string>): void {
  const file = fileAt(output);
  const input = file && [...inputs].find((path) => fileAt(path) === file);
  if (input)
    throw new UsageError(
      `${output} is the input${input === output ? '' : ` ${input}`}, and would be overwritten. Name another output.`,
    );
}

export const isSamePlace = (a: string, b: string): boolean =>
  destinationOf(a) === destinationOf(b) || (!!fileAt(a) && fileAt(a) === fileAt(b));

/** A forgotten file name must not cost the program that follows it. `start` matches the JSON that belongs there. */
export function checkReplaceable(path: string, start: RegExp, what: string): void {
  if (!fileAt(path) || isStandardOutput(path)) return;
  const text = readFileSync(destinationOf(path)).subarray(0, 200).toString().replace(/\s/g, '');
  if (text && !start.test(text))
    throw new UsageError(
      `${path} is not ${what}, and would be overwritten. Name another file, or remove it.`,
    );
}

/** A long run must not end in a path that cannot be written. Opening a pipe to find out would end its reader. */
export function checkWritable(path: string, what: string): void {
  try {
    if (statsAt(path)?.isDirectory()) throw new Error(`${path} is a folder.`);
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (cause) {
    throw new Error(`${what} cannot be written. ${messageOf(cause)}`, { cause });
  }
}

/** `-`, or a name for it such as /dev/stdout. A command then keeps its own remarks out of it. */
export function isStandardOutput(path: string): boolean {
  const stats = statsAt(path);
  const own = fstatSync(1, { bigint: true });
  return path === '-' || (!!stats && identityOf(stats) === identityOf(own));
}

/** Whether a new file can take the place of this one with nobody the wiser. */
function isReplaceable(path: string): boolean {
  const old = lstatSync(path, { throwIfNoEntry: false });
  if (!old) return true;
  const isOwn = old.uid === (process.getuid?.() ?? 0) && old.gid === (process.getgid?.() ?? 0);
  if (!old.isFile() || old.nlink > 1 || !isOwn) return false;
  accessSync(path, constants.W_OK);
  try {
    accessSync(dirname(path), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function replace(path: string, contents: string | Uint8Array): void {
  const part = join(dirname(path), `.superstep-${process.pid}.part`);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  try {
    writeFileSync(part, contents, { mode });
    if (mode) chmodSync(part, mode);
    renameSync(part, path);
  } finally {
    rmSync(part, { force: true });
  }
}

/** A reader never sees half a plain file. Links, pipes and devices are written through. */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  if (isStandardOutput(path)) return void process.stdout.write(contents);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const destination = destinationOf(path);
    if (isReplaceable(destination)) replace(destination, contents);
    else writeFileSync(path, contents);
  } catch (cause) {
    throw new Error(`${path} cannot be written. ${messageOf(cause)}`, { cause });
  }
}
