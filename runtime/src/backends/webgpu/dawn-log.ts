// Dawn warns on C's `stderr` of every Vulkan driver that it passes over, and has no switch for that.
// Redirecting the process's stream would swallow what other threads write meanwhile. So only Dawn's
// own reference to `stderr` is pointed elsewhere: its entry in the library's global offset table.
import { bind, koffi } from '../ffi';
import { importEntry, wordsAt } from '../imports';

const LOADED_ALREADY = 1 | 4;
/** A thread that has held the entry for longer has been terminated. */
const PATIENCE_MS = 3000;

const libc = bind(koffi.load(null), {
  dlopen: 'si:h',
  dlsym: 'hs:h',
  calloc: 'zz:h',
  free: 'h:v',
  open_memstream: 'hh:h',
  fclose: 'h',
});

/** Workers share the library, so they take turns. */
async function claim(entry: BigUint64Array, usual: bigint, own: bigint): Promise<void> {
  for (let [holder, since] = [usual, Date.now()]; ;) {
    const expected = Date.now() - since > PATIENCE_MS ? holder : usual;
    const found = Atomics.compareExchange(entry, 0, expected, own);
    if (found === expected) return;
    if (found !== holder) [holder, since] = [found, Date.now()];
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

/** Calls `ask`, and gives `note` what the library prints until that returns. */
export async function withLogOf<Answer>(
  library: string,
  ask: () => Promise<Answer>,
  note: (log: string) => void,
): Promise<Answer> {
  // Electron allows no view of foreign memory.
  const handle = !process.versions.electron && BigInt(libc.dlopen(library, LOADED_ALREADY));
  const entry = handle && importEntry(handle, 'stderr');
  if (!entry) return ask();
  const usual = BigInt(libc.dlsym(0, 'stderr'));
  // The stream, its text and the text's length. They are C's, since they may outlive this thread.
  const own = BigInt(libc.calloc(3, 8));
  const held = wordsAt(own, 3);
  held[0] = BigInt(libc.open_memstream(own + 8n, own + 16n));
  await claim(entry, usual, own);
  try {
    return ask();
  } finally {
    Atomics.compareExchange(entry, 0, own, usual);
    libc.fclose(held[0]);
    const log = koffi.decode.string(held[1]);
    libc.free(held[1]);
    libc.free(own);
    note(log);
  }
}
