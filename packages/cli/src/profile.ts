// Gathers what the threads and processes of `run --profile` recorded.
import { writeFileSync } from 'node:fs';
import { messageOf } from '../../../runtime/src/errors';
import { tableOf, traceOf } from '../../../runtime/src/profile/report';
import { FOLDER_VARIABLE } from '../../../runtime/src/profile/sink';
import type { Span } from '../../../runtime/src/profile/spans';
import { gathered, type Start } from './threads';

/** Runs the program with the variables that it is given, then reports. */
export async function profiled(trace: string, start: Start): Promise<number> {
  try {
    // A long run must not end in a path that cannot be written.
    writeFileSync(trace, '', { flag: 'a' });
  } catch (cause) {
    throw new Error(`The trace cannot be written. ${messageOf(cause)}`, { cause });
  }
  const { code, threads } = await gathered<Span>(FOLDER_VARIABLE, start);
  writeFileSync(trace, traceOf(threads));
  console.error(`\n${tableOf(threads.flat())}\n\nThe trace is in ${trace}. Perfetto opens it.`);
  return code;
}
