/* eslint-disable @typescript-eslint/no-require-imports -- a CommonJS hook must load them synchronously */
import type { Tools } from './transform';

export const tools: Tools = {
  compiler: () => require('../../compiler/src/index'),
  esbuild: () => require('esbuild'),
};
