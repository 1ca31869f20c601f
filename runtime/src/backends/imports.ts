// Changes what one loaded library gets for a symbol, by way of its global offset table. It needs glibc.
import { koffi, once, system } from './system';

const DYNAMIC = { strings: 5n, symbols: 6n };
/** The tags of the address and the size of the relocations of functions, and of those of variables. */
const RELOCATIONS = [
  [23n, 2n],
  [7n, 8n],
];
const SYMBOL_BYTES = 24n;
const READ_WRITE = 3;

const libc = once(() => system({ mprotect: 'qzi', getpagesize: '' }));

export const wordsAt = (address: bigint, count: number): BigUint64Array =>
  new BigUint64Array(koffi.view(address, 8 * count));

/** Where a library keeps the address of a symbol that it imports, made writable. `handle` is from `dlopen`, and points at its `link_map`. */
export function importEntry(handle: bigint, name: string): BigUint64Array | undefined {
  const [base, , dynamic] = wordsAt(handle, 3);
  const tags = new Map<bigint, bigint>();
  for (let at = dynamic; !tags.has(0n); at += 16n) {
    const [tag, value] = wordsAt(at, 2);
    tags.set(tag, value);
  }
  const [strings, symbols] = Object.values(DYNAMIC).map((tag) => tags.get(tag)!);
  const nameOf = (symbol: bigint): string =>
    koffi.decode.string(strings + BigInt(koffi.decode(symbols + symbol * SYMBOL_BYTES, 'uint32')));
  for (const [start, bytes] of RELOCATIONS.map((pair) => pair.map((tag) => tags.get(tag)))) {
    const relocations = start && bytes ? wordsAt(start, Number(bytes / 8n)) : [];
    for (let i = 0; i < relocations.length; i += 3) {
      const symbol = relocations[i + 1] >> 32n;
      if (!symbol || nameOf(symbol) !== name) continue;
      const entry = base + relocations[i];
      const page = entry - (entry % BigInt(libc().getpagesize()));
      return libc().mprotect(page, 1, READ_WRITE) === 0 ? wordsAt(entry, 1) : undefined;
    }
  }
  return undefined;
}
