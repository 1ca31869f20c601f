// How a browser's build of the runtime differs from Node's.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Redirects the imports that match, by their path as written. */
export const redirect = (filter, result) => ({
  name: 'redirect',
  setup: (bundler) =>
    bundler.onResolve({ filter }, ({ kind }) => (kind === 'entry-point' ? undefined : result)),
});

export const browserVersions = () =>
  [
    [/^[./]+\/platform$/, 'platform'],
    [/backends\/list$/, 'backends/list'],
    [/cache\/notes$/, 'cache/notes'],
    [/^\.\.?\/files$/, 'files'],
  ].map(([filter, name]) => redirect(filter, { path: resolve(`runtime/src/${name}.browser.ts`) }));

/** Only Node prints debugging messages. A minifier would drop the empty function, and keep their text. */
export const withoutDebugging = {
  name: 'without debugging',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /(?<!function )\bdebug(Once)?\(/g,
        'false && $&',
      ),
      loader: 'ts',
    })),
};
