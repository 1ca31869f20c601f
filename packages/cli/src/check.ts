import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { compile, formatDiagnostics } from '../../compiler/src/index';
import { readModule } from '../../unplugin-kernel/src/modules';
import { projectOptions, readSource } from '../../unplugin-kernel/src/project';
import { sourceFiles } from './sources';
import { UsageError } from './usage';

const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

export async function run(args: string[]): Promise<number> {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  if (positionals.length === 0) throw new UsageError('check needs at least one file or folder.');
  const results = positionals
    .flatMap(sourceFiles)
    .map((filename) =>
      compile(readSource(filename), { ...projectOptions(resolve(filename)), filename, readModule }),
    );
  const diagnostics = results.flatMap((result) => result.diagnostics);
  if (diagnostics.length > 0) {
    console.error(`${formatDiagnostics(diagnostics)}\n\n${count(diagnostics.length, 'error')}.`);
    return 1;
  }
  const kernels = results.flatMap((result) => result.kernels).length;
  console.log(`${count(kernels, 'kernel')} in ${count(results.length, 'file')}, no errors.`);
  return 0;
}
