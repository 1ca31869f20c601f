// Device times, from events' profiling counters.
import { system } from '../system';

/** Apple's driver counts in Mach ticks, which are nanoseconds only on Intel. */
function nanosecondsPerTick(platformName: string): number {
  if (platformName !== 'Apple') return 1;
  const ratio = new Uint32Array(2);
  system({ mach_timebase_info: 'p' }).mach_timebase_info(ratio);
  return ratio[0] / ratio[1];
}

/** Turns readings into ms since the first, because a double cannot hold nanoseconds since 1970. */
export function clockOf(platformName: string): (ticks: bigint) => number {
  const tick = nanosecondsPerTick(platformName) / 1e6;
  let [origin, time] = [0n, 0];
  // Apple's driver may give 0 for a marker. The time then stands still.
  return (ticks) => (ticks ? (time = Number(ticks - (origin ||= ticks)) * tick) : time);
}
