// `process.exit` waits for the thread pool, where a driver's compiler may need another minute.
import { isatty } from 'node:tty';
import { isMainThread } from 'node:worker_threads';
import { system } from './system';

function exitAtOnce(code: number): void {
  if (isatty(0)) process.stdin.setRawMode(false);
  system({ _exit: 'i:v' }, process.platform === 'win32' ? 'ucrtbase.dll' : null)._exit(code);
}

/** Node calls `reallyExit` after the last listener of `exit`, so the app's all run. */
const skipWaiting = (): void => void Reflect.set(process, 'reallyExit', exitAtOnce);

/** Lets `process.exit` end the process without waiting for this work. */
export async function abandonable<Result>(work: Promise<Result>): Promise<Result> {
  if (isMainThread) process.on('exit', skipWaiting);
  try {
    return await work;
  } finally {
    process.off('exit', skipWaiting);
  }
}
