// `node --import superstep/register app.ts`
import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { addHook } from 'pirates';
import { synchronousHooks } from './hooks';
import { fallbackFor, sourceFor } from './spellings';
import { transformFile } from './transform';

process.setSourceMapsEnabled(true);
// Earlier releases have `registerHooks` too, but it breaks `require` in some of them.
if (parseInt(process.versions.node) >= 25)
  (Module as unknown as { registerHooks(hooks: object): void }).registerHooks(synchronousHooks);
else Module.register(pathToFileURL(join(__dirname, 'hooks.js')));

addHook((source, path) => transformFile(source, path, 'cjs'), {
  exts: ['.js', '.cjs', '.mjs', '.ts', '.cts', '.mts', '.tsx'],
  // Superstep's own files speak of the marker, and hold no kernel.
  matcher: (path) => !path.startsWith(__dirname),
  ignoreNodeModules: false,
});

// `require` has no public hook for resolving.
type Resolve = (specifier: string, parent?: Module, ...rest: unknown[]) => string;
const loader = Module as unknown as { _resolveFilename: Resolve };
const resolveFilename = loader._resolveFilename;
loader._resolveFilename = (specifier, parent, ...rest) => {
  const importer = parent?.filename ?? '';
  try {
    return resolveFilename.call(
      Module,
      sourceFor(specifier, importer) ?? specifier,
      parent,
      ...rest,
    );
  } catch (error) {
    const other = fallbackFor(specifier, importer);
    if (!other) throw error;
    return resolveFilename.call(Module, other, parent, ...rest);
  }
};
