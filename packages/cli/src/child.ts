// Runs a program as a child that gets each signal once, as if it had been started directly.
import { spawn, type ChildProcess } from 'node:child_process';
import { constants } from 'node:os';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'] as const;
/** Shells and service managers take these for an orderly end. */
const RAISED_AGAIN = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** A signal to the group reaches the witness and us together. One to the witness alone is forgotten. */
const TOGETHER_MS = 1000;

/**
 * Ctrl+C goes to the whole process group, and `kill` or `docker stop` to one process. Node does not
 * say which it was. So an idle `cat` stands in the group, and a signal that ends it was for all.
 */
class Witness {
  private readonly seen = new Map<NodeJS.Signals, number>();
  private current = this.start();

  /** Gives the function that ends it, and waits until its end has been noted. */
  private start(): () => Promise<unknown> {
    const cat = spawn('/bin/cat', { stdio: ['pipe', 'ignore', 'ignore'] });
    const ended = new Promise((resolve) => cat.on('error', resolve).on('exit', resolve));
    const end = (): Promise<unknown> => (cat.stdin.destroy(), ended);
    cat.on('exit', (_, signal) => {
      if (signal) this.seen.set(signal, performance.now());
      if (signal && this.current === end) this.current = this.start();
    });
    return end;
  }

  async saw(signal: NodeJS.Signals): Promise<boolean> {
    const end = this.current;
    this.current = this.start();
    await end();
    const time = this.seen.get(signal) ?? -Infinity;
    this.seen.delete(signal);
    return performance.now() - time < TOGETHER_MS;
  }

  stop(): void {
    void this.current();
    this.current = async () => {};
  }
}

/** Gives the function that stops it. */
function forwardSignals(child: ChildProcess): () => void {
  // On Windows the child has had the console's Ctrl+C, and any signal would end it at once.
  if (process.platform === 'win32') {
    process.on('SIGINT', () => {});
    return () => {};
  }
  let witness: Witness | undefined = new Witness();
  let queue = Promise.resolve();
  for (const signal of FORWARDED)
    process.on(signal, () => {
      queue = queue.then(async () => {
        if (witness && !(await witness.saw(signal))) child.kill(signal);
      });
    });
  return () => {
    witness?.stop();
    witness = undefined;
  };
}

/** A shell stops its script only if the command itself was ended by the signal. */
function endBy(signal: NodeJS.Signals): void {
  process.on('exit', () => {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

/** Gives the status that this process should end with. */
export function runNode(args: string[], variables: Record<string, string>): Promise<number> {
  const env = { ...process.env, ...variables };
  const child = spawn(process.execPath, args, { stdio: 'inherit', env });
  const stop = forwardSignals(child);
  return new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => {
      if (signal && RAISED_AGAIN.includes(signal)) endBy(signal);
      resolve(code ?? 128 + constants.signals[signal!]);
    });
  }).finally(stop);
}
