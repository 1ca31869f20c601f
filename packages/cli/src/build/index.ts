import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { forEnvironment } from '@superstep/compiler';
import { MAX_BLOCK_THREADS, type Size3 } from '@superstep/runtime';
import { nearestPackage, projectOptions } from '@superstep/unplugin-kernel';
import { version } from '../../../../package.json';
import { contentsOf, count, UsageError } from '../usage';
import { cudaMaker, fileMaker, openClMaker } from './binaries';
import { Library, type Built, type Format } from './library';
import { MANIFEST, MANIFEST_FORMAT, readManifest } from './manifest';
import { findModules } from './modules';
import { listed, OPTION_FLAGS, optionsOf, targetsOf } from '../flags';
import { inputsOf } from '../inputs';
import { checkApart, fileAt, writeWhole } from '../output';

const OPTIONS = {
  'out-dir': { type: 'string' },
  format: { type: 'string' },
  targets: { type: 'string', multiple: true },
  block: { type: 'string', multiple: true },
  'cuda-arch': { type: 'string', multiple: true },
  'opencl-device': { type: 'string', multiple: true },
  'opencl-binary': { type: 'string' },
  ...OPTION_FLAGS,
} as const;

function blockOf(text: string): Size3 {
  const [x, y = 1, z = 1] = text.split('x').map(Number);
  if (/^[1-9]\d*(x[1-9]\d*){0,2}$/.test(text) && x * y * z <= MAX_BLOCK_THREADS) return [x, y, z];
  throw new UsageError(
    `--block ${text} must be a size such as 256 or 16x16, of at most ${MAX_BLOCK_THREADS} threads.`,
  );
}

type File = readonly [path: string, contents: string | Uint8Array];

/** Refuses to overwrite an input. An asset that is its own copy is left alone. */
function changedAmong(files: File[], inputs: string[]): File[] {
  const read = new Set(inputs.map(fileAt));
  return files.filter(([path, contents]) => {
    const file = fileAt(path);
    if (!file || !read.has(file)) return true;
    if (readFileSync(path).equals(Buffer.from(contents))) return false;
    throw new UsageError(
      `${path} is a source, and would be overwritten. Choose another --out-dir.`,
    );
  });
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (positionals.length === 0 || !values['out-dir'])
    throw new UsageError('build needs at least one file or folder, and --out-dir.');
  const outDir = resolve(values['out-dir']);
  const packageType = nearestPackage(join(outDir, MANIFEST))?.manifest.type;
  const format = (values.format ?? (packageType === 'commonjs' ? 'cjs' : 'esm')) as Format;
  if (format !== 'esm' && format !== 'cjs') throw new UsageError('--format must be esm or cjs.');
  const blocks = listed(values.block).map(blockOf);
  const modules = findModules(positionals, outDir);
  const all = [...modules.values()];
  if (all.length === 0)
    throw new UsageError(`There is no source file in ${positionals.join(', ')}.`);
  const options = {
    ...projectOptions(all[0].file),
    ...(values.targets && targetsOf(listed(values.targets))),
    ...optionsOf(values),
  };
  const earlier = readManifest(outDir)?.modules;

  const makers = [
    ...(values['cuda-arch'] ? [await cudaMaker(listed(values['cuda-arch']), blocks)] : []),
    ...(await Promise.all(listed(values['opencl-device']).map((id) => openClMaker(id, blocks)))),
    ...(values['opencl-binary'] ? [fileMaker(values['opencl-binary'])] : []),
  ];
  const { targets } = forEnvironment(options, { production: true });
  const library = new Library(modules, {
    outDir,
    format,
    packageType,
    targets: targets!,
    makers,
    options,
  });
  const built: Built[] = [];
  for (const module of all) built.push(await library.script(module));
  const declarations = (await import('./declarations')).declarationsOf(all, outDir);
  all.forEach((module, i) => library.finish(module, built[i], declarations.get(module.file)!));

  // Nothing is written unless all has been built.
  const files = built
    .flatMap((one) => Object.entries(one.files))
    .map(([name, text]) => [join(outDir, name), text] as const);
  const inputs = [...inputsOf(all), values['opencl-binary'] ?? []].flat();
  const changed = changedAmong(files, inputs);
  checkApart(join(outDir, MANIFEST), inputs);
  for (const [path, text] of changed) writeWhole(path, text);
  // Builds into one folder add up, but a module that has been deleted from it is forgotten.
  const kept = Object.entries(earlier ?? {}).filter(([path]) => existsSync(join(outDir, path)));
  const entries = {
    ...Object.fromEntries(kept),
    ...Object.fromEntries(built.map(({ path, entry }) => [path, entry])),
  };
  writeWhole(
    join(outDir, MANIFEST),
    `${JSON.stringify({ format: MANIFEST_FORMAT, superstep: version, modules: entries }, null, 2)}\n`,
  );
  console.log(
    `${contentsOf(built.map(({ entry }) => entry))} in ${count(built.length, 'module')}, written to ${values['out-dir']}.`,
  );
  return 0;
}
