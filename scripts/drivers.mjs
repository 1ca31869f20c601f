// The CommonJS runtime. Node would parse the backends that call drivers on every import, so those are
// a file of their own. They are lent the two modules that must not exist twice.
import { resolve } from 'node:path';
import { build } from 'esbuild';

const BACKENDS = ['cuda', 'vulkan', 'opencl'];
const LENT = ['config', 'errors'];
const resolveDir = resolve('runtime/src');

/** Replaces each import that matches with the code that `codeFor` gives for the match's group. */
const replacing = (filter, codeFor) => ({
  name: 'replacing',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/drivers\.js$/ }, () => ({ external: true }));
    bundler.onResolve({ filter }, ({ path }) => ({
      path: filter.exec(path)[1],
      namespace: 'apart',
    }));
    bundler.onLoad({ filter: /./, namespace: 'apart' }, ({ path }) => ({
      contents: codeFor(path),
      resolveDir,
    }));
  },
});

const loading = replacing(
  new RegExp(`^\\./(${BACKENDS.join('|')})/backend$`),
  (name) => `${LENT.map((module) => `import * as ${module} from './${module}';`).join('\n')}
    export const { probe, probeNow } = require('./drivers.js').${name}({ ${LENT} });`,
);

const borrowing = replacing(
  new RegExp(`^[./]+/(${LENT.join('|')})$`),
  (name) => `module.exports = lent.${name};`,
);

export const buildForRequire = ({ outdir, plugins, ...options }, entryPoints) => [
  build({ ...options, outdir, entryPoints, plugins: [...plugins, loading] }),
  build({
    ...options,
    outfile: `${outdir}/drivers.js`,
    banner: { js: '"use strict"; let lent;' },
    stdin: {
      contents: BACKENDS.map(
        (name) =>
          `exports.${name} = (given) => ((lent = given), require('./backends/${name}/backend'));`,
      ).join('\n'),
      resolveDir,
    },
    plugins: [borrowing],
  }),
];
