import resolve from '@rollup/plugin-node-resolve';
import typescript from '@rollup/plugin-typescript';
import superstep from 'superstep/rollup';
import { browser, checkTypes, options } from './settings.js';

export default {
  input: 'src/main.ts',
  output: { file: 'out/main.js', sourcemap: true },
  plugins: [resolve({ browser }), typescript({ noCheck: !checkTypes }), superstep(options)],
};
