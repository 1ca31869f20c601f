// `node --import superstep/register app.ts`
import Module, { register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { addHook } from 'pirates';
import { isTypeScript } from './file';
import { typeScriptSpellings } from './hooks';
import { transformFile } from './transform';

process.setSourceMapsEnabled(true);
register(pathToFileURL(join(__dirname, 'hooks.js')));

addHook((source, path) => transformFile(source, path, 'cjs'), {
  exts: ['.js', '.cjs', '.ts', '.cts', '.tsx'],
  // Superstep's own files speak of the marker, and hold no kernel.
  matcher: (path) => !path.startsWith(__dirname),
  ignoreNodeModules: false,
});

// `require` has no public hook for resolving.
type Resolve = (specifier: string, parent?: Module, ...rest: unknown[]) => string;
const loader = Module as unknown as { _resolveFilename: Resolve };
const resolveFilename = loader._resolveFilename;
loader._resolveFilename = (specifier, parent, ...rest) => {
  try {
    return resolveFilename.call(Module, specifier, parent, ...rest);
  } catch (error) {
    const importer = parent?.filename ?? '';
    for (const spelling of isTypeScript(importer) ? typeScriptSpellings(specifier, importer) : []) {
      try {
        return resolveFilename.call(Module, spelling, parent, ...rest);
      } catch {
        // The first error names what the user wrote.
      }
    }
    throw error;
  }
};
