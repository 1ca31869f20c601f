import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { compile, formatDiagnostics, TAG as EMBEDDED_TAG } from '@superstep/compiler';
import {
  announced,
  projectOptions,
  reading,
  readProfile,
  readSource,
} from '@superstep/unplugin-kernel';
import { builtFolderOf, differences, MANIFEST, readManifest } from './build/manifest';
import { sourceFiles } from './sources';
import { contentsOf, count, UsageError } from './usage';
import { OPTION_FLAGS, optionsOf } from './flags';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: OPTION_FLAGS,
    allowPositionals: true,
  });
  if (positionals.length === 0) throw new UsageError('check needs at least one file or folder.');
  const built = positionals.flatMap((folder) => {
    const manifest = readManifest(folder);
    return manifest ? [{ folder, manifest }] : [];
  });
  const damage = built.flatMap(({ folder, manifest }) => differences(folder, manifest));
  const results = positionals.flatMap(sourceFiles).map((filename) => {
    const source = readSource(filename);
    if (source.includes(`\n${EMBEDDED_TAG}`) && !builtFolderOf(resolve(filename)))
      damage.push(
        `${filename}: error [artifact-damaged] It is prebuilt, and its ${MANIFEST} is missing. Build again.`,
      );
    const options = { ...projectOptions(resolve(filename)), ...optionsOf(values) };
    return announced(
      reading((readModule) =>
        compile(source, { ...options, filename, readModule, readFile: readProfile }),
      ),
      options,
    );
  });
  const diagnostics = results.flatMap((result) => result.diagnostics);
  const errors = diagnostics.length + damage.length;
  if (errors > 0) {
    console.error(
      [...damage, formatDiagnostics(diagnostics), `${count(errors, 'error')}.`]
        .filter(Boolean)
        .join('\n\n'),
    );
    return 1;
  }
  const modules = [
    ...results.map(({ kernels, loops }) => ({ kernels, loops: loops.length })),
    ...built.flatMap(({ manifest }) => Object.values(manifest.modules)),
  ];
  console.log(`${contentsOf(modules)} in ${count(results.length, 'file')}, no errors.`);
  return 0;
}
