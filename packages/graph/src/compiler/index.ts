export type { Builder, KernelOptions, Operand, ReduceOptions, Tensor } from './builder';
export { buildGraph } from './builder';
export { compileGraph, type CompileGraphOptions } from './compile';
export type { Model } from './model';
export { optimiseGraph, type OptimiseOptions, type Rewrite } from './optimise';
export { quantiseGraph, selectOutputs, withParams } from './rewrites';
export { parseGraph, type SpecOptions } from './spec/index';
export { trainingGraph, type TrainingOptions } from './training';
