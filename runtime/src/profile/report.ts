// Spans as a table, and as a trace in the Trace Event Format.
import type { Span } from './spans';

const PROFILE_FORMAT = 1;

/** Lines of aligned cells. The columns from `firstNumber` on are set to the right. */
export function columns(rows: string[][], firstNumber = Infinity): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, i) => cell[i < firstNumber ? 'padEnd' : 'padStart'](widths[i]))
      .join('  ')
      .trimEnd(),
  );
}

function groupsOf(spans: Span[], keyOf: (span: Span) => string): Span[][] {
  const groups = new Map<string, Span[]>();
  for (const span of spans)
    if (!groups.get(keyOf(span))?.push(span)) groups.set(keyOf(span), [span]);
  return [...groups.values()];
}

const msOf = (spans: Span[]): number => spans.reduce((sum, { start, end }) => sum + end - start, 0);

export function tableOf(spans: Span[]): string {
  const groups = groupsOf(spans, ({ kind, name, device }) => `${kind} ${name} ${device}`).sort(
    (a, b) => msOf(b) - msOf(a),
  );
  const section = (head: string[], kernels: boolean, rest: (group: Span[]) => string[]): string => {
    const rows = groups
      .filter(([{ kind }]) => (kind === 'kernel') === kernels)
      .map((group) => {
        const [{ name, device }] = group;
        return [name, device, String(group.length), msOf(group).toFixed(3), ...rest(group)];
      });
    return rows.length > 0 ? columns([head, ...rows], 2).join('\n') : '';
  };
  const sections = [
    section(['kernel', 'device', 'launches', 'total ms', 'mean ms', 'max ms'], true, (group) => [
      (msOf(group) / group.length).toFixed(3),
      group.reduce((most, span) => Math.max(most, msOf([span])), 0).toFixed(3),
    ]),
    section(['copy', 'device', 'count', 'total ms', 'MB', 'GB/s'], false, (group) => {
      const megabytes = group.reduce((sum, { bytes }) => sum + bytes! / 1e6, 0);
      return [megabytes.toFixed(3), msOf(group) > 0 ? (megabytes / msOf(group)).toFixed(2) : '-'];
    }),
    [...new Set(spans.flatMap(({ name, advice }) => (advice ? `${name} ${advice}.` : [])))].join(
      '\n',
    ),
  ];
  return sections.filter(Boolean).join('\n\n') || 'Nothing ran on a device.';
}

/** Moves spans of one clock to the host's. The one that was seen soonest tells the offset best. */
function onHostClock(spans: Span[]): Span[] {
  const offset = spans.reduce((least, { seen, end }) => Math.min(least, seen - end), Infinity);
  return spans.map((span) => ({ ...span, start: span.start + offset, end: span.end + offset }));
}

/** Slices of one track must not overlap, so those that would get another of the same name. */
function tracksOf(spans: Span[]): Span[][] {
  const tracks: Span[][] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const free = tracks.find((track) => track.at(-1)!.end <= span.start);
    if (!free?.push(span)) tracks.push([span]);
  }
  return tracks;
}

const trackName = ({ kind, queue }: Span): string =>
  `${queue === undefined ? 'calls' : queue ? `stream ${queue}` : 'main'}: ${kind}s`;

/** `threads` has the spans of each thread. In the trace, a process is a device of one of them. */
export function traceOf(threads: Span[][]): string {
  const devices = threads.flatMap((spans) =>
    groupsOf(spans, ({ device }) => device).map((own) =>
      groupsOf(own, ({ kind, queue }) => String(kind === 'kernel' && queue !== undefined)).flatMap(
        onHostClock,
      ),
    ),
  );
  const origin = devices.flat().reduce((least, { start }) => Math.min(least, start), Infinity);
  const microseconds = (ms: number): number => Math.round(1e6 * (ms - origin)) / 1000;
  let tid = 0;
  const traceEvents = devices.flatMap((spans, i) => {
    const pid = i + 1;
    const tracks = groupsOf(spans, trackName).flatMap(tracksOf);
    return [
      { ph: 'M', name: 'process_name', pid, args: { name: spans[0].device } },
      ...tracks.flatMap((track) => [
        { ph: 'M', name: 'thread_name', pid, tid: ++tid, args: { name: trackName(track[0]) } },
        ...track.map(({ kind, name, start, end, bytes }) => {
          const ts = microseconds(start);
          const dur = Number((microseconds(end) - ts).toFixed(3));
          return { ph: 'X', cat: kind, name, pid, tid, ts, dur, args: { bytes } };
        }),
      ]),
    ];
  });
  return JSON.stringify({ traceEvents, otherData: { superstepProfile: PROFILE_FORMAT } });
}
