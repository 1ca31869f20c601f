// Finds and reads the tsconfig.json that governs a file.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createFilesMatcher, findTsconfig, parseTsconfig, type TsConfigResult } from 'get-tsconfig';
import { isInstalled } from '../wanted';

export type Tsconfig = TsConfigResult;

/** get-tsconfig's record of the files that it has read. */
export type Reads = Map<string, string>;

/** Their text, by their paths. */
export const filesIn = (reads: Reads): Map<string, string> =>
  new Map(
    [...reads].flatMap(([key, text]) => {
      const path = /^readFileSync:(.*):utf-?8$/.exec(key)?.[1];
      return path ? [[path, text] as const] : [];
    }),
  );

/** A string, or else what JSON lacks: a comment, a trailing comma or an unusual space. */
const COMMENT = String.raw`\/\/.*|\/\*[^]*?\*\/`;
const BEYOND_JSON = [COMMENT + String.raw`|[^\S\n]`, String.raw`,(?=\s*[}\]])`].map(
  (pattern) => new RegExp(String.raw`("(?:[^"\\\n]|\\.)*")|${pattern}`, 'g'),
);

/** get-tsconfig would skip what it cannot parse, and so lose options silently. */
function checkSyntax(path: string, text: string): void {
  if (text.includes('\0')) throw new Error(`${path} is not UTF-8. Save it in that encoding.`);
  const json = BEYOND_JSON.reduce(
    (rest, pattern) => rest.replace(pattern, (all, string) => string ?? all.replace(/./g, ' ')),
    text,
  );
  try {
    if (json.trim()) JSON.parse(json);
  } catch (cause) {
    const { message } = cause as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    const line = position ? `:${json.slice(0, Number(position)).split('\n').length}` : '';
    throw new Error(`${path}${line} is not valid JSON: ${message}`, { cause });
  }
}

function read(path: string, reads: Reads): Tsconfig {
  const known = reads.size;
  try {
    const config = parseTsconfig(path, reads);
    if (reads.size > known) filesIn(reads).forEach((text, file) => checkSyntax(file, text));
    return { path, config };
  } catch (cause) {
    reads.clear();
    const reason = (cause as Error).message.replace(
      /^File ('.*') not found\.$/,
      'It extends $1, which was not found. Install it, or correct "extends".',
    );
    throw new Error(`Superstep cannot read ${path}: ${reason}`, { cause });
  }
}

/** A project, and then those that it references. Each is read only when it is reached. */
function* projectsFrom(path: string, reads: Reads, seen = new Set<string>()): Generator<Tsconfig> {
  if (seen.has(path)) return;
  seen.add(path);
  const project = read(path, reads);
  yield project;
  for (const reference of project.config.references ?? []) {
    const named = resolve(dirname(path), reference.path);
    const file = named.endsWith('.json') ? named : join(named, 'tsconfig.json');
    if (!existsSync(file))
      throw new Error(
        `Superstep cannot read ${path}: It references '${reference.path}', which was not found.`,
      );
    yield* projectsFrom(file, reads, seen);
  }
}

/** The nearest config, or the one among its references that includes the file. A package has none. */
export function tsconfigOf(filename: string, reads: Reads = new Map()): Tsconfig | undefined {
  const file = resolve(filename);
  if (isInstalled(file)) return undefined;
  const nearest =
    findTsconfig(dirname(file), 'tsconfig.json', reads) ??
    findTsconfig(dirname(file), 'jsconfig.json', reads);
  if (!nearest) return undefined;
  const others: Tsconfig[] = [];
  for (const project of projectsFrom(resolve(nearest), reads)) {
    if (others.length === 0 && !project.config.references) return project;
    if (createFilesMatcher(project, process.platform === 'linux')(file)) return project;
    others.push(project);
  }
  // A file that none includes may still be imported. A mere list of references says nothing of it.
  return others.find(({ config }) => Object.keys(config.compilerOptions!).length > 0) ?? others[0];
}
