import { createWebpackPlugin } from 'unplugin';
import type { PluginOptions } from '@superstep/compiler';
import { webpackLike } from './webpack-like';

/** The webpack plugin: `plugins: [superstep()]`. */
export default function superstep(options?: PluginOptions): { apply(compiler: object): void } {
  const plugin = webpackLike(options);
  return createWebpackPlugin(() => ({ ...plugin }))();
}
