import type { RawLaunch } from './peers/cuda';
import { judge, type Data, type Ours, type Problem } from './problems';

export interface Row {
  benchmark: string;
  peer: string;
  /** In seconds. */
  ours: number;
  theirs?: number;
  target?: string;
}

export type Report = (row: Row) => void;

/** Runs some work `repeats` times, and waits for it. It may return the seconds that count. */
export type Timed = (repeats: number) => Promise<number | void> | number | void;

const ROUND_SECONDS = 0.05;
const ROUNDS = 9;

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

async function seconds(work: Timed, repeats: number): Promise<number> {
  const start = performance.now();
  const own = await work(repeats);
  return (own ?? (performance.now() - start) / 1000) / repeats;
}

/** The median seconds of one run of each contender. They take turns, so that drift hits all alike. */
export async function race(
  contenders: Timed[],
  fixed?: { repeats: number; rounds: number },
): Promise<number[]> {
  let slowest = 0;
  for (const work of [...contenders, ...contenders])
    slowest = await seconds(work, fixed?.repeats ?? 2);
  const { repeats, rounds } = fixed ?? {
    repeats: Math.ceil(ROUND_SECONDS / slowest),
    rounds: ROUNDS,
  };
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of contenders.entries()) times[i].push(await seconds(work, repeats));
  }
  return times.map(median);
}

export const timeOurs =
  (ours: Ours): Timed =>
  async (repeats) => {
    await Promise.all(Array.from({ length: repeats }, ours.launch));
  };

/** Judges a hand-written peer's first launch, and readies it for a race. */
export async function timeRaw(problem: Problem, raw: RawLaunch): Promise<Timed> {
  const timed: Timed = (repeats) => {
    for (let i = 0; i < repeats; i++) raw.launch();
    return raw.finish();
  };
  await timed(1);
  const result = (problem.args[problem.output] as Data).slice();
  await raw.read(result);
  judge(problem, 'The peer', result);
  return timed;
}
