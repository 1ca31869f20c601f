// What the Node hook does to a file: compile its kernels, then strip its types.
import { CompileError } from '../../compiler/src/diagnostics/format';
import { forEnvironment } from '../../compiler/src/options';
import { projectOptions } from './project';

export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

// These take a while to load, so each waits until a file needs it. A CommonJS hook cannot await.
/* eslint-disable @typescript-eslint/no-require-imports */
const compiler = (): typeof import('../../compiler/src/index') =>
  require('../../compiler/src/index');
export const modules = (): typeof import('./modules') => require('./modules');
const esbuild = (): typeof import('esbuild') => require('esbuild');
/* eslint-enable @typescript-eslint/no-require-imports */

function compileKernels(source: string, filename: string): string {
  if (!source.includes('@kernel') && !source.includes('@device')) return source;
  // In another's package, the word may mean anything.
  if (/[\\/]node_modules[\\/]/.test(filename) && !source.includes('superstep')) return source;
  const { code, map, diagnostics } = compiler().compile(source, {
    ...forEnvironment(projectOptions(filename), process.env.NODE_ENV === 'production'),
    filename,
    readModule: (...args) => modules().readModule(...args),
  });
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
  if (!map) return source;
  return `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}\n`;
}

export function transformFile(source: string, filename: string, format: 'esm' | 'cjs'): string {
  const code = compileKernels(source, filename);
  if (!isTypeScript(filename)) return code;
  return esbuild().transformSync(code, {
    loader: filename.endsWith('x') ? 'tsx' : 'ts',
    sourcefile: filename,
    sourcemap: 'inline',
    target: `node${process.versions.node}`,
    format,
  }).code;
}
