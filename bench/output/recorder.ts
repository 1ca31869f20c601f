// Collects the results, and shows them as they come: the table on stdout, all else on stderr.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reasonOf, Unavailable, WrongResult } from '../errors';
import type { Machine } from '../machine';
import type { Options } from '../options';
import { FORMAT, type Place, type Results, type Row } from '../results';
import { chartOf } from './chart';
import { placeOf } from './format';
import { TABLE_HEAD, tableLine } from './table';

const ERASE_LINE = '\r\x1b[K';

export class Recorder {
  readonly results: Results;
  /** The benchmarks that have begun. */
  started = 0;
  private step = '';

  constructor(
    private readonly options: Options,
    machine: Machine,
  ) {
    this.results = {
      format: FORMAT,
      date: new Date().toISOString(),
      small: options.small,
      machine,
      peers: {},
      rows: [],
      skipped: [],
      failures: [],
    };
    const found = machine.devices.map(({ id, name }) => `${id}: ${name}`).join('; ');
    console.log(`Node ${machine.node}, ${machine.cpu}; ${found}\n\n${TABLE_HEAD}`);
  }

  beginSuite(suite: string): void {
    const { suites } = this.options;
    this.step = `suite ${suites.indexOf(suite) + 1} of ${suites.length}`;
    this.progress({ suite });
  }

  beginBenchmark(place: Place): void {
    this.started++;
    this.progress(place);
  }

  add(row: Row): void {
    this.results.rows.push(row);
    this.eraseProgress();
    console.log(tableLine(row));
    this.save();
  }

  skip(place: Place, reason: string): void {
    const isKnown = this.results.skipped.some(
      (skip) => skip.peer === place.peer && skip.reason === reason,
    );
    this.results.skipped.push({ ...place, reason });
    if (!place.peer) this.say(`Skipped ${placeOf(place)}: ${reason}`);
    else if (!isKnown) this.say(`Skipped ${place.peer}: ${reason}`);
  }

  /** Records what was thrown, as a skip or a failure. */
  trouble(place: Place, error: unknown): void {
    const reason = reasonOf(error);
    if (error instanceof Unavailable) return this.skip(place, reason);
    this.results.failures.push({ ...place, reason, wrong: error instanceof WrongResult });
    this.say(`FAILED ${placeOf(place)}: ${reason}`);
    this.save();
  }

  finish(): void {
    const { rows, failures } = this.results;
    this.save();
    if (this.started === 0) this.say('No benchmark ran: none that can run here was selected.');
    const [met, missed] = [true, false].map((was) => rows.filter((row) => row.met === was).length);
    this.say(
      `\nRows: ${rows.length}. Targets: ${met} met, ${missed} missed. Failures: ${failures.length}.`,
    );
    for (const failure of failures)
      this.say(`  ${placeOf(failure)}: ${failure.reason.split('\n')[0]}`);
    this.say(`Wrote results.json and chart.svg in ${this.options.out}.`);
  }

  /** It is called for every row, so that a driver's crash loses nothing. */
  private save(): void {
    const { results, options } = this;
    writeFileSync(join(options.out, 'results.json'), `${JSON.stringify(results, null, 2)}\n`);
    writeFileSync(join(options.out, 'chart.svg'), chartOf(results));
  }

  private progress(place: Place): void {
    const line = `[${this.step}, ${process.uptime().toFixed(0)} s] ${placeOf(place)}`;
    const { isTTY, columns } = process.stderr;
    process.stderr.write(isTTY ? ERASE_LINE + line.slice(0, (columns || 80) - 1) : `${line}\n`);
  }

  private eraseProgress(): void {
    if (process.stderr.isTTY) process.stderr.write(ERASE_LINE);
  }

  private say(line: string): void {
    this.eraseProgress();
    console.error(line);
  }
}
