// Gathers what the threads and processes of `run --profile` recorded.
import { tableOf, traceOf } from '../../../runtime/src/profile/report';
import { FOLDER_VARIABLE } from '../../../runtime/src/profile/sink';
import type { Span } from '../../../runtime/src/profile/spans';
import { checkWritable, writeWhole } from './output';
import { gathered, type Start } from './threads';

/** Runs the program with the variables that it is given, then reports. */
export async function profiled(trace: string, start: Start): Promise<number> {
  checkWritable(trace, 'The trace');
  const { code, threads } = await gathered<Span>(FOLDER_VARIABLE, start);
  writeWhole(trace, traceOf(threads));
  console.error(`\n${tableOf(threads.flat())}`);
  if (trace !== '-') console.error(`\nThe trace is in ${trace}. Perfetto opens it.`);
  return code;
}
