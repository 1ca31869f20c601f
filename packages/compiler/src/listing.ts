// A module's kernels as a target's own compiler takes them.
import { featuresBeyond } from './artifact/code';
import { isFor } from './artifact/index';
import { analyse, type SourceOptions } from './compile';
import type { Diagnostic } from './diagnostics/reporter';
import type { Func } from './ir/dynamic';
import type { Routine } from './ir/nodes';
import type { Observer } from './ir/pass';
import { printRoutine } from './ir/print';
import { printFunction } from './ir/print-dynamic';
import { checkOptions, type PluginOptions, type Target } from './options';
import type { CompiledKernel } from './pipeline';
import { attempt } from './specialise';
import { emitClosure } from './targets/c-like/closure';
import { emitCuda } from './targets/c-like/cuda';
import { emitOpenClModule } from './targets/c-like/opencl';
import { emitWgsl } from './targets/c-like/wgsl-unit';
import { Names } from './targets/names';
import { emitSpirv } from './targets/spirv/index';
import { emitWasm } from './targets/wasm/index';

/** A module's kernels in one target's language. */
export interface EmitResult {
  /** One translation unit that holds every kernel that the target can run. */
  code: string;
  /** For `spirv` and `wasm` the unit is this module, and `code` is empty. */
  binary?: Uint8Array;
  kernels: string[];
  /** The kernels that were left out, each with the features that the target lacks, or none if its marker left it out. */
  skipped: { name: string; features: string[] }[];
  diagnostics: Diagnostic[];
}

type EmitOptions = SourceOptions & Pick<PluginOptions, 'offload' | 'precision'>;

function emitJavaScript(kernels: CompiledKernel[], checking: boolean): string {
  const names = new Names();
  const closure = (compiled: CompiledKernel): string =>
    emitClosure(
      compiled.kernel,
      checking ? compiled.instrumented().routine : compiled.sequential(),
      () => '',
      checking,
    );
  return kernels
    .map(
      (compiled) => `export const ${names.fresh(compiled.kernel.name)} = ${closure(compiled)};\n`,
    )
    .join('\n');
}

const EMITTERS: Record<Target, (kernels: CompiledKernel[]) => string | Uint8Array> = {
  cuda: (kernels) => emitCuda(kernels),
  opencl: (kernels) => emitOpenClModule(kernels).source,
  spirv: (kernels) => emitSpirv(kernels),
  wgsl: (kernels) => emitWgsl(kernels).source,
  wasm: emitWasm,
  js: (kernels) => emitJavaScript(kernels, false),
  check: (kernels) => emitJavaScript(kernels, true),
};

/** The code of a module's kernels for one target, as the target's own compiler takes it. With `offload`, its loops' kernels too. */
export const emit = (source: string, target: Target, options: EmitOptions = {}): EmitResult =>
  emitObserved(source, target, options);

function emitObserved(
  source: string,
  target: Target,
  options: EmitOptions,
  observe?: Observer,
): EmitResult {
  const own = checkOptions(
    { targets: [target], offload: options.offload ?? 'off', precision: options.precision },
    'the call of emit()',
  );
  const { reporter, kernels, loops } = analyse(source, { ...options, ...own }, observe);
  const forward = kernels.flatMap(({ versions }) => versions);
  const all = [
    ...forward,
    ...forward.flatMap(({ reverse }) => reverse?.compiled ?? []),
    ...(loops?.kernels ?? []),
  ];
  const lacking = (compiled: CompiledKernel): string[] => featuresBeyond(compiled, target);
  const kept = all.filter((compiled) => isFor(compiled, target) && lacking(compiled).length === 0);
  const printable = reporter.count === 0 && kept.length > 0;
  // A SPIR-V module has one size of block, and the OpenCL is for tools that build every kernel ahead of time.
  const withSchedules = (compiled: CompiledKernel): CompiledKernel[] => [
    compiled,
    ...(/cuda|wgsl/.test(target) ? compiled.schedules().forms.map((one) => one.compiled) : []),
  ];
  const print = (): string | Uint8Array => EMITTERS[target](kept.flatMap(withSchedules));
  const code =
    (printable && (kernels[0] ? attempt(kernels[0].marked, reporter, print) : print())) || '';
  return {
    ...(typeof code === 'string' ? { code } : { code: '', binary: code }),
    kernels: [...new Set(kept.map(({ kernel }) => kernel.name))],
    skipped: all
      .filter((compiled) => !kept.includes(compiled))
      .map((compiled) => ({ name: compiled.kernel.name, features: lacking(compiled) })),
    diagnostics: reporter.diagnostics(),
  };
}

export interface IrListing {
  /** Empty if the pass did not run. */
  code: string;
  /** The passes that ran, in order. */
  passes: string[];
  diagnostics: Diagnostic[];
}

/**
 * The IR of a module's kernels after each run of a pass. With no pass, it is what a target prints, or
 * with no target either, what all of them start from.
 */
export function emitIr(
  source: string,
  { after, target, ...options }: EmitOptions & { after?: string; target?: Target } = {},
): IrListing {
  const seen: { stage: string; pass: string; routine: Routine | Func; text?: string }[] = [];
  const print = (routine: Routine | Func): string =>
    'code' in routine ? printFunction(routine) : printRoutine(routine);
  const observe: Observer = (stage, pass, routine) => {
    // A function is translated once, however many instances it has.
    if ('code' in routine && seen.some((one) => one.routine === routine)) return;
    // Variables get their types in place, so what is asked for is printed at once.
    seen.push({ stage, pass, routine, text: pass === after ? print(routine) : undefined });
  };
  const { diagnostics } = target
    ? emitObserved(source, target, options, observe)
    : {
        diagnostics: analyse(
          source,
          { offload: 'off', ...options },
          observe,
        ).reporter.diagnostics(),
      };
  const shown = seen.filter(({ stage, pass }, i) =>
    after
      ? pass === after
      : stage.split(' ')[0] === (target ?? 'general') && seen[i + 1]?.stage !== stage,
  );
  return {
    code: shown
      .map(
        ({ stage, pass, routine, text }) =>
          `// ${stage}, after ${pass}\n${text ?? print(routine)}\n`,
      )
      .join('\n'),
    passes: [...new Set(seen.map(({ pass }) => pass))],
    diagnostics,
  };
}
