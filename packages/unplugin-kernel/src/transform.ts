// What the Node hook does to a file: compile its kernels, then strip its types.
import { dirname } from 'node:path';
import { RECORDING_VARIABLE } from '../../../runtime/src/loops/format';
import { forEnvironment, type PluginOptions } from '../../compiler/src/options';
import { compileFile, esbuild, isTypeScript, succeeded, withInlineMap } from './file';
import { isProduction, OPTIONS_VARIABLE, projectOptions } from './project';
import { isInstalled, needsCompiling } from './wanted';

const byFolder = new Map<string, PluginOptions>();

/** A dependency's package.json is read only for a file with a marker. */
function optionsAt(filename: string, source: string): PluginOptions {
  const folder = dirname(filename);
  if (isInstalled(filename) && !needsCompiling(source, filename, {})) return {};
  if (!byFolder.has(folder))
    byFolder.set(folder, {
      ...projectOptions(filename),
      ...JSON.parse(process.env[OPTIONS_VARIABLE] ?? '{}'),
    });
  return byFolder.get(folder)!;
}

function compileKernels(source: string, filename: string, commonJs: boolean): string {
  const given = optionsAt(filename, source);
  if (!needsCompiling(source, filename, given)) return source;
  const options = forEnvironment(given, { production: isProduction() });
  const recording = !!process.env[RECORDING_VARIABLE];
  return withInlineMap(
    succeeded(compileFile(source, filename, { ...options, commonJs, recording })),
  );
}

export function transformFile(source: string, filename: string, format: 'esm' | 'cjs'): string {
  const code = compileKernels(source, filename, format === 'cjs');
  if (!isTypeScript(filename)) return code;
  return esbuild().transformSync(code, {
    loader: filename.endsWith('x') ? 'tsx' : 'ts',
    sourcefile: filename,
    sourcemap: 'inline',
    target: `node${process.versions.node}`,
    format,
  }).code;
}
