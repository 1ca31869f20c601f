// `superstep run --profile` names a folder. Each thread adds its spans to a file there as they end,
// so that a program which is killed still leaves them.
import { environment } from '../config';
import { appendTo } from '../files';
import { listen } from './timing';
import type { Span } from './spans';

export const FOLDER_VARIABLE = 'SUPERSTEP_SPANS';

let path: string | undefined;

export function recordIfAsked(): void {
  const folder = environment(FOLDER_VARIABLE);
  if (!folder || path) return;
  path = `${folder}/${Math.random().toString(36).slice(2)}`;
  const write = (span: Span | void): void => span && appendTo(path!, `${JSON.stringify(span)}\n`);
  // A child process may outlive the run, and its folder.
  listen({ hear: (span) => void span.then(write).catch(() => {}) });
}
