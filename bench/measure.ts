// Timing.

/** Runs some work `repeats` times, and waits for it. It may return the seconds that count. */
export type Timed = (repeats: number) => Promise<number | void> | number | void;

export interface Rounds {
  repeats: number;
  rounds: number;
}

/** An engine optimises a function only after some thousand calls, so a contender first runs for `warmUp` seconds. */
const USUAL = { seconds: 0.05, rounds: 9, warmUp: 0.5 };
const BRIEF = { seconds: 0.005, rounds: 3, warmUp: 0 };
/** Work that takes this long a run gets only a brief race's rounds. */
const SLOW_SECONDS = 0.25;

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

async function seconds(work: Timed, repeats: number): Promise<number> {
  const start = performance.now();
  const own = await work(repeats);
  return (own ?? (performance.now() - start) / 1000) / repeats;
}

/** Warms some work up, and finds the repeats that fill a round. */
async function calibrate(work: Timed, plan: typeof USUAL, fixed?: Rounds): Promise<Rounds> {
  if (fixed) {
    for (let i = 0; i < 2; i++) await work(fixed.repeats);
    return {
      ...fixed,
      rounds: plan === BRIEF ? Math.min(fixed.rounds, plan.rounds) : fixed.rounds,
    };
  }
  await work(1);
  const single = await seconds(work, 1);
  if (single > SLOW_SECONDS) return { repeats: 1, rounds: BRIEF.rounds };
  for (const end = performance.now() + 1000 * plan.warmUp; performance.now() < end;)
    await work(Math.ceil(plan.seconds / single));
  // One run's time includes a whole wait, so the estimate is made again from a series.
  const each = await seconds(work, Math.ceil(plan.seconds / single));
  return { repeats: Math.ceil(plan.seconds / each), rounds: plan.rounds };
}

/** The median seconds of one run of each contender. They take turns, so that drift hits all alike. */
export async function race(contenders: Timed[], fixed?: Rounds, brief = false): Promise<number[]> {
  const plans: Rounds[] = [];
  for (const work of contenders) plans.push(await calibrate(work, brief ? BRIEF : USUAL, fixed));
  const times = contenders.map((): number[] => []);
  for (let round = 0; plans.some(({ rounds }) => round < rounds); round++) {
    for (const [i, { repeats, rounds }] of plans.entries())
      if (round < rounds) times[i].push(await seconds(contenders[i], repeats));
  }
  return times.map(median);
}

/** Issues every call, and then waits for them all. */
export const pipelined =
  (call: () => Promise<unknown>): Timed =>
  async (repeats) => {
    await Promise.all(Array.from({ length: repeats }, () => call()));
  };

/** Waits for each call before the next. */
export const oneByOne =
  (call: () => Promise<unknown>): Timed =>
  async (repeats) => {
    for (let i = 0; i < repeats; i++) await call();
  };

export const looped =
  (call: () => unknown, finish?: () => Promise<unknown> | void): Timed =>
  async (repeats) => {
    for (let i = 0; i < repeats; i++) call();
    await finish?.();
  };
