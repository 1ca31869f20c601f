import type { Binary } from '@superstep/runtime';
import type * as t from '@babel/types';
import { explainSchedules } from './artifact/explain';
import { artifactOf, needsExtras } from './artifact/index';
import { printArtifact, printWithMarks } from './artifact/print';
import { problem, Problem, Reporter, type Diagnostic } from './diagnostics/reporter';
import { findHelpers, type Helper } from './frontend/helpers';
import { markerWords, mayHoldKernels, mayHoldLoops } from './frontend/marked';
import { findKernels, type MarkedFunction } from './frontend/markers';
import { ModuleGraph, type Module, type ReadModule } from './frontend/modules';
import { parseFile, spanOf } from './frontend/parse';
import type { Observer } from './ir/pass';
import type { WrappedCall } from './loops/call-output';
import { offloadLoops, type KernelCompiler, type LoopOptions, type Loops } from './loops/index';
import {
  blockOfField,
  blocksOf,
  closuresOf,
  type ClassBlock,
  type NotedClosure,
  type WrappedStatement,
} from './loops/output';
import type { LoopPlan } from './loops/plan';
import { checkOptions, TARGETS, type PluginOptions, type Target } from './options';
import {
  helperStatement,
  importStatement,
  insertion,
  kernelEdits,
  type Edit,
  type KernelOutput,
  type RuntimeImports,
} from './output/edits';
import { extractMarks, mark } from './output/marks';
import { splice, type SourceMap } from './output/splice';
import type { CompiledKernel } from './pipeline';
import { attempt, compileKernel } from './specialise';
import { compileLowered } from './versions';

/** Where a source is from, and how to read what it imports. */
export interface SourceOptions extends Pick<LoopOptions, 'readFile' | 'recording' | 'forceCalls'> {
  /** Names the file in diagnostics and source maps. Its extension picks the syntax. */
  filename?: string;
  /** Without it, kernels can use no helpers, types or constants of other modules. */
  readModule?: ReadModule;
  /** The module is CommonJS, even if nothing in it shows that. */
  commonJs?: boolean;
  /** Checks the compiler's own work after every pass. It is slower, and meant for tests. */
  verify?: boolean;
}

/** Options of `compile`. */
export type CompileOptions = PluginOptions & SourceOptions;

/** A compiled module, or its errors. */
export interface CompileResult {
  /** The module with its kernels compiled, types and all. It is the source if there are errors. */
  readonly code: string;
  /** Null if the code is the source. */
  readonly map: SourceMap | null;
  /** The changes that turn the source into `code`, in order. */
  edits: Edit[];
  kernels: KernelOutput[];
  /** The loops and the calls that are offloaded, for adapters that change a syntax tree. */
  loops: (WrappedStatement | WrappedCall)[];
  /** What those and the kernels need of the classes in the file. */
  blocks: ClassBlock[];
  /** And of its closures. */
  closures: NotedClosure[];
  /** The decision on each outermost loop. Set `dumpGpuPlan` to have it for a file in which nothing is compiled. */
  readonly plan: LoopPlan[];
  warnings: string[];
  /** The statements that the module must start and end with. */
  prologue: string;
  epilogue: string;
  /** The other files that were read. If one changes, the module must be compiled again. */
  dependencies: string[];
  /** Every error in the file. */
  diagnostics: Diagnostic[];
}

export interface Analysed {
  ast?: t.File;
  module?: Module;
  reporter: Reporter;
  kernels: { marked: MarkedFunction; versions: CompiledKernel[] }[];
  helpers: Helper[];
  loops?: Loops;
  commonJs?: boolean;
}

function compilerForLoops(
  around: Reporter,
  { verify = false, targets = TARGETS, forceCalls }: CompileOptions,
): KernelCompiler {
  return {
    compile(untyped) {
      const reporter = around.fork();
      const versions = compileLowered(untyped, reporter, verify, forceCalls);
      if (versions.length === 0) throw new Error(reporter.first!.wording.message);
      return versions;
    },
    print: (compiled) => printArtifact(artifactOf(compiled, targets, around)),
  };
}

