// A production build of src/ to out/main.js by each tool, with source maps. It runs in the app's folder.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';

const load = async (name) => (await import(name)).default;
const plugins = async (name, hasPlugin) => (hasPlugin ? [(await load(`superstep/${name}`))()] : []);

async function eachFile(transform) {
  mkdirSync('out');
  await Promise.all(
    readdirSync('src').map(async (file) => {
      const filename = resolve('src', file);
      const { code } = await transform(readFileSync(filename, 'utf8'), filename);
      writeFileSync(`out/${file.replace('.ts', '.js')}`, code.replace(/\.ts(?=['"])/g, '.js'));
    }),
  );
}

const swc = async (name, list) => {
  const { transform } = await import(name);
  const jsc = {
    parser: { syntax: 'typescript' },
    target: 'es2022',
    experimental: { plugins: list },
  };
  await eachFile((source, filename) => transform(source, { filename, jsc, sourceMaps: true }));
};

async function webpackLike(bundler, use, list) {
  const stats = await promisify(bundler)({
    mode: 'production',
    devtool: 'source-map',
    entry: './src/main.ts',
    output: { path: resolve('out') },
    module: { rules: [{ test: /\.ts$/, use }] },
    plugins: list,
  });
  if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
}

export const TOOLS = {
  async vite(hasPlugin) {
    const rollupOptions = { input: 'src/main.ts', output: { entryFileNames: 'main.js' } };
    await (
      await import('vite')
    ).build({
      logLevel: 'error',
      plugins: await plugins('vite', hasPlugin),
      build: { outDir: 'out', sourcemap: true, rollupOptions },
    });
  },
  async rollup(hasPlugin) {
    const { transform } = await import('esbuild');
    const types = {
      name: 'types',
      transform: (code) => transform(code, { loader: 'ts', sourcemap: true }),
    };
    const bundle = await (
      await import('rollup')
    ).rollup({
      input: 'src/main.ts',
      plugins: [...(await plugins('rollup', hasPlugin)), types],
    });
    await bundle.write({ file: 'out/main.js', sourcemap: true });
  },
  async webpack(hasPlugin) {
    const compilerOptions = {
      target: 'es2022',
      module: 'preserve',
      sourceMap: true,
    };
    const use = { loader: 'ts-loader', options: { transpileOnly: true, compilerOptions } };
    await webpackLike(await load('webpack'), use, await plugins('webpack', hasPlugin));
  },
  async rspack(hasPlugin) {
    const use = {
      loader: 'builtin:swc-loader',
      options: { jsc: { parser: { syntax: 'typescript' } } },
    };
    await webpackLike(
      (await import('@rspack/core')).rspack,
      use,
      await plugins('rspack', hasPlugin),
    );
  },
  async esbuild(hasPlugin) {
    await (
      await import('esbuild')
    ).build({
      ...{
        entryPoints: ['src/main.ts'],
        outdir: 'out',
        bundle: true,
        minify: true,
        sourcemap: true,
      },
      plugins: await plugins('esbuild', hasPlugin),
    });
  },
  async babel(hasPlugin) {
    const { transformSync } = await import('@babel/core');
    const options = {
      presets: ['@babel/preset-typescript'],
      plugins: hasPlugin ? ['superstep/babel'] : [],
    };
    await eachFile((source, filename) =>
      transformSync(source, { filename, configFile: false, sourceMaps: true, ...options }),
    );
  },
  swc: (hasPlugin) => swc('@swc/core', hasPlugin ? [['superstep/swc', {}]] : []),
  'swc/transform': (hasPlugin) => swc(hasPlugin ? 'superstep/swc/transform' : '@swc/core', []),
};
