// A module's kernels as a target's own compiler takes them.
import { analyse, type SourceOptions } from './compile';
import type { Diagnostic } from './diagnostics/reporter';
import { featuresOf, isFor } from './artifact/index';
import { emitClosure } from './targets/c-like/closure';
import { emitCuda } from './targets/c-like/cuda';
import { Names } from './targets/names';
import { emitOpenClModule } from './targets/c-like/opencl';
import { emitSpirv } from './targets/spirv/index';
import { emitWasm } from './targets/wasm/index';
import { emitWgsl } from './targets/c-like/wgsl-unit';
import { checkOptions, type PluginOptions, type Target } from './options';
import type { CompiledKernel } from './pipeline';
import { attempt } from './specialise';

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
export function emit(
  source: string,
  target: Target,
  options: SourceOptions & Pick<PluginOptions, 'offload'> = {},
): EmitResult {
  const own = checkOptions(
    { targets: [target], offload: options.offload ?? 'off' },
    'the call of emit()',
  );
  const { reporter, kernels, loopKernels = [] } = analyse(source, { ...options, ...own });
  const forward = kernels.flatMap(({ versions }) => versions);
  const all = [
    ...forward,
    ...forward.flatMap(({ reverse }) => reverse?.compiled ?? []),
    ...loopKernels,
  ];
  const lacking = (compiled: CompiledKernel): string[] =>
    featuresOf(compiled).filter(
      (feature) => target === 'wgsl' || (target === 'spirv' && feature === 'strict'),
    );
  const kept = all.filter((compiled) => isFor(compiled, target) && lacking(compiled).length === 0);
  const printable = reporter.count === 0 && kept.length > 0;
  const print = (): string | Uint8Array => EMITTERS[target](kept);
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
