// `node swc.build.js PACKAGE` uses the plugin, by way of .swcrc. `superstep/swc/transform` needs none.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { options } from './settings.js';

const name = process.argv[2];
const { transform } = await import(name);
const usesPlugin = !name.startsWith('superstep');
const experimental = { plugins: usesPlugin ? [['superstep/swc', options ?? {}]] : [] };
writeFileSync(
  '.swcrc',
  JSON.stringify({ jsc: { parser: { syntax: 'typescript' }, target: 'es2022', experimental } }),
);

mkdirSync('out', { recursive: true });
for (const file of readdirSync('src')) {
  const filename = `${process.cwd()}/src/${file}`;
  const { code, map } = await transform(readFileSync(filename, 'utf8'), {
    filename,
    sourceMaps: true,
    ...(!usesPlugin && { superstep: options }),
  });
  writeFileSync(`out/${file.replace('.ts', '.js')}`, code);
  writeFileSync(`out/${file.replace('.ts', '.js.map')}`, map);
}
