// What a run found. results.json holds a `Results`.
import type { Machine } from './machine';

export const FORMAT = 1;

export type Unit = 's' | 'kB' | 'share of input' | 'ratio';

/** What one run does, from which its rate follows. */
export type Work = { bytes: number } | { flops: number };

export interface Measurement {
  ours: number;
  /** Of `ours` and `theirs`. Seconds, unless it is given. */
  unit?: Unit;
  peer?: string;
  theirs?: number;
  target?: Target;
  work?: Work;
}

/** The least speed, or a bound on `ours`. */
export type Target = { speed: number } | { atMost: number } | { under: number };

export interface Place {
  suite: string;
  benchmark?: string;
  device?: string;
  peer?: string;
}

export interface Row extends Place, Omit<Measurement, 'work'> {
  benchmark: string;
  unit: Unit;
  /** The peer's time over ours. */
  speed?: number;
  met?: boolean;
  rate?: { unit: 'GB/s' | 'TFLOP/s'; ours: number; theirs?: number };
}

export interface Skip extends Place {
  reason: string;
}

export interface Failure extends Skip {
  /** A wrong result, as against none. */
  wrong: boolean;
}

export interface Results {
  format: typeof FORMAT;
  date: string;
  /** Whether `--small` was given. */
  small: boolean;
  machine: Machine;
  /** The versions of the peers that ran. */
  peers: Record<string, string>;
  rows: Row[];
  skipped: Skip[];
  failures: Failure[];
}

function rateOf(work: Work, ours: number, theirs?: number): Row['rate'] {
  const [unit, amount] =
    'bytes' in work
      ? (['GB/s', work.bytes / 1e9] as const)
      : (['TFLOP/s', work.flops / 1e12] as const);
  return { unit, ours: amount / ours, theirs: theirs && amount / theirs };
}

function meets(target: Target, ours: number, speed = NaN): boolean {
  if ('speed' in target) return speed >= target.speed;
  return 'atMost' in target ? ours <= target.atMost : ours < target.under;
}

export function rowOf(
  place: Place & { benchmark: string },
  { ours, unit = 's', peer, theirs, target, work }: Measurement,
): Row {
  const speed = theirs === undefined ? undefined : theirs / ours;
  const met = target && meets(target, ours, speed);
  const rate = work && rateOf(work, ours, theirs);
  return { ...place, unit, ours, peer, theirs, speed, target, met, rate };
}

/** A peer that breaks is reported, but only its wrong answer fails the run. */
export const hasFailed = ({ failures }: Results): boolean =>
  failures.some(({ peer, wrong }) => wrong || !peer);
