// Reads specs and binaries.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Model } from 'superstep/graph/compiler';
import { isBinary, LIMITS } from '@superstep/graph';
import { readSource } from '@superstep/unplugin-kernel';
import { checkApart, fileAt } from '../output';
import { requireFile } from '../sources';
import { UsageError } from '../usage';

// Running a binary must load no compiler.
/* eslint-disable @typescript-eslint/no-require-imports */
export const compiler = (): typeof import('superstep/graph/compiler') =>
  require('superstep/graph/compiler');
const addHook = (): void => require(join(__dirname, 'register.js'));
/* eslint-enable @typescript-eslint/no-require-imports */

export const DEVICE_FLAG = { device: { type: 'string' } } as const;

export function onlyFile(command: string, positionals: string[]): string {
  if (positionals.length !== 1) throw new UsageError(`graph ${command} takes one file.`);
  return requireFile(positionals[0]);
}

function checkSize(path: string, most: number): string {
  const { size } = statSync(path);
  if (size > most) throw new Error(`${path} has ${size} bytes, and the limit is ${most}.`);
  return path;
}

const readBytes = (path: string): Uint8Array =>
  readFileSync(checkSize(path, LIMITS.payloadBytes + LIMITS.headerBytes));

/** A binary that has lost its start is still no spec. */
function holdsBinary(path: string): boolean {
  const [start, file] = [new Uint8Array(16), openSync(path, 'r')];
  try {
    readSync(file, start);
    return isBinary(start) || /\.bin$/i.test(path);
  } finally {
    closeSync(file);
  }
}

async function importedBy(modules: Set<string>): Promise<string[]> {
  if (modules.size === 0) return [];
  const [{ importedFrom }, { inputsOf }] = await Promise.all([
    import('../build/modules'),
    import('../inputs'),
  ]);
  return [...inputsOf(importedFrom(modules))];
}

/** Refuses a spec that reads the command's `output`. */
export async function readSpec(path: string, output?: string): Promise<Model> {
  if (holdsBinary(path)) throw new Error(`${path} is a binary, and a spec is needed.`);
  const near = (other: string): string => resolve(dirname(path), other);
  const [files, modules] = [new Set<string>(), new Set<string>()];
  const model = await compiler().parseGraph(readSource(checkSize(path, LIMITS.specBytes)), {
    filename: path,
    readFile(other) {
      files.add(near(other));
      return readBytes(near(other));
    },
    async importModule(other) {
      modules.add(near(other));
      addHook();
      const exported = await import(pathToFileURL(near(other)).href);
      return { ...exported.default, ...exported };
    },
  });
  if (output && fileAt(output)) checkApart(output, [...files, ...(await importedBy(modules))]);
  return model;
}

/** A spec is compiled first. */
export async function binaryAt(
  path: string,
  { device = process.env.SUPERSTEP_DEVICE, output }: { device?: string; output?: string },
): Promise<Uint8Array> {
  if (holdsBinary(path)) return readBytes(path);
  return compiler().compileGraph(await readSpec(path, output), {
    targets: device === 'check' ? ['check'] : undefined,
  });
}
