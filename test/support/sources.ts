import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './machine';

export const filesWithKernels = ['fixtures', 'bench', 'examples']
  .flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)),
  )
  .filter(
    (file) =>
      file.endsWith('.ts') &&
      !file.includes('suites') &&
      /^\/\* @kernel|\/\* @gpu/m.test(readFileSync(join(root, file), 'utf8')),
  );
