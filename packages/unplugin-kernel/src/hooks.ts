// Node's module hooks, for `import`. Each is written once, as steps that yield what Node's own hook
// gives: a promise under `module.register`, and a value under `module.registerHooks`.
import type { LoadFnOutput, LoadHook, ResolveFnOutput, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isTypeScript } from './file';
import { facadeOf, isCommonJs } from './format';
import { readSource } from './project';
import { fallbackFor, sourceFor } from './spellings';
import { transformFile } from './transform';

type Steps<Output> = Generator<Output | Promise<Output>, Output, Output>;

let entry: string | undefined;

function* resolving(
  ...[specifier, context, next]: Parameters<ResolveHook>
): Steps<ResolveFnOutput> {
  const { parentURL } = context;
  const importer = parentURL?.startsWith('file:') ? fileURLToPath(parentURL) : '';
  const source = sourceFor(specifier, importer);
  try {
    const found = yield next(source ? pathToFileURL(source).href : specifier, context);
    if (!parentURL) entry = found.url;
    return found;
  } catch (error) {
    const other = fallbackFor(specifier, importer);
    if (!other) throw error;
    return yield next(pathToFileURL(other).href, context);
  }
}

function* loading(...[url, context, next]: Parameters<LoadHook>): Steps<LoadFnOutput> {
  if (!url.startsWith('file:')) return yield next(url, context);
  const path = fileURLToPath(url);
  if (isTypeScript(path)) {
    const source = readSource(path);
    if (path.endsWith('.cts') && url !== entry && /^export\s+(?!=)/m.test(source))
      return { format: 'module', source: facadeOf(path, source), shortCircuit: true };
    // With no source, Node hands the file to the CommonJS loader, which has its own hook.
    if (isCommonJs(path, source, url === entry)) return { format: 'commonjs', shortCircuit: true };
    return { format: 'module', source: transformFile(source, path, 'esm'), shortCircuit: true };
  }
  const loaded = yield next(url, context);
  if (loaded.format !== 'module' || !loaded.source) return loaded;
  const source =
    typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, source: transformFile(source, path, 'esm') };
}

async function awaited<Output>(steps: Steps<Output>): Promise<Output> {
  let step = steps.next();
  while (!step.done)
    step = await Promise.resolve(step.value).then(
      (output) => steps.next(output),
      (error) => steps.throw(error),
    );
  return step.value;
}

function atOnce<Output>(steps: Steps<Output>): Output {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value as Output);
  return step.value;
}

export const resolve: ResolveHook = (...args) => awaited(resolving(...args));
export const load: LoadHook = (...args) => awaited(loading(...args));

/** These see `require` too, which has hooks of its own. */
const isRequire = ({ conditions }: { conditions: string[] }): boolean =>
  [...conditions].includes('require');

export const synchronousHooks: { resolve: ResolveHook; load: LoadHook } = {
  resolve: (specifier, context, next) =>
    isRequire(context) ? next(specifier, context) : atOnce(resolving(specifier, context, next)),
  load: (url, context, next) =>
    isRequire(context) ? next(url, context) : atOnce(loading(url, context, next)),
};
