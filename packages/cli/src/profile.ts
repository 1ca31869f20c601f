// Gathers what the threads and processes of `run --profile` recorded.
import { FOLDER_VARIABLE, tableOf, traceOf, type Span } from '@superstep/runtime';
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
