// The entry of @superstep/compiler: the public names, and what the adapters and the command need.
export * from './index';
export { analyse, assemble, type Analysed } from './compile';
export type { Reporter } from './diagnostics/reporter';
export { emitArtifact, isFor } from './emit/artifact';
export { emitCuda } from './emit/cuda';
export { emitOpenClModule } from './emit/opencl';
export { parseProfile, PROFILE_FORMAT, type Profile } from './loops/profile';
export { checkOptions, forEnvironment, TARGETS, type Environment } from './options';
export { mappingAt } from './output/marks';
export { embed, TAG } from './parse/embedded';
export { nameOf, RUNTIME_MODULE } from './parse/imports';
export { markerWords, mayHoldKernels, mayHoldLoops } from './parse/marked';
export { parseFile } from './parse/parse';
export type { CompiledKernel } from './pipeline';
