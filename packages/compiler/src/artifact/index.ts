// A kernel's artifact, as data.
import {
  ARTIFACT_FORMAT,
  EMULABLE,
  type Artifact,
  type ElementType,
  type Feature,
  type Variant,
} from '@superstep/runtime';
import { shareOfDoubles } from '../analysis/doubles';
import { Pauses } from '../analysis/pauses';
import { canFault, hasWideAtomics } from '../analysis/usage';
import type { Reporter } from '../diagnostics/reporter';
import { dynamicSharedBytes } from '../ir/layout';
import type { Span } from '../ir/nodes';
import { someStatement } from '../ir/walk';
import type { Target } from '../options';
import { base64 } from '../output/base64';
import { mark, MARKS } from '../output/marks';
import { FunctionSource } from '../output/values';
import type { CompiledKernel } from '../pipeline';
import { emitClosure, emitLaunchFunction } from '../targets/c-like/closure';
import { emitCuda } from '../targets/c-like/cuda';
import { emitOpenCl } from '../targets/c-like/opencl';
import { emitOpenClInSoftware } from '../targets/c-like/opencl-software';
import { emitWgsl } from '../targets/c-like/wgsl-unit';
import { spirvModules } from '../targets/spirv/index';
import { emitWasm } from '../targets/wasm/index';
import { adviceOn } from './advice';
import { serialiseElementwise } from './elementwise';
import { assumedBy, inputsOf, paramsOf, tuplesOf } from './params';
import { raceTest } from './races';

const MAX_SITE_TEXT = 120;
const HARMLESS_NESTING = 32;

/** The whole path would leak into bundles, and make builds differ between machines. */
export const baseName = (path: string): string => path.replace(/^.*[\\/]/, '');

type WithSources<Value> = Value extends (...args: never[]) => unknown
  ? FunctionSource
  : Value extends object
    ? { [Key in keyof Value]: WithSources<Value[Key]> }
    : Value;

/** What built code passes to the runtime for a kernel, with the source of each function in its place. */
export type ArtifactData = WithSources<Artifact>;

export function featuresOf({ usage, kernel, wait }: CompiledKernel): Feature[] {
  const needs: [Feature, boolean][] = [
    ['f64', usage.types.has('f64')],
    ['i64', (['i64', 'u64', 'wide'] as const).some((type) => usage.types.has(type))],
    ['atomics64', hasWideAtomics(usage)],
    ['strict', kernel.options.strict],
    ['progress', !!wait],
  ];
  return needs.flatMap(([feature, needed]) => (needed ? [feature] : []));
}

/** What a kernel needs that no device of a target has, even in software. */
export function featuresBeyond(compiled: CompiledKernel, target: Target): Feature[] {
  return target === 'wgsl'
    ? featuresOf(compiled).filter((feature) => !EMULABLE.includes(feature))
    : [];
}

/** Whether its launches use the runtime's code for records, the console or imported helpers. */
export const needsExtras = ({ kernel, log }: CompiledKernel): boolean =>
  !!log ||
  kernel.boundary.assumptions.size > 0 ||
  !!tuplesOf(kernel) ||
  kernel.params.some((param) => param.kind === 'array' && param.fields);

/** Whether the kernel's marker allows a target. */
export const isFor = ({ kernel }: CompiledKernel, target: Target): boolean =>
  kernel.options.targets?.includes(target) ?? true;

function variantsOf({ variants, kernel, usage }: CompiledKernel): Artifact['variants'] {
  const described = variants.map(
    ({ role, entry, kernel: form, packed, lanes, width, multiples }): [string, Variant] => [
      role,
      {
        entry,
        faults: canFault(form),
        doubles: shareOfDoubles(form) || (usage.types.has('f64') ? 0 : undefined),
        lanes,
        width,
        multiples: multiples?.map(([param, by]) => [kernel.params.indexOf(param), by]),
        aligned: packed?.map((array) => kernel.params.indexOf(array)),
      },
    ],
  );
  return Object.fromEntries(described) as Artifact['variants'];
}

function sourceForWorkers(compiled: CompiledKernel, alone: string): string {
  const { kernel } = compiled;
  const isAtomic = someStatement(
    kernel.body,
    (stmt) => stmt.kind === 'atomic' && stmt.array.space === 'buffer',
  );
  return (isAtomic ? emitClosure(kernel, compiled.sequential(true), () => '') : alone).replace(
    /\n +/g,
    '\n',
  );
}

