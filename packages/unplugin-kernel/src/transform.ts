// What the Node hook does to a file: compile its kernels, then strip its types.
import { forEnvironment } from '../../compiler/src/options';
import {
  compileFile,
  esbuild,
  isTypeScript,
  needsCompiling,
  succeeded,
  withInlineMap,
} from './file';
import { isProduction, projectOptions } from './project';

function compileKernels(source: string, filename: string): string {
  if (!needsCompiling(source, filename)) return source;
  const options = forEnvironment(projectOptions(filename), { production: isProduction() });
  return withInlineMap(succeeded(compileFile(source, filename, options)));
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
