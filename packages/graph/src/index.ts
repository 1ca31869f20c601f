export { capture, type Capture, type RunOptions } from './capture';
export { openGraph, type OpenOptions } from './engine/open';
export type { Graph, NodeTime } from './engine/graph';
export type { Shapes, TensorData, Tensors } from './tensors';
export { readSafetensors, writeSafetensors, type StoredTensor } from './format/safetensors';
export { Tape } from './tape/tape';