export function artifactOf(
  compiled: CompiledKernel,
  wanted: readonly Target[],
  reporter: Reporter,
): ArtifactData {
  const { kernel, usage, proof, fits, reverse, wait } = compiled;
  const targets = wanted.filter(
    (target) => isFor(compiled, target) && featuresBeyond(compiled, target).length === 0,
  );
  const features = featuresOf(compiled);
  const emulable = features.some((feature) => EMULABLE.includes(feature));
  const wgsl = targets.includes('wgsl') ? emitWgsl([compiled]) : undefined;
  const warped = wgsl && usage.warps ? emitWgsl([compiled], true) : undefined;
  const spirv = targets.includes('spirv') ? spirvModules(compiled, emulable) : undefined;
  const nesting = Math.max(spirv?.nesting ?? 0, wgsl?.nesting ?? 0, warped?.nesting ?? 0);
  const js = targets.includes('js')
    ? new FunctionSource(emitClosure(kernel, compiled.sequential(), mark))
    : undefined;
  const watched = targets.includes('check') ? compiled.instrumented() : undefined;
  const { boundary } = kernel;
  const placeOf = ({ filename, start }: Span): string =>
    `${baseName(filename ?? reporter.file)}:${start.line}`;
  const race = raceTest(kernel, reporter, placeOf);
  const [inputs, assumed, tuples] = [inputsOf(kernel), assumedBy(kernel), tuplesOf(kernel)].map(
    (code) => (code === undefined ? code : new FunctionSource(mark(kernel.at) + code)),
  );
  return {
    format: ARTIFACT_FORMAT,
    name: kernel.name,
    file: baseName(reporter.file),
    line: kernel.at.start.line,
    arguments: boundary.arguments,
    required: boundary.required,
    params: paramsOf(compiled),
    inputs,
    suits: boundary.suits === undefined ? undefined : new FunctionSource(boundary.suits),
    assumptions: assumed && [...boundary.assumptions.values()],
    assumed,
    tuples,
    block: kernel.options.block,
    wholeBlocks: kernel.wholeBlocks,
    axes: [usage.axes.has(0), usage.axes.has(1), usage.axes.has(2)],
    features,
    emulable: emulable || undefined,
    wait: wait && placeOf(wait),
    unbounded: new Pauses(kernel.body).loops.size > 0 || undefined,
    splitsAlongX: targets.includes('cuda') || targets.includes('opencl') || undefined,
    shared: usage.shared.map(({ name, element, narrow, length }) => ({
      name,
      type: narrow === 'f16' ? narrow : (element as ElementType),
      length:
        length!.kind === 'const'
          ? length!.value
          : new FunctionSource(emitLaunchFunction(kernel, length!)),
    })),
    dynamicShared: dynamicSharedBytes(usage.shared),
    advice: adviceOn(compiled, placeOf),
    log: compiled.log,
    sites: compiled.sites.all.map(({ at, reason }) => ({
      file: at.filename && baseName(at.filename),
      reason,
      line: at.start.line,
      column: at.start.column + 1,
      text: reporter.text(at).slice(0, MAX_SITE_TEXT),
    })),
    variants: variantsOf(compiled),
    proof: proof && new FunctionSource(emitLaunchFunction(kernel, proof)),
    race: race ? new FunctionSource(race) : undefined,
    fits: fits && new FunctionSource(emitLaunchFunction(kernel, fits)),
    cuda: targets.includes('cuda') ? emitCuda([compiled]) : undefined,
    opencl: targets.includes('opencl') ? emitOpenCl([compiled]) : undefined,
    openclInSoftware:
      emulable && targets.includes('opencl') ? emitOpenClInSoftware(compiled) : undefined,
    spirv: spirv?.modules,
    wgsl: wgsl?.source,
    wgslSubgroups: warped?.source,
    wgslBindings: wgsl?.bindings[0],
    wgslExcess: wgsl?.excess ?? warped?.excess,
    nesting: nesting > HARMLESS_NESTING ? nesting : undefined,
    wasm: targets.includes('wasm') ? base64(emitWasm([compiled])) : undefined,
    js,
    jsSource: js && sourceForWorkers(compiled, js.text.replace(MARKS, '')),
    check: watched && {
      arrays: watched.arrays,
      closure: new FunctionSource(emitClosure(kernel, watched.routine, mark, true)),
    },
    elementwise: serialiseElementwise(compiled),
    reverse: reverse && {
      artifact: artifactOf(reverse.compiled, wanted, reporter),
      adjoints: reverse.adjoints,
    },
  };
}