export function analyse(source: string, options: CompileOptions, observe?: Observer): Analysed {
  const { filename = 'input.ts', readModule } = options;
  const reporter = new Reporter(filename, source, undefined, observe);
  const nothing = { reporter, kernels: [], helpers: [] };
  const hasLoops = mayHoldLoops(source, options);
  if (!mayHoldKernels(source) && !hasLoops) return nothing;
  let analysed: Analysed;
  try {
    const ast = parseFile(source, filename);
    const module = new ModuleGraph(reporter, readModule).add(filename, source, ast);
    const kernels = findKernels(ast, reporter, options.precision).map((marked) => ({
      marked,
      versions: compileKernel(marked, reporter, options),
    }));
    const helpers = source.includes('@device') ? findHelpers(module) : [];
    const commonJs = options.commonJs || /\.cjs$/.test(filename);
    analysed = { ast, module, reporter, kernels, helpers, commonJs };
  } catch (error) {
    // With no marker in it, a file that does not parse is for the next tool to judge.
    if (!mayHoldKernels(source) && !mayHoldLoops(source, {}) && !options.dumpGpuPlan)
      return nothing;
    const start = { line: 1, column: 0, index: 0 };
    const at = { start, end: start };
    if (error instanceof Problem) reporter.report(error);
    else if (error instanceof RangeError) reporter.report(problem('too-complex', at, 'nesting'));
    // Babel's scopes refuse a few things that its parser lets through.
    else if (error instanceof TypeError && /^Duplicate declaration/.test(error.message))
      reporter.report(problem('syntax-error', at, error.message));
    else throw error;
    return nothing;
  }
  if (!hasLoops) return analysed;
  const compiler = compilerForLoops(reporter, options);
  return { ...analysed, loops: offloadLoops(analysed.module!, reporter, options, compiler) };
}

function unusedName(source: string, wanted: string): string {
  let name = `__${wanted}`;
  while (source.includes(name)) name += '_';
  return name;
}

/** Names the binaries' data that occurs more than once. */
function sharedData(source: string, binaries: Binary[]): Map<string, string> {
  const repeated = binaries.filter(
    ({ data }, i) => binaries.findIndex((other) => other.data === data) < i,
  );
  return new Map(
    [...new Set(repeated.map(({ data }) => data))].map((data, i) => [
      data,
      unusedName(source, `binary${i}`),
    ]),
  );
}

/** Where two insertions meet, what ends comes first, from the inside, and then what starts, from the outside. */
function wrappingEdits(wrappers: CompileResult['loops']): Edit[] {
  const outerFirst = wrappers.toSorted((a, b) => a.start - b.start || b.end - a.end);
  return [
    ...outerFirst
      .toReversed()
      .flatMap((one) => [
        ...('between' in one ? [insertion(one.receiverEnd, one.between + one.standIn)] : []),
        insertion(one.end, one.after),
      ]),
    ...outerFirst.map(({ start, before }) => insertion(start, before)),
  ];
}

/** A second build of the output must find no kernel. Helpers stay marked, for packages to ship. */
function unmarking(source: string, ast: t.File, edits: Edit[]): Edit[] {
  return (ast.comments ?? [])
    .filter(
      (comment) =>
        markerWords(comment) &&
        !edits.some(({ start, end }) => start <= comment.start! && comment.end! <= end),
    )
    .map((comment) => source.indexOf('@kernel', comment.start))
    .map((start) => ({ start, end: start + '@'.length, text: '', mappings: [] }));
}

/** Compiles a module's kernels, and offloads its loops. Errors in the module are returned, not thrown. */
export function compile(source: string, options: CompileOptions = {}): CompileResult {
  const { filename, readModule, readFile, recording, commonJs, verify, forceCalls, ...shared } =
    options;
  if (typeof source !== 'string') throw new TypeError('compile() takes the source as a string.');
  const own = checkOptions(shared, 'the call of compile()');
  const analysed = analyse(source, {
    ...own,
    filename,
    readModule,
    readFile,
    recording,
    commonJs,
    verify,
    forceCalls,
  });
  return assemble(source, analysed, own.targets ?? TARGETS);
}

