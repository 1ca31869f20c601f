import type { Diagnostic } from './reporter';

/** The text that a terminal shows for diagnostics. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .map(({ file, line, column, code, message, frame, notes, fix }) =>
      [
        `${file}:${line}:${column}: error [${code}] ${message}`,
        frame,
        ...notes.map((note) => `  ${note.file}:${note.line}:${note.column}: ${note.message}`),
        `  Fix: ${fix}`,
      ].join('\n'),
    )
    .join('\n\n');
}

/** What the build adapters throw: every error of one file. */
export class CompileError extends Error {
  override readonly name = 'CompileError';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(`Superstep cannot compile this file.\n\n${formatDiagnostics(diagnostics)}\n`);
    // The compiler's own frames would only bury the user's lines.
    this.stack = `${this.name}: ${this.message}`;
    Object.defineProperty(this, 'diagnostics', { enumerable: false });
  }
}
