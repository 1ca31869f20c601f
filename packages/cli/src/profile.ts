// Gathers what the threads and processes of `run --profile` recorded.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../../runtime/src/errors';
import { tableOf, traceOf } from '../../../runtime/src/profile/report';
import { FOLDER_VARIABLE } from '../../../runtime/src/profile/sink';
import type { Span } from '../../../runtime/src/profile/spans';

/** A program that is killed may leave its last line unfinished. */
const spansIn = (file: string): Span[] =>
  readFileSync(file, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** Runs the program with the variables that it is given, then reports. */
export async function profiled(
  trace: string,
  run: (variables: Record<string, string>) => Promise<number>,
): Promise<number> {
  try {
    // A long run must not end in a path that cannot be written.
    writeFileSync(trace, '', { flag: 'a' });
  } catch (cause) {
    throw new Error(`The trace cannot be written. ${messageOf(cause)}`, { cause });
  }
  const folder = mkdtempSync(join(tmpdir(), 'superstep-profile-'));
  try {
    const code = await run({ [FOLDER_VARIABLE]: folder });
    const threads = readdirSync(folder).map((file) => spansIn(join(folder, file)));
    writeFileSync(trace, traceOf(threads));
    console.error(`\n${tableOf(threads.flat())}\n\nThe trace is in ${trace}. Perfetto opens it.`);
    return code;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
