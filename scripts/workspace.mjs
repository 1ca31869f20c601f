// Resolves the names of the workspace's packages. An install from a git URL links no packages, so the
// `paths` of tsconfig.base.json say where each name leads.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from '@babel/parser';
import { getBindingIdentifiers } from '@babel/types';

const root = fileURLToPath(new URL('..', import.meta.url));
const { paths } = JSON.parse(
  readFileSync(join(root, 'tsconfig.base.json'), 'utf8'),
).compilerOptions;

export const entryOf = (name) => join(root, paths[name][0]);

const statementsOf = (file) =>
  parse(readFileSync(file, 'utf8'), { sourceType: 'module', plugins: ['typescript'] }).program.body;
const isValue = (node) => (node.importKind ?? node.exportKind) !== 'type';

/** The values that a file exports: for each name, the file that it comes from, and its name there or `*`. */
export function exportsOf(file) {
  const entries = statementsOf(file).flatMap((node) => {
    if (!node.type.startsWith('Export') || !isValue(node)) return [];
    const from = node.source ? join(dirname(file), `${node.source.value}.ts`) : file;
    if (node.type === 'ExportAllDeclaration') return [...exportsOf(from)];
    if (node.declaration)
      return Object.keys(getBindingIdentifiers(node.declaration, false, true)).map((name) => [
        name,
        { from, name },
      ]);
    return node.specifiers
      .filter(isValue)
      .map(({ exported, local }) => [exported.name, { from, name: local?.name ?? '*' }]);
  });
  return new Map(entries);
}

/**
 * Links each import from a package's entry to the file that defines it. Through the entry itself, a
 * module that loads lazily would load the whole package: `superstep run` would wait for the compiler.
 */
export const workspace = {
  name: 'workspace',
  setup(bundler) {
    const entries = {};
    bundler.onResolve({ filter: /^@superstep\// }, ({ path, importer }) => ({
      path: `${path} for ${relative(root, importer)}`,
      namespace: 'entry',
      pluginData: { name: path, importer },
    }));
    bundler.onLoad({ filter: /./, namespace: 'entry' }, ({ pluginData: { name, importer } }) => {
      const known = (entries[name] ??= exportsOf(entryOf(name)));
      const lines = statementsOf(importer)
        .filter((node) => node.source?.value === name && isValue(node))
        .flatMap(({ specifiers }) => specifiers.filter(isValue))
        .map(({ imported, local }) => (imported ?? local).name)
        .filter((wanted) => known.has(wanted))
        .map((wanted) => {
          const { name, from } = known.get(wanted);
          const clause = name === '*' ? `* as ${wanted}` : `{ ${name} as ${wanted} }`;
          return `export ${clause} from ${JSON.stringify(from)};`;
        });
      return { contents: [...new Set(lines), 'export {};'].join('\n'), resolveDir: root };
    });
  },
};

/** Users have no workspace, so the declarations in a folder get relative paths for its names. */
export function relinkDeclarations(folder) {
  for (const name of readdirSync(folder, { recursive: true })) {
    if (!name.endsWith('.d.ts')) continue;
    const pathTo = (specifier) =>
      relative(dirname(name), paths[specifier][0]).replaceAll(sep, '/').replace(/\.ts$/, '');
    const file = join(folder, name);
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace(
        /(?<=['"])(@superstep\/[\w-]+|superstep\/internal)(?=['"])/g,
        pathTo,
      ),
    );
  }
}
