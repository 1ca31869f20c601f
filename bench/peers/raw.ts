// A hand-written kernel, launched straight through a driver's API.
import { looped, type Timed } from '../measure';
import { judge, type Data, type Posed } from '../problems';

export interface RawLaunch {
  launch(): void;
  finish(): Promise<void>;
  /** Copies the problem's output into an array like it. */
  read(into: ArrayBufferView): Promise<void>;
  free(): void;
}

/** Judges its first launch, and readies it for a race. */
export async function timeRaw(problem: Posed, raw: RawLaunch): Promise<Timed> {
  const timed = looped(raw.launch, raw.finish);
  await timed(1);
  const result = (problem.args[problem.output] as Data).slice();
  await raw.read(result);
  judge(problem, result);
  return timed;
}
