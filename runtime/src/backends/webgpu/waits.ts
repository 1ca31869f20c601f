// Firefox looks for finished work only every 100 ms, and whenever something is submitted. So a wait
// that lasts is helped along with empty submissions.

const FIRST_NUDGE_MS = 2;
/** Nudges thin out, so that they delay the end of a wait by about this share of its length. */
const LATENESS = 1 / 8;
const POLL_MS = 100;

export class Waits {
  /** When each began, the oldest first. */
  private readonly pending = new Set<{ start: number }>();
  /** It is left to run out, which costs less than one timer for each wait. */
  private timer?: ReturnType<typeof setTimeout>;
  private delay = 0;

  constructor(private readonly device: GPUDevice) {}

  for<Result>(answer: Promise<Result>): Promise<Result> {
    const wait = { start: performance.now() };
    const end = (): unknown => this.pending.delete(wait);
    this.pending.add(wait);
    answer.then(end, end);
    if (this.delay !== FIRST_NUDGE_MS) this.schedule(FIRST_NUDGE_MS);
    return answer;
  }

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.nudge, (this.delay = delay));
    this.timer.unref?.();
  }

  private readonly nudge = (): void => {
    this.delay = 0;
    const [oldest] = this.pending;
    if (!oldest) return;
    const waited = performance.now() - oldest.start;
    if (waited >= FIRST_NUDGE_MS / 2) this.device.queue.submit([]);
    this.schedule(Math.min(Math.max(waited * LATENESS, FIRST_NUDGE_MS), POLL_MS));
  };
}
