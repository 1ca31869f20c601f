import { browser, checkTypes, minify } from './settings.js';

export const tsLoader = { loader: 'ts-loader', options: { transpileOnly: !checkTypes } };

export const config = (use, plugins = []) => ({
  mode: 'production',
  optimization: { minimize: minify },
  target: browser ? 'web' : 'node',
  devtool: 'source-map',
  entry: './src/main.ts',
  output: { path: `${process.cwd()}/out`, filename: 'main.cjs' },
  resolve: { extensionAlias: { '.js': ['.ts', '.js'] } },
  module: { rules: [{ test: /\.ts$/, use }] },
  stats: 'errors-warnings',
  plugins,
});
