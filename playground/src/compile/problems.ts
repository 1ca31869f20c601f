import type { Diagnostic } from 'superstep/compiler';
import type { Problem } from '../messages';

export const FILE = 'draw.ts';

const problemAt = (line: number, column: number, code: string, message: string): Problem => ({
  line,
  column,
  endLine: line,
  endColumn: column + 1,
  code,
  message,
});

/** A problem inside the library is shown at the call that led there. */
export function problemOf(diagnostic: Diagnostic): Problem {
  const { file, line, column, endLine, endColumn, code, notes } = diagnostic;
  const message = [
    diagnostic.message,
    ...notes.map(
      (note) => `${note.file === FILE ? 'Line' : note.file} ${note.line}: ${note.message}`,
    ),
    diagnostic.fix,
  ].join('\n');
  if (file === FILE) return { line, column, endLine, endColumn, code, message };
  const call = notes.find((note) => note.file === FILE);
  return problemAt(call?.line ?? 1, call?.column ?? 1, code, message);
}

/** The compiler does not parse a source with no kernel or loop, so Sucrase finds the errors of that. */
export const problemOfError = ({
  message,
  loc,
}: Error & { loc?: { line: number; column: number } }): Problem =>
  loc
    ? problemAt(loc.line, loc.column, 'syntax-error', message.replace(/ \(\d+:\d+\)$/, ''))
    : problemAt(1, 1, 'internal-error', message);
