import superstep from 'superstep/rspack';
import { options } from './settings.js';
import { config } from './webpack-like.js';

export default config(
  { loader: 'builtin:swc-loader', options: { jsc: { parser: { syntax: 'typescript' } } } },
  [superstep(options)],
);
