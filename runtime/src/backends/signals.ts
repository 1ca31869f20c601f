// Keeps the process's signals with Node. The compilers inside drivers were written as programs of
// their own, and install handlers that swallow a signal or later bring back an outdated handler.
import { importEntry } from './imports';
import { imageOf, once, RTLD_NOW, system } from './system';
import type { Work } from './work';

const SIGFPE = 8;
/** PoCL needs its own handler of SIGFPE, to survive a kernel's division by zero. */
const SIGNALS = Array.from({ length: 31 }, (_, i) => i + 1).filter((signal) => signal !== SIGFPE);
/** Room for any system's `struct sigaction`. Each starts with the handler and then the mask. */
const ACTION_WORDS = 32;
const SIG_IGN = 1n;
const LOOK_MS = 5;

const posix = once(() => system({ sigaction: 'ipp', sched_yield: '' }));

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

/**
 * Makes a library's calls of `signal()` do nothing. NVRTC takes SIGINT and SIGTERM for part of its first
 * compilation, and one that arrives then cannot be had back.
 */
export function denySignals(handle: bigint): void {
  // That one takes no arguments and gives 0, which reads as SIG_DFL.
  importEntry(handle, 'signal')?.fill(posix().sched_yield.address());
}
