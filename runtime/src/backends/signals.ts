// Keeps the process's signals with Node. The compilers inside drivers were written as programs of
// their own, and install handlers that swallow a signal or later bring back an outdated handler.
import { imageOf, koffi, once, RTLD_NOW, system } from './system';
import type { Work } from './work';

const SIGFPE = 8;
/** PoCL needs its own handler of SIGFPE, to survive a kernel's division by zero. */
const SIGNALS = Array.from({ length: 31 }, (_, i) => i + 1).filter((signal) => signal !== SIGFPE);
/** Room for any system's `struct sigaction`. Each starts with the handler and then the mask. */
const ACTION_WORDS = 32;
const SIG_IGN = 1n;
const LOOK_MS = 5;

const posix = once(() =>
  system({ sigaction: 'ipp', mprotect: 'qzi', getpagesize: '', sched_yield: '' }),
);

function actionOf(signal: number): BigUint64Array {
  const action = new BigUint64Array(ACTION_WORDS);
  posix().sigaction(signal, null, action);
  return action;
}

/** Where Node's own handlers are. libuv may be a library of its own. */
const ownImages = once(() => {
  const { dlopen, dlsym } = system({ dlopen: 'hi:q', dlsym: 'qs:q' });
  const program = dlopen(0, RTLD_NOW);
  return ['napi_get_version', 'uv_signal_start'].map(
    (name) => imageOf(BigInt(dlsym(program, name))).start,
  );
});

/** Puts back the earlier action if a driver has changed it. Gives the one that is now in force. */
function restore(signal: number, earlier: BigUint64Array): BigUint64Array {
  const action = actionOf(signal);
  const [[was, wasMask], [handler, mask]] = [earlier, action];
  // A handler that was put back with `signal()` has lost its mask and its flags.
  const isSpoilt =
    handler === was
      ? (wasMask & ~mask) !== 0n
      : handler > SIG_IGN && !ownImages().includes(imageOf(handler).start);
  if (isSpoilt) posix().sigaction(signal, earlier, null);
  return isSpoilt ? earlier : action;
}

/** Undoes what the drivers that `work` calls do to handlers. It looks often, since the app may add listeners meanwhile. */
export function* keepingSignals<Result>(work: Work<Result>): Work<Result> {
  if (process.platform === 'win32') return yield* work;
  let actions = SIGNALS.map(actionOf);
  const look = (): unknown => (actions = actions.map((earlier, i) => restore(SIGNALS[i], earlier)));
  const timer = setInterval(look, LOOK_MS);
  try {
    return yield* work;
  } finally {
    clearInterval(timer);
    look();
  }
}

const DYNAMIC = { relocationBytes: 2n, strings: 5n, symbols: 6n, relocations: 23n };
const ENTRY_BYTES = 24n;
const READ_WRITE = 3;

const wordAt = (address: bigint): bigint => BigInt(koffi.decode(address, 'uint64'));

/**
 * Makes a library's calls of `signal()` do nothing, by way of its table of imports. NVRTC takes SIGINT
 * and SIGTERM for part of its first compilation, and one that arrives then cannot be had back.
 * `handle` is from glibc's `dlopen`, and points at the library's `link_map`.
 */
export function denySignals(handle: bigint): void {
  const base = wordAt(handle);
  const dynamic = new Map<bigint, bigint>();
  for (let at = wordAt(handle + 16n); wordAt(at); at += 16n)
    dynamic.set(wordAt(at), wordAt(at + 8n));
  const [bytes, strings, symbols, first] = Object.values(DYNAMIC).map((tag) => dynamic.get(tag)!);
  for (let at = first; at < first + bytes; at += ENTRY_BYTES) {
    const symbol = symbols + ENTRY_BYTES * (wordAt(at + 8n) >> 32n);
    if (koffi.decode.string(strings + BigInt.asUintN(32, wordAt(symbol))) !== 'signal') continue;
    const { mprotect, getpagesize, sched_yield } = posix();
    const slot = base + wordAt(at);
    // That one takes no arguments and gives 0, which reads as SIG_DFL.
    if (mprotect(slot - (slot % BigInt(getpagesize())), 1, READ_WRITE) === 0)
      koffi.encode(slot, 'uint64', sched_yield.address());
  }
}
