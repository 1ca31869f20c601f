// Declaration files, by TypeScript's own compiler. Checking types is left to the project.
import ts from 'typescript';
import { parsedConfig, tsconfigOf } from '@superstep/unplugin-kernel';
import { isDeclaration, type Module } from './modules';

const OWN_SETTINGS: ts.CompilerOptions = {
  allowJs: true,
  declaration: true,
  emitDeclarationOnly: true,
  noCheck: true,
  composite: false,
  declarationMap: false,
  incremental: false,
  isolatedDeclarations: false,
  noEmit: false,
  noEmitOnError: false,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  declarationDir: undefined,
  outFile: undefined,
  rootDir: undefined,
};

/** By source file. */
export function declarationsOf(modules: Module[], outDir: string): Map<string, string> {
  const files = modules.map(({ file }) => file);
  const defaults = { strict: true, target: ts.ScriptTarget.ESNext, jsx: ts.JsxEmit.Preserve };
  const program = ts.createProgram(files, {
    ...defaults,
    ...parsedConfig(tsconfigOf(files[0]))?.options,
    ...OWN_SETTINGS,
    outDir,
  });
  const texts = new Map<string, string>();
  for (const { file, source } of modules) {
    if (isDeclaration(file)) texts.set(file, source);
    // A marker here would be a misplaced one to the compiler.
    const write = (_: string, text: string): unknown =>
      texts.set(file, text.replaceAll('@kernel', 'kernel'));
    const { diagnostics } = program.emit(program.getSourceFile(file), write);
    if (texts.has(file)) continue;
    const host = {
      getCanonicalFileName: String,
      getCurrentDirectory: process.cwd,
      getNewLine: () => '\n',
    };
    throw new Error(
      `TypeScript cannot write the declarations of ${file}.\n${ts.formatDiagnostics(diagnostics, host)}`,
    );
  }
  return texts;
}
