import type * as t from '@babel/types';
import { Problem, problem, Reporter, type Diagnostic } from './diagnostics/reporter';
import { emitArtifact, featuresOf } from './emit/artifact';
import { emitCuda } from './emit/cuda';
import { emitClosure } from './emit/javascript';
import { Names } from './emit/names';
import { emitOpenCl } from './emit/opencl';
import { emitWgsl } from './emit/wgsl';
import { checkOptions, TARGETS, type PluginOptions, type Target } from './options';
import { importEdit, kernelEdits, type Edit, type KernelOutput } from './output/edits';
import { extractMarks, mark } from './output/marks';
import { splice, type SourceMap } from './output/splice';
import { findKernels, markerWords, type MarkedFunction } from './parse/markers';
import { parseFile } from './parse/parse';
import { attempt, compileKernel, type CompiledKernel } from './pipeline';

export interface CompileOptions extends PluginOptions {
  /** Names the file in diagnostics and source maps. Its extension picks the syntax. */
  filename?: string;
  /** Checks the compiler's own work after every pass. It is slower, and meant for tests. */
  verify?: boolean;
}

export interface CompileResult {
  /** The module with its kernels compiled, types and all. It is the source if there are errors. */
  readonly code: string;
  /** Null if the code is the source. */
  readonly map: SourceMap | null;
  /** The changes that turn the source into `code`, in order. */
  edits: Edit[];
  kernels: KernelOutput[];
  /** The name under which the kernels' expressions expect the runtime's `defineKernel`. */
  defineName: string;
  /** Whether the module loads others with `require`. */
  commonJs: boolean;
  /** Every error in the file. */
  diagnostics: Diagnostic[];
}

/** Whether a file can hold a kernel. It costs one string search. */
export const mayHoldKernels = (source: string): boolean => source.includes('@kernel');

interface Analysed {
  ast?: t.File;
  reporter: Reporter;
  kernels: { marked: MarkedFunction; compiled: CompiledKernel }[];
}

function analyse(
  source: string,
  { filename = 'input.ts', verify = false }: CompileOptions,
): Analysed {
  const reporter = new Reporter(filename, source);
  if (!mayHoldKernels(source)) return { reporter, kernels: [] };
  try {
    const ast = parseFile(source, filename);
    const kernels = findKernels(ast, reporter).flatMap((marked) => {
      const compiled = compileKernel(marked, reporter, verify);
      return compiled ? [{ marked, compiled }] : [];
    });
    return { ast, reporter, kernels };
  } catch (error) {
    const start = { line: 1, column: 0, index: 0 };
    if (error instanceof Problem) reporter.report(error);
    else if (error instanceof RangeError)
      reporter.report(problem('too-complex', { start, end: start }, 'nesting'));
    else throw error;
    return { reporter, kernels: [] };
  }
}

function unusedName(source: string): string {
  let name = '__defineKernel';
  while (source.includes(name)) name += '_';
  return name;
}

/** Compiles every `@kernel` function of a module. Errors in the module are returned, not thrown. */
export function compile(source: string, options: CompileOptions = {}): CompileResult {
  const { filename, verify, ...shared } = options;
  if (typeof source !== 'string') throw new TypeError('compile() takes the source as a string.');
  const { targets = TARGETS } = checkOptions(shared, 'the call of compile()');
  const { ast, reporter, kernels } = analyse(source, { filename, verify });
  const defineName = ast ? unusedName(source) : '';
  const edits: Edit[] = [];
  const outputs: KernelOutput[] = [];
  for (const { marked, compiled } of kernels) {
    const { params, arity, at, name } = compiled.kernel;
    const artifact = attempt(marked, reporter, () =>
      emitArtifact(compiled, targets, reporter, mark),
    );
    const captures =
      params.length > arity
        ? `, () => [${params
            .slice(arity)
            .map((param) => param.name)
            .join(', ')}]`
        : '';
    const expression = `${mark(at)}/* @__PURE__ */ ${defineName}(${artifact}${mark(at)}${captures})`;
    edits.push(...kernelEdits(marked.path, expression));
    outputs.push({
      name,
      line: at.start.line,
      start: at.start.index,
      end: at.end.index,
      expression: extractMarks(expression),
    });
  }

  const diagnostics = reporter.diagnostics();
  if (!ast || edits.length === 0 || diagnostics.length > 0) {
    return {
      code: source,
      map: null,
      edits: [],
      kernels: [],
      defineName,
      commonJs: false,
      diagnostics,
    };
  }
  const commonJs =
    ast.program.sourceType === 'script' && /\brequire\s*\(|\bmodule\.exports\b/.test(source);
  edits.unshift(importEdit(ast.program, defineName, commonJs));
  // A second build of the output must find no marker.
  for (const { start, end } of (ast.comments ?? []).filter(markerWords)) {
    const at = source.indexOf('@kernel', start);
    const replaced = edits.some((edit) => edit.start <= start! && end! <= edit.end);
    if (!replaced) edits.push({ start: at, end: at + '@'.length, text: '', mappings: [] });
  }
  edits.sort((a, b) => a.start - b.start || a.end - b.end);
  // An adapter that works on the syntax tree never asks for the text.
  let spliced: ReturnType<typeof splice> | undefined;
  const text = (): ReturnType<typeof splice> => (spliced ??= splice(source, reporter.file, edits));
  return {
    get code() {
      return text().code;
    },
    get map() {
      return text().map;
    },
    edits,
    kernels: outputs,
    defineName,
    commonJs,
    diagnostics,
  };
}

export interface EmitResult {
  /** One translation unit that holds every kernel that the target can run. */
  code: string;
  kernels: string[];
  /** The kernels that were left out, each with the features that the target lacks. */
  skipped: { name: string; features: string[] }[];
  diagnostics: Diagnostic[];
}

function emitJavaScript(kernels: CompiledKernel[]): string {
  const names = new Names();
  const closure = (compiled: CompiledKernel): string =>
    emitClosure(compiled.kernel, compiled.sequential(), () => '');
  return kernels
    .map(
      (compiled) => `export const ${names.fresh(compiled.kernel.name)} = ${closure(compiled)};\n`,
    )
    .join('\n');
}

const EMITTERS: Record<Target, (kernels: CompiledKernel[]) => string> = {
  cuda: emitCuda,
  opencl: emitOpenCl,
  wgsl: (kernels) => emitWgsl(kernels).source,
  js: emitJavaScript,
};

/** The code of a module's kernels for one target, as the target's own compiler takes it. */
export function emit(
  source: string,
  target: Target,
  options: Pick<CompileOptions, 'filename' | 'verify'> = {},
): EmitResult {
  checkOptions({ targets: [target] }, 'the call of emit()');
  const { reporter, kernels } = analyse(source, options);
  const all = kernels.map(({ compiled }) => compiled);
  const lacking = (compiled: CompiledKernel): string[] =>
    target === 'wgsl' ? featuresOf(compiled) : [];
  const kept = all.filter((compiled) => lacking(compiled).length === 0);
  const printable = reporter.count === 0 && kept.length > 0;
  const code =
    (printable && attempt(kernels[0].marked, reporter, () => EMITTERS[target](kept))) || '';
  return {
    code,
    kernels: kept.map(({ kernel }) => kernel.name),
    skipped: all
      .filter((compiled) => !kept.includes(compiled))
      .map((compiled) => ({ name: compiled.kernel.name, features: lacking(compiled) })),
    diagnostics: reporter.diagnostics(),
  };
}
