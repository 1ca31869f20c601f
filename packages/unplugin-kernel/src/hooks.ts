// Node's module hooks, for `import`.
import type { LoadHook, ResolveHook } from 'node:module';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isTypeScript, modules } from './file';
import { readSource } from './project';
import { transformFile } from './transform';

/** TypeScript names `./a.ts` as `./a.js`, or as `./a`, or by a path of its `tsconfig`. */
export function typeScriptSpellings(specifier: string, importer: string): string[] {
  if (!/^\.\.?(\/|$)/.test(specifier))
    return [modules().resolveAlias(specifier, importer) ?? []].flat();
  if (/\.[cm]?js$/.test(specifier))
    return [specifier.replace(/js$/, 'ts'), specifier.replace(/js$/, 'tsx')];
  return ['.ts', '.tsx', '.js', '/index.ts', '/index.js'].map((ending) => specifier + ending);
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return await next(specifier, context);
  } catch (error) {
    const importer = context.parentURL?.startsWith('file:') ? fileURLToPath(context.parentURL) : '';
    for (const spelling of isTypeScript(importer) ? typeScriptSpellings(specifier, importer) : []) {
      try {
        return await next(isAbsolute(spelling) ? pathToFileURL(spelling).href : spelling, context);
      } catch {
        // The first error names what the user wrote.
      }
    }
    throw error;
  }
};

function isCommonJs(path: string, source: string): boolean {
  if (/\.[cm]ts$/.test(path)) return path.endsWith('.cts');
  return (
    /\brequire\s*\(|\bmodule\.exports\b/.test(source) &&
    !/^\s*(import|export)\b(?!\s*\()/m.test(source)
  );
}

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:')) return next(url, context);
  const path = fileURLToPath(url);
  if (isTypeScript(path)) {
    const source = readSource(path);
    // With no source, Node hands the file to the CommonJS loader, which has its own hook.
    if (isCommonJs(path, source)) return { format: 'commonjs', shortCircuit: true };
    return {
      format: 'module',
      source: transformFile(source, path, 'esm'),
      shortCircuit: true,
    };
  }
  const loaded = await next(url, context);
  if (loaded.format !== 'module' || !loaded.source) return loaded;
  const source =
    typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, source: transformFile(source, path, 'esm') };
};
