// The garbage collector cannot see device memory, so a forgotten Vector looks tiny to it. It does count
// ArrayBuffers, and one that is never touched takes no pages. So such ballast prompts it as memory grows.
import { totals } from '../stats';

/** V8 starts a collection when ArrayBuffers have grown by 64 MiB. */
const BALLAST_BYTES = 80 << 20;
const MOST_BALLAST = 8;
const LEAST_GROWTH = 64 << 20;
const PATIENCE_MS = 250;

const ballast: ArrayBuffer[] = [];
const witness = new FinalizationRegistry(() => (ballast.length = 0));
/** Memory that only a collection frees. */
let lingering = 0;
/** What was held at the last prompt, less what has been collected since. */
let mark = 0;

function prompt(): void {
  witness.register({}, 0);
  try {
    if (ballast.length < MOST_BALLAST) ballast.push(new ArrayBuffer(BALLAST_BYTES));
  } catch {
    // The engine has collected before it refused.
  }
}

/** A program that frees its own memory seldom passes its peak, and so pays nothing. */
export function noteGrowth(): void {
  const held = totals.liveBytes + lingering;
  if (held < mark + Math.max(LEAST_GROWTH, mark / 4)) return;
  mark = held;
  prompt();
}

export function noteCollected(bytes: number): void {
  mark = Math.max(mark - bytes, 0);
}

const watched = /* @__PURE__ */ new FinalizationRegistry((resolve: () => void) => resolve());

export const whenCollected = (target: object): Promise<void> =>
  new Promise((resolve) => watched.register(target, resolve));

export async function linger(bytes: number, collected: Promise<unknown>): Promise<void> {
  lingering += bytes;
  await collected;
  lingering -= bytes;
  noteCollected(bytes);
}

/** Resolves after a collection, or when none has come in time. */
export async function collection(): Promise<void> {
  prompt();
  for (const end = performance.now() + PATIENCE_MS; ballast.length && performance.now() < end;)
    await new Promise((resolve) => setTimeout(resolve, 1));
}
