import { options } from './settings.js';
import { config } from './webpack-like.js';

const experimental = { plugins: [['superstep/swc', options ?? {}]] };

export default config({
  loader: 'builtin:swc-loader',
  options: { jsc: { parser: { syntax: 'typescript' }, experimental } },
});
