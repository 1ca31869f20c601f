import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readModule } from '../../packages/unplugin-kernel/src/modules';
import requireOutside from './outside';
import { root } from './machine';

export const { compile, emit } = requireOutside('superstep/compiler');

/** An example that is an app of its own finds the package only once it is installed. */
export const readImport = (specifier, importer, wanted) =>
  readModule(
    specifier,
    specifier.startsWith('superstep') ? join(root, 'index.ts') : importer,
    wanted,
  );

export const filesWithKernels = ['fixtures', 'bench', 'examples']
  .flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)),
  )
  .filter(
    (file) =>
      file.endsWith('.ts') &&
      !/suites|node_modules/.test(file) &&
      /^\/\* @kernel|\/\* @gpu/m.test(readFileSync(join(root, file), 'utf8')),
  );
