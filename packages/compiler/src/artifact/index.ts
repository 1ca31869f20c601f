// A kernel's artifact, as data.
import { ARTIFACT_FORMAT, type Artifact } from '@superstep/runtime';
import { Pauses } from '../analysis/pauses';
import type { Reporter } from '../diagnostics/reporter';
import { privateArraysOf, totalBytesOf } from '../ir/layout';
import { hostSource } from '../ir/host-source';
import type { Kernel, Parameter, Span } from '../ir/nodes';
import { someStatement } from '../ir/walk';
import type { Target } from '../options';
import { base64 } from '../output/base64';
import { mark, MARKS } from '../output/marks';
import { FunctionSource } from '../output/values';
import type { CompiledKernel } from '../pipeline';
import { emitClosure, emitLaunchFunction } from '../targets/c-like/closure';
import { emitWasm } from '../targets/wasm/index';
import { adviceOn } from './advice';
import { featuresBeyond, gpuCodeOf } from './code';
import { copiersOf, updatersOf } from './copiers';
import { serialiseElementwise } from './elementwise';
import {
  assumedBy,
  classOf,
  inputsOf,
  paramsOf,
  prototypesOf,
  spreadOf,
  storedOf,
  tuplesOf,
} from './params';
import { raceTest } from './races';
import { schedulesFor } from './schedules';
import { baseName, sitesOf } from './sites';

const HARMLESS_PRIVATE_BYTES = 1024;
const GPU_TARGETS: Target[] = ['cuda', 'opencl', 'spirv', 'wgsl'];

export type WithSources<Value> = Value extends (...args: never[]) => unknown
  ? FunctionSource
  : Value extends object
    ? { [Key in keyof Value]: WithSources<Value[Key]> }
    : Value;

/** What built code passes to the runtime for a kernel, with the source of each function in its place. */
export type ArtifactData = WithSources<Artifact>;

/** Whether its launches use the runtime's code for records, the console, seeds or imported helpers. */
export const needsExtras = ({ kernel, log }: CompiledKernel): boolean =>
  !!log ||
  kernel.params.some((param) => param.kind === 'variable' && param.isSeed) ||
  kernel.boundary.assumptions.size > 0 ||
  !!tuplesOf(kernel) ||
  !!kernel.boundary.spread ||
  !!kernel.boundary.exposed ||
  kernel.params.some((param) => param.kind === 'array' && param.fields);

/** Whether the kernel's marker allows a target. */
export const isFor = ({ kernel }: CompiledKernel, target: Target): boolean =>
  kernel.options.targets?.includes(target) ?? true;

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

function suitsOf({
  params,
  boundary: { suits, room, inputs },
}: Kernel): FunctionSource | undefined {
  if (!room?.test) return suits ? new FunctionSource(`(ss_inputs) => ${suits}`) : undefined;
  const access = (first: Parameter): string =>
    `ss_inputs[${params.findIndex((param) => inputs.get(param) === room.inputs.get(first))}]`;
  return new FunctionSource(
    `(ss_inputs, ss_threads) => ${hostSource(room.test, access)} && ${suits ?? true}`,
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
  const isOnGpu = targets.some((target) => GPU_TARGETS.includes(target));
  // A thread that waits for another block counts on how the threads are laid out.
  const schedules = isOnGpu && !wait ? schedulesFor(compiled, targets) : [];
  const lengths = compiled.fixable.map((param) => kernel.params.indexOf(param));
  const js = targets.includes('js')
    ? new FunctionSource(emitClosure(kernel, compiled.sequential(), mark))
    : undefined;
  const watched = targets.includes('check') ? compiled.instrumented() : undefined;
  const { boundary } = kernel;
  const privateBytes = totalBytesOf(privateArraysOf(kernel));
  const seed = kernel.params.findIndex((param) => param.kind === 'variable' && param.isSeed);
  const placeOf = ({ filename, start }: Span): string =>
    `${baseName(filename ?? reporter.file)}:${start.line}`;
  const params = paramsOf(compiled);
  const race = raceTest(kernel, reporter, placeOf);
  const [inputs, assumed, tuples, classTag, prototypes, stored, spread] = [
    inputsOf,
    assumedBy,
    tuplesOf,
    classOf,
    prototypesOf,
    storedOf,
    spreadOf,
  ]
    .map((of) => of(kernel))
    .map((code) => (code === undefined ? code : new FunctionSource(mark(kernel.at) + code)));
  return {
    format: ARTIFACT_FORMAT,
    name: kernel.name,
    file: baseName(reporter.file),
    line: kernel.at.start.line,
    arguments: boundary.arguments,
    required: boundary.required,
    params,
    copiers: copiersOf(params),
    updaters: updatersOf(params),
    inputs,
    suits: suitsOf(kernel),
    assumptions: assumed && [...boundary.assumptions.values()],
    assumed,
    tuples,
    classTag,
    prototypes,
    stored,
    spread,
    wholeBlocks: kernel.wholeBlocks,
    axes: [usage.axes.has(0), usage.axes.has(1), usage.axes.has(2)],
    wait: wait && placeOf(wait),
    unbounded: new Pauses(kernel.body).loops.size > 0 || undefined,
    splitsAlongX: targets.includes('cuda') || targets.includes('opencl') || undefined,
    advice: adviceOn(compiled, placeOf),
    privateBytes: privateBytes > HARMLESS_PRIVATE_BYTES ? privateBytes : undefined,
    log: compiled.log,
    seed: seed < 0 ? undefined : seed,
    ...sitesOf(compiled.sites, reporter),
    ...gpuCodeOf(compiled, targets),
    schedules: schedules.length > 0 ? schedules : undefined,
    lengths: isOnGpu && lengths.length > 0 ? lengths : undefined,
    proof: proof && new FunctionSource(emitLaunchFunction(kernel, proof)),
    race: race ? new FunctionSource(race) : undefined,
    fits: fits && new FunctionSource(emitLaunchFunction(kernel, fits)),
    wasm: targets.includes('wasm') ? base64(emitWasm([compiled])) : undefined,
    js,
    jsSource: js && sourceForWorkers(compiled, js.text.replace(MARKS, '')),
    check: watched && {
      arrays: watched.arrays,
      closure: new FunctionSource(emitClosure(kernel, watched.routine, mark, true)),
    },
    elementwise: seed < 0 ? serialiseElementwise(compiled) : undefined,
    reverse: reverse && {
      artifact: artifactOf(reverse.compiled, wanted, reporter),
      adjoints: reverse.adjoints,
    },
  };
}
