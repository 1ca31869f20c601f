import { checkOptions, forEnvironment } from '@superstep/compiler';
import { compileResolving, succeeded, watchedBy } from '../file';
import { environmentOf, resolverOf, type LoaderContext } from './webpack-like';
import { needsCompiling } from '../wanted';

async function run(
  loader: LoaderContext,
  source: string,
  map: unknown,
): Promise<[string, unknown]> {
  const options = checkOptions(loader.getOptions() ?? {}, "the loader's rule");
  const filename = loader.resourcePath;
  if (!needsCompiling(source, filename, options)) return [source, map];
  const result = await compileResolving(
    source,
    filename,
    forEnvironment(options, environmentOf(loader)),
    resolverOf(loader),
  );
  for (const file of watchedBy(result, options)) loader.addDependency(file);
  return [succeeded(result).code, result.map ?? map];
}

/** A loader for webpack, Rspack and Turbopack. It must be the first to see a file, and leaves its types in. */
export default function superstep(this: unknown, source: string, map?: unknown): void {
  const done = (this as LoaderContext).async();
  run(this as LoaderContext, source, map).then((output) => done(null, ...output), done);
}
