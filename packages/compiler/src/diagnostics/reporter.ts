import type { Span } from '../ir/nodes';
import {
  CATALOGUE,
  type ArgumentsOf,
  type Category,
  type DiagnosticCode,
  type Wording,
} from './catalogue';

/** A further place that explains a diagnostic. Lines and columns count from 1. */
export interface Note {
  message: string;
  line: number;
  column: number;
}

/** A build error. Lines and columns count from 1. */
export interface Diagnostic {
  code: DiagnosticCode;
  category: Category;
  message: string;
  fix: string;
  file: string;
  line: number;
  column: number;
  /** The source around the error, with the place marked. */
  frame: string;
  notes: Note[];
}

/** A diagnostic that is not tied to a file yet. Thrown, it abandons one construct. */
export class Problem {
  readonly notes: Note[] = [];

  constructor(
    readonly code: DiagnosticCode,
    readonly at: Span,
    readonly wording: Wording,
  ) {}

  note(message: string, at: Span): this {
    this.notes.push({ message, line: at.start.line, column: at.start.column + 1 });
    return this;
  }
}

export function problem<Code extends DiagnosticCode>(
  code: Code,
  at: Span,
  ...args: ArgumentsOf<Code>
): Problem {
  const word = CATALOGUE[code].word as (...args: unknown[]) => Wording;
  return new Problem(code, at, word(...args));
}

const FRAME_WIDTH = 120;

function frame(lines: string[], { start, end }: Span): string {
  const first = Math.max(1, start.line - 1);
  const last = Math.min(lines.length, start.line + 1);
  const gutter = String(last).length;
  // A minified line is shown only around the error.
  const skip = start.column > FRAME_WIDTH ? start.column - FRAME_WIDTH / 4 : 0;
  const rows: string[] = [];
  for (let line = first; line <= last; line++) {
    const text = lines[line - 1].slice(skip, skip + FRAME_WIDTH + 40);
    const mark = line === start.line ? '>' : ' ';
    rows.push(`${mark} ${String(line).padStart(gutter)} | ${text}`.trimEnd());
    if (line !== start.line) continue;
    const lead = text.slice(0, start.column - skip).replace(/[^\t]/g, ' ');
    const stop = end.line === line ? Math.min(end.column - skip, text.length) : text.length;
    rows.push(`  ${' '.repeat(gutter)} | ${lead}${'^'.repeat(Math.max(1, stop - lead.length))}`);
  }
  return rows.join('\n');
}

/** Collects the problems of one file. */
export class Reporter {
  private readonly problems = new Map<string, Problem>();
  /** Counts repeats too, so that a second kernel notices an error in a helper that they share. */
  count = 0;

  constructor(
    readonly file: string,
    readonly source: string,
  ) {}

  report(found: Problem): void {
    this.count++;
    const key = `${found.at.start.index} ${found.wording.message}`;
    if (!this.problems.has(key)) this.problems.set(key, found);
  }

  /** Runs `action`. If it throws a problem, reports that and goes on with `fallback`. */
  recover<Result>(action: () => Result, fallback: Result): Result {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Problem) || error.code === 'too-complex') throw error;
      this.report(error);
      return fallback;
    }
  }

  text({ start, end }: Span): string {
    return this.source.slice(start.index, end.index).replace(/\s+/g, ' ');
  }

  diagnostics(): Diagnostic[] {
    if (this.problems.size === 0) return [];
    const lines = this.source.split(/\r\n|[\n\r\u2028\u2029]/);
    return [...this.problems.values()]
      .sort((a, b) => a.at.start.index - b.at.start.index)
      .map(({ code, at, wording, notes }) => ({
        code,
        category: CATALOGUE[code].category,
        ...wording,
        file: this.file,
        line: at.start.line,
        column: at.start.column + 1,
        frame: frame(lines, at),
        notes,
      }));
  }
}
