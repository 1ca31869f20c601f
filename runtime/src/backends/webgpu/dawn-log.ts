// Dawn warns on C's `stderr` of every Vulkan driver that it passes over, and has no switch for that.
// Redirecting the process's stream would swallow what other threads write meanwhile. So only Dawn's
// own reference to `stderr` is pointed elsewhere: its entry in the library's global offset table.
import { bind, koffi } from '../ffi';

const LOADED_ALREADY = 1 | 4;
const READ_AND_WRITE = 1 | 2;
const DYNAMIC = { strings: 5n, symbols: 6n, relocations: 7n, relocationBytes: 8n };
const SYMBOL_BYTES = 24n;
/** A thread that has held the entry for longer has been terminated. */
const PATIENCE_MS = 3000;

const libc = bind(koffi.load(null), {
  dlopen: 'si:h',
  dlsym: 'hs:h',
  getpagesize: '',
  mprotect: 'hzi',
  calloc: 'zz:h',
  free: 'h:v',
  open_memstream: 'hh:h',
  fclose: 'h',
});

const wordsAt = (address: bigint, count: number): BigUint64Array =>
  new BigUint64Array(koffi.view(address, 8 * count));
const textAt = (address: bigint): string => koffi.decode(address, 'char', -1);

/** Where a loaded ELF library keeps the address of a variable that it imports. */
function importEntry(library: string, name: string): BigUint64Array | undefined {
  const linkMap = BigInt(libc.dlopen(library, LOADED_ALREADY));
  if (!linkMap) return undefined;
  const [base, , dynamic] = wordsAt(linkMap, 3);
  const tags = new Map<bigint, bigint>();
  for (let at = dynamic; !tags.has(0n); at += 16n) {
    const [tag, value] = wordsAt(at, 2);
    tags.set(tag, value);
  }
  const [strings, symbols, start, bytes] = Object.values(DYNAMIC).map((tag) => tags.get(tag)!);
  const relocations = wordsAt(start, Number(bytes / 8n));
  for (let i = 0; i < relocations.length; i += 3) {
    const symbol = relocations[i + 1] >> 32n;
    if (!symbol) continue;
    if (textAt(strings + BigInt(koffi.decode(symbols + symbol * SYMBOL_BYTES, 'uint32'))) !== name)
      continue;
    const entry = base + relocations[i];
    const page = entry - (entry % BigInt(libc.getpagesize()));
    return libc.mprotect(page, 1, READ_AND_WRITE) === 0 ? wordsAt(entry, 1) : undefined;
  }
  return undefined;
}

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
  const entry = !process.versions.electron && importEntry(library, 'stderr');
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
    const log = textAt(held[1]);
    libc.free(held[1]);
    libc.free(own);
    note(log);
  }
}
