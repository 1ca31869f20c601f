// Where an instrumented closure has got to, and how a report says so.
import type { Artifact, LaunchValues } from '../../artifact';
import type { ErrorCode } from '../../errors';

/** With a `site`, the message gets the calls that led there. */
export type Report = (code: ErrorCode, message: string, site?: number) => never;

export class Threads {
  /** The running thread's number in the launch, counted from 1. */
  protected running = 0;
  /** Grows at each barrier and with each block. */
  protected epoch = 0;
  protected blockEpoch = 0;
  private firstOfBlock = 0;
  private readonly blockSize: number[];
  private readonly grid: number[];
  private readonly volume: number;

  constructor(
    protected readonly artifact: Artifact,
    protected readonly values: LaunchValues,
    protected readonly report: Report,
  ) {
    const sizes = values.slice(artifact.params.length);
    // Each thread of a kernel that has no blocks counts as one.
    [this.grid, this.blockSize] = artifact.wholeBlocks
      ? [sizes.slice(3, 6), sizes.slice(6, 9)]
      : [sizes.slice(0, 3), [1, 1, 1]];
    this.volume = this.blockSize[0] * this.blockSize[1] * this.blockSize[2];
  }

  block(x: number, y: number, z: number): void {
    this.running = this.firstOfBlock =
      ((x + this.grid[0] * (y + this.grid[1] * z)) * this.volume + 1) | 0;
    this.blockEpoch = ++this.epoch;
  }

  thread(number: number): void {
    this.running = (this.firstOfBlock + number) | 0;
  }

  barrier(): void {
    this.epoch++;
  }

  protected nameOf(thread: number): string {
    const position = (number: number, [x, y, z]: number[]): string => {
      const parts = [number % x, Math.floor(number / x) % y, Math.floor(number / x / y)];
      return y * z === 1 ? String(parts[0]) : `(${parts.slice(0, z > 1 ? 3 : 2).join(', ')})`;
    };
    const number = (thread - 1) >>> 0;
    const block = position(Math.floor(number / this.volume), this.grid);
    return this.artifact.wholeBlocks
      ? `thread ${position(number % this.volume, this.blockSize)} of block ${block}`
      : `thread ${block}`;
  }

  who(): string {
    return `${this.nameOf(this.running)} of ${this.artifact.name}`;
  }

  protected placeOf(site: number): string {
    const { file = this.artifact.file, line, column } = this.artifact.sites[site - 1];
    return `${file}:${line}:${column}`;
  }

  protected textOf(site: number): string {
    return this.artifact.sites[site - 1].text;
  }
}
