// The modules of the runtime that a browser build has its own versions of.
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
