import { browser } from './settings.js';

export const config = (use, plugins = []) => ({
  mode: 'production',
  target: browser ? 'web' : 'node',
  devtool: 'source-map',
  entry: './src/main.ts',
  output: { path: `${process.cwd()}/out`, filename: 'main.cjs' },
  resolve: { extensionAlias: { '.js': ['.ts', '.js'] } },
  module: { rules: [{ test: /\.ts$/, use }] },
  stats: 'errors-warnings',
  plugins,
});