/** Prints an analysed module. With `binaries`, its kernels are prebuilt ones. */
export function assemble(
  source: string,
  analysed: Analysed,
  targets: readonly Target[],
  binaries?: Map<CompiledKernel, Binary[]>,
): CompileResult {
  const { ast, reporter, helpers } = analysed;
  const constants = sharedData(
    source,
    analysed.kernels.flatMap(({ versions }) => versions.flatMap((one) => binaries?.get(one) ?? [])),
  );

  const imports: RuntimeImports = {};
  const imported = (name: keyof RuntimeImports): string =>
    (imports[name] ??= unusedName(source, name));
  const edits: Edit[] = [];
  const kernels = analysed.kernels.map(({ marked, versions }): KernelOutput => {
    const at = spanOf(marked.path.node);
    const artifacts =
      attempt(marked, reporter, () => versions.map((one) => artifactOf(one, targets, reporter))) ??
      [];
    const printed = artifacts.map((artifact, i) =>
      printWithMarks(
        artifact,
        binaries && {
          binaries: binaries.get(versions[i]) ?? [],
          ofSchedule: (position) =>
            binaries.get(versions[i].schedules().forms[position].compiled) ?? [],
          constants,
        },
      ),
    );
    const hasExtras = artifacts.some(
      (one) => one.schedules ?? one.lengths ?? one.wgslMemory ?? one.reverse?.artifact.wgslMemory,
    );
    const define = imported(
      hasExtras || versions.some(needsExtras) ? 'defineKernel' : 'definePlainKernel',
    );
    const expression = `${mark(at)}/* @__PURE__ */ ${define}(${printed.join(`${mark(at)}, `)}${mark(at)})`;
    edits.push(...kernelEdits(marked.path, expression));
    return {
      name: marked.name,
      line: at.start.line,
      start: at.start.index,
      end: at.end.index,
      expression: extractMarks(expression),
      artifacts,
      schedules: () => explainSchedules(versions[0]),
    };
  });

  const { probes = [], offloaded: found = [] } = analysed.loops ?? {};
  const offloaded = [
    ...probes.map((probe) => ({ ...probe, define: 'defineLoop' as const })),
    ...found,
  ].map((loop, i) => ({
    ...loop,
    name: unusedName(source, `loop${i}`),
  }));
  const loops = offloaded.flatMap(({ wrappers, name }) => wrappers(name));
  const definitions = offloaded.map(
    ({ name, define, spec }) => `const ${name} = /* @__PURE__ */ ${imported(define)}(${spec});`,
  );
  const fields = analysed.kernels.flatMap(({ versions }) =>
    versions.flatMap(({ kernel }) => [...(kernel.boundary.exposed ?? [])]),
  );
  const blocks = [
    ...offloaded.flatMap((one) => ('region' in one ? blocksOf(one.region, one.name) : [])),
    ...[...new Set(fields)].map((field) => blockOfField(field, imported('defineField'))),
  ];
  // A kernel's text is replaced as a whole.
  const closures = closuresOf(offloaded.flatMap((one) => ('region' in one ? [one] : []))).filter(
    ({ start }) => !kernels.some((kernel) => kernel.start <= start && start < kernel.end),
  );
  edits.push(
    ...closures.flatMap(({ start, end, before, after }) => [
      insertion(start, before),
      insertion(end, after),
    ]),
    ...wrappingEdits(loops),
    ...blocks.map(({ start, statements }) => insertion(start + 1, ` static { ${statements} }`)),
  );
  let plan: LoopPlan[] | undefined;
  const planned = (): LoopPlan[] => (plan ??= analysed.loops?.plan() ?? []);
  const warnings = analysed.loops?.warnings ?? [];

  const diagnostics = reporter.diagnostics();
  const dependencies = [...reporter.imported.keys()];
  if (!ast || kernels.length + helpers.length + loops.length === 0 || diagnostics.length > 0) {
    return {
      code: source,
      map: null,
      edits: [],
      kernels: [],
      loops: [],
      blocks: [],
      closures: [],
      get plan() {
        return planned();
      },
      warnings,
      prologue: '',
      epilogue: '',
      dependencies,
      diagnostics,
    };
  }

  const epilogue = helpers
    .map((helper) => `\n${helperStatement(helper, imported('defineHelper'))}`)
    .join('');
  const commonJs =
    ast.program.sourceType === 'script' &&
    (analysed.commonJs || /\brequire\s*\(|\bmodule\.exports\b|\bexports\./.test(source));
  const prologue =
    importStatement(imports, commonJs) +
    [...constants].map(([data, name]) => `const ${name} = '${data}';`).join('') +
    definitions.join('');
  edits.push(...unmarking(source, ast, edits));
  edits.unshift(insertion(ast.program.body[0].start!, prologue));
  // A loader that checks types would find none in the compiled code.
  if (/\.[cm]?tsx?$/.test(reporter.file))
    edits.unshift(insertion(/^\uFEFF?(#!.*\r?\n)?/.exec(source)![0].length, '// @ts-nocheck\n'));
  if (epilogue) edits.push(insertion(source.length, `\n;${epilogue}\n`));
  edits.sort((a, b) => a.start - b.start || a.end - b.end);

  // An adapter that works on the syntax tree never asks for the text.
  let spliced: ReturnType<typeof splice> | undefined;
  const text = (): ReturnType<typeof splice> =>
    (spliced ??= splice(source, reporter.file, edits, reporter.imported));
  return {
    get code() {
      return text().code;
    },
    get map() {
      return text().map;
    },
    edits,
    kernels,
    loops,
    blocks,
    closures,
    get plan() {
      return planned();
    },
    warnings,
    prologue,
    epilogue,
    dependencies,
    diagnostics,
  };
}
