// A process that answers requests, so that it starts once, and its crash or hang stops nothing else.
// A request is a line of JSON. The reply is a line of JSON after "reply ", since libraries print too.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Unavailable, WrongResult } from '../errors';

export type Reply =
  { answer: unknown } | { unavailable: string } | { wrong: string } | { error: string };

/** A peer's answer. */
export interface Timing {
  seconds: number;
  versions: Record<string, string>;
}

const REPLY = 'reply ';
const running = new Set<ChildProcessWithoutNullStreams>();

export function stopWorkers(): void {
  for (const child of running) child.kill('SIGKILL');
}

export class Worker {
  private child?: ChildProcessWithoutNullStreams;
  private settle?: (reply: Reply) => void;

  constructor(
    private readonly command: string,
    private readonly args: string[],
    private readonly limitSeconds: number,
  ) {}

  /** One request at a time. */
  async ask<Answer>(request: object): Promise<Answer> {
    const child = (this.child ??= this.start());
    const timer = setTimeout(() => {
      this.lose(child, { error: `It gave no answer in ${this.limitSeconds} s.` });
      child.kill('SIGKILL');
    }, 1000 * this.limitSeconds);
    const reply = await new Promise<Reply>((resolve) => {
      this.settle = resolve;
      child.stdin.write(`${JSON.stringify(request)}\n`);
    });
    clearTimeout(timer);
    if ('answer' in reply) return reply.answer as Answer;
    if ('unavailable' in reply) throw new Unavailable(reply.unavailable);
    if ('wrong' in reply) throw new WrongResult(reply.wrong);
    // An error may have spoilt its device, so the next request gets a new process.
    this.stop();
    throw new Error(reply.error);
  }

  stop(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }

  private lose(child: ChildProcessWithoutNullStreams, reply: Reply): void {
    if (this.child !== child) return;
    this.child = undefined;
    this.settle?.(reply);
  }

  private start(): ChildProcessWithoutNullStreams {
    const child = spawn(this.command, this.args);
    running.add(child);
    let lastWords = '';
    child.stderr.on('data', (data) => (lastWords = `${lastWords}${data}`.slice(-500)));
    // A broken pipe is reported by the events below.
    child.stdin.on('error', () => {});
    child.on('error', ({ message }) =>
      this.lose(child, { unavailable: `${this.command} could not be started (${message}).` }),
    );
    child.on('close', (code, signal) => {
      running.delete(child);
      this.lose(child, { error: `Its process ended (${signal ?? code}). ${lastWords.trim()}` });
    });
    createInterface(child.stdout).on('line', (line) => {
      if (this.child === child && line.startsWith(REPLY))
        this.settle?.(JSON.parse(line.slice(REPLY.length)));
    });
    return child;
  }
}
