import type { Span } from '../ir/nodes';
import type { Observer } from '../ir/pass';
import { getOrInsert } from '../maps';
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
  file: string;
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
  /** Just past the code that is at fault. */
  endLine: number;
  endColumn: number;
  /** The source around the error, with the place marked. */
  frame: string;
  notes: Note[];
}

/** A diagnostic that is not tied to a file yet. Thrown, it abandons one construct. */
export class Problem {
  readonly notes: (Omit<Note, 'file'> & { file?: string })[] = [];

  constructor(
    readonly code: DiagnosticCode,
    readonly at: Span,
    readonly wording: Wording,
  ) {}

  note(message: string, at: Span): this {
    this.notes.push({
      message,
      file: at.filename,
      line: at.start.line,
      column: at.start.column + 1,
    });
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

/** Collects the problems of one file, and of what it imports. */
export class Reporter {
  private readonly problems = new Map<string, Problem>();
  /** Counts repeats too, so that a second kernel notices an error in a helper that they share. */
  count = 0;

  constructor(
    readonly file: string,
    readonly source: string,
    /** The sources of the imported modules, by file name. */
    readonly imported = new Map<string, string>(),
    /** Is shown the IR after each pass. */
    readonly observe?: Observer,
  ) {}

  /** A reporter for an attempt that may be thrown away. */
  fork(): Reporter {
    return new Reporter(this.file, this.source, this.imported, this.observe);
  }

  get first(): Problem | undefined {
    return [...this.problems.values()][0];
  }

  get all(): Problem[] {
    return [...this.problems.values()];
  }

  absorb(other: Reporter): void {
    for (const found of other.problems.values()) this.report(found);
  }

  private sourceOf({ filename }: Span): string {
    return filename === undefined ? this.source : this.imported.get(filename)!;
  }

  report(found: Problem): void {
    this.count++;
    const key = `${found.at.filename} ${found.at.start.index} ${found.wording.message}`;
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

  text(at: Span): string {
    return this.sourceOf(at).slice(at.start.index, at.end.index).replace(/\s+/g, ' ');
  }

  diagnostics(): Diagnostic[] {
    const lines = new Map<string | undefined, string[]>();
    const linesOf = (at: Span): string[] => {
      return getOrInsert(lines, at.filename, () =>
        this.sourceOf(at).split(/\r\n|[\n\r\u2028\u2029]/),
      );
    };
    return [...this.problems.values()]
      .sort(
        ({ at: a }, { at: b }) =>
          (a.filename ?? '').localeCompare(b.filename ?? '') || a.start.index - b.start.index,
      )
      .map(({ code, at, wording, notes }) => ({
        code,
        category: CATALOGUE[code].category,
        ...wording,
        file: at.filename ?? this.file,
        line: at.start.line,
        column: at.start.column + 1,
        endLine: at.end.line,
        endColumn: at.end.column + 1,
        frame: frame(linesOf(at), at),
        notes: notes.map((note) => ({ ...note, file: note.file ?? this.file })),
      }));
  }
}
