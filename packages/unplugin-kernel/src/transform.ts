// What the Node hook does to a file: compile its kernels, then strip its types.
import { dirname } from 'node:path';
import { forEnvironment, type PluginOptions } from '@superstep/compiler';
import { RECORDING_VARIABLE } from '@superstep/runtime';
import { compileFile, isTypeScript, succeeded, withInlineMap } from './file';
import { isProduction, OPTIONS_VARIABLE, projectOptions } from './project';
import { meaningOf, metaInCommonJs, stripTypes } from './typescript/strip';
import { tsconfigOf, type Reads, type Tsconfig } from './typescript/tsconfig';
import { isInstalled, needsCompiling } from './wanted';

const byFolder = new Map<string, PluginOptions>();
const reads: Reads = new Map();

export const governing = (filename: string): Tsconfig | undefined => tsconfigOf(filename, reads);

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
  const script = { code, filename, tsconfig: governing(filename) };
  // Through `import()`, the project's files would load a second time, as ES modules.
  const requiresAll =
    format === 'cjs' && script.tsconfig && /\bimport\(\s*['"`]\.(?!.*\.m[jt]s\b)/.test(source);
  const options = {
    sourcemap: 'inline',
    target: `node${process.versions.node}`,
    format,
    supported: { 'dynamic-import': !requiresAll },
    ...(format === 'cjs' && metaInCommonJs(code)),
  } as const;
  return stripTypes(script, options, meaningOf(script, true)).code;
}
