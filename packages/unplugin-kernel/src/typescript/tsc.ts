// Emits one file with TypeScript's own compiler. Checking types is left to the project.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { GenMapping, maybeAddMapping, toEncodedMap } from '@jridgewell/gen-mapping';
import { eachMapping, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import ts from 'typescript';
import { INLINE_MAP, withInlineMap } from '../file';
import { isInstalled } from '../wanted';
import type { Need } from './differences';
import type { Meaning, Script } from './strip';
import type { Tsconfig } from './tsconfig';

/** Modules are left as they are written, and nothing is needed beside the one file. */
const OWN_OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  sourceMap: true,
  noCheck: true,
  suppressOutputPathCheck: true,
  ...Object.fromEntries(
    `composite declaration emitBOM emitDeclarationOnly importHelpers incremental inlineSourceMap
     mapRoot noEmit noEmitHelpers noEmitOnError outFile removeComments
     rewriteRelativeImportExtensions sourceRoot`
      .split(/\s+/)
      .map((name) => [name, undefined]),
  ),
  // esbuild, which may have stripped the files that import this one, does not inline their members.
  preserveConstEnums: true,
};

export function parsedConfig(tsconfig?: Tsconfig): ts.ParsedCommandLine | undefined {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
  return tsconfig && ts.getParsedCommandLineOfConfigFile(tsconfig.path, {}, host);
}

const timeOf = (path: string): number | undefined =>
  statSync(path, { throwIfNoEntry: false })?.mtimeMs;

/** Parsing the libraries takes most of a program's time. */
const installedFiles = new Map<string, ts.SourceFile | undefined>();
let latest: { key: string; program: ts.Program; times: [string, number | undefined][] } | undefined;

/** One program serves all of a project's files, until one of them changes. */
function programWith({ code, filename, tsconfig }: Script, own: ts.CompilerOptions): ts.Program {
  const key = JSON.stringify([tsconfig, own]);
  if (
    latest?.key === key &&
    latest.program.getSourceFile(filename)?.text === code &&
    latest.times.every(([path, time]) => timeOf(path) === time)
  )
    return latest.program;
  const parsed = parsedConfig(tsconfig);
  const options = { ...parsed?.options, ...own };
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (path, version) => {
    if (resolve(path) === resolve(filename)) return ts.createSourceFile(path, code, version);
    if (!isInstalled(path)) return getSourceFile(path, version);
    if (!installedFiles.has(path)) installedFiles.set(path, getSourceFile(path, version));
    return installedFiles.get(path);
  };
  const program = ts.createProgram([...(parsed?.fileNames ?? []), filename], options, host);
  const paths = program.getSourceFiles().map(({ fileName }) => fileName);
  const times = paths.filter((path) => !isInstalled(path)).map((path) => [path, timeOf(path)]);
  latest = { key, program, times: times as [string, number][] };
  return program;
}

function emitWithChecker(script: Script, options: ts.CompilerOptions): ts.TranspileOutput {
  const program = programWith(script, options);
  const output: ts.TranspileOutput = { outputText: '' };
  program.emit(program.getSourceFile(script.filename), (path, text) => {
    output[path.endsWith('.map') ? 'sourceMapText' : 'outputText'] = text;
  });
  return output;
}

/** TypeScript ignores the map that the kernels' compiler has left in its input. */
function mapToSource(emitted: string, { code, filename }: Script): object {
  const at = code.lastIndexOf(INLINE_MAP);
  const inline = at < 0 ? undefined : /^[\w+/=]+(?=\s*$)/.exec(code.slice(at + INLINE_MAP.length));
  if (!inline) return { ...JSON.parse(emitted), sources: [filename], sourcesContent: [code] };
  const earlier = new TraceMap(Buffer.from(inline[0], 'base64').toString());
  const map = new GenMapping();
  eachMapping(new TraceMap(emitted), (step) => {
    if (step.originalLine === null) return;
    const place = { line: step.originalLine, column: step.originalColumn };
    const { source, line, column } = originalPositionFor(earlier, place);
    if (source === null) return;
    const generated = { line: step.generatedLine, column: step.generatedColumn };
    maybeAddMapping(map, { generated, source, original: { line, column } });
  });
  const encoded = toEncodedMap(map);
  const contentOf = (source: string | null): string | null | undefined =>
    earlier.sourcesContent?.[earlier.resolvedSources.indexOf(source!)];
  return { ...encoded, sourcesContent: encoded.sources.map(contentOf) };
}

/** ES2022, with an inline source map. */
export function emit(script: Script, meaning: Meaning, need: Need, commonJs = false): string {
  // Whoever converts the modules adds the directive.
  const given = { ...meaning, alwaysStrict: false };
  const options = { ...ts.convertCompilerOptionsFromJson(given, '.').options, ...OWN_OPTIONS };
  if (commonJs) {
    options.module = ts.ModuleKind.CommonJS;
    options.esModuleInterop = script.tsconfig?.config.compilerOptions?.esModuleInterop;
  }
  const { outputText, sourceMapText } =
    need === 'checker'
      ? emitWithChecker(script, options)
      : ts.transpileModule(script.code, { fileName: script.filename, compilerOptions: options });
  return withInlineMap({
    code: outputText.replace(/(\n\/\/# sourceMappingURL=.*)+\s*$/, ''),
    map: mapToSource(sourceMapText!, script),
  });
}
