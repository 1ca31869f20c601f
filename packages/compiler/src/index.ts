export { compile, emit, type CompileOptions, type CompileResult, type EmitResult } from './compile';
export type { DiagnosticCode } from './diagnostics/catalogue';
export { CompileError, formatDiagnostics } from './diagnostics/format';
export type { Diagnostic, Note } from './diagnostics/reporter';
export type { PluginOptions, Target } from './options';
export type { Edit, KernelOutput } from './output/edits';
export type { Mapping } from './output/marks';
export type { SourceMap } from './output/splice';
