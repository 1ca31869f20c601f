// Prints what a kernel gave the console.
import {
  digest,
  LOG_HEAD_WORDS,
  LOG_LINES,
  type Artifact,
  type Log,
  type Logged,
} from '../artifact';
import { bytesOf } from '../memory/elements';
import { decode } from '../memory/scalars';
import { makeView, Storage, type View } from '../memory/storage';

/** The call's number, then the thread's x, y and z. */
const LINE_HEAD_WORDS = 4;

export function logView({ words }: Log): View {
  const length = LOG_HEAD_WORDS + (LOG_LINES[0] + LOG_LINES[1]) * words;
  return makeView(new Storage(4 * length), 'u32', 0, length);
}

function valuesOf(log: Log, line: Uint32Array): unknown[] {
  const memory = new DataView(line.buffer, line.byteOffset);
  let at = 4 * LINE_HEAD_WORDS;
  const next = (type: Parameters<typeof decode>[0]['type']): unknown => {
    const value = decode({ type }, memory, at);
    at += type.endsWith('64') ? 8 : 4;
    return value;
  };
  function fill(part: Logged): unknown {
    if (typeof part === 'string') return part;
    if ('joined' in part) return part.joined.map((inner) => String(fill(inner))).join('');
    if ('items' in part) return part.items.map(fill);
    if ('members' in part)
      return Object.fromEntries(part.members.map(([name, member]) => [name, fill(member)]));
    if (part.type !== 'text' && part.type !== 'whole') return next(part.type);
    const first = next(part.type === 'text' ? 'i32' : 'f32') as number;
    if (part.type === 'text') return log.strings.find((text) => digest(text) === first);
    const low = next('i32') as number;
    return Math.abs(first) < 2 ** 54 ? Math.trunc(first) + ((low - (first | 0)) | 0) : first;
  }
  return log.calls[line[0]].args.map(fill);
}

async function print({ name, log }: Artifact, storage: Storage): Promise<void> {
  const { words, calls } = log!;
  const head = new Uint32Array(LOG_HEAD_WORDS);
  await storage.read(0, bytesOf(head));
  const [printed, asserted] = LOG_LINES.map((most, part) => Math.min(head[part], most) * words);
  const dropped = head[LOG_LINES.length];
  const all = new Uint32Array(printed + asserted);
  await storage.read(head.byteLength, bytesOf(all.subarray(0, printed)));
  await storage.read(head.byteLength + 4 * LOG_LINES[0] * words, bytesOf(all.subarray(printed)));
  const lines = Array.from({ length: all.length / words }, (_, i) =>
    all.subarray(i * words, (i + 1) * words),
  );
  // The sort is stable, so each thread's lines stay in their order, with its assertions last.
  for (const line of lines.sort((a, b) => a[3] - b[3] || a[2] - b[2] || a[1] - b[1])) {
    const { method } = calls[line[0]];
    if (method === 'assert') console.assert(false, ...valuesOf(log!, line));
    else console[method](...valuesOf(log!, line));
  }
  if (dropped > 0) console.warn(`${name} printed ${dropped} more lines than a launch keeps.`);
}

/** Prints even after a failure, which is when the lines are most wanted. */
export function printAfter(
  launched: Promise<void>,
  artifact: Artifact,
  { storage }: View,
): Promise<void> {
  const printed = (): Promise<void> => print(artifact, storage).finally(() => storage.release());
  return launched.then(printed, async (failure) => {
    await printed().catch(() => {});
    throw failure;
  });
}
