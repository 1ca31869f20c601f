// Runs a program whose threads and processes each add lines of JSON to a file of their own.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export type Start = (variables: Record<string, string>) => Promise<number>;

/** A program that is killed may leave its last line unfinished. */
const linesIn = <Line>(file: string): Line[] =>
  readFileSync(file, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** `variable` tells the program the folder. */
export async function gathered<Line>(
  variable: string,
  start: Start,
): Promise<{ code: number; threads: Line[][] }> {
  const folder = mkdtempSync(join(tmpdir(), 'superstep-profile-'));
  try {
    const code = await start({ [variable]: folder });
    return { code, threads: readdirSync(folder).map((file) => linesIn<Line>(join(folder, file))) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
