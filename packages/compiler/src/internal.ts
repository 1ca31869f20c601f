// The entry of @superstep/compiler: the public names, and what the adapters, the command and the graph compiler need.
import * as ir from './ir/builder';

export * from './index';
export { analyse, assemble, type Analysed } from './compile';
export type { Reporter } from './diagnostics/reporter';
export { isElementwise, spliceElementwise } from './artifact/elementwise';
export { gpuCodeOf } from './artifact/code';
export { artifactOf, isFor } from './artifact/index';
export { compileIr } from './compile-ir';
export { ir };
export { emitCuda } from './targets/c-like/cuda';
export { emitOpenClModule } from './targets/c-like/opencl';
export { emitIr } from './listing';
export { parseProfile, PROFILE_FORMAT, type Profile } from './loops/profile';
export { checkOptions, forEnvironment, TARGETS, type Environment } from './options';
export { mappingAt } from './output/marks';
export { embed, TAG } from './frontend/embedded';
export { nameOf, RUNTIME_MODULE } from './frontend/imports';
export { markerWords, mayHoldKernels, mayHoldLoops } from './frontend/marked';
export { parseFile } from './frontend/parse';
export type { CompiledKernel } from './pipeline';
